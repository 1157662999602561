"""Writes the files of a drafted problem: problem.yaml, the examples and the statement."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...model import FORMAT
from ..base import Case
from ..case_files import case_fields, on_one_line
from ..homework import FUNCTIONS
from ..signatures.objects import CALLS, ClassSignature
from ..signatures.signature import DOCTEST, METHODS
from ..spec import STRICTLY
from ..types import NOTHING
from ..yaml_nodes import dumped
from .classes import ClassExercise
from .exercise import Exercise

Part = Exercise | ClassExercise
_EXAMPLES_SHOWN = 2
_LONGEST_SHOWN = 1000
_FIRST_LINES = f"""\
format: {FORMAT}
{{name}}grow: {{grow}}  # The inputs grow from the examples, and stay like them.
generated: 500
score: achieved  # A constant answer earns nothing.
groups: {{{{examples: 1, generated: 4}}}}
# languages: [python]
# forbid: [sorted, sort]
"""


def case_file(part: Part) -> str:
    signature = part.signature
    lines = ["cases:"]
    for number, args in enumerate(part.examples, 1):
        answer = signature.encode_answer(part.answer_to(args))
        fields = case_fields(signature, Case(signature.encode_args(args), answer, id=f"{part.name}-{number}"))
        if signature.returns is not NOTHING:
            fields.pop("changes", None)  # The reference supplies them, so `changes` can be deleted in one place.
        first, *others = (f"{key}: {on_one_line(value)}" for key, value in fields.items())
        if isinstance(part, ClassExercise):
            calls = (
                textwrap.indent(dumped(fields["args"][CALLS], False, is_ascii=False), "    ").rstrip("\n").split("\n")
            )
            others[:1] = ["args:", f"  {CALLS}:", *calls]
        lines += [f"  - {first}", *(f"    {line}" for line in others)]
    return "\n".join(lines) + "\n"


def problem_file(
    name: str, parts: Sequence[Part], types: Mapping[str, Any], supplied: Sequence[str], has_tests: bool
) -> str:
    shared = ["tolerance: 1e-6"] if any(part.compares_floats for part in parts) else []
    shared += [f"supply: {on_one_line(list(supplied))}"] if supplied else []
    shared += (
        ["types:", *(f"  {on_one_line(title)}: {on_one_line(its)}" for title, its in types.items())] if types else []
    )
    first_lines = _FIRST_LINES.format(
        name=f"name: {name}\n" if parts[1:] else "", grow=STRICTLY if has_tests else "true"
    )
    if len(parts) == 1:
        lines = [line for line in shared if not (parts[0].tolerance and line.startswith("tolerance"))]
        return first_lines + "".join(f"{line}\n" for line in (*lines, *_keys(parts[0])))
    entries = []
    for part in parts:
        first, *others = _keys(part)
        entries.append(f"  - {first}\n" + textwrap.indent("\n".join(["weight: 1", *others]), "    ") + "\n")
    return first_lines + "".join(f"{line}\n" for line in shared) + f"{FUNCTIONS}:\n" + "\n".join(entries)


def _keys(part: Part) -> Iterator[str]:
    """Its lines in problem.yaml."""
    yield f"{'function' if isinstance(part, Exercise) else 'class'}: {on_one_line(part.name)}"
    yield from (f"# {_printable(' '.join(note.split()))}" for note in part.notes)
    if isinstance(part, Exercise):
        yield from _keys_of_function(part)
    else:
        yield f"{METHODS}:"
        for method in part.methods.values():
            first, *others = [*_lines_of(method.entry), *_about(method.doc)]
            yield from [f"  - {first}", *(f"    {line}" for line in others)]
    if part.tolerance:
        yield f"tolerance: {part.tolerance:g}  # The tests allow about so much."
    yield from _about(part.doc)


def _lines_of(keys: Mapping[str, Any]) -> Iterator[str]:
    for key, value in keys.items():
        if key == "params" and value:
            yield from ["params:", *(f"  - {on_one_line(param)}" for param in value)]
        else:
            yield f"{key}: {'None' if value == NOTHING.name else on_one_line(value)}"


def _keys_of_function(function: Exercise) -> Iterator[str]:
    yield from _lines_of(function.keys)
    if function.takes_tuples and not function.changes:
        yield "tuples: both"
    if function.has_several_answers:
        yield "compare: unknown  # Until the hook `accepts` takes its place, another answer gets no verdict."
    elif function.is_unordered:
        yield "compare: unordered"
    if function.doctests:
        yield "doctests:"
        for doctest in function.doctests:
            yield f"  - {on_one_line({key: text for key, text in doctest._asdict().items() if text})}"


def _about(doc: str) -> list[str]:
    return ["about: |2", *textwrap.indent(_printable(doc), "  ").split("\n")] if doc else []


def _printable(text: str) -> str:
    """YAML has no way to write a control character in a block of text."""
    return re.sub("[\0-\t\v-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", lambda char: repr(char[0])[1:-1], text)


def statement(name: str, introduction: str, parts: Sequence[Part], types: Mapping[str, Any]) -> str:
    texts = [f"# {name}", _as_markdown(introduction)]
    for title, its in types.items():
        listing = [f"`{one}`" for one in its] if isinstance(its, list) else [f"`{key}: {its[key]}`" for key in its]
        texts.append(f"`{title}` {'is one of' if isinstance(its, list) else 'has the fields'} {', '.join(listing)}.")
    for part in parts:
        texts.append(f"## {part.name}" if parts[1:] else "")
        if isinstance(part, Exercise):
            texts += [_as_code(part.signature.heading(part.name)), _as_markdown(part.doc)]
            docs = [part.doc]
        else:
            texts += [_as_code(f"class {part.name}:"), _as_markdown(part.doc)]
            for method in part.methods.values():
                texts += [_as_code(method.member.heading), _as_markdown(method.doc)]
            docs = [part.doc, *(method.doc for method in part.methods.values())]
        shown = "\n".join([introduction, *docs])
        texts += _examples_beyond(part, shown)
    return "\n\n".join(filter(None, texts)) + "\n"


def _examples_beyond(part: Part, shown: str) -> list[str]:
    """Where no doctest shows an exercise, or the text that `str` must give, its first or last examples do."""
    lacks_text = (
        isinstance(part, ClassExercise) and "__str__" in part.methods and not re.search(r"\b(str|print)\(", shown)
    )
    examples = part.examples[:_EXAMPLES_SHOWN] if ">>>" not in shown else part.examples[-1:] if lacks_text else []
    blocks = []
    signature = part.signature
    for args in examples:
        answer = part.answer_to(args)
        calls = [(signature.in_python(args), signature.answer.in_python(answer))]
        if isinstance(signature, ClassSignature):
            members = [signature.story.by_key[step[0]] for step in args[0]]
            steps = zip(members, args[0], answer.result.effects, strict=True)
            calls = [(one.in_python(step), one.signature.answer.in_python(effect)) for one, step, (_, effect) in steps]
        blocks.append("\n".join(call if result == "None" else f"{call}  # {result}" for call, result in calls))
    return [_as_code(block) for block in blocks if len(block) <= _LONGEST_SHOWN]


def _as_code(text: str) -> str:
    return f"```python\n{text}\n```"


def _as_markdown(doc: str) -> str:
    return re.sub(DOCTEST, lambda test: f"```pycon\n{textwrap.dedent(test[0])}\n```", doc)
