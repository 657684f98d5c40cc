//! The built-in functions. Each may also be written as a method: `len(names)` is `names.length`.

use std::cmp::Ordering;

use super::{Cause, Interpreter, Outcome};
use crate::language::pseudocode::syntax::{Name, Operator};
use crate::language::pseudocode::value::Value::{self, Array, Bool, Dictionary, Int, Real, Text};

impl Interpreter {
    pub(super) fn library_method(
        &mut self,
        holder: Value,
        name: &Name,
        mut values: Vec<Value>,
    ) -> Outcome<Value> {
        if matches!(holder, Value::Null) {
            return Err(self.error("TypeError", format!("this is null, so it has no `{name}`")));
        }
        let what = format!("`{name}` for {}", holder.kind());
        values.insert(0, holder);
        self.built_in(name, &values)?.ok_or_else(|| self.lacks(&what))
    }

    pub(super) fn library_function(&mut self, name: &Name, values: Vec<Value>) -> Outcome<Value> {
        let found = self.built_in(name, &values)?;
        found.ok_or_else(|| self.lacks(&format!("function `{name}` that can be called like this")))
    }

    /// `None` if nothing of this name takes such values.
    fn built_in(&mut self, name: &Name, values: &[Value]) -> Outcome<Option<Value>> {
        let name = &*name.key;
        Ok(Some(match (name, values) {
            ("input" | "readline", [] | [_]) => {
                self.input(&values.first().map(Value::printed).unwrap_or_default())?
            }
            ("exit" | "quit", [] | [Int(_)]) => {
                return Err(
                    self.stop(Cause::Exit(values.first().and_then(Value::as_whole).unwrap_or(0)))
                );
            }
            ("random" | "randint" | "randomint" | "randombetween", [Int(low), Int(high)])
                if low <= high =>
            {
                Int(low.saturating_add(
                    self.choices.below(high.abs_diff(*low).saturating_add(1) as usize) as i64,
                ))
            }
            ("random", [] | [Real(_), _] | [_, Real(_)]) => {
                let end = |index: usize| {
                    values.get(index).and_then(Value::as_real).unwrap_or(index as f64)
                };
                Real(
                    end(0)
                        + (end(1) - end(0)) * self.choices.below(1 << 30) as f64
                            / f64::from(1 << 30),
                )
            }
            ("equals" | "equal", [one, other]) => Bool(one == other),
            ("contains" | "includes" | "containskey", [all, one]) => {
                self.operate(Operator::In, one, all)?
            }
            ("div", [one, other]) => self.operate(Operator::Quotient, one, other)?,
            ("mod", [one, other]) => self.operate(Operator::Remainder, one, other)?,
            ("pow" | "power", [one, other]) => self.operate(Operator::Power, one, other)?,
            ("get" | "charat", [holder, index]) => self.element(holder, index)?,
            ("sum", [Array(items)]) => items
                .borrow()
                .iter()
                .try_fold(Int(0), |sum, item| self.operate(Operator::Add, &sum, item))?,
            (
                "int" | "integer" | "stringtoint" | "parseint" | "float" | "real" | "stringtoreal",
                [Text(text)],
            ) => {
                let why = || self.error("ValueError", format!("{text:?} is not a number"));
                return Ok(on_numbers(
                    if name.contains("int") { "int" } else { "float" },
                    &[Value::number(text).ok_or_else(why)?],
                ));
            }
            ("pop" | "removeat", [Array(items), index]) => {
                let at = self.position(index, items.borrow().len())?;
                items.borrow_mut().remove(at)
            }
            ("set", [holder, index, item]) => {
                self.set_element(holder, index.clone(), item.clone()).map(|()| Value::Null)?
            }
            ("pop", [Array(items)]) => {
                let last = items.borrow_mut().pop();
                last.ok_or_else(|| self.error("IndexError", "there is nothing to pop".into()))?
            }
            ("insert", [Array(items), index, item]) => {
                let at = self.position(index, items.borrow().len() + 1)?;
                items.borrow_mut().insert(at, item.clone());
                Value::Null
            }
            _ => {
                return Ok(on_numbers(name, values)
                    .or_else(|| on_text(name, values))
                    .or_else(|| on_collections(name, values)));
            }
        }))
    }
}

fn on_numbers(name: &str, values: &[Value]) -> Option<Value> {
    let first = values.first()?.as_real()?;
    let whole = |number: f64| Value::number(&format!("{number:.0}"));
    match (name, values) {
        ("int" | "integer" | "floor" | "ceil" | "ceiling" | "round", [own])
            if !matches!(own, Real(_)) =>
        {
            Some(own.clone())
        }
        ("int" | "integer", [_]) => whole(first.trunc()),
        ("floor", [_]) => whole(first.floor()),
        ("ceil" | "ceiling", [_]) => whole(first.ceil()),
        ("round", [_]) => whole(first.round()),
        ("round", [_, Int(places @ 0..=15)]) => {
            let scale = 10_f64.powi(*places as i32);
            Some(Real((first * scale).round() / scale))
        }
        ("float" | "real", [_]) => Some(Real(first)),
        ("sqrt", [_]) => Some(Real(first.sqrt())),
        ("abs", [own]) => Some(own.as_big().map_or(Real(first.abs()), |own| {
            num_bigint::BigInt::from(own.magnitude().clone()).into()
        })),
        ("chr" | "codetochar", [Int(code)]) => {
            Some(Value::from(&*char::from_u32(u32::try_from(*code).ok()?)?.to_string()))
        }
        ("range", [Int(end)]) => Some((0..*end).map(Int).collect()),
        ("range", [Int(start), Int(end)]) => Some((*start..*end).map(Int).collect()),
        ("range", [Int(start), Int(end), Int(step @ (..=-1 | 1..))]) => {
            let all = std::iter::successors(Some(*start), |own| own.checked_add(*step));
            Some(all.take_while(|own| own.cmp(end) == 0.cmp(step)).map(Int).collect())
        }
        _ => None,
    }
}

fn on_text(name: &str, values: &[Value]) -> Option<Value> {
    let piece = |text: &str, start: i64, count: i64| -> Option<String> {
        Some(text.chars().skip(start.try_into().ok()?).take(count.try_into().ok()?).collect())
    };
    let text = match (name, values) {
        ("str" | "string" | "tostring" | "inttostring" | "realtostring" | "numtostr", [value]) => {
            value.printed()
        }
        ("concat", _) => values.iter().map(Value::printed).collect(),
        ("numberortext", [Text(text)]) => return Value::number(text).or(Some(Text(text.clone()))),
        ("upper" | "toupper" | "touppercase" | "ucase", [Text(text)]) => text.to_uppercase(),
        ("lower" | "tolower" | "tolowercase" | "lcase", [Text(text)]) => text.to_lowercase(),
        ("strip" | "trim", [Text(text)]) => text.trim().to_owned(),
        ("replace", [Text(text), Text(old), Text(new)]) => text.replace(&**old, new),
        ("substring", [Text(text), Int(start), Int(count)]) => piece(text, *start, *count)?,
        ("mid", [Text(text), Int(first @ 1..), Int(count)]) => piece(text, first - 1, *count)?,
        ("left", [Text(text), Int(count)]) => piece(text, 0, *count)?,
        ("right", [Text(text), Int(count @ 0..)]) => {
            piece(text, (text.chars().count() as i64 - count).max(0), *count)?
        }
        ("asc" | "ord" | "chartocode", [Text(text)]) => {
            return Some(Int(u32::from(text.chars().next()?).into()));
        }
        ("equalsignorecase", [Text(one), Text(other)]) => {
            return Some(Bool(one.to_lowercase() == other.to_lowercase()));
        }
        ("startswith", [Text(text), Text(start)]) => return Some(Bool(text.starts_with(&**start))),
        ("endswith", [Text(text), Text(end)]) => return Some(Bool(text.ends_with(&**end))),
        ("split", [Text(text)]) => return Some(text.split_whitespace().map(Value::from).collect()),
        ("split", [Text(text), Text(at)]) if !at.is_empty() => {
            return Some(text.split(&**at).map(Value::from).collect());
        }
        ("indexof" | "find" | "position", [Text(text), Text(part)]) => {
            return Some(
                text.find(&**part).map_or(Int(-1), |at| text[..at].chars().count().into()),
            );
        }
        _ => return None,
    };
    Some(Value::from(&*text))
}

fn on_collections(name: &str, values: &[Value]) -> Option<Value> {
    Some(match (name, values) {
        ("length" | "len" | "size" | "count", [Array(items)]) => items.borrow().len().into(),
        ("length" | "len" | "size" | "count", [Text(text)]) => text.chars().count().into(),
        ("length" | "len" | "size" | "count", [Dictionary(entries)]) => {
            entries.borrow().len().into()
        }
        ("isempty", [all]) => Bool(all.items()?.is_empty()),
        ("min" | "max", [_, ..]) => {
            let all = sorted(if let [only] = values { only.items()? } else { values.to_vec() })?;
            if name == "min" { all.first() } else { all.last() }?.clone()
        }
        ("sorted", [all]) => sorted(all.items()?)?.into_iter().collect(),
        ("copy" | "keys", [all]) => all.items()?.into_iter().collect(),
        ("values", [Dictionary(entries)]) => {
            entries.borrow().iter().map(|own| own.1.clone()).collect()
        }
        ("indexof" | "index", [Array(items), item]) => {
            items.borrow().iter().position(|own| own == item).map_or(Int(-1), Value::from)
        }
        (_, [array @ Array(items), rest @ ..]) => {
            match (name, rest) {
                ("append" | "add" | "push", [item]) => items.borrow_mut().push(item.clone()),
                ("reverse", []) => items.borrow_mut().reverse(),
                ("sort", []) => drop(items.replace(sorted(array.items()?)?)),
                ("remove", [item]) => {
                    let at = items.borrow().iter().position(|own| own == item);
                    at.into_iter().for_each(|at| drop(items.borrow_mut().remove(at)));
                }
                _ => return None,
            }
            array.clone()
        }
        _ => return None,
    })
}

/// `None` if the values have no order.
fn sorted(mut values: Vec<Value>) -> Option<Vec<Value>> {
    let has_order = values.iter().all(|own| own.order(&values[0]).is_some());
    has_order.then(|| {
        values.sort_by(|one, other| one.order(other).unwrap_or(Ordering::Equal));
        values
    })
}
