//! Manual marks.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use insta::assert_snapshot;

use super::*;

const ANN: &str =
    "## 1(a)\nAn array has a fixed size, and so has the road.\n## 1(d)\n1. Character\n";
const BO: &str = "## 1(a)\nYou can reach any space directly by its index. It has a fixed size.\n";

/// Two students with written answers alone, so that no toolchain is needed.
fn marked() -> Scratch {
    let scratch = Scratch::new().with("class/ann/answers.md", ANN).with("class/bo/answers.md", BO);
    assert_eq!(grade(&scratch, "road", "class", &[]).code, 0);
    scratch
}

fn review(scratch: &Scratch, typed: &str) -> Run {
    Run::of(&mut scratch.command(&["review", "out", "--as", "Kit"]), typed)
}

#[test]
fn provisional_marks_are_walked_through_and_hold_back_exports_until_then() {
    let scratch = marked();
    let refused = scratch.run(&["export", "out", "--to", "feedback"]);
    assert!(refused.code == 2 && !scratch.path("out/feedback").exists(), "{refused}");
    assert_snapshot!(review(
        &scratch,
        "c Say <b>why</b>.\n4\nwhat\n1,5 Half a point more.\nb\ns\nq\n"
    ));
    assert_eq!(column(&scratch, "status"), ["ann=marked", "bo=provisional"]);
    assert_eq!(scratch.run(&["export", "out", "--to", "feedback"]).code, 2);

    assert!(review(&scratch, "\n").stdout.ends_with("Every mark is confirmed.\n"));
    assert_eq!(column(&scratch, "score"), ["ann=2.5", "bo=2"]);
    assert_eq!(scratch.run(&["export", "out", "--to", "feedback"]).code, 0);
    let page = scratch.read("out/feedback/ann.html");
    assert!(
        page.contains("Say &lt;b&gt;why")
            && page.contains("Half a point more.")
            && !page.contains("rovisional")
    );
}

#[test]
fn manual_marks_survive_a_regrade_and_are_flagged_only_where_the_work_changed() {
    let scratch = marked();
    set(&scratch, "ann", "1(a)=3");
    set(&scratch, "bo", "1a=0");
    scratch.write("class/ann/answers.md", format!("{ANN}2. 50\n"));
    scratch.write("class/bo/answers.md", format!("{BO}It is in order.\n"));
    let run = grade(&scratch, "road", "class", &["--regrade"]);
    assert_eq!(column(&scratch, "score"), ["ann=5", "bo=0"]);
    assert_eq!(column(&scratch, "status"), ["ann=marked", "bo=provisional"]);
    assert!(run.stdout.contains("changed (1)\n  bo: 1a\n"), "{run}");

    assert!(review(&scratch, "\n").stdout.contains("since this was decided"));
    assert_eq!(column(&scratch, "status"), ["ann=marked", "bo=marked"]);
    set(&scratch, "ann", "1a=auto");
    assert_eq!(column(&scratch, "score"), ["ann=3", "bo=0"]);
}

#[test]
fn a_script_sets_all_its_marks_or_none() {
    let scratch = marked();
    let runs = [
        ("anne", "1a=1"),
        ("ann", "1z=1"),
        ("ann", "1a=3.5"),
        ("ann", "1a=-1"),
        ("ann", "7"),
        ("ann", "total=30"),
        ("ann", "1d.2=1"),
    ];
    assert_snapshot!(
        runs.map(|(student, mark)| set(&scratch, student, mark).to_string()).join("\n")
    );
    let run = scratch
        .run(&["review", "out", "--set", "bo", "1f=9", "--set", "ann", "1f=10", "--reason", "x"]);
    assert_eq!(
        (run.code, column(&scratch, "score")),
        (2, ["ann=30", "bo=2"].map(String::from).into())
    );
}

#[test]
fn a_mark_for_one_who_handed_in_nothing_follows_them_when_they_do() {
    let scratch =
        marked().with("roster.csv", "name,email\nAnn,ann@x.org\nBo,bo@x.org\nCy,cy@x.org\n");
    grade(&scratch, "road", "class", &["--sheet", "roster.csv"]);
    set(&scratch, "Cy", "1f=6");
    assert_eq!(column(&scratch, "score")[2], "cy@x.org=6");
    scratch.write("class/cy.md", "## 1(d)\n1. Character\n");
    grade(&scratch, "road", "class", &[]);
    assert_eq!(column(&scratch, "score")[2..], ["cy=7"]);
    assert_eq!(column(&scratch, "status")[2..], ["cy=provisional"]);
}

#[test]
fn a_manual_mark_needs_confirming_again_when_its_automatic_mark_moves_or_its_part_goes() {
    let scratch = quiz().with("class/ann.md", answers(1)).with("class/bo.md", answers(63));
    grade(&scratch, "q", "class", &[]);
    set(&scratch, "ann", "3=2");
    set(&scratch, "ann", "4=7");
    scratch.edit(
        "q/exercise.toml",
        "marks = 4\ngap = { line = \"___\", accept = [",
        "marks = 4\ngap = { line = \"___\", accept = [\"no\", ",
    );
    scratch.edit("q/exercise.toml", "id = \"4\"", "id = \"7\"");
    grade(&scratch, "q", "class", &[]);
    assert_eq!(column(&scratch, "status"), ["ann=provisional", "bo=marked"]);
    assert_eq!(scratch.run(&["export", "out", "--to", "feedback"]).code, 2);

    let run = review(&scratch, "m 7\n");
    assert!(run.stdout.contains("The automatic mark has gone from 0 to 4"), "{run}");
    assert_eq!(column(&scratch, "status")[0], "ann=provisional");
    review(&scratch, "auto\ns\n");
    assert_eq!(
        [&column(&scratch, "score")[0], &column(&scratch, "status")[0]],
        ["ann=12", "ann=marked"]
    );
}

/// A review that is waiting at its first prompt.
fn waiting_review(scratch: &Scratch, marker: &str) -> (Child, BufReader<ChildStdout>) {
    let mut command = scratch.command(&["review", "out", "--as", marker]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut shown = BufReader::new(child.stdout.take().unwrap());
    until_prompt(&mut shown);
    (child, shown)
}

fn until_prompt(shown: &mut impl BufRead) -> String {
    shown
        .lines()
        .map(Result::unwrap)
        .take_while(|line| !line.starts_with("Enter accepts"))
        .collect()
}

#[test]
fn a_decision_that_another_marker_made_meanwhile_is_shown_and_not_overwritten() {
    let scratch = marked();
    let (mut second, mut shown) = waiting_review(&scratch, "Sam");
    scratch.run(&["review", "out", "--as", "Kit", "--set", "ann", "1a=3", "--reason", "Good."]);
    writeln!(second.stdin.as_ref().unwrap(), "0 Poor.").unwrap();
    assert!(until_prompt(&mut shown).contains("Kit has just decided: 1a set to 3/3: Good."));
    assert_eq!(column(&scratch, "score")[0], "ann=4");

    writeln!(second.stdin.take().unwrap(), "0 Poor.").unwrap();
    second.wait().unwrap();
    assert_eq!(column(&scratch, "score")[0], "ann=1");
    let history = scratch.run(&["show", "out", "ann"]).stdout;
    assert!(history.contains("Good. (by Kit)") && history.contains("Poor. (by Sam)"), "{history}");
}

#[test]
fn two_markers_are_not_given_the_same_answer_and_a_killed_one_holds_none() {
    let scratch = marked();
    let (mut first, _shown) = waiting_review(&scratch, "Sam");
    let second = review(&scratch, "3\n");
    assert!(second.stdout.contains("\nbo  2 of 2") && !second.stdout.contains("ann"), "{second}");
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(review(&scratch, "0\n").stdout.ends_with("Every mark is confirmed.\n"));
    assert_eq!(column(&scratch, "score"), ["ann=1", "bo=3"]);
}

#[test]
fn identical_answers_are_decided_once_unless_there_is_more_to_see() {
    let scratch = marked().with("class/cy/answers.md", BO).with("class/di/answers.md", BO);
    scratch.write("class/di/more.pdf", b"%PDF-1.4\0");
    grade(&scratch, "road", "class", &[]);
    let run = Run::of(&mut scratch.command(&["review", "out", "--only", "1a"]), "s\n3 Good.\nq\n");
    assert!(run.stdout.contains("\nbo and cy, with the same answer  2 of 3"), "{run}");
    assert_eq!(column(&scratch, "part 1a"), ["ann=1", "bo=3", "cy=3", "di=2"]);
    assert!(scratch.run(&["show", "out", "cy"]).stdout.contains("1a set to 3/3: Good."));
}

#[test]
fn a_student_who_is_decided_meanwhile_leaves_those_with_the_same_answer() {
    let scratch = marked().with("class/al/answers.md", ANN);
    grade(&scratch, "road", "class", &[]);
    let (mut walk, mut shown) = waiting_review(&scratch, "Sam");
    set(&scratch, "al", "1a=3");
    writeln!(walk.stdin.as_ref().unwrap(), "0").unwrap();
    assert!(until_prompt(&mut shown).contains("was not saved"));
    writeln!(walk.stdin.take().unwrap(), "0").unwrap();
    walk.wait().unwrap();
    assert_eq!(column(&scratch, "part 1a"), ["al=3", "ann=0", "bo=2"]);
}

#[test]
fn answers_can_be_ordered_by_mark_with_names_hidden() {
    let scratch = marked().with("class/zed/answers.md", "## 1(a)\nIt is nice.\n");
    grade(&scratch, "road", "class", &[]);
    let mut command = scratch.command(&["review", "out", "--order", "mark", "--hide-names"]);
    let run = Run::of(&mut command, "3\n0\n1\n");
    assert!(!run.stdout.contains("zed") && !run.stdout.contains("ann "), "{run}");
    assert_eq!(column(&scratch, "part 1a"), ["ann=0", "bo=1", "zed=3"]);
}

#[test]
fn grades_csv_agrees_with_the_gradebook_after_a_review_is_killed() {
    let scratch = marked();
    let (mut review, mut shown) = waiting_review(&scratch, "Sam");
    writeln!(review.stdin.as_ref().unwrap(), "3").unwrap();
    until_prompt(&mut shown);
    review.kill().unwrap();
    review.wait().unwrap();
    assert_eq!(column(&scratch, "score"), ["ann=4", "bo=2"]);
}
