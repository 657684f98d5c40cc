//! The wrong download, the wrong exercise, and an exercise that its own solution fails.

use super::*;

fn canvas(scratch: &Scratch, folder: &str, first_upload: usize, students: &[&str], work: &str) {
    for (index, student) in students.iter().enumerate() {
        scratch.write(&format!("{folder}/{student}_{}_answers.md", first_upload + index), work);
    }
}

#[test]
fn another_assignment_s_download_is_stopped_and_the_right_one_puts_things_right() {
    let scratch = quiz();
    canvas(&scratch, "week1", 10, &["ann_1", "bo_2"], &answers(40));
    canvas(&scratch, "week2", 20, &["ann_1", "bo_2", "cy_3"], &answers(1));
    grade(&scratch, "q", "week1", &[]);
    let run = grade(&scratch, "q", "week2", &[]);
    assert!(run.code == 2 && run.stderr.contains("ann_1 from 40 to 1"), "{run}");
    assert_eq!(column(&scratch, "score"), ["ann_1=40", "bo_2=40"]);

    assert_eq!(grade(&scratch, "q", "week2", &["--force"]).code, 0);
    assert_eq!(column(&scratch, "score"), ["ann_1=1", "bo_2=1", "cy_3=1"]);
    let run = grade(&scratch, "q", "week1", &[]);
    assert!(run.stdout.contains("Removed from the class (1)\n  cy_3"), "{run}");
    assert_eq!(column(&scratch, "score"), ["ann_1=40", "bo_2=40"]);
}

#[test]
fn work_with_nothing_of_the_exercise_gets_no_mark_and_a_class_of_it_is_refused() {
    let Some(scratch) = classroom() else { return };
    let other = "def median(numbers):\n    return 0\n";
    let scratch = scratch.with("class/ann.py", other).with("class/bo.py", other);
    let run = grade(&scratch, "road", "class", &[]);
    assert!(run.code == 2 && run.stderr.contains("does not look like work on road"), "{run}");
    assert!(!scratch.path("out").exists());

    scratch.write("class/bo.py", read("exercises/road/python/stub/road.py"));
    assert_eq!(grade(&scratch, "road", "class", &[]).code, 1);
    assert_eq!(column(&scratch, "score"), ["ann=", "bo=0"]);
}

#[test]
fn an_exercise_that_its_own_solution_fails_marks_nobody() {
    let Some(scratch) = classroom() else { return };
    let manifest = "format = 1\nname = \"twice\"\nsignatures = [\"twice(n: int) -> int\"]\n[[part]]\nid = \"a\"\n\
        [[part.check]]\nid = \"a.typo\"\nclaim = \"It doubles.\"\nmarks = 1\ncases = [\"twice(2) -> 44\"]\n";
    let scratch = scratch.with("y/exercise.toml", manifest);
    for folder in ["y/python/stub", "y/python/solution", "class/ann"] {
        scratch.write(&format!("{folder}/twice.py"), "def twice(n):\n    return 2 * n\n");
    }
    let run = grade(&scratch, "y", "class", &[]);
    assert!(!scratch.path("out").exists());
    assert!(run.code == 3 && run.stderr.contains("own solution loses a.typo"), "{run}");
}

#[test]
fn of_a_teams_folder_only_this_assignment_s_newest_version_is_marked() {
    let scratch = quiz();
    for (folder, mark) in [("Quiz/Version 9", 1), ("Quiz/Version 10", 2), ("Essay/Version 11", 3)] {
        for student in ["Ann", "Bo"] {
            scratch.write(
                &format!("class/Submitted files/{student}/{folder}/answers.md"),
                answers(mark),
            );
        }
    }
    grade(&scratch, "q", "class", &[]);
    assert_eq!(column(&scratch, "score"), ["Ann=2", "Bo=2"]);
}

#[test]
fn a_few_students_older_work_is_taken_only_by_force() {
    let scratch = quiz();
    canvas(&scratch, "week1", 10, &["ann_1", "bo_2", "cy_3"], &answers(40));
    canvas(&scratch, "week2", 20, &["ann_1"], &answers(20));
    grade(&scratch, "q", "week1", &[]);
    grade(&scratch, "q", "week2", &[]);
    assert!(grade(&scratch, "q", "week1", &[]).stdout.contains("`--force`"));
    assert_eq!(column(&scratch, "score")[0], "ann_1=20");
    grade(&scratch, "q", "week1", &["--force"]);
    assert_eq!(column(&scratch, "score")[0], "ann_1=40");
}

#[test]
fn model_answers_that_lose_marks_stop_a_class_of_written_work() {
    let scratch =
        quiz().with("class/ann.md", answers(5)).with("q/solution/answers.md", answers(62));
    let run = grade(&scratch, "q", "class", &[]);
    assert!(run.code == 3 && run.stderr.contains("loses 1.word"), "{run}");
    scratch.write("q/solution/answers.md", answers(63));
    assert_eq!(grade(&scratch, "q", "class", &[]).code, 0);
}
