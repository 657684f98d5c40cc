//! A share of the marking that goes to an assistant as a file, and comes back.

use super::rubric::{marked, review};
use super::*;

/// Sam has Cy's plan, in `away/Sam.share`.
fn shared() -> Scratch {
    let scratch = marked().with("away/notes.txt", "");
    let run =
        scratch.run(&["share", "out", "--to", "Sam", "--count", "1", "--out", "away/Sam.share"]);
    assert!(run.stdout.contains("It has 1 answer for Sam"), "{run}");
    scratch
}

fn merge(scratch: &Scratch) -> Run {
    scratch.run(&["merge", "out", "away/Sam.share"])
}

#[test]
fn a_share_is_marked_elsewhere_and_merged_once() {
    let scratch = shared();
    let here = review(&scratch, &["out", "--as", "Kit"], "t1\n\n").stdout;
    assert!(!here.contains("\ncy") && here.contains("Sam has 1 answer in a share."), "{here}");
    let there = review(&scratch, &["away/Sam.share"], "i Boasts=-0.5\nt2 t4\nl 1 How?\n\n").stdout;
    assert!(!there.contains("ann") && there.ends_with("Send the file back.\n"), "{there}");
    assert_eq!(std::fs::read_dir(scratch.path("away")).unwrap().count(), 2);

    let run = merge(&scratch);
    assert!(run.code == 0 && run.stdout.contains("Boasts (-0.5)"), "{run}");
    assert_eq!(column(&scratch, "part 7"), ["ann=3", "bo=3", "cy=1.5"]);
    let history = scratch.run(&["show", "out", "cy"]).stdout;
    assert!(history.contains("How? (by Sam)"), "{history}");
    assert!(merge(&scratch).stdout.starts_with("Merged 0 decisions"));
    assert_eq!(scratch.run(&["show", "out", "cy"]).stdout, history);

    // Sam has second thoughts, and sends the file again.
    review(&scratch, &["away/Sam.share", "--all"], "t4\n\n");
    assert_eq!((merge(&scratch).code, &*column(&scratch, "part 7")[2]), (0, "cy=2"));
}

#[test]
fn a_conflict_is_listed_and_both_decisions_are_kept_until_a_person_settles_it() {
    let scratch = shared();
    review(&scratch, &["away/Sam.share"], "i t1=-3\nt2\nc Say more.\n\n");
    review(&scratch, &["out", "--as", "Kit", "--item", "7", "skips-a-step=-0.5"], "");
    review(&scratch, &["out", "--as", "Kit", "--set", "cy", "7=4", "--reason", "Fine."], "");
    insta::assert_snapshot!(merge(&scratch));
    assert_eq!(
        [&*column(&scratch, "part 7")[2], &*column(&scratch, "status")[2]],
        ["cy=4", "cy=provisional"]
    );

    let shown = review(&scratch, &["out"], "t1\n\nt2\n\n").stdout;
    assert!(shown.contains("Sam decided otherwise") && shown.contains("Say more."), "{shown}");
    assert_eq!(column(&scratch, "part 7"), ["ann=3.5", "bo=3.5", "cy=2"]);
    assert!(merge(&scratch).stdout.ends_with("Every mark is confirmed.\n"));
}

#[test]
fn a_mark_for_work_that_has_since_been_replaced_needs_confirming() {
    let scratch = shared();
    review(&scratch, &["away/Sam.share"], "t2\n\n");
    scratch.write("class/cy.md", rubric::with_plan(4, "A better plan.\n"));
    grade(&scratch, "q", "class", &[]);
    merge(&scratch);
    assert_eq!(column(&scratch, "status")[2], "cy=provisional");
}

#[test]
fn a_cancelled_share_frees_its_answers() {
    let scratch = shared();
    assert_eq!(scratch.run(&["share", "out", "--to", "sam", "--cancel"]).code, 0);
    assert!(
        review(&scratch, &["out"], "none\nnone\n").stdout.ends_with("Every mark is confirmed.\n")
    );
}

#[test]
fn the_wrong_file_changes_nothing() {
    let scratch = shared();
    scratch.run(&["grade", "q", "class", "--out", "other", "--allow-unconfined"]);
    let (file, grades) =
        (std::fs::read(scratch.path("away/Sam.share")).unwrap(), scratch.read("out/grades.csv"));
    scratch.write("cut.share", &file[..file.len() / 2]);
    for (command, cause) in [
        ("merge other away/Sam.share", "was not shared from other"),
        ("merge out other/gradebook.sqlite", "not a file that `grader share` wrote"),
        ("merge out away/notes.txt", "away/notes.txt"),
        ("merge out cut.share", "cut.share"),
        ("merge out none.share", "none.share"),
        ("share out --to Jo --out away/Sam.share", "already exists"),
        ("share out --to Jo --only 1", "nothing to share"),
        ("share out --to Jo --cancel", "no share"),
    ] {
        let run = scratch.run(&command.split(' ').collect::<Vec<_>>());
        assert!(run.code == 2 && run.stderr.contains(cause), "{command}: {run}");
    }
    assert!(std::fs::read(scratch.path("away/Sam.share")).unwrap() == file);
    assert_eq!(scratch.read("out/grades.csv"), grades);
}
