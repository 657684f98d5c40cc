"""Makes a student's own use of `random` follow the seed."""

from __future__ import annotations

from typing import Any

_seed = 0
_random: Any = None


def install() -> None:
    """Importing `random` takes time, so this runs only for code that may use it."""
    global _random
    if _random:
        return
    import random

    _random = random
    own_seed = random.Random.seed

    def seed(self: Any, a: Any = None, version: int = 2) -> None:
        # A fraction is the clock.
        own_seed(self, random.getrandbits(64) if a is None or isinstance(a, float) else a, version)

    _random.Random.seed = seed
    _random.seed = _random._inst.seed
    _random.SystemRandom = random.Random
    reseed(_seed)


def reseed(seed: int) -> None:
    global _seed
    _seed = seed
    if _random:
        _random.seed(seed)
