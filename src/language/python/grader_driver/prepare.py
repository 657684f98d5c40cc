"""Tries a submission once. What Python imports as it is stays as it is; the rest is repaired."""

from __future__ import annotations

import ast
import contextlib
import re
import sys
from importlib.util import decode_source
from typing import Any

from . import needs, protocol, seeded, state, stepwise, survey, top_level
from .mend import Mender
from .modules import HOME, absolute, names_in
from .protocol import Fields
from .serve import frames
from .student import File, Student, compiled, parsed

# A statement that fails does so again, at no cost. Only these two kinds must be skipped.
ENDLESS = "does not end"
NO_DEFINITION = "is more than a definition"
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
# Building a syntax tree recurses, and a long chain of `elif` is a deep one.
DEEPEST_SYNTAX = 10_000


class Preparation:
    """Making one runs none of the student's code."""

    def __init__(self, adapter: Any, request: Fields) -> None:
        self._adapter, self._request = adapter, request
        self._stopped: list[tuple[str, int, str]] = []
        fragments = getattr(adapter, "ACCEPTS_FRAGMENTS", False)
        self._mender = Mender(fragments)
        sys.setrecursionlimit(DEEPEST_SYNTAX)
        files = {path: as_declared(path, text) for path, text in request["files"].items()}
        self.program: Fields = {
            "files": {path: self._mender.mended(path, text) for path, text in files.items()},
            **{key: request[key] for key in ("names", "main", "entries", "skipped")},
            "fragments": fragments,
            "stepwise": False,
            "broken": self._mender.broken,
            # The diagnostic of each statement that needs what is not here.
            "unmet": {},
            "unmet_star": None,
            "is_random": any(re.search("random|secrets", text) for text in files.values()),
        }
        self._trees = {
            path: parsed(path, text, None) for path, text in self.program["files"].items()
        }
        self._survey()
        for path, text in self.program["files"].items():
            compiled(path, text, None)

    def try_out(self) -> Fields:
        program = self.program
        student = None if self._request["stepwise"] else self._imported_whole()
        if student is None or program["fragments"]:
            program["stepwise"] = True
            student = DryRun(self, self._request["only_definitions"]).load()
        program["skipped"] += [
            [path, line] for path, line, why in self._stopped if why in (ENDLESS, NO_DEFINITION)
        ]
        entries = {path: self._trees[path] for path in program["entries"]}
        return {
            "program": program,
            "errors": self._mender.diagnostics,
            "stopped": self._stopped,
            "respelt": respelt(student),
            "rivals": survey.rivals(entries, program["names"].values()),
            "notes": self._mender.notes + getattr(self._adapter, "notes", lambda _: [])(student),
        }

    def note_stop(self, path: str, line: int, raised: BaseException | None) -> None:
        if raised and (needed := needs.of_exception(raised)):
            self.program["unmet"][f"{path}:{line}"] = self._diagnose(path, line, raised, needed)
        elif not isinstance(raised, top_level.Trapped):
            self._stopped.append((path, line, what_happened(raised)))

    def _survey(self) -> None:
        trees, program = self._trees, self.program
        own = names_in(list(trees))
        imports = set().union(*map(survey.imported_by, trees.values())) - own
        program["imports"] = sorted(imports)
        program["placeholders"] = survey.placeholders(trees)
        program["may_keep_state"] = any(map(state.is_possible, trees.values()))
        program["called"] = []
        with contextlib.suppress(SyntaxError):
            program["called"] = survey.called_in(self._request["starter"])
        if program["is_random"]:
            seeded.install()
        for path, tree in trees.items():
            lines = [own for own in tree.body if isinstance(own, (ast.Import, ast.ImportFrom))]
            for line in reversed(lines):
                if not survey.imported_by(line) & own and not getattr(line, "level", 0):
                    self._try_import(path, line)

    def _try_import(self, path: str, line: ast.Import | ast.ImportFrom) -> None:
        """One that needs what is not here becomes an assignment of traps to its names."""
        parts, is_changed = [], False
        for alias in line.names:
            module = getattr(line, "module", None)
            one = (f"from {module} " if module else "") + f"import {ast.unparse(alias)}"
            try:
                with top_level.running():
                    exec(one, {})  # noqa: S102
            except Exception as raised:  # noqa: BLE001
                if needed := needs.of_exception(raised):
                    is_changed, index = True, self._diagnose(path, line.lineno, raised, needed)
                    (name,) = stepwise.bound_by(alias)
                    one = "pass" if name == "*" else f"{name} = __unavailable__({index})"
                    self.program.update({"unmet_star": index} if name == "*" else {})
            parts.append(one)
        if is_changed:
            files = self.program["files"]
            files[path] = replaced(files[path], line, "; ".join(parts))

    def _imported_whole(self) -> Student | None:
        try:
            return Student(self.program).load()
        except BaseException as raised:  # noqa: BLE001
            own = frames(raised, self.program)
            is_fault = isinstance(raised, Exception) and not opens_a_window(raised)
            is_excused = getattr(self._adapter, "is_fragment", lambda _: False)(self._trees)
            if own and is_fault and not is_excused and not needs.of_exception(raised):
                if self.program["unmet_star"] is None:
                    self._diagnose(*own[0], raised, None)
            return None

    def _diagnose(self, path: str, line: int, raised: BaseException, needed: str | None) -> int:
        text = self.program["files"][path].split("\n")[line - 1]
        message = f"{type(raised).__name__}: {str(raised)[:200]}".replace(HOME, ".")
        column = len(text) - len(text.lstrip())
        found = {"file": path, "line": line, "column": column, "message": message, "needs": needed}
        self._mender.diagnostics.append(found)
        return len(self._mender.diagnostics) - 1


class DryRun(Student):
    """Notes each top-level statement that has to be stopped."""

    def __init__(self, preparation: Preparation, only_definitions: bool) -> None:
        super().__init__(preparation.program)
        self._note_stop, self._only_definitions = preparation.note_stop, only_definitions

    def run(self, file: File, statement: ast.stmt) -> BaseException | None:
        if self._only_definitions and not isinstance(statement, DEFINITIONS):
            self._note_stop(file.path, statement.lineno, None)
            return None
        protocol.tell(f"running {statement.lineno} {file.path}")
        raised = super().run(file, statement)
        is_definition = isinstance(statement, (ast.FunctionDef, ast.ClassDef))
        if raised is not None and (not is_definition or needs.of_exception(raised)):
            self._note_stop(file.path, statement.lineno, raised)
        return raised


def as_declared(path: str, text: str) -> str:
    """Python knows best how to decode a file that it accepts."""
    try:
        with open(absolute(path), "rb") as file:
            own = decode_source(file.read())
    except (OSError, SyntaxError, ValueError, LookupError):
        return text
    return text if "\0" in own or "\x1a" in own or own.isascii() else own


def replaced(text: str, statement: ast.stmt, new: str) -> str:
    """Every line keeps its number."""
    lines = [line.encode() for line in text.split("\n")]
    first, last = statement.lineno - 1, (statement.end_lineno or statement.lineno) - 1
    joined = lines[first][: statement.col_offset] + new.encode()
    joined += lines[last][statement.end_col_offset :]
    lines[first : last + 1] = [joined] + [b""] * (last - first)
    return b"\n".join(lines).decode()


def opens_a_window(raised: BaseException) -> bool:
    return type(raised).__module__ in ("_tkinter", "_curses")


def what_happened(raised: BaseException | None) -> str:
    if raised is None:
        return NO_DEFINITION
    if isinstance(raised, top_level.Stopped):
        return str(raised)
    if isinstance(raised, SystemExit):
        return "ends the program"
    if isinstance(raised, (RecursionError, MemoryError)):
        return ENDLESS
    if opens_a_window(raised):
        return "opens a window"
    return f"raises {type(raised).__name__} ({str(raised)[:100].replace(HOME, '.')})"


def respelt(student: Student) -> dict[str, tuple[str, str]]:
    """For each marked name that is there only in another spelling: that spelling, and the right
    one."""
    found = {}
    for key, name in student.program["names"].items():
        first, _, method = name.partition(".")
        spelt = student.spelling(first)
        own = student.find(first, method) if method else None
        if spelt and spelt != first:
            found[key] = spelt, first
        elif own and own[1] != method:
            found[key] = own[1], method
        elif method and student.program["fragments"] and not own:
            if (spelt := student.spelling(method)) and spelt != method:
                found[key] = spelt, method
    return found
