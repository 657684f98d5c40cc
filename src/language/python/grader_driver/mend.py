"""Getting round syntax errors, so that one broken function does not cost the others.

Every line keeps its number.
"""

from __future__ import annotations

import re
import warnings

from . import needs
from .protocol import Fields

# What word processors and web pages put in the place of plain characters.
TYPOGRAPHY = str.maketrans("\u00a0\u201c\u201d\u2018\u2019\u2013\u200b", " \"\"''- ")
GOES_ON = re.compile(r"\s*(#|$|[)\]}]|(else|elif|except|finally)\b)")
HEADER = re.compile(r"\s*(def|class)\s+(\w+)")
TARGET = re.compile(r"\s*(\w+)")
# A string or a bracket may run over this many lines that look like statements.
MOST_JOINED = 80
MOST_ERRORS = 50


class Mender:
    def __init__(self, accepts_fragments: bool) -> None:
        self._accepts_fragments = accepts_fragments
        self.diagnostics: list[Fields] = []
        self.notes: list[str] = []
        # The error in each class or assignment that had to be left out, by its name.
        self.broken: dict[str, int] = {}

    def mended(self, path: str, text: str) -> str:
        """Text that compiles, with a trap for each function body that did not."""
        first_error = error_in(text)
        if not first_error:
            return text
        retyped = re.sub(r"(?m)^```\w*$", "", text.translate(TYPOGRAPHY))
        retyped = min((retyped.expandtabs(width) for width in (4, 8, 2)), key=is_broken)
        if retyped != text and not is_broken(retyped):
            self.notes.append(
                f"{path} has tabs, spaces or quotes that Python refuses. Plain ones were used."
            )
        self._path, self._original, self._lines = path, text.split("\n"), retyped.split("\n")
        found = len(self.diagnostics)
        self._adopt_strays()
        self._mend(0, len(self._lines), 0)
        if is_broken(retyped) and len(self.diagnostics) == found:
            self.notes.append(f"{path} is indented in a way that Python refuses. It was lined up.")
        # On a paper, a method is written without its class, and may be pasted from anywhere.
        if len(self.diagnostics) == found and not self._accepts_fragments:
            self._record(first_error, 0, 0)
        mended = "\n".join(self._lines)
        if error := error_in(mended):
            self._record(error, 0, 0)
            return ""
        return mended

    def _adopt_strays(self) -> None:
        """A line of a method that has slid to the margin is that method's error, and not the end
        of its class."""
        code = [number for number, line in enumerate(self._lines) if line.split("#")[0].strip()]
        in_class = False
        for before, number, after in zip([0, *code], code, code[1:]):
            line, below = self._lines[number].split("#")[0].rstrip(), self._lines[after]
            opens = line.endswith((":", "(", "[", "{", ",", "\\")) or HEADER.match(line)
            if (
                depth(line) == 0
                and in_class
                and depth(below) > 0
                and not opens
                and '"""' not in line
            ):
                self._lines[number] = " " * (depth(self._lines[before]) + 1) + line
            elif depth(line) == 0:
                in_class = line.startswith("class ")

    def _mend(self, start: int, end: int, indent: int) -> None:
        """Mends the statements of a module or a class, and moves them to `indent`."""
        starts = [*self._starts(start, end), end]
        index = 0
        while index < len(starts) - 1:
            first = starts[index]
            ends = starts[
                index + 1 : index + (MOST_JOINED if len(self.diagnostics) < MOST_ERRORS else 2)
            ]
            whole = next((last for last in ends if not error_in(self._text(first, last))), None)
            last = whole or starts[index + 1]
            self._move(first, last, indent)
            if whole is None:
                self._mend_statement(first, last, indent)
            index = starts.index(last)

    def _starts(self, start: int, end: int) -> list[int]:
        """The lines that begin a statement: those no deeper than the one before."""
        starts: list[int] = []
        own = body = 0
        for number in range(start, end):
            line = self._lines[number]
            if GOES_ON.match(line):
                continue
            # A `def` that is a little too deep is still no part of the body above it.
            if (
                not starts
                or depth(line) <= own
                or (HEADER.match(line) and start > 0 and depth(line) < body)
            ):
                starts.append(number)
                own, body = depth(line), 0
            body = body or (depth(line) if depth(line) > own else 0)
        return starts

    def _mend_statement(self, first: int, last: int, indent: int) -> None:
        line = self._lines[first]
        header = HEADER.match(line)
        if line.lstrip().startswith("@"):
            return
        if header and header[1] == "class" and not error_in(line.strip() + "\n pass"):
            self._mend(first + 1, last, indent + 4)
            if not any(self._starts(first + 1, last)):
                self._lines[first] = line.split("#")[0] + " pass"
            return
        error = error_in(self._text(first, last)) or SyntaxError("invalid syntax")
        diagnostic = self._record(error, first, depth(self._original[first]))
        self._lines[first:last] = [""] * (last - first)
        if header and header[1] == "def":
            self._lines[first] = f"{' ' * indent}def {header[2]}(*_, **__): __trap__({diagnostic})"
        elif header:
            self.broken[header[2]] = diagnostic
        elif target := TARGET.match(line):
            self.broken.setdefault(target[1], diagnostic)

    def _text(self, first: int, last: int) -> str:
        indent = depth(self._lines[first])
        return "\n".join(line[min(indent, depth(line)) :] for line in self._lines[first:last])

    def _move(self, first: int, last: int, indent: int) -> None:
        self._lines[first:last] = [
            " " * indent + line for line in self._text(first, last).split("\n")
        ]

    def _record(self, error: SyntaxError, first: int, indent: int) -> int:
        line = min(first + (error.lineno or 1), len(self._original))
        message = re.sub(r"line (\d+)", lambda found: f"line {first + int(found[1])}", error.msg)
        self.diagnostics.append(
            {
                "file": self._path,
                "line": line,
                "column": max(indent + (error.offset or 1) - 1, 0),
                "message": f"{type(error).__name__}: {message}",
                "needs": needs.of_syntax(self._original[line - 1], message),
            }
        )
        return len(self.diagnostics) - 1


def depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def is_broken(text: str) -> bool:
    return error_in(text) is not None


def error_in(text: str) -> SyntaxError | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(text, "<student>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("this is too deeply nested, or is not text")
    return None
