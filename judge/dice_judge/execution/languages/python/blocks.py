"""Finds the parts of a Python file that do not compile. Only indentation can delimit them, since no parser does."""

from __future__ import annotations

import re
import textwrap
import warnings
from collections.abc import Collection
from typing import NamedTuple

from ...reading.source import Source
from . import CELL_MARKER
from .parsing import tree_of

_FUNCTION = r"(?m)^(?P<decorators>(?:[ \t]*@.*\n){0,9})(?P<indent>[ \t]*)(?:async +)?def +(?P<name>\w+)"
_BELONGS_ABOVE = r"[)\]}]|(?:return|else|elif|except|finally)\b"  # Such a line continues a block, however indented.


class Block(NamedTuple):
    name: str  # This is empty unless it is a function.
    span: range


def broken_functions(source: Source, methods: Collection[str]) -> list[Block]:
    """Among the functions at the top level, and the methods of these names."""
    broken = []
    for header in re.finditer(_FUNCTION, source.code):
        if not header["indent"] or header["name"] in methods:
            span = range(header.start(), _end_of_block(source, header.end(), len(header["indent"])))
            if not _compiles(source.text_in(span)):
                broken.append(Block(header["name"], span))
    return broken


def block_around(source: Source, line: range) -> Block:
    """The top-level statement that holds the line."""
    starts = re.finditer(rf"(?m)^(?!{_BELONGS_ABOVE})\S", source.code[: line.stop])
    start = max((found.start() for found in starts), default=0)
    return Block("", range(start, _end_of_block(source, start, indent=0)))


def _end_of_block(source: Source, start: int, indent: int) -> int:
    """It ends before the next statement that is indented no further, or before the next cell of a notebook."""
    following = re.compile(rf"\n[ \t]{{0,{indent}}}(?!{_BELONGS_ABOVE})\S").search(source.code, start)
    end = following.start() if following else len(source.code)
    next_cell = source.text.find(f"\n{CELL_MARKER}", start, end)
    return end if next_cell < 0 else next_cell


def _compiles(text: str) -> bool:
    """Some errors, such as a `break` outside a loop, show only after parsing."""
    tree = tree_of(textwrap.dedent(text))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return bool(tree and compile(tree, "", "exec", dont_inherit=True))
    except (SyntaxError, RecursionError):
        return False
