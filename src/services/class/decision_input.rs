//! Turning what a marker typed into decisions on one student's work.

use jiff::Timestamp;

use super::decision::{Decision, Target, Verdict};
use super::final_mark::StudentGrade;
use super::scheme::{Check, Scheme};
use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::marking::written;
use crate::model::exercise::Marks;

/// One marker, with one student's work as it is now.
pub struct Deciding<'a> {
    pub grade: &'a StudentGrade,
    pub scheme: &'a Scheme,
    pub marker: &'a str,
}

impl StudentGrade {
    /// Finds the target that `typed` names: a part, a check, or a word such as `total` or
    /// `penalty`. A question's number may be written in any style.
    pub fn target(&self, typed: &str) -> Result<Target> {
        let parts = self.parts.iter().map(|part| match &part.checks[..] {
            [only] if only.by_hand => (part.id.clone(), Target::Check(only.id.clone())),
            _ => (part.id.clone(), Target::Part(part.id.clone())),
        });
        let checks = self.parts.iter().flat_map(|part| &part.checks);
        let others = (checks.map(|check| Target::Check(check.id.clone())))
            .chain(self.orphaned().map(|decision| decision.target.clone()))
            .chain([
                Target::Total,
                Target::Penalty,
                Target::Deduction,
                Target::Bonus,
                Target::Draft,
            ]);
        let all: Vec<(String, Target)> = parts
            .chain(others.map(|own| (own.to_string(), own)))
            .chain([("late".into(), Target::Penalty)])
            .collect();
        let exact = all.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed));
        let numbered =
            || all[..self.parts.len()].iter().find(|(id, _)| written::is_same_number(id, typed));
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
        let mark = match target {
            Target::Check(_) => self.check(target).map(|own| self.check_score(own)),
            Target::Part(_) => {
                self.part_of(target).map(|part| self.score_without_hand_checks(part))
            }
            Target::Penalty => Some(self.late_penalty()),
            Target::Deduction | Target::Bonus => self.manual(target),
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
        let part = self.grade.part_of(&target).filter(|_| matches!(target, Target::Part(_)));
        if let Some(part) = part.filter(|part| part.automatic().next().is_none()) {
            let checks = words::list(part.checks.iter().map(|own| format!("`{}`", own.id)), "or");
            return Err(Error::input(format!(
                "{target} is marked a check at a time. Name {checks}."
            )));
        }
        match value {
            "auto" => Ok(vec![self.decide(&target, Verdict::Automatic, reason)?]),
            "accept" => self.accept(&target, reason),
            typed => {
                let is_items = typed.starts_with(char::is_alphabetic);
                let given = match self.scheme.rubric_check(&target).filter(|_| is_items) {
                    Some(check) => self.tick(check, items_named(check, typed)?, reason)?,
                    None => self.give(&target, typed, reason)?,
                };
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
            None if days.is_some() && *target == Target::Penalty => {
                return Err(Error::input(
                    "a day costs nothing yet. Give the marks to deduct, or run `grade` again with \
                     `--deadline` and `--late-penalty`.",
                ));
            }
            _ => typed.parse().map_err(Error::Input)?,
        };
        let target = if *target == Target::Draft { &Target::Total } else { target };
        self.decide(target, Verdict::Set(mark), comment)
    }

    /// Gives `check` the mark that these items of its rubric make.
    pub fn tick(&self, check: &Check, mut items: Vec<String>, comment: &str) -> Result<Decision> {
        let all = check.rubric.iter().flat_map(|rubric| &rubric.items);
        items = all.map(|item| item.id.clone()).filter(|id| items.contains(id)).collect();
        let target = Target::Check(check.id.clone());
        let mut decision =
            Decision { items, ..self.decide(&target, Verdict::Ticked(Marks::ZERO), comment)? };
        decision.follow(self.scheme);
        Ok(decision)
    }

    /// Confirms the current marks. In a part, only provisional or manually marked checks are
    /// pinned, so a regrade still updates the rest. A mark on a removed part or check is dropped.
    pub fn accept(&self, target: &Target, comment: &str) -> Result<Vec<Decision>> {
        let grade = self.grade;
        let is_covered = |id: &str| [Target::Total, Target::Check(id.into())].contains(target);
        if let Some(check) = grade.unmarked().find(|check| is_covered(&check.id)) {
            return Err(Error::input(format!(
                "{} has no mark yet, so there is none to accept. Tick its items, say that none applies, or give a mark.",
                check.id
            )));
        }
        let targets = match (target, grade.part_of(target)) {
            (Target::Part(_), Some(part)) if grade.manual(target).is_none() => {
                let checks = part.automatic().map(|own| (Target::Check(own.id.clone()), own));
                let open = checks.filter(|(own, check)| {
                    grade.needs_review(check) || grade.manual(own).is_some()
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
                Some(old) if old.is_ticked() && !old.lacks_item => {
                    let decision =
                        self.decide(target, Verdict::Ticked(Marks::ZERO), &old.comment)?;
                    Ok(Decision { verdict: old.verdict, items: old.items.clone(), ..decision })
                }
                Some(Decision {
                    verdict: Verdict::Set(_) | Verdict::Ticked(_), comment, ..
                }) => self.decide(target, Verdict::Set(mark), comment),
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
            items: Vec::new(),
            line: None,
            is_disputed: false,
            lacks_item: false,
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

/// `typed` is `none`, or the ids of items with `+` between them.
fn items_named(check: &Check, typed: &str) -> Result<Vec<String>> {
    let ids: Vec<&str> =
        check.rubric.iter().flat_map(|own| &own.items).map(|own| &*own.id).collect();
    let named = typed.split('+').map(str::trim).filter(|_| typed != "none").map(|name| {
        let found = ids.iter().find(|id| id.eq_ignore_ascii_case(name)).map(|id| id.to_string());
        found.ok_or_else(|| {
            let (name, fix) = (words::clipped(name, 60), words::suggestion(name, &ids));
            Error::input(format!("the rubric of {} has no item `{name}`. {fix}", check.id))
        })
    });
    named.collect()
}
