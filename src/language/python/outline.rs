//! Reading the functions of Python files, and the names that they use.

use std::collections::HashSet;

use tree_sitter::Node;

use crate::base::files::Files;
use crate::language::Outline;
use crate::language::outline::{Function, How, Use};
use crate::language::tree::{Tree, children, descendants, enclosing, line_of};

const FUNCTION: &str = "function_definition";
const CLASS: &str = "class_definition";
const DEFINITIONS: [&str; 2] = [FUNCTION, CLASS];

pub fn of(files: &Files) -> Outline {
    let (mut outline, mut classes) = (Outline::default(), HashSet::new());
    for (path, text) in files.iter() {
        let file = File { path, tree: Tree::parse(text, tree_sitter_python::LANGUAGE) };
        let replaced = file.replaced();
        let is_live = |node: &Node| replaced.iter().all(|old| !old.contains(&node.start_byte()));
        for node in descendants(file.tree.root()).filter(is_live) {
            let right = node.child_by_field_name("right");
            match node.kind() {
                FUNCTION => outline.functions.push(file.function(node)),
                "assignment" if right.is_some_and(|right| right.kind() == "lambda") => {
                    outline.functions.push(file.function(node));
                }
                "assignment" => outline.values.extend(file.assigned(node)),
                "import_statement" | "import_from_statement" => {
                    outline.values.extend(file.imported(node))
                }
                CLASS => {
                    classes.insert(file.tree.field(node, "name").to_owned());
                    outline.values.extend(file.bases(node));
                }
                _ => {}
            }
        }
    }
    mark_foreign(&mut outline, classes);
    outline
}

/// Marks plain names that the student has not defined as foreign: built-ins, or from `import *`.
fn mark_foreign(Outline { functions, values, .. }: &mut Outline, classes: HashSet<String>) {
    let free = |all: &[Function]| -> Vec<String> {
        all.iter().filter(|own| own.owner.is_none()).map(|own| own.name.clone()).collect()
    };
    let defined: HashSet<String> = classes.into_iter().chain(free(functions)).collect();
    let bound = free(values);
    for user in functions.iter_mut().chain(values) {
        for used in
            user.uses.iter_mut().filter(|used| matches!(used.how, How::Called | How::Mentioned))
        {
            let is_own = defined.contains(&used.name)
                || (bound.contains(&used.name) && used.name != user.name);
            if !is_own {
                used.how = How::Foreign;
            }
        }
    }
}

struct File<'a> {
    path: &'a str,
    tree: Tree<'a>,
}

impl File<'_> {
    /// The definitions that are overwritten by a later one, or an assignment, in the same block.
    fn replaced(&self) -> Vec<std::ops::Range<usize>> {
        let mut found = Vec::new();
        for block in self.tree.all(&["module", "block"]) {
            let mut later = HashSet::new();
            for statement in children(block).into_iter().rev() {
                let inner = statement.child_by_field_name("definition").unwrap_or(statement);
                let assignment = inner.named_child(0).filter(|own| own.kind() == "assignment");
                let name = self.tree.field(
                    assignment.unwrap_or(inner),
                    if assignment.is_some() { "left" } else { "name" },
                );
                if assignment.is_none() && !DEFINITIONS.contains(&inner.kind()) {
                    continue;
                }
                if later.contains(name) && assignment.is_none() {
                    found.push(statement.byte_range());
                }
                // `f = cache(f)`, `old = f` and `@f.setter` go on using what was there.
                let before = &self.tree.text[statement.start_byte()..inner.start_byte()];
                let given = assignment.map_or(before, |own| self.tree.field(own, "right"));
                later.insert(name);
                for word in given.split(|c: char| !c.is_alphanumeric() && c != '_') {
                    later.remove(word);
                }
            }
        }
        found
    }

    fn function(&self, node: Node) -> Function {
        let tree = &self.tree;
        let name = [tree.field(node, "name"), tree.field(node, "left")].concat();
        Function {
            uses: self.uses(node, &self.locals(node)),
            ..self.named(&name, node, enclosing(node, &DEFINITIONS)).defined_by(tree, node)
        }
    }

    /// A global, a class's attribute, or one that a constructor sets.
    fn assigned(&self, node: Node) -> Option<Function> {
        let (tree, right) = (&self.tree, node.child_by_field_name("right")?);
        let (target, around) = (tree.field(node, "left"), enclosing(node, &DEFINITIONS));
        let (name, around, locals) = match around.filter(|own| own.kind() == FUNCTION) {
            Some(function) if tree.field(function, "name") == "__init__" => (
                target.strip_prefix("self.")?,
                enclosing(function, &DEFINITIONS),
                self.locals(function),
            ),
            Some(_) => return None,
            None => (target, around, HashSet::new()),
        };
        let mut uses = self.uses(right, &locals);
        // An alias, or a wrapper, calls the functions that it is given.
        for used in uses.iter_mut().filter(|used| used.how == How::Mentioned) {
            used.how = How::Called;
        }
        Some(Function { uses, ..self.named(name, node, around) })
    }

    fn imported(&self, node: Node) -> Vec<Function> {
        let (tree, line) = (&self.tree, line_of(node));
        let module = tree.field(node, "module_name");
        let mut cursor = node.walk();
        let names = node.children_by_field_name("name", &mut cursor).map(|item| {
            let own = tree.text_of(item.child_by_field_name("name").unwrap_or(item));
            let alias = item.child_by_field_name("alias").map(|alias| tree.text_of(alias));
            let steps = module.split('.').chain(own.split('.')).filter(|step| !step.is_empty());
            let uses = steps.map(|step| Use::new(step, How::Called, line)).collect();
            Function {
                uses,
                ..self.named(alias.or(own.split('.').next()).unwrap_or(own), node, None)
            }
        });
        names.collect()
    }

    fn bases(&self, class: Node) -> Option<Function> {
        let uses = self.uses(class.child_by_field_name("superclasses")?, &HashSet::new());
        Some(Function { uses, ..self.named("", class, Some(class)) })
    }

    fn named(&self, name: &str, node: Node, around: Option<Node>) -> Function {
        let class = around.filter(|outer| outer.kind() == CLASS);
        Function {
            module: self.path.to_owned(),
            is_method: class.is_some(),
            is_public: true,
            is_alias: true,
            ..Function::value(name, class.map(|own| self.tree.field(own, "name")), self.path, node)
        }
    }

    /// The function's parameters, and the names that it assigns to.
    fn locals(&self, function: Node) -> HashSet<&str> {
        let targets = descendants(function).filter_map(|node| match node.kind() {
            "assignment" | "augmented_assignment" | "for_statement" | "for_in_clause" => {
                node.child_by_field_name("left")
            }
            "parameters" | "lambda_parameters" | "as_pattern_target" => Some(node),
            "named_expression" => node.child_by_field_name("name"),
            _ => None,
        });
        let mut targets: Vec<Node> = targets.collect();
        let mut names = HashSet::new();
        while let Some(target) = targets.pop() {
            match target.kind() {
                "identifier" => drop(names.insert(self.tree.text_of(target))),
                "attribute" | "subscript" => {}
                kind if kind.ends_with("_parameter") => targets.extend(target.named_child(0)),
                _ => targets.extend(children(target)),
            }
        }
        names
    }

    /// The names that `code` uses, skipping `assert`s and type hints, which do none of the work.
    fn uses(&self, code: Node, locals: &HashSet<&str>) -> Vec<Use> {
        let (tree, mut uses, mut skipped) = (&self.tree, Vec::new(), 0);
        for node in descendants(code) {
            let is_field = |field: &str| {
                node.parent().and_then(|own| own.child_by_field_name(field)) == Some(node)
            };
            match node.kind() {
                _ if node.start_byte() < skipped => {}
                "assert_statement" | "type" => skipped = node.end_byte(),
                "call" => uses.extend(called(tree, node)),
                "attribute" if !is_field("function") => {
                    let is_own = ["self", "cls"].contains(&tree.field(node, "object"))
                        || tree.field(node, "object").starts_with(char::is_uppercase);
                    uses.extend(is_own.then(|| {
                        Use::new(tree.field(node, "attribute"), How::Field, line_of(node))
                    }));
                }
                "identifier"
                    if !locals.contains(tree.text_of(node))
                        && !["function", "attribute", "name"].into_iter().any(is_field) =>
                {
                    uses.push(Use::new(tree.text_of(node), How::Mentioned, line_of(node)));
                }
                _ => {}
            }
        }
        uses
    }
}

/// The function that `call` calls, and for `map` also the function passed to it.
fn called(tree: &Tree, call: Node) -> Vec<Use> {
    let arguments = call.child_by_field_name("arguments").map(children).unwrap_or_default();
    let is_positional = |argument: &Node| argument.kind() != "keyword_argument";
    let takes_something = arguments.iter().any(is_positional);
    let mapped = arguments.first().filter(|_| tree.field(call, "function") == "map");
    let callees = call.child_by_field_name("function").into_iter().chain(mapped.copied());
    callees.filter_map(|callee| use_of(tree, callee, takes_something)).collect()
}

fn use_of(tree: &Tree, callee: Node, takes_something: bool) -> Option<Use> {
    let line = line_of(callee);
    if callee.kind() == "identifier" {
        return Some(Use::new(tree.text_of(callee), How::Called, line));
    }
    let (receiver, name) = (callee.child_by_field_name("object")?, tree.field(callee, "attribute"));
    let class = match receiver.kind() {
        "call" => tree.field(receiver, "function"),
        _ => tree.text_of(receiver),
    };
    let how = match class {
        "self" | "cls" => How::Qualified("Self".into()),
        "list" | "heapq" | "bisect" | "np" | "numpy" => How::Foreign,
        _ if class.starts_with(char::is_uppercase) && class.contains(char::is_lowercase) => {
            How::Qualified(class.to_owned())
        }
        // With no positional argument, `x.sort()` is the built-in. A student's takes a list.
        _ if name == "sort" && !takes_something => How::Foreign,
        _ => How::Method,
    };
    Some(Use::new(name, how, line))
}
