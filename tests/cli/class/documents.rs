//! Word files and PDFs in hand-ins.

use super::rubric::{quiz_with_plan, review};
use super::*;

const NAMESPACE: &str = "xmlns:w=\"http://schemas.openxmlformats.org/wordprocessingml/2006/main\"";

fn with_word_file(scratch: Scratch, path: &str, body: &str) -> Scratch {
    let document = format!("<w:document {NAMESPACE}><w:body>{body}</w:body></w:document>");
    let numbering = format!(
        "<w:numbering {NAMESPACE}><w:abstractNum w:abstractNumId=\"0\"><w:lvl w:ilvl=\"0\"><w:start w:val=\"1\"/>\
         <w:numFmt w:val=\"decimal\"/><w:lvlText w:val=\"%1.\"/></w:lvl></w:abstractNum>\
         <w:num w:numId=\"1\"><w:abstractNumId w:val=\"0\"/></w:num></w:numbering>"
    );
    scratch.with_zip(path, &[("word/document.xml", &document), ("word/numbering.xml", &numbering)])
}

fn paragraph(text: &str) -> String {
    format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>")
}

#[test]
fn a_word_file_is_read_as_its_reader_sees_it() {
    let item = |runs: &str| {
        format!("<w:p><w:pPr><w:numPr><w:numId w:val=\"1\"/></w:numPr></w:pPr>{runs}</w:p>")
    };
    let body = paragraph("1(d)")
        + &item(
            "<w:r><w:t>Char</w:t></w:r><w:del><w:r><w:t>red</w:t></w:r></w:del><w:r><w:t>acter</w:t></w:r>",
        )
        + &item("<w:r><w:rPr><w:strike/></w:rPr><w:t>49 </w:t></w:r><w:r><w:t>50</w:t></w:r>");
    let scratch = with_word_file(Scratch::new(), "Road Rage.docx", &body);
    let report = scratch.json(&["check", "road", "Road Rage.docx"]);
    assert_eq!(with_status(&report, "passed"), ["1d.1", "1d.2"]);
}

#[test]
fn a_word_file_with_a_picture_goes_to_a_person_too() {
    let scratch = quiz().with("class/.keep", "");
    let body = paragraph("Question 1")
        + &paragraph("1. yes")
        + &paragraph("Question 2")
        + &paragraph("1. see");
    let scratch = with_word_file(scratch, "class/ann.docx", &body);
    let scratch =
        with_word_file(scratch, "class/bo.docx", &(body + "<w:p><w:r><w:drawing/></w:r></w:p>"));
    scratch.write("class/cy.docx", b"PK\x03\x04 cut short\0");
    grade(&scratch, "q", "class", &[]);
    assert_eq!(column(&scratch, "score"), ["ann=1", "bo=1", "cy="]);
    assert_eq!(column(&scratch, "status"), ["ann=marked", "bo=provisional", "cy=unusable"]);
    assert!(review(&scratch, &["out", "--only", "2"], "q\n").stdout.contains("bo.docx"));
}

#[test]
fn a_hand_in_that_is_only_a_pdf_is_marked_by_hand_from_the_gradebook_alone() {
    let scratch =
        quiz_with_plan().with("class/ann.pdf", b"%PDF-1.4\0").with("class/bo.md", answers(1));
    grade(&scratch, "q", "class", &[]);
    std::fs::remove_dir_all(scratch.path("class")).unwrap();
    let shown = review(&scratch, &["out"], "1\n2\n0\n0\n0\n0\nnone\n0\n").stdout;
    assert!(shown.contains("ann.pdf") && shown.ends_with("Every mark is confirmed.\n"), "{shown}");
    assert_eq!(column(&scratch, "score"), ["ann=7", "bo=1"]);
    scratch.run(&["show", "out", "ann", "--files", "copy"]);
    assert_eq!(scratch.read("copy/ann.pdf"), "%PDF-1.4\0");
}

#[test]
fn an_exercise_may_be_marked_wholly_by_hand() {
    let scratch = Scratch::new()
        .with(
            "q/exercise.toml",
            "format = 1\nname = \"plan\"\n".to_owned() + &read("fixtures/rubric.toml"),
        )
        .with("q/README.md", "# Plan\n\n## 7\n\nWrite a plan.\n")
        .with("class/ann.pdf", b"%PDF-1.4\0")
        .with("class/bo.md", "## 7\nBegin.\n");
    let audit = scratch.run(&["check", "q"]);
    assert_eq!(audit.code, 0, "{audit}");
    let run = grade(&scratch, "q", "class", &[]);
    assert_eq!(run.code, 0, "{run}");
    assert_eq!(column(&scratch, "status"), ["ann=provisional", "bo=provisional"]);
    review(&scratch, &["out"], "none\nt2\n\n");
    assert_eq!(column(&scratch, "score"), ["ann=4", "bo=2"]);
}
