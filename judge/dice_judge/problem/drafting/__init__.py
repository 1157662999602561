"""`new --from`: the files of a problem, from the annotations, docstrings and doctests of its reference."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...files import read_bounded
from ...model import FORMAT, JudgeError
from ...text import clip
from ..base import Case, Limits
from ..case_files import case_fields, on_one_line
from ..doctests import Doctest
from ..homework import FUNCTIONS, MAX_FUNCTIONS, layout_of
from ..own_code.hooks import Call, ProblemCode, raising
from ..signature_problem import PROBLEM_FILE, Layout
from ..signatures.effects import Effect
from ..signatures.signature import DOCTEST, Signature
from ..types import DOUBLE, NOTHING
from .exercise import DoctestCall, Ending, Exercise

MAX_BYTES = 2**20
_FIRST_LINES = f"""\
format: {FORMAT}
{{name}}grow: true  # The inputs grow from the examples, and stay like them.
generated: 500
score: achieved  # A constant answer earns nothing.
groups: {{{{examples: 1, generated: 4}}}}
# languages: [python]
# forbid: [sorted, sort]
"""


@dataclass
class Draft:
    files: dict[str, str | bytes] = field(default_factory=dict)
    functions: list[Exercise] = field(default_factory=list)


def draft_of(source: Path) -> Draft:
    """Raises JudgeError if no problem can be made of the file."""
    data = read_bounded(source, MAX_BYTES)
    if source.suffix.lower() != ".py" or len(data) > MAX_BYTES:
        raise JudgeError(f"{source}: --from takes a Python file, ending in .py, of up to {MAX_BYTES // 2**20} MiB")
    code = ProblemCode(source.parent, {source.name: data}, Limits().seconds)
    introduction, described = code.ask(source.name, "functions", code.text_of(source.name))
    if not described:
        raise JudgeError(f"{source}: it has no function at its top level whose name does not start with an underscore")
    if len(described) > MAX_FUNCTIONS:
        raise JudgeError(f"{source}: it has more than the limit of {MAX_FUNCTIONS} functions")
    functions = [Exercise(source, code, **one) for one in described]
    names = [function.name for function in functions]
    calls, failures = code.ask(source.name, "doctests", code.text_of(source.name), names)
    if failures:
        raise JudgeError(f"{source}: {clip(failures[0], 600)}")

    name = names[0] if len(names) == 1 else re.sub(r"^(?=\d)|\W", "_", source.stem, flags=re.ASCII)
    draft = Draft({f"solution/{name}.py": data}, functions)
    for function in functions:
        layout = Layout() if len(names) == 1 else layout_of(function.name, name, names)
        function.study([call for call in map(DoctestCall._make, calls) if call.function == function.name])
        function.doctests = _doctests(code, source.name, function, names, introduction)
        draft.files[f"{layout.cases}/examples.yaml"] = _case_file(function)
    draft.files[PROBLEM_FILE] = _problem_file(name, functions)
    draft.files["statement.md"] = _statement(name, introduction, functions)
    return draft


def _doctests(code: ProblemCode, file: str, function: Exercise, names: list[str], introduction: str) -> list[Doctest]:
    """None if the cases say it all, as they do of plain calls. Those of the file go with the first function in them."""
    called = [name for name in names if re.search(rf">>>.*\b{name}\(", introduction)]
    docs = [function.doc, *([introduction] if called[:1] == [function.name] else [])]
    doctests = []
    for doc in docs:
        (lines,) = raising(code.try_each(file, "transcript", [Call((doc, names))], afresh=True))
        for source, printed, shown, raised in lines:
            doctests.append(Doctest(source, raises=raised[0]) if raised else Doctest(source, printed, shown))
    has_only_cases = len(doctests) == len(function.examples) and all(_is_plain_call(one, function) for one in doctests)
    return [] if has_only_cases else doctests


def _is_plain_call(doctest: Doctest, function: Exercise) -> bool:
    match ast.parse(doctest.run).body:
        case [ast.Expr(value=ast.Call(func=ast.Name(id=function.name), args=args, keywords=[]))]:
            return len(args) == len(function.params) and not doctest.prints
    return False


def _case_file(function: Exercise) -> str:
    signature = function.signature
    lines = ["cases:"]
    for number, args in enumerate(function.examples, 1):
        ending = function.ending_of(args)
        answer = signature.encode_answer(signature.answer.normalise(_answer_of(ending, signature)))
        fields = case_fields(signature, Case(signature.encode_args(args), answer, id=f"{function.name}-{number}"))
        if signature.returns is not NOTHING:
            fields.pop("changes", None)  # The reference supplies them, so `changes` can be deleted in one place.
        first, *others = (f"{key}: {on_one_line(value)}" for key, value in fields.items())
        lines += [f"  - {first}", *(f"    {line}" for line in others)]
    return "\n".join(lines) + "\n"


def _answer_of(ending: Ending, signature: Signature) -> Any:
    if signature.effects is None:
        return ending.result
    if ending.exception:
        return Effect(raised=(ending.exception,))
    return Effect(ending.result, tuple(ending.after[index] for index in signature.changed_places))


def _keys(function: Exercise) -> Iterator[str]:
    """Its lines in problem.yaml."""
    signature = function.signature
    yield f"function: {function.name}"
    yield from (f"# {' '.join(note.split())}" for note in function.notes)
    yield "params:"
    yield from (f"  - {on_one_line(param)}" for param in function.params)
    yield f"returns: {'None' if signature.returns is NOTHING else on_one_line(function.returns)}"
    if function.changes:
        yield f"changes: {on_one_line(function.changes)}"
    if function.raises:
        yield f"raises: {on_one_line(function.raises)}"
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
    if function.doc:
        yield "about: |2"
        yield from textwrap.indent(_printable(function.doc), "  ").split("\n")


def _printable(text: str) -> str:
    """YAML has no way to write a control character in a block of text."""
    return re.sub("[\0-\t\v-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", lambda char: repr(char[0])[1:-1], text)


def _compares_floats(function: Exercise) -> bool:
    signature = function.signature
    compared = [signature.returns, *(signature.types[index] for index in signature.changed_places)]
    return any(leaf.name == DOUBLE.name for type_ in compared for leaf in type_.leaf_types)


def _problem_file(name: str, functions: Sequence[Exercise]) -> str:
    has_floats = any(map(_compares_floats, functions))
    first_lines = _FIRST_LINES + ("tolerance: 1e-6\n" if has_floats else "")
    if len(functions) == 1:
        return first_lines.format(name="") + "".join(f"{line}\n" for line in _keys(functions[0]))
    entries = []
    for function in functions:
        first, *others = _keys(function)
        entries.append(f"  - {first}\n" + textwrap.indent("\n".join(["weight: 1", *others]), "    ") + "\n")
    return first_lines.format(name=f"name: {name}\n") + f"{FUNCTIONS}:\n" + "\n".join(entries)


def _statement(name: str, introduction: str, functions: Sequence[Exercise]) -> str:
    parts = [f"# {name}", _as_markdown(introduction)]
    for function in functions:
        title = f"## {function.name}" if len(functions) > 1 else ""
        parts += [title, f"```python\n{_heading(function.signature)}\n```", _as_markdown(function.doc)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _heading(signature: Signature) -> str:
    typed = [(f"{param.name}: {param.type.python_name}", param.default) for param in signature.params]
    params = ", ".join(f"{text} = {default}" if default else text for text, default in typed)
    return f"def {signature.target.name}({params}) -> {signature.returns.python_name}:"


def _as_markdown(doc: str) -> str:
    return re.sub(DOCTEST, lambda test: f"```pycon\n{textwrap.dedent(test[0])}\n```", doc)
