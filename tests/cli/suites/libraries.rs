//! Packages, supplied files and notebooks.

use super::*;
use crate::expectations::small;

const DOUBLE: &str = "\"double(n: int) -> int\"";

#[test]
fn a_package_is_installed_once_and_one_that_is_missing_costs_no_student_a_mark() {
    if !Python.is_installed() {
        return;
    }
    let answer = "from timestwo import FACTOR\n\ndef double(n):\n    return FACTOR * n\n";
    let checks = ["generate = 'double(1..9)'"];
    let scratch = small(Python, DOUBLE, &checks, "m.py", ["def double(n):\n    pass\n", answer])
        .with("work/m.py", answer)
        .with("wheels/.keep", "")
        .with_zip(
            "wheels/timestwo-1-py3-none-any.whl",
            &[
                ("timestwo.py", "FACTOR = 2\n"),
                (
                    "timestwo-1.dist-info/METADATA",
                    "Metadata-Version: 2.1\nName: timestwo\nVersion: 1\n",
                ),
                (
                    "timestwo-1.dist-info/WHEEL",
                    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
                ),
                ("timestwo-1.dist-info/RECORD", ""),
            ],
        );
    scratch.edit(
        "x/exercise.toml",
        "[[part]]",
        "language.python.packages = ['timestwo']\n[[part]]",
    );
    let run = |wheels: &str, arguments: &[&str]| {
        let mut command = scratch.command(arguments);
        command
            .env("GRADER_CACHE", scratch.path("cache"))
            .env("PIP_FIND_LINKS", scratch.path(wheels));
        Run::of(&mut command, "")
    };
    let offline = run("work", &["check", "x", "work"]);
    assert!(offline.code == 3 && offline.to_string().contains("timestwo"), "{offline}");
    assert!(run("wheels", &["doctor", "x"]).stdout.contains("timestwo"));
    let cached = run("work", &["check", "x", "work"]);
    assert!(cached.stdout.contains("Score: 1/1"), "{cached}");
    assert_eq!(run("work", &["start", "x", "mine"]).code, 0);
    assert_eq!(scratch.read("mine/requirements.txt"), "timestwo\n");
}

#[test]
fn a_students_copy_does_not_replace_supplied_code_or_data() {
    for language in installed(Language::ALL) {
        let [file, answer, helper, code] = match language {
            Rust => [
                "src/lib.rs",
                "mod table;\npub fn double(n: i64) -> i64 { n * table::factor() }",
                "src/table.rs",
                "pub fn factor() -> i64 { std::fs::read_to_string(\"factor.txt\").unwrap().parse::<i64>().unwrap() * 1 }",
            ],
            Java => [
                "M.java",
                "class M { static int twice(int n) throws Exception { return n * Table.factor(); } }",
                "Table.java",
                "class Table { static int factor() throws Exception { return new java.util.Scanner(new java.io.File(\"factor.txt\")).nextInt() * 1; } }",
            ],
            Python => [
                "m.py",
                "import table\ndef double(n):\n    return n * table.factor()\n",
                "table.py",
                "def factor():\n    return int(open('factor.txt').read()) * 1\n",
            ],
        };
        let (answer, signature) =
            (answer.replace("double", "twice"), DOUBLE.replace("double", "twice"));
        let stub = answer.replace("n * ", "0 * ");
        let scratch =
            small(language, &signature, &["cases = ['twice(4) -> 8']"], file, [&stub, &answer])
                .with(&format!("x/{}/supplied/{helper}", language.id()), code)
                .with("x/supplied/factor.txt", "2")
                .with(&format!("work/{file}"), &answer)
                .with(&format!("work/{helper}"), code.replace("* 1", "* 5"))
                .with("work/factor.txt", "7");
        let report = scratch.json(&["check", "x", "work"]);
        assert_eq!(report["score"], 1, "{report:#}");
        assert_eq!(scratch.run(&["start", "x", "mine"]).code, 0);
        assert_eq!(
            [scratch.read("mine/factor.txt"), scratch.read(&format!("mine/{helper}"))],
            ["2", code]
        );
    }
}

fn notebook(cells: &[&str]) -> String {
    let cells = cells.iter().map(|code| serde_json::json!({"cell_type": "code", "source": code}));
    serde_json::json!({"nbformat": 4, "cells": cells.collect::<Vec<_>>()}).to_string()
}

#[test]
fn a_notebook_is_the_stub_the_solution_and_the_work_and_a_check_reads_its_variable() {
    if !Python.is_installed() {
        return;
    }
    let with = |mean: &str| notebook(&["%matplotlib inline\nmarks = [2, 3, 7]", mean]);
    let code = [with("mean = ..."), with("mean = sum(marks) / 3")];
    let scratch =
        small(Python, "'mean: float'", &["cases = ['mean']"], "lab.ipynb", [&code[0], &code[1]]);
    assert_sound(&scratch);
    assert_eq!(scratch.run(&["start", "x", "mine"]).code, 0);
    assert!(scratch.read("mine/lab.ipynb").contains("mean = ..."));
    for (mean, score) in [("mean = 12 / len(marks)", 1), ("mean = marks[1]", 0)] {
        scratch.write("mine/lab.ipynb", with(mean));
        assert_eq!(scratch.json(&["check", "x", "mine"])["score"], score);
    }
}
