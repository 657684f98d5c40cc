//! The REPL on a real pseudo-terminal.

use expectrl::session::OsSession;
use expectrl::{Eof, Expect, Session};

use crate::live::PATIENCE;
use crate::support::*;

const CTRL_C: &str = "\x03";

fn open(scratch: &Scratch, arguments: &[&str], no_colour: &str) -> OsSession {
    let mut command = scratch.command(arguments);
    command.env("TERM", "xterm").env("NO_COLOR", no_colour);
    let mut session = Session::spawn(command).unwrap();
    session.set_expect_timeout(Some(PATIENCE));
    session
}

/// Types once the prompt is up, and returns the output that came before `expected`.
fn typed(session: &mut OsSession, keys: &str, expected: &str) -> String {
    // The line editor switches bracketed paste on when it starts to read.
    session.expect("\x1b[?2004h").unwrap();
    session.send(keys).unwrap();
    String::from_utf8_lossy(session.expect(expected).unwrap().before()).into_owned()
}

#[test]
fn tab_completes_and_history_outlives_the_repl() {
    let scratch = Scratch::new();
    let mut session = open(&scratch, &[], "");
    let board = typed(&mut session, "op\t pe\t\r", "cannot jump");
    assert!(board.contains("\x1b[91m"), "{board:?}");
    typed(&mut session, "click 4\r", "from 4 over 8 to 13");
    session.expect("\x1b[?2004h").unwrap();
    session.send("\x04").unwrap();
    session.expect(Eof).unwrap();

    let mut session = open(&scratch, &["repl", "pegs"], "1");
    let board = typed(&mut session, "\x1b[A\r", "from 4 over 8 to 13");
    assert!(board.contains("( 1G)") && !board.contains("\x1b[0m"), "{board:?}");
}

#[test]
fn ctrl_c_stops_a_race_and_not_the_repl() {
    let scratch = Scratch::new().with_copy("exercises/race", "slow");
    scratch.edit("slow/exercise.toml", "[limits]", "[limits]\ncall-ms = 900000");
    let mut session = open(&scratch, &["repl", "slow"], "1");
    typed(&mut session, "pick recursion\r", "F(25)");
    typed(&mut session, "size 80\r", "F(80)");
    typed(&mut session, "race\r", "((@                        | warming up");
    session.send(CTRL_C).unwrap();
    session.expect("Nothing has changed").unwrap();
    typed(&mut session, CTRL_C, "Type `quit` to leave");
    typed(&mut session, "show\r", "500 points");
}

#[test]
fn prose_wraps_at_the_terminal_s_width() {
    let scratch = Scratch::new();
    let mut session = open(&scratch, &["repl", "road"], "1");
    let mut longest = |columns: u16| {
        session.get_process_mut().set_window_size(columns, 24).unwrap();
        let shown = typed(&mut session, "brief 1a\r", "road.");
        let start = shown.find("Explain why").unwrap();
        shown[start..].lines().map(|line| line.trim_end().len()).max().unwrap()
    };
    assert!(longest(50) <= 50);
    assert!(longest(100) > 50);
}

#[test]
fn watch_takes_keys_and_keeps_its_heading_on_a_small_screen() {
    let scratch = Scratch::new().with_workspace(
        "wheel",
        &edited(&solution("wheel"), "len() < HAND_SIZE", "len() <= HAND_SIZE"),
    );
    let mut session = open(&scratch, &["watch", "wheel"], "1");
    session.get_process_mut().set_window_size(80, 24).unwrap();
    let mut press = |key: &str| {
        session.send(key).unwrap();
        let drawn =
            String::from_utf8_lossy(session.expect("q quit").unwrap().before()).into_owned();
        let screen = drawn.rsplit("\x1b[2J").next().unwrap().to_owned();
        let rows: usize = screen.lines().map(|line| line.chars().count().div_ceil(80).max(1)).sum();
        assert!(screen.starts_with("Game Wheel") && rows < 24, "{screen}");
        screen
    };
    assert!(press("").contains("Score: "));
    assert!(press("h").contains("Hint 1 of"));
    assert!(press("w").contains("is enough."));
    assert!(press("w").contains("Look at"));
    assert!(press("t").contains("Step 1 of"));
    assert!(press("\x1b[C").contains("Step 2 of"));
    assert!(press("\r").contains("Score: "));
    session.send("q").unwrap();
    session.expect(Eof).unwrap();
}
