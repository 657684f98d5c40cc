package grader_driver;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Counts and records what the watched build of a student's code does with its items. */
public final class Watch {
    private static long smallest;
    private static Set<Long> items;
    private static List<Long> compared;
    private static long operations;
    private static long budget;
    private static Object left;

    private Watch() {}

    /** Indexes are compared too, so only two values of {@code least} or more count. */
    public static void count(long least, long mostOperations) {
        smallest = least;
        budget = mostOperations;
        operations = 0;
        compared = null;
    }

    /** Gives the list to which the two sides of each comparison between {@code values} are added. */
    public static List<Long> record(int[] values) {
        items = new HashSet<>();
        for (long value : values) {
            items.add(value);
        }
        return compared = new ArrayList<>();
    }

    public static long operations() {
        return operations;
    }

    public static int compare(long a, long b) {
        if (a >= smallest && b >= smallest) {
            operate();
            if (compared != null && items.contains(a) && items.contains(b)) {
                compared.add(a);
                compared.add(b);
            }
        }
        return Long.compare(a, b);
    }

    public static int compare(double a, double b) {
        return a == (long) a && b == (long) b ? compare((long) a, (long) b) : Double.compare(a, b);
    }

    /** Wraps the first side of each {@code compare} and {@code compareTo}. */
    public static <T> T left(T value) {
        left = value;
        return value;
    }

    /** Wraps the second. */
    public static <T> T right(T value) {
        if (left instanceof Number a && value instanceof Number b && !(b instanceof BigInteger)) {
            compare(a.doubleValue(), b.doubleValue());
        }
        return value;
    }

    /** Wraps the argument of each {@code add} and {@code multiply}. */
    public static <T> T operand(T value) {
        if (value instanceof BigInteger) {
            operate();
        }
        return value;
    }

    private static void operate() {
        if (++operations > budget) {
            throw Stop.because("too many operations");
        }
    }
}
