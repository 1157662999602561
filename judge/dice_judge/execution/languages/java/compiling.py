"""Runs javac on a submission's files, and says how to start what it made."""

from __future__ import annotations

import re
import shutil
from collections.abc import Sequence
from dataclasses import replace

from ....model import JudgeError
from ...advice import NOT_AVAILABLE
from ...build import Build, ToolRun
from ...language import Launch, file_beside
from ...source.outline import classes_around
from ...source.recognising import Source
from ...source.rewriting import rewrite
from ...together import Compiler, compile_together

MAIN_METHOD = r"\bvoid\s+main\s*\("
_JVM_FLAGS = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:-UseContainerSupport",
    "-Xshare:auto",
    "-Xlog:disable",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Djava.io.tmpdir=.",
)
_JAVAC_JVM_FLAGS = (*_JVM_FLAGS, "-XX:TieredStopAtLevel=1", "-Xms64m", "-Xmx1g", "-Xss16m")
_JAVAC_FLAGS = ("-encoding", "UTF-8", "-proc:none", "-nowarn", "-g", "-XDstringConcat=inline")
_YOUNG_MEGABYTES = 16
_BRACE_OR_PUBLIC_TYPE = r"[{}]|\bpublic(?=(?:\s+[a-z-]+){0,3}?\s+(?:class|interface|enum|record|@interface)\s+(\w+))"
_ERROR = r"^(?P<file>\S+\.java):(?P<line>\d+): error: (?P<text>.*)"
_HINTS = {
    "package .* does not exist": NOT_AVAILABLE,
    "cannot find symbol": "Check the spelling and the imports, and that every class of yours was handed in.",
    "reached end of file": "A closing brace is missing.",
}
_DRIVER_FILES = ("Driver.java", "Channel.java")
_CLASSES = "classes"


def compile_class(build: Build) -> Launch:
    driver = build.prebuilt("java-driver", _driver_files(), [*_javac(build, "."), *_DRIVER_FILES])
    build.make(lambda: _compile_all(replace(build, source=_as_on_leetcode(build)), build.signature.target.class_name))
    return Launch([*_java(build), "-cp", str(driver), "dicejudge.Driver", str(build.folder / _CLASSES)], [driver])


def compile_program(build: Build) -> Launch:
    source = build.source
    mains = re.finditer(MAIN_METHOD, source.code)
    nestings = [[block.name for block in classes_around(source, main.start())] for main in mains]
    classes = min(nestings, key=len, default=[]) or ["Main"]  # From Java 25, the file itself may be the class.
    _compile_all(build, classes[0])
    package = re.findall(r"\bpackage\s+([\w.]+)\s*;", source.code)[:1]
    name = ".".join([*package, "$".join(classes)])
    return Launch([*_java(build), "-cp", str(build.folder / _CLASSES), name])


def _as_on_leetcode(build: Build) -> Source:
    """LeetCode imports java.util for its users, so a `class Solution` from there has no imports."""
    target = build.signature.target
    source = build.source
    if (
        target.is_function
        and source.has(rf"\bclass\s+{target.class_name}\b")
        and not source.has(r"\b(import|package)\b")
    ):
        return rewrite(source, r"\A", "import java.util.*; ")
    return source


def _java(build: Build) -> list[str]:
    # The old generation alone holds the whole limit, so that one array of nearly that size fits.
    heap = (f"-Xmn{_YOUNG_MEGABYTES}m", "-Xms24m", f"-Xmx{build.limits.megabytes + _YOUNG_MEGABYTES + 4}m")
    # With reserved pages, the JVM needs seven times the stack's memory to report that it overflowed.
    stack = ("-Xss{stack}k", "-XX:StackReservedPages=0")
    flags = (*_JVM_FLAGS, *heap, *stack, "-XX:-OmitStackTraceInFastThrow", "-XX:+SuppressFatalErrorMessage")
    return [build.toolchain.programs[0], *flags, "-DONLINE_JUDGE=true"]


def _compile_all(build: Build, main_class: str) -> None:
    """Each file is named after its public type, whatever it was called."""
    main = _write(build, build.source, "", main_class)
    paths = {}
    for number, helper in enumerate(build.helpers):
        paths[helper] = _write(build, helper, f"helpers/{number}/", _public_type(helper) or f"Helper{number}")

    def run(helpers: Sequence[Source]) -> ToolRun:
        shutil.rmtree(build.folder / _CLASSES, ignore_errors=True)
        (build.folder / _CLASSES).mkdir()
        succeeded, output = _run_javac(build, [main, *(paths[helper] for helper in helpers)])
        # javac names the missing symbol three lines below the error.
        return ToolRun(succeeded, re.sub(r"(cannot find symbol)\n.*\n.*\n +symbol: +", r"\1: ", output))

    compile_together(build, build.helpers, Compiler(run, _ERROR, _HINTS))


def _write(build: Build, source: Source, folder: str, public_type: str) -> str:
    source = _with_one_public_type(source, public_type)
    return build.write_source(f"{folder}{public_type}.java", replace(source, text=_without_false_escapes(source.text)))


def _public_type(source: Source) -> str | None:
    for match in re.finditer(_BRACE_OR_PUBLIC_TYPE, source.code):
        if match[1] and len(match[1]) <= 60 and not classes_around(source, match.start()):
            return match[1]
    return None


def _driver_files() -> dict[str, str]:
    return {name: file_beside(__file__, name) for name in _DRIVER_FILES}


def _javac(build: Build, destination: str) -> list[str]:
    jvm_flags = [f"-J{flag}" for flag in _JAVAC_JVM_FLAGS]
    return [build.toolchain.programs[1], *jvm_flags, *_JAVAC_FLAGS, "-d", destination]


def _run_javac(build: Build, files: Sequence[str]) -> ToolRun:
    """An archive of javac's own classes nearly halves its start."""
    javac = _javac(build, _CLASSES)
    archiving = [*_javac(build, "."), "-J-XX:ArchiveClassesAtExit=javac.jsa", *_DRIVER_FILES]
    try:
        folder = build.prebuilt("javac-archive", _driver_files(), archiving)
    except JudgeError:
        return build.run_tool([*javac, *files])  # This JDK has no base archive to add to.
    return build.run_tool([*javac, f"-J-XX:SharedArchiveFile={folder / 'javac.jsa'}", *files], [folder])


def _with_one_public_type(source: Source, class_name: str) -> Source:
    """javac wants each public top-level type in a file of its own name, so the others lose the word."""
    depth = 0

    def visit(match: re.Match[str]) -> str:
        nonlocal depth
        if match[0] == "{":
            depth += 1
        elif match[0] == "}":
            depth -= 1
        elif depth == 0 and match[1] != class_name:
            return " " * len("public")
        return match[0]

    return rewrite(source, _BRACE_OR_PUBLIC_TYPE, visit)


def _without_false_escapes(text: str) -> str:
    r"""javac reads \u as an escape even in a comment, such as one that holds C:\users."""
    return re.sub(r"(?<!\\)((?:\\\\)*)\\(?=u(?!u*[0-9a-fA-F]{4}))", r"\1/", text)
