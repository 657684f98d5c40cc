// The sorts are private methods of a Spring controller, beside the Fibonacci and Wallet classes.
package com.example.race;

import java.math.BigInteger;

class ForLoop extends Fibonacci {
    public BigInteger fibonacci(int n) {
        BigInteger a = BigInteger.ZERO, b = BigInteger.ONE;
        for (int i = 0; i < n; i++) {
            b = a.add(b);
            a = b.subtract(a);
        }
        return a;
    }
}

class WhileLoop extends Fibonacci {
    public BigInteger fibonacci(int n) {
        BigInteger a = BigInteger.ZERO, b = BigInteger.ONE;
        while (n-- > 0) {
            b = a.add(b);
            a = b.subtract(a);
        }
        return a;
    }
}

class Recursion extends Fibonacci {
    public BigInteger fibonacci(int n) {
        return step(n, BigInteger.ZERO, BigInteger.ONE);
    }

    private static BigInteger step(int n, BigInteger a, BigInteger b) {
        return n == 0 ? a : step(n - 1, b, a.add(b));
    }
}

class MatrixPower extends Fibonacci {
    public BigInteger fibonacci(int n) {
        Matrix result = Matrix.identity();
        for (Matrix base = new Matrix(1, 1, 1, 0); n > 0; n >>= 1, base = base.times(base)) {
            if ((n & 1) == 1) result = result.times(base);
        }
        return result.get(0, 1);
    }
}
