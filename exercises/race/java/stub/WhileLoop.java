import java.math.BigInteger;

public class WhileLoop extends Fibonacci {
    @Override
    public BigInteger fibonacci(int n) {
        // TODO: use a while loop
        return null;
    }
}
