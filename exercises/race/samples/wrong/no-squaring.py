# The exponent is halved, but the half power is found twice and never squared.
from api import Fibonacci, Matrix


class MatrixPower(Fibonacci):
    def fibonacci(self, n):
        return power(Matrix([[1, 1], [1, 0]]), n).get(0, 1)


def power(base, n):
    if n < 2:
        return base if n else Matrix.identity()
    return power(base, n // 2) * power(base, n - n // 2)
