//! The text of the page that an LMS makes of a text box.

use std::sync::LazyLock;

use html5gum::{Token, Tokenizer};
use regex::Regex;

pub const FENCE: &str = "```";
const BLOCKS: [&str; 14] =
    ["p", "div", "li", "tr", "ol", "ul", "blockquote", "table", "h1", "h2", "h3", "h4", "h5", "h6"];
/// A placeholder for a newline in the HTML source. It later becomes a space or a line break.
const SOURCE_BREAK: &str = "\u{1}";

static MARGIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:padding|margin)-left:\s*([0-9.]+)\s*(px|pt|r?em|in|cm)")
        .expect("the pattern is sound")
});

/// The page as Markdown. Spaces are kept, since they may be indentation.
pub fn text_of(page: &str) -> String {
    let mut text = String::new();
    // Canvas repeats the page's `<title>` as a heading at the top. Both are skipped.
    let (mut skipped, mut has_title) = (None, false);
    let (mut is_preformatted, mut lists): (bool, Vec<Option<usize>>) = (false, Vec::new());
    let (mut is_after_break, mut is_block_start) = (false, false);
    for Ok(token) in Tokenizer::new(page) {
        let mut indent = 0;
        let (name, opens) = match token {
            Token::StartTag(tag) => {
                let style = tag.attributes.iter().find(|(name, _)| name.as_slice() == b"style");
                indent = style.map_or(0, |(_, style)| indent_of(&String::from_utf8_lossy(style)));
                (String::from_utf8_lossy(&tag.name).into_owned(), true)
            }
            Token::EndTag(tag) => (String::from_utf8_lossy(&tag.name).into_owned(), false),
            Token::String(words) if skipped.is_none() => {
                let words = String::from_utf8_lossy(&words);
                let is_layout =
                    !is_preformatted && words.contains('\n') && words.trim_ascii().is_empty();
                let words = match words.strip_prefix('\n') {
                    // Indentation at the start of a block is only HTML layout, so drop it.
                    Some(rest) if is_block_start => rest.trim_ascii_start(),
                    Some(rest) if is_after_break => rest,
                    _ => &words,
                };
                match (is_layout, is_preformatted) {
                    (true, _) => {}
                    (_, true) => text += words,
                    _ => text += &words.replace('\n', SOURCE_BREAK),
                }
                (is_after_break, is_block_start) = (false, false);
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
        is_block_start = is_block && opens && name != "pre" && !is_preformatted;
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
            ("p" | "div", true) if !is_preformatted => text += &" ".repeat(indent),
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
    // If the HTML makes many line breaks of its own, newlines in its source are only wrapping, and
    // become spaces. Otherwise they are the student's line breaks.
    let is_wrapped =
        text.matches(SOURCE_BREAK).count() < text.matches('\n').count().saturating_sub(2);
    let text = text.replace(SOURCE_BREAK, if is_wrapped { " " } else { "\n" });
    // Merge adjacent code blocks, since some editors make a block of each line.
    let text = text.replace(&format!("{FENCE}\n{FENCE}\n"), "");
    text.replace(['\u{a0}', '\u{2002}', '\u{2003}'], " ").replace(['\u{200b}', '\u{feff}'], "")
}

/// The spaces that an editor's indent button stands for: four for its usual 40 pixels.
fn indent_of(style: &str) -> usize {
    let pixels = MARGIN.captures(style).and_then(|margin| {
        let unit = match &margin[2] {
            "px" => 1.0,
            "pt" => 96.0 / 72.0,
            "in" => 96.0,
            "cm" => 96.0 / 2.54,
            _ => 16.0,
        };
        Some(margin[1].parse::<f64>().ok()? * unit)
    });
    (pixels.unwrap_or(0.0) / 10.0).round().min(200.0) as usize
}
