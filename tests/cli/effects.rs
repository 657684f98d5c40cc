//! Declared checks on more than a result: arguments, messages, structure, and conditions on inputs.

use crate::batch::mark_all;
use crate::expectations::small;
use crate::languages::*;
use crate::support::*;

#[test]
fn arguments_and_error_messages_are_checked_in_every_language() {
    let signatures = "'take(mut xs: list<int>) -> int', 'least(xs: list<int>) -> int', 'root(n: int) -> int or error'";
    let checks = [
        "cases = ['take([1, 2]) -> (2, [1])']\ngenerate = 'take(list(0..9, 1..4))'\ntrials = 20",
        "cases = ['least([2, 1]) -> 1']\nkeeps-arguments = true",
        "cases = ['root(-1) -> error(message: \"negative\")']",
        "generate = 'root(-9..-1)'\ntrials = 5\nsame-messages = true",
    ];
    for language in installed(Language::ALL) {
        let (file, answer, edits) = match language {
            Rust => (
                "src/lib.rs",
                "pub fn take(xs: &mut Vec<i64>) -> i64 { xs.pop().unwrap() }
                 pub fn least(xs: &mut Vec<i64>) -> i64 { *xs.iter().min().unwrap() }
                 pub fn root(_: i64) -> Result<i64, String> { Err(\"negative\".into()) }",
                [("xs.pop()", "*xs.last()"), ("*xs.iter().min().unwrap()", "xs.sort(); xs[0]")],
            ),
            Java => (
                "M.java",
                "import java.util.*;\nclass M {
                 static int take(List<Integer> xs) { return xs.remove(xs.size() - 1); }
                 static int least(List<Integer> xs) { return Collections.min(xs); }
                 static int root(int n) { throw new ArithmeticException(\"negative\"); }\n}",
                [
                    ("xs.remove", "xs.get"),
                    ("return Collections.min(xs)", "xs.sort(null); return xs.get(0)"),
                ],
            ),
            Python => (
                "m.py",
                "def take(xs): return xs.pop()\ndef least(xs): return min(xs)\ndef root(n): raise ValueError('negative')\n",
                [("xs.pop()", "xs[-1]"), ("return min(xs)", "xs.sort(); return xs[0]")],
            ),
        };
        let wrong = edits
            .iter()
            .fold(edited(answer, "negative", "no"), |code, (from, to)| edited(&code, from, to));
        let stub = answer.replace("negative", "TODO");
        let scratch = small(language, signatures, &checks, file, [&stub, answer]);
        let works = [answer, &wrong].map(|code| Scratch::new().with(&format!("work/{file}"), code));
        let marked = mark_all(&scratch, works);
        assert_eq!(marked[0].report["score"], 4, "{}", marked[0].text);
        assert_eq!(with_status(&marked[1].report, "failed").len(), 4, "{}", marked[1].text);
        let mistakes =
            ["c1", "c2", "c3"].map(|id| check(&marked[1].report, id)["failure"]["mistake"].clone());
        assert_eq!(mistakes, ["changed-argument", "wrong-message", "wrong-message"]);
    }
}

#[test]
fn a_condition_keeps_ties_out_of_generated_and_shrunk_inputs() {
    if !Python.is_installed() {
        return;
    }
    let signatures = "'oldest(people: list<(string, int)>) -> string'";
    let people = "list((string(1..2), 0..4), 1..4)";
    let checks = [
        format!("generate = 'oldest({people})'"),
        format!("generate = 'oldest(distinct({people}, 1))'"),
        format!("generate = 'oldest({people})'\nwhere = 'has_no_tie'"),
    ];
    let answer = "def oldest(people):\n    return max(people, key=lambda one: one[1])[0]\n";
    let scratch = small(
        Python,
        signatures,
        &checks.each_ref().map(|own| &**own),
        "m.py",
        ["def oldest(people): pass", answer],
    )
    .with(
        "x/python/invariants/has_no_tie.py",
        "def has_no_tie(people):\n    return len({age for _, age in people}) == len(people)\n",
    )
    .with("work/m.py", answer.replace("max(people", "max(people[::-1]"));
    assert_eq!(with_status(&scratch.json(&["check", "x", "work"]), "failed"), ["c0"]);
    scratch.edit("work/m.py", "max", "min");
    let report = scratch.json(&["check", "x", "work"]);
    let input = check(&report, "c2")["failure"]["input"].to_string();
    assert!(input.contains(", 0)") && input.contains(", 1)"), "{input}");
}

#[test]
fn rust_may_choose_its_collection_but_must_keep_the_starters_result() {
    let signatures = "'upto(n: int) -> list<int>', 'digit(n: int) -> int or error'";
    let answer = "pub fn upto(n: u32) -> Vec<u32> { (0..n).collect() }\npub fn digit(n: u32) -> Result<u32, ()> { Ok(n) }";
    let stub = answer.replace("(0..n).collect()", "todo!()").replace("Ok(n)", "todo!()");
    let scratch = small(
        Rust,
        signatures,
        &["cases = ['upto(3)']", "cases = ['digit(3)']"],
        "src/lib.rs",
        [&stub, answer],
    )
    .with(
        "work/src/lib.rs",
        answer.replace("Vec<u32>", "Box<[u32]>").replace("Result<u32, ()> { Ok(n)", "u32 { n"),
    );
    assert_eq!(with_status(&scratch.json(&["check", "x", "work"]), "passed"), ["c0"]);
}

#[test]
fn the_drivers_own_crates_do_not_spoil_rusts_type_inference() {
    let answer = "pub fn is_three(text: &str) -> bool { 3_i32 == text.parse().unwrap() }";
    let stub = "pub fn is_three(text: &str) -> bool { todo!() }";
    let case = "cases = ['is_three(\"3\") -> true']";
    let scratch =
        small(Rust, "'is_three(text: string) -> bool'", &[case], "src/lib.rs", [stub, answer]);
    let run = scratch.run(&["check", "x"]);
    assert_eq!(run.code, 0, "{run}");
}

#[test]
fn java_can_be_required_to_have_a_field_and_a_supertype() {
    if !Java.is_installed() {
        return;
    }
    let checks =
        ["access.private-fields = ['Square.side']", "access.inherits = { Square = 'Shape' }"];
    let answer = "interface Shape {}\nclass Square implements Shape { private int side; int area() { return 1; } }";
    let stub = "interface Shape {}\nclass Square { int area() { return 0; } }";
    let scratch = small(Java, "'area() -> int'", &checks, "Square.java", [stub, answer]);
    let works =
        [answer, &stub.replace('0', "2")].map(|code| Scratch::new().with("work/Square.java", code));
    let marked = mark_all(&scratch, works);
    assert_eq!(
        [&marked[0].report["score"], &marked[1].report["score"]],
        [2, 0],
        "{}",
        marked[1].text
    );
}
