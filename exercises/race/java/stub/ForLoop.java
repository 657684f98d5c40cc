import java.math.BigInteger;

public class ForLoop extends Fibonacci {
    @Override
    public BigInteger fibonacci(int n) {
        // TODO: use a for loop
        return null;
    }
}
