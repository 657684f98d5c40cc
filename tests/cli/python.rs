//! Python, as students who never saw the starter hand it in.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::languages::*;
use crate::support::*;

fn road() -> String {
    read("exercises/road/python/solution/road.py")
}

/// The report on one file, and its marks for the four code questions.
fn marked(name: &str, code: &str) -> (Value, [f64; 4]) {
    let report = Scratch::new().with(name, code).json(&["check", "road", name]);
    let marks = [1, 2, 4, 5].map(|part| scores(&report)[part]);
    (report, marks)
}

#[test]
fn top_level_code_spoils_nothing_and_is_named_in_a_note() {
    if !Python.is_installed() {
        return;
    }
    let openings = [
        "name = input()\nprint(name)",
        "while True:\n    try:\n        n = int(input())\n    except:\n        pass",
        "import pygame\nfrom colorama import *\npygame.init()",
        "while True:\n    print('Roll!')",
        "sum(iter(int, 1))",
        "import os\nos._exit(0)",
        "import time\ntime.sleep(60)\nexit()",
        "open('scores.txt')",
    ];
    let notes = openings.map(|opening| {
        let (report, marks) = marked("game.py", &format!("{opening}\n{}", road()));
        assert_eq!(marks, [2.0, 3.0, 5.0, 5.0], "{opening}");
        format!("# {opening:?}\n{:#}\n", report["notes"])
    });
    assert_snapshot!(notes.concat());
}

#[test]
fn the_box_is_found_however_the_array_is_filled() {
    if !Python.is_installed() {
        return;
    }
    let (other, the_box) = ("Prize('Map', 'money', 1)", "Prize('Box', 'money', 25)");
    let ways = [
        (3.0, format!("allPrizes[3] = {the_box}")),
        (
            3.0,
            format!(
                "allPrizes = [{other}] * 3 + [{the_box}]\nimport random\nrandom.shuffle(allPrizes)"
            ),
        ),
        (
            3.0,
            format!(
                "def main():\n    name = input()\n    all_prizes = [0] * 10\n    all_prizes[3] = {the_box}"
            ),
        ),
        (
            3.0,
            format!(
                "class Game:\n    def __init__(self):\n        self.allPrizes = {{3: {the_box}}}"
            ),
        ),
        (
            3.0,
            format!("class Prize:\n    def __init__(self):\n        a b\nallPrizes[3] = {the_box}"),
        ),
        (2.0, format!("allPrizes = []\nallPrizes.append({the_box})")),
        (0.0, format!("box = {the_box}")),
    ];
    for (expected, code) in ways {
        assert_eq!(marked("q.py", &code).1[1], expected, "{code}");
    }
}

#[test]
fn updating_is_marked_without_a_usable_constructor() {
    if !Python.is_installed() {
        return;
    }
    for constructor in ["self.__money = = 5", "raise ValueError", "self.__money = 100"] {
        let (_, marks) = marked("road.py", &edited(&road(), "self.__money = 5", constructor));
        assert!(marks[2] < 5.0 && marks[3] == 5.0, "{constructor}: {marks:?}");
    }
}

#[test]
fn a_notebook_is_marked_by_its_code_cells() {
    if !Python.is_installed() {
        return;
    }
    let cell = |kind: &str, source: &str| json!({"cell_type": kind, "source": [source]});
    let cells =
        [cell("markdown", "It's mine"), cell("code", "!pip install x"), cell("code", &road())];
    assert_eq!(marked("Road.ipynb", &json!({"cells": cells}).to_string()).1, [2.0, 3.0, 5.0, 5.0]);
}

#[test]
fn an_exception_shows_the_students_own_lines() {
    if !Python.is_installed() {
        return;
    }
    let scratch = Python.solution("race");
    scratch.edit("work/race.py", "i < len(left) and", "i <= len(left) and");
    assert_snapshot!(first_failure(&scratch.run(&[
        "check",
        "race",
        "work",
        "--only",
        "sorting.merge"
    ])));
}

#[test]
fn a_prize_may_be_a_named_tuple() {
    if !Python.is_installed() {
        return;
    }
    let code = "from typing import NamedTuple\nclass Prize(NamedTuple):\n    name: str\n    type: str\n    \
                value: int\n    def getName(self): return self.name\nallPrizes[3] = Prize('Box', 'money', 25)";
    assert_eq!(marked("q.py", code).1[..2], [2.0, 3.0]);
}
