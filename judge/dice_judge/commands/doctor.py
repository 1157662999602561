"""`doctor`: list the toolchains and the isolation that work here."""

from __future__ import annotations

import os
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor

from .. import cache
from ..execution.building.toolchains import default_file, entries
from ..execution.language import Language
from ..execution.languages import languages
from ..execution.languages.javascript import lint
from ..execution.running.self_test import require_working_toolchain
from ..execution.sandbox.levels import obstacle
from ..judging.setup import Setup, set_up
from ..model import ISOLATION_LEVELS, JudgeError
from ..reports.line import Line
from ..reports.terminal import show
from . import Status, options_of


def main(args: Namespace) -> Status:
    show([Line("Isolation", "bold")])
    for level in ISOLATION_LEVELS:
        show([_line(level, obstacle(level))])
    setup = set_up(options_of(args))
    show([Line(f"Languages, each tried under isolation {setup.sandbox.level}", "bold")])
    status = Status.OK
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        trials = {name: pool.submit(_tried, setup, one, name in entries()) for name, one in languages().items()}
        for name, trial in trials.items():
            is_own = name in entries()
            try:
                show([_line(name, None, trial.result() + " (toolchains.yaml)" * is_own)])
            except JudgeError as error:
                show([_line(name, str(error))])
                status = Status.FAULT if is_own else status
    show([_line("oxlint", None if lint.linter() else lint.INSTALL, str(lint.linter() or ""))])
    show([Line(f"Cache: {cache.root()} (safe to delete)", "dim")])
    show([Line(f"Your own flags, libraries and languages: {args.toolchains or default_file()}", "dim")])
    return status


def _line(name: str, fault: str | None, detail: str = "") -> Line:
    if fault:
        return Line(f"  no  {name:<11} {fault}".rstrip(), "yellow")
    return Line(f"  ok  {name:<11} {detail}".rstrip(), "green")


def _tried(setup: Setup, language: Language, is_own: bool) -> str:
    """Gives its program. The user's own settings may suit a class but no whole program, so both are tried."""
    toolchain = language.find()
    if toolchain is None:
        raise JudgeError(language.install)
    for is_program in (False, True) if is_own else (False,):
        require_working_toolchain(language, is_program, setup.problem.limits, setup.sandbox)
    return next(iter(toolchain.programs), "")
