//! Expressions, from the loosest operator to the tightest.

use super::{Kind, Parsed, Parser};
use crate::language::outline::{How, Use};
use crate::language::pseudocode::syntax::Operator::{self, *};
use crate::language::pseudocode::syntax::{Argument, Expression, Name};
use crate::language::pseudocode::value::Value;

type Operators = &'static [(&'static str, Operator)];

/// Longer phrases come before those that they start with. Any may follow `is` or `is not`.
#[rustfmt::skip]
const COMPARISONS: Operators = &[
    ("==", Equal), ("=", Equal), ("equals", Equal), ("equal to", Equal), ("equal", Equal),
    ("!=", Unequal), ("<=", AtMost), ("less than or equal to", AtMost), ("at most", AtMost),
    (">=", AtLeast), ("greater than or equal to", AtLeast), ("at least", AtLeast), ("<", Less),
    ("less than", Less), (">", Greater), ("greater than", Greater), ("more than", Greater),
    ("in", In),
];
const SUMS: Operators =
    &[("+", Add), ("plus", Add), ("-", Subtract), ("minus", Subtract), ("&", Join)];
const PRODUCTS: Operators =
    &[("*", Multiply), ("/", Divide), ("div", Quotient), ("mod", Remainder)];
/// Words that go on from an expression, and so cannot start one.
const NO_VALUES: &[&str] = &["then", "do", "else", "and", "or", "to", "endif", "if", "return"];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        self.nested(|parser| {
            let first = parser.disjunction()?;
            let [condition, chosen] = if parser.skip("?") {
                [first, parser.expression().and_then(|own| parser.expect(&[":"]).map(|()| own))?]
            } else if let Ok(condition) = parser.attempt(Self::inline_condition) {
                [condition, first]
            } else {
                return Ok(first);
            };
            Ok(Expression::Choice(Box::new([condition, chosen, parser.expression()?])))
        })
    }

    /// The middle of `a if condition else b`.
    fn inline_condition(&mut self) -> Parsed<Expression> {
        self.expect(&["if"])?;
        let condition = self.disjunction()?;
        self.expect(&["else"]).map(|()| condition)
    }

    fn chain(
        &mut self,
        operators: Operators,
        operand: fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Expression> {
        let outer = self.depth;
        let mut left = operand(self)?;
        while let Some((_, operator)) = operators.iter().find(|(phrase, _)| self.skip(phrase)) {
            self.skip_line_end();
            self.deepen()?;
            left = Expression::binary(*operator, left, operand(self)?);
        }
        self.depth = outer;
        Ok(left)
    }

    fn disjunction(&mut self) -> Parsed<Expression> {
        self.chain(&[("or", Or), ("orelse", Or)], |parser| {
            parser.chain(&[("and", And), ("andalso", And)], Self::negation)
        })
    }

    fn negation(&mut self) -> Parsed<Expression> {
        if self.skip("not") {
            return self.nested(Self::negation).map(Expression::not);
        }
        let left = self.sum()?;
        let Some((first, right)) = self.compared_with(&left)? else { return Ok(left) };
        // `0 < x < 5` makes both tests.
        Ok(match self.compared_with(&right)? {
            Some((second, _)) => Expression::binary(And, first, second),
            None => first,
        })
    }

    /// The comparison that `left` starts, if there is one, and its right side.
    fn compared_with(&mut self, left: &Expression) -> Parsed<Option<(Expression, Expression)>> {
        let start = self.at;
        let says_is_not = self.skip_any(&["is not", "isnot"]);
        let says_is = says_is_not || self.skip("is");
        let is_negated = says_is_not || self.skip_any(&["does not", "not"]);
        // `x<-1` compares, though it has the sign for assigning.
        let is_below_zero = self.skip("<-");
        let found = COMPARISONS.iter().find(|(phrase, _)| !is_below_zero && self.skip(phrase));
        let implied = if is_below_zero { Some(Less) } else { says_is.then_some(Equal) };
        let Some(operator) = found.map(|(_, operator)| *operator).or(implied) else {
            self.at = start;
            return Ok(None);
        };
        if is_below_zero && self.tokens[start].end != self.token().start {
            self.at = start;
            return Err(self.error("this assigns, where a test or a value is needed"));
        }
        let right = match is_below_zero {
            true => negative(self.sum()?),
            false => self.sum()?,
        };
        let test = Expression::binary(operator, left.clone(), right.clone());
        Ok(Some((if is_negated { test.not() } else { test }, right)))
    }

    pub(super) fn sum(&mut self) -> Parsed<Expression> {
        self.chain(SUMS, |parser| parser.chain(PRODUCTS, Self::unary))
    }

    fn unary(&mut self) -> Parsed<Expression> {
        if self.skip("-") {
            return self.nested(Self::unary).map(negative);
        } else if self.skip("!") {
            return self.nested(Self::unary).map(Expression::not);
        }
        self.skip("+");
        let base = self.postfix()?;
        Ok(match self.skip("^") {
            true => Expression::binary(Power, base, self.nested(Self::unary)?),
            false => base,
        })
    }

    /// A value with any indexes, attributes and calls after it.
    pub(super) fn postfix(&mut self) -> Parsed<Expression> {
        let outer = self.depth;
        let mut value = self.primary()?;
        loop {
            let is_this = matches!(value, Expression::This);
            if self.is_word(1) && (self.skip(".") || (is_this && self.skip("->"))) {
                let name = self.name()?;
                value = match self.skip("(") {
                    true => {
                        self.note_use(&name, How::Method);
                        Expression::Call(Some(Box::new(value)), name, self.arguments()?)
                    }
                    false => {
                        self.note_use(&name, How::Field);
                        Expression::Member(Box::new(value), name)
                    }
                };
            } else if self.skip_any(&["at index", "at position"]) {
                value = Expression::Index(Box::new(value), Box::new(self.nested(Self::primary)?));
            } else if self.skip("[") {
                for index in self.items("]", Self::expression)? {
                    self.deepen()?;
                    value = Expression::Index(Box::new(value), Box::new(index));
                }
                if !matches!(value, Expression::Index(..)) {
                    return Err(self.error("these brackets need an index in them"));
                }
                continue;
            } else {
                self.depth = outer;
                return Ok(value);
            }
            self.deepen()?;
        }
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let token = self.token().clone();
        match token.kind {
            Kind::Word if !self.is_at_any(NO_VALUES) => return self.word(),
            Kind::Number | Kind::Text { .. } => self.advance(),
            _ => return self.bracketed(),
        }
        match token.kind {
            Kind::Text { is_template: true } => self.template(&token.value),
            Kind::Text { .. } => Ok(Expression::Literal(token.value.as_str().into())),
            _ => (Value::number(&token.value).map(Expression::Literal))
                .ok_or_else(|| self.error("this number is too long")),
        }
    }

    fn bracketed(&mut self) -> Parsed<Expression> {
        if self.skip("(") {
            let mut values = self.items(")", Self::expression)?;
            Ok(if values.len() == 1 { values.remove(0) } else { Expression::List(values) })
        } else if self.skip("[") {
            self.items("]", Self::expression).map(Expression::List)
        } else if self.skip("{") {
            self.braced()
        } else if self.skip("@") {
            Ok(Expression::Member(Box::new(Expression::This), self.name()?))
        } else {
            Err(self.expected("a value"))
        }
    }

    /// `{"a": 1}` is a dictionary, and `{1, 2}` an array.
    fn braced(&mut self) -> Parsed<Expression> {
        let entries = self.items("}", |parser| {
            let key = parser.expression()?;
            Ok((key, parser.skip(":").then(|| parser.expression()).transpose()?))
        })?;
        let keyed = entries.iter().filter(|(_, value)| value.is_some()).count();
        if keyed == entries.len() {
            let pairs = entries.into_iter().filter_map(|(key, value)| Some((key, value?)));
            return Ok(Expression::Dictionary(pairs.collect()));
        } else if keyed > 0 {
            return Err(self.error("only some of these items have a key"));
        }
        Ok(Expression::List(entries.into_iter().map(|(item, _)| item).collect()))
    }

    fn word(&mut self) -> Parsed<Expression> {
        if self.is_word(1) && self.skip("the") {
            self.skip_any(&["value of the", "value of"]);
            if self.is_word(1) {
                self.skip_any(&["attribute", "parameter", "variable", "current", "array"]);
            }
        }
        if self.is_at_any(&["index", "position", "element"])
            && self.ahead(1).kind == Kind::Number
            && self.peek(2) == "of"
        {
            self.advance();
            let index = self.primary()?;
            self.advance();
            return Ok(Expression::Index(Box::new(self.nested(Self::primary)?), Box::new(index)));
        }
        if self.skip_any(&["length of the", "length of"]) {
            return Ok(Expression::call("length", vec![self.nested(Self::postfix)?]));
        } else if self.is_word(1) && self.skip_any(&["a new", "create new", "new", "create"]) {
            return self.construction();
        } else if self.skip_any(&["super ( )", "super", "mybase"]) {
            return Ok(match self.skip("(") {
                true => Expression::Call(
                    Some(Box::new(Expression::Super)),
                    Name::new("new"),
                    self.arguments()?,
                ),
                false => Expression::Super,
            });
        }
        self.skip_any(&["math .", "random ."]);
        let name = self.name()?;
        if self.skip("(") {
            self.note_use(&name, How::Called);
            return Ok(Expression::Call(None, name, self.arguments()?));
        }
        self.skip_any(&["attribute", "parameter", "variable"]);
        Ok(match &*name.key {
            "true" => Expression::Literal(Value::Bool(true)),
            "false" => Expression::Literal(Value::Bool(false)),
            "null" | "none" | "nil" | "nothing" => Expression::Literal(Value::Null),
            "self" | "this" | "me" => Expression::This,
            "userinput" => Expression::call("input", Vec::new()),
            _ => {
                self.note_use(&name, How::Mentioned);
                Expression::Variable(name)
            }
        })
    }

    /// What follows `new`.
    fn construction(&mut self) -> Parsed<Expression> {
        let class = self.name()?;
        self.note_use(&class, How::Mentioned);
        if self.skip("[") {
            return self.items("]", Self::expression).map(Expression::Array);
        }
        let arguments = self.skip("(").then(|| self.arguments()).transpose()?;
        Ok(Expression::New(class, arguments.unwrap_or_default()))
    }

    fn arguments(&mut self) -> Parsed<Vec<Argument>> {
        self.items(")", |parser| {
            let has_label = parser.is_word(0) && ["=", ":", "<-"].contains(&parser.peek(1));
            let label = has_label.then(|| parser.name()).transpose()?;
            if has_label {
                parser.advance();
            }
            Ok(Argument { label, value: parser.expression()? })
        })
    }

    /// Reads a list with commas, up to and including `close`.
    pub(super) fn items<T>(
        &mut self,
        close: &str,
        item: impl Fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.skip_over_lines(&[close]) && !self.skip(close) {
            self.skip_line_end();
            items.push(item(self)?);
            self.skip_line_end();
            if !self.skip(",") {
                return self.expect(&[close]).map(|()| items);
            }
        }
        Ok(items)
    }

    /// Joins the text and the `{expressions}` of a template.
    fn template(&mut self, text: &str) -> Parsed<Expression> {
        let mut pieces = Vec::new();
        for (index, piece) in text.split(['{', '}']).enumerate() {
            if index % 2 == 0 {
                pieces.push(Expression::Literal(piece.into()));
                continue;
            }
            let mut inner = Parser { depth: self.depth, ..Parser::new(piece, self.reading) };
            let value = inner.expression().ok().filter(|_| inner.is_at_line_end());
            pieces.push(value.ok_or_else(|| self.error("what is in these braces cannot be read"))?);
            self.uses.append(&mut inner.uses);
        }
        Ok(Expression::call("concat", pieces))
    }

    fn note_use(&mut self, name: &Name, how: How) {
        self.uses.push(Use::new(&name.text, how, self.token().line));
    }
}

fn negative(value: Expression) -> Expression {
    Expression::binary(Subtract, Expression::number(0), value)
}
