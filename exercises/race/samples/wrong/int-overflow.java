// The for loop adds ints, which overflow from F(47).
import java.math.BigInteger;

class ForLoop extends Fibonacci {
    public BigInteger fibonacci(int n) {
        int a = 0, b = 1;
        for (int i = 0; i < n; i++) {
            int next = a + b;
            a = b;
            b = next;
        }
        return BigInteger.valueOf(a);
    }
}
