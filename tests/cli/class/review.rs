//! Manual marks.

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
    Run::of(&mut scratch.command(&["review", "out"]), typed)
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

    assert!(review(&scratch, "\n").stdout.contains("Since this was decided"));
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
