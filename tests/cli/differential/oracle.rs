//! Marking with nothing but `python3`, `javac` and `java`, or `cargo`.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use super::cases::{Case, Cases};
use super::styles::Work;
use crate::languages::*;
use crate::support::*;

/// A mutant that runs for this long is in an endless loop.
const PATIENCE: Duration = Duration::from_secs(10);

/// The checks that pass, or `None` if the work does not build or load.
pub fn passed(language: Language, work: &Work, cases: &Cases) -> Option<Vec<&'static str>> {
    let scratch = work.saved();
    let command = build(language, &scratch, cases)?;
    let passes = |check: &&str| match cases.is_program {
        true => cases.of(check).iter().all(|case| prints(&scratch, &command, case)),
        false => run(&scratch, &[&command[..], &[check.to_string()]].concat(), "") == Some(0),
    };
    Some(cases.checks().into_iter().filter(passes).collect())
}

/// Gives the command that runs the program, or that runs the test named after it.
fn build(language: Language, scratch: &Scratch, cases: &Cases) -> Option<Vec<String>> {
    let tool = PathBuf::from(DOCTOR["toolchains"][language as usize]["path"].as_str().unwrap());
    let words = |tool: &str, rest: &str| -> Vec<String> {
        [tool].into_iter().chain(rest.split(' ')).map(str::to_owned).collect()
    };
    let beside = |name: &str| tool.with_file_name(name).to_string_lossy().into_owned();
    let succeeds = |words: &[String]| {
        let mut command = Command::new(&words[0]);
        let command = command.args(&words[1..]).current_dir(scratch.path("work"));
        Some(command.env_remove("CARGO_TARGET_DIR").output().unwrap())
            .filter(|own| own.status.success())
    };
    if !cases.is_program {
        let (path, tests) = tests(language, cases);
        scratch.write(&format!("work/{path}"), tests);
    }
    match language {
        Python if cases.is_program => Some(words(tool.to_str()?, "main.py")),
        Python => {
            run(scratch, &words(tool.to_str()?, "oracle.py none"), "").filter(|code| *code == 0)?;
            Some(words(tool.to_str()?, "oracle.py"))
        }
        Java => {
            let names =
                fs::read_dir(scratch.path("work")).unwrap().map(|own| own.unwrap().file_name());
            let names: Vec<_> = names
                .map(|own| own.into_string().unwrap())
                .filter(|own| own.ends_with(".java"))
                .collect();
            succeeds(&words(&beside("javac"), &format!("-encoding UTF-8 {}", names.join(" "))))?;
            Some(words(&beside("java"), if cases.is_program { "Main" } else { "Oracle" }))
        }
        Rust => {
            let task = if cases.is_program { "build" } else { "test --test oracle --no-run" };
            let built = succeeds(&words(
                env!("CARGO"),
                &format!("{task} --offline --message-format json"),
            ))?;
            let messages = serde_json::Deserializer::from_slice(&built.stdout)
                .into_iter::<serde_json::Value>();
            let mut messages =
                messages.flatten().filter(|own| own["profile"]["test"] != cases.is_program);
            Some(vec![messages.find_map(|own| Some(own["executable"].as_str()?.to_owned()))?])
        }
    }
}

/// The path and the text of a file with a test for each check.
fn tests(language: Language, cases: &Cases) -> (&'static str, String) {
    let tests = cases.checks().into_iter().map(|check| {
        let body: String = cases.of(check).iter().map(|case| assertion(language, case)).collect();
        match language {
            Python => format!("if sys.argv[1] == '{check}':\n{body}"),
            Java => format!("if (check[0].equals(\"{check}\")) {{\n{body}}}\n"),
            Rust => format!("#[test] fn {check}() {{\n{body}}}\n"),
        }
    });
    let tests: String = tests.collect();
    match language {
        Python => ("oracle.py", format!("import sys, kit\n{tests}")),
        Java => (
            "Oracle.java",
            format!(
                "class Oracle {{\n\
                 static void is(Object a, String b) {{ if (!b.equals(\"\" + a)) System.exit(1); }}\n\
                 public static void main(String[] check) throws Exception {{\n{tests}System.exit(0); }} }}"
            ),
        ),
        Rust => ("tests/oracle.rs", tests),
    }
}

fn assertion(language: Language, case: &Case) -> String {
    let (name, items, expected) = (case.check, case.items(), &case.expected);
    let adds = case.each("t.add(#); ");
    let (before, call) = match (language, name) {
        (Python, "tally") => (format!("t = kit.Tally(); {adds}"), "t.best()".into()),
        (Java, "tally") => (format!("Tally t = new Tally(); {adds}"), "t.best()".into()),
        (Rust, "tally") => (format!("let mut t = kit::Tally::new(); {adds}"), "t.best()".into()),
        (Python, "triangle") => (String::new(), format!("kit.triangle({items})")),
        (Java, "triangle") => (String::new(), format!("Kit.triangle({items})")),
        (Rust, "triangle") => (String::new(), format!("kit::triangle({items}u64)")),
        (Python, _) => (String::new(), format!("kit.{name}([{items}])")),
        (Java, "total") => (String::new(), format!("Kit.total(new int[] {{{items}}})")),
        (Java, _) => (
            String::new(),
            format!("Kit.evens(new java.util.ArrayList<Integer>(java.util.List.of({items})))"),
        ),
        (Rust, _) => (format!("let xs: &[i64] = &[{items}]; "), format!("kit::{name}(xs)")),
    };
    match language {
        Python => format!("    {before}assert {call} == {expected}\n"),
        Java => format!("{{ {before}is({call}, \"{expected}\"); }}\n"),
        Rust => format!("{before}assert_eq!(format!(\"{{:?}}\", {call}), \"{expected}\");\n"),
    }
}

/// A program may exit with any code, but must not crash.
fn prints(scratch: &Scratch, command: &[String], case: &Case) -> bool {
    let crashes = ["Traceback", "Exception in thread \"main\"", "'main' ("];
    run(scratch, command, &case.input()).is_some()
        && scratch.read("output").trim_end() == case.expected
        && !crashes.iter().any(|sign| scratch.read("errors").contains(sign))
}

/// The command's exit code, if it ends in time.
fn run(scratch: &Scratch, words: &[String], input: &str) -> Option<i32> {
    scratch.write("input", input);
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).current_dir(scratch.path("work"));
    command.stderr(File::create(scratch.path("errors")).unwrap());
    command.stdin(File::open(scratch.path("input")).unwrap());
    let mut child = command.stdout(File::create(scratch.path("output")).unwrap()).spawn().unwrap();
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap().code()
}
