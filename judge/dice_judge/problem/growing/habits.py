"""What all the examples have in common, and a statement may take for granted: no empty list, no 0, equal lengths.

An input that breaks a *habit* is tried only if a branch of the reference shows that it is meant. There is no habit
where an example breaks it, or where the docstring or problem.yaml speaks of such inputs.
"""

from __future__ import annotations

import re
from calendar import monthrange
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations
from typing import Any, NamedTuple

from ..prose import Prose
from ..types import Dict, Number, Optional, Set, Tuple
from .facts import Facts
from .places import Found, Place, Places
from .texts import TextForm

Test = Callable[[Found], Any]

# The docstring shows an input to be meant by these words.
_EMPTY = r"\bempty\b|\b(is|are|has|have|with|contains?) (none|nothing|no \w+)\b|\bfewer than\b|\bany number of\b|\bzero or more\b"  # fmt: skip  # noqa: E501
_ZERO = r"\bnon-?negative|\b(is|be|are|of|for|or|including|from|at least|and) (0|zero)\b(?!\.\d)|\bzeroe?s\b|\b(0|zero) (is|has|or|gives|counts|means)\b"  # fmt: skip  # noqa: E501
_NEGATIVE = r"\bnegatives?\b|\b(below|less than|under) (0|zero)\b|\bany (integer|int|whole number)|\bsigned\b"
_OTHER_LENGTHS = r"\b(different|unequal|differ in|any) (length|size)|\b(shorter|longer)\b|\bragged|\bjagged|\blengths? (may )?differ"  # fmt: skip  # noqa: E501
_EITHER_ORDER = r"\b(either|any) order|\bmay be (greater|larger|smaller|less)"
_BEYOND = r"\b(larger|longer|greater|bigger|more) than|\bexceed|\bbeyond|\bpast the|\bout of (range|bounds)|\bfewer than"
_NONE = r"\b(is|be|are|or) None\b"
_DISTINCT = r"\b(distinct|unique|different)\b|(?<=no )(duplicate|repeat|two|ties?\b)"

_FIRST_OF_A_PAIR = r"lo|low|lower|min|minimum|start|begin|first|left|from|since"
_SECOND_OF_A_PAIR = r"hi|high|upper|max|maximum|end|stop|last|right|to|until"
_POSITION = r"[ijk]|index|idx|pos|position|row|col|column|start|end|stop|size|window|span"
_COUNT = r"n|base|size|(num|n)_\w+|\w+_(base|count)"
# A number of such a name lies within these bounds, unless an example does not.
_NATURAL_BOUNDS = {
    "month": (1, 12),
    "day": (1, 31),
    "hour": (0, 23),
    "minute": (0, 59),
    "(percent|percentage|pct|score|grade|mark)s?": (0, 100),
}
_COUNTS_IN_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_SO_MANY_SHOW = 6  # So many values that are all 0 or 1 are no chance.


class Habit(NamedTuple):
    words: str  # These name the inputs that break it.
    is_broken: Test
    is_firm: bool = False  # The docstring states it, so no branch can show otherwise.
    may_be_refused: bool = False  # An input that the reference turns down may break it.
    place: Place | None = None  # Of the habits of one place, only the first that is broken counts.


def habits_of(places: Places, forms: dict[Place, TextForm], prose: Prose, facts: Facts) -> list[Habit]:
    finder = _Finder(places, prose, facts)
    habits = [habit for place in places.all for habit in finder.of_place(place, forms.get(place))]
    habits += finder.between_places()
    return [habit for habit in habits if not any(map(habit.is_broken, places.examples))]


def broken_by(found: Found, habits: Sequence[Habit]) -> list[int]:
    broken = []
    spoken_for = set()
    for index, habit in enumerate(habits):
        if habit.place not in spoken_for and habit.is_broken(found):
            broken.append(index)
            if habit.place:
                spoken_for.add(habit.place)
    return broken


def _each(place: Place, words: str, is_odd: Callable[[Any], Any], **options: bool) -> Habit:
    return Habit(words, lambda found: any(map(is_odd, found[place])), place=place, **options)


def _both(one: Place, other: Place, words: str, is_odd: Callable[[Any, Any], Any]) -> Habit:
    """An empty value has a habit of its own."""

    def is_broken(found: Found) -> bool:
        pairs = ((first, second) for first in found[one] for second in found[other])
        return any(is_odd(first, second) for first, second in pairs if _is_filled(first) and _is_filled(second))

    return Habit(words, is_broken)


def _is_filled(value: Any) -> bool:
    return bool(value) or isinstance(value, (int, float))


def _has_word(name: str, pattern: str) -> bool:
    return bool(re.search(rf"(?i)(^|_)({pattern})\d*(_|$)", name))


class _Finder:
    def __init__(self, places: Places, prose: Prose, facts: Facts) -> None:
        self._places = places
        self._prose = prose
        self._facts = facts

    def of_place(self, place: Place, form: TextForm | None) -> Iterator[Habit]:
        label = place.label
        if isinstance(place.type, Optional) and not self._prose.says(place.param, _NONE):
            yield _each(place, f"None as {label}", lambda value: value is None)
        if isinstance(place.type, Number):
            yield from self._of_number(place, place.type)
        if isinstance(place.type, Tuple) and not (place.parent and isinstance(place.parent.type, Dict)):
            yield from self._of_tuple(place)
        if place.type.has_length:
            yield from self._of_length(place)
        if place.is_collection:
            yield from self._of_order(place)
        for words, is_odd in form.oddities() if form else ():
            yield _each(place, f"{words} in {place.param}", is_odd, may_be_refused=True)
        for marker in form.markers(self._places.examples) if form else ():
            yield self._of_marker(place, marker)
        if place.parent and (place.is_number or place.is_text) and self._prose.promises(place.param, _DISTINCT):
            yield Habit(f"a repeat in {place.param}", lambda found: len(set(found[place])) < len(found[place]), True)

    def _of_marker(self, place: Place, marker: str) -> Habit:
        def is_broken(found: Found) -> bool:
            return any(found[place]) and "".join(found[place]).count(marker) != 1

        return Habit(f"{place.param} without just one {marker!r}", is_broken, may_be_refused=True, place=place)

    def _of_number(self, place: Place, type_: Number) -> Iterator[Habit]:
        label = place.label
        low, high = type_.stated_bounds
        samples = place.samples
        has_negatives = min(samples, default=0) < 0 or self._prose.says(place.param, _NEGATIVE)
        if low is None and not has_negatives:
            yield _each(place, f"{label} below 0", lambda number: number < 0, may_be_refused=True)
            if not self._prose.says(place.param, _ZERO):
                yield _each(place, f"0 as {label}", lambda number: number == 0, may_be_refused=True)
        if high is not None:
            return
        is_share = type_.python_type is float and samples and max(samples) <= 1
        if is_share or (len(samples) >= _SO_MANY_SHOW and set(samples) == {0, 1}):
            yield _each(place, f"{label} above 1", lambda number: number > 1)
        for name, bounds in _NATURAL_BOUNDS.items():
            if _has_word(place.param, name):
                yield self._within(place, *bounds)

    def _within(self, place: Place, low: int, high: int) -> Habit:
        return _each(place, f"{place.label} above {high}", lambda number: number > high, may_be_refused=True)

    def _of_tuple(self, place: Place) -> Iterator[Habit]:
        is_pair = len(place.parts) == 2 and all(part.is_number for part in place.parts)
        if is_pair and re.search(r"(?i)\b(start|begin|interval|range|low)", self._prose.text):
            yield _each(place, f"a pair out of order in {place.param}", lambda pair: pair[0] > pair[1])
            yield _each(place, f"a pair of equals in {place.param}", lambda pair: pair[0] == pair[1])

    def _of_length(self, place: Place) -> Iterator[Habit]:
        label = place.label
        prose = self._prose
        shortest, longest = place.type.levels[0].stated_bounds
        is_whole = place.parent is None or isinstance(place.parent.type, Optional)
        if shortest is None and not (is_whole and prose.says(place.param, _EMPTY)):
            words = f"an empty {label}" if is_whole else f"{label} that is empty"
            yield _each(place, words, lambda value: not value)
        lengths = set(map(len, place.samples)) - {0}
        if longest is None and len(lengths) == 1 and self._is_stated_length(place, *lengths):
            words = f"{label} of another length than {min(lengths)}"
            yield _each(place, words, lambda value: value and len(value) not in lengths, may_be_refused=True)
        rows = place.parent
        if rows and rows.is_collection and not isinstance(rows.type, Set) and self._is_grid(place):
            yield _each(rows, f"ragged rows in {place.param}", lambda value: len(set(map(len, value))) > 1)
            if re.search(r"(?i)\bsquare (grid|matrix|board)|\bn ?(x|by|×) ?n\b", prose.text):
                yield _each(rows, f"{place.param} that is not square", lambda value: value and len(value) != len(value[0]))

    def _is_stated_length(self, place: Place, length: int) -> bool:
        """Whether the one length that the examples have is no chance."""
        if not place.is_lone and len(place.samples) >= _SO_MANY_SHOW and length <= 2:
            return True
        words = [str(length), *_COUNTS_IN_WORDS.split()[length : length + 1]]
        words += {1: ["single"], 2: ["pairs?"], 3: ["triples?"]}.get(length, [])
        if length < 3 and place.is_lone:  # "Two lists" says nothing of their lengths.
            return self._prose.says(place.param, rf"\b({'|'.join(words)})[- ](element|item|letter|character|digit)")
        return bool(re.search(rf"(?i)(?<![\d.])({'|'.join(words)})(\b(?!\.\d)|x)", self._prose.text))

    def _is_grid(self, row: Place) -> bool:
        if self._prose.says(row.param, _OTHER_LENGTHS):
            return False
        return not row.is_text or bool(re.search(r"(?i)\b(grid|rows?|board|maze|matrix|map|same length)\b", self._prose.text))

    def _of_order(self, place: Place) -> Iterator[Habit]:
        if isinstance(place.type, (Dict, Set)):
            return
        key = place.parts[0].type.order
        if self._prose.promises(place.param, r"\b(sorted|ascending|increasing|non-?decreasing)\b"):
            yield _each(place, f"an unsorted {place.label}", lambda items: list(items) != sorted(items, key=key), is_firm=True)
        if self._prose.promises(place.param, r"\b(descending|(?<!non-)decreasing)\b"):
            words = f"an unsorted {place.label}"
            yield _each(place, words, lambda items: list(items) != sorted(items, key=key, reverse=True), is_firm=True)

    def between_places(self) -> Iterator[Habit]:
        places = [place for place in self._places.all if place.samples]
        whole = [place for place in places if place.label == place.param and not isinstance(place.type, Optional)]
        numbers = [place for place in whole if place.is_number]
        for one, other in combinations([place for place in whole if place.type.has_length], 2):
            yield from self._of_lengths(one, other)
        for one, other in combinations(numbers, 2):
            yield from self._of_pair(one, other)
        for number in numbers:
            for place in places if number.type.python_type is int else ():
                yield from self._of_position(number, place)
        for one, keys in permutations(places, 2):
            yield from self._of_keys(one, keys)
        yield from self._of_date(numbers)

    def _are_together(self, one: Place, other: Place, groups: Sequence[Sequence[str]]) -> bool:
        return any(one.param in names and other.param in names for names in groups)

    def _of_lengths(self, one: Place, other: Place) -> Iterator[Habit]:
        prose = self._prose
        words = f"{one.label} and {other.label} of unequal lengths"
        is_stated = re.search(r"(?i)\b(same|equal) (length|size|number)|\bequally long|\bparallel", prose.text)
        is_read_together = self._are_together(one, other, self._facts.side_by_side)
        if is_stated or (is_read_together and not prose.says(one.param, _OTHER_LENGTHS)):
            yield _both(one, other, words, lambda first, second: len(first) != len(second))
        if one.parts and other.parts and one.parts[0].is_collection and other.parts[0].is_collection:
            words = f"rows of {one.label} that do not fit {other.label}"
            for partner in (other, other.parts[0]):
                yield _both(one.parts[0], partner, words, lambda first, second: len(first) != len(second))

    def _of_pair(self, one: Place, other: Place) -> Iterator[Habit]:
        is_named = _has_word(one.param, _FIRST_OF_A_PAIR) and _has_word(other.param, _SECOND_OF_A_PAIR)
        if not (is_named or self._are_together(one, other, self._facts.spans)):
            return
        if not self._prose.says(one.param, _EITHER_ORDER):
            yield _both(one, other, f"{one.label} above {other.label}", lambda first, second: first > second)
            yield _both(one, other, f"{one.label} below {other.label}", lambda first, second: first < second)

    def _of_position(self, number: Place, place: Place) -> Iterator[Habit]:
        name = number.param
        if place.param == name or self._prose.says(name, _BEYOND):
            return
        is_position = name in self._facts.indexes or _has_word(name, _POSITION)
        if place.type.has_length and is_position and (place.label == place.param or place.is_collection):
            words = f"{name} past the end of {place.label}"
            yield _both(number, place, words, lambda position, sequence: position > len(sequence))
            if _has_word(name, "i|j|index|idx|pos|position|row|col|column"):
                yield _both(number, place, words, lambda position, sequence: position == len(sequence))
        if place.is_number and not place.is_lone and place.type.python_type is int and _has_word(name, _COUNT):
            yield _both(number, place, f"{place.label} above {name}", lambda count, element: element > count)
            yield _both(number, place, f"{place.label} equal to {name}", lambda count, element: element == count)

    def _of_keys(self, place: Place, keys: Place) -> Iterator[Habit]:
        """As the neighbours in a graph are among its nodes."""
        if keys.label != f"a key of {keys.param}" or not (place.is_text or place.is_number) or place.parts:
            return
        if place.type.python_type is keys.type.python_type and not place.label.startswith("a key"):
            if not self._prose.says(place.param, r"\bmissing|\babsent|\bunknown|\bnot (in|a key|listed|found|present)"):
                words = f"{place.label} that is no key of {keys.param}"
                yield Habit(words, lambda found: found[keys] and not set(found[place]) <= set(found[keys]))

    def _of_date(self, numbers: Sequence[Place]) -> Iterator[Habit]:
        year, month, day = ([one for one in numbers if _has_word(one.param, name)] for name in ("year", "month", "day"))

        def is_no_date(found: Found) -> bool:
            years, months, days = ([one for place in its[:1] for one in found[place]] for its in (year, month, day))
            return all(1 <= one <= 12 for one in months) and any(
                31 >= one > monthrange(2000 + sum(years or [1]) % 400, months[0])[1] for one in days if months
            )

        if month and day:
            yield Habit("a day that its month lacks", is_no_date, may_be_refused=True)
