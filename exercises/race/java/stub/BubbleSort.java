public class BubbleSort extends Sort {
    @Override
    public int[] sort(int[] items) {
        // TODO: swap neighbours that are out of order, pass after pass
        return items;
    }
}
