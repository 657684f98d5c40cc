//! A report as Gradescope and Classroom 50 take it. Students read these, so nothing hidden is in them.

use serde_json::{Value, json};

use super::text;
use crate::base::text::Text;
use crate::model::exercise::{Manifest, Marks};
use crate::model::report::{CheckReport, Report, Status};

const MOST_DIAGNOSTICS: usize = 5;
/// GitHub allows at most 125,000 characters in the text of a release.
const LONGEST_RELEASE: usize = 100_000;

/// Nobody reviews a provisional mark on a platform. So prose keeps its feedback and carries no
/// marks there.
pub fn without_prose_marks(mut report: Report, manifest: &Manifest) -> Report {
    for check in &mut report.checks {
        let is_prose =
            manifest.checks().any(|(_, own)| own.id() == check.id && own.prose().is_some());
        if !is_prose {
            continue;
        }
        if check.status == Status::Review {
            check.message = format!(
                "Your teacher marks this by hand, out of {}. It adds nothing to the score here.",
                check.max
            );
        }
        (check.score, check.max) = (Marks::ZERO, Marks::ZERO);
    }
    report.add_up();
    report
}

/// `results.json`. After a fault it has no score and no tests, so that it cannot be taken for a 0.
pub fn gradescope(report: &Report) -> Value {
    if report.fault().is_some() {
        let output = "This could not be marked, through no fault of yours. Tell your teacher.";
        return json!({"output": output, "output_format": "text", "visibility": "visible"});
    }
    let report = report.clone().without_hidden();
    let tests = report.parts.iter().enumerate().flat_map(|(index, part)| {
        let numbered = report.checks_of(part).enumerate();
        numbered.map(move |(place, check)| test(check, format!("{}.{}", index + 1, place + 1)))
    });
    let tests: Vec<Value> = tests.collect();
    let mut results = results(report.score, &opening(&report).to_string());
    results["tests"] = tests.into();
    results
}

/// `results.json` with no tests.
pub fn results(score: Marks, output: &str) -> Value {
    json!({"score": score, "output": output, "output_format": "text", "visibility": "visible"})
}

fn test(check: &CheckReport, number: String) -> Value {
    let mut test = json!({
        "name": format!("{}: {}", check.id, check.claim),
        "name_format": "text",
        "number": number,
        "score": check.score,
        "max_score": check.max,
        "status": if is_passed(check) { "passed" } else { "failed" },
        "output": text::check_details(check).to_string(),
        "output_format": "text",
        "visibility": if check.is_hidden { "after_published" } else { "visible" },
    });
    // What a person has yet to mark has neither passed nor failed.
    if let Some(test) = test.as_object_mut().filter(|_| is_left_to_a_person(check)) {
        test.remove("status");
    }
    test
}

/// The marks of Classroom 50's `result.json`, which are whole numbers: each is multiplied by `scale`.
pub fn classroom50(report: &Report, scale: u64) -> Value {
    let whole = |marks: Marks| marks.hundredths() * scale / 100;
    let report = report.clone().without_hidden();
    let tests = report.checks.iter().filter(|check| !is_left_to_a_person(check)).map(|check| {
        json!({
            "test-name": format!("{}: {}", check.id, check.claim),
            "passed": is_passed(check),
            "score": whole(check.score),
            "max-score": whole(check.max),
        })
    });
    let tests: Vec<Value> = tests.collect();
    json!({"score": whole(report.score), "max-score": whole(report.max), "tests": tests})
}

/// Markdown that shows `text` as it is.
pub fn release_body(text: &Text) -> String {
    let text = crate::base::text::words::clipped(&text.to_string(), LONGEST_RELEASE);
    text.lines().map(|line| format!("    {line}\n")).collect()
}

/// The whole report, for a student.
pub fn feedback(report: &Report) -> Text {
    let report = Report { unenforced: Vec::new(), ..report.clone().without_hidden() };
    text::body(&report) + "\n" + text::notes(&report) + text::total(&report)
}

/// The heading, compile errors and notes. Sandbox warnings are not for students, so are left out.
fn opening(report: &Report) -> Text {
    let notes = text::notes(&Report { unenforced: Vec::new(), ..report.clone() });
    Text::from(format!("{} · {}\n", report.title, text::about(report)))
        + text::diagnostics(&report.diagnostics, MOST_DIAGNOSTICS)
        + notes
        + text::by_hand(report)
}

fn is_left_to_a_person(check: &CheckReport) -> bool {
    check.status == Status::Review && check.max.is_zero()
}

fn is_passed(check: &CheckReport) -> bool {
    check.status == Status::Passed || (check.status == Status::Review && check.score == check.max)
}
