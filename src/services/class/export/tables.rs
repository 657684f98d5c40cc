//! The class's marks as CSV and as JSON.

use serde_json::{Value, json};

use crate::model::exercise::Marks;
use crate::services::class::Class;
use crate::services::class::decision::Target;
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::lateness::Lateness;
use crate::services::class::marking::{CheckSummary, PartSummary};
use crate::services::class::sheet::table::{Table, as_text};
use crate::services::class::student::FileStatus;

const FORMAT: u32 = 1;
const COLUMNS: [&str; 12] = [
    "student",
    "score",
    "max",
    "status",
    "name",
    "id",
    "email",
    "language",
    "automatic",
    "days_late",
    "penalty",
    "notes",
];

pub fn grades(class: &Class) -> Vec<u8> {
    let lines = class.grades.iter().flat_map(|grade| grade_line(grade, class));
    grades_header(class).into_iter().chain(lines).collect()
}

pub fn grades_header(class: &Class) -> Vec<u8> {
    let parts = class.scheme.parts.iter().map(|part| format!("part {}", part.id));
    let headings = COLUMNS.map(str::to_owned).into_iter().chain(parts);
    Table::new([headings.map(|heading| as_text(&heading)).collect()]).written()
}

/// What has no mark has an empty cell, which is not a 0.
pub fn grade_line(grade: &StudentGrade, class: &Class) -> Vec<u8> {
    let record = record(grade, class);
    let own = COLUMNS.iter().map(|column| cell(&record[column]));
    let scores = class.scheme.parts.iter().map(|part| {
        let own = grade.parts.iter().find(|own| own.id == part.id);
        cell(&json!(own.and_then(|own| part_score(grade, own))))
    });
    Table::new([own.chain(scores).collect()]).written()
}

fn part_score(grade: &StudentGrade, part: &PartSummary) -> Option<Marks> {
    let is_marked =
        grade.score().is_some() && !part.checks.iter().any(|own| grade.is_unmarked(own));
    is_marked.then(|| grade.part_score(part))
}

/// Every file of the download, and whether it was marked.
pub fn files(class: &Class, strays: &[FileStatus]) -> Vec<u8> {
    let own = class
        .grades
        .iter()
        .flat_map(|own| own.student.files.iter().map(|file| (&*own.student.handle, file)));
    let rows = own.chain(strays.iter().map(|file| ("", file))).map(|(student, file)| {
        let marked = if file.reason.is_none() { "yes" } else { "no" };
        [student, &file.path, marked, file.reason.as_deref().unwrap_or_default()]
            .map(as_text)
            .into()
    });
    Table::new(
        [["student", "file", "marked", "reason"].map(str::to_owned).into()].into_iter().chain(rows),
    )
    .written()
}

pub fn json(class: &Class) -> Vec<u8> {
    let scheme = &class.scheme;
    let students = class.grades.iter().map(|grade| {
        let mut record = record(grade, class);
        let parts = grade.parts.iter().filter(|_| grade.score().is_some()).map(|part| {
            let checks = part.checks.iter().map(|check| check_record(grade, check));
            json!({"id": part.id, "score": part_score(grade, part), "max": part.max(), "checks": checks.collect::<Value>()})
        });
        let manual = grade.in_force().map(|own| json!({"target": own.target.to_string(), "score": own.mark(), "reason": own.comment, "at": own.at}));
        record["parts"] = parts.collect();
        record["manual"] = manual.collect();
        record["handed_in"] = json!(grade.student.handed_in);
        record.to_string()
    });
    let head = json!({"format": FORMAT, "exercise": scheme.name, "version": scheme.version, "max": scheme.max()}).to_string();
    // A line for each student, so that a large class is never held as one tree.
    format!(
        "{},\"students\":[\n{}\n]}}\n",
        head.trim_end_matches('}'),
        students.collect::<Vec<_>>().join(",\n")
    )
    .into()
}

fn check_record(grade: &StudentGrade, check: &CheckSummary) -> Value {
    let mut record = json!({"id": check.id, "status": check.status, "score": grade.check_score(check), "automatic": check.score, "max": check.max});
    if let Some(ticked) =
        grade.last_word(&Target::Check(check.id.clone())).filter(|own| own.is_ticked())
    {
        record["items"] = json!(ticked.items);
    }
    if grade.is_unmarked(check) {
        [record["status"], record["score"], record["automatic"]] =
            ["unmarked".into(), Value::Null, Value::Null];
    } else if check.by_hand {
        [record["status"], record["automatic"]] = ["by-hand".into(), Value::Null];
    }
    record
}

fn record(grade: &StudentGrade, class: &Class) -> Value {
    let student = &grade.student;
    let mut notes = grade.notes();
    match grade.lateness {
        Lateness::Untimed => notes.push("Nothing says when it was handed in.".into()),
        lateness => notes.extend(lateness.described(student.handed_in, &class.zone())),
    }
    json!({
        "student": student.handle,
        "score": grade.score(),
        "max": grade.max(),
        "status": grade.status(),
        "name": student.name,
        "id": student.id,
        "email": student.email,
        "language": grade.marking.as_ref().map(|marking| &marking.summary.language),
        "automatic": grade.automatic(),
        "days_late": grade.lateness.days(),
        "penalty": grade.penalty(),
        "notes": notes,
    })
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => as_text(text),
        Value::Array(notes) => {
            as_text(&notes.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "))
        }
        number => number.to_string(),
    }
}
