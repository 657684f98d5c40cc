"""The adapter of every exercise that has no module. A call names the function to call."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import Any

from . import plain
from .protocol import Fields, Missing
from .student import Student

INPUT = ".grader-input"
OUTPUT = ".grader-output"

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
        result = function(*arguments)
        if kind == "constructor":
            _object, result = result, None
        changes = fields["changes"]
        return {"result": plain.written(result if changes is None else arguments[changes])}
    except Exception as raised:
        is_a_halt = isinstance(raised, (NotImplementedError, RecursionError, MemoryError))
        if is_a_halt or not fields["catches"]:
            raise
        return {"result": {"error": [kind.__name__ for kind in type(raised).__mro__[:-2]]}}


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
    if found is None:
        raise student.lack(owner, method)
    holder = _object if kind == "method" else found[0]
    is_property = isinstance(getattr(*found), property)
    return lambda *given: getattr(holder, found[1]) if is_property else getattr(holder, found[1])(*given)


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
        Student(student.program).run_as_main(ignores_prompts)
    except SystemExit:
        pass
    except BaseException:
        os.write(2, finish(before).encode()[:2000])
        raise
    return finish(before)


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
