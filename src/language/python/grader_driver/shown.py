"""A value as `repr` writes it, at a bounded cost and with no addresses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

LONGEST_VALUE = 200
BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", dict: "{}"}


def is_data(value: object) -> bool:
    return not callable(value) and not isinstance(value, ModuleType)


class Shower:
    def __init__(self, own_files: list[str], avoids_their_code: bool) -> None:
        self._own_files, self._avoids_their_code = own_files, avoids_their_code

    def shown(self, value: object) -> str:
        text = ""
        try:
            for piece in self._pieces(value, ()):
                text += piece
                if len(text) > LONGEST_VALUE:
                    return text[: LONGEST_VALUE - 1] + "…"
        except Exception:  # noqa: BLE001
            return f"<{type(value).__name__}>"
        return text

    def _pieces(self, value: Any, outer: tuple[int, ...]) -> Iterator[str]:
        """`outer` has the ids of the objects that hold this one."""
        kind, inner = type(value), (*outer, id(value))
        if id(value) in outer:
            yield "..."
        elif kind in BRACKETS and value:
            items = value.items() if kind is dict else ((own,) for own in value)
            yield BRACKETS[kind][0]
            yield from joined(self._entry(own, inner) for own in items)
            yield ",)" if kind is tuple and len(value) == 1 else BRACKETS[kind][1]
        elif self._is_shown_by_fields(kind):
            yield f"{kind.__name__}("
            yield from joined(self._field(name, own, inner) for name, own in vars(value).items())
            yield ")"
        else:
            text = repr(value[:LONGEST_VALUE] if kind is str else value)
            yield f"<{kind.__name__}>" if text.startswith("<") and " at 0x" in text else text

    def _entry(self, parts: tuple[Any, ...], outer: tuple[int, ...]) -> Iterator[str]:
        return joined((self._pieces(own, outer) for own in parts), ": ")

    def _field(self, name: str, value: object, outer: tuple[int, ...]) -> Iterator[str]:
        yield f"{name}="
        yield from self._pieces(value, outer)

    def _is_shown_by_fields(self, kind: Any) -> bool:
        file = getattr(getattr(kind.__repr__, "__code__", None), "co_filename", None)
        is_theirs = file in self._own_files
        return kind.__repr__ is object.__repr__ or (is_theirs and self._avoids_their_code)


def joined(items: Iterable[Iterator[str]], separator: str = ", ") -> Iterator[str]:
    for index, pieces in enumerate(items):
        yield separator if index else ""
        yield from pieces
