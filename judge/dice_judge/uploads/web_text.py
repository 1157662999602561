"""The text that a student typed into an LMS's editor, which saves it as HTML."""

from __future__ import annotations

import re
import textwrap
from html.parser import HTMLParser

_BLOCKS = frozenset({"p", "div", "pre", "li", "tr", "blockquote", "h2", "h3", "h4"})
_NOT_TYPED = frozenset({"title", "h1", "style", "script"})  # Canvas puts the assignment's title in the first two.
# An editor's indent button sets one of these, by 30 or 40 pixels a step.
_INDENT = r"(?:padding|margin)-(?:left|inline-start)\s*:\s*(\d{1,4})(?:\.\d+)?px"
_PIXELS_PER_SPACE = 10
_MOST_SPACES = 200


def typed_text(html: str) -> str:
    """If some of it is preformatted, as a code sample is, then only that."""
    reader = _Reader()
    reader.feed(f"{html}<p>")  # This ends the last text. `close` would take minutes over many unfinished tags.
    text = "".join(reader.preformatted) if "".join(reader.preformatted).strip() else "".join(reader.rest)
    return textwrap.dedent(text.replace("\N{NO-BREAK SPACE}", " ")).strip("\n") + "\n"


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.preformatted: list[str] = []
        self.rest: list[str] = []
        self._pieces = self.rest
        self._is_typed = True
        self._open_blocks = [("", 0)]  # Each has its tag, and the pixels by which its text is indented.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _BLOCKS:
            self._close("p")  # Its end tag may be left out.
            pixels = sum(map(int, re.findall(_INDENT, dict(attrs).get("style") or "")))
            self._open_blocks.append((tag, self._open_blocks[-1][1] + pixels))
        if tag == "pre":
            self._pieces = self.preformatted
        if tag == "br":
            self._pieces.append("\n")
        elif tag in _BLOCKS:
            self._end_line()
        self._is_typed = tag not in _NOT_TYPED

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._close(tag)
            self._end_line()
        if tag == "pre":
            self._pieces = self.rest
        self._is_typed = True

    def handle_data(self, data: str) -> None:
        if self._pieces is self.rest and self._is_at_line_start:
            data = re.sub(r"\A[ \t]*\n[ \t\n]*\Z|\A\n", "", data)  # This only lays out the HTML.
        if not self._is_typed or not data:
            return
        if self._pieces is self.rest and self._is_at_line_start:
            data = " " * min(self._open_blocks[-1][1] // _PIXELS_PER_SPACE, _MOST_SPACES) + data
        self._pieces.append(data)

    def _close(self, tag: str) -> None:
        if tag != "p":
            self._close("p")
        if self._open_blocks[-1][0] == tag:
            self._open_blocks.pop()

    @property
    def _is_at_line_start(self) -> bool:
        return not self._pieces or self._pieces[-1].endswith("\n")

    def _end_line(self) -> None:
        if not self._is_at_line_start:
            self._pieces.append("\n")
