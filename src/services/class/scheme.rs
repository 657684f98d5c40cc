//! The mark scheme as a gradebook stores it.
//!
//! It has all that `show`, `review` and `export` need, so they never open the exercise. Its fields
//! are part of the gradebook's format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::decision::Target;
use crate::base::files::Files;
use crate::language;
use crate::marking::written;
use crate::model::exercise::{self, Exercise, HandCheck, Marks, Rubric, RubricItem, Start};

#[derive(Serialize, Deserialize)]
pub struct Scheme {
    pub name: String,
    pub title: String,
    pub version: String,
    pub parts: Vec<Part>,
    /// The source files that students start from, by the id of their language.
    pub starters: BTreeMap<String, Files>,
}

#[derive(Serialize, Deserialize)]
pub struct Part {
    pub id: String,
    pub title: String,
    /// Its section of the brief, if it is answered in writing.
    pub question: Option<String>,
    pub checks: Vec<Check>,
}

#[derive(Serialize, Deserialize)]
pub struct Check {
    pub id: String,
    pub claim: String,
    pub marks: Marks,
    pub hidden: bool,
    pub points: Vec<Point>,
    /// Whether it has no mark until a person gives one.
    #[serde(default)]
    pub by_hand: bool,
    /// What a marker can tick: a hand check's items, or the points of a short prose answer.
    #[serde(default)]
    pub rubric: Option<Rubric>,
}

/// A point that a prose answer can make.
#[derive(Serialize, Deserialize)]
pub struct Point {
    pub says: String,
    pub prompt: String,
}

impl Scheme {
    pub fn of(exercise: &Exercise) -> Self {
        let manifest = &exercise.manifest;
        let starters = language::offered_by(exercise).into_iter().filter_map(|language| {
            let starter = language.starter(exercise).ok()?;
            let code = starter.iter().filter(|(path, _)| language.owns(path));
            Some((language.id().to_owned(), code.collect()))
        });
        Self {
            name: manifest.name.clone(),
            title: manifest.title.clone(),
            version: manifest.version.clone(),
            parts: manifest.parts.iter().map(|part| Part::of(exercise, part)).collect(),
            starters: starters.collect(),
        }
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.parts.iter().flat_map(|part| &part.checks)
    }

    pub fn check(&self, id: &str) -> Option<&Check> {
        self.checks().find(|check| check.id == id)
    }

    pub fn rubric(&self, check: &str) -> Option<&Rubric> {
        self.check(check)?.rubric.as_ref()
    }

    /// The part that `target` is, or is in.
    pub fn part_of(&self, target: &Target) -> Option<&Part> {
        self.parts.iter().find(|part| match target {
            Target::Part(id) => part.id == *id,
            Target::Check(id) => part.checks.iter().any(|check| check.id == *id),
            _ => false,
        })
    }

    /// The check whose rubric a marker of `target` uses. For a part, that is its only automatic
    /// check with a rubric.
    pub fn rubric_check(&self, target: &Target) -> Option<&Check> {
        let checks = self.part_of(target)?.checks.iter().filter(|check| check.rubric.is_some());
        let mut checks = checks.filter(|check| match target {
            Target::Check(id) => check.id == *id,
            _ => !check.by_hand,
        });
        checks.next().filter(|_| checks.next().is_none())
    }

    pub fn max(&self) -> Marks {
        self.checks().map(|check| check.marks).sum()
    }
}

impl Part {
    fn of(exercise: &Exercise, part: &exercise::Part) -> Self {
        Self {
            id: part.id().to_owned(),
            title: part.title.clone(),
            question: written::question(exercise, part).filter(|_| part.takes_writing()),
            checks: (part.checks.iter().map(Check::of))
                .chain(part.by_hand.iter().map(Check::by_hand))
                .collect(),
        }
    }
}

impl Check {
    fn of(check: &exercise::Check) -> Self {
        let points = check.points().iter();
        let points = points.map(|own| Point { says: own.says.clone(), prompt: own.prompt.clone() });
        let points: Vec<Point> = points.collect();
        Self {
            id: check.id().to_owned(),
            claim: check.claim.clone(),
            marks: check.marks,
            hidden: check.hidden,
            by_hand: false,
            rubric: rubric_of(&points, check.is_essay()),
            points,
        }
    }

    fn by_hand(check: &HandCheck) -> Self {
        Self {
            id: check.id().to_owned(),
            claim: check.claim.clone(),
            marks: check.marks,
            hidden: false,
            points: Vec::new(),
            by_hand: true,
            rubric: Some(check.rubric.clone()),
        }
    }
}

/// Each point of a short prose answer is worth one mark. An essay is marked by level, so it has none.
pub fn rubric_of(points: &[Point], is_essay: bool) -> Option<Rubric> {
    let mut rubric = Rubric { start: Start::FromZero, items: Vec::new() };
    for Point { says, .. } in points {
        let (id, marks) = (rubric.id_for(says), Marks::whole(1).into());
        rubric.items.push(RubricItem { id, says: says.clone(), marks, bonus: false });
    }
    (!points.is_empty() && !is_essay).then_some(rubric)
}
