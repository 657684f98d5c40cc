//! The mark scheme as a gradebook stores it.
//!
//! It has all that `show`, `review` and `export` need, so they never open the exercise. Its fields
//! are part of the gradebook's format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::files::Files;
use crate::language;
use crate::marking::written;
use crate::model::exercise::{self, Exercise, Marks};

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
            checks: part.checks.iter().map(Check::of).collect(),
        }
    }
}

impl Check {
    fn of(check: &exercise::Check) -> Self {
        let points = check.points().iter();
        Self {
            id: check.id().to_owned(),
            claim: check.claim.clone(),
            marks: check.marks,
            hidden: check.hidden,
            points: points
                .map(|point| Point { says: point.says.clone(), prompt: point.prompt.clone() })
                .collect(),
        }
    }
}
