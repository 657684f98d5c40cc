use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use insta::assert_snapshot;

use crate::batch::*;
use crate::languages::*;
use crate::support::*;

fn assert_misbehaviour_stays_local(language: Language) {
    let ways: BTreeMap<String, BTreeMap<String, String>> =
        toml::from_str(&read("fixtures/misbehaving.toml")).unwrap();
    let exercise = part_of("race", "fibonacci").with_short_limit("x", "fibonacci.for");
    let works = ways.values().map(|way| language.race_with(&way[language.id()]));
    for ((name, way), Marked { text, report }) in ways.iter().zip(mark_all(&exercise, works)) {
        let (failed, score) = if way.contains_key("says") { (1, 6) } else { (0, 8) };
        assert_eq!(with_status(&report, "failed").len(), failed, "{name}: {text}");
        assert!(text.ends_with(&format!("Score: {score}/8\n")), "{name}: {text}");
        let says = way.get("says").map_or("", String::as_str);
        assert!(text.contains(says) && text.len() < 4_000, "{name}: {text}");
        assert!(!text.contains(['\x1b', '\0']), "{name}: {text}");
    }
}

#[test]
fn a_rust_method_that_misbehaves_costs_only_its_own_marks() {
    assert_misbehaviour_stays_local(Rust);
}

#[test]
fn a_java_method_that_misbehaves_costs_only_its_own_marks() {
    installed([Java]).into_iter().for_each(assert_misbehaviour_stays_local);
}

#[test]
fn a_python_method_that_misbehaves_costs_only_its_own_marks() {
    installed([Python]).into_iter().for_each(assert_misbehaviour_stays_local);
}

/// `ForLoop` leaves something behind, and `WhileLoop` is wrong if it finds it.
#[test]
fn nothing_that_one_scenario_leaves_reaches_another() {
    let ways = [
        (
            Rust,
            "std::fs::write(\"left\", \"\").unwrap();",
            "assert!(std::fs::read(\"left\").is_err());",
        ),
        (Java, "WhileLoop.left = true;", "if (left) return null;"),
        (
            Java,
            "System.setProperty(\"left\", \"\");",
            "if (System.getProperty(\"left\") != null) return null;",
        ),
        (
            Java,
            "new java.io.File(\"left\").mkdir();",
            "if (new java.io.File(\"left\").exists()) return null;",
        ),
        (Java, "if (n == 2) new java.util.Timer();", "if (Thread.activeCount() > 1) return null;"),
        (Python, "WhileLoop.left = True", "assert not hasattr(self, 'left')"),
        (
            Python,
            "import os; os.environ['LEFT'] = ''",
            "import os; assert 'LEFT' not in os.environ",
        ),
        (Python, "import math; math.left = 1", "import math; assert not hasattr(math, 'left')"),
    ];
    let ways = Vec::from_iter(ways.into_iter().filter(|(language, ..)| language.is_installed()));
    let works = ways.iter().map(|&(language, leaves, finds)| {
        let scratch = language.race_with(leaves);
        language.start_with(&scratch, "WhileLoop", finds);
        if language == Java {
            scratch.edit(
                "work/WhileLoop.java",
                "    @Override",
                "    static boolean left; @Override",
            );
        }
        scratch
    });
    for (way, marked) in ways.iter().zip(mark_all(&part_of("race", "fibonacci"), works)) {
        assert_eq!(marked.report["score"], 8, "{way:?}: {}", marked.text);
    }
}

#[test]
fn a_difference_that_is_late_or_invisible_is_shown() {
    let ways = [
        (Rust, "work/src/wheel.rs", "won by $", "won\\u{200b} by $"),
        (Java, "work/Main.java", "won by $", "won\\u200b by $"),
        (Python, "work/road.py", "return self.__name", "return self.__name + '\\u200b'"),
    ];
    for (language, file, from, to) in
        ways.into_iter().filter(|(language, ..)| language.is_installed())
    {
        let exercise = if language == Python { "road" } else { "wheel" };
        let scratch = language.solution(exercise);
        scratch.edit(file, from, to);
        let failure = first_failure(&scratch.run(&["check", exercise, "work"]));
        assert!(failure.contains("\\u{200b}") && failure.contains('^'), "{failure}");
    }
}

#[test]
fn a_runtime_that_cannot_start_is_the_machines_fault_and_no_zero() {
    for language in installed([Java, Python]) {
        let scratch = language.solution("race").with_exercise("race", "r");
        scratch.edit("r/exercise.toml", "[limits]", "[limits]\nmemory-mib = 1");
        let run = scratch.run(&["check", "r", "work", "--only", "betting", "--format", "json"]);
        assert_eq!((run.code, with_status(&run.json(), "error").len()), (3, 5), "{run}");
    }
}

/// `GRADER_TEST_RUNS` says how many times each reference is marked.
#[test]
#[ignore = "slow tier: a busy machine"]
fn a_busy_machine_gives_the_same_report() {
    let runs = std::env::var("GRADER_TEST_RUNS").map_or(1, |runs| runs.parse().unwrap());
    let references = [("wheel", Rust), ("road", Rust), ("pegs", Rust), ("race", Rust)].into_iter();
    let references = references.chain([("wheel", Java), ("pegs", Java), ("race", Java)]);
    let references = references.chain([("road", Python), ("race", Python)]);
    let references = references.filter(|(_, language)| language.is_installed());
    let mark = |(exercise, language): (&str, Language)| {
        language.solution(exercise).run(&["check", exercise, "work", "--format", "json"])
    };
    let when_idle: Vec<_> = references.map(|reference| (reference, mark(reference))).collect();

    let is_done = AtomicBool::new(false);
    let differing: Vec<String> = std::thread::scope(|scope| {
        for _ in 0..4 * std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let markers = when_idle.iter().map(|(reference, idle)| {
            scope.spawn(move || {
                let mut busy = (0..runs).map(|_| mark(*reference));
                busy.find(|run| run.code != 0 || run.stdout != idle.stdout)
                    .map(|run| run.to_string())
            })
        });
        let found: Vec<_> =
            markers.collect::<Vec<_>>().into_iter().map(|marker| marker.join()).collect();
        is_done.store(true, Relaxed);
        found.into_iter().filter_map(Result::unwrap).collect()
    });
    assert_eq!(differing, [""; 0]);
}

#[test]
fn a_method_that_misbehaves_loses_only_its_own_part() {
    let ways = [
        "std::process::abort();",
        "return \"x\".repeat(5 << 20);",
        "loop { wheel.spin_wheel(); }",
        "std::thread::spawn(|| panic!(\"in a thread\")).join().unwrap();",
    ];
    let feedback = ways.map(|way| {
        let run = mark("wheel", &starting_with(&solution("wheel"), "play", way), &[]);
        assert!(run.code == 1 && run.stdout.ends_with("Score: 5/10\n"), "{run}");
        format!("# {way}\n{}\n", first_failure(&run))
    });
    assert_snapshot!(feedback.concat());
}

#[test]
fn a_timeout_ends_the_methods_other_checks() {
    let code = starting_with(&solution("wheel"), "play", "loop {}");
    let scratch = Scratch::new().with("wheel.rs", code).with_exercise("wheel", "x");
    let report = scratch.with_short_limit("x", "game").json(&["check", "x", "wheel.rs"]);
    assert_eq!(with_status(&report, "failed"), ["game.output"]);
    assert_eq!(with_status(&report, "not-run").len(), 4);
}

#[test]
fn a_constant_answer_earns_nothing() {
    let sample = read("exercises/wheel/snapshots/sample-run-1.txt");
    let code = starting_with(&solution("wheel"), "play", &format!("return {sample:?}.into();"));
    let code =
        starting_with(&code, "scramble", "let mut c = cards.clone(); c.swap(0, 2); return c;");
    assert_eq!(mark("wheel", &code, &["--format", "json"]).json()["score"], 0);
}

#[test]
fn code_that_is_all_commented_out_earns_nothing() {
    let run = mark("wheel", &format!("/* {} */", solution("wheel")), &["--format", "json"]);
    assert_eq!((run.code, run.json()["score"].as_u64()), (1, Some(0)));
}

#[test]
fn a_link_error_is_the_students_and_not_the_machines() {
    let call = "unsafe extern \"C\" { safe fn nowhere(); } nowhere();";
    assert_eq!(mark("wheel", &starting_with(&solution("wheel"), "play", call), &[]).code, 1);
}
