"""A report as lines of text. The terminal colours them, and the other formats quote them."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import islice, zip_longest

from ..model import (
    DOCTEST_CASE,
    UNSEEN,
    Counterexample,
    Group,
    Mended,
    Part,
    Report,
    Verdict,
    Walkthrough,
    percent_earned,
)
from ..text import clip, counted, listed, printable, told_apart
from .line import Line, aligned, as_text
from .speed import benchmark_lines, case_lines, growth_lines, growth_sentence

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
FLOOR_RULE = "Only what is earned above the best constant answer, or an argument handed back, counts."
STEPS_TITLE = "Your own run on this input:"
_SCREEN_LINES = 24
_SCREEN_COLUMNS = 100
_LINES_AROUND_TABLE = 5  # These are a gap, its header, the key to it, the rule, and the hint on --save-case.
_LINES_AROUND_STEPS = 3  # These are a gap, their title, and the same hint.
_STEPS_LEFT_OUT = ["...", "(steps left out)", ""]
_FEWEST_ROWS = 4
_SCREEN_ROWS = 10
_SHORT_OUTPUT = 60
_OUTPUT_ROWS = 6
_CODE_WIDTH = 50


UNCONFINED = Line("Warning: isolation is `limits`, so the submission could use your files and network.", "yellow")


def report_text(report: Report) -> str:
    """The whole report, with nothing cut to fit a screen."""
    return as_text(report_lines(report, whole=True))


def headline(report: Report) -> str:
    """One line on what is wrong."""
    failed = [part for part in report.functions if not part.report.accepted]
    if failed and not report.fails_as_a_whole:
        others = f" Also not accepted: {listed([part.function for part in failed[1:]])}." if failed[1:] else ""
        return f"{failed[0].function}: {headline(failed[0].report)}{others}"
    known = report.diagnosis or _in_place_of_message(report)
    sentence = known or report.message.partition("\n")[0]
    if report.repair:
        lead = report.repair_message.partition("\n")[0].removesuffix(":")
        return f"{lead}." if report.only_differs and not known else f"{lead}. {sentence}"
    return f"{sentence} Once that is mended: {report.mended_headline}" if report.mended_headline else sentence


def _in_place_of_message(report: Report) -> str:
    """What is known, where the message says only that the answer differs."""
    if not report.only_differs:
        return ""
    return report.relation["sentence"] if report.relation else report.pattern or ""


def report_lines(report: Report, whole: bool = False) -> Iterator[Line]:
    lines = list(_heading(report))
    yield from lines
    if report.functions and not report.fails_as_a_whole:
        yield from _functions(report.functions, whole)
    else:
        yield from _explanation(report, whole, lines_before=len(lines))
    yield from case_lines(report, whole)
    yield from timing_lines(report)


def _functions(parts: list[Part], whole: bool) -> Iterator[Line]:
    rows = [[part.report.verdict.value, part.function, _result_of(part)] for part in parts]
    yield from (Line(row, _colour_of(part.report)) for part, row in zip(parts, aligned(rows), strict=True))
    for part in parts:
        if not part.report.accepted:
            yield Line()
            yield Line(f"{part.function}: {TITLES[part.report.verdict]}", f"bold {_colour_of(part.report)}")
            yield from _tallies(part.report)
            yield from islice(_explanation(part.report, whole, lines_before=0), 1, None)


def _result_of(part: Part) -> str:
    score = "" if part.report.score is None else f"score {part.report.score:g}, "
    return f"{score}weight {part.weight:g}"


def _explanation(report: Report, whole: bool, lines_before: int) -> Iterator[Line]:
    """That of a rejection starts with a blank line."""
    lines = [] if report.accepted else list(_reason(report))
    if report.growth:
        lines += growth_lines(report.growth)
    if report.mended:
        lines += _mends(report.mended, report.mends)
    if report.mended_headline:
        lines.append(Line(f"Once that is mended: {report.mended_headline}"))
    example = report.counterexample
    if example:
        lines += _counterexample(example, whole, has_failed=report.verdict is not Verdict.JE)
        lines += _printed(example.printed, report.program, whole)
    purpose = list(_purpose_of_other(example, whole)) if example else []
    room = _SCREEN_LINES - lines_before - len(purpose) - len(report.notes)
    if whole or not (report.repair or (report.mistakes and report.walkthrough)):  # Either says more than the steps.
        lines += _steps(report, None if whole else room - len(lines) - _LINES_AROUND_STEPS)
    yield from lines
    if report.walkthrough:
        yield from _walkthrough(report.walkthrough, None if whole else room - len(lines) - _LINES_AROUND_TABLE)
    yield from purpose


def _printed(text: str, is_program: bool, whole: bool) -> Iterator[Line]:
    if text.strip():
        yield Line("  It wrote to standard error:" if is_program else "  It printed:")
        yield from _excerpt(text, "    ", "dim", None if whole else _OUTPUT_ROWS)


def _steps(report: Report, room: int | None) -> Iterator[Line]:
    rows = step_rows(report)
    room = len(rows) if room is None else max(room, _FEWEST_ROWS + 1)
    if len(rows) > room:
        last = rows[-2:] if _STEPS_LEFT_OUT not in rows[-2:] else []
        first = rows[: rows.index(_STEPS_LEFT_OUT)] if _STEPS_LEFT_OUT in rows else rows
        rows = [*first[: room - len(last) - 1], _STEPS_LEFT_OUT, *last]
    if rows:
        yield Line()
        yield Line(STEPS_TITLE)
        yield from (Line(f"  {row}") for row in aligned(rows))


def step_rows(report: Report) -> list[list[str]]:
    rows = []
    for step in report.steps:
        changes = ", ".join(f"{name} = {text}" for name, text in step.changes.items())
        rows.append([step.where, clip(step.code, _CODE_WIDTH), changes])
        if step.cut:
            rows.append(_STEPS_LEFT_OUT)
    if end := report.returned_at:
        rows.append([end.where, clip(end.code, _CODE_WIDTH), "the call ends here"])
    return rows


def timing_lines(report: Report, notes_shown: int = 0) -> Iterator[Line]:
    """The end of a report: its benchmark, and its notes but for the first few."""
    if report.benchmark:
        yield from benchmark_lines(report.benchmark, report.language)
    ratios = [
        f"{part.function} {part.report.benchmark.ratio:.3g}x" for part in report.functions if part.report.benchmark
    ]
    if ratios:
        yield Line(f"That is the slowest function: {', '.join(ratios)}")
    for part in report.functions:
        if part.report.benchmark and part.report.benchmark.grows_faster:
            yield Line(f"{part.function}: {growth_sentence(part.report.benchmark)}")
    for note in report.notes[notes_shown:]:
        yield Line(note, "yellow")


def _colour_of(report: Report) -> str:
    return {Verdict.AC: "green", Verdict.JE: "yellow"}.get(report.verdict, "red")


def _tallies(report: Report) -> Iterator[Line]:
    if report.verdict not in (Verdict.CE, Verdict.JE) and not report.functions:
        yield Line("  ".join(map(_tally, report.groups)), "dim")
        if report.floor and not report.accepted:
            yield Line(f"{FLOOR_RULE} Here {floor_arithmetic(report)}.", "dim")


def floor_arithmetic(report: Report) -> str:
    earned = percent_earned(report.groups)
    if earned <= report.floor:
        return f"{earned:.2f} is not above {report.floor:g}, which gives 0"
    return f"({earned:.2f} - {report.floor:g}) / (100 - {report.floor:g}) gives {report.score:g}"


def _heading(report: Report) -> Iterator[Line]:
    yield Line(
        f"{report.verdict}  {TITLES[report.verdict]}  {report.submission}".rstrip(), f"bold {_colour_of(report)}"
    )
    played = report.verdict not in (Verdict.CE, Verdict.JE)
    facts = []
    if played:
        facts.append("{passed}/{total} cases".format(**report.cases))
    if report.score is not None:
        facts.append(f"score {report.score:g}")
    if report.language:
        facts.append(f"{report.language} program" if report.program else report.language)
    facts.append(f"seed {report.seed}")
    facts.append(f"isolation {report.isolation or 'unknown'}")
    yield Line(", ".join(facts))
    yield from _tallies(report)
    if report.coverage:
        yield Line("{played:,} of {total:,} moves played".format(**report.coverage))


def _tally(group: Group) -> str:
    terms = [words for words, holds in (("all or nothing", group.all_or_nothing), ("hidden", group.hidden)) if holds]
    tally = f"{group.name} {group.passed}/{group.total}"
    return f"{tally} ({', '.join(terms)})" if terms else tally


def _reason(report: Report) -> Iterator[Line]:
    yield Line()
    diagnoses = [mistake["sentence"] for mistake in report.mistakes] or [report.diagnosis or ""]
    repair = list(_with_places(report.repair_message, "bold")) if report.repair else []
    yield from repair
    if not (report.only_differs and (report.repair or report.diagnosis or _in_place_of_message(report))):
        message = list(_with_places(report.message, "bold"))
        is_repeated = repair and message[1:] == repair[1:] and not message[0].text.endswith(":")
        yield from message[:1] if is_repeated else message
    for diagnosis in filter(None, diagnoses):
        yield Line(diagnosis, "bold")
    if report.relation and not report.mistakes:
        yield Line(report.relation["sentence"], "bold")
    if report.pattern:
        yield Line(report.pattern)
    for warning in report.warnings:
        yield from _with_places(warning, "yellow")


def _with_places(text: str, style: str) -> Iterator[Line]:
    first, *places = text.split("\n")
    yield Line(first, style)
    yield from map(Line, places)


def _mends(mended: Mended, mends: list[dict[str, str]]) -> Iterator[Line]:
    yield Line()
    yield Line(f"With its form mended, it would get {mended.verdict} and score {mended.score:g}:", "bold")
    for mend in mends:
        yield Line(f"  - {mend['sentence']}")


def _counterexample_title(example: Counterexample, whole: bool) -> str:
    case = f"First failed case: {example.case}"
    if example.case == DOCTEST_CASE:
        return "The last of these lines goes wrong:" if example.earlier_call else "This line goes wrong:"
    if example.earlier_call:
        return f"{case}, as the second of these calls:"
    if not example.shrunk:
        return f"{case}. Its purpose: {_why(example, whole)}" if example.why else f"{case}:"
    if example.chosen:
        title = "A short input that fails"
    elif example.cut_short:
        title = "An input that fails"
    else:
        title = "The smallest input that fails"
    ending = ", shrunk as far as time allowed:" if example.cut_short and not example.chosen else ":"
    return title + ending if example.why else f"{case}. {title} alike{ending}"


def _purpose_of_other(example: Counterexample, whole: bool) -> Iterator[Line]:
    """Beside a shrunk input, it would seem to describe that."""
    if example.shrunk and example.why:
        purpose = _why(example, whole)
        yield Line(f"The first failed case, {example.case}, has another input. Its purpose: {purpose}", "dim")


def _why(example: Counterexample, whole: bool) -> str:
    return example.why if whole else clip(example.why, 200)


def _counterexample(example: Counterexample, whole: bool, has_failed: bool) -> Iterator[Line]:
    width = 100_000 if whole else 140
    call_width = 1_000_000 if whole else 480
    if has_failed:
        yield Line(_counterexample_title(example, whole))
    else:
        yield Line(f"The shortest such case: {example.case}:")
    if example.dialogue is not None:
        yield from _dialogue(example, whole)
        return
    if example.from_files:
        yield from _test_file(example, whole)
        return
    if example.expected_output is not None:
        yield from _input_to_paste(example.call, whole)
        yield Line("  expected {}   printed {}".format(*told_apart(*_outputs_of(example), width)))
        return
    calls = [line for call in (example.earlier_call, example.call) if call for line in call.split("\n")]
    is_cut = not whole and len(calls) > 2 * _SCREEN_ROWS + 1
    for call in [*calls[:_SCREEN_ROWS], "...", *calls[-_SCREEN_ROWS:]] if is_cut else calls:
        yield Line(f"  {clip(call, call_width)}", "cyan")
    if is_cut or max(map(len, calls), default=0) > call_width:
        yield Line(f"  The call has {len(example.call):,} characters; --json writes all of it.", "dim")
    expected = example.expected_text or _as_json(example.expected)
    actual = f"another type, shown as {expected}" if example.actual_text == expected else example.actual_text
    yield Line("  expected {}   actual {}".format(*told_apart(expected, actual, width)))
    yield from _drawings(example.drawings)


def _drawings(drawings: dict[str, list[str]]) -> Iterator[Line]:
    """Trees stand side by side while there is room."""
    blocks = [[f"{title}:", *lines] for title, lines in drawings.items()]
    rows = aligned([list(row) for row in zip_longest(*blocks, fillvalue="")]) if blocks else []
    if all(len(block) == 2 for block in blocks):
        rows = aligned(blocks) if blocks else []
    elif max(map(len, rows)) > _SCREEN_COLUMNS:
        rows = [row for block in blocks for row in block]
    yield from (Line(f"  {clip(row, 4 * _SCREEN_COLUMNS)}") for row in rows)


def _dialogue(example: Counterexample, whole: bool) -> Iterator[Line]:
    if example.call:
        yield Line("  The interactor's input:")
        yield from _excerpt(example.call, "    ", "cyan", None if whole else _OUTPUT_ROWS)
    if example.dialogue:
        yield Line("  The dialogue ends so, where > marks your lines:")
        yield from _excerpt(example.dialogue, "    ", "", None)


def _test_file(example: Counterexample, whole: bool) -> Iterator[Line]:
    """The input is not indented, since a program would read the indentation."""
    yield from _excerpt(example.call, "", "cyan", None if whole else 2 * _SCREEN_ROWS)
    outputs = {"expected": example.expected_output or "nothing", "printed": example.actual_text}
    if all("\n" not in text and len(text) <= _SHORT_OUTPUT for text in outputs.values()):
        yield Line("  expected {}   printed {}".format(*outputs.values()))
        return
    pairs = zip(*(map(str.split, text.split("\n")) for text in outputs.values()), strict=False)
    first_other = next((index for index, (one, other) in enumerate(pairs) if one != other), 0)
    skipped = 0 if whole or first_other < _OUTPUT_ROWS else first_other - 1
    for title, text in outputs.items():
        yield Line(f"  {title}, from line {skipped + 1}:" if skipped else f"  {title}:")
        yield from _excerpt(text.split("\n", skipped)[-1], "    ", "", None if whole else _OUTPUT_ROWS)


def _excerpt(text: str, indent: str, style: str, most_lines: int | None) -> Iterator[Line]:
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    for line in lines[:most_lines]:
        yield Line(indent + (clip(line, 200) if most_lines else line), style)
    if lines[:most_lines] != lines:
        yield Line(f"{indent}...", "dim")


def _outputs_of(example: Counterexample) -> tuple[str, str]:
    """Where they differ only in white space, or not at all, quotes and brackets show how."""
    expected = example.expected_output or ""
    printed = example.actual_text.strip() or "nothing"
    if expected.split() == printed.split() or printable(expected) == printable(printed):
        return _as_json(example.expected), _as_json(example.actual)
    return expected, printed


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _input_to_paste(text: str, whole: bool) -> Iterator[Line]:
    """It is not indented, since a program would read the indentation."""
    lines = text.removesuffix("\n").split("\n")
    shown = lines if whole else [clip(line, 480) for line in lines[: 2 * _SCREEN_ROWS]]
    for line in shown:
        yield Line(line, "cyan")
    if shown != lines:
        yield Line(f"  The input has {len(text):,} characters; --json writes all of it.", "dim")


def _walkthrough(walk: Walkthrough, room: int | None) -> Iterator[Line]:
    shown = range(len(walk.rows)) if room is None else _rows_on_screen(walk, room)
    width = 200 if room is None else 40
    table = [cells_of(row, width) for row in (walk.columns, *(walk.rows[index] for index in shown))]
    header, *rows = aligned(table)
    yield Line()
    yield Line(f"  {header}", "dim")
    if shown.start:
        yield Line(f"  ... ({counted(shown.start, 'earlier row')} left out)", "dim")
    for index, row in zip(shown, rows, strict=True):
        yield Line(f"> {row}", "bold red") if index == walk.marked else Line(f"  {row}")
    if later := len(walk.rows) - shown.stop:
        yield Line(f"  ... ({counted(later, 'later row')} left out)", "dim")
    if key := key_to(table):
        yield Line(f"  {key}", "dim")
    if walk.rule:
        yield Line(f"> {walk.rule}", "bold")


def key_to(rows: list[list[str]]) -> str | None:
    """For a walkthrough's rows."""
    if all(row[-1] != UNSEEN for row in rows):
        return None
    return f"{UNSEEN} means no answer to compare: the input up to there is outside the constraints, or play had ended."


def _rows_on_screen(walk: Walkthrough, room: int) -> range:
    """The cause lies at the marked row or before it, so the rows after it go first."""
    count = len(walk.rows)
    needed = count if walk.marked is None else walk.marked + 1
    if needed > _SCREEN_ROWS:
        return range(needed - _SCREEN_ROWS, needed)
    end = max(needed, _FEWEST_ROWS, min(room, _SCREEN_ROWS) - 1)
    return range(count if count <= end + 1 else end)  # One row takes no more room than saying that it is left out.


def cells_of(row: list[str], width: int) -> list[str]:
    """A walkthrough's row, cut to fit. It ends with the expected answer and the submission's."""
    cells = [clip(cell, width) for cell in row]
    if row[-2] != row[-1]:
        cells[-2:] = told_apart(row[-2], row[-1], width)
    return cells
