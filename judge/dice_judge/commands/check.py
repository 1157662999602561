from __future__ import annotations

from argparse import Namespace

from ..judging.audit import audit
from ..judging.setup import set_up
from ..reports.terminal import show
from . import options_of


def main(args: Namespace) -> int:
    setup, sound = set_up(options_of(args)), True
    show([(f"Checking {setup.problem.signature.cls} (seed {args.seed}, isolation {setup.sandbox.level})", "bold")])
    for check in audit(setup):
        sound &= not check.faults
        show([(f"FAIL  {check.title}", "bold red") if check.faults else (f"ok    {check.title}", "")])
        show((f"      {line}", "red") for fault in check.faults for line in fault.split("\n"))
        show((f"      skipped {what}", "yellow") for what in check.skipped)
    return 0 if sound else 2
