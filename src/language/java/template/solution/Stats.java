import java.util.Arrays;

public class Stats {
    /** The middle value by size, or the mean of the middle two. */
    public static double median(int[] numbers) {
        if (numbers.length == 0) {
            throw new IllegalArgumentException("there are no numbers");
        }
        int[] sorted = numbers.clone();
        Arrays.sort(sorted);
        double lower = sorted[(sorted.length - 1) / 2];
        double upper = sorted[sorted.length / 2];
        return (lower + upper) / 2;
    }
}
