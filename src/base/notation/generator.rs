//! Values that are drawn from choices. A literal is a generator that makes no choice.

use std::ops::RangeInclusive;

use super::syntax::{Argument, Expression};
use super::value::commas;
use super::{Type, Value};
use crate::base::random::Choices;
use crate::base::text::words;

const NAMES: [&str; 9] =
    ["list", "string", "option", "one_of", "sorted", "distinct", "join", "lines", "counted"];
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";
const USUAL_LENGTH: RangeInclusive<usize> = 0..=10;
/// The most numbers and letters in one value, which must fit in a call.
const LARGEST: usize = 100_000;

pub struct Generator {
    shape: Shape,
    kind: Type,
}

enum Shape {
    Fixed(Value),
    /// Whole numbers, divided by the scale if there is one.
    Numbers(RangeInclusive<i64>, Option<f64>),
    /// The parts of a list, a tuple, a set or a record; or a map's keys and values in turn.
    Parts(Vec<Generator>),
    Repeated(Box<Generator>, RangeInclusive<usize>),
    OneOf(Vec<Generator>),
    Changed(Box<Generator>, Change),
}

enum Change {
    Sorted,
    /// No two items are the same; or no two have the same part at this index.
    Distinct(Option<usize>),
    Counted,
    /// Joins the items into text: the separator, and the suffix after the last item.
    Joined(String, &'static str),
}

impl Generator {
    pub fn new(expression: &Expression, kind: &Type) -> Result<Self, String> {
        let (shape, kind) = match (expression, kind) {
            (Expression::Literal(value), _) => {
                let fixed = kind.conform(value).ok_or_else(|| match value {
                    Value::None => misfit("nothing", kind),
                    _ => misfit(&format!("`{value}`"), kind),
                })?;
                (Shape::Fixed(fixed), Type::Any)
            }
            (Expression::Call(name, arguments), _) if name == "one_of" && !arguments.is_empty() => {
                (Shape::OneOf(all(arguments.iter().map(|(_, item)| (item, kind)))?), Type::Any)
            }
            (Expression::Call(name, arguments), Type::Option(inner))
                if ["option", "Some"].contains(&&**name) && arguments.len() == 1 =>
            {
                let some = || Self::new(&arguments[0].1, inner);
                if name == "Some" {
                    return some();
                }
                (Shape::OneOf(vec![Self::fixed(Value::None), some()?, some()?, some()?]), Type::Any)
            }
            (_, Type::Option(inner)) => return Self::new(expression, inner),
            (Expression::Range(low, high), _) => (numbers(low, high, kind)?, Type::Any),
            (Expression::Call(name, arguments), _) => (call(name, arguments, kind)?, kind.clone()),
            _ => (Shape::Parts(parts(expression, kind)?), kind.clone()),
        };
        let generator = Self { shape, kind };
        match generator.size() > LARGEST && !generator.is_fixed() {
            true => {
                Err(format!("a value can hold over {LARGEST} items. Make the lengths smaller."))
            }
            false => Ok(generator),
        }
    }

    /// A generator for each parameter in `wanted`, matched to `arguments` by position or label.
    pub fn arguments(
        of: &str,
        arguments: &[Argument],
        wanted: &[(String, Type)],
    ) -> Result<Vec<Self>, String> {
        let given = wanted.iter().enumerate().map(|(index, (name, kind))| {
            let is_labelled = |(label, _): &&Argument| {
                label.as_deref().map(words::plain) == Some(words::plain(name))
            };
            let in_place = arguments.get(index).filter(|(label, _)| label.is_none());
            Some((&in_place.or(arguments.iter().find(is_labelled))?.1, kind))
        });
        match given.collect::<Option<Vec<_>>>().filter(|_| arguments.len() == wanted.len()) {
            Some(given) => all(given),
            None if wanted.is_empty() => Err(format!("`{of}` takes nothing. Write `{of}()`.")),
            None => {
                let names = words::list(wanted.iter().map(|(name, _)| format!("`{name}`")), "and");
                let example = match of {
                    "main" => r#""first line\nsecond line\n""#.into(),
                    _ => commas(wanted.iter().map(|(_, kind)| kind.example())),
                };
                Err(format!("`{of}` takes just {names}. Write it like `{of}({example})`."))
            }
        }
    }

    fn fixed(value: Value) -> Self {
        Self { shape: Shape::Fixed(value), kind: Type::Any }
    }

    pub fn is_fixed(&self) -> bool {
        match &self.shape {
            Shape::Fixed(_) => true,
            Shape::Parts(parts) => parts.iter().all(Self::is_fixed),
            Shape::Changed(inner, _) => inner.is_fixed(),
            _ => false,
        }
    }

    pub fn draw(&self, choices: &mut Choices) -> Value {
        match &self.shape {
            Shape::Fixed(value) => value.clone(),
            Shape::Numbers(range, None) => Value::int(choices.whole(range)),
            Shape::Numbers(range, Some(scale)) => Value::Float(choices.whole(range) as f64 / scale),
            Shape::Parts(parts) => {
                self.gather(parts.iter().map(|part| part.draw(choices)).collect())
            }
            Shape::Repeated(item, length) => {
                let items = choices.sized(length, |choices| item.draw(choices));
                self.gather(match self.kind {
                    Type::Map(..) => items.iter().flat_map(Value::parts).cloned().collect(),
                    _ => items,
                })
            }
            Shape::OneOf(options) => options[choices.below(options.len())].draw(choices),
            Shape::Changed(inner, change) => self
                .gather(change.apply(inner.draw(choices).parts().into_iter().cloned().collect())),
        }
    }

    fn gather(&self, parts: Vec<Value>) -> Value {
        match &self.kind {
            Type::Text => Value::Text(parts.iter().map(Value::bare).collect()),
            Type::Any if matches!(self.shape, Shape::Changed(_, Change::Joined(..))) => {
                parts[0].clone()
            }
            Type::Tuple(_) => Value::Tuple(parts),
            Type::Set(_) => Value::set(distinct(parts, Value::to_string)),
            Type::Map(..) => {
                let entries = parts.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone()));
                Value::map(distinct(entries.collect(), |(key, _)| key.to_string()))
            }
            Type::Record(record) => {
                let names = record.fields.iter().map(|(name, _)| name.clone());
                Value::Record(record.name.clone(), names.zip(parts).collect())
            }
            _ => Value::List(parts),
        }
    }

    fn size(&self) -> usize {
        match &self.shape {
            Shape::Fixed(_) | Shape::Numbers(..) => 1,
            Shape::Parts(parts) => parts.iter().map(Self::size).sum::<usize>().max(1),
            Shape::Repeated(item, length) => item.size().saturating_mul(*length.end()).max(1),
            Shape::OneOf(options) => options.iter().map(Self::size).max().unwrap_or(1),
            Shape::Changed(inner, _) => inner.size(),
        }
    }
}

impl Change {
    fn apply(&self, mut items: Vec<Value>) -> Vec<Value> {
        match self {
            Self::Sorted => items.sort_by(Value::order),
            Self::Distinct(None) => return distinct(items, Value::to_string),
            Self::Distinct(Some(part)) => {
                return distinct(items, |item| item.parts()[*part].to_string());
            }
            Self::Counted => items.insert(0, Value::int(items.len())),
            Self::Joined(between, after) => {
                let pieces: Vec<String> = items.iter().flat_map(pieces).collect();
                let after = if pieces.is_empty() { "" } else { after };
                return vec![Value::Text(pieces.join(between) + after)];
            }
        }
        items
    }
}

/// The strings to join for `value`, with nested lists flattened.
fn pieces(value: &Value) -> Vec<String> {
    match value {
        Value::List(items) => items.iter().flat_map(pieces).collect(),
        _ => vec![value.bare()],
    }
}

fn distinct<T>(mut items: Vec<T>, key: impl Fn(&T) -> String) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items.retain(|item| seen.insert(key(item)));
    items
}

fn all<'a>(
    parts: impl IntoIterator<Item = (&'a Expression, &'a Type)>,
) -> Result<Vec<Generator>, String> {
    parts.into_iter().map(|(expression, kind)| Generator::new(expression, kind)).collect()
}

fn parts(expression: &Expression, kind: &Type) -> Result<Vec<Generator>, String> {
    match (expression, kind) {
        (Expression::List(items), Type::List(item) | Type::Set(item))
        | (Expression::Set(items), Type::Set(item)) => all(items.iter().map(|own| (own, &**item))),
        (Expression::List(items), Type::Any) => all(items.iter().map(|own| (own, kind))),
        (Expression::Tuple(items), Type::Tuple(types)) if items.len() == types.len() => {
            all(items.iter().zip(types))
        }
        (Expression::Set(items), Type::Map(..)) if items.is_empty() => Ok(Vec::new()),
        (Expression::Map(entries), Type::Map(key, to)) => {
            all(entries.iter().flat_map(|(k, v)| [(k, &**key), (v, &**to)]))
        }
        (Expression::List(_), _) => Err(misfit("a list", kind)),
        (Expression::Tuple(_), _) => Err(misfit("this tuple", kind)),
        _ => Err(misfit("what is in braces", kind)),
    }
}

fn call(name: &str, arguments: &[Argument], kind: &Type) -> Result<Shape, String> {
    let given: Vec<&Expression> = arguments.iter().map(|(_, argument)| argument).collect();
    let boxed = |expression, kind: &Type| Generator::new(expression, kind).map(Box::new);
    let any_list = Type::List(Box::new(Type::Any));
    let own_list = if *kind == Type::Any { &any_list } else { kind };
    let is_text = matches!(kind, Type::Text | Type::Any);
    Ok(match (name, &given[..], own_list) {
        (_, _, Type::Record(record)) if record.name == name => {
            Shape::Parts(Generator::arguments(name, arguments, &record.fields)?)
        }
        ("list", [item, rest @ ..], Type::List(inner) | Type::Set(inner)) => {
            Shape::Repeated(boxed(item, inner)?, length(rest)?)
        }
        ("list", [entry, rest @ ..], Type::Map(key, to)) => {
            let pair = Type::Tuple(vec![*key.clone(), *to.clone()]);
            Shape::Repeated(boxed(entry, &pair)?, length(rest)?)
        }
        ("string", _, _) if is_text => {
            let (letters, rest) = match &given[..] {
                [rest @ .., Expression::Literal(Value::Text(own))] if !own.is_empty() => {
                    (&**own, rest)
                }
                rest => (LETTERS, rest),
            };
            let letters =
                letters.chars().map(|letter| Generator::fixed(Value::Text(letter.into())));
            let letter = Generator { shape: Shape::OneOf(letters.collect()), kind: Type::Any };
            let shape = Shape::Repeated(Box::new(letter), length(rest)?);
            Shape::Changed(
                Box::new(Generator { shape, kind: any_list }),
                Change::Joined(String::new(), ""),
            )
        }
        ("sorted", [list], Type::List(_)) => Shape::Changed(boxed(list, own_list)?, Change::Sorted),
        ("distinct", [list], Type::List(_)) => {
            Shape::Changed(boxed(list, own_list)?, Change::Distinct(None))
        }
        ("distinct", [list, part], Type::List(item)) => {
            let place = match (part, &**item) {
                (Expression::Call(name, _), Type::Record(record)) => {
                    record.fields.iter().position(|(own, _)| own == name)
                }
                (Expression::Literal(index), Type::Tuple(types)) => {
                    index.to_string().parse().ok().filter(|own| *own < types.len())
                }
                _ => None,
            };
            let fix =
                "after the list, give `distinct` a record's field, or a tuple's index from 0.";
            Shape::Changed(boxed(list, own_list)?, Change::Distinct(Some(place.ok_or(fix)?)))
        }
        ("counted", [list], Type::List(inner)) if matches!(**inner, Type::Any | Type::Int) => {
            Shape::Changed(boxed(list, own_list)?, Change::Counted)
        }
        ("lines", [list], _) if is_text => {
            Shape::Changed(boxed(list, &any_list)?, Change::Joined("\n".into(), "\n"))
        }
        ("join", [list, Expression::Literal(Value::Text(between))], _) if is_text => {
            Shape::Changed(boxed(list, &any_list)?, Change::Joined(between.clone(), ""))
        }
        _ if NAMES.contains(&name) => {
            return Err(format!(
                "this `{name}(…)` makes no `{kind}`. Write {}.",
                ways_to_write(kind)
            ));
        }
        _ => {
            let fix = match words::nearest(name, &NAMES).filter(|_| !given.is_empty()) {
                Some(near) => format!("Did you mean `{near}`?"),
                None => format!("Write one like `{}`.", kind.example()),
            };
            return Err(format!("`{name}` is no value. {fix}"));
        }
    })
}

fn length(given: &[&Expression]) -> Result<RangeInclusive<usize>, String> {
    let count = |value: &Value| value.to_string().parse::<usize>().ok();
    let ends = match given {
        [] => return Ok(USUAL_LENGTH),
        [Expression::Literal(only)] => count(only).zip(count(only)),
        [Expression::Range(low, high)] => count(low).zip(count(high)),
        _ => None,
    };
    let range = ends.map(|(low, high)| low..=high).filter(|range| !range.is_empty());
    range.ok_or("a length is a number or a range. Write one such as `5` or `0..10`.".into())
}

/// A range of numbers. Floats go in steps of 0.01, or finer if that gives under 1,000 values.
fn numbers(low: &Value, high: &Value, kind: &Type) -> Result<Shape, String> {
    let whole = |end: &Value| end.to_string().parse::<i64>().ok();
    let is_whole = matches!((low, high), (Value::Int(_), Value::Int(_)));
    let (ends, scale) = match kind {
        Type::Int | Type::Any if is_whole => (whole(low).zip(whole(high)), None),
        Type::Float | Type::Any => {
            let (low, high) = low.as_float().zip(high.as_float()).unwrap_or_default();
            let mut scales = (2..15).map(|places| 10_f64.powi(places));
            let scale = scales.find(|scale| (high - low) * scale >= 1_000.0).unwrap_or(100.0);
            let ends = [(low * scale).ceil(), (high * scale).floor()];
            let fits = ends.iter().all(|end| end.abs() < 9e18);
            (fits.then_some((ends[0] as i64, ends[1] as i64)), Some(scale))
        }
        _ => return Err(misfit(&format!("`{low}..{high}`"), kind)),
    };
    match ends {
        Some((first, last)) if first <= last => Ok(Shape::Numbers(first..=last, scale)),
        Some(_) => Err(format!("`{low}..{high}` is empty. Put the lower end first.")),
        None => Err(format!("`{low}..{high}` does not fit in 64 bits. Narrow it.")),
    }
}

fn misfit(what: &str, kind: &Type) -> String {
    format!("{} is needed here, not {what}. Write one like `{}`.", kind.in_words(), kind.example())
}

fn ways_to_write(kind: &Type) -> String {
    match kind {
        Type::Int | Type::Any => "a number such as `3`, or a range such as `1..6`".into(),
        Type::Float => "a number such as `2.5`, or a range such as `0..1`".into(),
        Type::Bool => "`true`, `false` or `one_of(true, false)`".into(),
        Type::Text => "text in \"quotes\", or `string(0..8, \"abc\")`".into(),
        Type::List(_) | Type::Set(_) => "`[a, b]`, or `list(ITEM, LENGTH)`".into(),
        Type::Map(..) => "`{key: value}`, or `list((KEY, VALUE), LENGTH)`".into(),
        Type::Option(inner) => format!("`none`, or {}", ways_to_write(inner)),
        Type::Tuple(_) => "its values in round brackets".into(),
        Type::Record(record) => format!("`{}(…)`", record.name),
    }
}
