// The matrix is multiplied in n times.
import java.math.BigInteger;

class MatrixPower extends Fibonacci {
    public BigInteger fibonacci(int n) {
        Matrix result = Matrix.identity();
        for (int i = 0; i < n; i++) result = result.times(new Matrix(1, 1, 1, 0));
        return result.get(0, 1);
    }
}
