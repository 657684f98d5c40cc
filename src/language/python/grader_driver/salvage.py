"""Getting round a definition that fails as it runs, as one with an unknown decorator does."""

from __future__ import annotations

import ast


def without_the_fault(definition: ast.stmt, raised: BaseException, index: int) -> ast.stmt | None:
    """The definition, changed so that only the function at fault fails, and only when it is called.

    It then calls `__fail__(index)`.
    """
    if isinstance(definition, ast.FunctionDef):
        return (
            raising(definition, index)
            if definition.decorator_list or definition.args.defaults
            else None
        )
    if not isinstance(definition, ast.ClassDef):
        return None
    lines = set()
    step = raised.__traceback__
    while step:
        if step.tb_frame.f_code.co_name == definition.name:
            lines.add(step.tb_lineno)
        step = step.tb_next
    for place, member in enumerate(definition.body):
        first = first_line(member)
        if not isinstance(member, ast.Pass) and any(
            first <= line <= (member.end_lineno or 0) for line in lines
        ):
            nothing = ast.copy_location(ast.Pass(), member)
            definition.body = list(definition.body)
            definition.body[place] = (
                raising(member, index) if isinstance(member, ast.FunctionDef) else nothing
            )
            return definition
    return None


def raising(function: ast.FunctionDef, index: int) -> ast.stmt:
    stand_in = ast.parse(f"def {function.name}(*_, **__): return __fail__({index})").body[0]
    return ast.increment_lineno(stand_in, first_line(function) - 1)


def first_line(statement: ast.stmt) -> int:
    """A decorator comes before the line that a definition is said to be on."""
    decorators: list[ast.expr] = getattr(statement, "decorator_list", [])
    return decorators[0].lineno if decorators else statement.lineno
