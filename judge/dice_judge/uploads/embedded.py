"""The code inside a file that is no source file: a Jupyter notebook, a .txt file, or an LMS's text entry."""

from __future__ import annotations

import ast
import functools
import json
import posixpath
import re
import textwrap
from html.parser import HTMLParser
from itertools import takewhile
from typing import Any

from ..decoding import file_text
from ..execution.language import Language
from ..execution.languages import is_source, languages
from ..execution.languages.python import CELL_MARKER
from ..execution.reading.source import MAX_BYTES
from ..file_kinds import FileKind, kind_of
from ..model import SourceFile
from ..records import record
from ..text import clip
from .archives import Unreadable

# Notebooks
#
# A notebook (nbformat 4) becomes one Python file, with a comment before each cell. IPython itself turns its syntax
# into calls of `get_ipython()`, which the sandbox answers in `python/kernel.py`.

MAX_NOTEBOOK_BYTES = 16 * 2**20  # Most of a notebook is its cells' output.
MAX_MAGIC_WORK = 2_000_000  # IPython reads a cell again for each magic in it. This bounds the characters so read.
_CELL_MAGIC = "get_ipython().run_cell_magic"
_MAGICS_AROUND_PYTHON = ("time", "capture", "prun")
_DEEPEST_MAGIC = 3  # These may stand one above the other, as in `%%capture` and then `%%time`.
_MAGICS_THAT_WRITE = ("writefile", "file")
_MAY_BE_MAGIC = r"(?m)(?:^|=)[ \t]*[%!?/,;]|\?[ \t]*$"
_MAY_BE_BARE_MAGIC = r"(\w+)(?: +(?![-+*/%|&]*=|,).*)?"  # On a cell's only line, a magic needs no `%`.


def notebook_code(name: str, data: bytes) -> list[SourceFile]:
    """The notebook's own code, and then the source files that its cells write."""
    cells = _cells_in(data)
    if sum(map(len, cells)) > MAX_BYTES:
        raise Unreadable(f"has more code than the limit of {MAX_BYTES // 2**20} MiB")
    if sum(len(cell) * len(re.findall(_MAY_BE_MAGIC, cell)) for cell in cells) > MAX_MAGIC_WORK:
        raise Unreadable("has too many magics and shell commands in long cells; remove some, or split those cells")
    written: dict[str, str] = {}
    text = "".join(f"{CELL_MARKER}{number}\n{_python_in(cell, written)}\n" for number, cell in enumerate(cells, 1))
    files = [SourceFile(name, text.encode(errors="replace"), read_as=".py")]
    for path, content in written.items():
        files.append(SourceFile(posixpath.join(posixpath.dirname(name), path), content.encode(errors="replace")))
    return files


def _cells_in(data: bytes) -> list[str]:
    if len(data) > MAX_NOTEBOOK_BYTES:
        raise Unreadable(f"is larger than the limit of {MAX_NOTEBOOK_BYTES // 2**20} MiB; clear its outputs")
    try:
        notebook = json.loads(file_text(data))
        language = _language_of(notebook.get("metadata", {}))
        cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise Unreadable("is not a Jupyter notebook of format 4, or is damaged") from error
    if not language.startswith("python"):
        raise Unreadable(f"is a notebook in {clip(language, 20)}, and only those in Python are read")
    return cells


def place_in_cells(lines: list[str], number: int) -> str:
    """In words, for a line of the text that `notebook_code` made."""
    for above in range(number - 1, -1, -1):
        if lines[above].startswith(CELL_MARKER):
            return f"code cell {lines[above].removeprefix(CELL_MARKER)}, line {number - 1 - above}"
    return f"line {number}"


def _language_of(metadata: Any) -> str:
    name = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name")
    return str(name or "python").lower()


def _python_in(cell: str, written: dict[str, str], depth: int = 0) -> str:
    """Its lines keep their numbers. What it writes to a source file goes into `written`."""
    bare = re.fullmatch(_MAY_BE_BARE_MAGIC, cell.strip())
    python = _transformed(f"%{bare[0]}" if bare and bare[1] in _line_magics() else cell)
    blank_lines = "\n" * cell.removesuffix(cell.lstrip()).count("\n")
    if (blank_lines + python).rstrip() == cell.rstrip():
        return cell
    if not cell.lstrip().startswith("%%") or not python.startswith(_CELL_MAGIC):
        return blank_lines + python.rstrip()
    magic, arguments, body = ast.literal_eval(python.removeprefix(_CELL_MAGIC))
    if magic in _MAGICS_THAT_WRITE:
        _note_written(arguments, body, written)
    runs_python = magic in _MAGICS_AROUND_PYTHON and depth < _DEEPEST_MAGIC
    inner = _python_in(body, written, depth + 1) if runs_python else ""
    return f"{blank_lines}# %%{magic} {arguments}\n{inner}"


def _note_written(arguments: str, body: str, written: dict[str, str]) -> None:
    words = arguments.split()
    names = [word for word in words if not word.startswith("-")]
    path = posixpath.normpath(" ".join(names).strip("\"'"))
    if path.startswith(("/", "..")):
        path = posixpath.basename(path)
    if is_source(path):
        appends = "-a" in words or "--append" in words
        written[path] = written.get(path, "") + body if appends else body


def _transformed(cell: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return str(TransformerManager().transform_cell(cell))
    except Exception:
        return re.sub(r"\A\s*\n", "", cell)  # IPython has no class for errors. Python will name the faulty line.


@functools.cache
def _line_magics() -> set[str]:
    from IPython.core import alias, magics

    classes = [getattr(magics, name) for name in dir(magics) if name.endswith("Magics")]
    names = {name for class_ in classes for name in (class_.magics or {}).get("line", ())}
    return names | {name for name, _ in alias.default_aliases()}


# Texts
#
# The code in a text keeps its line numbers, and is taken for the language that it looks like.

_SEARCHED = 20_000  # This many characters tell the language.
_KEYWORDS = "import|from|class|package|using|public|namespace|template|struct|int|void|else|try|pass|return"
_SIGN_OF_CODE = rf"^(\s|({_KEYWORDS})\b)|[=;{{}}#@*\[\]\"]|//|\w\(|^\W+$"


@record
class TypedCode:
    name: str
    text: str
    marks: int  # So many patterns speak for each of the languages.
    languages: list[Language]  # If there are several, nothing tells them apart.
    has_lost_prose: bool

    @property
    def is_likely_code(self) -> bool:
        return self.marks >= 2

    def read_as(self, language: Language) -> SourceFile:
        return SourceFile(self.name, self.text.encode(), language.suffixes[0])


def typed_code(file: SourceFile) -> TypedCode:
    text = file_text(file.data)
    if kind_of(file.name) is FileKind.WEB_PAGE:
        text = _text_of_page(text)
    lines = text.split("\n")
    kept = _fenced(lines) or _between_prose(lines)
    code = textwrap.dedent("\n".join(line if index in kept else "" for index, line in enumerate(lines)))
    marks = [(_marks_of(language, code), language) for language in languages().values()]
    most = max(count for count, _ in marks)
    likeliest = [language for count, language in marks if count == most]
    return TypedCode(file.name, code, most, likeliest, has_lost_prose=code.split() != text.split())


def _marks_of(language: Language, code: str) -> int:
    lines = [line[:300] for line in code[:_SEARCHED].split("\n") if line.strip()]
    return sum(any(re.search(pattern, line) for line in lines) for pattern in language.marks)


def _fenced(lines: list[str]) -> set[int]:
    """The indices of the lines within Markdown's fences."""
    fences = [index for index, line in enumerate(lines) if line.lstrip().startswith("```")]
    return {index for start, end in zip(fences[::2], fences[1::2], strict=False) for index in range(start + 1, end)}


def _between_prose(lines: list[str]) -> range:
    """A greeting may stand before the code, and a farewell after it."""

    def is_prose(line: str) -> bool:
        return not line.strip() or not re.search(_SIGN_OF_CODE, line)

    before = len(list(takewhile(is_prose, lines)))
    after = len(list(takewhile(is_prose, reversed(lines))))
    return range(before, len(lines) - after)


# Web pages
#
# An LMS's editor saves what a student types as HTML.

_BLOCKS = frozenset({"p", "div", "pre", "li", "tr", "blockquote", "h2", "h3", "h4"})
_NOT_TYPED = frozenset({"title", "h1", "style", "script"})  # Canvas puts the assignment's title in the first two.
# An editor's indent button sets one of these, by 30 or 40 pixels a step.
_INDENT = r"(?:padding|margin)-(?:left|inline-start)\s*:\s*(\d{1,4})(?:\.\d+)?px"
_PIXELS_PER_SPACE = 10
_MOST_SPACES = 200


def _text_of_page(html: str) -> str:
    """If some of it is preformatted, as a code sample is, then only that."""
    reader = _PageReader()
    try:
        reader.feed(f"{html}<p>")  # This ends the last text. `close` would take minutes over many unfinished tags.
    except AssertionError:  # This is how the library's parser rejects a declaration that it does not know.
        return ""
    text = "".join(reader.preformatted)
    if not text.strip():
        text = "".join(reader.rest)
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    return textwrap.dedent(text).strip("\n") + "\n"


class _PageReader(HTMLParser):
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
