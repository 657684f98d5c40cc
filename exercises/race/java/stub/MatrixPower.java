import java.math.BigInteger;

public class MatrixPower extends Fibonacci {
    @Override
    public BigInteger fibonacci(int n) {
        // TODO: raise a matrix to the power n by repeated squaring
        return null;
    }
}
