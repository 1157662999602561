"""A judge for TopCoder-style problems. The names in `__all__` are the API; every submodule is internal.

This word keeps pytest, which loads the package for its plugin, from warning if it is loaded: PYTEST_DONT_REWRITE
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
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
    program: bool = False,
    sanitize: bool = False,
    tolerance: float | None = None,
    checker: str | PathLike[str] | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    function: str | None = None,
    compare: str | None = None,
    against: str | PathLike[str] | None = None,
    interactor: str | PathLike[str] | None = None,
    toolchains: str | PathLike[str] | None = None,
) -> Report:
    """What `dice-judge run` does. Raises JudgeError if the call or the problem is at fault."""
    from .judging.judge import judge_path, with_benchmark
    from .judging.setup import keeping_apart, set_up

    path = Path(file)
    case_files = [cases] if isinstance(cases, (str, PathLike)) else cases
    options = Options(
        problem=Path(problem) if problem else None,
        cases=tuple(map(Path, case_files)),
        seed=seed,
        exhaustive=exhaustive,
        isolation=isolation,
        program=program,
        sanitize=sanitize,
        tolerance=tolerance,
        checker=Path(checker) if checker else None,
        time_limit=time_limit,
        memory_limit=memory_limit,
        function=function,
        compare=compare,
        against=Path(against) if against else None,
        interactor=Path(interactor) if interactor else None,
        toolchains=Path(toolchains) if toolchains else None,
    )
    timing = partial(with_benchmark, seconds=BENCH_SECONDS) if bench else None
    return judge_path(set_up(keeping_apart([path], options)), path, timing)


def assert_accepted(file: str | PathLike[str], **options: Any) -> Report:
    """For a test: fails with the whole explanation. Takes the options of `judge`; a JE raises JudgeError."""
    from .reports.lines import report_text

    __tracebackhide__ = True  # This makes pytest show the caller's line.
    report = judge(file, **options)
    if report.verdict is Verdict.JE:
        raise JudgeError(report_text(report))
    if not report.accepted:
        raise AssertionError(report_text(report))
    return report
