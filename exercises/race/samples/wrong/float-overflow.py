# The for loop adds floats, which lose digits from F(79).
from api import Fibonacci


class ForLoop(Fibonacci):
    def fibonacci(self, n):
        a, b = 0.0, 1.0
        for _ in range(n):
            a, b = b, a + b
        return int(a)
