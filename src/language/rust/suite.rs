//! Rust's own `#[test]`: in a crate for each file of `tests`, or inside the student's files.

use std::ops::Range;
use std::sync::Arc;

use tree_sitter::Node;

use super::build::with_traps;
use super::layout::{Layout, Target};
use super::libtest::{END, TestBinaries, TestBinary};
use super::modules::{declared_root, module_name, relative};
use super::repair::Repairer;
use super::syntax::{Syntax, preamble};
use super::toolchain::DRIVER;
use super::{ID, Rust, cargo, with_included};
use crate::base::error::Result;
use crate::base::files::{Files, folder_of, name_of};
use crate::language::testing::{self, Definition, Imported, Skip, TestFile, Testing};
use crate::language::tree::{children, enclosing, replace_keeping_lines};
use crate::language::{Job, Language, Launch, Program, Sources};
use crate::model::exercise::Exercise;

/// The folder, among an exercise's tests, for those that go inside the student's files.
const INLINE: &str = "src/";

impl Testing for Rust {
    fn read(&self, path: &str, text: &str) -> TestFile {
        let (syntax, mut file) =
            (Syntax::parse(if self.owns(path) { text } else { "" }), TestFile::default());
        let items = syntax.all(&[
            "function_item",
            "const_item",
            "static_item",
            "mod_item",
            "macro_definition",
        ]);
        for node in items
            .into_iter()
            .filter(|own| enclosing(*own, &["function_item", "impl_item", "trait_item"]).is_none())
        {
            let is_preamble =
                |own: &Node| own.kind() == "attribute_item" || own.kind().ends_with("comment");
            let definition =
                Definition::new(text, node, syntax.field(node, "name"), &["mod_item"], is_preamble);
            let skips = attributes(&syntax, node).filter(|(own, _)| own.starts_with("ignore"));
            file.skips.extend(skips.map(|(_, own)| Skip {
                annotation: own.byte_range(),
                covers: definition.range.clone(),
            }));
            if attributes(&syntax, node).any(|(own, _)| own == "test" || own.ends_with("::test")) {
                file.tests.push(definition);
            } else if attributes(&syntax, node).all(|(own, _)| !own.contains("allocator")) {
                file.helpers.push(definition);
            }
        }
        file
    }

    fn inline_tests(&self, path: &str, text: &str) -> Option<(String, String)> {
        let items = test_items(text);
        let (mut kept, mut end) = (text.to_owned(), text.len());
        for item in items.iter().rev().chain([&(0..0)]) {
            replace_keeping_lines(&mut kept, item.end..end, "");
            end = item.start;
        }
        let path = path.rsplit_once(INLINE).map_or(name_of(path), |(_, inside)| inside);
        (!items.is_empty()).then(|| (format!("{INLINE}{path}"), kept))
    }

    fn place(&self, _: [&str; 2], starter: &str, _: &Files) -> String {
        let is_a_program = Syntax::parse(starter).main_function().is_some();
        if is_a_program { "src/main.rs" } else { "src/lib.rs" }.into()
    }

    fn usual_folder(&self) -> &'static str {
        "tests/"
    }

    fn build(
        &self,
        exercise: &Exercise,
        sources: &Sources,
        tests: &Files,
        job: Job,
    ) -> Result<Program> {
        let mut layout = Layout::of_library(exercise, &with_included(sources), job)?;
        let mut own_files: Files =
            sources.files.iter().filter(|(path, _)| layout.is_students_module(path)).collect();
        for path in own_files.paths() {
            let text = made_safe_to_test(layout.files.get(path).unwrap_or_default());
            layout.files.insert(path, text);
        }
        let mut repairer = Repairer::new(exercise);
        let Some(library) = with_traps(exercise, &mut layout, &mut repairer, job)? else {
            return Ok(Program {
                diagnostics: repairer.repairs.diagnostics,
                ..Program::new(Launch::NotBuilt)
            });
        };
        let shown = tests.inside("tests/");
        let separate = tests.paths().filter(|path| is_a_crate(path)).map(|path| {
            let root = format!("tests/{path}");
            (layout.for_tests(&shown, &root, &library), vec![(path.to_owned(), String::new())])
        });
        let mut binaries = Vec::new();
        for (mut layout, files) in separate.chain(with_inline_tests(exercise, &layout, tests)?) {
            layout.append_to_root(&format!("#[test] fn {END}() {{ ::{DRIVER}::end_of_tests() }}"));
            let first_error = repairer.repairs.diagnostics.len();
            let path = with_traps(exercise, &mut layout, &mut repairer, job)?;
            let error = (first_error < repairer.repairs.diagnostics.len()).then_some(first_error);
            binaries.push(TestBinary { path, files, error });
        }
        own_files.extend(shown.iter().filter(|(path, _)| self.owns(path)));
        let launch = Launch::PerRequest(Arc::new(TestBinaries(binaries)));
        let mut program = Program {
            diagnostics: repairer.repairs.diagnostics,
            own_files,
            ..Program::new(launch)
        };
        let mut data = tests.clone();
        data.retain(|path, _| !self.owns(path));
        testing::add_data(&mut program, &data, "tests/");
        Ok(program)
    }

    fn import(&self, assignment: &mut Imported) -> Result<toml::Table> {
        Ok(cargo::binding_for(assignment))
    }
}

/// Cargo builds each file at the top of `tests` as a crate, and each folder's `main.rs`.
fn is_a_crate(path: &str) -> bool {
    let is_main = path.matches('/').count() == 1 && path.ends_with("/main.rs");
    path.ends_with(".rs") && !path.starts_with(INLINE) && (!path.contains('/') || is_main)
}

/// The files of one binary's tests, each with the start of its tests' names.
type TestFiles = Vec<(String, String)>;

/// The student's crate, with the tests for each of its files included at the end of that file.
fn with_inline_tests(
    exercise: &Exercise,
    library: &Layout,
    tests: &Files,
) -> Result<Option<(Layout, TestFiles)>> {
    let (mut layout, mut files, stub) = (library.clone(), TestFiles::new(), exercise.stub(ID));
    let root = declared_root(exercise, &stub)?.map(name_of);
    for (path, text) in tests.iter().filter(|(path, _)| path.starts_with(INLINE)) {
        let Some((_, text)) = Rust.inline_tests(path, text) else { continue };
        let is_root = root == Some(name_of(path)) || ["lib", "main"].contains(&&*module_name(path));
        let is_it =
            |own: &&str| library.is_students_module(own) && module_name(own) == module_name(path);
        let home = if is_root { Some(&*library.root) } else { library.files.paths().find(is_it) };
        let (Some(home), included) = (home, format!("tests/{path}")) else { continue };
        let code = layout.files.get(home).unwrap_or_default();
        layout
            .files
            .insert(home, format!("{code}\ninclude!({:?});", relative(&included, folder_of(home))));
        layout.files.insert(included, text);
        let module = path[INLINE.len()..]
            .trim_end_matches(".rs")
            .trim_end_matches("/mod")
            .replace('/', "::");
        files.push((path.to_owned(), if is_root { String::new() } else { module + "::" }));
    }
    layout.target = Target::Tests(None);
    // The longest start is tried first, so the root's comes last.
    files.sort_by_key(|(_, start)| std::cmp::Reverse(start.len()));
    Ok((!files.is_empty()).then_some((layout, files)))
}

/// The student's file without its own tests or assertion macros, and with any `eq` that accepts
/// everything made to fail the test.
fn made_safe_to_test(text: &str) -> String {
    let syntax = Syntax::parse(text);
    let mut edits: Vec<_> =
        test_items(text).into_iter().map(|range| (range, String::new())).collect();
    for node in syntax.all(&["macro_definition", "function_item"]) {
        let name = syntax.field(node, "name");
        if edits.iter().any(|(range, _)| range.contains(&node.start_byte())) {
            continue;
        } else if node.kind() == "macro_definition"
            && (name.starts_with("assert") || name == "panic")
        {
            edits.push((with_preamble(node), String::new()));
        } else if let Some((body, kind)) = always_equal(&syntax, node) {
            edits.push((
                body.byte_range(),
                format!("{{ ::{DRIVER}::equals_everything({kind:?}) }}"),
            ));
        }
    }
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut text = text.to_owned();
    edits.into_iter().for_each(|(range, with)| replace_keeping_lines(&mut text, range, &with));
    text
}

/// If `function` is a `PartialEq::eq` that just says `true`: its body and its type. That is honest
/// only between two values of a type that holds nothing.
fn always_equal<'a, 't>(syntax: &Syntax<'a>, function: Node<'t>) -> Option<(Node<'t>, &'a str)> {
    let (body, owner) =
        (function.child_by_field_name("body")?, enclosing(function, &["impl_item"])?);
    let (of_trait, kind) = (syntax.field(owner, "trait"), syntax.field(owner, "type"));
    let says: String = children(body).into_iter().map(|own| syntax.text_of(own)).collect();
    let is_honest =
        of_trait.ends_with("PartialEq") && syntax.text.contains(&format!("struct {kind};"));
    let is_forged = syntax.field(function, "name") == "eq"
        && of_trait.contains("PartialEq")
        && ["true", "return true;"].contains(&&*says);
    (is_forged && !is_honest).then_some((body, kind))
}

/// The items at the top of a file that exist only in a test build.
fn test_items(text: &str) -> Vec<Range<usize>> {
    let syntax = Syntax::parse(text);
    let is_for_tests = |item: &Node| {
        item.kind() != "attribute_item"
            && attributes(&syntax, *item)
                .any(|(own, _)| own == "test" || own.replace(' ', "") == "cfg(test)")
    };
    children(syntax.root()).into_iter().filter(is_for_tests).map(with_preamble).collect()
}

fn with_preamble(item: Node) -> Range<usize> {
    let first = preamble(item).filter(|own| !own.is_extra()).last();
    first.unwrap_or(item).start_byte()..item.end_byte()
}

/// What is inside each `#[…]` above an item.
fn attributes<'a, 't>(
    syntax: &Syntax<'a>,
    item: Node<'t>,
) -> impl Iterator<Item = (&'a str, Node<'t>)> {
    let all = preamble(item).filter(|own| own.kind() == "attribute_item");
    all.filter_map(|own| Some((syntax.text_of(own.named_child(0)?), own)))
}
