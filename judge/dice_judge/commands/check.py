"""`check`: audit the problem."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

from ..judging.audit import Check, audit
from ..judging.audit_files import audit_files
from ..judging.setup import Setup, set_up
from ..problem.on_files.file_problem import FileProblem
from ..reports.line import Line
from ..reports.terminal import show
from . import Status, loaded, options_of


def main(args: Namespace) -> Status:
    setup = set_up(replace(options_of(args), show_hidden=True, seeks_repair=False))
    show([Line(f"Checking {setup.problem.name} (seed {args.seed}, isolation {setup.sandbox.level})", "bold")])
    status = Status.OK
    problem = loaded(setup).problem
    for check in audit_files(setup, problem, _announce) if isinstance(problem, FileProblem) else _checks(setup):
        show(_lines(check))
        if check.faults:
            status = Status.FAULT
    return status


def _announce(submission: str) -> None:
    show([Line(f"      judging {submission}", "dim")], sys.stderr)


def _checks(setup: Setup) -> Iterator[Check]:
    """Of several functions, each gets one line for all that is in order, and nothing is said twice."""
    if setup.parts == [setup]:
        yield from audit(setup)
        return
    said = []
    for part in setup.parts:
        name = part.target.name
        checks = list(audit(part))
        remarks = [check for check in checks if check.faults or check.warnings or check.skipped or check.details]
        yield Check(f"{name}: {len(checks) - len(remarks)} checks", [])
        yield from (replace(check, title=f"{name}: {check.title}") for check in remarks if check not in said)
        said += remarks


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
    yield from (Line(f"      {detail}", "dim") for detail in check.details)
    for skipped in check.skipped:
        yield Line(f"      skipped {skipped}", "yellow")
