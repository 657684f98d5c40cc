use insta::assert_snapshot;
use serde_json::{Value, json};

use super::*;
use crate::suites::with_frameworks;

fn steps(trace: &Value) -> &[Value] {
    assert_eq!(trace["same_result"], true, "{trace:#}");
    trace["steps"].as_array().unwrap()
}

fn lines(trace: &Value) -> Vec<u64> {
    steps(trace)
        .iter()
        .filter(|own| own["event"] == "line")
        .map(|own| own["line"].as_u64().unwrap())
        .collect()
}

#[test]
fn every_language_gives_the_same_lines_and_values() {
    for language in installed(Language::ALL) {
        let scratch = with_work(language, &[("result += number", "result -= number")]);
        let trace = scratch.json(&["trace", "x", "w"]);
        assert_eq!((&trace["format"], &trace["check"]), (&json!(1), &json!("c0")));
        assert_eq!(lines(&trace), [2, 3, 4, 3, 5], "{language:?}");
        let [first, .., last] = steps(&trace) else { panic!("{trace}") };
        assert_eq!(
            (&first["event"], &first["variables"]),
            (&json!("call"), &json!({"numbers": "[1]"}))
        );
        assert_eq!(
            (&last["file"], &last["function"]),
            (&json!(solution(language).0), &json!("total"))
        );
        assert_eq!((&last["value"], &last["variables"]["result"]), (&json!("-1"), &json!("-1")));

        let typed = scratch.json(&["trace", "x", "w", "--call", "largest([1, 7, 2])"]);
        assert_eq!(lines(&typed), [9, 10, 11, 12, 10, 11, 10, 13], "{language:?}");
    }
}

#[test]
fn an_endless_loop_shows_its_first_steps_and_what_repeats() {
    for language in installed(Language::ALL) {
        let (edit, repeating) = match language {
            Python => (
                ("        result += number", "        while True:\n            result += 0"),
                vec![4, 5],
            ),
            Java => (("result += number;", "while (number >= 0)\n result += 0;"), vec![4, 5]),
            Rust => (("result += number;", "loop {\n result += 0; }"), vec![4, 5]),
        };
        let trace =
            with_work(language, &[edit]).with_short_limit("x", "c0").json(&["trace", "x", "w"]);
        assert_eq!((steps(&trace).len(), &trace["cut_short"]), (2_000, &json!(true)));
        let found: Vec<_> = trace["repeating"]
            .as_array()
            .unwrap()
            .iter()
            .map(|own| own["line"].as_u64().unwrap())
            .collect();
        assert_eq!(found, repeating, "{language:?}");
    }
}

#[test]
fn prints_crashes_long_values_and_values_that_cannot_be_shown_are_recorded() {
    for language in installed(Language::ALL) {
        let (edit, opaque) = match language {
            Python => (
                (
                    "result = 0",
                    "result = 0; long = [0] * 999; odd = iter([])\n    print('hi')\n    numbers[99]",
                ),
                "<list_iterator>",
            ),
            Java => (
                (
                    "int result = 0;",
                    "int result = 0; int[] long_ = new int[999]; Runnable odd = () -> {};\nSystem.out.println(\"hi\");\nresult = numbers[99];",
                ),
                "<lambda>",
            ),
            Rust => (
                (
                    "result = 0;",
                    "result = 0; let long = vec![0; 999]; let odd = || 1;\nprintln!(\"hi\");\nresult = numbers[99];",
                ),
                "<{{closure}}>",
            ),
        };
        let trace = with_work(language, &[edit]).json(&["trace", "x", "w"]);
        let [.., crashing, last] = steps(&trace) else { panic!("{trace}") };
        assert_eq!(
            (&crashing["line"], &crashing["printed"], &last["event"]),
            (&json!(4), &json!("hi\n"), &json!("raise"))
        );
        let variables = crashing["variables"].as_object().unwrap();
        let long = variables.get("long").or(variables.get("long_")).unwrap().as_str().unwrap();
        assert!(long.chars().count() == 200 && long.ends_with('…'), "{long}");
        assert_eq!(variables["odd"], opaque);
    }
}

#[test]
fn rust_that_moves_and_borrows_is_traced() {
    let body = "struct Sum { so_far: i64 }\nlet mut sum = Sum { so_far: 0 };\nlet owned = numbers.to_vec();\nlet late;\n\
                let part = &mut sum.so_far;\nfor n in owned { *part -= n; }\nsum.so_far *= 1;\nlate = sum.so_far;\nlet mut result = late;";
    let trace = with_work(Rust, &[("let mut result = 0;", body)]).json(&["trace", "x", "w"]);
    let at =
        |line: u64| &steps(&trace).iter().find(|own| own["line"] == line).unwrap()["variables"];
    assert_eq!(*at(6), json!({"numbers": "[1]", "sum": "Sum { so_far: 0 }", "owned": "[1]"}));
    assert_eq!(*at(10), json!({"numbers": "[1]", "sum": "Sum { so_far: -1 }", "late": "-1"}));
}

#[test]
fn showing_a_value_is_not_allowed_to_change_the_result() {
    let work = "class Box:\n    n = 0\n    def __repr__(self):\n        self.n += 1\n        return 'box'\n\n\ndef f(n):\n    box = Box()\n    return box.n\n";
    for _ in installed([Python]) {
        let trace = python(
            "f(n: int) -> int",
            &["cases = [\"f(5)\"]"],
            ["def f(n):\n    return n\n", work],
        )
        .json(&["trace", "x", "w"]);
        let last = steps(&trace).last().unwrap();
        assert_eq!((&last["value"], &last["variables"]["box"]), (&json!("0"), &json!("Box()")));
    }
}

#[test]
fn a_failing_test_is_traced_without_its_own_lines() {
    for language in with_frameworks(Language::ALL) {
        let trace = with_tests(language, SHELF_SLIP).json(&["trace", "x", "w"]);
        assert!(!lines(&trace).is_empty());
        assert!(
            steps(&trace).iter().all(|own| !own["file"]
                .as_str()
                .unwrap()
                .to_lowercase()
                .contains("test"))
        );
    }
}

#[test]
fn a_whole_program_is_traced() {
    for _ in installed([Python]) {
        let right = read("examples/marks/python/solution/marks.py");
        let scratch = Scratch::new()
            .with_copy("examples/marks", "x")
            .with_few_trials("x", 10)
            .with("w/marks.py", edited(&right, ">= 40", "< 40"));
        let trace = scratch.json(&["trace", "x", "w"]);
        assert_eq!(steps(&trace)[0]["function"], "<module>");
        assert!(steps(&trace).iter().any(|own| own["printed"].is_string()));
    }
}

#[test]
fn the_repl_goes_forwards_and_backwards() {
    let work = "def double(n):\n    return n + n\n\n\ndef f(items):\n    for i in range(len(items)):\n        items[i] = double(items[i])\n    return items\n";
    for _ in installed([Python]) {
        let scratch = python(
            "f(items: list<int>) -> list<int>",
            &["cases = [\"f([1])\"]"],
            ["def f(items):\n    return items\n", work],
        );
        let script = "trace f([3, 4])\nback\n\nstep 2\nout\nover\nline 8\nchanged items\nchanged item\nprevious\nlast\nhelp\nnonsense\ndone\n";
        assert_snapshot!(scratch.repl("", &["x", "w"], script).stdout);
    }
}

#[test]
fn the_last_move_of_a_game_is_traced() {
    let scratch = Scratch::new().with_workspace("wheel", &crate::support::solution("wheel"));
    let output = scratch.repl("wheel", &[], "scramble\ntrace\n").stdout;
    assert!(output.contains("`scramble` is called") && !output.contains("may mislead"), "{output}");
}

#[test]
fn the_listing_shows_what_each_line_changed() {
    for language in installed([Python]) {
        assert_snapshot!(
            with_work(language, &[("] > best", "] < best")]).run(&["trace", "x", "w"]).stdout
        );
    }
}
