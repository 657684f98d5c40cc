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

/// A Python exercise `x` with one function, `f`, and one check.
fn with_function(signature: &str, solution: &str, check: &str) -> Scratch {
    let manifest = format!(
        "format = 1\nname = 'x'\nsignatures = ['{signature}']\n[[part]]\nid = 'p'\n\
         [[part.check]]\nid = 'p.a'\nclaim = 'It is right.'\nmarks = 1\n{check}\n"
    );
    Scratch::new()
        .with("x/exercise.toml", manifest)
        .with("x/python/stub/f.py", "def f(a):\n    raise NotImplementedError\n")
        .with("x/python/solution/f.py", solution)
}

#[test]
fn values_are_in_the_students_language_however_long_they_are() {
    if !Python.is_installed() {
        return;
    }
    let flags = ["true"; 20].join(", ");
    let scratch = with_function(
        "f(a: list<option<bool>>) -> list<option<bool>>",
        "def f(a):\n    return a\n",
        &format!("cases = ['f([{flags}, none])']\ninvariants = ['permutation', 'reference']"),
    );
    scratch.write("f.py", "def f(a):\n    return a[:-1] + [False]\n");
    let run = scratch.run(&["check", "x", "f.py"]);
    for shown in ["f([True, ", "[… True, True, True, True, True, True, None]", "True, False]"] {
        assert!(run.stdout.contains(shown), "{shown}: {run}");
    }
    scratch.edit("x/exercise.toml", ", 'reference'", "");
    let run = scratch.run(&["check", "x", "f.py"]);
    assert!(run.stdout.contains("The input has None 1 time"), "{run}");
}

#[test]
fn an_exception_of_any_name_is_noticed_when_it_is_returned() {
    if !Python.is_installed() {
        return;
    }
    let solution = "def f(a):\n    raise ValueError\n";
    let scratch = with_function("f(a: int) -> int or error", solution, "cases = ['f(1)']");
    let is_told = |class: &str| {
        scratch.write("f.py", format!("class {class}: pass\ndef f(a):\n    return Refused()\n"));
        scratch.run(&["check", "x", "f.py"]).stdout.contains("Use `raise`")
    };
    assert!(is_told("Refused(Exception)") && !is_told("Refused"));
}

#[test]
fn an_author_is_told_of_exact_prompts_and_of_the_templates_brief() {
    if !Python.is_installed() {
        return;
    }
    let scratch = with_function("main", "print(input('Name: '))\n", r#"cases = ['main("Al\n")']"#)
        .with("x/python/stub/f.py", "# TODO\n")
        .with("x/README.md", read("src/services/authoring/template/README.md"));
    let notes = || scratch.json(&["check", "x"])["advice"].to_string();
    let told = notes();
    assert!(
        told.contains("p.a compares prompts") && told.contains("still asks students"),
        "{told}"
    );
    let packaged = scratch.run(&["package", "x", "--for", "students", "--out", "x.zip"]);
    assert!(packaged.code == 0 && packaged.stderr.contains("still asks students"), "{packaged}");

    scratch.write("x/README.md", "Echo a name.\n");
    scratch.write("x/python/solution/f.py", "print(input())\n");
    assert_eq!(notes(), "null");
}

#[test]
fn a_broken_exercise_in_a_folder_named_like_a_call_gets_its_own_error() {
    let scratch = Scratch::new().with("week (1)/exercise.toml", "format = 1\nname = ");
    let run = scratch.run(&["check", "week (1)"]);
    assert!(run.code == 2 && run.stderr.contains("exercise.toml"), "{run}");
}

#[test]
fn the_repl_explains_an_assignment_and_offers_no_answer_that_it_would_refuse() {
    if !Python.is_installed() {
        return;
    }
    let scratch = Scratch::new();
    scratch.run(&["new", "m", "--lang", "python"]);
    scratch.run(&["package", "m", "--for", "students", "--out", "m.zip"]);
    scratch.run(&["start", "m.zip", "work"]);
    let run =
        scratch.repl("work", &[], "Deck d = new Deck();\nx=median([1])\nscheme\nhint\nhint\n");
    for told in ["Type just `new Deck()`", "Type just `median([1])`"] {
        assert!(run.stdout.contains(told), "{told}: {run}");
    }
    assert!(run.stdout.contains("Hint 1") && !run.stdout.contains("answer "), "{run}");
}

#[test]
fn java_that_only_the_grader_could_call_gets_a_note() {
    if !Java.is_installed() {
        return;
    }
    let scratch = Scratch::new();
    scratch.run(&["new", "m", "--lang", "java"]);
    let right = read("src/language/java/template/solution/Stats.java");
    let notes = |code: &str| {
        scratch.write("Stats.java", code);
        let report = scratch.json(&["check", "m", "Stats.java"]);
        assert_eq!(report["score"], report["max"], "{report:#}");
        report["notes"].to_string()
    };
    assert_eq!(notes(&right), "[]");
    let private = notes(&edited(&right, "public static", "private static"));
    assert!(private.contains("is private, so no other class can call it"), "{private}");
    let instance =
        notes(&edited(&right, "public static", "void main(String[] a) {} public static"));
    assert_eq!(instance.contains("cannot start the `main`"), java_release() < 25, "{instance}");
}

#[test]
fn a_test_class_with_hidden_tests_is_imported_as_one_part() {
    if !Python.is_installed() {
        return;
    }
    let tests = |classes: [&str; 2], name: &str| {
        let class = |class: &str| {
            format!(
                "class {class}(unittest.TestCase):\n    def test_{name}(self): assert f() == 1\n"
            )
        };
        format!("import unittest\nfrom f import f\n{}", classes.map(class).concat())
    };
    let scratch = Scratch::new()
        .with("starter/f.py", "def f():\n    pass\n")
        .with("answer/f.py", "def f():\n    return 1\n")
        .with("tests/test_a.py", tests(["Loans", "Fines"], "a"))
        .with("tests/test_hidden.py", tests(["Loans", "Fines"], "b"));
    let run =
        scratch.run(&["new", "x", "--stub", "starter", "--solution", "answer", "--tests", "tests"]);
    let manifest: toml::Table = scratch.read("x/exercise.toml").parse().unwrap();
    let parts = manifest["part"].as_array().unwrap().iter();
    let sizes: Vec<_> = parts.map(|part| part["check"].as_array().unwrap().len()).collect();
    assert_eq!(sizes, [2, 2], "{run}{manifest}");
}

#[test]
fn identical_hand_ins_are_listed_unless_they_earn_nothing() {
    if !Python.is_installed() {
        return;
    }
    let right = "def f(a):\n    return a\n";
    let scratch = with_function("f(a: int) -> int", right, "cases = ['f(1)']");
    let (copied, empty) = ("def f(a):\n    return 1\n", "def f(a):\n    pass\n");
    for (name, code) in
        [("al", copied), ("bo", right), ("cy", copied), ("di", empty), ("ed", empty)]
    {
        scratch.write(&format!("class/{name}/f.py"), code);
    }
    let run = scratch.run(&["grade", "x", "class", "--out", "marks"]);
    assert!(run.stdout.contains("Identical hand-ins (1)\n  al: the same as cy\n"), "{run}");
}
