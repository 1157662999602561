"""`check`: audit the problem."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

from ..judging.audit import Check, audit
from ..judging.audit_files import audit_files
from ..judging.setup import set_up
from ..problem.file_problem import FileProblem
from ..reports.lines import Line
from ..reports.terminal import show
from . import Status, loaded, options_of


def main(args: Namespace) -> Status:
    setup = set_up(replace(options_of(args), show_hidden=True))
    show([Line(f"Checking {setup.problem.name} (seed {args.seed}, isolation {setup.sandbox.level})", "bold")])
    status = Status.OK
    problem = loaded(setup).problem
    for check in audit_files(setup, problem) if isinstance(problem, FileProblem) else audit(setup):
        show(_lines(check))
        if check.faults:
            status = Status.FAULT
    return status


def _lines(check: Check) -> Iterator[Line]:
    if check.faults:
        yield Line(f"FAIL  {check.title}", "bold red")
    elif check.warnings:
        yield Line(f"warn  {check.title}", "bold yellow")
    else:
        yield Line(f"ok    {check.title}")
    for fault in check.faults:
        for line in fault.split("\n"):
            yield Line(f"      {line}", "red")
    for warning in check.warnings:
        yield Line(f"      warning: {warning}", "yellow")
    for skipped in check.skipped:
        yield Line(f"      skipped {skipped}", "yellow")
