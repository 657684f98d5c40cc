public class SelectionSort extends Sort {
    @Override
    public int[] sort(int[] items) {
        // TODO: find the smallest item that is left, again and again
        return items;
    }
}
