"""JavaScript on Node: a plain class, a CommonJS module or an ES module."""

from __future__ import annotations

import re
import shutil
import subprocess
from pathlib import Path

from ....model import Args
from ....problem.values import Signature, is_array
from ...advice import ONE_FILE, THIS_LINE, with_hint
from ...language import Fault, Language, Launch, Toolchain, Workshop, installation, packaged
from ...literals import literal, zero
from ...sandbox.process import STACK_MEGABYTES
from ...source import QUOTED, SLASH_COMMENTS, Source

_TEMPLATE = r"`(?:[^`\\]|\\.)*`?"
# A slash starts a regular expression where no value has just ended.
_REGEX = r"(?:(?<=[(,=:\[!&|?;])|(?<=[,=:&|?] )|(?<=return ))/(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)*/?"


def _find() -> Toolchain | None:
    if not (found := shutil.which("node") or shutil.which("nodejs")):
        return None
    node = Path(found).resolve()
    if not node.name.startswith("node") or node.stat().st_size < 4096:  # a version manager's shim
        asked = subprocess.run([found, "-p", "process.execPath"], capture_output=True, text=True)
        if asked.returncode:
            return None
        node = Path(asked.stdout.strip()).resolve()
    return Toolchain((str(node),), (*installation(str(node)), "/usr/share/nodejs"), {"OPENSSL_CONF": "/dev/null"})


def _as_commonjs(source: Source) -> Source:
    """Node cannot unload an ES module, and each case needs the file evaluated anew."""

    def imported(match: re.Match[str]) -> str:
        module = f"require({source.text[match.end(2) : match.end()].strip()})"
        names = re.findall(r"\{[^}]*\}|[\w$]+(?!\S*\s+as\b)", re.sub(r"\*\s*as\b", "", match[1] or ""))
        targets = (re.sub(r"\bas\b", ":", name) for name in names)
        return "".join(f"const {target} = {module}; " for target in targets) or module

    def exported(match: re.Match[str]) -> str:
        pairs = (name.split() for name in match[1].split(",") if name.strip())
        return f"Object.assign(module.exports, {{{', '.join(f'{pair[-1]}: {pair[0]}' for pair in pairs)}}})"

    source = source.replace(
        r"(?<![.\w$])import\b(?!\s*[.(:])([\w$\s{},*]{1,500}?(?=\bfrom\b))?(from|) +(?=;|$)", imported
    )
    for pattern, replacement in {
        r"\A#!.*": "",
        r"\bimport\.meta\b": "({})",
        r"(?<![.\w$])export\s+default\s+(?=(class|function)\s+(?!extends\b)[\w$])": "",
        r"(?<![.\w$])export\s+default\b": "module.exports =",
        r"(?<![.\w$])export\s+(?=(class|function|async|const|let|var)\b)": "",
    }.items():
        source = source.replace(pattern, lambda _, text=replacement: text)  # type: ignore[misc]
    return source.replace(r"(?<![.\w$])export\s*\{([^{}]*)\}", exported)


def _build(shop: Workshop) -> Launch:
    (shop.folder / "submission").write_text(_as_commonjs(shop.source).text, "utf-8")
    (shop.folder / "driver.cjs").write_text(packaged(__file__, "driver.cjs"), "utf-8")
    flags = (
        f"--max-old-space-size={shop.limits.megabytes + 16}",
        "--max-semi-space-size=4",
        f"--stack-size={STACK_MEGABYTES * 1024 // 4}",
    )
    return Launch([*shop.toolchain.programs, *flags, str(shop.folder / "driver.cjs"), str(shop.folder / "submission")])


def _clarify(shop: Workshop, fault: Fault) -> Fault:
    last = shop.source.line_at(len(shop.source.code.rstrip()))
    if fault.text.startswith("SyntaxError") and fault.lines and fault.lines[0] > last:  # in what the driver appends
        return Fault("SyntaxError: the file ends too early. Close every brace and bracket.", (last,))
    if "Cannot find module" in fault.text:
        return Fault(with_hint(fault.text.partition(" Require stack")[0], ONE_FILE), fault.lines)
    if fault.text.startswith("SyntaxError"):
        return Fault(with_hint(fault.text, THIS_LINE), fault.lines)
    return fault


def _stub(signature: Signature) -> str:
    wide = any("long" in param.type for param in signature.params)
    return (
        f"class {signature.cls} {{\n"
        + "  // A long is a BigInt.\n" * wide
        + f"  {signature.method}({', '.join(param.name for param in signature.params)}) {{\n"
        f"    return {'[]' if is_array(signature.returns) else zero(signature.returns)};\n"
        "  }\n}\n"
    )


def _call(signature: Signature, args: Args) -> str:
    values = (literal(param.type, value, "n", "[]") for param, value in zip(signature.params, args, strict=True))
    return f"new {signature.cls}().{signature.method}({', '.join(values)})"


LANGUAGE = Language(
    name="javascript",
    title="JavaScript",
    suffixes=(".js", ".mjs", ".cjs"),
    install="install Node.js 18 or later (apt install nodejs, or brew install node)",
    syntax="|".join((SLASH_COMMENTS, _TEMPLATE, _REGEX, QUOTED)),
    find=_find,
    build=_build,
    stub=_stub,
    call=_call,
    clarify=_clarify,
    spare_megabytes=96,
    spare_seconds=0.1,
    warm_calls=6000,
    out_of_memory=b"JavaScript heap out of memory",
)
