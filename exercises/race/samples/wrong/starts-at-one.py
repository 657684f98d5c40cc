# The while loop gives 1 for F(0).
from api import Fibonacci


class WhileLoop(Fibonacci):
    def fibonacci(self, n):
        a, b = 0, 1
        while n > 1:
            a, b, n = b, a + b, n - 1
        return b
