//! `for`, `while`, and loops that test at the end.

use super::blocks::{Closer, UNTIL};
use super::{Parsed, Parser, Token};
use crate::language::pseudocode::syntax::{Action, Block, Branch, Expression, Name, Statement};
use crate::model::exercise::Construct;

impl Parser<'_> {
    fn loop_body(&mut self, kind: Closer, opener: &Token) -> Parsed<Block> {
        self.loops.push(if kind == Closer::For {
            Construct::ForLoop
        } else {
            Construct::WhileLoop
        });
        let (body, shape) = self.body(opener)?;
        self.close(kind, opener, (&body, shape)).map(|()| body)
    }

    /// Reads what follows the word `while`.
    pub(super) fn while_loop(&mut self, opener: &Token) -> Parsed<Action> {
        let condition = self.expression()?;
        let body = self.loop_body(Closer::While, opener)?;
        Ok(Action::While { condition, body, then: Block::new() })
    }

    /// Reads what follows the word `do` or `repeat`.
    pub(super) fn repeat_loop(&mut self, opener: &Token) -> Parsed<Action> {
        self.loops.push(Construct::WhileLoop);
        self.skip(":");
        let has_braces = self.skip_over_lines(&["{"]);
        self.skip_separators();
        let is_indented = !has_braces && self.token().indent > opener.indent;
        let body =
            self.statements(|own| is_indented && own.is_at("while") && own.is_outside(opener))?;
        if has_braces {
            self.expect(&["}"])?;
            self.skip_line_end();
        }
        let line = self.token().line;
        let condition = match self.skip_any(&["while", "loop while"]) {
            true => self.expression()?.not(),
            false => self.expect(UNTIL).and_then(|()| self.expression())?,
        };
        self.skip("end repeat");
        Ok(Action::Repeat(Branch { line, condition, body }))
    }

    /// Reads what follows the word `for`.
    pub(super) fn for_loop(&mut self, opener: &Token) -> Parsed<Block> {
        let line = opener.line;
        if let Ok((mut start, condition, then)) = self.attempt(Self::three_clauses) {
            let body = self.loop_body(Closer::For, opener)?;
            start.push(Statement { line, action: Action::While { condition, body, then } });
            return Ok(start);
        }
        let has_brackets = self.skip("(");
        let variable = self.loop_variable()?;
        let may_be_a_collection = self.skip_any(&["in", "of", ":"]);
        if !may_be_a_collection {
            self.expect(&["=", "<-", "from"])?;
        }
        let from = self.expression()?;
        let range = match may_be_a_collection && !self.is_at("to") {
            true => None,
            false => Some(self.end_and_step()?),
        };
        if has_brackets {
            self.expect(&[")"])?;
        }
        let body = self.loop_body(Closer::For, opener)?;
        let action = match range {
            Some((to, step)) => Action::Count { variable, from, to, step, body },
            None => Action::ForEach(variable, from, body),
        };
        Ok(vec![Statement { line, action }])
    }

    /// The name, without any type before or after it.
    fn loop_variable(&mut self) -> Parsed<Name> {
        let mut name = self.name()?;
        while self.is_word(0) && !self.is_at_any(&["in", "of", "from", "as"]) {
            name = self.name()?;
        }
        if self.skip("as") {
            self.name()?;
        }
        Ok(name)
    }

    fn end_and_step(&mut self) -> Parsed<(Expression, Expression)> {
        let is_down = self.skip_any(&["downto", "down to"]);
        if !is_down {
            self.expect(&["to"])?;
        }
        let to = self.expression()?;
        self.skip("inclusive");
        let step = self.skip_any(&["step", "by"]).then(|| self.expression()).transpose()?;
        Ok((to, step.unwrap_or(Expression::number(if is_down { -1 } else { 1 }))))
    }

    /// `(i = 0; i < n; i++)`.
    fn three_clauses(&mut self) -> Parsed<(Block, Expression, Block)> {
        let has_brackets = self.skip("(");
        let clause = |parser: &mut Self| {
            let line = parser.token().line;
            parser.simple_statement().map(|action| vec![Statement { line, action }])
        };
        let start = clause(self)?;
        self.expect(&[";"])?;
        let condition = self.expression()?;
        self.expect(&[";"])?;
        let then = clause(self)?;
        if has_brackets {
            self.expect(&[")"])?;
        }
        Ok((start, condition, then))
    }
}
