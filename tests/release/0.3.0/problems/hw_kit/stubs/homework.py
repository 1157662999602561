def span(numbers: list[int]) -> tuple[int, int]:
    """The smallest and the largest number.

    >>> span([3, 1, 2])
    (1, 3)
    >>> span([])
    Traceback (most recent call last):
    ValueError: empty
    """
    pass


def initials(name: str) -> str:
    """The first letter of each word.

    >>> initials("ada king")
    'ak'
    """
    return ""
