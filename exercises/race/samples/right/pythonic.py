# It leans on min, a deque, lru_cache, @ and a property, and ends with a game that asks for input.
from collections import deque
from functools import lru_cache

from api import Fibonacci, Matrix, Sort


class BubbleSort(Sort):
    def sort(self, items):
        items = list(items)
        for end in range(len(items) - 1, 0, -1):
            for i in range(end):
                if items[i] > items[i + 1]:
                    items[i], items[i + 1] = items[i + 1], items[i]
        return items


class InsertionSort(Sort):
    def sort(self, items):
        for i in range(1, len(items)):
            while i and items[i - 1] > items[i]:
                items[i - 1], items[i] = items[i], items[i - 1]
                i -= 1
        return items


class SelectionSort(Sort):
    def sort(self, items):
        sorted_items = []
        while items:
            smallest = min(items)
            items.remove(smallest)
            sorted_items.append(smallest)
        return sorted_items


class MergeSort(Sort):
    def sort(self, items):
        if len(items) < 2:
            return items
        left, right = deque(self.sort(items[::2])), deque(self.sort(items[1::2]))
        joined = []
        while left and right:
            joined.append(left.popleft() if left[0] <= right[0] else right.popleft())
        return [*joined, *left, *right]


class ForLoop(Fibonacci):
    def fibonacci(self, n):
        numbers = [0, 1]
        for _ in range(n):
            numbers.append(sum(numbers[-2:]))
        return numbers[n]


class WhileLoop(Fibonacci):
    def fibonacci(self, n):
        a, b = 0, 1
        while n:
            a, b, n = b, a + b, n - 1
        return a


class Recursion(Fibonacci):
    def fibonacci(self, n):
        @lru_cache(maxsize=None)
        def fib(k):
            return k if k < 2 else fib(k - 1) + fib(k - 2)

        return fib(n)


class MatrixPower(Fibonacci):
    def fibonacci(self, n):
        result = Matrix.identity()
        for bit in f"{n:b}":
            result = result @ result
            if bit == "1":
                result = result @ Matrix([[1, 1], [1, 0]])
        return result.get(1, 0)


class Wallet:
    def __init__(self):
        self._points = 500

    @property
    def points(self):
        return self._points

    def settle(self, bet, picked_winner):
        if not 1 <= bet <= self._points:
            return False
        self._points += 2 * bet if picked_winner else -bet
        return True

    def is_game_over(self):
        return self._points <= 0


wallet = Wallet()
wallet.settle(int(input("Your bet: ")), input("Your racer: ") == "merge")
print("You have", wallet.points, "points")
