"""Supplied code. Read it, but leave it as it is: your own work goes in race.py."""

from abc import ABC, abstractmethod


class Sort(ABC):
    @abstractmethod
    def sort(self, items):
        """Returns the list's items in ascending order. It may reorder the list that it is given."""


class Fibonacci(ABC):
    @abstractmethod
    def fibonacci(self, n):
        """F(n), where F(0) = 0 and F(1) = 1."""


class Matrix:
    """A 2 by 2 matrix, such as Matrix([[1, 1], [1, 0]]). Multiply with a * b."""

    def __init__(self, rows):
        self._rows = rows

    @staticmethod
    def identity():
        """The matrix that changes nothing when you multiply by it."""
        return Matrix([[1, 0], [0, 1]])

    def get(self, row, column):
        """Rows and columns count from 0."""
        return self._rows[row][column]

    def __mul__(self, other):
        (a, b), (c, d) = self._rows
        (e, f), (g, h) = other._rows
        return Matrix([[a * e + b * g, a * f + b * h], [c * e + d * g, c * f + d * h]])

    __matmul__ = __mul__
