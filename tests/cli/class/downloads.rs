//! Each kind of download, and what becomes of every file in it.

use insta::assert_snapshot;

use super::*;
use crate::languages::{Java, Rust, installed};

const CANVAS_SHEET: &str = "Student,ID,SIS User ID,SIS Login ID,Section,A summary of marks (77)
    Points Possible,,,,,10.00
\"Lee, Ann\",101,,ann@x.org,A,
\"Lee, Ann\",102,,ann2@x.org,A,
\"Müller, Jörg\",103,,jm@x.org,A,
\"Ng, Cy\",104,,cy@x.org,A,
\"Roy, Di\",105,,di@x.org,A,
\"Sato, Em\",106,,em@x.org,A,
\"Tan, Fay\",107,,fay@x.org,A,
\"Student, Test\",108,,,A,
";

fn escaped(code: &str) -> String {
    code.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// As an editor keeps code that was pasted as ordinary text.
fn paragraphs(code: &str) -> String {
    code.lines()
        .map(|line| format!("<p>{}</p>\n", escaped(line).replace("  ", "&nbsp; ")))
        .collect()
}

fn canvas_page(body: &str) -> String {
    format!(
        "<html><head><title>Task: Cy</title></head>\n<body>\n<h1>Task: Cy</h1>\n<div>\n  {body}\n</div></body></html>"
    )
}

#[test]
fn a_canvas_download_is_accounted_for_alike_zipped_and_unpacked() {
    let Some(scratch) = classroom() else { return };
    let pasted =
        canvas_page(&format!("<p>Here it is (at last):</p>{}<p>Thanks, Cy</p>", paragraphs(RIGHT)));
    let (copy, nearly) = (read("examples/marks/python/solution/marks.py") + "# mine\n", nearly());
    let files = [
        ("leeann_101_5001_marks.py", WRONG),
        ("leeann_101_5009_marks-1.py", RIGHT),
        ("leeann_102_5002_my_2_marks.py", &nearly),
        ("müllerjörg_LATE_103_5003_marks.py", &copy),
        ("müllerjörg_LATE_103_5004_plan.docx", "PK"),
        ("ngcy_104_text.html", &pasted),
        ("roydi_105_link.html", "<a href='https://example.org'>here</a>"),
        ("satoem_106_5005_marks.pdf", "%PDF"),
        ("visitor_999_5006_marks.py", WRONG),
        ("notes.txt", "to do"),
        ("__MACOSX/._notes.txt", ""),
    ];
    let scratch = scratch.with_zip("all.zip", &files).with("sheet.csv", CANVAS_SHEET);
    let run = grade(&scratch, "x", "all.zip", &["--sheet", "sheet.csv"]);
    assert_snapshot!(format!(
        "{run}\n\n{}\n{}",
        scratch.read("out/grades.csv"),
        scratch.read("out/files.csv")
    ));

    let zipped = scratch.read("out/grades.csv");
    files
        .iter()
        .for_each(|(name, text)| scratch.write(&format!("unpacked/submissions/{name}"), text));
    let again = grade(&scratch, "x", "unpacked", &[]);
    assert!(again.stdout.contains("Unchanged: 5."), "{again}");
    assert_eq!(scratch.read("out/grades.csv"), zipped);
}

#[test]
fn moodle_folders_flat_files_text_boxes_and_teams_find_their_rows() {
    let Some(scratch) = classroom() else { return };
    let (nearly, typed) =
        (nearly(), format!("<body><pre>{}</pre></body>", escaped(RIGHT).replace('\n', "<br />")));
    let files = [
        ("Ann Lee_11_assignsubmission_file_/marks.py", RIGHT),
        ("Ann Lee_11_assignsubmission_onlinetext_/onlinetext.html", "<p>See attached.</p>"),
        ("Ann Lee_12_assignsubmission_file/marks.py", WRONG),
        ("Bo_2_Kim_13_assignsubmission_file_my_marks.py", &nearly),
        ("Participant_14_assignsubmission_onlinetext/onlinetext.html", &typed),
        // The team's number is also that of a participant in no team.
        ("Team B_15_assignsubmission_file_/marks.py", &nearly),
    ];
    let people = [
        (11, "Ann Lee", ""),
        (12, "Ann Lee", ""),
        (13, "Bo Kim", ""),
        (14, "", ""),
        (15, "Cy Ng", ""),
        (16, "Di Roy", "Team B"),
        (17, "Em Sato", "Team B"),
    ];
    let lines = people.map(|(id, name, team)| {
        format!("Participant {id},{name},Submitted,{team},,10.00,Yes,-,-,\n")
    });
    let header = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments\n";
    let scratch =
        scratch.with_zip("all.zip", &files).with("sheet.csv", header.to_owned() + &lines.concat());
    assert_eq!(grade(&scratch, "x", "all.zip", &["--sheet", "sheet.csv"]).code, 0);
    assert_eq!(
        column(&scratch, "score"),
        [
            "Ann Lee_11=5",
            "Ann Lee_12=0",
            "Bo_2_Kim_13=4",
            "Cy Ng_15=",
            "Participant_14=5",
            "Team B_15=4"
        ]
    );
    assert_eq!(scratch.run(&["export", "out", "--to", "moodle"]).code, 0);
    let grades: Vec<String> =
        rows(&scratch.read("out/moodle.csv")).iter().map(|row| row["Grade"].clone()).collect();
    assert_eq!(grades, ["10", "0", "8", "10", "", "8", "8"]);

    scratch.write("teamless.csv", scratch.read("sheet.csv").replace("Team B", ""));
    let run =
        scratch.run(&["export", "out", "--to", "moodle", "--sheet", "teamless.csv", "--out", "-"]);
    assert_eq!(rows(&run.stdout)[4]["Grade"], "", "{run}");
}

#[test]
fn a_gradescope_export_gives_each_of_a_group_the_mark() {
    let Some(scratch) = classroom() else { return };
    let metadata = "---
submission_7:
  :submitters:
  - :name: Ann Lee
    :sid: '007'
    :email: ann@x.org
  - :name: \"Bo \\\"B\\\" Kim\"
    :sid:
    :email: bo@x.org
  :created_at: &1 2026-03-27 09:00:00.123456000 -07:00
  :results:
    tests:
    - name: old
  :history:
  - :submitters:
    - :name: Nobody
    :created_at: 2026-03-01 09:00:00.000000000 Z
submission_8:
  :submitters:
  - :name: Ann Lee
    :sid: 8
    :email: ann2@x.org
  :created_at: *1
submission_9:
  :submitters:
  - :name: Cy Ng
    :sid: 9
  :created_at: 2026-03-27 15:00:00.000000000 Z
";
    let files = [
        ("assignment_1_export/submission_metadata.yml", metadata),
        ("assignment_1_export/submission_7/marks.py", RIGHT),
        ("assignment_1_export/submission_8/deep/marks.py", WRONG),
    ];
    let scratch = scratch.with_zip("all.zip", &files);
    let run = grade(&scratch, "x", "all.zip", &["--deadline", "2026-03-27 16:00 UTC"]);
    assert_eq!(
        column(&scratch, "score"),
        ["ann2@x.org=0", "ann@x.org=5", "bo@x.org=5", "Cy Ng_9="],
        "{run}"
    );
    assert_eq!(
        column(&scratch, "days_late"),
        ["ann2@x.org=0", "ann@x.org=0", "bo@x.org=0", "Cy Ng_9=0"]
    );
    grade(&scratch, "x", "all.zip", &["--deadline", "2026-03-27 15:30 UTC"]);
    assert_eq!(
        column(&scratch, "days_late"),
        ["ann2@x.org=1", "ann@x.org=1", "bo@x.org=1", "Cy Ng_9=0"]
    );
}

#[test]
fn repositories_are_named_for_their_users_and_timed_by_their_last_commit() {
    let Some(scratch) = classroom() else { return };
    for (user, code, at) in
        [("ann-lee", RIGHT, "2026-03-27T10:00:00Z"), ("bo", WRONG, "2026-03-29T10:00:00Z")]
    {
        let folder = format!("repos/cs-1-task-{user}");
        scratch.write(&format!("{folder}/marks.py"), code);
        let identity =
            ["-c", "user.name=A", "-c", "user.email=a@x.org", "-c", "commit.gpgsign=false"];
        for step in [&["init"][..], &["add", "."], &["commit", "-m", "Work"]] {
            let mut git = std::process::Command::new("git");
            git.args(identity)
                .args(step)
                .current_dir(scratch.path(&folder))
                .env("GIT_COMMITTER_DATE", at);
            assert_eq!(Run::of(&mut git, "").code, 0);
        }
    }
    scratch.write(
        "roster.csv",
        "username,first_name,last_name\nAnn-Lee,Ann,Lee\nbo,Bo,Kim\ncy,Cy,Ng\n",
    );
    let run = grade(
        &scratch,
        "x",
        "repos",
        &["--sheet", "roster.csv", "--deadline", "2026-03-28 12:00 UTC"],
    );
    assert_eq!(column(&scratch, "name"), ["ann-lee=Ann Lee", "bo=Bo Kim", "cy=Cy Ng"], "{run}");
    assert_eq!(column(&scratch, "days_late"), ["ann-lee=0", "bo=1", "cy=0"]);
}

#[test]
fn files_folders_and_zips_in_two_languages_get_the_marks_that_check_gives() {
    if installed([Rust, Java]).len() < 2 {
        return;
    }
    let java = |name: &str| read(&format!("exercises/wheel/java/solution/{name}.java"));
    let renamed =
        solution("wheel").replace("hand", "held").replace("piles", "heaps").replace("    ", "\t");
    let scratch = Scratch::new()
        .with("class/ann.rs", wrong_sample("wheel", "no-tie"))
        .with("class/bo.lee.rs", renamed)
        .with("class/cy/Main.java", starting_to_hang(&java("Main")))
        .with("class/cy/GameWheel.java", read("exercises/wheel/samples/wrong/cast-first.java"))
        .with("class/di/Main.java.txt", read("exercises/wheel/samples/wrong/no-tie.java"))
        .with("class/empty/.keep", "")
        .with("class/README.md", "Mine.")
        .with_zip(
            "class/em.zip",
            &[("a/src/wheel.rs", &read("exercises/wheel/samples/right/iterators.rs"))],
        );
    let run = grade(&scratch, "wheel", "class", &["--seed", "3"]);
    assert_eq!(run.code, 1, "{run}");
    let marked = rows(&scratch.read("out/grades.csv"));
    for (row, work) in marked.iter().zip(["ann.rs", "bo.lee.rs", "cy", "di", "em.zip"]) {
        let alone = scratch.json(&["check", "wheel", &format!("class/{work}"), "--seed", "3"]);
        assert_eq!(row["score"], alone["score"].to_string(), "{work}");
        assert_eq!(row["notes"].contains("copy"), work == "bo.lee.rs", "{work}");
    }
    assert_eq!((&*marked[5]["student"], &*marked[5]["score"], marked.len()), ("empty", "", 6));
}

fn starting_to_hang(main: &str) -> String {
    edited(main, "int total = 0;", "int total = 0; while (total == 0) { }")
}

#[test]
fn pasted_classes_and_pasted_answers_are_marked() {
    if installed([Rust, Java]).len() < 2 {
        return;
    }
    let java = ["GameWheel", "Main"]
        .map(|name| read(&format!("exercises/wheel/java/solution/{name}.java")));
    let scratch = Scratch::new()
        .with(
            "wheel-class/a_1_text.html",
            canvas_page(&paragraphs(&java.join("And the game is below.\n"))),
        )
        .with(
            "wheel-class/b_2_text.html",
            canvas_page(&paragraphs(&format!("Hello!\n{}Bye.", solution("wheel")))),
        );
    grade(&scratch, "wheel", "wheel-class", &[]);
    assert_eq!(column(&scratch, "score"), ["a_1=10", "b_2=10"]);

    let answers = "<h2>1(d)</h2><ol><li>Character</li>\n<li><p>50</p></li></ol>";
    let scratch = Scratch::new()
        .with(
            "class/a_1_text.html",
            canvas_page(&format!(
                "{answers}<h2>Code</h2><pre>{}</pre>",
                escaped(&solution("road"))
            )),
        )
        .with("class/b_2_31_answers.md", "## 1(d)\n1. Character\n")
        .with_zip("class/b_2_32_code.zip", &[("road.rs", &solution("road"))]);
    grade(&scratch, "road", "class", &[]);
    assert_eq!(column(&scratch, "score"), ["a_1=17", "b_2=16"]);
}

#[test]
fn a_roster_may_lie_among_the_hand_ins_and_whoever_it_lacks_is_listed() {
    let Some(scratch) = classroom() else { return };
    let roster = "Class 9B\n\nName;Student ID;Email\nLee, Ann;17;ann@x.org\nKim, Bo;18;bo@x.org\nJörg Müller;19;\nSam Roy;20;\nSam Roy;21;\n";
    for name in ["0017", "bo", "jorg_muller", "Sam Roy"] {
        scratch.write(&format!("class/{name}.py"), RIGHT);
    }
    scratch.write("class/roster.txt", roster);
    let run = grade(&scratch, "x", "class", &["--sheet", "class/roster.txt"]);
    assert_eq!(
        column(&scratch, "id"),
        ["0017=", "20=20", "21=21", "bo=", "jorg_muller=", "Sam Roy="],
        "{run}"
    );
    assert!(run.stdout.contains("Not on the sheet (1)\n  Sam Roy\n"), "{run}");
}

#[test]
fn a_wrong_call_names_its_fix_and_makes_no_gradebook() {
    let Some(scratch) = classroom() else { return };
    let scratch = scratch
        .with("class/a.py", RIGHT)
        .with("one/marks.py", RIGHT)
        .with("none/.keep", "")
        .with("bad.zip", "PK");
    let sheets = [
        ("book.xlsx", "PK\x03\x04"),
        ("odd.csv", "colour,size\nred,1\n"),
        ("twice.csv", "id,name\r\n\r\n1,Ann\r\n1,Bo\r\n"),
        ("excel.csv", "id,name\n1.23E+11,Ann\n"),
    ];
    let mut runs: Vec<Run> = ["one", "none", "x", "bad.zip", "absent"]
        .map(|source| grade(&scratch, "x", source, &[]))
        .into();
    for (name, text) in sheets {
        scratch.write(name, text);
        runs.push(grade(&scratch, "x", "class", &["--sheet", name]));
    }
    runs.push(grade(&scratch, "x", "class", &["--deadline", "2026-03-27 17:00"]));
    runs.push(Run::of(
        scratch.command(&["grade", "x", "class", "--out", "out"]).env("GRADER_GUARDS", "none"),
        "",
    ));
    runs.push(scratch.run(&["export", "out", "--to", "csv"]));
    assert!(!scratch.path("out").exists());
    assert_snapshot!(runs.iter().map(Run::to_string).collect::<Vec<_>>().join("\n"));
}

#[test]
fn an_editors_wrapping_and_indents_are_undone_and_two_tries_are_rivals() {
    let Some(scratch) = classroom() else { return };
    let wrapped = edited(&paragraphs(RIGHT), "for score in", "for\nscore in");
    let indented =
        paragraphs(RIGHT).replace("<p>&nbsp; &nbsp; ", "<p style=\"padding-left: 40px;\">");
    let twice = format!(
        "<p>First:</p><pre>{}</pre><p>Final:</p><pre>{}</pre>",
        escaped(&nearly()),
        escaped(RIGHT)
    );
    let plain = escaped(RIGHT);
    for (id, body) in [(1, wrapped), (2, indented), (3, twice), (4, plain)] {
        scratch.write(&format!("class/s{id}_{id}_text.html"), canvas_page(&body));
    }
    let scratch =
        scratch.with("class/s5_5_1_marks.py", WRONG).with("class/s5_5_2_marks_fixed.py", RIGHT);
    let run = grade(&scratch, "x", "class", &[]);
    assert_eq!(
        column(&scratch, "score"),
        ["s1_1=5", "s2_2=5", "s3_3=", "s4_4=5", "s5_5="],
        "{run}"
    );
    assert_eq!(scratch.read("out/grades.csv").matches("two rival solutions").count(), 2);
}

#[test]
fn answers_that_may_be_in_a_document_wait_for_a_person() {
    let code = solution("road");
    let scratch = Scratch::new()
        .with("class/ann/road.rs", &code)
        .with("class/ann/answers.pdf", "%PDF")
        .with("class/bo/road.rs", &code);
    grade(&scratch, "road", "class", &[]);
    assert_eq!(column(&scratch, "status"), ["ann=provisional", "bo=marked"]);
    let review = Run::of(&mut scratch.command(&["review", "out"]), "3\n");
    assert!(
        review.stdout.contains("ann  1 of 5\nopen: ")
            && review.stdout.contains("answers.pdf could not be read."),
        "{review}"
    );
}
