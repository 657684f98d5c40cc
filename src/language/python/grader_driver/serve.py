"""Answers the grader's calls with an exercise's adapter and a student's code."""

from __future__ import annotations

import os
import sys
from typing import Any

from . import leash, protocol, seeded
from .student import Student

MOST_FRAMES = 20


def serve(adapter: Any, program: protocol.Fields) -> None:
    student: Student | None = None
    for name, fields in protocol.requests():
        if name == "reset":
            is_fresh = student is None or (student.has_left_nothing() and not os.listdir())
            protocol.send("value", {"is_fresh": is_fresh})
            student = None
            continue
        if student is None:
            student = Student(program).load()
        try:
            seeded.reseed(fields.get("seed", 0))
            leash.slacken()
            protocol.send("value", getattr(adapter, name)(student, fields))
        except BaseException as raised:  # noqa: BLE001
            protocol.send(*explained(raised, student))
    os._exit(0)


def explained(raised: BaseException, student: Student) -> tuple[str, object]:
    if isinstance(raised, protocol.Missing):
        return "missing", str(raised)
    if isinstance(raised, NotImplementedError):
        return "unwritten", frames(raised, student)
    if isinstance(raised, SystemExit):
        code = raised.code or 0
        return "exit", code & 0xFF if isinstance(code, int) else 1
    if isinstance(raised, (RecursionError, MemoryError)):
        return "limit", "stack" if isinstance(raised, RecursionError) else "memory"
    exception = type(raised).__name__
    return "threw", {
        "exception": "" if exception == "Stopped" else exception,
        "message": str(raised)[:2000],
        "frames": frames(raised, student),
    }


def frames(raised: BaseException, student: Student) -> list[tuple[str, int]]:
    """The file and line of each frame in the student's code, innermost first."""
    found = []
    step = raised.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename in student.program["files"]:
            found.append((step.tb_frame.f_code.co_filename, step.tb_lineno or 1))
        step = step.tb_next
    return found[::-1][:MOST_FRAMES]


def main(adapter: Any) -> None:
    """Unless the first request holds a program to serve, the second asks it to prepare one."""
    protocol.take_standard_streams()
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    Student.supplied = getattr(adapter, "supplied", dict)
    name, program = next(protocol.requests())
    protocol.send("value", {})
    if name == "load":
        serve(adapter, program)
    from .prepare import prepare

    for _, fields in protocol.requests():
        protocol.send("value", prepare(adapter, fields))
