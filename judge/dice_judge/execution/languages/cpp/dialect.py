"""What `g++` really is. On macOS it is clang with libc++, which takes other flags and lacks <bits/stdc++.h>."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from ...build import Build

# These are the headers of C++17 that a solution may expect of <bits/stdc++.h>.
_HEADERS = """
    algorithm any array atomic bitset cassert cctype cerrno cfenv cfloat charconv chrono cinttypes climits clocale cmath
    complex csetjmp csignal cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype deque exception
    forward_list fstream functional future initializer_list iomanip iostream iterator limits list locale map memory
    mutex numeric optional queue random ratio regex set sstream stack stdexcept string string_view thread tuple
    type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector
"""
_HEADERS_OF_CPP_20 = "bit compare concepts numbers ranges span"


@dataclass(frozen=True)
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

    @property
    def every_header(self) -> str:
        """The text of the judge's own <bits/stdc++.h>."""
        if self.libcxx_version is None:
            return "#include_next <bits/stdc++.h>\n"
        return f"{_includes(_HEADERS)}#if __cplusplus > 201703L\n{_includes(_HEADERS_OF_CPP_20)}#endif\n"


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
