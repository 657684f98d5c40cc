// The merge sort is the library's sort.
import java.util.Arrays;

class MergeSort extends Sort {
    public int[] sort(int[] a) {
        Arrays.sort(a);
        return a;
    }
}
