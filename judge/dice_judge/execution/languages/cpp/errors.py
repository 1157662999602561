"""Turns what the compiler printed into one error for the student."""

from __future__ import annotations

import re

from ....model import CompileError
from ...advice import ONE_FILE, compiler_error
from ...build import Build
from ...form import Flaw, form_error
from .writing import stub

_ANY_ERROR = r"^(?P<file>\S+):\d+:\d+: (?:fatal )?error: (?P<text>.*)"
_OWN_ERROR = r"^submission\.cpp:(?P<line>\d+):\d+: (?:fatal )?error: (?P<text>.*)"
_SPELLING = "Check the spelling, and that it is declared before this line."
_HINTS = {
    "No such file or directory|file not found|Permission denied": ONE_FILE,
    "undefined reference|Undefined symbols": "Something is declared but never defined. Define it in this file.",
    "not declared|does not name a type|undeclared identifier|unknown type name": _SPELLING,
}
# An error in the adapter shows what the submission lacks. The words of g++ come first, and then those of clang.
_FLAWS = {
    "'{name}' .*(does not name a type|has not been declared)|no type named '{name}'": Flaw.NO_CLASS,
    r"{name}::{name}\(|abstract class|constructor (of|for init)": Flaw.NO_CONSTRUCTOR,
    "is (private|protected) within|is a (private|protected) member": Flaw.PRIVATE_METHOD,
    "no member named": Flaw.NO_METHOD,
}


def rejection(build: Build, output: str) -> CompileError:
    first = re.search(_ANY_ERROR, output, re.MULTILINE)
    if first and first["file"] == "adapter":
        return _error_in_adapter(build, first["text"])
    if not re.search(_OWN_ERROR, output, re.MULTILINE):
        output = _laid_on_submission(output, first["text"] if first else _linker_error(output))
    return compiler_error(output, _OWN_ERROR, _HINTS)


def _error_in_adapter(build: Build, message: str) -> CompileError:
    source = build.source
    target = build.signature.target
    if source.code.count("{") != source.code.count("}") or message.startswith("expected"):
        advice = "The file ends inside a declaration. Close every brace, and end the class with `};`."
        return CompileError(advice, source.last_line_of_code)
    return form_error(_flaw_behind(message, target.class_name), source, target, stub(build.signature))


def _flaw_behind(message: str, class_name: str) -> Flaw:
    for pattern, flaw in _FLAWS.items():
        if re.search(pattern.format(name=class_name), message):
            return flaw
    return Flaw.OTHER_SIGNATURE


def _linker_error(output: str) -> str | None:
    found = re.search("undefined reference to .*", output)
    return found[0] if found else None


def _laid_on_submission(output: str, message: str | None) -> str:
    """An error from inside a header or from the linker, as if it stood at the line that led there."""
    if not message:
        return output
    line = re.search(r"submission\.cpp:(\d+)", output)
    return f"submission.cpp:{line[1]}:1: error: {message}" if line else message
