"""What is written about a class: the summary, each student's feedback, and grades.csv."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..grades import MOODLE, Grade, Ignored, Notice, Student
from ..model import Benchmark, Group, Report, Verdict, percent_earned
from ..text import clip, counted, listed, printable
from .line import Line, as_text
from .lines import FLOOR_RULE, TITLES, floor_arithmetic, headline, report_text

SIGNATURE = "dice-judge: "  # A comment in the LMS that starts with this is ours to replace.
_MOST_SETS = 20  # In a short exercise, hundreds of solutions are alike by chance.
_MOST_NAMED = 8
_MOST_SLIPS = 3  # Under a topic, a terminal shows so many of its slips. The page has them all.
_RULE = "Each group earns its weight times the share of its cases passed. A rejection scores at most 99."


def tally(grades: Sequence[Grade]) -> dict[Verdict, int]:
    counts = Counter(grade.report.verdict for grade in grades)
    return {verdict: counts[verdict] for verdict in Verdict if counts[verdict]}


def isolation_levels(grades: Sequence[Grade]) -> str:
    return ", ".join(sorted({grade.report.isolation or "unknown" for grade in grades}))


class Mistake(NamedTuple):
    """What one student got wrong, in the terms by which a class is grouped."""

    topic: str
    slip: str = ""  # This is its sentence, if it is a named one.
    is_catch_all: bool = False  # No more is known than the verdict.


class Lesson(NamedTuple):
    """A topic, and who got it wrong."""

    topic: str
    grades: list[Grade]
    slips: list[tuple[str, int]]  # Each is a sentence and how many it fits, the most common first.
    is_catch_all: bool


def by_mistake(grades: Sequence[Grade]) -> list[Lesson]:
    """The rejected, the most common topic first and the catch-alls last. A student is listed under each of theirs."""
    makers = defaultdict(list)
    slips: dict[str, Counter[str]] = defaultdict(Counter)
    catch_alls = set()
    for grade in grades:
        for topic in topics_of(grade):
            makers[topic].append(grade)
        for mistake in _mistakes_of(grade):
            if mistake.slip not in mistake.topic:
                slips[mistake.topic][mistake.slip] += 1
            if mistake.is_catch_all:
                catch_alls.add(mistake.topic)
    lessons = [Lesson(topic, its, slips[topic].most_common(), topic in catch_alls) for topic, its in makers.items()]
    return sorted(lessons, key=lambda lesson: (lesson.is_catch_all, -len(lesson.grades)))


def topics_of(grade: Grade) -> list[str]:
    return list(dict.fromkeys(mistake.topic for mistake in _mistakes_of(grade)))


def _mistakes_of(grade: Grade) -> list[Mistake]:
    report = grade.report
    if report.accepted or not grade.handed_in:
        return []
    if report.verdict is Verdict.CE and not report.submission:
        return [Mistake("Handed in no solution that could be judged")]
    if not report.functions or report.is_right_but_for_form or (report.fails_as_a_whole and not report.mended):
        return _mistakes_in(report)
    mistakes = []
    for part in report.functions:
        for mistake in [] if part.report.accepted else _mistakes_in(part.report):
            # What is unexplained in several functions is one bar, since the page has a chart of the functions.
            topic = mistake.topic if mistake.is_catch_all else f"{part.function}: {mistake.topic}"
            mistakes.append(mistake._replace(topic=topic))
    return mistakes


def _mistakes_in(report: Report) -> list[Mistake]:
    """A verdict's title alone would seem to count all who have that verdict."""
    verdict = report.mended.verdict if report.mended else report.verdict
    title = TITLES[verdict]
    sentences = [mistake["sentence"] for mistake in report.mistakes]
    if sentences:
        return list(map(Mistake, report.topics or sentences, sentences))
    if report.is_right_but_for_form:
        return [Mistake("Right but for a fault of form")]
    if report.topics:
        return list(map(Mistake, report.topics))
    if report.repair:
        return [Mistake("Another slip that one small change would mend", is_catch_all=True)]
    if verdict is Verdict.JE:
        return [Mistake(headline(report), is_catch_all=True)]
    if verdict in (Verdict.WA, Verdict.RE, Verdict.CE):
        return [Mistake(f"Another {title.lower()}", is_catch_all=True)]
    return [Mistake(title)]


class FunctionResult(NamedTuple):
    """How a class did on one of several functions."""

    function: str
    accepted: int
    scores: list[float]

    @property
    def sentence(self) -> str:
        return f"{self.accepted} of {len(self.scores)} accepted, mean score {sum(self.scores) / len(self.scores):.1f}"


def by_function(grades: Sequence[Grade]) -> list[FunctionResult]:
    """Of those who handed in, and got a score for it."""
    reports = defaultdict(list)
    for grade in grades:
        for part in grade.report.functions if grade.handed_in else ():
            if part.report.score is not None:
                reports[part.function].append(part.report)
    return [
        FunctionResult(function, sum(map(bool, its)), [report.score or 0.0 for report in its])
        for function, its in reports.items()
    ]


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
    yield from (Line(f"{result.function}: {result.sentence}") for result in by_function(grades))
    for lesson in by_mistake(grades):
        yield Line(f"{len(lesson.grades):5}  {clip(lesson.topic, 300)}")
        yield from (Line(f"       {count}: {clip(sentence, 300)}") for sentence, count in lesson.slips[:_MOST_SLIPS])
        if others := lesson.slips[_MOST_SLIPS:]:
            yield Line(f"       and {counted(len(others), 'more slip')}")
        yield Line(f"       {_names(lesson.grades)}", "dim")
    yield from _fastest_lines(grades)
    if steeper := [grade for grade in grades if grows_faster(grade.report)]:
        yield Line(f"Time grows faster than the baseline's: {_names(steeper)}")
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


def benchmarks_of(report: Report) -> dict[str, Benchmark]:
    """Each is under its function's name, or under none if the problem has only one."""
    return {name: one.benchmark for name, one in report.by_function.items() if one.benchmark}


def grows_faster(report: Report) -> bool:
    return any(timing.grows_faster for timing in benchmarks_of(report).values())


def _names(grades: Sequence[Grade]) -> str:
    return listed([clip(grade.student.label, 40) for grade in grades], _MOST_NAMED)


def feedback_paths(grades: Sequence[Grade]) -> dict[str, Grade]:
    paths = {}
    taken: set[str] = set()  # These names are case-folded, since some file systems ignore case.
    for grade in grades:
        name = _free_name(grade.student, taken)
        taken.add(name.casefold())
        paths[f"feedback/{name}"] = grade
    return paths


def _free_name(student: Student, taken: set[str]) -> str:
    label = f"{student.name[:40]} {(student.id or '')[:20]}"
    stem = re.sub(r"[^\w-]+", "_", label).strip("_-") or "student"
    name = f"{stem}.txt"
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}.txt"
    return name


def feedback_text(grade: Grade) -> str:
    """What a student is told: the report, and how it led to the grade. It holds nothing about the others."""
    return f"{judging_text(grade)}\n{as_text(map(Line, grade_lines(grade)))}"


def judging_text(grade: Grade) -> str:
    late = " (late)" if grade.student.late else ""
    return f"dice-judge feedback for {printable(grade.student.label)}{late}\n\n{report_text(grade.report)}"


def grade_lines(grade: Grade) -> list[str]:
    if grade.percent is None:
        return ["No grade yet."]
    steps = [*_score_sentences(grade.report), *grade.arithmetic]
    return [f"Grade: {grade.percent:g} of 100", *(f"  {step}" for step in steps)]


def short_comment(grade: Grade) -> str:
    report = grade.report
    score = "" if report.score is None else f", score {report.score:g}"
    return " ".join([f"{SIGNATURE}{TITLES[report.verdict]}{score}.", *grade.arithmetic])


def _score_sentences(report: Report) -> list[str]:
    if report.score is None:
        return ["The judge gave no score."]
    if report.verdict in (Verdict.AC, Verdict.CE):
        return [f"Score: {report.score:g}, since {'every' if report.accepted else 'no'} case passed."]
    if report.functions:
        each = [f"{part.function}: {_score_sentences(part.report)[-1]}" for part in report.functions]
        rules = [_RULE, FLOOR_RULE] if any(part.report.floor for part in report.functions) else [_RULE]
        terms = " + ".join(f"{part.weight:g} x {part.report.score:g}" for part in report.functions)
        total = f"Score: ({terms}) / {sum(part.weight for part in report.functions):g} gives {report.score:g}%."
        return [*rules, *each, total]
    terms = " + ".join(map(_term, report.groups))
    weights = sum(group.weight for group in report.groups)
    rules = [_RULE]
    if strict := [group.name for group in report.groups if group.all_or_nothing]:
        rules.append(f"These earn nothing unless every case passes: {', '.join(strict)}.")
    if report.floor:
        earned = f"({terms}) / {weights:g} is {percent_earned(report.groups):.2f}%"
        return [*rules, FLOOR_RULE, f"Score: {earned}, and {floor_arithmetic(report)}%."]
    return [*rules, f"Score: ({terms}) / {weights:g} gives {report.score:g}%."]


def _term(group: Group) -> str:
    is_lost = group.all_or_nothing and group.passed < group.total
    return f"{group.weight:g} x 0" if is_lost else f"{group.weight:g} x {group.passed}/{group.total}"


def grades_csv(grades: Sequence[Grade]) -> str:
    """For one grade or more."""
    rows = [_csv_row(grade) for grade in grades]
    out = io.StringIO()
    out.write("\ufeff")  # Without this mark, Excel does not read UTF-8.
    writer = csv.DictWriter(out, fieldnames=list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def _csv_row(grade: Grade) -> dict[str, object]:
    student = grade.student
    report = grade.report
    is_participant = student.lms == MOODLE and student.id and not student.is_team
    return {
        "Student": text_cell(student.name),
        "ID": text_cell(student.id or ""),
        "Identifier": f"Participant {student.id}" if is_participant else "",
        "Score": _figure(report.score),
        "Verdict": report.verdict.value,
        "Late": "yes" if student.late else "no",
        "Language": report.language,
        "File": text_cell(report.submission),
        "Passed": report.cases["passed"],
        "Total": report.cases["total"],
        "Ratio": f"{report.benchmark.ratio:.3f}" if report.benchmark else "",
        "Rank": grade.rank,
        "Comment": text_cell(headline(report)),
        "Grade": _figure(grade.percent),
        "Arithmetic": text_cell(" ".join(grade.arithmetic)),
        "Same code": grade.same_code,
        "Mended": f"{report.mended.verdict} {report.mended.score:g}" if report.mended else "",
        **{f"Score of {part.function}": _figure(part.report.score) for part in report.functions},
    }


def _figure(number: float | None) -> str:
    return "" if number is None else f"{number:g}"


def text_cell(value: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and some locales start a cell at each semicolon."""
    return re.sub(r"(^|;)(?=[\s\"]*[-=+@＝＋－＠])", r"\1'", printable(clip(value, 1000)))
