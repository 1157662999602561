"""Mends a whole program's output that is right but for prompts and labels, such as "Enter n:" and "The total is".

A label is a piece of one of the program's own string literals that no answer holds. One rule cuts them from every
output, without sight of its answer. The mend counts only if every case then passes, and has had the same labels:
a text that only some cases get, such as "not", may be part of what the program answers.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ..execution.program import Program
from ..execution.reading.source import Source, tokens_of
from ..model import EXCERPT_CHARACTERS, Mended, Report, Submission, Verdict
from ..problem.base import Case, hiding_faults
from ..problem.on_files.file_problem import FileProblem
from ..text import clip
from .caller import caller_of
from .play import Results, played
from .setup import Setup
from .verdict import Outcome

NAME = "labels"  # Reports have the mend under this name.
_MOST_PIECES = 500
_FEW_ANSWERS = 5  # With no more kinds of answer than this, such as YES and NO, a literal may hold one.
_QUOTES = r"""\A[@$R]*["'`]+|["'`]+\Z"""
_PLACEHOLDER = r"\\[nrt]|\n|%[-+#0,]*\d*(?:\.\d+)?[lz]*[diuxfegscnvb]|\$?\{[^{}]*\}"
_LETTER = r"[^\W\d_]"
_END_OF_PROMPT = (":", "?", ">")
_Rule = Callable[[list[str]], list[str]]


def with_labels_mended(report: Report, setup: Setup, submission: Submission, results: Results) -> Report:
    """For a wrong answer of a whole program. The verdict and the score stay as they are."""
    program = results.visible.caller.program
    pieces = _pieces_of(program.build.sources)
    worded = [piece for piece in pieces if re.search(_LETTER, piece)]
    run = results.whole
    if run.first_failure is None or not worded:
        return report
    results.visible.caller.stop()
    case = run.suite.cases[run.first_failure]
    is_hidden = case.group in setup.load_suite().hidden
    with hiding_faults(is_hidden):
        output = _output_for(setup, program, case).decode(errors="replace")
        if not any(piece in output for piece in worded):
            return report
        answers = {program.adapter.answer_text(one)[:EXCERPT_CHARACTERS].strip() for one in run.suite.cases}
        labels = _labels_among(pieces, answers)
        seen = [label for label in labels.findall(output) if re.search(_LETTER, label)]
        rules: list[_Rule] = [_every_value, _values_after_prompts] if seen else []
        if seen and _repeats_its_input(program, run.suite.cases, case, list(map(labels.split, output.split("\n")))):
            rules.append(_last_value)
        if seen and isinstance(setup.problem, FileProblem):  # An answer's layout may count.
            rules += [partial(_rest_after_prompts, space) for space in (" ", "")]
        promising = [rule for rule in rules if _outcome(setup, _editing(program, _Cutter(labels, rule)), case).passed]
    advice = "Print only the answer, with no prompt or label"
    advice += "." if is_hidden or not seen else f", such as `{clip(seen[0], 60)}`."
    for rule in promising:
        cutter = _Cutter(labels, rule)
        with played(setup, submission, _editing(program, cutter)) as mended:
            if mended.whole.verdict is Verdict.AC and len(cutter.sets_of_labels) == 1:
                return replace(report, mended=Mended(Verdict.AC, 100.0), mends=[{"name": NAME, "sentence": advice}])
    has_prompt = seen and seen[0].endswith(_END_OF_PROMPT) and not is_hidden
    return report.with_notes(advice) if has_prompt else report


def _repeats_its_input(program: Program, cases: Sequence[Case], case: Case, lines: list[list[str]]) -> bool:
    """Whether all but a line's last value come from the input. That tells nothing if the answer always does too."""

    def values_in(text: str) -> set[str]:
        return {re.sub(r"\.0+$", "", word) for word in text.split()}

    adapter = program.adapter
    repeated = " ".join(value for parts in lines for value in _values_after_prompts(parts)[:-1])
    is_worked_out = (values_in(adapter.answer_text(one)) - values_in(adapter.input_text(one.request)) for one in cases)
    return values_in(repeated) <= values_in(adapter.input_text(case.request)) and any(is_worked_out)


def _editing(program: Program, edit: Callable[[bytes], bytes]) -> Program:
    return replace(program, adapter=program.adapter.editing(edit))


def _outcome(setup: Setup, program: Program, case: Case) -> Outcome:
    with caller_of(program, setup.problem.checker, one_runner=True) as caller:
        return caller.call_alone(case)


def _output_for(setup: Setup, program: Program, case: Case) -> bytes:
    """An outcome keeps only what the checker made of it."""
    outputs = []

    def note(output: bytes) -> bytes:
        outputs.append(output)
        return output

    _outcome(setup, _editing(program, note), case)
    return b"".join(outputs)


def _pieces_of(sources: Sequence[Source]) -> list[str]:
    """The fixed texts in the string literals, between the places where a format puts a value."""
    pieces = []
    for source in sources:
        for token in tokens_of(source.syntax).finditer(source.text):
            if token.lastgroup not in ("comment", "code"):
                for piece in re.split(_PLACEHOLDER, re.sub(_QUOTES, "", token[0])):
                    pieces.append(re.sub(r"\\(.)|%(%)", r"\1\2", piece).strip())
    return list(dict.fromkeys(filter(None, pieces)))[:_MOST_PIECES]


def _labels_among(pieces: list[str], answers: set[str]) -> re.Pattern[str]:
    words = [answer for answer in answers if re.fullmatch(r"\D{1,30}", answer)]
    if words and len(answers) <= _FEW_ANSWERS:
        one_of_them = "|".join(map(_pattern_of, sorted(words, key=len, reverse=True)))
        pieces = [part.strip() for piece in pieces for part in re.split(one_of_them, piece)]
    all_answers = "\n".join(answers)
    patterns = []
    for piece in sorted(set(filter(None, pieces)), key=lambda piece: (-len(piece), piece)):
        is_a_number = re.search(r"\d", piece) and not re.search(_LETTER, piece)
        if not is_a_number and not re.search(_pattern_of(piece), all_answers):
            patterns.append(_pattern_of(piece))
    return re.compile(f"({'|'.join(patterns) or '(?!)'})")


def _pattern_of(piece: str) -> str:
    """It matches no part of a longer word, and no sign or point of a number."""
    if piece.isalpha():
        return f"(?<!{_LETTER}){re.escape(piece)}(?!{_LETTER})"
    return re.escape(piece) + (r"(?!\d)" if piece in (".", "-", "+") else "")


class _Cutter:
    """Cuts the labels from each output that it is called with, and notes which they were, prompts aside."""

    def __init__(self, labels: re.Pattern[str], rule: _Rule) -> None:
        self.sets_of_labels: set[frozenset[str]] = set()
        self._labels = labels
        self._rule = rule

    def __call__(self, output: bytes) -> bytes:
        lines = []
        cut: set[str] = set()
        for line in output.decode(errors="surrogateescape").removesuffix("\n").split("\n"):
            parts = self._labels.split(line)
            cut.update(label for label in _after_prompts(parts)[1::2] if re.search(_LETTER, label))
            if len(parts) == 1:
                lines.append(line)
            elif values := self._rule(parts):
                lines.append(" ".join(values))
        if cut or any(lines):
            self.sets_of_labels.add(frozenset(cut))
        return "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")


def _after_prompts(parts: list[str]) -> list[str]:
    """A prompt, such as "Enter number 2:", is followed by no value, since what the program reads is not shown."""
    labels = range(1, len(parts), 2)
    prompts = [at for at in labels if parts[at].endswith(_END_OF_PROMPT) and not parts[at + 1].strip()]
    return parts[max(prompts, default=-1) + 1 :]


# Each rule gets a line's parts, in which values and labels take turns, and gives the values to keep.


def _every_value(parts: list[str]) -> list[str]:
    return [value.strip() for value in parts[::2] if value.strip()]


def _values_after_prompts(parts: list[str]) -> list[str]:
    return _every_value(_after_prompts(parts))


def _last_value(parts: list[str]) -> list[str]:
    """This suits "The sum of 1 and 2 is 3"."""
    return _values_after_prompts(parts)[-1:]


def _rest_after_prompts(space: str, parts: list[str]) -> list[str]:
    """This keeps the indent of a pyramid's first line. Each prompt ends in `space`."""
    has_only_prompts = not any(map(str.strip, parts[:-1:2]))
    return [parts[-1].removeprefix(space)] if has_only_prompts and parts[-1].strip() else _every_value(parts)
