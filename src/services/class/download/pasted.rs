//! Picking code and written answers out of what was typed into a text box.

use std::sync::LazyLock;

use regex::Regex;

use super::text_box::{FENCE, text_of};
use crate::base::files::{Files, Found};
use crate::language::{self, Blocks, Descriptor, Sources};
use crate::marking::submission;
use crate::model::exercise::Exercise;

/// A line outside any braces that is Rust or Java.
static BRACED: LazyLock<Regex> = LazyLock::new(|| {
    let words = "use|mod|pub|fn|impl|struct|enum|const|static|trait|where|import|package|public|private|class|final|abstract|interface|record|extends|implements";
    pattern(&format!(
        r"^\s*(//|/\*|\*|#!?\[|@[A-Z]|[{{}}]|({words})\b([^.]*$|.*[{{;(=]))|([{{;]|\*/)\s*$"
    ))
});
/// A line at the margin that is Python.
static PYTHON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^((def|class|import) \w|from \S+ import|(if|elif|else|for|while|try|except|finally|with)\b.*:|[@)\]}]|[\w.]+\(|[A-Za-z_][\w.\[\], ]*?(: *[\w\[\], |]+)? *[-+*]?=[^=])",
    )
});
/// Strings, characters and comments, whose brackets do not count.
static NOT_CODE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""(\\.|[^"\\])*"|'\\?.'|//.*|/\*.*?(\*/|$)|^\s*\* .*"#));
/// Python's strings and comments, and its `//` and `*`, which `NOT_CODE` would take for comments.
static IN_PYTHON_TEXT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""(\\.|[^"\\])*"|'(\\.|[^'\\])*'|#.*|//|\*"#));
static JAVA_CLASS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[\w \t]*\b(?:class|interface|enum|record)\s+(\w+)"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is sound")
}

/// Adds what `page` has and the uploaded files lack. If that is nothing, it says why.
pub fn add(page: &str, found: &mut Found, exercise: &Exercise) -> Option<&'static str> {
    let text = text_of(page);
    let uploaded = Sources::from(found.files.clone());
    let (code, has_answers) =
        (code_in(&text, exercise), submission::is_answers("", &text, exercise));
    if code == Files::default() && !has_answers {
        return Some("the text holds no code, and no answer under a question's number");
    }
    let needs_code = uploaded.language(exercise).is_none() && code != Files::default();
    let starter = |text: &str| {
        exercise
            .files
            .iter()
            .any(|(path, own)| path.contains("/stub/") && own.trim() == text.trim())
    };
    let answers = uploaded.answers(exercise).ok().flatten().filter(|(_, text)| !starter(text));
    let needs_answers = has_answers && answers.is_none();
    if needs_code {
        found.files.extend(code.iter());
    }
    if needs_answers {
        found.files.insert("answers.md", text);
    }
    (!needs_code && !needs_answers).then_some("the files that were uploaded have the work")
}

/// The blocks that are set off as code, or failing those, the lines that look like it.
fn code_in(text: &str, exercise: &Exercise) -> Files {
    let offered = language::offered_by(exercise);
    let only = offered.first().filter(|_| offered.len() == 1 && !exercise.manifest.takes_writing());
    let language_of = |code: &str| {
        language::recognise(code).filter(|found| offered.iter().any(|own| own.id() == found.id()))
    };
    let blocks =
        text.split(FENCE).skip(1).step_by(2).filter_map(|block| Some(block.split_once('\n')?.1));
    let mut blocks: Vec<&str> =
        blocks.filter(|block| only.is_some() || language_of(block).is_some()).collect();
    let whole = text.replace(FENCE, "");
    if blocks.is_empty() {
        blocks.push(&whole);
    }
    let Some(language) = language_of(&blocks.concat()).or(only.copied()) else {
        return Files::default();
    };
    let mut files = Files::default();
    for (number, version) in versions(&blocks).into_iter().enumerate() {
        // A word processor curls every quote.
        let code = if version.contains('"') {
            version
        } else {
            version.replace(['“', '”'], "\"").replace(['‘', '’'], "'")
        };
        let folder = if number == 0 { String::new() } else { format!("version {}/", number + 1) };
        files.extend(
            files_of(&code, language.descriptor())
                .iter()
                .map(|(path, text)| (format!("{folder}{path}"), text)),
        );
    }
    files
}

/// A block that mostly repeats what came before is another try at it, and so its rival.
fn versions(blocks: &[&str]) -> Vec<String> {
    let mut versions = vec![String::new()];
    for block in blocks {
        let last = versions.last_mut().expect("there is always one");
        let lines = || block.lines().map(str::trim).filter(|line| line.len() > 5);
        match lines().filter(|line| last.contains(line)).count() * 2 > lines().count() {
            true => versions.push(block.to_string()),
            false => *last += block,
        }
    }
    versions
}

fn files_of(code: &str, language: &Descriptor) -> Files {
    let pieces = match language.blocks {
        Blocks::Indentation => vec![python_in(code)],
        Blocks::Words => vec![code.to_owned()],
        Blocks::Braces => braced_in(code, language.has_file_per_class),
    };
    let named = pieces.into_iter().filter(|piece| !piece.trim().is_empty()).enumerate().map(
        |(index, piece)| {
            let class = JAVA_CLASS
                .captures(&piece)
                .filter(|_| language.has_file_per_class)
                .map(|class| class[1].to_owned());
            let name = class.unwrap_or(if index == 0 {
                "pasted".into()
            } else {
                format!("pasted{index}")
            });
            (name + language.ending, piece)
        },
    );
    // Of two classes with one name, neither is dropped.
    named.fold(Files::default(), |mut files, (name, piece)| {
        let path = if files.get(&name).is_some() { format!("again/{name}") } else { name };
        files.insert(path, piece);
        files
    })
}

fn python_in(text: &str) -> String {
    let (mut is_in_code, mut depth) = (false, 0);
    let lines = text.lines().filter(|line| {
        if depth == 0 && line.starts_with(|c: char| !c.is_whitespace() && c != '#') {
            is_in_code = PYTHON.is_match(line);
        }
        depth =
            if is_in_code { depth_after(&IN_PYTHON_TEXT.replace_all(line, ""), depth) } else { 0 };
        is_in_code
    });
    lines.map(|line| format!("{line}\n")).collect()
}

/// How many brackets are open at the end of `line`.
fn depth_after(line: &str, depth: usize) -> usize {
    let bare = NOT_CODE.replace_all(line, "");
    (depth + bare.matches(['{', '(', '[']).count())
        .saturating_sub(bare.matches(['}', ')', ']']).count())
}

/// The text of each source file in `text`, without the prose around the code.
fn braced_in(text: &str, has_file_per_class: bool) -> Vec<String> {
    let (mut pieces, mut piece, mut depth) = (Vec::new(), String::new(), 0);
    for line in text.lines() {
        if depth == 0 && !BRACED.is_match(line) {
            continue;
        }
        let opens_a_file = line.starts_with("import ")
            || line.starts_with("package ")
            || JAVA_CLASS.is_match(line);
        if has_file_per_class && depth == 0 && opens_a_file && JAVA_CLASS.is_match(&piece) {
            pieces.push(std::mem::take(&mut piece));
        }
        piece += &format!("{line}\n");
        depth = depth_after(line, depth);
    }
    pieces.into_iter().chain([piece]).collect()
}
