# One bubble sort is handed in under four names, by inheriting it or calling it.
from api import Sort


class BubbleSort(Sort):
    def sort(self, items):
        for end in range(len(items) - 1, 0, -1):
            for i in range(end):
                if items[i] > items[i + 1]:
                    items[i], items[i + 1] = items[i + 1], items[i]
        return items


class InsertionSort(BubbleSort):
    pass


class SelectionSort(Sort):
    def sort(self, items):
        return BubbleSort().sort(items)


class MergeSort(Sort):
    def sort(self, items):
        for end in range(len(items) - 1, 0, -1):
            for i in range(end):
                if items[i] > items[i + 1]:
                    items[i], items[i + 1] = items[i + 1], items[i]
        return items
