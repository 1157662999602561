"""JavaScript on Node: a plain class, a CommonJS module or an ES module."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path
from signal import SIGINT

from ....model import Args
from ....problem.signature import Signature
from ....problem.types import Notation
from ...language import Interruption, Language, WholeProgram
from ...source.recognising import QUOTED, SLASH_COMMENTS
from ...toolchain import Toolchain, installation
from ...whole.stubs import Template
from .. import spelling
from .compiling import clarify, compile_class, compile_program

_NOTATION = Notation(array_value="[{items}]", long_suffix="n")
_BACKQUOTED = r"`(?:[^`\\]|\\.)*`?"
# A slash starts a regular expression where no value has just ended.
_REGEX = r"(?:(?<=[(,=:\[!&|?;])|(?<=[,=:&|?] )|(?<=return ))/(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)*/?"
_FRAME = """\
$solution

function main() {
  const inputLines = require("fs").readFileSync(0, "utf8").split(/\\r?\\n/).values();
  let inputLine, inputWords;
  $body
}

if (require.main === module) main();
"""
_TEMPLATE = Template(
    frame=_FRAME,
    notation=_NOTATION,
    read_line="inputLines.next().value",
    split="inputLine = $line;\ninputWords = inputLine.match(/\\S+/g) ?? [];",
    word_count="inputWords.length",
    parse={
        **dict.fromkeys(("int", "double"), "Number($word)"),
        **dict.fromkeys(("char", "String"), "$word"),
        "long": "BigInt($word)",
        "boolean": '$word === "true"',
    },
    letter="inputLine[$index]",
    scalar="const $name = $value;",
    array="const $name = Array.from({ length: $count }, (_, at) => $value);",
    call="const answer = $new$callee($arguments);",
    print_scalar="console.log(String($value));",
    print_array="console.log($array.join($separator));",
    rows="const $name = [];\nwhile ($name.length < $count) {\n  $body\n  $name.push($row);\n}",
    each_row="for (const $row of $array) {\n  $body\n}",
)


def _find() -> Toolchain | None:
    found = shutil.which("node") or shutil.which("nodejs")
    if not found:
        return None
    node = Path(found).resolve()
    is_version_managers_shim = not node.name.startswith("node") or node.stat().st_size < 4096
    if is_version_managers_shim:
        asked = subprocess.run([found, "-p", "process.execPath"], capture_output=True, text=True)
        if asked.returncode != 0:
            return None
        node = Path(asked.stdout.strip()).resolve()
    return Toolchain((str(node),), (*installation(node), "/usr/share/nodejs"), {"OPENSSL_CONF": "/dev/null"})


def _stub(signature: Signature) -> str:
    target = signature.target
    lines = []
    if any(type_.scalar.name == "long" for type_ in signature.types):
        lines.append("// A long is a BigInt.")
    keyword = "function " if target.is_function else ""
    lines += [
        f"{keyword}{target.method}({', '.join(signature.names)}) {{",
        f"  return {signature.returns.placeholder(_NOTATION)};",
        "}",
    ]
    if not target.is_function:
        lines = [f"class {target.class_name} {{", *(f"  {line}" for line in lines), "}"]
    return "\n".join(lines) + "\n"


def _call(signature: Signature, args: Args) -> str:
    return spelling.call_with_new(signature, args, _NOTATION)


LANGUAGE = Language(
    name="javascript",
    title="JavaScript",
    suffixes=(".js", ".mjs", ".cjs"),
    install="install Node.js 18 or later (apt install nodejs, or brew install node)",
    syntax="|".join((SLASH_COMMENTS, _BACKQUOTED, _REGEX, QUOTED)),
    find=_find,
    compile=compile_class,
    stub=_stub,
    call=_call,
    whole=WholeProgram(
        compile_program,
        entry=r"\bprocess\.stdin\b|\breadFileSync\s*\(|\bcreateInterface\b",
        template=_TEMPLATE,
        message=r"^(?P<text>\w*Error\b.*)",
        frame=r"(?P<file>[^/\s(:]+\.[cm]?js)(?:\?\d+)?:(?P<line>\d{1,9})",
        clarify=clarify,
        is_script=True,
        starts_slowly=True,
    ),
    marks=(r"\b(const|let) \w+ =", r"===|!==", r"\bfunction\b|\bmodule\.exports\b", r"^\s+\w+\([\w, ]*\) ?\{"),
    clarify=clarify,
    interruption=Interruption(SIGINT, {"NODE_OPTIONS": "--trace-sigint"}),
    tries_small_stack=True,
    spare_megabytes=96,
    spare_seconds=0.1,
    warm_calls=6000,
    out_of_memory=b"JavaScript heap out of memory|Array buffer allocation failed",
    stack_overflow=b"RangeError: Maximum call stack size",
)
