"""Plain data to and from a student's own types."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from enum import Enum
from typing import Any

from .student import Student

DEEPEST = 6


def read(value: Any, student: Student) -> Any:
    if isinstance(value, list):
        return [read(item, student) for item in value]
    if not isinstance(value, dict):
        return value
    ((tag, held),) = value.items()
    if tag == "record":
        fields = {name: read(field, student) for name, field in held[1]}
        classes = student.classes(held[0])
        return classes[0](*fields.values()) if classes else fields
    makers: dict[str, Any] = {"int": int, "float": float, "tuple": tuple, "set": set, "map": dict}
    return makers[tag](read(held, student))


def written(value: Any, around: tuple[int, ...] = ()) -> Any:
    """`around` has the ids of what it is inside, so that a cycle ends."""
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Enum):
        return value.name
    if value is None or isinstance(value, (bool, str)):
        return value
    if isinstance(value, int):
        return int(value) if value.bit_length() < 64 else {"int": str(value)}
    if hasattr(value, "as_integer_ratio") and not isinstance(value, type):
        return {"float": repr(float(value))}
    if id(value) in around or len(around) > DEEPEST or callable(value):
        return {"other": f"a {type(value).__name__}"}
    return container(value, (*around, id(value)))


def container(value: Any, inside: tuple[int, ...]) -> Any:
    if isinstance(value, Mapping):
        return {"map": [[written(key, inside), written(to, inside)] for key, to in value.items()]}
    if isinstance(value, Iterable) and not hasattr(value, "_fields"):
        items = [written(item, inside) for item in value]
        if isinstance(value, (Set, tuple)):
            return {"tuple" if isinstance(value, tuple) else "set": items}
        return items if isinstance(value, list) else {"iterable": items}
    own = getattr(value, "_fields", None) or getattr(value, "__slots__", None)
    names = own or getattr(value, "__dict__", ())
    fields = [[name.split("__")[-1], written(getattr(value, name, None), inside)] for name in names]
    return {"record": [type(value).__name__, fields]} if fields else {"other": repr(value)[:200]}
