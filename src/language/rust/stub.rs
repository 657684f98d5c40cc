//! The exercise's stub, which has every `impl` and method that a submission should have.

use super::syntax::Syntax;
use super::toolchain::DRIVER;
use crate::language::tree::replace_keeping_lines;
use crate::model::exercise::Exercise;

/// All its files as one text.
pub struct Stub {
    pub text: String,
    pub impls: Vec<String>,
    /// Whether it is a whole crate, whose names are all in scope where it is filled in.
    pub is_whole: bool,
}

impl Stub {
    pub fn of(exercise: &Exercise) -> Self {
        let files = exercise.stub("rust");
        let sources = files.iter().filter(|(path, _)| path.ends_with(".rs"));
        let text: String = sources.map(|(_, text)| text).collect();
        Self { impls: impl_names(&text), text, is_whole: !exercise.has_module() }
    }

    pub fn is_implemented_by(&self, text: &str) -> bool {
        impl_names(text).iter().any(|name| self.impls.contains(name))
    }

    /// The stub with a trap for each body.
    pub fn trapped(&self, diagnostic: usize) -> String {
        let mut text = self.text.clone();
        let methods =
            Syntax::parse(&self.text).trait_impls().into_iter().flat_map(|item| item.methods);
        for method in methods.rev() {
            replace_keeping_lines(&mut text, method.body, &trap(diagnostic));
        }
        text
    }

    /// The name and the signature, on one line, of each method of one `impl`.
    pub fn signatures(&self, name: &str) -> Vec<(String, String)> {
        let impls = Syntax::parse(&self.text).trait_impls().into_iter();
        let methods = impls.filter(|item| item.name == name).flat_map(|item| item.methods);
        methods
            .map(|m| (m.name, self.text[m.range.start..m.body.start].replace('\n', " ")))
            .collect()
    }

    /// The source of a module that re-exports the stub's imports, for its signatures to use.
    pub fn names(&self, module: &str) -> String {
        let syntax = Syntax::parse(&self.text);
        let lines = syntax.all(&["use_declaration"]).into_iter().filter(|_| !self.is_whole);
        let lines: String =
            lines.map(|line| format!("pub(crate) {}", syntax.text_of(line))).collect();
        format!("mod {module} {{ {lines} }}")
    }
}

/// A body that ends the program, and names the error that it stands for.
pub fn trap(diagnostic: usize) -> String {
    format!("{{ ::{DRIVER}::trap({diagnostic}) }}")
}

pub fn impl_names(text: &str) -> Vec<String> {
    Syntax::parse(text).trait_impls().into_iter().map(|item| item.name).collect()
}
