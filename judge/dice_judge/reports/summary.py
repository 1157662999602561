"""A class at a glance, for the terminal and for the page."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..model import Grade, Report, Verdict
from ..text import clip
from .lines import TITLES, Line, headline

_MOST_NAMED = 8


def tally(grades: Sequence[Grade]) -> dict[Verdict, int]:
    counts = Counter(grade.report.verdict for grade in grades)
    return {verdict: counts[verdict] for verdict in Verdict if counts[verdict]}


def isolation_levels(grades: Sequence[Grade]) -> str:
    return ", ".join(sorted({grade.report.isolation or "unknown" for grade in grades}))


def by_mistake(grades: Sequence[Grade]) -> list[tuple[str, list[Grade]]]:
    """The rejected, the most common mistake first."""
    groups = defaultdict(list)
    for grade in grades:
        if not grade.report.accepted:
            groups[_mistake_of(grade.report)].append(grade)
    return sorted(groups.items(), key=lambda group: -len(group[1]))


def _mistake_of(report: Report) -> str:
    """Without a catalogued mistake, the verdict stands in."""
    if report.mistake or report.verdict is Verdict.JE:
        return headline(report)
    if report.verdict is Verdict.WA:
        return "Another wrong answer"
    return TITLES[report.verdict]


def class_lines(grades: Sequence[Grade]) -> Iterator[Line]:
    students = "1 student" if len(grades) == 1 else f"{len(grades)} students"
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in tally(grades).items())
    yield Line(f"{students}: {verdicts} (isolation {isolation_levels(grades)})", "bold")
    for mistake, its_grades in by_mistake(grades):
        names = ", ".join(clip(grade.student.label, 40) for grade in its_grades[:_MOST_NAMED])
        if len(its_grades) > _MOST_NAMED:
            names += f" and {len(its_grades) - _MOST_NAMED} more"
        yield Line(f"{len(its_grades):5}  {clip(mistake, 300)}")
        yield Line(f"       {names}", "dim")
    for grade in grades:
        timing = grade.report.benchmark
        if grade.rank == 1 and timing:
            yield Line(f"Fastest in {grade.report.language}: {grade.student.label}, {timing.ratio:.3g}x the baseline")
