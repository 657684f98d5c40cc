use insta::assert_snapshot;

use crate::live::Live;
use crate::support::*;

#[test]
fn watch_marks_each_save_and_outlives_a_hang() {
    let scratch = Scratch::new().with_workspace("wheel", &wrong_sample("wheel", "small-t"));
    let save_by_rename = |code: &str| {
        scratch.write("wheel/src/.wheel.rs.new", code);
        std::fs::rename(
            scratch.path("wheel/src/.wheel.rs.new"),
            scratch.path("wheel/src/wheel.rs"),
        )
        .unwrap();
    };
    let mut watch = Live::start(scratch.command(&["watch"]).current_dir(scratch.path("wheel/src")));
    let mut output = watch.until("Watching");
    save_by_rename(&starting_with(&solution("wheel"), "scramble", "loop {}"));
    output += &watch.until("Watching");
    save_by_rename(&solution("wheel"));
    assert_snapshot!(output + &watch.until("Watching"));

    scratch.write("wheel/src/wheel.rs", wrong_sample("wheel", "no-tie"));
    watch.until("Score: 9/10");
}
