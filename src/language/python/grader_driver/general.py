"""The adapter of every exercise that has no module. A call names the function to call."""

from __future__ import annotations

import builtins
import io
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from . import plain, state
from .protocol import Fields, Missing, stop
from .student import Student

INPUT = ".grader-input"
OUTPUT = ".grader-output"
MOST_PRINTED = 128 << 10

_student: Student | None = None
_object: Any = None


def begin(student: Student, _: Fields) -> Fields:
    global _student
    _student = Student(student.program).load() if student.may_keep_state() else student
    return {}


def call(student: Student, fields: Fields) -> Fields:
    global _object
    kind, name = fields["kind"], fields["name"]
    if kind == "program":
        return {"result": run(student, fields["arguments"][0], fields["ignores_prompts"])}
    if kind != "function" and _student:
        student = _student
    function = find(student, kind, name)
    arguments = [plain.read(argument, student) for argument in fields["arguments"]]
    try:
        result = printed(function, arguments) if fields["prints"] else function(*arguments)
        if kind == "constructor":
            _object, result = result, None
        changes = fields["changes"]
        return {"result": plain.written(result if changes is None else arguments[changes])}
    except Exception as raised:
        is_a_halt = isinstance(raised, (NotImplementedError, RecursionError, MemoryError))
        if is_a_halt or not fields["catches"]:
            raise
        return {"result": {"error": [kind.__name__ for kind in type(raised).__mro__[:-2]]}}


def demos(student: Student) -> list[tuple[str, int]]:
    """The top-level statements whose trials of the code would change what the checks find."""
    if not student.may_keep_state():
        return []
    marked = {name.split(".")[0] for name in student.program["names"].values()}
    return state.demos({file.path: file.tree for file in student.files}, marked)


def printed(function: Callable[..., Any], arguments: list[Any]) -> str:
    with redirect_stdout(Bounded()) as output:
        function(*arguments)
        return output.getvalue()


class Bounded(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() > MOST_PRINTED:
            stop("limit", "output")
        return super().write(text)


def find(student: Student, kind: str, name: str) -> Callable[..., Any]:
    owner, _, method = name.rpartition(".")
    if not owner:
        functions = student.functions(name)
        if not functions:
            raise student.lack_of_function(name)
        return functions[0]
    classes = student.classes(owner)
    if kind == "constructor" and classes:
        return classes[0]
    found = student.find(owner, method)
    if found is None and method in ("__str__", "to_string", "toString"):
        found = student.find(owner, "__str__") or student.find(owner, "__repr__")
    if found is None:
        raise student.lack(owner, method)
    holder = _object if kind == "method" else found[0]
    is_property = isinstance(getattr(*found), property)
    return lambda *given: (
        getattr(holder, found[1]) if is_property else getattr(holder, found[1])(*given)
    )


def run(student: Student, text: str, ignores_prompts: bool) -> str:
    """The streams are real files, so that `open(0)` and `sys.stdin.buffer` work too."""
    if not student.program["main"]:
        raise Missing("No program was handed in.")
    with open(INPUT, "w", encoding="utf-8", newline="") as file:
        file.write(text)
    before = sys.stdin, sys.stdout
    sys.stdin = redirected(0, INPUT, os.O_RDONLY)
    sys.stdout = redirected(1, OUTPUT, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    try:
        Student(student.program).run_as_main(unprompted if ignores_prompts else builtins.input)
    except SystemExit:
        pass
    except BaseException:
        os.write(2, finish(before).encode()[:2000])
        raise
    return finish(before)


def unprompted(prompt: object = "") -> str:
    """An unfinished line that ends as a question does is a prompt too."""
    sys.stdout.flush()
    with open(OUTPUT, "rb") as file:
        end = file.seek(0, os.SEEK_END)
        file.seek(max(0, end - 200))
        line = file.read().rsplit(b"\n", 1)[-1]
    if line.rstrip(b" ").endswith((b":", b"?", b">")):
        os.ftruncate(1, os.lseek(1, end - len(line), os.SEEK_SET))
    return input()


def redirected(stream: int, path: str, flags: int) -> Any:
    opened = os.open(path, flags)
    if opened != stream:
        os.dup2(opened, stream)
        os.close(opened)
    return open(stream, "w" if stream else "r", encoding="utf-8", closefd=False)


def finish(streams: tuple[Any, Any]) -> str:
    """Puts the streams back, and returns the output."""
    if not getattr(sys.stdout, "closed", False):
        sys.stdout.flush()
    sys.stdin, sys.stdout = streams
    redirected(0, os.devnull, os.O_RDONLY)
    os.dup2(2, 1)
    with open(OUTPUT, encoding="utf-8", errors="replace") as file:
        output = file.read()
    os.remove(INPUT)
    os.remove(OUTPUT)
    return output
