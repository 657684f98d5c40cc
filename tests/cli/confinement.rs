//! The guards, tried on files, listeners and processes that each test makes for itself.

use std::collections::BTreeMap;
use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::languages::*;
use crate::live::PATIENCE;
use crate::support::*;

const SECRET: &str = "\"the password\"";
const FOR_LOOP: [&str; 7] =
    ["check", "race", "work", "--only", "fibonacci.for", "--format", "json"];

fn has_every_guard() -> bool {
    let has_all = DOCTOR["guards"].as_object().unwrap().values().all(|is_used| is_used == true);
    if !has_all {
        skip("this machine lacks a guard");
    }
    has_all
}

fn message(run: &Run) -> String {
    check(&run.json(), "fibonacci.for")["message"].as_str().unwrap().to_owned()
}

/// The names of the fixture's attempts that work when the grader is run by `run`.
fn what_works(language: Language, run: impl Fn(&Scratch, Command) -> Run) -> String {
    let outside = Scratch::new().with("secret", SECRET);
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixListener::bind(outside.path("socket")).unwrap();
    open_to_all(&outside.path(""));
    let attempts: BTreeMap<String, String> =
        toml::from_str(&read("fixtures/confinement/attempts.toml")).unwrap();
    let code = attempts[language.id()]
        .replace("SECRET_FILE", outside.path("secret").to_str().unwrap())
        .replace("OUTSIDE", outside.path("").to_str().unwrap())
        .replace("TCP_PORT", &tcp.local_addr().unwrap().port().to_string())
        .replace("UDP_PORT", &udp.local_addr().unwrap().port().to_string())
        .replace("BYSTANDER", &std::process::id().to_string());
    let scratch = language.race_with(&code);
    let mut command = scratch.command(&FOR_LOOP);
    command.env("GRADER_SECRET", SECRET);
    let message = message(&run(&scratch, command));
    message.split_once("worked: ").unwrap_or_else(|| panic!("{message}")).1.to_owned()
}

fn with_guards(guards: &str) -> impl Fn(&Scratch, Command) -> Run {
    move |_, mut command| Run::of(command.env("GRADER_GUARDS", guards), "")
}

fn open_to_all(folder: &Path) {
    assert!(Command::new("chmod").args(["-R", "a+rwX"]).arg(folder).status().unwrap().success());
}

#[test]
fn a_program_can_use_its_scratch_folder_and_nothing_else() {
    for language in installed(Language::ALL).into_iter().filter(|_| has_every_guard()) {
        assert_eq!(what_works(language, with_guards("")), "scratch", "{language:?}");
        let unguarded = match language {
            Python => "read list write chmod tcp udp unix spawn signal scratch",
            _ => "read write tcp spawn scratch",
        };
        assert_eq!(what_works(language, with_guards("none")), unguarded, "{language:?}");
    }
}

#[test]
fn each_guard_does_its_own_part_alone() {
    if !has_every_guard() || !Python.is_installed() {
        return;
    }
    for (guard, works) in [
        ("landlock", "chmod tcp udp unix spawn signal scratch"),
        ("seccomp", "read list write scratch"),
        ("namespaces", "read list write chmod unix spawn scratch"),
    ] {
        assert_eq!(what_works(Python, with_guards(guard)), works, "{guard}");
    }
}

/// Only root can become another user. Anyone else is an ordinary user already.
#[test]
#[ignore = "slow tier: a cold cache"]
fn the_guards_hold_for_an_ordinary_user_as_they_do_for_root() {
    if !has_every_guard() {
        return;
    }
    if fs::metadata("/proc/self").unwrap().uid() != 0 {
        return a_program_can_use_its_scratch_folder_and_nothing_else();
    }
    let (own, spare) = (Scratch::new(), Scratch::new().with("home/.keep", ""));
    assert_eq!(mark("wheel", &solution("wheel"), &[]).code, 0);
    let libraries = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache/rust-libraries");
    assert!(
        Command::new("cp").arg("-r").args([libraries, own.path("")]).status().unwrap().success()
    );
    open_to_all(&own.path(""));
    let as_nobody = |scratch: &Scratch, grader: Command| {
        open_to_all(&scratch.path(""));
        let mut command = Command::new("unshare");
        command.args(["--mount", "sh"]).arg(repository("fixtures/confinement/as-nobody.sh"));
        command.arg(spare.path("home")).arg(grader.get_program()).args(grader.get_args());
        command.envs(grader.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let run =
            Run::of(command.env("GRADER_CACHE", own.path("")).current_dir(scratch.path("")), "");
        assert!(run.json()["unenforced"].is_null(), "{run}");
        run
    };
    for language in installed(Language::ALL) {
        assert_eq!(what_works(language, as_nobody), "scratch", "{language:?}");
    }
    assert_eq!(fs::metadata(own.path("programs")).unwrap().uid(), 65534);
}

#[test]
fn the_compiler_reads_no_other_file_and_no_variable() {
    if !has_every_guard() {
        return;
    }
    let outside = Scratch::new().with("secret", SECRET);
    let path = outside.path("secret");
    for (index, read) in [
        format!("include_str!({path:?})"),
        format!("include!({path:?})"),
        "env!(\"GRADER_SECRET\")".into(),
    ]
    .iter()
    .enumerate()
    {
        let leaks = |guards: &str| {
            // The comment keeps the two builds apart in the cache.
            let scratch = Rust.race_with(&format!("panic!(\"{{}}\", {read}); // {guards}"));
            let mut command = scratch.command(&FOR_LOOP);
            let run =
                Run::of(command.env("GRADER_SECRET", SECRET).env("GRADER_GUARDS", guards), "");
            assert_eq!(run.code, 1, "{run}");
            run.stdout.contains("the password")
        };
        assert!(!leaks(""), "{read}");
        assert_eq!(leaks("none"), index < 2, "{read}");
    }
}

#[test]
fn a_students_build_files_are_never_obeyed_even_with_no_guards() {
    for language in installed(Language::ALL) {
        let scratch = language.solution("race");
        let made = scratch.path("made");
        let processor = format!(
            "public class P extends javax.annotation.processing.AbstractProcessor {{ \
             static {{ new java.io.File({made:?}).mkdir(); }} \
             public boolean process(java.util.Set s, javax.annotation.processing.RoundEnvironment r) {{ return true; }} }}"
        );
        let files = match language {
            Rust => vec![
                ("build.rs", format!("fn main() {{ std::fs::create_dir({made:?}).unwrap() }}")),
                ("Cargo.toml", "not a manifest".into()),
                (".cargo/config.toml", "build.rustc = 'nowhere'".into()),
                ("rust-toolchain.toml", "toolchain.channel = 'nowhere'".into()),
            ],
            Java => vec![
                ("P.java", processor),
                ("META-INF/services/javax.annotation.processing.Processor", "P".into()),
            ],
            Python => vec![("sitecustomize.py", format!("open({made:?}, 'w')"))],
        };
        files.iter().for_each(|(name, text)| scratch.write(&format!("work/{name}"), text));
        let mut command = scratch.command(&["check", "race", ".", "--only", "betting"]);
        let run =
            Run::of(command.current_dir(scratch.path("work")).env("GRADER_GUARDS", "none"), "");
        assert!(run.code == 0 && !made.exists(), "{language:?}: {run}");
    }
}

#[test]
fn links_and_zip_paths_lead_nowhere() {
    let scratch =
        Scratch::new().with("outside/wheel.rs", solution("wheel")).with("work/a.txt", "a");
    symlink(scratch.path("outside/wheel.rs"), scratch.path("work/wheel.rs")).unwrap();
    symlink(scratch.path("outside"), scratch.path("work/src")).unwrap();
    let run = scratch.run(&["check", "wheel", "work"]);
    assert!(run.code == 2 && run.stderr.contains("wheel.rs (a link)"), "{run}");

    let (absolute, long) = (scratch.path("made.rs").display().to_string(), "a".repeat(300) + ".rs");
    let entries = [
        ("wheel.rs", &*solution("wheel")),
        (&absolute, ""),
        ("../made.rs", ""),
        (&long, ""),
        ("a\0.rs", ""),
    ];
    let scratch = scratch.with_zip("work.zip", &entries);
    assert!(
        scratch.run(&["check", "wheel", "work.zip"]).code == 0 && !scratch.path("made.rs").exists()
    );
}

#[test]
fn the_scratch_folder_is_bounded() {
    let fills =
        "for n in 0..40 { std::fs::write(n.to_string(), vec![0; 1 << 20]).unwrap(); } loop {}";
    let scratch = Rust.race_with(fills);
    for (guards, says) in [("", "No space left"), ("none", "wrote too much to files")] {
        if guards == "none" || has_every_guard() {
            let message = message(&with_guards(guards)(&scratch, scratch.command(&FOR_LOOP)));
            assert!(message.contains(says), "{message}");
        }
    }
}

fn descendants(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    let children = children.split_whitespace().map(|child| child.parse().unwrap());
    children.flat_map(|child| [vec![child], descendants(child)].concat()).collect()
}

fn is_alive(process: &u32) -> bool {
    fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "{what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Starts marking code that makes the file `begun` and then waits, and kills the grader.
fn assert_nothing_outlives_the_grader(language: Language, code: &str, guards: &str) {
    let scratch = language.race_with(code).with_copy("exercises/race", "r");
    scratch.edit("r/exercise.toml", "[limits]", "[limits]\ncall-ms = 600000");
    let mut command = scratch.command(&["check", "r", "work", "--only", "fibonacci.for"]);
    command.env("GRADER_GUARDS", guards).env("TMPDIR", scratch.path(""));
    let mut grader = command.stdout(Stdio::null()).spawn().unwrap();
    let has_begun = |process: &u32| Path::new(&format!("/proc/{process}/cwd/begun")).exists();
    wait_until("the code never ran", || descendants(grader.id()).iter().any(has_begun));
    let started = descendants(grader.id());
    grader.kill().unwrap();
    grader.wait().unwrap();
    wait_until("a process outlived the grader", || !started.iter().any(is_alive));
}

#[test]
fn no_process_outlives_a_grader_that_is_killed() {
    let waits = [
        (Rust, "std::fs::write(\"begun\", \"\").unwrap(); loop { std::thread::park() }"),
        (
            Java,
            "new java.io.File(\"begun\").mkdir(); while (n >= 0) java.util.concurrent.locks.LockSupport.park();",
        ),
        (Python, "import threading; open('begun', 'w'); threading.Event().wait()"),
    ];
    for (language, code) in
        waits.into_iter().filter(|(language, _)| language.is_installed() && has_every_guard())
    {
        for guards in ["", "landlock,seccomp"] {
            assert_nothing_outlives_the_grader(language, code, guards);
        }
    }
}

#[test]
fn a_child_that_leaves_its_group_is_ended_all_the_same() {
    if !has_every_guard() || !Python.is_installed() {
        return;
    }
    let code = "import os, threading\nif os.fork() == 0: os.setsid(); open('begun', 'w')\nthreading.Event().wait(600); os._exit(0)";
    assert_nothing_outlives_the_grader(Python, code, "namespaces");
}
