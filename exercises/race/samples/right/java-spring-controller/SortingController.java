// The sorts are private methods of a Spring controller, beside the Fibonacci and Wallet classes.
package com.example.race;

import java.util.Arrays;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.*;

@RestController
@CrossOrigin(origins = "*")
public class SortingController {
    @PostMapping("/sort")
    public ResponseEntity<int[]> sort(@RequestParam("algorithm") String algorithm, @RequestBody int[] a) {
        switch (algorithm.toLowerCase()) {
            case "bubble": return ResponseEntity.ok(bubbleSort(a));
            case "insertion": return ResponseEntity.ok(insertionSort(a));
            case "selection": return ResponseEntity.ok(selectionSort(a));
            case "merge": return ResponseEntity.ok(mergeSort(a));
            default: throw new IllegalArgumentException("Invalid sorting algorithm: " + algorithm);
        }
    }

    private int[] bubbleSort(int[] a) {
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

    private int[] insertionSort(int[] a) {
        for (int i = 1; i < a.length; i++) {
            int item = a[i], j = i - 1;
            while (j >= 0 && a[j] > item) a[j + 1] = a[j--];
            a[j + 1] = item;
        }
        return a;
    }

    private int[] selectionSort(int[] a) {
        for (int place = 0; place < a.length - 1; place++) {
            int smallest = place;
            for (int i = place + 1; i < a.length; i++) {
                if (a[i] < a[smallest]) smallest = i;
            }
            int kept = a[place];
            a[place] = a[smallest];
            a[smallest] = kept;
        }
        return a;
    }

    private int[] mergeSort(int[] a) {
        if (a.length < 2) return a;
        int[] left = mergeSort(Arrays.copyOfRange(a, 0, a.length / 2));
        int[] right = mergeSort(Arrays.copyOfRange(a, a.length / 2, a.length));
        int i = 0, j = 0, k = 0;
        while (i < left.length && j < right.length) a[k++] = left[i] <= right[j] ? left[i++] : right[j++];
        while (i < left.length) a[k++] = left[i++];
        while (j < right.length) a[k++] = right[j++];
        return a;
    }
}
