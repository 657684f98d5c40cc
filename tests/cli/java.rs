//! Java, as students who never saw the starter hand it in.

use insta::assert_snapshot;
use serde_json::Value;

use crate::batch::*;
use crate::languages::*;
use crate::support::*;

fn wheel_file(class: &str) -> String {
    read(&format!("exercises/wheel/java/solution/{class}.java"))
}

fn report(scratch: &Scratch) -> Value {
    scratch.json(&["check", "wheel", "work"])
}

/// The reference wheel, whose `scramble` starts with `code`.
fn scrambling_with(code: &str) -> Scratch {
    let scratch = Java.solution("wheel");
    scratch.edit("work/GameWheel.java", "scramble() {", &format!("scramble() {{ {code}"));
    scratch
}

#[test]
fn either_file_alone_earns_its_own_marks() {
    if !Java.is_installed() {
        return;
    }
    let alone =
        ["GameWheel", "Main"].map(|class| Scratch::new().with("work/a.java", wheel_file(class)));
    let marked = mark_all(&part_of("wheel", ""), alone);
    for (Marked { report, .. }, expected) in marked.iter().zip([[5.0, 0.0], [0.0, 5.0]]) {
        assert_eq!(scores(report), expected);
        assert_eq!(with_status(report, "failed"), [""; 0]);
    }
    let hanging = scrambling_with("while (currentPos == 0) {}").with_exercise("wheel", "wheel");
    assert_eq!(scores(&report(&hanging.with_short_limit("wheel", "scramble"))), [0.0, 5.0]);
}

#[test]
fn what_was_adjusted_is_said_in_a_note() {
    if !Java.is_installed() {
        return;
    }
    let [card, wheel, main] = ["PrizeCard", "GameWheel", "Main"].map(wheel_file);
    let scramble =
        &wheel[wheel.find("    /** The same 40").unwrap()..wheel.find("    /** Moves").unwrap()];
    let elsewhere = edited(&main, "new GameWheel", "new model.GameWheel").replace("Main", "Game");
    let starter = "public class Main { public static void main(String[] a) { System.out.println(new GameWheel().spinWheel()); } }";
    let hand_ins = [
        vec![("all.txt", format!("{card}{wheel}{main}"))],
        vec![("scramble.java", scramble.to_owned()), ("Main.java.txt", main.clone())],
        vec![
            ("model/PrizeCard.java", format!("package model; {card}")),
            ("model/GameWheel.java", format!("package model; {wheel}")),
            ("Game.java", format!("package app; import model.*; {elsewhere}")),
            ("Scratch.java", "class Scratch { oops }".into()),
        ],
        vec![
            ("GameWheel.java", edited(&wheel, "private int", "int")),
            ("Main.java", edited(&main, "args) {", "args) throws Exception { Thread.sleep(2000);")),
            ("old/Main.java", starter.into()),
            (
                "lab 2/Main.java",
                "class Main { void main() { Dog.bark(); } } class Dog { static void bark() {} }"
                    .into(),
            ),
        ],
    ];
    let works = hand_ins.map(|files| {
        let with_file = |scratch: Scratch, (name, text): &(&str, String)| {
            scratch.with(&format!("work/{name}"), text)
        };
        files.iter().fold(Scratch::new(), with_file)
    });
    let notes =
        mark_all(&part_of("wheel", ""), works).into_iter().map(|Marked { report, .. }| {
            assert_eq!(report["score"], 10, "{report}");
            format!("{:#}\n", report["notes"])
        });
    assert_snapshot!(notes.collect::<String>());
}

#[test]
fn a_game_may_exit_at_its_end_but_not_before() {
    if !Java.is_installed() {
        return;
    }
    let scratch = Java.solution("wheel");
    scratch.edit("work/Main.java", "tie!\");\n        }", "tie!\");\n        } System.exit(0);");
    assert_eq!(report(&scratch)["score"], 10);
    scratch.edit("work/Main.java", "int second", "System.exit(0); int second");
    assert!(
        check(&report(&scratch), "game.output")["message"].as_str().unwrap().contains("exit(0)")
    );
}

#[test]
fn a_scramble_that_is_seeded_from_the_clock_really_mixes() {
    if !Java.is_installed() {
        return;
    }
    let scratch = scrambling_with("var dice = new java.util.Random(System.currentTimeMillis());");
    for pile in ["red", "blue", "black"] {
        scratch.edit(
            "work/GameWheel.java",
            &format!("shuffle({pile})"),
            &format!("shuffle({pile}, dice)"),
        );
    }
    assert_eq!(report(&scratch)["score"], 10);
}

#[test]
fn a_compile_error_is_shown_on_the_line_as_the_student_wrote_it() {
    if !Java.is_installed() {
        return;
    }
    let scratch = scrambling_with("\n        int pick = (int) (Math.random() * cards.size());");
    assert_snapshot!(scratch.run(&["check", "wheel", "work", "--only", "scramble.moves"]));
}

#[test]
fn an_instructor_can_give_marks_for_private_fields() {
    if !Java.is_installed() {
        return;
    }
    let scratch = Java.solution("wheel").with_exercise("wheel", "w");
    scratch.edit("w/exercise.toml", "marks = 0", "marks = 1");
    assert_eq!(scratch.json(&["check", "w", "work"])["score"], 11);
    scratch.edit("work/GameWheel.java", "public PrizeCard spin", "PrizeCard spin");
    assert_eq!(with_status(&scratch.json(&["check", "w", "work"]), "failed"), ["scramble.access"]);
}

#[test]
fn the_later_peg_states_need_the_first_but_not_each_other() {
    if !Java.is_installed() {
        return;
    }
    let expected = [
        ("FirstClick", [2.0, 0.0, 0.0]),
        ("SecondClick", [8.0, 0.0, 5.0]),
        ("GameOver", [8.0, 7.0, 0.0]),
    ];
    let works = expected.map(|(state, _)| {
        let file = format!("Peg{state}State.java");
        let stub = read(&format!("exercises/pegs/java/stub/{file}"));
        Java.solution("pegs").with(&format!("work/{file}"), stub)
    });
    for ((state, expected), marked) in expected.iter().zip(mark_all(&part_of("pegs", ""), works)) {
        assert_eq!(scores(&marked.report), expected, "{state}");
    }
}
