//! Showing a brief or a model answer at the width of a terminal.

use super::{Tag, Text, line_width};

pub fn render(markdown: &str) -> Text {
    let mut text = Text::default();
    let mut lines = markdown.lines().peekable();
    while let Some(line) = lines.next() {
        let mut following = |belongs: fn(&str) -> bool| -> Vec<&str> {
            std::iter::from_fn(|| lines.next_if(|line| belongs(line))).collect()
        };
        if line.starts_with("```") {
            text += Text::from(following(|line| !line.starts_with("```")).join("\n")).beside("  ");
            lines.next();
        } else if line.starts_with('#') {
            text.line(Tag::Strong.of(line.trim_start_matches(['#', ' ']).replace('`', "")));
        } else if line.starts_with('|') {
            text += table(&[vec![line], following(|line| line.starts_with('|'))].concat());
        } else if line.trim().is_empty() {
            text.line("");
        } else {
            let (marker, start) = line.split_at(marker_length(line));
            let rest = following(|line| {
                !line.trim().is_empty()
                    && marker_length(line) == 0
                    && !line.starts_with(['#', '|'])
                    && !line.starts_with("```")
            });
            let words = [start].into_iter().chain(rest).flat_map(str::split_whitespace);
            text += inline(&words.collect::<Vec<_>>().join(" ")).wrapped_beside(marker);
        }
    }
    text
}

/// The length of the `- ` or `1. ` that starts an item of a list.
fn marker_length(line: &str) -> usize {
    let digits = line.chars().take_while(char::is_ascii_digit).count();
    match &line[digits..] {
        rest if digits > 0 && rest.starts_with(". ") => digits + 2,
        rest if digits == 0 && (rest.starts_with("- ") || rest.starts_with("* ")) => 2,
        _ => 0,
    }
}

fn inline(text: &str) -> Text {
    Text::with_commands(&text.replace("**", ""))
}

/// The last column wraps.
fn table(lines: &[&str]) -> Text {
    let lines = lines.iter().filter(|line| line.contains(char::is_alphanumeric));
    let rows: Vec<Vec<Text>> = lines
        .map(|line| {
            line.trim().trim_matches('|').split('|').map(|cell| inline(cell.trim())).collect()
        })
        .collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(Text::width).max().unwrap_or(0)
    };
    let mut text = Text::default();
    for (index, row) in rows.iter().enumerate() {
        let Some((last, first)) = row.split_last() else {
            continue;
        };
        let cells = first
            .iter()
            .enumerate()
            .map(|(column, cell)| cell.clone().padded(width(column).min(line_width() / 2)) + "  ");
        let line = last.wrapped_beside(Text::from("  ") + Text::join(cells, ""));
        text += if index == 0 { Tag::Faint.of(line) } else { line };
    }
    text
}
