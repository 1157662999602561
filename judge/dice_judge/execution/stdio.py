"""Whole programs, which read a case from standard input and print the answer."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..model import CompileError, JudgeError, Place
from ..problem.signature import Param, Signature, Target
from ..problem.text_format import input_text
from ..problem.types import INT
from ..text import clip
from . import sanitizers
from .build import Build
from .language import FEWEST_PAIRS, Language, Launch, WholeProgram, file_beside
from .outline import as_offered
from .replies import MAX_PLACES, STACK_OVERFLOW, Fault, Kind, Reply, crash, payload_of
from .sandbox.process import MIB
from .sandbox.view import interpreter
from .source import scan
from .stubs import whole_program

_STARTER_MEGABYTES = 12
PLAINEST = Signature(Target("Probe", "probe"), (Param("number", INT),), INT)  # Every language has a stub for this.

_NEARLY = 0.9  # The kernel counts resident pages only roughly.
_SIGSEGV = 11
_SIGNALS = {
    6: "SIGABRT: abort(), a failed assert, or a damaged heap",
    8: "SIGFPE: division by zero",
    _SIGSEGV: "SIGSEGV: segmentation fault, from a bad index or pointer, or a missing return",
}
_SIGNALS[31] = _SIGNALS[6]  # sandbox/seccomp.py says why an abort can arrive as SIGSYS.


def for_whole_programs(language: Language) -> Language:
    """A new process for each case is as good as a fork, and nothing warms up."""
    if language.is_whole:
        return language
    return replace(
        language,
        is_whole=True,
        compile=partial(_compile, language.whole),
        stub=partial(_stub, language),
        call=input_text,
        clarify=language.whole.clarify,
        spare_megabytes=language.spare_megabytes + _STARTER_MEGABYTES,
        forks=True,
        conventions=1,
        warm_calls=0,
        timing_pairs=FEWEST_PAIRS,
        timing_environment={},
    )


def around(language: Language, signature: Signature, solution: str) -> str:
    """The solution, with code that reads its arguments and prints its result."""
    if language.whole.template is None:
        raise JudgeError(f"the judge has no stub of a whole program in {language.title}")
    target = as_offered(signature.target, [scan(solution, language.syntax)])
    return whole_program(language.whole.template, replace(signature, target=target), solution)


def _stub(language: Language, signature: Signature) -> str:
    return around(language, signature, language.stub(signature))


def _compile(whole: WholeProgram, build: Build) -> Launch:
    if not whole.is_script and not any(source.has(whole.entry) for source in build.sources):
        raise CompileError("Found no `main`. A whole program needs one, which reads its input and prints the answer.")
    once = whole.compile(build)
    starter = build.write("dice_judge_starter.py", file_beside(__file__, "starter.py"))
    launch = whole.starter(build) if whole.starter else Launch([interpreter(), "-I", "-S", "-B", starter])
    return replace(
        once,
        command=[*launch.command, *once.command],
        environment={**once.environment, **launch.environment},
        watched=once.watched or once.command,
    )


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
