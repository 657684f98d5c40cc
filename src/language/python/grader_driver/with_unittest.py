"""Running tests with `unittest`."""

from __future__ import annotations

import ast
import builtins
import os
import sys
import unittest
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from . import comparisons
from .suite import Session, Test


class Requested(unittest.TestSuite):
    """A suite of whichever tests the grader asks for, so `setUpClass` runs once, as it should."""

    def __init__(self, tests: Iterator[tuple[Any, Any]], result: Result) -> None:
        super().__init__()
        self._requested, self._result = tests, result

    def __iter__(self) -> Iterator[Any]:
        for test, _ in self._requested:
            self._result.has_started = False
            yield test
            self._result.blame_fixture()

    def _removeTestAtIndex(self, index: int) -> None:
        """No test is kept in the suite, so there is none to release."""


class Result(unittest.TestResult):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._fixture_error: BaseException | None = None
        self.has_started = False

    def startTest(self, test: unittest.TestCase) -> None:
        self.has_started = True

    def addSuccess(self, test: unittest.TestCase) -> None:
        self._session.succeed()

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        if isinstance(test, unittest.TestCase):
            self._session.fail(err[1])
        else:
            self._fixture_error = err[1]

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self._session.fail(err[1])

    def blame_fixture(self) -> None:
        """`unittest` reports a failed `setUpClass` once, and then passes over the class's tests."""
        if not self.has_started and self._fixture_error:
            self._session.fail(self._fixture_error)


class WatchEquality(ast.NodeTransformer):
    """Turns `a == b` into a call, where it is all that an `assert` or `assertTrue` tests."""

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.test = watched(node.test)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if getattr(node.func, "attr", "") == "assertTrue" and node.args:
            node.args[0] = watched(node.args[0])
        return self.generic_visit(node)


def watched(test: ast.expr) -> ast.expr:
    if not (isinstance(test, ast.Compare) and [type(op) for op in test.ops] == [ast.Eq]):
        return test
    call = ast.Call(ast.Name("__equal__", ast.Load()), [test.left, *test.comparators], [])
    return ast.fix_missing_locations(ast.copy_location(call, test))


def run(session: Session) -> None:
    vars(builtins)["__equal__"] = comparisons.equal
    collected: list[Test] = []
    for name in session.settings["collected"]:
        try:
            module = load(session, name)
            collected += (
                described(name, case)
                for case in flattened(unittest.defaultTestLoader.loadTestsFromModule(module))
            )
        except BaseException as raised:  # noqa: BLE001
            session.cannot_collect(name, raised)
    result = Result(session)
    Requested(session.tests(collected), result).run(result)


def load(session: Session, name: str) -> ModuleType:
    path = next(path for path, own in session.files.items() if own == name)
    dotted = (session.settings["folder"] + name).removesuffix(".py").replace("/", ".")
    module = sys.modules[dotted] = ModuleType(dotted)
    module.__file__, module.__package__ = path, dotted.rpartition(".")[0]
    sys.path.append(os.path.dirname(path))
    with open(path, "rb") as file:
        tree = WatchEquality().visit(ast.parse(file.read(), path))
    exec(compile(tree, path, "exec", dont_inherit=True), vars(module))  # noqa: S102
    return module


def flattened(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from flattened(test) if isinstance(test, unittest.TestSuite) else [test]


def described(file: str, case: unittest.TestCase) -> Test:
    method = case.id().rsplit(".", 1)[-1]
    return Test((file, type(case).__name__, method), case, getattr(type(case), method, None))
