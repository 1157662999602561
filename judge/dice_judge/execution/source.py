"""A submission as source text: what it is, and what the compiler should get. Line numbers never change."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..model import CompileError, Submission
from ..text import decode

MAX_BYTES = 2**20
_NOT_SOURCE = {
    b"%PDF-": "a PDF document",
    b"{\\rtf": "a rich text (RTF) document",
    b"PK\x03\x04": "a Word document or a zip archive",
    b"\xd0\xcf\x11\xe0": "a Word document",
    b"\xca\xfe\xba\xbe": "a compiled Java class",
    b"\x7fELF": "a compiled program",
    b"\xcf\xfa\xed\xfe": "a compiled program",
    b"MZ\x90": "a compiled program",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"Rar!": "a RAR archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"\x1f\x8b": "a gzip archive",
}
# Editor plug-ins removed these blocks before TopCoder received the file.
_CUT = r"(?://|#|/\*)[/#* \t]{{0,20}}(?:{0} CUT HERE|CUT {0}|{0} KAWIGIEDIT TESTING)\b"
_CUT_BEGIN, _CUT_END = _CUT.format("BEGIN"), _CUT.format("END") + r"[^\n]*"
_PASTED_SPACES = "[\u00a0\u2000-\u200b\u202f\u3000\ufeff]"

# For `Language.syntax`, a pattern whose matches are comments (group `comment`), code that would
# otherwise be mistaken for a literal (group `code`), or else literals. An unclosed one must match too.
SLASH_COMMENTS = r"(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))"
QUOTED = r""""(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?"""


@dataclass(frozen=True)
class Source:
    text: str
    code: str  # the same length, with comments and literals blanked

    def line_of(self, pattern: str) -> int | None:
        match = re.search(pattern, self.code)
        return self.line_at(match.start()) if match else None

    def line_at(self, offset: int) -> int:
        return self.code.count("\n", 0, offset) + 1

    def line(self, number: int) -> str:
        return "".join(self.text.split("\n")[number - 1 : number]).strip()

    def declares(self, cls: str) -> bool:
        return bool(re.search(rf"\b(?:class|struct|record|function)\s+{cls}\b|\b{cls}\s*=\s*class\b", self.code))

    def replace(self, pattern: str, replacement: Callable[[re.Match[str]], str]) -> Source:
        """Rewrite what `pattern` matches in the code, keeping the match's line breaks."""
        text, code, position = [], [], 0
        for match in re.finditer(pattern, self.code, re.MULTILINE):
            new = replacement(match)
            new += "\n" * (match[0].count("\n") - new.count("\n"))
            text += [self.text[position : match.start()], new]
            code += [self.code[position : match.start()], new]
            position = match.end()
        return Source("".join(text) + self.text[position:], "".join(code) + self.code[position:])


def text_of(submission: Submission) -> str:
    if len(submission.data) > MAX_BYTES:
        raise CompileError(f"The file is larger than the limit of {MAX_BYTES // 2**20} MiB. Hand in only the source.")
    kind = next((kind for magic, kind in _NOT_SOURCE.items() if submission.data.startswith(magic)), None)
    text = "" if kind else decode(submission.data)
    if kind or "\0" in text:
        raise CompileError(f"This is {kind or 'a binary file'}, not source code. Hand in the source as plain text.")
    if not text.strip():
        raise CompileError("The file is empty. Save your solution in it and hand it in again.")
    if fence := re.match(r"\s*```", text):
        raise CompileError("The code stands in a Markdown fence. Remove the ``` lines.", fence[0].count("\n") + 1)
    return text


def prepare(text: str, syntax: str, cls: str) -> Source:
    source = _scan(text, syntax, cut=True)
    if source.text != text and not source.declares(cls):
        source = _scan(text, syntax, cut=False)  # the markers enclose the solution itself
    return source.replace(_PASTED_SPACES, lambda _: " ")


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def _scan(original: str, syntax: str, cut: bool) -> Source:
    text, code, position = [], [], 0
    tokens, cut_end = re.compile(syntax, re.DOTALL), re.compile(_CUT_END, re.IGNORECASE)
    while token := tokens.search(original, position):
        start, end = token.span()
        kept = token[0]
        if cut and token.lastgroup == "comment" and re.match(_CUT_BEGIN, kept, re.IGNORECASE):
            # The block may hold anything, such as the statement, so its end is sought in the raw text.
            if closing := cut_end.search(original, start):
                end = closing.end()
                kept = _blank(original[start:end])
            else:
                cut = False
        text += [original[position:start], kept]
        code += [original[position:start], kept if token.lastgroup == "code" else _blank(kept)]
        position = end
    return Source("".join(text) + original[position:], "".join(code) + original[position:])
