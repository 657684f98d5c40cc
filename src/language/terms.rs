//! A language's own words for the things that feedback speaks of.

use crate::base::text::Text;

pub struct Terms {
    /// How it writes the notation's `none`, `true` and `false`.
    pub literals: [&'static str; 3],
    /// What code did with an exception, in the past tense.
    pub threw: &'static str,
}

impl Terms {
    pub const USUAL: Self = Self { literals: ["null", "true", "false"], threw: "threw" };

    /// Rewrites values that are in the grader's notation. Strings among them are left alone.
    pub fn values(&self, values: &Text) -> Text {
        let (mut in_string, mut is_escaped) = (false, false);
        let spans = values.spans().iter().map(|span| {
            let pieces = span.text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
            let pieces = pieces.map(|piece| {
                let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
                let index = ["none", "true", "false"].iter().position(|own| *own == word);
                let own = index.filter(|_| !in_string).map_or(word, |index| self.literals[index]);
                let is_live = !(is_escaped && word.is_empty());
                in_string ^= is_live && piece.ends_with('"');
                is_escaped = is_live && piece.ends_with('\\');
                format!("{own}{}", &piece[word.len()..])
            });
            span.tag.of(pieces.collect::<String>())
        });
        Text::join(spans, "")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_literal_is_rewritten() {
        let python = Terms { literals: ["None", "True", "False"], threw: "raised" };
        let values = Text::from(r#"is_true([none, "none \" true\\", false], true)"#);
        let expected = r#"is_true([None, "none \" true\\", False], True)"#;
        assert_eq!(python.values(&values), Text::from(expected));
    }
}
