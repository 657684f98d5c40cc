//! A hint that names a mistake has evidence for it.

use crate::batch::part_of;
use crate::expectations::*;
use crate::languages::*;
use crate::support::*;

#[test]
fn the_hints_of_the_race_fit_the_mistake() {
    if !Python.is_installed() {
        return;
    }
    let class = |name: &str, body: &str| {
        format!("class {name}:\n    def fibonacci(self, n):\n        {body}\n")
    };
    let overwrites = "a, b = 0, 1\n        for _ in range(n):\n            a = b\n            b = a + b\n        return a";
    let hand_ins = [
        earns("0", "race.py", class("ForLoop", overwrites))
            .saying("twice the one before")
            .not_saying("next to the right one"),
        earns(
            "0",
            "race.py",
            class("Recursion", "return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)"),
        )
        .saying("self.fibonacci")
        .not_saying("uses no recursion"),
        earns("0", "race.py", class("ForLoops", "return n"))
            .saying("rename `ForLoops` to `ForLoop`"),
    ];
    assert_all(&part_of("race", "fibonacci"), hand_ins);
}

#[test]
fn the_hints_of_road_rage_fit_the_mistake() {
    if !Python.is_installed() {
        return;
    }
    let road = read("exercises/road/python/solution/road.py");
    let hand_ins = [
        earns("6", "road.py", edited(&road, "== \"money\"", "== \"money\" or \"Money\""))
            .saying("is always true")
            .not_saying("Nothing is added"),
        earns("9", "road.py", edited(&road, "self.__roadPosition = 0", "self.__position = 0")),
    ];
    assert_all(&part_of("road", "1c"), hand_ins);
}

#[test]
fn the_hints_of_the_wheel_fit_the_mistake() {
    if !Java.is_installed() {
        return;
    }
    let [wheel, main] =
        ["GameWheel", "Main"].map(|name| read(&format!("exercises/wheel/java/stub/{name}.java")));
    let scrambling = |marks, body: &str| {
        let opening = "scramble() {";
        earns(
            marks,
            "GameWheel.java",
            edited(&wheel, opening, &format!("{opening} if (true) {body}")),
        )
    };
    let demo = "public class Demo { public static void main(String[] a) { System.out.println(\"Chess\"); } }";
    let hand_ins = [
        scrambling("0", "new ArrayList<PrizeCard>().get(0);").saying("is empty").not_saying("`remove`"),
        scrambling("2", "{ java.util.Collections.shuffle(prizeCards); return new ArrayList<>(prizeCards.subList(0, 20)); }")
            .saying("Only 20 of the 40 cards"),
        earns("0", "Main.java", main + "// Not started.").with("Demo.java", demo).not_saying("Chess"),
    ];
    assert_all(&Scratch::new().with_exercise("wheel", "x"), hand_ins);
}

#[test]
fn a_timeout_shows_its_line_in_every_language() {
    let hang = |language: Language, file: &str, (from, to): (&str, &str), place| {
        let code = read(&format!("fixtures/exercises/kit/{}/solution/{file}", language.id()));
        language.is_installed().then(|| earns("3", file, edited(&code, from, to)).saying(place))
    };
    let hand_ins = [
        hang(Rust, "src/lib.rs", ("xs.iter().sum()", "loop {}"), "src/lib.rs:2"),
        hang(
            Java,
            "Kit.java",
            ("return Arrays.stream(xs).sum();", "while (true) {}"),
            "Kit.java:5",
        ),
        hang(Python, "kit.py", ("return sum(xs)", "while True: pass"), "kit.py:2"),
    ];
    assert_all(&fixture("kit").with_short_limit("x", "total"), hand_ins.into_iter().flatten());
}

#[test]
fn the_repl_shows_the_notes_that_check_does_and_invents_no_reference() {
    if !Python.is_installed() {
        return;
    }
    let code = "class Box:\n    def put(self, x):\n        if x > 1: raise OverflowError\n";
    let stub = "class Box:\n    def put(self, x):\n        raise NotImplementedError\n";
    let checks = ["cases = ['Box(); put(1); put(2) -> error(OverflowError)']"];
    let scratch =
        small(Python, "'Box()', 'Box.put(x: int) or error'", &checks, "box.py", [stub, code])
            .with("x/README.md", "# Box\n\n<!-- The trap is put(2). -->\n");
    scratch.run(&["package", "x", "--for", "students", "--out", "x.zip"]);
    scratch.run(&["start", "x.zip", "work"]);
    assert!(!scratch.read("work/README.md").contains("trap"));
    scratch.write("work/box.py", format!("{code}input()\n"));
    let run = scratch.repl("work", &[], "check\nBox()\nput(8)\n");
    assert!(
        run.stdout.contains("box.py:4 asks for input") && run.stdout.contains("not recorded"),
        "{run}"
    );
}

#[test]
fn a_replay_stops_at_the_spin_that_was_wrongly_kept() {
    let respins_once = "let mut card = wheel.spin_wheel();\n\
        if hand.contains(&card) { card = wheel.spin_wheel(); }\n        {";
    let from = "let card = wheel.spin_wheel();\n        if !hand.contains(&card) {";
    let scratch =
        Scratch::new().with_workspace("wheel", &edited(&solution("wheel"), from, respins_once));
    insta::assert_snapshot!(scratch.repl("wheel", &[], "replay game.repeats\nstep all\n"));
}
