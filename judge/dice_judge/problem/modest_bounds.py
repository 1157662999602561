"""The first bounds of a parameter that has only an annotation. They are small, but hold all its examples."""

from __future__ import annotations

import math
import string
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .types import Array, Compound, Number, Row, Set, String, Text, ValueType, element_type

_LONE_NUMBER = 100
_ELEMENT = 20  # Within a collection, numbers lie this near to 0, so that they repeat.
_LARGEST_CONSTANT = 10**6  # A larger one more likely stands for infinity than for a bound.
_LETTERS = f"{string.ascii_lowercase} "
_WHOLE_KINDS = {string.ascii_lowercase: 5, string.digits: 3}  # With so many of them in the examples, all may come.
_CASE_METHODS = {"lower", "upper", "casefold", "swapcase", "title", "capitalize", "islower", "isupper"}
_LETTERS_BY_METHOD = {"isdigit": string.digits, "isalnum": f"{string.digits} ,", "isalpha": "1 ,", "isspace": " "}
_MANY = 6  # So many values in the examples show what is meant, if they are all characters or all 0 and 1.
_SENTENCE = 40
_LENGTHS = (10, 6, 4)  # These are for the outermost level, the next, and all the others.


class Evidence(NamedTuple):
    """What the reference shows besides its examples."""

    constants: Sequence[Any]  # It compares with these, or looks for them.
    methods: Sequence[str]  # It calls these.
    raises: bool  # It has a `raise` statement.
    speaks_of_order: bool  # Its docstring has a word such as "sorted".
    has_collection: bool  # Some parameter has a length, so a lone number is likely to be an element or a count.


def modest_bounds(type_: ValueType, examples: Sequence[Any], evidence: Evidence, literals: list[Any]) -> dict[str, Any]:
    """As the keys of problem.yaml. `literals` are the values that its annotation lists."""
    leaves = [leaf for value in examples for _, leaf in type_.leaves(value)]
    texts = [leaf for leaf in leaves if isinstance(leaf, str)]
    has_text = any(isinstance(leaf, Text) for leaf in type_.leaf_types)
    choices = [text for text in literals if isinstance(text, str)] or _choices(texts, evidence)
    alphabet = _alphabet(texts, evidence) if has_text and not choices else ""
    is_grid = _is_grid(type_, examples)
    keys: dict[str, Any] = {}
    for level, kind in sequence_types(type_):
        if isinstance(kind, String) and choices:
            continue
        lengths = [length for value in examples for its, length in _lengths(type_, value, 0) if its == level]
        key = "item_" * level + "length"
        shortest = 1 if level and (is_grid or isinstance(kind, String) or keys.get(key, [0])[0]) else 0
        longest = _SENTENCE if isinstance(kind, String) and " " in alphabet and level == 0 else _LENGTHS[min(level, 2)]
        if level and isinstance(kind, String) and len(lengths) >= _MANY and set(lengths) == {1}:
            longest = 1
        keys[key] = [min([shortest, *lengths]), max([longest, *lengths])]
    if any(isinstance(leaf, Number) for leaf in type_.leaf_types):
        listed = [number for number in literals if type(number) is int]
        numbers = [leaf for leaf in leaves if type(leaf) in (int, float)]
        keys["range"] = [min(listed), max(listed)] if listed else _range(type_, numbers, evidence)
    if has_text:
        keys |= {"one_of": choices} if choices else {"alphabet": alphabet}
    if is_grid:
        keys["rectangular"] = True
    if evidence.speaks_of_order and _are_sorted(type_, examples):
        keys["sorted"] = True
    if often := _often(keys, texts, evidence):
        keys["often"] = often
    return keys


def _choices(examples: list[str], evidence: Evidence) -> list[str]:
    """If the code names each word in the examples and refuses none, its words are all that is meant to come."""
    words = [text for text in evidence.constants if isinstance(text, str) and len(text) > 1]
    return words if examples and len(words) > 1 and set(examples) <= set(words) and not evidence.raises else []


def _often(keys: dict[str, Any], examples: list[str], evidence: Evidence) -> list[Any]:
    """The bounds and 0 are favoured as it is, and a single character by the alphabet."""
    low, high = keys.get("range", (0, 0))
    numbers = [number for number in evidence.constants if not isinstance(number, str) and low < number < high]
    texts = [*(text for text in evidence.constants if isinstance(text, str)), *examples[:_MANY]]
    words = [text for text in texts if 1 < len(text) <= _SENTENCE // 2 and "alphabet" in keys]
    return list(dict.fromkeys([*(number for number in numbers if abs(number) > 2), *words]))


def sequence_types(type_: ValueType, level: int = 0) -> Iterator[tuple[int, ValueType]]:
    """Each type in it that has a length, after its level: 0 for `length`, 1 for `item_length`, and so on."""
    if type_.has_length:
        yield level, type_
    for part in type_.parts if isinstance(type_, Compound) else ():
        yield from sequence_types(part, level + type_.has_length)


def _lengths(type_: ValueType, value: Any, level: int) -> Iterator[tuple[int, int]]:
    if type_.has_length:
        yield level, len(value)
    for part, piece in type_.pieces(value) if isinstance(type_, Compound) else ():
        yield from _lengths(part, piece, level + type_.has_length)


def _range(type_: ValueType, examples: list[Any], evidence: Evidence) -> list[int]:
    if len(examples) >= _MANY and set(examples) == {0, 1} and type_.has_length:
        return [0, 1]
    constants = [number for number in evidence.constants if not isinstance(number, str) and number <= _LARGEST_CONSTANT]
    usual = _ELEMENT if evidence.has_collection else _LONE_NUMBER
    beyond_constants = [number * 1.1 for number in constants if number >= usual]
    high = math.ceil(max([usual, *examples, *beyond_constants]))
    is_list_of_numbers = isinstance(type_, (Array, Row, Set)) and isinstance(element_type(type_.parts[0]), Number)
    # In a dict or a tuple, a number is more likely to be a count or an age.
    has_negatives = is_list_of_numbers or min(examples, default=0) < 0
    return [math.floor(min([-usual if has_negatives else 0, *examples])), high]


def _alphabet(examples: list[str], evidence: Evidence) -> str:
    """A text such as `(())` or `GATTACA` shows that other characters are not meant to come."""
    letters = set("".join(examples) or _LETTERS)
    if letters < set("abc"):
        letters = set("abc")
    for kind, fewest in _WHOLE_KINDS.items():
        if len(letters & set(kind)) >= fewest:
            letters |= set(kind)
    letters.update(*(text for text in evidence.constants if isinstance(text, str)))
    letters.update(*(_LETTERS_BY_METHOD.get(method, "") for method in evidence.methods))
    if not _CASE_METHODS.isdisjoint(evidence.methods):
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
