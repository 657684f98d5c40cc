"""Tries a submission once, to find what must be left out each time that it is loaded."""

from __future__ import annotations

import ast
import os
from typing import Any

from . import leash
from .mend import Mender
from .protocol import Fields
from .student import File, Student, is_placeholder, plain

# A statement that fails does so again, at no cost. Only these two kinds must be skipped.
ENDLESS = "does not end"
NO_DEFINITION = "is more than a definition"
DEMO = "only tries the code out"
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Rehearsal(Student):
    """Notes each top-level statement that has to be stopped."""

    def __init__(self, program: Fields, only_definitions: bool) -> None:
        super().__init__(program, leash.attach)
        self.only_definitions = only_definitions
        self.stopped: list[tuple[str, int, str]] = []

    def run(self, file: File, statement: ast.stmt) -> BaseException | None:
        if self.only_definitions and not isinstance(statement, DEFINITIONS):
            self.stopped.append((file.path, statement.lineno, NO_DEFINITION))
            return None
        # If the grader has to end this process, the last of these lines tells it where.
        os.write(2, f"\nrunning {statement.lineno} {file.path}\n".encode())
        raised = super().run(file, statement)
        if raised is not None and not isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
            self.stopped.append((file.path, statement.lineno, what_happened(raised)))
        return raised


def prepare(adapter: Any, request: Fields) -> Fields:
    mender = Mender()
    program = {
        "files": {path: mender.mended(path, text) for path, text in request["files"].items()},
        "names": request["names"],
        "main": request["main"],
        "broken": mender.broken,
        "skipped": request["skipped"],
    }
    student = Rehearsal(program, request["only_definitions"])
    student.load()
    stopped = {(path, line) for path, line, _ in student.stopped}
    demos: list[tuple[str, int]] = getattr(adapter, "demos", lambda _: [])(student)
    student.stopped += [(path, line, DEMO) for path, line in demos if (path, line) not in stopped]
    program["skipped"] += [[path, line] for path, line in demos] + [
        [path, line] for path, line, why in student.stopped if why in (ENDLESS, NO_DEFINITION)
    ]
    return {
        "program": program,
        "errors": mender.diagnostics,
        "stopped": student.stopped,
        "absent": sorted(set(student.absent_modules)),
        "prints": student.output.has_printed,
        "rivals": rivals(student),
        "notes": mender.notes + getattr(adapter, "notes", lambda _: [])(student),
    }


def what_happened(raised: BaseException) -> str:
    if isinstance(raised, leash.Stopped):
        return str(raised)
    if isinstance(raised, SystemExit):
        return "ends the program"
    if isinstance(raised, (RecursionError, MemoryError)):
        return ENDLESS
    return f"raises {type(raised).__name__} ({str(raised)[:100]})"


def rivals(student: Student) -> list[str] | None:
    """Two files that give different versions of one of the methods that are marked."""
    marked = {tuple(map(plain, name.split("."))) for name in student.program["names"].values()}
    first: dict[tuple[str, ...], tuple[str, str]] = {}
    for file in student.files:
        for key, code in written_methods(file.tree).items():
            path, other = first.setdefault(key, (file.path, code))
            if key in marked and other != code:
                return [path, file.path]
    return None


def written_methods(tree: ast.Module) -> dict[tuple[str, ...], str]:
    """By their class, if they are in one, and their name."""
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    bodies: list[tuple[tuple[str, ...], list[ast.stmt]]] = [((), tree.body)]
    bodies += [((plain(owner.name),), owner.body) for owner in classes]
    return {
        (*owner, plain(method.name)): ast.dump(method)
        for owner, body in bodies
        for method in body
        if isinstance(method, ast.FunctionDef) and not is_placeholder(method)
    }
