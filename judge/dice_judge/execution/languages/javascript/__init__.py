"""JavaScript on Node: a plain class, a CommonJS module or an ES module."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path

from ....model import Args
from ....problem.signature import Signature
from ....problem.types import Notation
from ...advice import ONE_FILE, THIS_LINE, with_hint
from ...build import Build
from ...language import Language, Launch, file_beside
from ...replies import Fault
from ...sandbox.process import STACK_MEGABYTES
from ...source.recognising import QUOTED, SLASH_COMMENTS
from ...toolchain import Toolchain, installation
from .. import spelling
from .modules import as_commonjs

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
    """The driver compiles the file when it loads it."""
    submission = build.write("submission", as_commonjs(build.source).text)
    driver = build.write("driver.cjs", file_beside(__file__, "driver.cjs"))
    flags = (
        f"--max-old-space-size={build.limits.megabytes + 16}",
        "--max-semi-space-size=4",
        f"--stack-size={STACK_MEGABYTES * 1024 // 4}",
    )
    return Launch([*build.toolchain.programs, *flags, driver, submission])


def _clarify(build: Build, fault: Fault) -> Fault:
    is_syntax_error = fault.text.startswith("SyntaxError")
    last_line = build.source.last_line_of_code
    if is_syntax_error and fault.line and fault.line > last_line:
        # The error showed only in the line that the driver appends.
        return Fault("SyntaxError: the file ends too early. Close every brace and bracket.", (last_line,))
    if "Cannot find module" in fault.text:
        message = fault.text.partition(" Require stack")[0]
        return Fault(with_hint(message, ONE_FILE), fault.lines)
    if is_syntax_error:
        return Fault(with_hint(fault.text, THIS_LINE), fault.lines)
    return fault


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
