"""Counts and records what a student's code does with its numbers."""

from __future__ import annotations

from typing import Any

from .top_level import Stopped

operations = 0
compared: list[int] | None = None
_budget = 0


def count(most_operations: int, *, record: bool = False) -> None:
    global operations, compared, _budget
    operations, compared, _budget = 0, [] if record else None, most_operations


def operand(value: object) -> object:
    global operations
    operations += 1
    if operations > _budget:
        raise Stopped("too many operations")
    return value


def _watched(compare: Any) -> Any:
    def comparison(self: int, other: object) -> Any:
        if type(other) is Watched:
            operand(other)
            if compared is not None:
                compared.extend((int(self), int(other)))
        return compare(self, other)

    return comparison


class Watched(int):
    """A number that tells of each comparison with another like it."""

    __lt__ = _watched(int.__lt__)
    __le__ = _watched(int.__le__)
    __gt__ = _watched(int.__gt__)
    __ge__ = _watched(int.__ge__)


def count_arithmetic(tree: Any) -> None:
    """Makes each + and * an operation, unless one side is a literal, as in `i + 1`."""
    import ast

    def counted(side: ast.expr) -> ast.expr:
        call = ast.Call(ast.Name("__operand__", ast.Load()), [side], [])
        return ast.fix_missing_locations(ast.copy_location(call, side))

    for node in list(ast.walk(tree)):
        if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Mult)):
            if not isinstance(node.left, ast.Constant) and not isinstance(node.right, ast.Constant):
                node.right = counted(node.right)
        elif isinstance(node, ast.AugAssign) and not isinstance(node.value, ast.Constant):
            node.value = counted(node.value)
