//! Edits to a student's code that let the driver observe and intercept it.

use tree_sitter::Node;

use super::DRIVER;
use super::edits::Edits;
use super::project::Project;
use super::repair::trap;
use super::syntax::{
    arguments, bodies, full_name, has_modifier, is_imported, modifier_of, owner, simple_name,
};
use super::unit::{Origin, Unit, class_of};
use crate::language::tree::{Tree, children};

/// Replaces the body of each unwritten method with a `throw` that reports it to the driver. Under
/// tests the body runs, since a test of other code may call it and pass.
pub fn mark_unwritten(tree: &Tree, project: &Project, unit: &Unit, edits: &mut Edits) {
    for method in unit.methods.iter().filter(|method| project.is_unwritten(unit, method)) {
        if project.is_under_test && unit.origin == Origin::Student {
            let own = bodies(tree).into_iter().find(|(_, body)| body.byte_range() == method.body);
            if let Some((_, body)) = own.filter(|(_, body)| !children(*body).is_empty()) {
                edits.insert(start_of(body), format!("{DRIVER}.Hooks.noteUnwritten();"));
            }
            continue;
        }
        let class = class_of(&method.name);
        let statement = match unit.origin {
            Origin::Student | Origin::Test => format!("throw {DRIVER}.Hooks.unwritten();"),
            Origin::Supplied => format!("throw {DRIVER}.Hooks.absent(\"{class}\");"),
            Origin::StandsIn(diagnostic) => trap(diagnostic),
        };
        edits.replace(method.body.start + 1..method.body.end - 1, statement);
    }
}

/// Inserts a hook at the start of each of `methods`, so that the adapter can take over the call.
pub fn intercept(tree: &Tree, methods: &[String], edits: &mut Edits) {
    for (method, body) in bodies(tree) {
        let name = full_name(tree, method);
        if !methods.contains(&name) {
            continue;
        }
        let this = match has_modifier(method, "static") {
            true => format!("{}.class", owner(tree, method)),
            false => "this".to_owned(),
        };
        let result = match tree.field(method, "type") {
            "" | "void" => String::new(),
            _ => format!("{DRIVER}.Hooks.result()"),
        };
        let parameters = method.child_by_field_name("parameters").map(children).unwrap_or_default();
        let given = parameters.iter().map(|parameter| tree.field(*parameter, "name"));
        let given = given.filter(|name| !name.is_empty()).collect::<Vec<_>>().join(", ");
        edits.insert(
            start_of(body),
            format!("if ({DRIVER}.Hooks.standsIn(\"{name}\", {this}, new Object[] {{{given}}})) return {result};"),
        );
        if method.kind() == "constructor_declaration" {
            unfix_fields(method, edits);
        }
    }
}

/// The first place in `body` where a statement may go, which is after any `super(…)` or `this(…)`.
fn start_of(body: Node) -> usize {
    let first = children(body).into_iter().next();
    let call_of_super = first.filter(|first| first.kind() == "explicit_constructor_invocation");
    call_of_super.map_or(body.start_byte() + 1, |call| call.end_byte())
}

/// Starts each `equals(Object)` with a hook that fails the test if the method accepts anything.
pub fn probe_equals(tree: &Tree, edits: &mut Edits) {
    for method in tree.all(&["method_declaration"]) {
        let parameters = method.child_by_field_name("parameters").map(children).unwrap_or_default();
        if let ([only], Some(body)) = (&parameters[..], method.child_by_field_name("body"))
            && tree.field(method, "name") == "equals"
            && simple_name(tree.field(*only, "type")) == "Object"
            && !has_modifier(method, "static")
        {
            edits.insert(body.start_byte() + 1, format!("{DRIVER}.Hooks.probeEquals(this);"));
        }
    }
}

/// Removes `final` from instance fields, which a constructor that returns early would leave unset.
fn unfix_fields(constructor: Node, edits: &mut Edits) {
    let members = constructor.parent().map(children).unwrap_or_default();
    let fields = members.into_iter().filter(|member| member.kind() == "field_declaration");
    for field in fields.filter(|field| !has_modifier(*field, "static")) {
        if let Some(word) = modifier_of(field, "final") {
            edits.replace(word.byte_range(), "");
        }
    }
}

/// Redirects calls that would end or block the process, such as `exit` and `sleep`, to the driver.
/// True if there was a `sleep`, since pauses are skipped.
pub fn tame(tree: &Tree, project: &Project, edits: &mut Edits) -> bool {
    let mut pauses = false;
    let is_the = |class: &str, written: &str| project.is_the_jdks(class, written);
    for field in tree.all(&["field_access"]) {
        let name = tree.field(field, "field");
        if ["in", "out"].contains(&name) && is_the("FileDescriptor", tree.field(field, "object")) {
            edits.replace(field.byte_range(), format!("{DRIVER}.Hooks.{name}()"));
        }
    }
    for call in tree.all(&["method_invocation"]) {
        let (object, name) = (tree.field(call, "object"), tree.field(call, "name"));
        match (name, &arguments(call)[..]) {
            ("exit", [_])
                if is_the("System", object)
                    || object.ends_with("getRuntime()")
                    || (object.is_empty() && is_imported(tree, "System", name)) =>
            {
                redirect(call, "Hooks.exit", edits);
            }
            ("addShutdownHook", [_]) if project.lacks_method(name) => {
                redirect(call, "Hooks.addShutdownHook", edits)
            }
            ("showMessageDialog", _) if is_the("JOptionPane", object) => {
                redirect(call, "Hooks.showMessageDialog", edits)
            }
            ("sleep", [length]) if is_the("Thread", object) || object.contains("TimeUnit.") => {
                if object.contains("TimeUnit.") {
                    edits.insert(length.start_byte(), format!("{object}, "));
                }
                redirect(call, "Hooks.pause", edits);
                pauses = true;
            }
            _ => {}
        }
    }
    pauses
}

/// Instruments comparisons, and `add` and `multiply` calls, so that they report to `Watch`.
pub fn watch(tree: &Tree, edits: &mut Edits) {
    let around = |node: Node, before: String, after: &str, edits: &mut Edits| {
        edits.insert(node.start_byte(), before);
        edits.insert(node.end_byte(), after);
    };
    let sides = |left: Node, right: Node, edits: &mut Edits| {
        around(left, format!("{DRIVER}.Watch.left("), ")", edits);
        around(right, format!("{DRIVER}.Watch.right("), ")", edits);
    };
    for node in tree.all(&["binary_expression", "method_invocation"]) {
        let (object, name) = (simple_name(tree.field(node, "object")), tree.field(node, "name"));
        match (node.child_by_field_name("operator"), name, &arguments(node)[..]) {
            (Some(operator), ..) if ["<", "<=", ">", ">="].contains(&operator.kind()) => {
                let end = format!(") {} 0)", operator.kind());
                around(node, format!("({DRIVER}.Watch.compare("), &end, edits);
                edits.replace(operator.byte_range(), ",");
            }
            (_, "compare", &[left, right]) => sides(left, right, edits),
            (_, "compareTo", &[right]) if object != "super" => {
                node.child_by_field_name("object")
                    .into_iter()
                    .for_each(|left| sides(left, right, edits));
            }
            (_, "add" | "multiply", [operand]) => {
                around(*operand, format!("{DRIVER}.Watch.operand("), ")", edits);
            }
            _ => {}
        }
    }
}

/// Makes `call` a call to `method` of the driver, with the same arguments.
pub fn redirect(call: Node, method: &str, edits: &mut Edits) {
    if let Some(name) = call.child_by_field_name("name") {
        edits.replace(call.start_byte()..name.end_byte(), format!("{DRIVER}.{method}"));
    }
}
