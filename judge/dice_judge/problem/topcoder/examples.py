"""Reads a statement's examples: numbered ones that end in "Returns:", or the sentences of the older form."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ...model import JudgeError
from ..types import Array, Text, ValueType
from ..yaml_nodes import Node

Example = list[Any]  # The arguments, and then the result.

_SCALAR = r""""(?:[^"\\]|\\.)*"|'\\?.'|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|[Tt]rue\b|[Ff]alse\b"""
_ITEMS = rf"\s*(?:(?:{_SCALAR})\s*(?:,\s*(?:{_SCALAR})\s*)*(?:,\s*)?)?"
_LITERAL = rf"\{{{_ITEMS}\}}|\[{_ITEMS}\]|{_SCALAR}"
_NEXT_LITERAL = re.compile(rf"[\s,]*({_LITERAL})", re.DOTALL)
_RETURNS = re.compile(r"\s*Returns:")
_CUT_WORD = r"\n(?<=\S{60}\n)(?!\n|\d+\))"  # A line that ends in so long a word was cut in the middle of that word.
_LONGEST_SENTENCE = 2000


def numbered_examples(file: str, text: str, types: Sequence[ValueType]) -> list[Example]:
    """`types` are those of the parameters and of the result. Raises JudgeError unless every example can be read."""
    text = re.sub(_CUT_WORD, "", text)
    examples: list[Example] = []
    end = 0
    for number in re.finditer(r"(?<![\w(])\d{1,2}\)", text):
        if number.start() < end:
            continue
        literals, place = _literals_at(text, number.end(), len(types) - 1)
        returns = _RETURNS.match(text, place)
        if not returns:
            continue  # An explanation may have a numbered list of its own.
        if "Returns:" in text[end : number.start()]:
            break
        result, place = _literals_at(text, returns.end(), 1)
        example = _values([*literals, *result], types)
        if example is None or text.startswith(")", place):  # The next number may have run into the result.
            break
        examples.append(example)
        end = place
    if re.search(rf"Returns:|(?m:^ *{len(examples)}\) *$)", text[end:]):
        wanted = f"{', '.join(type_.name for type_ in types[:-1])}, and `Returns:` with {types[-1].name}"
        raise JudgeError(f"{file}: example {len(examples)} cannot be read; after its number it needs {wanted}")
    return examples


def example_in(sentence: str, names: Sequence[str], types: Sequence[ValueType]) -> Example | None:
    """A sentence is an example only if its values are just the arguments, in their order, and the result."""
    named = [word for word in dict.fromkeys(re.findall(r"\w+", sentence)) if word in names]
    if len(sentence) > _LONGEST_SENTENCE or named != [name for name in names if name in named]:
        return None
    return _values(re.findall(rf"(?<![\w.])(?:{_LITERAL})(?!\w)", sentence), types)


def _literals_at(text: str, place: int, most: int) -> tuple[list[str], int]:
    """The literals that follow this place, and where they end."""
    literals: list[str] = []
    while len(literals) < most and (literal := _NEXT_LITERAL.match(text, place)):
        literals.append(literal[1])
        place = literal.end()
    return literals, place


def _values(literals: Sequence[str], types: Sequence[ValueType]) -> Example | None:
    with suppress(JudgeError, ValueError):
        return [_value(literal, type_) for literal, type_ in zip(literals, types, strict=True)]
    return None


def _value(literal: str, type_: ValueType) -> Any:
    if isinstance(type_, Array) != (literal[0] in "{[") or isinstance(type_, Text) != (literal[0] in "\"'"):
        raise ValueError(literal)
    if isinstance(type_, Array):
        return [_value(item, type_.item) for item in re.findall(_SCALAR, literal, re.DOTALL)]
    if isinstance(type_, Text):
        unwrapped = re.sub(r" ?\n", " ", literal[1:-1])  # A line may have kept the space at which it was wrapped.
        literal = re.sub(r"""\\([\\"'])""", r"\1", unwrapped)
    return type_.parse_legal(Node("", 0, literal), "")
