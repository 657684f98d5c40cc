//! The functions of a submission and what each one uses, whatever the language.

use crate::exercise::Construct;

#[derive(Default)]
pub struct Outline {
    pub functions: Vec<Function>,
}

pub struct Function {
    pub name: String,
    /// The type that it belongs to.
    pub owner: Option<String>,
    pub module: String,
    /// Whether it is called on a value, as `value.name()`.
    pub is_method: bool,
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
}

impl Outline {
    /// The functions called `name` or `Type::name`, and all that they lead to, those first.
    pub fn reachable(&self, name: &str) -> Vec<&Function> {
        let (owner, name) = name.rsplit_once("::").map_or((None, name), |(o, n)| (Some(o), n));
        let is_named =
            |f: &&Function| f.name == name && (owner.is_none() || f.owner.as_deref() == owner);
        self.closure(self.functions.iter().filter(is_named).collect())
    }

    pub fn is_recursive(&self, function: &Function) -> bool {
        holds(&self.closure(self.callees(function)), function)
    }

    /// Whether `used` is something of the library's, and not the student's own of that name.
    pub fn is_foreign(&self, used: &Use) -> bool {
        let mut functions = self.functions.iter();
        match used.how {
            How::Method => !functions.any(|f| f.is_method && f.name == used.name),
            // `<[T]>::sort`
            How::Qualified(ref owner) if owner == ">" => true,
            _ if used.name.starts_with(char::is_uppercase) => {
                !functions.any(|f| f.owner.as_ref() == Some(&used.name))
            }
            _ => false,
        }
    }

    fn closure<'a>(&'a self, mut found: Vec<&'a Function>) -> Vec<&'a Function> {
        let mut next = 0;
        while let Some(function) = found.get(next) {
            for callee in self.callees(function) {
                if !holds(&found, callee) {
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
            self.functions.iter().filter(|f| f.name == used.name && fits(f)).collect()
        };
        let free_in = |module: &str| match named(&|f| f.owner.is_none() && f.module == module) {
            near if near.is_empty() => named(&|f| f.owner.is_none()),
            near => near,
        };
        match &used.how {
            How::Mentioned => Vec::new(),
            How::Method => named(&|f| f.is_method),
            How::Called => free_in(&caller.module),
            How::Qualified(owner) if owner == "Self" => named(&|f| f.owner == caller.owner),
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
