"""Compares an output with an answer word by word. It holds only a block of each, so both may have any size."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field, replace
from enum import Enum
from functools import partial
from itertools import islice, starmap, zip_longest
from typing import NamedTuple

from ...decoding import CHUNK_BYTES, file_chunks
from ...model import EXCERPT_CHARACTERS
from ...records import record
from ...text import shown, told_apart
from ..base import Answer, Case, Checked, Checker
from ..types.numbers import is_within

_SPACES = b" \t\n\r\f\v"
_WORD = re.compile(rb"\S+")
_WORD_OR_SPACE = re.compile(rb"\S+|\s")
_NUMBER = re.compile(rb"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_WHOLE_NUMBER = re.compile(rb"[+-]?\d+")
_LONGEST_NUMBER = 2000
_LONGEST_WORD = 4 * CHUNK_BYTES  # A longer one is compared in pieces. No chunk is as long, even in UTF-8.
_CONTINUED = b"\0"  # Each piece but the last ends in this.
_CONTEXT_BYTES = 30  # So many are shown on each side of the first wrong word.
_SEEN_AT_A_GLANCE = 60


class Spacing(Enum):
    """Which white space counts. The first three values are those of --compare."""

    WORDS = "words"  # None does.
    LINES = "lines"  # All does, but that at the end of a line or of the file.
    EXACT = "exact"
    AS_SHOWN = "as shown"  # This is LINES for an answer that shows a layout, and WORDS for any other.


@record
class TokenRule:
    ignores_case: bool = False
    spacing: Spacing = Spacing.AS_SHOWN
    absolute: float | None = None  # A number matches if it is within either of these two tolerances.
    relative: float | None = None
    # By Kattis's rule the tolerance has no slack, and also covers two whole numbers.
    has_kattis_tolerance: bool = False

    def for_answer(self, answer: bytes) -> TokenRule:
        """With the spacing that this answer file calls for."""
        if self.spacing is not Spacing.AS_SHOWN:
            return self
        return replace(self, spacing=Spacing.LINES if _shows_layout(next(file_chunks(answer))) else Spacing.WORDS)

    @property
    def has_tolerance(self) -> bool:
        return self.absolute is not None or self.relative is not None

    def matches(self, wanted: bytes, given: bytes) -> bool:
        if wanted == given or (self.ignores_case and wanted.lower() == given.lower()):
            return True
        if not (self.has_tolerance and _is_number(wanted) and _is_number(given)):
            return False
        if not self.has_kattis_tolerance and _WHOLE_NUMBER.fullmatch(wanted) and _WHOLE_NUMBER.fullmatch(given):
            return int(wanted) == int(given)
        expected = float(wanted)
        allowed = max(self.absolute or 0, (self.relative or 0) * abs(expected))
        if not math.isfinite(expected):
            return False
        if self.has_kattis_tolerance:
            return abs(float(given) - expected) <= allowed
        return is_within(allowed, expected, float(given))


def _shows_layout(answer: bytes) -> bool:
    """Whether it has several lines, and they are indented as a pyramid, padded as a table, or a drawing of signs."""
    is_drawing = not re.search(rb"[A-Za-z0-9]", answer) and answer.isascii()
    if not (is_drawing or answer.startswith(b" ") or any(padding in answer for padding in (b"  ", b"\t", b"\n "))):
        return False  # This is far quicker than finding the lines.
    lines = [line.rstrip() for line in answer.split(b"\n") if line.strip()]
    indents = {len(line) - len(line.lstrip()) for line in lines}
    is_padded = any(b"  " in line or b"\t" in line for line in lines)
    return len(lines) > 1 and (len(indents) > 1 or is_padded or is_drawing)


def _is_number(word: bytes) -> bool:
    return len(word) <= _LONGEST_NUMBER and bool(_NUMBER.fullmatch(word))


@record
class TokenChecker(Checker):
    rule: TokenRule = TokenRule()
    own_rules: Mapping[bytes, TokenRule] = field(default_factory=dict)  # Each is under its case's input.
    lacks_validator: bool = False  # It is a kit's, and the problem has several right answers.

    @property
    def is_undecided(self) -> bool:
        return self.lacks_validator

    def rule_for(self, case: Case) -> TokenRule:
        return self.own_rules.get(case.request, self.rule).for_answer(case.answer)

    def check_output(self, case: Case, output: bytes) -> Checked:
        answer = case.answer
        if all(starmap(bytes.__eq__, zip_longest(_chunks(answer), _chunks(output), fillvalue=b""))):
            return Checked(Answer.RIGHT, answer)  # This is far quicker than finding the words.
        reason = first_difference(file_chunks(answer), _chunks(output), self.rule_for(case))
        if reason is None:
            return Checked(Answer.RIGHT, answer)
        return Checked(Answer.RIGHT if self.lacks_validator else Answer.WRONG, start_of_output(output), reason)


def _chunks(path: bytes) -> Iterator[bytes]:
    with open(path, "rb") as file:
        yield from iter(partial(file.read, CHUNK_BYTES), b"")


def start_of_output(path: bytes) -> bytes:
    with open(path, "rb") as file:
        return file.read(EXCERPT_CHARACTERS + 1)


def first_difference(answer: Iterable[bytes], output: Iterable[bytes], rule: TokenRule) -> str | None:
    """None if there is none, and no words if the output has none."""
    if rule.spacing is Spacing.LINES:
        answer, output = _without_trailing_spaces(answer), _without_trailing_spaces(output)
    with_spaces = rule.spacing in (Spacing.LINES, Spacing.EXACT)
    wanted = _Words(answer, with_spaces)
    given = _Words(output, with_spaces)
    while count := min(wanted.ready(), given.ready()):
        these, those = wanted.upcoming(count), given.upcoming(count)
        matching = count
        if these != those:
            misses = (index for index, pair in enumerate(zip(these, those, strict=True)) if not rule.matches(*pair))
            matching = next(misses, count)
        wanted.index += matching
        given.index += matching
        if matching < count:
            break
    if not wanted.ready() and not given.ready():
        return None
    return _described(wanted.place(), given.place(), rule) if given.has_any else ""


def _without_trailing_spaces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """White space is held back until a word shows that it does not end a line or the file."""
    held: list[bytes] = []
    for chunk in chunks:
        body = chunk.rstrip()
        if body:
            yield b"\n".join(map(bytes.rstrip, b"".join([*held, body]).split(b"\n")))
            held.clear()
        held.append(chunk[len(body) :])


class _Place(NamedTuple):
    line: int
    number: int  # It is this word of its line.
    word: bytes  # This is empty at the end of the file.
    context: str
    is_in_short_file: bool


class _Words:
    """A file's words, a block at a time."""

    def __init__(self, chunks: Iterable[bytes], with_spaces: bool) -> None:
        self.index = 0  # The next word has this index in the block.
        self.has_any = False
        self._blocks = _blocks(chunks)
        self._with_spaces = with_spaces
        self._block = b""
        self._words: list[bytes] = []
        self._lines_before = 0
        self._words_before = 0  # The block's first line has so many in earlier blocks.

    def ready(self) -> int:
        """How many words are at hand. At the end of the file there are none."""
        while self.index == len(self._words) and (block := next(self._blocks, b"")):
            if b"\n" in self._block:
                self._lines_before += self._block.count(b"\n")
                self._words_before = len(self._block.rpartition(b"\n")[2].split())
            elif not self._block.endswith(_CONTINUED):
                self._words_before += len(self._block.split() if self._with_spaces else self._words)
            self._block = block
            self._words = _WORD_OR_SPACE.findall(block) if self._with_spaces else block.split()
            self.index = 0
            self.has_any = self.has_any or not block.isspace()
        return len(self._words) - self.index

    def upcoming(self, count: int) -> list[bytes]:
        return self._words[self.index : self.index + count]

    def place(self) -> _Place:
        """That of the next word, or else of the end of the last."""
        block = self._block
        words = (_WORD_OR_SPACE if self._with_spaces else _WORD).finditer(block)
        found = next(islice(words, self.index, None), None)
        start, end = found.span() if found else (len(block.rstrip()),) * 2
        earlier_lines, newline, before = block[:start].rpartition(b"\n")
        rest = block[start:].partition(b"\n")[0]
        cut = min(end - start, _CONTEXT_BYTES) + _CONTEXT_BYTES
        context = (b"..." if len(before) > _CONTEXT_BYTES else b"") + before[-_CONTEXT_BYTES:]
        context += rest[:cut] + (b"..." if len(rest) > cut else b"")
        is_alone = not (self._lines_before or self._words_before) and b"\n" not in block.strip()
        return _Place(
            line=self._lines_before + (earlier_lines + newline).count(b"\n") + 1,
            number=len(before.split()) + (0 if newline else self._words_before) + 1,
            word=block[start:end],
            context=context.decode(errors="replace").rstrip(),
            is_in_short_file=is_alone and len(block) <= _SEEN_AT_A_GLANCE,
        )


def _blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """No block is empty, and none ends within a word."""
    unfinished = b""
    for chunk in chunks:
        data = unfinished + chunk
        while len(data) > _LONGEST_WORD and _WORD.fullmatch(data, 0, _LONGEST_WORD + 1):
            yield data[:_LONGEST_WORD] + _CONTINUED
            data = data[_LONGEST_WORD:]
        end = max(map(data.rfind, _SPACES)) + 1
        unfinished = data[end:]
        if end:
            yield data[:end]
    if unfinished:
        yield unfinished


def _described(wanted: _Place, given: _Place, rule: TokenRule) -> str:
    expected, printed = (f"`{text}`" for text in told_apart(_as_text(wanted.word), _as_text(given.word), 60))
    where = f"Line {given.line:,}, word {given.number:,} of the output is {printed}"
    if not given.word:
        sentence = f"The output ends in line {given.line:,}, but {expected} is expected next."
    elif not wanted.word:
        sentence = f"{where}, where its end is expected."
    else:
        sentence = f"{where}, where {expected} is expected.{_advice(wanted.word, given.word, rule)}"
    if wanted.is_in_short_file and given.is_in_short_file:
        return sentence
    labels = [f"expected, line {wanted.line:,}:", f"printed, line {given.line:,}:"]
    width = max(map(len, labels))
    return f"{sentence}\n  {labels[0]:{width}} {wanted.context}\n  {labels[1]:{width}} {given.context}"


def _as_text(word: bytes) -> str:
    text = word.decode(errors="replace")
    return shown(text).strip('"') if word.isspace() else text


def _advice(wanted: bytes, given: bytes, rule: TokenRule) -> str:
    if (wanted.isspace() or given.isspace()) and rule.spacing is Spacing.LINES:
        return " In this answer the layout counts: line breaks, indents and the spaces between words."
    if wanted.isspace() or given.isspace():
        return " In this problem, white space counts."
    if wanted.lower() == given.lower():
        return " Capitals count."
    if not rule.has_tolerance and TokenRule(absolute=1e-4, relative=1e-4).matches(wanted, given):
        return " The problem has no tolerance, so numbers must be written alike; --tolerance sets one."
    return ""
