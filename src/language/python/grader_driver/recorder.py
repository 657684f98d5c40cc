"""Tracers for `sys.settrace`, which tell the grader what the student's own code does."""

from __future__ import annotations

import sys
from types import FrameType
from typing import Any

from . import protocol
from .protocol import Fields
from .shown import Shower, is_data

OUT_OF_TIME = "it ran for too long"
# Endless code is taken to be in its loop by this step, and is stopped after a few more.
FIRST_LATE_STEP, LAST_STEP = 20_000, 21_000
COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
IS_A_GENERATOR = 0x20


class Coverage:
    def __init__(self, probe: Fields) -> None:
        self._files: list[str] = probe["files"]
        self._seen: set[tuple[str, int]] = set()

    def __call__(self, frame: FrameType, event: str, _: object) -> Coverage | None:
        place = frame.f_code.co_filename, frame.f_lineno
        if place[0] not in self._files:
            return None
        if event == "line" and place not in self._seen:
            self._seen.add(place)
            protocol.report({"kind": "line", "file": self._files.index(place[0]), "line": place[1]})
        return self


class Steps:
    def __init__(self, probe: Fields) -> None:
        self._probe = probe
        self._files: list[str] = probe["files"]
        self._shower = Shower(self._files, probe["avoids_their_code"])
        self._count = 0
        # The exception that is passing through the innermost frame, if one is.
        self._raised: BaseException | None = None

    def __call__(self, frame: FrameType, event: str, argument: Any) -> Steps | None:
        code = frame.f_code
        if code.co_filename not in self._files or code.co_name in COMPREHENSIONS:
            return None
        if event == "exception":
            self._raised = argument[1]
            return self
        raised, self._raised = self._raised, None
        self._count += 1
        if self._count > self._probe["most_steps"]:
            self._go_on_unrecorded(frame, event)
        elif event != "return":
            self._report(event, frame)
        else:
            self._report_end(frame, argument, raised)
        return self

    def _report_end(self, frame: FrameType, value: object, raised: BaseException | None) -> None:
        # A `for` loop ends on a StopIteration, and may be the function's last statement.
        if raised and value is None and not isinstance(raised, StopIteration):
            self._report("raise", frame, type(raised).__name__)
        elif value is not None and frame.f_code.co_flags & IS_A_GENERATOR:
            self._report("yield", frame, self._shower.shown(value))
        else:
            is_a_function = frame.f_code.co_name != "<module>"
            self._report("return", frame, self._shower.shown(value) if is_a_function else None)
        protocol.report({"kind": "leave"})

    def _report(self, kind: str, frame: FrameType, value: str | None = None) -> None:
        if not isinstance(sys.stdout, Tee):
            sys.stdout = Tee(sys.stdout, self)
        is_top_level = frame.f_code.co_name == "<module>"
        variables = [
            (name, self._shower.shown(own))
            for name, own in list(frame.f_locals.items())
            if not name.startswith("__") and (is_data(own) or not is_top_level)
        ]
        protocol.report({**self._place(kind, frame), "variables": variables, "value": value})

    def _go_on_unrecorded(self, frame: FrameType, event: str) -> None:
        if not self._probe["is_endless"]:
            sys.settrace(None)
        elif self._count > LAST_STEP:
            protocol.stop("threw", {"exception": "", "message": OUT_OF_TIME, "frames": []})
        elif self._count > FIRST_LATE_STEP and event == "line":
            protocol.report(self._place("repeat", frame))

    def _place(self, kind: str, frame: FrameType) -> Fields:
        file, line = self._files.index(frame.f_code.co_filename), frame.f_lineno or 1
        return {"kind": kind, "file": file, "line": line, "function": frame.f_code.co_name}

    def note_print(self, text: str) -> None:
        if self._count <= self._probe["most_steps"]:
            protocol.report({"kind": "print", "value": text[:2_000]})


class Tee:
    """Stands for standard output, and tells of what is written to it."""

    def __init__(self, stream: Any, steps: Steps) -> None:
        self._stream, self._steps = stream, steps

    def write(self, text: str) -> Any:
        written = self._stream.write(text)
        self._steps.note_print(text)
        return written

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
