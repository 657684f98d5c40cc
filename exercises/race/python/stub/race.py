"""The races. README.md has the tasks, and api.py has Sort, Fibonacci and Matrix."""

from api import Fibonacci, Matrix, Sort


class BubbleSort(Sort):
    def sort(self, items: list[int]) -> list[int]:
        raise NotImplementedError("swap neighbours that are out of order, pass after pass")


class InsertionSort(Sort):
    def sort(self, items: list[int]) -> list[int]:
        raise NotImplementedError("put each item into its place among those before it")


class SelectionSort(Sort):
    def sort(self, items: list[int]) -> list[int]:
        raise NotImplementedError("find the smallest item that is left, again and again")


class MergeSort(Sort):
    def sort(self, items: list[int]) -> list[int]:
        raise NotImplementedError("sort the two halves, and merge them")


class ForLoop(Fibonacci):
    def fibonacci(self, n: int) -> int:
        raise NotImplementedError("use a for loop")


class WhileLoop(Fibonacci):
    def fibonacci(self, n: int) -> int:
        raise NotImplementedError("use a while loop")


class Recursion(Fibonacci):
    def fibonacci(self, n: int) -> int:
        raise NotImplementedError("use recursion")


class MatrixPower(Fibonacci):
    def fibonacci(self, n: int) -> int:
        raise NotImplementedError("raise a matrix to the power n by repeated squaring")


class Wallet:
    def __init__(self) -> None:
        raise NotImplementedError("give the player their starting points, in self.points")

    def settle(self, bet: int, picked_winner: bool) -> bool:
        """Settles a bet and returns True, or refuses it, changes nothing and returns False."""
        raise NotImplementedError("refuse a bet that is not allowed, or else add or take points")

    def is_game_over(self) -> bool:
        raise NotImplementedError("say whether the player has run out of points")


if __name__ == "__main__":
    print("Try things out here, as in print(BubbleSort().sort([3, 1, 2]))")
