"""Obeying a `probe` request: watching the student's code, or running a variant of it.

Marking never sends one. This module is imported when the first arrives.
"""

from __future__ import annotations

import contextlib
import signal
import sys
from collections.abc import Callable, Iterator
from time import monotonic, process_time
from types import FrameType
from typing import Any

from .protocol import Fields
from .recorder import OUT_OF_TIME, Coverage, Steps
from .top_level import Stopped

# Code that catches the first stop is stopped again after this many seconds.
AGAIN = 0.001
# Code that is asleep, or is waiting for a busy processor, gets this many times as long.
PATIENCE = 10


class Probe:
    def __init__(self, fields: Fields) -> None:
        self.edited: dict[str, str] = fields["edited"]
        self.is_timed = fields["millis"] > 0
        self._seconds = fields["millis"] / 1_000
        self._files = fields["files"]
        # When time is up: in the process's own time, and by the clock.
        self._ends = (0.0, 0.0)
        recorder = {"coverage": Coverage, "steps": Steps}.get(fields["record"])
        self._tracer: Any = recorder(fields) if recorder else None
        # Why the variant could not be loaded.
        self.failure: Exception | None = None

    def load(self, load: Callable[[], None]) -> None:
        """If the variant cannot be loaded, every call fails with the reason."""
        try:
            with self._timer():
                load()
        except BaseException as raised:  # noqa: BLE001
            self.failure = RuntimeError(raised)

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        if self.failure:
            raise self.failure
        with self._timer():
            set_tracer(self._tracer)
            try:
                yield
            finally:
                set_tracer(None)

    @contextlib.contextmanager
    def _timer(self) -> Iterator[None]:
        """Windows has no such timer. There the grader ends the process, which takes longer."""
        if not self.is_timed or sys.platform == "win32":
            yield
            return
        self._ends = (process_time() + self._seconds, monotonic() + PATIENCE * self._seconds)
        signal.signal(signal.SIGALRM, self._stop)
        signal.setitimer(signal.ITIMER_REAL, self._seconds, AGAIN)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def _stop(self, _: int, frame: FrameType | None) -> None:
        """The driver and the tests are left alone, unless the student's code called them."""
        if process_time() < self._ends[0] and monotonic() < self._ends[1]:
            return
        while frame and frame.f_code.co_filename not in self._files:
            frame = frame.f_back
        if frame:
            raise Stopped(OUT_OF_TIME)


def set_tracer(tracer: Any) -> None:
    if threading := sys.modules.get("threading"):
        threading.settrace(tracer)
    sys.settrace(tracer)
