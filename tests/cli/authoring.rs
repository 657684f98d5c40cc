//! `new`, `--mutants`, `package` and `update`.

use std::io::Read;

use insta::assert_snapshot;

use crate::languages::*;
use crate::support::*;

fn unzipped(scratch: &Scratch, path: &str) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(scratch.path(path)).unwrap()).unwrap();
    let files = (0..zip.len()).map(|index| {
        let (mut file, mut text) = (zip.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        (file.name().unwrap().to_string(), text)
    });
    files.collect()
}

fn package(scratch: &Scratch, exercise: &str, out: &str) -> Run {
    let run = scratch.run(&["package", exercise, "--for", "students", "--out", out]);
    assert_eq!(run.code, 0, "{run}");
    run
}

#[test]
#[ignore = "slow tier: mutants"]
fn the_guide_can_be_followed() {
    if installed([Python, Java]).len() == 2 {
        crate::manual::follow("docs/authoring.md", &Scratch::new());
    }
}

#[test]
fn a_new_exercise_is_sound_and_never_replaces_a_folder() {
    for language in installed(Language::ALL) {
        let scratch = Scratch::new();
        assert_eq!(scratch.run(&["new", "Week 3", "--lang", language.id()]).code, 0);
        let audit = scratch.json(&["check", "Week 3"]);
        assert!(audit["sound"] == true && audit["exercise"] == "Week-3", "{audit:#}");
        assert_eq!(scratch.run(&["new", "Week 3"]).code, 2);
    }
}

#[test]
fn the_smallest_exercise_has_under_twenty_lines() {
    let manifest = "format = 1\nname = \"x\"\nsignatures = [\"double(n: int) -> int\"]\n[[part]]\nid = \"a\"\n\
                    [[part.check]]\nid = \"a.any\"\nclaim = \"It doubles.\"\nmarks = 1\ngenerate = \"double(-9..9)\"\n";
    let scratch = Scratch::new()
        .with("x/exercise.toml", manifest)
        .with("x/rust/stub/double.rs", "pub fn double(n: i32) -> i32 {\n    todo!()\n}\n")
        .with("x/rust/solution/double.rs", "pub fn double(n: i32) -> i32 {\n    n * 2\n}\n");
    let mutants = &scratch.json(&["check", "x", "--mutants"])["mutants"][0];
    assert!(mutants["caught"] == 3 && mutants["survivors"] == serde_json::json!([]), "{mutants}");
    scratch.run(&["start", "x", "work"]);
    assert!(scratch.read("work/README.md").contains("double(n: int) -> int"));
    assert!(scratch.read("work/Cargo.toml").contains("path = \"double.rs\""));
}

#[test]
#[ignore = "slow tier: mutants"]
fn a_surviving_mutant_is_shown_until_it_is_waived_and_a_stale_waiver_is_a_fault() {
    if !Python.is_installed() {
        return;
    }
    let scratch = Scratch::new().with_copy("examples/marks", "x");
    scratch.edit("x/exercise.toml", "0..100", "41..100");
    assert_snapshot!(scratch.run(&["check", "x", "--mutants"]));
    let line = |test: &str| format!("\"passes = [mark for mark in marks if mark {test}]\"");
    let to = ["> 40", ">= 41", ">= 39"].map(line).join(", ");
    let waiver = format!(
        "[[waive]]\nlanguage = \"python\"\nfrom = {}\nto = [{to}]\nreason = \"r\"\n",
        line(">= 40")
    );
    scratch.write("x/exercise.toml", scratch.read("x/exercise.toml") + &waiver);
    assert_eq!(scratch.run(&["check", "x", "--mutants"]).code, 0);
    scratch.edit("x/exercise.toml", "41..100", "40..42");
    assert!(
        scratch.run(&["check", "x", "--mutants"]).stdout.ends_with("Not sound: 2 stale waivers.\n")
    );
}

#[test]
fn a_handout_has_no_solution_hidden_check_or_private_seed_and_still_marks() {
    if installed(Language::ALL).len() < 3 {
        return;
    }
    let scratch = Scratch::new()
        .with_copy("fixtures/exercises/types", "x")
        .with("x/notes.md", "SECRET")
        .with("x/python/old.py", "SECRET")
        .with("x/python/invariants/unused.py", "SECRET");
    scratch.write("x/exercise.toml", scratch.read("x/exercise.toml") + "# SECRET\n");
    scratch.edit("x/exercise.toml", "\"random\"", "\"random(1000)\"");
    assert_snapshot!(package(&scratch, "x", "h.zip"));
    let solutions =
        ["rust/solution/src/lib.rs", "java/solution/Types.java", "python/solution/kinds.py"];
    let mut secrets =
        ["SECRET", "918273645", "15511210043330985984000000", "factorial(25)", "solution"]
            .map(String::from)
            .to_vec();
    for path in solutions {
        let (solution, stub) = (
            scratch.read(&format!("x/{path}")),
            scratch.read(&format!("x/{}", path.replace("solution", "stub"))),
        );
        let own =
            solution.lines().map(str::trim).filter(|line| line.len() > 12 && !stub.contains(line));
        secrets.extend(own.map(str::to_owned));
    }
    assert!(secrets.len() > 25);
    for (path, text) in unzipped(&scratch, "h.zip") {
        assert_eq!(
            secrets.iter().find(|secret| text.contains(*secret) || path.contains(*secret)),
            None,
            "{path}"
        );
    }

    for language in Language::ALL {
        let report = scratch.json(&["check", "h.zip", &format!("x/{}/solution", language.id())]);
        assert!(
            report["score"] == 8 && report["max"] == 8 && report["hidden"] == 2.5,
            "{report:#}"
        );
    }
    assert_eq!(scratch.run(&["start", "h.zip", "work", "--lang", "python"]).code, 0);
    assert_eq!(scratch.run(&["check", "h.zip"]).code, 2);
    std::fs::remove_file(scratch.path("h.zip")).unwrap();
    let solution = scratch.read("x/python/solution/kinds.py");
    scratch.write(
        "work/kinds.py",
        edited(&solution, "divmod(a, b)", "a // b, a % b % 3").replace("(1, sides)", "(2, sides)"),
    );
    assert_eq!(scratch.run(&["check", "work", "--seed", "5"]).code, 2);
    let script = "check\nreplay divide\nstep\ncount_words('é  b é')\nfactorial(3)\nroll(6)\nanswer data\nscheme\n";
    assert_snapshot!(scratch.repl("work", &[], script));
}

#[test]
fn an_unsound_exercise_is_not_packaged() {
    let scratch = Scratch::new()
        .with_copy("examples/queue", "x")
        .with_copy("examples/queue/rust/solution", "x/rust/stub");
    assert_eq!(scratch.run(&["package", "x", "--for", "students", "--out", "h.zip"]).code, 1);
    assert!(!scratch.path("h.zip").exists());
}

#[test]
fn an_update_keeps_the_work() {
    let scratch = Scratch::new().with_copy("examples/queue", "x");
    package(&scratch, "x", "one");
    scratch.run(&["start", "one", "work"]);
    let work = read("examples/queue/rust/solution/src/lib.rs");
    scratch.write("work/src/lib.rs", &work);
    scratch.edit("x/exercise.toml", "seed = 3", "version = \"2\"");
    scratch.edit("x/exercise.toml", "marks = 3", "marks = 4");
    scratch.edit("x/README.md", "may be 0", "may well be 0");
    scratch.edit("x/rust/stub/src/lib.rs", "Your fields", "Fields");
    package(&scratch, "x", "two.zip");
    assert_snapshot!(scratch.run_in("work/src", &["update", "../../two.zip"]));
    assert_eq!(scratch.read("work/src/lib.rs"), work);
    assert!(scratch.read("work/README.md").contains("may well be"));
    let report = scratch.json(&["check", "work"]);
    assert!(report["score"] == 9 && report["version"] == "2");
    assert_eq!(scratch.run_in("work", &["update", "wheel"]).code, 2);
}

#[test]
fn a_reworded_twenty_mark_wheel_goes_through_package_start_and_check() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run(&["new", "spin", "--from", "wheel", "--lang", "rust"]).code, 0);
    let reword = |text: &str| {
        let words = [
            ("won by", "leads with"),
            ("It's a tie!", "Nobody's ahead."),
            ("Total: ", "has "),
            ("ID: ", "Card #"),
        ];
        words.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
    };
    for path in ["exercise.toml", "README.md", "rust/api.rs", "rust/solution/src/wheel.rs"] {
        scratch.write(&format!("spin/{path}"), reword(&scratch.read(&format!("spin/{path}"))));
    }
    scratch.edit("spin/exercise.toml", "marks = 2", "marks = 13");
    scratch.edit(
        "spin/exercise.toml",
        "id = \"game.shared\"",
        "id = \"game.shared\"\nenabled = false",
    );
    scratch.edit("spin/exercise.toml", "There is no branch for a tie.", "Mind the draw.");
    assert_eq!(scratch.run(&["check", "spin", "--update-snapshots"]).code, 0);
    package(&scratch, "spin", "spin.zip");
    assert!(unzipped(&scratch, "spin.zip").iter().all(|(path, _)| !path.contains("solution")));
    scratch.run(&["start", "spin.zip", "work"]);
    assert!(scratch.read("work/README.md").contains("leads with"));

    let mark = |code: &str| {
        scratch.write("work/src/wheel.rs", code);
        scratch.run(&["check", "work"]).stdout
    };
    assert!(mark(&solution("wheel")).ends_with("Score: 18/20\n"));
    assert!(mark(&reword(&wrong_sample("wheel", "no-tie"))).contains("Mind the draw."));
    assert!(mark(&reword(&solution("wheel"))).ends_with("Score: 20/20\n"));
    let played = scratch.repl("work", &[], "play\nuse reference\nreset\nplay\n").stdout;
    assert!(
        played.contains("leads with") && !played.contains("won by") && !played.contains('✗'),
        "{played}"
    );
}
