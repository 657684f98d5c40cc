//! Starting, finding and reading work, in every language.

use std::process::Command;

use insta::assert_snapshot;

use crate::languages::*;
use crate::support::*;

const OFFERED: [(&str, Language); 5] =
    [("wheel", Java), ("pegs", Java), ("race", Java), ("road", Python), ("race", Python)];

fn offered() -> impl Iterator<Item = (&'static str, Language)> {
    OFFERED.into_iter().filter(|(_, language)| language.is_installed())
}

fn toolchain(language: Language) -> std::path::PathBuf {
    DOCTOR["toolchains"][language as usize]["path"].as_str().unwrap().into()
}

#[test]
#[ignore = "slow tier: cold builds with the plain tools"]
fn each_starter_runs_with_the_plain_tools_and_has_nothing_of_rust() {
    for (exercise, language) in offered() {
        let scratch = Scratch::new();
        assert_eq!(scratch.run(&["start", exercise, "work", "--lang", language.id()]).code, 0);
        let run = |tool: &std::path::Path, arguments: &[&str]| {
            let run =
                Run::of(Command::new(tool).args(arguments).current_dir(scratch.path("work")), "");
            assert_eq!(run.code, 0, "{exercise}: {run}");
        };
        if language == Python {
            run(&toolchain(Python), &[&format!("{exercise}.py")]);
        } else {
            let main = if exercise == "pegs" { "TrianglePegSolitaire" } else { "Main" };
            run(&toolchain(Java).with_file_name("javac"), &[&format!("{main}.java")]);
            run(&toolchain(Java), &[main]);
        }
        let seen = scratch.read("work/README.md") + &scratch.run_in("work", &["check"]).stdout;
        assert!(seen.contains("Score: 0/"), "{seen}");
        for sign in ["Rust", "cargo", ".rs", "::", "todo!", "<!--", "&self", "Some("] {
            assert!(!seen.contains(sign), "{sign} is in {seen}");
        }
    }
}

#[test]
#[ignore = "slow tier: whole games and timed races"]
fn the_games_play_on_java_and_python() {
    for (exercise, language) in offered() {
        let script = format!("{}check\n", read(&format!("fixtures/repl/{exercise}.txt")));
        let on_own = language.solution(exercise).repl("", &[exercise, "work"], &script).stdout;
        assert!(on_own.contains("(your code)>") && !on_own.contains('✗'), "{on_own}");
        assert!(on_own.contains("Score: ") && !on_own.contains("stands in"), "{on_own}");
    }
}

#[test]
fn a_java_workspace_is_begun_in_the_repl_and_its_failure_is_replayed() {
    if !Java.is_installed() {
        return;
    }
    let scratch = Scratch::new();
    assert!(scratch.repl("", &["wheel"], "begin java\n").stdout.contains("your work is in wheel"));
    scratch.write("wheel/Main.java", read("exercises/wheel/samples/wrong/no-tie.java"));
    assert_snapshot!(scratch.repl("wheel", &[], "replay game.tie\nstep all\nanswer game\n"));
}

#[cfg(unix)]
#[test]
fn one_toolchain_is_enough_and_the_others_are_named() {
    for (exercise, language, tool) in [("wheel", Java, "javac"), ("road", Python, "python3")] {
        if !language.is_installed() {
            continue;
        }
        let scratch = language.solution(exercise).with_exercise(exercise, "e");
        let real =
            if language == Java { toolchain(Java).with_file_name(tool) } else { toolchain(Python) };
        std::os::unix::fs::symlink(real, scratch.path(tool)).unwrap();
        let run = |arguments: &[&str]| {
            Run::of(
                scratch.command(arguments).env("PATH", scratch.path("")).env_remove("JAVA_HOME"),
                "",
            )
        };
        assert_eq!(run(&["check", exercise, "work"]).code, 0);
        let audit = run(&["check", "e"]);
        assert!(audit.code == 0 && audit.stdout.contains("Not audited in rust"), "{audit}");

        let in_rust = run(&["start", exercise, "one"]);
        let note = in_rust.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        let offer = format!("with `--lang {}`", language.id());
        assert!(in_rust.code == 0 && note.contains("rustup") && note.contains(&offer), "{note}");
        assert_eq!(run(&["start", exercise, "two", "--lang", language.id()]).stderr, "");
    }
}

#[test]
fn the_doctor_says_what_to_install_and_what_is_not_enforced() {
    let mut doctor = Scratch::new().command(&["doctor"]);
    doctor
        .current_dir(repository(""))
        .env("PATH", "")
        .env_remove("JAVA_HOME")
        .env("GRADER_GUARDS", "none");
    assert_snapshot!(Run::of(&mut doctor, ""));
}

#[test]
fn work_is_found_however_it_was_saved_and_packed() {
    for (exercise, language) in [("wheel", Rust), ("wheel", Java), ("race", Python)] {
        if !language.is_installed() {
            continue;
        }
        let names: &[&str] =
            [&["src/wheel.rs"][..], &["GameWheel.java", "Main.java"], &["race.py"]]
                [language as usize];
        let comment = if language == Python { "#" } else { "//" };
        let texts = names.iter().map(|name| {
            let text = read(&format!("exercises/{exercise}/{}/solution/{name}", language.id()));
            (
                name.trim_start_matches("src/"),
                format!("{comment} café\n{text}").replace('\n', "\r\n"),
            )
        });
        let (mut scratch, mut zipped) = (Scratch::new(), Vec::new());
        for (name, text) in texts {
            let utf16: Vec<u8> =
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
            scratch = scratch
                .with(&format!("utf-16/{name}.txt"), utf16)
                .with(
                    &format!("windows/{}", name.to_uppercase()),
                    text.chars().map(|c| c as u8).collect::<Vec<_>>(),
                )
                .with("windows/Main.class", [0xca, 0xfe]);
            zipped.push((format!("__MACOSX/Work/._{name}"), "\0".to_owned()));
            zipped.push((format!("My Work/{}", name.replace('.', "-1.")), text));
        }
        let zipped: Vec<(&str, &str)> =
            zipped.iter().map(|(name, text)| (&**name, &**text)).collect();
        let scratch =
            scratch.with("upload/note.txt", "Sorry!").with_zip("upload/work.zip", &zipped);
        for work in ["utf-16", "windows", "upload"] {
            let run = scratch.run(&["check", exercise, work]);
            assert_eq!(run.code, 0, "{language:?} {work}: {run}");
        }
    }
}

#[test]
fn the_wrong_thing_gets_a_message_that_names_the_cause() {
    let file = |path: &str| read(&format!("exercises/{path}"));
    let scratch = Scratch::new()
        .with("slices/GameWheel.java", "class GameWheel { java.util.List<Slice> slices; }")
        .with_copy("exercises/pegs/java/solution", "pegs")
        .with("race.rs", solution("race"))
        .with("wheel.py", "class GameWheel: pass")
        .with("work.pdf", "%PDF")
        .with("word/Wheel.docx", "PK")
        .with("built/Main.class", [0xca, 0xfe])
        .with("rivals/Main.java", file("wheel/java/solution/Main.java"))
        .with("rivals/v2/Main.java", file("wheel/samples/wrong/no-tie.java"))
        .with("mixed/Main.java", file("wheel/java/solution/Main.java"))
        .with("mixed/wheel.rs", solution("wheel"));
    let works =
        ["slices", "pegs", "race.rs", "wheel.py", "work.pdf", "word", "built", "rivals", "mixed"];
    assert_snapshot!(
        works.map(|work| format!("{}\n", scratch.run(&["check", "wheel", work]))).concat()
    );
}

#[test]
fn two_python_files_that_answer_one_question_differently_are_rivals() {
    if !Python.is_installed() {
        return;
    }
    let scratch = Python.solution("road");
    scratch.write("work/copy.py", scratch.read("work/road.py"));
    assert_eq!(scratch.run(&["check", "road", "work"]).code, 0);
    scratch.edit("work/copy.py", "money = 5", "money = 6");
    let run = scratch.run(&["check", "road", "work"]);
    assert!(run.code == 2 && run.stderr.contains("road.py and copy.py are two rival"), "{run}");
}
