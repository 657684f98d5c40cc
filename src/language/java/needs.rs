//! Telling code that is wrong from code that needs a library, or a newer Java.

use std::sync::LazyLock;

use regex::Regex;

use super::jdk;
use crate::language::locate::version_numbers;

/// What each release added, as a pattern for an error's message followed by its line of code.
const NEWER: [(u32, &str); 8] = [
    (21, "patterns in switch|null in switch cases|deconstruction patterns|record patterns"),
    (21, r"(instanceof|case) [A-Z][\w.]*(<.*>)?\(.*\w+ \w+\)|case [A-Z].* when "),
    (
        21,
        r"symbol: +method ((get|add|remove|put)(First|Last)|reversed|(first|last)Entry)\([^\n]*\n +location: [^\n]*java\.util\.",
    ),
    (
        21,
        r"symbol: +(class Sequenced|method (ofVirtual|startVirtualThread|newVirtualThread|splitWithDelimiters))",
    ),
    (
        21,
        r"symbol: +method (clamp|ceilDiv|ceilMod|repeat|newHashMap|newHashSet)\([^\n]*\n +location: [^\n]*java\.(lang|util)\.",
    ),
    (22, r"'_' is a keyword|underscore|unnamed variables"),
    (24, r"symbol: +(variable Gatherers|method gather\()"),
    (
        25,
        r"symbol: +variable IO\n|import module |(unnamed|implicitly declared) classes|flexible constructors|must be first statement",
    ),
];
/// Prefixes of library packages. A typo such as `system.out` gets the same error, but has none.
const DOMAINS: [&str; 8] = ["org.", "com.", "io.", "net.", "edu.", "javafx.", "javax.", "jakarta."];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    NEWER.iter().map(|(_, pattern)| Regex::new(pattern).expect("the pattern is valid")).collect()
});

pub fn of(message: &str, line: &str) -> Option<String> {
    let package =
        message.strip_prefix("package ").and_then(|rest| rest.strip_suffix(" does not exist"));
    let is_library = |name: &&str| {
        let is_imported = line.trim_start().starts_with("import ") && !name.starts_with("java.");
        is_imported || DOMAINS.iter().any(|start| name.starts_with(start))
    };
    if let Some(package) = package.filter(is_library) {
        return Some(format!("the package `{package}`, which is neither in the JDK nor handed in"));
    }
    let (here, text) = (release()?, format!("{message}\n{line}"));
    let (since, _) = NEWER.iter().zip(&*PATTERNS).rfind(|(_, pattern)| pattern.is_match(&text))?.0;
    (*since > here).then(|| format!("Java {since} or later, and this is Java {here}"))
}

/// The major version of the JDK on this machine.
pub fn release() -> Option<u32> {
    version_numbers(&jdk::locate().ok()?.version).first().copied()
}
