"""Puts one failure into words."""

from __future__ import annotations

from dataclasses import replace

from ...execution.running.endings import broken_limit, fault_behind
from ...execution.running.replies import Kind
from ...model import Counterexample, Fault
from ...problem.base import Case, Difference
from ..caller import Caller
from ..play import SuiteRun
from .counterexample import Failure


def counterexample_of(caller: Caller, failure: Failure, first_case: Case) -> Counterexample:
    program = caller.program
    return replace(
        program.adapter.example(program.build, failure.case, failure.outcome.reply, caller.array_form),
        case=first_case.id,
        why=first_case.why,
        shrunk=failure.shrunk and failure.case.request != first_case.request,
        cut_short=failure.is_cut_short,
        chosen=failure.is_chosen,
    )


def what_happened(caller: Caller, failure: Failure) -> Fault:
    outcome = failure.outcome
    if outcome.reply.kind is not Kind.VALUE:
        return fault_behind(caller.program, outcome.reply)
    if outcome.reason:
        return caller.program.adapter.wrong_answer(Difference(outcome.reason))
    return caller.program.adapter.wrong_answer(caller.checker.difference(failure.case, outcome.reply.payload))


def hidden_failure(run: SuiteRun) -> str:
    """For a run whose first failure is in a hidden group. No word of it is the submission's own."""
    assert run.first_failure is not None
    group = run.suite.cases[run.first_failure].group
    sentence = f"A case of the hidden group {group} failed, so no input is shown."
    kind = run.outcomes[run.first_failure].reply.kind
    rule = broken_limit(run.caller.program, kind)
    return f"{sentence} {rule}" if rule else sentence
