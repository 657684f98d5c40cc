//! Hand-ins with the same files.

use super::*;

#[test]
fn identical_hand_ins_are_marked_once_and_each_student_gets_the_result() {
    let Some(scratch) = classroom() else { return };
    for (student, code) in [("a", RIGHT), ("b", WRONG), ("c", RIGHT), ("d", WRONG), ("e", RIGHT)] {
        scratch.write(&format!("class/{student}/marks.py"), code);
    }
    scratch.write("class/f/marks.py", nearly());
    let run = grade(&scratch, "x", "class", &["--verbose", "--jobs", "2"]);
    assert_eq!(column(&scratch, "score"), ["a=5", "b=0", "c=5", "d=0", "e=5", "f=4"]);
    // The solution is built as work to mark and as the source of the expected results.
    assert_eq!(run.stderr.matches("built as Python").count(), 2 + 3, "{run}");

    set(&scratch, "c", "total=1");
    scratch.write("class/a/marks.py", WRONG);
    grade(&scratch, "x", "class", &[]);
    assert_eq!(column(&scratch, "score"), ["a=0", "b=0", "c=1", "d=0", "e=5", "f=4"]);
    let shown = scratch.run(&["show", "out", "d"]);
    assert!(shown.stdout.contains("Highest: 0"), "{shown}");
}
