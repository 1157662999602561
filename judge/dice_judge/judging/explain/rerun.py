"""Runs a failed case again to find its line: under a short limit for a time-out, and as a debug build with checks."""

from __future__ import annotations

import time
from contextlib import nullcontext, suppress
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from ...execution.adapters.adapter import Reset
from ...execution.language import Language
from ...execution.program import Program
from ...execution.running.interrupt import running_at
from ...execution.running.replies import Kind
from ...model import UNSEEN, Fault, FaultKind, Submission, Verdict, Walkthrough
from ...problem.base import SHORT_BYTES
from ...problem.signature_problem import SignatureProblem
from ..caller import Caller, caller_of
from ..play import SuiteRun, debug_caller
from ..setup import Setup
from ..verdict import Outcome
from .counterexample import Failure, Likeness, Search, clear_inputs
from .describing import what_happened
from .shrink import OutOfBudget, shrink, size
from .telling import variations
from .walkthrough import TIMED_OUT, walk_through

_SHARE_OF_LIMIT = 1 / 20  # The search for a small input allows each call this much of the limit.
_SHARE_TO_SHOW_LINE = 1 / 3
_LEAST_SECONDS = 0.05
_SECONDS_TO_SEARCH = 8
_SMALLEST_TRIED = 100  # It starts with this many of the suite's shortest inputs.
_SECONDS_TO_SHOW_LINE = 0.3  # An endless loop on a small input has surely begun by then.
_SECONDS_OF_A_HANG = 0.04  # This is enough where the calls that end are known to be quick.
_STOPPED_HERE = "It was stopped here:"
_STOPPED_ABOUT_HERE = "It was stopped here, or at the next statement:"

_AGAIN = "Run again with checks:"
_CHANCE = r"\b(s?rand|random\w*|mt19937\w*|time|clock|chrono|getpid|thread)\b"
_READS_GARBAGE = (
    "It seems to read a variable or an array before giving it a value. Here those start as garbage, and with zeros "
    "in them it ends otherwise."
)


class Slowness(Enum):
    ENDLESS = "It does so even on a short input, so most likely a loop or a recursion never ends."
    ONLY_LONG = "Only long inputs take that much: shorter ones finish at once."
    SLOW = "It is slow rather than endless: a smaller input takes long too, but finishes. Look for a faster method."
    LOADING = "It does so while the file is loaded. Keep test code under a main guard."
    GROWS = "It is slow rather than endless. Look for a faster method."


class Timeout(NamedTuple):
    failure: Failure
    fault: Fault
    walkthrough: Walkthrough | None
    is_only_slow: bool


def explain_timeout(problem: SignatureProblem | None, run: SuiteRun, first: Failure, cause: Slowness | None) -> Timeout:
    """Unless the cause is known, this looks for a small input that shows it."""
    caller = run.caller
    caller.stop()
    cause = cause if caller.has_loaded else Slowness.LOADING
    # Most of a slow call's time goes to one loop, so a part of the limit shows it.
    failure = replace(first, hangs_within=_SHARE_TO_SHOW_LINE * caller.program.limits.seconds) if cause else first
    walkthrough = None
    may_search = cause is None and first.outcome.reply.kind is Kind.CPU and caller.seconds_left > 0
    if problem and run.sample and (hang := short_hang(run)):
        failure, cause = hang, Slowness.ENDLESS
        with caller.with_patience(run.sample.patience) as hasty:
            walkthrough = _up_to_the_hang(problem, run, replace(hasty, deadline=caller.deadline), failure)
    elif may_search and problem and problem.spec.generating:
        seconds = max(_LEAST_SECONDS, _SHARE_OF_LIMIT * caller.program.limits.seconds)
        with caller_of(caller.program.with_seconds(seconds), caller.checker, one_runner=True) as hasty:
            deadline = min(caller.deadline, time.monotonic() + _SECONDS_TO_SEARCH)
            hasty = replace(hasty, deadline=deadline, array_form=caller.array_form)
            small, others_end = _small_slow_input(problem, run, hasty, first)
            hasty.stop()
            failure, cause = _confirmed(run, small, others_end, first)
            caller.stop()
            if cause is Slowness.ENDLESS:
                walkthrough = _up_to_the_hang(problem, run, replace(hasty, deadline=caller.deadline), failure)
            if cause is Slowness.ENDLESS and (others_end or walkthrough):
                failure = replace(failure, hangs_within=_SECONDS_TO_SHOW_LINE)
    fault = what_happened(caller, failure)
    if cause:
        fault = fault.with_hint(cause.value)
    if not caller.program.language.has_sanitizers:  # Otherwise the debug rerun finds the line.
        fault = with_running_line(fault, caller.program, caller.array_form, failure)
    return Timeout(failure, fault, walkthrough, is_only_slow=cause not in (None, Slowness.ENDLESS))


def short_hang(run: SuiteRun) -> Failure | None:
    """A short input on which the play has seen it break the real limit, as part of an endless loop."""
    if run.sample is None or run.verdict is not Verdict.TLE:
        return None
    timeouts = [pair for pair in (*run.played, run.sample.hang) if pair[1].reply.kind is Kind.CPU]
    shortest = min(timeouts, key=lambda pair: len(pair[0].request), default=None)
    if shortest is None or len(shortest[0].request) > SHORT_BYTES:
        return None
    return Failure(*shortest, shrunk=True, is_chosen=True, hangs_within=_SECONDS_OF_A_HANG)


def with_running_line(fault: Fault, program: Program, array_form: int, failure: Failure) -> Fault:
    seconds = min(failure.hangs_within, program.limits.seconds)
    places = running_at(program, failure.case.request, array_form, seconds)
    if not places:
        return fault
    interruption = program.language.interruption
    stopped = _STOPPED_ABOUT_HERE if interruption and interruption.lags else _STOPPED_HERE
    return Fault(f"{fault.text} {stopped}", places).without_repeats()


def _up_to_the_hang(problem: SignatureProblem, run: SuiteRun, hasty: Caller, failure: Failure) -> Walkthrough | None:
    """If even the first step is too slow for the hasty caller, the table would show nothing true."""
    walkthrough, _ = walk_through(problem, hasty, failure, run.suite.withheld)
    return walkthrough if walkthrough and walkthrough.rows[0][-1] not in (UNSEEN, TIMED_OUT) else None


def _shortest_timeout(run: SuiteRun) -> Failure:
    timeouts = [Failure(case, outcome) for case, outcome in run.played if outcome.reply.kind is Kind.CPU]
    return min(timeouts, key=lambda failure: len(failure.case.request))


def _small_slow_input(problem: SignatureProblem, run: SuiteRun, hasty: Caller, first: Failure) -> tuple[Failure, bool]:
    """One that breaks the hasty caller's limit, and whether any call kept to that."""
    signature = problem.signature
    search = Search(problem, hasty, Likeness(first.outcome), Reset.STRICT, run.suite.withheld)
    start = signature.decode_args(_shortest_timeout(run).case.request)
    shortest = sorted((case.request for case in run.suite.cases), key=len)
    inputs = list(map(signature.decode_args, shortest[: min(_SMALLEST_TRIED, signature.batch_size)]))
    with suppress(OutOfBudget):
        if clear := search.first_failing(clear_inputs(problem)):
            chosen = Failure(problem.make_case(clear), first.outcome, shrunk=True, is_chosen=True)
            return chosen, search.has_seen_an_end or _ends_on_a_passed_case(run, hasty)
        start = search.first_failing(sorted(inputs, key=lambda args: size(signature.types, args))) or start
    args, is_smallest = shrink(signature, start, problem.is_legal, search.first_failing)
    telling = None
    with suppress(OutOfBudget):
        telling = search.first_failing(list(filter(problem.is_legal, variations(signature, args)))[:1])
    case = problem.make_case(telling or args)
    small = Failure(case, first.outcome, shrunk=True, is_cut_short=not is_smallest, is_chosen=bool(telling))
    return small, search.has_seen_an_end


def _ends_on_a_passed_case(run: SuiteRun, hasty: Caller) -> bool:
    passed = [case for case, outcome in run.played if outcome.verdict is not Verdict.TLE]
    return bool(passed) and hasty.call_alone(passed[0]).verdict is not Verdict.TLE


def _confirmed(run: SuiteRun, small: Failure, others_end: bool, first: Failure) -> tuple[Failure, Slowness | None]:
    """What is shown must break the real limit. Where the evidence names no cause, none is given."""
    outcome = run.caller.call_alone(small.case)
    if outcome.reply.kind is not Kind.CPU:
        # If even the simplest calls take long, the time may go to something that every call does once.
        return first, Slowness.SLOW if others_end and outcome.verdict is not Verdict.TLE else None
    if small.is_cut_short:
        return small, None
    longest = max(len(case.request) for case in run.suite.cases)
    if len(small.case.request) <= max(SHORT_BYTES, longest // 10):
        return small, Slowness.ENDLESS
    return small, Slowness.ONLY_LONG if others_end else None


class Rerun(NamedTuple):
    fault: Fault
    warnings: list[Fault]  # The debug build of C and C++ is the one that asks the compiler for them.
    is_undefined: bool  # It does something that the language does not define.


def needs_debug_rerun(language: Language, failure: Failure) -> bool:
    return language.has_sanitizers or (language.blurs_lines and failure.outcome.reply.kind is Kind.ERROR)


def debug_rerun(setup: Setup, submission: Submission, first_caller: Caller, failure: Failure, fault: Fault) -> Rerun:
    """`fault` is what the first run showed. Its lines come from optimised code, so those found here replace them."""
    first_caller.stop()
    is_sanitized = first_caller.program.build.is_sanitized
    with nullcontext(first_caller) if is_sanitized else debug_caller(setup, submission) as caller:
        program = caller.program
        again = _call_again(caller, failure)
        is_undefined = False
        if again.reply.kind in (Kind.ERROR, Kind.CRASH):
            is_undefined = again.reply.kind is Kind.ERROR and program.build.is_sanitized
            finding = what_happened(caller, Failure(failure.case, again))
            fault = _with_finding(fault, finding, failure.outcome, again)
        elif failure.outcome.verdict is Verdict.TLE:
            fault = with_running_line(fault, program, 0, failure)
        elif _answers_otherwise(caller, failure.outcome, again):
            is_undefined = True
            is_crash = failure.outcome.verdict is Verdict.RE
            fault = fault.with_hint(_READS_GARBAGE) if is_crash else Fault(fault.followed_by(_READS_GARBAGE))
        return Rerun(fault, program.warnings(), is_undefined)


def _call_again(caller: Caller, failure: Failure) -> Outcome:
    if failure.outcome.reply.kind is Kind.WALL:
        return failure.outcome  # The checks have nothing to say about a sleep, and it would take as long again.
    seconds = min(failure.hangs_within, caller.program.limits.seconds)
    with caller_of(caller.program.with_seconds(seconds), caller.checker) as hasty:
        return hasty.call_alone(failure.case)


def _with_finding(fault: Fault, finding: Fault, first: Outcome, again: Outcome) -> Fault:
    if first.verdict is Verdict.RE:
        is_another_finding = fault.kind is FaultKind.SIGNAL and finding.subject != fault.subject
        if is_another_finding and again.reply.kind is Kind.ERROR:
            return Fault(f"{fault.subject}. {_AGAIN} {finding.text}", finding.places)
        return finding if finding.places or not fault.places else fault
    if again.reply.kind is Kind.CRASH:
        return fault  # The checks take stack of their own.
    return Fault(fault.followed_by(f"{_AGAIN} {finding.text}"), finding.places)


def _answers_otherwise(caller: Caller, first: Outcome, again: Outcome) -> bool:
    if first.verdict not in (Verdict.WA, Verdict.RE) or again.reply.kind is not Kind.VALUE:
        return False
    if any(source.has(_CHANCE) for source in caller.program.build.sources):
        return False
    if first.reply.kind is not Kind.VALUE:
        return again.passed
    return not caller.checker.same_kept(first.reply.payload, again.reply.payload)
