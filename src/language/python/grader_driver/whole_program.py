"""Running code for what it prints: a function, or a file as `python3 FILE` would run it."""

from __future__ import annotations

import builtins
import contextlib
import gc
import os
import sys
from collections.abc import Callable, Iterator
from typing import NoReturn

from . import protocol, streams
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

    def __init__(self, program: Fields, typed: str, ignores_prompts: bool) -> None:
        if not program["main"]:
            raise Missing("No program was handed in.")
        # How many bytes had been printed at each read.
        self._reads: list[int] = []
        before_read = self._note_read if ignores_prompts else None
        with capturing(), streams.reading(_input_file.holding(typed)):
            with streams.reads_calling(before_read), self._as_main(program, ignores_prompts):
                with contextlib.suppress(SystemExit):
                    Student(program).importer.load(program["main"], is_main=True)
                if not is_harmless(program["imports"]):
                    wait_for_threads_and_exit_hooks()

    def reply(self) -> Fields:
        output = _output_file.content()
        return {"result": output.decode(errors="replace"), "reads": self._reads}

    @contextlib.contextmanager
    def _as_main(self, program: Fields, ignores_prompts: bool) -> Iterator[None]:
        outer = sys.modules["__main__"], sys.argv, os._exit
        sys.argv = [program["main"]]
        vars(os)["_exit"] = self._exit
        vars(builtins)["input"] = unprompted if ignores_prompts else _input
        try:
            yield
        finally:
            sys.modules["__main__"], sys.argv, vars(os)["_exit"] = outer
            vars(builtins)["input"] = _input
            # As at the end of a real run, this closes the program's files and runs each `__del__`.
            Importer.forget()
            gc.collect()

    def _note_read(self) -> None:
        streams.flush()
        self._reads.append(os.lseek(1, 0, os.SEEK_CUR))

    def _exit(self, _: int) -> NoReturn:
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


def wait_for_threads_and_exit_hooks() -> None:
    """The interpreter does this once, so the process is of no more use afterwards."""
    for module, finish in (("threading", "_shutdown"), ("atexit", "_run_exitfuncs")):
        getattr(sys.modules.get(module), finish, lambda: None)()
