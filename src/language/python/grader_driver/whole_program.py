"""Running code for what it prints: a function, or a file as `python3 FILE` would run it."""

from __future__ import annotations

import builtins
import contextlib
import gc
import io
import os
import sys
from collections.abc import Callable, Iterator
from typing import NoReturn

from . import needs, protocol, streams
from .leftovers import is_harmless
from .modules import Importer
from .protocol import Fields, Missing
from .student import Student

MOST_BYTES_SHOWN = 2_000

_input_file, _output_file = streams.ScratchFile("input"), streams.ScratchFile("output")
_input = builtins.input


def printed_by(function: Callable[[], object]) -> str:
    with capturing():
        function()
    return _output_file.content().decode(errors="replace")


class Run:
    """One run of the program."""

    def __init__(self, program: Fields, call: Fields) -> None:
        if not program["main"]:
            raise Missing("No program was handed in.")
        self._call, self._status = call, 0
        # How many bytes had been printed at each read.
        self._reads: list[int] = []
        notes_reads = call["ignores_prompts"] or call.get("notes_reads")
        with capturing(), streams.reading(_input_file.holding(call["arguments"][0])):
            with streams.reads_calling(self._note_read if notes_reads else None):
                with self._as_main(program, call["ignores_prompts"]):
                    self._run(program)
                    if not is_harmless(program["imports"]):
                        wait_for_threads_and_exit_hooks()

    def reply(self) -> Fields:
        output = _output_file.content().decode(errors="replace")
        return {"result": output, "reads": self._reads, "exit": self._status}

    def _run(self, program: Fields) -> None:
        try:
            Student(program).importer.load(program["main"], is_main=True)
        except SystemExit as ending:
            code = 0 if ending.code is None else ending.code
            self._status = code & 0xFF if isinstance(code, int) else 1
            if not isinstance(code, int):
                print(code, file=sys.stderr)
        except Exception as raised:
            is_a_halt = isinstance(raised, (NotImplementedError, MemoryError))
            if is_a_halt or not self._call["catches"] or needs.of_exception(raised):
                raise
            self._status = 1
            print(f"{type(raised).__name__}: {raised}", file=sys.stderr)

    @contextlib.contextmanager
    def _as_main(self, program: Fields, ignores_prompts: bool) -> Iterator[None]:
        outer = sys.modules["__main__"], sys.argv, os._exit
        sys.argv = [program["main"], *self._call.get("args", [])]
        vars(os)["_exit"] = self._exit
        vars(builtins)["input"] = unprompted if ignores_prompts else _input
        try:
            yield
        finally:
            sys.modules["__main__"], sys.argv, vars(os)["_exit"] = outer
            vars(builtins)["input"] = _input
            if "args" in self._call:
                flush_open_files()
            # As at the end of a real run, this closes the program's files and runs each `__del__`.
            Importer.forget()
            gc.collect()

    def _note_read(self) -> None:
        streams.flush()
        self._reads.append(os.lseek(1, 0, os.SEEK_CUR))
        if len(self._reads) == self._call.get("last_read"):
            self._exit(0)

    def _exit(self, status: int) -> NoReturn:
        self._status = status & 0xFF
        streams.flush()
        protocol.stop("value", {**self.reply(), "is_spent": True})


@contextlib.contextmanager
def capturing() -> Iterator[None]:
    """What code prints before it fails is shown with the failure."""
    try:
        with streams.printing_to(_output_file.holding("")):
            yield
    except BaseException:
        os.write(streams.PRINTED, _output_file.content()[:MOST_BYTES_SHOWN])
        raise


def unprompted(prompt: object = "") -> str:
    """What `input` is handed is certainly the prompt, so nothing printed before it is one."""
    if prompt == "":
        return _input()
    with streams.reads_calling(None):
        return _input()


def flush_open_files() -> None:
    """The garbage collector may close a file before its buffer, and so lose what was written."""
    buffered = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
    for file in (own for own in gc.get_objects() if type(own) in buffered):
        with contextlib.suppress(OSError, ValueError):
            file.flush()


def wait_for_threads_and_exit_hooks() -> None:
    """The interpreter does this once, so the process is of no more use afterwards."""
    for module, finish in (("threading", "_shutdown"), ("atexit", "_run_exitfuncs")):
        getattr(sys.modules.get(module), finish, lambda: None)()
