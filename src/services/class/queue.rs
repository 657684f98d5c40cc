//! What a person still has to decide in a class: one question for everyone, then the next.

use std::collections::HashMap;

use super::Class;
use super::decision::Target;
use super::final_mark::StudentGrade;
use crate::base::error::Result;
use crate::base::files::fingerprint;

/// One answer to a part, or something about all of a student's work.
pub struct Item {
    /// The indices of the students who gave it. There are several if their answers are identical.
    pub students: Vec<usize>,
    pub target: Target,
    /// The same for this item in every marker's queue.
    pub key: String,
}

/// `only` is a part as it was typed. Answers are in order of name, unless `is_by_mark`.
pub fn items(class: &Class, only: Option<&str>, is_by_mark: bool) -> Result<Vec<Item>> {
    let wanted = only
        .zip(class.grades.first())
        .map(|(typed, any)| any.target(typed).map(|target| any.whole(&target)))
        .transpose()?;
    let mut targets = Vec::new();
    for decision in class.grades.iter().flat_map(StudentGrade::orphaned) {
        if !targets.contains(&decision.target) {
            targets.push(decision.target.clone());
        }
    }
    targets.extend(class.scheme.parts.iter().map(|part| Target::Part(part.id.clone())));
    targets.extend([Target::Penalty, Target::Deduction, Target::Draft, Target::Total]);
    targets.retain(|target| wanted.as_ref().is_none_or(|wanted| wanted == target));
    let items = targets.iter().flat_map(|target| {
        let mut items = items_for(class, target);
        if is_by_mark {
            items.sort_by_key(|item| class.grades[item.students[0]].current(target));
        }
        items
    });
    Ok(items.collect())
}

pub fn is_open(grade: &StudentGrade, target: &Target) -> bool {
    grade.part_of(target).is_some_and(|part| grade.is_provisional(part))
        || grade.doubtful_in(target).next().is_some()
        || grade.undecided().any(|own| own == *target)
        || grade.orphaned().any(|own| own.target == *target && !grade.is_overruled(target))
}

fn items_for(class: &Class, target: &Target) -> Vec<Item> {
    let (mut items, mut places) = (Vec::new(), HashMap::new());
    for (index, grade) in class.grades.iter().enumerate().filter(|(_, own)| is_open(own, target)) {
        let answer = shared_answer(grade, target).unwrap_or(grade.student.key.clone());
        let place = *places.entry(answer).or_insert_with_key(|answer| {
            let key = fingerprint([&target.to_string(), answer]);
            items.push(Item { students: Vec::new(), target: target.clone(), key });
            items.len() - 1
        });
        items[place].students.push(index);
    }
    items
}

/// A hash of the answer and its automatic marks. It is `None` if the marker must see more than
/// those: a manual mark, or a doubt such as a document that could not be read.
fn shared_answer(grade: &StudentGrade, target: &Target) -> Option<String> {
    let is_decided = grade.in_force().any(|own| grade.whole(&own.target) == *target);
    let part = grade.part_of(target).filter(|_| !is_decided && grade.doubts().is_empty())?;
    let marks = part.checks.iter().map(|check| check.score.to_string());
    Some(fingerprint(marks.chain([part.basis.clone()])))
}
