"""The text that a whole program reads and prints. docs/submissions.md describes it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ...model import Args, JudgeError
from ...text import clip
from ..types import Array, Scalar, String, Text, ValueType, element_type, elements_in
from ..yaml_nodes import Node
from .signature import Field, Param, Signature

InputLine = tuple[Field, ...]


def obstacle_to_program(signature: Signature) -> str:
    """Why no whole program can do what it asks. It is empty if one can."""
    if signature.target.siblings:
        return "a whole program cannot be several functions"
    if signature.feature:
        return only_python_and_java(signature)
    if not signature.is_plain:
        return "a whole program reads and prints only numbers, text and lists, and cannot change or raise anything"
    return ""


def only_python_and_java(signature: Signature) -> str:
    return f"it has {signature.feature}, which needs a function or a class in Python or Java"


def word_type(type_: ValueType) -> Scalar:
    """That of each word. Only scalars and arrays of them have a form as text."""
    element = element_type(type_)
    if not isinstance(element, Scalar):
        raise JudgeError(f"a whole program cannot read or print a value of type {type_.name}")
    return element


def lines_of(signature: Signature) -> Sequence[InputLine]:
    if signature.input:
        return signature.input
    lines: list[InputLine] = []
    for param in signature.params:
        if isinstance(param.type, Array):
            lines.append((Field(param, is_length=True),))
        lines.append((Field(param),))
    return lines


def takes_a_line_each(field: Field) -> bool:
    type_ = field.param.type
    return not field.is_length and isinstance(type_, Array) and type_.item.has_length


def input_text(signature: Signature, args: Args) -> str:
    values = signature.named(args)
    lines = []
    for line in lines_of(signature):
        if takes_a_line_each(line[0]):
            lines += _a_line_each(line[0].param.type, values[line[0].param.name])
        else:
            lines.append(" ".join(word for field in line for word in _words(field, values[field.param.name])))
    for text in lines:
        if "\n" in text or "\r" in text:
            raise JudgeError(f"a whole program cannot be given {clip(repr(text), 60)}, since it holds a line break")
    return "".join(f"{text}\n" for text in lines)


def _a_line_each(type_: ValueType, value: list[Any]) -> list[str]:
    """An element that itself takes several lines has its length before them."""
    assert isinstance(type_, Array)
    item_type = type_.item
    lines = []
    for item in value:
        if len(item_type.levels) > 1:
            lines += [str(len(item)), *_a_line_each(item_type, item)]
        else:
            lines.append(" ".join(map(word_type(item_type).word, elements_in(item_type, item))))
    return lines


def output_text(returns: ValueType, value: Any) -> str:
    if isinstance(returns, Array) and returns.depth > 1:
        return "\n".join(output_text(returns.item, row) for row in value)
    items = elements_in(returns, value)
    separator = " " if _are_words(items) else "\n"
    return separator.join(map(word_type(returns).word, items))


def read_output(returns: ValueType, text: str, expected: Any, has_one_answer: bool = True) -> Any:
    """The value that a program printed, or None. `expected` tells whether white space is part of the answer."""
    text = text.replace("\r\n", "\n")
    if isinstance(returns, Array) and returns.depth > 1:
        return _read_rows(returns, text, expected, has_one_answer)
    wanted = elements_in(returns, expected)
    if isinstance(returns, String):
        pieces = [text.removesuffix("\n")]
    elif _are_words(wanted):
        pieces = text.split()
    elif text.strip() == " ".join(wanted):
        pieces = wanted
    else:
        pieces = _lines_in(text, wanted)
    for trimmed in (str.rstrip, str.strip):
        if all(item == trimmed(item) for item in wanted if isinstance(item, str)):
            pieces = list(map(trimmed, pieces))
    items = list(map(word_type(returns).from_word, pieces))
    if None in items:
        return None
    if isinstance(returns, Array):
        return items
    return items[0] if len(items) == 1 else None


def read_answer(returns: ValueType, text: str) -> Any:
    """As `read_output`, for a reference. Nothing is expected, so it must print as the stub does."""
    element = word_type(returns)
    depth = returns.depth if isinstance(returns, Array) else 0
    if depth > (1 if isinstance(element, Text) else 2):
        raise JudgeError(f"what a whole program prints does not tell the rows of a {returns.name}; write it as a class")
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
    if depth == 2:
        rows = [read_answer(Array(element), line) for line in lines]
        return None if None in rows else rows
    is_a_line_each = isinstance(element, Text) and (may_hold_space(element) or len(text.split()) <= len(lines))
    items = list(map(element.from_word, lines if is_a_line_each else text.split()))
    if None in items or (depth == 0 and len(items) != 1):
        return None
    return items if depth else items[0]


def _lines_in(text: str, wanted: list[str]) -> list[str]:
    """A blank line is an element only where the answer has one."""
    lines = text.removesuffix("\n").split("\n")
    if all(map(str.strip, wanted)):
        return list(filter(str.strip, lines))
    has_more = any(map(str.strip, lines[len(wanted) :]))
    return lines if has_more else lines[: len(wanted)]


def _read_rows(returns: Array, text: str, expected: list[Any], has_one_answer: bool) -> Any:
    """The elements fill the expected shape. Where there is none or they do not, each line is a row."""
    flat = Array(word_type(returns))
    wanted = elements_in(returns, expected)
    items = read_output(flat, text, wanted)
    can_be_lines = returns.depth == 2 and _are_words(wanted)
    if not _are_words(wanted) and text.split() == " ".join(wanted).split():
        return expected  # No layout could tell such Strings apart.
    if items is not None and len(items) == len(wanted) and (has_one_answer or not can_be_lines):
        return _shaped_like(expected, iter(items))
    if items is None or not can_be_lines:
        return None
    rows = [read_output(flat, line, []) for line in text.splitlines()]
    return rows if [] in expected else list(filter(None, rows))


def _shaped_like(model: Any, items: Iterator[Any]) -> Any:
    return [_shaped_like(part, items) for part in model] if isinstance(model, list) else next(items)


def _words(field: Field, value: Any) -> list[str]:
    if field.is_length:
        return [str(len(value))]
    type_ = field.param.type
    return list(map(word_type(type_).word, elements_in(type_, value)))


def _are_words(items: list[Any]) -> bool:
    """Whether white space alone can tell them apart."""
    return all(item.split() == [item] for item in items if isinstance(item, str))


def read_layout(node: Node, params: Sequence[Param]) -> tuple[InputLine, ...]:
    """The key `input` of problem.yaml."""
    lines = tuple(_read_line(item, params) for item in node.items("input"))
    given = [field.param.name for line in lines for field in line if not field.is_length]
    for param in params:
        if given.count(param.name) != 1:
            raise node.error(f"input must hold `{param.name}` once, not {given.count(param.name)} times")
    return lines


def _read_line(node: Node, params: Sequence[Param]) -> InputLine:
    fields = {param.name: Field(param) for param in params}
    fields |= {f"len({param.name})": Field(param, is_length=True) for param in params if param.type.has_length}
    words = re.sub(r"\(\s*(\w+)\s*\)", r"(\1)", node.text("a line of input")).split()
    if not words:
        raise node.error("a line of input is empty")
    for word in words:
        if word not in fields:
            raise node.error(f"input has `{clip(word, 40)}`; it may have {', '.join(fields)}")
        if len(words) > 1 and not _may_share_a_line(fields[word]):
            raise node.error(
                f"`{word}` needs a line of its own: it takes a line for each element, or may be empty or hold a space"
            )
    return tuple(fields[word] for word in words)


def _may_share_a_line(field: Field) -> bool:
    item = word_type(field.param.type)
    if takes_a_line_each(field):
        return False
    if field.is_length or not isinstance(item, Text):
        return True
    may_be_empty = isinstance(item, String) and item.length.shortest == 0
    return not may_be_empty and not may_hold_space(item)


def may_hold_space(type_: ValueType) -> bool:
    element = word_type(type_)
    return isinstance(element, Text) and not _are_words([element.letters])
