# The selection sort strikes out every copy of the smallest item.
from api import Sort


class SelectionSort(Sort):
    def sort(self, items):
        done = []
        while items:
            smallest = min(items)
            done.append(smallest)
            items = [item for item in items if item != smallest]
        return done
