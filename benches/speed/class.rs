//! Marking a class, against running each student's tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use crate::measure::{sampled, time};
use crate::peers::{Work, copy, grader, is_installed, made_distinct, repository};

const STUDENTS: usize = 300;
/// How many students' tests each baseline is timed on, on each core.
const SAMPLED: u32 = 2;

pub fn hundreds(scratch: &Path) {
    let cold = |work: &Work| vec![work.command("cargo", &["test"])];
    compare(
        scratch,
        "rust",
        "a cold cargo test",
        || Work::new(scratch, "wheel", "rust").with_tests(),
        cold,
    );
    let java = || Work::new(scratch, "wheel", "java");
    if is_installed("javac") && java().junit().is_some() {
        compare(scratch, "java", "javac and JUnit", java, |work| work.junit().unwrap());
    }
}

fn compare(
    scratch: &Path,
    language: &str,
    peer: &str,
    new: impl Fn() -> Work,
    tests: fn(&Work) -> Vec<Command>,
) {
    println!("\nA class in {language}: time for each student, and the grader's rate against it");
    let own = grade(scratch, language);
    for at_once in [1, thread::available_parallelism().unwrap().get() as u32] {
        let queues: Vec<Vec<Work>> =
            (0..at_once).map(|_| (0..SAMPLED).map(|_| new()).collect()).collect();
        let start = Instant::now();
        thread::scope(|scope| {
            for queue in &queues {
                scope.spawn(|| {
                    queue
                        .iter()
                        .flat_map(tests)
                        .map(|mut command| time(&mut command))
                        .sum::<Duration>()
                });
            }
        });
        let each = start.elapsed() / (at_once * SAMPLED);
        let name = format!("{peer}, {at_once} at once");
        println!("  {name:<32}{:>6} ms{:>7.1}×", each.as_millis(), each.div_duration_f64(own));
    }
}

/// Every submission is different, and one in three is one of the wrong samples.
fn grade(scratch: &Path, language: &str) -> Duration {
    let warm = Work::new(scratch, "wheel", language);
    time(&mut warm.check());
    let (ending, solution, own) = match language {
        "rust" => ("rs", "rust/solution/src", "wheel.rs"),
        _ => ("java", "java/solution", "Main.java"),
    };
    let samples = fs::read_dir(repository("exercises/wheel/samples/wrong"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut samples: Vec<PathBuf> =
        samples.filter(|path| path.extension().unwrap() == ending).collect();
    samples.sort();
    let folder = tempfile::tempdir_in(scratch).unwrap();
    for student in 0..STUDENTS {
        let place = folder.path().join(format!("class/s{student}"));
        copy(&format!("exercises/wheel/{solution}"), &place);
        let mut file = place.join(own);
        if student % 3 == 0 {
            let sample = fs::read_to_string(&samples[student / 3 % samples.len()]).unwrap();
            file = if sample.contains("class GameWheel") {
                place.join("GameWheel.java")
            } else {
                file
            };
            fs::write(&file, sample).unwrap();
        }
        fs::write(
            &file,
            made_distinct(&fs::read_to_string(&file).unwrap(), &file, &student.to_string()),
        )
        .unwrap();
    }
    let mut command =
        grader(folder.path(), &["grade", "wheel", "class", "--out", "out", "--allow-unconfined"]);
    let (time, memory) = sampled(&mut command, Duration::from_millis(100));
    let grades = fs::read_to_string(folder.path().join("out/grades.csv")).unwrap();
    assert_eq!(grades.matches(",10,marked,").count(), STUDENTS);
    assert_eq!(grades.matches(",10,10,marked,").count(), STUDENTS - STUDENTS.div_ceil(3));
    let (each, name) = (time / STUDENTS as u32, format!("grader grade, {STUDENTS} students"));
    println!(
        "  {name:<32}{:>6} ms{:>6} MiB, or {} MiB with its children",
        each.as_millis(),
        memory.own,
        memory.with_children
    );
    each
}
