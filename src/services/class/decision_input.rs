//! Turning what a marker typed into decisions on one student's work.

use jiff::Timestamp;

use super::decision::{Decision, Target, Verdict};
use super::final_mark::StudentGrade;
use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::marking::written;
use crate::model::exercise::Marks;
use crate::model::report::Status;

/// One marker, with one student's work as it is now.
pub struct Deciding<'a> {
    pub grade: &'a StudentGrade,
    pub marker: &'a str,
}

impl StudentGrade {
    /// Finds the target that `typed` names: a part, a check, or a word such as `total` or
    /// `penalty`. A question's number may be written in any style.
    pub fn target(&self, typed: &str) -> Result<Target> {
        let parts = self.parts.iter().map(|part| Target::Part(part.id.clone()));
        let checks = self.parts.iter().flat_map(|part| &part.checks);
        let own = parts
            .chain(checks.map(|check| Target::Check(check.id.clone())))
            .chain(self.orphaned().map(|decision| decision.target.clone()))
            .chain([Target::Total, Target::Penalty, Target::Deduction, Target::Draft]);
        let all: Vec<(String, Target)> = own
            .map(|own| (own.to_string(), own))
            .chain([("late".into(), Target::Penalty)])
            .collect();
        let exact = all.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed));
        let numbered = || {
            all.iter().find(
                |(_, target)| matches!(target, Target::Part(id) if written::is_same_number(id, typed)),
            )
        };
        exact.or_else(numbered).map(|(_, target)| target.clone()).ok_or_else(|| {
            let all: Vec<&str> = all.iter().map(|(name, _)| name.as_str()).collect();
            let usual = [&all[..self.parts.len()], &["total", "penalty"]].concat();
            let fix = words::suggestion(
                typed,
                if words::nearest(typed, &all).is_some() { &all } else { &usual },
            );
            Error::input(format!(
                "there is no part or check `{}`. {fix}",
                words::clipped(typed, 60)
            ))
        })
    }

    /// The mark that `target` has now, or for a penalty, what it takes off.
    pub fn current(&self, target: &Target) -> Marks {
        let mut checks = self.parts.iter().flat_map(|part| &part.checks);
        let mark = match target {
            Target::Check(id) => checks.find(|own| own.id == *id).map(|own| self.check_score(own)),
            Target::Part(_) => self.part_of(target).map(|part| self.part_score(part)),
            Target::Penalty => Some(self.late_penalty()),
            Target::Deduction => self.manual(target),
            Target::Draft | Target::Total => self.score(),
        };
        mark.unwrap_or_default()
    }
}

impl Deciding<'_> {
    /// For `--set NAME=VALUE`.
    pub fn set(&self, name: &str, value: &str, reason: &str) -> Result<Vec<Decision>> {
        let target = match self.grade.target(name)? {
            // `penalty=N` sets a deduction on top of the late penalty. Any other value, such as 0,
            // applies to that deduction if there is one, and otherwise to the late penalty.
            Target::Penalty if name.eq_ignore_ascii_case("penalty") => {
                let is_deducted = !self.grade.current(&Target::Deduction).is_zero();
                match value.parse::<Marks>() {
                    Ok(marks) if !marks.is_zero() => Target::Deduction,
                    _ if is_deducted => Target::Deduction,
                    _ => Target::Penalty,
                }
            }
            target => target,
        };
        match value {
            "auto" => Ok(vec![self.decide(&target, Verdict::Automatic, reason)?]),
            "accept" => self.accept(&target, reason),
            mark => {
                let given = self.give(&target, mark, reason)?;
                Ok([given].into_iter().chain(self.replaced_by(&target)?).collect())
            }
        }
    }

    /// `typed` is a mark, or for lateness a number of days, such as `2d`. A mark for a draft is its total.
    pub fn give(&self, target: &Target, typed: &str, comment: &str) -> Result<Decision> {
        let days = typed.strip_suffix('d').and_then(|days| days.parse().ok());
        let max = self.grade.max();
        let mark = match days.zip(self.grade.daily_penalty) {
            Some((days, daily)) if *target == Target::Penalty => daily.after(days, max).min(max),
            _ => typed.parse().map_err(Error::Input)?,
        };
        let target = if *target == Target::Draft { &Target::Total } else { target };
        self.decide(target, Verdict::Set(mark), comment)
    }

    /// Confirms the current marks. In a part, only provisional or manually marked checks are
    /// pinned, so a regrade still updates the rest. A mark on a removed part or check is dropped.
    pub fn accept(&self, target: &Target, comment: &str) -> Result<Vec<Decision>> {
        let grade = self.grade;
        let targets = match (target, grade.part_of(target)) {
            (Target::Part(_), Some(part)) if grade.manual(target).is_none() => {
                let checks =
                    part.checks.iter().map(|own| (Target::Check(own.id.clone()), own.status));
                let open = checks.filter(|(own, status)| {
                    *status == Status::Review || grade.manual(own).is_some()
                });
                open.map(|(own, _)| own).collect()
            }
            _ => vec![target.clone()],
        };
        let again = |target: &Target| {
            let (mark, old) =
                (grade.current(target), grade.in_force().find(|own| own.target == *target));
            match old {
                _ if grade.subject(target).is_none() => self.decide(target, Verdict::Automatic, ""),
                Some(Decision { verdict: Verdict::Set(_), comment, .. }) => {
                    self.decide(target, Verdict::Set(mark), comment)
                }
                _ => self.decide(target, Verdict::Accepted(mark), ""),
            }
        };
        let remark = (!comment.is_empty()).then(|| self.decide(target, Verdict::Comment, comment));
        targets.iter().map(again).chain(remark).collect()
    }

    /// Drops the manual marks on `target` and on its checks.
    pub fn undo(&self, target: &Target) -> Result<Vec<Decision>> {
        let own = self.grade.in_force().filter(|own| self.grade.whole(&own.target) == *target);
        own.map(|decision| self.decide(&decision.target, Verdict::Automatic, "")).collect()
    }

    /// Moves a manual mark from a part or check that the exercise no longer has to the one `named`.
    pub fn move_mark(&self, from: &Target, named: &str) -> Result<Vec<Decision>> {
        let old = self.grade.orphaned().find(|decision| decision.target == *from);
        let old = old.ok_or(Error::input("only a mark whose part has gone can be moved."))?;
        let verdict = Verdict::Set(old.mark().unwrap_or_default());
        Ok(vec![
            self.decide(&self.grade.target(named)?, verdict, &old.comment)?,
            self.decide(from, Verdict::Automatic, "")?,
        ])
    }

    pub fn decide(&self, target: &Target, verdict: Verdict, comment: &str) -> Result<Decision> {
        let orphan = self.grade.orphaned().find(|decision| decision.target == *target);
        let orphan = orphan.filter(|_| verdict == Verdict::Automatic);
        let subject = self.grade.subject(target).or(orphan.map(|old| (old.max, &*old.basis)));
        let (max, basis) = subject.ok_or_else(|| {
            Error::input(format!("{target} is no longer in the exercise. Name a part that is."))
        })?;
        let decision = Decision {
            at: Timestamp::now(),
            by: self.marker.to_owned(),
            target: target.clone(),
            verdict,
            comment: comment.trim().to_owned(),
            max,
            basis: basis.to_owned(),
            automatic: self.grade.automatic_for(target),
        };
        match decision.mark().filter(|mark| *mark > max) {
            Some(mark) => Err(Error::input(format!(
                "{target} is out of {max}, so it cannot have {mark}. Give from 0 to {max}."
            ))),
            None => Ok(decision),
        }
    }

    /// If exactly one manual mark is orphaned, and its maximum equals `target`'s, returns a
    /// decision that drops it: the new mark is taken to replace it.
    fn replaced_by(&self, target: &Target) -> Result<Option<Decision>> {
        let max = self.grade.subject(target).map(|(max, _)| max);
        match self.grade.orphaned().collect::<Vec<_>>()[..] {
            [only] if !target.is_overall() && max == Some(only.max) => {
                self.decide(&only.target, Verdict::Automatic, "").map(Some)
            }
            _ => Ok(None),
        }
    }
}
