//! The slips of people who are new to the grader, and what they are told.

use insta::assert_snapshot;

use crate::languages::*;
use crate::support::*;

#[test]
fn a_mistyped_command_line_is_told_the_fix() {
    let scratch = Scratch::new();
    scratch.run(&["new", "grades", "--lang", "pseudocode"]);
    let started = scratch.run(&["start", "road", "java", "--lang", "pseudocode"]);
    assert!(started.stderr.contains("in a folder called java. For Java,"), "{started}");
    let slips: [(&str, &[&str]); 9] = [
        ("", &["check"]),
        ("grades", &["check"]),
        ("", &["check", "grade"]),
        ("", &["check", "grades/exercise.toml"]),
        ("", &["start", "median.zip"]),
        ("java", &["check", "road.pseudo"]),
        ("java", &["trace", "median([1,2])"]),
        ("java", &["hint"]),
        ("java", &["submit"]),
    ];
    let told = slips.map(|(folder, words)| {
        let run = scratch.run_in(folder, words);
        assert_eq!(run.code, 2, "{run}");
        format!("$ grader {}\n{}", words.join(" "), run.stderr)
    });
    assert_snapshot!(told.concat());
}

#[test]
fn a_python_student_is_told_in_pythons_terms() {
    if !Python.is_installed() {
        return;
    }
    let scratch = Scratch::new();
    scratch.run(&["new", "m", "--lang", "python"]);
    scratch.run(&["package", "m", "--for", "students", "--out", "m.zip"]);
    let right = read("src/language/python/template/solution/median.py");
    let slips = [
        ("raise ValueError", "raise Exception", "an error: ValueError"),
        ("raise ValueError", "return ValueError", "Use `raise` in place of `return`"),
        ("return (lower + upper) / 2", "print(lower)", "actual    None"),
        ("return (lower + upper) / 2", "return [True]", "should be a number"),
        ("/ 2\n", "/ 0\n", "raised ZeroDivisionError"),
        ("(numbers: list[int])", "(self, numbers)", "must have the same parameters"),
    ];
    for (from, to, told) in slips {
        scratch.write("median.py", right.replace(from, to));
        let run = scratch.run(&["check", "m.zip", "median.py"]);
        assert!(run.stdout.contains(told), "{to}: {run}");
    }
}

#[test]
fn an_unwritten_java_method_costs_only_the_tests_that_fail() {
    if crate::suites::with_frameworks([Java]).is_empty() {
        return;
    }
    let starter = "public class Bank {\n    void open() {\n        // TODO\n    }\n    int size() {\n        \
                   return 0; // TODO\n    }\n    static int fee() {\n        return 0; // TODO\n    }\n}\n";
    let tests = "import org.junit.*;\npublic class BankTest {\n    Bank bank = new Bank();\n    \
                 @Before public void open() { bank.open(); }\n    \
                 @Test public void fee() { bank.size(); Assert.assertEquals(3, Bank.fee()); }\n    \
                 @Test public void size() { Assert.assertEquals(1, bank.size()); }\n}\n";
    let half_done =
        edited(starter, "fee() {\n        return 0; // TODO", "fee() {\n        return 3;");
    let scratch = Scratch::new()
        .with("starter/Bank.java", starter)
        .with("answer/Bank.java", edited(&half_done, "return 0; // TODO", "return 1;"))
        .with("BankTest.java", tests)
        .with("work/Bank.java", &half_done);
    scratch.run(&[
        "new",
        "x",
        "--stub",
        "starter",
        "--solution",
        "answer",
        "--tests",
        "BankTest.java",
    ]);
    let report = scratch.json(&["check", "x", "work"]);
    assert!(report["score"] == 1 && report["checks"][1]["missing"] == true, "{report:#}");
}
