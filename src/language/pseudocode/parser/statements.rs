//! Which statement a line is, and those that fit on one line.

use super::{Parsed, Parser};
use crate::language::pseudocode::syntax::{Action, Block, Expression, Operator, Statement};

const PRINT: &[&str] = &["print", "println", "display", "puts"];
const LIBRARY_PRINT: &[&str] = &["console . writeline", "console . log", "system . out . println"];
/// These put nothing between the values that they print.
const OUTPUT: &[&str] = &["output", "writeln", "write", "echo"];
const NOTHING: &[&str] = &["pass", "do nothing", "nothing", "skip", "begin"];
#[rustfmt::skip]
pub const ASSIGNS: &[&str] = &[
    "=", "<-", "becomes", "equals", "gets", "starts at", "starts as", "starts on", "starts with",
    "is set to", "is now", "is assigned", "is equal to", "is given", "is",
];
const UPDATES: [(&str, Operator); 4] = [
    ("+=", Operator::Add),
    ("-=", Operator::Subtract),
    ("*=", Operator::Multiply),
    ("/=", Operator::Divide),
];

impl Parser<'_> {
    /// Most statements give a block of one.
    pub(super) fn statement(&mut self) -> Parsed<Block> {
        self.nested(|parser| {
            let opener = parser.token().clone();
            let is_nothing =
                |own: &&str| parser.is_at(own) && parser.ends_statement(own.split(' ').count());
            let action = if NOTHING.iter().any(is_nothing) {
                parser.skip_any(NOTHING);
                return Ok(Block::new());
            } else if parser.skip_keyword(&["if"]) {
                parser.if_statement(&opener)?
            } else if parser.is_at_case_of() && parser.skip_any(&["case of", "case"])
                || parser.skip_keyword(&["switch on", "switch", "select case", "select", "match"])
            {
                parser.switch(&opener)?
            } else if parser.skip_keyword(&["for each", "foreach", "for"]) {
                return parser.for_loop(&opener);
            } else if parser.skip_keyword(&["while", "do while"]) {
                parser.while_loop(&opener)?
            } else if parser.skip_keyword(&["do", "repeat"]) {
                parser.repeat_loop(&opener)?
            } else {
                let action = parser.simple_statement()?;
                parser.end_of_statement().map(|()| action)?
            };
            Ok(vec![Statement { line: opener.line, action }])
        })
    }

    pub(super) fn end_of_statement(&mut self) -> Parsed<()> {
        // In `a = 1, b = 2` a comma starts another statement. Anything else after one would be lost.
        let is_another = self.is_at(",")
            && (self.ends_statement(1) || (self.is_word(1) && self.has_more_than_a_value(1)));
        if is_another {
            self.advance();
        }
        match is_another || self.ends_statement(0) || self.skip(".") || self.is_at_block_end() {
            true => Ok(()),
            false => Err(self.expected("the end of the line")),
        }
    }

    /// Whether what starts `count` tokens ahead goes on after the value that it starts with, or is `else`.
    fn has_more_than_a_value(&mut self, count: usize) -> bool {
        let start = self.at;
        self.at += count;
        let goes_on = self.is_at_block_end()
            || (self.attempt(Self::sum).is_ok() && !self.ends_statement(0) && !self.is_at(","));
        self.at = start;
        goes_on
    }

    pub(super) fn simple_statement(&mut self) -> Parsed<Action> {
        if self.skip_keyword(&["return", "returns", "give back", "send back"]) {
            self.skip(":");
            let first = self.optional_expression()?;
            return Ok(Action::Return(first.map(|own| self.with_any_others(own)).transpose()?));
        } else if self.skip_keyword(&["exit sub", "exit function", "exit procedure"]) {
            return Ok(Action::Return(None));
        } else if self.skip_keyword(&["break", "exit for", "exit while", "exit do"]) {
            return Ok(Action::Break);
        } else if self.skip_keyword(&["continue"]) {
            return Ok(Action::Continue);
        } else if self.skip_keyword(&["throw", "raise"]) {
            return self.throw();
        } else if self.skip_keyword(&["todo"]) {
            self.skip_rest_of_line();
            return Ok(Action::Unwritten);
        } else if self.skip_keyword(PRINT) || self.skip_any(LIBRARY_PRINT) {
            return Ok(Action::Print(self.printed()?, " "));
        } else if self.skip_keyword(OUTPUT) {
            return Ok(Action::Print(self.printed()?, ""));
        }
        if let Ok(sentence) =
            self.attempt(Self::sentence).or_else(|_| self.attempt(Self::change_in_words))
        {
            return Ok(sentence);
        }
        if let Some(declaration) = self.declaration()? {
            return Ok(declaration.into_action());
        }
        if self.is_word(1) {
            self.skip_any(&["call", "let", "global"]);
        }
        self.assignment()
    }

    fn optional_expression(&mut self) -> Parsed<Option<Expression>> {
        let is_absent = self.ends_statement(0) || self.closer().is_some() && self.peek(0) != "next";
        (!is_absent).then(|| self.expression()).transpose()
    }

    /// Pseudocode has no kinds of error, so only the message of `new SomeError("…")` is kept.
    fn throw(&mut self) -> Parsed<Action> {
        self.skip("new");
        if ["error", "exception"].iter().any(|end| self.peek(0).ends_with(end)) {
            self.advance();
            self.skip("( )");
        }
        Ok(Action::Throw(self.optional_expression()?))
    }

    fn printed(&mut self) -> Parsed<Vec<Expression>> {
        let in_brackets = self.attempt(|parser| {
            parser.expect(&["("])?;
            let values = parser.items(")", Self::expression)?;
            match parser.ends_statement(0) || parser.is_at_block_end() {
                true => Ok(values),
                false => Err(parser.expected("the end of the line")),
            }
        });
        in_brackets.or_else(|_| {
            let mut values = Vec::from_iter(self.optional_expression()?);
            while self.skip(",") {
                values.push(self.expression()?);
            }
            Ok(values)
        })
    }

    pub(super) fn target(&mut self) -> Parsed<Expression> {
        if !self.is_word(0) && !self.is_at("@") {
            return Err(self.expected("a variable"));
        }
        self.postfix()
    }

    /// An assignment, or else an expression that stands alone.
    fn assignment(&mut self) -> Parsed<Action> {
        let Ok((first, sign)) = self.attempt(Self::targets_and_sign) else {
            let value = self.expression()?;
            return Ok(match self.skip("->") {
                true => Action::Assign(vec![self.target()?], value),
                false => Action::Evaluate(value),
            });
        };
        if let Some((_, operator)) = UPDATES.iter().find(|(own, _)| *own == sign) {
            return Ok(update(first, *operator, self.expression()?));
        } else if sign == "++" || sign == "--" {
            let operator = if sign == "++" { Operator::Add } else { Operator::Subtract };
            return Ok(update(first, operator, Expression::number(1)));
        }
        let mut targets = vec![first];
        let another =
            |own: &mut Self| own.target().and_then(|next| own.expect(&[&sign]).map(|()| next));
        while let Ok(target) = self.attempt(another) {
            targets.push(target);
        }
        self.skip_line_end();
        let mut value = self.expression()?;
        if matches!(targets[0], Expression::List(_)) {
            value = self.with_any_others(value)?;
        }
        Ok(Action::Assign(targets, value))
    }

    /// `first`, or a list of it and the values that follow it after commas.
    fn with_any_others(&mut self, first: Expression) -> Parsed<Expression> {
        let mut values = vec![first];
        while self.skip(",") {
            values.push(self.expression()?);
        }
        Ok(if values.len() == 1 { values.remove(0) } else { Expression::List(values) })
    }

    /// `a, b =` gives a list.
    fn targets_and_sign(&mut self) -> Parsed<(Expression, String)> {
        let mut targets = vec![self.target()?];
        while self.skip(",") {
            targets.push(self.target()?);
        }
        let sign = self.peek(0).to_owned();
        if !self.skip_any(&["+=", "-=", "*=", "/=", "++", "--"]) {
            self.expect(ASSIGNS)?;
        }
        Ok((if targets.len() == 1 { targets.remove(0) } else { Expression::List(targets) }, sign))
    }
}

pub fn update(target: Expression, operator: Operator, amount: Expression) -> Action {
    Action::Assign(vec![target.clone()], Expression::binary(operator, target, amount))
}
