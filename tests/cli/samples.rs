//! The bundled exercises' samples. One audit marks each of them once.

use insta::assert_snapshot;

use crate::languages::*;
use crate::support::*;

/// Asserts that the exercise is sound, and pins the first failure of each one-file wrong sample.
/// Each of `replayed` must then go wrong in the game too.
fn audit(exercise: &str, language: Language, replayed: &str) {
    if !language.is_installed() {
        return;
    }
    let (scratch, folder) = (Scratch::new(), repository(&format!("exercises/{exercise}")));
    let arguments =
        ["check", folder.to_str().unwrap(), "--lang", language.id(), "--format", "json"];
    let run = Run::of(scratch.command(&arguments).env("RAYON_NUM_THREADS", "1"), "");
    let audit = run.json();
    let rows = audit["rows"].as_array().unwrap();
    let problems: Vec<_> = rows.iter().filter(|row| !row["problem"].is_null()).collect();
    assert!(run.code == 0 && problems.is_empty(), "{problems:#?}");

    let ending = [".rs", ".java", ".py"][language as usize];
    let wrong = rows.iter().filter(|row| row["kind"] == "wrong");
    let wrong = wrong.map(|row| (row["name"].as_str().unwrap(), row));
    let wrong: Vec<_> = wrong.filter(|(name, _)| name.ends_with(ending)).collect();
    let feedback = wrong.iter().map(|(name, row)| {
        let lines = row["feedback"].as_str().unwrap().trim_end().lines();
        format!("# {name}\n{}\n\n", lines.map(str::trim_end).collect::<Vec<_>>().join("\n"))
    });
    assert_snapshot!(format!("{exercise}_{}", language.id()), feedback.collect::<String>());

    for stem in replayed.split_whitespace() {
        let sample = format!("{stem}{ending}");
        let (_, row) = wrong.iter().find(|(name, _)| *name == sample).unwrap();
        let script = format!("replay {}\nstep all\n", row["fails"][0].as_str().unwrap());
        scratch.write(&sample, wrong_sample(exercise, stem));
        let run = scratch.repl("", &[exercise, &sample], &script);
        assert!(run.stdout.contains("Your code goes wrong here"), "{sample}: {run}");
    }
}

#[test]
fn the_wheel_in_rust_is_sound_and_each_mistake_gets_its_own_feedback() {
    let replayed = "index-for-id new-prizes index-out-of-range no-shared-cards small-t \
        repeat-uses-a-spin never-scrambles";
    audit("wheel", Rust, replayed);
}

#[test]
fn the_wheel_in_java_is_sound_and_each_mistake_gets_its_own_feedback() {
    audit("wheel", Java, "");
}

#[test]
fn road_rage_in_rust_is_sound_and_each_mistake_gets_its_own_feedback() {
    let replayed = "returns-the-type third-element arguments-swapped always-jamal plain-else";
    audit("road", Rust, replayed);
}

#[test]
fn road_rage_in_python_is_sound_and_each_mistake_gets_its_own_feedback() {
    audit("road", Python, "");
}

#[test]
#[ignore = "slow tier: the largest audits"]
fn pegs_in_rust_is_sound_and_each_mistake_gets_its_own_feedback() {
    audit("pegs", Rust, "always-hole-13 logic-in-pegs stays-over unwraps-the-click");
}

#[test]
#[ignore = "slow tier: the largest audits"]
fn pegs_in_java_is_sound_and_each_mistake_gets_its_own_feedback() {
    audit("pegs", Java, "");
}

#[test]
#[ignore = "slow tier: the largest audits"]
fn the_race_in_rust_is_sound_and_each_mistake_gets_its_own_feedback() {
    audit("race", Rust, "names-swapped overflows no-squaring limit-of-500 wrong-ends");
}

#[test]
#[ignore = "slow tier: the largest audits"]
fn the_race_in_java_is_sound_and_each_mistake_gets_its_own_feedback() {
    audit("race", Java, "");
}

#[test]
#[ignore = "slow tier: the largest audits"]
fn the_race_in_python_is_sound_and_each_mistake_gets_its_own_feedback() {
    audit("race", Python, "");
}
