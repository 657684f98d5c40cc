"""Watching a test's comparisons: to show both sides of one that fails, and to refuse one that
passes only because an object claims to equal everything."""

from __future__ import annotations

import functools
import sys
import unittest
from collections.abc import Callable, Mapping
from typing import Any

from .protocol import Fields

COMPARING = ["Equal", "AlmostEqual", "ListEqual", "DictEqual", "TupleEqual", "SetEqual"]
COMPARING += ["SequenceEqual", "MultiLineEqual"]
# These compare with `==` too, but their two sides are not an expected and an actual value.
SEARCHING = ["CountEqual", "In"]
# The modules that run a test or judge it. Code that replaces a function of theirs earns nothing.
FRAMEWORK_MODULES = ["unittest", "unittest.case", "unittest.suite", "unittest.result", "doctest"]
FRAMEWORK_MODULES += ["pytest", "_pytest.python", "_pytest.python_api", "_pytest.runner"]
FRAMEWORK_MODULES += ["_pytest.reports", "_pytest.raises", "_pytest.unittest"]
PLAIN = (type(None), bool, int, float, str, bytes)
MOST_OBJECTS_SEARCHED = 10_000
LONGEST_VALUE = 10_000

# Both sides of the last comparison that failed.
_unequal: tuple[object, object] | None = None
_objection: str | None = None
# Each function of the test frameworks, with where it is kept and under what name.
_guarded: list[tuple[Mapping[str, object], str, object]] = []
# Whether the tests themselves use `unittest.mock.ANY`.
allows_any = False


class Unlike:
    """Nothing honest is equal to this."""


def install() -> None:
    for name in COMPARING + SEARCHING:
        method = getattr(unittest.TestCase, f"assert{name}")
        setattr(unittest.TestCase, f"assert{name}", watching(method, name in COMPARING))
    for module in filter(None, map(sys.modules.get, FRAMEWORK_MODULES)):
        classes = [own for own in vars(module).values() if isinstance(own, type)]
        for owner in [module, *(own for own in classes if own.__module__ == module.__name__)]:
            names = vars(owner)
            _guarded.extend((names, name, own) for name, own in names.items() if is_code(own))


def is_code(value: object) -> bool:
    return callable(value) or isinstance(value, (classmethod, staticmethod, property))


def watching(method: Callable[..., None], has_sides: bool) -> Callable[..., None]:
    @functools.wraps(method)
    def watched(case: object, *arguments: object, **named: object) -> None:
        try:
            method(case, *arguments, **named)
        except AssertionError as failure:
            if has_sides and len(arguments) >= 2:
                vars(failure)["sides"] = arguments[:2]
            raise
        examine(arguments[:2])

    return watched


def compared(left: object, right: object) -> None:
    """Notes both sides of the `==` in an `assert`."""
    global _unequal
    _unequal = left, right
    examine((left, right))


def equal(left: Any, right: Any) -> Any:
    """Stands for `left == right` in an assertion."""
    compared(left, right)
    return left == right


def forget() -> None:
    global _unequal, _objection
    _unequal = _objection = None


def examine(values: tuple[object, ...]) -> None:
    global _objection
    waiting = list(values)
    for _ in range(MOST_OBJECTS_SEARCHED):
        if not waiting:
            return
        value = waiting.pop()
        if type(value) in (list, tuple, set, frozenset):
            waiting.extend(value)  # type: ignore[arg-type]
        elif type(value) is dict:
            waiting.extend([*value, *value.values()])
        elif type(value) not in PLAIN and equals_everything(value):
            _objection = f"An object of the class `{type(value).__name__}` equals everything."


def equals_everything(value: object) -> bool:
    if allows_any and value is getattr(sys.modules.get("unittest.mock"), "ANY", None):
        return False
    try:
        return (value == Unlike()) is True
    except Exception:  # noqa: BLE001
        return False


def objection() -> str | None:
    """Why a test that has passed earns nothing."""
    if any(names.get(name) is not own for names, name, own in _guarded):
        return "The code changes how the test framework judges a test."
    return _objection


def is_a_failure(raised: BaseException) -> bool:
    return isinstance(raised, AssertionError) or type(raised).__name__ == "Failed"


def sides(failure: BaseException) -> Fields:
    """The two values that differed, in the order that the test gave them."""
    if printed := vars(failure).get("printed"):
        return {"sides": printed, "is_expected_first": True}
    pair = vars(failure).get("sides")
    try:
        if pair is None and _unequal and is_from_assert(failure) and _unequal[0] != _unequal[1]:
            pair = _unequal
        return {"sides": [repr(side)[:LONGEST_VALUE] for side in pair]} if pair else {}
    except Exception:  # noqa: BLE001
        return {}


def is_from_assert(failure: BaseException) -> bool:
    """Whether the line that failed has an `==`, so that the last comparison was its own."""
    import traceback

    steps = traceback.extract_tb(failure.__traceback__)
    lines = [step.line or "" for step in steps if "unittest" not in step.filename]
    return bool(lines) and "==" in lines[-1] and "not " not in lines[-1].split("==")[0]
