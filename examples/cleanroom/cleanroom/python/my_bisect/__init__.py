"""Binary search, written from the spec beside it. Importing `bisect` here would fail."""


def bisect_left(items: list[int], wanted: int) -> int:
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        if items[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low
