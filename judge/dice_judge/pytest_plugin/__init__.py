"""The pytest plugin's options. pytest loads this in every project, so the rest waits until a submission is named."""

from __future__ import annotations

from pathlib import Path

import pytest

from ..model import COMPARISONS, ISOLATION_LEVELS


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("dice-judge").addoption
    add("--dice-judge", type=Path, action="append", metavar="FILE", help="judge this submission; may be repeated")
    add("--dice-problem", type=Path, metavar="DIR", help="the problem's folder (default: Dice)")
    add("--dice-seed", type=int, default=0, metavar="N", help="picks the generated cases (default: 0)")
    add("--dice-isolation", choices=ISOLATION_LEVELS, help="insist on this level (default: the best that works)")
    add("--dice-program", action="store_true", help="judge whole programs")
    add("--dice-compare", choices=COMPARISONS, help="what must match in a test file")
    add("--dice-tolerance", type=float, metavar="X", help="fractions match within this absolute or relative error")
    add("--dice-checker", type=Path, metavar="FILE", help="decides on test files, in place of comparing words")
    add("--dice-against", type=Path, metavar="FILE", help="your own accepted solution, as the baseline")
    add("--dice-interactor", type=Path, metavar="FILE", help="talks with the submission on each test file")
    add("--dice-toolchains", type=Path, metavar="FILE", help="your own flags, libraries and languages")
    add("--dice-time-limit", type=float, metavar="S", help="in place of the problem's")
    add("--dice-memory-limit", type=int, metavar="MB", help="in place of the problem's")
    parser.addini("dice_judge_submissions", "submissions to judge beside the tests, as paths or patterns", type="args")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("dice_judge") or config.getini("dice_judge_submissions"):
        from .collecting import Judging

        config.pluginmanager.register(Judging(config), "dice-judge-submissions")
