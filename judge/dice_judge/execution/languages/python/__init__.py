"""Python 3, on the judge's own interpreter, with the standard library only."""

from __future__ import annotations

import re

from ....model import HASH_SEED, Args
from ....problem.signature import Signature
from ....problem.types import Notation
from ...advice import ONE_FILE, THIS_LINE, first_match, with_hint
from ...build import Build
from ...language import Language, Launch, file_beside
from ...replies import Fault
from ...sandbox.view import interpreter
from ...source.recognising import QUOTED
from ...toolchain import Toolchain

_NOTATION = Notation(placeholders={"double": "0.0", "char": '" "', "boolean": "False"}, array_value="[{items}]")
_COMMENT = r"(?P<comment>#[^\n]*)"
_TRIPLE_QUOTED = r"""("{3}|'{3})(?:[^\\]|\\.?)*?(?:\2|\Z)"""
_PYTHON_2_LINE = r"^(print|exec)\s+[^\s(=]|^except\s+[\w.]+\s*,|^raise\s+\w+\s*,|<>|`.*`|\b\d+L\b|\bur['\"]"
_PYTHON_2_SYNTAX = "That is Python 2 syntax; the judge runs Python 3. Write print(x), `except E as e` and !=."
_HINTS = {
    r"NameError: name '(xrange|raw_input|unicode|long|reduce|cmp)'|'(iteritems|has_key|maxint)'": (
        "That is Python 2; the judge runs Python 3 (range for xrange, items() for iteritems())."
    ),
    "^EOFError": "Nothing comes on standard input: the judge passes arguments. Remove input().",
    "^(ModuleNotFoundError|ImportError)": ONE_FILE,
    "^(IndentationError|TabError)": "Indent each block evenly, with spaces only.",
    "^SyntaxError": THIS_LINE,
}


def _find() -> Toolchain:
    return Toolchain((interpreter(),))


def _compile(build: Build) -> Launch:
    """The driver compiles the file when it loads it."""
    submission = build.write("submission", build.source.text)
    driver = build.write("driver", file_beside(__file__, "driver.py"))
    command = [interpreter(), "-S", "-s", "-B", driver, submission]
    return Launch(command, environment={"PYTHONHASHSEED": HASH_SEED, "PYTHONUTF8": "1"})


def _clarify(build: Build, fault: Fault) -> Fault:
    hint = _PYTHON_2_SYNTAX if _is_python_2_syntax(build, fault) else first_match(fault.text, _HINTS)
    return Fault(with_hint(fault.text, hint), fault.lines) if hint else fault


def _is_python_2_syntax(build: Build, fault: Fault) -> bool:
    if not fault.text.startswith("SyntaxError"):
        return False
    line = build.source.text_of_line(fault.line) if fault.line else ""
    return "call to 'print'" in fault.text or bool(re.search(_PYTHON_2_LINE, line[:200]))


def _stub(signature: Signature) -> str:
    return (
        f"class {signature.target.class_name}:\n"
        f"    def {signature.target.method}(self, {', '.join(signature.names)}):\n"
        f"        return {signature.returns.placeholder(_NOTATION)}\n"
    )


def _call(signature: Signature, args: Args) -> str:
    return f"{signature.target.class_name}().{signature.target.method}({', '.join(map(repr, args))})"


LANGUAGE = Language(
    name="python",
    title="Python",
    suffixes=(".py", ".py3", ".pyw"),
    install="",
    syntax="|".join((_COMMENT, _TRIPLE_QUOTED, QUOTED)),
    find=_find,
    compile=_compile,
    stub=_stub,
    call=_call,
    clarify=_clarify,
    forks=True,
    conventions=2,  # Arrays come as lists, or as tuples as they did on TopCoder.
    spare_megabytes=16,
    warm_calls=100,
)
