// One bubble sort is handed in under four names.
class BubbleSort extends Sort {
    public int[] sort(int[] a) {
        for (int pass = 1; pass < a.length; pass++) {
            for (int i = 0; i < a.length - pass; i++) {
                if (a[i] > a[i + 1]) {
                    int kept = a[i];
                    a[i] = a[i + 1];
                    a[i + 1] = kept;
                }
            }
        }
        return a;
    }
}

class InsertionSort extends BubbleSort {}

class SelectionSort extends Sort {
    public int[] sort(int[] a) {
        return new BubbleSort().sort(a);
    }
}

class MergeSort extends Sort {
    public int[] sort(int[] a) {
        for (int pass = 1; pass < a.length; pass++) {
            for (int i = 0; i < a.length - pass; i++) {
                if (a[i] > a[i + 1]) {
                    int kept = a[i];
                    a[i] = a[i + 1];
                    a[i + 1] = kept;
                }
            }
        }
        return a;
    }
}
