"""Telling whether a student's code has changed anything outside its own modules.

While it has not, importing it afresh is as good as a new process, and far quicker.
"""

from __future__ import annotations

import os
import sys
from importlib import import_module

from .modules import HOME
from .streams import ScratchFile

# These keep no state of their own, or none that outlasts a call or a fresh import of the code.
HARMLESS = {"__future__", "abc", "bisect", "collections", "copy", "dataclasses", "datetime"}
HARMLESS |= {"enum", "fractions", "functools", "heapq", "itertools", "json", "math", "operator"}
HARMLESS |= {"random", "re", "statistics", "string", "sys", "textwrap", "time", "typing"}


class Surroundings:
    def __init__(self, imports: list[str]) -> None:
        """`imports` are the library's modules that the code names."""
        self._are_harmless = is_harmless(imports)
        modules = map(import_module, imports if self._are_harmless else ())
        self._modules = [(module, dict(vars(module))) for module in modules]
        self._files = files_in(HOME)
        self._streams = sys.stdin, sys.stdout, sys.stderr

    def are_untouched(self) -> bool:
        return (
            self._are_harmless
            and all(vars(module) == before for module, before in self._modules)
            and not any(stream.closed for stream in self._streams)
            and files_in(HOME) == self._files
        )


def is_harmless(imports: list[str]) -> bool:
    return HARMLESS.issuperset(imports)


def files_in(folder: str) -> dict[str, object]:
    with os.scandir(folder) as entries:
        return {
            entry.name: files_in(entry.path) if entry.is_dir() else stamp(entry.stat())
            for entry in entries
            if not entry.name.startswith(ScratchFile.PREFIX)
        }


def stamp(file: os.stat_result) -> tuple[int, int]:
    return file.st_size, file.st_mtime_ns
