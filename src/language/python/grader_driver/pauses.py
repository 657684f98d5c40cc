"""Stands in for `time.sleep`. A pause for effect is skipped, but a long one is a hang."""

from __future__ import annotations

import _thread
import time

from . import protocol, top_level

LONGEST_PAUSE = 10
LONGEST_IN_ALL = 300

_sleep = time.sleep
_paused = 0.0


def install() -> None:
    vars(time)["sleep"] = pause


def restart() -> None:
    global _paused
    _paused = 0.0


def pause(seconds: float) -> None:
    global _paused
    # With threads, a pause decides what runs next.
    if _thread._count():
        _sleep(seconds)
        return
    _paused += seconds
    if seconds >= LONGEST_PAUSE or _paused > LONGEST_IN_ALL:
        if top_level.is_running:
            raise top_level.Stopped("does not end")
        protocol.stop("limit", "pauses")
