//! How the time and memory of a class's commands grow with the class.

use std::path::Path;
use std::time::Duration;

use crate::measure::sampled;
use crate::peers::grader;
use crate::review::{GRADE, write_class};

const SIZES: [usize; 2] = [300, 3_000];

/// The work is prose, so that the grader's own time is not lost in a compiler's.
pub fn commands(scratch: &Path) {
    let [few, many] = SIZES;
    println!("\nA class of {few} and one of {many}: time, the grader's memory, and their growth");
    let folders = SIZES.map(|students| {
        let folder = tempfile::tempdir_in(scratch).unwrap();
        write_class(folder.path(), students);
        folder
    });
    let commands: [&[&str]; 6] = [
        &GRADE,
        &GRADE,
        &["review", "out", "--set", "s1", "1a=2", "--reason", "Nearly."],
        &["review", "out"],
        &["export", "out", "--to", "json"],
        &["export", "out", "--to", "feedback", "--accept-provisional"],
    ];
    let names = [
        "grade",
        "grade again",
        "review --set",
        "review, to open",
        "export json",
        "export feedback",
    ];
    for (name, arguments) in names.into_iter().zip(commands) {
        let [(short, small), (long, large)] = folders.each_ref().map(|folder| {
            let (time, memory) =
                sampled(&mut grader(folder.path(), arguments), Duration::from_millis(2));
            (time, memory.own)
        });
        println!(
            "  {name:<18}{:>6} and{:>6} ms{:>6.1}×{small:>6} and{large:>4} MiB{:>6.1}×",
            short.as_millis(),
            long.as_millis(),
            long.div_duration_f64(short),
            large as f64 / small as f64
        );
    }
}
