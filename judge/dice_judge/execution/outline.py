"""Where a file's functions, classes and top-level statements lie. It reads indentation and braces, in any language."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..problem.signature import SOLUTION, Target
from .source import Source

_NAME = r"(?<![\w$])(?P<name>[\w$]{1,80})"
_PARAMS = r"\((?P<params>(?:[^(){};]|\([^(){};]{0,200}\)){0,2000})\)"
_DEF = rf"^(?P<indent>[ \t]*)def[ \t]+{_NAME}[ \t]*{_PARAMS}[^:\n]{{0,200}}:"
# Between the parameters and the body may stand `const`, `throws X`, a result's type or an arrow.
_BRACED = (
    rf"(?:(?<![.>])|(?=[\w$]{{1,80}} ?=)){_NAME}"
    rf"\s{{0,80}}(?:[=:]\s{{0,80}}(?:function\s{{0,80}})?)?{_PARAMS}[\w\s<>\[\]:,.&*-]{{0,120}}?(?:\{{|=>)"
)
_BRACED_CLASS = rf"\b(?:class|struct|interface|enum|record)\s+{_NAME}[^;{{}}=]{{0,200}}\{{"
_MOST_NAMES = 500  # Only this many are compared with the method's name.
_MOST_OVERLOADS = 10
_NO_FUNCTIONS = frozenset({"if", "for", "foreach", "while", "switch", "catch", "using", "lock", "function", "match"})
_CONTINUATION = r"(else|elif|except|finally|catch)\b|[{.]"


class Block(NamedTuple):
    name: str
    start: int  # This is the offset of its name or, for a class, of its keyword.
    body: int  # Its body lies from this offset up to the next.
    end: int
    params: str = ""


def functions_of(source: Source) -> list[Block]:
    """Methods too. Declarations without a body are left out."""
    code = source.code
    if indented := list(re.finditer(_DEF, code, re.MULTILINE)):
        return [_block(match, _end_of_indented(code, match), match["params"]) for match in indented]
    ends = _closing_braces(code)
    blocks = []
    for match in re.finditer(_BRACED, code):
        if match["name"] not in _NO_FUNCTIONS:
            blocks.append(_block(match, _end_of_braced(code, match, ends), match["params"]))
    return blocks


def meant_for_method(source: Source, target: Target) -> list[Block]:
    """The functions that have the method's name or, if none does, the name that is nearest to it."""
    functions = [block for block in functions_of(source) if not block.name.lower().startswith("test")]
    name = target.nearest_method([block.name for block in functions[:_MOST_NAMES]])
    return [block for block in functions if block.name == name]


def braced_classes_of(source: Source) -> list[Block]:
    """An outer class comes before those in it."""
    ends = _closing_braces(source.code)
    matches = re.finditer(_BRACED_CLASS, source.code)
    return [Block(match["name"], match.start(), match.end(), ends[match.end() - 1]) for match in matches]


def classes_around(source: Source, offset: int) -> list[Block]:
    return [block for block in braced_classes_of(source) if block.body <= offset < block.end]


def owner_of(source: Source, block: Block) -> str | None:
    """The name of the class that a function belongs to."""
    if qualified := re.search(r"(\w+)\s*::\s*\Z", source.code[max(0, block.start - 100) : block.start]):
        return qualified[1]
    if braced := classes_around(source, block.start):
        return braced[-1].name
    statement = next((span for span in statements_of(source) if block.start in span), range(0))
    indented = re.search(r"^class\s+(\w+)", source.code[statement.start : block.start], re.MULTILINE)
    return indented[1] if indented else None


def as_offered(target: Target, sources: Sequence[Source]) -> Target:
    """A function that these files have as a method becomes that method. Solution comes first, then no class."""
    if not target.is_function:
        return target
    names: dict[str | None, str] = {}
    for source in sources:
        blocks = [block for block in functions_of(source) if block.name in target.spellings]
        for block in blocks[:_MOST_OVERLOADS]:
            names.setdefault(owner_of(source, block), block.name)
    owner = SOLUTION if SOLUTION in names else next(iter(names), None)
    if owner is None or (owner != SOLUTION and None in names):
        return target
    return replace(target, class_name=owner, method=names[owner], is_function=False)


def start_of_member(source: Source, block: Block) -> int:
    """The offset of the first of its annotations, modifiers and types."""
    window = max(0, block.start - 500)
    ends = re.finditer(
        r"[;{}]|^[ \t]*#.*|\b(public|private|protected)\s*:", source.code[window : block.start], re.MULTILINE
    )
    return window + max((end.end() for end in ends), default=0)


def statements_of(source: Source) -> list[range]:
    """Those that start in the first column, outside all brackets. Each is given as its offsets."""
    starts = list(_statement_starts(source.code))
    return [range(start, end) for start, end in zip(starts, [*starts[1:], len(source.code)], strict=False)]


def _statement_starts(code: str) -> Iterator[int]:
    depth = 0
    offset = 0
    is_unfinished = False
    for line in code.split("\n"):
        if line[:1].strip() and depth <= 0:
            if not is_unfinished and not re.match(_CONTINUATION, line):
                yield offset
            is_unfinished = line.startswith("@") or line.endswith("\\")
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
        offset += len(line) + 1


def _block(match: re.Match[str], end: int, params: str) -> Block:
    return Block(match["name"], match.start("name"), match.end(), end, params)


def _end_of_indented(code: str, header: re.Match[str]) -> int:
    outdented_line = re.compile(rf"\n[ \t]{{0,{len(header['indent'])}}}[^\s)\]}}]")
    found = outdented_line.search(code, header.end())
    return found.start() if found else len(code)


def _end_of_braced(code: str, header: re.Match[str], ends: dict[int, int]) -> int:
    """After an arrow may come a block, or else an expression."""
    stop = re.compile(r"[{;}]|\Z").search(code, header.end() - 1)
    assert stop
    return ends.get(stop.start(), stop.start())


def _closing_braces(code: str) -> dict[int, int]:
    """For the offset of each opening brace, that of its partner or else the end of the code."""
    ends = {}
    opened = []
    for brace in re.finditer("[{}]", code):
        if brace[0] == "{":
            ends[brace.start()] = len(code)
            opened.append(brace.start())
        elif opened:
            ends[opened.pop()] = brace.start()
    return ends
