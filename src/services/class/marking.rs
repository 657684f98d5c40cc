//! One automatic marking of one student's work, as the gradebook keeps it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::copying::Models;
use super::decision::Target;
use super::scheme::Part;
use crate::base::error::{Error, Result};
use crate::base::files::fingerprint;
use crate::base::text::words;
use crate::language::Sources;
use crate::marking::runner::{Marker, Request, Work};
use crate::marking::submission::word_file_of;
use crate::marking::written::Answers;
use crate::model::exercise::{Exercise, Marks};
use crate::model::report::{CheckReport, Report, Status};
use crate::services::authoring::own_source;
use crate::services::catalog;

#[derive(Clone)]
pub struct Marking {
    pub id: i64,
    pub at: Timestamp,
    pub inputs: Inputs,
    pub summary: Summary,
}

/// All that decides a report. Each but the seed is a hash.
#[derive(Clone, PartialEq)]
pub struct Inputs {
    pub exercise: String,
    pub work: String,
    pub seed: u64,
    pub grader: String,
}

/// Enough of a report to add up a class's marks without reading the reports.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    pub language: String,
    pub parts: Vec<PartSummary>,
    /// What looks copied from the exercise's own solution.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copy: Option<String>,
    /// Why a person may want to look at the work, a sentence each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PartSummary {
    pub id: String,
    /// The hash of what a person would read to mark it: its written answer, or else all the work.
    pub basis: String,
    pub checks: Vec<CheckSummary>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CheckSummary {
    pub id: String,
    pub status: Status,
    pub score: Marks,
    pub max: Marks,
    /// If it is, `status` and `score` mean nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_hand: bool,
}

/// The written answers that a marking judged.
#[derive(Serialize, Deserialize)]
pub struct MarkedAnswers {
    /// Which of the student's files held them.
    pub file: String,
    pub by_part: BTreeMap<String, String>,
}

/// All that is stored of one marking, apart from the work itself.
pub struct Marked {
    pub marking: Marking,
    pub report: Report,
    pub answers: Option<MarkedAnswers>,
}

/// Marks any number of students alike.
pub struct ClassMarker<'a> {
    exercise: &'a Exercise,
    marker: Marker<'a>,
    models: Models,
    /// The inputs that all students share, with `work` left empty.
    inputs: Inputs,
}

impl<'a> ClassMarker<'a> {
    pub fn new(exercise: &'a Exercise, seed: u64) -> Result<Self> {
        let grader = own_source::marking_version();
        let inputs = Inputs {
            exercise: exercise.files_for_marking().fingerprint(),
            work: String::new(),
            seed,
            grader,
        };
        Ok(Self {
            exercise,
            marker: catalog::marker_for(exercise)?.for_a_class(),
            models: Models::new(exercise),
            inputs,
        })
    }

    pub fn inputs_for(&self, work: String) -> Inputs {
        Inputs { work, ..self.inputs.clone() }
    }

    /// Marks the exercise's own solution. Unlike a student's, its build is kept in the cache.
    pub fn report_on(&self, solution: &Sources) -> Result<Report> {
        self.report(&Work::build(self.exercise, solution)?)
    }

    fn report(&self, work: &Work) -> Result<Report> {
        let seed = self.inputs.seed;
        let replay = &|id: &str| {
            format!("grader check EXERCISE FILES --only {} --seed {seed}", words::shell_word(id))
        };
        self.marker.mark(work, &Request { seed, only: None, replay })?.unless_faulty()
    }

    /// A fault of the grader is an error here, so that it can never be kept as a mark.
    pub fn mark(&self, sources: &Sources) -> Result<Marked> {
        let inputs = self.inputs_for(sources.fingerprint());
        let work = Work::build_once(self.exercise, sources)?;
        let report = self.report(&work)?;
        if report.score.is_zero() && sources.seems_unrelated_to(self.exercise) {
            return Err(Error::Submission(format!(
                "it has nothing of {}, so it may be another assignment's work. Ask for the right \
                 files, or give a mark with `grader review --set`.",
                self.exercise.name()
            )));
        }
        let file = sources.answers(self.exercise)?.map(|(file, _)| file);
        // A Word file stays among the unread ones if it has a picture or an equation.
        let is_partly_read =
            file.and_then(word_file_of).is_some_and(|own| sources.unread.contains(&own.into()));
        let parts = self.exercise.manifest.parts.iter().map(|part| {
            let basis = match part.is_all_written() {
                true => fingerprint(work.answers.to(part)),
                false => inputs.work.clone(),
            };
            let checks = report.checks.iter().filter(|check| check.part == part.id());
            let mut checks: Vec<CheckSummary> = checks.map(CheckSummary::of).collect();
            // A mark needs review if the answer that would earn it may be in an unread document.
            let has_code = work.program.is_some() && !part.is_all_written();
            let may_be_unread =
                is_partly_read || (work.answers.to(part).is_none() && !sources.unread.is_empty());
            if may_be_unread && !has_code {
                let lost = checks.iter_mut().filter(|check| check.score < check.max);
                lost.for_each(|check| check.status = Status::Review);
            }
            checks.extend(
                part.by_hand.iter().map(|own| CheckSummary::blank(own.id(), own.marks, true)),
            );
            PartSummary { id: part.id().to_owned(), basis, checks }
        });
        let copy = self.models.copied_in(sources, self.exercise);
        let summary = Summary {
            language: report.language.clone(),
            parts: parts.collect(),
            copy,
            doubts: doubts(sources, &report),
        };
        Ok(Marked {
            marking: Marking { id: 0, at: Timestamp::now(), inputs, summary },
            report,
            answers: file.map(|file| MarkedAnswers::new(file, &work.answers)),
        })
    }
}

fn doubts(sources: &Sources, report: &Report) -> Vec<String> {
    let is_short = report.score < report.max;
    let doubts = [
        report.diagnostics.first().map(|error| {
            format!("Some of it does not compile: {}.", words::clipped(&error.headline(), 120))
        }),
        (is_short && sources.is_pasted)
            .then(|| "It was picked out of a text box, which may have changed it.".into()),
        (is_short && !sources.unread.is_empty())
            .then(|| format!("{} could not be read.", words::list(&sources.unread, "and"))),
    ];
    doubts.into_iter().flatten().collect()
}

impl Marking {
    /// Whether the part's mark rests on all the student's files, and not on one written answer.
    pub fn judges_files(&self, part: &str) -> bool {
        self.summary.parts.iter().any(|own| own.id == part && own.basis == self.inputs.work)
    }
}

impl MarkedAnswers {
    pub fn new(file: &str, answers: &Answers) -> Self {
        Self { file: file.to_owned(), by_part: answers.by_part.clone() }
    }
}

impl Summary {
    /// Only a check, a part and the total have a mark.
    pub fn score_of(&self, target: &Target) -> Option<Marks> {
        let mut checks = self.parts.iter().flat_map(|part| &part.checks);
        match target {
            Target::Check(id) => {
                checks.find(|own| own.id == *id && !own.by_hand).map(|own| own.score)
            }
            Target::Part(id) => self.parts.iter().find(|own| own.id == *id).map(PartSummary::score),
            Target::Total => Some(self.score()),
            Target::Penalty | Target::Deduction | Target::Bonus | Target::Draft => None,
        }
    }

    pub fn score(&self) -> Marks {
        self.parts.iter().map(PartSummary::score).sum()
    }
}

impl PartSummary {
    /// For a student whose work could not be marked.
    pub fn blank(part: &Part, basis: &str) -> Self {
        let checks =
            part.checks.iter().map(|own| CheckSummary::blank(&own.id, own.marks, own.by_hand));
        Self { id: part.id.clone(), basis: basis.to_owned(), checks: checks.collect() }
    }

    pub fn score(&self) -> Marks {
        self.checks.iter().map(|check| check.score).sum()
    }

    /// The checks that the grader marks. A manual mark on the part replaces only these.
    pub fn automatic(&self) -> impl Iterator<Item = &CheckSummary> {
        self.checks.iter().filter(|check| !check.by_hand)
    }

    pub fn max(&self) -> Marks {
        self.checks.iter().map(|check| check.max).sum()
    }
}

impl CheckSummary {
    fn of(check: &CheckReport) -> Self {
        Self {
            status: check.status,
            score: check.score,
            ..Self::blank(&check.id, check.max, false)
        }
    }

    fn blank(id: &str, max: Marks, by_hand: bool) -> Self {
        Self { id: id.to_owned(), status: Status::NotRun, score: Marks::ZERO, max, by_hand }
    }
}
