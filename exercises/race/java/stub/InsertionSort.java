public class InsertionSort extends Sort {
    @Override
    public int[] sort(int[] items) {
        // TODO: put each item into its place among those before it
        return items;
    }
}
