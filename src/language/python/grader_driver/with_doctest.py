"""Running examples with `doctest`. They come from the exercise, never from the code under test."""

from __future__ import annotations

import ast
import doctest
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from .suite import Session, Test

HAS_DOCSTRING = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Examples:
    """The examples of one docstring, or of one text file."""

    def __init__(self, text: str, name: str, module: str | None) -> None:
        self._text, self._name, self._module = text, name, module

    def run(self, session: Session) -> None:
        try:
            names = {"__name__": "__main__"}
            if self._module:
                names = dict(vars(sys.modules.get(self._module) or import_module(self._module)))
            test = doctest.DocTestParser().get_doctest(self._text, names, self._name, None, None)
            doctest.DebugRunner(verbose=False).run(test)
            session.succeed()
        except doctest.UnexpectedException as unexpected:
            session.fail(unexpected.exc_info[1])
        except doctest.DocTestFailure as failure:
            session.fail(Mismatch(failure.example, failure.got))
        except BaseException as raised:  # noqa: BLE001
            session.fail(raised)


class Mismatch(AssertionError):
    def __init__(self, example: doctest.Example, got: str) -> None:
        super().__init__(f"`{example.source.strip()}` gives the wrong result.")
        self.printed = [text.rstrip("\n") or "(nothing)" for text in (example.want, got)]


def collect(session: Session) -> Iterator[Test]:
    for name, text in session.settings["doctests"].items():
        if not name.endswith(".py"):
            yield Test((name,), Examples(text, name, None))
            continue
        module = name.removesuffix(".py").replace("/", ".")
        for path, docstring in docstrings(ast.parse(text), ()):
            if ">>>" in docstring:
                yield Test((name, *(path or ["module"])), Examples(docstring, name, module))


def docstrings(node: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    yield path, ast.get_docstring(node, clean=False) or ""
    for inner in node.body if isinstance(node, (ast.Module, ast.ClassDef)) else []:
        if isinstance(inner, HAS_DOCSTRING):
            yield from docstrings(inner, (*path, inner.name))
