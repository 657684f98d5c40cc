//! Downloads and sheets from Blackboard, Brightspace, Schoology, Teams and Google Classroom.

use super::*;

const BLACKBOARD: &str = "\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Student ID\"\t\"Total [Total Pts: up to 131 Score] |1\"\t\"Essay [Total Pts: 5 Score] |2\"\t\"quiz [Total Pts: 126 Score] |3\"
Lee\tAnn\ta_lee\t9001\t4\t4\tNeeds Grading
Lee\tAnn\t9001\t9002\t\t\tNeeds Grading(8.00)
Ng\tCy\tcng@example.edu\t9003\t\t\tIn Progress
";

fn receipt(who: &str, time: &str, typed: &str) -> String {
    format!(
        "Name: {who}\r\nAssignment: Week_1\r\nDate Submitted: {time}\r\n\r\n\
         Submission Field:\r\n{typed}\r\n\r\nComments:\r\nNone.\r\n\r\nFiles:\r\n"
    )
}

fn blackboard(zone: &str) -> Scratch {
    let scratch = quiz().with("sheet.xls", BLACKBOARD);
    let name = |user: &str, time: &str, end: &str| {
        format!("bb/Week_1_{user}_attempt_2026-03-{time}-00-00{end}")
    };
    let nothing = "There is no student submission text data for this assignment.";
    let typed = format!("<p>{}</p>", answers(5).replace('\n', "<br>"));
    for (user, who, day, hour, mark) in [
        ("a_lee", "Ann Lee", 26, 10, Some(63)),
        ("a_lee", "Ann Lee", 27, 16, Some(20)),
        ("9001", "Ann Lee", 27, 14, Some(30)),
        ("cng@example.edu", "Cy Ng", 27, 14, None),
    ] {
        let (stamp, time) =
            (format!("{day}-{hour}"), format!("March {day}, 2026 {hour}:00:00 {zone}"));
        let text = receipt(&format!("{who} ({user})"), &time, mark.map_or(&*typed, |_| nothing));
        scratch.write(&name(user, &stamp, ".txt"), text);
        if let Some(mark) = mark {
            scratch.write(&name(user, &stamp, "_answers.md"), answers(mark));
        }
    }
    scratch
}

#[test]
fn blackboards_latest_attempt_goes_in_its_usernames_row() {
    let scratch = blackboard("EDT");
    let run = grade(&scratch, "q", "bb", &["--sheet", "sheet.xls"]);
    assert!(run.code == 0 && run.stdout.contains("--to blackboard"), "{run}");
    assert!(!run.stdout.contains("without some of their files"), "{run}");
    assert_eq!(column(&scratch, "score"), ["9001=30", "a_lee=20", "cng@example.edu=5"]);
    let run = scratch.run(&["export", "out", "--to", "blackboard"]);
    assert!(run.stdout.contains("the sheet has 8.00 already"), "{run}");
    assert_eq!(
        scratch.read("out/blackboard.csv"),
        "Last Name,First Name,Username,Student ID,quiz [Total Pts: 126 Score] |3\n\
         Lee,Ann,a_lee,9001,40\nLee,Ann,9001,9002,Needs Grading(8.00)\nNg,Cy,cng@example.edu,9003,10\n"
    );
}

#[test]
fn blackboards_zone_counts_and_an_ambiguous_one_must_be_the_deadlines() {
    let late = ["9001=0", "a_lee=1", "cng@example.edu=0"];
    let scratch = blackboard("EDT");
    grade(&scratch, "q", "bb", &["--deadline", "2026-03-27 19:00 Europe/London"]);
    assert_eq!(column(&scratch, "days_late"), late);

    let scratch = blackboard("CST");
    let run = grade(&scratch, "q", "bb", &["--deadline", "2026-03-27 15:00 UTC"]);
    assert!(run.code == 2 && run.stderr.contains("several meanings"), "{run}");
    grade(&scratch, "q", "bb", &["--deadline", "2026-03-27 15:00 Asia/Shanghai"]);
    assert_eq!(column(&scratch, "days_late"), late);
}

#[test]
fn brightspaces_latest_submission_is_matched_by_name_or_id_and_namesakes_are_not_guessed() {
    let sheet = "OrgDefinedId,Username,Last Name,First Name,Essay Points Grade <Numeric MaxPoints:5>,\
        quiz Points Grade <Numeric MaxPoints:63 Weight:5>,End-of-Line Indicator\n\
        #9001,#al,Lee,Ann,1,,#\n#9002,#bk,Kim,Bo,2,,#\n#9003,#bk2,Kim,Bo,3,,#\n#9004,#bk3,Kim,Bo,,,#\n";
    let scratch = quiz().with("sheet.csv", sheet).with_zip(
        "d2l.zip",
        &[
            ("index.html", "<p>All</p>"),
            ("9002-5 - Ann Lee - Mar 27, 2026 1000 AM - answers.md", &answers(63)),
            ("9002-5 - Ann Lee - Mar 27, 2026 400 PM - answers.md", &answers(20)),
            ("13-5 - Bo Kim - Mar 26, 2026 900 AM - extra.md", "More"),
            ("12-5 - Bo Kim - bk2 - 27 March 2026 1400/answers.md", &answers(30)),
            ("13-5 - Bo Kim - Mar 27, 2026 1205 AM - answers.md", &answers(40)),
        ],
    );
    let flags = ["--sheet", "sheet.csv", "--deadline", "2026-03-27 15:00 America/Toronto"];
    let run = grade(&scratch, "q", "d2l.zip", &flags);
    assert!(run.stdout.contains("Late (1)\n  Ann Lee_9002"), "{run}");
    assert!(run.stdout.contains("without some of their files (1)\n  Bo Kim_13"), "{run}");
    scratch.run(&["export", "out", "--to", "brightspace", "--zero-missing"]);
    assert_eq!(
        scratch.read("out/brightspace.csv"),
        "OrgDefinedId,Username,Last Name,First Name,quiz Points Grade <Numeric MaxPoints:63 Weight:5>,\
         End-of-Line Indicator\n#9001,#al,Lee,Ann,20,#\n#9002,#bk,Kim,Bo,,#\n#9003,#bk2,Kim,Bo,30,#\n#9004,#bk3,Kim,Bo,,#\n"
    );
}

#[test]
fn schoologys_highest_revision_counts_and_its_id_tells_namesakes_apart() {
    let scratch = quiz()
        .with("sheet.csv", "First Name,Last Name,Unique User ID\nAnn,Lee,s1\nAnn,Lee,s2\n")
        .with("s/Lee, Ann - s1/Revision 9 - On time/answers.md", answers(63))
        .with("s/Lee, Ann - s1/Revision 10 - Late/answers.md", answers(7));
    let run = grade(&scratch, "q", "s", &["--sheet", "sheet.csv"]);
    assert!(run.stdout.contains("Flagged as late"), "{run}");
    assert_eq!(column(&scratch, "score"), ["Lee, Ann - s1=7", "s2="]);
}

#[test]
fn only_what_was_submitted_to_teams_is_marked() {
    let scratch = quiz()
        .with("t/Submitted files/Ann Lee/quiz/Version 1/answers.md", answers(1))
        .with("t/Submitted files/Ann Lee/quiz/Version 2/answers.md", answers(2))
        .with("t/Submitted files/Ann Lee/Essay/Version 3/answers.md", answers(3))
        .with("t/Working files/Ann Lee/quiz/answers.md", answers(4));
    grade(&scratch, "q", "t", &[]);
    assert_eq!(column(&scratch, "score"), ["Ann Lee=2"]);
}

#[test]
fn a_canvas_quizs_uploads_are_matched_by_number_even_after_a_digit_in_the_name() {
    let sheet = "Student,ID,SIS User ID,Section,quiz (7)\nPoints Possible,,,,63\n\
        \"Lee, Ann\",101,,A,\n\"Kim, Bo 2\",102,,A,\n";
    let scratch = quiz()
        .with("sheet.csv", sheet)
        .with("c/lee_ann101_question_77_5001_answers.md", answers(1))
        .with("c/kim_bo_2102_question_77_5002_answers.md", answers(2));
    grade(&scratch, "q", "c", &["--sheet", "sheet.csv"]);
    assert_eq!(column(&scratch, "score"), ["kim_bo_2_102=2", "lee_ann_101=1"]);
}

#[test]
fn a_google_upload_with_no_owner_is_given_to_nobody() {
    let Some(scratch) = classroom() else { return };
    let sheet = "Last Name,First Name,Email Address,Marks\nDate,,,27-Mar-26\nPoints,,,10\n\
        Lee,Ann,al@example.edu,\nKim,Bo,bk@example.edu,\n";
    let scratch =
        scratch.with("sheet.csv", sheet).with("g/marks.py", WRONG).with("g/marks(1).py", WRONG);
    let run = grade(&scratch, "x", "g", &[]);
    assert!(run.code == 2 && run.stderr.contains("whose each file is"), "{run}");
    scratch.write("g/Ann Lee - marks.py", RIGHT);
    grade(&scratch, "x", "g", &["--sheet", "sheet.csv"]);
    assert_eq!(column(&scratch, "email")[0], "Ann Lee - marks=al@example.edu");
    assert_eq!(
        column(&scratch, "status")[1..],
        ["bk@example.edu=unsettled", "marks=marked", "marks(1)=marked"]
    );
}

#[test]
fn a_workbook_is_read_as_its_first_sheet_with_its_numbers_and_times() {
    let text =
        |at: &str, text: &str| format!("<c r=\"{at}\" t=\"inlineStr\"><is><t>{text}</t></is></c>");
    let sheet = format!(
        "<worksheet><sheetData><row r=\"2\">{}{}{}</row><row r=\"3\">{}\
         <c r=\"B3\"><v>20260001234</v></c><c r=\"C3\" s=\"1\"><v>46108.75</v></c></row></sheetData></worksheet>",
        text("A2", "Name"),
        text("B2", "ID"),
        text("C2", "Submitted"),
        text("A3", "Zoë Lee"),
    );
    let relation = |kind: &str, target: &str| {
        format!(
            "<Relationships><Relationship Id=\"r1\" Target=\"{target}\" \
             Type=\"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}\"/></Relationships>"
        )
    };
    let scratch = quiz().with("c/20260001234/answers.md", answers(9)).with_zip(
        "roster.xlsx",
        &[
            ("_rels/.rels", &relation("officeDocument", "xl/workbook.xml")),
            ("xl/workbook.xml", "<workbook><sheets><sheet name=\"A\" sheetId=\"1\" r:id=\"r1\"/></sheets></workbook>"),
            ("xl/_rels/workbook.xml.rels", &relation("worksheet", "worksheets/sheet1.xml")),
            ("xl/styles.xml", "<styleSheet><cellXfs><xf numFmtId=\"0\"/><xf numFmtId=\"22\"/></cellXfs></styleSheet>"),
            ("xl/worksheets/sheet1.xml", &sheet),
        ],
    );
    let run = grade(
        &scratch,
        "q",
        "c",
        &["--sheet", "roster.xlsx", "--deadline", "2026-03-27 17:00 UTC"],
    );
    assert!(run.stdout.contains("18:00:00"), "{run}");
    assert_eq!(column(&scratch, "name"), ["20260001234=Zoë Lee"]);
}
