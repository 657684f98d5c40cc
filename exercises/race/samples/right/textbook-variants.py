# Early exit, binary insertion, selection of the largest, bottom-up merge and tail recursion.
from api import Fibonacci, Matrix, Sort


class BubbleSort(Sort):
    def sort(self, items):
        swapped = True
        while swapped:
            swapped = False
            for i in range(1, len(items)):
                if items[i] < items[i - 1]:
                    items[i - 1], items[i] = items[i], items[i - 1]
                    swapped = True
        return items


class InsertionSort(Sort):
    def sort(self, items):
        done = []
        for item in items:
            low, high = 0, len(done)
            while low < high:
                middle = (low + high) // 2
                if item < done[middle]:
                    high = middle
                else:
                    low = middle + 1
            done.insert(low, item)
        return done


class SelectionSort(Sort):
    def sort(self, items):
        for end in range(len(items) - 1, 0, -1):
            largest = 0
            for i in range(1, end + 1):
                if items[i] > items[largest]:
                    largest = i
            items[end], items[largest] = items[largest], items[end]
        return items


class MergeSort(Sort):
    def sort(self, items):
        runs = [[item] for item in items]
        while len(runs) > 1:
            left, right, joined = runs.pop(0), runs.pop(0), []
            while left and right:
                joined.append((left if left[0] <= right[0] else right).pop(0))
            runs.append(joined + left + right)
        return runs[0] if runs else []


class ForLoop(Fibonacci):
    def fibonacci(self, n):
        a, b = 0, 1
        for _ in range(n):
            a, b = b, a + b
        return a


class WhileLoop(Fibonacci):
    def fibonacci(self, n):
        a, b = 0, 1
        while n:
            a, b, n = b, a + b, n - 1
        return a


class Recursion(Fibonacci):
    def fibonacci(self, n, a=0, b=1):
        return a if n == 0 else self.fibonacci(n - 1, b, a + b)


class MatrixPower(Fibonacci):
    def fibonacci(self, n):
        result, base = Matrix.identity(), Matrix([[1, 1], [1, 0]])
        while n:
            if n & 1:
                result *= base
            base *= base
            n >>= 1
        return result.get(0, 1)


class Wallet:
    def __init__(self):
        self.points = 500

    def settle(self, bet, picked_winner):
        if not 1 <= bet <= self.points:
            return False
        self.points += 2 * bet if picked_winner else -bet
        return True

    def is_game_over(self):
        return self.points <= 0
