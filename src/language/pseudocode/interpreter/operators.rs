//! Arithmetic and comparisons. Whole numbers never overflow.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};

use super::{Interpreter, Outcome};
use crate::language::pseudocode::syntax::Operator::{self, *};
use crate::language::pseudocode::value::Value;

impl Interpreter {
    pub(super) fn operate(
        &self,
        operator: Operator,
        left: &Value,
        right: &Value,
    ) -> Outcome<Value> {
        let ordered =
            |holds: fn(Ordering) -> bool| left.order(right).map(|own| Value::Bool(holds(own)));
        let result = match (operator, left, right) {
            (And | Or, ..) => Some(Value::Bool(right.is_true())),
            (Equal, ..) => Some(Value::Bool(left == right)),
            (Unequal, ..) => Some(Value::Bool(left != right)),
            (Less, ..) => ordered(Ordering::is_lt),
            (AtMost, ..) => ordered(Ordering::is_le),
            (Greater, ..) => ordered(Ordering::is_gt),
            (AtLeast, ..) => ordered(Ordering::is_ge),
            (In, Value::Text(part), Value::Text(whole)) => {
                Some(Value::Bool(whole.contains(&**part)))
            }
            (In, ..) => right.items().map(|items| Value::Bool(items.contains(left))),
            (Add, Value::Null, _) | (Add, _, Value::Null) => None,
            (Join, ..) | (Add, Value::Text(_), _) | (Add, _, Value::Text(_)) => {
                Some(Value::from(&*(left.printed() + &right.printed())))
            }
            (Add, Value::Array(one), Value::Array(other)) => {
                Some(one.borrow().iter().chain(other.borrow().iter()).cloned().collect())
            }
            (Multiply, Value::Text(_) | Value::Array(_), Value::Int(times)) => {
                repeated(left, *times)
            }
            (Divide | Quotient | Remainder, ..) if right.as_real() == Some(0.0) => {
                return Err(self.error("DivisionError", "this divides by zero".into()));
            }
            _ => small(operator, left, right)
                .or_else(|| big(operator, left, right))
                .or_else(|| real(operator, left, right)),
        };
        result.ok_or_else(|| {
            let verb = if [Less, AtMost, Greater, AtLeast, In].contains(&operator) {
                "compare"
            } else {
                "do arithmetic on"
            };
            self.error(
                "TypeError",
                format!("it cannot {verb} {} and {}", left.kind(), right.kind()),
            )
        })
    }
}

fn repeated(value: &Value, times: i64) -> Option<Value> {
    let copies = (0..times).flat_map(|_| value.items().unwrap_or_default());
    Some(match value {
        Value::Text(_) => Value::from(&*copies.map(|own| own.printed()).collect::<String>()),
        _ => copies.collect(),
    })
}

/// The quick way, for the commonest sums. `None` if it does not apply, or the result would not fit.
fn small(operator: Operator, left: &Value, right: &Value) -> Option<Value> {
    let (&Value::Int(one), &Value::Int(other)) = (left, right) else { return None };
    let result = match operator {
        Add => one.checked_add(other),
        Subtract => one.checked_sub(other),
        Multiply => one.checked_mul(other),
        Quotient if other > 0 => one.checked_div_euclid(other),
        Remainder if other > 0 => one.checked_rem_euclid(other),
        _ => None,
    };
    result.map(Value::Int)
}

/// `DIV` rounds down and `MOD` has the sign of the divisor, as in Python.
fn big(operator: Operator, left: &Value, right: &Value) -> Option<Value> {
    let (one, other) = (left.as_big()?, right.as_big()?);
    let remainder = || -> BigInt { (&one % &other + &other) % &other };
    Some(Value::from(match operator {
        Add => &one + &other,
        Subtract => &one - &other,
        Multiply => &one * &other,
        Divide if remainder().sign() == Sign::NoSign => &one / &other,
        Quotient => (&one - remainder()) / &other,
        Remainder => remainder(),
        Power => one.pow(u32::try_from(&other).ok()?),
        _ => return None,
    }))
}

fn real(operator: Operator, left: &Value, right: &Value) -> Option<Value> {
    let (one, other) = (left.as_real()?, right.as_real()?);
    Some(Value::Real(match operator {
        Add => one + other,
        Subtract => one - other,
        Multiply => one * other,
        Divide => one / other,
        Quotient => (one / other).floor(),
        Remainder => one - other * (one / other).floor(),
        Power => one.powf(other),
        _ => return None,
    }))
}
