//! `grader show`.

use std::path::Path;

use super::arguments::Show;
use super::{confinement, list, note};
use crate::base::error::{Error, Result};
use crate::base::files::Files;
use crate::base::text::{Tag, Text, words};
use crate::front::cli::Exit;
use crate::front::terminal;
use crate::language::{self, Sources};
use crate::marking::submission::word_file_of;
use crate::model::report::Report;
use crate::render::text;
use crate::services::catalog;
use crate::services::class::decision::Target;
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::marking::{ClassMarker, Marking};
use crate::services::class::{Class, time};

/// Enough of a hash to tell two apart.
const HASH_SHOWN: usize = 12;

pub fn run(arguments: &Show) -> Result<Exit> {
    let book = Gradebook::open(&arguments.dir)?;
    let class = Class::load(&book)?;
    let grade = class.find(&arguments.student)?;
    let account = account(grade, &class) + history(&book, grade, &class)?;
    let mut documents = Files::default();
    for document in grade.student.documents.iter().filter(|_| arguments.files.is_some()) {
        documents.insert_bytes(&document.name, &book.document(&document.hash)?.unwrap_or_default());
    }
    let Some(marking) = &grade.marking else {
        if let Some(folder) =
            arguments.files.as_ref().filter(|_| !documents.is_empty() && !arguments.rerun)
        {
            return terminal::print(&(write(&documents, folder)? + account))
                .map(|()| Exit::Success);
        }
        terminal::print(&account)?;
        return match arguments.rerun || arguments.files.is_some() {
            true => Err(Error::input(
                "no files of theirs were marked. Run `grader grade` again once there are some.",
            )),
            false => Ok(Exit::Success),
        };
    };
    let (sources, report) = (book.work(&marking.inputs.work)?, book.report(marking)?);
    let files = match &arguments.files {
        Some(folder) => {
            documents.extend(sources.files.iter().filter(|(path, _)| word_file_of(path).is_none()));
            write(&documents, folder)?
        }
        None => listing(&book, marking, &sources)?,
    };
    let shown = Report { by_hand: Vec::new(), ..report.clone() };
    terminal::print(&(files + "\n" + text::render(&shown) + "\n" + account))?;
    if !arguments.rerun {
        return Ok(Exit::Success);
    }
    confinement(arguments.allow_unconfined)?;
    let exercise = catalog::from_files(book.exercise_files(&marking.inputs.exercise)?, None)?;
    let again = ClassMarker::new(&exercise, marking.inputs.seed)?.mark(&sources)?.report;
    let differences = differences(&report, &again);
    terminal::print(&match differences.is_empty() {
        true => Tag::Good.of(format!(
            "\nMarked again just now, with the same result: {}/{}.\n",
            again.score, again.max
        )),
        false => {
            differences.clone()
                + note("Nothing was recorded. `grader grade --regrade` would record it.")
        }
    })?;
    Ok(Exit::from_success(differences.is_empty()))
}

fn write(files: &Files, folder: &Path) -> Result<Text> {
    files.write_new(folder).map(|()| format!("Wrote the files into {}.\n", folder.display()).into())
}

/// The code and the answers, with the line numbers that the report uses.
fn listing(book: &Gradebook, marking: &Marking, sources: &Sources) -> Result<Text> {
    let language = language::by_id(&marking.summary.language);
    let code = language.into_iter().flat_map(|language| sources.code(language));
    let answers = book.answers(marking)?.map(|answers| answers.file);
    let answers = sources.files.iter().filter(|(path, _)| answers.as_deref() == Some(path));
    let files = code.chain(answers).map(|(path, text)| {
        let lines = text
            .lines()
            .zip(1..)
            .map(|(line, number)| Tag::Faint.of(format!("{number:>4}  ")) + line + "\n");
        Tag::Strong.of(path) + "\n" + Text::join(lines, "")
    });
    Ok(Text::join(files, "\n"))
}

/// The student's details, and a breakdown of their final mark.
fn account(grade: &StudentGrade, class: &Class) -> Text {
    let (student, max) = (&grade.student, grade.max());
    let field = |name: &str, value: String| {
        Text::from(value).wrapped_beside(Tag::Faint.of(format!("  {name:<11}")))
    };
    let mut text = Tag::Strong.of(student.label()) + "\n" + field("email", student.email.clone());
    text += field(
        "handed in",
        student.handed_in.map(|at| time::shown(at, &class.zone())).unwrap_or_default(),
    );
    text += field(
        "automatic",
        grade.automatic().map(|score| format!("{score}/{max}")).unwrap_or_default(),
    );
    for decision in grade.in_force() {
        let effect = if grade.is_overruled(&decision.target) { " (overruled)" } else { "" };
        text += field("by hand", format!("{decision}{effect}"));
    }
    text += field(
        "lateness",
        grade.lateness.described(student.handed_in, &class.zone()).unwrap_or_default(),
    );
    if !grade.penalty().is_zero() || grade.manual(&Target::Penalty).is_some() {
        text += field("penalty", grade.penalty().to_string());
    }
    let provisional = if grade.is_confirmed() { "" } else { ", not yet confirmed" };
    text += field(
        "final",
        grade.score().map_or("no mark".into(), |score| format!("{score}/{max}{provisional}")),
    );
    let unread =
        student.files.iter().filter_map(|file| Some((file.path.clone(), file.reason.clone()?)));
    let unread = unread.filter(|_| grade.marking.is_some());
    text + Text::join(grade.notes().iter().map(|own| note(own)), "")
        + list("Files that were not marked", unread)
}

fn history(book: &Gradebook, grade: &StudentGrade, class: &Class) -> Result<Text> {
    let markings = book.markings(&grade.student.key)?;
    let markings = markings.iter().map(|marking| (marking.at, described(marking)));
    let (decisions, changes) = (book.decisions(&grade.student.key)?, book.rubric_changes()?);
    let changes = changes.iter().filter(|change| {
        let target = Target::Check(change.check.clone());
        !change.is_disputed
            && decisions
                .iter()
                .any(|own| own.target == target && own.items.contains(&change.item.id))
    });
    let changes = changes.map(|own| (own.at, format!("{own} (by {})", own.by)));
    let mut events: Vec<_> =
        markings.chain(changes).chain(decisions.iter().map(|own| (own.at, own.signed()))).collect();
    events.sort_by_key(|(at, _)| *at);
    Ok(list(
        "History",
        events.into_iter().map(|(at, event)| (time::shown(at, &class.zone()), event)),
    ))
}

fn described(Marking { inputs, summary, .. }: &Marking) -> String {
    let (work, exercise, seed) = (&inputs.work, &inputs.exercise, inputs.seed);
    format!(
        "marked {}: files {work:.HASH_SHOWN$}, exercise {exercise:.HASH_SHOWN$}, seed {seed}",
        summary.score()
    )
}

fn differences(then: &Report, now: &Report) -> Text {
    let changed = then
        .checks
        .iter()
        .zip(&now.checks)
        .filter(|(then, now)| (then.status, then.score) != (now.status, now.score));
    let changed = changed.map(|(then, now)| {
        (
            then.id.clone(),
            format!("{} → {}. {}", then.score, now.score, words::clipped(&now.message, 200)),
        )
    });
    list(&format!("Marked again just now, with {}/{}. These differ", now.score, now.max), changed)
}
