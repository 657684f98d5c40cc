//! Showing a brief or a model answer at the width of a terminal.

use pulldown_cmark::{Event, OffsetIter, Options, Parser, Tag as Element};

use super::{Tag, Text, line_width};

pub fn render(markdown: &str) -> Text {
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter();
    Renderer { markdown, events }.blocks(line_width(), "\n")
}

/// Each method reads events up to the end of the element that has just started.
struct Renderer<'a> {
    markdown: &'a str,
    events: OffsetIter<'a>,
}

impl Renderer<'_> {
    /// Paragraphs, lists and so on, wrapped to `width` and with `gap` between them.
    fn blocks(&mut self, width: usize, gap: &str) -> Text {
        // An item of a list may hold words that are in no paragraph.
        let (mut blocks, mut words) = (Vec::new(), Text::default());
        while let Some((event, range)) = self.events.next() {
            let source = &self.markdown[range];
            let block = match event {
                Event::End(_) => break,
                Event::Start(Element::Paragraph | Element::HtmlBlock) => {
                    self.words().wrapped_to(width)
                }
                Event::Start(Element::Heading { .. }) => {
                    Tag::Strong.of(self.words().to_string().replace('`', "")) + "\n"
                }
                Event::Start(Element::CodeBlock(_)) => self.words().beside("  "),
                Event::Start(Element::BlockQuote(_)) => {
                    self.blocks(width.saturating_sub(2), gap).beside("  ")
                }
                Event::Start(Element::List(_)) => self.list(width),
                Event::Start(Element::Table(_)) => self.table(width),
                Event::Rule => Tag::Faint.of("---") + "\n",
                event => {
                    words += self.inline(event, source);
                    continue;
                }
            };
            blocks.extend([std::mem::take(&mut words).wrapped_to(width), block]);
        }
        blocks.push(words.wrapped_to(width));
        Text::join(blocks.into_iter().filter(|block| !block.is_empty()), gap)
    }

    /// Items keep the numbers that they were given, since answers refer to gaps by number.
    fn list(&mut self, width: usize) -> Text {
        let mut list = Text::default();
        while let Some((Event::Start(Element::Item), range)) = self.events.next() {
            let marker = self.markdown[range].split_whitespace().next().unwrap_or_default();
            let item = self.blocks(width.saturating_sub(marker.len() + 1), "");
            list += if item.is_empty() {
                Text::from(marker) + "\n"
            } else {
                item.beside(format!("{marker} "))
            };
        }
        list
    }

    /// The last column wraps.
    fn table(&mut self, width: usize) -> Text {
        let mut rows: Vec<Vec<Text>> = Vec::new();
        while let Some((Event::Start(_), _)) = self.events.next() {
            let mut cells = Vec::new();
            while let Some((Event::Start(Element::TableCell), _)) = self.events.next() {
                cells.push(self.words());
            }
            rows.push(cells);
        }
        let column_width = |column: usize| {
            let cells = rows.iter().filter_map(|row| row.get(column));
            cells.map(Text::width).max().unwrap_or(0).min(width / 2)
        };
        let mut table = Text::default();
        for (index, (last, others)) in rows.iter().filter_map(|row| row.split_last()).enumerate() {
            let cells = others.iter().enumerate();
            let cells =
                cells.map(|(column, cell)| cell.clone().padded(column_width(column)) + "  ");
            let start = Text::from("  ") + Text::join(cells, "");
            let row = match last.is_empty() {
                true => start + "\n",
                false => last.wrapped_to(width.saturating_sub(start.width())).beside(start),
            };
            table += if index == 0 { Tag::Faint.of(row) } else { row };
        }
        table
    }

    fn words(&mut self) -> Text {
        let mut words = Text::default();
        while let Some((event, range)) = self.events.next() {
            match event {
                Event::End(_) => break,
                event => words += self.inline(event, &self.markdown[range]),
            }
        }
        words
    }

    /// `source` is the Markdown that gave this event.
    fn inline(&mut self, event: Event, source: &str) -> Text {
        match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => text.into(),
            Event::Code(code) => Text::from("`") + Tag::Command.of(code) + "`",
            Event::SoftBreak => " ".into(),
            Event::HardBreak => "\n".into(),
            Event::Start(Element::Strong) if source.starts_with('*') => self.words(),
            // Other marks of emphasis stay, since they are often code: `a*b*c` or `__init__`.
            Event::Start(Element::Strong) => Text::from("__") + self.words() + "__",
            Event::Start(Element::Emphasis) => {
                Text::from(&source[..1]) + self.words() + &source[..1]
            }
            Event::Start(Element::Link { dest_url, .. } | Element::Image { dest_url, .. }) => {
                match self.words() {
                    words if words.to_string() == *dest_url => words,
                    words => words + format!(" ({dest_url})"),
                }
            }
            _ => source.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    fn shown(markdown: &str) -> String {
        super::render(markdown).to_string()
    }

    #[test]
    fn code_in_a_sentence_keeps_every_sign() {
        assert_eq!(
            shown("**Return** `2 ** n`, a*b*c or 3 ** 2\nfrom __init__ as a List<T>."),
            "Return `2 ** n`, a*b*c or 3 ** 2 from __init__ as a List<T>.\n"
        );
    }

    #[test]
    fn every_kind_of_code_block_keeps_its_lines() {
        for block in ["```py\nif x:\n  y\n```", "~~~\nif x:\n  y\n~~~", "    if x:\n      y"] {
            assert_eq!(shown(&format!("Say\n\n{block}\n")), "Say\n\n  if x:\n    y\n");
        }
    }

    #[test]
    fn lists_keep_their_nesting_and_their_numbers() {
        let list = "2. one\n   - [inner](https://x.org)\n   - two\n5.\n7. last\n";
        assert_eq!(shown(list), "2. one\n   - inner (https://x.org)\n   - two\n5.\n7. last\n");
    }

    #[test]
    fn a_table_lines_up_and_keeps_an_escaped_bar() {
        let table = "| in | out |\n|---|---|\n| `a \\| b` | or |\n| x | |\n";
        assert_eq!(shown(table), "  in       out\n  `a | b`  or\n  x        \n");
    }
}
