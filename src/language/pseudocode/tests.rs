//! The parser and the interpreter, in this process. tests/cli/paper marks real answers with them.

use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::interpreter::{Cause, Console, Interpreter};
use super::linker::{self, Code, Source};
use super::parser::{Reading, parse};
use crate::base::random::Choices;

fn interpreter(text: &str, reading: Reading) -> Interpreter {
    let files = vec![Source { path: "a.pseudo".into(), text: text.into(), is_adapter: false }];
    let code = Code { files, classes: Vec::new(), reading, most_output_bytes: 0 };
    Interpreter::new(Rc::new(linker::link(&code)), Console::silent())
}

/// What the program prints, with spaces for line ends, and then any error with its line.
fn run(text: &str) -> String {
    assert_eq!(parse(text, Reading::Loose).errors, [], "{text}");
    let mut interpreter = interpreter(text, Reading::Loose);
    let error = interpreter.run_program().err().map(|stop| match stop.cause {
        Cause::Error(kind, _) => format!("{kind} at {}", stop.places[0].1),
        Cause::NotUnderstood(why) => why,
        _ => "stopped".into(),
    });
    let printed = interpreter.console.captured.unwrap().replace('\n', " ");
    (printed + &error.unwrap_or_default()).trim().to_owned()
}

fn first_error(text: &str, reading: Reading) -> (usize, String) {
    let error = parse(text, reading).errors.remove(0);
    (text[..error.at].matches('\n').count() + 1, error.message)
}

#[test]
fn the_guides_operators_and_strings() {
    assert_eq!(
        run("print(17 DIV 5, 17 MOD 5, 2 ^ 10, 7 / 2, 6 / 3, -7 DIV 2, -7 MOD 2)"),
        "3 2 1024 3.5 2 -4 1"
    );
    assert_eq!(run("print(1 + 2 * 3, -2 ^ 2, 2 ^ 3 ^ 2, NOT 1 == 2 AND true)"), "7 -4 512 true");
    assert_eq!(
        run("s = \"Computer\"\nprint(s.length, s.subString(3, 2), s.upper)"),
        "8 pu COMPUTER"
    );
    assert_eq!(
        run("print(int(\"3\") + 1, str(3) + \"1\", float(\"1.5\"), int(2.9))"),
        "4 31 1.5 2"
    );
    assert_eq!(run("print(9223372036854775807 + 1)"), "9223372036854775808");
}

#[test]
fn the_guides_loops_and_selection() {
    assert_eq!(run("for i = 0 to 2\nprint(i)\nnext i"), "0 1 2");
    assert_eq!(
        run("for i = 4 to 0 step -2\nprint(i)\nnext i\nfor i = 1 to 0\nprint(i)\nnext i"),
        "4 2 0"
    );
    assert_eq!(
        run("n = 5\ndo\nprint(n)\nuntil n > 1\nwhile n < 7\nn = n + 1\nendwhile\nprint(n)"),
        "5 7"
    );
    let switch = "switch x:\ncase 1:\nprint(\"one\")\ncase 2:\nprint(\"two\")\ndefault:\nprint(\"many\")\nendswitch";
    assert_eq!([1, 2, 3].map(|x| run(&format!("x = {x}\n{switch}"))), ["one", "two", "many"]);
}

#[test]
fn a_function_changes_only_globals_and_what_is_passed_by_reference() {
    let text = "global g = 1\nh = 1\nx = 1\ny = 1\n\
        procedure change(a:byRef, b)\ng = 2\nh = 2\na = 2\nb = 2\nendprocedure\n\
        change(x, y)\nprint(g, h, x, y)";
    assert_eq!(run(text), "2 1 2 1");
    assert_eq!(
        run("array a[2]\nprocedure p(b:byVal)\nb[0] = 1\nendprocedure\np(a)\nprint(a)"),
        "[null, null]"
    );
    assert_eq!(run("array b[2, 3]\nb[1, 2] = 7\nprint(b[1][2], b[0, 2])"), "7 null");
}

#[test]
fn a_class_inherits_and_keeps_what_is_private() {
    let text = "class Pet\nprivate name\npublic procedure new(given)\nname = given\nendprocedure\n\
        public function describe()\nreturn name + \" \" + sound()\nendfunction\nendclass\n\
        class Dog inherits Pet\npublic procedure new(given)\nsuper.new(given)\nendprocedure\n\
        public function sound()\nreturn \"barks\"\nendfunction\nendclass\n\
        dog = new Dog(\"Rex\")\nprint(dog.describe())\nprint(dog.name)";
    assert_eq!(run(text), "Rex barks AccessError at 20");
}

#[test]
fn closing_words_decide_a_block_and_indentation_does_only_where_they_are_missing() {
    assert_eq!(run("if false then\n  print(1)\nprint(2)\nendif\nprint(3)"), "3");
    assert_eq!(run("if false then\n  print(1)\nprint(2)\nprint(3)"), "2 3");
    assert_eq!(run("if (false) print(1); print(2);"), "2");
    assert_eq!(run("if false\nprint(1)\nelse if true\nprint(2)\nend if\nend if\nprint(3)"), "2 3");
    let (line, message) = first_error("if false then\nprint(1)\nprint(2)", Reading::Loose);
    assert_eq!(
        (line, &*message),
        (3, "it is not clear where the block on line 1 ends. Add `endif`")
    );
    assert_eq!(first_error("while false\n  print(1)\nprint(2)", Reading::Strict).0, 3);
}

#[test]
fn no_word_is_reserved() {
    assert_eq!(
        run("next = 1\noutput = 2\nend = [3]\nend[0] = next + output\nset = 4\nprint(end, set)"),
        "[3] 4"
    );
}

#[test]
fn a_mistake_is_an_error_at_its_line() {
    assert_eq!(run("array a[3]\nprint(1)\nprint(a[3])"), "1 IndexError at 3");
    assert_eq!(run("total = 1\nprint(totl)"), "NameError at 2");
    assert_eq!(run("x = 0\nprint(1 / x)"), "DivisionError at 2");
    assert_eq!(
        run("frobnicate(1)"),
        "there is no function `frobnicate` that can be called like this"
    );
    assert_eq!(first_error("a = 1\nmiddle = (a + 3) // 2", Reading::Loose).0, 2);
}

#[test]
fn a_function_that_cannot_be_read_spoils_no_other() {
    let text = "function a()\n  return 1 +* 2\nendfunction\nfunction b()\n  return 2\nendfunction\nprint(b())";
    assert_eq!(parse(text, Reading::Loose).errors.len(), 1);
    let mut interpreter = interpreter(text, Reading::Loose);
    assert!(interpreter.run_program().is_ok());
    assert_eq!(interpreter.console.captured.unwrap(), "2\n");
}

#[test]
fn deep_nesting_and_long_chains_are_refused() {
    let pieces = [
        "(",
        "[",
        "{",
        "-",
        "not ",
        "1 + ",
        "a.",
        "a[",
        "f(",
        "2 ^ ",
        "1 < (",
        "1 ? ",
        "the length of ",
    ];
    let expressions = pieces.map(|piece| format!("x = {}1", piece.repeat(20_000)));
    let blocks =
        ["if a then\n", "if (a) {", "do\n", "switch a: case 1: "].map(|own| own.repeat(20_000));
    for text in expressions.iter().chain(&blocks) {
        assert!(!parse(text, Reading::Loose).errors.is_empty(), "{}", &text[..20]);
    }
}

/// A sum as pseudocode writes it with as few brackets as it can, its precedence and its value.
fn sum() -> impl Strategy<Value = (String, u8, i128)> {
    (0..50_i128).prop_map(|own| (own.to_string(), 2, own)).prop_recursive(4, 16, 2, |inner| {
        (inner.clone(), 0..5_usize, inner).prop_map(|(left, which, right)| {
            let which = if right.2 <= 0 { which % 3 } else { which };
            let (sign, level) = [("+", 0), ("-", 0), ("*", 1), ("DIV", 1), ("mod", 1)][which];
            let (one, other) = (left.2, right.2);
            let value = [
                i128::wrapping_add,
                i128::wrapping_sub,
                i128::wrapping_mul,
                i128::div_euclid,
                i128::rem_euclid,
            ][which];
            let side = |(text, own, _): (String, u8, i128), least| {
                if own < least { format!("({text})") } else { text }
            };
            (
                format!("{} {sign} {}", side(left, level), side(right, level + 1)),
                level,
                value(one, other),
            )
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(20),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_sum_has_the_value_that_rust_gives_it((text, _, value) in sum()) {
        prop_assert_eq!(run(&format!("print({text})")), value.to_string());
    }

    #[test]
    fn every_style_of_one_program_prints_the_same(
        assigns in prop::sample::select(vec!["=", "<-", ":=", "←"]),
        ends in prop::sample::select(vec![["then", "endif", "endwhile"], ["", "end if", "end while"], [":", "", ""], ["{", "}", "}"]]),
        indent in prop::sample::select(vec![" ", "    ", "\t"]),
        is_upper: bool,
    ) {
        let [then, endif, endwhile] = ends;
        let opens = if then == "then" { "" } else { then };
        let text = format!(
            "n {assigns} 0\nwhile n < 4 {opens}\n{indent}if n mod 2 = 1 {then}\n{indent}{indent}print(n)\n\
             {indent}{endif}\n{indent}n {assigns} n + 1\n{endwhile}\nprint(n)"
        );
        prop_assert_eq!(run(&if is_upper { text.to_uppercase() } else { text }), "1 3 4");
    }

    #[test]
    fn any_text_is_read_or_has_its_errors_within_it(text in r"(\PC|\n|if |end|\(|'|//){0,60}") {
        for error in parse(&text, Reading::Loose).errors {
            prop_assert!(text.is_char_boundary(error.at));
        }
    }
}

/// Parses and runs real answers that have had pieces cut out, repeated and swapped between them.
fn fuzz(rounds: u64) {
    let set: toml::Table = include_str!("../../../fixtures/paper/styles.toml").parse().unwrap();
    let answers = set["answer"].as_array().unwrap().iter().map(|own| own["text"].as_str().unwrap());
    let answers: Vec<Vec<&str>> =
        answers.map(|own| own.split_inclusive(|c: char| !c.is_alphanumeric()).collect()).collect();
    let mut read = 0;
    for round in 0..rounds {
        let mut choices = Choices::seeded(round, "fuzz");
        let mut pieces = answers[choices.below(answers.len())].clone();
        for _ in 0..choices.between(1..=6) {
            let other = &answers[choices.below(answers.len())];
            let (at, from) = (choices.below(pieces.len() + 1), choices.below(other.len()));
            let added = other[from..].iter().take(choices.below(6)).copied();
            pieces.splice(at..pieces.len().min(at + choices.below(4)), added);
        }
        let text =
            pieces.concat() + "\nupdateValues(\"money\", 1)\ngetName()\nnew Character(\"A\")";
        for reading in [Reading::Loose, Reading::Strict] {
            let file = parse(&text, reading);
            assert!(file.errors.iter().all(|error| text.is_char_boundary(error.at)), "{text}");
            read += u64::from(file.errors.is_empty());
        }
        super::build::outline(&[("a.pseudo", &text)].into_iter().collect());
        interpreter(&text, Reading::Loose).load();
    }
    assert!(read > rounds / 50, "too few were read for the interpreter to be tested: {read}");
}

/// The interpreter needs as much stack as the driver gives it.
fn fuzz_with_a_deep_stack(rounds: u64) {
    std::thread::Builder::new()
        .stack_size(64 << 20)
        .spawn(move || fuzz(rounds))
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn damaged_answers_cause_no_panic_or_hang() {
    fuzz_with_a_deep_stack(5_000);
}

#[test]
#[ignore = "slow tier: a long fuzz run"]
fn many_damaged_answers_cause_no_panic_or_hang() {
    fuzz_with_a_deep_stack(300_000);
}
