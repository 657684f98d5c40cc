"""The real standard streams, which carry a JSON line each way for each call."""

from __future__ import annotations

import contextlib
import json
import os
import sys
from collections.abc import Iterator
from typing import Any, NoReturn

Fields = dict[str, Any]

_requests = os.fdopen(os.dup(0), "rb")
_replies = os.fdopen(os.dup(1), "wb")
_printed = sys.stderr
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=repr).encode


class Missing(BaseException):
    """A class or method that the task asks for is not there."""


def take_standard_streams() -> None:
    """From here on, other code reads end of input and prints to standard error."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr


def requests() -> Iterator[tuple[str, Fields]]:
    for line in _requests:
        name, fields = json.loads(line.decode())
        yield name, fields


def send(kind: str, content: object) -> None:
    with contextlib.suppress(OSError, ValueError):
        _printed.flush()
    _replies.write(_encode({kind: content}).encode(errors="replace") + b"\n")
    _replies.flush()


def stop(kind: str, content: object) -> NoReturn:
    """Replies and ends the program, which no student's code can catch."""
    send(kind, content)
    os._exit(1)


def trap(diagnostic: int) -> NoReturn:
    """Stands for code that has a syntax error."""
    stop("trap", diagnostic)
