"""Three exercises on collections."""

from collections import Counter


def word_counts(text: str) -> dict[str, int]:
    """Count how often each word stands in the text, ignoring case.

    >>> word_counts("The cat and the hat")
    {'the': 2, 'cat': 1, 'and': 1, 'hat': 1}
    """
    return dict(Counter(text.lower().split()))


def drop_negatives(numbers: list[int]) -> None:
    """Remove the negative numbers from the list itself.

    >>> numbers = [3, -1, 2]
    >>> drop_negatives(numbers)
    >>> numbers
    [3, 2]
    """
    numbers[:] = [number for number in numbers if number >= 0]


def span(numbers: list[int]) -> tuple[int, int]:
    """Give the least and the greatest number. Raise ValueError if there is none.

    >>> span([4, 9, 1])
    (1, 9)
    """
    if not numbers:
        raise ValueError("there are no numbers")
    return min(numbers), max(numbers)
