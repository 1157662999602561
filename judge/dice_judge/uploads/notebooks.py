"""The code in a Jupyter notebook (nbformat 4), as one Python file with a comment before each cell.

IPython itself turns its syntax into calls of `get_ipython()`, which the sandbox answers in `python/kernel.py`.
"""

from __future__ import annotations

import ast
import functools
import json
import posixpath
import re
from typing import Any

from ..decoding import file_text
from ..execution.languages import is_source
from ..execution.source import MAX_BYTES
from ..model import SourceFile
from ..text import clip
from .entries import Unreadable

MAX_NOTEBOOK_BYTES = 16 * 2**20  # Most of a notebook is its cells' output.
MAX_MAGIC_WORK = 2_000_000  # IPython reads a cell again for each magic in it. This bounds the characters so read.
_MARKER = "# ---- code cell "
_CELL_MAGIC = "get_ipython().run_cell_magic"
_MAGICS_AROUND_PYTHON = ("time", "capture", "prun")
_DEEPEST_MAGIC = 3  # These may stand one above the other, as in `%%capture` and then `%%time`.
_MAGICS_THAT_WRITE = ("writefile", "file")
_MAY_BE_MAGIC = r"(?m)(?:^|=)[ \t]*[%!?/,;]|\?[ \t]*$"
_MAY_BE_BARE_MAGIC = r"(\w+)(?: +(?![-+*/%|&]*=|,).*)?"  # On a cell's only line, a magic needs no `%`.


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def notebook_code(name: str, data: bytes) -> list[SourceFile]:
    """The notebook's own code, and then the source files that its cells write."""
    cells = _cells_in(data)
    if sum(map(len, cells)) > MAX_BYTES:
        raise Unreadable(f"has more code than the limit of {MAX_BYTES // 2**20} MiB")
    if sum(len(cell) * len(re.findall(_MAY_BE_MAGIC, cell)) for cell in cells) > MAX_MAGIC_WORK:
        raise Unreadable("has too many magics and shell commands in long cells; remove some, or split those cells")
    written: dict[str, str] = {}
    text = "".join(f"{_MARKER}{number}\n{_python_in(cell, written)}\n" for number, cell in enumerate(cells, 1))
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
        if lines[above].startswith(_MARKER):
            return f"code cell {lines[above].removeprefix(_MARKER)}, line {number - 1 - above}"
    return f"line {number}"


def _language_of(metadata: Any) -> str:
    name = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name")
    return str(name or "python").lower()


def _python_in(cell: str, written: dict[str, str], depth: int = 0) -> str:
    """Its lines keep their numbers. What it writes to a source file goes into `written`."""
    bare = re.fullmatch(_MAY_BE_BARE_MAGIC, cell.strip())
    python = _transformed(f"%{bare[0]}" if bare and bare[1] in _line_magics() else cell)
    if python.strip() == cell.strip():
        return cell
    blank_lines = "\n" * cell.removesuffix(cell.lstrip()).count("\n")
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
        return cell  # IPython has no class for its errors. Python will name the line that it cannot read.


@functools.cache
def _line_magics() -> set[str]:
    from IPython.core import alias, magics

    classes = [getattr(magics, name) for name in dir(magics) if name.endswith("Magics")]
    names = {name for class_ in classes for name in (class_.magics or {}).get("line", ())}
    return names | {name for name, _ in alias.default_aliases()}
