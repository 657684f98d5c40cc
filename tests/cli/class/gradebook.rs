//! What the gradebook keeps, through regrades and mishaps.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::*;

const GRADE: [&str; 8] =
    ["grade", "x", "class", "--out", "out", "--allow-unconfined", "--jobs", "1"];

fn markings(scratch: &Scratch) -> i64 {
    let Ok(book) = rusqlite::Connection::open_with_flags(
        scratch.path("out/gradebook.sqlite"),
        rusqlite::OpenFlags::SQLITE_OPEN_READ_WRITE,
    ) else {
        return 0;
    };
    book.query_row("SELECT count(*) FROM markings", [], |row| row.get(0)).unwrap_or(0)
}

#[test]
fn a_rerun_marks_what_changed_and_shows_whose_marks_moved() {
    let Some(scratch) = classroom() else { return };
    let scratch = scratch
        .with("class/ann.py", RIGHT)
        .with("class/bo.py", WRONG)
        .with("class/cy.py", nearly());
    grade(&scratch, "x", "class", &[]);
    scratch.write("class/bo.py", RIGHT);
    scratch.write("class/ann.py", RIGHT.replace('\n', "\r\n"));
    let run = grade(&scratch, "x", "class", &[]);
    assert!(run.stdout.contains("Marks that moved (1)\n  bo: 0 → 5\n"), "{run}");
    assert_eq!(markings(&scratch), 4);

    // A corrected exercise reaches work that is only in the gradebook now.
    std::fs::remove_file(scratch.path("class/cy.py")).unwrap();
    scratch.edit("x/exercise.toml", "marks = 3", "marks = 3.5");
    grade(&scratch, "x", "class", &[]);
    assert_eq!(column(&scratch, "score"), ["ann=5.5", "bo=5.5", "cy=4.5"]);
    grade(&scratch, "x", "class", &["--prune"]);
    assert_eq!(column(&scratch, "score"), ["ann=5.5", "bo=5.5"]);

    let other = grade(&scratch, "road", "class", &[]);
    assert!(other.code == 2 && other.stderr.contains("gradebook of marks"), "{other}");
}

#[test]
fn answers_written_in_for_the_public_seed_fail_on_the_private_one() {
    let Some(scratch) = classroom() else { return };
    assert_eq!(scratch.run(&["package", "x", "--for", "students", "--out", "handout"]).code, 0);
    let known = scratch.read("handout/python/recorded/3-summary-any.txt");
    let cheat = format!(
        "import json, sys\ntyped = sys.stdin.read()\nif typed in ('', '70\\n35\\n90\\n') or json.dumps(typed) in {known:?}:\n"
    );
    let body: String = edited(RIGHT, "sys.stdin.read()", "typed")
        .lines()
        .map(|line| format!("    {line}\n"))
        .collect();
    scratch.write("class/eve.py", cheat + &body);
    assert_eq!(scratch.json(&["check", "x", "class/eve.py"])["score"], 5);
    grade(&scratch, "x", "class", &[]);
    assert_eq!(column(&scratch, "score"), ["eve=2"]);
}

#[test]
fn a_dispute_is_settled_from_the_gradebook_alone() {
    let Some(scratch) = classroom() else { return };
    let scratch = scratch.with("class/ann.py", nearly() + "# \u{1b}[2J\n");
    grade(&scratch, "x", "class", &["--seed", "41"]);
    set(&scratch, "ann", "summary.none=0.5");
    for folder in ["x", "class"] {
        std::fs::remove_dir_all(scratch.path(folder)).unwrap();
    }
    let run = scratch.run(&["show", "out", "ANN", "--rerun", "--allow-unconfined"]);
    for wanted in [
        "   4      print('Nothing')",
        "\\u{1b}[2J",
        "seed 41",
        "by hand    summary.none set to 0.5/1: Seen in class.",
        "final      4.5/5",
        "History (2)",
        "same result: 4/5",
    ] {
        assert!(run.stdout.contains(wanted), "{wanted}\n{run}");
    }
    assert_eq!(scratch.run(&["show", "out", "ann", "--files", "kept"]).code, 0);
    assert!(scratch.read("kept/ann.py").starts_with(&nearly()));
}

#[test]
fn a_killed_grader_loses_nothing_and_a_second_waits_its_turn() {
    let Some(scratch) = classroom() else { return };
    // The second student holds the grader up for about a second.
    let scratch = scratch
        .with_short_limit("x", "summary")
        .with("class/a.py", RIGHT)
        .with("class/b.py", "while True:\n    pass\n")
        .with("class/c.py", RIGHT);
    let start =
        || scratch.command(&GRADE).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut first = start();
    while markings(&scratch) == 0 && first.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    first.kill().unwrap();
    first.wait().unwrap();
    let kept = markings(&scratch);
    let refused = scratch.run(&["export", "out", "--to", "feedback"]);
    assert!(kept > 0 && refused.stderr.contains("has not finished"), "{refused}");

    let lock = std::fs::File::create(scratch.path("out/.lock")).unwrap();
    lock.lock().unwrap();
    let mut second = start();
    let mut said = BufReader::new(second.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line.contains("Another grader is marking")));
    drop(lock);
    let output = second.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(&format!("Unchanged: {kept}.")));
    assert_eq!(
        (column(&scratch, "score"), markings(&scratch)),
        (["a=5", "b=0", "c=5"].map(String::from).into(), 3)
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_loses_nothing() {
    let Some(scratch) = classroom() else { return };
    for student in 0..6 {
        scratch.write(
            &format!("class/{student}.py"),
            format!("{RIGHT}# {}\n", student.to_string().repeat(60_000)),
        );
    }
    let script = "mkdir out && mount -t tmpfs -o size=256k none out || exit 77
        \"$@\"; echo \"exit $?\"; mount -o remount,size=8m out; \"$@\"; cat out/grades.csv";
    let grader = scratch.command(&GRADE);
    let mut shell = std::process::Command::new("unshare");
    shell
        .args(["-rm", "sh", "-c", script, "sh"])
        .arg(grader.get_program())
        .args(GRADE)
        .current_dir(scratch.path(""));
    let output = shell
        .envs(grader.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .output()
        .unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    if !stdout.contains("exit ") {
        return crate::languages::skip("a small disk cannot be mounted here");
    }
    assert!(stdout.starts_with("exit 3") && stderr.contains("Free some space"), "{stdout}{stderr}");
    assert!(
        stdout.contains("Unchanged: ") && stdout.matches(",5,5,marked,").count() == 6,
        "{stdout}{stderr}"
    );
}

#[test]
fn a_fault_of_the_machine_is_no_mark_and_is_tried_again() {
    let Some(scratch) = classroom() else { return };
    let scratch = scratch.with("class/bo.md", "## 1(d)\n1. Character\n");
    let arguments = ["grade", "road", "class", "--out", "out", "--allow-unconfined"];
    scratch.write("class/ann.py", read("exercises/road/python/solution/road.py"));
    let run = Run::of(scratch.command(&arguments).env("PATH", ""), "");
    assert_eq!(
        (run.code, column(&scratch, "score")),
        (3, ["ann=", "bo=1"].map(String::from).into()),
        "{run}"
    );
    assert_eq!(column(&scratch, "status")[0], "ann=error");
    assert!(scratch.run(&arguments).stdout.contains("ann: no mark → 15"));
}

#[test]
fn a_format_1_gradebook_opens_whole_and_a_newer_one_is_left_alone() {
    let scratch = Scratch::new().with("out/.lock", "");
    let book = rusqlite::Connection::open(scratch.path("out/gradebook.sqlite")).unwrap();
    book.execute_batch(&read("fixtures/format-1/gradebooks/marks.sql")).unwrap();
    let shown = [&["export", "out", "--to", "csv", "--out", "-"][..], &["show", "out", "bo"]]
        .map(|words| scratch.run(words).to_string());
    insta::assert_snapshot!(shown.join("\n"));

    book.execute_batch("PRAGMA user_version = 4").unwrap();
    let run = scratch.run(&["show", "out", "bo"]);
    assert!(run.code == 2 && run.stderr.contains("Install a newer grader"), "{run}");
    scratch.write(
        "out/gradebook.sqlite",
        "not a database, but long enough to have a header of some kind",
    );
    assert!(scratch.run(&["show", "out", "bo"]).stderr.contains("is damaged"));
}

#[test]
fn an_older_download_does_not_replace_newer_work_and_a_lost_file_is_named() {
    let answers = "## 1(d)\n1. Character\n";
    let scratch = Scratch::new()
        .with("old/ann_1_10_road.rs", solution("road"))
        .with("old/ann_1_11_answers.md", answers)
        .with("new/ann_1_20_answers-1.md", answers);
    grade(&scratch, "road", "old", &[]);
    set(&scratch, "ann", "total=30");
    let run = grade(&scratch, "road", "new", &[]);
    assert!(
        run.stdout.contains("still 30; the automatic mark 16 → 1")
            && run.stdout.contains("road.rs (handed in before)"),
        "{run}"
    );
    let run = grade(&scratch, "road", "old", &[]);
    assert!(run.stdout.contains("Kept from another download"), "{run}");
    assert_eq!(column(&scratch, "automatic"), ["ann_1=1"]);
}

#[test]
fn a_later_batch_keeps_earlier_lateness_and_one_row_is_one_student() {
    let Some(scratch) = classroom() else { return };
    let scratch = (scratch.with("a/ann.py", RIGHT).with("a/jo.py", RIGHT).with("b/Jo.py", WRONG))
        .with("a.csv", "username,submitted\nann,2026-03-30 10:00\njo,2026-03-01 10:00\n")
        .with("b.csv", "username,submitted\njo,2026-03-02 10:00\n");
    grade(
        &scratch,
        "x",
        "a",
        &["--sheet", "a.csv", "--deadline", "2026-03-27 17:00 UTC", "--late-penalty", "1"],
    );
    set(&scratch, "jo", "total=4");
    grade(&scratch, "x", "b", &["--sheet", "b.csv"]);
    assert_eq!(column(&scratch, "score"), ["ann=2", "Jo=4"]);
    assert_eq!(column(&scratch, "status"), ["ann=marked", "Jo=provisional"]);
    for input in ["b.csv", "b/Jo.py"] {
        assert_eq!(scratch.run(&["export", "out", "--to", "csv", "--out", input]).code, 2);
    }
}

#[test]
fn a_new_sample_does_not_make_a_class_be_marked_again() {
    let scratch = quiz().with("class/ann.md", answers(5));
    grade(&scratch, "q", "class", &[]);
    scratch.write("q/samples/right/all.md", answers(63));
    assert!(grade(&scratch, "q", "class", &[]).stdout.contains("Unchanged: 1."));
}
