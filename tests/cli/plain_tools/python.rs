use crate::expectations::*;
use crate::languages::*;
use crate::support::*;

fn kit() -> String {
    read("fixtures/exercises/kit/python/solution/kit.py")
}

fn sum() -> String {
    read("fixtures/exercises/sum/python/solution/main.py")
}

fn after(marks: &'static str, opening: &str) -> HandIn {
    earns(marks, "kit.py", format!("{opening}\n{}", kit()))
}

fn before(marks: &'static str, ending: &str) -> HandIn {
    earns(marks, "kit.py", format!("{}\n{ending}\n", kit()))
}

#[test]
fn code_that_python_imports_runs_as_it_is() {
    if !Python.is_installed() {
        return;
    }
    let notebook = serde_json::json!({"cells": [
        {"cell_type": "code", "source": [kit()], "outputs": [{"text": "x".repeat(2 << 20)}]}
    ]});
    let hand_ins = [
        before("4", "import functools\ntriangle = functools.lru_cache(None)(triangle)"),
        before("4", "def _total(xs): return -1\nTally._best = None\ndef Total(xs): return -1"),
        after("4", "sieve = [True] * 300_000\nfor i in range(2, 300_000):\n    sieve[i] = i % 2"),
        before("4", "try:\n    from gmpy2 import fsum as total\nexcept ImportError:\n    pass"),
        after("4", "import mimetypes\nassert mimetypes.guess_type('a.png')[0] == 'image/png'"),
        after("4", "from statistics import median\nassert median([1]) == 1")
            .with("median.py", "1 / 0"),
        before("4", "def triangle(n): return n and n + triangle(n - 1)"),
        before(
            "4",
            "ONE = int(open('one.csv').read())\ndef triangle(n): return n * (n + ONE) // 2",
        )
        .with("one.csv", "1"),
        after("4", "assert len(open('words.txt').read()) > 1 << 20")
            .with("words.txt", "word\n".repeat(250_000)),
        earns("4", "test_scores.py", kit()),
        earns("4", "kit.ipynb", notebook.to_string()),
        earns("4", "kit.py", [b"# coding: gbk\n\xb5\xda\xd2\xbb = 1\n", kit().as_bytes()].concat()),
    ];
    assert_all(&fixture("kit"), hand_ins.map(|own| own.not_saying("left out")));
}

#[test]
fn code_that_python_rejects_is_told_why_and_never_gets_final_full_marks() {
    if !Python.is_installed() {
        return;
    }
    let hand_ins = || {
        [
            before("4 review", "print(total(None))").saying("TypeError"),
            after("4 review", "import maths").saying("`maths`"),
            before("4 review", "def spare(:\n    pass"),
            before("3", "def total(xs):\n    return sum(xs"),
        ]
    };
    let others = [
        before("4", "name = input('Name? ')\nprint(name)").saying("asks for input"),
        before("3 review", "import numpy_\ndef total(xs): return int(numpy_.sum(xs))")
            .saying("needs the module `numpy_`"),
        earns("4 review", "kit.py", edited(&kit(), "def total", "def Total"))
            .saying("Rename `Total` to `total`"),
        earns("3", "kit.py", edited(&kit(), "def total", "def totl"))
            .saying("rename `totl` to `total`"),
        earns("3", "kit.py", edited(&kit(), "def total", "def _total")),
    ];
    let exercise = fixture("kit");
    assert_all(&exercise, hand_ins().into_iter().chain(others));

    exercise.edit("x/exercise.toml", "format = 1", "format = 1\nmust-compile = true");
    let strict =
        [before("0", "def spare(:\n    pass"), after("0 review", "import maths"), after("4", "")];
    assert_all(&exercise, strict);
}

#[test]
fn syntax_from_a_newer_python_is_named() {
    let version = DOCTOR["toolchains"][Python as usize]["version"].as_str().unwrap_or_default();
    let is_older = ["3.9.", "3.10.", "3.11."].iter().any(|old| version.contains(old));
    if Python.is_installed() {
        let code = edited(&kit(), "sum(xs)", r#"int(f"{sum(xs) + len("")}")"#);
        let hand_in = match is_older {
            true => earns("3 review", "kit.py", code).saying("Python 3.12 or later"),
            false => earns("4", "kit.py", code),
        };
        assert_all(&fixture("kit"), [hand_in]);
    }
}

#[test]
fn a_program_ends_when_python_would_end_it_and_may_prompt_in_any_way() {
    if !Python.is_installed() {
        return;
    }
    let function = format!("def main():\n    {}\n", sum().trim().replace('\n', "\n    "));
    let asking =
        |ask: &str| format!("def ask():\n    {ask}\n{}", sum().replace("input()", "ask()"));
    let right = [
        format!("{function}import threading\nthreading.Timer(0.02, main).start()"),
        format!("{function}import atexit\natexit.register(main)"),
        asking("print('A number, please')\n    return input()"),
        asking("return input('n = ')"),
    ];
    let wrong = [
        earns(
            "0",
            "main.py",
            format!("print('Welcome')\n{}", asking("print('Go')\n    return input()")),
        ),
        earns("0", "main.py", sum() + "input()").saying("more input"),
    ];
    let right = right.map(|code| earns("1", "main.py", code));
    assert_all(&fixture("sum"), right.into_iter().chain(wrong));
}
