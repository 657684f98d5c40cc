//! Sequences of calls, each with an optional expected outcome.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::generator::Generator;
use super::syntax::{Expression, Reader};
use super::value::commas;
use super::walk::{self, Walk};
use super::{Interface, Kind, Signature, Type, Value};
use crate::base::random::Choices;
use crate::base::terms::Terms;

/// `earlier.push(1)` calls a method on the second most recent object.
const EARLIER: &str = "earlier";

/// A sequence of calls. Methods are called on the most recent object, unless marked `earlier`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script(pub Vec<Step>);

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub function: Arc<Signature>,
    pub arguments: Vec<Value>,
    /// True if the method is called on the second most recent object.
    pub is_on_earlier: bool,
    pub expected: Option<Outcome>,
    /// The message that an expected error must have, if that counts.
    pub message: Option<String>,
    /// The kinds of collection in the solution's result, if known.
    pub containers: Containers,
}

/// The kinds of collection in a result, such as `tuple`, each with how deeply it is nested.
pub type Containers = BTreeSet<(usize, String)>;

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Value(Value),
    /// For a raised error, all its kinds, the most specific first. For an expected error, the kinds
    /// accepted; empty accepts any.
    Error(Vec<String>),
}

/// A template for scripts, whose arguments and some of whose calls may be random.
pub struct Pattern {
    calls: Vec<Call>,
    /// The index in `calls` of the `...`, where random steps are inserted.
    gap: Option<usize>,
    /// The calls that may be drawn to fill the gap.
    steps: Vec<Call>,
    /// The range of the number of steps, if the check sets one.
    pub length: Option<RangeInclusive<usize>>,
}

struct Call {
    function: Arc<Signature>,
    arguments: Vec<Generator>,
    is_on_earlier: bool,
    expected: Option<Outcome>,
    message: Option<String>,
}

impl Script {
    /// Reads calls that follow on from an object of the class `object`, if there is one.
    pub fn read(text: &str, interface: &Interface, object: Option<&str>) -> Result<Self, String> {
        let pattern = Pattern::read(text, interface, object)?;
        match pattern.is_fixed() {
            true => Ok(pattern.draw(&mut Choices::recorded(Vec::new()))),
            false => {
                Err("this leaves something to chance, as only `generate` may. Give exact values."
                    .into())
            }
        }
    }

    /// The class of the current object at the end of the script.
    pub fn object(&self) -> Option<&str> {
        self.0.iter().rev().find_map(|step| step.function.owner.as_deref())
    }

    pub fn objects_made(&self) -> usize {
        self.0.iter().filter(|step| step.function.kind == Kind::Constructor).count()
    }

    /// The calls alone, without what is expected of them.
    pub fn calls(&self, terms: &Terms) -> Vec<String> {
        self.0.iter().map(|step| step.call_in(terms)).collect()
    }

    /// A key for sorting scripts by size: the number of calls, then their length as text.
    pub fn size(&self) -> (usize, usize) {
        (self.0.len(), self.0.iter().map(|step| step.call().len()).sum())
    }
}

impl Step {
    pub fn new(function: Arc<Signature>, arguments: Vec<Value>) -> Self {
        Self {
            function,
            arguments,
            is_on_earlier: false,
            expected: None,
            message: None,
            containers: Containers::new(),
        }
    }

    pub fn call(&self) -> String {
        self.call_in(&Terms::NOTATION)
    }

    pub fn call_in(&self, terms: &Terms) -> String {
        if self.function.is_variable {
            return self.function.name.clone();
        }
        let object = if self.is_on_earlier { format!("{EARLIER}.") } else { String::new() };
        let arguments = self.arguments.iter().map(|argument| argument.written(terms));
        format!("{object}{}({})", self.function.name, commas(arguments))
    }
}

impl Pattern {
    pub fn read(text: &str, interface: &Interface, object: Option<&str>) -> Result<Self, String> {
        let mut pattern = Self { calls: Vec::new(), gap: None, steps: Vec::new(), length: None };
        let mut reader = Reader::new(text);
        while pattern.calls.is_empty() || !reader.is_at_end() {
            if pattern.gap.is_none() && reader.skip("...") {
                pattern.gap = Some(pattern.calls.len());
            } else {
                let call =
                    Call::read(&mut reader, interface, pattern.object(usize::MAX).or(object))?;
                let made =
                    pattern.calls.iter().filter(|own| own.function.kind == Kind::Constructor);
                let made: Vec<_> = made.map(|own| &own.function.owner).collect();
                // With no earlier object of that class, `earlier` is a name like any other.
                let is_on_earlier =
                    call.is_on_earlier && made.iter().rev().nth(1) == Some(&&call.function.owner);
                pattern.calls.push(Call { is_on_earlier, ..call });
            }
            reader.skip(";");
        }
        Ok(pattern)
    }

    /// Adds a call that may be made at the `...`, or else at the end.
    pub fn add_step(&mut self, text: &str, interface: &Interface) -> Result<(), String> {
        let gap = *self.gap.get_or_insert(self.calls.len());
        let mut reader = Reader::new(text);
        let step = Call::read(&mut reader, interface, self.object(gap))?;
        if step.function.owner.as_deref().is_some_and(|owner| Some(owner) != self.object(gap)) {
            return Err(
                "a step cannot make an object of another class. Make it in `generate`.".into()
            );
        }
        self.steps.push(Call { is_on_earlier: false, ..step });
        reader.end()
    }

    pub fn lacks_steps(&self) -> bool {
        self.gap.is_some() && self.steps.is_empty()
    }

    pub fn has_steps(&self) -> bool {
        !self.steps.is_empty()
    }

    pub fn functions(&self) -> impl Iterator<Item = &Arc<Signature>> {
        self.calls.iter().chain(&self.steps).map(|call| &call.function)
    }

    /// The function of the last call, or `None` if the pattern ends in random steps.
    pub fn last(&self) -> Option<&Arc<Signature>> {
        self.calls.last().filter(|_| self.gap != Some(self.calls.len())).map(|call| &call.function)
    }

    pub fn draw(&self, choices: &mut Choices) -> Script {
        let (before, after) = self.calls.split_at(self.gap.unwrap_or(0));
        let mut steps: Vec<Step> = before.iter().map(|call| call.draw(choices)).collect();
        if self.has_steps() {
            let lengths = self.length.clone().unwrap_or_else(|| walk::usual_lengths(&steps));
            // Two objects are kept alive now and then, to show whether they share anything.
            let has_two = self.makes_one_object() && choices.below(4) == 3;
            if has_two {
                steps.extend(choices.sized(&(0..=*lengths.end().min(&3)), |choices| {
                    self.steps[choices.below(self.steps.len())].draw(choices)
                }));
                steps.extend(before.iter().map(|call| call.draw(choices)));
            }
            let walk = Walk::plan(choices, self.steps.len(), &lengths);
            steps.extend(walk.take(choices, (self.steps.len(), &lengths), |index, choices| {
                let step = self.steps[index].draw(choices);
                let is_method = step.function.kind == Kind::Method;
                Step { is_on_earlier: has_two && is_method && choices.below(2) == 1, ..step }
            }));
        }
        steps.extend(after.iter().map(|call| call.draw(choices)));
        Script(steps)
    }

    /// Whether just one object is made, before the steps.
    fn makes_one_object(&self) -> bool {
        let is_constructor = |call: &&Call| call.function.kind == Kind::Constructor;
        self.calls[..self.gap.unwrap_or(0)].iter().any(|call| is_constructor(&call))
            && self.calls.iter().chain(&self.steps).filter(is_constructor).count() == 1
    }

    fn is_fixed(&self) -> bool {
        let mut arguments = self.calls.iter().flat_map(|call| &call.arguments);
        self.gap.is_none() && arguments.all(Generator::is_fixed)
    }

    /// The class of the current object after the first `calls` calls.
    fn object(&self, calls: usize) -> Option<&str> {
        self.calls.iter().take(calls).rev().find_map(|call| call.function.owner.as_deref())
    }
}

impl Call {
    /// `new Queue(2)`, `Queue::new(2)`, `queue.push(1)` and `Stats.mean([1])` are read too.
    fn read(
        reader: &mut Reader,
        interface: &Interface,
        object: Option<&str>,
    ) -> Result<Self, String> {
        reader.skip_word("new");
        let mut name = reader.name()?;
        let mut is_on_earlier = false;
        if (reader.skip(".") || reader.skip("::")) && !reader.skip_word("new") {
            is_on_earlier = name == EARLIER;
            name = reader.name()?;
        }
        let function = interface.find(&name, object)?.clone();
        let arguments = Generator::arguments(&name, &reader.arguments()?, &function.parameters)?;
        let mut written = reader.skip("->").then(|| reader.expression()).transpose()?;
        let message = written.as_mut().map(take_message).transpose()?.flatten();
        let expected = written.map(|own| outcome(&own, &function)).transpose()?;
        Ok(Self { expected, message, function, arguments, is_on_earlier })
    }

    fn draw(&self, choices: &mut Choices) -> Step {
        let arguments = self.arguments.iter().map(|argument| argument.draw(choices)).collect();
        Step {
            is_on_earlier: self.is_on_earlier,
            expected: self.expected.clone(),
            message: self.message.clone(),
            ..Step::new(self.function.clone(), arguments)
        }
    }
}

/// Takes `message: "…"` out of `error(…)`.
fn take_message(written: &mut Expression) -> Result<Option<String>, String> {
    let Expression::Call(word, arguments) = written else { return Ok(None) };
    let place = arguments
        .iter()
        .position(|(label, _)| word == "error" && label.as_deref() == Some("message"));
    match place.map(|place| arguments.remove(place).1) {
        Some(Expression::Literal(Value::Text(message))) => Ok(Some(message)),
        Some(_) => Err("put the message in quotes, as in `error(message: \"too large\")`.".into()),
        None => Ok(None),
    }
}

fn outcome(written: &Expression, function: &Signature) -> Result<Outcome, String> {
    let name = &function.name;
    match (written, &function.result) {
        (Expression::Call(word, _), _) if word == "error" && !function.may_fail => {
            Err(match function.kind {
                Kind::Program => {
                    "a program is judged by its output. Expect the message that it prints.".into()
                }
                _ => {
                    format!("`{name}` is not declared to fail. End its signature with `or error`.")
                }
            })
        }
        (Expression::Call(word, kinds), _) if word == "error" => {
            let kinds = kinds.iter().map(|(_, kind)| match kind {
                Expression::Call(kind, _) | Expression::Literal(Value::Text(kind)) => {
                    Ok(kind.clone())
                }
                _ => Err("name the kind of error, as in `error(ValueError)`.".to_owned()),
            });
            kinds.collect::<Result<_, _>>().map(Outcome::Error)
        }
        (Expression::Literal(Value::None), None) => Ok(Outcome::Value(Value::None)),
        (_, None) => Err(format!("`{name}` has no result. Add `-> TYPE` to its signature.")),
        (_, Some(kind)) => exact(written, kind).map(Outcome::Value),
    }
}

fn exact(written: &Expression, kind: &Type) -> Result<Value, String> {
    let value = Some(Generator::new(written, kind)?).filter(Generator::is_fixed);
    let value = value.ok_or("a result must be exact. For a range, use `invariants`.")?;
    Ok(value.draw(&mut Choices::recorded(Vec::new())))
}

impl Value {
    pub fn read(text: &str, kind: &Type) -> Result<Self, String> {
        exact(&super::expression(text)?, kind)
    }
}

/// Writes the script in a form that `Script::read` parses back.
impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.0.iter().map(|step| match (&step.expected, &step.message) {
            (Some(Outcome::Error(kinds)), Some(message)) => {
                let kinds: String = kinds.iter().map(|kind| format!("{kind:?}, ")).collect();
                format!("{} -> error({kinds}message: {message:?})", step.call())
            }
            (Some(outcome), _) => format!("{} -> {outcome}", step.call()),
            (None, _) => step.call(),
        });
        f.write_str(&steps.collect::<Vec<_>>().join("; "))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value) => value.fmt(f),
            Self::Error(kinds) if kinds.is_empty() => f.write_str("error"),
            Self::Error(kinds) => {
                write!(f, "error({})", commas(kinds.iter().map(|kind| format!("{kind:?}"))))
            }
        }
    }
}
