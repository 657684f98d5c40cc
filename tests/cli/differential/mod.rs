//! The grader's verdict equals that of plain `python3`, `java` and `cargo test` on the same cases.
//!
//! Hand-ins are put together from the right solutions in `fixtures/styles`, and every other one
//! gets a small mistake.

mod cases;
mod oracle;
mod styles;

use rand::SeedableRng;
use rand_pcg::Pcg64;

use self::cases::Cases;
use self::styles::{Styles, Work};
use crate::batch::mark_all;
use crate::expectations::fixture;
use crate::languages::*;
use crate::support::*;

/// Compares `count` hand-ins for each of the two exercises.
fn compare(language: Language, seed: u64, count: usize) {
    if !language.is_installed() {
        return;
    }
    let (mut random, styles) = (Pcg64::seed_from_u64(seed), Styles::of(language));
    let (mut differences, mut verdicts) = (String::new(), Vec::new());
    for cases in [Cases::of_calls(&mut random), Cases::of_a_program(&mut random)] {
        let works: Vec<Work> =
            (0..count).map(|index| styles.draw(&mut random, &cases, index % 2 == 1)).collect();
        let exercise = fixture(cases.exercise());
        exercise.edit_checks("x", |id, check| cases.put_in(id, check));
        for (work, marked) in works.iter().zip(mark_all(&exercise, works.iter().map(Work::saved))) {
            let passed = with_status(&marked.report, "passed");
            let plain = oracle::passed(language, work, &cases);
            let agrees = match &plain {
                Some(plain) => *plain == passed && with_status(&marked.report, "review").is_empty(),
                // The grader repairs what the toolchain rejects, but gives it no final full marks.
                None => passed.len() < cases.checks().len(),
            };
            assert!(work.is_mutant || plain == Some(cases.checks()), "a style is wrong: {work}");
            if !agrees {
                differences +=
                    &format!("\nThe plain tools pass {plain:?} of\n{work}\n{}", marked.text);
            }
            verdicts.push(plain == Some(cases.checks()));
        }
    }
    assert!(differences.is_empty(), "seed {seed}:{differences}");
    assert!(verdicts.contains(&false), "no mutant of seed {seed} was wrong");
}

#[test]
fn python_agrees() {
    compare(Python, 1, 8);
}

#[test]
fn java_agrees() {
    compare(Java, 1, 2);
}

#[test]
fn rust_agrees() {
    compare(Rust, 1, 2);
}

#[test]
#[ignore = "slow tier: hundreds of hand-ins"]
fn every_language_agrees_on_many_hand_ins() {
    let seed = std::env::var("GRADER_TEST_SEED").map_or(2, |seed| seed.parse().unwrap());
    std::thread::scope(|scope| {
        for (language, count) in [(Python, 150), (Java, 50), (Rust, 50)] {
            scope.spawn(move || compare(language, seed, count));
        }
    });
}
