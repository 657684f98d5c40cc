//! Exercises whose checks are all in their manifest.

use insta::assert_snapshot;

use crate::expectations::small;
use crate::languages::*;
use crate::support::*;

/// The exercise in `x`, and its solution in `work`.
fn types(language: Language) -> (Scratch, &'static str) {
    let solution = format!("fixtures/exercises/types/{}/solution", language.id());
    let scratch =
        Scratch::new().with_copy("fixtures/exercises/types", "x").with_copy(&solution, "work");
    scratch.edit("x/exercise.toml", "\"random\"", "\"random(1000)\"");
    (scratch, ["work/src/lib.rs", "work/Types.java", "work/kinds.py"][language as usize])
}

fn example(name: &str, language: Language) -> Scratch {
    let solution = format!("examples/{name}/{}/solution", language.id());
    Scratch::new().with_copy(&format!("examples/{name}"), "x").with_copy(&solution, "work")
}

#[test]
#[ignore = "slow tier: a seed sweep"]
fn the_examples_are_sound() {
    for (name, language) in [("queue", Rust), ("deck", Java), ("marks", Python), ("fares", Python)]
    {
        if language.is_installed() {
            let run = example(name, language).run(&["check", "x", "--seeds", "2"]);
            assert_eq!(run.code, 0, "{run}");
        }
    }
}

#[test]
fn every_type_and_invariant_works_in_every_language() {
    for language in installed(Language::ALL) {
        let run = types(language).0.run(&["check", "x", "--lang", language.id()]);
        assert_eq!(run.code, 0, "{run}");
    }
}

#[test]
fn another_right_answer_keeps_its_marks_and_each_wrong_one_loses_its_own() {
    for language in installed(Language::ALL) {
        let (scratch, file) = types(language);
        let edits = match language {
            Rust => [
                ("(2..n).find", "(2..n).rev().find"),
                ("1..=sides", "1..sides"),
                ("numbers.sort();", "numbers.reverse();"),
                ("(a / b, a % b)", "(a / b.max(1), a % b.max(1))"),
            ],
            Java => [
                ("return d;", "return n / d;"),
                ("nextInt(sides)", "nextInt(sides - 1)"),
                ("Arrays.sort(numbers);", "Arrays.fill(numbers, 0);"),
                (
                    "return new int[] {a",
                    "if (b == 0) throw new IllegalStateException(); return new int[] {a",
                ),
            ],
            Python => [
                ("range(2, n)", "range(n - 1, 1, -1)"),
                ("randint(1, sides)", "Random(4).randint(1, sides)"),
                ("numbers.sort()", "return sorted(numbers)"),
                ("return divmod(a, b)", "print(divmod(a, b))"),
            ],
        };
        edits.iter().for_each(|(from, to)| scratch.edit(file, from, to));
        let report = scratch.json(&["check", "x", "work"]);
        assert_eq!(with_status(&report, "failed"), ["sort", "divide", "roll"], "{language:?}");
        assert_eq!(report["score"], 7.5);
        let messages =
            ["sort", "divide", "roll"].map(|id| check(&report, id)["message"].as_str().unwrap());
        assert_snapshot!(format!("wrong_{}", language.id()), messages.join("\n"));
    }
}

#[test]
fn a_function_that_is_misnamed_broken_or_endless_costs_only_its_own_marks() {
    for language in installed(Language::ALL) {
        let (scratch, file) = types(language);
        let edits = match language {
            Rust => [
                ("fn evens", "fn even"),
                ("(1..=n).product()", "(1..=n).produce()"),
                ("numbers.sort();", "loop {}"),
            ],
            Java => [
                (" evens(", " even("),
                ("BigInteger.ONE", "1"),
                ("Arrays.sort(numbers);", "while (true) {}"),
            ],
            Python => [
                ("def evens", "def even"),
                ("math.factorial(n)", "math.factorial(n"),
                ("numbers.sort()", "while True: pass"),
            ],
        };
        edits.iter().for_each(|(from, to)| scratch.edit(file, from, to));
        let report = scratch.with_short_limit("x", "sort").json(&["check", "x", "work"]);
        let passed = ["words", "highest", "divide", "roll", "factor", "ticket", "theory.gap"];
        assert_eq!(with_status(&report, "passed"), passed, "{report:#}");
    }
}

#[test]
fn a_failure_is_shrunk_and_can_be_replayed_beside_the_reference() {
    let scratch = example("queue", Rust);
    scratch.edit("work/src/lib.rs", ".front()", ".back()");
    assert_snapshot!(first_failure(&scratch.run(&["check", "x", "work"])));
    let script = "pop()\nRing(1)\nq.push(5); push(6)\nundo\npush(\"a\")\nreplay\nstep all\nuse reference\nanswer queue\n";
    assert_snapshot!(scratch.repl("", &["x", "work"], script));
}

#[test]
fn a_program_may_read_its_input_in_any_way_and_may_exit() {
    let programs = [
        (Rust, "main.rs", "fn main() { let m: Vec<u32> = std::io::stdin().lines().map(|l| l.unwrap().parse().unwrap()).collect();
            let Some(top) = m.iter().max() else { print!(\"No marks\"); std::process::exit(1) };
            eprintln!(\"debug\"); println!(\"Highest: {top}\\nPassed: {} of {}\", m.iter().filter(|m| **m > 39).count(), m.len()); }"),
        (Java, "Mine.java", "import java.util.*; class Mine { static Scanner in = new Scanner(System.in); static int all, passes, top;
            public static void main(String[] a) { while (in.hasNextInt()) { int m = in.nextInt(); all++; if (m > 39) passes++; top = Math.max(top, m); }
            if (all == 0) { System.out.print(\"No marks\"); System.exit(1); }
            System.out.printf(\"Highest: %d%nPassed: %d of %d%n\", top, passes, all); } }"),
        (Python, "mine.py", "m = []\ndef main():\n    while True:\n        try: m.append(int(input('Mark? ')))\n        except EOFError: break\n    \
            if not m: print('No marks'); exit(1)\n    print('Highest:', max(m))\n    print('Passed:', sum(x > 39 for x in m), 'of', len(m))\n\
            if __name__ == '__main__': main()\n"),
    ];
    for (language, file, code) in
        programs.into_iter().filter(|(language, ..)| language.is_installed())
    {
        let mut scratch = Scratch::new().with_copy("examples/marks", "x").with(file, code);
        let own = [
            ("rust", "src/main.rs", "fn main() { todo!() }"),
            (
                "java",
                "Main.java",
                "class Main { public static void main(String[] a) { /* TODO */ } }",
            ),
        ];
        if let Some((id, path, stub)) = own.get(language as usize) {
            let solution = code.replace("Mine", "Main");
            scratch = scratch
                .with(&format!("x/{id}/stub/{path}"), stub)
                .with(&format!("x/{id}/solution/{path}"), solution);
        }
        let few = Scratch::new().with_copy("examples/marks", "x").with_few_trials("x", 20);
        let whole = scratch.read("x/exercise.toml");
        scratch.write("x/exercise.toml", few.read("x/exercise.toml"));
        let run = scratch.run(&["check", "x", file]);
        assert_eq!(run.code, 0, "{run}");
        scratch.write("x/exercise.toml", whole);
        scratch.edit(file, "> 39", "> 40");
        assert_snapshot!(
            format!("program_{}", language.id()),
            first_failure(&scratch.run(&["check", "x", file]))
        );
    }
}

#[test]
fn a_signature_that_disagrees_with_the_solution_fails_the_audit() {
    let mistakes = [
        ("factorial(n: int) -> int\",", "factorial(n: int) -> int\", \"spare() -> int\","),
        ("-> (int, int) or error", "-> (int, int)"),
        ("-> (int, int) or error", "-> string or error"),
        ("roll(", "throw("),
        ("\"range(1..6)\", \"random(1000)\"", ""),
    ];
    let checks = ["words", "divide", "divide", "roll", "roll"];
    for language in installed(Language::ALL) {
        let problems = mistakes.iter().zip(checks).map(|((from, to), only)| {
            let scratch = types(language).0;
            scratch.write("x/exercise.toml", scratch.read("x/exercise.toml").replace(from, to));
            let run = scratch.run(&[
                "check",
                "x",
                "--lang",
                language.id(),
                "--only",
                only,
                "--format",
                "json",
            ]);
            assert_eq!(run.code, 1, "{run}");
            let rows = run.json()["rows"].as_array().unwrap().clone();
            rows.iter()
                .find_map(|row| Some(row["problem"].as_str()?.lines().next()?.to_owned()))
                .unwrap()
        });
        assert_snapshot!(
            format!("disagrees_{}", language.id()),
            problems.collect::<Vec<_>>().join("\n")
        );
    }
}

#[test]
fn a_check_has_its_own_limits() {
    let scratch = example("queue", Rust);
    scratch.edit(
        "work/src/lib.rs",
        "self.items.front()",
        "print!(\"{:9000}\", 1); self.items.front()",
    );
    assert_eq!(scratch.json(&["check", "x", "work"])["score"], 10);
    scratch.edit("x/exercise.toml", "marks = 3", "marks = 3\nlimits = { output-kib = 4 }");
    assert_eq!(with_status(&scratch.json(&["check", "x", "work"]), "failed"), ["queue.any"]);
}

#[test]
#[ignore = "slow tier: a cold cache"]
fn a_rust_exercise_can_allow_a_crate() {
    let scratch = example("queue", Rust);
    scratch.edit(
        "work/src/lib.rs",
        "self.items.len()\n",
        "self.items.len() + strsim::levenshtein(\"a\", \"a\")\n",
    );
    assert_eq!(scratch.run(&["check", "x", "work"]).code, 1);
    scratch.edit("x/exercise.toml", "seed = 3", "language.rust.crates.strsim = \"0.11\"");
    assert_eq!(scratch.run(&["check", "x", "work"]).code, 0);
    scratch.run(&["start", "x", "new"]);
    assert!(scratch.read("new/Cargo.toml").contains("strsim = \"0.11\"\n"));
}

fn score(scratch: &Scratch, files: &[(&str, &str)]) -> serde_json::Value {
    let _ = std::fs::remove_dir_all(scratch.path("work"));
    files.iter().for_each(|(path, code)| scratch.write(&format!("work/{path}"), code));
    scratch.json(&["check", "x", "work"])["score"].clone()
}

#[test]
fn what_a_function_prints_can_be_its_result() {
    for language in installed(Language::ALL) {
        let (file, frame, body) = match language {
            Rust => (
                "lib.rs",
                "pub fn stars(n: u8) { BODY }",
                r#"eprint!("x"); for _ in 0..n { println!("*") }"#,
            ),
            Java => (
                "A.java",
                "class A { static void stars(int n) { BODY } }",
                r#"System.out.print("*\n".repeat(n));"#,
            ),
            Python => ("a.py", "def stars(n):\n    BODY\n", r#"print("*\n" * n)"#),
        };
        let todo = ["todo!()", "/* TODO */", "raise NotImplementedError"][language as usize];
        let [stub, right] = [todo, body].map(|body| frame.replace("BODY", body));
        let checks = [r#"cases = ['stars(2) -> "*\n*"']"#, "generate = 'stars(0..5)'"];
        let scratch = small(language, "'stars(n: int) prints'", &checks, file, [&stub, &right]);
        assert_eq!(scratch.run(&["check", "x"]).code, 0);
        assert_eq!(score(&scratch, &[(file, &right.replacen('*', "+", 1))]), 0);
        scratch.edit("x/exercise.toml", " prints", "");
        scratch.edit("x/exercise.toml", r#" -> "*\n*""#, "");
        assert!(scratch.run(&["check", "x"]).stderr.contains("so any code would pass"));
    }
}

#[test]
fn rust_work_may_move_between_modules_and_a_broken_one_costs_only_its_own() {
    let evens = "pub fn evens(n: u8) -> impl Iterator<Item = u8> { (0..n).step_by(2) }\n";
    let half = "pub fn half(n: u8) -> u8 {\n    n / 2\n}\n";
    let stub = "pub fn evens(n: u8) -> impl Iterator<Item = u8> { todo!(); 0..0 }\npub fn half(n: u8) -> u8 { todo!() }";
    let signatures = "'evens(n: int) -> list<int>', 'half(n: int) -> int'";
    let checks = ["generate = 'evens(0..9)'", "generate = 'half(0..9)'"];
    let scratch = small(Rust, signatures, &checks, "src/lib.rs", [stub, &format!("{evens}{half}")]);
    let root = format!("pub mod mine;\n#[cfg(test)]\nmod tests;\n{evens}");
    assert_eq!(score(&scratch, &[("lib.rs", &root), ("mine.rs", half)]), 2);
    for (slip, marks) in [("struct A {\n", 1), ("use nowhere::A;\n", 2)] {
        assert_eq!(
            score(&scratch, &[("lib.rs", &root), ("mine.rs", &format!("{slip}{half}"))]),
            marks
        );
    }
    for slip in [
        "let m = n\n    m / 2",
        "let m = n / 2\n    return m",
        "let mut m = 0;\n    m += n\n    m / 2",
    ] {
        assert_eq!(score(&scratch, &[("lib.rs", &(half.replace("n / 2", slip) + evens))]), 1);
    }
}

#[test]
fn a_python_class_is_found_as_its_import_leaves_it() {
    if !Python.is_installed() {
        return;
    }
    let class = "class Card:\n    def __init__(self):\n        Card.made += STEP[0]\n        self.n = Card.made\n    \
                 def __str__(self):\n        return str(self.n)\nCard.made = 0\nSTEP = []\nSTEP.append(1)\n";
    let stub = "class Card:\n    def __init__(self):\n        raise NotImplementedError\n";
    let checks = [r#"cases = ['Card(); Card(); to_string() -> "2"']"#];
    let scratch =
        small(Python, "'Card()', 'Card.to_string() -> string'", &checks, "card.py", [stub, class]);
    for demo in [
        "a = Card()\nprint(a)",
        "def main():\n    all = []\n    all.append(Card())\nmain()",
        "for i in range(3):\n    print(Card())",
    ] {
        let guarded = format!("if __name__ == '__main__':\n    {}", demo.replace('\n', "\n    "));
        for (demo, marks) in [(&*guarded, 1), (demo, 0)] {
            let code = format!("{class}{demo}\n").replace("__str__", "__repr__");
            assert_eq!(score(&scratch, &[("card.py", &code)]), marks, "{demo}");
        }
    }
    assert_eq!(score(&scratch, &[("card.py", &class.replace("made = 0", "made = 1"))]), 0);
}

#[test]
fn a_java_class_may_be_renamed_and_a_program_may_prompt_with_a_new_scanner_each_time() {
    if installed([Java, Python]).len() < 2 {
        return;
    }
    let frame = "import java.util.*; class Sum { static int add(int a, int b) { ADD } \
                 public static void main(String[] s) { MAIN } }";
    let stub = frame.replace("ADD", "/* TODO */ return 0;").replace("MAIN", "/* TODO */");
    let frame = frame.replace("ADD", "return a + b;");
    let right = frame.replace(
        "MAIN",
        "var in = new Scanner(System.in); System.out.println(in.nextInt() + in.nextInt());",
    );
    let checks = [
        "generate = 'main(lines([1..9, 1..9]))'\nignore = ['prompts']",
        "generate = 'add(1..9, 1..9)'",
    ];
    let python = "def add(a, b):\n    return a + b\nprint(int(input()) + int(input()))\n";
    let scratch =
        small(Java, "'main', 'add(a: int, b: int) -> int'", &checks, "Sum.java", [&stub, &right])
            .with("x/python/stub/sum.py", "# TODO\n")
            .with("x/python/solution/sum.py", python);
    let asks = r#"int n = 0; for (int i = 0; i < 2; i++) { System.out.print("Number: "); n += new Scanner(System.in).nextInt(); } System.out.println(n);"#;
    assert_eq!(
        score(&scratch, &[("Lab1.java", &frame.replace("MAIN", asks).replace("Sum", "Lab1"))]),
        2
    );
    let asks = python
        .replace("print(int(input()) +", "print('First?', end=' ')\na = int(input())\nprint(a +");
    assert_eq!(score(&scratch, &[("mine.py", &asks)]), 2);
}

#[test]
fn calls_that_are_sent_in_batches_still_share_their_state() {
    if !Python.is_installed() {
        return;
    }
    let manifest = "format = 1\nname = \"x\"\nsignatures = [\"same(n: int) -> int\"]\n[[part]]\nid = \"a\"\n\
                    [[part.check]]\nid = \"a.any\"\nclaim = \"It is.\"\nmarks = 1\ntrials = 200\n\
                    generate = \"same(1000..9999999)\"\n";
    let scratch = Scratch::new()
        .with("x/exercise.toml", manifest)
        .with("x/python/stub/x.py", "def same(n):\n    raise NotImplementedError\n")
        .with("x/python/solution/x.py", "def same(n):\n    return n\n");
    let counting =
        "seen = []\ndef same(n):\n    seen.append(n)\n    if len(seen) == 100:\n        print(n)\n";
    for (ending, marks) in [("return n", 1), ("return n + (len(seen) > 105)", 0)] {
        assert_eq!(score(&scratch, &[("x.py", &format!("{counting}    {ending}\n"))]), marks);
    }
}
