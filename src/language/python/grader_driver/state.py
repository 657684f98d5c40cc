"""Telling from its syntax whether code can remember anything."""

from __future__ import annotations

import ast

STATELESS = ("staticmethod", "property", "abstractmethod")


def is_possible(tree: ast.Module) -> bool:
    """It errs towards yes, which only costs time."""
    return any(holds_state(node) for node in ast.walk(tree))


def holds_state(node: ast.AST) -> bool:
    if isinstance(node, (ast.Module, ast.ClassDef)):
        lines = (line for line in node.body if isinstance(line, (ast.Assign, ast.AnnAssign)))
        return not all(is_constant(line.value) for line in lines)
    if isinstance(node, ast.FunctionDef) and node.decorator_list:
        return not all(ast.unparse(own) in STATELESS for own in node.decorator_list)
    if isinstance(node, ast.arguments):
        return not all(map(is_constant, [*node.defaults, *node.kw_defaults]))
    if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
        return not (isinstance(node.value, ast.Name) and node.value.id == "self")
    return isinstance(node, (ast.Global, ast.Nonlocal))


def is_constant(value: ast.expr | None) -> bool:
    return value is None or isinstance(value, ast.Constant)
