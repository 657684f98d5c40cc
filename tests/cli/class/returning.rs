//! Feedback that goes back through the LMS, and several gradebooks in one sheet.

use std::io::read_to_string;

use super::*;

pub fn unzipped(scratch: &Scratch, path: &str) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(scratch.path(path)).unwrap()).unwrap();
    let entries = (0..zip.len()).map(|index| {
        let entry = zip.by_index(index).unwrap();
        (entry.name().unwrap().into_owned(), read_to_string(entry).unwrap())
    });
    entries.collect()
}

#[test]
fn canvas_gets_text_named_by_the_user_and_their_upload() {
    let typed = format!("<p>{}</p>", answers(3).replace('\n', "<br>"));
    let scratch = quiz()
        .with("c/lee_2_LATE_101_5001_answers.md", answers(1))
        .with("c/anon_x7Qp2_5002_answers.md", answers(2))
        .with("c/ng_103_text.html", typed);
    scratch.edit("q/exercise.toml", "id = \"6.word\"", "id = \"6.word\"\nhidden = true");
    grade(&scratch, "q", "c", &[]);
    set(&scratch, "101", "2=1.5");
    let run = scratch.run(&["export", "out", "--to", "feedback", "--for", "canvas"]);
    assert!(run.stdout.contains("Left out (2)\n  anon_x7Qp2\n    Canvas hid their name."), "{run}");
    let files = unzipped(&scratch, "out/canvas-feedback.zip");
    let name = "lee-2_101_5001_feedback.txt";
    assert!(files.keys().eq([name]) && run.stdout.contains("  ng_103: "), "{files:?}");
    assert!(!files[name].contains("6.word"));
    insta::assert_snapshot!(files[name]);
    let run = scratch.run(&["export", "out", "--to", "feedback", "--for", "moodle"]);
    assert!(run.code == 2 && run.stderr.contains("not from a Moodle download"), "{run}");
}

#[test]
fn moodle_gets_pages_and_comments_that_keep_a_teachers_own() {
    let sheet = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Feedback comments\n\
        Participant 7,Ann O_Neil,Submitted for grading,,63.00,Yes,\n\
        Participant 8,Bo Kim,Submitted for grading,,63.00,Yes,See me.\n";
    let scratch = quiz()
        .with("sheet.csv", sheet)
        .with("m/Ann O_Neil_7_assignsubmission_file/answers.md", answers(1))
        .with("m/Bo Kim_8_assignsubmission_file/answers.md", answers(2));
    grade(&scratch, "q", "m", &["--sheet", "sheet.csv"]);
    scratch.run(&["review", "out", "--set", "7", "2=2", "--reason", "Use <b>; =1"]);
    scratch.run(&["export", "out", "--to", "feedback", "--for", "moodle"]);
    let files = unzipped(&scratch, "out/moodle-feedback.zip");
    assert!(files["Ann O-Neil_7_assignsubmission_file_feedback.html"].contains("Use &lt;b&gt;"));
    assert!(files["Bo Kim_8_assignsubmission_file_feedback.html"].contains("Bo Kim"));

    let comments = |sheet: &str, flag: &str| -> Vec<String> {
        let run =
            scratch.run(&["export", "out", "--to", "moodle", "--sheet", sheet, flag, "--out", "-"]);
        rows(&run.stdout).iter().map(|row| row["Feedback comments"].clone()).collect()
    };
    assert_eq!(comments("sheet.csv", "--zero-missing"), ["", "See me."]);
    let first = comments("sheet.csv", "--comments");
    assert!(first[0].starts_with("<p>quiz: 3/63</p><p>1 (1/1)</p>"), "{first:?}");
    assert!(
        first[0].contains("Use &lt;b&gt;;<span></span> =1") && first[1] == "See me.",
        "{first:?}"
    );

    scratch.run(&["export", "out", "--to", "moodle", "--comments", "--out", "sent.csv"]);
    set(&scratch, "7", "3=4");
    assert!(comments("sent.csv", "--comments")[0].starts_with("<p>quiz: 7/63"));
}

#[test]
fn several_gradebooks_fill_a_column_each() {
    let sheet = "Student,ID,SIS User ID,Section,Week 1 (7),Essay (8),Week 2 (9)\nPoints Possible,,,,63,5,126\n\
        \"Lee, Ann\",101,,A,,4,\n\"Kim, Bo\",102,,A,,3,\n";
    let scratch = quiz()
        .with("sheet.csv", sheet)
        .with("one/leeann_101_1_answers.md", answers(1))
        .with("one/kimbo_102_2_answers.md", answers(2))
        .with("two/kimbo_102_3_answers.md", answers(3));
    grade(&scratch, "q", "one", &[]);
    scratch.run(&["grade", "q", "two", "--out", "later", "--allow-unconfined"]);
    let export = |second: &str| {
        let both = ["export", "out", "later", "--to", "canvas", "--sheet", "sheet.csv"];
        scratch.run(&[&both[..], &["--column", "Week 1", "--column", second]].concat())
    };
    assert!(export("Week 1").stderr.contains("would both fill"));
    assert_eq!(export("Week 2").code, 0);
    assert_eq!(
        scratch.read("out/canvas.csv"),
        "Student,ID,SIS User ID,Section,Week 1 (7),Week 2 (9)\nPoints Possible,,,,63,126\n\
         \"Lee, Ann\",101,,A,1,\n\"Kim, Bo\",102,,A,2,6\n"
    );
}
