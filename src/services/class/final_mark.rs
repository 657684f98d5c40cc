//! A student's final mark: the automatic marks, then a person's decisions, then lateness.

use super::decision::{Decision, Target, Verdict};
use super::gradebook::Scores;
use super::lateness::{Lateness, Penalty, Policy};
use super::marking::{CheckSummary, Marking, PartSummary};
use super::scheme::Scheme;
use super::student::{Outcome, Student};
use crate::base::files::fingerprint;
use crate::model::exercise::Marks;
use crate::model::report::Status;

pub struct StudentGrade {
    pub student: Student,
    pub marking: Option<Marking>,
    /// The oldest first.
    pub decisions: Vec<Decision>,
    /// The marking's parts, or blank ones.
    pub parts: Vec<PartSummary>,
    pub lateness: Lateness,
    /// Whether they are on the sheet, if there is one.
    pub is_listed: bool,
    /// For a student with no hand-in: why some of the work might be theirs, and how to link it.
    pub unsettled: Option<String>,
    /// The hash of all their work.
    basis: String,
    /// What each day late costs.
    pub daily_penalty: Option<Penalty>,
}

impl StudentGrade {
    pub fn new(
        student: Student,
        marking: Option<Marking>,
        mut decisions: Vec<Decision>,
        scheme: &Scheme,
    ) -> Self {
        let mut basis = match &marking {
            Some(marking) => marking.inputs.work.clone(),
            None => fingerprint(student.files.iter().map(|file| &*file.path).chain(["unmarked"])),
        };
        let mut parts: Vec<PartSummary> = match &marking {
            Some(marking) => marking.summary.parts.clone(),
            None => scheme.parts.iter().map(|part| PartSummary::blank(part, &basis)).collect(),
        };
        if !student.documents.is_empty() {
            // Any part may be answered in a document, so a change to one is a change to all.
            for basis in parts.iter_mut().map(|part| &mut part.basis).chain([&mut basis]) {
                *basis =
                    fingerprint(student.documents.iter().map(|own| &own.hash).chain([&*basis]));
            }
        }
        decisions.iter_mut().for_each(|decision| decision.follow(scheme));
        Self {
            student,
            marking,
            decisions,
            parts,
            lateness: Lateness::None,
            is_listed: true,
            unsettled: None,
            basis,
            daily_penalty: None,
        }
    }

    pub fn set_lateness(&mut self, lateness: Lateness, policy: &Policy) {
        (self.lateness, self.daily_penalty) = (lateness, policy.penalty);
    }

    /// The final mark. `None` for work that could not be marked, until a person gives a mark.
    pub fn score(&self) -> Option<Marks> {
        let has_marks = match self.student.outcome {
            Outcome::Marked { .. } => true,
            Outcome::Missing | Outcome::Unusable { .. } => {
                self.in_force().any(|own| !own.target.is_overall())
            }
            Outcome::Waiting | Outcome::Fault { .. } => {
                let mut parts = self.parts.iter().filter(|part| part.automatic().next().is_some());
                parts.all(|part| self.manual(&Target::Part(part.id.clone())).is_some())
                    && self.in_force().any(|own| !own.target.is_overall())
            }
        };
        self.manual(&Target::Total).or(has_marks.then(|| self.earned().less(self.penalty())))
    }

    pub fn scores(&self) -> Scores {
        Scores { automatic: self.automatic(), overall: self.score() }
    }

    pub fn max(&self) -> Marks {
        self.parts.iter().map(PartSummary::max).sum()
    }

    pub fn automatic(&self) -> Option<Marks> {
        self.marking.as_ref().map(|marking| marking.summary.score())
    }

    /// The marks actually deducted: late penalty plus manual deduction, up to the marks earned.
    pub fn penalty(&self) -> Marks {
        match self.manual(&Target::Total) {
            Some(_) => Marks::ZERO,
            None => {
                let deduction = self.manual(&Target::Deduction).unwrap_or_default();
                [self.late_penalty(), deduction].into_iter().sum::<Marks>().min(self.earned())
            }
        }
    }

    /// What lateness costs, whether or not they have that many marks.
    pub fn late_penalty(&self) -> Marks {
        self.manual(&Target::Penalty).unwrap_or(self.penalty_by_the_clock())
    }

    fn penalty_by_the_clock(&self) -> Marks {
        let days = self.lateness.days().unwrap_or(0);
        self.daily_penalty.map_or(Marks::ZERO, |penalty| penalty.after(days, self.max()))
    }

    pub fn part_score(&self, part: &PartSummary) -> Marks {
        let by_hand = part.checks.iter().filter(|check| check.by_hand);
        by_hand
            .map(|check| self.check_score(check))
            .chain([self.score_without_hand_checks(part)])
            .sum()
    }

    pub fn score_without_hand_checks(&self, part: &PartSummary) -> Marks {
        let by_checks = || part.automatic().map(|check| self.check_score(check)).sum();
        self.manual(&Target::Part(part.id.clone())).unwrap_or_else(by_checks)
    }

    pub fn check_score(&self, check: &CheckSummary) -> Marks {
        self.manual(&Target::Check(check.id.clone())).unwrap_or(check.score)
    }

    /// Whether the part has a provisional mark that no one has confirmed.
    pub fn is_provisional(&self, part: &PartSummary) -> bool {
        part.checks.iter().any(|check| self.needs_review(check) && !self.is_decided(check))
    }

    /// Whether the grader's verdict on `check` is one for a person to confirm. That holds for every
    /// check of a hand-in that is all in documents.
    pub fn needs_review(&self, check: &CheckSummary) -> bool {
        check.status == Status::Review || (self.is_only_documents() && !check.by_hand)
    }

    /// Whether `check` is marked by hand, and has no mark yet. Nothing is awaited of a student who
    /// has handed in nothing, unless they have been given some mark.
    pub fn is_unmarked(&self, check: &CheckSummary) -> bool {
        check.by_hand
            && !self.is_decided(check)
            && (self.is_only_documents() || self.score().is_some())
    }

    pub fn unmarked(&self) -> impl Iterator<Item = &CheckSummary> {
        self.parts.iter().flat_map(|part| &part.checks).filter(|check| self.is_unmarked(check))
    }

    /// How many marks await a person, as a sentence.
    pub fn awaited(&self) -> Option<String> {
        self.unmarked().next()?;
        let marks: Marks = self.unmarked().map(|check| check.max).sum();
        let awaits = if marks == Marks::whole(1) { "mark awaits" } else { "marks await" };
        Some(format!("{marks} {awaits} a person."))
    }

    fn is_decided(&self, check: &CheckSummary) -> bool {
        let target = Target::Check(check.id.clone());
        self.manual(&target).is_some() || self.is_overruled(&target)
    }

    fn is_only_documents(&self) -> bool {
        matches!(self.student.outcome, Outcome::Unusable { .. })
            && !self.student.documents.is_empty()
    }

    /// The decisions from shares that conflict with the gradebook's, until someone decides again.
    pub fn disputed(&self) -> impl Iterator<Item = &Decision> {
        let disputed = self.decisions.iter().enumerate().filter(|(_, own)| own.is_disputed);
        disputed.filter_map(|(index, decision)| {
            let settles = |own: &Decision| {
                own.is_on_the_mark()
                    && !own.is_disputed
                    && self.whole(&own.target) == self.whole(&decision.target)
            };
            let is_open = !self.decisions[index..].iter().any(settles)
                && self.subject(&decision.target).is_some()
                && self.manual(&Target::Total).is_none();
            is_open.then_some(decision)
        })
    }

    /// The comments that have not been taken back, the oldest first.
    pub fn comments(&self) -> Vec<&Decision> {
        let mut comments: Vec<&Decision> = Vec::new();
        for decision in self.decisions.iter().filter(|own| !own.is_on_the_mark()) {
            comments.retain(|own| {
                (&own.target, &own.line, &own.comment)
                    != (&decision.target, &decision.line, &decision.comment)
            });
            comments.extend((decision.verdict == Verdict::Comment).then_some(decision));
        }
        comments
    }

    /// The decisions still needed from a person: whether a draft counts, and the penalty for work
    /// that is flagged as late but has no time.
    pub fn undecided(&self) -> impl Iterator<Item = Target> {
        let is_flagged = self.lateness == Lateness::Flagged && self.daily_penalty.is_some();
        let open = [(Target::Draft, self.student.is_draft), (Target::Penalty, is_flagged)];
        let open = open.into_iter().filter_map(|(target, applies)| applies.then_some(target));
        open.filter(|target| {
            self.score().is_some() && self.manual(target).is_none() && !self.is_overruled(target)
        })
    }

    /// The manual marks whose work, maximum or automatic mark has changed since they were given.
    /// They still count.
    pub fn doubtful(&self) -> impl Iterator<Item = &Decision> {
        self.in_force().filter(|decision| {
            let is_same = |(max, basis)| decision.max == max && decision.basis == basis;
            let has_moved = decision.lacks_item
                || (decision.automatic.is_some()
                    && decision.automatic != self.automatic_for(&decision.target));
            !self.is_overruled(&decision.target)
                && self.subject(&decision.target).is_some_and(|own| has_moved || !is_same(own))
        })
    }

    /// Why a decision is [`Self::doubtful`], as the start of a sentence.
    pub fn what_changed(&self, decision: &Decision) -> String {
        match (decision.automatic, self.automatic_for(&decision.target)) {
            (Some(then), Some(now)) if then != now => {
                format!("The automatic mark has gone from {then} to {now}")
            }
            _ if decision.lacks_item => "An item has left the rubric".into(),
            _ => "The work or its maximum has changed".into(),
        }
    }

    /// The doubtful decisions on `target`, or on its checks.
    pub fn doubtful_in<'a>(&'a self, target: &'a Target) -> impl Iterator<Item = &'a Decision> {
        self.doubtful().filter(move |decision| self.whole(&decision.target) == *target)
    }

    /// What a marker is asked about: for an automatic check, its part. Any other target is
    /// returned unchanged.
    pub fn whole(&self, target: &Target) -> Target {
        let part =
            self.part_of(target).filter(|_| !self.check(target).is_some_and(|own| own.by_hand));
        part.map_or(target.clone(), |part| Target::Part(part.id.clone()))
    }

    pub fn check(&self, target: &Target) -> Option<&CheckSummary> {
        let Target::Check(id) = target else { return None };
        self.parts.iter().flat_map(|part| &part.checks).find(|check| check.id == *id)
    }

    /// The manual marks on a part or a check that the exercise no longer has.
    pub fn orphaned(&self) -> impl Iterator<Item = &Decision> {
        self.in_force().filter(|decision| self.subject(&decision.target).is_none())
    }

    pub fn is_confirmed(&self) -> bool {
        let is_open = self.parts.iter().any(|part| self.is_provisional(part))
            || self.unmarked().next().is_some();
        !(is_open && self.score().is_some())
            && self.disputed().next().is_none()
            && self.doubtful().next().is_none()
            && self.orphaned().all(|decision| self.is_overruled(&decision.target))
            && self.undecided().next().is_none()
    }

    /// The last decision that gave a mark to each target.
    pub fn in_force(&self) -> impl Iterator<Item = &Decision> {
        let is_last = |decision: &&Decision| {
            self.last_word(&decision.target).is_some_and(|last| std::ptr::eq(last, *decision))
        };
        self.decisions.iter().filter(is_last).filter(|decision| decision.mark().is_some())
    }

    /// Whether a manual mark on the enclosing part, or on the total, overrides `target`'s mark.
    pub fn is_overruled(&self, target: &Target) -> bool {
        [self.whole(target), Target::Total]
            .into_iter()
            .any(|larger| larger != *target && self.manual(&larger).is_some())
    }

    pub fn part_of(&self, target: &Target) -> Option<&PartSummary> {
        self.parts.iter().find(|part| match target {
            Target::Part(id) => part.id == *id,
            Target::Check(id) => part.checks.iter().any(|check| check.id == *id),
            _ => false,
        })
    }

    /// One word, for `grades.csv`.
    pub fn status(&self) -> &'static str {
        match &self.student.outcome {
            _ if !self.is_confirmed() => "provisional",
            _ if self.score().is_some() => "marked",
            Outcome::Missing if self.unsettled.is_some() => "unsettled",
            Outcome::Missing => "missing",
            Outcome::Unusable { .. } => "unusable",
            Outcome::Fault { .. } => "error",
            Outcome::Waiting | Outcome::Marked { .. } => "waiting",
        }
    }

    /// Why there is no automatic mark.
    pub fn why_unmarked(&self) -> Option<String> {
        match &self.student.outcome {
            Outcome::Marked { .. } => None,
            Outcome::Missing => self.unsettled.clone().or(Some("Nothing was handed in.".into())),
            Outcome::Waiting => Some("Marking was stopped before it got here.".into()),
            Outcome::Unusable { reason } => Some(reason.clone()),
            Outcome::Fault { reason } => Some(format!("Not the student's fault: {reason}")),
        }
    }

    pub fn doubts(&self) -> &[String] {
        self.marking.as_ref().map_or(&[], |marking| &marking.summary.doubts)
    }

    /// What the instructor should know, apart from lateness.
    pub fn notes(&self) -> Vec<String> {
        let changed = self.doubtful().map(|decision| {
            format!("{} since {} was marked by hand.", self.what_changed(decision), decision.target)
        });
        let orphaned = self.orphaned().map(|decision| {
            format!("{} was marked by hand, but is no longer in the exercise.", decision.target)
        });
        let disputed =
            self.disputed().map(|own| format!("{} disagrees on {}.", own.by, own.target));
        let others = [
            self.why_unmarked(),
            self.awaited(),
            self.marking.as_ref().and_then(|marking| marking.summary.copy.clone()),
            (!self.is_listed).then(|| "Not on the sheet.".into()),
            self.student.is_draft.then(|| "Moodle has it as a draft, not submitted.".into()),
            self.student.is_absent.then(|| "The work is from an earlier download.".into()),
        ];
        others
            .into_iter()
            .flatten()
            .chain(self.doubts().iter().cloned())
            .chain(changed)
            .chain(orphaned)
            .chain(disputed)
            .collect()
    }

    pub fn manual(&self, target: &Target) -> Option<Marks> {
        let (decision, (max, _)) = (self.last_word(target)?, self.subject(target)?);
        // Only a rubric's bonus can go above the maximum.
        decision.mark().map(|mark| {
            if decision.is_ticked() && !decision.lacks_item { mark } else { mark.min(max) }
        })
    }

    /// What the grader alone would give, or take off.
    pub fn automatic_for(&self, target: &Target) -> Option<Marks> {
        match target {
            Target::Penalty => Some(self.penalty_by_the_clock()),
            _ => self.marking.as_ref()?.summary.score_of(target),
        }
    }

    fn earned(&self) -> Marks {
        self.parts.iter().map(|part| self.part_score(part)).chain(self.manual(&Target::Bonus)).sum()
    }

    /// The last decision that gave `target` a mark, or took its mark back.
    pub fn last_word(&self, target: &Target) -> Option<&Decision> {
        self.decisions
            .iter()
            .rfind(|own| own.target == *target && own.is_on_the_mark() && !own.is_disputed)
    }

    /// What a target is out of, and the hash of the work that it judges.
    pub fn subject(&self, target: &Target) -> Option<(Marks, &str)> {
        match target {
            Target::Part(_) => self
                .part_of(target)
                .map(|part| (part.automatic().map(|own| own.max).sum(), &*part.basis)),
            Target::Check(_) => Some((self.check(target)?.max, &self.part_of(target)?.basis)),
            _ => Some((self.max(), &self.basis)),
        }
    }
}
