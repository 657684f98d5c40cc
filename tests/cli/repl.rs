use insta::assert_snapshot;

use crate::live::Live;
use crate::support::*;

/// Runs a script from `fixtures/repl` on the reference, with no compiler to be found.
fn on_the_reference(script: &str, arguments: &[&str]) -> Run {
    let scratch = Scratch::new();
    Run::of(
        scratch.command(arguments).env("PATH", ""),
        &read(&format!("fixtures/repl/{script}.txt")),
    )
}

fn on_sample(exercise: &str, sample: &str, script: &str) -> Run {
    Scratch::new().with_workspace(exercise, &wrong_sample(exercise, sample)).repl(
        exercise,
        &[],
        script,
    )
}

#[test]
fn every_game_plays_with_no_compiler() {
    for game in ["wheel", "road", "pegs", "race"] {
        let run = on_the_reference(game, &["repl", game]);
        assert!(run.stdout.lines().all(|line| line.chars().count() <= 80), "{run}");
        assert_snapshot!(format!("playing_{game}"), run);
    }
}

#[test]
fn a_bad_line_is_explained_and_changes_nothing() {
    assert_snapshot!(on_the_reference("mistyped", &[]));
}

#[test]
fn a_failure_is_replayed_up_to_the_step_that_goes_wrong() {
    for (exercise, sample) in [
        ("wheel", "no-tie"),
        ("road", "assigns"),
        ("pegs", "two-landings-only"),
        ("race", "drops-duplicates"),
    ] {
        assert_snapshot!(
            format!("replaying_{exercise}"),
            on_sample(exercise, sample, "replay\nstep all\n")
        );
    }
}

#[test]
fn hints_go_from_a_nudge_to_more_detail() {
    assert_snapshot!(on_sample(
        "wheel",
        "respun-once",
        "check\nhint\nhint\nhint\nhint scramble\nscheme\nanswer game\n"
    ));
}

#[test]
fn saved_edits_are_picked_up_and_the_moves_replayed() {
    let scratch = Scratch::new().with_workspace("road", &wrong_sample("road", "assigns"));
    let mut repl = Live::start(scratch.command(&[]).current_dir(scratch.path("road")));
    repl.until("next:");
    let mut output = repl.say("check") + &repl.say("prize money 10");
    scratch.edit("road/src/road.rs", "money = value", "money += value.no_such_method()");
    let broken = repl.say("show");
    assert!(
        broken.contains("src/road.rs:") && broken.contains("Move 1 cannot be made"),
        "{broken}"
    );
    output += &repl.say("roll");
    scratch.edit("road/src/road.rs", ".no_such_method()", "");
    for line in ["show", "check", "check", "use reference", "use mine", "status"] {
        output += &repl.say(line);
    }
    assert_snapshot!(output);
}

#[test]
fn code_that_hangs_costs_one_move_and_not_the_game() {
    let scratch = Scratch::new()
        .with_workspace("wheel", &starting_with(&solution("wheel"), "play", "loop {}"));
    assert_snapshot!(scratch.repl("wheel", &[], "spin 3\ngame\nshow\n"));
}

#[test]
fn a_game_goes_on_round_methods_that_are_not_written() {
    assert_snapshot!(Scratch::new().repl(
        "",
        &["pegs"],
        "begin\nclick 4\nanswer first-click\ncheck\n"
    ));
}

#[test]
fn marks_are_remembered_between_runs() {
    let scratch = Scratch::new().with_workspace("wheel", &wrong_sample("wheel", "no-tie"));
    scratch.run(&["check", "wheel"]);
    scratch.write("wheel/src/wheel.rs", solution("wheel"));
    assert_snapshot!(scratch.repl("", &[], "wheel\ncheck\nstatus\n"));
}

#[test]
fn a_wrong_racer_is_disqualified_and_a_slow_one_does_not_finish() {
    let code = starting_with(
        &wrong_sample("race", "descending"),
        "merge",
        "if left.len() > 20 { loop {} }",
    );
    let scratch = Scratch::new().with_workspace("race", &code);
    assert_snapshot!(scratch.repl("race", &[], "judge operations\nsize 100\nrace\n"));
}

#[test]
fn undo_does_not_run_an_earlier_timed_race_again() {
    let scratch = Scratch::new();
    let mut repl = Live::start(&mut scratch.command(&["repl", "race"]));
    repl.until("next:");
    let board = |reply: String| reply.lines().skip(1).take(5).collect::<Vec<_>>().join("\n");
    let raced = board(repl.say("race"));
    assert_eq!(raced.matches("comparisons").count(), 4, "{raced}");
    repl.say("bet 1");
    assert_eq!(board(repl.say("undo")), raced);
}

/// The README's picture. `UPDATE_PICTURE=1 cargo test picture` draws it again.
#[test]
fn the_picture_in_the_readme_is_real_output() {
    if !crate::languages::Python.is_installed() {
        return;
    }
    let (scratch, right) = (Scratch::new(), read("exercises/race/python/solution/race.py"));
    assert_eq!(scratch.run(&["start", "race", "--lang", "python"]).code, 0);
    scratch.write("race/race.py", edited(&right, "while gap > 0", "while gap > 1"));
    let mut repl = scratch.command(&[]);
    repl.current_dir(scratch.path("race")).env("CLICOLOR_FORCE", "1");
    let run = Run::of(&mut repl, &read("fixtures/repl/demonstration.txt"));
    let after_greeting = run.stdout.lines().skip_while(|line| !line.contains("> why"));
    let picture =
        anstyle_svg::Term::new().render_svg(&after_greeting.collect::<Vec<_>>().join("\n"));
    if std::env::var_os("UPDATE_PICTURE").is_some() {
        std::fs::write(repository("docs/demonstration.svg"), &picture).unwrap();
    }
    assert!(picture == read("docs/demonstration.svg"), "the picture is not of this: {run}");
}

/// The lines are generated from a fixed seed, and each session ends with a command that works.
#[test]
fn no_line_breaks_the_repl() {
    use proptest::prelude::*;
    use proptest::strategy::ValueTree;

    let commands = "scramble spin game play roll new prize name store click start hint solve mode pick \
        size bet judge try step undo reset seed show use brief scheme answer replay why trace check help quiz é";
    let words = "0 1 4 13 -1 99999999999999999999 1e9 all bet points merge for right money 1(d) game \
        reference [1,2] ( \" é İ \u{1b}[2J \0";
    let [commands, words] =
        [commands, words].map(|all| prop::sample::select(Vec::from_iter(all.split(' '))));
    let line = (commands, prop::collection::vec(words, 0..4));
    let script = prop::collection::vec(
        line.prop_map(|(name, rest)| format!("{name} {}\n", rest.join(" "))),
        400,
    );
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    for game in ["wheel", "road", "pegs", "race"] {
        let script = script.new_tree(&mut runner).unwrap().current().concat();
        let run = Scratch::new().repl("", &[game], &format!("{script}\n\n\nstatus\n"));
        assert!(run.code == 0 && run.stdout.contains("not checked yet"), "{game}: {}", run.stderr);
        assert!(!run.stdout.contains('\x1b'));
    }
}
