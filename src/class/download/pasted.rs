//! Getting code and written answers out of the page that an LMS makes of a text box.

use std::sync::LazyLock;

use html5gum::{Token, Tokenizer};
use regex::Regex;

use crate::exercise::Exercise;
use crate::files::{Files, Found};
use crate::language;
use crate::submission::{self, Sources};

const FENCE: &str = "```";
const BLOCKS: [&str; 14] =
    ["p", "div", "li", "tr", "ol", "ul", "blockquote", "table", "h1", "h2", "h3", "h4", "h5", "h6"];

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
        r"^((def|class|import) \w|from \S+ import|(if|elif|else|for|while|try|except|finally|with)\b.*:|[@)\]}]|[\w.]+\(.*[(,)]\s*$|[A-Za-z_][\w.\[\], ]*?(: *[\w\[\], |]+)? *[-+*]?=[^=])",
    )
});
/// Strings, characters and comments, whose brackets do not count.
static NOT_CODE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""(\\.|[^"\\])*"|'\\?.'|//.*|/\*.*?(\*/|$)|^\s*\* .*"#));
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

/// The page as Markdown. Spaces are kept, since they may be indentation.
fn text_of(page: &str) -> String {
    let mut text = String::new();
    // Canvas puts a title of its own at the top, which is the page's title too.
    let (mut skipped, mut has_title) = (None, false);
    let (mut is_preformatted, mut lists): (bool, Vec<Option<usize>>) = (false, Vec::new());
    let mut is_after_break = false;
    for Ok(token) in Tokenizer::new(page) {
        let (name, opens) = match token {
            Token::StartTag(tag) => (String::from_utf8_lossy(&tag.name).into_owned(), true),
            Token::EndTag(tag) => (String::from_utf8_lossy(&tag.name).into_owned(), false),
            Token::String(words) if skipped.is_none() => {
                let words = String::from_utf8_lossy(&words);
                let is_layout =
                    !is_preformatted && words.contains('\n') && words.trim_ascii().is_empty();
                let words = words.strip_prefix('\n').filter(|_| is_after_break).unwrap_or(&words);
                text += if is_layout { "" } else { words };
                is_after_break = false;
                continue;
            }
            _ => continue,
        };
        let is_in_item = text.ends_with(". ") || text.ends_with("- ");
        let is_block = name == "pre" || BLOCKS.contains(&&*name);
        if is_block && !text.ends_with('\n') && !(opens && is_in_item) {
            text.push('\n');
        }
        is_after_break = is_block || name == "br";
        match (&*name, opens) {
            _ if skipped.is_some() => drop(skipped.take_if(|open| !opens && *open == name)),
            ("title" | "script" | "style", true) => {
                (has_title, skipped) = (has_title || name == "title", Some(name))
            }
            ("h1", true) if has_title && text.trim().is_empty() => {
                (has_title, skipped) = (false, Some(name))
            }
            ("h1" | "h2" | "h3" | "h4" | "h5" | "h6", true) => text += "## ",
            ("pre", _) => (is_preformatted, text) = (opens, text + FENCE + "\n"),
            ("br", _) => text.push('\n'),
            ("ol" | "ul", true) => lists.push((name == "ol").then_some(0)),
            ("ol" | "ul", false) => drop(lists.pop()),
            ("li", true) => match lists.last_mut() {
                Some(Some(number)) => {
                    *number += 1;
                    text += &format!("{number}. ");
                }
                _ => text += "- ",
            },
            _ => {}
        }
    }
    // Some editors make a block of each line.
    let text = text.replace(&format!("{FENCE}\n{FENCE}\n"), "");
    text.replace(['\u{a0}', '\u{2002}', '\u{2003}'], " ").replace(['\u{200b}', '\u{feff}'], "")
}

/// The blocks that are set off as code, or failing those, the lines that look like it.
fn code_in(text: &str, exercise: &Exercise) -> Files {
    let is_offered =
        |ending: &&str| language::offered_by(exercise).iter().any(|own| own.ending() == *ending);
    let ending_for = |code: &str| submission::ending_for(code).filter(is_offered);
    let blocks =
        text.split(FENCE).skip(1).step_by(2).filter_map(|block| Some(block.split_once('\n')?.1));
    let blocks: String = blocks.filter(|block| ending_for(block).is_some()).collect();
    let code = if blocks.is_empty() { text.replace(FENCE, "") } else { blocks };
    // A word processor curls every quote.
    let code = if code.contains('"') {
        code
    } else {
        code.replace(['“', '”'], "\"").replace(['‘', '’'], "'")
    };
    match (ending_for(&code), &language::offered_by(exercise)[..]) {
        (Some(ending), _) => files_of(&code, ending),
        (None, [only]) if !exercise.manifest.takes_writing() => files_of(&code, only.ending()),
        _ => Files::default(),
    }
}

fn files_of(code: &str, ending: &str) -> Files {
    let pieces =
        if ending == ".py" { vec![python_in(code)] } else { braced_in(code, ending == ".java") };
    let named = pieces.into_iter().filter(|piece| !piece.trim().is_empty()).enumerate().map(
        |(index, piece)| {
            let class = JAVA_CLASS
                .captures(&piece)
                .filter(|_| ending == ".java")
                .map(|class| class[1].to_owned());
            let name = class.unwrap_or(if index == 0 {
                "pasted".into()
            } else {
                format!("pasted{index}")
            });
            (name + ending, piece)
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
    let mut is_in_code = false;
    let lines = text.lines().filter(|line| {
        if line.starts_with(|c: char| !c.is_whitespace() && c != '#') {
            is_in_code = PYTHON.is_match(line);
        }
        is_in_code
    });
    lines.map(|line| format!("{line}\n")).collect()
}

/// Without the prose around it. Java has a file for each class.
fn braced_in(text: &str, is_java: bool) -> Vec<String> {
    let (mut pieces, mut piece, mut depth) = (Vec::new(), String::new(), 0);
    for line in text.lines() {
        if depth == 0 && !BRACED.is_match(line) {
            continue;
        }
        let opens_a_file = line.starts_with("import ")
            || line.starts_with("package ")
            || JAVA_CLASS.is_match(line);
        if is_java && depth == 0 && opens_a_file && JAVA_CLASS.is_match(&piece) {
            pieces.push(std::mem::take(&mut piece));
        }
        piece += &format!("{line}\n");
        let bare = NOT_CODE.replace_all(line, "");
        depth = (depth + bare.matches(['{', '(', '[']).count())
            .saturating_sub(bare.matches(['}', ')', ']']).count());
    }
    pieces.into_iter().chain([piece]).collect()
}
