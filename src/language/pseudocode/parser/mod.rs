//! Reading pseudocode: the exam board's, and any style whose meaning a programmer can infer.
//!
//! No word is reserved, so `type`, `next` and `output` can all be variables. Code that cannot be read
//! is an error at its line. Reading then goes on at the next function or statement.

mod blocks;
mod declarations;
mod definitions;
mod expressions;
mod loops;
mod recovery;
mod selection;
mod sentences;
mod statements;

use super::lexer::{self, Kind, Token};
use super::syntax::{File, Name, SyntaxError};
use crate::base::text::words;
use crate::language::outline::Use;
use crate::model::exercise::Construct;
use blocks::Closing;

/// The deepest that blocks and expressions may be nested, so that nothing overflows the stack.
const DEEPEST: usize = 100;

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Reading {
    Loose,
    /// For a listing: every block needs its closing word, and underscores count.
    Strict,
}

type Parsed<T> = Result<T, SyntaxError>;

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Token>,
    at: usize,
    depth: usize,
    reading: Reading,
    closing: Closing,
    /// What has been seen in the function that is being read.
    uses: Vec<Use>,
    loops: Vec<Construct>,
}

pub fn parse(source: &str, reading: Reading) -> File {
    Parser::new(source, reading).file()
}

pub fn has_block_words(source: &str) -> bool {
    let mut parser = Parser::new(source, Reading::Loose);
    (0..parser.tokens.len()).any(|at| {
        parser.at = at;
        let closes =
            parser.starts_line() && parser.closer().is_some_and(|own| parser.ends_statement(own.1));
        closes || parser.is_at("elseif") || (parser.is_at("then") && parser.ends_statement(1))
    })
}

impl<'a> Parser<'a> {
    fn new(source: &'a str, reading: Reading) -> Self {
        Self {
            source,
            tokens: lexer::tokens(source),
            at: 0,
            depth: 0,
            reading,
            closing: Closing::Words,
            uses: Vec::new(),
            loops: Vec::new(),
        }
    }

    fn ahead(&self, count: usize) -> &Token {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    fn token(&self) -> &Token {
        self.ahead(0)
    }

    /// The word or sign that is `count` tokens ahead, or "" if something else is there.
    fn peek(&self, count: usize) -> &str {
        let token = self.ahead(count);
        if matches!(token.kind, Kind::Word | Kind::Sign) { &token.value } else { "" }
    }

    fn advance(&mut self) {
        self.at = (self.at + 1).min(self.tokens.len() - 1);
    }

    /// Whether the next tokens are the words and signs of `phrase`, which has spaces between them.
    fn is_at(&self, phrase: &str) -> bool {
        phrase.split(' ').enumerate().all(|(count, word)| self.peek(count) == word)
    }

    fn is_at_any(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.is_at(phrase))
    }

    fn skip(&mut self, phrase: &str) -> bool {
        let is_there = self.is_at(phrase);
        if is_there {
            self.at += phrase.split(' ').count();
        }
        is_there
    }

    fn skip_any(&mut self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.skip(phrase))
    }

    /// Like [`Self::is_at_any`], unless the word is being used as a variable.
    fn is_at_keyword(&self, phrases: &[&str]) -> bool {
        let is_variable = ["=", "<-", "+=", "-=", "*=", "/=", "++", "--", "."]
            .contains(&self.peek(1))
            && self.ahead(2).kind != Kind::LineEnd
            || self.peek(1) == "[" && self.ahead(1).start == self.token().end;
        !is_variable && self.is_at_any(phrases)
    }

    fn skip_keyword(&mut self, phrases: &[&str]) -> bool {
        self.is_at_keyword(phrases) && self.skip_any(phrases)
    }

    /// Skips the first of `phrases` that comes next, on this line or at the start of the next.
    fn skip_over_lines(&mut self, phrases: &[&str]) -> bool {
        let start = self.at;
        self.skip_line_end();
        let is_there = self.skip_keyword(phrases);
        if !is_there {
            self.at = start;
        }
        is_there
    }

    fn expect(&mut self, phrases: &[&str]) -> Parsed<()> {
        match self.skip_any(phrases) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{}`", phrases[0]))),
        }
    }

    fn is_at_line_end(&self) -> bool {
        matches!(self.token().kind, Kind::LineEnd | Kind::End)
    }

    fn starts_line(&self) -> bool {
        self.at == 0 || self.tokens[self.at - 1].kind == Kind::LineEnd
    }

    fn skip_line_end(&mut self) {
        if self.token().kind == Kind::LineEnd {
            self.advance();
        }
    }

    /// Skips all that may come between statements.
    fn skip_separators(&mut self) {
        while self.token().kind == Kind::LineEnd || self.is_at_any(&[";", ".", "…"]) {
            self.advance();
        }
    }

    fn skip_rest_of_line(&mut self) {
        while !self.is_at_line_end() {
            self.advance();
        }
    }

    fn is_word(&self, count: usize) -> bool {
        self.ahead(count).kind == Kind::Word
    }

    fn name(&mut self) -> Parsed<Name> {
        if !self.is_word(0) {
            return Err(self.expected("a name"));
        }
        let text = &self.source[self.token().start..self.token().end];
        self.advance();
        Ok(if self.reading == Reading::Strict { Name::exact(text) } else { Name::new(text) })
    }

    /// Goes back to where it was, if `read` fails.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let before = (self.at, self.depth, self.uses.len(), self.loops.len());
        let outcome = read(self);
        if outcome.is_err() {
            (self.at, self.depth) = (before.0, before.1);
            self.uses.truncate(before.2);
            self.loops.truncate(before.3);
        }
        outcome
    }

    /// Counts one more level of nesting, until the enclosing [`Self::nested`] ends.
    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > DEEPEST { Err(self.error("this is nested too deeply")) } else { Ok(()) }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.depth;
        let outcome = self.deepen().and_then(|()| read(self));
        self.depth = outer;
        outcome
    }

    fn error(&self, message: &str) -> SyntaxError {
        // The end of the file is placed at its last token, and not on an empty line after that.
        let mut before = self.tokens[..=self.at].iter().rev();
        let at = match self.is_at_line_end() {
            true => before.find(|own| !own.value.is_empty()).map_or(0, |last| last.end),
            false => self.token().start,
        };
        SyntaxError { at, message: message.to_owned(), is_remark: false }
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let token = self.token();
        let found = words::clipped(&self.source[token.start..token.end], 30);
        self.error(&match token.kind {
            Kind::Unreadable => token.value.clone(),
            Kind::LineEnd | Kind::End => format!("{what} is missing"),
            _ => format!("{what} was expected here, and not `{found}`"),
        })
    }
}
