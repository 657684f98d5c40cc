//! Edits that keep a text's line numbers, and mapping offsets back to the original.

use std::ops::Range;

#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

/// The text after some [`Edits`].
pub struct Edited {
    pub text: String,
    /// For each edit, what it replaced and where its replacement lies.
    changes: Vec<(Range<usize>, Range<usize>)>,
}

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, with: impl Into<String>) {
        self.0.push((range, with.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// An edit inside a range that another replaces is dropped.
    pub fn apply(mut self, original: &str) -> Edited {
        self.0.sort_by_key(|(range, _)| (range.start, !range.is_empty(), usize::MAX - range.end));
        let (mut text, mut changes, mut done) = (String::new(), Vec::new(), 0);
        for (range, with) in self.0 {
            if range.start < done {
                continue;
            }
            text += &original[done..range.start];
            let start = text.len();
            text += &with;
            text.extend(original[range.clone()].matches('\n'));
            done = range.end;
            changes.push((range, start..text.len()));
        }
        Edited { text: text + &original[done..], changes }
    }
}

impl Edited {
    /// Maps an offset in the edited text, in UTF-16 units, to a byte offset in the original.
    pub fn origin(&self, units: usize) -> usize {
        let mut passed = 0;
        let mut characters = self.text.char_indices().skip_while(|(_, character)| {
            passed += character.len_utf16();
            passed <= units
        });
        let offset = characters.next().map_or(self.text.len(), |(offset, _)| offset);
        match self.changes.iter().rfind(|(_, new)| new.start <= offset) {
            Some((old, new)) if offset < new.end => old.start,
            Some((old, new)) => old.end + offset - new.end,
            None => offset,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_kept_and_offsets_lead_back() {
        let mut edits = Edits::default();
        edits.replace(4..7, "X");
        edits.replace(4..5, "lost");
        edits.insert(4, "<");
        let edited = edits.apply("😀a\nb c");
        assert_eq!(edited.text, "😀<X\n c");
        assert_eq!([0, 3, 6].map(|units| edited.origin(units)), [0, 4, 8]);
    }
}
