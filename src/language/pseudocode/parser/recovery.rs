//! Going on after a line that cannot be read.

use super::blocks::Closer;
use super::{Kind, Parser, Token};
use crate::language::pseudocode::syntax::{Action, Statement, SyntaxError};

/// So many words in a row are a sentence, whatever signs the line has too.
const WORDS_OF_A_SENTENCE: usize = 5;

impl Parser<'_> {
    /// Notes the error, and skips what belongs to `opener`. Returns a statement to stand for it.
    pub(super) fn recover(
        &mut self,
        error: SyntaxError,
        opener: &Token,
        errors: &mut Vec<SyntaxError>,
    ) -> Statement {
        loop {
            self.skip_rest_of_line();
            self.skip_line_end();
            let is_past = self.token().start > error.at && self.is_outside(opener);
            let is_part = self.closer().is_some_and(|own| own.0 != Closer::Class)
                || (self.is_at_any(&["}", "{", "else", "elseif"])
                    && self.token().indent >= opener.indent);
            if self.token().kind == Kind::End || self.is_at_definition() || (is_past && !is_part) {
                break;
            }
        }
        errors.push(error);
        Statement { line: opener.line, action: Action::Unreadable(errors.len() - 1) }
    }

    /// Like [`Self::recover`], outside any function. There a note, such as "I used a procedure because
    /// nothing is returned", is passed over.
    pub(super) fn recover_outside(
        &mut self,
        error: SyntaxError,
        opener: &Token,
        errors: &mut Vec<SyntaxError>,
    ) -> Option<Statement> {
        let line = self.source[opener.start..].lines().next().unwrap_or_default();
        if error.at > opener.start + line.len() || !is_a_sentence(line) || self.is_at_block_end() {
            return Some(self.recover(error, opener, errors));
        }
        self.skip_rest_of_line();
        errors.push(SyntaxError { is_remark: true, ..error });
        None
    }
}

fn is_a_sentence(line: &str) -> bool {
    let is_word = |word: &str| {
        word.trim_matches(['(', ')', ',', '.', ':'])
            .chars()
            .all(|c| c.is_alphabetic() || "'’".contains(c))
    };
    let words: Vec<&str> = line.split_whitespace().collect();
    let longest_run = words.split(|word| !is_word(word)).map(<[_]>::len).max().unwrap_or(0);
    let starts_as_code = words.iter().take(3).any(|word| word.contains(['=', '←', '[', '<']));
    !starts_as_code
        && (longest_run >= WORDS_OF_A_SENTENCE || !line.contains(['=', '←', '[', '<', '(', '"']))
}
