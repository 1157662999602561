"""Internal. One module a command; each `main` returns the exit status."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING

from ..model import JudgeError, Options, Report

if TYPE_CHECKING:
    from ..judging.setup import Setup


class Status(IntEnum):
    OK = 0
    REJECTED = 1
    FAULT = 2  # The call, the problem or the machine is at fault.
    INTERRUPTED = 130


def options_of(args: Namespace) -> Options:
    """Each command has some of them, under the same names."""
    given = {name: value for name, value in vars(args).items() if name in Options.__dataclass_fields__}
    return Options(**{**given, "cases": tuple(given.get("cases", ()))})


def loaded(setup: Setup) -> Setup:
    """With its cases. A long wait for them is announced."""
    setup.load_suite(on_wait=lambda sentence: print(sentence, file=sys.stderr))
    return setup


def refuse_to_overwrite(inputs: list[Path], reports: list[Path | None]) -> None:
    resolved = {path.resolve() for path in inputs}
    for path in reports:
        if path and path.resolve() in resolved:
            raise JudgeError(f"{path}: the report would overwrite an input")


def bench_seconds(args: Namespace) -> float | None:
    return None if args.no_bench else args.bench_seconds


def too_slow(report: Report, max_ratio: float | None) -> str | None:
    timing = report.benchmark
    if max_ratio is not None and report.fails_when_timed:
        return f"It fails when it is timed, so it cannot be held to --max-ratio {max_ratio:g}."
    if max_ratio is None or timing is None or timing.low <= max_ratio:
        return None
    return f"Too slow: the whole interval, {timing.low:.3g} to {timing.high:.3g}, is above --max-ratio {max_ratio:g}."


def on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"
