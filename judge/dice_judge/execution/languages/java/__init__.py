"""Java 11 or later."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from functools import partial
from glob import glob
from pathlib import Path

from ....model import JudgeError
from ....problem.values import Signature, is_array
from ...advice import ONE_FILE, compiler_error
from ...language import Language, Launch, Toolchain, Workshop, packaged
from ...literals import new_call, parameters, zero
from ...source import QUOTED, SLASH_COMMENTS, Source

_JVM = (
    *("-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:-UseContainerSupport"),
    *("-Xshare:auto", "-Xlog:disable", "-Dfile.encoding=UTF-8", "-Duser.language=en", "-Djava.io.tmpdir=."),
)
_JAVAC_JVM = (*_JVM, "-XX:TieredStopAtLevel=1", "-Xms64m", "-Xmx1g", "-Xss16m")
_JAVAC = ("-encoding", "UTF-8", "-proc:none", "-nowarn", "-g", "-XDstringConcat=inline", "-d", ".")
_YOUNG_MEGABYTES = 16
_ERROR = r"^\w+\.java:(?P<line>\d+): error: (?P<text>.*)"
_HINTS = {
    "package .* does not exist": ONE_FILE,
    "cannot find symbol": "Check the spelling and the imports. Helper classes must be in this same file.",
    "reached end of file": "A closing brace is missing.",
}


def _find() -> Toolchain | None:
    if not (found := shutil.which("javac")):
        return None
    home = Path(found).resolve().parents[1]
    if not (home / "release").exists():  # a shim, or the stub that macOS ships
        asked = subprocess.run([found, "-J-XshowSettings:properties", "-version"], capture_output=True, text=True)
        if not (match := re.search(r"java\.home = (.*)", asked.stderr)):
            return None
        home = Path(match[1]).resolve()
    programs = tuple(str(home / name) for name in ("bin/java", "bin/javac", "lib/modules"))
    if not all(map(os.path.exists, programs)):
        return None
    # Distributions keep part of the JDK's configuration under /etc.
    return Toolchain(programs, (str(home), *glob("/etc/java*"), "/etc/crypto-policies"))


def _only_public(source: Source, cls: str) -> Source:
    """javac wants each public top-level type in a file of its own name."""
    depth = 0

    def visit(match: re.Match[str]) -> str:
        nonlocal depth
        depth += (match[0] == "{") - (match[0] == "}")
        return " " * len(match[0]) if depth == 0 and match[1] not in (None, cls) else match[0]

    kinds = "class|interface|enum|record|@interface"
    return source.replace(rf"[{{}}]|\bpublic(?=(?:\s+[a-z-]+){{0,3}}?\s+(?:{kinds})\s+(\w+))", visit)


def _javac(shop: Workshop) -> tuple[list[str], list[Path]]:
    """The compiler's command and what it reads. An archive of javac's own classes nearly halves its start."""
    javac = [shop.toolchain.programs[1], *(f"-J{flag}" for flag in _JAVAC_JVM), *_JAVAC]
    files = {"Driver.java": packaged(__file__, "Driver.java")}
    try:
        folder = shop.prebuilt("javac-archive", files, [*javac, "-J-XX:ArchiveClassesAtExit=javac.jsa", *files])
    except JudgeError:  # a JDK without a base archive
        return javac, []
    return [*javac, f"-J-XX:SharedArchiveFile={folder / 'javac.jsa'}"], [folder]


def _build(shop: Workshop) -> Launch:
    java, javac = shop.toolchain.programs[:2]
    files = {"Driver.java": packaged(__file__, "Driver.java")}
    driver = shop.prebuilt("java-driver", files, [javac, *(f"-J{flag}" for flag in _JAVAC_JVM), *_JAVAC, *files])
    file = f"{shop.signature.cls}.java"
    # javac reads \u as an escape even in a comment, such as one that holds C:\users.
    text = re.sub(
        r"(?<!\\)((?:\\\\)*)\\(?=u(?!u*[0-9a-fA-F]{4}))", r"\1/", _only_public(shop.source, shop.signature.cls).text
    )
    (shop.folder / file).write_text(text, "utf-8")
    command, readable = _javac(shop)
    if (output := shop.run([*command, file], readable)) is not None:
        output = re.sub(r"(cannot find symbol)\n.*\n.*\n +symbol: +", r"\1: ", output)
        raise compiler_error(output, _ERROR, _HINTS)
    # The old generation alone holds the whole limit, so that one array of nearly that size fits.
    heap = (f"-Xmn{_YOUNG_MEGABYTES}m", "-Xms24m", f"-Xmx{shop.limits.megabytes + _YOUNG_MEGABYTES + 4}m")
    flags = (*_JVM, *heap, "-XX:-OmitStackTraceInFastThrow", "-XX:+SuppressFatalErrorMessage")
    return Launch([java, *flags, "-cp", str(driver), "dicejudge.Driver", str(shop.folder)], [driver])


def _stub(signature: Signature) -> str:
    returns = signature.returns
    return (
        f"public class {signature.cls} {{\n"
        f"    public {returns} {signature.method}({parameters(signature, str)}) {{\n"
        f"        return {f'new {returns} {{}}' if is_array(returns) else zero(returns)};\n"
        "    }\n}\n"
    )


LANGUAGE = Language(
    name="java",
    title="Java",
    suffixes=(".java",),
    install="install a JDK, 11 or later (apt install default-jdk-headless, or brew install openjdk)",
    syntax=SLASH_COMMENTS + r'|"""(?:[^\\]|\\.?)*?(?:"""|\Z)|' + QUOTED,
    find=_find,
    build=_build,
    stub=_stub,
    call=partial(new_call, spell=str),
    spare_megabytes=192,
    spare_seconds=0.3,
    warm_calls=12_000,
    timing_environment={"JAVA_TOOL_OPTIONS": "-Xbatch"},
)
