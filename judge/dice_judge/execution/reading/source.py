"""A submission's file as source text. Whatever is done to it, its lines keep their numbers."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import NamedTuple

from ...decoding import SAVE_AS_UTF_8, file_text, is_guessed
from ...file_kinds import kind_of
from ...model import CompileError, Fault, FaultKind, Place
from ...problem.signatures.signature import SOLUTION, Target
from ...records import record
from .outline import Outline

MAX_BYTES = 2**20

# A language's `tokens` is a pattern that is made of parts like these. Its matches are comments (the group `comment`),
# code that would otherwise be mistaken for a literal (the group `code`), or else literals. Unclosed ones match too.
SLASH_COMMENTS = r"(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))"
QUOTED = r""""(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?"""

# Editor plug-ins removed the blocks between these markers before TopCoder received the file.
_END_MARKERS = {
    "BEGIN CUT HERE": "END CUT HERE",
    "CUT begin": "CUT end",
    "BEGIN KAWIGIEDIT TESTING": "END KAWIGIEDIT TESTING",
}
_WHOLE_COMMENT = r"(?://|#|/\*)[/#* \t]{{0,20}}({})[/#* \t]{{0,80}}$"
_BLOCK_START = re.compile(_WHOLE_COMMENT.format("|".join(_END_MARKERS)))
_VOID_MAIN = "void_main_"
_PASTED_SPACES = "[\u00a0\u2000-\u200b\u202f\u3000\ufeff]"


def _no_outline(text: str) -> Outline:
    return Outline()


class Syntax(NamedTuple):
    tokens: str = f"{SLASH_COMMENTS}|{QUOTED}"
    parse: Callable[[str], Outline] = _no_outline


@lru_cache(maxsize=4)  # One text is asked about when the main file is chosen, and again when it is compiled.
def _outline_of(text: str, syntax: Syntax) -> Outline:
    return syntax.parse(text)


@record
class Source:
    text: str
    code: str  # This is as long as the text, with spaces in place of its comments and literals.
    name: str = ""  # As in a Place, it is empty for the main file.
    syntax: Syntax = Syntax()

    @cached_property
    def outline(self) -> Outline:
        return _outline_of(self.text, self.syntax)

    def code_in(self, span: range) -> str:
        return self.code[span.start : span.stop]

    def text_in(self, span: range) -> str:
        return self.text[span.start : span.stop]

    def place_of(self, *names: str) -> Place | None:
        """Where one of them is defined, or else first stands."""
        offset = self.outline.first_mention(*names)
        return None if offset is None else self.place_at(offset)

    def place_at(self, offset: int) -> Place:
        return Place(self.code.count("\n", 0, offset) + 1, self.name)

    @property
    def end_of_code(self) -> Place:
        return self.place_at(len(self.code.rstrip()))

    def has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.code, re.MULTILINE))

    @property
    def is_from_leetcode(self) -> bool:
        """That site imports the usual names for its users. A class with state comes with this comment there."""
        return self.outline.class_called(SOLUTION) is not None or "object will be instantiated" in self.text

    @property
    def divides(self) -> bool:
        """For the languages in which `/` does not round. A division that is rounded on its line does not count."""
        rounded = r"\b(?:int|round|floor|ceil|trunc|parseInt)\s*\(|\| ?0|~~"
        return any(re.search(r"(?<!/)/(?!/)", line) and not re.search(rounded, line) for line in self.code.split("\n"))

    def text_of_line(self, number: int) -> str:
        return _line(self.text, number)

    def code_of_line(self, number: int) -> str:
        return _line(self.code, number)


def _line(text: str, number: int) -> str:
    lines = text.split("\n")
    return lines[number - 1].strip() if 1 <= number <= len(lines) else ""


def source_text(data: bytes, may_be_empty: bool = False) -> str:
    """A file's text. Raises CompileError if it is no source code."""
    if len(data) > MAX_BYTES:
        raise CompileError(f"The file is larger than the limit of {MAX_BYTES // 2**20} MiB. Hand in only the source.")
    if kind := kind_of(start=data):
        raise CompileError(f"This is {kind.value}, not source code. Hand in the source as plain text.")
    text = file_text(data)
    if "\0" in text:
        raise CompileError(f"This is a binary file, not source code. {SAVE_AS_UTF_8}.")
    if not text.strip() and not may_be_empty:
        raise CompileError(
            Fault("The file is empty. Save your solution in it and hand it in again.", kind=FaultKind.NOT_WRITTEN)
        )
    if fence := re.match(r"\s*```", text):
        line = fence[0].count("\n") + 1
        raise CompileError("The code stands in a Markdown fence. Remove the ``` lines.", Place(line))
    return text


def with_sound_encoding(data: bytes, syntax: Syntax) -> bytes:
    """A stray byte in a comment must not change how the rest of a UTF-8 file is read."""
    if len(data) > MAX_BYTES or kind_of(start=data) or not is_guessed(data):
        return data
    text = data.decode(errors="replace")
    outside_comments = tokens_of(syntax).sub(lambda token: "" if token.lastgroup == "comment" else token[0], text)
    return data if "\N{REPLACEMENT CHARACTER}" in outside_comments else text.encode()


def may_be_misread(data: bytes, syntax: Syntax) -> bool:
    """Whether it has bytes outside its comments whose meaning is a guess."""
    return is_guessed(with_sound_encoding(data, syntax))


def scan(text: str, syntax: Syntax) -> Source:
    def code_of(token: re.Match[str]) -> str:
        return token[0] if token.lastgroup == "code" else blanked(token[0])

    return Source(text, tokens_of(syntax).sub(code_of, text), syntax=syntax)


def tokens_of(syntax: Syntax) -> re.Pattern[str]:
    return re.compile(syntax.tokens, re.DOTALL)


def blanked(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def ending_of(file_name: str) -> str:
    """Editors and upload forms often add `.txt`, which does not count."""
    return PurePath(file_name.lower().strip().removesuffix(".txt")).suffix


def first_name(file_name: str) -> str:
    """Canvas calls a second Dice.py `Dice-1.py`, and a browser calls it `Dice (1).py`."""
    return re.sub(r"(?<=.)(-\d+| ?\(\d+\))(?=(\.\w+)?$)", "", file_name, count=1)


def prepare(text: str, syntax: Syntax, target: Target, name: str = "") -> Source:
    """What the compiler should get, in any language."""

    def tidy(version: str) -> Source:
        return rewrite(replace(scan(version, syntax), name=name), _PASTED_SPACES, " ")

    cut = _without_plugin_blocks(text, syntax)
    source = tidy(cut)
    if cut == text or source.outline.declares(target):
        return source
    uncut = tidy(text)
    markers_enclose_the_solution = uncut.outline.declares(target) or not source.code.strip()
    return uncut if markers_enclose_the_solution else source


def rewrite(source: Source, pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> Source:
    """Replace what `pattern` matches in the code, but not in comments or literals. Its line breaks are kept."""
    text = []
    code = []
    position = 0
    for match in re.finditer(pattern, source.code, re.MULTILINE):
        new = replacement if isinstance(replacement, str) else replacement(match)
        lost_line_breaks = match[0].count("\n") - new.count("\n")
        new += "\n" * lost_line_breaks
        text += [source.text[position : match.start()], new]
        code += [source.code[position : match.start()], new]
        position = match.end()
    text.append(source.text[position:])
    code.append(source.code[position:])
    return replace(source, text="".join(text), code="".join(code))


def without_line_directives(source: Source) -> Source:
    """Plug-ins leave #line directives, which would move the errors away from the file's real lines."""
    return rewrite(source, r"^[ \t]*#[ \t]*line\b.*", "")


def with_int_main(source: Source) -> Source:
    """In C and C++, old compilers allow `void main`, whose exit status is a matter of luck. A true `main` calls it."""
    void_main = re.search(r"\bvoid\s+main\s*\(([^()]*)\)", source.code)
    if void_main is None or source.has(r"\bint\s+main\b"):
        return rewrite(source, r"\bvoid(?=\s+main\s*\()|^(?=main\s*\()", _int_unless_typed)
    renamed = rewrite(source, r"\bmain(?=\s*\()", _VOID_MAIN)
    count = 0 if void_main[1].strip() in ("", "void") else void_main[1].count(",") + 1
    arguments = ", ".join(["argc", "argv", "envp"][:count])
    header = "signed main(signed argc, char** argv, char** envp)"  # The file may have redefined `int`.
    caller = f"\n\n{header} {{ {_VOID_MAIN}({arguments}); return 0; }}\n"
    return replace(renamed, text=renamed.text + caller, code=renamed.code + caller)


def _int_unless_typed(match: re.Match[str]) -> str:
    follows_a_type = not match[0] and re.search(r"\b(int|void|signed|\w+_t)\s*\Z", match.string[: match.start()][-200:])
    return "" if follows_a_type else "int "


def _without_plugin_blocks(text: str, syntax: Syntax) -> str:
    tokens = tokens_of(syntax)
    parts = []
    position = 0
    while token := tokens.search(text, position):
        start = _BLOCK_START.match(token[0]) if token.lastgroup == "comment" else None
        if start is None:
            parts.append(text[position : token.end()])
            position = token.end()
            continue
        # The block may hold anything, such as the statement, so its end is sought in the raw text.
        end_marker = re.compile(_WHOLE_COMMENT.format(_END_MARKERS[start[1]]), re.MULTILINE)
        block_end = end_marker.search(text, token.start())
        if block_end is None:
            break
        parts.append(text[position : token.start()])
        parts.append(blanked(text[token.start() : block_end.end()]))
        position = block_end.end()
    parts.append(text[position:])
    return "".join(parts)
