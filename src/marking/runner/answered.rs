//! Code that is typed under a question's heading in `answers.md`, in place of in a source file.
//!
//! Each such answer is built as a piece of work of its own. It is marked only if the question's code
//! has not been written, so it can never hide a fault in that code.

use super::Work;
use crate::base::error::{Error, Result};
use crate::base::files::Files;
use crate::base::text::words;
use crate::language::{self, Answer, Language, Launch, ON_PAPER, Program, Sources};
use crate::marking::written::{Answers, label};
use crate::model::exercise::{Exercise, Marks, Part, Wording};
use crate::model::report::{CheckReport, Status};

pub struct Answered<'a> {
    pub part: &'a Part,
    pub language: &'static dyn Language,
    pub work: Work,
    /// The path of `answers.md`, and the line at which the answer starts. There is no such line if the
    /// part has no answer of its own, and so depends on a whole class under another heading.
    pub path: String,
    line: Option<usize>,
    /// The language that it looks like, if it has a syntax error there and was read as pseudocode.
    misread_from: Option<&'static dyn Language>,
}

/// The language that `code` is run in, as an answer to `part`.
pub fn language_of(exercise: &Exercise, part: &Part, code: &str) -> &'static dyn Language {
    let resembled = resembled(exercise, part, code);
    resembled
        .filter(|own| own.is_well_formed(code) || !ON_PAPER.is_well_formed(code))
        .unwrap_or(ON_PAPER)
}

/// The language, other than pseudocode, that the answer is plainly meant to be in.
pub fn resembled(exercise: &Exercise, part: &Part, code: &str) -> Option<&'static dyn Language> {
    let mut all = [ON_PAPER].into_iter().chain(language::offered_by(exercise));
    all.find(|own| resembles(exercise, part, *own, code)).filter(|own| own.id() != ON_PAPER.id())
}

pub fn resembles(exercise: &Exercise, part: &Part, language: &dyn Language, code: &str) -> bool {
    with_answer(exercise, part, language, code, |answer| language.resembles(answer))
}

fn with_answer<T>(
    exercise: &Exercise,
    part: &Part,
    language: &dyn Language,
    text: &str,
    act: impl FnOnce(&Answer) -> T,
) -> T {
    let wording = Wording::new(&exercise.manifest, language.id());
    act(&Answer { text, function: wording.name(part.functions.first().map_or("", String::as_str)) })
}

impl<'a> Answered<'a> {
    /// `None` if the part takes no such answer, or nothing is written that could be one.
    pub fn build(exercise: &Exercise, sources: &Sources, part: &'a Part) -> Result<Option<Self>> {
        let Some((path, text)) = sources.answers(exercise)?.filter(|_| part.pseudocode) else {
            return Ok(None);
        };
        let answers = Answers::read(text, &exercise.manifest);
        let own = answers.code_for(part);
        let language = own.map_or(ON_PAPER, |code| language_of(exercise, part, code));
        let around = |part, code| {
            with_answer(exercise, part, language, code, |answer| language.around(exercise, answer))
        };
        let mut files = around(part, own.unwrap_or_default());
        // Other answers in pseudocode may define what this one uses.
        for other in exercise.manifest.parts.iter().filter(|other| other.id() != part.id()) {
            let is_usable = |code: &&str| {
                [language, language_of(exercise, other, code)]
                    .iter()
                    .all(|own| own.id() == ON_PAPER.id())
                    && ON_PAPER.is_well_formed(code)
            };
            let usable = answers.code_for(other).filter(is_usable);
            files.extend(usable.map_or_else(Files::default, |code| {
                around(other, code).inside(&format!("{}/", other.id()))
            }));
        }
        let is_defined =
            |answer: &Answer| !language.outline_of_all(&files).named(answer.function).is_empty();
        if own.is_none() && !with_answer(exercise, part, language, "", is_defined) {
            return Ok(None);
        }
        let mut work = match Work::build_in(language, exercise, &files.into()) {
            Err(Error::Submission(why) | Error::Input(why)) => unbuilt(exercise, language, why),
            work => work?,
        };
        work.program.iter_mut().for_each(|program| take_from(program, path));
        Ok(Some(Self {
            part,
            language,
            work,
            path: path.to_owned(),
            line: own
                .and_then(|code| code.lines().position(|line| !line.trim().is_empty()))
                .map(|index| index + 1),
            misread_from: own
                .and_then(|code| resembled(exercise, part, code))
                .filter(|own| own.id() != language.id()),
        }))
    }

    /// Builds the answer to every part that has one.
    pub fn all(exercise: &'a Exercise, sources: &Sources) -> Result<Vec<Self>> {
        let parts = exercise.manifest.parts.iter();
        parts.filter_map(|part| Self::build(exercise, sources, part).transpose()).collect()
    }

    pub fn is_under_its_heading(&self) -> bool {
        self.line.is_some()
    }

    /// Turns the verdicts on [`Self::work`] into those on the answer. Whatever could not be run as it
    /// was meant goes to a person.
    pub fn settle(&self, reports: &mut [CheckReport]) {
        let place = format!("{}:{}", self.path, self.line.unwrap_or(1));

        let is_absent = !reports.iter().any(CheckReport::is_attempted);
        let is_full = reports.iter().all(|report| report.status == Status::Passed);
        // A note beside the code matters only if it might have earned a mark that the code has not.
        let errors = self.work.program.iter().flat_map(|program| &program.diagnostics);
        let error = errors.filter(|own| !own.is_remark || !is_full).min_by_key(|own| own.is_remark);
        let why = match (error, self.misread_from) {
            (Some(error), _) => Some(error.unmet_need().unwrap_or_else(|| {
                format!(
                    "It does not compile as {}, so a person must read it: {}",
                    self.language.name(),
                    error.headline()
                )
            })),
            _ if is_absent => reports
                .first()
                .map(|own| format!("{place} needs a person to read it. {}", own.message)),
            (_, Some(meant)) if is_full => Some(format!(
                "{place} looks like {}, but has a syntax error. It works as pseudocode, so a person must confirm this.",
                meant.name()
            )),
            _ => None,
        };
        for report in reports {
            report.answered_in = Some(self.language.id().to_owned());
            if let Some(why) = why.as_ref().filter(|_| report.status != Status::Error) {
                let blank = CheckReport {
                    failure: None,
                    is_missing: false,
                    absent_method: None,
                    ..report.clone()
                };
                *report = if report.score > Marks::ZERO {
                    blank.for_review(report.score, why)
                } else {
                    blank.unsupported(why)
                };
            }
        }
    }
}

fn unbuilt(exercise: &Exercise, language: &'static dyn Language, why: String) -> Work {
    let program = Program {
        diagnostics: vec![crate::model::report::Diagnostic::general(why)],
        wording: Wording::new(&exercise.manifest, language.id()),
        ..Program::new(Launch::NotBuilt)
    };
    Work { language: Some(language), program: Some(program), ..Work::default() }
}

/// Makes every message name `path`, and not the file that was made up for the answer.
fn take_from(program: &mut Program, path: &str) {
    program.taken_from = Some(path.to_owned());
    for error in &mut program.diagnostics {
        if let Some(made_up) = error.file.replace(path.to_owned()) {
            error.rendered = error.rendered.replace(&made_up, path);
        }
    }
}

/// Whether the student's source files have an attempt at the part. `reports` are the verdicts on them.
pub fn is_written_in_code(
    exercise: &Exercise,
    work: &Work,
    part: &Part,
    reports: &[&CheckReport],
) -> bool {
    let Some(language) = work.language.filter(|_| reports.iter().any(|own| own.is_attempted()))
    else {
        return false;
    };
    // An error elsewhere may keep the code from saying that this function is not written.
    let (own, starter) = (
        language.outline_of_all(&work.sources.files),
        language.outline_of_all(&exercise.stub(language.id())),
    );
    let wording = work.wording();
    let is_untouched = |name: &String| {
        let [own, starter] = [&own, &starter].map(|outline| outline.named(wording.name(name)));
        !own.is_empty() && own.iter().all(|own| starter.iter().any(|given| given.text == own.text))
    };
    part.functions.is_empty() || !part.functions.iter().all(is_untouched)
}

/// The answer that typed calls go to. A call may use any function, so there is one only if the exercise
/// has no game of its own, and no code has been written.
pub fn in_place_of_code<'b, 'a>(
    exercise: &Exercise,
    sources: &Sources,
    answered: &'b [Answered<'a>],
) -> Option<&'b Answered<'a>> {
    let has_code = sources.language(exercise).is_some_and(|language| {
        let stub = exercise.stub(language.id());
        sources.code(language).any(|(_, text)| !language::select::is_starter(text, &stub))
    });
    answered
        .iter()
        .find(|own| own.is_under_its_heading())
        .filter(|_| !has_code && !exercise.has_module())
}

/// Says which of a student's two kinds of answer were marked.
pub fn notes(exercise: &Exercise, work: &Work, checks: &[CheckReport]) -> Vec<String> {
    let path = work.sources.answers(exercise).ok().flatten().map_or("", |(path, _)| path);
    let mut groups: Vec<(Option<&str>, Vec<String>)> = Vec::new();
    for part in exercise.manifest.parts.iter().filter(|part| part.pseudocode) {
        let Some(first) = checks.iter().find(|check| check.part == part.id()) else { continue };
        let language = first.answered_in.as_deref();
        match groups.iter_mut().find(|(own, _)| *own == language) {
            _ if language.is_none() && work.answers.code_for(part).is_none() => {}
            Some((_, labels)) => labels.push(label(part.id())),
            None => groups.push((language, vec![label(part.id())])),
        }
    }
    let said = groups.into_iter().map(|(id, labels)| {
        let parts = format!("{} {} marked from", words::list(&labels, "and"), if labels.len() > 1 { "were" } else { "was" });
        match id.and_then(language::by_id) {
            Some(language) => format!("{parts} the {} in {path}.", language.name()),
            None => format!(
                "{parts} your {} file, and not from the answer in {path}. To have that marked, take the attempt out of your code.",
                work.language.map_or("source", |own| own.name())
            ),
        }
    });
    said.collect()
}
