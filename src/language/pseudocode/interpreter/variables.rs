//! What a name stands for, and assigning to variables, attributes and elements.
//!
//! Inside a method, a bare name is a local variable, or else an attribute, or else a global. The very
//! spelling comes first, so `Name = name` and `_name = name` each set an attribute from a parameter.

use std::rc::Rc;

use super::{Interpreter, Outcome};
use crate::language::pseudocode::syntax::{Expression, Name, Scope};
use crate::language::pseudocode::value::{Object, Value};

impl Interpreter {
    pub(super) fn variable(&self, name: &Name) -> Option<Value> {
        let frame = self.frame();
        if let Some(index) = frame.variables.exact(name) {
            return Some(frame.variables.0[index].1.clone());
        }
        let this = frame.this.as_ref().filter(|_| !frame.globals.contains(name));
        let attribute = this.and_then(|this| this.attributes.borrow().get(name));
        let local = frame.variables.get(name);
        // An attribute that has not been set cannot be what is meant.
        let is_unset = matches!(attribute, Some(Value::Null));
        if is_unset { local.or(attribute) } else { attribute.or(local) }
            .or_else(|| self.global(name))
    }

    pub(super) fn declare(&mut self, scope: Scope, name: &Name, value: Option<Value>) {
        let is_top_level = self.frames.len() == 1;
        match (scope, self.frame().this.clone()) {
            (Scope::Attribute, Some(this)) => {
                let value = value.or_else(|| this.attributes.borrow().get(name));
                this.attributes.borrow_mut().set(name, value.unwrap_or(Value::Null));
            }
            _ if is_top_level || scope == Scope::Global => {
                self.frame_mut().globals.push(name.clone());
                let value = value.or_else(|| self.global(name));
                self.frames[0].variables.set(name, value.unwrap_or(Value::Null));
            }
            _ => {
                let variables = &mut self.frame_mut().variables;
                variables.set_at(variables.exact(name), name, value.unwrap_or(Value::Null));
            }
        }
    }

    pub(super) fn assign_all(
        &mut self,
        targets: &[Expression],
        source: &Expression,
    ) -> Outcome<()> {
        let value = self.evaluate(source)?;
        if let ([Expression::Variable(target)], Expression::Variable(name)) = (targets, source)
            && let Some(this) = self.frame().this.clone()
            && target.text == name.text
            && self.frame().variables.exact(name).is_some()
        {
            self.doubt_here(&format!(
                "`{name} = {name}` was taken to set the attribute from the parameter"
            ));
            this.attributes.borrow_mut().set(name, value);
            return Ok(());
        }
        targets.iter().try_for_each(|target| self.assign(target, value.clone()))
    }

    pub(super) fn assign(&mut self, target: &Expression, value: Value) -> Outcome<()> {
        match target {
            Expression::Variable(name) => self.set_variable(name, value),
            Expression::Member(holder, name) => {
                let object = self.object(holder, name)?;
                self.refuse_if_private(&object, name)?;
                object.attributes.borrow_mut().set(name, value);
            }
            Expression::Index(holder, index) => {
                let (holder, index) = (self.evaluate(holder)?, self.evaluate(index)?);
                self.set_element(&holder, index, value)?;
            }
            // Basic writes `names(3)` for an element.
            Expression::Call(None, name, arguments) if arguments.len() == 1 => {
                let holder = self.evaluate(&Expression::Variable(name.clone()))?;
                let index = self.evaluate(&arguments[0].value)?;
                self.set_element(&holder, index, value)?;
            }
            Expression::List(targets) => {
                let items = value.items().filter(|items| items.len() == targets.len());
                let why = format!("{} values are needed here", targets.len());
                let items = items.ok_or_else(|| self.error("TypeError", why))?;
                targets.iter().zip(items).try_for_each(|(own, item)| self.assign(own, item))?;
            }
            _ => return Err(self.error("TypeError", "only a variable can be assigned to".into())),
        }
        Ok(())
    }

    fn set_variable(&mut self, name: &Name, value: Value) {
        let frame = self.frame();
        let index = frame.variables.exact(name);
        let is_constructing =
            frame.routine.as_ref().is_some_and(|own| own.function.is_constructor());
        let is_global = |frame: &super::Frame| frame.globals.contains(name);
        if index.is_none() && !is_global(frame) {
            let is_new = frame.variables.loose(name).is_none();
            let owner = frame.this.as_ref().filter(|this| {
                this.attributes.borrow().loose(name).is_some()
                    || (is_constructing && !is_global(&self.frames[0]))
            });
            if let Some(this) = owner {
                return this.attributes.borrow_mut().set(name, value);
            }
            // As the guide says, a function cannot change a variable that was never declared global.
            if !is_new || !is_global(&self.frames[0]) {
                return self.frame_mut().variables.set(name, value);
            }
        }
        match index {
            Some(_) => self.frame_mut().variables.set_at(index, name, value),
            None => self.frames[0].variables.set(name, value),
        }
    }

    /// Evaluates what comes before the dot in `holder.name`.
    pub(super) fn holder(&mut self, holder: &Expression) -> Outcome<Value> {
        if let (Expression::Variable(name), Some(this)) = (holder, self.frame().this.clone())
            && *name == this.class
            && self.variable(name).is_none()
        {
            self.doubt_here(&format!("`{name}.` was taken to mean this object, and not its class"));
            return Ok(Value::Object(this));
        }
        self.evaluate(holder)
    }

    fn object(&mut self, holder: &Expression, name: &Name) -> Outcome<Rc<Object>> {
        match self.holder(holder)? {
            Value::Object(object) => Ok(object),
            other => Err(self.error("TypeError", format!("{} has no `{name}`", other.kind()))),
        }
    }

    /// Whether the code that is running may use what is private to `object`.
    pub(super) fn is_inside(&self, object: &Object) -> bool {
        let own = self.frame().routine.as_ref().and_then(|routine| routine.class.as_ref());
        own.is_some_and(|own| self.linked.ancestry(&object.class).any(|class| class.name == *own))
    }

    pub(super) fn refuse_if_private(&self, object: &Object, name: &Name) -> Outcome<()> {
        let mut attributes = self.linked.ancestry(&object.class).flat_map(|own| &own.attributes);
        let is_private = attributes.any(|own| own.is_private && own.name == *name);
        if is_private && !self.is_inside(object) && !self.is_checking() {
            let why =
                format!("`{name}` is private to {}, so only its methods can use it", object.class);
            return Err(self.error("AccessError", why));
        }
        Ok(())
    }

    pub(super) fn element(&self, holder: &Value, index: &Value) -> Outcome<Value> {
        match holder {
            Value::Array(items) => {
                let items = items.borrow();
                Ok(items[self.position(index, items.len())?].clone())
            }
            Value::Text(text) => {
                let at = self.position(index, text.chars().count())?;
                Ok(Value::from(&*text.chars().skip(at).take(1).collect::<String>()))
            }
            Value::Dictionary(entries) => {
                let found =
                    entries.borrow().iter().find(|own| own.0 == *index).map(|own| own.1.clone());
                found.ok_or_else(|| {
                    self.error("IndexError", format!("there is no key {}", index.code()))
                })
            }
            _ => Err(self.error("TypeError", format!("{} has no elements", holder.kind()))),
        }
    }

    pub(super) fn set_element(&self, holder: &Value, index: Value, value: Value) -> Outcome<()> {
        match holder {
            Value::Array(items) => {
                let at = self.position(&index, items.borrow().len())?;
                items.borrow_mut()[at] = value;
            }
            Value::Dictionary(entries) => {
                let at = entries.borrow().iter().position(|own| own.0 == index);
                match at {
                    Some(at) => entries.borrow_mut()[at].1 = value,
                    None => entries.borrow_mut().push((index, value)),
                }
            }
            _ => {
                return Err(
                    self.error("TypeError", format!("{} has no elements to set", holder.kind()))
                );
            }
        }
        Ok(())
    }

    pub(super) fn position(&self, index: &Value, length: usize) -> Outcome<usize> {
        let Some(whole) = index.as_whole() else {
            return Err(self
                .error("TypeError", format!("the index {} is not a whole number", index.code())));
        };
        usize::try_from(whole).ok().filter(|at| *at < length).ok_or_else(|| {
            self.error(
                "IndexError",
                match length.checked_sub(1) {
                    Some(last) => {
                        format!("there is no index {whole}, as they run from 0 to {last}")
                    }
                    None => format!("there is no index {whole}, as it is empty"),
                },
            )
        })
    }
}
