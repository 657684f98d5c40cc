use std::path::Path;
use std::process::Command;

use insta::assert_snapshot;

use crate::support::*;

/// Runs cargo in a workspace, on the versions that the grader itself was built with.
fn cargo(scratch: &Scratch, folder: &str, command: &str) -> Run {
    scratch.write(&format!("{folder}/Cargo.lock"), read("Cargo.lock"));
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([command, "--offline", "--quiet"]).current_dir(scratch.path(folder));
    Run::of(
        cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("workspaces")),
        "",
    )
}

#[test]
#[ignore = "slow tier: a cold cache"]
fn a_workspace_builds_with_cargo_and_is_marked_from_anywhere() {
    let scratch = Scratch::new();
    assert_snapshot!(scratch.run(&["start", "wheel"]));
    assert_eq!(cargo(&scratch, "wheel", "check").code, 0);
    assert!(scratch.run_in("wheel", &["check"]).stdout.ends_with("Score: 0/10\n"));

    scratch.write("wheel/src/wheel.rs", solution("wheel"));
    assert!(cargo(&scratch, "wheel", "run").stdout.starts_with("Player 1 Total: $"));
    for (folder, call) in
        [("wheel/src", &["check"][..]), ("wheel", &["check", "wheel"]), ("", &["check", "wheel"])]
    {
        let run = scratch.run_in(folder, call);
        assert!(run.code == 0 && run.stdout.ends_with("Score: 10/10\n"), "{run}");
    }
}

#[test]
#[ignore = "slow tier: a cold cache"]
fn every_other_workspace_builds_as_it_is_and_runs_once_solved() {
    for (exercise, output) in
        [("road", "money: 15"), ("pegs", "14  15"), ("race", "F(100) = 354224848179261915075")]
    {
        let scratch = Scratch::new();
        scratch.run(&["start", exercise]);
        assert_eq!(cargo(&scratch, exercise, "check").code, 0, "{exercise}");
        assert_eq!(scratch.json(&["check", exercise])["score"], 0);
        scratch.write(&format!("{exercise}/src/{exercise}.rs"), solution(exercise));
        let run = cargo(&scratch, exercise, "run");
        assert!(run.stdout.contains(output) && run.stderr.is_empty(), "{run}");
    }
}

#[test]
fn starting_again_never_overwrites_work() {
    let scratch = Scratch::new().with("mine/src/wheel.rs", "// an evening's work");
    assert_snapshot!(scratch.run(&["start", "wheel", "mine"]));
    assert_eq!(scratch.read("mine/src/wheel.rs"), "// an evening's work");
    assert!(!scratch.path("mine/Cargo.toml").exists());
}

#[test]
fn a_workspace_remembers_the_folder_it_was_started_from() {
    let scratch = Scratch::new().with_copy("exercises/wheel", "course/w");
    scratch.edit("course/w/exercise.toml", "marks = 2", "marks = 12");
    scratch.run(&["start", "course/w", "mine"]);
    assert_eq!(scratch.json(&["check", "mine"])["max"], 20);
}

#[test]
fn a_students_build_script_and_toolchain_file_are_ignored() {
    let scratch = Scratch::new();
    scratch.run(&["start", "wheel"]);
    scratch.write("wheel/src/wheel.rs", solution("wheel"));
    scratch.write("wheel/build.rs", "fn main() { panic!() }");
    scratch.write("wheel/rust-toolchain.toml", "[toolchain]\npath = \"/nowhere\"");
    let mut check = scratch.command(&["check"]);
    assert_eq!(
        Run::of(check.current_dir(scratch.path("wheel")).env_remove("RUSTUP_TOOLCHAIN"), "").code,
        0
    );
}
