//! Statements that are written in words.

use super::statements::{ASSIGNS, update};
use super::{Parsed, Parser};
use crate::language::pseudocode::syntax::{Action, Expression, Operator};

const RISES: &[&str] = &["goes up by", "increases by", "is increased by", "gains"];
const FALLS: &[&str] = &["goes down by", "decreases by", "is decreased by"];

impl Parser<'_> {
    /// A statement such as `money goes up by 5`.
    pub(super) fn change_in_words(&mut self) -> Parsed<Action> {
        let target = self.target()?;
        let operator = if self.skip_any(FALLS) {
            Operator::Subtract
        } else {
            self.expect(RISES).map(|()| Operator::Add)?
        };
        Ok(update(target, operator, self.expression()?))
    }

    /// A statement in words, such as `add 1 to total`.
    pub(super) fn sentence(&mut self) -> Parsed<Action> {
        let verb = self.peek(0).to_owned();
        if !self.is_at_keyword(&[&verb]) || !self.is_word(0) {
            return Err(self.expected("a statement"));
        }
        self.advance();
        let input = || Expression::call("input", Vec::new());
        match &*verb {
            "set" | "initialise" | "initialize" | "change" | "update" | "make" | "let" => {
                self.skip("both");
                let mut targets = vec![self.target()?];
                while self.skip_any(&[", and", "and", ","]) {
                    targets.push(self.target()?);
                }
                self.skip("both");
                self.expect(&["to be", "to", "equal to", "be", "as"]).or_else(|error| {
                    if verb != "let" && self.skip_any(ASSIGNS) { Ok(()) } else { Err(error) }
                })?;
                Ok(Action::Assign(targets, self.expression()?))
            }
            "store" | "put" | "assign" => {
                let value = self.sum()?;
                self.expect(&["in", "into", "to", "at", "as"])?;
                Ok(Action::Assign(vec![self.target()?], value))
            }
            "add" | "subtract" => {
                let (amount, adds) = (self.expression()?, verb == "add");
                self.expect(if adds { &["to", "onto", "on to"] } else { &["from"] })?;
                Ok(update(
                    self.target()?,
                    if adds { Operator::Add } else { Operator::Subtract },
                    amount,
                ))
            }
            "increase" | "increment" | "decrease" | "decrement" => {
                let target = self.target()?;
                let amount = self.skip("by").then(|| self.expression()).transpose()?;
                let operator =
                    if verb.starts_with("in") { Operator::Add } else { Operator::Subtract };
                Ok(update(target, operator, amount.unwrap_or(Expression::number(1))))
            }
            "send" => {
                let value = self.expression()?;
                self.expect(&["to display"]).map(|()| Action::Print(vec![value], ""))
            }
            "input" | "read" | "receive" if self.is_word(0) => {
                let target = self.target()?;
                if self.is_at("from") {
                    self.skip_rest_of_line();
                }
                // Such a statement has no cast, so what looks like a number is read as one.
                Ok(Action::Assign(vec![target], Expression::call("numberOrText", vec![input()])))
            }
            _ => Err(self.expected("a statement")),
        }
    }
}
