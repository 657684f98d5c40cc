// Early exit, binary insertion, selection of the largest, bottom-up merge and tail recursion.
import java.math.BigInteger;
import java.util.Arrays;

class BubbleSort extends Sort {
    public int[] sort(int[] a) {
        boolean swapped;
        do {
            swapped = false;
            for (int i = 1; i < a.length; i++) {
                if (a[i] < a[i - 1]) {
                    int kept = a[i];
                    a[i] = a[i - 1];
                    a[i - 1] = kept;
                    swapped = true;
                }
            }
        } while (swapped);
        return a;
    }
}

class InsertionSort extends Sort {
    public int[] sort(int[] a) {
        for (int i = 1; i < a.length; i++) {
            int item = a[i], low = 0, high = i;
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (item < a[middle]) high = middle;
                else low = middle + 1;
            }
            System.arraycopy(a, low, a, low + 1, i - low);
            a[low] = item;
        }
        return a;
    }
}

class SelectionSort extends Sort {
    public int[] sort(int[] a) {
        for (int end = a.length - 1; end > 0; end--) {
            int largest = 0;
            for (int i = 1; i <= end; i++) {
                if (Integer.compare(a[i], a[largest]) > 0) largest = i;
            }
            int kept = a[end];
            a[end] = a[largest];
            a[largest] = kept;
        }
        return a;
    }
}

class MergeSort extends Sort {
    public int[] sort(int[] a) {
        for (int width = 1; width < a.length; width *= 2) {
            int[] from = Arrays.copyOf(a, a.length);
            for (int low = 0; low < a.length; low += 2 * width) {
                int middle = Math.min(low + width, a.length), high = Math.min(low + 2 * width, a.length);
                for (int i = low, j = middle, k = low; k < high; k++) {
                    a[k] = j == high || (i < middle && from[i] <= from[j]) ? from[i++] : from[j++];
                }
            }
        }
        return a;
    }
}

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

class Wallet {
    private long points = 500;

    public long getPoints() {
        return points;
    }

    public boolean settle(long bet, boolean pickedWinner) {
        if (bet <= 0 || bet > points) return false;
        points += pickedWinner ? 2 * bet : -bet;
        return true;
    }

    public boolean isGameOver() {
        return points <= 0;
    }
}
