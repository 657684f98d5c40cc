//! A student's own randomness follows the seed.

use crate::languages::*;
use crate::support::*;

/// `code` fails with `count` random draws in its message, parted by `;`. Each must be the same
/// again on one seed, and differ on another.
fn assert_each_draw_follows_the_seed(language: Language, code: &str, count: usize) {
    if !language.is_installed() {
        return;
    }
    let file = ["work/lib.rs", "work/Types.java", "work/kinds.py"][language as usize];
    let scratch = Scratch::new().with_copy("fixtures/exercises/types", "x").with(file, code);
    scratch.edit("x/exercise.toml", ", \"random\"", "");
    let [first, again, other] = ["1", "1", "2"].map(|seed| {
        let report = scratch.json(&["check", "x", "work", "--only", "roll", "--seed", seed]);
        let message = check(&report, "roll")["message"].as_str().unwrap();
        message.split(';').map(str::to_owned).collect::<Vec<_>>()
    });
    assert_eq!((first.len(), &first), (count, &again));
    assert!(first.iter().zip(&other).all(|(one, other)| one != other), "{first:?} {other:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn rust_randomness_follows_the_seed() {
    let draw = "let set: std::collections::HashSet<u32> = (0..19).collect(); \
                panic!(\"{};{set:?}\", rand::random::<u64>());";
    let code =
        starting_with(&read("fixtures/exercises/types/rust/solution/src/lib.rs"), "roll", draw);
    assert_each_draw_follows_the_seed(Rust, &code, 2);
}

#[test]
fn java_randomness_follows_the_seed() {
    let draws = [
        "Math.random()",
        "new Random().nextLong()",
        "new Random(System.currentTimeMillis()).nextLong()",
        "java.util.concurrent.ThreadLocalRandom.current().nextLong()",
        "new java.security.SecureRandom().nextLong()",
        "java.util.stream.Stream.generate(Math::random).findAny()",
        "cards",
    ];
    let draw = format!(
        "var cards = Arrays.asList(\"abcdefghijklm\".split(\"\")); Collections.shuffle(cards); \
         if (true) throw new Error({});",
        draws.join(" + \";\" + ")
    );
    let code = read("fixtures/exercises/types/java/solution/Types.java");
    let code = edited(&code, "roll(int sides) {", &format!("roll(int sides) {{ {draw}"));
    assert_each_draw_follows_the_seed(Java, &code, draws.len());
}

#[test]
fn python_randomness_follows_the_seed() {
    // The order of the set must repeat too, though it is the same on every seed.
    let code = "import random, time\ndef roll(sides):\n    first = random.random()\n    \
        random.seed(time.time())\n    \
        raise ValueError(f'{first};{random.random()};{random.Random().random()}{set(\"abcdefgh\")}')";
    assert_each_draw_follows_the_seed(Python, code, 3);
}
