"""Turns what the compiler printed into one error for the student."""

from __future__ import annotations

import re

from ....model import CompileError
from ...advice import GCC_ERROR, NOT_AVAILABLE, compiler_error, errors_in, linker_error
from ...build import Build
from ...form import Flaw, form_error
from ...replies import Fault
from ...source.outline import as_offered
from .writing import stub

_MENTION = r"^(?:[ \w]* from |\S*ld: )?(?P<file>[^:\n]+):(?P<line>\d+)(?P<text>)"
_GNU_MIN_MAX = r"[\w\])] ?[<>]\?=? ?[\w(-]"
_GNU_ADVICE = "The operators `>?=`, `<?=`, `>?` and `<?` were removed in g++ 4.3. For `a >?= b` write `a = max(a, b)`."
_SPELLING = "Check the spelling, and that it is declared before this line."
_HINTS = {
    "No such file or directory|file not found|Permission denied": NOT_AVAILABLE,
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
    first = re.search(GCC_ERROR, output, re.MULTILINE)
    if first and first["file"] == "adapter":
        return _error_in_adapter(build, first["text"])
    errors = errors_in(output, GCC_ERROR, build.tree)
    if not errors and (message := first["text"] if first else linker_error(output)):
        # An error from inside the library or from the linker is laid on the line that led there.
        mentions = errors_in(output, _MENTION, build.tree)
        errors = [Fault(message, mentions[0].places if mentions else ())]
    if errors and errors[0].places and re.search(_GNU_MIN_MAX, build.text_at(errors[0].places[0])):
        return CompileError(_GNU_ADVICE, *errors[0].places)
    return compiler_error(errors, output, _HINTS)


def _error_in_adapter(build: Build, message: str) -> CompileError:
    source = build.class_source
    target = build.signature.target
    if source.code.count("{") != source.code.count("}") or message.startswith("expected"):
        advice = "The file ends inside a declaration. Close every brace, and end the class with `};`."
        return CompileError(advice, source.end_of_code)
    flaw = _flaw_behind(message, target.class_name)
    offered = as_offered(target, build.sources)
    if target.is_function and (offered.is_function or offered.class_name != target.class_name):
        # The library may have a function of that name, so the compiler's words do not tell.
        is_there = offered.is_function and target.is_declared_in(source.code)
        flaw = Flaw.OTHER_SIGNATURE if is_there else Flaw.NO_METHOD
    return form_error(flaw, source, target, stub(build.signature))


def _flaw_behind(message: str, class_name: str) -> Flaw:
    for pattern, flaw in _FLAWS.items():
        if re.search(pattern.format(name=class_name), message):
            return flaw
    return Flaw.OTHER_SIGNATURE
