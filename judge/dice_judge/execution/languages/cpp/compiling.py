"""Runs g++, and runs it again for code that only older, newer or laxer compilers accept."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ....model import CompileError, Fault
from ....problem.signatures.signature import Signature
from ....records import record
from ...building import garbage, sanitizers
from ...building.build import Build, ToolRun
from ...building.compile_errors import GCC_ERROR, MISSING_LIBRARY, Hints, compiler_error, errors_in, linker_error
from ...building.form_errors import Flaw, form_error
from ...language import Launch, file_beside
from ...reading.outline import as_offered
from ...reading.source import Source, ending_of, rewrite, with_int_main, without_line_directives
from .headers import Dialect, Headers, dialect_of, include_flags
from .writing import adapters, stub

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

# The file may include itself, and then ends more than once.
_THEN_THE_ADAPTER = '\n#if !__INCLUDE_LEVEL__\n#line 1 "adapter"\n#include "{}"\n#endif\n'
_THREADS = r"\b(j?thread|async|pthread_create)\b"
_ADDRESS_OF_ELEMENT = r"(?:[-+(,=?:{]|\breturn|#\s*define\s+\w+(?:\(.{0,80}\))?\s)\s{0,80}&[\s(]{0,80}\w[\w.>-]{0,80}\["

UNITS = (".cpp", ".cc", ".cxx", ".c++")
HEADERS = (".hpp", ".h", ".hh", ".hxx", ".tpp", ".inl")
_MOST_UNITS = 20
ARCHIVE = "units.a"
# The first has the words of GNU's linker, and the second those of Apple's.
_UNDEFINED = r"undefined reference to [`'](.*)'|^ +\"(.*)\", referenced from"

_MENTION = r"^(?:[ \w]* from |\S*ld: )?(?P<file>[^:\n]+):(?P<line>\d+)(?P<text>)"
_GNU_MIN_MAX = r"[\w\])] ?[<>]\?=? ?[\w(-]"
_GNU_ADVICE = "The operators `>?=`, `<?=`, `>?` and `<?` were removed in g++ 4.3. For `a >?= b` write `a = max(a, b)`."
_SPELLING = "Check the spelling, and that it is declared before this line."
_HINTS: Hints = {
    "No such file or directory|file not found|Permission denied": MISSING_LIBRARY,
    "not declared|does not name a type|undeclared identifier|unknown type name": _SPELLING,
}
# An error in the adapter shows what the submission lacks. The words of g++ come first, and then those of clang.
_FLAWS = {
    "'{name}' .*(does not name a type|has not been declared)|no type named '{name}'": Flaw.NO_CLASS,
    r"{name}::{name}\(|abstract class|constructor (of|for init)": Flaw.NO_CONSTRUCTOR,
    "is (private|protected) within|is a (private|protected) member": Flaw.PRIVATE_METHOD,
    "no member named": Flaw.NO_METHOD,
}


@record
class _Attempt:
    source: Source
    ending: str  # This text follows the student's.
    permissive: bool = False
    with_whole_library: bool = False  # Every header is included, and `using namespace std` is added.
    as_cpp_20: bool = False


def compile_library(build: Build, signature: Signature) -> Launch:
    driver = _prebuilt_driver(build)
    flags = ["-shared", "-o", "submission.so"]
    if sys.platform == "linux":
        flags.append("-Wl,--no-undefined,-Bsymbolic-functions,--dynamic-list-cpp-new,-z,relro,-z,now")
        if build.is_sanitized and dialect_of(build).is_clang:  # clang links the sanitizers into the driver alone.
            flags.append("-Wl,--unresolved-symbols=ignore-all")
    errors = []
    for adapter in adapters(build, signature):
        ending = _THEN_THE_ADAPTER.format(build.write("adapter.cpp", adapter))
        succeeded, output = _link(build, _first_attempt(build.source, ending), flags, _quick_linker(build))
        if succeeded:
            command = [str(driver / "driver"), str(build.folder / "submission.so")]
            has_threads = any(source.has(_THREADS) for source in build.sources)
            return Launch(command, [driver], {"DICE_JUDGE_THREADS": "1"} if has_threads else {}, compiler_output=output)
        first = re.search(GCC_ERROR, output, re.MULTILINE)
        # The library may refuse what the adapter asks of it, as for a tuple of another length.
        is_only_adapter = "\nadapter:" in output and not errors_in(output, _MENTION, build.tree)
        if not first or not (first["file"] == "adapter" or is_only_adapter):
            raise _rejection(build, output)
        errors.append(first["text"])
    raise _error_in_adapter(build, signature, errors[0])


def compile_program(build: Build) -> Launch:
    flags = ["-pthread", "-o", "program", *(sanitizers.FIXED_ADDRESS if build.is_sanitized else ())]
    # A program that need not load the library starts in half the time, and with gold it links no slower.
    gold = [] if build.is_sanitized else _quick_linker(build)
    quick_flags = [*gold, "-static-libstdc++", "-static-libgcc"] if gold else []

    def link() -> str:
        succeeded, output = _link(build, _first_attempt(with_int_main(build.source)), flags, quick_flags)
        if not succeeded:
            raise _rejection(build, output)
        return output

    output = build.make(link)  # A checker with testlib.h takes several seconds.
    return Launch([build.made_executable("program")], compiler_output=output)


def _link(build: Build, main: _Attempt, flags: list[str], quick_flags: Sequence[str] = ()) -> ToolRun:
    """The quick flags choose another linker, whose failure is never the last word."""
    build.tree.lay_out(build.sources)
    dialect = dialect_of(build)
    flags = [*flags, *garbage.linker_flags(build, ".cpp"), *filter(_is_for_the_linker, build.toolchain.flags)]
    headers = Headers(build, dialect, _code_flags(build, dialect))
    shared_flags = [*headers.code_flags, *dialect.flags, *include_flags(build)]

    def compile_file(attempt: _Attempt, own_flags: list[str]) -> tuple[_Attempt, ToolRun]:
        for _ in range(_MAX_ATTEMPTS):
            run = _run_compiler(build, headers, attempt, [*shared_flags, *own_flags])
            if run.succeeded or (next_attempt := _next_attempt(build, attempt, run.output)) == attempt:
                break
            attempt = next_attempt
        return attempt, run

    def compile_unit(unit: Source, own_flags: list[str]) -> ToolRun:
        return compile_file(_first_attempt(unit), own_flags)[1]

    units = Units(build, compile_unit)
    attempt, run = compile_file(main, [*flags, *quick_flags])
    if quick_flags and not run.succeeded and _LINKER_FAILED in run.output:
        attempt, run = compile_file(attempt, flags)
    while not run.succeeded and units.add_for(run.output):
        attempt, run = compile_file(attempt, [*flags, ARCHIVE])
    return run if run.succeeded else ToolRun(False, units.cause_of(run.output))


def _quick_linker(build: Build) -> list[str]:
    """gold takes a third of the time. It would bind a submission's own `operator new`, and so mix two heaps."""
    is_plain = not build.helpers and not build.source.has(r"\boperator\s+(new|delete)\b")
    return ["-fuse-ld=gold"] if is_plain and dialect_of(build).has_gold else []


def _code_flags(build: Build, dialect: Dialect) -> list[str]:
    flags = [*_FLAGS, *garbage.compiler_flags(build)]
    if not any(map(_points_at_elements, build.sources)):
        flags.append(dialect.index_checks)
    flags += [flag for flag in build.toolchain.flags if not _is_for_the_linker(flag)]
    return sanitizers.added_to(flags) if build.is_sanitized else flags


def _is_for_the_linker(flag: str) -> bool:
    """With such a flag, g++ would try to link a precompiled header."""
    return flag.startswith(("-l", "-L", "-Wl,"))


def _points_at_elements(source: Source) -> bool:
    """`&v[n]` is a common way to write the end of a vector, which the library's index checks would refuse."""
    code = re.sub(r"\b[fs]?scanf\s*\([^;]{0,500}", "", source.code)  # There the element is written to.
    return bool(re.search(_ADDRESS_OF_ELEMENT, code))


def _first_attempt(source: Source, ending: str = "") -> _Attempt:
    return _Attempt(_without_false_backslashes(without_line_directives(source)), ending)


def _without_false_backslashes(source: Source) -> Source:
    """At the end of a comment, half of a character would make the next line part of the comment."""
    false_backslash = re.compile(rf"(?<={LEAD_BYTE})\\(?=[ \t]*$)")
    lines = [false_backslash.sub("?", line) if "//" in line else line for line in source.text.split("\n")]
    return replace(source, text="\n".join(lines))


def _run_compiler(build: Build, headers: Headers, attempt: _Attempt, flags: list[str]) -> ToolRun:
    """The student's file is compiled where it lies among the others."""
    source = attempt.source
    path = build.tree.path_of(source)
    assert path
    header_flags, readable = headers.for_file(source, attempt.with_whole_library)
    flags += header_flags
    if attempt.with_whole_library:
        build.write("std.h", "using namespace std;\n")
        flags += ["-include", "std.h"]
    if attempt.permissive:
        flags.append("-fms-extensions" if headers.dialect.is_clang else "-fpermissive")
    if attempt.as_cpp_20 and not any(flag.startswith("-std=") for flag in build.toolchain.flags):
        flags.append("-std=gnu++20")
    file = build.tree.write(path, source, f"\n{attempt.ending}")
    return build.run_tool([*build.toolchain.programs, "-x", "c++", file, "-x", "none", *flags], readable)


def _next_attempt(build: Build, attempt: _Attempt, output: str) -> _Attempt:
    """Another way to compile the file, or the same again if the errors suggest none."""
    clashes = {"".join(groups) for groups in re.findall(_CLASHES, output)}
    clashes -= {build.target.class_name, build.target.name}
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


class Units:
    """They go into an archive, from which the linker takes what it needs and nothing else."""

    def __init__(self, build: Build, compile_unit: Callable[[Source, list[str]], ToolRun]) -> None:
        self._build = build
        self._compile_unit = compile_unit  # This takes the flags that say what to make.
        self._waiting = [helper for helper in build.helpers if _is_unit(build, helper)]
        self._objects: list[str] = []
        self._failures: dict[Source, str] = {}

    def add_for(self, linker_output: str) -> bool:
        """Whether linking is worth another try."""
        count = len(self._objects)
        for unit in [unit for unit in self._waiting if _may_define(unit, linker_output)]:
            if len(self._objects) + len(self._failures) < _MOST_UNITS:
                self._waiting.remove(unit)
                self._compile(unit)
        if len(self._objects) == count:
            return False
        archiver = shutil.which("ar", path=os.defpath) or shutil.which("ar") or "ar"
        (self._build.folder / ARCHIVE).unlink(missing_ok=True)
        return self._build.run_tool([archiver, "rcs", ARCHIVE, *self._objects]).succeeded

    def cause_of(self, output: str) -> str:
        """If the linker misses what a broken file defines, that file's errors are the cause."""
        broken = [unit for unit in self._failures if _may_define(unit, output)]
        # A file with a `main` most likely only uses the name.
        broken.sort(key=lambda unit: unit.has(r"\bmain\s*\("))
        return self._failures[broken[0]] if broken else output

    def _compile(self, unit: Source) -> None:
        name = f"unit{len(self._objects)}.o"
        try:
            run = self._compile_unit(unit, ["-c", "-o", name])
        except CompileError as error:
            run = ToolRun(False, str(error))
        if run.succeeded:
            self._objects.append(name)
        else:
            self._failures[unit] = run.output


def _is_unit(build: Build, helper: Source) -> bool:
    return build.tree.path_of(helper) is not None and ending_of(helper.name) in UNITS


def _may_define(unit: Source, linker_output: str) -> bool:
    """Whether it has the last name of a missing symbol, such as `next` of `Rules::next(int)`."""
    for groups in re.findall(_UNDEFINED, linker_output, re.MULTILINE):
        symbol = re.split(r"[(\[<]", "".join(groups))[0]
        names = re.findall(r"\w+", symbol)
        if names and unit.has(rf"\b{names[-1]}\b"):
            return True
    return False


def _rejection(build: Build, output: str) -> CompileError:
    first = re.search(GCC_ERROR, output, re.MULTILINE)
    errors = errors_in(output, GCC_ERROR, build.tree)
    if not errors and (message := first["text"] if first else linker_error(output)):
        # An error from inside the library or from the linker is laid on the line that led there.
        mentions = errors_in(output, _MENTION, build.tree)
        errors = [Fault(message, mentions[0].places if mentions else ())]
    if errors and errors[0].places and re.search(_GNU_MIN_MAX, build.text_at(errors[0].places[0])):
        return CompileError(_GNU_ADVICE, *errors[0].places)
    return compiler_error(errors, output, _HINTS)


def _error_in_adapter(build: Build, signature: Signature, message: str) -> CompileError:
    source = build.class_source
    target = build.target
    if source.code.count("{") != source.code.count("}") or message.startswith("expected"):
        advice = "The file ends inside a declaration. Close every brace, and end the class with `};`."
        return CompileError(advice, source.end_of_code)
    flaw = _flaw_behind(message, target.class_name)
    offered = as_offered(target, build.outlines)
    if target.is_function and (offered.is_function or offered.class_name != target.class_name):
        # The library may have a function of that name, so the compiler's words do not tell.
        is_there = offered.is_function and bool(source.outline.functions_called(target.method))
        flaw = Flaw.OTHER_SIGNATURE if is_there else Flaw.NO_METHOD
    return form_error(flaw, source, target, stub(signature))


def _flaw_behind(message: str, class_name: str) -> Flaw:
    for pattern, flaw in _FLAWS.items():
        if re.search(pattern.format(name=class_name), message):
            return flaw
    return Flaw.OTHER_SIGNATURE
