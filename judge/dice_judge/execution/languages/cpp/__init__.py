"""C++ with g++. A submission becomes a shared library, so its `main` and its globals cannot meet the driver's."""

from __future__ import annotations

import os
import re
import shutil
from glob import escape, glob
from pathlib import Path

from ...build import Build
from ...language import Language
from ...replies import Fault
from ...source.recognising import QUOTED
from ...toolchain import Toolchain, installation
from .compiling import LEAD_BYTE, compile_library
from .writing import call, stub

# A backslash at the end of a line continues a comment, unless it is half of a character.
_COMMENT = rf"(?P<comment>//(?:(?<!{LEAD_BYTE})\\\n|[^\n])*|/\*.*?(?:\*/|\Z))"
_NUMBER = r"(?P<code>\b\d[\w']*)"  # Its digit separators are no quotes.
_RAW_STRING = r'\b(?:u8|[uUL])?R"([^\s()\\]{0,16})\(.*?(?:\)\3"|\Z)'


def _find() -> Toolchain | None:
    for folder in os.get_exec_path():
        found = shutil.which("g++", path=folder)
        if found and Path(found).resolve().name != "ccache":
            return _toolchain_around(Path(found).resolve())
    return None


def _toolchain_around(compiler: Path) -> Toolchain:
    prefix = compiler.parents[1]
    sysroots = glob(f"{escape(str(prefix))}/*-linux-*")
    paths = (*installation(compiler), str(compiler.parent), str(prefix / "include"), *sysroots)
    return Toolchain((str(compiler),), paths, {"LC_ALL": "C"})


def _clarify(build: Build, fault: Fault) -> Fault:
    """The driver reports addresses in the library. This turns them into lines."""
    addr2line = shutil.which("addr2line", path=os.defpath)
    if not fault.lines or not addr2line:
        return Fault(fault.text)
    run = build.run_tool([addr2line, "-i", "-e", "submission.so", *map(hex, fault.lines)])
    lines = re.findall(r"submission\.cpp:([1-9]\d{0,8})", run.output)
    return Fault(fault.text, tuple(map(int, lines)))


LANGUAGE = Language(
    name="cpp",
    title="C++",
    suffixes=(".cpp", ".cc", ".cxx", ".c++", ".hpp", ".h"),
    install="install g++ 9 or later (apt install g++, or xcode-select --install)",
    syntax="|".join((_COMMENT, _NUMBER, _RAW_STRING, QUOTED)),
    find=_find,
    compile=compile_library,
    stub=stub,
    call=call,
    clarify=_clarify,
    forks=True,
)
