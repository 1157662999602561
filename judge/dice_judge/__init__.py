"""A judge for TopCoder-style problems. The names in `__all__` are the API; every submodule is internal."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from .model import BENCH_SECONDS, JudgeError, Options, Report, Verdict

__all__ = ["JudgeError", "Report", "Verdict", "assert_accepted", "judge"]


def judge(
    file: str | PathLike[str],
    *,
    problem: str | PathLike[str] | None = None,
    cases: Iterable[str | PathLike[str]] = (),
    seed: int = 0,
    exhaustive: bool = False,
    isolation: str | None = None,
    bench: bool = False,
) -> Report:
    """What `dice-judge run` does. Raises JudgeError if the call or the problem is at fault."""
    from .classroom.single import judge_path

    more = (cases,) if isinstance(cases, (str, PathLike)) else cases
    options = Options(Path(problem) if problem else None, tuple(map(Path, more)), seed, exhaustive, isolation)
    return judge_path(Path(file), options, BENCH_SECONDS if bench else None)[1]


def assert_accepted(file: str | PathLike[str], **options: Any) -> Report:
    """For a test: fails with the whole explanation. Takes the options of `judge`; a JE raises JudgeError."""
    from .reports.text import plain

    __tracebackhide__ = True  # pytest then shows the caller's line
    report = judge(file, **options)
    if not report.accepted:
        raise (JudgeError if report.verdict is Verdict.JE else AssertionError)(plain(report))
    return report
