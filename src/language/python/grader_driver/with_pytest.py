"""Running tests with pytest, as a plugin that takes over its loop."""

from __future__ import annotations

import ast
import os
from collections.abc import Generator
from functools import cache
from types import CodeType
from typing import Any

import pytest

from . import comparisons, serve
from .modules import HOME
from .suite import Session, Test

# No capture, since the driver has the streams already. The pass hook makes pytest tell of every
# `==`, and not only those that fail.
OPTIONS = ["-qq", "-s", "--tb=native", "-p", "no:cacheprovider", "-p", "no:faulthandler"]
OPTIONS += ["-o", "enable_assertion_pass_hook=true", "-o", "addopts=", f"--rootdir={HOME}"]
SETTINGS_FILES = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")


class Plugin:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.has_served = False
        self._probe: object = None

    def pytest_runtestloop(self, session: Any) -> bool:
        self.has_served = True
        for item, after in self._session.tests(map(self._described, session.items)):
            if serve.is_trying_variants() and needs_no_fixture(item):
                self._call_directly(item)
            else:
                item.ihook.pytest_runtest_protocol(item=item, nextitem=after)
        return True

    def _call_directly(self, item: Any) -> None:
        """This is many times quicker than pytest's hooks. No mark rests on it."""
        try:
            if serve.probe is not self._probe:
                self._probe = serve.probe
                exec(module_variables(str(item.path)), vars(item.module))  # noqa: S102
            item.obj(**copied(parameters(item)))
        except BaseException as raised:  # noqa: BLE001
            self._session.fail(raised)
        else:
            self._session.succeed()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if report.failed:
            # pytest leaves a fixture half made if it raises such as `SystemExit`.
            if call.excinfo and report.when != "call":
                self._session.is_spent |= not isinstance(call.excinfo.value, Exception)
            self._session.fail(call.excinfo.value if call.excinfo else AssertionError())
        elif report.passed and report.when == "call" and not hasattr(report, "context"):
            self._session.succeed()

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if isinstance(node, pytest.Collector):
            raised = call.excinfo.value
            name = self._session.files.get(str(node.path), "")
            self._session.cannot_collect(name, raised.__cause__ or raised)

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        if op == "==":
            comparisons.compared(left, right)
        elif op == "in":
            comparisons.examine((left, right))

    def pytest_assertion_pass(self) -> None:
        """pytest explains a passing assertion only if a plugin has this hook."""

    def pytest_report_teststatus(self) -> tuple[str, str, str]:
        """Prints no progress, which would be taken for the student's output."""
        return "", "", ""

    def _described(self, item: Any) -> Test:
        classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
        file = self._session.files.get(str(item.path), item.path.name)
        case = getattr(item, "callspec", None)
        path = (file, *classes, getattr(item, "originalname", item.name))
        return Test(
            path, item, getattr(item, "function", None), bool(case), case.id if case else ""
        )


@cache
def module_variables(path: str) -> CodeType:
    """The assignments at the top of a test file. A variant may have changed their objects."""
    with open(path, "rb") as file:
        lines = [own for own in ast.parse(file.read()).body if isinstance(own, ast.Assign)]
    return compile(ast.Module(list(lines), []), path, "exec")


def parameters(item: Any) -> dict[str, Any]:
    return getattr(getattr(item, "callspec", None), "params", {})


def needs_no_fixture(item: Any) -> bool:
    return (
        type(item) is pytest.Function
        and item.cls is None
        and set(item.fixturenames) == set(parameters(item))
        and all(mark.name == "parametrize" for mark in item.iter_markers())
    )


def copied(value: Any) -> Any:
    """A test is run many times, and the code may change the lists that it is given."""
    if type(value) is dict:
        return {key: copied(own) for key, own in value.items()}
    return type(value)(map(copied, value)) if type(value) in (list, tuple, set) else value


def run(session: Session) -> None:
    folder = os.path.join(HOME, session.settings["folder"])
    own = [name for name in SETTINGS_FILES if name in session.settings["data"]]
    settings = os.path.join(folder, own[0]) if own else os.devnull
    paths = [path for path, name in session.files.items() if name in session.settings["collected"]]
    plugin = Plugin(session)
    if paths:
        pytest.main([*OPTIONS, "-c", settings, f"--confcutdir={folder}", *paths], [plugin])
    if not plugin.has_served:
        if paths:
            session.cannot_collect("", why_not_started(session))
        for _ in session.tests([]):
            pass


def why_not_started(session: Session) -> BaseException:
    """pytest only prints what is wrong with a conftest.py, so import that again to find out."""
    import runpy

    try:
        for path in session.files:
            if os.path.basename(path) == "conftest.py":
                runpy.run_path(path)
    except BaseException as raised:  # noqa: BLE001
        return raised
    return RuntimeError("pytest did not start. Run it on these tests to see why.")
