"""Maps the grader's calls to the student's code. It judges nothing."""

from __future__ import annotations

import contextlib
import sys
from typing import Any

import array_of_prizes
from grader_driver.protocol import Fields
from grader_driver.student import Student
from grafting import attribute, completed, constructed, is_usable, spellings

# What students call each attribute of a character, and its getter.
ATTRIBUTES = {
    "name": ("name", "charactername", "charname", "playername", "getName"),
    "money": ("money", "cash", "getMoney"),
    "experience": ("experience", "exp", "xp", "getExperience"),
    "position": ("roadposition", "position", "roadpos", "pos", "getRoadPosition"),
}


def get_name(student: Student, call: Fields) -> Fields:
    kind = completed(student, "Prize", "getName")
    prize, _ = constructed(kind, {key: call[key] for key in ("name", "type", "value")})
    name = prize.getName
    name = name() if callable(name) else name
    return {"name": name if isinstance(name, str) else repr(name)}


def store_prize(student: Student, _: Fields) -> Fields:
    return {"prizes": array_of_prizes.built_by(student), "is_own_array": True}


def new_character(student: Student, call: Fields) -> Fields:
    kind = completed(student, "Character", "__init__")
    character, extras = constructed(kind, {"name": call["name"]})
    return {"characters": [read(character)], "extra_parameters": extras}


def update_values(student: Student, call: Fields) -> Fields:
    """Where an attribute cannot be set, the start is moved to fit: only changes matter."""
    kind = completed(student, "Character", "updateValues")
    character: Any = object.__new__(kind)
    if is_usable(student, kind.__init__):  # type: ignore[misc]
        with contextlib.suppress(Exception):
            character, _ = constructed(kind, {"name": call["name"]})
    for key, names in ATTRIBUTES.items():
        for name in names[:-1]:
            if attribute(character, name) is not None or read(character)[key] is None:
                with contextlib.suppress(AttributeError):
                    setattr(character, name, call[key])
    start = read(character)
    seen = [start]
    for prize_type, value in zip(call["types"], call["values"]):
        # A parameter that is compared with `is` sees the same string that a literal would be.
        character.updateValues(sys.intern(prize_type), value)
        seen.append(read(character))
    return {"characters": [{key: moved(call[key], start[key], now[key]) for key in now} for now in seen]}


def notes(student: Student) -> list[str]:
    found = []
    for owner, method in sorted({tuple(name.split(".")) for name in student.program["names"].values() if "." in name}):
        if student.functions(method) and not student.find(owner, method):
            found.append(f"`{method}` is outside its class, so it was marked as a method of `{owner}`.")
    updating = student.find("Character", "updateValues")
    if updating and not is_usable(student, updating[0].__init__):  # type: ignore[misc]
        found.append("`updateValues` was marked with a supplied constructor.")
    found += [f"`{one}` and `{other}` were taken to be one attribute." for one, other in spellings(student)]
    return found + array_of_prizes.notes(student)


def read(character: object) -> Fields:
    return {key: as_data(attribute(character, *names)) for key, names in ATTRIBUTES.items()}


def as_data(value: object) -> object:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    is_plain = value is None or isinstance(value, str) or (type(value) is int and abs(value) < 1 << 60)
    return value if is_plain else repr(value)


def moved(wanted: Any, start: Any, now: Any) -> Any:
    if isinstance(start, int) and isinstance(now, int) and isinstance(wanted, int):
        return wanted + now - start
    return wanted if now == start else now
