//! The Rust that is added to a copy of the code, to trace it or to switch among its variants.

use std::ops::Range;

use tree_sitter::Node;

use super::Rust;
use super::syntax::preamble;
use super::toolchain::DRIVER;
use crate::language::probes::{Form, Place, Probes, Slot, Tracer, Wrap};
use crate::language::tree::{Tree, children, is_field, line_of, lineage};

const NO_STATEMENTS: [&str; 4] =
    ["use_declaration", "macro_definition", "empty_statement", "label"];

impl Probes for Rust {
    fn grammar(&self) -> &'static crate::language::Grammar {
        &super::GRAMMAR
    }

    fn slot(&self, tree: &Tree, node: Node) -> Option<Slot> {
        let (parent, kind) = (node.parent()?, node.kind());
        let is_code = node.is_named()
            && !node.is_extra()
            && !kind.ends_with("_item")
            && !NO_STATEMENTS.contains(&kind);
        let slot = match parent.kind() {
            // An attribute would apply to the probe.
            "block" if is_code && preamble(node).all(|own| own.is_extra()) => Slot::InBlock,
            "else_clause" if kind == "if_expression" => Slot::Alone,
            "match_arm" if is_field(node, &["value"]) && kind != "block" => Slot::Alone,
            _ => return None,
        };
        (!is_constant(tree, node)).then_some(slot)
    }

    fn after_each_turn(&self, probe: &str) -> [String; 2] {
        ["{ ".into(), format!("; {probe} }}")]
    }

    fn cover(&self, file: usize, line: usize) -> String {
        format!("::{DRIVER}::probe::at({file}, {line}); ")
    }

    fn tick(&self) -> &'static str {
        "::grader_driver::probe::tick(); "
    }

    fn step(&self, kind: &str, Place { file, line, function }: &Place, variables: &str) -> String {
        format!(
            "if ::{DRIVER}::trace::step({kind:?}, {file}, {line}, {function:?}) {{ {variables} ::{DRIVER}::trace::send() }}; "
        )
    }

    fn variable(&self, name: &str, is_by_type: bool) -> String {
        format!("::{DRIVER}::trace::variable({name:?}, {});", shown(name, is_by_type))
    }

    fn trace(&self, node: Node, tracer: &Tracer) -> Vec<Wrap> {
        let tree = tracer.tree;
        let function = tracer.owner(node).filter(|own| own.kind() == "function_item");
        let is_the_result = |function: &Node| {
            node.parent().is_some_and(|own| function.child_by_field_name("body") == Some(own))
                && function.child_by_field_name("return_type").is_some()
                && is_tail(tree, node)
                && !is_constant(tree, node)
        };
        if let Some(function) = node
            .parent()
            .and_then(|own| own.parent())
            .filter(|own| own.kind() == "function_item" && is_the_result(own))
        {
            let line = if tree.text_of(node).contains('\n') { 0 } else { line_of(node) };
            return vec![returning(node, function, line, tracer)];
        }
        match (node.kind(), function) {
            ("struct_item" | "enum_item", _) => Vec::from_iter(deriving_debug(node, tracer)),
            ("function_item" | "return_expression", _) if is_constant(tree, node) => Vec::new(),
            ("function_item", _) => frame(node, tracer),
            ("return_expression", Some(function)) => vec![match children(node).first() {
                Some(result) => returning(*result, function, line_of(node), tracer),
                None => {
                    let step = tracer.step("return", function, node.start_byte(), line_of(node));
                    Wrap::new(node.byte_range(), [format!("{{ {step}"), " }".into()])
                }
            }],
            ("identifier", _)
                if is_field(node, &["macro"])
                    && ["print", "println"].contains(&tree.text_of(node)) =>
            {
                vec![Wrap::new(node.byte_range(), [&format!("::{DRIVER}::traced_"), ""])]
            }
            _ => Vec::new(),
        }
    }

    fn largest_batch(&self) -> usize {
        200
    }

    fn form(&self, tree: &Tree, node: Node) -> Option<Form> {
        let parent = node.parent()?;
        if self.slot(tree, node).is_some() {
            // A macro's semicolon is a node of its own, and must stay with the call.
            let is_whole = node.kind() != "let_declaration" && node.kind() != "macro_invocation";
            return (is_whole || node.kind() == "macro_invocation" && is_tail(tree, node))
                .then_some(Form::Statement);
        }
        let is_a_condition = is_field(node, &["condition"]) && !node.kind().starts_with("let_");
        let is_a_value = parent.kind() == "let_declaration" && is_field(node, &["value"]);
        ((is_a_condition || is_a_value) && !is_constant(tree, node)).then_some(Form::Expression)
    }

    /// The original comes first, so that rustc blames a variant whose type differs from it.
    fn switch(&self, form: Form, variants: Range<usize>, arms: &str) -> [String; 2] {
        let [open, close] = if form == Form::Expression { ["(", ")"] } else { ["", ""] };
        [
            format!(
                "{open}match ::{DRIVER}::probe::among({}, {}) {{ 0 => {{ ",
                variants.start,
                variants.end - 1
            ),
            format!(" }} {arms} _ => loop {{}} }}{close}"),
        ]
    }

    fn arm(&self, _: Form, variant: usize, code: &str) -> String {
        match code.ends_with(';') {
            true => format!("{variant} => {{ {code}\n}}"),
            false => format!("{variant} => ::{DRIVER}::probe::fitted({{ {code}\n}}),"),
        }
    }
}

/// Whether `node` is run by the compiler, which cannot call a probe.
fn is_constant(tree: &Tree, node: Node) -> bool {
    lineage(node).any(|outer| match outer.kind() {
        "function_item" => children(outer)
            .into_iter()
            .any(|own| own.kind() == "function_modifiers" && tree.text_of(own).contains("const")),
        kind => ["const_item", "static_item", "const_block", "array_type"].contains(&kind),
    })
}

/// Whether `node` is the expression that gives its block's value.
fn is_tail(tree: &Tree, node: Node) -> bool {
    let last = node.parent().and_then(|block| children(block).pop());
    last == Some(node) && !tree.text_of(node).ends_with(';') && !node.kind().ends_with("_item")
}

fn shown(name: &str, is_by_type: bool) -> String {
    match is_by_type {
        true => format!("::{DRIVER}::trace::by_type(&{name})"),
        false => format!("::{DRIVER}::shown!({name})"),
    }
}

/// Lets the student's own types be shown, as `#[derive(Debug)]` would.
fn deriving_debug(item: Node, tracer: &Tracer) -> Option<Wrap> {
    let (tree, at) = (tracer.tree, item.start_byte());
    let has_debug = preamble(item).any(|own| tree.text_of(own).contains("Debug"))
        || tree.text.contains(&format!("Debug for {}", tree.field(item, "name")));
    let derive = tracer
        .optional([at; 2], |is_opaque| if is_opaque { "" } else { "#[derive(Debug)]" }.into());
    (!has_debug).then(|| Wrap::new(item.byte_range(), [derive, String::new()]))
}

/// Tells of the call, of the value at the end of the body, and of the end in whatever way.
fn frame(function: Node, tracer: &Tracer) -> Vec<Wrap> {
    let Some(body) = function.child_by_field_name("body") else { return Vec::new() };
    let inside = Rust.inside(body);
    let call = tracer.step("call", function, inside.start, line_of(function));
    let before = format!("let _grader_frame = ::{DRIVER}::trace::Frame; {call}");
    let after = match tracer.tree.field(function, "return_type") {
        "" => format!(
            "; {}",
            tracer.step("return", function, inside.end, body.end_position().row + 1)
        ),
        _ => String::new(),
    };
    vec![Wrap::new(inside, [before, after])]
}

/// A variable of the function's own type converts the result just as `return` does.
fn returning(result: Node, function: Node, line: usize, tracer: &Tracer) -> Wrap {
    let (at, kind) = (result.start_byte(), tracer.tree.field(function, "return_type"));
    let kind = if kind.is_empty() || kind.contains("impl ") || kind == "!" { "_" } else { kind };
    let value = tracer.optional([at; 2], |is_opaque| {
        format!("::{DRIVER}::trace::value({});", shown("grader_result", is_opaque))
    });
    // Variables are looked up before the result, whose own blocks have ended by then.
    let variables = tracer.variables(function, at) + &value;
    let step = Rust.step("return", &tracer.place(function, line), &variables);
    Wrap::new(
        result.byte_range(),
        [format!("{{ let grader_result: {kind} = "), format!("; {step} grader_result }}")],
    )
}
