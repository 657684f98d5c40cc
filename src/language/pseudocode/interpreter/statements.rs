//! Running statements.

use std::cmp::Ordering;

use super::{Cause, Interpreter, Outcome};
use crate::language::pseudocode::syntax::{
    Action, Branch, Case, Expression, FallThrough, Name, Operator, Statement, Switch,
};
use crate::language::pseudocode::value::Value;

/// How a block ended.
pub enum Flow {
    Next,
    Break,
    Continue,
    Return(Option<Value>),
}

impl Interpreter {
    pub(super) fn run(&mut self, block: &[Statement]) -> Outcome<Flow> {
        for statement in block {
            self.reach(statement.line)?;
            match self.act(statement)? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    fn act(&mut self, statement: &Statement) -> Outcome<Flow> {
        match &statement.action {
            Action::Assign(targets, value) => self.assign_all(targets, value)?,
            Action::Declare(scope, variables) => {
                for (name, value) in variables {
                    let value = value.as_ref().map(|own| self.evaluate(own)).transpose()?;
                    self.declare(*scope, name, value);
                }
            }
            // A procedure may be called without its brackets.
            Action::Evaluate(Expression::Variable(name)) if self.variable(name).is_none() => {
                self.call(name, &[])?;
            }
            Action::Evaluate(value) => drop(self.evaluate(value)?),
            Action::Print(values, between) => {
                let printed = values.iter().map(|own| Ok(self.evaluate(own)?.printed()));
                let printed = printed.collect::<Outcome<Vec<_>>>()?;
                self.print(&(printed.join(between) + "\n"))?;
            }
            Action::If(branches, otherwise) => return self.choose(branches, otherwise),
            Action::Switch(switch) => return self.switch(switch),
            Action::Return(value) => {
                return Ok(Flow::Return(value.as_ref().map(|own| self.evaluate(own)).transpose()?));
            }
            Action::Break => return Ok(Flow::Break),
            Action::Continue => return Ok(Flow::Continue),
            Action::Throw(message) => {
                let message = message.as_ref().map(|own| self.evaluate(own)).transpose()?;
                return Err(
                    self.stop(Cause::Thrown(message.map(|own| own.printed()).unwrap_or_default()))
                );
            }
            Action::Unwritten => return Err(self.stop(Cause::Unwritten)),
            Action::Unreadable(index) => {
                let earlier = self.linked.files[self.frame().file].earlier_errors;
                return Err(self.stop(Cause::Unreadable(earlier + index)));
            }
            Action::Count { .. }
            | Action::ForEach(..)
            | Action::While { .. }
            | Action::Repeat(_) => {
                return self.any_loop(statement);
            }
        }
        Ok(Flow::Next)
    }

    fn choose(&mut self, branches: &[Branch], otherwise: &[Statement]) -> Outcome<Flow> {
        for (index, branch) in branches.iter().enumerate() {
            if index > 0 {
                self.reach(branch.line)?;
            }
            if self.evaluate(&branch.condition)?.is_true() {
                return self.run(&branch.body);
            }
        }
        self.run(otherwise)
    }

    fn switch(&mut self, switch: &Switch) -> Outcome<Flow> {
        let subject = self.evaluate(&switch.subject)?;
        let mut chosen = switch.cases.iter().position(|case| case.labels.is_empty());
        for (index, case) in switch.cases.iter().enumerate() {
            if self.is_for(case, &subject)? {
                chosen = Some(index);
                break;
            }
        }
        let place = (self.frame().file, self.frame().line);
        let mut cases = switch.cases.iter().skip(chosen.unwrap_or(usize::MAX)).peekable();
        while let Some(case) = cases.next() {
            match self.run(&case.body)? {
                Flow::Next if case.is_empty || switch.fall_through == FallThrough::Yes => continue,
                Flow::Next
                    if switch.fall_through == FallThrough::Unclear && cases.peek().is_some() =>
                {
                    self.doubt(
                        place,
                        "with braces and no `break`, each case may go on into the next",
                    );
                }
                Flow::Next | Flow::Break => {}
                flow => return Ok(flow),
            }
            break;
        }
        Ok(Flow::Next)
    }

    fn is_for(&mut self, case: &Case, subject: &Value) -> Outcome<bool> {
        for (first, last) in &case.labels {
            let first = self.evaluate(first)?;
            let is_it = match last.as_ref().map(|own| self.evaluate(own)).transpose()? {
                Some(last) => [first.order(subject), subject.order(&last)]
                    .iter()
                    .all(|order| order.is_some_and(Ordering::is_le)),
                None => first == *subject,
            };
            if is_it {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn any_loop(&mut self, statement: &Statement) -> Outcome<Flow> {
        let line = statement.line;
        let outcome = match &statement.action {
            Action::Count { variable, from, to, step, body } => {
                self.count(line, variable, [from, to, step], body)
            }
            Action::ForEach(variable, collection, body) => {
                self.for_each(line, variable, collection, body)
            }
            Action::While { condition, body, then } => self.turns(body, |own, turn| {
                if turn > 0 {
                    own.run(then)?;
                    own.reach(line)?;
                }
                Ok(own.evaluate(condition)?.is_true())
            }),
            Action::Repeat(test) => self.turns(&test.body, |own, turn| {
                Ok(turn == 0
                    || !own
                        .reach(test.line)
                        .and_then(|()| own.evaluate(&test.condition))?
                        .is_true())
            }),
            _ => Ok(Flow::Next),
        };
        // The line at which endless code is stopped varies, so its outermost loop is named instead.
        outcome.map_err(|mut stop| {
            if matches!(stop.cause, Cause::Terminated) && !self.is_checking() {
                stop.places = vec![(self.linked.files[self.frame().file].path.clone(), line)];
            }
            stop
        })
    }

    /// Runs `body` for as long as `goes_on` says so. That is told how many turns there have been.
    fn turns(
        &mut self,
        body: &[Statement],
        mut goes_on: impl FnMut(&mut Self, usize) -> Outcome<bool>,
    ) -> Outcome<Flow> {
        let mut turn = 0;
        while goes_on(self, turn)? {
            match self.run(body)? {
                Flow::Break => break,
                Flow::Next | Flow::Continue => turn += 1,
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    fn count(
        &mut self,
        line: usize,
        variable: &Name,
        range: [&Expression; 3],
        body: &[Statement],
    ) -> Outcome<Flow> {
        let [from, to, step] = range.map(|own| self.evaluate(own));
        let (mut next, to, step) = (from?, to?, step?);
        let is_down = self.operate(Operator::Less, &step, &Value::Int(0))?.is_true();
        let within = if is_down { Operator::AtLeast } else { Operator::AtMost };
        self.turns(body, |own, turn| {
            if turn > 0 {
                own.reach(line)?;
                // The body may have moved the counter on.
                next = own.operate(
                    Operator::Add,
                    &own.variable(variable).unwrap_or(Value::Null),
                    &step,
                )?;
            }
            let goes_on = own.operate(within, &next, &to)?.is_true();
            if goes_on {
                own.frame_mut().variables.set(variable, next.clone());
            }
            Ok(goes_on)
        })
    }

    fn for_each(
        &mut self,
        line: usize,
        variable: &Name,
        collection: &Expression,
        body: &[Statement],
    ) -> Outcome<Flow> {
        let collection = self.evaluate(collection)?;
        let items = collection.items().ok_or_else(|| {
            self.error("TypeError", format!("a loop cannot go through {}", collection.kind()))
        })?;
        self.turns(body, |own, turn| {
            if turn > 0 {
                own.reach(line)?;
            }
            items
                .get(turn)
                .into_iter()
                .for_each(|item| own.frame_mut().variables.set(variable, item.clone()));
            Ok(turn < items.len())
        })
    }
}
