//! Copies of bundled exercises, to which an instructor has added checks of their own.

use crate::languages::*;
use crate::support::*;

const ADDED: &str = r#"
[[part]]
id = "extra"

[[part.check]]
id = "extra.bonus"
claim = "The bonus is twice the prize."
marks = 2
cases = ["bonus(21) -> 42"]
generate = "bonus(0..1000)"
trials = 20

[[part.check]]
id = "extra.direct"
claim = "It needs no loop."
marks = 1
needs = ["extra.bonus"]
source = { function = "bonus", forbid = ["loops"] }

[[part]]
id = "why"

[[part.check]]
id = "why.gap"
claim = "The gap is filled."
marks = 1
gap = { line = "A bonus is ___ times the prize.", accept = ["two"] }
"#;

/// `file` is where the function goes. Its body in `solution` is `prize * 2`.
fn adds_a_function(exercise: &str, language: Language, file: &str, [stub, solution]: [&str; 2]) {
    if !language.is_installed() {
        return;
    }
    let (scratch, id) = (Scratch::new(), language.id());
    assert_eq!(scratch.run(&["new", "x", "--from", exercise, "--lang", id]).code, 0);
    scratch.edit("x/exercise.toml", "\nseed", "\nsignatures = ['bonus(prize: int) -> int']\nseed");
    scratch.write("x/exercise.toml", scratch.read("x/exercise.toml") + ADDED);
    for (folder, function) in [("stub", stub), ("solution", solution)] {
        let path = format!("x/{id}/{folder}/{file}");
        let text = scratch.read(&path);
        let end = if matches!(language, Java) { text.rfind('}').unwrap() } else { text.len() };
        scratch.write(&path, format!("{}\n{function}\n{}", &text[..end], &text[end..]));
    }
    let answers = format!("x/{id}/solution/answers.md");
    let earlier = std::fs::read_to_string(scratch.path(&answers)).unwrap_or_default();
    scratch.write(&answers, earlier + "\n## why\n\ntwo\n");
    let audit = scratch.run(&["check", "x"]);
    assert_eq!(audit.code, 0, "{audit}");

    let package = scratch.run(&["package", "x", "--for", "students", "--out", "handout.zip"]);
    assert_eq!(package.code, 0, "{package}");
    let (work, path) = (format!("x/{id}/solution"), format!("x/{id}/solution/{file}"));
    assert_eq!(scratch.run(&["check", "handout.zip", &work]).code, 0);
    let right = scratch.read(&path);
    for wrong in [edited(&right, "prize * 2", "prize + 21"), edited(&right, solution, "")] {
        scratch.write(&path, wrong);
        let report = scratch.json(&["check", "handout.zip", &work]);
        let checks = report["checks"].as_array().unwrap().iter();
        let lost: Vec<_> = checks.filter(|own| own["score"] != own["max"]).collect();
        let lost: Vec<_> = lost.iter().map(|own| own["id"].as_str().unwrap()).collect();
        assert_eq!(lost, ["extra.bonus", "extra.direct"], "{report:#}");
    }
}

#[test]
fn the_wheel_takes_cases_a_source_rule_and_a_question_in_rust() {
    let stub = "pub fn bonus(prize: u32) -> u32 { todo!() }";
    let solution = "pub fn bonus(prize: u32) -> u32 { prize * 2 }";
    adds_a_function("wheel", Rust, "src/wheel.rs", [stub, solution]);
}

#[test]
fn the_wheel_takes_cases_a_source_rule_and_a_question_in_java() {
    let stub = "static int bonus(int prize) {\n// TODO\nreturn 0; }";
    let solution = "static int bonus(int prize) { return prize * 2; }";
    adds_a_function("wheel", Java, "GameWheel.java", [stub, solution]);
}

#[test]
fn the_race_takes_cases_a_source_rule_and_a_question_in_python() {
    let stub = "def bonus(prize):\n    raise NotImplementedError";
    let solution = "def bonus(prize):\n    return prize * 2";
    adds_a_function("race", Python, "race.py", [stub, solution]);
}
