use insta::assert_snapshot;

use crate::support::*;

#[test]
fn the_quiz_asks_marks_and_saves() {
    let scratch = Scratch::new().with_workspace("road", &wrong_sample("road", "returns-the-type"));
    let script = "answer 1a\nquiz\nhint\nAn array has a fixed size.\nIt is in order.\n\nscheme 1a\nanswer 1a\n\
                  quiz\n\nquiz\nskip\nstop\nquiz 1(a)\n\nquiz Q1 e\n06: else";
    assert_snapshot!(scratch.repl("road", &[], script));
    assert_snapshot!(scratch.read("road/answers.md"));
}

#[test]
fn a_command_at_the_answer_prompt_replaces_no_answer() {
    let scratch = Scratch::new().with("answers.md", "## 1(a)\nMine.\n");
    scratch.repl(
        "",
        &["road"],
        "quiz 1\nhint 1a\n\nquiz 1a\nanswer 1a\n\nquiz 1a\nquiz 1d\nundo\n\n",
    );
    assert_eq!(scratch.read("answers.md"), "## 1(a)\nMine.\n");
    scratch.repl("", &["road"], "quiz 1a\ncheck the size\n\nquiz 9\nOne.\n\nTwo.\n\nstatus\n");
    assert_eq!(scratch.read("answers.md"), "## 1(a)\ncheck the size\n\n## 1(f)\n\nOne.\n\nTwo.\n");
    assert_eq!(scratch.read(".data/road-replaced.md"), "## 1(a)\n\nMine.\n\n");
}

#[test]
fn the_rest_of_the_file_keeps_its_encoding_and_line_endings() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let (before, after) = (
        "\u{feff}Zoë\r\nQ1a\r\nOld.\r\nQ1d\r\n1. x  ",
        "\u{feff}Zoë\r\nQ1a\r\nNew.\r\nQ1d\r\n1. x  ",
    );
    for (before, after) in [
        (utf16(before), utf16(after)),
        (before.into(), after.into()),
        (b"Zo\xeb\rQ1a\rOld.\r".to_vec(), b"Zo\xeb\rQ1a\rNew.\r".to_vec()),
    ] {
        let scratch = Scratch::new().with("answers.md", before);
        scratch.repl("", &["road"], "quiz 1a\nNew.\n\n");
        assert_eq!(std::fs::read(scratch.path("answers.md")).unwrap(), after);
    }
}

#[test]
fn reveal_decides_who_sees_the_scheme_and_the_model_answer() {
    let shows = |reveal: &str, script: &str| {
        let scratch = Scratch::new().with_copy("exercises/road", "r");
        scratch.edit("r/exercise.toml", "after-attempt", reveal);
        let output = scratch
            .repl("", &["r"], &format!("{script}scheme 1a\nanswer 1a\nhint 1a\ncheck\n"))
            .stdout;
        [
            output.contains("reached directly, by its index"),
            output.contains("The road always has 50"),
        ]
    };
    let attempt = "quiz 1a\nIt is static.\n\n";
    assert_eq!(shows("always", ""), [true; 2]);
    assert_eq!(shows("after-attempt", ""), [false; 2]);
    assert_eq!(shows("after-attempt", attempt), [true; 2]);
    assert_eq!(shows("never", attempt), [false; 2]);
    assert_eq!(shows("never", "check 1a\n"), [false; 2]);
}
