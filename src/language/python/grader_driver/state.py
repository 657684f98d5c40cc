"""Telling from its syntax whether code can remember anything, and which lines only try it out."""

from __future__ import annotations

import ast

DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def is_possible(tree: ast.Module) -> bool:
    """It errs towards yes, which only costs time."""
    return any(holds_state(node) for node in ast.walk(tree))


def holds_state(node: ast.AST) -> bool:
    if isinstance(node, (ast.Module, ast.ClassDef)):
        lines = (line for line in node.body if isinstance(line, (ast.Assign, ast.AnnAssign)))
        return not all(is_constant(line.value) for line in lines)
    if isinstance(node, ast.arguments):
        return not all(map(is_constant, [*node.defaults, *node.kw_defaults]))
    if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
        return not (isinstance(node.value, ast.Name) and node.value.id == "self")
    return isinstance(node, ast.Global)


def is_constant(value: ast.expr | None) -> bool:
    return value is None or isinstance(value, ast.Constant)


def demos(trees: dict[str, ast.Module], marked: set[str]) -> list[tuple[str, int]]:
    """The top-level statements that call what is `marked`, and set up nothing for a definition."""
    statements = [(path, line) for path, tree in trees.items() for line in tree.body]
    definitions = [line for _, line in statements if isinstance(line, DEFINITIONS)]
    reaching = leading_to(marked, definitions)
    functions = (node for line in definitions for node in scopes(line) if line.name != "main")
    needed = set().union(*map(globals_of, functions), marked)
    found = []
    for path, line in reversed(statements):
        if isinstance(line, DEFINITIONS) or "__name__" in names(line):
            continue
        if set_up_by(line) & needed:
            needed |= names(line)
        elif called_by(line) & reaching:
            found.append((path, line.lineno))
    return found[::-1]


def leading_to(marked: set[str], definitions: list[ast.FunctionDef | ast.ClassDef]) -> set[str]:
    """A function that fills in a global is a set-up, whatever it calls."""
    reaching = set(marked)
    for _ in definitions:
        reaching |= {
            line.name
            for line in definitions
            if names(line) & reaching and not set_up_by(line) & globals_of(line) - reaching
        }
    return reaching


def scopes(definition: ast.stmt) -> list[ast.stmt]:
    return definition.body if isinstance(definition, ast.ClassDef) else [definition]


def names(code: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(code) if isinstance(node, ast.Name)}


def globals_of(function: ast.AST) -> set[str]:
    nodes = list(ast.walk(function))
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    shared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return (names(function) - own) | shared


def called_by(code: ast.AST) -> set[str]:
    return {root(node.func) for node in ast.walk(code) if isinstance(node, ast.Call)}


def set_up_by(code: ast.AST) -> set[str]:
    """The names that it assigns to or into, and the variables whose methods it calls."""
    nodes = list(ast.walk(code))
    stored = {root(node) for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)}
    calls = (node.value for node in nodes if isinstance(node, ast.Expr))
    methods = (call.func for call in calls if isinstance(call, ast.Call))
    receivers = {root(method) for method in methods if isinstance(method, ast.Attribute)}
    return stored | {name for name in receivers if not name.istitle()}


def root(node: ast.AST) -> str:
    """`a` for `a.b[0].c`."""
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
