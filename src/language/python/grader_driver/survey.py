"""What can be told about a student's files from their syntax alone."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from .salvage import first_line
from .student import plain

Trees = dict[str, ast.Module]


def is_placeholder(function: ast.FunctionDef) -> bool:
    """Whether it holds only `pass`, `...`, a string or `raise`."""
    return all(
        isinstance(line, (ast.Pass, ast.Raise))
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in function.body
    )


def placeholders(trees: Trees) -> list[list[object]]:
    return [
        [path, first_line(node)]
        for path, tree in trees.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef) and is_placeholder(node)
    ]


def imported_by(code: ast.AST) -> set[str]:
    """The first name of each module that is imported by its full name."""
    found = set()
    for node in ast.walk(code):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            found.add(node.module)
        elif isinstance(node, ast.Name) and node.id == "__import__":
            found.add("importlib")
    return {name.split(".")[0] for name in found}


def called_in(starter: Iterable[str]) -> list[str]:
    """The starter's methods that are not properties."""
    nodes = (node for text in starter for node in ast.walk(ast.parse(text)))
    methods = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    read = {own.name for own in methods if "property" in str(decorators(own))}
    return sorted({own.name for own in methods} - read)


def decorators(function: ast.FunctionDef) -> list[str]:
    return [ast.unparse(decorator) for decorator in function.decorator_list]


def rivals(trees: Trees, names: Iterable[str]) -> list[str] | None:
    """Two files that give different versions of one of the methods that are marked."""
    marked = {tuple(map(plain, name.split("."))) for name in names}
    first: dict[tuple[str, ...], tuple[str, ast.FunctionDef]] = {}
    for path, tree in trees.items():
        for key, method in written_methods(tree).items():
            other_path, other = first.setdefault(key, (path, method))
            if key in marked and other is not method and ast.dump(other) != ast.dump(method):
                return [other_path, path]
    return None


def written_methods(tree: ast.Module) -> dict[tuple[str, ...], ast.FunctionDef]:
    """By their class, if they are in one, and their name."""
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    bodies: list[tuple[tuple[str, ...], list[ast.stmt]]] = [((), tree.body)]
    bodies += [((plain(owner.name),), owner.body) for owner in classes]
    return {
        (*owner, plain(method.name)): method
        for owner, body in bodies
        for method in body
        if isinstance(method, ast.FunctionDef)
        and not is_placeholder(method)
        and (method.name.endswith("__") or not method.name.startswith("_"))
    }
