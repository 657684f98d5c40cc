//! What a person has to decide in a class: one question for everyone, then the next.

use std::collections::{HashMap, HashSet};

use super::share::Share;
use crate::base::files::fingerprint;
use crate::model::exercise::Marks;
use crate::services::class::Class;
use crate::services::class::decision::{Decision, Target};
use crate::services::class::final_mark::StudentGrade;

#[derive(Default)]
pub struct Queue {
    pub questions: Vec<Question>,
    /// The one question that is wanted, if only one is.
    only: Option<Target>,
    /// Whether answers that have been decided are listed too.
    has_decided: bool,
    /// The place of each student in the class, by key.
    places: HashMap<String, usize>,
    /// The assistant who has each answer that is out in a share, by question and student's key.
    holders: HashMap<(String, String), String>,
    next_id: usize,
}

/// A part, a check that is marked by hand, or something about all of a student's work.
pub struct Question {
    pub target: Target,
    /// In order of name.
    pub answers: Vec<Answer>,
    /// The keys of the students who are in `answers`.
    listed: HashSet<String>,
}

#[derive(Clone)]
pub struct Answer {
    /// It is unique in the queue, and never changes.
    pub id: usize,
    /// The keys of those who gave it. There are several if their answers are identical.
    pub students: Vec<String>,
    pub is_open: bool,
    /// The assistant whose share it is in.
    pub holder: Option<String>,
    automatic: Marks,
}

impl Queue {
    pub fn new(only: Option<Target>, has_decided: bool) -> Self {
        Self { only, has_decided, ..Self::default() }
    }

    /// Takes in a class that has just been loaded. A share lists only the answers that it was given.
    pub fn load(&mut self, class: &Class, shares: &[Share], own: Option<&Share>) {
        let keys = class.grades.iter().map(|grade| grade.student.key.clone());
        self.places = keys.zip(0..).collect();
        let out = shares.iter().filter(|share| !share.is_back);
        self.holders =
            out.flat_map(|share| share.pairs().map(|pair| (pair, share.to.clone()))).collect();
        let mut targets = targets(class);
        targets.retain(|target| self.only.as_ref().is_none_or(|only| covers(class, only, target)));
        let given: Option<HashSet<_>> = own.map(|share| share.pairs().collect());
        let mut old = std::mem::take(&mut self.questions);
        for target in targets {
            let kept = old.iter().position(|own| own.target == target).map(|at| old.remove(at));
            let mut question =
                kept.unwrap_or(Question { target, answers: Vec::new(), listed: HashSet::new() });
            // Counting a student as listed keeps them out.
            let is_foreign = |key: &&String| {
                given.as_ref().is_some_and(|own| {
                    !own.contains(&(question.target.to_string(), key.to_string()))
                })
            };
            question.listed.extend(self.places.keys().filter(is_foreign).cloned());
            self.questions.push(question);
        }
        self.update(class, &class.grades.iter().map(|own| &*own.student.key).collect::<Vec<_>>());
    }

    /// Brings the answers of the `changed` students up to date. Students whose marks or comments
    /// now differ no longer share an answer.
    pub fn update(&mut self, class: &Class, changed: &[&str]) {
        let is_changed: HashSet<&str> = changed.iter().copied().collect();
        let mut questions = std::mem::take(&mut self.questions);
        for Question { target, answers, listed } in &mut questions {
            let mut unplaced: Vec<String> = Vec::new();
            for answer in answers.iter_mut() {
                answer.students.retain(|key| self.places.contains_key(key));
                if answer.students.iter().any(|key| is_changed.contains(&**key)) {
                    let mut groups = self.groups(class, target, answer.students.drain(..));
                    let stays =
                        groups.remove(groups.iter().position(|own| own.is_open).unwrap_or(0));
                    *answer = Answer { id: answer.id, ..stays };
                    unplaced.extend(groups.into_iter().flat_map(|own| own.students));
                }
            }
            answers.retain(|answer| !answer.students.is_empty());
            for key in &unplaced {
                listed.remove(key);
            }
            unplaced.extend(changed.iter().map(|key| key.to_string()));
            unplaced.retain(|key| {
                let grade = self.grade(class, key);
                let is_wanted =
                    || is_open(grade, target) || (self.has_decided && is_decided(grade, target));
                !listed.contains(key) && is_wanted() && listed.insert(key.clone())
            });
            for group in self.groups(class, target, unplaced.into_iter()) {
                self.next_id += 1;
                answers.push(Answer { id: self.next_id, ..group });
            }
        }
        self.questions = questions;
    }

    pub fn grade<'a>(&self, class: &'a Class, key: &str) -> &'a StudentGrade {
        &class.grades[self.places[key]]
    }

    pub fn place(&self, key: &str) -> Option<usize> {
        self.places.get(key).copied()
    }

    /// Every answer, a question at a time. `is_by_mark` puts the lowest automatic marks first.
    pub fn in_order(&self, is_by_mark: bool) -> Vec<(&Question, &Answer)> {
        let each = self.questions.iter().flat_map(|question| {
            let mut answers: Vec<&Answer> = question.answers.iter().collect();
            if is_by_mark {
                answers.sort_by_key(|answer| answer.automatic);
            }
            answers.into_iter().map(move |answer| (question, answer))
        });
        each.collect()
    }

    pub fn find(&self, id: usize) -> Option<(&Question, &Answer)> {
        let mut questions = self.questions.iter();
        questions.find_map(|own| Some((own, own.answers.iter().find(|answer| answer.id == id)?)))
    }

    /// Groups the students for whom a marker would see just the same. The groups have no ids yet.
    fn groups(
        &self,
        class: &Class,
        target: &Target,
        keys: impl Iterator<Item = String>,
    ) -> Vec<Answer> {
        let (mut groups, mut places) = (Vec::new(), HashMap::new());
        for key in keys {
            let grade = self.grade(class, &key);
            let holder = self.holders.get(&(target.to_string(), key.clone()));
            let place = *places.entry((state(grade, target), holder)).or_insert_with(|| {
                groups.push(Answer {
                    id: 0,
                    students: Vec::new(),
                    is_open: is_open(grade, target),
                    holder: holder.cloned(),
                    automatic: grade
                        .automatic_for(target)
                        .or(grade.automatic())
                        .unwrap_or_default(),
                });
                groups.len() - 1
            });
            groups[place].students.push(key);
        }
        groups
    }
}

/// A part's hand checks come before the part, so that its mark is complete when it is shown.
fn targets(class: &Class) -> Vec<Target> {
    let mut targets = Vec::new();
    for decision in class.grades.iter().flat_map(StudentGrade::orphaned) {
        if !targets.contains(&decision.target) {
            targets.push(decision.target.clone());
        }
    }
    for part in &class.scheme.parts {
        let by_hand = part.checks.iter().filter(|check| check.by_hand);
        targets.extend(by_hand.map(|check| Target::Check(check.id.clone())));
        targets.push(Target::Part(part.id.clone()));
    }
    targets.extend([
        Target::Penalty,
        Target::Deduction,
        Target::Bonus,
        Target::Draft,
        Target::Total,
    ]);
    targets
}

fn covers(class: &Class, only: &Target, target: &Target) -> bool {
    only == target
        || class.scheme.part_of(target).is_some_and(|part| *only == Target::Part(part.id.clone()))
}

fn is_open(grade: &StudentGrade, target: &Target) -> bool {
    let awaits = match grade.check(target) {
        Some(check) => grade.is_unmarked(check),
        None => grade.part_of(target).is_some_and(|part| grade.is_provisional(part)),
    };
    awaits
        || grade.doubtful_in(target).next().is_some()
        || grade.disputed().any(|own| grade.whole(&own.target) == *target)
        || grade.undecided().any(|own| own == *target)
        || grade.orphaned().any(|own| own.target == *target && !grade.is_overruled(target))
}

fn is_decided(grade: &StudentGrade, target: &Target) -> bool {
    grade.in_force().any(|own| grade.whole(&own.target) == *target)
}

/// A hash of the work that `target` judges. It is the student's own if the marker must see more
/// than the answer, such as a doubt about a file.
pub fn identity(grade: &StudentGrade, target: &Target) -> String {
    let part =
        grade.part_of(target).filter(|_| grade.doubts().is_empty() && grade.marking.is_some());
    fingerprint([&target.to_string(), part.map_or(&grade.student.key, |part| &part.basis)])
}

/// A hash of all that a decision on `target` rests on: the work, its marks and its comments.
/// Changing an item's weight leaves it the same.
pub fn state(grade: &StudentGrade, target: &Target) -> String {
    let checks = grade.part_of(target).into_iter().flat_map(|part| &part.checks);
    let automatic = checks.map(|check| format!("{} {} {:?}", check.score, check.max, check.status));
    let bears = |own: &&Decision| {
        grade.whole(&own.target) == *target
            || (own.is_on_the_mark()
                && grade.is_overruled(target)
                && !grade.is_overruled(&own.target))
    };
    let decisions = grade.in_force().chain(grade.disputed()).chain(grade.comments()).filter(bears);
    let decisions = decisions.map(|own| {
        let Decision { target, items, comment, basis, max, automatic, line, .. } = own;
        let (mark, line) =
            (own.mark().filter(|_| !own.is_ticked()), line.as_ref().map(ToString::to_string));
        format!("{target} {mark:?} {items:?} {comment} {basis} {max} {automatic:?} {line:?}")
    });
    let subject = format!("{:?} {:?}", grade.subject(target), grade.automatic_for(target));
    fingerprint([identity(grade, target), subject].into_iter().chain(automatic).chain(decisions))
}
