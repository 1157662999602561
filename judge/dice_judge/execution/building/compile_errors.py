"""What a compiler printed, in a beginner's terms: the first cause of an error."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...model import CompileError, Fault, FaultKind, Place
from ...records import record
from ...text import clip
from ..reading.outline import Use
from ..reading.source import Source
from .build import Build, FileTree, ToolRun


class Hint(NamedTuple):
    """A table of hints has each under a pattern for a toolchain's message. Its first group is the fault's subject."""

    text: str
    kind: FaultKind = FaultKind.OTHER


Hints = Mapping[str, Hint | str]

THIS_LINE = "Correct this line or the one before it."
NOT_AVAILABLE = (
    "Only the files handed in and the standard library are available: hand in the whole folder, paste in what you "
    "need, or remove the line."
)
MISSING_IMPORT = Hint(NOT_AVAILABLE, FaultKind.MISSING_IMPORT)
# For C, C++ and Python.
MISSING_LIBRARY = Hint(
    f"{NOT_AVAILABLE} Whoever runs the judge can add a library in toolchains.yaml.", FaultKind.MISSING_IMPORT
)
# C and C++ share these: an error of gcc or clang, and the place of a failed `assert`.
GCC_ERROR = r"^(?P<file>[^:\n]+):(?P<line>\d+):\d+: (?:fatal )?error: (?P<text>.*)"
ASSERT_PLACE = r"(?P<file>[^\s:/]+):(?P<line>\d{1,9}): .*Assertion"
_LINKER_HINTS = {
    "undefined reference|Undefined symbols": "Define what was only declared, or hand in the file that does.",
    "multiple definition": "Define it in one file only.",
}

_MOST_ROUNDS = 8


def advised(fault: Fault, hints: Hints) -> Fault:
    """With the hint and the kind of the first pattern that is found in its text, if any is."""
    for pattern, entry in hints.items():
        if found := re.search(pattern, fault.text):
            hint = entry if isinstance(entry, Hint) else Hint(entry)
            subject = next(filter(None, found.groups()), "")
            return replace(fault.with_hint(hint.text), kind=hint.kind, subject=subject)
    return fault


def errors_in(output: str, pattern: str, tree: FileTree) -> list[Fault]:
    """Those that lie in the student's files. `pattern` has the groups `file`, `line` and `text`."""
    errors = []
    for match in re.finditer(pattern, output, re.MULTILINE):
        if places := tree.located([Place(int(match["line"]), match["file"])]):
            errors.append(Fault(match["text"], places))
    return errors


def compiler_error(errors: Sequence[Fault], output: str, hints: Hints) -> CompileError:
    """The first of the errors or, if there are none, all that the compiler printed."""
    if not errors and (message := linker_error(output)):
        errors = [Fault(message)]
    if not errors:
        return CompileError(_explained(Fault(output), hints, "The file must compile on its own."))
    fault = _explained(errors[0], hints, THIS_LINE)
    if len(errors) > 1:
        fault = replace(fault, text=f"{fault.text} {len(errors) - 1} more follow, perhaps from the same cause.")
    return CompileError(fault)


def linker_error(output: str) -> str | None:
    """Without the rest of the output, which names temporary files."""
    found = re.search(r"undefined reference to .*|multiple definition of [^;\n]*", output)
    return found[0] if found else None


def _explained(error: Fault, hints: Hints, default_hint: str) -> Fault:
    message = " ".join(error.text.split()) or "The compiler failed without a message"
    fault = advised(replace(error, text=clip(message, 400)), {**_LINKER_HINTS, **hints})
    return fault if fault.has_hint else fault.with_hint(default_hint)


@record
class Compiler:
    run: Callable[[Sequence[Source]], ToolRun]  # This compiles the main file, and those helpers after it.
    error: str  # `errors_in` describes this pattern.
    hints: Hints


def compile_together(build: Build, helpers: Sequence[Source], compiler: Compiler) -> str:
    """What the compiler printed. Raises CompileError unless the main file compiles, with sound helpers or alone."""
    try:
        return _compile_sound_ones(build, helpers, compiler)
    except CompileError:
        if helpers and (alone := compiler.run([])).succeeded:
            return alone.output
        raise


def _compile_sound_ones(build: Build, helpers: Sequence[Source], compiler: Compiler) -> str:
    left_out: dict[Source, list[Fault]] = {}
    for _ in range(_MOST_ROUNDS):
        run = compiler.run(helpers)
        if run.succeeded:
            return run.output
        errors = errors_in(run.output, compiler.error, build.tree)
        broken = {helper: own for helper in helpers if (own := _errors_of(helper, errors))}
        if not broken:
            break
        left_out |= broken
        helpers = [helper for helper in helpers if helper not in broken]
    raise compiler_error(_first_cause(errors, left_out, build.source), run.output, compiler.hints)


def _errors_of(source: Source, errors: Sequence[Fault]) -> list[Fault]:
    return [error for error in errors if error.places[0].file == source.name]


def _first_cause(errors: list[Fault], left_out: Mapping[Source, list[Fault]], main: Source) -> list[Fault]:
    """An error about a name that was left out goes back to the errors of the file that declares it."""
    for helper, its_errors in reversed(list(left_out.items())):
        if errors and _is_about(errors[0].text, helper, main):
            errors = its_errors
    return errors


def _is_about(message: str, helper: Source, main: Source) -> bool:
    """Whether a compiler's message has a name that the helper declares, and the main file does not."""
    return bool(set(re.findall(r"\w+", message)) & (_names_in(helper) - _names_in(main)))


def _names_in(source: Source) -> set[str]:
    outline = source.outline
    definitions = [*outline.classes, *outline.functions]
    names = {name for found in definitions for name in (found.name, *found.namespaces)}
    if outline.package:
        names.update(outline.package.module.split("."))
    in_functions = {name for function in outline.functions for name in outline.names_in(function.span, Use.BOUND)}
    return names | (outline.names_in(None, Use.BOUND) - in_functions)
