//! Hidden tests stay hidden, and public ones go wherever the exercise does.

use super::*;

/// All the text in a folder, and in any zip in it.
fn text_in(path: &Path) -> String {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| text_in(&entry.unwrap().path())).collect();
    }
    let bytes = std::fs::read(path).unwrap();
    if path.extension().is_some_and(|ending| ending == "jar") {
        return String::new();
    }
    let Ok(mut zip) = zip::ZipArchive::new(std::io::Cursor::new(&bytes)) else {
        return String::from_utf8_lossy(&bytes).into();
    };
    let texts = (0..zip.len()).map(|index| std::io::read_to_string(zip.by_index(index).unwrap()));
    texts.flatten().collect()
}

#[test]
fn a_handout_and_its_workspace_run_the_public_tests_and_hold_no_hidden_one() {
    for language in with_frameworks(Language::ALL) {
        let scratch = shelf(language);
        for command in ["package x --for students --out x.zip", "start x.zip mine"] {
            let run = scratch.run(&command.split(' ').collect::<Vec<_>>());
            assert_eq!(run.code, 0, "{run}");
        }
        for text in ["x.zip", "mine"].map(|path| text_in(&scratch.path(path)).to_lowercase()) {
            assert!(text.contains("atlas"));
            assert!(
                !["31337", "secret", "3 * books"].iter().any(|own| text.contains(own)),
                "{text}"
            );
        }
        let file = file_of(language);
        scratch.write(&file.replace("work/", "mine/"), scratch.read(file));
        let run = scratch.run_in("mine", &["check"]);
        assert!(run.stdout.contains("Score: 8/8\n1 more mark is hidden"), "{run}");
    }
}

#[test]
fn code_in_a_public_test_cannot_read_a_hidden_one() {
    for language in with_frameworks([Python]) {
        let scratch = shelf(language);
        let pry = "import sys; raise Exception(open(sys._getframe(1).f_code.co_filename).read()[::-1][:1900][::-1])";
        scratch.edit("work/shelf.py", "return books >= 10", pry);
        let report = scratch.json(&["check", "x", "work"]);
        let said = check(&report, "test_full")["failure"]["summary"].as_str().unwrap();
        assert!(said.contains("import pytest"), "{said}");
        assert!(!report.to_string().contains("31337"));
    }
}

#[test]
fn a_hidden_test_that_does_not_compile_is_quoted_nowhere() {
    for language in with_frameworks([Rust, Java]) {
        let scratch = shelf(language);
        scratch.edit(file_of(language), " width(", " breadth(");
        assert_eq!(scratch.run(&["package", "x", "--for", "gradescope", "--out", "x.zip"]).code, 0);
        let run = scratch.run(&["check", "x", "work", "--format", "gradescope"]);
        let results = run.json();
        let tests = results["tests"].as_array().unwrap().iter();
        let shown = tests.filter(|test| test["visibility"] == "visible");
        let shown =
            shown.map(Value::to_string).collect::<String>() + &results["output"].to_string();
        assert!(shown.contains("width") && !shown.contains("SECRET"), "{run}");
    }
}
