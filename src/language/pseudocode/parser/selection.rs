//! `if` and `switch`.

use super::blocks::{Closer, Closing, ELSE, ELSE_IF, Shape};
use super::{Kind, Parsed, Parser, Token};
use crate::language::pseudocode::syntax::{
    Action, Block, Branch, Case, Expression, FallThrough, Switch,
};

const DEFAULT: &[&str] =
    &["default", "otherwise", "else", "case else", "case default", "case _", "_"];

impl Parser<'_> {
    /// Reads what follows the word `if`.
    pub(super) fn if_statement(&mut self, opener: &Token) -> Parsed<Action> {
        let (mut branches, mut spelt_apart) = (Vec::new(), 0);
        let mut shape = loop {
            let (line, condition) = (self.token().line, self.expression()?);
            let (body, shape) = self.body(opener)?;
            branches.push(Branch { line, condition, body });
            if !self.skip_next_part(opener, ELSE_IF) {
                break shape;
            }
            spelt_apart += usize::from(self.tokens[self.at - 1].value == "if");
        };
        let mut otherwise = None;
        if self.skip_next_part(opener, ELSE) {
            let (body, own) = self.body(opener)?;
            (otherwise, shape) = (Some(body), own);
        }
        let last = otherwise.as_ref().unwrap_or(&branches[branches.len() - 1].body);
        self.close(Closer::If, opener, (last, shape))?;
        for _ in 0..if self.closing == Closing::Words { 0 } else { spelt_apart } {
            // Whether or not there is one, reading goes on.
            let _ = self.attempt(|parser| parser.close(Closer::If, opener, (&Block::new(), shape)));
        }
        Ok(Action::If(branches, otherwise.unwrap_or_default()))
    }

    fn skip_next_part(&mut self, opener: &Token, words: &[&str]) -> bool {
        let start = self.at;
        self.skip_separators();
        let is_there = self.goes_with(opener) && self.skip_keyword(words);
        if !is_there {
            self.at = start;
        }
        is_there
    }

    /// Whether this is `case of x` or `case x of`, and not one case of a switch.
    pub(super) fn is_at_case_of(&self) -> bool {
        let mut line = self.tokens[self.at..].iter().take_while(|own| own.kind != Kind::LineEnd);
        let is_above_labels = self.is_word(1)
            && self.ahead(2).kind == Kind::LineEnd
            && (self.peek(3) == "when"
                || matches!(self.ahead(3).kind, Kind::Text { .. } | Kind::Number));
        self.is_at("case")
            && (is_above_labels || line.any(|own| own.kind == Kind::Word && own.value == "of"))
    }

    pub(super) fn is_at_case(&self) -> bool {
        let sign = usize::from(self.is_at("-"));
        let is_a_bare_label = matches!(self.ahead(sign).kind, Kind::Number | Kind::Text { .. })
            && [":", ",", "to", "=>", "|"].contains(&self.peek(sign + 1));
        is_a_bare_label
            || self.is_at("_ =>")
            || (self.is_at_keyword(&["case", "when", "default"]) && !self.is_at_case_of())
    }

    /// Reads what follows the word `switch`.
    pub(super) fn switch(&mut self, opener: &Token) -> Parsed<Action> {
        let subject = self.expression()?;
        self.skip_any(&["of", ":", "do"]);
        let has_braces = self.skip_over_lines(&["{"]);
        let mut cases: Vec<Case> = Vec::new();
        loop {
            self.skip_separators();
            let is_at_label = self.is_at_case() || self.is_at_any(DEFAULT);
            if !cases.is_empty() && !(is_at_label && (has_braces || self.goes_with(opener))) {
                break;
            }
            cases.push(self.case()?);
        }
        if has_braces {
            self.expect(&["}"])?;
        }
        let shape = if has_braces { Shape::Bracketed } else { Shape::SetOff };
        self.close(Closer::Switch, opener, (&Block::new(), shape))?;
        let has_break =
            |case: &Case| case.body.iter().any(|own| matches!(own.action, Action::Break));
        let is_like_c = has_braces && opener.value == "switch" && !self.has_arrows(opener);
        let fall_through = match (cases.iter().any(has_break), is_like_c) {
            (true, true) => FallThrough::Yes,
            (false, true) => FallThrough::Unclear,
            (_, false) => FallThrough::No,
        };
        Ok(Action::Switch(Switch { subject, cases, fall_through }))
    }

    /// Whether `->` has been read since `opener`. Cases that are written with it never fall through.
    fn has_arrows(&self, opener: &Token) -> bool {
        let mut since =
            self.tokens[..self.at].iter().rev().take_while(|own| own.start > opener.start);
        since.any(|own| own.kind == Kind::Sign && ["->", "=>"].contains(&&*own.value))
    }

    fn case(&mut self) -> Parsed<Case> {
        let (opener, mut labels) = (self.token().clone(), Vec::new());
        if !self.skip_any(DEFAULT) {
            self.skip_any(&["case is", "case", "when"]);
            self.skip_any(&["==", "="]);
            labels.push(self.label()?);
            while self.skip_any(&[",", "|", "or"]) {
                labels.push(self.label()?);
            }
        }
        self.skip_any(&["->", "=>"]);
        let start = self.at;
        let (body, _) = self.body(&opener)?;
        let is_empty =
            self.tokens[start..self.at].iter().all(|own| ["", ":"].contains(&&*own.value));
        self.skip(",");
        Ok(Case { is_empty: is_empty && !labels.is_empty(), labels, body })
    }

    fn label(&mut self) -> Parsed<(Expression, Option<Expression>)> {
        let first = self.sum()?;
        Ok((first, self.skip("to").then(|| self.sum()).transpose()?))
    }
}
