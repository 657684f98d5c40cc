//! Writing the manifest of an imported assignment.

use std::num::NonZeroU32;
use std::time::Duration;

use toml::{Table, Value};

use super::trial::{Test, Verdict};
use crate::base::text::words;
use crate::language::Language;
use crate::marking::suite::{is_named, public};
use crate::model::exercise::Marks;

const USUAL_MS: u32 = 3_000;
/// A test may take this many times as long as it did on the solution.
const SLACK: u32 = 5;
const MOST_NAMED: usize = 3;

pub struct Draft {
    name: String,
    title: Option<String>,
    pub language: &'static dyn Language,
    binding: Table,
    pub must_compile: bool,
    /// Whether the tests need more memory and threads than is usual.
    pub is_roomy: bool,
}

impl Draft {
    pub fn new(
        name: &str,
        title: Option<String>,
        language: &'static dyn Language,
        binding: Table,
    ) -> Self {
        Self {
            name: name.to_owned(),
            title,
            language,
            binding,
            must_compile: false,
            is_roomy: false,
        }
    }

    /// The time limit for a test that took the solution this long, in whole seconds.
    pub fn limit_for(took: Duration) -> NonZeroU32 {
        let wanted = (took * SLACK).as_secs_f64().ceil() as u32 * 1_000;
        NonZeroU32::new(wanted.max(USUAL_MS)).expect("it is not 0")
    }

    /// A manifest that opens, for finding out which tests there are.
    pub fn with_a_placeholder_check(&self) -> String {
        self.settings()
            + "[[part]]\nid = 'all'\ncheck = [{ id = 'all', claim = '', marks = 1, tests = 'all' }]\n"
    }

    pub fn written(&self, tests: &[Test]) -> String {
        let (mut text, mut parts) = (self.settings(), Vec::<String>::new());
        let (free, others): (Vec<&Test>, Vec<&Test>) =
            tests.iter().partition(|own| own.verdict == Verdict::StubPasses);
        let mut others: Vec<&Test> =
            others.into_iter().filter(|own| own.verdict != Verdict::Skipped).collect();
        // A group's tests may be listed apart, as hidden ones are, and still make one part.
        others.sort_by_cached_key(|test| {
            tests.iter().position(|own| group_of(own) == group_of(test))
        });
        let mut ids = Vec::new();
        let mut add_part = |name: &str, title: &str, own: &[&Test]| {
            let id = unused_id(name, &mut parts);
            text += &format!("\n[[part]]\nid = {}\n", Value::from(id));
            text.extend((!title.is_empty()).then(|| format!("title = {}\n", Value::from(title))));
            own.iter().for_each(|test| text += &check(test, tests, &mut ids));
        };
        for own in others.chunk_by(|one, other| group_of(one) == group_of(other)) {
            add_part(group_of(own[0]), "", own);
        }
        if !free.is_empty() {
            add_part("unbroken", "Tests that the starter passes already", &free);
        }
        text
    }

    /// What was made, and what was left out.
    pub fn remarks(&self, tests: &[Test]) -> Vec<String> {
        let count = |verdict: Verdict| tests.iter().filter(|own| own.verdict == verdict).count();
        let (sound, free, skipped) =
            (count(Verdict::Sound), count(Verdict::StubPasses), count(Verdict::Skipped));
        let mut remarks = vec![format!(
            "It has {} in {}, one for each test case.",
            words::count(sound + free, "check"),
            self.language.name()
        )];
        remarks.extend(match (sound, free) {
            (_, 0) => None,
            (0, _) => Some("The starter passes every test, so none has marks. Add a check that tells it from the solution.".into()),
            _ => Some(format!("The starter passes {free} already. Such a check counts only once another has passed.")),
        });
        remarks.extend(self.must_compile.then(|| {
            "Only its compile errors keep the starter from passing, so `must-compile` is set."
                .into()
        }));
        let failures = tests.iter().filter_map(|test| match &test.verdict {
            Verdict::SolutionFails(why) => Some(format!(
                "The solution does not pass {}, so that is switched off. {why}",
                test.listed.id
            )),
            _ => None,
        });
        let failures: Vec<String> = failures.collect();
        remarks.extend(failures.iter().take(MOST_NAMED).cloned());
        remarks.extend(
            failures
                .len()
                .checked_sub(MOST_NAMED + 1)
                .map(|more| format!("So are {} more.", more + 1)),
        );
        remarks.extend((skipped > 0).then(|| {
            format!(
                "Left out: {}. `--include-skipped` takes those in.",
                words::count(skipped, "skipped test")
            )
        }));
        remarks
    }

    fn settings(&self) -> String {
        let mut text = format!("format = 1\nname = {}\n", Value::from(&*self.name));
        text.extend(self.title.as_deref().map(|title| format!("title = {}\n", Value::from(title))));
        text += if self.must_compile { "must-compile = true\n" } else { "" };
        text += &format!("\n[limits]\n# The processor time for one test.\ncall-ms = {USUAL_MS}\n");
        text += if self.is_roomy { "memory-mib = 16384\nthreads = 5000\n" } else { "" };
        if !self.binding.is_empty() {
            text += &format!("\n[language.{}]\n", self.language.id());
            text.extend(self.binding.iter().map(|(key, value)| {
                match value.as_array().filter(|own| own.len() > 2) {
                    Some(items) => format!(
                        "{key} = [\n{}]\n",
                        items.iter().map(|item| format!("    {item},\n")).collect::<String>()
                    ),
                    None => format!("{key} = {value}\n"),
                }
            }));
        }
        text
    }
}

/// One `[[part.check]]` table. `ids` are those that are taken.
fn check(test: &Test, all: &[Test], ids: &mut Vec<String>) -> String {
    let (listed, name) = (&test.listed, shortest_name(test, all));
    let id = unused_id(&name, ids);
    let is_met =
        |own: &Test| own.verdict == Verdict::Sound && (listed.is_hidden || !own.listed.is_hidden);
    let (is_free, has_other) = (test.verdict == Verdict::StubPasses, all.iter().any(is_met));
    // Where Gradescope's weights are used, a test that has none is worth nothing.
    let weight = listed.weight.as_ref().and_then(|own| own.parse::<f64>().ok());
    let weight =
        weight.unwrap_or(if all.iter().any(|own| own.listed.weight.is_some()) { 0.0 } else { 1.0 });
    let marks = if is_free && !has_other {
        Marks::ZERO
    } else {
        Marks::from_hundredths((weight * 100.0).round() as u64)
    };
    let [id, claim, name] = [id, claim(test), name].map(Value::from);
    let mut text =
        format!("\n[[part.check]]\nid = {id}\nclaim = {claim}\nmarks = {marks}\ntests = {name}\n");
    text += if is_free && has_other { "needs = [\"*\"]\n" } else { "" };
    text += if listed.is_hidden { "hidden = true\n" } else { "" };
    let limit = Draft::limit_for(test.took).get();
    text.extend((limit > USUAL_MS).then(|| format!("limits = {{ call-ms = {limit} }}\n")));
    if let Verdict::SolutionFails(why) = &test.verdict {
        let why: String = words::clipped(why, 200).replace(char::is_control, " ");
        text += &format!("# The solution does not pass it. {why}\nenabled = false\n");
    }
    text
}

/// The fewest last steps of the test's id that name no other test.
fn shortest_name(test: &Test, all: &[Test]) -> String {
    let id = &test.listed.id;
    let mut endings = id.rmatch_indices("::").map(|(at, _)| &id[at + 2..]);
    endings
        .find(|name| all.iter().filter(|own| is_named(&own.listed.id, name)).count() == 1)
        .unwrap_or(id)
        .to_owned()
}

/// The test's own title, or else its name in words: "Empty list." for `test_empty_list`.
fn claim(test: &Test) -> String {
    let listed = &test.listed;
    let name = public::without_case(&listed.id).rsplit("::").next().unwrap_or_default();
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend(
            (before.is_lowercase() && (letter.is_uppercase() || letter.is_ascii_digit()))
                .then_some(' '),
        );
        spaced.extend(letter.to_lowercase());
    }
    let spaced = spaced.replace('_', " ");
    let in_words = spaced
        .strip_prefix("test ")
        .unwrap_or(&spaced)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let title =
        if listed.title.is_empty() { &in_words } else { listed.title.trim_end_matches('.') };
    let case = if listed.case.is_empty() {
        String::new()
    } else {
        format!(" ({})", words::clipped(&listed.case, 60))
    };
    words::capitalised(&format!("{title}{case}."))
}

/// The test's class or module, or else its file.
fn group_of(test: &Test) -> &str {
    let mut steps = test.listed.id.split("::").collect::<Vec<_>>().into_iter().rev();
    let name = steps.next().unwrap_or_default();
    let group = steps.next().unwrap_or(name);
    crate::base::files::name_of(group).split('.').next().unwrap_or(group)
}

/// Takes an id like `name` that is not `taken` yet, and that needs no quotes on a command line.
fn unused_id(name: &str, taken: &mut Vec<String>) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "._".contains(c);
    let name = name.replace("::", ".").replace(|c| !is_plain(c), "-");
    let name = name.trim_matches('-');
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let id = [name.to_owned()].into_iter().chain(numbered).find(|id| !taken.contains(id));
    taken.extend(id.clone());
    id.unwrap_or_default()
}
