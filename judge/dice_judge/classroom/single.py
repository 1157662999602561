"""Judges one student's work: a file, or a folder or zip that holds one."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..execution.source import MAX_BYTES
from ..files import read_bounded
from ..judging.judge import judge_submission, unjudged
from ..judging.setup import Setup, set_up
from ..model import CompileError, Options, Report, Submission, Verdict


def judge_path(path: Path, options: Options, bench_seconds: float | None) -> tuple[Setup, Report]:
    setup = set_up(replace(options, private=(path.resolve().parent,)))
    if path.is_dir() or path.suffix.lower() == ".zip":
        from .intake import find_submission

        try:
            submission = find_submission(path, setup.problem.signature)
        except CompileError as error:
            return setup, unjudged(setup, path.name, Verdict.CE, str(error))
    else:
        submission = Submission(path.name, read_bounded(path, MAX_BYTES))
    return setup, judge_submission(setup, submission, bench_seconds)
