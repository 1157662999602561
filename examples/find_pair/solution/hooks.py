from collections.abc import Iterator
from random import Random


def accepts(args: tuple[list[int], int], expected: list[int], actual: list[int]) -> bool:
    numbers, target = args
    if not expected:
        return not actual
    if len(actual) != 2 or actual[0] == actual[1]:
        return False
    if not all(0 <= index < len(numbers) for index in actual):
        return False
    return numbers[actual[0]] + numbers[actual[1]] == target


def generate(rng: Random, group: str) -> Iterator[tuple[list[int], int]]:
    """Random numbers mostly hold a pair that two loops find at once. Even numbers never add up to an odd target."""
    while group == "large":
        evens = [2 * rng.randint(-500_000, 500_000) for _ in range(100_000)]
        evens[:2] = [-1_000_000, 1_000_000]
        yield evens, 1
        odd = 2 * rng.randint(-500_000, 499_999) + 1
        yield [*evens[:-1], odd], evens[-2] + odd
