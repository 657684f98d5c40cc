//! A student's final mark: the automatic marks, then a person's decisions, then lateness.

use super::decision::{Decision, Target, Verdict};
use super::gradebook::{Gradebook, Scores};
use super::lateness::{Lateness, Penalty, Policy};
use super::marking::{CheckSummary, Marking, PartSummary};
use super::scheme::Scheme;
use super::student::{Outcome, Student};
use crate::base::error::{Error, Result};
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
        decisions: Vec<Decision>,
        scheme: &Scheme,
    ) -> Self {
        let basis = match &marking {
            Some(marking) => marking.inputs.work.clone(),
            None => fingerprint(student.files.iter().map(|file| &*file.path).chain(["unmarked"])),
        };
        let parts = match &marking {
            Some(marking) => marking.summary.parts.clone(),
            None => scheme.parts.iter().map(|part| PartSummary::blank(part, &basis)).collect(),
        };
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

    /// Takes in what other graders have recorded since this was read, and returns their decisions.
    pub fn catch_up(&mut self, book: &Gradebook, scheme: &Scheme) -> Result<Vec<Decision>> {
        let _steady = book.transaction_for_reading()?;
        let stored = book.student(&self.student.key)?.ok_or(Error::input(
            "a `grader grade` has changed the class meanwhile. Run `grader review` again.",
        ))?;
        let decisions = book.decisions(&self.student.key)?;
        let news = decisions.get(self.decisions.len()..).unwrap_or_default().to_vec();
        let student =
            Student { outcome: stored.outcome, files: stored.files, ..self.student.clone() };
        let Self { student, marking, parts, basis, .. } =
            Self::new(student.clone(), book.marking_of(&student)?, Vec::new(), scheme);
        *self = Self {
            student,
            marking,
            decisions,
            parts,
            basis,
            unsettled: self.unsettled.take(),
            ..*self
        };
        Ok(news)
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
                self.parts.iter().all(|part| self.manual(&Target::Part(part.id.clone())).is_some())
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
        let by_checks = || part.checks.iter().map(|check| self.check_score(check)).sum();
        self.manual(&Target::Part(part.id.clone())).unwrap_or_else(by_checks)
    }

    pub fn check_score(&self, check: &CheckSummary) -> Marks {
        self.manual(&Target::Check(check.id.clone())).unwrap_or(check.score)
    }

    /// Whether the part has a provisional mark that no one has confirmed.
    pub fn is_provisional(&self, part: &PartSummary) -> bool {
        let is_decided = |target| self.manual(&target).is_some();
        let is_open = |check: &CheckSummary| {
            check.status == Status::Review && !is_decided(Target::Check(check.id.clone()))
        };
        part.checks.iter().any(is_open)
            && !is_decided(Target::Part(part.id.clone()))
            && !is_decided(Target::Total)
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
            let has_moved = decision.automatic.is_some()
                && decision.automatic != self.automatic_for(&decision.target);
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
            _ => "The work or its maximum has changed".into(),
        }
    }

    /// The doubtful decisions on `target`, or on its checks.
    pub fn doubtful_in<'a>(&'a self, target: &'a Target) -> impl Iterator<Item = &'a Decision> {
        self.doubtful().filter(move |decision| self.whole(&decision.target) == *target)
    }

    /// For a check, the part that holds it. Any other target is returned unchanged.
    pub fn whole(&self, target: &Target) -> Target {
        self.part_of(target).map_or(target.clone(), |part| Target::Part(part.id.clone()))
    }

    /// The manual marks on a part or a check that the exercise no longer has.
    pub fn orphaned(&self) -> impl Iterator<Item = &Decision> {
        self.in_force().filter(|decision| self.subject(&decision.target).is_none())
    }

    pub fn is_confirmed(&self) -> bool {
        !self.parts.iter().any(|part| self.is_provisional(part))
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
        let part = self.part_of(target).map(|part| Target::Part(part.id.clone()));
        part.into_iter()
            .chain([Target::Total])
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
        let others = [
            self.why_unmarked(),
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
            .collect()
    }

    pub fn manual(&self, target: &Target) -> Option<Marks> {
        Some(self.last_word(target)?.mark()?.min(self.subject(target)?.0))
    }

    /// What the grader alone would give, or take off.
    pub fn automatic_for(&self, target: &Target) -> Option<Marks> {
        match target {
            Target::Penalty => Some(self.penalty_by_the_clock()),
            _ => self.marking.as_ref()?.summary.score_of(target),
        }
    }

    fn earned(&self) -> Marks {
        self.parts.iter().map(|part| self.part_score(part)).sum()
    }

    fn last_word(&self, target: &Target) -> Option<&Decision> {
        self.decisions
            .iter()
            .rfind(|decision| decision.target == *target && decision.verdict != Verdict::Comment)
    }

    /// What a target is out of, and the hash of the work that it judges.
    pub fn subject(&self, target: &Target) -> Option<(Marks, &str)> {
        match target {
            Target::Part(_) => self.part_of(target).map(|part| (part.max(), &*part.basis)),
            Target::Check(id) => {
                let part = self.part_of(target)?;
                Some((part.checks.iter().find(|check| check.id == *id)?.max, &part.basis))
            }
            _ => Some((self.max(), &self.basis)),
        }
    }
}
