"""Maps the grader's calls to the student's code. It judges nothing."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import array_of_prizes
from grader_driver.protocol import Fields
from grader_driver.student import Student
from grafting import Prize, attribute, completed, constructed, is_usable, reader, spellings

T = TypeVar("T")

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
    return {"name": name} if isinstance(name, str) else {"name": repr(name), "is_code": True}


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
    for key, name in settable(character):
        with contextlib.suppress(AttributeError):
            setattr(character, name, call[key])
    start = read(character)
    seen = [start]
    for prize_type, value in zip(call["types"], call["values"]):
        # A parameter that is compared with `is` sees the same string that a literal would be.
        character.updateValues(sys.intern(prize_type), value)
        seen.append(read(character))
    for key in [key for key in start if start[key] != call[key]]:
        first = start[key]
        for now in seen:
            now[key] = moved(call[key], first, now[key])
    return {"characters": seen}


def supplied() -> Fields:
    """What the paper lets an answer use without making it."""
    return {"Prize": Prize, "allPrizes": [None] * 10}


def notes(student: Student) -> list[str]:
    found = []
    for owner, method in sorted(
        {tuple(name.split(".")) for name in student.program["names"].values() if "." in name}
    ):
        if student.functions(method) and not student.find(owner, method):
            found.append(
                f"`{method}` is outside its class, so it was marked as a method of `{owner}`."
            )
    updating = student.find("Character", "updateValues")
    is_written = updating and not student.is_unwritten(getattr(*updating))
    if updating and is_written and not is_usable(student, updating[0].__init__):  # type: ignore[misc]
        found.append("`updateValues` was marked with a supplied constructor.")
    found += [
        f"`{one}` and `{other}` were taken to be one attribute."
        for one, other in spellings(student)
    ]
    return found + array_of_prizes.notes(student)


def once_per_class(find: Callable[[object], T]) -> Callable[[object], T]:
    found: dict[type, T] = {}
    return lambda example: (
        found.get(type(example)) or found.setdefault(type(example), find(example))
    )


@once_per_class
def settable(character: object) -> list[tuple[str, str]]:
    """Each attribute under the student's name for it. One that is not there gets the usual name."""
    found = []
    for key, (*names, getter) in ATTRIBUTES.items():
        own = [name for name in names if attribute(character, name) is not None]
        if own or attribute(character, getter) is None:
            found += [(key, name) for name in own or names[:1]]
    return found


@once_per_class
def readers(character: object) -> dict[str, Callable[[object], Any]]:
    return {key: reader(character, *names) for key, names in ATTRIBUTES.items()}


def read(character: object) -> Fields:
    return {key: as_data(read_one(character)) for key, read_one in readers(character).items()}


def as_data(value: object) -> object:
    if (type(value) is int and abs(value) < 1 << 60) or isinstance(value, str) or value is None:
        return value
    return int(value) if isinstance(value, float) and value.is_integer() else repr(value)


def moved(wanted: Any, start: Any, now: Any) -> Any:
    if isinstance(start, int) and isinstance(now, int) and isinstance(wanted, int):
        return wanted + now - start
    return wanted if now == start else now
