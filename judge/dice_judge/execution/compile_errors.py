"""What a compiler printed, in a beginner's terms: the first cause of an error, and warnings that point at bugs."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ..model import CompileError, Place
from ..text import clip
from .build import Build, FileTree, ToolRun
from .outline import functions_of
from .replies import Fault
from .source import Source

THIS_LINE = "Correct this line or the one before it."
NOT_AVAILABLE = (
    "Only the files handed in and the standard library are available: hand in the whole folder, paste in what you "
    "need, or remove the line."
)
# C and C++ share these: an error of gcc or clang, and the place of a failed `assert`.
GCC_ERROR = r"^(?P<file>[^:\n]+):(?P<line>\d+):\d+: (?:fatal )?error: (?P<text>.*)"
ASSERT_PLACE = r"(?P<file>[^\s:/]+):(?P<line>\d{1,9}): .*Assertion"
_LINKER_HINTS = {
    "undefined reference|Undefined symbols": "Define what was only declared, or hand in the file that does.",
    "multiple definition": "Define it in one file only.",
}

_MOST_ROUNDS = 8
_DECLARATION = r"\b(?:class|struct|interface|enum|record|namespace|package|type|var|const)\s+([\w.]{1,200})"

_WARNING = r"^(?P<file>[^:\n]+):(?P<line>\d+):\d+: warning: (?P<text>.*?) \[-W.*\]$"
# Each pattern has the words of gcc, and then those of clang. A hint may be empty.
_SURE = {
    "assignment used as truth value|assignment as a condition": "`=` assigns; `==` compares.",
    "no return statement|does not return a value$": "Add the `return`, or make the function `void`.",
    "is used uninitialized$|is uninitialized when used": "Give it a value first.",
    "empty body": "The `;` ends the statement there, so the next lines always run.",
    "statement has no effect|(expression|comparison) result unused": "Its result is never stored.",
    "operation on .* may be undefined|unsequenced": "Change a variable only once in a statement.",
    r"expects argument of type '[^']*\*'|specifies type '[^']*\*' but": "",
}
# Right code draws these too, as with a chain of `else if` that has no last `else`.
_DOUBTFUL = {
    "control reaches end|in all control paths": "Some path through the function has no `return`.",
    "may be used uninitialized|uninitialized whenever": "Give it a value first.",
}


def with_hint(message: str, hint: str) -> str:
    """A toolchain's message, closed as a sentence, and then ours."""
    if message.endswith("?"):
        return f"{message} {hint}"
    return f"{message.rstrip('.')}. {hint}"


def first_match(text: str, by_pattern: Mapping[str, str]) -> str | None:
    """The entry for the first pattern that is found in the text."""
    for pattern, entry in by_pattern.items():
        if re.search(pattern, text):
            return entry
    return None


def errors_in(output: str, pattern: str, tree: FileTree) -> list[Fault]:
    """Those that lie in the student's files. `pattern` has the groups `file`, `line` and `text`."""
    errors = []
    for match in re.finditer(pattern, output, re.MULTILINE):
        if places := tree.located([Place(int(match["line"]), match["file"])]):
            errors.append(Fault(match["text"], places))
    return errors


def compiler_error(errors: Sequence[Fault], output: str, hints: Mapping[str, str]) -> CompileError:
    """The first of the errors or, if there are none, all that the compiler printed."""
    if not errors and (message := linker_error(output)):
        errors = [Fault(message)]
    if not errors:
        return CompileError(_explained(output, hints, "The file must compile on its own."))
    message = _explained(errors[0].text, hints, THIS_LINE)
    if len(errors) > 1:
        message += f" {len(errors) - 1} more follow, perhaps from the same cause."
    return CompileError(message, *errors[0].places)


def linker_error(output: str) -> str | None:
    """Without the rest of the output, which names temporary files."""
    found = re.search(r"undefined reference to .*|multiple definition of [^;\n]*", output)
    return found[0] if found else None


def _explained(message: str, hints: Mapping[str, str], default_hint: str) -> str:
    message = " ".join(message.split()) or "The compiler failed without a message"
    return with_hint(clip(message, 400), first_match(message, {**_LINKER_HINTS, **hints}) or default_hint)


@dataclass(frozen=True)
class Compiler:
    run: Callable[[Sequence[Source]], ToolRun]  # This compiles the main file, and those helpers after it.
    error: str  # `errors_in` describes this pattern.
    hints: Mapping[str, str]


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
    names = {part for name in re.findall(_DECLARATION, source.code) for part in name.split(".")}
    return names | {function.name for function in functions_of(source)}


def likely_bugs(output: str, tree: FileTree, with_doubtful: bool) -> list[Fault]:
    hints = {**_SURE, **_DOUBTFUL} if with_doubtful else _SURE
    warnings = errors_in(output, _WARNING, tree)
    found = []
    for pattern, hint in hints.items():
        for warning in warnings:
            if re.search(pattern, warning.text):
                found.append(Fault(with_hint(f"Warning: {clip(warning.text, 200)}", hint).strip(), warning.places))
    return list(dict.fromkeys(found))
