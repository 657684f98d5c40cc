//! Putting a failed test into words: its code, its assertion, and what was expected.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;
use serde_json::value::to_raw_value;

use super::run::Tried;
use crate::base::files::Files;
use crate::base::protocol::{Exchange, Outcome};
use crate::base::text::{diff, words};
use crate::language::{Language, Program};
use crate::marking::runner::reply::{self, Frame};
use crate::marking::runner::{Cause, Counterexample, Judged, Violation};

const MOST_LINES_SHOWN: usize = 14;
const LONGEST_MESSAGE: usize = 400;

/// An assertion that failed, as a driver tells of it.
#[derive(Deserialize)]
pub struct Assertion {
    message: String,
    frames: Vec<Frame>,
    /// The two values that differed, in the order in which the test gave them.
    sides: Option<[String; 2]>,
    /// Whether the framework says which is which. unittest, pytest and Rust do not.
    #[serde(default)]
    is_expected_first: bool,
}

/// The text of each test, and the names that the student writes. Only a failure needs them.
pub struct TestSources<'a> {
    language: &'a dyn Language,
    files: &'a Files,
    stub: Files,
    tests: OnceLock<BTreeMap<String, String>>,
    names: OnceLock<Vec<String>>,
}

impl<'a> TestSources<'a> {
    pub fn new(language: &'a dyn Language, files: &'a Files, stub: &Files) -> Self {
        Self { language, files, stub: stub.clone(), tests: OnceLock::new(), names: OnceLock::new() }
    }

    /// Empty for a test that a macro or a loop makes.
    pub fn of(&self, id: &str) -> &str {
        let tests = self.tests.get_or_init(|| {
            let all = self.files.iter().flat_map(|(path, text)| {
                let tests = self
                    .language
                    .testing()
                    .map(|own| own.read(path, text).tests)
                    .unwrap_or_default();
                tests.into_iter().map(move |test| {
                    (super::public::id_of(path, &test), unindented(text, test.range))
                })
            });
            all.collect()
        });
        tests.get(super::public::without_case(id)).map_or("", String::as_str)
    }

    fn calls_the_student(&self, code: &str) -> bool {
        let names = self.names.get_or_init(|| {
            let functions = self.language.outline_of_all(&self.stub).functions.into_iter();
            functions
                .flat_map(|own| [Some(own.name), own.owner])
                .flatten()
                .filter(|name| name != "new")
                .collect()
        });
        words_in(code).any(|word| names.iter().any(|name| name == word))
    }
}

impl Assertion {
    pub fn explained(self, program: &Program, sources: &TestSources, id: &str) -> Violation {
        let (at, trace) = reply::own_lines(&self.frames, program);
        let statement = self.frames.last().and_then(|(file, line)| {
            Some(
                program
                    .own_files
                    .get(file)?
                    .lines()
                    .skip(line.checked_sub(1)?)
                    .take(40)
                    .collect::<Vec<_>>()
                    .join("\n"),
            )
        });
        let leaning = statement.and_then(|own| leaning(&own, sources.of(id), sources)).unwrap_or(0);
        let expected = match self.is_expected_first {
            // Many a JUnit test has its two arguments the wrong way round.
            true => Some(usize::from(leaning > 1)),
            false => (leaning != 0).then_some(usize::from(leaning > 0)),
        };
        let failed =
            at.map_or("The test fails".into(), |at| format!("The assertion at {at} fails"));
        let said = self
            .message
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !is_pytests_working(line))
            .collect::<Vec<_>>()
            .join(" ")
            .replace(" +  ", ", ");
        let sides = self.sides.zip(expected).filter(|([one, other], _)| one != other);
        let said = if sides.is_some() { remark_in(&self.message) } else { &said };
        let summary = if said.is_empty() {
            format!("{failed}.")
        } else {
            format!("{failed}: {}", words::clipped(said, LONGEST_MESSAGE))
        };
        let violation = Violation { trace: trace.into(), ..Violation::new(summary) };
        match sides {
            Some((sides, at)) if sides.iter().any(|own| own.contains('\n')) => {
                violation.showing(diff::outputs(&sides[at], &sides[1 - at]))
            }
            Some((sides, at)) => violation.showing(diff::lines(&sides[at], &sides[1 - at])),
            None => violation,
        }
    }
}

/// The verdict on a check that has these tests: the first that fails, if any does.
pub fn judged(ids: &[&str], tried: &[&Tried]) -> Judged {
    let mut failures =
        ids.iter().zip(tried).filter_map(|(id, tried)| Some((id, tried, tried.cause.clone()?)));
    let Some((id, first, cause)) = failures.next() else { return Judged::Passed { note: None } };
    let mut lines = shortened(&first.source);
    if ids.len() > 1 {
        lines.insert(0, format!("{id} ({} of {} tests fail)", 1 + failures.count(), ids.len()));
    } else if lines.is_empty() || id.ends_with(']') {
        lines.insert(0, id.to_string());
    }
    let outcome = match &cause {
        Cause::Halt(halt) => Outcome::Halt(halt.clone()),
        Cause::Violation(_) => Outcome::Value(to_raw_value("failed").expect("it is plain data")),
    };
    let input = to_raw_value(id).expect("it is plain data");
    let transcript =
        vec![Exchange { call: "test".into(), input, outcome, printed: first.printed.clone() }];
    Judged::Failed(Box::new(Counterexample::new(cause, lines.join("\n").into(), transcript)))
}

/// The first lines of a test's code.
pub fn shortened(source: &str) -> Vec<String> {
    let lines = source.lines().filter(|line| !line.trim().is_empty());
    let mut lines: Vec<String> = lines.map(|line| words::clipped(line, 160)).collect();
    if lines.len() > MOST_LINES_SHOWN {
        lines.splice(MOST_LINES_SHOWN - 1.., ["…".into()]);
    }
    lines
}

/// The id of the test that [`judged`] found to fail. It is empty if none did.
pub fn test_in(judged: &Judged) -> String {
    let Judged::Failed(counterexample) = judged else { return String::new() };
    let request = counterexample.transcript.first();
    request.and_then(|own| serde_json::from_str(own.input.get()).ok()).unwrap_or_default()
}

/// pytest says where each value came from, and then where its parts did. Only the first is of use.
fn is_pytests_working(line: &str) -> bool {
    line.starts_with("+   ") || (line.starts_with("+  ") && line.contains(" at 0x"))
}

/// The test's own words in a framework's message about two values, which are shown apart.
fn remark_in(message: &str) -> &str {
    let first = message.lines().next().unwrap_or_default();
    let remark = match () {
        () if first.starts_with("assertion `") => first.split_once("failed: ").map(|own| own.1),
        () if first.starts_with("assert ") || first.to_lowercase().starts_with("expect") => None,
        () if first.contains("expected:") => {
            first.split("expected:").next().map(|own| own.trim_end_matches([' ', '=', '>', ',']))
        }
        () if first.contains(" != ")
            || first.contains(" differ")
            || first.starts_with("Items in") =>
        {
            message.rsplit_once(" : ").map(|own| own.1)
        }
        () => Some(first),
    };
    remark.unwrap_or_default().trim()
}

/// How much more like an expected value the second operand is than the first, in the assertion that
/// `statement` starts with. At 0 the code does not show which it is, and a wrong label would mislead.
fn leaning(statement: &str, test: &str, sources: &TestSources) -> Option<i32> {
    let start = &statement[statement.find("assert")?..];
    let (name, rest) =
        start.split_at(start.find(|c: char| !c.is_alphanumeric() && !"_!".contains(c))?);
    let mut operands = if name == "assert" {
        vec![split(rest, ",")[0]]
    } else {
        split(rest.trim_start().strip_prefix('(')?, ",")
    };
    if name == "assert" || name == "assertTrue" {
        operands = split(operands[0], "==");
    }
    let score = |operand: &str| {
        let named = |signs: &[&str]| {
            words_in(operand)
                .any(|word| signs.iter().any(|sign| word.to_lowercase().starts_with(sign)))
        };
        let origin = words_in(operand)
            .filter_map(|word| test.lines().find(|line| line.contains(&format!(" {word} = "))));
        let is_the_students = sources.calls_the_student(operand)
            || origin.into_iter().any(|line| sources.calls_the_student(line));
        let is_literal =
            !operand.trim_start().starts_with(|c: char| c.is_alphabetic() || "&*_".contains(c));
        4 * i32::from(named(&["expect", "want"]))
            - 4 * i32::from(named(&["actual", "result", "got"]))
            + 2 * i32::from(is_literal)
            - i32::from(is_the_students)
    };
    Some(score(operands.get(1)?) - score(operands.first()?))
}

/// Splits `code` at each `sign` that is outside brackets and strings, up to where its expression ends.
fn split<'a>(code: &'a str, sign: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth, mut quote) = (Vec::new(), 0, 0, None);
    let is_in_brackets = sign == "," && !code.starts_with(' ');
    let mut letters = code.char_indices();
    while let Some((at, letter)) = letters.next() {
        match (letter, quote) {
            ('\\', Some(_)) => drop(letters.next()),
            (_, Some(open)) => quote = (letter != open).then_some(open),
            ('"' | '\'', None) => quote = Some(letter),
            ('(' | '[' | '{', _) => depth += 1,
            (')' | ']' | '}', _) if depth > 0 => depth -= 1,
            (')' | '\n', _) if depth == 0 && (letter == ')' || !is_in_brackets) => {
                return [parts, vec![&code[start..at]]].concat();
            }
            _ if depth == 0 && at >= start && code[at..].starts_with(sign) => {
                parts.push(&code[start..at]);
                start = at + sign.len();
            }
            _ => {}
        }
    }
    [parts, vec![&code[start..]]].concat()
}

/// The names in some code, leaving out what is in its strings.
fn words_in(code: &str) -> impl Iterator<Item = &str> {
    let outside = code.split(['"', '\'']).step_by(2);
    outside
        .flat_map(|own| own.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .filter(|word| !word.is_empty())
}

fn unindented(text: &str, range: std::ops::Range<usize>) -> String {
    let indent = &text[text[..range.start].rfind('\n').map_or(0, |at| at + 1)..range.start];
    text[range].replace(&format!("\n{indent}"), "\n")
}
