"""How a file finds its headers: the library's, precompiled where that can be done, and the student's own.

On macOS `g++` is clang with libc++, which takes other flags and lacks <bits/stdc++.h>.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ....files import write_atomic
from ....model import JudgeError
from ....records import record
from ...building.build import Build
from ...reading.source import Source

# These are the headers of C++17 that a solution may expect of <bits/stdc++.h>.
_HEADERS = """
    algorithm any array atomic bitset cassert cctype cerrno cfenv cfloat charconv chrono cinttypes climits clocale cmath
    complex csetjmp csignal cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype deque exception
    forward_list fstream functional future initializer_list iomanip iostream iterator limits list locale map memory
    mutex numeric optional queue random ratio regex set sstream stack stdexcept string string_view thread tuple
    type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector
"""
_HEADERS_OF_CPP_20 = "bit compare concepts numbers ranges span"

_EVERY_HEADER = "bits/stdc++.h"
_INCLUDES_EVERYTHING = r"[ \t]*#[ \t]*include[ \t]*<bits/stdc\+\+\.h>"
# Even precompiled, <filesystem> and <future> cost a quarter of the compiling, since g++ instantiates their templates
# each time. Their guards keep them out, unless a file has one of the names that they declare.
_COSTLY_GUARDS = ("_GLIBCXX_FILESYSTEM", "_GLIBCXX_FUTURE")
_COSTLY_NAMES = "filesystem|future|promise|packaged_task|async|launch"
_USUAL_HEADER = "dice_judge_usual.h"
_USUAL_NAMES = ("algorithm", "iostream", "string", "vector")
_PLAIN_INCLUDES = r"(\s*#\s*include\s*<[\w./]+>)*\s*"
_SEARCHED = 5000  # The includes with which a file opens are sought in this many characters.

_ALIASES = ".aliases"
_QUOTED_INCLUDE = r'^[ \t]*#[ \t]*include[ \t]*"([^"\n\0]{1,200})"'


@record
class Dialect:
    is_clang: bool
    libcxx_version: int | None  # This is None with GNU's library.
    has_gold: bool  # g++ can use this quicker linker.

    @property
    def index_checks(self) -> str:
        """This flag turns an index out of range into an error with a line, instead of an answer that rests on luck."""
        if self.libcxx_version is None:
            return "-D_GLIBCXX_ASSERTIONS"
        if self.libcxx_version < 180_000:
            return "-D_LIBCPP_ENABLE_ASSERTIONS=1"
        return "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE"

    @property
    def flags(self) -> list[str]:
        """For compiling any file of a submission. They also allow its library to be unloaded."""
        if self.is_clang:
            return ["-Wno-narrowing", "-Wno-register", "-fconstexpr-steps=33554432"]
        return ["-Wno-narrowing", "-fno-gnu-unique", "-fmax-errors=20"]

    def every_header(self, with_costly: bool) -> str:
        """The text of the judge's own <bits/stdc++.h>."""
        if self.libcxx_version is not None:
            return f"{_includes(_HEADERS)}#if __cplusplus > 201703L\n{_includes(_HEADERS_OF_CPP_20)}#endif\n"
        text = "#include_next <bits/stdc++.h>\n"
        for guard in () if with_costly else _COSTLY_GUARDS:
            text = f'#pragma push_macro("{guard}")\n#define {guard} 1\n{text}#pragma pop_macro("{guard}")\n'
        return text


def _includes(names: str) -> str:
    return "".join(f"#include <{name}>\n" for name in names.split())


def dialect_of(build: Build) -> Dialect:
    files = {"probe.cpp": "#include <cstddef>\n"}
    folder = build.prebuilt("cpp-macros", files, [*build.toolchain.programs, "-E", "-dM", *files, "-o", "macros"])
    macros = (folder / "macros").read_text("utf-8")
    version = re.search(r"#define _LIBCPP_VERSION (\d+)", macros)
    is_clang = "#define __clang__ " in macros
    gold = Path(build.toolchain.programs[0]).with_name("ld.gold")
    return Dialect(is_clang, int(version[1]) if version else None, not is_clang and gold.exists())


@record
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
        text = self.dialect.every_header(with_costly=any(file.has(_COSTLY_NAMES) for file in self.build.sources))
        if precompiled := self._precompiled(_EVERY_HEADER, text):
            return precompiled
        folder = self.build.scratch / "headers"
        write_atomic(folder / _EVERY_HEADER, text)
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


def include_flags(build: Build) -> list[str]:
    """The system's headers come first, so that no file of the student's can take the place of one."""
    if not build.helpers:
        return []
    folders = [*build.tree.folders_and_above, str(_write_aliases(build))]
    return [word for folder in folders for word in ("-idirafter", folder)]


def _write_aliases(build: Build) -> Path:
    """Windows and macOS ignore a name's case, and an upload form may drop its folders."""
    aliases = build.tree.root / _ALIASES
    start = aliases / "a" / "b"  # An include may climb two folders from here.
    start.mkdir(parents=True, exist_ok=True)
    paths = filter(None, map(build.tree.path_of, reversed(build.sources)))
    paths_by_name = {path.name.lower(): path for path in paths}
    for source in build.sources:
        for name in re.findall(_QUOTED_INCLUDE, source.text, re.MULTILINE)[:100]:
            meant = paths_by_name.get(re.split(r"[/\\]", name)[-1].lower())
            alias = Path(os.path.normpath(start / name))
            if meant and alias.is_relative_to(aliases):
                with suppress(OSError):
                    alias.parent.mkdir(parents=True, exist_ok=True)
                    alias.write_text(f'#include "{meant}"\n', "utf-8")
    return start
