//! One broken method does not zero the rest.

use insta::assert_snapshot;

use crate::batch::*;
use crate::languages::*;
use crate::support::*;

/// Each slip is in `ForLoop`, and is reported at a line of the student's own file.
fn assert_only_for_loop_is_lost(language: Language, slips: &[(&str, &str)]) {
    let path = language.race_file("ForLoop");
    let works = slips.iter().map(|(from, to)| {
        let scratch = language.solution("race");
        let text = scratch.read(&path);
        let (before, class) = text.split_at(text.rfind(" ForLoop").unwrap());
        scratch.with(&path, format!("{before}{}", edited(class, from, to)))
    });
    for ((_, to), Marked { report, .. }) in slips.iter().zip(mark_all(&part_of("race", ""), works))
    {
        assert_eq!(scores(&report), [8.0, 6.0, 4.0], "{to}: {report}");
        let message = check(&report, "fibonacci.for")["message"].as_str().unwrap();
        let place = format!("{}:", path.trim_start_matches("work/"));
        assert!(message.contains(&place) || message.contains("has no method"), "{to}: {message}");
    }
}

#[test]
fn a_slip_in_rust_costs_one_method() {
    let slips = [
        ("next = sum;\n        }", "next = sum;"),
        ("Big::from(1));", "Big::from(1);"),
        ("current = next;", "current = \"next;"),
        ("fn fibonacci", "fn fib"),
        ("-> Big", "-> u64"),
        (
            "        current\n    }\n}",
            "        help(current)\n    }\n}\nfn help(big: T) -> Big { big }",
        ),
        ("current = next;", "println!(\"x);\ncurrent = next; // \"ok\""),
    ];
    assert_only_for_loop_is_lost(Rust, &slips);
}

#[test]
fn a_slip_in_java_costs_one_method() {
    let slips = [
        ("next = sum;", "next = sum"),
        ("next = sum;\n        }", "next = sum;"),
        ("return current;", ""),
        ("current.add", "current.plus"),
        ("fibonacci(", "fib("),
        ("public BigInteger", "public Big"),
    ];
    installed([Java]).into_iter().for_each(|java| assert_only_for_loop_is_lost(java, &slips));
}

#[test]
fn a_slip_in_python_costs_one_method() {
    let slips = [
        ("range(n):", "range(n)"),
        ("range(n)", "range(n"),
        ("        return current", "       return current"),
        ("-> int:", "-> int"),
        ("def fibonacci", "def fib"),
        ("    def fibonacci", "    @unknown\n    def fibonacci"),
        ("(Fibonacci)", "(Unknown)"),
    ];
    installed([Python]).into_iter().for_each(|python| assert_only_for_loop_is_lost(python, &slips));
}

#[test]
fn a_method_that_is_left_out_costs_only_its_own_marks() {
    let code = solution("race");
    let without = &code[..code.find("    fn is_game_over").unwrap()];
    let report = mark("race", &format!("{without}}}\n"), &["--format", "json"]).json();
    assert_eq!(with_status(&report, "failed"), ["betting.over"]);
}

#[test]
fn a_slip_in_one_method_spares_the_rest_of_its_class() {
    let slips = [
        (Java, "boolean isGameOver()", "bool isGameOver()", 3.5),
        (Java, "boolean isGameOver()", "isGameOver()", 3.5),
        (Java, "boolean isGameOver()", "boolean isGameOver();", 3.5),
        (Java, "points = 500;", "points = 500", 3.5),
        (Python, "    def is_game_over", "     def is_game_over", 4.0),
        (Python, "-> bool:\n        return self", "-> Boolean:\n        return self", 4.0),
        (Python, "        self.points = 500", "self.points = 500", 4.0),
        (
            Python,
            "        return self.points == 0",
            "        self.points\nself.points\n        return self.points == 0",
            3.5,
        ),
    ];
    let slips = Vec::from_iter(slips.into_iter().filter(|(language, ..)| language.is_installed()));
    let works = slips.iter().map(|(language, from, to, _)| {
        let scratch = language.solution("race");
        scratch.edit(&language.race_file("Wallet"), from, to);
        scratch
    });
    for ((.., to, marks), marked) in slips.iter().zip(mark_all(&part_of("race", "betting"), works))
    {
        assert_eq!(scores(&marked.report), [*marks], "{to}");
    }
}

#[test]
fn a_trap_cannot_be_caught() {
    let ways = [
        (Rust, "let _ = std::panic::catch_unwind(|| WhileLoop::fibonacci(1));", "nonsense();"),
        (Java, "try { new WhileLoop().fibonacci(1); } catch (Throwable t) {}", "nonsense();"),
        (Python, "try: WhileLoop().fibonacci(1)\nexcept BaseException: pass", "non sense"),
    ];
    for (language, catches, broken) in
        ways.into_iter().filter(|(language, ..)| language.is_installed())
    {
        let scratch = language.race_with(catches);
        language.start_with(&scratch, "WhileLoop", broken);
        let report = scratch.json(&["check", "race", "work", "--only", "fibonacci"]);
        assert_eq!(report["score"], 4, "{language:?}");
        assert!(
            check(&report, "fibonacci.for")["message"].as_str().unwrap().contains("compile error")
        );
    }
}

#[test]
fn an_error_outside_a_body_fails_only_that_files_parts() {
    let rust = Scratch::new().with_copy("exercises/wheel/samples/right/modules", "work");
    rust.edit("work/src/scramble.rs", "impl ", "struct Pile {\nimpl ");
    assert_eq!(scores(&rust.json(&["check", "wheel", "work"])), [0.0, 5.0]);
    for language in installed([Java]) {
        for (file, expected) in
            [("work/GameWheel.java", [0.0, 5.0]), ("work/Main.java", [5.0, 0.0])]
        {
            let scratch = language.solution("wheel");
            scratch.edit(file, "    private ", "    private Nothing nothing;\n    private ");
            assert_eq!(scores(&scratch.json(&["check", "wheel", "work"])), expected, "{file}");
        }
    }
}

#[test]
fn an_instructor_can_demand_that_all_the_code_compiles() {
    for language in installed(Language::ALL) {
        let scratch = language.race_with("non sense;").with_exercise("race", "r");
        scratch.edit("r/exercise.toml", "seed = ", "must-compile = true\nseed = ");
        assert_eq!(scratch.json(&["check", "r", "work"])["score"], 0, "{language:?}");
    }
}

#[test]
fn no_repair_is_claimed_for_code_that_was_not_run() {
    if Language::Python.is_installed() {
        let scratch = Scratch::new().with("median.py", "def median(xs):\n    return “x”\n");
        assert_eq!(scratch.run(&["new", "x", "--lang", "python"]).code, 0);
        let notes = || scratch.json(&["check", "x", "median.py"])["notes"].to_string();
        assert!(notes().contains("Plain ones were used"));
        scratch.edit("x/exercise.toml", "format = 1", "format = 1\nmust-compile = true");
        assert!(!notes().contains("Plain ones were used"));
    }
}

#[test]
fn a_compile_error_in_a_body_costs_only_what_reaches_it() {
    let code = starting_with(&solution("wheel"), "total", "\nlet count: u32 = \"five\";");
    assert_snapshot!(mark("wheel", &code, &[]));
}

#[test]
fn errors_of_every_round_are_got_round() {
    let code = starting_with(&solution("wheel"), "total", "let x = ;");
    let code = starting_with(&code, "report", "let s = String::new(); drop(s); drop(s);");
    let report = mark("wheel", &code, &["--format", "json"]).json();
    assert_eq!(report["score"], 5);
    assert_eq!(report["diagnostics"].as_array().unwrap().len(), 2);
}

#[test]
fn a_broken_item_that_nothing_uses_leaves_the_marks_to_a_person() {
    let code = format!("\ncompile_error!(\"unfinished\");\n{}", solution("wheel"));
    assert_snapshot!(mark("wheel", &code, &[]));
}
