"""Java 11 or later."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from glob import glob
from pathlib import Path
from signal import SIGQUIT

from ....model import Args
from ....problem.signature import Signature
from ....problem.types import Notation
from ...language import Interruption, Language, WholeProgram
from ...source.recognising import QUOTED, SLASH_COMMENTS
from ...toolchain import Toolchain
from ...whole.stubs import Template
from .. import spelling
from .compiling import MAIN_METHOD, compile_class, compile_program

_NOTATION = Notation(array_value="new {type} {{{items}}}")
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
    notation=_NOTATION,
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


def _stub(signature: Signature) -> str:
    return (
        f"public class {signature.target.class_name} {{\n"
        f"    public {spelling.declaration(signature, _NOTATION)} {{\n"
        f"        return {signature.returns.placeholder(_NOTATION)};\n"
        "    }\n"
        "}\n"
    )


def _call(signature: Signature, args: Args) -> str:
    return spelling.call_with_new(signature, args, _NOTATION)


LANGUAGE = Language(
    name="java",
    title="Java",
    suffixes=(".java",),
    install="install a JDK, 11 or later (apt install default-jdk-headless, or brew install openjdk)",
    syntax="|".join((SLASH_COMMENTS, _TEXT_BLOCK, QUOTED)),
    find=_find,
    compile=compile_class,
    stub=_stub,
    call=_call,
    whole=WholeProgram(
        compile_program,
        entry=MAIN_METHOD,
        template=_TEMPLATE,
        message=r'^(?:Exception in thread ".*?" (?:[a-z]+\.)*|Error: )(?P<text>.*)',
        frame=r"^\tat [\w.$<>]+\((?P<file>\w+\.java):(?P<line>\d{1,9})\)",
        starts_slowly=True,
    ),
    marks=(r"^import java\.|\bSystem\.(out|in)\b", r"\bpublic \w+(\[\])? \w+\(", r"\.length\b", r"\bfor ?\(\w+ \w+ ?:"),
    out_of_memory=b"java.lang.OutOfMemoryError",
    stack_overflow=b"java.lang.StackOverflowError",
    tries_small_stack=True,
    interruption=Interruption(SIGQUIT),
    spare_megabytes=192,
    spare_seconds=0.3,
    warm_calls=12_000,
    timing_environment={"JAVA_TOOL_OPTIONS": "-Xbatch"},
)
