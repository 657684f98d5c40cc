//! Checks that a person marks against a rubric.

use insta::assert_snapshot;

use super::returning::unzipped;
use super::*;

pub const PLAN: &str = "Read the marks.\nSort them.\nPrint the last.\n";

/// The quiz, with a seventh part that is marked by hand out of 4.
pub fn quiz_with_plan() -> Scratch {
    let scratch = quiz();
    scratch
        .write("q/exercise.toml", scratch.read("q/exercise.toml") + &read("fixtures/rubric.toml"));
    scratch
}

pub fn with_plan(mark: usize, plan: &str) -> String {
    format!("{}## 7\n{plan}", answers(mark))
}

/// Ann and Bo have the same plan. Their automatic marks are 1, 2 and 4.
pub fn marked() -> Scratch {
    let scratch = quiz_with_plan()
        .with("class/ann.md", with_plan(1, PLAN))
        .with("class/bo.md", with_plan(2, PLAN))
        .with("class/cy.md", with_plan(4, "Do it <b>well</b>.\n"));
    assert_eq!(grade(&scratch, "q", "class", &[]).code, 0);
    scratch
}

pub fn review(scratch: &Scratch, arguments: &[&str], typed: &str) -> Run {
    let run = Run::of(&mut scratch.command(&[&["review"], arguments].concat()), typed);
    assert_eq!(run.code, 0, "{run}");
    run
}

#[test]
fn a_student_is_told_what_awaits_a_person_and_a_handout_has_no_rubric() {
    let scratch = quiz_with_plan().with("answers.md", with_plan(63, PLAN));
    let run = scratch.run(&["check", "q", "answers.md"]);
    assert!(run.code == 0 && run.stdout.contains("4 more marks await a person"), "{run}");
    let report = scratch.json(&["check", "q", "answers.md"]);
    assert_eq!(
        (report["max"].as_f64(), &report["by_hand"][0]["id"]),
        (Some(63.0), &"7.plan".into())
    );
    scratch.write("q/text/solution/answers.md", with_plan(63, PLAN));
    scratch.write(
        "q/exercise.toml",
        format!("reveal = \"always\"\n{}", scratch.read("q/exercise.toml")),
    );
    let packaged = scratch.run(&["package", "q", "--for", "students", "--out", "handout"]);
    assert_eq!(packaged.code, 0, "{packaged}");
    assert!(!scratch.read("handout/exercise.toml").contains("Skips a step"));
    assert_eq!(scratch.run(&["check", "handout", "answers.md"]).stdout, run.stdout);
}

#[test]
fn an_unmarked_check_is_never_exported_as_a_zero() {
    let sheet = "Student,ID,SIS User ID,Section,quiz (7)\nPoints Possible,,,,67\nann,1,,A,\nbo,2,,A,\ncy,3,,A,\n";
    let scratch = marked().with("sheet.csv", sheet);
    review(&scratch, &["out"], "\nt1\nq\n");
    assert_eq!(column(&scratch, "status"), ["ann=marked", "bo=marked", "cy=provisional"]);
    assert_eq!(column(&scratch, "part 7"), ["ann=3", "bo=3", "cy="]);
    assert!(set(&scratch, "cy", "total=accept").stderr.contains("7.plan has no mark yet"));

    let export = ["export", "out", "--to", "canvas", "--sheet", "sheet.csv", "--out", "-"];
    assert_eq!(scratch.run(&export).code, 2);
    let run = scratch.run(&[&export[..], &["--accept-provisional", "--zero-missing"]].concat());
    assert!(run.stdout.ends_with("ann,1,,A,4\nbo,2,,A,5\ncy,3,,A,\n"), "{run}");
    scratch.run(&["export", "out", "--to", "feedback", "--accept-provisional"]);
    assert!(scratch.read("out/feedback/cy.html").contains("4 marks await a person."));
}

#[test]
fn the_terminal_ticks_items_and_comments_on_lines() {
    let scratch = marked();
    let typed = "\nt9\nt1 t2\nt2\nl 9 No.\nl 2 Why sort?\nc Oops.\nx2\ni Too short=1\ni Too short=-0.5\nt4\n\nnone\n";
    assert_snapshot!(review(&scratch, &["out", "--as", "Kit"], typed));
    assert_eq!(column(&scratch, "score"), ["ann=3.5", "bo=4.5", "cy=8"]);
    let history = scratch.run(&["show", "out", "bo"]).stdout;
    assert!(history.contains("for skips-a-step and too-short (by Kit)"), "{history}");
}

#[test]
fn everyone_who_has_an_item_follows_its_weight() {
    let scratch = marked();
    set(&scratch, "ann", "7=skips-a-step+vague");
    set(&scratch, "bo", "7=3");
    set(&scratch, "cy", "7=considers-no-marks");
    assert_eq!(column(&scratch, "part 7"), ["ann=1", "bo=3", "cy=5"]);
    let run = review(&scratch, &["out", "--item", "7.plan", "vague=-0.5"], "");
    assert!(run.stdout.contains("That moves 1 mark."), "{run}");
    grade(&scratch, "q", "class", &["--regrade"]);
    assert_eq!(column(&scratch, "part 7"), ["ann=2.5", "bo=3", "cy=5"]);

    // A later edit of the manifest wins, and needs no confirming either.
    scratch.edit("q/exercise.toml", "marks = -2", "marks = -9");
    grade(&scratch, "q", "class", &[]);
    assert_eq!(column(&scratch, "part 7")[0], "ann=0");
    assert_eq!(column(&scratch, "status")[0], "ann=marked");

    scratch.edit("q/exercise.toml", "Skips a step", "Leaves a step out");
    grade(&scratch, "q", "class", &[]);
    assert_eq!(column(&scratch, "status"), ["ann=provisional", "bo=marked", "cy=marked"]);
    assert!(review(&scratch, &["out"], "q\n").stdout.contains("An item has left the rubric"));
}

#[test]
fn a_bonus_can_take_the_total_above_the_maximum() {
    let scratch = quiz_with_plan().with("class/ann.md", with_plan(63, PLAN));
    grade(&scratch, "q", "class", &[]);
    set(&scratch, "ann", "7=considers-no-marks");
    set(&scratch, "ann", "bonus=2");
    assert_eq!([column(&scratch, "score"), column(&scratch, "max")], [["ann=70"], ["ann=67"]]);
}

#[test]
fn feedback_in_every_form_has_the_items_and_the_line_comments_as_text() {
    let sheet = "Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments\nParticipant 7,Ann Lee,Submitted for grading,,67.00,\n";
    let work = with_plan(1, "Read <i>it</i>.\n");
    let typed = "t1\nl 1 Use <script>x</script>.\n\n";
    let has_all = |text: &str, tags: [&str; 2]| {
        let wanted = ["Skips a step", "line 1 of the answer", tags[0], tags[1]];
        assert!(wanted.iter().all(|own| text.contains(own)) && !text.contains("vague"), "{text}");
    };
    let scratch = quiz_with_plan().with("c/lee_101_5001_answers.md", &work);
    grade(&scratch, "q", "c", &[]);
    review(&scratch, &["out"], typed);
    scratch.run(&["export", "out", "--to", "feedback", "--for", "canvas"]);
    has_all(
        &unzipped(&scratch, "out/canvas-feedback.zip")["lee_101_5001_feedback.txt"],
        ["<i>", "<script>"],
    );

    let scratch = quiz_with_plan()
        .with("sheet.csv", sheet)
        .with("m/Ann Lee_7_assignsubmission_file/answers.md", &work);
    grade(&scratch, "q", "m", &["--sheet", "sheet.csv"]);
    review(&scratch, &["out"], typed);
    scratch.run(&["export", "out", "--to", "feedback", "--for", "moodle"]);
    let run = scratch.run(&["export", "out", "--to", "moodle", "--comments", "--out", "-"]);
    let page = unzipped(&scratch, "out/moodle-feedback.zip").pop_first().unwrap().1;
    for html in [&page, &rows(&run.stdout)[0]["Feedback comments"]] {
        has_all(html, ["&lt;i&gt;", "&lt;script&gt;"]);
        assert!(!html.contains("<script>"));
    }
}

#[test]
fn new_work_needs_its_hand_mark_confirming_and_keeps_its_comments() {
    let scratch = marked();
    review(&scratch, &["out"], "t1\nl 2 Why sort?\n\nnone\n");
    scratch.write("class/ann.md", with_plan(3, PLAN));
    scratch.write("class/bo.md", with_plan(2, "Read the marks.\nKeep the largest.\n"));
    grade(&scratch, "q", "class", &[]);
    assert_eq!(column(&scratch, "status"), ["ann=marked", "bo=provisional", "cy=marked"]);
    let shown = review(&scratch, &["out"], "\n").stdout;
    assert!(shown.contains("a line that has since changed, \"Sort them.\""), "{shown}");
    assert_eq!(column(&scratch, "score"), ["ann=6", "bo=5", "cy=8"]);
}

#[test]
fn the_points_of_a_prose_answer_are_its_rubric() {
    let scratch = Scratch::new()
        .with("class/ann.md", "## 1(a)\nAn array has a fixed size, and so has the road.\n");
    grade(&scratch, "road", "class", &[]);
    assert_eq!(column(&scratch, "part 1a"), ["ann=1"]);
    review(&scratch, &["out"], "i Uses an example=+1\nt1 t2 t3\n\n");
    assert_eq!(
        [column(&scratch, "part 1a"), column(&scratch, "status")],
        [["ann=2"], ["ann=marked"]]
    );
}

#[test]
fn a_mistake_in_a_rubric_is_shown_at_its_check() {
    let edits = [
        ("by-hand = \"from-full\"", "by-hand = true"),
        ("by-hand = \"from-full\"\n", ""),
        ("from-full", "from-zero"),
        ("written = true", "hidden = true"),
        ("written = true", "gap = { line = \"___\", accept = [\"yes\"] }"),
        ("id = \"vague\"", "id = \"skips-a-step\""),
        ("marks = 1\nbonus", "marks = -1\nbonus"),
    ];
    let errors = edits.map(|(from, to)| {
        let scratch = quiz_with_plan().with("answers.md", "");
        scratch.edit("q/exercise.toml", from, to);
        scratch.run(&["check", "q", "answers.md"]).to_string()
    });
    assert_snapshot!(errors.join("\n"));
}

#[test]
fn a_name_is_hidden_in_the_work_and_in_the_names_of_files() {
    let scratch = quiz_with_plan()
        .with("class/Ann Leeson/answers.md", with_plan(1, "By ann leeson.\n"))
        .with("class/Ann Leeson/Leeson plan.pdf", b"%PDF-1.4\0");
    grade(&scratch, "q", "class", &[]);
    let shown = review(&scratch, &["out", "--hide-names"], "q\n").stdout;
    assert!(shown.contains("By [hidden].") && !shown.to_lowercase().contains("leeson"), "{shown}");
}

#[test]
fn marks_given_while_canvas_hid_names_go_to_the_named_students() {
    let scratch = quiz_with_plan().with("hidden/anon_x7Qp2_5002_answers.md", with_plan(1, PLAN));
    grade(&scratch, "q", "hidden", &[]);
    review(&scratch, &["out"], "t1\n\n");
    scratch.write("named/leeann_101_5002_answers.md", with_plan(1, PLAN));
    grade(&scratch, "q", "named", &[]);
    assert_eq!(
        [column(&scratch, "score"), column(&scratch, "status")],
        [["leeann_101=4"], ["leeann_101=marked"]]
    );
}

#[test]
fn the_manual_can_be_followed() {
    if Python.is_installed() {
        let scratch =
            classroom().unwrap().with("class/ann.py", RIGHT).with("class/bo.py", nearly());
        std::fs::rename(scratch.path("x"), scratch.path("summary")).unwrap();
        crate::manual::follow("docs/hand-marking.md", &scratch);
    }
}
