"""Java 11 or later."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from glob import glob
from pathlib import Path

from ....model import Args, JudgeError
from ....problem.signature import Signature
from ....problem.types import Notation
from ...advice import ONE_FILE, compiler_error
from ...build import Build, ToolRun
from ...language import Language, Launch, file_beside
from ...source.recognising import QUOTED, SLASH_COMMENTS, Source
from ...source.rewriting import rewrite
from ...toolchain import Toolchain
from .. import spelling

_NOTATION = Notation(array_value="new {type} {{{items}}}")
_TEXT_BLOCK = r'"""(?:[^\\]|\\.?)*?(?:"""|\Z)'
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
_JAVAC_FLAGS = ("-encoding", "UTF-8", "-proc:none", "-nowarn", "-g", "-XDstringConcat=inline", "-d", ".")
_YOUNG_MEGABYTES = 16
_BRACE_OR_PUBLIC_TYPE = r"[{}]|\bpublic(?=(?:\s+[a-z-]+){0,3}?\s+(?:class|interface|enum|record|@interface)\s+(\w+))"
_ERROR = r"^\w+\.java:(?P<line>\d+): error: (?P<text>.*)"
_HINTS = {
    "package .* does not exist": ONE_FILE,
    "cannot find symbol": "Check the spelling and the imports. Helper classes must be in this same file.",
    "reached end of file": "A closing brace is missing.",
}


def _find() -> Toolchain | None:
    javac = shutil.which("javac")
    home = _home_of(javac) if javac else None
    if home is None:
        return None
    programs = tuple(str(home / name) for name in ("bin/java", "bin/javac", "lib/modules"))
    if not all(map(os.path.exists, programs)):
        return None
    # Distributions keep part of the JDK's configuration under /etc.
    return Toolchain(programs, (str(home), *glob("/etc/java*"), "/etc/crypto-policies"))


def _home_of(javac: str) -> Path | None:
    home = Path(javac).resolve().parents[1]
    if (home / "release").exists():
        return home
    # This javac is a version manager's shim, or the stub that macOS ships.
    asked = subprocess.run([javac, "-J-XshowSettings:properties", "-version"], capture_output=True, text=True)
    answer = re.search(r"java\.home = (.*)", asked.stderr)
    return Path(answer[1]).resolve() if answer else None


def _compile(build: Build) -> Launch:
    driver = build.prebuilt("java-driver", _driver_files(), [*_javac(build), "Driver.java"])
    class_name = build.signature.target.class_name
    file = f"{class_name}.java"
    build.write(file, _without_false_escapes(_with_one_public_type(build.source, class_name).text))
    run = _run_javac(build, file)
    if not run.succeeded:
        # javac names the missing symbol three lines below the error.
        output = re.sub(r"(cannot find symbol)\n.*\n.*\n +symbol: +", r"\1: ", run.output)
        raise compiler_error(output, _ERROR, _HINTS)
    java = build.toolchain.programs[0]
    # The old generation alone holds the whole limit, so that one array of nearly that size fits.
    heap = (f"-Xmn{_YOUNG_MEGABYTES}m", "-Xms24m", f"-Xmx{build.limits.megabytes + _YOUNG_MEGABYTES + 4}m")
    flags = (*_JVM_FLAGS, *heap, "-XX:-OmitStackTraceInFastThrow", "-XX:+SuppressFatalErrorMessage")
    return Launch(
        [java, *flags, "-DONLINE_JUDGE=true", "-cp", str(driver), "dicejudge.Driver", str(build.folder)], [driver]
    )


def _driver_files() -> dict[str, str]:
    return {"Driver.java": file_beside(__file__, "Driver.java")}


def _javac(build: Build) -> list[str]:
    jvm_flags = [f"-J{flag}" for flag in _JAVAC_JVM_FLAGS]
    return [build.toolchain.programs[1], *jvm_flags, *_JAVAC_FLAGS]


def _run_javac(build: Build, file: str) -> ToolRun:
    """An archive of javac's own classes nearly halves its start."""
    javac = _javac(build)
    archiving = [*javac, "-J-XX:ArchiveClassesAtExit=javac.jsa", "Driver.java"]
    try:
        folder = build.prebuilt("javac-archive", _driver_files(), archiving)
    except JudgeError:
        return build.run_tool([*javac, file])  # This JDK has no base archive to add to.
    return build.run_tool([*javac, f"-J-XX:SharedArchiveFile={folder / 'javac.jsa'}", file], [folder])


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


def _stub(signature: Signature) -> str:
    return (
        f"public class {signature.target.class_name} {{\n"
        f"    public {spelling.declaration(signature, _NOTATION)} {{\n"
        f"        return {signature.returns.placeholder(_NOTATION)};\n"
        "    }\n"
        "}\n"
    )


def _call(signature: Signature, args: Args) -> str:
    return "new " + spelling.call(signature, args, _NOTATION)


LANGUAGE = Language(
    name="java",
    title="Java",
    suffixes=(".java",),
    install="install a JDK, 11 or later (apt install default-jdk-headless, or brew install openjdk)",
    syntax="|".join((SLASH_COMMENTS, _TEXT_BLOCK, QUOTED)),
    find=_find,
    compile=_compile,
    stub=_stub,
    call=_call,
    spare_megabytes=192,
    spare_seconds=0.3,
    warm_calls=12_000,
    timing_environment={"JAVA_TOOL_OPTIONS": "-Xbatch"},
)
