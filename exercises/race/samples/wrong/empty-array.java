// The insertion sort copies the first item without asking whether there is one.
class InsertionSort extends Sort {
    public int[] sort(int[] a) {
        int[] sorted = new int[a.length];
        sorted[0] = a[0];
        for (int i = 1; i < a.length; i++) {
            int gap = i;
            for (; gap > 0 && sorted[gap - 1] > a[i]; gap--) sorted[gap] = sorted[gap - 1];
            sorted[gap] = a[i];
        }
        return sorted;
    }
}
