use insta::assert_snapshot;

use crate::support::*;

/// The one line that a refused call prints.
fn refusal(scratch: &Scratch, call: &str) -> String {
    let run = scratch.run(&call.split(' ').collect::<Vec<_>>());
    assert_eq!((run.code, &*run.stdout, run.stderr.lines().count()), (2, "", 1), "{call}: {run}");
    format!("$ grader {call}\n{}", run.stderr)
}

#[test]
fn a_wrong_call_gets_one_line_with_the_fix() {
    let scratch = Scratch::new()
        .with("blank.rs", " \n")
        .with("essay/report.pdf", "%PDF")
        .with("broken.zip", "not a zip")
        .with("huge.rs", "/".repeat(2 << 20))
        .with("two/a.rs", solution("wheel"))
        .with("two/b.rs", wrong_sample("wheel", "no-tie"))
        .with("moved/grader.toml", "format = 1\nexercise = \"wheel\"\npath = \"gone\"")
        .with("rivals/answers.md", "## 1a\nOne.")
        .with("rivals/answers-1.md", "## 1a\nTwo.")
        .with("future/grader.toml", "format = 2");
    std::fs::create_dir(scratch.path("empty")).unwrap();
    let calls = [
        "check",
        "check wheel",
        "check whel work.rs",
        "check exercises/wheels",
        "check chess",
        "check blank.rs",
        "check wheel missing.rs",
        "check wheel empty",
        "check wheel blank.rs",
        "check wheel essay",
        "check wheel broken.zip",
        "check wheel huge.rs",
        "check wheel two",
        "check wheel two/a.rs --only game.ties",
        "check wheel --audit --update-snapshots --only nothing",
        "check moved",
        "check future",
        "start wheel --lang cobol",
        "repl wheel missing.rs",
        "watch",
        "pack",
        "pack wheel two/a.rs --out work.txt",
        "check road rivals",
        "check road moved",
        "start wheel moved",
    ];
    assert_snapshot!(calls.map(|call| refusal(&scratch, call)).concat());
}

#[test]
fn a_broken_exercise_is_shown_at_its_line() {
    let faults = [
        ("exercise.toml", "seed = 40", "seed = "),
        ("exercise.toml", "seed = 40", "sead = 40"),
        ("exercise.toml", "seed = 40", "seed = \"forty\""),
        ("exercise.toml", "format = 1", ""),
        ("exercise.toml", "name = \"wheel\"", "name = \"../wheel\""),
        ("exercise.toml", "module = \"wheel\"", "module = \"whee\""),
        ("exercise.toml", "marks = 2", ""),
        ("exercise.toml", "marks = 2", "marks = -2"),
        ("exercise.toml", "needs = [\"scramble.moves\"]", "needs = [\"scramble.move\"]"),
        ("exercise.toml", "id = \"game.tie\"", "id = \"game.winner\""),
        ("exercise.toml", "id = \"game.tie\"", "id = \"game.tied\""),
        ("exercise.toml", "[language.java]", "[language.jav]"),
        ("exercise.toml", ", java = ", ", jaba = "),
        ("game.rs", "GAMES: usize = 200", "GAMES: usize = 4"),
    ];
    let lines = faults.map(|(file, from, to)| {
        let scratch =
            Scratch::new().with_copy("exercises/wheel", "w").with("a.rs", solution("wheel"));
        scratch.edit(&format!("w/{file}"), from, to);
        format!("# {from} -> {to}\n{}", refusal(&scratch, "check w a.rs"))
    });
    assert_snapshot!(lines.concat());
}

#[test]
fn a_broken_written_question_is_shown_at_its_line() {
    let faults = [
        ("@fixed + @size", "@fixd + @size"),
        ("\"static\",", "\"static &\","),
        ("newPosition < ___", "newPosition < ?"),
        ("\"alternatives|prototype", "\"alternative|prototype"),
        ("\"after-attempt\"", "\"later\""),
    ];
    let lines = faults.map(|(from, to)| {
        let scratch = Scratch::new().with_copy("exercises/road", "r").with("a.md", "## 1a\nIt is.");
        scratch.edit("r/exercise.toml", from, to);
        let line =
            scratch.read("r/exercise.toml").lines().position(|line| line.contains(to)).unwrap() + 1;
        refusal(&scratch, "check r a.md").replace(&format!("toml:{line}:"), "toml:LINE:")
    });
    assert_snapshot!(lines.concat());
}

#[test]
fn a_missing_toolchain_is_the_machines_fault_and_no_zero() {
    let scratch = Scratch::new().with("wheel.rs", solution("wheel"));
    let run = |flags: &[&str]| {
        let mut command = scratch.command(&[&["check", "wheel", "wheel.rs"], flags].concat());
        Run::of(command.env("PATH", scratch.path("")), "")
    };
    assert_snapshot!(run(&[]));
    let json = run(&["--format", "json"]);
    assert_eq!((json.code, with_status(&json.json(), "error").len()), (3, 10));
}

#[test]
fn a_cache_that_cannot_be_written_is_the_machines_fault() {
    let scratch = Scratch::new().with("wheel.rs", solution("wheel"));
    let mut command = scratch.command(&["check", "wheel", "wheel.rs"]);
    let run = Run::of(command.env("GRADER_CACHE", scratch.path("wheel.rs")), "");
    assert!(run.code == 3 && run.stderr.contains("set GRADER_CACHE"), "{run}");
}
