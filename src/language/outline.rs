//! The functions of a submission and what each one uses, whatever the language.

use crate::exercise::Construct;
use crate::text::words::plain;

#[derive(Default)]
pub struct Outline {
    pub functions: Vec<Function>,
    /// The fields that are neither private nor constants, in a language that has `private`.
    pub open_fields: Vec<Field>,
}

pub struct Field {
    pub owner: String,
    pub name: String,
    /// "Main.java:12".
    pub place: String,
}

pub struct Function {
    pub name: String,
    /// The type that it belongs to.
    pub owner: Option<String>,
    pub module: String,
    /// Whether it is called on a value, as `value.name()`.
    pub is_method: bool,
    pub is_public: bool,
    /// How many arguments it takes, where that tells overloads apart.
    pub arity: Option<usize>,
    pub file: String,
    pub line: usize,
    pub text: String,
    pub uses: Vec<Use>,
    pub loops: Vec<Construct>,
}

/// A name in a function's body. Comments and strings hold none.
pub struct Use {
    pub name: String,
    pub how: How,
    pub arity: Option<usize>,
    pub line: usize,
}

#[derive(PartialEq)]
pub enum How {
    /// `name()`
    Called,
    /// `value.name()`
    Method,
    /// `Qualifier::name`
    Qualified(String),
    Mentioned,
    /// A call that is known to be to the library, whatever the student has of that name.
    Foreign,
}

impl Outline {
    /// The functions called `name`, `Type::name` or `Type.name`, and all that they lead to, those first.
    pub fn reachable(&self, name: &str) -> Vec<&Function> {
        self.closure(self.named(name), |_| true)
    }

    /// Like [`Self::reachable`], but only through functions that are not in `other`.
    pub fn reachable_outside(&self, name: &str, other: &Self) -> Vec<&Function> {
        let is_new = |own: &Function| {
            other.functions.iter().all(|f| (&f.owner, &f.name) != (&own.owner, &own.name))
        };
        self.closure(self.named(name), is_new)
    }

    /// Underscores and capitals are free, as they are when a method is called.
    pub fn named(&self, name: &str) -> Vec<&Function> {
        let parted = name.rsplit_once("::").or(name.rsplit_once('.'));
        let (owner, name) = parted.map_or((None, name), |(owner, name)| (Some(plain(owner)), name));
        let is_named = |f: &&Function| {
            plain(&f.name) == plain(name)
                && (owner.is_none() || f.owner.as_deref().map(plain) == owner)
        };
        self.functions.iter().filter(is_named).collect()
    }

    pub fn is_recursive(&self, function: &Function) -> bool {
        holds(&self.closure(self.callees(function), |_| true), function)
    }

    /// Whether `used` is something of the library's, and not the student's own of that name.
    pub fn is_foreign(&self, used: &Use) -> bool {
        let mut functions = self.functions.iter();
        match used.how {
            How::Foreign => true,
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

    fn closure<'a>(
        &'a self,
        mut found: Vec<&'a Function>,
        is_followed: impl Fn(&Function) -> bool,
    ) -> Vec<&'a Function> {
        let mut next = 0;
        while let Some(function) = found.get(next) {
            for callee in self.callees(function) {
                if is_followed(callee) && !holds(&found, callee) {
                    found.push(callee);
                }
            }
            next += 1;
        }
        found
    }

    fn callees(&self, caller: &Function) -> Vec<&Function> {
        caller.uses.iter().flat_map(|used| self.resolve(caller, used)).collect()
    }

    /// There are no types here, so a name may stand for several functions. The nearest win.
    fn resolve(&self, caller: &Function, used: &Use) -> Vec<&Function> {
        let named = |fits: &dyn Fn(&Function) -> bool| -> Vec<&Function> {
            let takes_it = |f: &Function| f.arity.zip(used.arity).is_none_or(|(a, b)| a == b);
            self.functions
                .iter()
                .filter(|f| f.name == used.name && takes_it(f) && fits(f))
                .collect()
        };
        let free_in = |module: &str| match named(&|f| f.owner.is_none() && f.module == module) {
            near if near.is_empty() => named(&|f| f.owner.is_none()),
            near => near,
        };
        match &used.how {
            How::Mentioned | How::Foreign => Vec::new(),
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

fn holds(functions: &[&Function], function: &Function) -> bool {
    functions.iter().any(|other| std::ptr::eq(*other, function))
}
