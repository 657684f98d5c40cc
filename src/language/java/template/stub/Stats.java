public class Stats {
    /** The middle value by size, or the mean of the middle two. */
    public static double median(int[] numbers) {
        // TODO: find the median.
        return 0;
    }
}
