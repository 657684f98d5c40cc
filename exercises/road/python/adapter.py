"""Maps the grader's calls to the student's code. It judges nothing."""

from __future__ import annotations

import ast
import contextlib
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import array_of_prizes
from grader_driver.protocol import Fields
from grader_driver.student import Student
from grafting import SUPPLIED, Prize, attribute, completed, constructed, is_usable, reader, spelt_as

T = TypeVar("T")

# The paper does not ask for the class around a method.
ACCEPTS_FRAGMENTS = True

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
    seen = {**read(character), **failing_getters(character)}
    return {"characters": [seen], "extra_parameters": extras}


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
    return {"Prize": Prize, "allPrizes": [None] * 10, "__step__": array_of_prizes.step}


def is_fragment(trees: dict[str, ast.Module]) -> bool:
    """Whether the code leans on the rest of the paper, so that Python alone could not run it."""
    top = [node for tree in trees.values() for node in tree.body]
    functions = [node for node in top if isinstance(node, ast.FunctionDef)]
    classes = [node for node in top if isinstance(node, ast.ClassDef) and node.name in SUPPLIED]
    return any(own.arg == "self" for function in functions for own in function.args.args) or any(
        all(getattr(member, "name", "") != "__init__" for member in own.body) for own in classes
    )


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
    return found + array_of_prizes.notes(student)


def once_per_class(find: Callable[[object], T]) -> Callable[[object], T]:
    found: dict[type, T] = {}
    return lambda example: (
        found.get(type(example)) or found.setdefault(type(example), find(example))
    )


@once_per_class
def settable(character: Any) -> list[tuple[str, str]]:
    """Each attribute under the student's name for it. One that the constructor has not set is
    spelt as `updateValues` spells it."""
    found = []
    code = getattr(character.updateValues, "__code__", None)
    for key, (*names, getter) in ATTRIBUTES.items():
        own = spelt_as(dir(character), names)
        if own or attribute(character, getter) is None:
            used = spelt_as(code.co_names if code else (), names)
            found += [(key, name) for name in own or used or names[:1]]
    return found


def failing_getters(character: object) -> Fields:
    """An attribute that its own getter cannot find has not been set."""
    found: Fields = {}
    for key, (*_, getter) in ATTRIBUTES.items():
        for name in spelt_as(dir(character), [getter]):
            try:
                getattr(character, name)()
            except AttributeError:
                found[key] = None
            except TypeError:
                pass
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
