# The merge sort is the library's sort.
from api import Sort


class MergeSort(Sort):
    def sort(self, items):
        return sorted(items)
