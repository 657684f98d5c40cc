//! Whose row a mark goes in, and who is left unsettled.

use super::*;

const CANVAS: &str = "Student,ID,Section,Quiz (7)\nPoints Possible,,,63\n";
const MOODLE: &str = "Identifier,Full name,Status,Group,Grade,Maximum grade,Grade can be changed\n";

/// The marks that go back to the LMS, in the sheet's order, and what `grade` said.
fn exported(scratch: &Scratch, lms: &str, flags: &[&str]) -> (String, String) {
    let graded = grade(scratch, "q", "class", &[&["--sheet", "sheet.csv"], flags].concat());
    let run = scratch.run(&["export", "out", "--to", lms, "--zero-missing", "--out", "-"]);
    assert_eq!((graded.code, run.code), (0, 0), "{graded}\n{run}");
    let marks = rows(&run.stdout).into_iter().skip(usize::from(lms == "canvas"));
    let marks = marks.map(|row| row.get("Grade").unwrap_or_else(|| &row["Quiz (7)"]).clone());
    (marks.collect::<Vec<_>>().join(","), graded.stdout)
}

#[test]
fn namesakes_are_unsettled_until_a_link_says_which_is_which() {
    let sheet = format!(
        "{CANVAS}\"Smith, John\",1,A,\n\"Smith, John\",2,A,\n\"Lee, Ann\",3,A,\n\"Roy, Di\",4,A,\n"
    );
    let scratch = quiz().with("sheet.csv", sheet);
    let scratch =
        scratch.with("class/John Smith.md", answers(5)).with("class/Ann Lee.md", answers(6));
    let (marks, said) = exported(&scratch, "canvas", &[]);
    assert_eq!(marks, ",,6,0");
    assert!(said.contains("Unsettled (2)") && said.contains("--link 'John Smith=2'"), "{said}");
    assert_eq!(exported(&scratch, "canvas", &["--link", "John Smith=Smith, John_2"]).0, "0,5,6,0");
    assert_eq!(exported(&scratch, "canvas", &[]).0, "0,5,6,0");
    assert_eq!(grade(&scratch, "q", "class", &["--link", "John Smith=1"]).code, 2);
    let moved = ["--link", "John Smith=none", "--link", "John Smith=1"];
    assert_eq!(exported(&scratch, "canvas", &moved).0, "5,0,6,0");
    scratch.write("class/John Smith.md", answers(7));
    assert_eq!(exported(&scratch, "canvas", &[]).0, ",,6,0");
}

#[test]
fn work_that_is_nobody_s_on_the_sheet_keeps_everyone_from_a_zero() {
    let scratch =
        quiz().with("sheet.csv", format!("{CANVAS}\"Lee, Ann\",3,A,\n\"Roy, Robert\",4,A,\n"));
    let scratch = scratch.with("class/Bob.md", answers(5)).with("class/Ann Lee.md", answers(6));
    assert_eq!(exported(&scratch, "canvas", &[]).0, "6,");
    assert_eq!(exported(&scratch, "canvas", &["--link", "Bob=none"]).0, "6,0");
}

#[test]
fn a_canvas_group_s_other_members_get_its_mark_or_none() {
    let sheet = format!("{CANVAS}\"Lee, Ann\",1,A,\n\"Kim, Bo\",2,A,\n\"Ng, Cy\",3,A,\n");
    let work = || quiz().with("class/leesteam_1_10_answers.md", answers(5));
    let scratch = work().with("sheet.csv", &sheet);
    assert_eq!(exported(&scratch, "canvas", &[]).0, "5,,");
    assert_eq!(exported(&scratch, "canvas", &["--link", "leesteam=2"]).0, "5,5,");
    assert_eq!(exported(&scratch, "canvas", &["--link", "leesteam=1"]).0, "5,5,0");
    assert!(set(&scratch, "Kim, Bo", "total=0").stderr.contains("is in a team"));
    std::fs::remove_dir_all(scratch.path("class")).unwrap();
    scratch.write("class/leesteam_2_11_answers.md", answers(6));
    assert_eq!(exported(&scratch, "canvas", &[]).0, "6,6,0");

    let grouped = sheet.replace("Section", "Section,Group").replace(",,63", ",,,63");
    let grouped = grouped.replace("3,A", "3,A,Other").replace(",A,\n", ",A,Lee's team,\n");
    assert_eq!(exported(&work().with("sheet.csv", grouped), "canvas", &[]).0, "5,5,0");
}

#[test]
fn moodle_s_default_group_is_linked_only_if_it_has_one_member() {
    let sheet = format!(
        "{MOODLE}Participant 7,Ann Lee,No submission,Blue,,63,Yes\nParticipant 8,Bo Kim,Submitted,Red,,63,Yes\n\
         Participant 9,Di Roy,Submitted,Default group,,63,Yes\n"
    );
    let marks = |sheet: &str| {
        let scratch = quiz().with("sheet.csv", sheet);
        scratch.write("class/Red_7_assignsubmission_file/answers.md", answers(5));
        scratch.write("class/Default group_assignsubmission_file/answers.md", answers(6));
        exported(&scratch, "moodle", &[]).0
    };
    assert_eq!(marks(&sheet), "0,5,6");
    assert_eq!(
        marks(&format!("{sheet}Participant 10,Em Sato,Submitted,Default group,,63,Yes\n")),
        "0,5,,"
    );
}

#[test]
fn a_participant_number_is_no_student_id() {
    let scratch = quiz().with("roster.csv", "id,name\n17,Ben Brown\n18,Zoe M. Adams\n");
    scratch.write("class/Zoe Adams_17_assignsubmission_file/answers.md", answers(5));
    grade(&scratch, "q", "class", &["--sheet", "roster.csv"]);
    assert_eq!(column(&scratch, "score"), ["17=", "18=", "Zoe Adams_17=5"]);
    assert_eq!(column(&scratch, "status")[..2], ["17=unsettled", "18=unsettled"]);
}

#[test]
fn a_name_without_its_middle_may_be_either_student_s() {
    let sheet =
        format!("{CANVAS}\"Smith, John\",1,A,\n\"Smith, John Paul\",2,A,\n\"Lee, Ann\",3,A,\n");
    let scratch = quiz().with("sheet.csv", sheet);
    let scratch =
        scratch.with("class/John Smith.md", answers(5)).with("class/Ann Lee.md", answers(6));
    assert_eq!(exported(&scratch, "canvas", &[]).0, ",,6");
    scratch.write("class/John Paul Smith.md", answers(7));
    assert_eq!(exported(&scratch, "canvas", &[]).0, "5,7,6");
    assert!(set(&scratch, "2", "total=8").stdout.starts_with("John Paul Smith"));
}

#[test]
fn canvas_work_under_a_number_that_is_not_on_the_sheet_keeps_its_namesake_from_a_zero() {
    let sheet = format!("{CANVAS}\"Lee, Ann\",1,A,\n\"Kim, Bo\",2,A,\n\"Ng, Cy\",3,A,\n");
    let scratch = quiz().with("sheet.csv", sheet).with("class/leeann_1_10_answers.md", answers(5));
    scratch.write("class/kimbo_77_11_answers.md", answers(6));
    assert_eq!(exported(&scratch, "canvas", &[]).0, "5,,0");
}

#[test]
fn a_repository_s_username_is_found_by_the_sheet_whatever_the_names_share() {
    let scratch = quiz().with("roster.csv", "username\nann-lee\nann-wu\nbob\nlee\n");
    let repositories = [
        ("early", "bob", 1),
        ("early", "lee", 2),
        ("late", "ann-lee", 3),
        ("late", "ann-wu", 4),
        ("last", "bob", 5),
    ];
    for (download, user, mark) in repositories {
        scratch.write(&format!("{download}/cs1-quiz-1-{user}/answers.md"), answers(mark));
    }
    for download in ["early", "late", "last"] {
        grade(&scratch, "q", download, &["--sheet", "roster.csv", "--from", "repositories"]);
    }
    assert_eq!(column(&scratch, "score"), ["ann-lee=3", "ann-wu=4", "bob=5", "lee=2"]);
}

#[test]
fn verbose_logs_the_files_the_links_and_the_commands() {
    let Some(scratch) = classroom() else { return };
    let scratch = scratch.with("class/ann/marks.py", RIGHT).with("class/ann/notes.pdf", "%PDF");
    let scratch =
        scratch.with("class/zed.py", RIGHT).with("roster.csv", "name,email\nAnn Lee,ann@x.org\n");
    let log = grade(&scratch, "x", "class", &["--sheet", "roster.csv", "--verbose"]).stderr;
    for line in [
        "ann: marks.py is chosen",
        "ann: notes.pdf is dropped, as it is a PDF",
        "ann is linked to ann@x.org (Ann Lee), by the start of the email address",
        "zed is linked to no row",
        "running, confined: ",
    ] {
        assert!(log.contains(line), "{line}: {log}");
    }
    assert_eq!(grade(&scratch, "x", "class", &[]).stderr, "");
}
