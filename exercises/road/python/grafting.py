"""Making whole classes of answers on paper, which may be bare methods with their own spellings."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterable
from operator import attrgetter, methodcaller
from types import FunctionType
from typing import Any, cast

from grader_driver.student import Student, plain

NOT_GIVEN = "whatever the caller gives"


class Prize:
    def __init__(self, name: str, prizeType: str, value: int) -> None:
        self.name, self.type, self.value = name, prizeType, value

    def getType(self) -> Any:
        return attribute(self, "type")

    def getValue(self) -> Any:
        return attribute(self, "value")


class Character:
    def getName(self) -> Any:
        return attribute(self, "name")

    def getMoney(self) -> Any:
        return attribute(self, "money")

    def getExperience(self) -> Any:
        return attribute(self, "experience")

    def getRoadPosition(self) -> Any:
        return attribute(self, "roadPosition")


SUPPLIED = {"Prize": Prize, "Character": Character}


@functools.cache
def key_of(name: str) -> str:
    """The paper calls a prize's type both `type` and `prizeType`."""
    return plain(name).replace("prize", "") or name


class Loose:
    """An object whose attributes are found whatever their underscores and capitals."""

    # The spelling that each attribute is kept under: the class's own, or else the first to be set.
    __spellings__: dict[str, str]

    def __init_subclass__(cls) -> None:
        kind: type = cls
        names = (name for name in dir(cls) if not name.endswith("__") and not is_method(kind, name))
        cls.__spellings__ = {key_of(name): name for name in names}

    def __getattr__(self, name: str) -> Any:
        try:
            return object.__getattribute__(self, self.__spellings__.get(key_of(name), name))
        except AttributeError:
            raise AttributeError(
                f"'{type(self).__name__}' object has no attribute '{name}'"
            ) from None

    def __setattr__(self, name: str, value: object) -> None:
        kind: type = type(self)
        if not is_method(kind, name):
            name = self.__spellings__.setdefault(key_of(name), name)
        object.__setattr__(self, name, value)


@functools.cache
def is_method(kind: type, name: str) -> bool:
    return isinstance(getattr(kind, name, None), (FunctionType, property))


@functools.cache
def completed(student: Student, owner: str, method: str | None = None) -> type:
    """The student's class, with a bare `method` grafted on and whatever else it lacks supplied."""
    found = student.find(owner, method) if method else None
    bare = [own for own in student.functions(method or "") if isinstance(own, FunctionType)]
    bare = [function for function in bare if fits(function, owner)]
    own = [found[0]] if found else student.classes(owner)[:1]
    spelt = {plain(name) for kind in own for name in dir(kind) if not name.endswith("__")}
    members = {
        name: member
        for name, member in vars(SUPPLIED[owner]).items()
        if callable(member) and plain(name) not in spelt and not name.startswith("__annot")
    }
    if own and (issubclass(own[0], tuple) or is_usable(student, own[0].__init__)):
        members.pop("__init__", None)
    if method and bare and (not found or student.is_unwritten(getattr(*found))):
        members[method] = bare[0]
    elif method and found:
        members[method] = next(
            vars(kind)[found[1]] for kind in found[0].__mro__ if found[1] in vars(kind)
        )
    elif method:
        raise student.lack(owner, method)
    # A class that has its constructor and this method is whole, and gets no help with spellings.
    is_whole = own and is_usable(student, cast(Any, own[0]).__init__)
    is_whole = is_whole and not (method and not found)
    is_whole = is_whole and not (method and bare and members[method] is bare[0])
    return type(owner, (*own,) if is_whole else (Loose, *own), members)


def fits(function: FunctionType, owner: str) -> bool:
    """A bare constructor that takes a type and a value is the one of `Prize`."""
    is_for_prizes = any("val" in name.lower() for name in parameters(function))
    return function.__name__ != "__init__" or is_for_prizes == (owner == "Prize")


@functools.cache
def is_usable(student: Student, constructor: object) -> bool:
    code = getattr(constructor, "__code__", None)
    return (
        code is not None
        and not {"__trap__", "__fail__"} & set(code.co_names)
        and not student.is_unwritten(constructor)
    )


def parameters(function: Any) -> tuple[str, ...]:
    """Those after `self`."""
    return tuple(function.__code__.co_varnames[1 : function.__code__.co_argcount])


def constructed(kind: Any, values: dict[str, object]) -> tuple[Any, list[str]]:
    """An object made from `values`, and the parameters that it needed beyond those."""
    if not hasattr(kind.__init__, "__code__") or kind.__init__.__code__.co_argcount == 0:
        return kind(*values.values()), []
    keys, extras = matched(kind.__init__, tuple(values))
    given = {name: values[key] for name, key in keys.items()}
    return kind(**given, **dict.fromkeys(extras, NOT_GIVEN)), extras


@functools.cache
def matched(constructor: Any, keys: tuple[str, ...]) -> tuple[dict[str, str], list[str]]:
    """The key that each parameter takes, and the parameters that get none but need one."""
    names = parameters(constructor)
    required = len(names) - len(constructor.__defaults__ or ())
    given = {name: key for name in names for key in keys if key[:3] in name.lower()}
    if len(given) != len(keys):
        given = dict(zip(names, keys))
    return given, [name for name in names[:required] if name not in given]


def attribute(owner: object, *names: str) -> Any:
    """The first of these attributes or getters that has a value."""
    return reader(owner, *names)(owner)


def reader(example: object, *names: str) -> Callable[[object], Any]:
    """What reads, from objects like `example`, the first of these attributes or getters it has."""
    for name in spelt_as(dir(example), names):
        with contextlib.suppress(AttributeError, TypeError):
            read = (methodcaller if callable(getattr(example, name)) else attrgetter)(name)
            read(example)
            return read
    return lambda _: None


def spelt_as(own: Iterable[str], names: Iterable[str]) -> list[str]:
    """Those of `own` that are spellings of `names`, in the order of `names`."""
    spelt = {key_of(name): name for name in own if not name.endswith("__")}
    return [spelt[key_of(name)] for name in names if key_of(name) in spelt]
