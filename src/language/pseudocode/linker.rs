//! Putting files together as one program.
//!
//! A class may be spread over several files, as when an exam paper supplies it and an answer adds one
//! method. Where two files define the same thing, the earlier one wins.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::parser::{self, Reading};
use super::syntax::{Attribute, Block, CONSTRUCTOR, Class, File, Function, Name};
use crate::base::files;

/// What the driver is sent.
#[derive(Clone, Serialize, Deserialize)]
pub struct Code {
    pub files: Vec<Source>,
    /// The classes that checks use. A file that is named after one may leave out the class's heading.
    pub classes: Vec<String>,
    pub reading: Reading,
    pub most_output_bytes: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Source {
    pub path: String,
    pub text: String,
    /// An adapter may use private attributes, and its functions are kept apart from the student's.
    pub is_adapter: bool,
}

#[derive(Default)]
pub struct Linked {
    pub files: Vec<LinkedFile>,
    classes: Vec<LinkedClass>,
    functions: Vec<Rc<Routine>>,
}

pub struct LinkedFile {
    pub path: String,
    pub is_adapter: bool,
    pub statements: Block,
    /// How many syntax errors the files before it have.
    pub earlier_errors: usize,
}

pub struct LinkedClass {
    pub name: Name,
    base: Option<Name>,
    pub attributes: Vec<Attribute>,
    pub methods: Vec<Rc<Routine>>,
}

/// A function or a method, and where it is.
pub struct Routine {
    pub function: Function,
    pub file: usize,
    pub class: Option<Name>,
}

pub fn link(code: &Code) -> Linked {
    let (mut linked, mut earlier_errors) = (Linked::default(), 0);
    for (index, source) in code.files.iter().enumerate() {
        let mut file = parser::parse(&source.text, code.reading);
        put_in_classes(&mut file, implied_class(&source.path, &code.classes));
        let routine = |function, class| Rc::new(Routine { function, file: index, class });
        linked.functions.extend(file.functions.into_iter().map(|own| routine(own, None)));
        for Class { name, base, attributes, methods } in file.classes {
            let class = linked.class_to_fill(&name);
            class.base = class.base.take().or(base);
            class.methods.extend(methods.into_iter().map(|own| routine(own, Some(name.clone()))));
            for attribute in attributes {
                if class.attributes.iter().all(|own| own.name != attribute.name) {
                    class.attributes.push(attribute);
                }
            }
        }
        let (path, is_adapter) = (source.path.clone(), source.is_adapter);
        linked.files.push(LinkedFile {
            path,
            is_adapter,
            statements: file.statements,
            earlier_errors,
        });
        earlier_errors += file.errors.len();
    }
    linked
}

fn implied_class(path: &str, classes: &[String]) -> Option<Name> {
    let stem = files::name_of(path).split('.').next()?;
    classes.iter().find(|class| *class == stem).map(|class| Name::new(class))
}

/// Moves each method that is written outside its class into it.
fn put_in_classes(file: &mut File, implied: Option<Name>) {
    let mut free = Vec::new();
    for mut function in std::mem::take(&mut file.functions) {
        // Pascal's names for classes start with a T.
        let owner = function.owner.clone().filter(|own| {
            implied.as_ref().is_none_or(|class| own.key.strip_prefix('t') != Some(&class.key))
        });
        let Some(name) = owner.or(implied.clone()) else {
            free.push(function);
            continue;
        };
        if function.name == name {
            function.name = Name::new(CONSTRUCTOR);
        }
        file.classes.push(Class {
            name,
            base: None,
            attributes: Vec::new(),
            methods: vec![function],
        });
    }
    file.functions = free;
    let attributes = std::mem::take(&mut file.attributes);
    file.classes.extend(implied.map(|name| Class {
        name,
        base: None,
        attributes,
        methods: Vec::new(),
    }));
}

impl Linked {
    fn class_to_fill(&mut self, name: &Name) -> &mut LinkedClass {
        let index = self.classes.iter().position(|own| own.name == *name).unwrap_or_else(|| {
            let name = name.clone();
            self.classes.push(LinkedClass {
                name,
                base: None,
                attributes: Vec::new(),
                methods: Vec::new(),
            });
            self.classes.len() - 1
        });
        &mut self.classes[index]
    }

    pub fn class(&self, name: &Name) -> Option<&LinkedClass> {
        self.classes.iter().find(|own| own.name == *name)
    }

    /// The class, and then those that it inherits from. It ends even if they form a circle.
    pub fn ancestry(&self, name: &Name) -> impl Iterator<Item = &LinkedClass> + use<'_> {
        let all = std::iter::successors(self.class(name), |own| self.class(own.base.as_ref()?));
        all.take(self.classes.len())
    }

    pub fn method(&self, class: &Name, name: &Name, arguments: usize) -> Option<Rc<Routine>> {
        self.ancestry(class).find_map(|own| best(own.methods.iter(), name, arguments))
    }

    pub fn function(
        &self,
        name: &Name,
        arguments: usize,
        is_adapters: bool,
    ) -> Option<Rc<Routine>> {
        let visible =
            self.functions.iter().filter(|own| self.files[own.file].is_adapter == is_adapters);
        best(visible, name, arguments)
    }

    pub fn own_methods(&self) -> impl Iterator<Item = &Rc<Routine>> {
        self.classes
            .iter()
            .flat_map(|class| &class.methods)
            .filter(|own| !self.files[own.file].is_adapter)
    }

    /// The functions of the first file, which is the student's main one.
    pub fn own_functions(&self) -> impl Iterator<Item = &Rc<Routine>> {
        self.functions.iter().filter(|own| own.file == 0)
    }
}

/// Of the overloads in the first file that has `name`, the last one that takes so many arguments.
fn best<'a>(
    all: impl Iterator<Item = &'a Rc<Routine>> + Clone,
    name: &Name,
    arguments: usize,
) -> Option<Rc<Routine>> {
    let named = all.filter(|own| own.function.name == *name);
    let first = named.clone().next()?;
    let fitting = named.filter(|own| own.file == first.file && own.function.takes(arguments));
    Some(fitting.last().unwrap_or(first).clone())
}
