use insta::assert_snapshot;

use crate::languages::*;
use crate::support::*;

#[test]
fn a_sort_that_cannot_be_identified_keeps_its_marks_for_review() {
    let sample = |name| read(&format!("exercises/race/samples/right/{name}.rs"));
    assert_snapshot!(mark("race", &sample("unusual-forms"), &["--only", "sorting"]));
    for usual in ["textbook-variants", "library-helpers", "chatty"] {
        let report = mark("race", &sample(usual), &["--format", "json"]).json();
        assert_eq!(with_status(&report, "passed").len(), 21, "{usual}");
    }
}

#[test]
fn each_peg_state_earns_its_marks_while_everything_else_is_unwritten() {
    let stub = read("exercises/pegs/rust/stub/src/pegs.rs");
    let solution = solution("pegs");
    let item = |code: &str, start: &str| {
        let item = &code[code.find(start).unwrap()..];
        item[..item.find("\n}\n").unwrap() + 3].to_owned()
    };
    for (state, marks) in [("FirstClick", 6), ("SecondClick", 7), ("GameOver", 5)] {
        let start = format!("impl PegState for Peg{state}State");
        let code = edited(&stub, &item(&stub, &start), &item(&solution, &start))
            + &item(&solution, "fn take_jump");
        assert_eq!(mark("pegs", &code, &["--format", "json"]).json()["score"], marks, "{state}");
    }
}

#[test]
fn full_marks_can_come_with_a_note() {
    let code = read("exercises/wheel/samples/right/forty-swaps.rs");
    assert_snapshot!(mark("wheel", &code, &[]));
}

#[test]
fn the_stub_says_what_is_left_to_write() {
    assert_snapshot!(mark("wheel", &read("exercises/wheel/rust/stub/src/wheel.rs"), &[]));
}

#[test]
fn a_generated_failure_is_shrunk_to_the_smallest_cards() {
    let code = edited(
        &solution("wheel"),
        "hand.push(card);",
        "hand.push(card); assert!(card.get_id() != 33);",
    );
    assert_snapshot!(first_failure(&mark("wheel", &code, &["--only", "game.winner"])));
}

#[test]
fn the_replay_command_repeats_the_failure() {
    let scratch = Scratch::new().with("work.rs", wrong_sample("wheel", "picks-without-removing"));
    let first = scratch.run(&["check", "wheel", "work.rs", "--seed", "7"]);
    let replay =
        first.stdout.lines().find_map(|line| line.trim().strip_prefix("replay    grader "));
    let again = scratch.run(&replay.unwrap().split(' ').collect::<Vec<_>>());
    assert_eq!(first_failure(&again), first_failure(&first));
}

#[test]
fn a_failure_that_needs_earlier_calls_says_so() {
    let counter = "static CALLS: std::sync::Mutex<u32> = std::sync::Mutex::new(0); \
                   *CALLS.lock().unwrap() += 1; if *CALLS.lock().unwrap() == 9 { return vec![]; }";
    let code = starting_with(&solution("wheel"), "scramble", counter);
    assert_snapshot!(first_failure(&mark("wheel", &code, &[])));
}

#[test]
fn honest_but_unusual_racers_keep_their_marks() {
    let sentinel = "for (int i = items.length - 1; i > 0; i--) if (items[i] < items[i - 1]) { \
                    int t = items[i]; items[i] = items[i - 1]; items[i - 1] = t; }";
    let racers = [
        (Java, "InsertionSort", sentinel),
        (Python, "Recursion", "f = lambda k: k if k < 2 else f(k - 1) + f(k - 2)\nreturn f(n)"),
        (Python, "SelectionSort", "assert sorted([2, 1]) == [1, 2]"),
    ];
    for (language, class, code) in
        racers.into_iter().filter(|(language, ..)| language.is_installed())
    {
        let scratch = language.solution("race");
        if class == "Recursion" {
            scratch.edit("work/race.py", "self.fibonacci(n - 1) + self.fibonacci(n - 2)", "None");
        }
        language.start_with(&scratch, class, code);
        assert_eq!(scratch.json(&["check", "race", "work"])["score"], 20, "{code}");
    }
}
