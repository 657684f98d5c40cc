//! An exercise as students get it. It is built up from what they may see, so that nothing else can slip in.

use pulldown_cmark::{Event, Parser, Tag};
use toml::{Table, Value};

use crate::base::error::{Error, Result};
use crate::base::files::{self, Files};
use crate::language;
use crate::marking::declared::recording;
use crate::marking::diagnosis::mistakes;
use crate::marking::suite;
use crate::model::exercise::{Check, CheckKind, Exercise, MANIFEST, Marks, Part};
use crate::services::catalog;

const PRIVATE_KEYS: [&str; 2] = ["private-seed", "waive"];
const HEADING: &str =
    "# A handout, written by `grader package`. Begin with `grader start` and its path.\n";

pub struct Handout {
    pub exercise: Exercise,
    /// The checks left out because their answers would show, or because they need such a check.
    pub unkeyed: Vec<String>,
}

pub fn of(exercise: &Exercise) -> Result<Handout> {
    let mut manifest = table_of(exercise)?;
    manifest.retain(|key, _| !PRIVATE_KEYS.contains(&key));
    let reveals = manifest.entry("reveal").or_insert("never".into()).as_str() != Some("never");
    let linked = (exercise.has_module()).then(|| table_of(&exercise.open_original()?));
    let linked = linked.transpose()?.unwrap_or_default();
    // A question copied from a bundled exercise may be shown: its key is already public.
    let may_show = |check: &Table| reveals || checks(&linked).any(|own| has_same_key(own, check));

    let mut unkeyed = Vec::new();
    let mut parts = tables(&manifest, "part").cloned().collect::<Vec<_>>();
    let mut shown: Vec<&str> = Vec::new();
    for (_, check) in exercise.manifest.checks().filter(|(_, check)| !check.hidden) {
        let own = checks(&manifest).find(|own| id(own) == check.id());
        let can_be_marked = check.needs().flatten().all(|need| {
            shown.contains(&need) || exercise.manifest.disabled.iter().any(|off| off == need)
        });
        // Judging a student's own tests takes the solution.
        let is_secret = matches!(check.kind, CheckKind::OwnTests(_))
            || (check.is_written() && !own.is_some_and(may_show));
        match can_be_marked && !is_secret {
            true => shown.push(check.id()),
            false => unkeyed.push(check.id().to_owned()),
        }
    }
    parts.retain_mut(|table| {
        let part = exercise.manifest.parts.iter().find(|part| part.id() == id(table));
        part.inspect(|part| withhold(table, part, &shown)).is_some()
    });
    keep_used_words(&mut manifest, &parts);
    manifest.insert("part".into(), parts.into_iter().map(Value::Table).collect::<Vec<_>>().into());

    let render = |manifest: &Table| format!("{HEADING}{manifest}");
    let mut files = public_files(exercise, &|check| shown.contains(&check.id()))?;
    let mut public = exercise.files.clone();
    public.insert(MANIFEST, render(&manifest));
    let public = catalog::from_files(public, exercise.path.clone())?;
    if exercise.has_signatures() {
        files.extend(recording::take(&public)?.iter());
    }
    files.extend(mistakes::record(&catalog::marker_for(&public)?, public.manifest.seed)?);
    manifest.insert("handout".into(), true.into());
    files.insert(MANIFEST, render(&manifest));
    Ok(Handout { exercise: catalog::from_files(files, exercise.path.clone())?, unkeyed })
}

/// For an autograder: every check, with the solution's results on `seed` in place of the solution.
pub fn sealed(exercise: &Exercise, seed: u64) -> Result<Files> {
    let mut manifest = table_of(exercise)?;
    manifest.retain(|key, _| !PRIVATE_KEYS.contains(&key));
    manifest.insert("seed".into(), Value::Integer(seed as i64));
    let is_needed = |path: &str| match path.split('/').collect::<Vec<_>>()[..] {
        ["snapshots", ..] => exercise.has_module(),
        [_, "solution" | "faulty", ..] => judges_own_tests(exercise),
        _ => false,
    };
    let mut files = public_files(exercise, &|_| true)?;
    files.extend(exercise.files.iter().filter(|(path, _)| is_needed(path)));
    if exercise.has_signatures() {
        let mut seeded = exercise.clone();
        seeded.manifest.seed = seed;
        files.extend(recording::take(&seeded)?.iter());
    }
    files.extend(mistakes::record(&catalog::marker_for(exercise)?, seed)?);
    manifest.insert("handout".into(), true.into());
    files.insert(MANIFEST, manifest.to_string());
    Ok(files)
}

/// If it does, an autograder for it holds the solution.
pub fn judges_own_tests(exercise: &Exercise) -> bool {
    exercise.manifest.checks().any(|(_, check)| matches!(check.kind, CheckKind::OwnTests(_)))
}

pub fn refuse_too_large(files: &Files) -> Result<()> {
    files::ReadLimits::FOR_AN_EXERCISE
        .holds(files)
        .map_err(|why| Error::input(format!("{why}. Lower `trials`, or shorten the inputs.")))
}

/// Removes the part's checks that are not in `shown`, and records only the sum of their marks.
fn withhold(table: &mut Table, part: &Part, shown: &[&str]) {
    let mut kept: Vec<Table> =
        tables(table, "check").filter(|check| shown.contains(&id(check))).cloned().collect();
    for check in &mut kept {
        let own = part.checks.iter().find(|own| own.id() == id(check));
        let needs = own.iter().flat_map(|own| own.needs());
        let needs: Vec<Value> = needs
            .map(|any_of| {
                any_of
                    .into_iter()
                    .filter(|need| shown.contains(need))
                    .collect::<Vec<_>>()
                    .join("|")
                    .into()
            })
            .collect();
        check.insert("needs".into(), needs.into());
        check.remove("pseudocode");
    }
    table.extend(part.pseudocode.then(|| ("pseudocode".into(), true.into())));
    let withheld = || part.checks.iter().filter(|check| !shown.contains(&check.id()));
    // Remove mistakes that only a withheld source rule names, since they would give that rule away.
    let mistakes = |is_shown: bool| {
        let checks =
            part.checks.iter().filter(move |check| shown.contains(&check.id()) == is_shown);
        checks.filter_map(|check| check.source.as_ref()?.mistake.as_deref()).collect::<Vec<_>>()
    };
    if let Some(Value::Table(own)) = table.get_mut("mistakes") {
        own.retain(|name, _| {
            !kept.is_empty() && (mistakes(true).contains(&name) || !mistakes(false).contains(&name))
        });
    }
    // Students are told what a person will mark, but not the rubric, which may hold the answer.
    let by_hand =
        tables(table, "check").filter(|own| part.by_hand.iter().any(|check| check.id() == id(own)));
    kept.extend(by_hand.cloned().map(|mut check| {
        check.remove("item");
        check
    }));
    table.insert("check".into(), kept.into_iter().map(Value::Table).collect::<Vec<_>>().into());
    if withheld().next().is_some() {
        // A listing is the correct program, so it has the answer to every check of its part.
        table.remove("listing");
        let marks: Marks = withheld().map(|check| check.marks).sum();
        let marks = Value::try_from(marks).expect("marks are a number");
        let written = withheld().any(|check| check.is_written());
        table.insert(
            "withheld".into(),
            Table::from_iter([("marks".into(), marks), ("written".into(), written.into())]).into(),
        );
    }
}

/// Takes out the groups of words that no pattern in `parts` uses.
fn keep_used_words(manifest: &mut Table, parts: &[Table]) {
    let Some(Value::Table(words)) = manifest.get_mut("words") else { return };
    let points = checks_in(parts).filter_map(|check| check.get("point"));
    let mut texts: Vec<String> = points.map(Value::to_string).collect();
    let mut unused = std::mem::take(words);
    while let Some(text) = texts.pop() {
        for rest in text.split('@').skip(1) {
            let name = rest
                .split(|c: char| !c.is_alphanumeric() && !"-_".contains(c))
                .next()
                .unwrap_or_default();
            if let Some(group) = unused.remove(name) {
                texts.push(group.to_string());
                words.insert(name.to_owned(), group);
            }
        }
    }
    if words.is_empty() {
        manifest.remove("words");
    }
}

fn public_files(exercise: &Exercise, is_shown: &dyn Fn(&Check) -> bool) -> Result<Files> {
    let checks = exercise.manifest.checks().filter(|(_, check)| is_shown(check));
    let used: Vec<&str> =
        checks.flat_map(|(_, check)| check.runs()).flat_map(|run| run.exercise_files()).collect();
    let mut files = suite::showing(exercise, &language::offered_by(exercise), is_shown)?;
    files.retain(|path, _| {
        is_public(exercise, path)
            || path.strip_prefix("files/").is_some_and(|own| used.contains(&own))
    });
    files.extend(
        exercise.files.get("README.md").map(|brief| ("README.md", without_comments(brief))),
    );
    Ok(files)
}

/// Strips HTML comments from the brief, except those that mark a language's lines.
fn without_comments(brief: &str) -> String {
    let (mut kept, mut done) = (String::new(), 0);
    for (event, range) in Parser::new(brief).into_offset_iter() {
        let mut from = range.start.max(done);
        while matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_))
            && let Some(start) =
                brief.get(from..range.end).and_then(|html| html.find("<!--")).map(|at| from + at)
        {
            let (inside, _) =
                brief[start + 4..].split_once("-->").unwrap_or((&brief[start + 4..], ""));
            from = (start + inside.len() + 7).min(brief.len());
            let first = inside.split_whitespace().next().unwrap_or_default();
            let is_marker = |word: &str| word == "end" || language::by_id(word).is_some();
            if !is_marker(first) || !inside.split_whitespace().all(is_marker) {
                kept += &brief[done..start];
                done = from;
            }
        }
    }
    kept + &brief[done..]
}

/// The brief, the stubs, what they are built with, and whatever tests are left. A module's adapters and snapshots are public.
fn is_public(exercise: &Exercise, path: &str) -> bool {
    let linked = exercise.original().is_some_and(|original| original.folder.contains(path));
    match path.split_once('/') {
        None => path == "README.md",
        Some(("snapshots", _)) => linked,
        Some((folder, rest)) if language::by_id(folder).is_some() => {
            let is_supplied = linked || language::is_supplied(path);
            ["stub/", "supplied/", "lib/", "tests/", "recorded/tests"]
                .iter()
                .any(|own| rest.starts_with(own))
                || (files::folder_of(rest).is_empty() && is_supplied)
        }
        Some((folder, _)) => folder == "supplied",
    }
}

fn has_same_key(one: &Table, other: &Table) -> bool {
    ["gap", "correction", "point"].iter().all(|key| one.get(*key) == other.get(*key))
}

fn table_of(exercise: &Exercise) -> Result<Table> {
    exercise.file(MANIFEST)?.parse().map_err(|cause: toml::de::Error| Error::input(cause.message()))
}

fn tables<'a>(table: &'a Table, key: &str) -> impl Iterator<Item = &'a Table> + use<'a> {
    table.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_table)
}

fn checks(manifest: &Table) -> impl Iterator<Item = &Table> {
    tables(manifest, "part").flat_map(|part| tables(part, "check"))
}

fn checks_in(parts: &[Table]) -> impl Iterator<Item = &Table> {
    parts.iter().flat_map(|part| tables(part, "check"))
}

fn id(table: &Table) -> &str {
    table.get("id").and_then(Value::as_str).unwrap_or_default()
}
