"""What kind of file this is, by its name and its first bytes. Which endings are source code is for the languages."""

from __future__ import annotations

import re
from enum import Enum
from pathlib import PurePath

START_BYTES = 8  # This many of a file's first bytes are enough to tell its kind.


class FileKind(Enum):
    """Each value completes the sentence "This is ..."."""

    ZIP = "a Word document or a zip archive"  # Today's Word documents and workbooks are zips inside.
    TAR = "a tar archive"
    GZIP = "a gzip archive"
    RAR = "a RAR archive"
    SEVEN_ZIP = "a 7-Zip archive"
    NOTEBOOK = "a Jupyter notebook"
    TEXT = "a text file"
    WEB_PAGE = "a web page"
    PDF = "a PDF document"
    RICH_TEXT = "a rich text (RTF) document"
    OFFICE = "a Word document"  # An old workbook starts as an old Word document does.
    JAVA_CLASS = "a compiled Java class"
    PROGRAM = "a compiled program"
    PICTURE = "a picture"


OPENED_ARCHIVES = frozenset({FileKind.ZIP, FileKind.TAR})
ARCHIVES = OPENED_ARCHIVES | {FileKind.GZIP, FileKind.RAR, FileKind.SEVEN_ZIP}
DOCUMENTS = frozenset({FileKind.NOTEBOOK, FileKind.PDF, FileKind.OFFICE})
TEXTS = frozenset({FileKind.TEXT, FileKind.WEB_PAGE})

_STARTS = {
    b"PK\x03\x04": FileKind.ZIP,
    b"\x1f\x8b": FileKind.GZIP,
    b"Rar!": FileKind.RAR,
    b"7z\xbc\xaf": FileKind.SEVEN_ZIP,
    b"%PDF-": FileKind.PDF,
    b"{\\rtf": FileKind.RICH_TEXT,
    b"\xd0\xcf\x11\xe0": FileKind.OFFICE,
    b"\xca\xfe\xba\xbe": FileKind.JAVA_CLASS,
    b"\x7fELF": FileKind.PROGRAM,
    b"\xcf\xfa\xed\xfe": FileKind.PROGRAM,
    b"MZ\x90": FileKind.PROGRAM,
    b"\x89PNG": FileKind.PICTURE,
    b"\xff\xd8\xff": FileKind.PICTURE,
}
_ENDINGS = {
    ".zip": FileKind.ZIP,
    ".tar": FileKind.TAR,
    ".tgz": FileKind.TAR,
    ".gz": FileKind.GZIP,
    ".rar": FileKind.RAR,
    ".7z": FileKind.SEVEN_ZIP,
    ".ipynb": FileKind.NOTEBOOK,
    ".txt": FileKind.TEXT,
    ".html": FileKind.WEB_PAGE,
    ".htm": FileKind.WEB_PAGE,
    ".pdf": FileKind.PDF,
    ".doc": FileKind.OFFICE,
    ".docx": FileKind.OFFICE,
}
# Canvas calls a second a.tar.gz `a.tar-1.gz`, and a browser calls it `a.tar (1).gz`.
_TAR_GZ = re.compile(r"\.tar(-\d+| ?\(\d+\))?\.gz$", re.IGNORECASE)


def kind_of(name: str = "", start: bytes = b"") -> FileKind | None:
    """The first bytes count before the name, since people rename files. Source code has no kind."""
    for known_start, kind in _STARTS.items():
        if start.startswith(known_start):
            return kind
    if _TAR_GZ.search(name):
        return FileKind.TAR
    _, dot, ending = name.lower().rpartition(".")
    return _ENDINGS.get(dot + ending)


def stem_of(name: str) -> str:
    """The name without its ending, of which `.tar.gz` is one."""
    if tar_gz := _TAR_GZ.search(name):
        return name[: tar_gz.start()]
    return PurePath(name).stem
