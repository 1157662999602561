"""Precompiled headers, which take most of the time out of compiling a short file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ....files import write_atomic
from ....model import JudgeError
from ...build import Build
from ...source.recognising import Source
from .dialect import Dialect

_EVERY_HEADER = "bits/stdc++.h"
_INCLUDES_EVERYTHING = r"[ \t]*#[ \t]*include[ \t]*<bits/stdc\+\+\.h>"
_USUAL_HEADER = "dice_judge_usual.h"
_USUAL_NAMES = ("algorithm", "iostream", "string", "vector")
_PLAIN_INCLUDES = r"(\s*#\s*include\s*<[\w./]+>)*\s*"
_SEARCHED = 5000  # The includes with which a file opens are sought in this many characters.


@dataclass(frozen=True)
class Headers:
    build: Build
    dialect: Dialect
    code_flags: Sequence[str]  # A precompiled header serves only where these are the same.

    def for_file(self, source: Source, with_whole_library: bool) -> tuple[list[str], list[Path]]:
        """The compiler's flags, and the folders that it must then read. g++ uses such a header only if it is first."""
        opening = source.code[:_SEARCHED]
        if with_whole_library or any(file.has("^" + _INCLUDES_EVERYTHING) for file in self.build.sources):
            folder = self._folder_of_every_header()
            comes_first = with_whole_library or re.match(_PLAIN_INCLUDES + _INCLUDES_EVERYTHING, opening)
            return [f"-I{folder}", *(["-include", _EVERY_HEADER] if comes_first else [])], [folder]
        if usual := self._folder_of_usual_headers(opening):
            return ["-include", str(usual / _USUAL_HEADER)], [usual]
        return [], []

    def _folder_of_every_header(self) -> Path:
        if precompiled := self._precompiled(_EVERY_HEADER, self.dialect.every_header):
            return precompiled
        folder = self.build.scratch / "headers"
        write_atomic(folder / _EVERY_HEADER, self.dialect.every_header)
        return folder

    def _folder_of_usual_headers(self, opening: str) -> Path | None:
        """It has just those that the file includes before anything else, so the file means what it would without."""
        includes = re.match(_PLAIN_INCLUDES, opening)
        text = "".join(f"#include <{name}>\n" for name in _USUAL_NAMES if includes and f"<{name}>" in includes[0])
        return self._precompiled(_USUAL_HEADER, text) if text else None

    def _precompiled(self, header: str, text: str) -> Path | None:
        """g++ needs the header itself beside the precompiled one, for when it is included a second time."""
        if not self.dialect.is_clang:  # clang's precompiled headers cannot be moved into the cache.
            flags = [*self.code_flags, "-x", "c++-header", "-o", f"{header}.gch", header]
            with suppress(JudgeError):  # Without it, compiling only takes longer.
                return self.build.prebuilt("cpp-header", {header: text}, [*self.build.toolchain.programs, *flags])
        return None
