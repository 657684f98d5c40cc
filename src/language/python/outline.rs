//! Reading the functions of Python files, and the names that they use.

use tree_sitter::Node;

use crate::exercise::Construct;
use crate::files::Files;
use crate::language::Outline;
use crate::language::outline::{Function, How, Use};
use crate::language::tree::{Tree, children, descendants, enclosing, line_of};

const DEFINITIONS: [&str; 2] = ["function_definition", "class_definition"];

pub fn of(files: &Files) -> Outline {
    let mut outline = Outline::default();
    for (path, text) in files.iter() {
        let tree = Tree::parse(text, tree_sitter_python::LANGUAGE);
        let is_lambda = |node: &Node| {
            node.child_by_field_name("right").is_some_and(|right| right.kind() == "lambda")
        };
        let lambdas = tree.all(&["assignment"]).into_iter().filter(is_lambda);
        let functions = tree.all(&DEFINITIONS[..1]).into_iter().chain(lambdas);
        outline.functions.extend(functions.map(|node| function(path, &tree, node)));
    }
    // A plain name that the student has not defined is a built-in or an import.
    let free = outline.functions.iter().filter(|function| function.owner.is_none());
    let own: Vec<String> = free.map(|function| function.name.clone()).collect();
    for used in outline.functions.iter_mut().flat_map(|function| &mut function.uses) {
        if used.how == How::Called
            && !own.contains(&used.name)
            && !used.name.starts_with(char::is_uppercase)
        {
            used.how = How::Foreign;
        }
    }
    outline
}

fn function(path: &str, tree: &Tree, node: Node) -> Function {
    let class = enclosing(node, &DEFINITIONS).filter(|outer| outer.kind() == DEFINITIONS[1]);
    let loops = descendants(node).filter_map(|node| match node.kind() {
        "for_statement" | "for_in_clause" => Some(Construct::ForLoop),
        "while_statement" => Some(Construct::WhileLoop),
        _ => None,
    });
    // An `assert` only checks the work, and does none of it.
    let is_work =
        |call: &Node| call.kind() == "call" && enclosing(*call, &["assert_statement"]).is_none();
    let calls = descendants(node).filter(is_work);
    Function {
        name: [tree.field(node, "name"), tree.field(node, "left")].concat(),
        owner: class.map(|class| tree.field(class, "name").to_owned()),
        module: path.to_owned(),
        is_method: class.is_some(),
        is_public: true,
        arity: None,
        file: path.to_owned(),
        line: line_of(node),
        text: tree.unindented(node),
        uses: calls.flat_map(|call| uses(tree, call)).collect(),
        loops: loops.collect(),
    }
}

/// What is called, and for `map` the function that it is handed.
fn uses(tree: &Tree, call: Node) -> Vec<Use> {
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
        return Some(Use {
            name: tree.text_of(callee).to_owned(),
            how: How::Called,
            arity: None,
            line,
        });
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
        // A racer's `sort` is handed a list, and a list's own is not.
        _ if name == "sort" && !takes_something => How::Foreign,
        _ => How::Method,
    };
    Some(Use { name: name.to_owned(), how, arity: None, line })
}
