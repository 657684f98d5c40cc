//! Whole programs, with arguments, files, an exit status and a dialogue.

use insta::assert_snapshot;

use crate::batch::mark_all;
use crate::languages::*;
use crate::support::*;

const MANIFEST: &str = r#"
format = 1
name = "x"
signatures = ["main"]
[[part]]
id = "a"

[[part.check]]
id = "copies"
claim = "It writes the file in capitals."
marks = 1
[[part.check.run]]
args = ["my notes.txt", "out.txt"]
files = { "my notes.txt" = "one\ntwo\n" }
output = { matches = '^Wrote \d+ bytes$', lacks = "one" }
writes = { "out.txt" = "ONE\nTWO\n" }
exit = 0

[[part.check]]
id = "usage"
claim = "With one argument, it says how it is used."
marks = 1
[[part.check.run]]
args = ["only"]
errors = { contains = "usage" }
ignore = ["case"]
exit = 2

[[part.check]]
id = "asks"
claim = "With none, it asks until it is given a word."
marks = 1
[[part.check.run]]
dialogue = [{ prompt = "Word:", reply = "" }, { prompt = "Word:", reply = "hi" }]
output = "HI"
"#;

const RUST: &str = r#"use std::io::Write;
fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if args.len() == 1 {
        eprintln!("Usage: shout FROM TO");
        std::process::exit(2);
    } else if args.len() == 2 {
        let text = std::fs::read_to_string(&args[0]).unwrap();
        std::fs::write(&args[1], text.to_uppercase()).unwrap();
        return println!("Wrote {} bytes", text.len());
    }
    let mut word = String::new();
    while word.trim().is_empty() {
        print!("Word: ");
        std::io::stdout().flush().unwrap();
        std::io::stdin().read_line(&mut word).unwrap();
    }
    println!("{}", word.trim().to_uppercase());
}
"#;

const JAVA: &str = r#"import java.nio.file.*;
public class Shout {
    public static void main(String[] args) throws Exception {
        if (args.length == 1) {
            System.err.println("Usage: shout FROM TO");
            System.exit(2);
        } else if (args.length == 2) {
            String text = Files.readString(Path.of(args[0]));
            Files.writeString(Path.of(args[1]), text.toUpperCase());
            System.out.println("Wrote " + text.length() + " bytes");
            return;
        }
        var keys = new java.util.Scanner(System.in);
        String word = "";
        while (word.isEmpty()) {
            System.out.print("Word: ");
            word = keys.nextLine();
        }
        System.out.println(word.toUpperCase());
    }
}
"#;

const PYTHON: &str = r#"import sys
if len(sys.argv) == 2:
    print("Usage: shout FROM TO", file=sys.stderr)
    sys.exit(2)
elif len(sys.argv) == 3:
    text = open(sys.argv[1]).read()
    never_closed = open(sys.argv[2], "w")
    never_closed.write(text.upper())
    print("Wrote", len(text), "bytes")
else:
    word = ""
    while not word:
        word = input("Word: ")
    print(word.upper())
"#;

#[test]
fn arguments_files_the_exit_status_and_a_dialogue_are_judged_in_every_language() {
    for language in installed(Language::ALL) {
        let (file, stub, answer) = [
            ("src/main.rs", "fn main() {}", RUST),
            (
                "Shout.java",
                "public class Shout { public static void main(String[] args) {} }",
                JAVA,
            ),
            ("shout.py", "# TODO\n", PYTHON),
        ][language as usize];
        let scratch = Scratch::new()
            .with("x/exercise.toml", MANIFEST)
            .with(&format!("x/{}/stub/{file}", language.id()), stub)
            .with(&format!("x/{}/solution/{file}", language.id()), answer);
        let upper = [".to_uppercase()", ".toUpperCase()", ".upper()"][language as usize];
        let wrong = edited(
            &edited(
                &edited(answer, upper, &upper.replace("upper", "lower").replace("Upper", "Lower")),
                "exit(2)",
                "exit(1)",
            ),
            "while",
            "if",
        );
        let works = [answer, &wrong].map(|code| {
            Scratch::new().with(&format!("work/{file}"), code).with("work/out.txt", "ONE\nTWO\n")
        });
        let marked = mark_all(&scratch, works);
        assert_eq!(marked[0].report["score"], 3, "{}", marked[0].text);
        let (_, failures) = marked[1].text.split_once('\n').unwrap();
        let failures = failures.lines().filter(|line| !line.contains("replay"));
        insta::allow_duplicates! { assert_snapshot!(failures.collect::<Vec<_>>().join("\n")); }
    }
}

#[test]
fn a_run_that_cannot_be_judged_is_refused_with_the_fix() {
    for (from, to, fix) in [
        (r"'^Wrote \d+ bytes$'", "'(Wrote'", "no regular expression"),
        (r#""out.txt" = "#, r#""../out.txt" = "#, "not in the working folder"),
        (r#""one\ntwo\n""#, r#"{ file = "lost.txt" }"#, "files/lost.txt, which is missing"),
        ("exit = 2", "exit = 300", "a number from 0 to 255"),
    ] {
        let scratch = Scratch::new()
            .with("x/exercise.toml", edited(MANIFEST, from, to))
            .with("x/python/stub/shout.py", "")
            .with("x/python/solution/shout.py", PYTHON);
        let run = scratch.run(&["check", "x"]);
        let said = run.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(run.code == 2 && said.contains(fix), "{run}");
    }
}
