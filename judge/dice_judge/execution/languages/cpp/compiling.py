"""Runs g++, and runs it again for code that only older, newer or laxer compilers accept."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ... import sanitizers
from ...build import Build, ToolRun
from ...language import Launch, file_beside
from ...source.recognising import Source
from ...source.rewriting import rewrite, with_int_main, without_line_directives
from .dialect import Dialect, dialect_of
from .errors import rejection
from .headers import Headers
from .includes import include_flags
from .units import ARCHIVE, Units
from .writing import adapter

_STANDARD = "-std=gnu++17"
# In DWARF 5, older versions of addr2line name the wrong file, or none.
_FLAGS = [_STANDARD, "-O2", "-gdwarf-4", "-g1", "-fPIC", "-w", "-fvisibility=hidden", "-DONLINE_JUDGE", "-pipe"]
_MAX_ATTEMPTS = 4
_LINKER_FAILED = "collect2: "

# Each of these two has the words of g++, and then those of clang.
_CLASHES = (
    r"reference to '(\w+)' is ambiguous|\b(\w+)(?:\s*\[\d*\])*' redeclared as different|'::(main)' must return"
    r"|redefinition of '(\w+)' as different|'(main)' must return"
)
_UNDECLARED = (
    r"not (been )?declared|does not name a (template )?type|not a member of 'std'|incomplete type"
    r"|undeclared identifier|no template named|unknown type name|in namespace 'std'|undefined template"
)
_CPP_20 = r"\b(ranges|views|concept|consteval|span|ssize|erase_if|popcount|contains|(starts|ends)_with)\b|<=>"

# Shift JIS and GBK have characters whose second byte is that of a backslash. Such a file is read as cp1252, where
# the first byte becomes one of these characters.
LEAD_BYTE = f"[{bytes(range(0x81, 0xFF)).decode('cp1252', 'replace')}]"


@dataclass(frozen=True)
class _Attempt:
    source: Source
    permissive: bool = False
    with_whole_library: bool = False  # Every header is included, and `using namespace std` is added.
    as_cpp_20: bool = False


def compile_library(build: Build) -> Launch:
    driver = _prebuilt_driver(build)
    build.write("adapter.cpp", adapter(build))
    flags = ["-shared", "-o", "submission.so", "adapter.cpp"]
    if sys.platform == "linux":
        flags.append("-Wl,--no-undefined,-Bsymbolic-functions,--dynamic-list-cpp-new,-z,relro,-z,now")
        if build.is_sanitized and dialect_of(build).is_clang:  # clang links the sanitizers into the driver alone.
            flags.append("-Wl,--unresolved-symbols=ignore-all")
    output = _link(build, build.source, flags, _quick_linker(build))
    return Launch([str(driver / "driver"), str(build.folder / "submission.so")], [driver], compiler_output=output)


def compile_program(build: Build) -> Launch:
    build.write("empty.cpp", "")
    flags = ["-pthread", "-o", "program", "empty.cpp", *(sanitizers.FIXED_ADDRESS if build.is_sanitized else ())]
    output = _link(build, with_int_main(build.source), flags)
    return Launch([build.made_executable("program")], compiler_output=output)


def _link(build: Build, main: Source, flags: list[str], quick_flags: Sequence[str] = ()) -> str:
    """What the compiler printed. The quick flags choose another linker, whose failure is never the last word."""
    build.tree.lay_out(build.sources)
    dialect = dialect_of(build)
    shared_flags = [*_code_flags(build, dialect), *dialect.flags, *include_flags(build)]

    def compile_file(attempt: _Attempt, own_flags: list[str]) -> tuple[_Attempt, ToolRun]:
        for _ in range(_MAX_ATTEMPTS):
            run = _run_compiler(build, dialect, attempt, [*shared_flags, *own_flags])
            if run.succeeded or (next_attempt := _next_attempt(build, attempt, run.output)) == attempt:
                break
            attempt = next_attempt
        return attempt, run

    def compile_unit(unit: Source, own_flags: list[str]) -> ToolRun:
        build.write("empty.cpp", "")
        return compile_file(_first_attempt(unit), [*own_flags, "empty.cpp"])[1]

    units = Units(build, compile_unit)
    attempt, run = compile_file(_first_attempt(main), [*flags, *quick_flags])
    if quick_flags and not run.succeeded and _LINKER_FAILED in run.output:
        attempt, run = compile_file(attempt, flags)
    while not run.succeeded and units.add_for(run.output):
        attempt, run = compile_file(attempt, [*flags, ARCHIVE])
    if not run.succeeded:
        raise rejection(build, units.cause_of(run.output))
    return run.output


def _quick_linker(build: Build) -> list[str]:
    """gold takes a third of the time. It would bind a submission's own `operator new`, and so mix two heaps."""
    is_plain = not build.helpers and not build.source.has(r"\boperator\s+(new|delete)\b")
    return ["-fuse-ld=gold"] if is_plain and dialect_of(build).has_gold else []


def _code_flags(build: Build, dialect: Dialect) -> list[str]:
    flags = [*_FLAGS, dialect.index_checks]
    return sanitizers.added_to(flags, build) if build.is_sanitized else flags


def _first_attempt(source: Source) -> _Attempt:
    return _Attempt(_without_false_backslashes(without_line_directives(source)))


def _without_false_backslashes(source: Source) -> Source:
    """At the end of a comment, half of a character would make the next line part of the comment."""
    false_backslash = re.compile(rf"(?<={LEAD_BYTE})\\(?=[ \t]*$)")
    lines = [false_backslash.sub("?", line) if "//" in line else line for line in source.text.split("\n")]
    return replace(source, text="\n".join(lines))


def _run_compiler(build: Build, dialect: Dialect, attempt: _Attempt, flags: list[str]) -> ToolRun:
    """The student's file is included from where it lies among the others, before the file that `flags` names."""
    source = attempt.source
    path = build.tree.path_of(source)
    assert path
    headers = Headers(build, dialect, _code_flags(build, dialect))
    header_flags, readable = headers.for_file(source, attempt.with_whole_library)
    flags += header_flags
    if attempt.with_whole_library:
        build.write("std.h", "using namespace std;\n")
        flags += ["-include", "std.h"]
    if attempt.permissive:
        flags.append("-fms-extensions" if dialect.is_clang else "-fpermissive")
    if attempt.as_cpp_20:
        flags.append("-std=gnu++20")
    flags += ["-include", build.tree.write(path, source, "\n")]
    return build.run_tool([*build.toolchain.programs, *flags], readable)


def _next_attempt(build: Build, attempt: _Attempt, output: str) -> _Attempt:
    """Another way to compile the file, or the same again if the errors suggest none."""
    clashes = {"".join(groups) for groups in re.findall(_CLASHES, output)}
    clashes -= {build.signature.target.class_name, build.signature.target.name}
    if clashes:
        attempt = replace(attempt, source=_renamed(attempt.source, clashes))
    if "a type specifier is required" in output:  # This is clang, which wants one even for `main`.
        attempt = replace(attempt, source=rewrite(attempt.source, r"^main(?=\s*\()", "int main"))
    if "extra qualification" in output:
        attempt = replace(attempt, permissive=True)
    if re.search(_UNDECLARED, output):
        attempt = replace(attempt, with_whole_library=True)
    if re.search(_CPP_20, attempt.source.code) and re.search(_CPP_20, output):
        attempt = replace(attempt, as_cpp_20=True)
    return attempt


def _renamed(source: Source, globals_: set[str]) -> Source:
    """Rename globals that are named like something in the library, such as y1, next or size."""
    names = "|".join(sorted(globals_))
    not_a_member = rf"(?<![.\w<])(?<!->)(?<!std::)({names})\b"
    not_a_header = rf"(?<=<)({names})\b(?![>.])"
    return rewrite(source, f"{not_a_member}|{not_a_header}", lambda match: match[0] + "_")


def _prebuilt_driver(build: Build) -> Path:
    files = {name: file_beside(__file__, name) for name in ("driver.cpp", "globals.hpp")}
    flags = [_STANDARD, "-O2", "-rdynamic", "-pthread", "driver.cpp", "-ldl", "-o", "driver"]
    command = [*build.toolchain.programs, *flags]
    if build.is_sanitized:
        command += [*sanitizers.CHECKS, *sanitizers.FIXED_ADDRESS, "-DSANITIZED"]
    return build.prebuilt("cpp-driver", files, command, executable="driver")
