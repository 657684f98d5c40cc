//! Timing commands in turn, and sampling their memory.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const RUNS: usize = 21;

/// A name, and the commands that are timed together under it.
pub type Row = (String, Vec<Command>);

/// Peaks in MiB: of its own resident set, and of its family's proportional set. Both need Linux.
#[derive(Default)]
pub struct Memory {
    pub own: u64,
    pub with_children: u64,
}

pub fn time(command: &mut Command) -> Duration {
    let start = Instant::now();
    let output = command.output().unwrap();
    let elapsed = start.elapsed();
    // Road Rage's code, without its written answers, is worth 15 marks.
    let is_right = output.status.success() || output.stdout.ends_with(b"Score: 15/40\n");
    assert!(is_right, "{command:?} failed: {output:?}");
    elapsed
}

/// Leaves out the first run, which warms up.
pub fn median(mut times: Vec<Duration>) -> Duration {
    times.remove(0);
    times.sort();
    times[times.len() / 2]
}

/// Runs every row after each `edit`, and prints its median against each of the first `baselines`.
pub fn compare(title: &str, mut edit: impl FnMut(usize), mut rows: Vec<Row>, baselines: usize) {
    let mut times: Vec<Vec<Duration>> = vec![Vec::new(); rows.len()];
    for round in 0..=RUNS {
        edit(round);
        for ((_, commands), times) in rows.iter_mut().zip(&mut times) {
            times.push(commands.iter_mut().map(time).sum());
        }
    }
    let medians: Vec<Duration> = times.into_iter().map(median).collect();
    println!("\n{title}: medians of {RUNS} runs, against the first {baselines}");
    edit(RUNS + 1);
    for ((name, commands), time) in rows.iter_mut().zip(&medians) {
        let ratios = medians[..baselines]
            .iter()
            .map(|base| format!("{:>7.2}×", time.div_duration_f64(*base)));
        let peak = commands
            .iter_mut()
            .map(|command| sampled(command, Duration::ZERO).1.with_children)
            .max();
        println!(
            "  {name:<26}{:>6} ms{}{:>6} MiB",
            time.as_millis(),
            ratios.collect::<String>(),
            peak.unwrap()
        );
    }
}

/// Runs a command, and looks at its memory after each `pause`.
pub fn sampled(command: &mut Command, pause: Duration) -> (Duration, Memory) {
    let (start, mut peak) = (Instant::now(), Memory::default());
    let command = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let id = child.id().to_string();
    while child.try_wait().unwrap().is_none() {
        peak.own = peak.own.max(own_kib(&id) / 1024);
        peak.with_children = peak.with_children.max(tree_kib(&id) / 1024);
        std::thread::sleep(pause);
    }
    assert!(matches!(child.wait().unwrap().code(), Some(0 | 1)), "{command:?} failed");
    (start.elapsed(), peak)
}

/// The kernel's own high-water mark, which no sample can miss.
fn own_kib(process: &str) -> u64 {
    figure(process, "status", "VmHWM:")
}

fn tree_kib(process: &str) -> u64 {
    let threads =
        fs::read_dir(Path::new("/proc").join(process).join("task")).into_iter().flatten().flatten();
    let children: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    figure(process, "smaps_rollup", "Pss:") + children.split_whitespace().map(tree_kib).sum::<u64>()
}

fn figure(process: &str, file: &str, name: &str) -> u64 {
    let text = fs::read_to_string(Path::new("/proc").join(process).join(file)).unwrap_or_default();
    text.lines()
        .find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok())
        .unwrap_or(0)
}
