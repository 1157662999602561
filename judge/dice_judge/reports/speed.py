"""What a report says about time and memory: the test files' figures, the benchmark, and how the time grows."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..model import Benchmark, CaseResult, Growth, Report, Resources, Times, Verdict
from ..text import clip, counted, printable
from .line import Line, aligned

_MOST_CASES = 8
_CASES_AFTER_A_FAILURE = 4
_MOST_CASES_IN_A_FILE = 50
_MOST_SIZES = 5
_CASE_BAR = 16
_GROWTH_BAR = 22
_POWERS = {1: "n", 2: "n²", 3: "n³", 4: "n⁴"}


def duration(seconds: float) -> str:
    for per_second, unit in ((1, "s"), (1e3, "ms"), (1e6, "µs")):
        # Anything from here up is rounded to 1, and would read 1e+03 in the next unit.
        if seconds * per_second >= 0.9995:
            return f"{seconds * per_second:.3g} {unit}" if seconds < 999 else f"{seconds:,.0f} s"
    return f"{seconds * 1e9:.3g} ns"


def bar(share: float, width: int) -> str:
    """The dots stand for what is left."""
    filled = min(width, round(share * width))
    return "█" * filled + "·" * (width - filled)


# Test files


def case_lines(report: Report, whole: bool) -> Iterator[Line]:
    """In their own order if they are few, and otherwise the slowest first."""
    limits = report.limits
    if limits is None:
        return
    results = [result for result in report.case_results if result.verdict]
    most = _MOST_CASES_IN_A_FILE if whole else _MOST_CASES if report.accepted else _CASES_AFTER_A_FAILURE
    shown = results if len(results) <= most else sorted(results, key=lambda one: -(one.seconds or 0))[:most]
    header = ["case", "", "time", f"limit {limits.seconds:g} s", "memory", f"limit {limits.megabytes:g} MB"]
    table = [header, *(_case_row(result, limits) for result in shown)]
    styles = ["dim", *("" if result.verdict is Verdict.AC else "red" for result in shown)]
    if report.hidden_peak:
        table.append(["hidden, at most", "", *_figures(report.hidden_peak, limits)])
        styles.append("")
    yield Line()
    yield from (Line(f"  {row}", style) for row, style in zip(aligned(table), styles, strict=True))
    if left_out := len(results) - len(shown):
        yield Line(f"  ... and {counted(left_out, 'quicker case')}; --json lists them all", "dim")


def _case_row(result: CaseResult, limits: Resources) -> list[str]:
    figures = _figures(Resources(result.seconds or 0, result.megabytes or 0), limits)
    return [clip(printable(result.id), 30).replace("\n", " "), str(result.verdict), *figures]


def _figures(used: Resources, limits: Resources) -> list[str]:
    time = [f"{used.seconds:.3f} s", bar(used.seconds / limits.seconds, _CASE_BAR)]
    return [*time, f"{used.megabytes:.0f} MB".rjust(6), bar(used.megabytes / limits.megabytes, _CASE_BAR)]


# The benchmark


def benchmark_lines(timing: Benchmark, language: str | None) -> Iterator[Line]:
    other = "the Python reference" if timing.baseline == "python" else f"the {timing.baseline} baseline"
    against = timing.against or ("the baseline" if timing.baseline == language else other)
    interval = f"95% interval {_factor(timing.low)} to {_factor(timing.high)}"
    unit = "process" if timing.whole_programs else "call"
    times = f"{duration(timing.seconds_per_call)} a {unit} against {duration(timing.baseline_seconds_per_call)}"
    yield Line()
    yield Line(f"{_factor(timing.ratio)}x the time of {against} ({interval}): {_comparison(timing)}", "bold")
    yield Line(f"{times}; peak memory {timing.peak_megabytes:.0f} MB")
    if timing.timed:
        scope = " Both are timed as whole programs, from start to exit." if timing.whole_programs else ""
        yield Line(f"Timed on {timing.timed}.{scope}", "dim")
    if timing.outside_clock:
        yield Line("The clock in its process gave less time than it took, so it was timed from outside.", "yellow")
    if not timing.warm:
        yield Line("Timed cold, loaded anew for each call, because it keeps state between calls.", "dim")
    sentence = growth_sentence(timing)
    if sentence or not timing.whole_programs:
        yield from _chart(sentence, timing.size, curves_of(timing))


def _factor(ratio: float) -> str:
    return f"{ratio:.3g}" if ratio < 999 else f"{ratio:,.0f}"


def _comparison(timing: Benchmark) -> str:
    if timing.mostly_start_up:
        return "start-up is most of the time, so this says little"
    if timing.low > 1:
        return "slower"
    if timing.high < 1:
        return "faster"
    return "no clear difference"


# Growth


class Curve(NamedTuple):
    title: str
    times: Times


def curves_of(timing: Benchmark) -> list[Curve]:
    return [Curve("yours", timing.growth), Curve(timing.against or "the baseline", timing.baseline_growth)]


def power_name(exponent: int) -> str:
    return _POWERS.get(exponent, "a constant")


def growth_sentence(timing: Benchmark) -> str:
    """It is empty where the sizes show nothing."""
    own, other = timing.exponent, timing.baseline_exponent
    baseline = timing.against or "the baseline"
    if own is None and not timing.grows_faster:
        return ""
    if own is None:
        start = "Its time grows faster than that of " + baseline
        return f"{start}." if other is None else f"{start}, which {_grows(other, 'about ')}."
    start = f"Its time {_grows(own, 'about ')}"
    if other is None:
        ending = f", and faster than that of {baseline}" if timing.grows_faster else ""
    else:
        ending = f", like that of {baseline}" if own == other else f", where {baseline} {_grows(other)}"
    return f"{start}{ending}.{' That may be n log n, which looks alike.' if own == 1 else ''}"


def _grows(exponent: int, nearly: str = "") -> str:
    return f"grows {nearly}as {power_name(exponent)}" if exponent else "hardly grows"


def growth_lines(growth: Growth) -> Iterator[Line]:
    sentence = f"Its time {_grows(growth.exponent, 'about ')}."
    if growth.failed_seconds:
        sentence += f" At that rate, the failed case would take about {_roughly(growth.failed_seconds)}."
    elif growth.exponent == 1:
        sentence += " That may be n log n, which looks alike."
    yield from _chart(sentence, growth.size, [Curve("yours", growth.times)])
    if growth.failed_seconds:
        yield Line()


def _roughly(seconds: float) -> str:
    for unit, length, most in (("s", 1, 120), ("minutes", 60, 120), ("hours", 3600, 48)):
        if seconds < most * length:
            return f"{float(f'{seconds / length:.2g}'):g} {unit}"
    return f"{float(f'{seconds / 86400:.2g}'):,.0f} days"


def _chart(sentence: str, size: str, curves: list[Curve]) -> Iterator[Line]:
    """All the bars have one scale."""
    sizes = [one for one, _ in curves[0].times[-_MOST_SIZES:]]
    is_drawn = len(sizes) > 2
    if sentence or is_drawn:
        yield Line()
    if sentence:
        yield Line(sentence, "bold")
    if not is_drawn:
        yield from [Line(f"Here n is {size}.", "dim")] if sentence else []
        return
    columns = [{one: seconds for one, seconds in curve.times if one in sizes} for curve in curves]
    longest = max(seconds for column in columns for seconds in column.values())
    width = len(f"{sizes[-1]:,.0f}")
    table = [["n".rjust(width), *(clip(printable(curve.title), _GROWTH_BAR) for curve in curves)]]
    for one in sizes:
        table.append([f"{one:{width},.0f}", *(_timed_bar(column.get(one), longest) for column in columns)])
    header, *rows = aligned(table)
    yield Line(f"  {header}", "dim")
    yield from (Line(f"  {row}") for row in rows)
    if size:
        yield Line(f"  n is {size}.", "dim")


def _timed_bar(seconds: float | None, longest: float) -> str:
    if seconds is None:
        return ""
    return f"{duration(seconds):>7} {bar(seconds / longest, _GROWTH_BAR).rstrip('·')}"
