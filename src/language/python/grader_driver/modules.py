"""Importing a student's files, which lie in the working folder.

Python's own import system finds and runs them. The loader here only compiles each file once, since
they are imported afresh many times.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

HOME = os.getcwd()
# Python has imported these before it looks in a program's folder.
RESERVED = {*sys.builtin_module_names, "abc", "codecs", "encodings", "io", "os", "site", "stat"}
LIBRARY = sys.path[1:]

Execute = Callable[[str, ModuleType], None]


class Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, execute: Execute) -> None:
        super().__init__(name, absolute(path))
        self._run = partial(execute, path)

    def exec_module(self, module: ModuleType) -> None:
        self._run(module)


class Importer:
    """Imports one copy of the student's modules. Making one forgets the last copy."""

    _current: Importer | None = None

    def __init__(self, paths: Sequence[str], execute: Execute) -> None:
        self._paths = {absolute(path): path for path in paths}
        self._execute = execute
        self._folders = sorted({HOME, *map(os.path.dirname, self._paths)})
        self.forget()
        Importer._current = self
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    @classmethod
    def forget(cls) -> None:
        if cls._current:
            sys.meta_path.remove(cls._current)
            for name in names_in(list(cls._current._paths.values())):
                if is_students(sys.modules.get(name)):
                    hide(name)
        cls._current = None

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, _: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin in self._paths:
            spec.loader = Loader(name, self._paths[spec.origin], self._execute)
        return spec

    def start_in(self, folder: str) -> None:
        """As for `python3 FILE`, the file's folder comes first. The other folders come last, since
        an upload may have moved files about."""
        sys.path[:] = [folder, *LIBRARY, *self._folders]
        for path in self._paths:
            name = os.path.basename(path).removesuffix(".py")
            known = sys.modules.get(name)
            if known and os.path.dirname(path) == folder and not is_students(known):
                hide(name)

    def load(self, path: str, *, is_main: bool = False) -> None:
        folder, name = os.path.split(absolute(path).removesuffix(".py"))
        names = [name.split(".")[0]]
        while not is_main and os.path.join(folder, "__init__.py") in self._paths:
            folder, package = os.path.split(folder)
            names.insert(0, package)
        self.start_in(folder)
        if len(names) > 1:
            import_module(".".join(names).removesuffix(".__init__"))
            return
        name = "__main__" if is_main else f"{names[0]}_" if names[0] in RESERVED else names[0]
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = absolute(path)
        module.__loader__ = Loader(name, path, self._execute)
        self._execute(path, module)


def absolute(path: str) -> str:
    return os.path.join(HOME, *path.split("/"))


def names_in(paths: Sequence[str]) -> set[str]:
    """The names that an `import` of one of these files may start with."""
    return {step.split(".")[0] for path in paths for step in path.split("/")}


def is_students(module: ModuleType | None) -> bool:
    places = [getattr(module, "__file__", None) or "", *getattr(module, "__path__", ())]
    return any(place.startswith(HOME + os.sep) for place in places)


def hide(name: str) -> None:
    """The next `import` of it looks for it again. Whoever has imported it keeps their copy."""
    if name not in RESERVED and (module := sys.modules.pop(name, None)):
        for inner in list(sys.modules) if hasattr(module, "__path__") else ():
            if inner.startswith(f"{name}."):
                del sys.modules[inner]
