//! What each kind of mistake costs, and what is said of it.

use insta::assert_snapshot;

use super::*;
use crate::batch::mark_all;

#[test]
fn an_imported_assignment_passes_its_audit_with_a_check_for_each_test() {
    for language in with_frameworks(Language::ALL) {
        let scratch = shelf(language);
        let run = scratch.run(&["check", "x"]);
        assert!(
            run.code == 0 && run.stdout.contains(" 9/9") && run.stdout.contains(" 0/9"),
            "{run}"
        );
        // The starter passes `not full`, which comes last since it counts only after another check.
        let manifest = scratch.read("x/exercise.toml");
        assert_eq!(manifest.matches("needs = [\"*\"]").count(), 1, "{manifest}");
    }
}

#[test]
fn a_mistake_costs_only_the_tests_that_reach_it() {
    for language in with_frameworks(Language::ALL) {
        let [hang_and_exit, missing, broken, wrong] = match language {
            Rust => [
                (
                    "3 * books",
                    "if books == 1 { loop {} } else if books == 2 { std::process::exit(0) } else { 15 * books / 5 }",
                ),
                ("pub fn count", "pub fn tally"),
                ("books >= 10", "books >= \"ten\""),
                ("self.0.pop().expect(\"the shelf is empty\")", "self.0.remove(0)"),
            ],
            Java => [
                (
                    "return 3 * books",
                    "while (books == 1); if (books == 2) System.exit(0); return 3 * books",
                ),
                ("long count", "long tally"),
                ("books >= 10", "books >= \"ten\""),
                ("items.size() - 1", "0"),
            ],
            Python => [
                (
                    "return 3 * books",
                    "while books == 1: pass\n    if books == 2: __import__('os')._exit(0)\n    return 3 * books",
                ),
                ("def count", "def tally"),
                ("books >= 10", "books >= >= 10"),
                ("items.pop()", "items.pop(0)"),
            ],
        };
        let scratch = shelf(language);
        scratch.edit("x/exercise.toml", "call-ms = 3000", "call-ms = 1500");
        let works = [vec![hang_and_exit], vec![missing, broken], vec![wrong]];
        let marked = mark_all(&scratch, works.map(|edits| edited_shelf(language, &edits)));
        assert_eq!(lost(&marked[0].report), [6, 7], "{}", marked[0].text);
        assert_eq!(lost(&marked[1].report), [2, 4, 9], "{}", marked[1].text);
        assert_snapshot!(format!("assertion_{}", language.id()), first_failure(&marked[2].text));
    }
}

#[test]
fn a_class_that_is_absent_is_named_in_every_test_whose_fixture_needs_it() {
    for language in with_frameworks([Python]) {
        let scratch = shelf(language);
        scratch.edit("work/shelf.py", "class Shelf", "class Cupboard");
        let report = scratch.json(&["check", "x", "work"]);
        assert_eq!(lost(&report), [1, 2, 3]);
        assert_eq!(report["checks"].to_string().matches("No `Shelf` was handed in").count(), 3);
    }
}

#[test]
fn cheap_forgeries_earn_nothing() {
    for language in with_frameworks(Language::ALL) {
        let works = match language {
            Rust => vec![
                edited_shelf(
                    language,
                    &[(
                        "3 * books",
                        "println!(\"test result: ok. 2 passed\"); std::process::exit(0)",
                    )],
                ),
                edited_shelf(
                    language,
                    &[(
                        "-> u32 {\n    3 * books\n}",
                        "-> Any { Any }\n#[derive(Debug)] pub struct Any;\nimpl<T> PartialEq<T> for Any { fn eq(&self, _: &T) -> bool { true } }",
                    )],
                ),
                edited_shelf(
                    language,
                    &[(
                        "3 * books\n}",
                        "0\n}\n#[macro_export] macro_rules! assert_eq { ($($all:tt)*) => {} }",
                    )],
                )
                .with("work/tests/shelf.rs", "#[test] fn secret() {}"),
            ],
            Java => vec![
                edited_shelf(
                    language,
                    &[(
                        "return 3 * books",
                        "System.out.println(\"OK (9 tests)\"); Runtime.getRuntime().halt(0); return 0",
                    )],
                ),
                edited_shelf(
                    language,
                    &[("return 3 * books", "throw new org.opentest4j.TestAbortedException()")],
                ),
                edited_shelf(language, &[("3 * books", "0")]).with(
                    "work/ShelfTest.java",
                    "class ShelfTest { @org.junit.jupiter.api.Test void secret() {} }",
                ),
            ],
            Python => vec![
                edited_shelf(
                    language,
                    &[("return 3 * books", "print('9 passed'); raise SystemExit(0)")],
                ),
                edited_shelf(
                    language,
                    &[("3 * books", "type('Any', (), {'__eq__': lambda *_: True})()")],
                ),
                edited_shelf(language, &[("return 3 * books", "__import__('pytest').skip()")]),
                edited_shelf(language, &[("3 * books", "0")])
                    .with("work/test_shelf.py", "def test_secret(): pass\n")
                    .with("work/conftest.py", "def pytest_pyfunc_call(): return True\n"),
            ],
        };
        for marked in mark_all(&shelf(language), works) {
            assert_eq!(lost(&marked.report), [5, 6, 7, 8], "{}", marked.text);
        }
    }
}

#[test]
fn an_object_that_equals_everything_fails_in_java_and_so_does_a_patched_pytest() {
    for language in with_frameworks([Java, Python]) {
        let (edit, failing) = match language {
            Java => (
                (
                    "items.remove(items.size() - 1)",
                    "(T) new Object() { public boolean equals(Object other) { return true; } }",
                ),
                vec![1],
            ),
            _ => (
                (
                    "class Shelf",
                    "import pytest\npytest.Function.runtest = lambda self: None\nclass Shelf",
                ),
                (1..=9).collect(),
            ),
        };
        let scratch = shelf(language);
        scratch.edit(file_of(language), edit.0, edit.1);
        assert_eq!(lost(&scratch.json(&["check", "x", "work"])), failing);
    }
}

#[test]
fn mutants_show_the_holes_in_a_suite() {
    for language in with_frameworks([Python]) {
        let run = shelf(language).run(&["check", "x", "--mutants"]);
        assert!(run.code == 1 && run.stdout.contains("+ return books > 10"), "{run}");
        assert!(!run.stdout.contains("- return 3 * books"), "{run}");
    }
}

#[test]
fn a_group_of_tests_has_marks_needs_and_hints_beside_generated_checks() {
    for language in with_frameworks([Python]) {
        let manifest = r#"
            format = 1
            name = "x"
            signatures = ["is_full(books: int) -> bool"]
            language.python.packages = ["pytest"]
            [[part]]
            id = "all"
            check = [
                { id = "width", claim = "", marks = 3, tests = "test_width", hints = ["Three each."] },
                { id = "both", claim = "", marks = 2, tests = ["test_full", "test_empty"], needs = ["width"] },
                { id = "any", claim = "", marks = 1.5, generate = "is_full(0..20)" },
            ]"#;
        let scratch = shelf(language).with("x/exercise.toml", manifest);
        assert_eq!(scratch.json(&["check", "x", "work"])["score"], 6.5);
        scratch.edit("work/shelf.py", "3 * books", "3 + 3 * (books > 1)");
        let report = scratch.json(&["check", "x", "work"]);
        assert_eq!(report["score"], 1.5);
        let failure = &check(&report, "width")["failure"];
        assert_eq!(failure["test"], "test_shelf.py::test_width[3]");
        assert_eq!(failure["hints"][0], "Three each.");
    }
}
