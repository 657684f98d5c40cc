"""Telling code that is wrong from code that needs a package, or a newer Python."""

from __future__ import annotations

import re
import sys

# A pattern for the line, a pattern for the syntax error, and the first version that accepts it.
SYNTAX = [
    (r"^\s*match .*:\s*(#.*)?$", "", 10),
    (r"^\s*except\s*\*", "", 11),
    (r"^\s*type \w+(\[.*\])? =|^\s*(async def|def|class) \w+\[.+\]\s*[(:]", "", 12),
    (r"""\bf(["']).*\{[^{}]*\1[^{}]*\1[^{}]*\}.*\1""", "", 12),
    ("", "f-string expression part cannot include", 12),
    (r"""(?<![\w"'])t(["']).*\{.*\}.*\1""", "", 14),
]
# What the standard library gained in each version, as an error names it.
LIBRARY = {
    10: "itertools.pairwise int.bit_count builtins.aiter builtins.anext typing.TypeAlias "
    "typing.ParamSpec typing.TypeGuard statistics.correlation Counter.total",
    11: "tomllib typing.Self typing.Never typing.LiteralString typing.NotRequired enum.StrEnum "
    "math.cbrt math.exp2 datetime.UTC builtins.ExceptionGroup asyncio.TaskGroup operator.call",
    12: "itertools.batched math.sumprod typing.override int.is_integer random.binomialvariate",
    13: "copy.replace math.fma typing.ReadOnly typing.TypeIs warnings.deprecated",
    14: "annotationlib compression heapq.heapify_max heapq.heappush_max heapq.heappop_max",
}
ERRORS = [
    (r"cannot import name '(\w+)' from '(\w+)'", r"\2.\1"),
    (r"'(\w+)' (?:object )?has no attribute '(\w+)'", r"\1.\2"),
    (r"name '(\w+)' is not defined", r"builtins.\1"),
    (r"No module named '(\w+)", r"\1"),
]
SINCE_3_10 = (
    r"zip\(\) takes no keyword|for \|: '(type|types.GenericAlias)'"
    r"|dataclass\(\) got an unexpected keyword argument '(slots|kw_only)'"
)


def of_syntax(line: str, error: str) -> str | None:
    fitting = (at for code, says, at in SYNTAX if re.search(code, line) and says in error)
    return version(max(fitting, default=0))


def of_exception(raised: BaseException) -> str | None:
    if not isinstance(raised, (ImportError, AttributeError, NameError, TypeError)):
        return None
    message = str(raised)
    found = [(re.search(pattern, message), name) for pattern, name in ERRORS]
    lacked = {match.expand(name) for match, name in found if match}
    since = [minor for minor, names in LIBRARY.items() if lacked & set(names.split())]
    if newer := version(10 if re.search(SINCE_3_10, message) else max(since, default=0)):
        return newer
    if not isinstance(raised, ModuleNotFoundError) or not raised.name:
        return None
    return f"the module `{raised.name}`, which is neither in the standard library nor handed in"


def version(minor: int) -> str | None:
    here = sys.version_info.minor
    return f"Python 3.{minor} or later, and this is Python 3.{here}" if minor > here else None
