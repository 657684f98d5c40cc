use insta::assert_snapshot;

use crate::support::*;

fn marked(answers: &str, flags: &[&str]) -> Run {
    Scratch::new()
        .with("answers.md", answers)
        .run(&[&["check", "road", "answers.md"], flags].concat())
}

#[test]
fn answers_alone_are_marked_point_by_point() {
    let answers = "Jo Smith\n\n## 1(a)\nThe road has a fixed length. It looks nice.\n\n\
                   ## 1(b)(iii)\ncheck, empty, repeat, store\n\n\
                   ## 1(c)(i)\nprocedure new(n)\n  name = n\n  money = 50\n\n\
                   ## 1(f)\nA global can be used anywhere in the program.\n";
    assert_snapshot!(marked(answers, &[]));
}

#[test]
fn near_misses_are_named() {
    let answers = read("exercises/road/samples/wrong/near-misses.md");
    assert_snapshot!(
        ["1d", "1e"].map(|part| marked(&answers, &["--only", part]).to_string()).join("\n")
    );
}

#[test]
fn prose_is_provisional_and_fails_nothing() {
    let run = Scratch::new()
        .with_copy("exercises/road/rust/solution", "work")
        .run(&["check", "road", "work", "--format", "json"]);
    let report = run.json();
    assert_eq!(with_status(&report, "review"), ["1a", "1b-iii", "1f"]);
    assert_eq!((run.code, report["score"].as_u64()), (0, Some(40)));
}

#[test]
fn answers_need_no_compiler_and_survive_code_that_does_not_build() {
    let scratch = Scratch::new().with_copy("exercises/road/rust/solution", "work");
    let mut alone = scratch.command(&["check", "road", "work/answers.md", "--format", "json"]);
    assert_eq!(Run::of(alone.env("PATH", ""), "").json()["score"], 25);
    scratch.write("work/src/road.rs", "this is not Rust {");
    assert_eq!(scratch.json(&["check", "road", "work"])["score"], 25);
}
