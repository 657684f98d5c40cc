use insta::assert_snapshot;

use crate::expectations::*;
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

/// An exercise of written questions alone, in `x`, and answers to it.
fn paper() -> (Scratch, &'static str) {
    let gap = |id: &str, line: &str, accept: &str| {
        format!(
            "[[part.check]]\nid = '{id}'\nclaim = 'It is filled.'\nmarks = 1\ngap = {{ line = '{line}', accept = ['{accept}'] }}\n"
        )
    };
    let prose = |id: &str, claim: &str, any: &str| {
        format!(
            "[[part]]\nid = '{id}'\n[[part.check]]\nid = '{id}.a'\nclaim = '{claim}'\nmarks = 1\n\
                 [[part.check.point]]\nsays = 'It is so.'\nprompt = 'What is it?'\nany = ['{any}']\n"
        )
    };
    let manifest = [
        "format = 1\nname = 'x'\n[[part]]\nid = '1'\n".into(),
        gap("1.a", "mid = ___", "(low + high) // 2"),
        gap("1.b", "if x ___ y", ">="),
        "[[part]]\nid = '2'\n".into(),
        gap("2.a", "z = x ___ y", "*"),
        gap("2.b", "end = ___", "high"),
        prose("3", "Name the scope of a global.", "file + scope"),
        prose("4", "Explain the cost of a search.", "n + step"),
    ];
    let answers = "## 1\n1. (low + high) // 2\n2. >=\n\n## 2\n1. *\n2. high\n\n## 3\nFile scope.\n\n\
                   ## 4\nIt may have to take n steps.\n";
    let scratch = Scratch::new().with("x/exercise.toml", manifest.concat());
    (scratch.with("x/text/solution/answers.md", answers), answers)
}

#[test]
fn the_exact_answer_always_passes_and_several_guesses_never_do() {
    let (exercise, answers) = paper();
    let with = |marks, from, to| earns(marks, "answers.md", edited(answers, from, to));
    let hand_ins = [
        earns("6 review", "answers.md", answers),
        with("5 review", "2. high", "2. high // 2"),
        with("5 review", "2. high", "2. low | mid | high"),
        with("5 review", "2. >=", "2. >=\n2. <="),
        with("5 review", "It may have to take n steps.", "n steps, list, search, cost"),
    ];
    assert_all(&exercise, hand_ins);
}

#[test]
fn an_exercise_may_be_of_written_questions_alone() {
    let (scratch, answers) = paper();
    for command in ["check x", "package x --for students --out x.zip", "start x work"] {
        let run = scratch.run(&command.split(' ').collect::<Vec<_>>());
        assert_eq!(run.code, 0, "{run}");
    }
    scratch.write("work/answers.md", answers);
    assert!(scratch.repl("work", &[], "check\n").stdout.contains("6/6"));
}
