//! An audit as a table, and as JUnit XML.

use super::mutants::{Change, Mutation};
use super::{Audit, Kind, Row, Skipped};
use crate::base::text::{Tag, Text, words};
use crate::model::report::Status;
use crate::render::junit::{self, Suite, TestCase};
use crate::render::text::symbol;

const GROUPS: [(Kind, &str); 8] = [
    (Kind::Reference, "The solution earns full marks"),
    (Kind::Stub, "The starter earns nothing"),
    (Kind::Empty, "Code with nothing in it earns nothing"),
    (Kind::Right, "Right samples earn full marks"),
    (Kind::Wrong, "Wrong samples fail exactly the checks that they declare"),
    (Kind::Snapshot, "Snapshots match the solution's output"),
    (Kind::Signatures, "Every signature is called, and every source rule has its function"),
    (Kind::Keys, "Every key has an effect"),
];

pub fn render(audit: &Audit) -> Text {
    let width = audit.rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0);
    let mut text = Text::default();
    for (claim, rows) in groups(audit) {
        text.line(Tag::Strong.of(format!("\n{claim}")));
        for row in rows {
            text += row_lines(row, width);
        }
    }
    if !audit.mutants.is_empty() {
        text += Tag::Strong.of("\nEvery small fault in the solution loses marks, or is waived\n");
        text += Text::join(audit.mutants.iter().map(mutation), "");
    }
    for Skipped { language, reason } in &audit.skipped {
        text += Text::from("\n")
            + (Tag::Caution.of(format!("Not audited in {language}: "))
                + Text::with_commands(reason))
            .wrapped();
    }
    text + advice(audit) + "\n" + conclusion(audit) + "\n"
}

pub fn advice(audit: &Audit) -> Text {
    let note = |own: &String| Text::with_commands(own).wrapped_beside(Tag::Caution.of("note: "));
    Text::join(audit.advice.iter().map(|own| Text::from("\n") + note(own)), "")
}

pub fn render_junit(audit: &Audit) -> String {
    let suites = groups(audit).map(|(claim, rows)| Suite {
        name: claim.to_owned(),
        properties: vec![("seed", audit.seed.to_string()), ("seeds", audit.seeds.to_string())],
        cases: rows.into_iter().map(test_case).collect(),
        output: String::new(),
    });
    let skipped = audit.skipped.iter().map(|skipped| Suite {
        name: format!("Not audited in {}", skipped.language),
        properties: Vec::new(),
        cases: vec![TestCase {
            name: skipped.language.to_owned(),
            properties: Vec::new(),
            status: Status::NotRun,
            message: skipped.reason.clone(),
            details: String::new(),
        }],
        output: String::new(),
    });
    let mutants = (!audit.mutants.is_empty()).then(|| Suite {
        name: "Mutants".into(),
        properties: Vec::new(),
        cases: audit
            .mutants
            .iter()
            .map(|own| TestCase {
                name: own.language.to_owned(),
                properties: vec![
                    ("caught", own.caught.to_string()),
                    ("waived", own.waived.to_string()),
                ],
                status: if own.holds() { Status::Passed } else { Status::Failed },
                message: format!("{} survived", own.survivors.len()),
                details: mutation(own).to_string(),
            })
            .collect(),
        output: String::new(),
    });
    junit::document(
        &format!("audit of {}", audit.exercise),
        &suites.chain(mutants).chain(skipped).collect::<Vec<_>>(),
    )
}

fn groups(audit: &Audit) -> impl Iterator<Item = (&'static str, Vec<&Row>)> {
    let rows = |kind| audit.rows.iter().filter(move |row| row.kind == kind).collect::<Vec<_>>();
    let groups = GROUPS.into_iter().map(move |(kind, claim)| (claim, rows(kind)));
    groups.filter(|(_, rows)| !rows.is_empty())
}

fn row_lines(row: &Row, width: usize) -> Text {
    let mut line = Text::from("  ") + symbol(status(row)) + " " + &row.name;
    if let (Some(score), Some(max)) = (row.score, row.max) {
        line = line.padded(width + 5) + format!("{:>6}", format!("{score}/{max}"));
    }
    let mut lines = match row.kind {
        Kind::Wrong if !row.fails.is_empty() => {
            Tag::Faint.of(row.fails.join(" ")).wrapped_beside(line + "  ")
        }
        _ => line + "\n",
    };
    if let Some(problem) = &row.problem {
        let (sentence, case) = problem.split_once('\n').unwrap_or((problem, ""));
        lines += Tag::Bad.of(sentence).wrapped_beside("      ") + Text::from(case).beside("      ");
    }
    lines
}

fn mutation(mutation: &Mutation) -> Text {
    let Mutation { language, caught, waived, invalid, survivors, stale } = mutation;
    let sign = symbol(if mutation.holds() { Status::Passed } else { Status::Failed });
    let counts = format!("{caught} caught, {waived} waived, {} survived", survivors.len());
    let mut text = Text::from("  ") + sign + format!(" {language}: {counts}");
    text.line(Tag::Faint.of(format!(" ({invalid} more did not compile)")));
    for change in survivors {
        text += Text::from("\n") + diff(change).beside("    ");
    }
    if let Some(Change { from, to, .. }) = survivors.first() {
        let advice =
            "Add a check that tells each from the solution. Or, if one does no harm, waive it:";
        let [from, to] = [from, to].map(|line| toml::Value::from(&**line));
        let waiver = format!(
            "[[waive]]\nlanguage = \"{language}\"\nfrom = {from}\nto = {to}\nreason = \"\""
        );
        text += Text::from("\n")
            + Text::from(advice).wrapped_beside("    ")
            + Tag::Faint.of(waiver).beside("      ");
    }
    text + Text::join(stale.iter().map(|why| Tag::Bad.of(why).wrapped_beside("    ")), "")
}

fn diff(change: &Change) -> Text {
    let within = change.function.as_ref().map_or(String::new(), |name| format!(", in {name}"));
    let mut text = Tag::Strong.of(format!("{}:{}{within}\n", change.file, change.line));
    for line in [&change.from].into_iter().chain(&change.dropped) {
        text.line(Tag::Bad.of(format!("- {line}")));
    }
    text + Tag::Good.of(format!("+ {}", change.to).trim_end())
}

fn conclusion(audit: &Audit) -> Text {
    let seeds = match audit.seeds {
        1 => format!("seed {}", audit.seed),
        seeds => format!("{seeds} seeds from {}", audit.seed),
    };
    let rows = audit.rows.len();
    match audit.rows.iter().filter(|row| row.problem.is_some()).count() {
        0 if !audit.sound => {
            let holes = audit.mutants.iter().map(|own| own.survivors.len()).sum();
            let stale = audit.mutants.iter().map(|own| own.stale.len()).sum();
            let counts = [(holes, "surviving mutant"), (stale, "stale waiver")]
                .into_iter()
                .filter(|(count, _)| *count > 0);
            Tag::Bad.of(format!(
                "Not sound: {}.",
                words::list(counts.map(|(count, noun)| words::count(count, noun)), "and")
            ))
        }
        0 => Tag::Good.of(format!("Sound: all {rows} rows hold on {seeds}.")),
        faults => Tag::Bad
            .of(format!("Not sound: {} in {rows} rows on {seeds}.", words::count(faults, "fault"))),
    }
}

fn test_case(row: &Row) -> TestCase {
    let marks = [("score", row.score), ("max", row.max)].into_iter();
    let problem = row.problem.clone().unwrap_or_default();
    TestCase {
        name: row.name.clone(),
        properties: marks.filter_map(|(name, marks)| Some((name, marks?.to_string()))).collect(),
        status: status(row),
        message: problem.clone(),
        details: problem,
    }
}

fn status(row: &Row) -> Status {
    if row.problem.is_none() { Status::Passed } else { Status::Failed }
}
