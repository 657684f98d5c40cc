//! No command replaces or deletes a file that it did not write, or one that has been edited since.

use super::*;

fn marked() -> Scratch {
    let scratch = quiz().with("class/ann.md", answers(5)).with("class/bo.md", answers(6));
    assert_eq!(grade(&scratch, "q", "class", &[]).code, 0);
    scratch
}

fn export(scratch: &Scratch, to: &str, out: &str) -> i32 {
    scratch.run(&["export", "out", "--to", to, "--out", out]).code
}

#[test]
fn grade_leaves_the_files_that_are_in_its_folder_already() {
    for name in ["grades.csv", "report.html", "files.csv"] {
        let path = format!("out/{name}");
        let scratch = quiz().with("class/ann.md", answers(5)).with(&path, "name\nann\n");
        for flags in [&[][..], &["--sheet", &path]] {
            let run = grade(&scratch, "q", "class", flags);
            assert!(run.code == 2 && run.stderr.contains(name), "{run}");
        }
        assert_eq!(scratch.read(&path), "name\nann\n");
        assert!(!scratch.path("out/gradebook.sqlite").exists());
    }
}

#[test]
fn an_edited_grades_csv_stops_every_change_of_marks_until_it_is_moved() {
    let scratch = marked();
    assert_eq!(grade(&scratch, "q", "class", &["--sheet", "out/grades.csv"]).code, 2);
    scratch.edit("out/grades.csv", "ann,5", "ann,50");
    assert_eq!([set(&scratch, "bo", "1=1").code, grade(&scratch, "q", "class", &[]).code], [2, 2]);
    assert_eq!(column(&scratch, "score"), ["ann=50", "bo=6"]);
    std::fs::rename(scratch.path("out/grades.csv"), scratch.path("out/mine.csv")).unwrap();
    set(&scratch, "ann", "2=2");
    assert_eq!(column(&scratch, "score"), ["ann=7", "bo=6"]);
}

#[test]
fn an_export_replaces_only_its_own_unedited_file() {
    let scratch = marked().with("term.csv", "mine").with("index.html", "mine");
    assert_eq!(
        [export(&scratch, "csv", "term.csv"), export(&scratch, "report", "index.html")],
        [2, 2]
    );
    assert_eq!([scratch.read("term.csv"), scratch.read("index.html")], ["mine", "mine"]);
    for own in ["out/grades.csv", "out/gradebook.sqlite"] {
        assert_eq!(export(&scratch, "json", own), 2);
    }
    assert_eq!(export(&scratch, "csv", "new.csv"), 0);
    set(&scratch, "ann", "2=2");
    assert_eq!(export(&scratch, "csv", "new.csv"), 0);
    scratch.edit("new.csv", "ann,7", "ann,8");
    assert_eq!(export(&scratch, "csv", "new.csv"), 2);
}

#[test]
fn an_exported_folder_loses_only_its_own_stale_files_and_prune_names_whom_it_removes() {
    let scratch = marked();
    assert_eq!(export(&scratch, "feedback", "pages"), 0);
    scratch.write("pages/notes.txt", "mine");
    set(&scratch, "bo", "1=1");
    scratch.write("few/ann.md", answers(7));
    let run = grade(&scratch, "q", "few", &["--prune"]);
    assert!(
        run.stdout.contains("Removed from the class (1)\n  bo: had 7, marked by hand"),
        "{run}"
    );
    assert_eq!(export(&scratch, "feedback", "pages"), 0);
    assert!(scratch.read("pages/notes.txt") == "mine" && !scratch.path("pages/bo.html").exists());

    scratch.edit("pages/ann.html", "<main>", "<main>Well done.");
    assert_eq!(export(&scratch, "feedback", "pages"), 2);
    assert!(scratch.read("pages/ann.html").contains("Well done."));
}

#[test]
fn a_zip_is_replaced_only_by_the_command_that_wrote_it() {
    let scratch = Scratch::new().with_zip("theirs.zip", &[("a.txt", "mine")]);
    assert_eq!(scratch.run(&["start", "road", "--lang", "python"]).code, 0);
    let theirs = std::fs::read(scratch.path("theirs.zip")).unwrap();
    let package =
        |out: &str| scratch.run(&["package", "wheel", "--for", "students", "--out", out]).code;
    let pack = |out: &str| scratch.run(&["pack", "road", "--out", out]).code;
    assert_eq!([package("theirs.zip"), pack("theirs.zip")], [2, 2]);
    assert_eq!(std::fs::read(scratch.path("theirs.zip")).unwrap(), theirs);
    assert_eq!([package("own.zip"), package("own.zip"), pack("own.zip")], [0, 0, 2]);

    let file = std::fs::File::options().read(true).write(true).open(scratch.path("own.zip"));
    let mut zip = zip::ZipWriter::new_append(file.unwrap()).unwrap();
    zip.start_file("extra.txt", zip::write::SimpleFileOptions::default()).unwrap();
    zip.finish().unwrap();
    assert_eq!(package("own.zip"), 2);
}

#[test]
fn the_quiz_does_not_replace_an_answer_that_it_cannot_keep() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run(&["start", "road"]).code, 0);
    let scratch = scratch.with("road/answers.md", "## 1(a)\nMy first thought.\n");
    let _ = std::fs::remove_dir_all(scratch.path(".data"));
    scratch.write(".data", "a file");
    let run = scratch.repl("road", &[], "quiz 1a\nIt has a fixed size.\n\n");
    assert!(run.to_string().contains("could not be kept"), "{run}");
    assert!(scratch.read("road/answers.md").contains("My first thought."));
}
