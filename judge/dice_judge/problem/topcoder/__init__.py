"""`new --from`, given a TopCoder statement: the files of its problem."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from ...model import FORMAT, JudgeError
from ...text import clip, printable
from .. import yaml_nodes
from ..base import MEGABYTES, SECONDS
from ..case_files import on_one_line
from ..drafting.callee import SEVERAL_ANSWERS
from ..signature_problem import PROBLEM_FILE, Contents, Layout, SignatureProblem
from ..signatures.constraints import read_params
from ..signatures.effects import Effect
from ..signatures.signature import Signature, Target
from ..spec import MAX_ELEMENTS
from ..types import DOUBLE
from .params import params_of
from .statement import read_statement

_GENERATED = 500
_WIDTH = 120
_SEVERAL_ANSWERS = (
    rf"{SEVERAL_ANSWERS}|\breturn any\b|\bdescrib\w+ any one\b|\breturn[^.]{{0,80}} in any order"
    r"|\bother valid (solution|answer)s\b|\bany\b[^.]{0,60} (will be|is) (accepted|considered correct)"
)
_TOLERANCE = r"(?i)\b(?:absolute|relative)\b[^.]{0,80}?\b(?:1(?:\.0)?e|10\^)[({]?-(\d{1,2})\b"
_PROMISE = r"(?i)\b(?:it is guaranteed|you (?:may|can) assume)\b[^.]{0,300}"
_OF_THE_RESULT = r"\b(fits?|answer|result|return|constraints)\b"  # Such a promise follows from the constraints.


class StatementDraft:
    """Raises JudgeError if no problem can be made of the text."""

    def __init__(self, source: Path, text: str) -> None:
        self.source = source
        self.statement = statement = read_statement(str(source), text)
        self.params = params_of(statement.params, statement.constraints)
        self.has_several_answers = bool(re.search(_SEVERAL_ANSWERS, " ".join(text.split())))
        self._text = text
        entries = yaml_nodes.parse(str(source), yaml_nodes.dumped(self.params.entries).encode())
        self._signature = Signature(Target(statement.name, statement.function), read_params(entries), statement.returns)
        for number, example in enumerate(statement.examples):
            if violation := self._signature.violation(tuple(example[:-1])):
                raise JudgeError(f"{source}: example {number} breaks the constraints: {violation}")

    @property
    def gaps(self) -> list[str]:
        """All that a user must state before an input can be generated."""
        unread = [f'Not read: "{constraint}"' for constraint in self.params.unread]
        return unread + [f"Still needed: {words}" for words in self.params.unstated]

    @property
    def remarks(self) -> list[str]:
        """All that a user should look at."""
        promises = [one for one in re.findall(_PROMISE, self.statement.prose) if not re.search(_OF_THE_RESULT, one)]
        return [
            *self.gaps,
            *(f'Not read as an example: "{clip(one, 200)}"' for one in self.statement.unread_examples),
            *(f'If no constraint says "{promise}", state it in the hook `validate`.' for promise in promises),
        ]

    @property
    def affordable(self) -> int:
        """How many cases to generate."""
        return max(1, min(_GENERATED, MAX_ELEMENTS // max(1, self._signature.most_elements)))

    def files(self, has_reference: bool) -> dict[str, bytes]:
        texts = {
            PROBLEM_FILE: "".join(f"{line}\n" for line in self._problem_lines(has_reference)),
            "cases/examples.yaml": "".join(f"{line}\n" for line in self._case_lines()),
            "statement.md": self._markdown(),
        }
        return {name: text.encode() for name, text in texts.items()}

    def _problem_lines(self, has_reference: bool) -> Iterator[str]:
        statement = self.statement
        yield f"format: {FORMAT}"
        yield f"class: {statement.name}"
        yield f"method: {statement.function}"
        yield "params:"
        yield from (f"  - {on_one_line(entry)}" for entry in self.params.entries)
        yield f"returns: {on_one_line(statement.returns.name)}"
        allowed = {"seconds": SECONDS, "megabytes": MEGABYTES}
        for key, limit in statement.limits.items():
            lowest, highest = allowed[key]
            if not lowest <= limit <= highest:
                raise JudgeError(f"{self.source}: a limit of {limit:g} {key} is outside {lowest} to {highest}")
        if statement.limits:
            yield f"limits: {{{', '.join(f'{key}: {limit:g}' for key, limit in statement.limits.items())}}}"
        tolerance = re.search(_TOLERANCE, statement.prose)
        if tolerance and statement.returns.leaf_types == [DOUBLE]:
            yield f"tolerance: 1e-{tolerance[1]}"
        if self.has_several_answers:
            yield "compare: unknown  # Until the hook `accepts` takes its place, another answer gets no verdict."
        yield "score: achieved  # A constant answer earns nothing."
        yield "groups: {examples: 1, generated: 4}"
        yield from (f"# {printable(gap)}" for gap in self.gaps)
        if self.gaps or not has_reference:
            yield f"generated: 0  # {self.next_step(has_reference)}"
        else:
            yield f"generated: {self.affordable}"

    def next_step(self, has_reference: bool) -> str:
        steps = ["state these under `params`, or in the hook `validate`"] if self.gaps else []
        steps += [] if has_reference else [f"add a reference, such as solution/{self.statement.name}.py"]
        return f"Only the examples run. For more, {'; '.join(steps)}; then set `generated` to {self.affordable}."

    def _case_lines(self) -> Iterator[str]:
        yield "cases:"
        for number, (*args, expected) in enumerate(self.statement.examples):
            yield f"  - id: example-{number}"
            yield f"    args: {on_one_line(self._signature.as_data(tuple(args)))}"
            yield f"    expected: {on_one_line(expected)}"

    def _markdown(self) -> str:
        """The text stands in a block, since it has drawings and signs that Markdown would take for its own."""
        lines = []
        for line in textwrap.dedent(self._text).split("\n"):
            is_kept = len(line) <= _WIDTH or line.lstrip().startswith(('"', "{", "Returns:"))
            lines += [line.rstrip()] if is_kept else textwrap.wrap(line, _WIDTH, break_long_words=False)
        return "\n".join([f"# {self.statement.name}", "", "````text", *lines, "````", ""])

    def check_reference(self, problem: SignatureProblem, reference: Path) -> None:
        """Raises JudgeError unless the reference gives each example's answer."""
        for number, (*args, expected) in enumerate(self.statement.examples):
            try:
                answer = problem.solve(tuple(args))
            except JudgeError as error:
                cause = str(error).replace(str(problem.folder / problem.reference_file), str(reference))
                raise JudgeError(f"{cause} (while checking example {number} of {self.source})") from error
            if not self.has_several_answers and not problem.checker.same(Effect(expected), answer):
                given, wanted = (clip(problem.signature.shown(value), 200) for value in (answer, Effect(expected)))
                raise JudgeError(
                    f"{reference}: it returns {given} for example {number}, but {self.source} has {wanted}"
                )


def unwritten_problem(folder: Path, files: dict[str, bytes]) -> SignatureProblem:
    """The problem that these files will be, so that a fault is found before any of them is written."""
    root = yaml_nodes.parse(str(folder / PROBLEM_FILE), files[PROBLEM_FILE])
    return SignatureProblem(folder, Contents(root, files, Layout()))
