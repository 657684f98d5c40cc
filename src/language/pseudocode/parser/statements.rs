//! Which statement a line is, and those that fit on one line.

use super::{Parsed, Parser};
use crate::language::pseudocode::syntax::{Action, Block, Expression, Operator, Statement};

const PRINT: &[&str] = &["print", "println", "display", "puts"];
const LIBRARY_PRINT: &[&str] = &["console . writeline", "console . log", "system . out . println"];
/// These put nothing between the values that they print.
const OUTPUT: &[&str] = &["output", "writeln", "write", "echo"];
const NOTHING: &[&str] = &["pass", "do nothing", "nothing", "skip", "begin"];
const ASSIGNS: &[&str] = &["=", "<-", "becomes"];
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
        let is_over =
            self.ends_statement(0) || self.skip_any(&[",", "."]) || self.is_at_block_end();
        if is_over { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub(super) fn simple_statement(&mut self) -> Parsed<Action> {
        if self.skip_keyword(&["return"]) {
            self.skip(":");
            return Ok(Action::Return(self.optional_expression()?));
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
        if let Ok(sentence) = self.attempt(Self::sentence) {
            return Ok(sentence);
        }
        if let Some(declaration) = self.declaration()? {
            return Ok(declaration.into_action());
        }
        if self.is_word(1) {
            self.skip_any(&["call", "let"]);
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

    /// A statement in words, such as `add 1 to total`.
    fn sentence(&mut self) -> Parsed<Action> {
        let verb = self.peek(0).to_owned();
        if !self.is_at_keyword(&[&verb]) || !self.is_word(0) {
            return Err(self.expected("a statement"));
        }
        self.advance();
        let input = || Expression::call("input", Vec::new());
        match &*verb {
            "set" | "initialise" | "initialize" | "change" | "update" | "make" | "let" => {
                let target = self.target()?;
                self.expect(&["to", "equal to", "be", "as"]).or_else(|error| {
                    if verb != "let" && self.skip_any(ASSIGNS) { Ok(()) } else { Err(error) }
                })?;
                Ok(Action::Assign(vec![target], self.expression()?))
            }
            "store" | "put" | "assign" => {
                let value = self.sum()?;
                self.expect(&["in", "into", "to", "at"])?;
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

    fn target(&mut self) -> Parsed<Expression> {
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
        if matches!(targets[0], Expression::List(_)) && self.is_at(",") {
            let mut values = vec![value];
            while self.skip(",") {
                values.push(self.expression()?);
            }
            value = Expression::List(values);
        }
        Ok(Action::Assign(targets, value))
    }

    /// `a, b =` gives a list.
    fn targets_and_sign(&mut self) -> Parsed<(Expression, String)> {
        let mut targets = vec![self.target()?];
        while self.skip(",") {
            targets.push(self.target()?);
        }
        let sign = self.peek(0).to_owned();
        self.expect(&["=", "<-", "becomes", "+=", "-=", "*=", "/=", "++", "--"])?;
        Ok((if targets.len() == 1 { targets.remove(0) } else { Expression::List(targets) }, sign))
    }
}

fn update(target: Expression, operator: Operator, amount: Expression) -> Action {
    Action::Assign(vec![target.clone()], Expression::binary(operator, target, amount))
}
