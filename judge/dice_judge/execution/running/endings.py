"""Puts into words how a call ended, where it gave no value."""

from __future__ import annotations

import signal

from ...model import Fault, FaultKind
from ...text import clip
from ..program import Program
from ..sandbox.process import DISK_MEGABYTES
from . import replies
from .replies import Kind, Reply


def fault_behind(program: Program, reply: Reply) -> Fault:
    kind, payload, *_ = reply
    if kind is Kind.WRONG_TYPE:
        return program.clarify(program.adapter.wrong_type(replies.text_of(payload)))
    if kind is Kind.HUGE:
        excess = f"{clip(replies.text_of(payload), 120)}, which is far longer than the answer."
        is_printed = payload.startswith(b"output")
        return Fault(f"Gave {excess} Most likely a loop never ends." if is_printed else f"Returned {excess}")
    if kind in (Kind.ERROR, Kind.CRASH):
        return program.clarify(replies.fault_of(payload)).without_repeats()
    if kind is Kind.EXIT:
        places = program.clarify(replies.fault_of(payload)).places
        return Fault("The program exited instead of returning.", places, FaultKind.EXITED)
    if kind not in (Kind.FORK_DIED, Kind.PROCESS_DIED):
        return Fault(broken_limit(program, kind) or "The program wrote to the judge's own channel (file descriptor 4).")
    if payload.startswith(b"-"):
        return Fault(f"The program was killed by {_signal_called(payload)}.")
    sentence = f"The program exited with status {replies.text_of(payload[:4])} instead of returning."
    return Fault(sentence, kind=FaultKind.EXITED)


def broken_limit(program: Program, kind: Kind) -> str | None:
    """No word of it is the submission's own."""
    limits = program.limits
    deeds = {
        Kind.CPU: f"used more than {limits.seconds:g} s of CPU time.",
        Kind.WALL: f"slept or waited for more than twice the limit of {limits.seconds:g} s.",
        Kind.MEMORY: f"needed more than {limits.megabytes} MB of memory.",
        Kind.OUTPUT: (
            f"printed more than {limits.output_megabytes} MB. Remove the debug output, or the loop that repeats it."
        ),
        Kind.DISK: (
            f"wrote more than {DISK_MEGABYTES} MB of files, nested them too deeply or made a folder unreadable. "
            "The solution needs no files."
        ),
        Kind.PROCESSES: "started too many processes or threads.",
        Kind.STALLED: (
            "and the interactor wait for each other. Most likely it does not flush its output: do so after each line, "
            "as with fflush(stdout), cout << endl, print(..., flush=True) or out.flush()."
        ),
    }
    return f"{program.adapter.subject} {deeds[kind]}" if kind in deeds else None


def _signal_called(status: bytes) -> str:
    """The status is minus its number."""
    names = {b"-%d" % number: number.name for number in signal.Signals}
    names[b"-%d" % signal.SIGSYS] = "SIGABRT"  # sandbox/seccomp.py says why.
    return names.get(status, "a signal")
