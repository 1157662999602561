"""Python 3, on the judge's own interpreter, with the standard library only."""

from __future__ import annotations

import re

from ....model import Args
from ....problem.values import Signature, is_array
from ...advice import ONE_FILE, THIS_LINE, with_hint
from ...language import Fault, Language, Launch, Toolchain, Workshop, packaged
from ...sandbox.view import interpreter
from ...source import QUOTED

_PYTHON_2 = r"^(print|exec)\s+[^\s(=]|^except\s+[\w.]+\s*,|^raise\s+\w+\s*,|<>|`.*`|\b\d+L\b|\bur['\"]"
_HINTS = {
    r"NameError: name '(xrange|raw_input|unicode|long|reduce|cmp)'|'(iteritems|has_key|maxint)'": (
        "That is Python 2; the judge runs Python 3 (range for xrange, items() for iteritems())."
    ),
    "^EOFError": "Nothing comes on standard input: the judge passes arguments. Remove input().",
    "^(ModuleNotFoundError|ImportError)": ONE_FILE,
    "^(IndentationError|TabError)": "Indent each block evenly, with spaces only.",
    "^SyntaxError": THIS_LINE,
}


def _build(shop: Workshop) -> Launch:
    (shop.folder / "submission").write_text(shop.source.text, "utf-8")
    (shop.folder / "driver").write_text(packaged(__file__, "driver.py"), "utf-8")
    command = [interpreter(), "-S", "-s", "-B", str(shop.folder / "driver"), str(shop.folder / "submission")]
    return Launch(command, environment={"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"})


def _clarify(shop: Workshop, fault: Fault) -> Fault:
    hint = next((hint for sign, hint in _HINTS.items() if re.search(sign, fault.text)), None)
    line = shop.source.line(fault.lines[0])[:200] if fault.lines else ""
    if fault.text.startswith("SyntaxError") and ("call to 'print'" in fault.text or re.search(_PYTHON_2, line)):
        hint = "That is Python 2 syntax; the judge runs Python 3. Write print(x), `except E as e` and !=."
    return Fault(with_hint(fault.text, hint), fault.lines) if hint else fault


def _stub(signature: Signature) -> str:
    zeros = {"double": "0.0", "char": '" "', "String": '""', "boolean": "False"}
    return (
        f"class {signature.cls}:\n"
        f"    def {signature.method}(self, {', '.join(param.name for param in signature.params)}):\n"
        f"        return {'[]' if is_array(signature.returns) else zeros.get(signature.returns, '0')}\n"
    )


def _call(signature: Signature, args: Args) -> str:
    return f"{signature.cls}().{signature.method}({', '.join(map(repr, args))})"


LANGUAGE = Language(
    name="python",
    title="Python",
    suffixes=(".py", ".py3", ".pyw"),
    install="",
    syntax=r"(?P<comment>#[^\n]*)|" + r"""("{3}|'{3})(?:[^\\]|\\.?)*?(?:\2|\Z)|""" + QUOTED,
    find=lambda: Toolchain((interpreter(),)),
    build=_build,
    stub=_stub,
    call=_call,
    clarify=_clarify,
    forks=True,
    conventions=2,  # lists, or tuples as on TopCoder
    spare_megabytes=16,
    warm_calls=100,
)
