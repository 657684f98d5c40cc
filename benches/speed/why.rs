//! How often `why` proves a change to a bundled wrong sample, where it points, and how long it takes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::Value;
use similar::{DiffTag, TextDiff};

use crate::measure::median;
use crate::peers::{grader, is_installed, repository};

const EXERCISES: [&str; 4] = ["wheel", "road", "pegs", "race"];
/// Each with its files' ending, and its compiler.
const LANGUAGES: [[&str; 3]; 3] =
    [["rust", "rs", "rustc"], ["java", "java", "javac"], ["python", "py", "python3"]];
/// A sample that differs from the solution in more lines than this has no one true line.
const MOST_LINES_CHANGED: usize = 6;

struct Outcome {
    /// Whether the change passes every check on the parts that the sample has. Many have only one.
    is_proven: bool,
    /// `None` if the true line is not known.
    is_in_top_three: Option<bool>,
    took: Duration,
}

pub fn samples(scratch: &Path) {
    for [language, ending, _] in LANGUAGES.into_iter().filter(|own| is_installed(own[2])) {
        let each =
            EXERCISES.iter().flat_map(|exercise| of_exercise(scratch, exercise, language, ending));
        let all: Vec<Outcome> = each.collect();
        let placed: Vec<bool> = all.iter().filter_map(|own| own.is_in_top_three).collect();
        println!(
            "why, {language}: proven for {} of {}; the true line in the top three for {} of {}; median {:.1?}, longest {:.1?}",
            all.iter().filter(|own| own.is_proven).count(),
            all.len(),
            placed.iter().filter(|own| **own).count(),
            placed.len(),
            median(all.iter().map(|own| own.took).collect()),
            all.iter().map(|own| own.took).max().unwrap(),
        );
    }
}

/// The samples that are one file of the solution, changed, and that fail on some input.
fn of_exercise(scratch: &Path, exercise: &str, language: &str, ending: &str) -> Vec<Outcome> {
    let root = repository(&format!("exercises/{exercise}"));
    let folder = root.join(language).join("solution");
    let files = walkdir::WalkDir::new(&folder)
        .into_iter()
        .flatten()
        .filter(|own| own.path().extension().is_some_and(|own| own == ending));
    let relative =
        |path: &Path| path.strip_prefix(&folder).unwrap().to_str().unwrap().replace('\\', "/");
    let solution: BTreeMap<String, String> =
        files.map(|own| (relative(own.path()), fs::read_to_string(own.path()).unwrap())).collect();
    let declared: toml::Table =
        fs::read_to_string(root.join("samples/expected.toml")).unwrap().parse().unwrap();
    let samples = declared["wrong"]
        .as_table()
        .unwrap()
        .iter()
        .filter(|(name, _)| name.ends_with(&format!(".{ending}")));
    let outcomes = samples.filter_map(|(name, sample)| {
        let work = tempfile::tempdir_in(scratch).unwrap();
        let files = match sample
            .get("edit")
            .map(|edit| ["from", "to"].map(|key| edit[key].as_str().unwrap()))
        {
            Some([from, to]) => solution
                .iter()
                .map(|(path, text)| (path.clone(), text.replacen(from, to, 1)))
                .collect(),
            None => BTreeMap::from([(
                name.clone(),
                fs::read_to_string(root.join("samples/wrong").join(name)).ok()?,
            )]),
        };
        for (path, text) in &files {
            fs::create_dir_all(work.path().join(path).parent().unwrap()).unwrap();
            fs::write(work.path().join(path), text).unwrap();
        }
        let ask = |command: &str| -> Value {
            let mut command = grader(work.path(), &[command, exercise, ".", "--format", "json"]);
            serde_json::from_slice(&command.stdout(Stdio::piped()).output().unwrap().stdout)
                .unwrap()
        };
        let start = Instant::now();
        let (answer, took) = (ask("why"), start.elapsed());
        let passes_all_it_has = |mends: &Vec<Value>| {
            let report = ask("check");
            let mut checks = report["checks"].as_array().unwrap().iter();
            checks.all(|own| {
                own["status"] != "failed" || own["missing"] == true || mends.contains(&own["id"])
            })
        };
        let suspects = answer["suspects"]
            .as_array()
            .filter(|_| answer["check"].is_string() && answer["reason"].is_null())?;
        let wrong = wrong_lines(&files, &solution);
        let is_wrong = |own: &Value| {
            wrong.contains(&(own["file"].as_str().unwrap(), own["line"].as_u64().unwrap() as usize))
        };
        let is_in_top_three = (1..=MOST_LINES_CHANGED)
            .contains(&wrong.len())
            .then(|| suspects.iter().take(3).any(is_wrong));
        Some(Outcome {
            is_proven: suspects.iter().any(|own| own["proven"] == true)
                || answer["mends"].as_array().is_some_and(passes_all_it_has),
            is_in_top_three,
            took,
        })
    });
    outcomes.collect()
}

/// The lines that differ from the solution's likest file. For lines that are missing, those on each side.
fn wrong_lines<'a>(
    work: &'a BTreeMap<String, String>,
    solution: &BTreeMap<String, String>,
) -> BTreeSet<(&'a str, usize)> {
    let each = work.iter().flat_map(|(path, text)| {
        let against = |right: &String| -> Vec<usize> {
            let diff = TextDiff::from_lines(right, text);
            let changes = diff
                .ops()
                .iter()
                .filter(|own| own.tag() != DiffTag::Equal)
                .map(|own| own.new_range());
            changes
                .flat_map(|own| {
                    if own.is_empty() {
                        own.start..own.start + 2
                    } else {
                        own.start + 1..own.end + 1
                    }
                })
                .collect()
        };
        let lines = solution.values().map(against).min_by_key(Vec::len).unwrap_or_default();
        lines.into_iter().map(move |line| (&**path, line))
    });
    each.collect()
}
