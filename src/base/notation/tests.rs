use proptest::prelude::*;

use super::*;
use crate::base::random::Choices;

const SIGNATURES: [&str; 7] = [
    "record Point(x: int, y: float)",
    "f(a: list<option<Point>>, b: map<string, (int, bool)>, c: set<int>) -> string or error",
    "n(a: int) -> float",
    "main",
    "Queue(capacity: int)",
    "Queue.push(item: int) -> bool",
    "Queue.is_empty() -> bool",
];

fn interface() -> Interface {
    let mut interface = Interface::default();
    SIGNATURES.iter().for_each(|line| interface.declare(line).unwrap());
    interface
}

fn drawn(text: &str, count: usize) -> Vec<Script> {
    let (pattern, mut choices) =
        (Pattern::read(text, &interface(), None).unwrap(), Choices::seeded(1, ""));
    (0..count).map(|_| pattern.draw(&mut choices)).collect()
}

#[test]
fn every_script_reads_back_as_itself() {
    let text = r#"f(list(option(Point(-9..9, y: -0.001..0.001))), list((string(0..3, "é\"\\\n\u{200b} '"), (1, one_of(true, false)))), list(0..3)) -> error(A, "b c"); n(-9223372036854775808..9223372036854775807) -> -1e300"#;
    for script in drawn(text, 200) {
        assert_eq!(Script::read(&script.to_string(), &interface(), None), Ok(script));
    }
}

#[test]
fn calls_may_be_typed_as_in_any_of_the_languages() {
    for typed in [
        "Queue(2); push(1); is_empty()",
        "new Queue(2); q.push(1); q.isEmpty();",
        "Queue::new(capacity = 2)\npush(item: 1,)\nis_empty",
    ] {
        let script = Script::read(typed, &interface(), None).unwrap();
        assert_eq!(script.to_string(), "Queue(2); push(1); is_empty()");
    }
}

#[test]
fn a_wide_range_still_gives_its_ends_and_zero_and_nothing_outside() {
    let numbers: Vec<String> =
        drawn("n(-1000000..5000000)", 300).iter().map(Script::to_string).collect();
    for edge in ["n(-1000000)", "n(0)", "n(1)", "n(-1)", "n(5000000)"] {
        assert!(numbers.contains(&edge.to_owned()), "{edge}");
    }
    let mut few: Vec<String> = drawn("n(-7..-5)", 100).iter().map(Script::to_string).collect();
    few.sort();
    few.dedup();
    assert_eq!(few, ["n(-5)", "n(-6)", "n(-7)"]);
}

#[test]
fn standard_input_is_built_from_lines() {
    let script =
        &drawn(r#"main(lines([counted([join(sorted([2, 1]), " "), string(2, "a")]), "end"]))"#, 1)
            [0];
    assert_eq!(script.0[0].arguments, [Value::Text("2\n1 2\naa\nend\n".into())]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, cases: 3000, ..ProptestConfig::default() })]

    #[test]
    fn what_can_be_read_can_be_drawn_and_read_again(
        text in r#"(f|n|main|Queue)\((list\(|string\(|lines\(|counted\(|one_of\(|Point\(|[\[\](){},:;"\\é]|\.\.|->|-?[0-9]|1e999|none){0,12}\)"#
    ) {
        let _ = Interface::default().declare(&text);
        if let Ok(pattern) = Pattern::read(&text, &interface(), None) {
            let script = pattern.draw(&mut Choices::seeded(1, ""));
            prop_assert!(Script::read(&script.to_string(), &interface(), None).is_ok());
        }
    }
}
