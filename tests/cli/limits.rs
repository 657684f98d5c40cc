//! Each stated limit gives a clear refusal, and can be changed by the exercise.

use insta::assert_snapshot;

use crate::languages::*;
use crate::support::*;

fn with_limit(scratch: Scratch, limit: &str) -> Scratch {
    let scratch = scratch.with_exercise("wheel", "w");
    scratch.write(
        "w/exercise.toml",
        format!("{}\n[limits]\n{limit}", scratch.read("w/exercise.toml")),
    );
    scratch
}

#[test]
fn a_submission_past_a_limit_is_refused() {
    let megabyte = " ".repeat(1 << 20);
    let names: Vec<String> = (0..5_001).map(|n| format!("{n}.txt")).collect();
    let entries =
        |count: usize, text| names[..count].iter().map(|name| (&**name, text)).collect::<Vec<_>>();
    let scratch = Scratch::new()
        .with_zip("swells.zip", &entries(9, &*megabyte))
        .with_zip("many.zip", &entries(5_001, ""))
        .with_zip("clash.zip", &[("a.rs", "a"), ("a.rs/b.rs", "b")])
        .with("long.java", "int a;\n".repeat(40_000))
        .with("deep.rs", format!("const A: u8 = {}1{};", "(".repeat(500), ")".repeat(500)));
    let works = ["swells.zip", "many.zip", "clash.zip", "long.java", "deep.rs"];
    assert_snapshot!(
        works.map(|work| format!("{}\n", scratch.run(&["check", "wheel", work]))).concat()
    );
}

#[test]
fn an_exercise_can_change_each_limit() {
    let busy = "let start = std::time::Instant::now(); while start.elapsed().as_secs() < 600 {}";
    let threads = "for _ in 0..8 { std::thread::spawn(|| loop { std::thread::park() }); } loop {}";
    let limits = [
        ("files = 1", "", "more than 1 files"),
        ("file-kib = 1", "", "larger than 1 KiB"),
        ("text-kib = 1", "", "more than 1 KiB of text"),
        ("source-kib = 1", "", "larger than 1 KiB"),
        ("code-kib = 1", "", "more than 1 KiB of code"),
        ("call-ms = 50", busy, "too slow"),
        ("output-kib = 1", "println!(\"{:2000}\", 1);", "too much output"),
        ("memory-mib = 32", "std::hint::black_box(vec![0u8; 64 << 20]);", "out of memory"),
        ("reply-kib = 1", "return cards.repeat(2);", "too large"),
        ("reply-depth = 2", "", "too deeply nested"),
        #[cfg(target_os = "linux")]
        ("threads = 4", threads, "too many threads"),
    ];
    for (limit, code, says) in limits {
        let work = Scratch::new()
            .with("work/src/wheel.rs", starting_with(&solution("wheel"), "scramble", code));
        let run = with_limit(work, limit).run(&["check", "w", "work", "--only", "scramble"]);
        assert!(run.code > 0 && run.to_string().contains(says), "{limit}: {run}");
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow tier: the largest inputs allowed"]
fn the_graders_own_memory_stays_under_100_mib() {
    let padded = edited(&solution("wheel"), "Total: $", &format!("Total:{:60000}$", ""));
    let dense = format!("{}\nconst A: &[u8] = &[{}];", solution("wheel"), "0,".repeat(125_000));
    let floods = starting_with(
        &solution("wheel"),
        "scramble",
        "print!(\"{:60000}\", 1); return cards.repeat(1000);",
    );
    let mut works =
        Vec::from([(padded, 0), (dense, 0), (floods, 1)].map(|(code, exit)| {
            (Scratch::new().with("wheel.rs", code), "wheel", "wheel.rs", exit)
        }));
    if Java.is_installed() {
        // Each class gets a copy of the constant, which makes nearly the most that may be compiled.
        let copies = (0..95).map(|n| format!("class C{n} {{ String s = K.A; }}\n"));
        let classes = format!("class K {{ static final String A = \"{:60000}\"; }}\n", "");
        let scratch = Java.solution("race");
        let wallet = scratch.read("work/Wallet.java") + &classes + &copies.collect::<String>();
        works.push((scratch.with("work/Wallet.java", wallet), "race", "work", 0));
    }
    for (scratch, exercise, work, exit) in works {
        let mut grader = scratch
            .command(&["check", exercise, work])
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap();
        let mut peak_kib: u64 = 0;
        while grader.try_wait().unwrap().is_none() {
            let status = std::fs::read_to_string(format!("/proc/{}/status", grader.id())).unwrap();
            let peak = status
                .lines()
                .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
            peak_kib = peak.map_or(peak_kib, |peak| peak.parse().unwrap());
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        assert_eq!(grader.wait().unwrap().code(), Some(exit));
        assert!((1..100 << 10).contains(&peak_kib), "{peak_kib} KiB");
    }
}

#[test]
#[ignore = "slow tier: other systems"]
fn the_portable_fallback_marks_alike_and_says_what_it_does_not_enforce() {
    for (language, hang) in
        [(Rust, "loop {}"), (Java, "while (n >= 0) {}"), (Python, "while True: pass")]
    {
        if !language.is_installed() {
            continue;
        }
        let scratch = language.race_with(hang).with_exercise("race", "race");
        let scratch = scratch.with_short_limit("race", "fibonacci.for");
        let mut command =
            scratch.command(&["check", "race", "work", "--only", "fibonacci", "--format", "json"]);
        let report = Run::of(command.env("GRADER_GUARDS", "none"), "").json();
        assert_eq!(with_status(&report, "failed"), ["fibonacci.for"]);
        assert_eq!(
            (report["score"].as_u64(), report["unenforced"].as_array().unwrap().len()),
            (Some(6), 7)
        );
    }
}
