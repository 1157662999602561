"""Finds a statement's plain text in a text file, in a saved page, or in a comment of a source file."""

from __future__ import annotations

import html
import re
from itertools import takewhile

from ...decoding import file_text

SIGNATURE_LABEL = r"(?i:method\s{1,9}signature(?:\s{1,9}is)?)[^\n:(]{0,40}(?:\([^\n()]{0,40}\))? ?:"
CLASS_LINE = r"Class(?: [Nn]ame)? ?:[\s*/#]{0,200}([A-Za-z_]\w{0,99}?)[\s*/#]{0,200}Method(?: [Nn]ame)? ?:"

_SPELLINGS = str.maketrans("\t\xa0\u202f\u2212\u2013\u2018\u2019\u201c\u201d", "   --''\"\"", "\u200b\ufeff")
_LINE_COMMENT = r" *(//+|#+|\*)"
# Each kind of block comment has what opens it, and what closes it.
_BLOCK_COMMENTS = {r"/\*+": r"\*/ *$", '"""': '""" *$', "'''": "''' *$", "#if 0": "^#endif"}
_BREAKING_TAG = r"(?i)</?(?:p|br|tr|h\d|div|pre|ul|ol|table)\b[^<>]*>"


def pasted_text(data: bytes) -> str:
    """Empty if the file holds no statement."""
    text = file_text(data)
    if re.search(r"(?i)signature:\s{0,9}</", text):
        text = _without_markup(text)
    text = text.translate(_SPELLINGS)
    label = re.search(SIGNATURE_LABEL, text)
    if not label or not re.search(CLASS_LINE, text):
        return ""
    text = _comment_at(text, label.start())
    text = re.sub(r"</?p/?>", "", text)  # An IDE puts these into the blank lines of a Javadoc comment.
    title = re.search(r"(?im)^[ /]*problem statement *$", text)
    if title and re.search(SIGNATURE_LABEL, text[title.end() :]):
        text = text[title.end() :].lstrip().removeprefix("//")
    lines = [line if line.strip() else "" for line in text.split("\n")]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _without_markup(page: str) -> str:
    page = re.sub(r"(?i)<sup>", "^", page)
    page = re.sub(r"(?i)<li\b[^<>]*>", "\n- ", page)
    page = re.sub(r"(?i)</td>", " ", page)
    page = re.sub(_BREAKING_TAG, "\n", page)
    return html.unescape(re.sub(r"</?[a-zA-Z!][^<>]*>", "", page))


def _comment_at(text: str, place: int) -> str:
    """The comment that holds this place, without its marks. Outside any comment, the whole text."""
    start = text.rfind("\n", 0, place) + 1
    before, after = text[:start], text[start:]
    for opening, closing in _BLOCK_COMMENTS.items():
        opened = list(re.finditer(rf"(?m)^ *{opening}", before))
        closed = re.search(closing, after, re.MULTILINE)
        if opened and closed:
            before, after = before[opened[-1].end() :], after[: closed.start()]
            break
    mark = re.match(_LINE_COMMENT, after)
    if not mark:
        return before + after

    def is_in_comment(line: str) -> bool:
        return mark[1] == "*" or not line.strip() or line.lstrip().startswith(mark[1])

    above = list(takewhile(is_in_comment, reversed(before.splitlines())))
    below = takewhile(is_in_comment, after.split("\n"))
    return "\n".join(line.lstrip().removeprefix(mark[1]).removeprefix(" ") for line in [*reversed(above), *below])
