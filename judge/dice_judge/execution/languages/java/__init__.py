"""Java 11 or later."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from glob import glob
from pathlib import Path
from signal import SIGQUIT

from ....model import FaultKind, JudgeError
from ....problem.signatures.signature import Signature
from ...building.build import Build, Toolchain, ToolRun
from ...building.compile_errors import MISSING_IMPORT, Compiler, Hint, Hints, compile_together
from ...building.likely_bugs import BY_ZERO, EMPTY_BODY, FALLS_THROUGH, Rule, Warnings
from ...building.stubs import Template
from ...language import Driver, Interruption, Language, Launch, WholeProgram, file_beside
from ...reading.outline import Definition
from ...reading.parsing import Grammar
from ...reading.source import QUOTED, SLASH_COMMENTS, Source, Syntax, rewrite
from .writing import NOTATION, RESERVED, call, exceptions, member_terms, stand_ins, step, stub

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
_JAVAC_FLAGS = ("-encoding", "UTF-8", "-proc:none", "-g", "-XDstringConcat=inline")
_LINT_FLAGS = ("-Xlint:fallthrough,empty,divzero,finally", "-Xmaxwarns", "10")
_WARNINGS = Warnings(
    r"^(?P<file>\S+\.java):(?P<line>\d+): warning: \[\w+\] (?P<text>.*)",
    [
        Rule("fall-through", FALLS_THROUGH),
        Rule("empty statement", EMPTY_BODY),
        Rule("division by zero", BY_ZERO),
        Rule("finally clause", "A `return` in `finally` replaces any earlier result."),
    ],
)
_YOUNG_MEGABYTES = 16
_LONGEST_FILE_NAME = 60
_ERROR = r"^(?P<file>\S+\.java):(?P<line>\d+): error: (?P<text>.*)"
_HINTS: Hints = {
    "package .* does not exist": MISSING_IMPORT,
    r"cannot find symbol(?:: \w+ (\w+))?": Hint(
        "Check the spelling and the imports, and that every class of yours was handed in.", FaultKind.UNKNOWN_NAME
    ),
    "reached end of file": "A closing brace is missing.",
}
_DRIVER_FILES = (
    "Driver.java",
    "Channel.java",
    "Checkpoint.java",
    "Shape.java",
    "Callee.java",
    "Own.java",
    "Story.java",
)
_CLASSES = "classes"

_GRAMMAR = Grammar(
    "tree_sitter_java",
    functions=("method_declaration", "constructor_declaration"),
    classes=tuple(f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")),
    imports=("import_declaration",),
    package_clause="package_declaration",
)
_TEXT_BLOCK = r'"""(?:[^\\]|\\.?)*?(?:"""|\Z)'
_FRAME = """\
$solution

class Main {
    public static void main(String[] commandLine) throws java.io.IOException {
        var inputLines = new java.io.BufferedReader(new java.io.InputStreamReader(System.in));
        var outputText = new StringBuilder();
        String inputLine;
        String[] inputWords;
        $body
        System.out.print(outputText);
    }
}
"""
_TEMPLATE = Template(
    frame=_FRAME,
    notation=NOTATION,
    read_line="inputLines.readLine()",
    split='inputLine = $line;\ninputWords = inputLine.isEmpty() ? new String[0] : inputLine.split(" ");',
    word_count="inputWords.length",
    parse={
        "int": "Integer.parseInt($word)",
        "long": "Long.parseLong($word)",
        "double": "Double.parseDouble($word)",
        "boolean": "Boolean.parseBoolean($word)",
        "char": "$word.charAt(0)",
        "String": "$word",
    },
    letter="inputLine.charAt($index)",
    scalar="$type $name = $value;",
    array="$type $name = new $item[$count];\nfor (int at = 0; at < $name.length; at++) $name[at] = $value;",
    call="$type answer = $new$callee($arguments);",
    print_scalar="outputText.append($value).append($separator);",
    print_array="for ($item item : $array) outputText.append($value).append($separator);",
    rows=(
        "$type $name = new $item[$count]$brackets;\n"
        "for (int $index = 0; $index < $name.length; $index++) {\n    $body\n    $name[$index] = $row;\n}"
    ),
    each_row="for (var $row : $array) {\n    $body\n}",
    end_row='outputText.append("\\n");',
)


def compile_class(build: Build, signature: Signature) -> Launch:
    driver = build.prebuilt("java-driver", _driver_files(), [*_javac(build, "."), *_DRIVER_FILES])
    class_name = signature.target.class_name
    # javac takes a class from its source path only if no file of the student's has one of that name.
    missing = stand_ins(signature, "\n".join(source.code for source in build.sources))
    on_source_path = [*missing.items(), *signature.supplied]
    build.supply(on_source_path)
    output = build.make(lambda: _compile_all(replace(build, source=_as_on_leetcode(build)), class_name), on_source_path)
    opening = "--add-opens=java.base/java.util=ALL-UNNAMED"  # Checkpoint.java looks into collections.
    command = [*_java(build), opening, "-cp", str(driver), "dicejudge.Driver", str(build.folder / _CLASSES)]
    environment = {
        "DICE_JUDGE_MEMBERS": "\n".join(map(member_terms, signature.members)),
        "DICE_JUDGE_PRINTS": "yes" * signature.prints,
        "DICE_JUDGE_SUPPLIED": str(build.tree.main_folder) * bool(signature.supplied),
    }
    return Launch(command, [driver], environment, compiler_output=output)


def compile_program(build: Build) -> Launch:
    source = build.source
    mains = [main for main in source.outline.functions_called("main") if "void" in _modifiers(source, main)]
    nestings = [main.classes for main in mains]
    classes = min(nestings, key=len, default=()) or ("Main",)  # From Java 25, the file itself may be the class.
    output = _compile_all(build, classes[0])
    package = source.outline.package
    name = f"{package.module}.{'$'.join(classes)}" if package else "$".join(classes)
    return Launch([*_java(build), "-cp", str(build.folder / _CLASSES), name], compiler_output=output)


def _as_on_leetcode(build: Build) -> Source:
    """LeetCode imports java.util for its users, so a `class Solution` from there has no imports."""
    source = build.source
    outline = source.outline
    has_header = outline.imports or outline.package
    if (build.target.is_function or build.target.is_object) and source.is_from_leetcode and not has_header:
        return rewrite(source, r"\A", "import java.util.*; ")
    return source


def _java(build: Build) -> list[str]:
    # The old generation alone holds the whole limit, so that one array of nearly that size fits.
    heap = (f"-Xmn{_YOUNG_MEGABYTES}m", "-Xms24m", f"-Xmx{build.limits.megabytes + _YOUNG_MEGABYTES + 4}m")
    # With reserved pages, the JVM needs seven times the stack's memory to report that it overflowed.
    stack = ("-Xss{stack}k", "-XX:StackReservedPages=0")
    flags = (*_JVM_FLAGS, *heap, *stack, "-XX:-OmitStackTraceInFastThrow", "-XX:+SuppressFatalErrorMessage")
    return [build.toolchain.programs[0], *flags, "-DONLINE_JUDGE=true"]


def _compile_all(build: Build, main_class: str) -> str:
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

    return compile_together(build, build.helpers, Compiler(run, _ERROR, _HINTS))


def _write(build: Build, source: Source, folder: str, public_type: str) -> str:
    source = _with_one_public_type(source, public_type)
    return build.write_source(f"{folder}{public_type}.java", replace(source, text=_without_false_escapes(source.text)))


def _modifiers(source: Source, definition: Definition) -> list[str]:
    """The words before its name."""
    return re.findall(r"\w+", source.code[definition.span.start : definition.at])


def _public_types(source: Source) -> list[Definition]:
    """Those at the top level."""
    return [found for found in source.outline.classes if not found.classes and "public" in _modifiers(source, found)]


def _public_type(source: Source) -> str | None:
    return next((found.name for found in _public_types(source) if len(found.name) <= _LONGEST_FILE_NAME), None)


def _driver_files() -> dict[str, str]:
    return {name: file_beside(__file__, name) for name in _DRIVER_FILES}


def _javac(build: Build, destination: str) -> list[str]:
    jvm_flags = [f"-J{flag}" for flag in _JAVAC_JVM_FLAGS]
    return [build.toolchain.programs[1], *jvm_flags, *_JAVAC_FLAGS, *_LINT_FLAGS, "-d", destination]


def _run_javac(build: Build, files: Sequence[str]) -> ToolRun:
    """An archive of javac's own classes nearly halves its start."""
    javac = [*_javac(build, _CLASSES), "-sourcepath", str(build.tree.main_folder)]
    archiving = [*_javac(build, "."), "-J-XX:ArchiveClassesAtExit=javac.jsa", *_DRIVER_FILES]
    try:
        folder = build.prebuilt("javac-archive", _driver_files(), archiving)
    except JudgeError:
        return build.run_tool([*javac, *files])  # This JDK has no base archive to add to.
    return build.run_tool([*javac, f"-J-XX:SharedArchiveFile={folder / 'javac.jsa'}", *files], [folder])


def _with_one_public_type(source: Source, class_name: str) -> Source:
    """javac wants each public top-level type in a file of its own name, so the others lose the word."""
    others = [found for found in _public_types(source) if found.name != class_name]
    offsets = {source.code.rindex("public", found.span.start, found.at) for found in others}
    return rewrite(source, r"\bpublic\b", lambda word: "" if word.start() in offsets else word[0])


def _without_false_escapes(text: str) -> str:
    r"""javac reads \u as an escape even in a comment, such as one that holds C:\users."""
    return re.sub(r"(?<!\\)((?:\\\\)*)\\(?=u(?!u*[0-9a-fA-F]{4}))", r"\1/", text)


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


LANGUAGE = Language(
    name="java",
    title="Java",
    suffixes=(".java",),
    install="install a JDK, 11 or later (apt install default-jdk-headless, or brew install openjdk)",
    find=_find,
    driver=Driver(
        compile_class,
        call,
        exceptions=exceptions,
        step=step,
        compiles_once=True,
        warm_calls=12_000,
        timing_environment={"JAVA_TOOL_OPTIONS": "-Xbatch"},
    ),
    stub=stub,
    syntax=Syntax("|".join((SLASH_COMMENTS, _TEXT_BLOCK, QUOTED)), _GRAMMAR.outline),
    reserved=RESERVED,
    program=WholeProgram(
        compile_program,
        entry=MAIN_METHOD,
        template=_TEMPLATE,
        message=r'^(?:Exception in thread ".*?" (?:[a-z]+\.)*|Error: )(?P<text>.*)',
        frame=r"^\tat [\w.$<>]+\((?P<file>\w+\.java):(?P<line>\d{1,9})\)",
        traceback=r'^Exception in thread "',
        starts_slowly=True,
    ),
    marks=(r"^import java\.|\bSystem\.(out|in)\b", r"\bpublic \w+(\[\])? \w+\(", r"\.length\b", r"\bfor ?\(\w+ \w+ ?:"),
    out_of_memory=b"java.lang.OutOfMemoryError",
    stack_overflow=b"java.lang.StackOverflowError",
    tries_small_stack=True,
    warnings=_WARNINGS,
    interruption=Interruption(SIGQUIT),
    spare_megabytes=192,
    spare_seconds=0.3,
)
