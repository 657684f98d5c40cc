//! What is written from a gradebook.

use insta::assert_snapshot;

use super::*;

const SHEET: &str = "Student,ID,SIS User ID,Section,Quiz (5),Marks task (77),Current Score
,,,,,Manual Posting,
    Points Possible,,,,2.00,12.00,(read only)
\"Lee, Ann\",101,007,A,1.50,3.00,80.00
\"Müller, Jörg\",102,008,A,2.00,,90.00
\"Ng, Cy\",103,009,A,,EX,
\"Roy, Di\",104,010,A,,,
";

fn marked() -> Option<Scratch> {
    let scratch = classroom()?
        .with("class/leeann_101_1_marks.py", RIGHT)
        .with("class/müllerjörg_102_2_marks.py", nearly());
    let scratch =
        scratch.with("class/ngcy_103_3_marks.py", WRONG).with("class/new_105_4_marks.py", WRONG);
    assert_eq!(grade(&scratch, "x", "class", &[]).code, 0);
    Some(scratch)
}

#[test]
fn canvas_s_own_sheet_is_filled_in_however_it_was_saved() {
    let Some(scratch) = marked() else { return };
    let filled = |sheet: &[u8], flags: &[&str]| {
        scratch.write("sheet.csv", sheet);
        let run = scratch
            .run(&[&["export", "out", "--to", "canvas", "--sheet", "sheet.csv"], flags].concat());
        assert_eq!(run.code, 0, "{run}");
        (scratch.read("out/canvas.csv"), run)
    };
    let expected = "Student,ID,SIS User ID,Section,Marks task (77)
,,,,Manual Posting
    Points Possible,,,,12.00
\"Lee, Ann\",101,007,A,3.00
\"Müller, Jörg\",102,008,A,9.6
\"Ng, Cy\",103,009,A,EX
\"Roy, Di\",104,010,A,
";
    let (plain, run) = filled(SHEET.as_bytes(), &[]);
    assert_eq!(plain, expected);
    assert_snapshot!(run);

    let german = |text: &str| {
        text.replace(',', ";")
            .replace("; ", ", ")
            .replace('"', "")
            .replace('.', ",")
            .replace('\n', "\r\n")
    };
    let (windows, ..) = encoding_rs::WINDOWS_1252.encode(SHEET);
    assert_eq!(filled(&windows, &[]).0, expected);
    assert_eq!(
        filled(format!("sep=;\r\nMy class;;\r\n{}", german(SHEET)).as_bytes(), &[]).0,
        german(expected)
    );
    let tabbed = format!("\u{feff}{}", SHEET.replace(',', "\t").replace("\t ", ", "));
    let unicode: Vec<u8> = tabbed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(filled(&unicode, &[]).0, format!("\u{feff}{expected}"));
    assert_eq!(
        filled(SHEET.as_bytes(), &["--zero-missing"]).0,
        edited(expected, "010,A,", "010,A,0")
    );
    let quiz = filled(SHEET.as_bytes(), &["--column", "quiz", "--replace-marks"]).0;
    assert!(quiz.contains("008,A,1.6\n"), "{quiz}");
}

#[test]
fn a_filled_cell_changes_only_if_this_gradebook_filled_it_and_no_cell_is_a_formula() {
    let scratch = quiz();
    for name in ["ann_1", "bo_2", "cy_3"] {
        scratch.write(&format!("class/{name}_10_answers.md"), answers(5));
    }
    grade(&scratch, "q", "class", &[]);
    let filled = |ann: &str| {
        let head = "Student,ID,Section,Quiz (7)\nPoints Possible,,,63\n";
        let rows = format!("Ann,1,=1+1,{ann}\nBo,2,A,N/A\nCy,3,A,-2\nDi,4,A,4.125\n@Em,5,A,\n");
        scratch.write("sheet.csv", format!("{head}{rows}"));
        let flags = ["--sheet", "sheet.csv", "--zero-missing", "--out", "-"];
        let run = scratch.run(&[&["export", "out", "--to", "canvas"], &flags[..]].concat());
        run.stdout.replace(head, "")
    };
    assert_eq!(filled(""), "Ann,1,'=1+1,5\nBo,2,A,N/A\nCy,3,A,-2\nDi,4,A,4.125\n'@Em,5,A,0\n");
    set(&scratch, "ann", "total=9");
    assert!(filled("5.00").starts_with("Ann,1,'=1+1,9\n"));
    assert!(filled("6.00").starts_with("Ann,1,'=1+1,6.00\n"));
}

#[test]
fn the_class_report_counts_every_missed_point_and_puts_mistakes_before_what_was_not_attempted() {
    let scratch = Scratch::new();
    for (student, answer) in [("ann", "It has a fixed size."), ("bo", "It is a nice thing to use.")]
    {
        scratch.write(&format!("class/{student}.md"), format!("## 1(a)\n{answer}\n"));
    }
    grade(&scratch, "road", "class", &[]);
    let page = scratch.read("out/report.html");
    let rows = page.split("<b class=\"marks\">").skip(1).map(|row| {
        let (count, rest) = row.split_once("</b><div><h3>").unwrap();
        format!("{count} {}", rest.split([':', '<']).next().unwrap())
    });
    let mut rows: Vec<String> = rows.collect();
    assert!(rows.iter().filter(|row| *row == "2 Point not made").count() > 1, "{rows:?}");
    rows.dedup();
    assert_eq!(rows, ["2 Point not made", "1 Point not made", "2 Not attempted"]);
}

#[test]
fn a_sheet_that_leaves_doubt_is_refused() {
    let Some(scratch) = marked() else { return };
    let sheets = [
        ("canvas", edited(SHEET, "Marks task", "Essay")),
        ("canvas", edited(SHEET, "12.00", "1.200")),
        ("canvas", SHEET.replace(",10", ",20")),
        ("moodle", SHEET.to_owned()),
    ];
    let runs = sheets.map(|(lms, sheet)| {
        scratch.write("sheet.csv", sheet);
        scratch.run(&["export", "out", "--to", lms, "--sheet", "sheet.csv"]).to_string()
    });
    assert_snapshot!(runs.join("\n"));
    assert!(!scratch.path("out/canvas.csv").exists());
    let bare = scratch.run(&["export", "out", "--to", "canvas", "--out", "-"]).stdout;
    assert!(
        bare.starts_with(
            "Student,ID,Section,A summary of marks\nPoints Possible,,,5\nleeann,101,,5\n"
        ),
        "{bare}"
    );
}

#[test]
fn a_translated_moodle_worksheet_is_filled_in_by_position() {
    let Some(scratch) = classroom() else { return };
    let sheet = "Identifiant;Nom complet;Statut;Note;Note maximale;La note peut être modifiée;Dernière modification (travail remis);Dernière modification (note);Feedback
Participant1;Zoé;Remis;;20,00;Oui;-;-;\"Bien; merci\"
Participant2;Léo;Remis;3,00;20,00;Non;-;-;
";
    let scratch = scratch
        .with("class/Zoé_1_assignsubmission_file/marks.py", nearly())
        .with("class/Léo_2_assignsubmission_file/marks.py", RIGHT);
    scratch.write("sheet.csv", sheet);
    grade(&scratch, "x", "class", &["--sheet", "sheet.csv"]);
    set(&scratch, "Zoé", "total=4.1");
    assert_eq!(
        scratch.run(&["export", "out", "--to", "moodle", "--out", "-"]).stdout,
        edited(sheet, "Remis;;", "Remis;16,4;")
    );
}

#[test]
fn feedback_holds_nothing_hidden_and_text_stays_text() {
    let Some(scratch) = classroom() else { return };
    let secret = "\n[[part.check]]\nid = \"summary.zebra\"\nclaim = \"A giraffe is handled.\"\nmarks = 1\nhidden = true\n\
        cases = ['main(\"31337\\n\")']\nhints = [\"Think of okapis.\"]\n";
    scratch.write(
        "x/exercise.toml",
        format!("private-seed = 987654321\n{}{secret}", scratch.read("x/exercise.toml")),
    );
    let hostile =
        "typed = __import__('sys').stdin.read()\nprint('<script>alert(1)</script>', typed)\n";
    let scratch = scratch
        .with("class/=cmd()<b>.py", hostile)
        .with("class/Jo.py", RIGHT)
        .with("class/jo/marks.py", WRONG);
    grade(&scratch, "x", "class", &[]);
    set(&scratch, "=cmd()<b>", "summary.zebra=0.5");
    assert_eq!(scratch.run(&["export", "out", "--to", "feedback"]).code, 0);

    let whole = scratch.run(&["show", "out", "'=cmd()<b>"]).stdout;
    let pages = ["_cmd___b_", "Jo", "jo (2)"]
        .map(|name| scratch.read(&format!("out/feedback/{name}.html")));
    let gradescope = scratch
        .run(&["check", "x", "class/=cmd()<b>.py", "--seed", "987654321", "--format", "gradescope"])
        .stdout;
    for secret in ["zebra", "giraffe", "31337", "okapis", "987654321"] {
        assert!(whole.contains(secret), "{secret}");
        assert!(pages.iter().chain([&gradescope]).all(|shown| !shown.contains(secret)), "{secret}");
    }
    assert!(
        pages[0].contains("Hidden check 1.") && pages[0].contains("script&gt;"),
        "{}",
        pages[0]
    );
    let own = scratch.run(&["check", "x", "class/=cmd()<b>.py", "--format", "html"]).stdout;
    for page in [&pages[0], &scratch.read("out/report.html"), &own] {
        assert!(
            ["<script", "()<b>", "src=", "href="].iter().all(|live| !page.contains(live)),
            "{page}"
        );
    }
    assert_eq!(column(&scratch, "score")[0], "'=cmd()<b>=0.5");
}

#[test]
fn the_class_report_names_who_made_each_mistake() {
    let scratch = Scratch::new();
    for (student, sample) in [("ann", "no-tie"), ("bo", "no-tie"), ("cy", "new-cards")] {
        scratch.write(&format!("class/{student}.rs"), wrong_sample("wheel", sample));
    }
    grade(&scratch, "wheel", "class", &[]);
    let page = scratch.read("out/report.html");
    let pieces = page
        .split_once("<main>")
        .unwrap()
        .1
        .split('<')
        .filter_map(|piece| Some(piece.split_once('>')?.1.trim()));
    let words = pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" | ");
    assert!(
        words.contains("Commonest mistakes | 2 | No tie |") && words.contains("| ann · bo |"),
        "{words}"
    );
    assert!(words.contains("game.tie | 33% | 2 | 0"), "{words}");
}

#[test]
fn sources_and_json_are_written_and_no_other_folder_is_replaced() {
    let Some(scratch) = marked() else { return };
    for _ in 0..2 {
        let run = scratch.run(&["export", "out", "--to", "sources"]);
        assert!(run.stdout.contains("jplag.jar") && !run.stdout.contains("-bc"), "{run}");
    }
    assert_eq!(scratch.read("out/sources/python/submissions/leeann_101/marks.py"), RIGHT);
    let starter = read("examples/marks/python/stub/marks.py");
    assert_eq!(
        [
            scratch.read("out/sources/python/starter/marks.py"),
            scratch.read("out/sources/python/starter.py")
        ],
        [&*starter; 2]
    );
    assert_eq!(scratch.run(&["export", "out", "--to", "sources", "--out", "class"]).code, 2);

    let json = scratch.run(&["export", "out", "--to", "json", "--out", "-"]).json();
    assert_snapshot!(format!("{} {} {:#}", json["format"], json["max"], json["students"][1]));
}
