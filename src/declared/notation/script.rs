//! Calls in a row, each with the outcome that it should have if that is written down.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::generator::Generator;
use super::syntax::{Expression, Reader};
use super::value::commas;
use super::{Interface, Kind, Signature, Type, Value};
use crate::runner::Choices;

/// Its methods are called on the object that was made last.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script(pub Vec<Step>);

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub function: Arc<Signature>,
    pub arguments: Vec<Value>,
    pub expected: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Value(Value),
    /// An error that was raised has all its kinds, the narrowest first. One that is expected
    /// lists the kinds that will do, or none if any will.
    Error(Vec<String>),
}

/// A script whose arguments, and some of whose calls, may be left to chance.
pub struct Pattern {
    calls: Vec<Call>,
    /// Where `...` stands among them.
    gap: Option<usize>,
    /// What may be called there.
    steps: Vec<Call>,
    pub length: RangeInclusive<usize>,
}

struct Call {
    function: Arc<Signature>,
    arguments: Vec<Generator>,
    expected: Option<Outcome>,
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

    /// The class of the object in hand when it ends.
    pub fn object(&self) -> Option<&str> {
        self.0.iter().rev().find_map(|step| step.function.owner.as_deref())
    }

    /// The calls alone, without what is expected of them.
    pub fn calls(&self) -> Vec<String> {
        self.0.iter().map(Step::call).collect()
    }

    /// Smaller scripts come first.
    pub fn size(&self) -> (usize, usize) {
        (self.0.len(), self.calls().iter().map(String::len).sum())
    }
}

impl Step {
    pub fn call(&self) -> String {
        format!("{}({})", self.function.name, commas(&self.arguments))
    }
}

impl Pattern {
    pub fn read(text: &str, interface: &Interface, object: Option<&str>) -> Result<Self, String> {
        let mut pattern = Self { calls: Vec::new(), gap: None, steps: Vec::new(), length: 1..=20 };
        let mut reader = Reader::new(text);
        while pattern.calls.is_empty() || !reader.is_at_end() {
            if pattern.gap.is_none() && reader.skip("...") {
                pattern.gap = Some(pattern.calls.len());
            } else {
                let call =
                    Call::read(&mut reader, interface, pattern.object(usize::MAX).or(object))?;
                pattern.calls.push(call);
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
        self.steps.push(step);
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

    /// The function of the last call, unless that is left to chance.
    pub fn last(&self) -> Option<&Arc<Signature>> {
        self.calls.last().filter(|_| self.gap != Some(self.calls.len())).map(|call| &call.function)
    }

    pub fn draw(&self, choices: &mut Choices) -> Script {
        let (before, after) = self.calls.split_at(self.gap.unwrap_or(0));
        let mut steps: Vec<Step> = before.iter().map(|call| call.draw(choices)).collect();
        if self.has_steps() {
            steps.extend(choices.sized(&self.length, |choices| {
                self.steps[choices.below(self.steps.len())].draw(choices)
            }));
        }
        steps.extend(after.iter().map(|call| call.draw(choices)));
        Script(steps)
    }

    fn is_fixed(&self) -> bool {
        let mut arguments = self.calls.iter().flat_map(|call| &call.arguments);
        self.gap.is_none() && arguments.all(Generator::is_fixed)
    }

    /// The class of the object in hand after `calls` calls.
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
        if (reader.skip(".") || reader.skip("::")) && !reader.skip_word("new") {
            name = reader.name()?;
        }
        let function = interface.find(&name, object)?.clone();
        let arguments = Generator::arguments(&name, &reader.arguments()?, &function.parameters)?;
        let expected = reader.skip("->").then(|| outcome(&reader.expression()?, &function));
        Ok(Self { expected: expected.transpose()?, function, arguments })
    }

    fn draw(&self, choices: &mut Choices) -> Step {
        Step {
            function: self.function.clone(),
            arguments: self.arguments.iter().map(|argument| argument.draw(choices)).collect(),
            expected: self.expected.clone(),
        }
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

/// It reads back as the same script.
impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.0.iter().map(|step| match &step.expected {
            Some(outcome) => format!("{} -> {outcome}", step.call()),
            None => step.call(),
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
