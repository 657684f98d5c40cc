//! Calling functions and methods, and making objects.

use std::rc::Rc;

use super::statements::Flow;
use super::{Cause, Frame, Interpreter, Outcome, Stop};
use crate::base::text::words;
use crate::language::pseudocode::linker::Routine;
use crate::language::pseudocode::syntax::{
    Action, Argument, CONSTRUCTOR, Expression, Name, Passing,
};
use crate::language::pseudocode::value::{DEEPEST_SHOWN, Object, Value, Variables};

const DEEPEST_CALL: usize = 3_000;

pub struct Returned {
    pub result: Value,
    /// What each parameter held at the end. One that is passed by reference gives this back.
    pub parameters: Vec<Value>,
}

impl Interpreter {
    /// A call with nothing before its name.
    pub(super) fn call(&mut self, name: &Name, arguments: &[Argument]) -> Outcome<Value> {
        let (this, count) = (self.frame().this.clone(), arguments.len());
        let method = this.as_ref().and_then(|this| self.linked.method(&this.class, name, count));
        if let Some(method) = method {
            return self.invoke_with(&method, this, arguments);
        } else if let Some(function) = self.linked.function(name, count, self.is_checking()) {
            return self.invoke_with(&function, None, arguments);
        } else if self.linked.class(name).is_some() {
            return self.construct_with(name, arguments);
        }
        let values = self.values(arguments)?;
        if let (Some(array @ Value::Array(_)), [index]) = (self.variable(name), &values[..]) {
            return self.element(&array, index);
        }
        let reflected = self.is_checking().then(|| self.reflect(name, &values)).flatten();
        reflected.unwrap_or_else(|| self.library_function(name, values))
    }

    pub(super) fn call_on(
        &mut self,
        holder: &Expression,
        name: &Name,
        arguments: &[Argument],
    ) -> Outcome<Value> {
        if let Expression::Variable(class) = holder
            && ["new", "create"].contains(&&*name.key)
            && self.variable(class).is_none()
        {
            return self.construct_with(class, arguments);
        }
        let object = match self.holder(holder)? {
            Value::Object(object) => object,
            other => {
                return self
                    .values(arguments)
                    .and_then(|own| self.library_method(other, name, own));
            }
        };
        if matches!(holder, Expression::Super) {
            return self.call_inherited(object, name, arguments);
        }
        let method = self.method_of(&object, name, arguments.len())?;
        self.invoke_with(&method, Some(object), arguments)
    }

    fn call_inherited(
        &mut self,
        object: Rc<Object>,
        name: &Name,
        arguments: &[Argument],
    ) -> Outcome<Value> {
        let name = if name.is("init") { Name::new(CONSTRUCTOR) } else { name.clone() };
        let class = self.frame().routine.as_ref().and_then(|own| own.class.clone());
        let base = class.and_then(|class| Some(self.linked.ancestry(&class).nth(1)?.name.clone()));
        match base.and_then(|base| self.linked.method(&base, &name, arguments.len())) {
            Some(method) => self.invoke_with(&method, Some(object), arguments),
            None if name.is(CONSTRUCTOR) && arguments.is_empty() => Ok(Value::Null),
            None => Err(self.error("NameError", format!("this class inherits no `{name}`"))),
        }
    }

    pub fn method_of(
        &mut self,
        object: &Object,
        name: &Name,
        arguments: usize,
    ) -> Outcome<Rc<Routine>> {
        let found = self.linked.method(&object.class, name, arguments);
        let method = found.or_else(|| self.misnamed_method(&object.class, name));
        let method =
            method.ok_or_else(|| self.lacks(&format!("method `{name}` in {}", object.class)))?;
        if method.function.is_private && !self.is_inside(object) {
            let why = format!("`{name}` is private, so only its own class can call it");
            match self.is_checking() {
                true => self.doubt((method.file, method.function.line), &why),
                false => return Err(self.error("AccessError", why)),
            }
        }
        Ok(method)
    }

    /// If a check's method is missing, and the student has written just one, that is taken for it.
    fn misnamed_method(&mut self, class: &Name, wanted: &Name) -> Option<Rc<Routine>> {
        let linked = self.linked.clone();
        let mut own = linked.class(class)?.methods.iter().filter(|own| own.file == 0);
        let only = own.next().filter(|first| !first.function.is_constructor());
        let only = only.filter(|_| own.next().is_none() && self.is_checking())?;
        self.doubt(
            (0, only.function.line),
            &format!("`{}` was taken for `{wanted}`", only.function.name),
        );
        Some(only.clone())
    }

    /// The student's code may use something that a person would know, such as a setter. What a check
    /// needs must be there.
    pub fn lacks(&self, what: &str) -> Box<Stop> {
        self.stop(match self.is_checking() {
            true => Cause::Missing(format!("There is no {what}.")),
            false => Cause::NotUnderstood(format!("there is no {what}")),
        })
    }

    pub fn function(
        &self,
        name: &Name,
        arguments: usize,
        is_adapters: bool,
    ) -> Outcome<Rc<Routine>> {
        let found = self.linked.function(name, arguments, is_adapters);
        found.ok_or_else(|| self.lacks(&format!("function `{name}`")))
    }

    fn values(&mut self, arguments: &[Argument]) -> Outcome<Vec<Value>> {
        arguments.iter().map(|own| self.evaluate(&own.value)).collect()
    }

    fn invoke_with(
        &mut self,
        routine: &Rc<Routine>,
        this: Option<Rc<Object>>,
        arguments: &[Argument],
    ) -> Outcome<Value> {
        let parameters = &routine.function.parameters;
        // Arguments that name their parameters are put in the parameters' order.
        let place = |(index, own): &(usize, &Argument)| {
            let named = own
                .label
                .as_ref()
                .and_then(|label| parameters.iter().position(|it| is_for(label, &it.name)));
            named.unwrap_or(*index)
        };
        let mut ordered: Vec<_> = arguments.iter().enumerate().collect();
        ordered.sort_by_key(place);
        let values =
            ordered.iter().map(|(_, own)| self.evaluate(&own.value)).collect::<Outcome<_>>()?;
        let returned = self.invoke(routine, this, values)?;
        for ((parameter, (_, argument)), value) in
            parameters.iter().zip(ordered).zip(returned.parameters)
        {
            let is_a_place = matches!(
                argument.value,
                Expression::Variable(_) | Expression::Index(..) | Expression::Member(..)
            );
            if parameter.passing == Passing::ByReference && is_a_place {
                self.assign(&argument.value, value)?;
            }
        }
        Ok(returned.result)
    }

    pub fn invoke(
        &mut self,
        routine: &Rc<Routine>,
        this: Option<Rc<Object>>,
        values: Vec<Value>,
    ) -> Outcome<Returned> {
        let function = &routine.function;
        if self.frames.len() > DEEPEST_CALL {
            return Err(self.stop(Cause::TooDeep));
        }
        let (file, line) = (routine.file, function.line);
        self.frames.push(Frame {
            routine: Some(routine.clone()),
            this,
            file,
            line,
            ..Frame::default()
        });
        let outcome = self.take_arguments(routine, values).and_then(|()| {
            self.recorded(|own| own.run(&function.body).map(|flow| own.result(routine, flow)))
        });
        let Variables(variables) = self.frames.pop().unwrap_or_default().variables;
        let parameters =
            variables.into_iter().take(function.parameters.len()).map(|(_, value)| value);
        Ok(Returned { result: outcome?.unwrap_or(Value::Null), parameters: parameters.collect() })
    }

    fn take_arguments(&mut self, routine: &Routine, values: Vec<Value>) -> Outcome<()> {
        let function = &routine.function;
        if !function.takes(values.len()) {
            let (name, takes) =
                (&function.name, words::count(function.parameters.len(), "parameter"));
            let given = words::count(values.len(), "value");
            return Err(self
                .error("CallError", format!("`{name}` has {takes}, but is called with {given}")));
        }
        let mut values = values.into_iter();
        for parameter in &function.parameters {
            let value = match (values.next(), &parameter.default) {
                (Some(value), _) if parameter.passing == Passing::ByValue => {
                    value.copied(DEEPEST_SHOWN)
                }
                (None, Some(default)) => self.evaluate(default)?,
                (value, _) => value.unwrap_or(Value::Null),
            };
            self.frame_mut().variables.0.push((parameter.name.clone(), value));
        }
        Ok(())
    }

    fn result(&mut self, routine: &Routine, flow: Flow) -> Option<Value> {
        let function = &routine.function;
        match flow {
            Flow::Return(Some(value)) => {
                let is_its_purpose = function
                    .body
                    .last()
                    .is_some_and(|last| matches!(last.action, Action::Return(_)));
                if function.is_procedure
                    && is_its_purpose
                    && !function.is_constructor()
                    && self.is_called_by_a_check()
                {
                    self.doubt_here("only a function can return a value, and this is a procedure");
                }
                Some(value)
            }
            // Basic and Pascal return what was assigned to the function's own name.
            _ => self.frame().variables.get(&function.name),
        }
    }

    fn is_called_by_a_check(&self) -> bool {
        let caller = &self.frames[self.frames.len() - 2];
        caller.line == 0 || self.linked.files[caller.file].is_adapter
    }

    /// An object with its declared attributes, on which no constructor has run.
    pub fn blank(&mut self, class: &Name) -> Outcome<Rc<Object>> {
        let linked = self.linked.clone();
        let name = linked
            .class(class)
            .ok_or_else(|| self.lacks(&format!("class `{class}`")))?
            .name
            .clone();
        let mut attributes = Variables::default();
        let ancestry: Vec<_> = linked.ancestry(class).collect();
        for attribute in ancestry.into_iter().rev().flat_map(|own| &own.attributes) {
            let value = attribute.value.as_ref().map(|own| self.evaluate(own)).transpose()?;
            attributes.set(&attribute.name, value.unwrap_or(Value::Null));
        }
        Ok(Rc::new(Object { class: name, attributes: attributes.into() }))
    }

    /// `None` for a class that needs no constructor, since it is given nothing.
    pub fn constructor(
        &mut self,
        object: &Object,
        arguments: usize,
    ) -> Outcome<Option<Rc<Routine>>> {
        let name = Name::new(CONSTRUCTOR);
        match self.linked.method(&object.class, &name, arguments) {
            None if arguments == 0 => Ok(None),
            _ => self.method_of(object, &name, arguments).map(Some),
        }
    }

    pub(super) fn construct_with(
        &mut self,
        class: &Name,
        arguments: &[Argument],
    ) -> Outcome<Value> {
        let object = self.blank(class)?;
        if let Some(constructor) = self.constructor(&object, arguments.len())? {
            self.invoke_with(&constructor, Some(object.clone()), arguments)?;
        }
        Ok(Value::Object(object))
    }

    pub fn construct(&mut self, class: &Name, values: Vec<Value>) -> Outcome<Value> {
        let arguments =
            values.into_iter().map(|own| Argument { label: None, value: Expression::Literal(own) });
        self.construct_with(class, &arguments.collect::<Vec<_>>())
    }
}

/// `name = …` is for the parameter `name`, or `pName`.
fn is_for(label: &Name, parameter: &Name) -> bool {
    parameter.key.ends_with(&*label.key)
}
