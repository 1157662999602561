from collections.abc import Iterator
from random import Random
from string import ascii_lowercase


def validate(words: list[str], typed: list[str], penalty: float) -> str | None:
    return None if len(words) == len(typed) else "words and typed must be equally long"


def generate(rng: Random) -> Iterator[tuple[list[str], list[str], float]]:
    """Near misses, which two unrelated random words hardly ever are."""
    while True:
        words = ["".join(rng.choices(ascii_lowercase, k=rng.randint(1, 12))) for _ in range(rng.randint(1, 20))]
        slips = ["".join(letter if rng.random() < 0.8 else "0" for letter in word) for word in words]
        yield words, [(word + "xxx")[: rng.randint(0, len(word) + 3)] for word in slips], rng.random()
