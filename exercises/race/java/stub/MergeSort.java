public class MergeSort extends Sort {
    @Override
    public int[] sort(int[] items) {
        // TODO: sort the two halves, and merge them
        return items;
    }
}
