"""Shrinks the numbers that a Python generator drew. execution/languages/python/draws.py says how they are replayed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

_SMALL_NUMBERS = range(4)


class Draw(NamedTuple):
    site: int
    number: int


Draws = list[Draw]


class OutOfTime(Exception):
    """`replayed` raises this to end the shrinking."""


def from_text(text: bytes) -> Draws:
    numbers = [int(word, 16) for word in text.split()]
    return list(map(Draw, numbers[::2], numbers[1::2]))


def as_text(draws: Draws) -> bytes:
    return b"".join(b"%x %x\n" % draw for draw in draws)


def shrink(draws: Draws, replayed: Callable[[Draws], Draws | None], is_better: Callable[[Draws, bool], bool]) -> bool:
    """Tries simpler draws until none is better. Says whether that end was reached.

    `replayed` runs the generator, and gives the draws that it took. `is_better` gets those, and whether they are
    simpler than the best so far. It says whether that run's input is no larger and still fails.
    """
    shrinker = _Shrinker(draws, replayed, is_better)
    try:
        while shrinker.improves():
            pass
    except OutOfTime:
        return False
    return True


def _rank(draws: Draws) -> tuple[int, list[int]]:
    return len(draws), [2 * abs(draw.number) + (draw.number < 0) for draw in draws]


class _Shrinker:
    def __init__(
        self, draws: Draws, replayed: Callable[[Draws], Draws | None], is_better: Callable[[Draws, bool], bool]
    ) -> None:
        self._best = draws
        self._replayed = replayed
        self._is_better = is_better
        self._tried: set[int] = set()

    def improves(self) -> bool:
        """One pass over all the draws. A count is drawn before its items, so those go before they are looked at."""
        before = self._best
        for index in count():
            if index >= len(self._best):
                break
            self._lower([index])
            while self._deletes_items(index):
                pass
        for number in {draw.number for draw in self._best}:
            equal = [index for index, draw in enumerate(self._best) if draw.number == number]
            if len(equal) > 1:
                self._lower(equal)
        return self._best is not before

    def _takes(self, candidate: Draws) -> bool:
        key = hash((*self._best, None, *candidate))
        if key in self._tried:
            return False
        self._tried.add(key)
        taken = self._replayed(candidate)
        if taken is None or not self._is_better(taken, _rank(taken) < _rank(self._best)):
            return False
        self._best = taken
        return True

    def _lower(self, indexes: Sequence[int]) -> None:
        """The draws there are equal, and stay so."""
        number = self._best[indexes[0]].number
        sign = -1 if number < 0 else 1

        def takes(new: int) -> bool:
            return self._takes(_with_number(self._best, indexes, new))

        if number < 0 and takes(-number):
            sign = 1
        high = abs(number)
        if any(takes(sign * small) for small in _SMALL_NUMBERS if small < high):
            return
        low = _SMALL_NUMBERS[-1]
        nearer = next((size for size in (high // 2, high - 1, high - 2) if size > low and takes(sign * size)), None)
        if nearer is None:
            return
        high = nearer
        while high - low > 1:
            middle = (low + high) // 2
            if takes(sign * middle):
                high = middle
            else:
                low = middle

    def _deletes_items(self, index: int) -> bool:
        """If the draw counts items, as one less of it shows, then some of those go, and it falls by as many."""
        best = self._best
        total = best[index].number if index < len(best) else 0
        one_less = self._replayed(_with_number(best, [index], total - 1)) if 0 < total <= len(best) else None
        if one_less is None:
            return False
        each = Counter(draw.site for draw in best) - Counter(draw.site for draw in one_less)
        length = total // 2 if each else 0
        while length:
            head = _with_number(best[: index + 1], [index], total - length)
            for start in range(0, total - length + 1, length):
                tails = _without_items(best[index + 1 :], each, range(start, start + length), total)
                if any(self._takes(head + tail) for tail in tails):
                    return True
            length //= 2
        return False


def _with_number(draws: Draws, indexes: Sequence[int], number: int) -> Draws:
    changed = list(draws)
    for index in indexes:
        if index < len(draws):
            changed[index] = Draw(draws[index].site, number)
    return changed


def _without_items(draws: Draws, each: Counter[int], items: range, total: int) -> Iterator[Draws]:
    """One way for each shape that the items may have. `each` says how many draws an item takes at each site."""

    def without(is_deleted: Callable[[int, int], bool]) -> Draws:
        seen: Counter[int] = Counter()
        kept = []
        for draw in draws:
            if not (draw.site in each and is_deleted(seen[draw.site], each[draw.site])):
                kept.append(draw)
            seen[draw.site] += 1
        return kept

    # They are the elements of one list or of several, or the rows of a grid.
    elements = without(lambda turn, size: turn // size in items)
    yield elements
    # They are the nodes of a graph, so the numbers of later nodes fall.
    yield [
        draw._replace(number=draw.number - len(items)) if draw.site in each and draw.number > items.stop else draw
        for draw in elements
    ]
    # They are the columns of a grid.
    if max(each.values()) > 1:
        yield without(lambda turn, size: turn < size * total and turn % total in items)
    # They are tests of different sizes, each of which starts at the same site.
    first_site = next((draw.site for draw in draws if draw.site in each), None)
    starts = [at for at, draw in enumerate(draws) if draw.site == first_site]
    if items.stop < len(starts):
        yield draws[: starts[items.start]] + draws[starts[items.stop] :]
