"""Putting a variant of the student's code in place of what a running suite has imported.

The tests already hold the student's functions and classes, so those objects stay and get new code.
"""

from __future__ import annotations

import contextlib
import gc
from collections import Counter
from collections.abc import Iterator
from types import CodeType, FunctionType

from . import top_level
from .student import File, Student, compiled

# The name of each definition around some code, and how many of that name come before it.
Place = tuple[tuple[str, int], ...]


class HotSwap:
    def __init__(self, student: Student) -> None:
        self._files = list(student.files)
        self._loaded = {file.path: file.source[1] for file in self._files}
        places = {
            (file.path, code.co_firstlineno, code.co_name): place
            for file in self._files
            for place, code in definitions(compiled(*file.source))
        }
        self._functions = [
            (own, own.__code__.co_filename, places[key])
            for own in gc.get_objects()
            if type(own) is FunctionType and (key := key_of(own.__code__)) in places
        ]
        self._originals = {file.path: dict(vars(file.module)) for file in self._files}

    def use(self, edited: dict[str, str]) -> None:
        for file in self._files:
            text = edited.get(file.path, file.source[1])
            if text != self._loaded[file.path]:
                self._loaded[file.path] = text
                self._swap(file, compile(text, file.path, "exec", dont_inherit=True))

    def _swap(self, file: File, module: CodeType) -> None:
        codes, scope = dict(definitions(module)), vars(file.module)
        for function, path, place in self._functions:
            if path == file.path:
                function.__code__ = codes[place]
        originals = self._originals[file.path]
        for cached in originals.values():
            with contextlib.suppress(AttributeError, TypeError):
                cached.cache_clear()
        # This sets the module's variables afresh. Its classes must stay those that the tests know.
        with top_level.running():
            exec(module, scope)  # noqa: S102
        scope.update({name: own for name, own in originals.items() if isinstance(own, type)})


def key_of(code: CodeType) -> tuple[str, int, str]:
    return code.co_filename, code.co_firstlineno, code.co_name


def definitions(code: CodeType, outer: Place = ()) -> Iterator[tuple[Place, CodeType]]:
    seen: Counter[str] = Counter()
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            place = (*outer, (inner.co_name, seen[inner.co_name]))
            seen[inner.co_name] += 1
            yield place, inner
            yield from definitions(inner, place)
