//! The Java that is added to a copy of the code, to trace it or to switch among its variants.

use std::ops::Range;

use tree_sitter::Node;

use super::syntax::{METHODS, has_modifier};
use super::{DRIVER, GRAMMAR, Java};
use crate::language::probes::{Form, Place, Probes, Slot, Tracer, Wrap};
use crate::language::tree::{Tree, children, descendants, is_field, line_of};

const CALL_OF_SUPER: &str = "explicit_constructor_invocation";

impl Probes for Java {
    fn grammar(&self) -> &'static crate::language::Grammar {
        &super::GRAMMAR
    }

    fn slot(&self, _: &Tree, node: Node) -> Option<Slot> {
        let parent = node.parent()?;
        let is_a_statement = node.kind().ends_with("_statement")
            || ["local_variable_declaration", "switch_expression"].contains(&node.kind());
        let has_a_body = parent.kind() == "if_statement" || GRAMMAR.is_loop(parent);
        if GRAMMAR.blocks.contains(&parent.kind()) {
            is_a_statement.then_some(Slot::InBlock)
        } else {
            (is_a_statement
                && has_a_body
                && is_field(node, &["body", "consequence", "alternative"]))
            .then_some(Slot::Alone)
        }
    }

    fn inside(&self, body: Node) -> Range<usize> {
        let first = children(body).into_iter().next().filter(|own| own.kind() == CALL_OF_SUPER);
        first.map_or(body.start_byte() + 1, |call| call.end_byte())..body.end_byte() - 1
    }

    /// After `if (true)`, the compiler calls no statement unreachable.
    fn after_each_turn(&self, probe: &str) -> [String; 2] {
        ["{ if (true) { ".into(), format!(" }} {probe} }}")]
    }

    fn cover(&self, file: usize, line: usize) -> String {
        format!("{DRIVER}.Probe.at({file}, {line}); ")
    }

    fn tick(&self) -> &'static str {
        "grader_driver.Probe.tick(); "
    }

    fn step(&self, kind: &str, place: &Place, variables: &str) -> String {
        format!("{DRIVER}.Trace.step(\"{kind}\", {}); ", arguments(place, variables))
    }

    fn variable(&self, name: &str, _: bool) -> String {
        format!("\"{name}\", {name},")
    }

    fn receiver(&self, node: Node) -> Option<&'static str> {
        (METHODS.contains(&node.kind()) && !has_modifier(node, "static")).then_some("this")
    }

    fn trace(&self, node: Node, tracer: &Tracer) -> Vec<Wrap> {
        let wrap = match tracer.owner(node).filter(|own| METHODS.contains(&own.kind())) {
            Some(method) if method == node => frame(method, tracer),
            Some(method) if node.kind() == "return_statement" => {
                Some(returning(node, method, tracer))
            }
            _ => None,
        };
        Vec::from_iter(wrap)
    }

    /// Many more would make a method too large for the JVM.
    fn largest_batch(&self) -> usize {
        500
    }

    fn is_a_syntax_error(&self, node: Node) -> bool {
        let has_an_effect = |own: Node| {
            ["assignment", "update", "invocation", "object_creation", "switch"]
                .iter()
                .any(|word| own.kind().contains(word))
        };
        let is_a_statement = |parent: Node| {
            parent.kind() == "expression_statement"
                && parent.parent().is_some_and(|own| own.kind() != "switch_rule")
        };
        let must_have_one = node.is_named()
            && !node.is_extra()
            && (node.parent().is_some_and(is_a_statement) || is_field(node, &["update"]));
        must_have_one && !has_an_effect(node)
    }

    fn form(&self, tree: &Tree, node: Node) -> Option<Form> {
        let parent = node.parent()?;
        if self.slot(tree, node).is_some() {
            return (node.kind() != "local_variable_declaration").then_some(Form::Statement);
        }
        let is_a_condition = match parent.kind() {
            "parenthesized_expression" => {
                node.is_named()
                    && is_field(parent, &["condition"])
                    && parent.parent()?.kind().ends_with("_statement")
            }
            kind => kind == "for_statement" && is_field(node, &["condition"]),
        };
        let is_a_typed_value = parent.kind() == "variable_declarator"
            && is_field(node, &["value"])
            && node.kind() != "array_initializer"
            && tree.field(parent.parent()?, "type") != "var";
        // A pattern declares a variable, which would not be seen outside a switch.
        ((is_a_condition || is_a_typed_value) && !tree.text_of(node).contains("instanceof"))
            .then_some(Form::Expression)
    }

    /// A `switch` would capture each `break`, and a chain of `else` is slow to compile.
    fn switch(&self, form: Form, variants: Range<usize>, arms: &str) -> [String; 2] {
        let (first, last) = (variants.start, variants.end - 1);
        match form {
            Form::Statement => [
                format!("if (!{DRIVER}.Probe.isAmong({first}, {last})) {{ "),
                format!(" }} else grader$arms: {{ {arms} throw {DRIVER}.Probe.misfit(); }}"),
            ],
            Form::Expression => {
                [format!("switch ({DRIVER}.Probe.variant) {{ {arms} default -> "), "; }".into()]
            }
        }
    }

    fn arm(&self, form: Form, variant: usize, code: &str) -> String {
        match form {
            Form::Statement => {
                format!(
                    "if ({DRIVER}.Probe.variant == {variant}) {{ if (true) {{ {code}\n}} break grader$arms; }}"
                )
            }
            Form::Expression => format!("case {variant} -> {code};"),
        }
    }

    /// A variant may lack a `return`, or leave a variable unset.
    fn for_variants(&self, tree: &Tree, node: Node) -> Option<Wrap> {
        if METHODS.contains(&node.kind()) && has_a_result(tree, node) {
            let inside = self.inside(node.child_by_field_name("body")?);
            return Some(Wrap::new(
                inside,
                ["if (true) { ".into(), format!(" }} throw {DRIVER}.Probe.misfit(); ")],
            ));
        }
        let declaration = node.parent().filter(|own| own.kind() == "local_variable_declaration")?;
        let is_unset = node.kind() == "variable_declarator" && node.named_child_count() == 1;
        // A variable that a lambda or an inner class reads may be set only once.
        let may_be_captured = descendants(declaration.parent()?)
            .any(|own| ["lambda_expression", "class_body"].contains(&own.kind()));
        let value = match declaration.child_by_field_name("type")?.kind() {
            "boolean_type" => " = false",
            "integral_type" | "floating_point_type" => " = 0",
            _ => " = null",
        };
        (is_unset && !may_be_captured && !has_modifier(declaration, "final"))
            .then(|| Wrap::new(node.byte_range(), ["", value]))
    }
}

fn has_a_result(tree: &Tree, method: Node) -> bool {
    !["", "void"].contains(&tree.field(method, "type"))
}

fn arguments(Place { file, line, function }: &Place, variables: &str) -> String {
    format!("{file}, {line}, \"{function}\", new Object[] {{{variables}}}")
}

/// Tells of the call, and of its end in whatever way.
fn frame(method: Node, tracer: &Tracer) -> Option<Wrap> {
    let (body, name) = (method.child_by_field_name("body")?, method.child_by_field_name("name")?);
    let inside = Java.inside(body);
    let call = tracer.step("call", method, inside.start, line_of(name));
    let end = match has_a_result(tracer.tree, method) {
        true => String::new(),
        false => tracer.optional([inside.end; 2], |_| {
            tracer.step("return", method, inside.end, body.end_position().row + 1)
        }),
    };
    let after = format!(
        " {end} }} catch (Throwable grader$thrown) {{ {DRIVER}.Trace.raises(grader$thrown); throw grader$thrown; }} \
         finally {{ {DRIVER}.Trace.leave(); }} "
    );
    Some(Wrap::new(inside, [format!("{call} try {{ "), after]))
}

/// A variable of the method's own type converts the result just as `return` does.
fn returning(statement: Node, method: Node, tracer: &Tracer) -> Wrap {
    let (at, line) = (statement.start_byte(), line_of(statement));
    let Some(result) = children(statement).into_iter().next() else {
        return Wrap::new(
            statement.byte_range(),
            [tracer.step("return", method, at, line), String::new()],
        );
    };
    let kind =
        [tracer.tree.field(method, "type"), tracer.tree.field(method, "dimensions")].concat();
    let arguments = arguments(&tracer.place(method, line), &tracer.variables(method, at));
    Wrap::new(
        result.byte_range(),
        [
            format!(" switch (0) {{ default -> {{ {kind} grader$result = "),
            format!(
                "; {DRIVER}.Trace.returns(grader$result, {arguments}); yield grader$result; }} }}"
            ),
        ],
    )
}
