"""Making what a suite imports ready, so that one absent name costs only the tests that use it."""

from __future__ import annotations

import ast
import contextlib
import os
import sys
from collections.abc import Iterable
from importlib import import_module
from types import ModuleType
from typing import Any

from . import seeded, survey, top_level
from .modules import HOME, LIBRARY, absolute
from .protocol import Fields, Missing
from .student import Student

_is_collecting = True


class Absent(top_level.Unavailable):
    """Stands for a name that the tests import and the code lacks. While tests are being collected,
    using it only gives it back, since a table of cases may mention it."""

    def __init__(self, why: BaseException) -> None:
        self._why = why

    def __getattr__(self, name: str) -> Any:
        # pytest looks for marks and fixtures among a module's names.
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return self()

    def __call__(self, *_: object, **__: object) -> Any:
        if _is_collecting:
            return self
        top_level.defer(self._why)

    def __hash__(self) -> int:
        return id(self)


def load(program: Fields, test_files: Iterable[str]) -> Student:
    """Imports the libraries that the tests use, and then the student's code."""
    settings = program["suite"]
    trees = list(filter(None, map(parse, test_files)))
    own = {name.split(".")[0] for name in settings["modules"]}
    libraries = import_all(set().union(*map(survey.imported_by, trees)) - own)
    seeded.install()
    student = Student(program).load()
    student.import_plainly()
    # A student's file is no stand-in for a library, unless the starter has it.
    sys.modules.update(libraries)
    folders = [folder for folder in sys.path if folder not in LIBRARY]
    sys.path[:] = [*LIBRARY, os.path.normpath(absolute(settings["folder"])), HOME, *folders]
    for name, path in settings["modules"].items():
        register(name, path, student)
    for node in (node for tree in trees for node in tree.body):
        if isinstance(node, ast.ImportFrom) and (node.module or "").split(".")[0] in own:
            supply_absent(node, student)
    return student


def end_collection() -> None:
    global _is_collecting
    _is_collecting = False


def parse(path: str) -> ast.Module | None:
    with contextlib.suppress(SyntaxError, ValueError), open(path, "rb") as file:
        return ast.parse(file.read())
    return None


def import_all(names: set[str]) -> dict[str, ModuleType]:
    """Those that are in the library. A failure is reported when the tests import it themselves."""
    found = {}
    for name in sorted(names):
        with contextlib.suppress(Exception):
            found[name] = import_module(name)
    return found


def register(name: str, path: str | None, student: Student) -> None:
    """Gives the student's file the name that the starter has, whatever it was handed in as."""
    module = next((file.module for file in student.files if file.path == path), None)
    if path is None:
        module = ModuleType(name)
        why = Missing(f"No `{name.replace('.', '/')}.py` was handed in.")
        vars(module)["__getattr__"] = lambda own: getattr(Absent(why), own)
    if module is not None:
        sys.modules[name] = module
        package, _, last = name.rpartition(".")
        with contextlib.suppress(ImportError, ValueError):
            setattr(import_module(package), last, module)


def supply_absent(statement: ast.ImportFrom, student: Student) -> None:
    module = sys.modules.get(statement.module or "")
    if module is None or hasattr(module, "__path__"):
        return
    for name in (alias.name for alias in statement.names):
        if name != "*" and not hasattr(module, name):
            setattr(module, name, Absent(student.why_absent(name)))
