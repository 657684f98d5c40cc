"""The adapter for a manifest's signatures. A call names the function to call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from . import needs, plain, serve
from .protocol import Fields
from .student import Student
from .whole_program import Run, printed_by

TO_STRING = ("__str__", "to_string", "toString")

_student: Student | None = None
# The object that was made last, and the one before it.
_objects: list[Any] = [None, None]


def begin(student: Student, _: Fields) -> Fields:
    global _student
    _student = Student(student.program).load() if student.program["may_keep_state"] else student
    return {}


def call(student: Student, fields: Fields) -> Fields:
    kind, name = fields["kind"], fields["name"]
    if kind == "program":
        run = Run(student.program, fields["arguments"][0], fields["ignores_prompts"])
        return {**run.reply(), "is_spent": not serve.surroundings.are_untouched()}
    if kind != "function" and _student:
        student = _student
    if kind == "constructor":
        _objects[:] = None, _objects[0]
    function = find(student, kind, name, _objects[fields.get("is_on_earlier", False)])
    arguments = [plain.read(argument, student) for argument in fields["arguments"]]
    try:
        if fields["prints"]:
            return {"result": printed_by(lambda: function(*arguments))}
        result = function(*arguments)
        if kind == "constructor":
            _objects[0], result = result, None
        changes = fields["changes"]
        return {"result": plain.written(result if changes is None else arguments[changes])}
    except Exception as raised:
        is_a_halt = isinstance(raised, (NotImplementedError, RecursionError, MemoryError))
        if is_a_halt or not fields["catches"] or needs.of_exception(raised):
            raise
        return {"result": {"error": [kind.__name__ for kind in type(raised).__mro__[:-2]]}}


def find(student: Student, kind: str, name: str, made: Any) -> Any:
    owner, _, method = name.rpartition(".")
    if not owner or kind == "constructor":
        if functions := student.functions(owner or name):
            return functions[0]
        raise student.lack(owner, method) if owner else student.lack_of_function(name)
    found = student.find(owner, method)
    if found is None and method in TO_STRING:
        if student.find(owner, "__str__") or student.find(owner, "__repr__"):
            return lambda: str(made)
    elif found is None and kind == "method" and callable(getattr(made, method, None)):
        return getattr(made, method)
    if found is None:
        raise student.lack(owner, method)
    return caller(made if kind == "method" else found[0], found, student.program["called"])


def caller(holder: Any, found: tuple[type, str], called: list[str]) -> Callable[..., Any]:
    """A property is read, unless the starter has it as a method that is `called`."""
    is_read = found[1] not in called and not callable(getattr(*found))
    return lambda *given: (
        getattr(holder, found[1]) if is_read else getattr(holder, found[1])(*given)
    )
