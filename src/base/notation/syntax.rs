//! Reading text as expressions, before any types are known.

use num_bigint::BigInt;

use super::Value;
use crate::base::text::words;

const DEEPEST: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Literal(Value),
    /// `1..6`, which includes both ends.
    Range(Value, Value),
    List(Vec<Expression>),
    Tuple(Vec<Expression>),
    Set(Vec<Expression>),
    Map(Vec<(Expression, Expression)>),
    /// A name, with or without brackets after it.
    Call(String, Vec<Argument>),
}

/// An argument's optional label, as in `x: 3`, and its value.
pub type Argument = (Option<String>, Expression);

pub struct Reader<'a> {
    rest: &'a str,
    depth: usize,
}

/// Parses `text`, which must be exactly one expression.
pub fn expression(text: &str) -> Result<Expression, String> {
    let mut reader = Reader::new(text);
    let expression = reader.expression()?;
    reader.end().map(|()| expression)
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, depth: 0 }
    }

    pub fn skip(&mut self, sign: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(sign);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Like [`Self::skip`], for a whole word.
    pub fn skip_word(&mut self, word: &str) -> bool {
        self.attempt(|reader| reader.name().ok().filter(|name| name == word)).is_some()
    }

    pub fn expect(&mut self, sign: &str) -> Result<(), String> {
        if self.skip(sign) { Ok(()) } else { Err(self.wanted(&format!("`{sign}`"))) }
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.trim().is_empty()
    }

    pub fn end(&self) -> Result<(), String> {
        if self.is_at_end() { Ok(()) } else { Err(self.wanted("nothing more")) }
    }

    pub fn name(&mut self) -> Result<String, String> {
        let rest = self.rest.trim_start();
        if !rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return Err(self.wanted("a name"));
        }
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let name;
        (name, self.rest) = rest.split_at(length.unwrap_or(rest.len()));
        Ok(name.to_owned())
    }

    /// Items with commas between them, up to `close`.
    pub fn items<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(format!("brackets go more than {DEEPEST} deep. Make it simpler."));
        }
        let mut items = Vec::new();
        while !self.skip(close) {
            items.push(item(self)?);
            if !self.skip(",") && !self.rest.trim_start().starts_with(close) {
                return Err(self.wanted(&format!("`,` or `{close}`")));
            }
        }
        self.depth -= 1;
        Ok(items)
    }

    /// Reads a bracketed argument list. It is empty if no `(` comes next.
    pub fn arguments(&mut self) -> Result<Vec<Argument>, String> {
        if !self.skip("(") {
            return Ok(Vec::new());
        }
        self.items(")", |reader| {
            let label = reader.attempt(|reader| {
                reader.name().ok().filter(|_| reader.skip(":") || reader.skip("="))
            });
            Ok((label, reader.expression()?))
        })
    }

    pub fn expression(&mut self) -> Result<Expression, String> {
        if self.skip("[") {
            return self.items("]", Self::expression).map(Expression::List);
        }
        if self.skip("(") {
            return self.items(")", Self::expression).map(Expression::Tuple);
        }
        if self.skip("{") {
            return self.braces();
        }
        // A word processor or a web page may have curled the quotes.
        for (open, close) in [("\"", '"'), ("'", '\''), ("“", '”'), ("‘", '’')] {
            if self.skip(open) {
                return self.text(close).map(|text| Expression::Literal(Value::Text(text)));
            }
        }
        if let Some(low) = self.attempt(Self::number) {
            if !self.skip("..=") && !self.skip("..") {
                return Ok(Expression::Literal(low));
            }
            let high = self.attempt(Self::number).ok_or_else(|| self.wanted("a number"))?;
            return Ok(Expression::Range(low, high));
        }
        let name = self.name().map_err(|_| self.wanted("a value"))?;
        Ok(match &*name.to_lowercase() {
            "none" | "null" => Expression::Literal(Value::None),
            "true" => Expression::Literal(Value::Bool(true)),
            "false" => Expression::Literal(Value::Bool(false)),
            _ => Expression::Call(name, self.arguments()?),
        })
    }

    fn braces(&mut self) -> Result<Expression, String> {
        let entries = self.items("}", |reader| {
            let key = reader.expression()?;
            Ok((key, reader.skip(":").then(|| reader.expression()).transpose()?))
        })?;
        if entries.iter().all(|(_, value)| value.is_none()) {
            return Ok(Expression::Set(entries.into_iter().map(|(item, _)| item).collect()));
        }
        let entries = entries.into_iter().map(|(key, value)| Some((key, value?)));
        let map = entries.collect::<Option<_>>().map(Expression::Map);
        map.ok_or("a key has no value. Write each entry as `key: value`.".into())
    }

    fn number(&mut self) -> Option<Value> {
        let rest = self.rest.trim_start();
        let is_end = |&(at, c): &(usize, char)| match c {
            '-' | '+' => at > 0 && !rest[..at].ends_with(['e', 'E']),
            '.' => rest[at..].starts_with(".."),
            _ => !c.is_ascii_alphanumeric() && c != '_',
        };
        let written;
        (written, self.rest) =
            rest.split_at(rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at));
        let whole = written.parse::<BigInt>().ok().map(Value::Int);
        whole.or_else(|| written.parse().ok().map(Value::Float))
    }

    fn text(&mut self, close: char) -> Result<String, String> {
        let (mut text, mut rest) = (String::new(), self.rest.chars());
        loop {
            text.push(match rest.next() {
                None => return Err(format!("a string has no end. Close it with {close}.")),
                Some(c) if c == close => break,
                Some('\\') => escaped(&mut rest).ok_or(
                    "a string has an unknown escape. Use \\n, \\t, \\r, \\\", \\\\ or \\u{e9}.",
                )?,
                Some(c) => c,
            });
        }
        self.rest = rest.as_str();
        Ok(text)
    }

    /// Runs `read`, and rewinds the input if it returns `None`.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.rest;
        read(self).or_else(|| {
            self.rest = before;
            None
        })
    }

    fn wanted(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("it ends where {what} should come. Finish it."),
            rest => {
                let fix = match rest.chars().next() {
                    Some('=') => "Write a call by itself, or with `->` and its result.",
                    Some('-') if !rest.starts_with("->") => "A range is written like `0..100`.",
                    Some('.') => "Write plain values, such as `[1, 2]`.",
                    _ => "Correct it.",
                };
                format!("{what} should come before `{}`. {fix}", words::clipped(rest, 20))
            }
        }
    }
}

fn escaped(rest: &mut std::str::Chars) -> Option<char> {
    Some(match rest.next()? {
        'n' => '\n',
        't' => '\t',
        'r' => '\r',
        '0' => '\0',
        'u' if rest.next()? == '{' => {
            let digits: String = rest.take_while(|c| *c != '}').collect();
            char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
        }
        c @ ('"' | '\'' | '\\') => c,
        _ => return None,
    })
}
