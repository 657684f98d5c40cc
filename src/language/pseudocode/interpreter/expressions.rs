//! Evaluating expressions.

use super::{Interpreter, Outcome};
use crate::language::pseudocode::syntax::{Expression, Name, Operator};
use crate::language::pseudocode::value::Value;

impl Interpreter {
    pub(super) fn evaluate(&mut self, expression: &Expression) -> Outcome<Value> {
        match expression {
            Expression::Literal(value) => Ok(value.clone()),
            Expression::Variable(name) => {
                self.variable(name).map_or_else(|| self.unknown(name), Ok)
            }
            Expression::This | Expression::Super => (self.frame().this.clone().map(Value::Object))
                .ok_or_else(|| {
                    self.error("NameError", "this is not in a method, so there is no object".into())
                }),
            Expression::List(items) => items.iter().map(|item| self.evaluate(item)).collect(),
            Expression::Dictionary(entries) => {
                let entries =
                    entries.iter().map(|(key, to)| Ok((self.evaluate(key)?, self.evaluate(to)?)));
                entries.collect::<Outcome<_>>().map(Value::dictionary)
            }
            Expression::Array(sizes) => self.array(sizes),
            Expression::Member(holder, name) => self.member(holder, name),
            Expression::Index(holder, index) => {
                let (holder, index) = (self.evaluate(holder)?, self.evaluate(index)?);
                self.element(&holder, &index)
            }
            Expression::Call(None, name, arguments) => self.call(name, arguments),
            Expression::Call(Some(holder), name, arguments) => {
                self.call_on(holder, name, arguments)
            }
            Expression::New(class, arguments) => self.construct_with(class, arguments),
            Expression::Not(value) => Ok(Value::Bool(!self.evaluate(value)?.is_true())),
            Expression::Binary(operator, sides) => {
                let left = self.evaluate(&sides[0])?;
                match operator {
                    Operator::And if !left.is_true() => Ok(Value::Bool(false)),
                    Operator::Or if left.is_true() => Ok(Value::Bool(true)),
                    _ => self
                        .evaluate(&sides[1])
                        .and_then(|right| self.operate(*operator, &left, &right)),
                }
            }
            Expression::Choice(parts) => {
                let holds = self.evaluate(&parts[0])?.is_true();
                self.evaluate(&parts[if holds { 1 } else { 2 }])
            }
        }
    }

    /// A name that is no variable may be a method that is called without its brackets.
    fn unknown(&mut self, name: &Name) -> Outcome<Value> {
        match self.frame().this.clone() {
            Some(this)
                if self.linked.method(&this.class, name, 0).is_some() && !self.is_in(name) =>
            {
                self.member(&Expression::This, name)
            }
            _ => Err(self.error("NameError", format!("`{name}` has not been given a value"))),
        }
    }

    fn is_in(&self, function: &Name) -> bool {
        self.frame().routine.as_ref().is_some_and(|own| own.function.name == *function)
    }

    fn member(&mut self, holder: &Expression, name: &Name) -> Outcome<Value> {
        let object = match self.holder(holder)? {
            Value::Object(object) => object,
            other => return self.library_method(other, name, Vec::new()),
        };
        let attribute = object.attributes.borrow().get(name);
        if let Some(value) = attribute {
            return self.refuse_if_private(&object, name).map(|()| value);
        }
        let Some(method) = self.linked.method(&object.class, name, 0).filter(|_| !self.is_in(name))
        else {
            return Err(
                self.error("NameError", format!("{} has no attribute `{name}`", object.class))
            );
        };
        self.doubt_here(&format!("`{name}` has no brackets, and was taken for a call"));
        self.invoke(&method, Some(object), Vec::new()).map(|own| own.result)
    }

    fn array(&mut self, sizes: &[Expression]) -> Outcome<Value> {
        let Some((size, inner)) = sizes.split_first() else { return Ok(Value::Null) };
        let size = self.evaluate(size)?;
        let count = size.as_whole().and_then(|own| usize::try_from(own).ok());
        let count = count.ok_or_else(|| {
            self.error("TypeError", format!("{} is no size for an array", size.code()))
        })?;
        (0..count).map(|_| self.array(inner)).collect()
    }
}
