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
    set(&scratch, "4", "late=1");
    assert_eq!(scores(&[]), "5 5 5 4");
    set(&scratch, "4", "penalty=0.5");
    assert_eq!(scores(&[]), "5 5 5 3.5");
    set(&scratch, "4", "penalty=auto");
    assert_eq!(scores(&[]), "5 5 5 4");
    set(&scratch, "4", "late=auto");
    assert_eq!(scores(&["--deadline", "none"]), "5 5 5 5");
}

#[test]
fn a_late_flag_alone_needs_a_decision_once_there_is_a_penalty() {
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
    assert!(run.stdout.contains("Due Wednesday 1 January 2020, 12:00:00 UTC."), "{run}");
    assert_eq!(column(&scratch, "status"), ["ann_1=provisional", "bo_2=marked"]);
    assert_eq!(scratch.run(&["export", "out", "--to", "canvas"]).code, 2);
    Run::of(&mut scratch.command(&["review", "out"]), "2d\n");
    assert_eq!(column(&scratch, "score"), ["ann_1=3", "bo_2=5"]);
    assert_eq!(scratch.run(&["export", "out", "--to", "canvas"]).code, 0);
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

const DUE: [&str; 4] = ["--deadline", "27 March 2026 5pm Europe/London", "--late-penalty", "1"];

#[test]
fn moodle_s_extensions_and_overrides_count_in_any_language_and_a_draft_needs_a_decision() {
    let english = r#"Identifier,Full name,Status,Allow submissions from,Due date,Cut-off date,Grade,Maximum grade,Grade can be changed,Last modified (submission),Last modified (grade)
Participant 1,Ann,"Submitted for grading - Extension granted until: Monday, 30 March 2026, 5:00 PM",,"Friday, 27 March 2026, 5:00 PM",,,4.00,Yes,"Monday, 30 March 2026, 9:00 AM",-
Participant 2,Bo,Submitted for grading,,"Sunday, 29 March 2026, 5:00 PM",,,4.00,Yes,"Monday, 30 March 2026, 9:00 AM",-
Participant 3,Cy,Draft (not submitted),,"Friday, 27 March 2026, 5:00 PM",,,4.00,Yes,"Friday, 27 March 2026, 9:00 AM",-
Participant 4,Di,Submitted for grading - 2 days 15 hours late,,"Friday, 27 March 2026, 5:00 PM",,,4.00,Yes,"Monday, 30 March 2026, 9:00 AM",-
"#;
    let german = "ID;Vollständiger Name;Status;Abgabebeginn;Fälligkeitsdatum;Letzte Abgabemöglichkeit;Bewertung;Bestwertung;Bewertung kann geändert werden;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung)
Teilnehmer/in1;Ann;Zur Bewertung abgegeben - Verlängerung bis: Montag, 30. März 2026, 17:00;;Freitag, 27. März 2026, 17:00;;;4,00;Ja;Montag, 30. März 2026, 09:00;-
Teilnehmer/in2;Bo;Zur Bewertung abgegeben;;Sonntag, 29. März 2026, 17:00;;;4,00;Ja;Montag, 30. März 2026, 09:00;-
Teilnehmer/in3;Cy;Entwurf (nicht abgegeben);;Freitag, 27. März 2026, 17:00;;;4,00;Ja;Freitag, 27. März 2026, 09:00;-
Teilnehmer/in4;Di;Zur Bewertung abgegeben;;Freitag, 27. März 2026, 17:00;;;4,00;Ja;Montag, 30. März 2026, 09:00;-
";
    for sheet in [english, german] {
        let scratch = quiz().with("sheet.csv", sheet);
        for name in ["Ann_1", "Bo_2", "Cy_3", "Di_4"] {
            scratch.write(&format!("class/{name}_assignsubmission_file/answers.md"), answers(4));
        }
        let run = grade(&scratch, "q", "class", &[&DUE[..], &["--sheet", "sheet.csv"]].concat());
        assert!(run.stdout.contains("Ann_1: until Monday 30 March 2026, 17:00:00 BST"), "{run}");
        assert_eq!(column(&scratch, "score"), ["Ann_1=4", "Bo_2=3", "Cy_3=4", "Di_4=1"]);
        assert_eq!(scratch.run(&["export", "out", "--to", "moodle"]).code, 2);
        set(&scratch, "Cy", "draft=accept");
        assert_eq!(scratch.run(&["export", "out", "--to", "moodle"]).code, 0);
    }
}

#[test]
fn an_extension_that_would_do_nothing_is_refused() {
    let scratch = quiz().with("class/ann.md", answers(4));
    for (when, why) in
        [("30 March 5pm", "no year"), ("30 March 2025 5pm", "not after the deadline")]
    {
        let extension = format!("ann={when}");
        let run = grade(&scratch, "q", "class", &[&DUE[..], &["--extension", &extension]].concat());
        assert!(run.code == 2 && run.stderr.contains(why), "{run}");
    }
}

#[test]
fn a_repository_is_marked_at_the_commit_whose_time_is_used() {
    let scratch = quiz();
    for (user, time) in [("ann", "2026-03-27T10:00:00Z"), ("bo", "2026-03-28T10:00:00Z")] {
        let folder = format!("class/cs1-quiz-{user}");
        scratch.write(&format!("{folder}/answers.md"), answers(4));
        scratch.write(&format!("{folder}/.gitattributes"), "* export-ignore\n");
        for arguments in ["init", "add .", "-c user.name=a -c user.email=a@x.org commit -m a"] {
            let mut git = std::process::Command::new("git");
            git.args(arguments.split(' ')).env("GIT_COMMITTER_DATE", time);
            assert_eq!(Run::of(git.current_dir(scratch.path(&folder)), "").code, 0);
        }
    }
    scratch.write("class/cs1-quiz-ann/answers.md", answers(63));
    let run = grade(&scratch, "q", "class", &DUE);
    assert_eq!(column(&scratch, "score"), ["ann=4", "bo=3"], "{run}");
    assert!(run.stdout.contains("(1)\n  ann: changes that were not committed\n"), "{run}");
}
