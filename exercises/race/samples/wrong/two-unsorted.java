// The merge sort's base case takes in two items.
import java.util.Arrays;

class MergeSort extends Sort {
    public int[] sort(int[] a) {
        if (a.length <= 2) return a;
        int[] left = sort(Arrays.copyOfRange(a, 0, a.length / 2));
        int[] right = sort(Arrays.copyOfRange(a, a.length / 2, a.length));
        int i = 0, j = 0, k = 0;
        while (i < left.length && j < right.length) a[k++] = left[i] <= right[j] ? left[i++] : right[j++];
        while (i < left.length) a[k++] = left[i++];
        while (j < right.length) a[k++] = right[j++];
        return a;
    }
}
