"""Finding out what a program stores in `allPrizes`, wherever it does so."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from types import SimpleNamespace

from grader_driver import protocol, top_level
from grader_driver.student import File, Student, plain
from grafting import attribute, completed

ARRAY = "allprizes"
Row = tuple[int, str, str, str]
# Statements are run out of their place here, where a loop may never end.
MOST_TURNS = 100_000

_turns = 0


class Bounded(Student):
    """Each statement's loops may take only so many turns."""

    def run(self, file: File, statement: ast.stmt) -> BaseException | None:
        global _turns
        _turns = 0
        return super().run(file, statement)


def count_turns(tree: ast.AST) -> None:
    for node in ast.walk(tree):
        if isinstance(node, (ast.For, ast.While)):
            call = ast.Expr(ast.Call(ast.Name("__step__", ast.Load()), [], []))
            node.body.insert(0, ast.fix_missing_locations(ast.copy_location(call, node)))


def step() -> None:
    global _turns
    _turns += 1
    if _turns > MOST_TURNS:
        raise top_level.Stopped("does not end")


def built_by(loaded: Student) -> list[Row]:
    """The array when "Box" first appears in it, since a game goes on to shuffle and empty it.
    Failing that, the array at its fullest."""
    student = Bounded(loaded.program, count_turns).load()
    fullest: list[Row] = []
    error: Exception | None = None
    for file in (file for file in student.files if names_in(file.tree)):
        scope = vars(file.module)
        scope["self"] = SimpleNamespace()
        for name in names_in(file.tree):
            scope[name] = [None] * 10
        for statement in statements(file.tree, is_top=True):
            scope["Prize"] = completed(student, "Prize")
            raised = student.run(file, statement)
            if isinstance(raised, Exception) and names_in(statement):
                error = error or raised
            now = rows(file)
            if any("box" in (name.lower(), kind.lower()) for _, name, kind, _ in now):
                return now
            fullest = now if len(now) >= len(fullest) else fullest
    if "allPrizes" in student.program["broken"]:
        top_level.trap(student.program["broken"]["allPrizes"])
    if error is not None:
        raise error
    if not fullest and not any(makes_a_prize(file.tree) for file in student.files):
        raise protocol.Missing("No prize is stored in `allPrizes` yet.")
    return fullest


def notes(student: Student) -> list[str]:
    uses = [node for file in student.files for node in ast.walk(file.tree) if is_the_array(node)]
    found = []
    if uses and not any(isinstance(getattr(use, "ctx", None), ast.Store) for use in uses):
        found.append("`allPrizes` is never made, so an empty array of ten was supplied.")
    if uses and not student.classes("Prize"):
        found.append("There is no class `Prize`, so the paper's was supplied.")
    return found


def statements(block: ast.AST, *, is_top: bool) -> Iterator[ast.stmt]:
    """The statements that may fill the array, as if every function that names it were called."""
    for statement in [*getattr(block, "body", []), *getattr(block, "orelse", [])]:
        if isinstance(statement, (ast.FunctionDef, ast.ClassDef, ast.If, ast.Try, ast.With)):
            if names_in(statement):
                yield from statements(statement, is_top=False)
        elif isinstance(statement, ast.Return):
            continue
        elif (
            is_top
            or names_in(statement)
            or makes_a_prize(statement)
            or isinstance(statement, ast.Assign)
        ):
            yield statement


def is_the_array(node: ast.AST) -> bool:
    return plain(name_of(node)) == ARRAY


def name_of(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def names_in(code: ast.AST) -> set[str]:
    return {name_of(node) for node in ast.walk(code) if is_the_array(node)}


def makes_a_prize(code: ast.AST) -> bool:
    return any(
        isinstance(node, ast.Call) and plain(name_of(node.func)) == "prize"
        for node in ast.walk(code)
    )


def rows(file: File) -> list[Row]:
    """The prizes in the fullest array of that name."""
    found: list[list[Row]] = [[]]
    for scope in (vars(file.module), vars(vars(file.module)["self"])):
        for name in [name for name in scope if plain(name) == ARRAY]:
            if isinstance(scope[name], top_level.Unavailable):
                scope[name] = [None] * 10
            found.append(
                [row(index, item) for index, item in elements(scope[name]) if is_prize(item)]
            )
    return max(found, key=len)


def elements(array: object) -> list[tuple[int, object]]:
    if isinstance(array, dict):
        return [
            (index, item) for index, item in array.items() if isinstance(index, int) and index >= 0
        ]
    return list(enumerate(array[:100])) if isinstance(array, (list, tuple)) else []


def is_prize(item: object) -> bool:
    return any(plain(kind.__name__) == "prize" for kind in type(item).__mro__)


def row(index: int, prize: object) -> Row:
    name = attribute(prize, "name", "pname", "getName")
    prize_type = attribute(prize, "type", "ptype", "kind", "getType")
    return index, str(name), str(prize_type), repr(attribute(prize, "value", "pvalue", "getValue"))
