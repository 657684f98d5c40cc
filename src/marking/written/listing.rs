//! Judging a gap or a correction by running its listing with the answer in place.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use super::gaps::BLANK;
use super::labels::without_labels;
use super::tokens::{spellings, tokens};
use crate::base::error::Result;
use crate::base::protocol::Halt;
use crate::base::text::words;
use crate::language;
use crate::model::exercise::{Correction, Exercise, Gap, Listing, Part, Question};

/// Runs a listing as a whole program. This layer cannot do that itself.
pub trait ListingRunner: Sync {
    /// An `Err` is the first halt, which may be that `code` does not compile.
    fn run(&self, exercise: &Exercise, listing: &Listing, code: &str) -> Result<Printed, Halt>;
}

#[derive(Clone)]
pub struct Printed {
    /// What each run printed.
    pub outputs: Vec<String>,
    /// Where the code was read more generously than a person might read it.
    pub doubt: Option<String>,
}

/// New text for some lines of the listing, by their indexes.
pub type Changes = BTreeMap<usize, String>;

/// The runs that are made to judge one check.
pub struct Trial<'a> {
    exercise: &'a Exercise,
    part: &'a Part,
    runner: &'a dyn ListingRunner,
    /// Each line's number, if it has one, and its code. It is empty if the part has no listing.
    lines: Vec<(Option<usize>, &'a str)>,
    runs: RefCell<HashMap<String, Result<Printed, Halt>>>,
    doubt: RefCell<Option<String>>,
    /// A halt that is not the answer's fault.
    fault: RefCell<Option<Halt>>,
}

/// Finds a gap or a faulty line that is not in the part's listing.
pub fn validate(exercise: &Exercise, part: &Part) -> Result<()> {
    let Some(listing) = &part.listing else { return Ok(()) };
    let id = listing.language.get_ref();
    if language::by_id(id).is_none() {
        let fix = words::suggestion(id, &language::ALL.map(|own| own.id()));
        return Err(
            exercise.error_at(&listing.language, &format!("there is no language `{id}`. {fix}"))
        );
    }
    let lines = numbered_lines(part);
    let mut problems = part.checks.iter().filter_map(|check| match check.question()? {
        Question::Gap(gap) if place_of(gap, &lines).is_none() => Some(format!(
            "the listing must have the line of {} just once, with an accepted answer in its gap.",
            check.id()
        )),
        Question::Correction(own) if !is_corrected(own, &lines) => Some(format!(
            "the listing must have a line that starts with {:02}, and goes on with an accepted correction.",
            own.line
        )),
        _ => None,
    });
    problems.next().map_or(Ok(()), |problem| Err(exercise.error_at(&listing.code, &problem)))
}

fn is_corrected(correction: &Correction, lines: &[(Option<usize>, &str)]) -> bool {
    let line = lines.iter().find(|line| line.0 == Some(correction.line));
    line.is_some_and(|(_, code)| super::corrections::is_accepted(correction, code))
}

/// One space after a line's number is not part of its indentation.
fn numbered_lines(part: &Part) -> Vec<(Option<usize>, &str)> {
    let is_numbered =
        part.checks.iter().any(|own| matches!(own.question(), Some(Question::Correction(_))));
    let lines = part.listing.iter().flat_map(|listing| listing.code.get_ref().lines());
    let split = |line| {
        let (first, code) = str::split_once(line, ' ').unwrap_or((line, ""));
        first
            .parse()
            .ok()
            .filter(|_| is_numbered)
            .map_or((None, line), |number| (Some(number), code))
    };
    lines.map(split).collect()
}

/// The index of the gap's line, and that line with [`BLANK`] in the gap.
fn place_of(gap: &Gap, lines: &[(Option<usize>, &str)]) -> Option<(usize, String)> {
    let blank = gap.line.get_ref().trim();
    gap.accept.iter().flat_map(|own| spellings(own)).find_map(|accepted| {
        let filled = blank.replace(BLANK, &accepted);
        let all = || lines.iter().map(|line| line.1).enumerate();
        let mut found: Vec<_> = all().filter(|(_, line)| line.trim() == filled).collect();
        if found.is_empty() {
            found.extend(all().filter(|(_, line)| line.contains(&filled)));
        }
        let [(index, line)] = found[..] else { return None };
        Some((index, line.replacen(&filled, blank, 1)))
    })
}

impl<'a> Trial<'a> {
    pub fn new(exercise: &'a Exercise, part: &'a Part, runner: &'a dyn ListingRunner) -> Self {
        let (runs, doubt, fault) = Default::default();
        Self { exercise, part, runner, lines: numbered_lines(part), runs, doubt, fault }
    }

    /// Any doubt about an answer that was found right. An `Err` means that no verdict can be trusted.
    pub fn finish(self) -> Result<Option<String>, Halt> {
        self.fault.into_inner().map_or(Ok(self.doubt.into_inner()), Err)
    }

    /// Runs the listing as it is given.
    pub fn try_out(self) -> Result<(), Halt> {
        self.is_right(&Changes::new(), &[]);
        self.finish().map(drop)
    }

    /// Whether `text` is right for the gap. It may have some of the gap's line around it.
    pub fn fills(&self, gap: &Gap, text: &str) -> bool {
        let Some((index, line)) = place_of(gap, &self.lines) else { return false };
        let (before, after) = line.split_once(BLANK).unwrap_or_default();
        let starts =
            before.char_indices().map(|(at, _)| at).filter(|at| text.starts_with(&before[*at..]));
        let starts: Vec<usize> = starts.take(1).chain([before.len()]).collect();
        let ends = (1..=after.len())
            .rev()
            .filter(|at| after.get(..*at).is_some_and(|own| text.ends_with(own)));
        let ends: Vec<usize> = ends.take(1).chain([0]).collect();
        let mut versions: Vec<String> = (starts.iter())
            .flat_map(|start| {
                ends.iter().map(|end| [&before[..*start], text, &after[*end..]].concat())
            })
            .collect();
        versions.push([before, text, "()", after].concat());
        let is_whole_line =
            tokens(before).first().is_some_and(|first| tokens(text).first() == Some(first));
        versions.extend(is_whole_line.then(|| text.to_owned()));
        // A gap that is itself some text to print has no label to be lenient about.
        let is_text = gap.accept.iter().any(|own| own.contains(['"', '\'']));
        let lenient = Vec::from_iter((!is_text).then_some(index));
        let is_right = |line: String| self.is_right(&Changes::from([(index, line)]), &lenient);
        // If a name that means nothing does as well, the listing cannot judge this gap.
        self.first_right(versions, is_right) && !is_right(line.replace(BLANK, "noSuchName"))
    }

    /// Whether one of `readings` mends the faulty line, alone or along with the student's `others`.
    pub fn corrects(
        &self,
        correction: &Correction,
        readings: Vec<String>,
        others: &[(usize, String)],
    ) -> bool {
        let index_of = |number: usize| self.lines.iter().position(|line| line.0 == Some(number));
        let Some(index) = index_of(correction.line) else { return false };
        let by_index = |(number, text): (usize, &String)| Some((index_of(number)?, text.clone()));
        let others: Changes =
            others.iter().filter_map(|(number, text)| by_index((*number, text))).collect();
        let faults = super::corrections::of(self.part);
        let faulty: Changes =
            faults.iter().filter_map(|own| by_index((own.line, &own.faulty))).collect();
        // A correction may depend on others, as when a variable is renamed. That can even put right a
        // faulty line that is left as it is.
        let mut settings = vec![Changes::new(), others.clone()];
        settings.extend(
            others
                .keys()
                .map(|left| others.clone().into_iter().filter(|own| own.0 != *left).collect()),
        );
        for setting in settings.clone() {
            let left = faulty.iter().filter(|(at, _)| !setting.contains_key(at));
            settings.extend(
                left.map(|(at, line)| with(&setting, *at, line)).filter(|_| !setting.is_empty()),
            );
        }
        let is_about_a_label =
            self.is_right(&with(&Changes::new(), index, &correction.faulty), &[index]);
        let is_right = |line: String| {
            settings.iter().map(|setting| with(setting, index, &line)).any(|changes| {
                let lenient =
                    changes.keys().copied().filter(|own| *own != index || !is_about_a_label);
                self.is_right(&changes, &lenient.collect::<Vec<_>>())
            })
        };
        // If the faulty line does as well, the listing cannot judge this correction.
        self.first_right(readings, is_right)
            && !self.is_right(&with(&Changes::new(), index, &correction.faulty), &[])
    }

    /// Whether any is right. One that is right beyond doubt comes before one that is not.
    fn first_right(&self, all: Vec<String>, is_right: impl Fn(String) -> bool) -> bool {
        let mut doubt = None;
        for version in all {
            match (is_right(version), self.doubt.take()) {
                (true, None) => return true,
                (true, own) => doubt = own,
                (false, _) => {}
            }
        }
        *self.doubt.borrow_mut() = doubt;
        self.doubt.borrow().is_some()
    }

    /// Whether the changed listing prints what the right one does. Labels on the `lenient` lines and
    /// all spacing are ignored.
    fn is_right(&self, changes: &Changes, lenient: &[usize]) -> bool {
        [&[], lenient].iter().any(|lenient| {
            let Some(expected) = self.run(&Changes::new(), lenient) else { return false };
            let Some(actual) = self.run(changes, lenient) else { return false };
            let pairs = expected.outputs.iter().zip(&actual.outputs);
            let is_same = pairs
                .into_iter()
                .all(|(one, other)| one.split_whitespace().eq(other.split_whitespace()));
            if is_same && actual.doubt.is_some() {
                *self.doubt.borrow_mut() = actual.doubt;
            }
            is_same
        })
    }

    /// `None` if it does not run to its end.
    fn run(&self, changes: &Changes, unlabelled: &[usize]) -> Option<Printed> {
        let listing = self.part.listing.as_ref().filter(|_| self.fault.borrow().is_none())?;
        let lines = self.lines.iter().enumerate().map(|(index, (_, line))| {
            let indent = &line[..line.len() - line.trim_start().len()];
            let line = changes
                .get(&index)
                .map_or(line.to_string(), |new| format!("{indent}{}", new.trim()));
            if unlabelled.contains(&index) { without_labels(&line) + "\n" } else { line + "\n" }
        });
        let mut runs = self.runs.borrow_mut();
        let run = runs
            .entry(lines.collect())
            .or_insert_with_key(|code| self.runner.run(self.exercise, listing, code));
        match run {
            Ok(printed) => return Some(printed.clone()),
            Err(halt) if !halt.is_the_programs() => *self.fault.borrow_mut() = Some(halt.clone()),
            Err(halt) if changes.is_empty() && unlabelled.is_empty() => {
                let why =
                    format!("The listing of {} does not run: {}", self.part.id(), halt.summary(""));
                *self.fault.borrow_mut() = Some(Halt::unsound(why));
            }
            Err(_) => {}
        }
        None
    }
}

fn with(changes: &Changes, index: usize, line: &str) -> Changes {
    changes.clone().into_iter().chain([(index, line.to_owned())]).collect()
}
