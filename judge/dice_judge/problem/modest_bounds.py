"""The first bounds of a parameter that has only an annotation. They are small, but hold all its examples."""

from __future__ import annotations

import math
import string
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .types import Array, Compound, Number, Row, String, Text, ValueType

_LONE_NUMBER = 100
_ELEMENT = 20  # Within a collection, numbers lie this near to 0, so that they repeat.
_LARGEST_CONSTANT = 10**6  # A larger one more likely stands for infinity than for a bound.
_LETTERS = f"{string.ascii_lowercase} "
_WHOLE_KINDS = {string.ascii_lowercase: 5, string.digits: 3}  # With so many of them in the examples, all may come.
_SENTENCE = 40
_LENGTHS = (10, 6, 4)  # These are for the outermost level, the next, and all the others.


class Evidence(NamedTuple):
    """What the reference shows besides its examples."""

    constants: Sequence[Any]  # It compares with these, or looks for them.
    minds_case: bool
    speaks_of_order: bool  # Its docstring has a word such as "sorted".
    has_collection: bool  # Some parameter has a length, so a lone number is likely to be an element or a count.


def modest_bounds(type_: ValueType, examples: Sequence[Any], evidence: Evidence) -> dict[str, Any]:
    """As the keys of problem.yaml."""
    leaves = [leaf for value in examples for _, leaf in type_.leaves(value)]
    has_text = any(isinstance(leaf, Text) for leaf in type_.leaf_types)
    alphabet = _alphabet([leaf for leaf in leaves if isinstance(leaf, str)], evidence) if has_text else ""
    is_grid = _is_grid(type_, examples)
    keys: dict[str, Any] = {}
    for level, kind in _sequence_types(type_, 0):
        lengths = [length for value in examples for its, length in _lengths(type_, value, 0) if its == level]
        is_sentence = isinstance(kind, String) and " " in alphabet and level == 0
        shortest = 1 if level and (is_grid or isinstance(kind, String)) else 0
        longest = _SENTENCE if is_sentence else _LENGTHS[min(level, 2)]
        keys["item_" * level + "length"] = [min([shortest, *lengths]), max([longest, *lengths])]
    if any(isinstance(leaf, Number) for leaf in type_.leaf_types):
        keys["range"] = _range(type_, [leaf for leaf in leaves if type(leaf) in (int, float)], evidence)
    if has_text:
        keys["alphabet"] = alphabet
    if is_grid:
        keys["rectangular"] = True
    if evidence.speaks_of_order and _are_sorted(type_, examples):
        keys["sorted"] = True
    return keys


def _sequence_types(type_: ValueType, level: int) -> Iterator[tuple[int, ValueType]]:
    if type_.has_length:
        yield level, type_
    for part in type_.parts if isinstance(type_, Compound) else ():
        yield from _sequence_types(part, level + type_.has_length)


def _lengths(type_: ValueType, value: Any, level: int) -> Iterator[tuple[int, int]]:
    if type_.has_length:
        yield level, len(value)
    for part, piece in type_.pieces(value) if isinstance(type_, Compound) else ():
        yield from _lengths(part, piece, level + type_.has_length)


def _range(type_: ValueType, examples: list[Any], evidence: Evidence) -> list[int]:
    constants = [number for number in evidence.constants if not isinstance(number, str) and number <= _LARGEST_CONSTANT]
    usual = _ELEMENT if evidence.has_collection else _LONE_NUMBER
    beyond_constants = [number * 1.1 for number in constants if number > usual]
    high = math.ceil(max([usual, *examples, *beyond_constants]))
    has_negatives = type_.has_length or min(examples, default=0) < 0
    return [math.floor(min([-usual if has_negatives else 0, *examples])), high]


def _alphabet(examples: list[str], evidence: Evidence) -> str:
    """A text such as `(())` or `GATTACA` shows that other characters are not meant to come."""
    letters = set("".join(examples) or _LETTERS)
    for kind, fewest in _WHOLE_KINDS.items():
        if len(letters & set(kind)) >= fewest:
            letters |= set(kind)
    letters.update(*(text for text in evidence.constants if isinstance(text, str)))
    if evidence.minds_case:
        letters |= {letter.swapcase() for letter in letters if letter.isascii()}
    # Shrinking heads for the first, so that is a small letter if there is one.
    return "".join(sorted(letters, key=lambda letter: (not letter.islower(), not letter.isalnum(), letter)))


def _is_grid(type_: ValueType, examples: Sequence[Any]) -> bool:
    if not isinstance(type_, Array) or type_.depth != 2:
        return False
    return any(len(rows) > 1 for rows in examples) and all(len(set(map(len, rows))) < 2 for rows in examples)


def _are_sorted(type_: ValueType, examples: Sequence[Any]) -> bool:
    if not isinstance(type_, (Array, Row)) or not any(len(items) > 1 for items in examples):
        return False
    return all(list(items) == sorted(items, key=type_.parts[0].order) for items in examples)
