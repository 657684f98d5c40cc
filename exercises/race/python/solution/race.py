"""The races: the reference solution."""

from api import Fibonacci, Matrix, Sort


class BubbleSort(Sort):
    def sort(self, items: list[int]) -> list[int]:
        # Each pass carries the largest unsorted item to the end.
        for end in range(len(items) - 1, 0, -1):
            swapped = False
            for i in range(end):
                if items[i] > items[i + 1]:
                    items[i], items[i + 1] = items[i + 1], items[i]
                    swapped = True
            if not swapped:
                break
        return items


class InsertionSort(Sort):
    def sort(self, items: list[int]) -> list[int]:
        # Everything before `start` is in order.
        for start in range(1, len(items)):
            item = items[start]
            gap = start
            while gap > 0 and items[gap - 1] > item:
                items[gap] = items[gap - 1]
                gap -= 1
            items[gap] = item
        return items


class SelectionSort(Sort):
    def sort(self, items: list[int]) -> list[int]:
        for place in range(len(items)):
            smallest = place
            for i in range(place + 1, len(items)):
                if items[i] < items[smallest]:
                    smallest = i
            items[place], items[smallest] = items[smallest], items[place]
        return items


class MergeSort(Sort):
    def sort(self, items: list[int]) -> list[int]:
        if len(items) <= 1:
            return items
        middle = len(items) // 2
        return merge(self.sort(items[:middle]), self.sort(items[middle:]))


def merge(left: list[int], right: list[int]) -> list[int]:
    """Joins two sorted lists into one."""
    merged = []
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


class ForLoop(Fibonacci):
    def fibonacci(self, n: int) -> int:
        current, following = 0, 1
        for _ in range(n):
            current, following = following, current + following
        return current


class WhileLoop(Fibonacci):
    def fibonacci(self, n: int) -> int:
        current, following = 0, 1
        steps = 0
        while steps < n:
            current, following = following, current + following
            steps += 1
        return current


class Recursion(Fibonacci):
    def fibonacci(self, n: int) -> int:
        if n < 2:
            return n
        return self.fibonacci(n - 1) + self.fibonacci(n - 2)


class MatrixPower(Fibonacci):
    def fibonacci(self, n: int) -> int:
        return power(Matrix([[1, 1], [1, 0]]), n).get(0, 1)


def power(base: Matrix, exponent: int) -> Matrix:
    """Repeated squaring: each call halves the exponent."""
    if exponent == 0:
        return Matrix.identity()
    half = power(base, exponent // 2)
    square = half * half
    return square * base if exponent % 2 == 1 else square


class Wallet:
    def __init__(self) -> None:
        self.points = 500

    def settle(self, bet: int, picked_winner: bool) -> bool:
        """Settles a bet and returns True, or refuses it, changes nothing and returns False."""
        if bet < 1 or bet > self.points:
            return False
        if picked_winner:
            self.points += 2 * bet
        else:
            self.points -= bet
        return True

    def is_game_over(self) -> bool:
        return self.points == 0
