"""Running a module's top level, which has no keyboard and no screen."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import NoReturn

from . import protocol, streams

# A loop that catches everything would ask for ever.
MOST_REQUESTS_FOR_INPUT = 100
ASKS_FOR_INPUT = "asks for input"

is_running = False
# While a suite of tests is served: what was raised for broken or absent code in this test.
trapped: list[BaseException] | None = None
_requests_for_input = 0


class Stopped(BaseException):
    """The grader stopped the code. Its text says what the code did."""


class Trapped(BaseException):
    """Top-level code reached something that cannot run, because of this diagnostic."""

    def __init__(self, diagnostic: int) -> None:
        self.diagnostic = diagnostic


@contextlib.contextmanager
def running() -> Iterator[None]:
    global is_running, _requests_for_input
    if is_running:
        yield
        return
    is_running, _requests_for_input = True, 0
    try:
        with streams.discarded(), streams.reads_calling(refuse_input):
            yield
    finally:
        is_running = False


def refuse_input() -> NoReturn:
    global _requests_for_input
    _requests_for_input += 1
    if _requests_for_input > MOST_REQUESTS_FOR_INPUT:
        protocol.tell(f"stopped {ASKS_FOR_INPUT}")
        os._exit(1)
    raise Stopped(ASKS_FOR_INPUT)


def trap(diagnostic: int) -> NoReturn:
    """Stands for code that cannot run. During a call, the student's code cannot catch it."""
    if is_running:
        raise Trapped(diagnostic)
    if trapped is not None:
        defer(Trapped(diagnostic))
    protocol.stop("trap", diagnostic)


def defer(raised: BaseException) -> NoReturn:
    """Fails the current test, even if this is caught. A test runner is too slow to start again."""
    if trapped is None:
        raise raised
    try:
        raise raised.with_traceback(None)
    except BaseException as caught:  # noqa: BLE001
        trapped.append(caught)
    # A test framework recovers from an ordinary exception wherever it is raised.
    raise RuntimeError(str(raised))


class Unavailable:
    """Stands for a name that a statement could not define. Any use of it is a trap."""

    def __init__(self, diagnostic: int) -> None:
        self.__diagnostic = diagnostic

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        self()

    def __call__(self, *_: object, **__: object) -> NoReturn:
        trap(self.__diagnostic)


_ARITHMETIC = ["add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "and", "or"]
_OTHER_USES = "getitem setitem iter len contains bool str format int float index neg lt le gt ge eq"
_OTHER_USES += " mro_entries"
for _use in [*_ARITHMETIC, *(f"r{name}" for name in _ARITHMETIC), *_OTHER_USES.split()]:
    setattr(Unavailable, f"__{_use}__", lambda self, *_: self())
