"""A generator's arguments, in which `{seed}` is the seed and each `{LOW..HIGH}` a number that is drawn anew."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from ...model import JudgeError
from ...records import record

_SEED = "{seed}"
_RANGE = re.compile(r"\{(-?\d{1,30})\.\.(-?\d{1,30})\}")
_SMALL_STEPS = 4


@record
class Arguments:
    words: Sequence[str] = (_SEED,)

    @property
    def ranges(self) -> list[tuple[int, int]]:
        return [(int(low), int(high)) for word in self.words for low, high in _RANGE.findall(word)]

    @property
    def has_seed(self) -> bool:
        return any(_SEED in word for word in self.words)

    def drawn(self, seed: int) -> tuple[int, ...]:
        """Every other input favours the low end of each range, where a brute force is quick."""
        rng = Random(seed)
        if seed % 2:
            return tuple(low + min(high - low, int((high - low + 2) ** rng.random()) - 1) for low, high in self.ranges)
        return tuple(rng.randint(low, high) for low, high in self.ranges)

    def filled(self, seed: int, values: Sequence[int]) -> list[str]:
        waiting = iter(values)
        return [_RANGE.sub(lambda _: str(next(waiting)), word).replace(_SEED, str(seed)) for word in self.words]

    def lower(self, values: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """The lowest come first: all at once, since one may bound another, and then each alone."""
        lows = [low for low, _ in self.ranges]
        widest = max((value - low for value, low in zip(values, lows, strict=True)), default=0)
        for step in _steps_below(widest):
            yield tuple(min(value, low + step) for value, low in zip(values, lows, strict=True))
        for index, (value, low) in enumerate(zip(values, lows, strict=True)):
            yield from ((*values[:index], low + step, *values[index + 1 :]) for step in _steps_below(value - low))


def _steps_below(distance: int) -> list[int]:
    """The first few, those that double, and then those that halve what is left."""
    powers = [2**power for power in range(distance.bit_length())]
    steps = {*range(_SMALL_STEPS), *powers, *(distance - power for power in powers)}
    return sorted(step for step in steps if step < distance)


def split_command(text: str) -> tuple[Path, Arguments]:
    """That of --gen. A file alone gets the seed, even if its name has a space."""
    try:
        file, *words = [text] if os.path.exists(text) else shlex.split(text) or [text]
    except ValueError as error:
        raise JudgeError(f"--gen {text}: {error}") from error
    arguments = Arguments(words) if words else Arguments()
    for word in words:
        if re.search(r"[{}]", _RANGE.sub("", word).replace(_SEED, "")):
            raise JudgeError(f"--gen has `{word}`; braces hold `seed`, or a range of whole numbers such as 1..200")
    for low, high in arguments.ranges:
        if low > high:
            raise JudgeError(f"--gen has the range {low}..{high}, which is empty")
    return Path(os.path.expanduser(file)), arguments
