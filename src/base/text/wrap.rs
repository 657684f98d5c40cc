//! Laying text out in lines and columns.

use super::{Tag, Text, line_width};

impl Text {
    pub fn lines(&self) -> Vec<Text> {
        let mut lines = self.split('\n');
        if lines.last().is_some_and(Text::is_empty) {
            lines.pop();
        }
        lines
    }

    /// Puts `label` before the first line and aligns the others under it. Nothing is wrapped.
    pub fn beside(&self, label: impl Into<Text>) -> Text {
        let label = label.into();
        let indent = Text::from(" ".repeat(label.width()));
        let mut block = Text::default();
        for (index, line) in self.lines().into_iter().enumerate() {
            match index {
                0 => block.line(label.clone() + line),
                _ if line.is_empty() => block.line(line),
                _ => block.line(indent.clone() + line),
            }
        }
        block
    }

    /// Like [`Self::beside`], for prose: long lines are broken at spaces.
    pub fn wrapped_beside(&self, label: impl Into<Text>) -> Text {
        let label = label.into();
        self.folded_lines(line_width().saturating_sub(label.width())).beside(label)
    }

    pub fn wrapped_to(&self, width: usize) -> Text {
        self.folded_lines(width).beside("")
    }

    pub fn wrapped(&self) -> Text {
        self.wrapped_beside("")
    }

    /// Two blocks in two columns, the second starting at `column`.
    pub fn next_to(&self, right: &Text, column: usize) -> Text {
        let (left, right) = (self.lines(), right.lines());
        let mut block = Text::default();
        for row in 0..left.len().max(right.len()) {
            let start = left.get(row).cloned().unwrap_or_default();
            match right.get(row).filter(|end| !end.is_empty()) {
                Some(end) => block.line(start.padded(column) + end.clone()),
                None => block.line(start),
            }
        }
        block
    }

    /// Shows what stands between `backticks` as something to type.
    pub fn with_commands(text: &str) -> Text {
        let mut tagged = Text::default();
        let paired = text.matches('`').count().is_multiple_of(2);
        for (index, piece) in text.split('`').enumerate() {
            if index > 0 {
                tagged += "`";
            }
            let is_command = paired && index % 2 == 1;
            tagged += if is_command { Tag::Command } else { Tag::Plain }.of(piece);
        }
        tagged
    }

    fn folded_lines(&self, width: usize) -> Text {
        Text::join(self.lines().into_iter().map(|line| line.folded(width)), "\n")
    }

    fn folded(self, width: usize) -> Text {
        if self.width() <= width {
            return self;
        }
        let mut folded = Text::default();
        let mut column = 0;
        for (index, word) in self.split(' ').into_iter().enumerate() {
            if index > 0 {
                let fits = column + 1 + word.width() <= width;
                folded += if fits { " " } else { "\n" };
                column = if fits { column + 1 } else { 0 };
            }
            column += word.width();
            folded += word;
        }
        folded
    }

    fn split(&self, separator: char) -> Vec<Text> {
        let mut pieces = Vec::new();
        let mut current = Text::default();
        for span in self.spans() {
            for (index, piece) in span.text.split(separator).enumerate() {
                if index > 0 {
                    pieces.push(std::mem::take(&mut current));
                }
                current.push(span.tag, piece);
            }
        }
        pieces.push(current);
        pieces
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_take_two_columns_and_accents_none() {
        assert_eq!(Text::from("张伟").padded(6).to_string(), "张伟  ");
        assert_eq!(Text::from("Zoe\u{308}").padded(6).to_string(), "Zoe\u{308}   ");
    }

    #[test]
    fn prose_wraps_under_its_label_and_keeps_its_tags() {
        let text = Text::from("word ".repeat(15)) + Tag::Bad.of("wrong");
        let lines = text.wrapped_beside("hint  ").lines();
        assert_eq!(lines[0].width(), 80);
        assert_eq!(lines[1], Text::from("      ") + Tag::Bad.of("wrong"));
    }
}
