use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::*;

const MODULES: &str = "exercises/wheel/samples/right/modules";

fn report(scratch: &Scratch, path: &str) -> Value {
    scratch.json(&["check", "wheel", path])
}

#[test]
fn a_compile_error_in_a_module_names_that_file_and_line() {
    let scratch = Scratch::new().with_copy(MODULES, "work");
    scratch.edit(
        "work/src/game/player.rs",
        "use std::fmt;\n",
        "use std::fmt;\nconst N: u8 = \"\";",
    );
    let error = &report(&scratch, "work")["diagnostics"][0];
    assert_eq!((&error["file"], &error["line"]), (&json!("src/game/player.rs"), &json!(2)));
}

#[test]
fn a_zip_with_a_wrapper_and_clutter_is_marked() {
    let files = [
        ("My Work/src/wheel.rs", &*solution("wheel")),
        ("My Work/target/debug/wheel.rs", "impl Game for Student {}"),
        ("__MACOSX/My Work/src/._wheel.rs", "\0\u{5}"),
        ("../outside.rs", "impl Game for Student {}"),
    ];
    assert_eq!(report(&Scratch::new().with_zip("work.zip", &files), "work.zip")["score"], 10);
}

#[test]
fn modules_are_found_after_an_upload_flattens_and_renames_them() {
    let part = |path: &str| read(&format!("{MODULES}/src/{path}"));
    let scratch = Scratch::new()
        .with("work/main.rs", part("main.rs"))
        .with("work/scramble-1.rs", part("scramble.rs"))
        .with("work/game (2).rs", part("game/mod.rs"))
        .with("work/player.rs", part("game/player.rs"));
    assert_eq!(report(&scratch, "work")["score"], 10);
    std::fs::remove_file(scratch.path("work/main.rs")).unwrap();
    assert_eq!(report(&scratch, "work")["score"], 10);
}

#[test]
fn a_library_root_and_a_loose_helper_both_work() {
    let code =
        edited(&solution("wheel"), "HAND_SIZE: usize = 5", "HAND_SIZE: usize = crate::rules::FIVE");
    let scratch = Scratch::new()
        .with("work/src/wheel.rs", code)
        .with("work/src/rules.rs", "pub const FIVE: usize = 5;");
    assert_eq!(report(&scratch, "work")["score"], 10);
    scratch
        .write("work/src/lib.rs", "#![deny(warnings)]\npub mod api; mod rules; mod wheel; // end");
    scratch.write("work/src/main.rs", "fn main() { wheel::run() }");
    assert_eq!(report(&scratch, "work")["score"], 10);
}

#[test]
fn what_was_adjusted_is_said_in_a_note() {
    let api = read("exercises/wheel/rust/api.rs");
    let stub = read("exercises/wheel/rust/stub/src/wheel.rs");
    let scratch = Scratch::new()
        .with("spare/wheel.rs", solution("wheel"))
        .with("spare/wheel copy.rs", &stub)
        .with("half/scramble.rs", read(&format!("{MODULES}/src/scramble.rs")))
        .with("added/api.rs", format!("{api}\npub const FIVE: usize = 5;"))
        .with("added/wheel.rs", edited(&solution("wheel"), "= 5;", "= super::api::FIVE;"))
        .with("changed/api.rs", edited(&api, "id * 200", "0"))
        .with("changed/wheel.rs", solution("wheel"))
        .with("unlinked/main.rs", "mod api; mod wheel; fn main() {}")
        .with("unlinked/wheel.rs", &stub)
        .with("unlinked/mine.rs", solution("wheel"));
    let notes = ["spare", "half", "added", "changed", "unlinked"].map(|folder| {
        let report = report(&scratch, folder);
        format!("{folder}: {} {}\n", report["score"], report["notes"])
    });
    assert_snapshot!(notes.concat());
}

#[test]
fn code_saved_as_utf_16_is_marked() {
    let text = format!("\u{feff}{}", solution("wheel").replace('\n', "\r\n"));
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(report(&Scratch::new().with("wheel.rs", bytes), "wheel.rs")["score"], 10);
}

#[test]
fn rust_that_keeps_something_between_calls_starts_each_scenario_afresh() {
    // No one scenario plays this many games, but all of them together do.
    let counting = "static GAMES: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0); \
        assert!(GAMES.fetch_add(1, std::sync::atomic::Ordering::Relaxed) < 500);";
    assert_eq!(mark("wheel", &starting_with(&solution("wheel"), "play", counting), &[]).code, 0);
}
