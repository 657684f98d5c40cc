use insta::assert_snapshot;

use crate::support::*;

#[test]
fn the_wheel_can_be_played_with_no_compiler() {
    let scratch = Scratch::new();
    let mut repl = scratch.command(&["repl", "wheel"]);
    assert_snapshot!(Run::of(
        repl.env("PATH", ""),
        &read("fixtures/repl/wheel.txt")
    ));
}
