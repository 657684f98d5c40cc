"""The standard streams as a student's code sees them.

They are redirected by descriptor, so that `open(0)`, `os.write(1, …)` and a stream that the code
has kept from earlier all work.
"""

from __future__ import annotations

import contextlib
import io
import os
import sys
from collections.abc import Callable, Iterator

# The file in which the grader looks for what was printed.
PRINTED = os.dup(2)
BINARY = getattr(os, "O_BINARY", 0)

_nowhere = os.open(os.devnull, os.O_RDWR)
# An empty pipe. Windows takes its null device for a terminal, which `input` would read directly.
_no_input, _unused_end = os.pipe()
os.close(_unused_end)
_own = sys.stdout, sys.stderr
_before_read: Callable[[], None] | None = None


class Keyboard(io.TextIOWrapper):
    """Standard input, which tells of each read."""

    def __init__(self) -> None:
        super().__init__(open(0, "rb", closefd=False), encoding="utf-8")

    def read(self, size: int | None = -1, /) -> str:
        tell_of_read()
        return super().read(size)

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        tell_of_read()
        return super().readline(size)


def take() -> None:
    """From here on, other code reads end of input, and what it prints goes to the grader's file."""
    os.dup2(_no_input, 0)
    os.dup2(2, 1)
    sys.stdin = Keyboard()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)


def tell_of_read() -> None:
    if _before_read:
        _before_read()


def flush() -> None:
    for stream in (sys.stdout, *_own):
        try:
            stream.flush()
        except (AttributeError, OSError, ValueError):
            pass


@contextlib.contextmanager
def reads_calling(before_read: Callable[[], None] | None) -> Iterator[None]:
    global _before_read
    outer, _before_read = _before_read, before_read
    try:
        yield
    finally:
        _before_read = outer


@contextlib.contextmanager
def printing_to(file: int, descriptors: tuple[int, ...] = (1,)) -> Iterator[None]:
    flush()
    for descriptor in descriptors:
        os.dup2(file, descriptor)
    try:
        yield
    finally:
        flush()
        for descriptor in descriptors:
            os.dup2(PRINTED, descriptor)


def discarded() -> contextlib.AbstractContextManager[None]:
    return printing_to(_nowhere, (1, 2))


@contextlib.contextmanager
def reading(file: int) -> Iterator[None]:
    """A whole program gets streams of its own, which it may close or replace."""
    outer = sys.stdin, sys.stdout, sys.__stdin__, sys.__stdout__
    os.dup2(file, 0)
    own = Keyboard(), open(1, "w", encoding="utf-8", closefd=False)
    vars(sys).update(zip(("stdin", "stdout", "__stdin__", "__stdout__"), own * 2))
    try:
        yield
    finally:
        flush()
        with contextlib.suppress(OSError, ValueError):
            own[1].flush()
        vars(sys).update(zip(("stdin", "stdout", "__stdin__", "__stdout__"), outer))
        os.dup2(_no_input, 0)


class ScratchFile:
    """A file of the driver's own in the working folder, which is used again for each call."""

    PREFIX = ".grader-"

    def __init__(self, name: str) -> None:
        self._name = self.PREFIX + name
        self._descriptor: int | None = None

    def holding(self, text: str) -> int:
        if self._descriptor is None:
            self._descriptor = os.open(self._name, os.O_RDWR | os.O_CREAT | BINARY)
        os.ftruncate(self._descriptor, 0)
        os.lseek(self._descriptor, 0, os.SEEK_SET)
        os.write(self._descriptor, text.encode())
        os.lseek(self._descriptor, 0, os.SEEK_SET)
        return self._descriptor

    def content(self) -> bytes:
        assert self._descriptor is not None
        length = os.lseek(self._descriptor, 0, os.SEEK_END)
        os.lseek(self._descriptor, 0, os.SEEK_SET)
        return os.read(self._descriptor, length)
