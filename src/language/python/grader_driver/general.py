"""The adapter for a manifest's signatures. A call names the function to call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from . import needs, plain, serve
from .protocol import Fields
from .student import Student
from .whole_program import Run, printed_by

TO_STRING = ("__str__", "to_string", "toString")
LONGEST_MESSAGE = 2_000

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
        run = Run(student.program, fields)
        return {**run.reply(), "is_spent": not serve.surroundings.are_untouched()}
    if kind != "function" and _student:
        student = _student
    if kind == "constructor":
        _objects[:] = None, _objects[0]
    if fields.get("is_variable"):
        # The top level is all that there is to watch.
        student = Student(student.program).load() if serve.probe else student
        return {"result": plain.written(student.variable(name))}
    function = find(student, kind, name, _objects[fields.get("is_on_earlier", False)])
    arguments = [plain.read(argument, student) for argument in fields["arguments"]]
    before = list(map(plain.written, arguments)) if fields.get("watches_arguments") else []
    try:
        reply = reply_of(function, arguments, fields)
    except Exception as raised:
        is_a_halt = isinstance(raised, (NotImplementedError, RecursionError, MemoryError))
        if is_a_halt or not fields["catches"] or needs.of_exception(raised):
            raise
        kinds = [kind.__name__ for kind in type(raised).__mro__[:-2]]
        # `str` puts a KeyError's message in quotes.
        said = raised.args[0] if isinstance(raised, KeyError) and raised.args else raised
        reply = {"result": {"error": kinds, "message": str(said)[:LONGEST_MESSAGE]}}
    after = list(map(plain.written, arguments)) if before else []
    changed = [[index, own] for index, own in enumerate(after) if own != before[index]]
    return {**reply, "changed": changed} if changed else reply


def reply_of(function: Callable[..., Any], arguments: list[Any], fields: Fields) -> Fields:
    if fields["prints"]:
        return {"result": printed_by(lambda: function(*arguments))}
    result, changes = function(*arguments), fields["changes"]
    if fields["kind"] == "constructor":
        _objects[0], result = result, None
    reply: Fields = {"returns_error": True} if isinstance(result, BaseException) else {}
    if changes is not None:
        result = (result, arguments[changes]) if fields.get("returns_too") else arguments[changes]
    return {"result": plain.written(result), **reply}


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
