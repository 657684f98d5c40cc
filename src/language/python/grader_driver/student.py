"""A student's files, run one top-level statement at a time so that none can spoil the others."""

from __future__ import annotations
import __future__

import ast
import builtins
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from . import leash, protocol, salvage, seeded, state, watch
from .protocol import Fields, Missing

# A wrong type hint then costs nothing, as it does from Python 3.14 on.
LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
# These open windows and wait in them.
NEVER_IMPORTED = ("tkinter", "turtle", "curses", "webbrowser", "antigravity")
# These keep no state of their own, or none that outlasts a call.
HARMLESS = {"__future__", "abc", "bisect", "collections", "copy", "dataclasses", "enum"}
HARMLESS |= {"functools", "itertools", "math", "operator", "random", "time", "typing"}


@cache
def plain(name: str) -> str:
    """`roadposition` for `road_position` and for `_Character__roadPosition`."""
    return name.rstrip("_").rsplit("__", 1)[-1].replace("_", "").lower()


def is_placeholder(function: ast.FunctionDef) -> bool:
    """Whether it holds only `pass`, `...`, a string or `raise`."""
    return all(
        isinstance(line, (ast.Pass, ast.Raise))
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in function.body
    )


class File:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.stem = path.rsplit("/", 1)[-1].split(".")[0]
        self.tree = ast.parse(text, path)
        self.module = ModuleType(f"student_{self.stem}")
        self.is_loaded = False


class Student:
    # Gives the names that every file may use without defining them.
    supplied: Callable[[], Fields] = dict

    def __init__(self, program: Fields, edit: Callable[[ast.AST], None] | None = None) -> None:
        self.program = program
        self.files = [File(path, text) for path, text in program["files"].items()]
        # Every class and function that was defined, even if its name was then used again.
        self.defined: list[Any] = []
        # Each module of the library that it imported, as it was then.
        self._imported: dict[str, Fields] = {}
        self.absent_modules: list[str] = []
        self.output = leash.Muted()
        self._failures: list[BaseException] = []
        self._lost_classes: dict[str, BaseException] = {}
        self._methods: dict[str, tuple[type, str]] = {}
        self._counted: Student | None = None
        self._may_keep_state: bool | None = None
        self._builtins = {
            **vars(builtins),
            **Student.supplied(),
            "__import__": self._import,
            "__trap__": protocol.trap,
            "__fail__": self._fail,
            "__step__": leash.step,
            "__operand__": watch.operand,
            "exit": sys.exit,
            "quit": sys.exit,
        }
        vars(time)["sleep"] = leash.pause
        for file in self.files:
            file.module.__dict__.update(__builtins__=self._builtins, __file__=file.path)
            if edit:
                edit(file.tree)

    def load(self) -> Student:
        seeded.reseed(0)
        for file in self.files:
            self._load(file)
        return self

    def has_left_nothing(self) -> bool:
        """Whether all that the code has changed is in its own modules."""
        return all(
            name in HARMLESS and vars(sys.modules[name]) == before
            for name, before in self._imported.items()
        )

    def counted(self) -> Student:
        """The same code, edited to tell `watch` of its arithmetic."""
        self._counted = self._counted or Student(self.program, watch.count_arithmetic).load()
        return self._counted

    def classes(self, name: str) -> list[type]:
        """The classes of this name, however it is spelt, the last to be defined first."""
        return [found for found in self._named(name) if isinstance(found, type)]

    def functions(self, name: str) -> list[FunctionType]:
        """The functions of this name that are in no class, the last to be written first."""
        found = [found for found in self._named(name) if isinstance(found, FunctionType)]
        return sorted(found, key=self.is_unwritten) if len(found) > 1 else found

    def find(self, owner: str, method: str) -> tuple[type, str] | None:
        """A class that has this method, and how it spells it. A written one is preferred."""
        found = [
            (kind, name)
            for kind in self.classes(owner)
            for name in dir(kind)
            if plain(name) == plain(method)
            and name.startswith("__") == method.startswith("__")
            and getattr(kind, name) is not getattr(object, name, None)
            and not getattr(getattr(kind, name), "__isabstractmethod__", False)
        ]
        if len(found) > 1:
            found.sort(key=lambda pair: self.is_unwritten(getattr(*pair)))
        return found[0] if found else None

    def method(self, key: str) -> tuple[type, str]:
        """Like `find`, for the method that the manifest's `names` give for `key`."""
        owner, method = self.program["names"][key].split(".")
        found = self._methods.get(key) or self.find(owner, method)
        if found is None:
            raise self.lack(owner, method)
        self._methods[key] = found
        return found

    def lack(self, owner: str, method: str) -> BaseException:
        """Says why there is no such method."""
        if self.classes(owner):
            return Missing(f"`{owner}` has no method `{method}`. Check its name and indentation.")
        return self._loss(owner, f"No class `{owner}` was handed in.")

    def lack_of_function(self, name: str) -> BaseException:
        return self._loss(
            name, f"No function `{name}` was handed in. Check its name and indentation."
        )

    def _loss(self, name: str, otherwise: str) -> BaseException:
        for broken, diagnostic in self.program["broken"].items():
            if plain(broken) == plain(name):
                protocol.trap(diagnostic)
        return self._lost_classes.get(plain(name), Missing(otherwise))

    def may_keep_state(self) -> bool:
        """Whether an object could leave anything behind, in its class or in its module."""
        if self._may_keep_state is None:
            self._may_keep_state = any(state.is_possible(file.tree) for file in self.files)
        return self._may_keep_state

    def run_as_main(self, ask: Callable[..., str]) -> None:
        """Runs the program's file as a whole, as `python3 FILE` would."""
        file = next(file for file in self.files if file.path == self.program["main"])
        file.is_loaded = True
        file.module.__name__ = "__main__"
        self._builtins["input"] = ask
        ours, sys.modules["__main__"] = sys.modules["__main__"], file.module
        arguments, sys.argv = sys.argv, [file.path]
        try:
            code = compile(file.tree, file.path, "exec", LAZY_ANNOTATIONS, True)
            exec(code, vars(file.module))  # noqa: S102
        finally:
            sys.modules["__main__"], sys.argv = ours, arguments

    def is_unwritten(self, function: object) -> bool:
        code = getattr(function, "__code__", None)
        return code is not None and (code.co_filename, code.co_firstlineno) in self._placeholders

    @cached_property
    def _placeholders(self) -> set[tuple[str, int]]:
        return {
            (file.path, salvage.first_line(node))
            for file in self.files
            for node in ast.walk(file.tree)
            if isinstance(node, ast.FunctionDef) and is_placeholder(node)
        }

    def run(self, file: File, statement: ast.stmt) -> BaseException | None:
        """Runs a statement as top-level code, muted and with no input. Returns what it raised."""
        if [file.path, statement.lineno] in self.program["skipped"]:
            return None
        outer = sys.stdout, sys.stderr, dict(self._builtins)
        sys.stdout = sys.stderr = self.output
        self._builtins.update(input=leash.refuse_input, __trap__=leash.refuse_trap)
        leash.slacken()
        try:
            code = compile(ast.Module([statement], []), file.path, "exec", LAZY_ANNOTATIONS, True)
            exec(code, vars(file.module))  # noqa: S102
        except BaseException as raised:  # noqa: BLE001
            return raised
        finally:
            sys.stdout, sys.stderr = outer[:2]
            self._builtins.update(outer[2])
            self._collect(file)
        return None

    def _load(self, file: File) -> None:
        if file.is_loaded:
            return
        file.is_loaded = True
        sys.modules[file.module.__name__] = file.module
        for statement in file.tree.body:
            self._run_or_salvage(file, statement)
        for hidden in self._inner_classes(file.tree):
            if not self.classes(hidden.name):
                self.run(file, hidden)

    def _run_or_salvage(self, file: File, statement: ast.stmt) -> None:
        rest: ast.stmt | None = statement
        while rest and (raised := self.run(file, rest)):
            self._failures.append(raised)
            rest = salvage.without_the_fault(rest, raised, len(self._failures) - 1)
            if rest is None and isinstance(statement, ast.ClassDef):
                self._lost_classes[plain(statement.name)] = raised

    def _fail(self, index: int) -> NoReturn:
        raise self._failures[index].with_traceback(None)

    def _inner_classes(self, node: ast.AST) -> Iterator[ast.ClassDef]:
        """Classes inside `main`, or in a block that was not run."""
        for inner in getattr(node, "body", []):
            if isinstance(inner, ast.ClassDef) and not isinstance(node, ast.Module):
                yield inner
            yield from self._inner_classes(inner)

    def _collect(self, file: File) -> None:
        for value in vars(file.module).values():
            is_own = (
                isinstance(value, (type, FunctionType)) and value.__module__ == file.module.__name__
            )
            if is_own and value not in self.defined:
                self.defined.append(value)

    def _named(self, name: str) -> list[Any]:
        named = [found for found in reversed(self.defined) if plain(found.__name__) == plain(name)]
        aliases = (vars(file.module).get(name) for file in self.files)
        return named or [alias for alias in aliases if alias in self.defined]

    def _import(
        self, name: str, scope: Any = None, _: Any = None, names: Any = (), level: int = 0
    ) -> Any:
        """The student's other files come first, wherever they lie."""
        own = {file.stem: file for file in self.files if vars(file.module) is not scope}
        if file := own.get(name.rsplit(".", 1)[-1]):
            self._load(file)
            return file.module
        if names and all(wanted in own for wanted in names) and name not in sys.modules:
            package = ModuleType(name)
            vars(package).update({wanted: self._import(wanted) for wanted in names})
            return package
        if name in ("random", "secrets"):
            seeded.install()
        try:
            if level == 0 and name.split(".")[0] not in NEVER_IMPORTED:
                module = builtins.__import__(name, None, None, names)
                self._imported.setdefault(module.__name__, dict(vars(module)))
                return module
        except ImportError:
            pass
        self.absent_modules.append(name.split(".")[0])
        return leash.Absent()
