# The insertion sort takes the first item without asking whether there is one.
from api import Sort


class InsertionSort(Sort):
    def sort(self, items):
        done = [items[0]]
        for item in items[1:]:
            gap = len(done)
            while gap > 0 and done[gap - 1] > item:
                gap -= 1
            done.insert(gap, item)
        return done
