"""Runs top-level code that may never end, and stops it after a fixed number of steps."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from typing import Any, NoReturn

from . import protocol

STEPS = 100_000
COST_OF_A_PRINT = 20
LONGEST_PAUSE = 10

_steps_left = STEPS
_paused = 0.0


class Stopped(BaseException):
    """Its text says what the code did. Once raised, it is raised again at every step."""


class Muted:
    """Stands for the standard output of top-level code."""

    encoding = "utf-8"
    has_printed = False

    def write(self, text: str) -> int:
        self.has_printed = True
        spend(COST_OF_A_PRINT)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return lambda *_, **__: None


class Absent:
    """Stands for a module that is not installed, and for anything taken from it."""

    __all__: tuple[str, ...] = ()

    def __getattr__(self, name: str) -> Absent:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: object, **_: object) -> object:
        spend(1)
        is_decorator = len(arguments) == 1 and callable(arguments[0])
        return arguments[0] if is_decorator else self

    def __mro_entries__(self, _: object) -> tuple[type, ...]:
        return ()

    def __getitem__(self, _: object) -> Absent:
        return self

    def __setitem__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator[object]:
        return iter(())

    def __str__(self) -> str:
        return ""

    def __add__(self, other: object) -> object:
        return other

    __radd__ = __add__


def slacken() -> None:
    global _steps_left, _paused
    _steps_left, _paused = STEPS, 0.0


def pause(seconds: float) -> None:
    """Stands for `time.sleep`. A pause for effect is skipped, but a long one is a hang."""
    global _paused
    _paused += seconds
    if seconds >= LONGEST_PAUSE or _paused > 30 * LONGEST_PAUSE:
        if isinstance(sys.stdout, Muted):
            raise Stopped("does not end")
        protocol.stop("limit", "pauses")


def spend(steps: int) -> None:
    global _steps_left
    _steps_left -= steps


def step() -> None:
    spend(1)
    if _steps_left < 0:
        raise Stopped("does not end")


def refuse_input(*_: object) -> NoReturn:
    raise Stopped("asks for input")


def refuse_trap(_: int) -> NoReturn:
    raise Stopped("calls code that has a syntax error")


def attach(tree: ast.AST) -> None:
    """Makes each turn of a loop take a step, before any `try` inside it."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.For, ast.While)):
            call = ast.Expr(ast.Call(ast.Name("__step__", ast.Load()), [], []))
            node.body.insert(0, ast.fix_missing_locations(ast.copy_location(call, node)))
