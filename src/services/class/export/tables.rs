//! The class's marks as CSV and as JSON.

use serde_json::{Value, json};

use crate::services::class::Class;
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::lateness::Lateness;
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

/// A student with no mark has an empty score, which is not a 0.
pub fn grades(class: &Class) -> Vec<u8> {
    let parts = &class.scheme.parts;
    let header = COLUMNS
        .map(str::to_owned)
        .into_iter()
        .chain(parts.iter().map(|part| format!("part {}", part.id)));
    let rows = class.grades.iter().map(|grade| {
        let record = record(grade, class);
        let own = COLUMNS.iter().map(|column| cell(&record[column]));
        let scores = parts.iter().map(|part| {
            let own = grade
                .parts
                .iter()
                .find(|own| own.id == part.id)
                .filter(|_| grade.score().is_some());
            own.map_or(String::new(), |own| grade.part_score(own).to_string())
        });
        own.chain(scores).collect()
    });
    Table::new([header.map(|heading| as_text(&heading)).collect()].into_iter().chain(rows))
        .written()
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
            let checks = part.checks.iter().map(|check| {
                json!({"id": check.id, "status": check.status, "score": grade.check_score(check), "automatic": check.score, "max": check.max})
            });
            json!({"id": part.id, "score": grade.part_score(part), "max": part.max(), "checks": checks.collect::<Value>()})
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
