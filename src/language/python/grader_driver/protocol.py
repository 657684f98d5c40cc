"""The real standard streams, which carry a JSON line each way for each call."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from typing import Any, NoReturn

from . import streams

Fields = dict[str, Any]

_requests = os.fdopen(os.dup(0), "rb")
_replies = os.fdopen(os.dup(1), "wb")
_encode = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, separators=(",", ":"), default=repr
).encode
_decode = json.JSONDecoder().raw_decode
_exit = os._exit


class Missing(BaseException):
    """A class or method that the task asks for is not there."""


def requests() -> Iterator[tuple[str, Fields]]:
    for line in _requests:
        (name, fields), _ = _decode(line.decode())
        yield name, fields


def send(kind: str, content: object) -> None:
    streams.flush()
    _replies.write(_encode({kind: content}).encode(errors="replace") + b"\n")
    _replies.flush()


def report(event: Fields) -> None:
    """Sends an event of a probe. The reply to the call is still to come."""
    _replies.write(b"\x1e" + _encode(event).encode(errors="replace") + b"\n")
    _replies.flush()


def stop(kind: str, content: object) -> NoReturn:
    """Replies and ends the program, which no student's code can catch."""
    send(kind, content)
    _exit(1)


def tell(line: str) -> None:
    """Leaves a line for the grader to read if this process ends without a reply."""
    os.write(streams.PRINTED, f"\n{line}\n".encode())
