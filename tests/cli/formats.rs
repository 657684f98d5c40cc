use insta::assert_snapshot;
use serde_json::json;

use crate::support::*;

fn no_tie(flags: &[&str]) -> Run {
    mark("wheel", &wrong_sample("wheel", "no-tie"), flags)
}

#[test]
fn json_lists_every_check_with_exact_marks() {
    let run = no_tie(&["--format", "json", "--seed", "7"]);
    let report = run.json();
    let fields = ["format", "exercise", "version", "language", "seed", "score", "max"];
    assert_eq!(
        json!(fields.map(|field| &report[field])),
        json!([1, "wheel", "1.0", "rust", 7, 9, 10])
    );
    assert_eq!(with_status(&report, "passed").len(), 9);
    assert_eq!((run.code, with_status(&report, "failed")), (1, vec!["game.tie"]));
}

#[test]
fn a_failure_in_json_has_its_transcript() {
    assert_snapshot!(no_tie(&["--format", "json", "--only", "game.tie"]));
}

#[test]
fn junit_has_a_suite_for_each_part() {
    assert_snapshot!(no_tie(&["--format", "junit"]));
}

#[test]
fn only_narrows_the_report_but_not_what_a_check_needs() {
    assert_eq!(no_tie(&["--only", "scramble"]).code, 0);
    let unchanged = wrong_sample("wheel", "never-scrambles");
    let run = mark("wheel", &unchanged, &["--only", "scramble.cards", "--format", "json"]);
    let report = run.json();
    assert_eq!(with_status(&report, "not-run"), ["scramble.cards"]);
    assert_eq!((run.code, &report["score"], &report["max"]), (1, &json!(0), &json!(2)));
}

#[test]
fn hostile_text_stays_text_in_every_format() {
    let panic = r#"print!("\x1b[2J\0]]></x>"); panic!("<b>Vec<T>\x1b[31m\0 & \"");"#;
    let code = starting_with(&solution("wheel"), "play", panic);
    let [text, json, junit] =
        ["text", "json", "junit"].map(|format| mark("wheel", &code, &["--format", format]));
    for run in [&text, &json, &junit] {
        assert!(!run.stdout.contains(['\x1b', '\0']), "{run}");
    }
    let xml = roxmltree::Document::parse(&junit.stdout).unwrap();
    let failure = xml.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(
        failure.attribute("message"),
        check(&json.json(), "game.output")["message"].as_str()
    );
    assert_snapshot!(first_failure(&text));
}

#[test]
fn a_pipe_gets_colour_only_on_request() {
    let scratch = Scratch::new();
    let is_coloured = |variables: &[&str]| {
        let mut command = scratch.command(&["list"]);
        Run::of(command.envs(variables.iter().map(|name| (name, "1"))), "").stdout.contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn list_shows_marks_and_languages() {
    assert_snapshot!(Scratch::new().run(&["list"]));
    assert_eq!(Scratch::new().json(&["list"])["exercises"][0]["max"], 10);
}
