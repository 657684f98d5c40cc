"""One freshly imported copy of a student's code, and finding what is marked in it."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Callable
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

from . import pauses, seeded, top_level, watch
from .modules import Importer
from .protocol import Fields, Missing

if TYPE_CHECKING:
    import ast

Edit = Callable[[Any], None]
# Python's usual limit, and room for the driver's own frames.
RECURSION_LIMIT = 1_000 + 50


@cache
def plain(name: str) -> str:
    """`roadposition` for `road_position` and for `_Character__roadPosition`."""
    return name.rstrip("_").rsplit("__", 1)[-1].replace("_", "").lower()


def is_spelling_of(wanted: str, name: str) -> bool:
    """A name that starts with an underscore is a private helper, and so is something else."""
    return not name.startswith("_") and not wanted.startswith("_") and plain(name) == plain(wanted)


@cache
def parsed(path: str, text: str, edit: Edit | None) -> ast.Module:
    import ast

    tree = ast.parse(text, path)
    if edit:
        edit(tree)
    return tree


@cache
def compiled(path: str, text: str, edit: Edit | None) -> CodeType:
    return compile(parsed(path, text, edit) if edit else text, path, "exec", dont_inherit=True)


class File:
    """A file that has been imported."""

    def __init__(self, path: str, text: str, edit: Edit | None, module: ModuleType) -> None:
        self.path, self.module = path, module
        self.source = path, text, edit

    @property
    def tree(self) -> ast.Module:
        return parsed(*self.source)


class Student:
    # Gives the names that every file may use without defining them.
    supplied: Callable[[], Fields] = dict

    def __init__(self, program: Fields, edit: Edit | None = None) -> None:
        self.program = program
        self.files: list[File] = []
        # What stopped each statement that was salvaged, and each definition that could not be.
        self.failures: list[BaseException] = []
        self.lost: dict[str, BaseException] = {}
        self._edit = edit
        # In answers on paper: each class and function, even if its name was then used again.
        self._fragments: list[Any] = []
        self._found: dict[str, list[Any]] = {}
        self._methods: dict[tuple[str, str], tuple[type, str] | None] = {}
        self._counted: Student | None = None
        self._is_stepwise = False
        self.importer = Importer(list(program["files"]), self._execute)
        vars(builtins).update(Student.supplied())
        sys.setrecursionlimit(RECURSION_LIMIT)

    def load(self) -> Student:
        seeded.reseed(0)
        pauses.restart()
        self._is_stepwise = self.program["stepwise"]
        with top_level.running():
            for path in self.program["entries"]:
                if all(file.path != path for file in self.files):
                    self.importer.load(path)
        self._found.clear()
        return self

    def import_plainly(self) -> None:
        """From here on, a module that is imported runs as Python would run it."""
        self._is_stepwise = False

    def counted(self) -> Student:
        """The same code, edited to tell `watch` of its arithmetic."""
        self._counted = self._counted or Student(self.program, watch.count_arithmetic).load()
        return self._counted

    def classes(self, name: str) -> list[type]:
        return [found for found in self._named(name) if isinstance(found, type)]

    def functions(self, name: str) -> list[Any]:
        """Whatever can be called by this name, outside any class. What is written comes first."""
        return [found for found in self._named(name) if callable(found)]

    def variable(self, name: str) -> Any:
        found = self._named(name)
        if not found or isinstance(found[0], top_level.Unavailable):
            raise self._loss(name, f"The code sets no variable `{name}` at its top level.")
        return found[0]

    def spelling(self, name: str) -> str | None:
        """How the code spells a name at its top level. The exact spelling always wins."""
        names = [own for file in self.files for own in vars(file.module)]
        return name if name in names else next((n for n in names if is_spelling_of(name, n)), None)

    def find(self, owner: str, method: str) -> tuple[type, str] | None:
        """A class that has this method, and how it spells it. The exact spelling always wins."""
        if (owner, method) not in self._methods:
            found = [
                (kind, name)
                for kind in self.classes(owner)
                for name in dir(kind)
                if (name == method or is_spelling_of(method, name))
                and getattr(kind, name, None) is not getattr(object, name, None)
                and not getattr(getattr(kind, name, None), "__isabstractmethod__", False)
            ]
            found.sort(key=lambda pair: (pair[1] != method, self.is_unwritten(getattr(*pair))))
            self._methods[owner, method] = found[0] if found else None
        return self._methods[owner, method]

    def method(self, key: str) -> tuple[type, str]:
        """Like `find`, for the method that the manifest's `names` give for `key`."""
        owner, method = self.program["names"][key].split(".")
        found = self.find(owner, method)
        if found is None:
            raise self.lack(owner, method)
        return found

    def lack(self, owner: str, method: str) -> BaseException:
        """Says why there is no such method."""
        if self.classes(owner):
            return Missing(f"`{owner}` has no method `{method}`. Check its name and indentation.")
        return self._loss(owner, f"No class `{owner}` was handed in.")

    def lack_of_function(self, name: str) -> BaseException:
        return self._loss(
            name, f"No function `{name}` was handed in. Check its name and indentation."
        )

    def why_absent(self, name: str) -> BaseException:
        """Says why the code has nothing of this name, without ending the call."""
        if name in self.program["broken"]:
            return top_level.Trapped(self.program["broken"][name])
        spelt = self.spelling(name)
        fix = f"Rename `{spelt}`." if spelt and spelt != name else "Check its name and indentation."
        return self.lost.get(name, Missing(f"No `{name}` was handed in. {fix}"))

    def is_unwritten(self, function: object) -> bool:
        code = getattr(function, "__code__", None)
        place = [code.co_filename, code.co_firstlineno] if code else None
        return place in self.program["placeholders"]

    def run(self, file: File, statement: ast.stmt) -> BaseException | None:
        """Runs one statement as top-level code. Returns what it raised."""
        from . import stepwise

        if [file.path, statement.lineno] in self.program["skipped"]:
            return None
        try:
            with top_level.running():
                exec(stepwise.compiled(statement, file.path), vars(file.module))  # noqa: S102
        except BaseException as raised:  # noqa: BLE001
            return raised
        finally:
            self._collect(file, getattr(statement, "name", ""))
        return None

    def _execute(self, path: str, module: ModuleType) -> None:
        file = File(path, self.program["files"][path], self._edit, module)
        self.files.append(file)
        if self._is_stepwise:
            from . import stepwise

            vars(module)["__fail__"] = self._fail
            stepwise.execute(self, file)
        else:
            exec(compiled(*file.source), vars(module))  # noqa: S102

    def _loss(self, name: str, otherwise: str) -> BaseException:
        if name in self.program["broken"]:
            top_level.trap(self.program["broken"][name])
        for found in self._named(name):
            if isinstance(found, top_level.Unavailable):
                found()
        return self.lost.get(name, Missing(otherwise))

    def _fail(self, index: int) -> NoReturn:
        raise self.failures[index].with_traceback(None)

    def _collect(self, file: File, name: str) -> None:
        self._found.clear()
        defined = vars(file.module).get(name)
        if self.program["fragments"] and isinstance(defined, (type, FunctionType)):
            self._fragments.insert(0, defined)

    def _named(self, name: str) -> list[Any]:
        if name not in self._found:
            spelt = self.spelling(name) or name
            scopes = [vars(file.module) for file in self.files]
            found = [scope[spelt] for scope in scopes if spelt in scope]
            found += [own for own in self._fragments if own.__name__ == spelt]
            self._found[name] = sorted(found, key=self.is_unwritten)
        return self._found[name]
