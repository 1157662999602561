"""Records the numbers that a generator draws from `random`, or hands it others in their place. It runs in the sandbox.

A draw is a site and a number, in hex, on a line. The site stands for the place in the generator that drew it, and
each site gets its own numbers in turn. So a shorter list leaves those after it as they were. A number is moved to
the nearest that the generator could have drawn there, and that keeps every input legal.
"""

import os
import random
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

FILE = "dice_judge_draws"  # judging/stress/generator.py knows this name too.
STEPS_OF_A_FRACTION = 2**53
SPARE_DRAWS = 100


class State:
    made: "list[tuple[int, int]]" = []
    given: "dict[int, Iterator[int]] | None" = None
    most = 0  # A generator that draws until its numbers differ might never be content with those that it is given.
    is_drawing = False  # One function of `random` may call another.


def begin() -> None:
    """Standard input has the draws to hand out. If it is empty, the generator draws its own."""
    with open(0, "rb", closefd=False) as file:
        text = file.read()
    if not text:
        return
    numbers = [int(word, 16) for word in text.split()]
    by_site: dict[int, list[int]] = {}
    for site, number in zip(numbers[::2], numbers[1::2], strict=True):
        by_site.setdefault(site, []).append(number)
    State.given = {site: iter(its_numbers) for site, its_numbers in by_site.items()}
    State.most = len(numbers) + SPARE_DRAWS


def save() -> None:
    with open(FILE, "w") as file:
        file.writelines(f"{site:x} {number:x}\n" for site, number in State.made)


def drawn(lowest: int, highest: int, draw: "Callable[[], int]") -> int:
    if State.is_drawing or lowest > highest:
        return draw()
    frame: Any = sys._getframe(2)
    is_shuffling = frame.f_code is random.Random.shuffle.__code__  # There the highest number moves nothing.
    while frame.f_globals is vars(random) or frame.f_globals is globals():
        frame = frame.f_back
    site = hash((frame.f_code.co_firstlineno, frame.f_lasti, frame.f_back.f_lasti if frame.f_back else 0))
    if State.given is None:
        State.is_drawing = True
        try:
            number = highest - draw() if is_shuffling else draw()
        finally:
            State.is_drawing = False
    elif len(State.made) > State.most:
        os._exit(1)
    else:
        number = min(max(next(State.given.get(site, iter(())), 0), lowest), highest)
    State.made.append((site, number))
    return highest - number if is_shuffling else number


def below(self: random.Random, count: int) -> int:
    return drawn(0, count - 1, lambda: REAL["_randbelow"](self, count))


def fraction(self: random.Random) -> float:
    steps = drawn(0, STEPS_OF_A_FRACTION - 1, lambda: int(REAL["random"](self) * STEPS_OF_A_FRACTION))
    return steps / STEPS_OF_A_FRACTION


def bits(self: random.Random, count: int) -> int:
    return drawn(0, (1 << count) - 1, lambda: REAL["getrandbits"](self, count))


def between(self: random.Random, a: int, b: int) -> "Any":
    """The number itself is recorded, so that it shrinks toward 0 and not toward a far lower end."""
    if type(a) is not int or type(b) is not int:
        return REAL["randint"](self, a, b)
    return drawn(a, b, lambda: REAL["randint"](self, a, b))


def in_range(self: random.Random, start: int, stop: "int | None" = None, step: int = 1) -> "Any":
    if type(start) is not int or type(stop) is not int or step != 1:
        return REAL["randrange"](self, start, stop, step)
    return drawn(start, stop - 1, lambda: REAL["randrange"](self, start, stop))


# Every other function of the module draws through one of these.
OURS = {"_randbelow": below, "random": fraction, "getrandbits": bits, "randint": between, "randrange": in_range}
REAL: "dict[str, Any]" = {name: getattr(random.Random, name) for name in OURS}

if __name__ == "dice_judge_draws":
    shared = vars(random)["_inst"]
    for name, function in OURS.items():
        setattr(random.Random, name, function)
        if name in random.__all__:
            setattr(random, name, getattr(shared, name))
