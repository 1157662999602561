"""A class at a glance, for the terminal and for the page."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..grades import Grade, Ignored, Notice
from ..model import Report, Verdict
from ..text import clip, counted, listed
from .lines import TITLES, Line, headline

_MOST_SETS = 20  # In a short exercise, hundreds of solutions are alike by chance.
_MOST_NAMED = 8


def tally(grades: Sequence[Grade]) -> dict[Verdict, int]:
    counts = Counter(grade.report.verdict for grade in grades)
    return {verdict: counts[verdict] for verdict in Verdict if counts[verdict]}


def isolation_levels(grades: Sequence[Grade]) -> str:
    return ", ".join(sorted({grade.report.isolation or "unknown" for grade in grades}))


def by_mistake(grades: Sequence[Grade]) -> list[tuple[str, list[Grade]]]:
    """The rejected, the most common mistake first. A student is listed under each of theirs."""
    groups = defaultdict(list)
    for grade in grades:
        for mistake in mistakes_of(grade):
            groups[mistake].append(grade)
    return sorted(groups.items(), key=lambda group: -len(group[1]))


def mistakes_of(grade: Grade) -> list[str]:
    report = grade.report
    if report.accepted or not grade.handed_in:
        return []
    return [mistake["sentence"] for mistake in report.mistakes] or [_kind_of_failure(report)]


def _kind_of_failure(report: Report) -> str:
    """Without a named mistake, the verdict stands in. Its title alone would seem to count those with one too."""
    if report.verdict is Verdict.JE:
        return headline(report)
    if report.mended:
        return "A fault of form"
    if report.verdict in (Verdict.WA, Verdict.RE):
        return f"Another {TITLES[report.verdict].lower()}"
    return TITLES[report.verdict]


def by_same_code(grades: Sequence[Grade]) -> dict[int, list[Grade]]:
    sets = defaultdict(list)
    for grade in grades:
        if grade.same_code:
            sets[grade.same_code].append(grade)
    return sets


def intake_lines(layout: str, students: int, ignored: Sequence[Ignored]) -> Iterator[Line]:
    yield Line(f"Layout {layout}: {counted(students, 'student')}", "bold")
    for path, why in ignored:
        yield Line(f"Ignored {clip(path, 300)}: {why}", "dim")


def notice_lines(notices: Sequence[Notice]) -> Iterator[Line]:
    for notice in notices:
        yield Line(f"{notice.sentence}:" if notice.items else notice.sentence, "yellow")
        for item in notice.items:
            yield Line(f"       {clip(item, 300)}")


def class_lines(grades: Sequence[Grade]) -> Iterator[Line]:
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in tally(grades).items())
    yield Line(f"{counted(len(grades), 'student')}: {verdicts} (isolation {isolation_levels(grades)})", "bold")
    for mistake, its_grades in by_mistake(grades):
        yield Line(f"{len(its_grades):5}  {clip(mistake, 300)}")
        yield Line(f"       {_names(its_grades)}", "dim")
    yield from _fastest_lines(grades)
    sets = list(by_same_code(grades).values())
    for same in sets[:_MOST_SETS]:
        yield Line(f"Identical but for white space and comments: {_names(same)}")
    if len(sets) > _MOST_SETS:
        yield Line(f"The page and results.json have {counted(len(sets) - _MOST_SETS, 'more such set')}.")


def _fastest_lines(grades: Sequence[Grade]) -> Iterator[Line]:
    fastest = defaultdict(list)
    for grade in grades:
        if grade.rank == 1 and grade.report.benchmark:
            fastest[grade.report.language, grade.report.benchmark.ratio].append(grade)
    for (language, ratio), tied in fastest.items():
        yield Line(f"Fastest in {language}: {_names(tied)}, {ratio:.3g}x the baseline")


def _names(grades: Sequence[Grade]) -> str:
    return listed([clip(grade.student.label, 40) for grade in grades], _MOST_NAMED)
