use insta::assert_snapshot;
use serde_json::{Value, json};

use super::*;
use crate::suites::with_frameworks;

const WRONG_SIGN: (&str, &str) = ("result += number", "result -= number");
const WRONG_COMPARISON: (&str, &str) = ("] > best", "] < best");

fn why(scratch: &Scratch) -> Value {
    scratch.json(&["why", "x", "w"])
}

fn proven(answer: &Value) -> Vec<u64> {
    let suspects = answer["suspects"].as_array().unwrap().iter();
    suspects.filter(|own| own["proven"] == true).map(|own| own["line"].as_u64().unwrap()).collect()
}

#[test]
fn two_independent_mistakes_are_found_and_the_files_are_left_alone() {
    for language in installed(Language::ALL) {
        let (scratch, (file, right)) =
            (with_work(language, &[WRONG_SIGN, WRONG_COMPARISON]), solution(language));
        let before = scratch.read(&format!("w/{file}"));
        let answer = why(&scratch);
        assert_eq!((&answer["format"], proven(&answer)), (&json!(1), vec![4, 11]), "{answer:#}");
        assert_eq!(answer["suspects"][0]["file"], file);
        assert_eq!(answer["mended"][file].as_str().unwrap().replace(">=", ">"), right);
        assert_eq!(scratch.read(&format!("w/{file}")), before);
    }
}

#[test]
fn a_rust_change_is_found_among_many_that_do_not_compile() {
    for language in installed([Rust]) {
        let sum = "let all = numbers.to_vec(); let none = numbers.iter().position(|n| *n < 0);
            let count = all.len(); let mut result = if none.is_none() != true { 0 } else { count as i64 + 1 };";
        let answer = why(&with_work(language, &[("let mut result = 0;", sum)]));
        assert_eq!(proven(&answer), [3], "{answer:#}");
    }
}

#[test]
fn it_works_on_an_instructors_own_tests() {
    for language in with_frameworks(Language::ALL) {
        let scratch = with_tests(language, SHELF_SLIP);
        let answer = why(&scratch);
        assert_eq!(proven(&answer).len(), 1, "{answer:#}");
        for (file, text) in answer["mended"].as_object().unwrap() {
            scratch.write(&format!("w/{file}"), text.as_str().unwrap());
        }
        assert_eq!(scratch.run(&["check", "x", "w"]).code, 0);
    }
}

#[test]
fn asked_again_it_tells_more() {
    for language in installed([Python]) {
        let scratch = with_work(language, &[("    return result", "        return result")]);
        let asked = [(); 3].map(|()| scratch.run(&["why", "x", "w"]));
        assert!(asked.iter().all(|run| run.code == 0));
        assert_snapshot!(asked.map(|run| run.stdout).join("\n"));
    }
}

#[test]
fn beginners_mistakes_are_mended() {
    let check = "generate = \"place(0..9, sorted(list(0..9, 0..5)))\"\ntrials = 60";
    let solution = "def place(x, seq):\n    return sum(own < x for own in seq)\n";
    let head = "def place(x, seq):\n    for i in range(len(seq)):\n        if x <= seq[i]:\n";
    for (work, lines) in [
        (format!("{head}            return i\n"), vec![4]),
        (format!("{head}            return i\n        else:\n            return len(seq)\n"), vec![6]),
        (format!("{head}            print(i)\n            break\n    return len(seq)\n"), vec![4]),
        (format!("{head}            return j\n    return len(seq) + 1\n"), vec![4, 5]),
        ("def place(x, seq):\n    if x > seq[-1]:\n        return len(seq)\n    return [x <= e for e in seq].index(True)\n".into(), vec![2]),
        ("def place(x, seq):\n    i = 0\n    while i < len(seq) and seq[i] < x:\n        i + 1\n    return i\n".into(), vec![4]),
    ] {
        for _ in installed([Python]) {
            let answer = why(&python("place(x: int, seq: list<int>) -> int", &[check], [solution, &work]));
            assert_eq!(proven(&answer), lines, "{work}{answer:#}");
        }
    }
}

#[test]
fn an_endless_loop_is_mended() {
    for language in installed(Language::ALL) {
        let edit = match language {
            Python => ("    return best", "    while best == best:\n        pass\n    return best"),
            Java => ("i++", "i += 0"),
            Rust => ("} best", "} while best == best {} best"),
        };
        let answer = why(&with_work(language, &[edit]).with_short_limit("x", "c1"));
        assert_eq!(proven(&answer).len(), 1, "{answer:#}");
    }
}

#[test]
fn a_handout_gives_the_line_and_never_the_change() {
    for language in installed([Python]) {
        let scratch = with_work(language, &[WRONG_SIGN]);
        assert_eq!(scratch.run(&["package", "x", "--for", "students", "--out", "h.zip"]).code, 0);
        let answer = scratch.json(&["why", "h.zip", "w"]);
        assert_eq!((proven(&answer), answer.get("mended")), (vec![4], None));
        let told = scratch.repl("", &["h.zip", "w"], "why\nwhy\nwhy\n").stdout;
        assert!(told.contains("does not show the change") && !told.contains("+="), "{told}");
    }
}

#[test]
fn a_hidden_check_is_never_run() {
    let checks = ["cases = [\"f(1)\", \"f(2)\"]", "cases = [\"f(77)\"]\nhidden = true"];
    let work = "def f(n):\n    while n == 77:\n        pass\n    return n\n";
    for _ in installed([Python]) {
        let scratch = python("f(n: int) -> int", &checks, ["def f(n):\n    return n\n", work]);
        assert_eq!(why(&scratch), json!({"format": 1, "suspects": [], "check": null}));
        assert_eq!(scratch.json(&["trace", "x", "w"])["steps"], json!([]));
        for command in ["why", "trace"] {
            let run = scratch.run(&[command, "x", "w", "--only", "c1"]);
            assert!(run.code == 2 && run.stderr.contains("c1 is hidden"), "{run}");
        }
    }
}

#[test]
fn a_number_that_only_one_case_asks_for_is_no_proof() {
    let solution = "def f(n):\n    return n * n\n";
    let work = "def f(n):\n    if n > 3:\n        return 24\n    return n * n\n";
    for _ in installed([Python]) {
        let answer = why(&python(
            "f(n: int) -> int",
            &["cases = [\"f(2)\", \"f(3)\", \"f(5)\"]"],
            [solution, work],
        ));
        let mended = answer["mended"]["work.py"].as_str().unwrap();
        assert!(!mended.contains("25"), "{mended}");
    }
}

#[test]
fn with_no_change_to_be_found_it_is_a_suspicion() {
    let solution = "def f(n):\n    return 7919 * n + 104729 if n < 0 else n\n";
    let work = "def f(n):\n    if n < 0:\n        return 5\n    return n\n";
    for _ in installed([Python]) {
        let scratch = python("f(n: int) -> int", &["generate = \"f(-9..9)\""], [solution, work]);
        let briefly = |format| {
            Run::of(
                scratch
                    .command(&["why", "x", "w", "--format", format])
                    .env("GRADER_WHY_SECONDS", "2"),
                "",
            )
        };
        let answer = briefly("json").json();
        assert_eq!(answer["suspects"][0], json!({"file": "work.py", "line": 3, "proven": false}));
        assert!(proven(&answer).is_empty() && answer.get("mended").is_none());
        let run = briefly("text");
        assert!(run.code == 0 && run.stdout.contains("only a suspicion"), "{run}");
    }
}

#[test]
fn a_change_that_mends_only_some_checks_is_not_proven() {
    for language in installed([Python]) {
        let unwritten = ("    best = numbers[0]", "    raise NotImplementedError");
        let answer = why(&with_work(language, &[WRONG_SIGN, unwritten]));
        assert_eq!((&answer["suspects"][0]["line"], &answer["mends"]), (&json!(4), &json!(["c0"])));
        assert!(proven(&answer).is_empty() && answer.get("mended").is_none());
    }
}

#[test]
fn a_compile_error_is_the_answer_and_unwritten_code_has_none() {
    let scratch = with_work(Rust, &[("result += number", "result += numbr")]);
    assert_eq!(
        why(&scratch)["suspects"],
        json!([{"file": "src/lib.rs", "line": 4, "proven": false}])
    );
    for command in ["why", "trace"] {
        let run = scratch.run(&[command, "x", "x/rust/stub"]);
        assert!(run.code == 1 && run.stdout.contains("is not written yet"), "{run}");
    }
}

#[test]
fn a_bundled_game_is_mended() {
    let scratch = Scratch::new().with_workspace(
        "wheel",
        &edited(&crate::support::solution("wheel"), "len() < HAND_SIZE", "len() <= HAND_SIZE"),
    );
    let answer = scratch.run_in("wheel", &["why", "--format", "json"]).json();
    assert_eq!(proven(&answer).len(), 1, "{answer:#}");
}
