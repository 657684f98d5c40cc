//! The functions that only an adapter can call, to look into the student's code.

use super::{Cause, Interpreter, Outcome};
use crate::language::pseudocode::syntax::{Action, Name};
use crate::language::pseudocode::value::Value::{self, Array, Object, Text};

impl Interpreter {
    /// `None` if there is no such function.
    pub(super) fn reflect(&mut self, name: &Name, values: &[Value]) -> Option<Outcome<Value>> {
        Some(match (&*name.key, values) {
            ("blank", [Text(class)]) => self.blank(&Name::new(class)).map(Object),
            ("construct", [Text(class), Array(given)]) => {
                self.construct(&Name::new(class), given.take())
            }
            ("constructorparameters", [Text(class), Value::Int(wanted)]) => {
                self.constructor_parameters(&Name::new(class), *wanted as usize)
            }
            ("attribute", [Object(object), Text(name)]) => {
                Ok(object.attributes.borrow().get(&Name::new(name)).unwrap_or(Value::Null))
            }
            ("setattribute", [Object(object), Text(name), value]) => {
                object.attributes.borrow_mut().set(&Name::new(name), value.clone());
                Ok(Value::Null)
            }
            ("isa", [value, Text(class)]) => {
                Ok(Value::Bool(matches!(value, Object(own) if own.class == Name::new(class))))
            }
            ("isused", [Text(name)]) => {
                let mut uses = self.linked.own_methods().flat_map(|own| &own.function.uses);
                Ok(Value::Bool(uses.any(|own| Name::new(&own.name) == Name::new(name))))
            }
            ("istext", [value]) => Ok(Value::Bool(matches!(value, Text(_)))),
            ("isarray", [value]) => Ok(Value::Bool(matches!(value, Array(_)))),
            ("code", [value]) => Ok(Value::from(&*value.code())),
            ("doubt", [Text(why)]) => {
                self.doubt.get_or_insert_with(|| (why.to_string(), Vec::new()));
                Ok(Value::Null)
            }
            ("runanswer", [given]) => self.run_answer(given).map(|()| Value::Null),
            _ => return None,
        })
    }

    /// The names of those that must be given, and of others up to `wanted`.
    fn constructor_parameters(&mut self, class: &Name, wanted: usize) -> Outcome<Value> {
        let object = self.blank(class)?;
        let constructor = self.constructor(&object, wanted)?;
        let names = constructor.iter().flat_map(|own| {
            own.function.parameters.iter().take(own.function.required().count().max(wanted))
        });
        Ok(names.map(|own| Text(own.name.text.clone())).collect())
    }

    /// Runs the top level of the student's file. If that does nothing, and the file has just one
    /// function, calls it, with `given` if it has a parameter.
    fn run_answer(&mut self, given: &Value) -> Outcome<()> {
        let linked = self.linked.clone();
        if let Err(stop) = self.run_top_level(0) {
            // Lines at the end that only print are trying the answer out, and may use what it lacks.
            let rest =
                linked.files[0].statements.iter().skip_while(|own| own.line < self.frames[0].line);
            let only_prints =
                rest.map(|own| &own.action).all(|own| matches!(own, Action::Print(..)));
            if !only_prints || !matches!(stop.cause, Cause::NotUnderstood(_)) {
                return Err(stop);
            }
        }
        match linked.own_functions().collect::<Vec<_>>()[..] {
            [only] if !self.has_actions() => {
                let values = only.function.parameters.iter().take(1).map(|_| given.clone());
                self.invoke(only, None, values.collect()).map(drop)
            }
            _ => Ok(()),
        }
    }
}
