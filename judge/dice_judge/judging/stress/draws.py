"""Shrinks the numbers that a Python generator drew. execution/languages/python/draws.py says how they are replayed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count, takewhile
from typing import NamedTuple, Protocol

_SMALL_NUMBERS = range(4)
_FEW_DRAWS = 200  # With more than this, steps that each win little are not worth their time.


class Draw(NamedTuple):
    site: int
    number: int


Draws = list[Draw]


class OutOfTime(Exception):
    """A generator raises this to end the shrinking."""


class Generator(Protocol):
    def replayed(self, draws: Draws) -> Draws | None:
        """Runs it, and gives the draws that it took. The other two methods are about that run."""

    def is_unchanged(self) -> bool:
        """Whether it printed the best input so far."""

    def is_better(self, has_simpler_draws: bool) -> bool:
        """Whether its input is no larger than the best so far and still fails. It is then the best."""


def from_text(text: bytes) -> Draws:
    numbers = [int(word, 16) for word in text.split()]
    return list(map(Draw, numbers[::2], numbers[1::2]))


def as_text(draws: Draws) -> bytes:
    return b"".join(b"%x %x\n" % draw for draw in draws)


def shrink(draws: Draws, generator: Generator) -> bool:
    """Tries simpler draws until none is better. Says whether that end was reached."""
    shrinker = _Shrinker(draws, generator)
    try:
        while shrinker.shortens() or shrinker.lowers():
            pass
    except OutOfTime:
        return False
    return True


def _rank(draws: Draws) -> tuple[int, list[int]]:
    return len(draws), [2 * abs(draw.number) + (draw.number < 0) for draw in draws]


class _Shrinker:
    def __init__(self, draws: Draws, generator: Generator) -> None:
        self._best = draws
        self._generator = generator
        self._tried: set[int] = set()

    def shortens(self) -> bool:
        """One pass over the draws that count items. These steps win the most for each run of the solutions."""
        before = self._best
        self._drop_unused()
        for index in self._indexes():
            if not self._draws_of_an_item(index):
                continue
            self._lower([index])
            while self._deletes_items(index):
                pass
        return len(self._best) < len(before)

    def lowers(self) -> bool:
        """One pass over all the draws."""
        before = self._best
        for index in self._indexes():
            self._lower([index])
            while self._deletes_a_name(index):
                pass
        for number in {draw.number for draw in self._best}:
            equal = [index for index, draw in enumerate(self._best) if draw.number == number]
            if len(equal) > 1:
                self._lower(equal)
        return self._best is not before

    def _indexes(self) -> Iterator[int]:
        return takewhile(lambda index: index < len(self._best), count())

    def _takes(self, candidate: Draws) -> bool:
        key = hash((*self._best, None, *candidate))
        if key in self._tried:
            return False
        self._tried.add(key)
        taken = self._generator.replayed(candidate)
        if taken is None or not self._generator.is_better(_rank(taken) < _rank(self._best)):
            return False
        self._best = taken
        return True

    def _drop_unused(self) -> None:
        """A generator may draw again until it is content, as with an edge that must be a new one."""
        for length in (2, 1) if len(self._best) <= _FEW_DRAWS else ():
            for start in reversed(range(len(self._best))):
                taken = self._generator.replayed(self._best[:start] + self._best[start + length :])
                if taken and len(taken) < len(self._best) and self._generator.is_unchanged():
                    self._best = taken

    def _draws_of_an_item(self, index: int) -> Counter[int]:
        """For each site, how many fewer there are if this draw is one less. There are none unless it counts items."""
        best = self._best
        total = best[index].number if index < len(best) else 0
        fewer = self._generator.replayed(_with_number(best, [index], total - 1)) if 0 < total <= len(best) else None
        return Counter(draw.site for draw in best) - Counter(draw.site for draw in fewer or best)

    def _deletes_a_name(self, index: int) -> bool:
        """The draw may bound later ones, as a graph's size does its edges. Then the names above one fall with it."""
        best = self._best
        total = best[index].number if index < len(best) else 0
        uses = Counter(draw.site for draw in best)
        if not 1 < total <= _FEW_DRAWS or uses[best[index].site] > 1:
            return False
        unbounded = {draw.site for draw in best if draw.number > total or uses[draw.site] == 1}
        for name in range(total):
            later = [
                draw._replace(number=draw.number - 1) if draw.number > name and draw.site not in unbounded else draw
                for draw in best[index + 1 :]
            ]
            if self._takes(_with_number(best[: index + 1], [index], total - 1) + later):
                return True
        return False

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
        """Some of those that the draw counts go, and it falls by as many."""
        best = self._best
        each = self._draws_of_an_item(index)
        total = best[index].number if each else 0
        length = total // 2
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
