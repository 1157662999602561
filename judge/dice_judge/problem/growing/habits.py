"""What all the examples have in common, and a statement may take for granted: no empty list, no 0, equal lengths.

An input that breaks a *habit* is tried only if a branch of the reference shows that it is meant. There is no habit
where an example breaks it, or where the docstring or problem.yaml speaks of such inputs.
"""

from __future__ import annotations

import math
import re
from calendar import monthrange
from collections.abc import Callable, Iterator, Sequence, Sized
from enum import Enum, auto
from functools import partial
from itertools import combinations, product
from operator import eq, gt
from typing import Any, NamedTuple

from ..prose import Prose
from ..types import Dict, Nodes, Number, Optional, Record, Set, Tuple, Union
from .facts import Facts
from .places import Found, Place, Places, is_permutation
from .texts import TextForm

# The docstring shows an input to be meant by these words.
_HOLDER = r"(list|string|text|input|sequence|array|dict\w*|set|tuple|it|they|both|either|one)s?"
_EMPTY = (
    rf"\bempty {_HOLDER}|\b{_HOLDER} (is|are|(may|can|could|might)( \w+)? be) empty|\bpossibly empty|\bzero or more\b"
    r"|\bthere (is|are) (none|nothing|no \w+)\b|\bthere isn't\b|\b(has|have|with) no\b|\bfewer than\b"
)
_ZERO = (
    r"\bnon-?negative|\b(is|be|are|of|for|or|including|at least|and) (0|zero)\b(?!\.\d)|\bzeroe?s\b"
    r"|\b(0|zero) (is|has|or|to|gives|counts|means)\b"
)
_NEGATIVE = r"\bnegatives?\b|\b(below|less than|under) (0|zero)\b|\bany (integer|int|whole number)|\bsigned\b"
_OTHER_LENGTHS = (
    r"\b(different|unequal|differ in|any) (length|size)|\b(shorter|longer)\b(?! side)|\bragged|\bjagged"
    r"|\blengths? (may )?differ"
)
_EITHER_ORDER = r"\b(either|any) order|\bmay be (greater|larger|smaller|less)"
_BEYOND = r"\b(larger|longer|greater|bigger|more|fewer) than|\bexceed|\bbeyond|\bpast the|\bout of (range|bounds)"
_NONE = r"\b(is|be|are|or) None\b"
SEARCH_TREE = r"(?i)\bsearch tree|\bBST\b"
_REPEATS = r"\b(duplicat|repeat(ed|s)|more than once|first|leftmost|equal values)"

# The docstring states a habit in these words.
_DISTINCT = (
    r"(?<=are )(all )?(distinct|unique|different)\b|(?<=of )(distinct|unique)\b"
    r"|\b(no|without) (duplicate|repeat|two|ties?\b)"
)
_UNITS = r"element|item|digit|letter|character|number|value|card|dice|row|column|side|integer|score|string|bit"

# A parameter's name has one of these words.
_FIRST_OF_A_PAIR = r"lo|low|lower|min|minimum|start|begin|first|left|from|since"
_SECOND_OF_A_PAIR = r"hi|high|upper|max|maximum|end|stop|last|right|to|until"
_INDEX = r"[ij]|index|idx|pos|position|row|col|column"
_POSITION = rf"{_INDEX}|k|start|end|stop|size|window|span"
_COUNT = r"n|base|size|(num|n)_\w+|\w+_(base|count)"
_NATURAL_LIMITS = {
    "month": 12,
    "day": 31,
    "hour": 23,
    "minute": 59,
    "(percent|percentage|pct|score|grade|mark)s?": 100,
    "bytes?": 255,
    "die|dice|throws?": 6,
}
_COUNTS_IN_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_SO_MANY_SHOW = 6  # So many values that are all 0 or 1, or all pairs, are no chance.
_ORDERS_THAT_SHOW = 500  # Nor are sorted examples, whose elements could have come in so many orders.


class Proof(Enum):
    """What shows that an input which breaks a habit is meant."""

    NONE = auto()  # The docstring states the habit.
    MATCH = auto()  # The reference looks for that very text.
    BRANCH = auto()  # The input gets to code that no usual one does.
    # For these three, it is also enough that the reference turns the input down: for any reason, by comparing
    # numbers, or by looking at text.
    ANY_REFUSAL = auto()
    NUMBER_REFUSAL = auto()
    TEXT_REFUSAL = auto()


class Habit(NamedTuple):
    param: str
    words: str  # These name the inputs that break it.
    is_broken: Callable[[Found], Any]
    proof: Proof = Proof.BRANCH
    place: Place | None = None  # Of the habits of one place, only the first that is broken counts.
    member: str = ""  # In a class, this names the method that has the parameter.


def habits_of(places: Places, forms: dict[Place, TextForm], prose: Prose, facts: Facts) -> list[Habit]:
    finder = _Finder(places, forms, prose, facts)
    habits = [habit for place in places.all for habit in finder.of_place(place, forms.get(place))]
    habits += finder.between_places()
    member = places.member.label if places.member else ""
    return [habit._replace(member=member) for habit in habits if not any(map(habit.is_broken, places.examples))]


def broken_by(found: Found, habits: Sequence[Habit]) -> list[int]:
    broken = []
    spoken_for = set()
    for index, habit in enumerate(habits):
        if (habit.place not in spoken_for or habit.proof is Proof.NONE) and habit.is_broken(found):
            broken.append(index)
            if habit.place:
                spoken_for.add(habit.place)
    return broken


def _each(place: Place, words: str, is_odd: Callable[[Any], Any], proof: Proof = Proof.BRANCH) -> Habit:
    return Habit(place.param, words, lambda found: any(map(is_odd, found[place])), proof, place)


def _both(one: Place, other: Place, words: str, is_odd: Callable[[Any, Any], Any]) -> Habit:
    """An empty value has a habit of its own."""

    def is_broken(found: Found) -> bool:
        are_of_one_call = one.is_whole and other.is_whole and len(found[one]) == len(found[other])
        pairs = zip(found[one], found[other], strict=True) if are_of_one_call else product(found[one], found[other])
        return any(is_odd(first, second) for first, second in pairs if _is_filled(first) and _is_filled(second))

    return Habit(one.param, words, is_broken)


def _is_filled(value: Any) -> bool:
    return bool(value) or isinstance(value, (int, float))


def _has_word(name: str, pattern: str) -> bool:
    return bool(re.search(rf"(?i)(^|_)({pattern})\d*(_|$)", name))


def _lacks_parity(parity: int, sequence: Sized) -> bool:
    return len(sequence) % 2 != parity


def _compares(holds: Callable[[Any, Any], Any], one: int, other: int, record: tuple[Any, ...]) -> Any:
    return holds(record[one], record[other])


def _is_not(place: Place, source: str, value: Any) -> bool:
    return place.type.in_python(value) != source


def _has_repeats(values: Sequence[Any]) -> bool:
    return len(set(values)) < len(values)


class _Finder:
    def __init__(self, places: Places, forms: dict[Place, TextForm], prose: Prose, facts: Facts) -> None:
        self._places = places
        self._forms = forms
        self._prose = prose
        self._facts = facts
        self._has_lists = any(place.is_collection for place in places.all)

    def _mentions(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._prose.text, re.IGNORECASE))

    # One place

    def of_place(self, place: Place, form: TextForm | None) -> Iterator[Habit]:
        is_a_child = place.parent is not None and isinstance(place.parent.type, Nodes) and place.parent.type.is_tree
        if isinstance(place.type, Union) and place.parent and place.parent.is_collection:
            yield _each(place.parent, "elements of several types", lambda items: len(set(map(type, items))) > 1)
        if isinstance(place.type, Optional) and not (is_a_child or self._prose.says(place.param, _NONE)):
            yield _each(place, "None", lambda value: value is None)
        if isinstance(place.type, Number):
            yield from self._of_number(place, place.type)
        if isinstance(place.type, Tuple) and not place.is_entry:
            yield from self._of_tuple(place)
        if place.type.has_length:
            yield from self._of_length(place, may_be_empty=not (form and form.has_keywords))
            yield from self._of_row(place)
        if place.is_collection:
            yield from self._of_collection(place)
        if (
            place.is_whole
            and not place.parts
            and place.param in self._facts.only_matched
            and len(set(place.samples)) > 1
        ):
            yield _each(place, "other values", lambda value: value not in place.samples, self._proof_of_other_forms)
        if form:
            yield from self._of_text(place, form)
        if not (place.is_lone or place.is_whole or place.parts) and self._prose.promises(place.param, _DISTINCT):
            yield Habit(place.param, "repeats", lambda found: _has_repeats(found[place]), Proof.NONE)

    @property
    def _proof_of_other_forms(self) -> Proof:
        """An `else` alone does not show that anything may come."""
        has_others = self._mentions(
            r"valid|malformed|\bany(thing)? (other|else|string)|otherwise|unknown|ignor|whether"
        )
        return Proof.TEXT_REFUSAL if has_others else Proof.MATCH

    def _of_text(self, place: Place, form: TextForm) -> Iterator[Habit]:
        for words, is_odd in form.odd_characters():
            yield _each(place, words, is_odd, Proof.TEXT_REFUSAL)
        for words, is_odd in form.odd_forms():
            yield _each(place, words, is_odd, self._proof_of_other_forms)
        for marker in form.markers if len(self._places.examples) > 1 else ():

            def is_broken(found: Found, marker: str = marker) -> bool:
                return any(found[place]) and "".join(found[place]).count(marker) != 1

            yield Habit(place.param, f"none or several of {marker!r}", is_broken, Proof.BRANCH, place)

    def _of_number(self, place: Place, type_: Number) -> Iterator[Habit]:
        low, high = type_.stated_bounds
        samples = place.samples
        has_negatives = min(samples, default=0) < 0 or self._prose.says(place.param, _NEGATIVE, of_numbers=True)
        if low is None and not has_negatives:
            yield _each(place, "negative numbers", lambda number: number < 0, Proof.NUMBER_REFUSAL)
            may_be_the_positive_part = not place.is_whole and self._mentions(r"\b(is|are) positive")
            if may_be_the_positive_part or not self._prose.says(place.param, _ZERO, of_numbers=True):
                yield _each(place, "0", lambda number: number == 0, Proof.NUMBER_REFUSAL)
        if high is not None:
            return
        is_share = type_.python_type is float and samples and max(samples) <= 1 and not has_negatives
        names_both = not place.is_lone and self._mentions(r"\b0s?\b") and self._mentions(r"\b1s?\b")
        if is_share or (set(samples) == {0, 1} and (len(samples) >= _SO_MANY_SHOW or names_both)):
            yield _each(place, "numbers above 1", lambda number: number > 1, Proof.NUMBER_REFUSAL)
        for name, highest in _NATURAL_LIMITS.items():
            if _has_word(place.name, name):
                yield _each(place, f"numbers above {highest}", float(highest).__lt__, Proof.NUMBER_REFUSAL)

    def _of_tuple(self, place: Place) -> Iterator[Habit]:
        is_pair = len(place.parts) == 2 and all(part.is_number for part in place.parts)
        numbers = [(index, part.name) for index, part in enumerate(place.parts) if part.is_number or part.is_text]
        for (one, first), (other, second) in combinations(numbers if isinstance(place.type, Record) else (), 2):
            is_alike = place.parts[one].type.name == place.parts[other].type.name and "name" not in first
            if is_alike and _has_word(first, _FIRST_OF_A_PAIR) and _has_word(second, _SECOND_OF_A_PAIR):
                yield _each(place, f"{first} above {second}", partial(_compares, gt, one, other))
                yield _each(place, f"{first} equal to {second}", partial(_compares, eq, one, other))
        if is_pair and self._mentions(r"\b(start|begin|interval|range|low|before|until)"):
            yield _each(place, "pairs out of order", lambda pair: pair[0] > pair[1])
        if is_pair and self._mentions(r"\b(start|begin|interval|range|low|before|until|edge)"):
            yield _each(place, "pairs of equals", lambda pair: pair[0] == pair[1])

    def _of_length(self, place: Place, may_be_empty: bool) -> Iterator[Habit]:
        shortest, longest = place.stated_bounds
        is_meant = may_be_empty and place.is_whole and self._prose.says(place.param, _EMPTY, name_for=_HOLDER)
        if shortest is None and not is_meant:
            # Code that parses lines often passes over an empty one by chance.
            is_by_chance = (
                place.is_text and self._facts.parses and not (place.is_whole or self._mentions("empty|blank"))
            )
            proof = Proof.MATCH if is_by_chance else Proof.ANY_REFUSAL
            yield _each(place, "empty" if place.is_whole else "empty parts", lambda value: not value, proof)
        lengths = set(map(len, place.samples)) - {0}
        if longest is None and len(lengths) == 1 and self._is_stated_length(place, *lengths):
            words = f"{'lengths' if place.is_whole else 'parts of lengths'} other than {min(lengths)}"
            yield _each(place, words, lambda value: value and len(value) not in lengths, Proof.TEXT_REFUSAL)
        for parity, word in enumerate(("even", "odd")):
            if place.is_whole and self._mentions(
                rf"\blen(gth)?\b[^.]* (is|be)( always)? {word}\b|\b{word}[- ](length|number of)"
            ):
                yield _each(place, f"lengths that are not {word}", partial(_lacks_parity, parity))

    def _is_stated_length(self, place: Place, length: int) -> bool:
        """Whether the one length that the examples have is no chance."""
        count = "|".join([str(length), *_COUNTS_IN_WORDS.split()[length : length + 1]])
        if length <= 2 and not place.is_lone and self._values_shown(place) >= _SO_MANY_SHOW:
            return True
        if length == 1 and place.is_text:
            is_named_so = _has_word(place.param, "ch|char|character|letter")
            return is_named_so or (len(set(place.samples)) > 1 and self._mentions(r"\b(letter|character|symbol|digit)"))
        if length == 2 and place.is_collection and self._mentions(r"\bpairs?\b|\[\w+, \w+\]") and not place.is_whole:
            return True
        units = f"{_UNITS}|{re.escape(place.param.removesuffix('s'))}"
        stated = (
            rf"(?<!least )(?<!most )(?<!than )(?<![\d.])\b({count})(?:[- ](\w+ )?({units})|[- ]?(x|by)[- ]?(\d|\1))"
        )
        return length > 1 and self._mentions(rf"{stated}|\blength (of |is )?({count})\b|\d ?(x|by) ?{length}\b")

    def _values_shown(self, place: Place) -> int:
        """Examples that repeat an argument show no more."""
        return sum({repr(found[place]): len(found[place]) for found in self._places.examples}.values())

    def _of_row(self, place: Place) -> Iterator[Habit]:
        rows = place.parent
        if rows and rows.is_collection and not isinstance(rows.type, Set) and self._is_grid(place):
            yield _each(rows, "ragged rows", lambda value: len(set(map(len, value))) > 1)
            if self._mentions(r"\bsquare (grid|matrix|board)|\bn ?(x|by|×) ?n\b"):
                yield _each(rows, "grids that are not square", lambda value: value and len(value) != len(value[0]))

    def _is_grid(self, row: Place) -> bool:
        if self._prose.says(row.param, _OTHER_LENGTHS):
            return False
        return not row.is_text or self._mentions(r"\b(grid|rows?|board|maze|matrix|plan|same length)\b")

    def _of_collection(self, place: Place) -> Iterator[Habit]:
        item = place.parts[0]
        if isinstance(place.type, Dict):
            yield from self._of_graph(place)
            yield from self._of_fields(place)
        if isinstance(place.type, Nodes) and place.type.is_tree:
            yield from self._of_tree(place, place.type)
            return
        if isinstance(place.type, (Dict, Set)):
            return
        if item.is_number and (total := re.search(r"(?i)\b(?:adds? up|sums?) to (\d+)", self._prose.text)):
            words = f"sums other than {total[1]}"
            yield _each(place, words, lambda items: items and not math.isclose(sum(items), int(total[1])))
        if place.holds_permutations and self._mentions(r"\bpermutation|\bexactly once|\bind(ex|ices)|\bposition"):
            yield _each(place, "what is no permutation", lambda items: not is_permutation(items, min(place.samples[0])))
        yield from self._of_order(place, item)

    def _of_order(self, place: Place, item: Place) -> Iterator[Habit]:
        def is_unsorted(items: Any, reverse: bool = False) -> bool:
            return list(items) != sorted(items, key=item.type.order, reverse=reverse)

        if self._prose.promises(place.param, r"\b(descending|(?<!non-)decreasing)\b"):
            yield _each(place, "other orders", lambda items: is_unsorted(items, reverse=True), Proof.NONE)
        if self._prose.promises(place.param, r"\b(sorted|ascending|increasing|non-?decreasing)\b"):
            yield _each(place, "other orders", is_unsorted, Proof.NONE)
            if not item.parts and self._facts.bisects and not self._mentions(_REPEATS):
                yield _each(place, "repeats", _has_repeats, Proof.NONE)
        elif item.is_number and place.is_whole:
            # Numbers in even steps are what anyone writes first.
            uneven = {
                tuple(items)
                for items in place.samples
                if len({b - a for a, b in zip(items, items[1:], strict=False)}) > 1
            }
            if len(uneven) > 1 and math.prod(math.factorial(len(set(items))) for items in uneven) >= _ORDERS_THAT_SHOW:
                yield _each(place, "other orders", is_unsorted)
                yield _each(place, "repeats", _has_repeats)

    def _of_tree(self, place: Place, type_: Nodes) -> Iterator[Habit]:
        def has_repeats(tree: list[Any]) -> bool:
            return _has_repeats([repr(value) for value in tree if value is not None])

        if len(type_.links) == 2 and (self._mentions(SEARCH_TREE) or (place.holds_search_trees and place.samples[1:])):
            proof = Proof.BRANCH if self._mentions(r"\bvalid\b|\bis a (binary )?search tree") else Proof.NONE
            yield _each(place, "what is no search tree", lambda tree: type_.as_search_tree(tree) != tree, proof)
            yield _each(place, "repeats", has_repeats, proof)

    def _of_fields(self, place: Place) -> Iterator[Habit]:
        """A dict that has the same keys in every example serves as a record."""

        def fields(value: dict[Any, Any]) -> frozenset[Any]:
            return frozenset((key, type(item)) for key, item in value.items())

        shown = set(map(fields, place.samples))
        has_several_types = isinstance(place.type.parts[1], Union)  # type: ignore[attr-defined]
        if has_several_types or (len(shown) == 1 and len(set(map(repr, place.samples))) >= _SO_MANY_SHOW):
            yield _each(place, "other keys", lambda value: value and fields(value) not in shown, Proof.MATCH)

    def _of_graph(self, place: Place) -> Iterator[Habit]:
        key, value = place.parts[0].parts
        if not (value.is_collection and value.parts[0].type.name == key.type.name):
            return
        if not self._mentions(r"self\b|\bloops?\b"):
            yield _each(place, "links to itself", lambda graph: any(node in graph[node] for node in graph), Proof.NONE)

        def is_one_way(graph: dict[Any, Any]) -> bool:
            return any(node not in graph.get(other, ()) for node in graph for other in graph[node])

        if self._mentions(r"\b(mutual|undirected|symmetric|both (ways|directions))"):
            yield _each(place, "links that go one way", is_one_way)

    # Several places

    def between_places(self) -> Iterator[Habit]:
        places = [place for place in self._places.all if place.samples]
        whole = [place for place in places if place.is_whole and not isinstance(place.type, Optional)]
        numbers = [place for place in whole if place.is_number]
        for one, other in combinations([place for place in whole if place.type.has_length], 2):
            yield from self._of_lengths(one, other)
        for one, other in combinations(numbers, 2):
            yield from self._of_pair(one, other)
        for one, other in combinations([place for place in whole if place.is_text and self._forms[place].date_form], 2):
            yield _both(one, other, f"later than {other.param}", self._forms[one].is_later)
        for number in numbers:
            for place in places if number.type.python_type is int else ():
                yield from self._of_position(number, place)
        for place in places:
            if keys := self._places.keys_behind(place):
                yield from self._of_keys(place, keys)
        yield from self._of_date(numbers)
        defaults = [param.default for param in self._places.signature.params]
        for root, default in zip(self._places.roots, defaults, strict=True):
            # A list or a dict that no example passes is the reference's own, such as an accumulator.
            if root.type.can_change and default not in ("", "None"):
                yield _each(root, "any but its default", partial(_is_not, root, default))

    def _are_together(self, one: Place, other: Place, groups: Sequence[Sequence[str]]) -> bool:
        return any(one.param in names and other.param in names for names in groups)

    def _of_lengths(self, one: Place, other: Place) -> Iterator[Habit]:
        def differ(first: Any, second: Any) -> bool:
            return len(first) != len(second)

        is_stated = self._mentions(r"\b(same|equal) (length|size|number)|\bequally long|\bparallel")
        is_read_together = self._are_together(one, other, self._facts.side_by_side)
        if is_stated or (is_read_together and not self._prose.says(one.param, _OTHER_LENGTHS)):
            yield _both(one, other, f"another length than {other.param}", differ)
        if one.parts and other.parts and one.parts[0].is_collection and other.parts[0].is_collection:
            for partner in (other, other.parts[0]):
                yield _both(one.parts[0], partner, f"rows that do not fit {other.param}", differ)

    def _of_pair(self, one: Place, other: Place) -> Iterator[Habit]:
        is_named = _has_word(one.param, _FIRST_OF_A_PAIR) and _has_word(other.param, _SECOND_OF_A_PAIR)
        is_pair = is_named or self._are_together(one, other, self._facts.spans)
        if is_pair and not self._prose.says(one.param, _EITHER_ORDER):
            yield _both(one, other, f"above {other.param}", lambda first, second: first > second)
            yield _both(one, other, f"below {other.param}", lambda first, second: first < second)

    def _of_position(self, number: Place, place: Place) -> Iterator[Habit]:
        name = number.param
        if place.param == name or self._prose.says(name, _BEYOND):
            return
        is_row = place.parent and place.parent.is_collection and self._is_grid(place)
        is_index = self._are_together(number, place, self._facts.indexes)
        is_position = is_index or (
            _has_word(name, _POSITION) and (place.is_collection or is_row or not self._has_lists)
        )
        if place.type.has_length and is_position and (place.is_whole or is_row):
            words = f"past the end of {place.param}"
            yield _both(number, place, words, lambda position, sequence: position > len(sequence))
            if _has_word(name, _INDEX):
                yield _both(number, place, words, lambda position, sequence: position == len(sequence))
        is_count = _has_word(name, _COUNT) and self._mentions(r"\b(nodes?|vertices|base|numbered|labell?ed|to n)\b")
        if is_count and place.is_number and not place.is_lone and place.type.python_type is int:
            yield _both(place, number, f"numbers above {name}", lambda element, count: element > count)
            yield _both(place, number, f"numbers equal to {name}", lambda element, count: element == count)

    def _of_keys(self, place: Place, keys: Place) -> Iterator[Habit]:
        missing = r"\bmissing|\babsent|\bunknown|KeyError|(\bnot|n't) (in|a key|listed|found|present|have|exist|appear)"
        if not self._mentions(missing):

            def is_broken(found: Found) -> bool:
                return bool(found[keys]) and not set(found[place]) <= set(found[keys])

            yield Habit(place.param, f"what is no key of {keys.param}", is_broken, Proof.ANY_REFUSAL)

    def _of_date(self, numbers: Sequence[Place]) -> Iterator[Habit]:
        year, month, day = ([one for one in numbers if _has_word(one.param, name)] for name in ("year", "month", "day"))

        def is_no_date(found: Found) -> bool:
            years, months, days = (
                [int(one) for place in its[:1] for one in found[place]] for its in (year, month, day)
            )
            lengths = [monthrange(2000 + sum(years or [1]) % 400, one)[1] for one in months if 1 <= one <= 12]
            return any(length < one <= 31 for one in days for length in lengths)

        if month and day:
            yield Habit(day[0].param, "a day that its month lacks", is_no_date, Proof.NUMBER_REFUSAL)
