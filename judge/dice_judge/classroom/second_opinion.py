"""The inputs on which most of the otherwise right students fail. Each is an unfair case, or else a lesson."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..grades import Grade, Notice, notices_of
from ..judging.setup import Setup
from ..model import Report
from ..problem.base import Case
from ..problem.signatures.signature import Signature
from ..text import clip, counted

_SENTENCE = "Most of the students who are otherwise right fail here, so check that the statement asks for it"
_LEAST_PASSED = 2 / 3  # A student is otherwise right who passes this share of the cases.
_FEWEST_STUDENTS = 2
_MOST_INPUTS = 5
_MOST_ANSWERS = 2


def disputed_inputs(setup: Setup, grades: Sequence[Grade]) -> list[Notice]:
    lines: list[str] = []
    for index, part in enumerate(setup.parts):
        reports = [grade.report.functions[index].report if grade.report.functions else grade.report for grade in grades]
        lines += _disputes(part, list(filter(_is_otherwise_right, reports)))
    return notices_of({_SENTENCE: lines})


def _is_otherwise_right(report: Report) -> bool:
    cases = report.cases
    return cases["passed"] >= _LEAST_PASSED * cases["total"] > 0


def _disputes(setup: Setup, reports: Sequence[Report]) -> Iterator[str]:
    """Of the cases that the same students fail, the shortest stands for all."""
    failers = defaultdict(list)
    for number, report in enumerate(reports):
        for id_ in report.failed_cases:
            failers[id_].append(number)
    alike: dict[tuple[int, ...], list[Case]] = defaultdict(list)
    for case in setup.load_suite().visible_part.cases:
        numbers = failers.get(case.id, [])
        if len(numbers) >= _FEWEST_STUDENTS and 2 * len(numbers) > len(reports):
            alike[tuple(numbers)].append(case)
    for students, cases in sorted(alike.items(), key=lambda pair: -len(pair[0]))[:_MOST_INPUTS]:
        case = min(cases, key=lambda one: len(one.request))
        answers = Counter(reports[number].failed_cases[case.id] for number in students)
        theirs = ", ".join(f"{count} gave {text}" for text, count in answers.most_common(_MOST_ANSWERS))
        more = f" They also fail {counted(len(cases) - 1, 'other case')}." if cases[1:] else ""
        yield f"{_shown(setup.problem.signature, case)}; of {len(reports)} students, {theirs}.{more}"


def _shown(signature: Signature | None, case: Case) -> str:
    if signature is None:
        return f"The test {case.id}"
    call = signature.in_python(signature.decode_args(case.request))
    return f"{clip(call, 100)}: the reference gives {clip(signature.shown(signature.decode_answer(case.answer)), 60)}"
