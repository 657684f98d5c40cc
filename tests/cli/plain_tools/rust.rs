use crate::expectations::*;
use crate::support::*;

fn kit() -> String {
    read("fixtures/exercises/kit/rust/solution/src/lib.rs")
}

fn cargo(edition: u32, dependencies: &str) -> String {
    format!("[package]\nname = 'kit'\nedition = '{edition}'\n[dependencies]\n{dependencies}")
}

#[test]
fn rust_is_built_as_its_cargo_toml_says() {
    let total = |body: &str| edited(&kit(), "xs.iter().sum()", body);
    let reads = "xs.iter().sum::<i64>() * std::fs::read(\"one.dat\").unwrap().len() as i64";
    let hand_ins = [
        earns("4", "src/lib.rs", total("let gen = xs.iter(); gen.sum()"))
            .with("Cargo.toml", cargo(2021, "")),
        earns("4", "src/lib.rs", total(reads)).with("one.dat", [0]),
        earns(
            "4",
            "src/lib.rs",
            edited(&total("xs.as_ref().iter().sum()"), "&[i64]", "impl AsRef<[i64]>"),
        ),
        earns("4", "src/lib.rs", "include!(\"all.rs\");").with(
            "src/all.rs",
            edited(&total("xs.as_ref().iter().sum()"), "&[i64]", "impl AsRef<[i64]>"),
        ),
        earns("4 review", "src/lib.rs", format!("use std::collection::HashMap;\n{}", kit())),
        earns("3 review", "src/lib.rs", total("itertools::fold(xs, 0, |a, b| a + b)"))
            .with("Cargo.toml", cargo(2024, "itertools = '0.14'"))
            .saying("needs the crate `itertools`"),
    ];
    let exercise = fixture("kit");
    assert_all(&exercise, hand_ins);
    exercise.edit("x/exercise.toml", "format = 1", "format = 1\nmust-compile = true");
    assert_all(&exercise, [earns("0", "src/lib.rs", total("xs.sum()"))]);
}

#[test]
fn another_package_in_the_hand_in_does_not_set_the_edition() {
    let needs_2024 = "\nfn chain(x: Option<u8>) { if let Some(x) = x && x > 1 {} }";
    let hand_ins = |marks: &'static str, file: &str, code: String| {
        [("Cargo.toml", "src/main.rs"), ("a/Cargo.toml", "a/src/main.rs")].map(|(other, main)| {
            earns(marks, &format!("lab3/src/{file}"), code.clone() + needs_2024)
                .with("lab3/Cargo.toml", cargo(2024, ""))
                .with(other, cargo(2015, ""))
                .with(main, "fn main() {}")
        })
    };
    assert_all(&fixture("kit"), hand_ins("4", "lib.rs", kit()));
    let wheel = Scratch::new().with_exercise("wheel", "x");
    assert_all(&wheel, hand_ins("10", "wheel.rs", solution("wheel")));
}

#[test]
fn the_bundled_exercises_build_under_earlier_editions() {
    for (name, marks) in [("wheel", "10"), ("road", "15"), ("pegs", "20"), ("race", "20")] {
        let hand_in = earns(marks, &format!("src/{name}.rs"), solution(name));
        assert_all(
            &Scratch::new().with_exercise(name, "x"),
            [hand_in.with("Cargo.toml", cargo(2021, ""))],
        );
    }
}

#[test]
fn a_rust_program_may_prompt_in_any_way() {
    let sum = read("fixtures/exercises/sum/rust/solution/src/main.rs");
    let asking = |ask: &str| earns("1", "src/main.rs", starting_with(&sum, "read", ask));
    let flushed = "print!(\"n = \"); std::io::Write::flush(&mut std::io::stdout()).unwrap();";
    let hand_ins = [asking("println!(\"A number\");"), asking("print!(\"n: \");"), asking(flushed)];
    assert_all(&fixture("sum"), hand_ins);
}

#[test]
fn a_first_build_with_no_network_is_the_machines_fault() {
    let scratch = fixture("kit").with("work/src/lib.rs", kit());
    let mut check = scratch.command(&["check", "x", "work"]);
    check.env("CARGO_HOME", scratch.path("cargo")).env("CARGO_NET_OFFLINE", "true");
    let run = Run::of(check.env("GRADER_CACHE", scratch.path("cache")), "");
    assert!(
        run.code == 3 && run.stderr.contains("network") && !run.stdout.contains("Score"),
        "{run}"
    );
}

#[test]
fn a_program_calls_its_own_library_by_the_name_in_its_cargo_toml() {
    let sum = read("fixtures/exercises/sum/rust/solution/src/main.rs");
    let hand_in = earns("1", "src/main.rs", "fn main() { kit::run() }")
        .with("src/lib.rs", edited(&sum, "fn main", "pub fn run"))
        .with("Cargo.toml", cargo(2021, ""));
    assert_all(&fixture("sum"), [hand_in]);
}
