//! Invariants: rules that a result must obey, for when it need not equal the reference's.

use std::sync::Arc;

use super::comparison::{marked, shown};
use super::distribution::{FEWEST_RUNS, MOST_RUNS, USUAL_RUNS};
use crate::base::files::Files;
use crate::base::notation::{Expression, Kind, Signature, Type, Value, expression};
use crate::base::protocol::Halt;
use crate::base::terms::Terms;
use crate::base::text::{Tag, Text, words};
use crate::language::{self, Language};
use crate::marking::runner::reference::Builds;
use crate::marking::runner::{Conversation, Violation};
use crate::model::exercise::Exercise;

const STOCK: [&str; 5] = ["sorted", "permutation", "range", "random", "reference"];

pub enum Invariant {
    Sorted,
    /// The result is a rearrangement of the argument with this index.
    Permutation(usize),
    Range(f64, f64),
    /// Over this many runs, the results are distributed like the reference's.
    Random(usize),
    /// The result must also equal the reference's.
    Reference,
    Custom(Box<Custom>),
}

/// A function of the call's arguments and its result, in `LANGUAGE/invariants/NAME.*`.
pub struct Custom {
    pub signature: Arc<Signature>,
    builds: Builds,
}

impl Invariant {
    pub fn read(text: &str, of: &Signature, exercise: &Exercise) -> Result<Self, String> {
        let Expression::Call(name, arguments) = expression(text)? else {
            return Err(format!("an invariant is a name. {}", words::suggestion(text, &STOCK)));
        };
        let result = of.result.as_ref().ok_or(format!(
            "`{}` has no result for an invariant to judge. End with a call that has.",
            of.name
        ))?;
        let given: Vec<&Expression> = arguments.iter().map(|(_, given)| given).collect();
        let inner = if let Type::Option(inner) = result { inner } else { result };
        let is_sequence = matches!(result, Type::List(_) | Type::Text);
        match (&*name, &given[..]) {
            ("sorted" | "permutation", _) if !is_sequence => {
                Err(format!("`{name}` judges a list or a string, not a `{result}`. Leave it out."))
            }
            ("sorted", []) => Ok(Self::Sorted),
            ("permutation", [] | [Expression::Call(..)]) => {
                let is_it = |(own, kind): &(String, Type)| match given.first() {
                    Some(Expression::Call(named, _)) => own == named && kind == result,
                    _ => kind == result,
                };
                let index = of.parameters.iter().position(is_it).map(Self::Permutation);
                index.ok_or(format!(
                    "`{}` has no such `{result}` to rearrange. Name its parameter.",
                    of.name
                ))
            }
            ("range", _) if !holds_numbers(inner) => {
                Err(format!("`range` judges numbers, and a `{result}` holds none. Leave it out."))
            }
            ("range", [Expression::Range(low, high)]) => {
                let (low, high) = low.as_float().zip(high.as_float()).unwrap_or_default();
                Ok(Self::Range(low, high))
            }
            ("random", []) if of.kind == Kind::Program => Ok(Self::Random(FEWEST_RUNS)),
            ("random", []) => Ok(Self::Random(USUAL_RUNS)),
            ("random", [Expression::Literal(runs)]) => {
                let runs = runs.bare().parse().ok();
                runs.filter(|runs| (FEWEST_RUNS..=MOST_RUNS).contains(runs))
                    .map(Self::Random)
                    .ok_or(format!(
                        "give `random` a number of runs from {FEWEST_RUNS} to {MOST_RUNS}."
                    ))
            }
            ("reference", []) => Ok(Self::Reference),
            ("range", _) => Err("give `range` both ends, as in `range(1..6)`.".into()),
            (_, [_, ..]) => Err(format!("`{name}` takes nothing here. Write just its name.")),
            _ => Custom::new(name, of, Some(result), exercise).map(Box::new).map(Self::Custom),
        }
    }

    /// Checks `sorted`, `permutation` and `range`. The other invariants are checked elsewhere.
    pub fn judge(
        &self,
        arguments: &[Value],
        result: &Value,
        terms: &Terms,
    ) -> Result<(), Violation> {
        let own = items(result);
        let violation = match self {
            Self::Sorted => {
                own.windows(2).position(|pair| pair[0].order(&pair[1]).is_gt()).map(|at| {
                    let (before, after) = (shown(&own[at], terms), shown(&own[at + 1], terms));
                    Violation::new(format!(
                        "The result is not sorted: {after} comes after {before}."
                    ))
                    .showing((Text::default(), marked(&own, at + 1, Tag::Bad, terms)))
                })
            }
            Self::Permutation(index) => {
                miscounted(&items(&arguments[*index]), &own, terms).map(|summary| {
                    Violation::new(summary).showing((Text::default(), shown(result, terms)))
                })
            }
            Self::Range(low, high) => outside(result, *low, *high).map(|number| {
                Violation::new(format!("{number} is not between {low} and {high}."))
                    .showing((Text::default(), shown(result, terms)))
            }),
            Self::Random(_) | Self::Reference | Self::Custom(_) => None,
        };
        violation.map_or(Ok(()), Err)
    }
}

impl Custom {
    /// `result` is the type of a last parameter, for the call's result. A check's `where` has none.
    pub fn new(
        name: String,
        of: &Signature,
        result: Option<&Type>,
        exercise: &Exercise,
    ) -> Result<Self, String> {
        let parameters =
            of.parameters.iter().cloned().chain(result.map(|own| ("result".into(), own.clone())));
        let signature = Signature {
            result: Some(Type::Any),
            ..Signature::function(name, parameters.collect())
        };
        let custom = Self { signature: Arc::new(signature), builds: Builds::default() };
        let first = language::offered_by(exercise).first().copied().unwrap_or(language::ALL[0]);
        if custom.source(exercise, first).is_some() {
            return Ok(custom);
        }
        let name = &custom.signature.name;
        if result.is_none() {
            return Err(format!(
                "there is no condition `{name}`. Write it in {}.",
                custom.path(first)
            ));
        }
        let fix = match words::nearest(name, &STOCK) {
            Some(stock) => format!("Did you mean `{stock}`?"),
            None => format!(
                "Write it in {}, or choose from {}.",
                custom.path(first),
                words::list(STOCK, "or")
            ),
        };
        Err(format!("there is no invariant `{name}`. {fix}"))
    }

    pub fn path(&self, language: &dyn Language) -> String {
        format!("{}/invariants/{}{}", language.id(), self.signature.name, language.ending())
    }

    /// It is built as the only function of an exercise of its own.
    pub fn start(
        &self,
        exercise: &Exercise,
        preferred: &'static dyn Language,
    ) -> Result<Conversation<'_>, Halt> {
        let (language, files) = self.source(exercise, preferred).expect("it was found on loading");
        let program = self.builds.get(language, &self.path(language), || {
            let (mut own, id) = (exercise.clone(), language.id());
            own.files =
                files.iter().map(|(name, text)| (format!("{id}/stub/{name}"), text)).collect();
            own.files.extend(exercise.files.iter().filter(|(path, _)| language::is_supplied(path)));
            own.manifest.module = None;
            own.interface.functions = vec![self.signature.clone()];
            let parameters = &self.signature.parameters;
            let records = &mut own.interface.records;
            records.retain(|record| parameters.iter().any(|(_, kind)| kind.holds(record)));
            own.manifest.bindings.values_mut().for_each(|binding| binding.names.clear());
            super::bind(&mut own);
            (own, files.clone().into())
        })?;
        Ok(Conversation::new(program, exercise.manifest.limits))
    }

    /// The invariant's source file in the `preferred` language, or else in any other.
    fn source(
        &self,
        exercise: &Exercise,
        preferred: &'static dyn Language,
    ) -> Option<(&'static dyn Language, Files)> {
        [preferred].into_iter().chain(language::ALL).find_map(|language| {
            let name = format!("{}{}", self.signature.name, language.ending());
            Some((language, Files::from_iter([(name, exercise.files.get(&self.path(language))?)])))
        })
    }
}

fn holds_numbers(kind: &Type) -> bool {
    match kind {
        Type::List(item) | Type::Set(item) => holds_numbers(item),
        Type::Tuple(types) => types.iter().any(holds_numbers),
        _ => matches!(kind, Type::Int | Type::Float),
    }
}

fn items(value: &Value) -> Vec<Value> {
    match value {
        Value::Text(text) => text.chars().map(|letter| Value::Text(letter.into())).collect(),
        _ => value.parts().into_iter().cloned().collect(),
    }
}

fn miscounted(given: &[Value], own: &[Value], terms: &Terms) -> Option<String> {
    let (sorted, own_sorted) = (Value::set(given.to_vec()), Value::set(own.to_vec()));
    let (sorted, own_sorted) = (sorted.parts(), own_sorted.parts());
    let same =
        sorted.iter().zip(&own_sorted).take_while(|(one, other)| one.order(other).is_eq()).count();
    let odd = sorted
        .get(same)
        .into_iter()
        .chain(own_sorted.get(same))
        .min_by(|one, other| one.order(other))?;
    let times = |items: &[Value]| {
        words::count(items.iter().filter(|item| item.order(odd).is_eq()).count(), "time")
    };
    Some(format!(
        "The input has {} {}, but the result has it {}.",
        shown(odd, terms),
        times(given),
        times(own)
    ))
}

fn outside(value: &Value, low: f64, high: f64) -> Option<&Value> {
    match value.as_float() {
        Some(number) => (!(low..=high).contains(&number)).then_some(value),
        None => value.parts().into_iter().find_map(|part| outside(part, low, high)),
    }
}
