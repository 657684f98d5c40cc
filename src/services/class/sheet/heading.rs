//! How each LMS heads an assignment's column in its grade sheet.

use std::sync::LazyLock;

use regex::Regex;

use crate::services::class::download::Kind;

/// A calculated column, such as a total, has `up to` before its maximum, and so does not match.
static BLACKBOARD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^(?<title>.*?)\s*\[[^\[\]:]*:\s*(?<max>[0-9][0-9.,]*)\s*(?<shown>[^\]]*)\]\s*\|\S+$",
    )
    .expect("the pattern is sound")
});
static BRIGHTSPACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<title>.*?) Points Grade(\s*<(.*MaxPoints:(?<max>[0-9.,]+))?.*>)?$")
        .expect("the pattern is sound")
});

pub struct Assignment<'a> {
    pub title: &'a str,
    /// Empty if the heading does not say what it is out of.
    pub max: &'a str,
    /// How Blackboard shows the marks, such as `Score` or `Letter`.
    pub shown_as: &'a str,
}

/// Reads Canvas's `Title (1234)`, Blackboard's `Title [Total Pts: 10 Score] |1234`, or
/// Brightspace's `Title Points Grade <Numeric MaxPoints:10>`.
pub fn assignment(lms: Kind, heading: &str) -> Option<Assignment<'_>> {
    let read = match lms {
        Kind::Blackboard => BLACKBOARD.captures(heading.trim())?,
        Kind::Brightspace => BRIGHTSPACE.captures(heading.trim())?,
        _ => {
            let (title, number) = heading.trim().strip_suffix(')')?.rsplit_once('(')?;
            number.parse::<u64>().ok()?;
            return Some(Assignment { title: title.trim(), max: "", shown_as: "" });
        }
    };
    let piece = |name: &str| read.name(name).map_or("", |own| own.as_str());
    Some(Assignment { title: piece("title"), max: piece("max"), shown_as: piece("shown") })
}
