"""Judges a copy of a submission whose faults of form are mended. The verdict stays CE, whatever the copy gets."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..model import CompileError, Mended, Report, Submission, Verdict
from ..reports.lines import headline
from ..uploads.main_file import for_function
from .autofix import mend
from .setup import Setup

Judge = Callable[[Setup, Submission], Report]  # This raises CompileError.


def with_mends(
    submission: Submission, reports: Mapping[Setup, Report], errors: Mapping[Setup, CompileError], judge: Judge
) -> list[Report]:
    """One report for each function. All the mends go into one copy, and each result is that of this very copy."""
    copy = submission
    mends: list[dict[str, str]] = []
    results: dict[tuple[Setup, Submission], Report] = {}
    for part, error in errors.items():
        own_files = for_function(copy, part.target)
        try:
            if copy is not submission:
                results[part, copy] = judge(part, own_files)
                continue
        except CompileError as remaining:
            error = remaining
        if mending := mend(own_files, error, part.problem.signature, partial(judge, part)):
            copy = copy.with_files(mending.copy.files)
            results[part, copy] = mending.report
            mends += [one for one in mending.mends if one not in mends]

    mended = dict(reports)
    for part in errors if mends else ():
        with suppress(CompileError):
            result = results[part, copy] if (part, copy) in results else judge(part, for_function(copy, part.target))
            mended[part] = _with_result(reports[part], result, mends)
    return list(mended.values())


def _with_result(report: Report, result: Report, mends: Sequence[dict[str, str]]) -> Report:
    """The copy's own mends are those of its output."""
    if result.score is None:
        return report
    mended = result.mended or Mended(result.verdict, result.score)
    report = replace(report, mended=mended, mends=[*mends, *result.mends])
    if mended.verdict is Verdict.AC:
        return report
    is_explained = result.counterexample is not None
    return replace(report, mended_headline=headline(result) if is_explained else "", topics=result.topics)
