//! The functions and records that a student must write, from a manifest's `signatures`.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Type;
use super::syntax::Reader;
use super::types::Record;
use super::value::commas;
use crate::base::text::words::{self, plain};

type Parameters = Vec<(String, Type)>;

#[derive(Clone, Default)]
pub struct Interface {
    pub functions: Vec<Arc<Signature>>,
    pub records: Vec<Arc<Record>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub kind: Kind,
    /// The class of a constructor or a method.
    pub owner: Option<String>,
    /// For a constructor, the name of its class.
    pub name: String,
    pub parameters: Parameters,
    /// The index of the `mut` parameter, whose final value counts as the result.
    pub changes: Option<usize>,
    /// Whether it has a `mut` parameter and returns something too. The result is then the pair.
    pub returns_too: bool,
    /// Whether it is a variable at the top level, which is read instead of called.
    pub is_variable: bool,
    /// Whether what it prints counts as its result.
    pub prints: bool,
    pub result: Option<Type>,
    pub may_fail: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Function,
    Constructor,
    Method,
    /// The whole program, from its standard input to its standard output.
    Program,
}

impl Interface {
    pub fn declare(&mut self, line: &str) -> Result<(), String> {
        let mut reader = Reader::new(line);
        if reader.skip_word("record") {
            let name = reader.name()?;
            let (fields, _) = self.parameters(&mut reader)?;
            self.records.push(Arc::new(Record { name, fields }));
            return reader.end();
        }
        let signature = self.signature(&mut reader)?;
        reader.end()?;
        if self.functions.iter().any(|other| plain(&other.key()) == plain(&signature.key())) {
            return Err(format!("`{}` is declared twice. Keep one, or rename it.", signature.name));
        }
        self.functions.push(Arc::new(signature));
        Ok(())
    }

    pub fn program(&self) -> Option<&Arc<Signature>> {
        self.functions.iter().find(|function| function.kind == Kind::Program)
    }

    /// Looks up `name`, preferring a method of the class `object` to a function of the same name.
    pub fn find(&self, name: &str, object: Option<&str>) -> Result<&Arc<Signature>, String> {
        let mut named: Vec<_> =
            self.functions.iter().filter(|f| plain(&f.name) == plain(name)).collect();
        named.sort_by_key(|f| (f.kind != Kind::Method, f.name != name));
        let is_usable =
            |f: &&&Arc<Signature>| f.kind != Kind::Method || f.owner.as_deref() == object;
        if let Some(found) = named.iter().find(is_usable) {
            return Ok(found);
        }
        let names: Vec<&str> = self.functions.iter().map(|function| &*function.name).collect();
        Err(match named.first().and_then(|method| method.owner.as_ref()) {
            Some(owner) => {
                format!("`{name}` is a method. Make the object first, with `{owner}(…)`.")
            }
            None if names.is_empty() || name == "main" => {
                format!("`{name}` is not declared. Add it to `signatures`.")
            }
            None => {
                format!("the exercise has no `{name}` to call. {}", words::suggestion(name, &names))
            }
        })
    }

    fn signature(&self, reader: &mut Reader) -> Result<Signature, String> {
        let first = reader.name()?;
        if first == "main" {
            let fix = "`main` is the whole program, so write just \"main\".";
            return reader.is_at_end().then(Signature::program).ok_or(fix.into());
        }
        if ["fn", "def", "pub", "public", "static"].contains(&&*first) {
            return Err(format!("leave out `{first}`, and write it as `name(x: int) -> int`."));
        }
        let (kind, owner, name) = match reader.skip(".") || reader.skip("::") {
            true => (Kind::Method, Some(first), reader.name()?),
            false if reader.skip(":") => {
                let result = Some(Type::read(reader, &self.records)?);
                return Ok(Signature {
                    is_variable: true,
                    result,
                    ..Signature::function(first, Vec::new())
                });
            }
            false if first.starts_with(char::is_uppercase) => {
                (Kind::Constructor, Some(first.clone()), first)
            }
            false => (Kind::Function, None, first),
        };
        if let Some(owner) = owner.as_ref().filter(|_| kind == Kind::Method)
            && self.functions.iter().all(|function| function.name != *owner)
        {
            return Err(format!(
                "`{owner}` has no constructor. Declare `{owner}(…)` above this, \
                 or write a static method as plain `{name}(…)`."
            ));
        }
        let (parameters, changes) = self.parameters(reader)?;
        let returns = reader.skip("->").then(|| Type::read(reader, &self.records)).transpose()?;
        let prints = reader.skip_word("prints");
        let has_another = changes.is_some() || kind == Kind::Constructor;
        if returns.is_some() && kind == Kind::Constructor {
            return Err(format!("`{name}` has its result already. Leave out the `->`."));
        } else if prints && (has_another || returns.is_some()) {
            return Err(format!("`{name}` has its result already. Leave out `prints`."));
        }
        let may_fail = reader.skip_word("or");
        if may_fail {
            reader.expect("error")?;
        }
        let changed = changes.map(|index| parameters[index].1.clone());
        let returns_too = returns.is_some() && changed.is_some();
        let result = match (returns, changed) {
            (Some(returned), Some(changed)) => Some(Type::Tuple(vec![returned, changed])),
            (returns, changed) => returns.or(prints.then_some(Type::Text)).or(changed),
        };
        let plain = Signature::function(name, parameters);
        Ok(Signature { kind, owner, changes, returns_too, prints, result, may_fail, ..plain })
    }

    fn parameters(&self, reader: &mut Reader) -> Result<(Parameters, Option<usize>), String> {
        reader.expect("(")?;
        let parameters = reader.items(")", |reader| {
            let is_changed = reader.skip_word("mut");
            let name = reader.name()?;
            if !reader.skip(":") {
                return Err(format!("`{name}` has no type. Write each parameter as `name: type`."));
            }
            Ok((is_changed, (name, Type::read(reader, &self.records)?)))
        })?;
        if parameters.iter().filter(|(is_changed, _)| *is_changed).count() > 1 {
            return Err("only one parameter can be `mut`. Return the others.".into());
        }
        let changes = parameters.iter().position(|(is_changed, _)| *is_changed);
        Ok((parameters.into_iter().map(|(_, parameter)| parameter).collect(), changes))
    }
}

impl Signature {
    /// A function with no result.
    pub fn function(name: String, parameters: Parameters) -> Self {
        Self {
            kind: Kind::Function,
            owner: None,
            name,
            parameters,
            changes: None,
            returns_too: false,
            is_variable: false,
            prints: false,
            result: None,
            may_fail: false,
        }
    }

    fn program() -> Self {
        let main = Self::function("main".into(), vec![("input".into(), Type::Text)]);
        Self { kind: Kind::Program, prints: true, result: Some(Type::Text), ..main }
    }

    /// The Rust-style name, such as `Queue::new`, which checks and `[language.ID.names]` use.
    pub fn key(&self) -> String {
        match (&self.owner, self.kind) {
            (Some(owner), Kind::Constructor) => format!("{owner}::new"),
            (Some(owner), _) => format!("{owner}::{}", self.name),
            (None, _) => self.name.clone(),
        }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(kind) = self.result.as_ref().filter(|_| self.is_variable) {
            return write!(f, "{}: {kind}", self.name);
        }
        if let Some(owner) = self.owner.as_ref().filter(|_| self.kind == Kind::Method) {
            write!(f, "{owner}.")?;
        }
        let parameters = self.parameters.iter().enumerate().map(|(index, (name, kind))| {
            format!("{}{name}: {kind}", if self.changes == Some(index) { "mut " } else { "" })
        });
        write!(f, "{}({})", self.name, commas(parameters))?;
        let returned = match &self.result {
            Some(Type::Tuple(both)) if self.returns_too => both.first(),
            result => result.as_ref().filter(|_| self.changes.is_none()),
        };
        if let Some(result) = returned {
            match self.prints && self.kind != Kind::Program {
                true => f.write_str(" prints")?,
                false => write!(f, " -> {result}")?,
            }
        }
        f.write_str(if self.may_fail { " or error" } else { "" })
    }
}
