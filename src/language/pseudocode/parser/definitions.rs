//! A file's classes and functions, and going on after an error.

use std::mem;

use super::blocks::{Closer, Closing, Shape};
use super::declarations::ACCESS;
use super::{Kind, Parsed, Parser, Token};
use crate::language::pseudocode::syntax::{
    Action, Block, CONSTRUCTOR, Class, Expression, File, Function, Name, Statement, SyntaxError,
};

const MODIFIERS: &[&str] =
    &["public", "private", "protected", "static", "override", "virtual", "pub", "final"];
#[rustfmt::skip]
const FUNCTION_WORDS: &[&str] = &[
    "function", "procedure", "sub", "subroutine", "subprogram", "method", "def", "define", "func",
    "fn", "proc", "algorithm", "constructor",
];
const CONSTRUCTOR_NAMES: &[&str] =
    &["new", "constructor", "construct", "init", "initialize", "initialise"];
/// Once this many lines cannot be read, the rest of the file is not tried.
const MOST_ERRORS: usize = 20;

impl Parser<'_> {
    pub(super) fn file(mut self) -> File {
        let mut file = File::default();
        while self.has_more(&file.errors) {
            let opener = self.token().clone();
            let outcome = if self.is_at_class() {
                self.class(&mut file.errors).map(|class| file.classes.push(class))
            } else if let Ok(heading) = self.attempt(|parser| parser.heading(false)) {
                file.functions.push(self.function(heading, &opener, &mut file.errors));
                Ok(())
            } else if self.is_at_any(ACCESS) {
                self.attribute_line().map(|own| file.attributes.extend(own.into_attributes()))
            } else if self.is_at_wrapper() {
                self.skip_rest_of_line();
                Ok(())
            } else {
                self.in_any_style(Self::top_level_statement).map(|own| file.statements.extend(own))
            };
            if let Err(error) = outcome {
                file.statements.extend(self.recover_outside(error, &opener, &mut file.errors));
            }
        }
        file
    }

    fn has_more(&mut self, errors: &[SyntaxError]) -> bool {
        self.skip_separators();
        self.token().kind != Kind::End && errors.len() < MOST_ERRORS
    }

    /// Whether the line is just a word that some put around a whole program.
    fn is_at_wrapper(&self) -> bool {
        self.is_at_any(&["begin", "start", "end", "stop"]) && self.ends_statement(1)
    }

    fn top_level_statement(&mut self) -> Parsed<Block> {
        if self.is_at_block_end() {
            return Err(self
                .attempt(|own| own.heading(true))
                .err()
                .filter(|_| self.is_at_definition())
                .unwrap_or_else(|| self.error("there is nothing here for this to go with")));
        }
        let statement = self.statement()?;
        self.skip_separators();
        // A closing word that is left over shows that the blocks were not meant as they were read.
        let is_left_over =
            matches!(self.closer(), Some((Closer::If, _))) && self.closing == Closing::Words;
        if is_left_over {
            Err(self.error("there is no `if` for this to close"))
        } else {
            Ok(statement)
        }
    }

    fn modifiers(&self) -> usize {
        (0..).take_while(|count| MODIFIERS.contains(&self.peek(*count))).count()
    }

    fn is_at_class(&self) -> bool {
        let start = self.modifiers();
        self.peek(start) == "class" && self.is_word(start + 1)
    }

    /// Whether a class or a function plainly starts here, and so no block can go on.
    pub(super) fn is_at_definition(&self) -> bool {
        let start = self.modifiers();
        let has_word = FUNCTION_WORDS.contains(&self.peek(start))
            && (self.is_word(start + 1) || self.peek(start) == "constructor");
        let has_brackets = (1..=2).any(|count| self.peek(start + count) == "(");
        self.is_at_class() || has_word || (start > 0 && has_brackets)
    }

    fn attribute_line(&mut self) -> Parsed<super::declarations::Declaration> {
        self.attempt(|parser| {
            parser.variables().and_then(|own| parser.end_of_statement().map(|()| own))
        })
    }

    fn class(&mut self, errors: &mut Vec<SyntaxError>) -> Parsed<Class> {
        let opener = self.token().clone();
        self.at += self.modifiers() + 1;
        let (name, mut base) = (self.name()?, None);
        self.skip("( )");
        if self.skip_over_lines(&["inherits from", "inherits", "extends"])
            || (self.is_word(1) && self.skip_any(&["(", ":"]))
        {
            base = Some(self.name()?).filter(|base| !base.is("object"));
            self.skip(")");
        }
        self.skip(":");
        let has_braces = self.skip_over_lines(&["{"]);
        self.skip_separators();
        let is_open = !has_braces && !self.has_closer(Closer::Class, Self::is_at_class);
        let ends_by_indentation = is_open && !self.is_outside(&opener);
        let mut class = Class { name, base, attributes: Vec::new(), methods: Vec::new() };
        while self.has_more(errors) && !self.is_at_class() {
            let first = self.token().clone();
            if let Some((Closer::Class | Closer::Any | Closer::Function, length)) = self.closer() {
                self.at += length;
                break;
            } else if self.skip("}")
                || (ends_by_indentation && self.is_outside(&opener))
                || (is_open && !class.methods.is_empty() && !self.is_at_member())
            {
                break;
            } else if let Err(error) = self.member(&mut class, errors) {
                self.recover_outside(error, &first, errors);
            }
        }
        Ok(class)
    }

    /// Whether a closing word of this kind comes before the end, and before `is_too_far` holds.
    fn has_closer(&mut self, kind: Closer, is_too_far: fn(&Self) -> bool) -> bool {
        let start = self.at;
        let is_there = loop {
            match self.closer() {
                Some((own, _)) if own == kind => break true,
                _ if self.token().kind == Kind::End || (self.starts_line() && is_too_far(self)) => {
                    break false;
                }
                _ => self.advance(),
            }
        };
        self.at = start;
        is_there
    }

    /// Whether this is plainly more of a class that has no closing word, and not code that tries it out.
    fn is_at_member(&mut self) -> bool {
        let start = self.at;
        let is_member = self.is_at_any(ACCESS) || self.heading(false).is_ok();
        self.at = start;
        is_member
    }

    fn member(&mut self, class: &mut Class, errors: &mut Vec<SyntaxError>) -> Parsed<()> {
        let opener = self.token().clone();
        let is_a_label = self.is_at_any(&["private", "public", "attributes", "methods", "pass"]);
        if is_a_label && (self.peek(1) == ":" || self.ends_statement(1)) {
            self.advance();
            self.skip(":");
        } else if let Ok(mut heading) = self.attempt(|parser| parser.heading(true)) {
            if heading.name == class.name {
                heading.name = Name::new(CONSTRUCTOR);
            }
            class.methods.push(self.function(heading, &opener, errors));
        } else {
            class.attributes.extend(self.attribute_line()?.into_attributes());
        }
        Ok(())
    }

    /// The first line of a function, as one with no body yet.
    fn heading(&mut self, is_in_a_class: bool) -> Parsed<Function> {
        let (opener, start) = (self.token().clone(), self.at);
        let mut words = Vec::new();
        while self.is_at_any(MODIFIERS) || (self.is_at_any(FUNCTION_WORDS) && self.is_word(1)) {
            words.push(self.peek(0).to_owned());
            self.advance();
        }
        let has = |word: &str| words.iter().any(|own| own == word);
        let is_spelt_out = FUNCTION_WORDS.iter().any(|word| has(word));
        let is_new = self.is_word(1) && self.skip("new");
        self.at += match self.type_length(0) {
            length if self.at > start && self.is_word(length) && self.peek(length + 1) == "(" => {
                length
            }
            _ if is_spelt_out => 0,
            _ => self.type_before_name(),
        };
        let is_plain_call = self.at == start + usize::from(is_new) && !is_in_a_class;
        let (mut name, mut owner) = (self.name()?, None);
        let is_scoped = self.source[self.token().start..].starts_with("::");
        if (!is_plain_call || is_scoped) && self.skip(".") {
            owner = Some(mem::replace(&mut name, self.name()?));
        }
        let is_constructor =
            is_new || has("constructor") || CONSTRUCTOR_NAMES.contains(&&*name.key);
        let parameters = match self.skip("(") {
            true => self.parameters()?,
            false if is_spelt_out || name.is("constructor") => Vec::new(),
            false => return Err(self.expected("`(`")),
        };
        if self.skip_any(&["returns", "as", "->"])
            || (self.is_a_type_after_colon() && self.skip(":"))
        {
            self.at += self.type_length(0);
        }
        // With no word before it and nothing indented under it, only its closing word shows a heading.
        let is_closed =
            |own: &mut Self| start == 0 && own.has_closer(Closer::Function, Self::is_at_definition);
        if is_plain_call
            && !name.is("constructor")
            && !self.is_followed_by_a_body(&opener, &name)
            && !is_closed(self)
        {
            return Err(self.expected("a function"));
        }
        Ok(Function {
            name: if is_constructor { Name::new(CONSTRUCTOR) } else { name },
            owner,
            is_private: has("private"),
            is_procedure: has("procedure"),
            parameters,
            body: Block::new(),
            line: opener.line,
            bytes: opener.start..opener.end,
            uses: Vec::new(),
            loops: Vec::new(),
        })
    }

    fn is_a_type_after_colon(&self) -> bool {
        let after = 1 + self.type_length(1);
        after > 1 && (self.ends_statement(after) || ["{", ":", "=>"].contains(&self.peek(after)))
    }

    /// Whether `name(…)`, with no word before it, is a heading and not a call.
    fn is_followed_by_a_body(&self, opener: &Token, name: &Name) -> bool {
        let is_a_statement =
            ["if", "while", "for", "switch", "match", "print", "foreach", "select"];
        let next = usize::from(self.token().kind == Kind::LineEnd);
        !is_a_statement.contains(&&*name.key)
            && (["{", ":", "=>", "begin"].contains(&self.peek(next))
                || (next > 0
                    && self.ahead(1).kind != Kind::End
                    && self.ahead(1).indent > opener.indent))
    }

    /// Reads the body of `heading`. One that cannot be read gives its error when it is called.
    fn function(
        &mut self,
        heading: Function,
        opener: &Token,
        errors: &mut Vec<SyntaxError>,
    ) -> Function {
        (self.uses, self.loops) = (Vec::new(), Vec::new());
        let body = self.in_any_style(|parser| parser.function_body(opener));
        let body = body.unwrap_or_else(|error| vec![self.recover(error, opener, errors)]);
        let last = self.tokens[..self.at].iter().rfind(|own| own.kind != Kind::LineEnd);
        Function {
            body,
            bytes: opener.start..last.map_or(opener.end, |last| last.end),
            uses: mem::take(&mut self.uses),
            loops: mem::take(&mut self.loops),
            ..heading
        }
    }

    fn function_body(&mut self, opener: &Token) -> Parsed<Block> {
        let returning = |line, value| Statement { line, action: Action::Return(Some(value)) };
        if self.skip_any(&["=>", "="]) {
            return Ok(vec![returning(opener.line, self.expression()?)]);
        }
        self.skip_any(&[";", "is"]);
        let (mut body, shape) = self.body(opener)?;
        let (line, is_pascal) = (self.token().line, self.tokens[self.at - 1].value == "end");
        self.close(Closer::Function, opener, (&body, shape))?;
        let mut words = self.uses.iter();
        if shape == Shape::Bracketed
            && is_pascal
            && words.any(|own| own.name.eq_ignore_ascii_case("result"))
        {
            body.push(returning(line, Expression::Variable(Name::new("result"))));
        }
        Ok(body)
    }
}
