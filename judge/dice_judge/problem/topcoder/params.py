"""Turns a statement's constraints into the key `params`, and says which of them that key cannot hold."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ...model import JudgeError
from .. import yaml_nodes
from ..prose import ITEM_LENGTH, LENGTH, RANGE
from ..signatures.constraints import read_params
from ..types import Array, Number, String, Text, ValueType, Whole
from .sentences import ALPHABET, ONE_OF, RECTANGULAR, Fact, NotRead, Reader, constant_in

_MOST_CONSTRAINTS = 60
_BOUNDS = (LENGTH, ITEM_LENGTH, RANGE)
_SPELLINGS = {RANGE: "{}", LENGTH: "len({})", ITEM_LENGTH: "len({}[0])"}  # How a formula names each measure.
_MEASURE = r"len\(\w+(?:\[0\])?\)|\b[A-Za-z_]\w*\b(?!\()"
_SHIFTED = rf"({_MEASURE})(?: ([-+] \d+))?"  # As in `n - 1`.
_Facts = Mapping[str, Sequence[Fact]]  # Each constraint has its facts.


class Params(NamedTuple):
    entries: list[dict[str, Any]]
    unread: list[str]
    unstated: list[str]  # Without each of these bounds, an input would have to be guessed.


class _Unstatable(Exception):
    """The arguments are the constraints that problem.yaml cannot hold."""


def params_of(types: Mapping[str, ValueType], constraints: Sequence[str]) -> Params:
    reader = Reader(types)
    facts = {}
    for constraint in constraints[:_MOST_CONSTRAINTS]:
        with suppress(NotRead):
            facts[constraint] = reader.facts_in(constraint)
    while True:
        try:
            entries = _Bounds(types, facts).entries()
            break
        except _Unstatable as error:
            facts = {constraint: its for constraint, its in facts.items() if constraint not in error.args}
    unstated = [words for entry in entries for words in _unstated(entry, types[entry["name"]])]
    return Params(entries, [constraint for constraint in constraints if constraint not in facts], unstated)


def _unstated(entry: Mapping[str, Any], type_: ValueType) -> Iterator[str]:
    leaf = type_.leaf_types[0]
    is_free_text = isinstance(leaf, Text) and ONE_OF not in entry
    is_array = isinstance(type_, Array)
    needed = {
        LENGTH: is_array or (is_free_text and isinstance(leaf, String)),
        ITEM_LENGTH: is_array and is_free_text and isinstance(leaf, String),
        RANGE: isinstance(leaf, Number),
        ALPHABET: is_free_text,
    }
    for key in filter(needed.get, needed):
        if key not in entry or (isinstance(entry[key], list) and None in entry[key]):
            yield f"`{key}` of {entry['name']}"


def _undone(formula: str, shift: str | None) -> str:
    """The formula, moved against a shift such as `- 1`."""
    return f"{formula} {shift.translate(str.maketrans('+-', '-+'))}" if shift else formula


class _Bounds:
    """The lowest and highest ends of each measure. An end may name only the measures of earlier parameters."""

    def __init__(self, types: Mapping[str, ValueType], facts: _Facts) -> None:
        self._types = types
        self._places = {name: place for place, name in enumerate(types)}
        self._facts = [(constraint, fact) for constraint, its in facts.items() for fact in its]
        self._measures = {spelling.format(name): (name, key) for name in types for key, spelling in _SPELLINGS.items()}
        self._letters: dict[str, tuple[str, str | None]] = {}  # Each letter is a measure, less a shift.
        self._ends: dict[tuple[str, int], dict[str, str]] = defaultdict(dict)  # Each end has its constraint.
        self._others: dict[str, dict[str, Any]] = {name: {} for name in types}

    def entries(self) -> list[dict[str, Any]]:
        self._define_letters()
        for constraint, fact in self._facts:
            self._add(constraint, fact)
        for measure in reversed(self._measures):
            for side in (0, 1):
                self._turn_round(measure, side)
        entries: list[dict[str, Any]] = []
        for name, type_ in self._types.items():
            bounds = {key: self._bound(_SPELLINGS[key].format(name)) for key in _BOUNDS}
            stated = {key: bound for key, bound in bounds.items() if bound is not None}
            entries.append({"name": name, "type": type_.name, **stated, **self._others[name]})
            self._check(entries)
        return entries

    def _define_letters(self) -> None:
        """As by "a will contain n - 1 elements", or "where n is the number of elements in a"."""
        bounded = {fact.name for _, fact in self._facts}  # Of any other letter, only the story can give the meaning.
        for constraint, fact in sorted(self._facts, key=lambda pair: self._places.get(pair[1].name, -1)):
            is_exact = fact.key in _BOUNDS and fact.value[0] == fact.value[1]
            exact = re.fullmatch(_SHIFTED, fact.value[0]) if is_exact else None
            if exact and self._is_letter(fact.name) and exact[1] in self._measures and not exact[2]:
                if self._letters.setdefault(fact.name, (exact[1], None))[0] != exact[1]:
                    raise _Unstatable(constraint)
            elif exact and self._is_letter(exact[1]) and exact[1] in bounded and fact.key != RANGE:
                self._letters.setdefault(exact[1], (_SPELLINGS[fact.key].format(fact.name), exact[2]))
                if fact.key == ITEM_LENGTH:
                    self._others[fact.name][RECTANGULAR] = True

    def _is_letter(self, word: str) -> bool:
        """Beside a parameter n, an N is more likely a slip than another number."""
        return len(word) == 1 and word.lower() not in map(str.lower, self._types)

    def _add(self, constraint: str, fact: Fact) -> None:
        if fact.key not in _BOUNDS:
            if self._others[fact.name].setdefault(fact.key, fact.value) != fact.value:
                raise _Unstatable(constraint)
            return
        measure, shift = self._letters.get(fact.name) or (_SPELLINGS[fact.key].format(fact.name), None)
        if measure not in self._measures:
            raise _Unstatable(constraint)
        for side, end in enumerate(fact.value):
            if end is None:
                continue
            end = self._without_letters(f"{end} {shift}" if shift else end)
            if end != measure:
                self._ends[measure, side][end] = constraint

    def _without_letters(self, formula: str) -> str:
        shifted = re.fullmatch(rf"({_MEASURE})((?: [-+] \d+)*)", formula)
        if shifted and shifted[1] in self._letters:
            measure, shift = self._letters[shifted[1]]
            step = constant_in(_undone(f"0{shifted[2]}", shift))
            return f"{measure} {'-' if step < 0 else '+'} {abs(step)}" if step else measure

        def meaning(word: re.Match[str]) -> str:
            measure, shift = self._letters.get(word[0], (word[0], None))
            return f"({_undone(measure, shift)})" if shift else measure

        return re.sub(_MEASURE, meaning, formula)

    def _turn_round(self, measure: str, side: int) -> None:
        """An end that names a later parameter bounds that parameter instead: "a <= b" becomes "b >= a"."""
        ends = self._ends[measure, side]
        for end, constraint in list(ends.items()):
            places = [self._place(one) for one in re.findall(_MEASURE, end)]
            if all(place < self._place(measure) for place in places):
                continue
            shifted = re.fullmatch(_SHIFTED, end)
            if not shifted or shifted[1] not in self._measures or self._place(measure) in places:
                raise _Unstatable(constraint)
            later, shift = shifted.groups()
            if not (self._is_one_number(measure) and self._is_one_number(later)):
                raise _Unstatable(constraint)
            del ends[end]
            self._ends[later, 1 - side][_undone(measure, shift)] = constraint
            for outer in self._ends[later, side]:
                if constant_in(outer) is not None:
                    ends[f"{outer} {shift}" if shift else outer] = constraint

    def _place(self, measure: str) -> int:
        """An unknown word comes after all the parameters."""
        return self._places[self._measures[measure][0]] if measure in self._measures else len(self._places)

    def _is_one_number(self, measure: str) -> bool:
        name, key = self._measures[measure]
        return key == LENGTH or (key == RANGE and isinstance(self._types[name], Whole))

    def _bound(self, measure: str) -> Any:
        low, high = self._end(measure, 0), self._end(measure, 1)
        return low if low == high else [low, high]

    def _end(self, measure: str, side: int) -> Any:
        """All the ends on one side as one, without those that another end implies."""
        ends = self._ends[measure, side]
        implied = {outer for end in ends for outer in self._ends.get((end, side), ())}
        values = {end: constant_in(end) for end in ends if end not in implied}
        tightest = (max, min)[side]
        numbers = [value for value in values.values() if value is not None]
        parts = [end for end, value in values.items() if value is None] + ([tightest(numbers)] if numbers else [])
        if len(parts) > 1:
            return f"{tightest.__name__}({', '.join(map(str, parts))})"
        return parts[0] if parts else None

    def _check(self, entries: list[dict[str, Any]]) -> None:
        """The judge's own reader has the last word on the newest entry. Formulas are given up first."""
        try:
            read_params(yaml_nodes.parse("", yaml_nodes.dumped(entries).encode()))
        except JudgeError:
            name = entries[-1]["name"]
            own = [ends for (measure, _), ends in self._ends.items() if self._measures[measure][0] == name]
            formulas = [one for ends in own for end, one in ends.items() if constant_in(end) is None]
            others = [one for ends in own for one in ends.values()]
            others += [constraint for constraint, fact in self._facts if fact.name == name]
            if not others:
                raise
            raise _Unstatable(*(formulas or others)) from None
