//! The three languages, as tests need to know them.

use std::io::Write;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Rust,
    Java,
    Python,
}

pub use Language::*;

/// What `grader doctor` says of this machine.
pub static DOCTOR: LazyLock<Value> = LazyLock::new(|| Scratch::new().json(&["doctor"]));

/// Says so, past the harness's capture of output. Under `GRADER_TEST_ALL` the test fails instead.
pub fn skip(why: &str) {
    assert!(std::env::var_os("GRADER_TEST_ALL").is_none(), "this test cannot run: {why}");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    let _ = writeln!(std::io::stderr(), "skipped: {test}: {why}");
}

/// Those of `languages` that are installed.
pub fn installed<const N: usize>(languages: [Language; N]) -> Vec<Language> {
    languages.into_iter().filter(|language| language.is_installed()).collect()
}

impl Language {
    pub const ALL: [Self; 3] = [Rust, Java, Python];

    pub fn id(self) -> &'static str {
        ["rust", "java", "python"][self as usize]
    }

    pub fn is_installed(self) -> bool {
        let is_found = DOCTOR["toolchains"][self as usize]["found"] == true;
        if !is_found {
            skip(&format!("{self:?} is not installed"));
        }
        is_found
    }

    /// A scratch folder with the reference solution in `work`.
    pub fn solution(self, exercise: &str) -> Scratch {
        Scratch::new().with_copy(&format!("exercises/{exercise}/{}/solution", self.id()), "work")
    }

    /// The file of the race that holds `class`.
    pub fn race_file(self, class: &str) -> String {
        match self {
            Rust => "work/src/race.rs".into(),
            Java => format!("work/{class}.java"),
            Python => "work/race.py".into(),
        }
    }

    /// Puts `code` at the start of the first method of one of the race's classes.
    pub fn start_with(self, scratch: &Scratch, class: &str, code: &str) {
        let (path, method) = (self.race_file(class), ["fn ", "    public ", "def "][self as usize]);
        let text = scratch.read(&path);
        let class =
            text.find(&format!("{} {class}", if self == Rust { "for" } else { "class" })).unwrap();
        let method = class + text[class..].find(method).unwrap();
        let body = method + text[method..].find('\n').unwrap() + 1;
        let code: String = code.trim().lines().map(|line| format!("        {line}\n")).collect();
        scratch.write(&path, format!("{}{code}{}", &text[..body], &text[body..]));
    }

    /// The race's solution, in which `ForLoop` starts with `code`.
    pub fn race_with(self, code: &str) -> Scratch {
        let scratch = self.solution("race");
        self.start_with(&scratch, "ForLoop", code);
        scratch
    }
}

pub fn java_release() -> u32 {
    let version = DOCTOR["toolchains"][Java as usize]["version"].as_str().unwrap();
    version.split(|c: char| !c.is_ascii_digit()).find_map(|own| own.parse().ok()).unwrap()
}
