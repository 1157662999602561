"""JavaScript on Node: a plain class, a CommonJS module or an ES module."""

from __future__ import annotations

import re
import shutil
import subprocess
from pathlib import Path

from ....model import Args
from ....problem.signature import Signature
from ....problem.types import Notation
from ...advice import ONE_FILE, THIS_LINE, with_hint
from ...build import Build
from ...language import Language, Launch, ending_of, file_beside
from ...replies import Fault
from ...sandbox.process import STACK_MEGABYTES
from ...source.recognising import QUOTED, SLASH_COMMENTS
from ...toolchain import Toolchain, installation
from .. import spelling

_NOTATION = Notation(array_value="[{items}]", long_suffix="n")
_TEMPLATE = r"`(?:[^`\\]|\\.)*`?"
# A slash starts a regular expression where no value has just ended.
_REGEX = r"(?:(?<=[(,=:\[!&|?;])|(?<=[,=:&|?] )|(?<=return ))/(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)*/?"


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


def _compile(build: Build) -> Launch:
    """Node's own loader compiles the file, as a script or as a module, when the driver loads it."""
    name = build.signature.target.class_name
    text = f'{build.source.text}\n;__diceJudgeDeclare(typeof {name} === "undefined" ? undefined : {name});\n'
    build.write("submission.cjs", text)
    build.write("submission.mjs", text)
    build.write("package.json", "{}")  # Node would look for one in every folder above.
    driver = build.write("driver.cjs", file_beside(__file__, "driver.cjs"))
    flags = (
        f"--max-old-space-size={build.limits.megabytes + 16}",
        "--max-semi-space-size=4",
        f"--stack-size={STACK_MEGABYTES * 1024 // 4}",
    )
    return Launch([*build.toolchain.programs, *flags, driver, ending_of(build.file_name)])


def _clarify(build: Build, fault: Fault) -> Fault:
    if missing := re.search(r"Cannot find (?:module|package) '(.*?)'", fault.text):
        return Fault(with_hint(missing[0], ONE_FILE), fault.lines or _line_that_imports(build, missing[1]))
    if not fault.text.startswith("SyntaxError"):
        return fault
    lines = fault.lines or _line_of_syntax_error_in_module(build)
    last_line = build.source.last_line_of_code
    if lines and lines[0] > last_line:
        # The error showed only in the line that the judge appends.
        return Fault("SyntaxError: the file ends too early. Close every brace and bracket.", (last_line,))
    return Fault(with_hint(fault.text, THIS_LINE), lines)


def _line_that_imports(build: Build, name: str) -> tuple[int, ...]:
    found = re.search(rf"""\b(from|import)\W{{1,9}}{re.escape(name)}['"]""", build.source.text)
    return (build.source.line_at(found.end()),) if found else ()


def _line_of_syntax_error_in_module(build: Build) -> tuple[int, ...]:
    """Node prints it, but leaves it out of the error that `import` throws."""
    run = build.run_tool([*build.toolchain.programs, "--check", "submission.mjs"])
    found = re.search(r"submission\.mjs:(\d{1,9})", run.output)
    return (int(found[1]),) if found else ()


def _stub(signature: Signature) -> str:
    lines = [f"class {signature.target.class_name} {{"]
    if any(type_.scalar.name == "long" for type_ in signature.types):
        lines.append("  // A long is a BigInt.")
    lines += [
        f"  {signature.target.method}({', '.join(signature.names)}) {{",
        f"    return {signature.returns.placeholder(_NOTATION)};",
        "  }",
        "}",
    ]
    return "\n".join(lines) + "\n"


def _call(signature: Signature, args: Args) -> str:
    return "new " + spelling.call(signature, args, _NOTATION)


LANGUAGE = Language(
    name="javascript",
    title="JavaScript",
    suffixes=(".js", ".mjs", ".cjs"),
    install="install Node.js 18 or later (apt install nodejs, or brew install node)",
    syntax="|".join((SLASH_COMMENTS, _TEMPLATE, _REGEX, QUOTED)),
    find=_find,
    compile=_compile,
    stub=_stub,
    call=_call,
    clarify=_clarify,
    spare_megabytes=96,
    spare_seconds=0.1,
    warm_calls=6000,
    out_of_memory=b"JavaScript heap out of memory",
)
