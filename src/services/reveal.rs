//! The model answers, and when a student may see them. Every front end asks here.

use crate::base::error::Result;
use crate::base::text::{Text, markdown};
use crate::language::{Language, Sources};
use crate::marking::written::{self, Answers};
use crate::model::exercise::{Exercise, Part, Reveal, Wording};
use crate::model::report::Report;

/// Whether [`refusal`] needs a report in order to decide.
pub fn depends_on_work(exercise: &Exercise) -> bool {
    exercise.manifest.reveal == Reveal::AfterAttempt
}

/// Whether a student can ever see a model answer.
pub fn has_answers(exercise: &Exercise) -> bool {
    exercise.manifest.reveal != Reveal::Never && !exercise.is_handout()
}

/// Whether a student may see their own attempt with its mistake mended.
pub fn allows_a_mended_attempt(exercise: &Exercise) -> bool {
    exercise.manifest.reveal != Reveal::Never
}

/// Why the part's points and model answer may not be shown, in words that follow "It is".
pub fn refusal(exercise: &Exercise, part: &Part, report: Option<&Report>) -> Option<String> {
    let mut checks = report.iter().flat_map(|report| &report.checks);
    match exercise.manifest.reveal {
        Reveal::Always => None,
        Reveal::AfterAttempt
            if checks.any(|check| check.part == part.id() && check.is_attempted()) =>
        {
            None
        }
        Reveal::AfterAttempt => {
            Some(format!("shown once you have had a go at {}", written::label(part.id())))
        }
        Reveal::Never => Some("not shown for this exercise".to_owned()),
    }
}

/// The part's section of the solution's `answers.md`, or its functions and their helpers.
pub fn model_answer(exercise: &Exercise, part: &Part, language: &dyn Language) -> Result<Text> {
    if exercise.is_handout() {
        return Ok("It is not in this handout. Ask your teacher for it.\n".into());
    }
    let solution = Sources::solution(exercise, language);
    let answers =
        solution.answers(exercise)?.map(|(_, text)| Answers::read(text, &exercise.manifest));
    if let Some(answer) = answers.as_ref().and_then(|answers| answers.to(part)) {
        return Ok(markdown::render(answer));
    }
    let is_whole = part.functions.is_empty()
        && part.checks.iter().any(|own| own.runs_tests() || !own.runs().is_empty());
    if is_whole
        || exercise.interface.program().is_some_and(|main| part.functions.contains(&main.key()))
    {
        let code = solution.files.iter().filter(|(path, _)| language.owns(path));
        return Ok(Text::join(code.map(|(_, text)| text.into()), "\n"));
    }
    let outline = language.outline(exercise, &solution)?;
    // Leave out the starter's functions: they are supplied, or are another part's answer.
    let starter = language.outline(exercise, &exercise.stub(language.id()).into())?;
    let wording = Wording::new(&exercise.manifest, language.id());
    let comment = language.descriptor().comment;
    let mut shown: Vec<String> = Vec::new();
    for name in part.functions.iter().map(|name| wording.name(name)) {
        let functions = outline.reachable_outside(name, &starter).into_iter().map(|function| {
            let owner = function
                .owner
                .as_ref()
                .map_or(String::new(), |owner| format!("{comment} {owner}\n"));
            format!("{owner}{}\n", function.text)
        });
        // For an answer that is not a function, show the top-level lines that begin with its name.
        let lines = solution
            .files
            .iter()
            .filter(|(path, _)| language.owns(path))
            .flat_map(|(_, text)| text.lines());
        let lines = lines.filter(|line| line.starts_with(name)).map(|line| format!("{line}\n"));
        for code in functions.chain(lines) {
            if !shown.contains(&code) {
                shown.push(code);
            }
        }
    }
    Ok(if shown.is_empty() { "This exercise has none.\n".into() } else { shown.join("\n").into() })
}
