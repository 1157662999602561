"""`doctor`: list the toolchains and the isolation that work here."""

from __future__ import annotations

from argparse import Namespace

from .. import cache
from ..execution.language import Language
from ..execution.languages import languages
from ..execution.languages.javascript import lint
from ..execution.sandbox.levels import obstacle
from ..execution.self_test import require_working_toolchain
from ..judging.setup import Setup, set_up
from ..model import ISOLATION_LEVELS, JudgeError, Options
from ..reports.line import Line
from ..reports.terminal import show
from . import Status


def main(args: Namespace) -> Status:
    show([Line("Isolation", "bold")])
    for level in ISOLATION_LEVELS:
        show([_line(level, obstacle(level))])
    setup = set_up(Options())
    show([Line(f"Languages, each tried under isolation {setup.sandbox.level}", "bold")])
    for language in languages().values():
        if toolchain := language.find():
            show([_line(language.name, _failure_of_stub(setup, language), toolchain.programs[0])])
        else:
            show([_line(language.name, language.install)])
    show([_line("oxlint", None if lint.linter() else lint.INSTALL, str(lint.linter() or ""))])
    show([Line(f"Cache: {cache.root()} (safe to delete)", "dim")])
    return Status.OK


def _line(name: str, fault: str | None, detail: str = "") -> Line:
    if fault:
        return Line(f"  no  {name:<11} {fault}".rstrip(), "yellow")
    return Line(f"  ok  {name:<11} {detail}".rstrip(), "green")


def _failure_of_stub(setup: Setup, language: Language) -> str | None:
    try:
        require_working_toolchain(language, is_program=False, limits=setup.problem.limits, sandbox=setup.sandbox)
    except JudgeError as error:
        return str(error)
    return None
