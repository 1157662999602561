"""Puts one failure into words."""

from __future__ import annotations

import signal
from dataclasses import replace
from functools import partial

from ...execution import replies
from ...execution.interrupt import prints
from ...execution.program import Program
from ...execution.replies import Kind
from ...execution.sandbox.process import DISK_MEGABYTES, OUTPUT_MEGABYTES
from ...model import Counterexample, Fault
from ...problem.base import Case, Difference, Limits
from ...text import clip
from ..caller import Caller
from ..play import SuiteRun
from .counterexample import Failure


def counterexample_of(program: Program, failure: Failure, first_case: Case) -> Counterexample:
    return replace(
        program.adapter.example(program.build, failure.case, failure.outcome.reply),
        case=first_case.id,
        why=first_case.why,
        shrunk=failure.shrunk,
        cut_short=failure.is_cut_short,
        chosen=failure.is_chosen,
    )


def what_happened(caller: Caller, failure: Failure) -> Fault:
    program = caller.program
    adapter = program.adapter
    kind, payload, _ = failure.outcome.reply
    does_print = partial(_prints, caller, failure.case)
    if kind is Kind.VALUE:
        reason = failure.outcome.reason
        return adapter.wrong_answer(Difference(reason) if reason else caller.checker.difference(failure.case, payload))
    if kind is Kind.WRONG_TYPE:
        return program.clarify(adapter.wrong_type(replies.text_of(payload), does_print))
    if kind is Kind.HUGE:
        return Fault(f"Returned {clip(replies.text_of(payload), 120)}, which is far longer than the answer.")
    if kind in (Kind.ERROR, Kind.CRASH):
        return program.clarify(replies.fault_of(payload)).without_repeats()
    if kind is Kind.EXIT:
        places = program.clarify(replies.fault_of(payload)).places
        return Fault(f"The program exited instead of returning.{adapter.hint_on_printing(does_print)}", places)
    if kind not in (Kind.FORK_DIED, Kind.PROCESS_DIED):
        return Fault(
            _rules(program.limits).get(kind, "The program wrote to the judge's own channel (file descriptor 4).")
        )
    if payload.startswith(b"-"):
        return Fault(f"The program was killed by {_signal_called(payload)}.")
    sentence = f"The program exited with status {replies.text_of(payload[:4])} instead of returning."
    return Fault(sentence + adapter.hint_on_printing(does_print))


def hidden_failure(run: SuiteRun) -> str:
    """For a run whose first failure is in a hidden group. No word of it is the submission's own."""
    assert run.first_failure is not None
    group = run.suite.cases[run.first_failure].group
    sentence = f"A case of the hidden group {group} failed, so no input is shown."
    kind = run.outcomes[run.first_failure].reply.kind
    rule = _rules(run.caller.program.limits).get(kind)
    return f"{sentence} {rule}" if rule else sentence


def _prints(caller: Caller, case: Case) -> bool:
    if caller.seconds_left <= 0:
        return False
    caller.stop()
    return prints(caller.program, case.request, caller.array_form)


def _signal_called(status: bytes) -> str:
    """The status is minus its number."""
    names = {b"-%d" % number: number.name for number in signal.Signals}
    names[b"-%d" % signal.SIGSYS] = "SIGABRT"  # sandbox/seccomp.py says why.
    return names.get(status, "a signal")


def _rules(limits: Limits) -> dict[Kind, str]:
    return {
        Kind.CPU: f"A call used more than {limits.seconds:g} s of CPU time.",
        Kind.WALL: f"A call slept or waited for more than twice the limit of {limits.seconds:g} s.",
        Kind.MEMORY: f"A call needed more than {limits.megabytes} MB of memory.",
        Kind.OUTPUT: (
            f"A call printed more than {OUTPUT_MEGABYTES} MB. Remove the debug output, or the loop that repeats it."
        ),
        Kind.DISK: (
            f"A call wrote more than {DISK_MEGABYTES} MB of files, nested them too deeply or made a folder unreadable. "
            "The method needs no files."
        ),
        Kind.PROCESSES: "A call started too many processes or threads.",
    }
