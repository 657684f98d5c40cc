"""Answers the grader's calls with an exercise's adapter and a student's code."""

from __future__ import annotations

import builtins
import contextlib
import errno
import faulthandler
import gc
import os
import re
import site
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import needs, pauses, protocol, seeded, streams, top_level, watch
from .leftovers import Surroundings
from .student import Student

if TYPE_CHECKING:
    from .probe import Probe

MOST_FRAMES = 20
SIGTERM = 15

surroundings: Surroundings
probe: Probe | None = None


def main(*adapters: Any) -> None:
    """Loads or prepares the first request's program, and serves it. A module's adapter is first."""
    adapter = adapters[0]
    set_up(adapter)
    name, program = next(protocol.requests())
    if name == "load" and "suite" in program:
        from .suite import serve_tests

        serve_tests(program)
    pauses.install()
    serve(adapters, load(program) if name == "load" else prepare(adapter, program))


def set_up(adapter: Any) -> None:
    streams.take()
    site.setquit()
    site.sethelper()
    traps = {"__trap__": top_level.trap, "__unavailable__": top_level.Unavailable}
    vars(builtins).update(traps, __operand__=watch.operand)
    Student.supplied = getattr(adapter, "supplied", dict)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    # Code that is stopped for taking too long says where it was.
    if hasattr(faulthandler, "register"):
        faulthandler.register(SIGTERM, streams.PRINTED, all_threads=False, chain=True)


def load(program: protocol.Fields) -> Student:
    if program["is_random"]:
        seeded.install()
    if program["stepwise"]:
        from . import stepwise  # noqa: F401  (before a student's file can hide what it imports)
    import_packages(program)
    note_surroundings(program)
    student = Student(program).load()
    protocol.send("value", {})
    return student


def prepare(adapter: Any, request: protocol.Fields) -> Student:
    """Answers `prepare` and then `try`. The code is not loaded again until a `reset`."""
    from .prepare import Preparation

    preparation = Preparation(adapter, request)
    note_surroundings(preparation.program)
    protocol.send("value", {})
    next(protocol.requests())
    protocol.send("value", preparation.try_out())
    return Student(preparation.program)


def note_surroundings(program: protocol.Fields) -> None:
    """Call this just before the student's code first runs."""
    global surroundings
    surroundings = Surroundings(program["imports"])
    gc.freeze()


def serve(adapters: tuple[Any, ...], student: Student) -> None:
    program = student.program
    for name, fields in protocol.requests():
        if name == "reset":
            is_fresh = surroundings.are_untouched()
            student = Student(program).load() if is_fresh else student
            protocol.send("value", {"is_fresh": is_fresh})
            continue
        if name == "probe":
            student = with_variant(program, begin_probe(fields)) or student
            continue
        try:
            seeded.reseed(fields.get("seed", 0))
            pauses.restart()
            adapter = adapters[-1 if name in ("call", "begin") else 0]
            with watching():
                reply = getattr(adapter, name)(student, fields)
            protocol.send("value", reply)
        except BaseException as raised:  # noqa: BLE001
            protocol.send(*explained(raised, student))
    os._exit(0)


def begin_probe(fields: protocol.Fields) -> Probe:
    global probe
    from .probe import Probe

    probe = Probe(fields)
    return probe


def with_variant(program: protocol.Fields, probe: Probe) -> Student | None:
    """The code loaded afresh, with the probe's edits. `None` if that fails."""
    loaded = []
    edited = {**program, "files": {**program["files"], **probe.edited}}
    probe.load(lambda: loaded.append(Student(edited).load()))
    return loaded[0] if loaded else None


def watching() -> contextlib.AbstractContextManager[None]:
    return probe.watching() if probe else contextlib.nullcontext()


def is_trying_variants() -> bool:
    return probe is not None and probe.is_timed


def import_packages(program: protocol.Fields) -> None:
    """Importing a large package takes longer than a call may, so it is done while starting."""
    for name in program["imports"] if len(sys.argv) > 1 else ():
        with contextlib.suppress(Exception), top_level.running():
            import_module(name)


def explained(raised: BaseException, student: Student) -> tuple[str, object]:
    own = frames(raised, student.program)
    if isinstance(raised, protocol.Missing):
        return "missing", str(raised)
    if isinstance(raised, top_level.Trapped):
        return "trap", raised.diagnostic
    if isinstance(raised, NotImplementedError):
        return "unwritten", own
    if isinstance(raised, SystemExit):
        code = raised.code or 0
        return "exit", code & 0xFF if isinstance(code, int) else 1
    # The grader replaces the process after a limit, which is too slow for trying variants.
    if isinstance(raised, (RecursionError, MemoryError)) and not is_trying_variants():
        return "limit", "stack" if isinstance(raised, RecursionError) else "memory"
    if isinstance(raised, OSError) and raised.errno == errno.EFBIG:
        return "limit", "output"
    if needed := needs.of_exception(raised):
        return "needs", {"what": needed, "frames": own}
    if isinstance(raised, NameError) and student.program["unmet_star"] is not None:
        return "trap", student.program["unmet_star"]
    exception = "" if isinstance(raised, top_level.Stopped) else type(raised).__name__
    message = str(raised)[:2000] + remark_on(raised)
    return "threw", {"exception": exception, "message": message, "frames": own}


def remark_on(raised: BaseException) -> str:
    """What Python's own message leaves a beginner to work out."""
    if isinstance(raised, EOFError):
        return ". It asked for more input than there is."
    step = raised.__traceback__
    while step and step.tb_next:
        step = step.tb_next
    name = re.match(r"name '(\w+)' is not defined", str(raised))
    if step and name and hasattr(step.tb_frame.f_locals.get("self"), name[1]):
        return f". It belongs to the object, so write `self.{name[1]}`."
    return ""


def frames(raised: BaseException, program: protocol.Fields) -> list[tuple[str, int]]:
    """The file and line of each frame in the student's code, innermost first."""
    found = []
    step = raised.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename in program["files"]:
            found.append((step.tb_frame.f_code.co_filename, step.tb_lineno or 1))
        step = step.tb_next
    return found[::-1][:MOST_FRAMES]
