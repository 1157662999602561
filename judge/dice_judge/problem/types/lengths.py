"""What Strings and arrays share: a length that is declared, checked, drawn and shortened."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence, Sized
from dataclasses import replace
from operator import eq
from random import Random
from typing import Any

from ...records import record
from ...text import counted
from .base import MANY, Declared, Trait
from .bounds import Bounds, Earlier, Formulas, Impossible, evaluated, missed, stated, whole_within
from .numbers import INT, allowed, draw_whole

MAX_LENGTH = 1_000_000
LENGTH = INT.between(0, MAX_LENGTH)
DEFAULT_LENGTH = (0, 50)  # These lengths are generated where none is declared.
MAX_POSITIONS = 64  # One kind of change is tried at no more places than this in a long sequence.


@record
class Length:
    declared: Bounds | None = None
    formulas: Formulas | None = None
    is_open: bool = False  # Only its lowest is declared.
    lacks_lowest: bool = False

    @classmethod
    def read(cls, declared: Declared, key: str) -> Length:
        return cls(*declared.bounds(key, LENGTH), declared.is_open(key, 1), declared.is_open(key, 0))

    def given(self, earlier: Earlier) -> Length:
        if self.formulas is None:
            return self
        return replace(self, declared=whole_within(evaluated(self.formulas, earlier), (0, math.inf)))

    def at_most(self, longest: int) -> Length:
        return self if longest >= self.longest else replace(self, declared=(self.shortest, longest), is_open=False)

    @property
    def each(self) -> range:
        return range(self.shortest, self.longest + 1)

    @property
    def shortest(self) -> int:
        return (self.declared or DEFAULT_LENGTH)[0]

    @property
    def longest(self) -> int:
        """The longest that is generated. Where nothing is declared, longer ones are legal too."""
        return max(self.shortest, DEFAULT_LENGTH[1]) if self.is_open else (self.declared or DEFAULT_LENGTH)[1]

    @property
    def stated_bounds(self) -> Bounds:
        low, high = stated(self.declared, self.formulas, (None, None))
        return None if self.lacks_lowest else low, None if self.is_open else high

    def violation(self, value: Sized, what: str, unit: str) -> str | None:
        if self.declared and not self.shortest <= len(value) <= self.declared[1]:
            return f"{what} has {counted(len(value), unit)}; allowed: {allowed(self.declared, self.formulas)}"
        return None

    def missed_bounds(self, values: Sequence[Sized], label: str) -> Iterator[tuple[str, Any]]:
        for bound in missed(self.declared, self.formulas, {*map(len, values), MAX_LENGTH if self.is_open else -1}):
            yield label, bound

    def count(self, ways: Callable[[int], int]) -> int:
        """How many sequences there are, up to MANY. `ways` counts those of one length."""
        total = 0
        for length in self.each:
            total += ways(length)
            if total >= MANY:
                return MANY
        return total

    def fitted(self, items: list[Any], filler: Any) -> list[Any]:
        if self.declared is None:
            return items
        return items[: self.declared[1]] + [filler] * (self.shortest - len(items))

    def draw(self, rng: Random, size: float | None) -> int:
        if self.shortest > self.longest:
            raise Impossible
        if size is None:
            return draw_whole(rng, self.shortest, self.longest)
        return round(self.shortest + size * (self.longest - self.shortest))

    def deletions(self, items: list[Any], filler: Any) -> Iterator[list[Any]]:
        """The items less a span. Where that is too short, filler makes up for it at either end."""
        for start, stop in spans(len(items)):
            rest = items[:start] + items[stop:]
            padding = [filler] * (self.shortest - len(rest))
            yield rest + padding
            if padding:
                yield padding + rest


def capped(length: int) -> int:
    """For counting. Choices at this many places already make MANY, and the true count would take long."""
    return min(length, MANY.bit_length())


def sequences_at(value: Any, level: int) -> list[Any]:
    """At level 0 this is the value itself, at level 1 its elements, and so on."""
    sequences = [value]
    for _ in range(level):
        sequences = [item for sequence in sequences for item in sequence]
    return sequences


def positions(stop: int, step: int = 1) -> range:
    """As `range(0, stop, step)`, thinned out to MAX_POSITIONS."""
    return range(0, stop, max(step, math.ceil(stop / MAX_POSITIONS)))


def spans(length: int) -> Iterator[tuple[int, int]]:
    """What to try deleting: chunks of halving width, every neighbouring pair and triple, heads and tails."""
    halvings = {length >> shift for shift in range(length.bit_length())}
    for width in sorted(halvings | {2, 3}, reverse=True):
        step = width if width > 3 else 1
        for start in positions(length - width + 1, step):
            yield start, start + width
    for cut in positions(length):
        yield 0, cut + 1
        yield cut, length


def sequence_traits(noun: str) -> list[Trait]:
    """For a sequence of what `noun` names."""
    return [
        Trait("is empty", lambda items: not items),
        Trait(f"has a repeated {noun}", _has_repeats),
        Trait(f"has two equal {noun}s in a row", lambda items: any(map(eq, items, items[1:]))),
        Trait("has an odd length", lambda items: len(items) % 2 == 1, opposite="has an even length"),
        Trait("the length of", len, is_quantity=True),
    ]


def _has_repeats(items: Sequence[Any]) -> bool:
    try:
        return len(set(items)) < len(items)
    except TypeError:  # They are lists, sets or dicts.
        return len(set(map(repr, items))) < len(items)
