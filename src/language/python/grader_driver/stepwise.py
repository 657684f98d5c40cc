"""Running a file one top-level statement at a time, so that none can spoil the others.

This is the repair for a file that cannot be imported whole.
"""

from __future__ import annotations
import __future__

import ast
import copy
from collections.abc import Iterator
from functools import cache
from types import CodeType
from typing import TYPE_CHECKING

from . import salvage
from .top_level import Trapped, Unavailable

if TYPE_CHECKING:
    from .student import File, Student

# A wrong type hint then costs nothing, as it does from Python 3.14 on.
LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


def execute(student: Student, file: File) -> None:
    for statement in file.tree.body:
        run_or_salvage(student, file, statement)
    for hidden in inner_classes(file.tree) if student.program["fragments"] else ():
        if not student.classes(hidden.name):
            student.run(file, hidden)


@cache
def compiled(statement: ast.stmt, path: str) -> CodeType:
    code: CodeType = compile(ast.Module([statement], []), path, "exec", LAZY_ANNOTATIONS, True)
    return code


def run_or_salvage(student: Student, file: File, statement: ast.stmt) -> None:
    rest: ast.stmt | None = statement
    while rest and (raised := student.run(file, rest)):
        student.failures.append(raised)
        rest = salvage.without_the_fault(copy.copy(rest), raised, len(student.failures) - 1)
        if rest is None:
            give_up(student, file, statement, raised)


def give_up(student: Student, file: File, statement: ast.stmt, raised: BaseException) -> None:
    """Whatever uses a name that the statement should have defined is told why it is not there."""
    diagnostic = student.program["unmet"].get(f"{file.path}:{statement.lineno}")
    if isinstance(raised, Trapped):
        diagnostic = raised.diagnostic
    for name in bound_by(statement):
        if diagnostic is not None:
            vars(file.module).setdefault(name, Unavailable(diagnostic))
        elif isinstance(statement, (ast.ClassDef, ast.FunctionDef)):
            student.lost[name] = raised


def bound_by(code: ast.AST) -> Iterator[str]:
    if isinstance(code, (ast.ClassDef, ast.FunctionDef)):
        yield code.name
    elif isinstance(code, ast.alias):
        yield code.asname or code.name.split(".")[0]
    elif isinstance(code, ast.Name) and isinstance(code.ctx, ast.Store):
        yield code.id
    else:
        for inner in ast.iter_child_nodes(code):
            yield from bound_by(inner)


def inner_classes(node: ast.AST) -> Iterator[ast.ClassDef]:
    """Classes inside `main`, or in a block that was not run."""
    for inner in getattr(node, "body", []):
        if isinstance(inner, ast.ClassDef) and not isinstance(node, ast.Module):
            yield inner
        yield from inner_classes(inner)
