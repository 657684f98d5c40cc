"""Maps the grader's calls to the student's code. It judges nothing."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from grader_driver import watch
from grader_driver.protocol import Fields, Missing
from grader_driver.student import Student, plain

RACERS = {
    "bubble": "Bubble::sort",
    "insertion": "Insertion::sort",
    "selection": "Selection::sort",
    "merge": "Merge::sort",
    "for": "ForLoop::fibonacci",
    "while": "WhileLoop::fibonacci",
    "recursion": "Recursion::fibonacci",
    "matrix": "MatrixPower::fibonacci",
}
products = 0


def sort(student: Student, call: Fields) -> Fields:
    items = call["items"]
    result = racer(student, call)(items)
    # A sort that returns nothing may have worked in place.
    result = items if result is None else list(result)
    for item in result:
        if not isinstance(item, (int, float)) or item != int(item):
            raise TypeError(f"the result holds {item!r}, which is not one of the items")
    return {"items": [int(item) for item in result]}


def count_sort(student: Student, call: Fields) -> Fields:
    watch.count(call["most_operations"])
    racer(student, call)([watch.Watched(item) for item in call["items"]])
    return {"operations": watch.operations}


def trace_sort(student: Student, call: Fields) -> Fields:
    def recorded(sorter: Callable[[list[int]], object]) -> object:
        watch.count(call["most_operations"], record=True)
        sorter([watch.Watched(item) for item in call["items"]])
        return watch.compared

    return {"compared": recorded(racer(student, call)), "library": [[recorded(sorted)]]}


def time_sort(student: Student, call: Fields) -> Fields:
    return timed(racer(student, call), [list(call["items"]) for _ in range(call["repeats"])])


def fibonacci(student: Student, call: Fields) -> Fields:
    global products
    is_counted = "most_operations" in call
    watch.count(call.get("most_operations", 0))
    student = student.counted() if is_counted else student
    count_products(student)
    products = 0
    value = racer(student, call)(call["n"])
    return {
        "value": str(int(value))
        if isinstance(value, float) and value.is_integer()
        else repr(value),
        "operations": watch.operations if is_counted else None,
        "products": products,
    }


def time_fibonacci(student: Student, call: Fields) -> Fields:
    return timed(racer(student, call), [call["n"]] * call["repeats"])


def new_wallet(student: Student, _: Fields) -> Fields:
    kind, _name = student.method("Wallet::new")
    return {"points": points_in(kind())}


def settle(student: Student, call: Fields) -> Fields:
    wallet, method = wallet_with(student, "Wallet::settle", call["points"])
    result = method(call["bet"], call["right"] == 1)
    return {
        "accepted": result in (True,),
        "is_none": result is None,
        "is_not_boolean": result not in (True, False, None),
        "points": points_in(wallet),
    }


def is_game_over(student: Student, call: Fields) -> Fields:
    result = wallet_with(student, "Wallet::is_game_over", call["points"])[1]()
    if result not in (True, False, None):
        raise TypeError(f"the result is {result!r}, which is neither True nor False")
    return {"over": bool(result)}


def racer(student: Student, call: Fields) -> Any:
    kind, name = student.method(RACERS[call["racer"]])
    return getattr(kind(), name)


def timed(run: Callable[[Any], object], inputs: list[Any]) -> Fields:
    start = time.perf_counter_ns()
    for given in inputs:
        run(given)
    return {"nanoseconds": time.perf_counter_ns() - start}


def count_products(student: Student) -> None:
    def counting(multiply: Any) -> Any:
        def counted(*matrices: object) -> object:
            global products
            products += 1
            return multiply(*matrices)

        return counted

    for matrix in student.classes("Matrix"):
        for name in ("__mul__", "__matmul__"):
            if name in vars(matrix) and vars(matrix)[name].__name__ != "counted":
                setattr(matrix, name, counting(vars(matrix)[name]))


def wallet_with(student: Student, key: str, points: int) -> tuple[object, Any]:
    """A wallet that holds `points`, even if its constructor is not written, and its method."""
    kind, name = student.method(key)
    wallet: object = object.__new__(kind)
    code = getattr(kind.__init__, "__code__", None)  # type: ignore[misc]
    if code and not {"__trap__", "__fail__", "NotImplementedError"} & set(code.co_names):
        wallet = kind()
    setattr(wallet, name_of_points(wallet), points)
    return wallet, getattr(wallet, name)


def name_of_points(wallet: object) -> str:
    numbers = [name for name, value in vars(wallet).items() if isinstance(value, (int, float))]
    named = [name for name in numbers if plain(name) == "points"]
    return named[0] if named else numbers[0] if len(numbers) == 1 else "points"


def points_in(wallet: object) -> int:
    points = getattr(wallet, name_of_points(wallet), None)
    if not isinstance(points, (int, float)):
        raise Missing("`Wallet` keeps no number in `self.points`.")
    return int(points)
