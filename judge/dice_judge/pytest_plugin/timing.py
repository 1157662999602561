"""Hands the times measured in the sandbox to pytest-benchmark. docs/ci.md says how they are compared."""

from __future__ import annotations

import copy
import math
import warnings
from collections.abc import Generator, Sequence
from statistics import median
from typing import Any

import pytest
from pytest_benchmark.session import PerformanceRegression

from ..judging.benchmark.timing import Sample
from ..judging.judge import Accepted, with_benchmark
from ..judging.setup import Setup
from ..model import BENCH_SECONDS, Benchmark, JudgeError, Report
from ..text import printable

_KEY = "dice_judge"  # A submission's row has the judge's own figures under this key of its `extra_info`.
_TIMES = ("min", "max", "mean", "stddev", "median", "iqr", "q1", "q3", "ld15iqr", "hd15iqr", "total")


class Timing:
    def __init__(self, benchmarks: Any, is_alone: bool) -> None:
        self._benchmarks = benchmarks  # This is pytest-benchmark's session.
        self._is_alone = is_alone
        self._reading = 0.0
        self._remarks: list[str] = []
        self.marker = pytest.mark.benchmark(timer=self.sandbox_clock)

    def sandbox_clock(self) -> float:
        """pytest-benchmark reads this before and after each round."""
        return self._reading

    def record(self, row: Any, setup: Setup, accepted: Accepted) -> Report:
        """Fill in a row for the submission, and one for its baseline. `row` is the `benchmark` fixture."""
        samples: list[Sample] = []
        seconds = max(BENCH_SECONDS, float(self._benchmarks.options["max_time"]))
        report = with_benchmark(setup, accepted, seconds, samples.append)
        if report.benchmark is None:
            self._go_without(report.notes[-1])
            return report
        row.group = row.name
        baseline_row = copy.copy(row)
        baseline_row.name = f"baseline ({printable(report.benchmark.against) or report.benchmark.baseline})"
        baseline_row.fullname = f"{row.fullname}::baseline"
        row.extra_info = {_KEY: report.to_json()["benchmark"]}

        # The machine's speed drifts from pair to pair. That is taken out, and the ratio within each pair stays.
        samples = samples[-report.benchmark.pairs :]
        usual_seconds = median(sample.baseline_seconds for sample in samples)
        self._replay(row, [usual_seconds * math.exp(sample.log_ratio) for sample in samples])
        self._replay(baseline_row, [sample.baseline_seconds for sample in samples])
        self._prepare_comparison(row, baseline_row, report.benchmark)
        return report

    def release(self, row: Any) -> None:
        """pytest-benchmark warns of a fixture that was not used. A disabled one can be used, and adds no row."""
        if row.stats is None:
            row.disabled = True
            row.pedantic(self.sandbox_clock)

    @pytest.hookimpl(wrapper=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None, Any, Any]:
        """pytest-benchmark reports a regression, and would then end in a traceback."""
        try:
            return (yield)
        except PerformanceRegression:
            terminalreporter.config.pluginmanager.get_plugin("session").exitstatus = pytest.ExitCode.TESTS_FAILED
            self._remarks.append("FAILED: performance has regressed.")
            return []
        finally:
            for remark in self._remarks:
                terminalreporter.write_line(remark)

    def _go_without(self, reason: str) -> None:
        if self._benchmarks.only or self._benchmarks.compare:
            raise JudgeError(reason)
        warnings.warn(reason, stacklevel=1)

    def _replay(self, row: Any, rounds: Sequence[float]) -> None:
        waiting = list(rounds)

        def rewind() -> None:
            self._reading = 0.0

        def play_round() -> None:
            self._reading = waiting.pop(0) if waiting else 0.0

        row.pedantic(play_round, setup=rewind, rounds=len(rounds))

    def _prepare_comparison(self, row: Any, baseline_row: Any, timing: Benchmark) -> None:
        """Each saved run gets the times that it would have now, going by the baseline's time then and now."""
        for path, saved_rows in self._benchmarks.compared_mapping.items():
            saved_rows.pop(baseline_row.fullname, None)
            saved = self._counterpart(row.fullname, saved_rows)
            saved_rows.pop(row.fullname, None)
            then = saved["extra_info"][_KEY] if saved else {}
            if (then.get("baseline"), then.get("against", "")) != (timing.baseline, timing.against):
                baseline = printable(timing.against) or f"a {timing.baseline} baseline"
                self._lack_counterpart(f"{path} has no time for {row.name} against {baseline}")
                continue
            factor = timing.baseline_seconds_per_call / then["baseline_seconds_per_call"]
            saved_rows[row.fullname] = {**saved, "stats": _scaled(saved["stats"], factor)}
            self._remarks.append(
                f"{row.name} is compared with the saved {saved['name']}, whose times are multiplied by {factor:.2f} "
                "since the baseline's are."
            )

    def _counterpart(self, name: str, saved_rows: dict[str, Any]) -> Any:
        """One submission is compared with one, whatever each is called."""
        submissions = {key: saved for key, saved in saved_rows.items() if _KEY in saved.get("extra_info", {})}
        if self._is_alone and len(submissions) == 1:
            return next(iter(submissions.values()))
        return submissions.get(name)

    def _lack_counterpart(self, reason: str) -> None:
        if self._benchmarks.compare_fail:
            raise JudgeError(f"{reason}; save a run that has")
        self._remarks.append(f"{reason}.")


def _scaled(stats: dict[str, Any], factor: float) -> dict[str, Any]:
    times = {name: stats[name] * factor for name in _TIMES}
    return {**stats, **times, "ops": stats["ops"] / factor}
