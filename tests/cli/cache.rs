use std::fs;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::support::*;

fn start(scratch: &Scratch) -> Child {
    let mut command = scratch.command(&["check", "wheel", "wheel.rs"]);
    command.env("GRADER_CACHE", scratch.path("cache")).stdout(Stdio::null()).spawn().unwrap()
}

fn names_on(scratch: &Scratch, shelf: &str) -> Vec<String> {
    let entries = fs::read_dir(scratch.path(&format!("cache/{shelf}"))).into_iter().flatten();
    let folders = entries.flatten().filter(|entry| entry.path().is_dir());
    folders.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

/// Kills a grader once it has begun a draft on `shelf`.
fn kill_while_building(scratch: &Scratch, shelf: &str) {
    let mut grader = start(scratch);
    while !names_on(scratch, shelf).iter().any(|name| name.starts_with("draft-")) {
        assert!(grader.try_wait().unwrap().is_none(), "it ended before it could be killed");
        std::thread::sleep(Duration::from_millis(2));
    }
    grader.kill().unwrap();
    grader.wait().unwrap();
}

#[test]
#[ignore = "slow tier: a cold cache"]
fn the_cache_survives_killed_graders_rivals_and_a_cleaner() {
    let scratch = Scratch::new().with("wheel.rs", solution("wheel"));
    let all_pass =
        |graders: Vec<Child>| graders.into_iter().all(|mut g| g.wait().unwrap().success());
    kill_while_building(&scratch, "rust-libraries");
    assert!(all_pass((0..3).map(|_| start(&scratch)).collect()));
    let programs = names_on(&scratch, "programs");
    assert_eq!(programs.len(), 1);

    let program = format!("cache/programs/{}/program{}", programs[0], std::env::consts::EXE_SUFFIX);
    fs::remove_file(scratch.path(&program)).unwrap();
    kill_while_building(&scratch, "programs");
    assert!(all_pass((0..3).map(|_| start(&scratch)).collect()));
}
