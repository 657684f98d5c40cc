use serde_json::{Value, json};

use super::*;

const MISTAKE: &str = "[part.mistakes.starts-from-zero]\nsample = \"zero.py\"\nhints = [\"What if all are below 0?\"]\n";
const FROM_ZERO: (&str, &str) =
    ("best = numbers[0]\n    for i in range(1, ", "best = 0\n    for i in range(");
/// The same results as the sample, from other code.
const ALIKE: &str =
    "def total(numbers):\n    return 1\ndef largest(numbers):\n    return max([0, *numbers])\n";
/// It has the sample's smallest failing case, and its result there.
const UNLIKE: &str = "def total(numbers):\n    return sum(numbers)\ndef largest(numbers):\n    return max(0, numbers[0])\n";

fn exercise() -> Scratch {
    let scratch = with_work(Python, &[])
        .with("x/samples/wrong/zero.py", edited(PYTHON, FROM_ZERO.0, FROM_ZERO.1));
    scratch.write("x/exercise.toml", scratch.read("x/exercise.toml") + MISTAKE);
    scratch.with("alike.py", ALIKE).with("unlike.py", UNLIKE)
}

fn mistakes(report: &Value) -> Vec<&Value> {
    report["checks"].as_array().unwrap().iter().map(|own| &own["failure"]["mistake"]).collect()
}

#[test]
fn work_with_the_samples_results_gets_its_hint_from_a_handout_too() {
    for _ in installed([Python]) {
        let scratch = exercise();
        assert_eq!(scratch.run(&["check", "x"]).code, 0);
        assert_eq!(scratch.run(&["package", "x", "--for", "students", "--out", "h"]).code, 0);
        assert!(!scratch.path("h/samples").exists());
        for exercise in ["x", "h"] {
            let alike = scratch.json(&["check", exercise, "alike.py"]);
            assert_eq!(mistakes(&alike), [&Value::Null, &json!("starts-from-zero")]);
            assert_eq!(alike["checks"][1]["failure"]["hints"], json!(["What if all are below 0?"]));
            assert_eq!(
                mistakes(&scratch.json(&["check", exercise, "unlike.py"])),
                [&Value::Null; 2]
            );
        }
    }
}

#[test]
fn a_sample_that_is_missing_or_shows_no_mistake_is_refused() {
    for _ in installed([Python]) {
        let scratch = exercise().with("x/samples/wrong/zero.py", PYTHON);
        let run = scratch.run(&["check", "x"]);
        assert!(
            run.code == 1 && run.stdout.contains("Its hint should be for starts-from-zero"),
            "{run}"
        );
        scratch.edit("x/exercise.toml", "zero.py", "nought.py");
        let run = scratch.run(&["check", "x"]);
        assert!(
            run.code == 2 && run.stderr.contains("there is no samples/wrong/nought.py"),
            "{run}"
        );
    }
}

#[test]
fn the_class_report_groups_failures_by_what_the_code_does() {
    for _ in installed([Python]) {
        let scratch = exercise();
        let totals = [
            "return sum(numbers) or 1",
            "return 1 if not numbers else sum(numbers)",
            "return sum(numbers) + numbers[0] * 0",
            "return numbers[0] + sum(numbers[1:])",
            "return 7",
        ];
        for (index, body) in totals.iter().enumerate() {
            let code = format!(
                "def total(numbers):\n    {body}\ndef largest(numbers):\n    return max([0, *numbers])\n"
            );
            scratch.write(&format!("class/student{index}/work.py"), code);
        }
        assert_eq!(
            scratch.run(&["grade", "x", "class", "--out", "marks", "--allow-unconfined"]).code,
            0
        );
        let page = scratch.read("marks/report.html").replace("<code>", "").replace("</code>", "");
        for (count, title) in [
            (5, "Starts from zero"),
            (2, "Gives 1, not 0, for total([])"),
            (2, "Throws IndexError for total([])"),
            (1, "Fails in other ways: It works."),
        ] {
            assert!(
                page.contains(&format!(">{count}</b><div><h3>{title}</h3>")),
                "{title}: {page}"
            );
        }
    }
}
