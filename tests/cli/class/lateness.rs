//! Deadlines, penalties and extensions.

use super::*;

#[test]
fn lateness_follows_the_calendar_and_is_worked_out_again_when_the_deadline_moves() {
    let Some(scratch) = classroom() else { return };
    // The clocks go forward in the night between the 28th and the 29th.
    let times = [
        (1, "Saturday, 28 March 2026, 5:00 PM"),
        (2, "Sunday, 29 March 2026, 5:00 PM"),
        (3, "Sunday, 29 March 2026, 5:01 PM"),
        (4, "Friday, 1 May 2026, 9:00 AM"),
    ];
    let mut sheet = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade)\n".to_owned();
    for (id, time) in times {
        scratch.write(&format!("class/S_{id}_assignsubmission_file/marks.py"), RIGHT);
        sheet += &format!("Participant {id},S,Submitted,,5.00,Yes,\"{time}\",-\n");
    }
    scratch.write("sheet.csv", sheet);
    let scores = |flags: &[&str]| {
        let run = grade(&scratch, "x", "class", flags);
        assert_eq!(run.code, 0, "{run}");
        rows(&scratch.read("out/grades.csv"))
            .iter()
            .map(|row| row["score"].clone())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(scores(&["--sheet", "sheet.csv"]), "5 5 5 5");
    assert_eq!(scores(&["--deadline", "2026-03-28 17:00 Europe/London"]), "5 5 5 5");
    assert_eq!(scores(&["--late-penalty", "10%"]), "5 4.5 4 0");
    assert_eq!(
        scores(&["--extension", "3=1d", "--extension", "S_4=2026-04-30 09:00"]),
        "5 4.5 4.5 4.5"
    );
    assert_eq!(
        scores(&["--deadline", "2026-03-29 17:00 Europe/London", "--extension", "4=none"]),
        "5 5 5 0"
    );
    set(&scratch, "4", "penalty=1");
    assert_eq!(scores(&[]), "5 5 5 4");
    set(&scratch, "4", "penalty=auto");
    assert_eq!(scores(&["--deadline", "none"]), "5 5 5 5");
}

#[test]
fn a_late_flag_alone_costs_nothing() {
    let Some(scratch) = classroom() else { return };
    let scratch =
        scratch.with("class/ann_late_1_10_marks.py", RIGHT).with("class/bo_2_11_marks.py", RIGHT);
    let run = grade(
        &scratch,
        "x",
        "class",
        &["--deadline", "2020-01-01 12:00 UTC", "--late-penalty", "1"],
    );
    assert_eq!(column(&scratch, "score"), ["ann_1=5", "bo_2=5"]);
    assert!(
        run.stdout.contains("Late (1)\n  ann_1: Flagged as late by the LMS. Nothing is deducted."),
        "{run}"
    );
}

#[test]
fn a_time_that_could_be_two_is_refused_and_changes_nothing() {
    let Some(scratch) = classroom() else { return };
    let scratch = scratch
        .with("class/ann.py", RIGHT)
        .with("roster.csv", "student,submitted,extension\nann,03/04/2026 10:00,\nbo,,\n");
    let flags =
        ["--sheet", "roster.csv", "--deadline", "2026-03-02 12:00 +01:00", "--late-penalty", "1"];
    let run = grade(&scratch, "x", "class", &flags);
    assert!(
        run.code == 2
            && run
                .stderr
                .contains("roster.csv:2: `03/04/2026 10:00` could have the day or the month first"),
        "{run}"
    );
    scratch.write(
        "roster.csv",
        "student,submitted,extension\nann,03/04/2026 10:00,1\nbo,03/14/2026 10:00,\n",
    );
    grade(&scratch, "x", "class", &flags);
    assert_eq!(column(&scratch, "score"), ["ann=4", "bo="]);
}
