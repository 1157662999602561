"""Reads what the starter says about one run of a whole program."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...model import Place
from ...text import clip
from .. import sanitizers
from ..build import Build
from ..language import Language
from ..replies import MAX_PLACES, STACK_OVERFLOW, Fault, Kind, Reply, crash, payload_of
from ..sandbox.process import MIB

_NEARLY = 0.9  # The kernel counts resident pages only roughly.
_SIGSEGV = 11
_SIGNALS = {
    6: "SIGABRT: abort(), a failed assert, or a damaged heap",
    8: "SIGFPE: division by zero",
    _SIGSEGV: "SIGSEGV: segmentation fault, from a bad index or pointer, or a missing return",
}
_SIGNALS[31] = _SIGNALS[6]  # sandbox/seccomp.py says why an abort can arrive as SIGSYS.


class Run(NamedTuple):
    status: int  # This is the exit status, or minus the signal.
    nanoseconds: int
    peak: int
    output: bytes
    errors: str


def run_of(reply: Reply) -> Run | None:
    if reply.kind is not Kind.RAN:
        return None
    try:
        status, nanoseconds, peak, output, errors = reply.payload.decode().split(" ")
        complaint = bytes.fromhex(errors).decode(errors="replace")
        return Run(int(status[:5]), int(nanoseconds[:15]), int(peak[:15]), bytes.fromhex(output), complaint)
    except ValueError:
        return None


def as_reply(reply: Reply, language: Language, build: Build) -> Reply:
    """In the terms of a driver."""
    run = run_of(reply)
    if run is None:
        return reply
    if run.peak > (build.limits.megabytes + language.spare_megabytes) * MIB:
        return Reply(Kind.MEMORY)
    if run.status == 0 and not _has_lost_its_thread(run):
        return Reply(Kind.PRINTED, run.output)
    if _says(run, language.out_of_memory):
        return Reply(Kind.MEMORY)
    errors = build.tree.shortened(run.errors)
    places = places_in(errors, language.whole.frame, build)
    status = run.status
    if build.is_sanitized:
        if finding := sanitizers.finding_in(errors):
            return Reply(Kind.ERROR, payload_of(Fault(finding, places)))
        caught = sanitizers.caught_signal(errors)
        if caught is None:  # The sanitizer itself may have failed, so this must not pass for a finding.
            return crash(_message(status, errors, language))
        status = -caught
    has_filled_its_stack = status == -_SIGSEGV and run.peak > _NEARLY * build.stack_megabytes * MIB
    is_reported = _says(run, language.stack_overflow) or (build.is_sanitized and "Sanitizer: stack-overflow" in errors)
    if is_reported or has_filled_its_stack:
        return crash(STACK_OVERFLOW, places)
    return Reply(Kind.ERROR, payload_of(Fault(_message(status, errors, language), places)))


def _has_lost_its_thread(run: Run) -> bool:
    """To get a larger stack, a program may do its work in a thread, whose failure leaves the status at 0."""
    return not run.output.strip() and "Exception in thread" in run.errors


def _says(run: Run, pattern: bytes | None) -> bool:
    return bool(pattern and re.search(pattern, run.errors.encode()))


def places_in(errors: str, pattern: str | None, build: Build) -> tuple[Place, ...]:
    """Those of the student's files in a stack that a runtime printed."""
    if build.is_sanitized:
        return sanitizers.addresses_in(errors)
    if pattern is None:
        return ()
    frames = re.finditer(pattern, errors, re.MULTILINE)
    places = [Place(int(frame["line"]), frame["file"]) for frame in frames]
    return tuple(place for place in places if build.tree.located([place]))[:MAX_PLACES]


def _message(status: int, errors: str, language: Language) -> str:
    pattern = language.whole.message
    if pattern and (found := re.search(pattern, errors, re.MULTILINE)):
        return clip(" ".join(found["text"].split()), 400)
    if status < 0:
        return _SIGNALS.get(-status, f"The program was killed by signal {-status}.")
    return f"The program exited with status {status}. It must end with status 0."
