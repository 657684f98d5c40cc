use insta::assert_snapshot;

use crate::languages::*;
use crate::support::*;

/// A copy of the wheel in Rust with one wrong sample, so that it audits quickly.
fn small_wheel() -> Scratch {
    let scratch = Scratch::new().with_copy("exercises/wheel", "w");
    for folder in ["w/samples", "w/java"] {
        std::fs::remove_dir_all(scratch.path(folder)).unwrap();
    }
    let expected =
        "format = 1\n[wrong.\"no-tie.rs\"]\nfails = [\"game.tie\"]\nmistake = \"no-tie\"\n";
    scratch
        .with("w/samples/wrong/no-tie.rs", wrong_sample("wheel", "no-tie"))
        .with("w/samples/expected.toml", expected)
}

fn assert_sound(exercise: &str, languages: Vec<Language>) {
    let folder = repository(&format!("exercises/{exercise}"));
    for language in languages {
        let id = language.id();
        let run =
            Scratch::new().run(&["check", folder.to_str().unwrap(), "--lang", id, "--seeds", "2"]);
        assert_eq!(run.code, 0, "{run}");
        assert_snapshot!(format!("{exercise}_{id}"), run);
    }
}

#[test]
#[ignore = "slow tier: a seed sweep"]
fn the_wheel_is_sound_on_a_second_seed() {
    assert_sound("wheel", installed([Rust, Java]));
}

#[test]
#[ignore = "slow tier: a seed sweep"]
fn road_rage_is_sound_on_a_second_seed() {
    assert_sound("road", installed([Rust, Python]));
}

#[test]
#[ignore = "slow tier: a seed sweep"]
fn peg_solitaire_is_sound_on_a_second_seed() {
    assert_sound("pegs", installed([Rust, Java]));
}

#[test]
#[ignore = "slow tier: a seed sweep"]
fn the_race_is_sound_on_a_second_seed() {
    assert_sound("race", installed(Language::ALL));
}

#[test]
fn a_wrong_sample_may_be_one_edit_of_the_solution() {
    let audit = |name: &str, from: &str| {
        let entry = format!("fails = ['game.tie']\nedit = {{ from = {from:?}, to = 'A draw' }}");
        let expected = small_wheel().read("w/samples/expected.toml");
        small_wheel()
            .with("w/samples/expected.toml", format!("{expected}[wrong.{name:?}]\n{entry}\n"))
            .run(&["check", "w"])
    };
    let run = audit("draw.rs", "It's a tie!");
    assert!(run.code == 0 && run.stdout.contains("draw.rs"), "{run}");
    for (name, from, why) in [
        ("draw.rs", "It is a tie!", "rust/solution lacks"),
        ("draw.rs", "let ", "more than once"),
        ("draw", "It's a tie!", "End its name with .rs, .java, .py or .pseudo"),
        ("draw.rs", "", "more than once"),
    ] {
        let run = audit(name, from);
        assert!(run.code == 2 && run.stderr.contains(why), "{run}");
    }
}

#[test]
fn every_kind_of_fault_in_an_exercise_is_named() {
    let scratch = small_wheel()
        .with("w/samples/right/not-right.rs", wrong_sample("wheel", "keeps-repeats"))
        .with("w/samples/wrong/undeclared.rs", wrong_sample("wheel", "small-t"))
        .with("w/samples/wrong/not-wrong.rs", solution("wheel"))
        .with("w/rust/stub/src/wheel.rs", wrong_sample("wheel", "empty-wheel"));
    scratch.edit(
        "w/samples/expected.toml",
        "\"no-tie\"\n",
        "\"wording\"\n[wrong.\"not-wrong.rs\"]\nfails = [\"game.tie\"]",
    );
    assert_snapshot!(scratch.run(&["check", "w"]));
}

#[test]
fn a_stub_that_does_not_build_is_a_fault() {
    let scratch = small_wheel();
    scratch.edit("w/rust/stub/src/wheel.rs", "todo!(", "compile_error!(");
    let audit = scratch.json(&["check", "w"]);
    assert_eq!(audit["sound"], false);
    assert!(audit["rows"][1]["problem"].as_str().unwrap().starts_with("It does not compile"));
}

#[test]
fn snapshots_change_only_on_request() {
    let scratch = small_wheel();
    let path = "w/snapshots/sample-run-1.txt";
    let original = scratch.read(path);
    scratch.edit(path, "$7800", "$7801");
    assert_snapshot!(scratch.run(&["check", "w"]));
    assert_ne!(scratch.read(path), original);

    std::fs::remove_file(scratch.path("w/snapshots/sample-run-2.txt")).unwrap();
    assert_eq!(scratch.run(&["check", "w"]).code, 1);
    assert_eq!(scratch.run(&["check", "w", "--update-snapshots"]).code, 0);
    assert_eq!(scratch.read(path), original);
}

#[test]
fn marks_and_hints_come_from_the_folder() {
    let scratch = small_wheel().with("work.rs", wrong_sample("wheel", "no-tie"));
    scratch.edit("w/exercise.toml", "marks = 2", "marks = 2.25");
    scratch.edit("w/exercise.toml", "There is no branch for a tie.", "Ties!");
    let run = scratch.run(&["check", "w", "work.rs"]);
    assert!(run.stdout.contains("Ties!") && run.stdout.ends_with("Score: 9.25/10.25\n"), "{run}");
}

#[test]
fn an_exercise_saved_on_windows_is_as_sound() {
    let scratch = small_wheel();
    for path in ["exercise.toml", "snapshots/sample-run-1.txt", "game.rs", "samples/expected.toml"]
    {
        let path = format!("w/{path}");
        scratch.write(&path, format!("\u{feff}{}", scratch.read(&path).replace('\n', "\r\n")));
    }
    assert_eq!(scratch.run(&["check", "w"]).code, 0);
}

#[test]
fn an_audit_in_junit_has_a_case_for_each_row() {
    let run = small_wheel().run(&["check", "w", "--format", "junit"]);
    assert!(run.stderr.starts_with("Auditing the exercise wheel"));
    let xml = roxmltree::Document::parse(&run.stdout).unwrap();
    assert_eq!(xml.root_element().attribute("tests"), Some("5"));
}
