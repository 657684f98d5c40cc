//! Hiding a student's name where they have put it in their work.

use regex::{Regex, RegexBuilder};

use crate::base::files;
use crate::model::report::Report;
use crate::services::class::student::Student;

/// Anything shorter could well be an ordinary word or number in the work.
const SHORTEST_HIDDEN: usize = 5;

/// By default it hides nothing.
#[derive(Default)]
pub struct Disguise {
    /// Each file's name, and the name to show in its place. The longest come first.
    files: Vec<(String, String)>,
    /// Finds their whole name, id or address.
    details: Option<Regex>,
}

impl Disguise {
    pub fn new<'a>(student: &Student, paths: impl Iterator<Item = &'a str>) -> Self {
        let Student { name, handle, id, listed_id, email, .. } = student;
        let pieces = [name, handle, id, listed_id]
            .into_iter()
            .flat_map(|own| own.split(|c: char| !c.is_alphanumeric()));
        let pieces: Vec<String> =
            pieces.filter(|own| own.chars().count() > 1).map(str::to_lowercase).collect();
        let is_named =
            |path: &&str| pieces.iter().any(|piece| stem(path).to_lowercase().contains(piece));
        let mut files = Vec::new();
        for (path, number) in paths.filter(is_named).zip(1..) {
            let shown = format!("file-{number}{}", &path[stem(path).len()..]);
            files.extend([path, files::name_of(path)].map(|own| (own.to_owned(), shown.clone())));
        }
        files.sort_by_key(|(path, _)| std::cmp::Reverse(path.len()));

        let reversed = name.split_once(", ").map(|(last, first)| format!("{first} {last}"));
        let names =
            [Some(name), reversed.as_ref()].into_iter().flatten().filter(|own| own.contains(' '));
        let details = [email, id, listed_id]
            .into_iter()
            .chain(names)
            .filter(|own| own.len() >= SHORTEST_HIDDEN);
        let pattern = details.map(|own| regex::escape(own)).collect::<Vec<_>>().join("|");
        let details = RegexBuilder::new(&pattern).case_insensitive(true).build().ok();
        Self { files, details: details.filter(|_| !pattern.is_empty()) }
    }

    pub fn text(&self, text: &str) -> String {
        let text = self.file_names(text.to_owned());
        self.details.as_ref().map_or(text.clone(), |own| own.replace_all(&text, "[hidden]").into())
    }

    /// A report names files in many of its fields, so they are replaced in its JSON.
    pub fn report(&self, report: Report) -> Report {
        let json = serde_json::to_string(&report).expect("reports are plain data");
        serde_json::from_str(&self.file_names(json)).unwrap_or(report)
    }

    fn file_names(&self, text: String) -> String {
        self.files.iter().fold(text, |text, (name, shown)| text.replace(name, shown))
    }
}

/// The path without its ending.
fn stem(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}
