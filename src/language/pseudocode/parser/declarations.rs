//! Declarations of variables, attributes and parameters. Their types are read, and then ignored.

use super::{Kind, Parsed, Parser};
use crate::language::pseudocode::syntax::{
    Action, Attribute, Expression, Name, Operator, Parameter, Passing, Scope,
};

pub const ACCESS: &[&str] = &["private", "public", "protected"];
#[rustfmt::skip]
const DECLARES: &[&str] = &[
    "private", "public", "protected", "global", "local", "const", "constant", "var", "let", "dim",
    "declare", "array", "static", "final", "readonly", "attribute",
];
#[rustfmt::skip]
const TYPES: &[&str] = &[
    "string", "str", "int", "integer", "real", "float", "double", "bool", "boolean", "char", "long",
    "void", "array",
];
/// Words that may come before a name, and are no type.
#[rustfmt::skip]
const NOT_TYPES: &[&str] = &[
    "call", "new", "not", "return", "if", "else", "while", "for", "until", "case", "print", "output",
    "display", "switch", "match", "select", "throw", "raise", "elseif", "elif", "when", "then", "do",
    "set", "end", "next", "add", "create", "inherits", "the", "returns",
];

pub struct Declaration {
    scope: Scope,
    is_private: bool,
    variables: Vec<(Name, Option<Expression>)>,
}

impl Declaration {
    pub fn into_action(self) -> Action {
        Action::Declare(self.scope, self.variables)
    }

    pub fn into_attributes(self) -> impl Iterator<Item = Attribute> {
        let is_private = self.is_private;
        self.variables.into_iter().map(move |(name, value)| Attribute { name, is_private, value })
    }
}

impl Parser<'_> {
    /// `None` if the statement here is no declaration.
    pub(super) fn declaration(&mut self) -> Parsed<Option<Declaration>> {
        // Basic's `LET` only assigns, and JavaScript's `let` declares.
        let is_basic = self.source[self.token().start..].starts_with("LET");
        let is_an_element = self.is_at_any(&["let", "global"])
            && self.peek(2) == "["
            && ["=", "<-"].contains(&self.peek(5));
        if is_an_element && !["[", "{"].contains(&self.peek(6)) {
            return Ok(None);
        }
        let has_word = self.is_at_any(DECLARES) && self.is_word(1) && !is_basic;
        let has_type_after = self.is_word(0) && self.peek(1) == ":" && self.is_word(2);
        let is_one = has_word || has_type_after || (self.type_before_name() > 0 && !is_basic);
        is_one.then(|| self.variables()).transpose()
    }

    /// Reads a declaration, in which every word but the name may be left out.
    pub(super) fn variables(&mut self) -> Parsed<Declaration> {
        let mut own = Declaration { scope: Scope::Local, is_private: false, variables: Vec::new() };
        let is_basic = self.is_at("dim");
        while self.is_at_any(DECLARES) && self.is_word(1) {
            own.is_private |= self.is_at("private");
            if self.is_at("global") {
                own.scope = Scope::Global;
            } else if self.is_at_any(ACCESS) {
                own.scope = Scope::Attribute;
            }
            self.advance();
        }
        self.at += self.type_before_name();
        loop {
            if self.skip_any(&["self .", "this ."]) {
                own.scope = Scope::Attribute;
            }
            own.variables.push((self.name()?, self.initial_value(is_basic)?));
            if !self.skip(",") {
                return Ok(own);
            }
        }
    }

    /// Reads what follows a variable's name: any sizes, type and value.
    fn initial_value(&mut self, is_basic: bool) -> Parsed<Option<Expression>> {
        let mut value = self.sizes(is_basic)?;
        if self.skip_any(&[":", "as", "of"]) {
            if self.is_at("new") {
                return self.expression().map(Some);
            }
            if self.skip("array") {
                value = self.sizes(false)?.or(value);
                self.skip("of");
            }
            self.at += self.type_length(0);
        }
        match self.skip_any(&["=", "<-"]) {
            true if value.is_some() && !self.is_at_any(&["[", "{"]) => {
                Err(self.error("this both makes an array and gives it one value"))
            }
            true => self.expression().map(Some),
            false => Ok(value),
        }
    }

    /// `[5]`, `[8, 8]` or `[0:9]`. Basic's `(9)` gives the last index.
    fn sizes(&mut self, is_basic: bool) -> Parsed<Option<Expression>> {
        let mut sizes = Vec::new();
        let count = |last| Expression::binary(Operator::Add, last, Expression::number(1));
        while self.is_at("[") || (is_basic && self.is_at("(")) {
            let close = if self.is_at("[") { "]" } else { ")" };
            self.advance();
            sizes.extend(self.items(close, |parser| {
                let first = parser.expression()?;
                Ok(match parser.skip_any(&[":", ". .", "to"]) {
                    true => count(parser.expression()?),
                    false if close == ")" => count(first),
                    false => first,
                })
            })?);
        }
        Ok((!sizes.is_empty()).then_some(Expression::Array(sizes)))
    }

    /// How many tokens a type such as `int[]` or `List<Prize>` has, if one starts `from` tokens ahead.
    pub(super) fn type_length(&self, from: usize) -> usize {
        if !self.is_word(from) {
            return 0;
        }
        let mut end = from + 1;
        for (open, close) in [("<", ">"), ("[", "]"), ("[", "]")] {
            let is_inside = |at: &usize| self.is_word(*at) || self.peek(*at) == ",";
            let last = (end + 1..).find(|at| !is_inside(at)).unwrap_or(end);
            if self.peek(end) == open && self.peek(last) == close {
                end = last + 1;
            }
        }
        end - from
    }

    /// The length of the type in `int total`, or 0 if there is no such type here.
    pub(super) fn type_before_name(&self) -> usize {
        let length = self.type_length(0);
        let after = self.peek(length + 1);
        let is_a_name = self.is_word(length)
            && !["as", "of", "becomes", "is", "then", "else", "equals", "gets"]
                .contains(&self.peek(length))
            && (self.ends_statement(length + 1)
                || ["=", "<-", ",", "(", "[", "."].contains(&after));
        // In `print total` and other such lines, the first word is a verb.
        let is_a_type = self.is_at_any(TYPES)
            || (self.peek(length + 2) == "new" && self.peek(length + 3) == self.peek(0))
            || self.source[self.token().start..].starts_with(char::is_uppercase)
                && self.source[self.token().start..self.token().end].contains(char::is_lowercase);
        if is_a_name && is_a_type && !self.is_at_any(NOT_TYPES) { length } else { 0 }
    }

    /// Reads the parameters up to their closing bracket. `self` is not one of them.
    pub(super) fn parameters(&mut self) -> Parsed<Vec<Parameter>> {
        let mut all = Vec::new();
        while !self.skip(")") {
            all.push(self.parameter()?);
            if !self.is_at(")") {
                self.expect(&[",", ";"])?;
            }
        }
        all.retain(|own| !own.name.is("self") && !own.name.is("this"));
        Ok(all)
    }

    fn parameter(&mut self) -> Parsed<Parameter> {
        let (mut passing, mut names, mut brackets) = (Passing::Unstated, Vec::new(), 0_usize);
        let mut before_colon = None;
        while brackets > 0 || !self.is_at_any(&[",", ";", ")", "=", "<-"]) {
            match self.peek(0) {
                "byref" => passing = Passing::ByReference,
                "ref" | "var" if self.is_word(1) => passing = Passing::ByReference,
                "byval" | "byvalue" => passing = Passing::ByValue,
                ":" | "as" => before_colon = before_colon.or(Some(names.len())),
                "[" | "<" => brackets += 1,
                "]" | ">" => brackets = brackets.saturating_sub(1),
                "&" | "*" | "." => {}
                _ if brackets > 0 && self.token().kind != Kind::End => {}
                _ => {
                    names.push(self.name()?);
                    continue;
                }
            }
            self.advance();
        }
        // The name comes last, or just before the colon, unless that word is plainly the type.
        let (before, after) = names.split_at(before_colon.unwrap_or(names.len()));
        let is_no_type = |name: &&Name| !TYPES.contains(&&*name.key);
        let plain = before.iter().rev().chain(after.iter().take(1)).find(is_no_type);
        let name = plain.or(before.last()).cloned().ok_or_else(|| self.expected("a parameter"))?;
        let default = self.skip_any(&["=", "<-"]).then(|| self.expression()).transpose()?;
        Ok(Parameter { name, passing, default })
    }
}
