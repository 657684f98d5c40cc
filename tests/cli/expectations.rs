//! Hand-ins for small exercises, each with the marks and the words that it must get.

use crate::batch::mark_all;
use crate::languages::Language;
use crate::support::*;

pub struct HandIn {
    /// The score, and then ` review` if any of it awaits a person.
    marks: &'static str,
    work: Scratch,
    says: Vec<&'static str>,
    never_says: Vec<&'static str>,
}

pub fn earns(marks: &'static str, file: &str, code: impl AsRef<[u8]>) -> HandIn {
    HandIn { marks, work: Scratch::new(), says: Vec::new(), never_says: Vec::new() }
        .with(file, code)
}

impl HandIn {
    pub fn with(self, file: &str, content: impl AsRef<[u8]>) -> Self {
        self.work.write(&format!("work/{file}"), content);
        self
    }

    pub fn saying(mut self, words: &'static str) -> Self {
        self.says.push(words);
        self
    }

    pub fn not_saying(mut self, words: &'static str) -> Self {
        self.never_says.push(words);
        self
    }
}

/// Marks them all on the exercise in `x`, and names each one that gets something else.
pub fn assert_all(exercise: &Scratch, hand_ins: impl IntoIterator<Item = HandIn>) {
    let split = |own: HandIn| (own.work, (own.marks, own.says, own.never_says));
    let (works, expected): (Vec<_>, Vec<_>) = hand_ins.into_iter().map(split).unzip();
    let mut wrong = String::new();
    for (index, (marked, (marks, says, never_says))) in
        mark_all(exercise, works).iter().zip(expected).enumerate()
    {
        let review = if with_status(&marked.report, "review").is_empty() { "" } else { " review" };
        let text = marked.text.split_whitespace().collect::<Vec<_>>().join(" ");
        if format!("{}{review}", marked.report["score"]) != marks
            || !says.iter().all(|words| text.contains(words))
            || never_says.iter().any(|words| text.contains(words))
        {
            let wanted = format!("{marks}, with {says:?} and without {never_says:?}");
            wrong += &format!("\nHand-in {index} should get {wanted}:\n{}", marked.text);
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

/// One of `fixtures/exercises`, in `x`.
pub fn fixture(name: &str) -> Scratch {
    Scratch::new().with_copy(&format!("fixtures/exercises/{name}"), "x")
}

/// An exercise of one language in `x`, with a check for each of `checks`, and `code` in `work`.
pub fn small(
    language: Language,
    signatures: &str,
    checks: &[&str],
    file: &str,
    code: [&str; 2],
) -> Scratch {
    let checks = checks.iter().enumerate().map(|(index, check)| {
        format!("[[part.check]]\nid = \"c{index}\"\nclaim = \"It works.\"\nmarks = 1\n{check}\n")
    });
    let checks: String = checks.collect();
    let manifest = format!(
        "format = 1\nname = \"x\"\nsignatures = [{signatures}]\n[[part]]\nid = \"a\"\n{checks}"
    );
    Scratch::new()
        .with("x/exercise.toml", manifest)
        .with(&format!("x/{}/stub/{file}", language.id()), code[0])
        .with(&format!("x/{}/solution/{file}", language.id()), code[1])
}
