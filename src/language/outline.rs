//! The functions of a submission and what each one uses, whatever the language.

use tree_sitter::Node;

use super::select::closure;
use super::tree::{Tree, descendants, line_of};
use crate::base::text::words::plain;
use crate::model::exercise::Construct;

type Test<'a> = &'a dyn Fn(&Function) -> bool;

#[derive(Default)]
pub struct Outline {
    pub functions: Vec<Function>,
    /// Fields, globals and imports, each with the names that its type and initial value use. A
    /// class's bases are an entry with an empty name.
    pub values: Vec<Function>,
    /// The fields that are neither private nor constants, in a language that has `private`.
    pub open_fields: Vec<Field>,
    /// Each class, with a type that it extends or implements.
    pub supertypes: Vec<(String, String)>,
    /// The classes that the starter gives complete, which are not read.
    pub supplied: Vec<String>,
}

pub struct Field {
    pub owner: String,
    pub name: String,
    /// "Main.java:12".
    pub place: String,
}

#[derive(Default)]
pub struct Function {
    pub name: String,
    /// The type that it belongs to.
    pub owner: Option<String>,
    pub module: String,
    /// Whether it is called on a value, as `value.name()`.
    pub is_method: bool,
    pub is_public: bool,
    /// For a value: whether it may be called as a function is.
    pub is_alias: bool,
    /// The types that it takes, where they tell overloads apart.
    pub parameters: Option<Vec<String>>,
    /// Whether checks call another function of the same name.
    pub is_other_overload: bool,
    pub file: String,
    pub line: usize,
    pub text: String,
    pub uses: Vec<Use>,
    pub loops: Vec<Construct>,
}

/// A name in a function's body. Comments and strings hold none.
#[derive(Clone)]
pub struct Use {
    pub name: String,
    pub how: How,
    /// The type of each argument, as far as the source shows it.
    pub arguments: Option<Vec<Option<String>>>,
    pub line: usize,
}

#[derive(Clone, PartialEq)]
pub enum How {
    /// `name()`
    Called,
    /// `value.name()`
    Method,
    /// `Qualifier::name`
    Qualified(String),
    Mentioned,
    /// `value.name`
    Field,
    /// A call that is known to be to the library, whatever the student has of that name.
    Foreign,
}

impl Function {
    /// A field, a global or an import that `node` defines. The language fills in what it uses.
    pub fn value(name: &str, owner: Option<&str>, file: &str, node: Node) -> Self {
        let (name, owner) = (name.to_owned(), owner.map(str::to_owned));
        Self { name, owner, file: file.to_owned(), line: line_of(node), ..Self::default() }
    }

    /// Adds the text and the loops of the function's `definition`. Loops are found by their
    /// keywords, so one in a comprehension or a macro counts.
    pub fn defined_by(self, tree: &Tree, definition: Node) -> Self {
        let body = definition.child_by_field_name("body").unwrap_or(definition);
        let loops = descendants(body).filter_map(|token| match token.kind() {
            "for" => Some(Construct::ForLoop),
            "while" => Some(Construct::WhileLoop),
            "loop" => Some(Construct::Loop),
            _ => None,
        });
        Self { text: tree.unindented(definition), loops: loops.collect(), ..self }
    }
}

impl Use {
    pub fn new(name: &str, how: How, line: usize) -> Self {
        Self { name: name.to_owned(), how, arguments: None, line }
    }
}

impl Outline {
    /// Flags the overloads that checks do not call. They call the one that matches the starter's.
    pub fn with_overloads_of(mut self, starter: impl FnOnce() -> Self) -> Self {
        let key = |own: &Function| (own.name.clone(), own.parameters.clone());
        if self.functions.iter().all(|own| own.parameters.is_none()) {
            return self;
        }
        let (wanted, own): (Vec<_>, Vec<_>) = (
            starter().functions.iter().map(key).collect(),
            self.functions.iter().map(|f| (f.owner.clone(), key(f))).collect(),
        );
        for function in self.functions.iter_mut().filter(|own| !wanted.contains(&key(own))) {
            function.is_other_overload = own.iter().any(|(owner, other)| {
                *owner == function.owner && other.0 == function.name && wanted.contains(other)
            });
        }
        self
    }

    /// Like [`Self::reachable`], with the fields, globals and base classes that they lean on.
    pub fn reachable_with_values(&self, name: &str) -> Vec<&Function> {
        closure(self.named(name), is_same, |user| {
            let named = |own: &&Function| {
                user.uses.iter().any(|used| match used.how {
                    How::Field => used.name == own.name && own.owner.is_some(),
                    How::Foreign | How::Method => false,
                    _ if own.name.is_empty() => own.owner.as_ref() == Some(&used.name),
                    _ => used.name == own.name && own.owner.is_none(),
                })
            };
            let is_base = |own: &&Function| own.name.is_empty() && own.owner == user.owner;
            let values = self.values.iter().filter(|own| named(own) || is_base(own));
            self.callees(user).into_iter().chain(values).collect()
        })
    }

    /// The functions named `name`, `Type::name` or `Type.name`, followed by all that they can call.
    pub fn reachable(&self, name: &str) -> Vec<&Function> {
        self.with_callees(self.named(name), &|_| true)
    }

    /// Like [`Self::reachable`], but only through functions that are not in `other`.
    pub fn reachable_outside(&self, name: &str, other: &Self) -> Vec<&Function> {
        let is_new = |own: &Function| {
            other.functions.iter().all(|f| (&f.owner, &f.name) != (&own.owner, &own.name))
        };
        self.with_callees(self.named(name), &is_new)
    }

    /// The functions with exactly this name; failing that, aliases or other spellings of it.
    pub fn named(&self, name: &str) -> Vec<&Function> {
        let parted = name.rsplit_once("::").or(name.rsplit_once('.'));
        let (owner, name) = parted.map_or((None, name), |(owner, name)| (Some(plain(owner)), name));
        let is_owned = |f: &Function| owner.is_none() || f.owner.as_deref().map(plain) == owner;
        let is_respelt = |f: &Function| !f.name.starts_with('_') && plain(&f.name) == plain(name);
        let tries: [(&[Function], Test); 4] = [
            (&self.functions, &|f| f.name == name && f.owner.is_some() == owner.is_some()),
            (&self.values, &|f| {
                f.is_alias && f.name == name && f.owner.is_some() == owner.is_some()
            }),
            (&self.functions, &|f| f.name == name),
            (&self.functions, &is_respelt),
        ];
        let mut found = tries.into_iter().map(|(all, fits)| {
            all.iter()
                .filter(|f| fits(f) && is_owned(f) && !f.is_other_overload)
                .collect::<Vec<_>>()
        });
        found.find(|found| !found.is_empty()).unwrap_or_default()
    }

    pub fn is_recursive(&self, function: &Function) -> bool {
        self.with_callees(self.callees(function), &|_| true)
            .iter()
            .any(|own| is_same(own, &function))
    }

    /// Whether `used` is something of the library's, and not the student's own of that name.
    pub fn is_foreign(&self, used: &Use) -> bool {
        let mut functions = self.functions.iter();
        match used.how {
            How::Foreign => true,
            How::Field => false,
            How::Method => !functions.any(|f| f.is_method && f.name == used.name),
            // `<[T]>::sort`
            How::Qualified(ref owner) if owner == ">" => true,
            _ if used.name.starts_with(char::is_uppercase) => {
                !functions.any(|f| f.owner.as_ref() == Some(&used.name))
            }
            How::Qualified(_) => !functions.any(|f| f.name == used.name),
            _ => false,
        }
    }

    fn with_callees<'a>(
        &'a self,
        start: Vec<&'a Function>,
        is_followed: Test,
    ) -> Vec<&'a Function> {
        closure(start, is_same, |caller| {
            self.callees(caller).into_iter().filter(|callee| is_followed(callee)).collect()
        })
    }

    fn callees(&self, caller: &Function) -> Vec<&Function> {
        caller.uses.iter().flat_map(|used| self.resolve(caller, used)).collect()
    }

    /// The functions that `used` may refer to. Without types there may be several; the nearest win.
    fn resolve(&self, caller: &Function, used: &Use) -> Vec<&Function> {
        let named = |fits: Test| -> Vec<&Function> {
            let aliases = self.values.iter().filter(|f| !std::ptr::eq(*f, caller) && f.is_alias);
            let all = self.functions.iter().chain(aliases);
            best_overloads(all.filter(|f| f.name == used.name && fits(f)).collect(), used)
        };
        let free_in = |module: &str| match named(&|f| f.owner.is_none() && f.module == module) {
            near if near.is_empty() => named(&|f| f.owner.is_none()),
            near => near,
        };
        match &used.how {
            How::Mentioned | How::Field | How::Foreign => Vec::new(),
            How::Method => named(&|f| f.is_method),
            How::Called => free_in(&caller.module),
            How::Qualified(owner) if owner == "Self" => match named(&|f| f.owner == caller.owner) {
                inherited if inherited.is_empty() => named(&|f| f.is_method),
                own => own,
            },
            How::Qualified(owner) if owner.starts_with(char::is_uppercase) => {
                named(&|f| f.owner.as_ref() == Some(owner))
            }
            How::Qualified(module) => free_in(module),
        }
    }
}

/// Keeps the overloads that match the call's number of arguments, and its types too if any does.
fn best_overloads<'a>(mut functions: Vec<&'a Function>, call: &Use) -> Vec<&'a Function> {
    let Some(arguments) = &call.arguments else { return functions };
    functions.retain(|f| f.parameters.as_ref().is_none_or(|own| own.len() == arguments.len()));
    let fits = |f: &&Function| {
        let mut pairs = f.parameters.iter().flatten().zip(arguments);
        pairs.all(|(taken, given)| given.as_ref().is_none_or(|given| given == taken))
    };
    if functions.iter().any(fits) {
        functions.retain(fits);
    }
    functions
}

fn is_same(one: &&Function, other: &&Function) -> bool {
    std::ptr::eq(*one, *other)
}
