"""`doctor`: list the toolchains and the isolation that work here."""

from __future__ import annotations

from argparse import Namespace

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
    for language in languages().values():
        is_own = language.name in entries()
        try:
            programs = _tried(setup, language, is_own)
            show([_line(language.name, None, programs + " (toolchains.yaml)" * is_own)])
        except JudgeError as error:
            show([_line(language.name, str(error))])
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
