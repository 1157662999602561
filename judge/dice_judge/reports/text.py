"""A report and a class summary as lines of text. The terminal colours them; the other formats quote them."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..model import Benchmark, Counterexample, Grade, Report, Verdict, Walkthrough
from ..text import clip, printable

Line = tuple[str, str]  # text, and a style in rich's terms
TITLES = {
    Verdict.AC: "Accepted",
    Verdict.WA: "Wrong answer",
    Verdict.TLE: "Time limit exceeded",
    Verdict.MLE: "Memory limit exceeded",
    Verdict.OLE: "Output limit exceeded",
    Verdict.RE: "Runtime error",
    Verdict.CE: "Compile error",
    Verdict.JE: "Judge error, not the submission's fault",
}
UNCONFINED = "Warning: isolation is `limits`, so the submission could use your files and network."
_SCREEN_ROWS = 10


def plain(report: Report) -> str:
    """The whole report, with nothing cut to fit a screen."""
    return "".join(f"{printable(text)}\n" for text, _ in report_lines(report, whole=True))


def report_lines(report: Report, whole: bool = False) -> Iterator[Line]:
    colour = {Verdict.AC: "green", Verdict.JE: "yellow"}.get(report.verdict, "red")
    yield f"{report.verdict}  {TITLES[report.verdict]}  {report.submission}".rstrip(), f"bold {colour}"
    played = report.verdict not in (Verdict.CE, Verdict.JE)
    facts = ["{passed}/{total} cases".format(**report.cases)] * played
    facts += [f"score {report.score:g}"] if report.score is not None else []
    facts += [report.language or "", f"seed {report.seed}", f"isolation {report.isolation or 'unknown'}"]
    yield ", ".join(filter(None, facts)), ""
    if played:
        yield "  ".join(f"{group.name} {group.passed}/{group.total}" for group in report.groups), "dim"
    if report.coverage:
        yield "{played:,} of {total:,} moves played".format(**report.coverage), ""
    if not report.accepted:
        yield "", ""
        if not (report.diagnosis and report.verdict is Verdict.WA):
            first, *rest = report.message.split("\n")
            yield first, "bold"
            yield from ((line, "") for line in rest)
        if report.diagnosis:
            yield report.diagnosis, "bold"
    if report.counterexample:
        yield from _counterexample(report.counterexample, 100_000 if whole else 240)
    if report.walkthrough:
        yield from _walkthrough(report.walkthrough, whole)
    if report.benchmark:
        yield from _benchmark(report.benchmark, report.language)
    yield from ((note, "yellow") for note in report.notes)


def _counterexample(example: Counterexample, width: int) -> Iterator[Line]:
    yield f"First failed case: {example.case}{'. The smallest input that fails alike' * example.shrunk}:", ""
    yield f"  {clip(example.call, 10 * width)}", "cyan"
    expected = json.dumps(example.expected, ensure_ascii=False)
    yield f"  expected {clip(expected, width)}   actual {clip(example.actual_text, width)}", ""


def _walkthrough(walk: Walkthrough, whole: bool) -> Iterator[Line]:
    count = len(walk.rows) if whole else _SCREEN_ROWS
    start = max(0, min(len(walk.rows) if walk.marked is None else walk.marked + 3, len(walk.rows)) - count)
    table = [[clip(cell, 200 if whole else 40) for cell in row] for row in (walk.columns, *walk.rows[start:][:count])]
    widths = [max(map(len, column)) for column in zip(*table, strict=False)]
    yield "", ""
    for index, row in enumerate(table, start - 1):
        cells = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=False)).rstrip()
        marked = index == walk.marked and index >= start
        yield f"{'>' if marked else ' '} {cells}", "bold red" if marked else "" if index >= start else "dim"
    if walk.rule:
        yield f"> {walk.rule}", "bold"


def duration(seconds: float) -> str:
    scale, unit = next(
        pair
        for pair in ((1, "s"), (1e3, "ms"), (1e6, "µs"), (1e9, "ns"))
        if seconds * pair[0] >= 0.9995 or pair[0] == 1e9
    )
    return f"{seconds * scale:.3g} {unit}"


def comparison(timing: Benchmark) -> str:
    return "slower" if timing.low > 1 else "faster" if timing.high < 1 else "no clear difference"


def _benchmark(timing: Benchmark, language: str | None) -> Iterator[Line]:
    against = "the baseline" if timing.baseline == language else "the Python reference"
    yield "", ""
    yield (
        f"{timing.ratio:.3g}x the time of {against} "
        f"(95% interval {timing.low:.3g} to {timing.high:.3g}): {comparison(timing)}",
        "bold",
    )
    yield (
        f"{duration(timing.seconds_per_call)} a call against {duration(timing.baseline_seconds_per_call)}; "
        f"peak memory {timing.peak_megabytes:.0f} MB",
        "",
    )
    if len(timing.growth) > 1:
        yield ("By input length: " + ", ".join(f"{duration(time)} at {length:g}" for length, time in timing.growth), "")
    if not timing.warm:
        yield "Timed cold, loaded anew for each call, because it keeps state between calls.", "dim"


def headline(report: Report) -> str:
    """One line on what is wrong."""
    return report.diagnosis or report.message.partition("\n")[0]


def by_mistake(grades: Sequence[Grade]) -> list[tuple[str, list[Grade]]]:
    """The rejected, most common mistake first. Without a catalogued mistake, the verdict stands in."""
    groups: dict[str, list[Grade]] = defaultdict(list)
    for grade in grades:
        if not (report := grade.report).accepted:
            other = "Another wrong answer" if report.verdict is Verdict.WA else TITLES[report.verdict]
            groups[headline(report) if report.mistake or report.verdict is Verdict.JE else other].append(grade)
    return sorted(groups.items(), key=lambda group: -len(group[1]))


def tally(grades: Sequence[Grade]) -> dict[Verdict, int]:
    counts = Counter(grade.report.verdict for grade in grades)
    return {verdict: counts[verdict] for verdict in Verdict if counts[verdict]}


def class_lines(grades: Sequence[Grade]) -> Iterator[Line]:
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in tally(grades).items())
    levels = ", ".join(sorted({grade.report.isolation or "unknown" for grade in grades}))
    yield f"{len(grades)} student{'s' * (len(grades) != 1)}: {verdicts} (isolation {levels})", "bold"
    for mistake, its_grades in by_mistake(grades):
        more = f" and {len(its_grades) - 8} more" if len(its_grades) > 8 else ""
        yield f"{len(its_grades):5}  {clip(mistake, 300)}", ""
        yield "       " + ", ".join(clip(grade.student.label, 40) for grade in its_grades[:8]) + more, "dim"
    for grade in grades:
        if grade.rank == 1 and (timing := grade.report.benchmark):
            yield (f"Fastest in {grade.report.language}: {grade.student.label}, {timing.ratio:.3g}x the baseline", "")
