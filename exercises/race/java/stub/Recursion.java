import java.math.BigInteger;

public class Recursion extends Fibonacci {
    @Override
    public BigInteger fibonacci(int n) {
        // TODO: use recursion
        return null;
    }
}
