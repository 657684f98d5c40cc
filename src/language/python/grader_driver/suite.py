"""Serving a suite of tests, one test for each request, whatever framework runs them."""

from __future__ import annotations

import itertools
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn

from . import comparisons, protocol, seeded, serve, suite_imports, top_level
from .modules import absolute
from .protocol import Fields

if TYPE_CHECKING:
    from .hot_swap import HotSwap

MOST_OWN_FRAMES = 4
LONGEST_MESSAGE = 2_000


@dataclass
class Test:
    """A test that a framework has collected."""

    # Its file, any classes, and its name. The cases of a parameterised test share these.
    path: tuple[str, ...]
    runnable: Any
    function: Any = None
    is_case: bool = False
    title: str = ""


class Session:
    def __init__(self, program: Fields) -> None:
        self.settings: Fields = program["suite"]
        # Each test file's path on disk, and its name in the suite.
        self.files = {
            absolute(self.settings["folder"] + own): own for own in self.settings["paths"]
        }
        self.student = suite_imports.load(program, self.files)
        self._requests = protocol.requests()
        # What stopped each file from being collected. The key "" stands for every file.
        self._uncollected: dict[str, BaseException] = {}
        self._raised: BaseException | None = None
        self._is_seeded = False
        self._hot_swap: HotSwap | None = None
        # Whether the framework is unfit to run another test.
        self.is_spent = False
        self._begin()

    def wait(self) -> None:
        """Tells the grader that the code is loaded, and waits for its first request. Whatever goes
        wrong from here on costs a test, and is not taken for a fault of the machine."""
        protocol.send("value", {})
        self._requests = itertools.chain([next(self._requests)], self._requests)
        top_level.trapped = []

    def cannot_collect(self, file: str, raised: BaseException) -> None:
        self._uncollected[file] = top_level.trapped[0] if top_level.trapped else raised

    def succeed(self) -> None:
        self._has_passed = True

    def fail(self, raised: BaseException) -> None:
        self._raised = self._raised or raised

    def tests(self, collected: Iterable[Test]) -> Iterator[tuple[Any, Any]]:
        """Yields each test that is asked for, with the one after it. The reply is sent when the
        framework comes back for the next."""
        from . import with_doctest

        found = numbered([*collected, *with_doctest.collect(self)])
        suite_imports.end_collection()
        for name, fields in self._requests:
            if name == "list":
                protocol.send("value", self._listing(found))
                continue
            if name == "probe":
                self._begin_probe(fields)
                continue
            self._begin()
            if not self._is_seeded:
                self._is_seeded = True
                seeded.reseed(fields["seed"])
            test, after = found.get(fields["id"]), found.get(next(iter(fields["queue"]), ""))
            if test is None:
                file = fields["id"].split("::")[0]
                self._raised = self._uncollected.get(file) or self._uncollected.get("")
            elif serve.probe and serve.probe.failure:
                self._raised = serve.probe.failure
            elif isinstance(test.runnable, with_doctest.Examples):
                with serve.watching():
                    test.runnable.run(self)
            else:
                is_next = after and not isinstance(after.runnable, with_doctest.Examples)
                with serve.watching():
                    yield test.runnable, after.runnable if after and is_next else None
            reply = {"token": fields["token"], "outcome": self._outcome()}
            protocol.send("value", {**reply, "share": share_of(test), "is_spent": self.is_spent})
        os._exit(0)

    def _begin_probe(self, fields: Fields) -> None:
        from .hot_swap import HotSwap

        probe = serve.begin_probe(fields)
        hot_swap = self._hot_swap = self._hot_swap or HotSwap(self.student)
        probe.load(lambda: hot_swap.use(probe.edited))
        self._is_seeded = False

    def _begin(self) -> None:
        self._has_passed = False
        self._raised = None
        comparisons.forget()
        if top_level.trapped:
            top_level.trapped.clear()

    def _listing(self, found: dict[str, Test]) -> Fields:
        problems = [
            f"{file or 'the suite'} raises {type(raised).__name__}: {raised}"
            for file, raised in self._uncollected.items()
        ]
        return {"tests": [listed(*pair) for pair in found.items()], "problems": problems}

    def _outcome(self) -> object:
        # A test may catch the exception that stands for broken code, but has still reached it.
        raised = top_level.trapped[0] if top_level.trapped else self._raised
        if raised is None and (objection := comparisons.objection()):
            return {"refused": objection}
        if raised is None:
            return "passed" if self._has_passed else "not-run"
        frames = self._frames(raised)
        if comparisons.is_a_failure(raised) and not serve.frames(raised, self.student.program):
            message = str(raised)[:LONGEST_MESSAGE]
            return {"failed": {"message": message, "frames": frames, **comparisons.sides(raised)}}
        kind, content = serve.explained(raised, self.student)
        if isinstance(content, dict):
            content["frames"] = frames
        return {"halted": {kind: content}}

    def _frames(self, raised: BaseException) -> list[tuple[str, int]]:
        """The student's own frames, and then the line of the test, innermost first."""
        own = list(dict.fromkeys(serve.frames(raised, self.student.program)))
        in_tests = []
        step = raised.__traceback__
        while step:
            if name := self.files.get(step.tb_frame.f_code.co_filename):
                in_tests.append((name, step.tb_lineno or 1))
            step = step.tb_next
        return own[:MOST_OWN_FRAMES] + in_tests[-1:]


def serve_tests(program: Fields) -> NoReturn:
    if program["suite"]["uses_pytest"]:
        from .with_pytest import run
    else:
        from .with_unittest import run
    from . import with_doctest  # noqa: F401  (before a student's file can hide what it imports)

    comparisons.install()
    comparisons.allows_any = program["suite"]["uses_any"]
    session = Session(program)
    session.wait()
    run(session)
    # The framework has given up, as it does on an interrupt.
    os._exit(1)


def numbered(tests: list[Test]) -> dict[str, Test]:
    """Cases go by number, since their names may depend on the code that is being tested."""
    seen: Counter[str] = Counter()
    found = {}
    for test in tests:
        name = "::".join(test.path)
        seen[name] += 1
        found[f"{name}[{seen[name]}]" if test.is_case or seen[name] > 1 else name] = test
    return found


def listed(name: str, test: Test) -> Fields:
    """Gradescope's decorators leave their settings on the function."""
    described = (getattr(test.function, "__doc__", None) or "").strip().split("\n")[0]
    weight = getattr(test.function, "__weight__", None)
    return {
        "id": name,
        "title": described,
        "case": test.title,
        "weight": None if weight is None else str(weight),
        "is_hidden": getattr(test.function, "__visibility__", "visible") != "visible",
    }


def share_of(test: Test | None) -> float | None:
    """The part of its weight that a test with Gradescope's `@partial_credit` has given itself."""
    function = test.function if test else None
    score, weight = getattr(function, "__score__", None), getattr(function, "__weight__", None)
    return float(score / weight) if isinstance(score, (int, float)) and weight else None
