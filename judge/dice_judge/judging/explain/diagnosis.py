"""Names what a submission gets wrong: by the problem's hook, by its catalogue, or by what the failed inputs share."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from ...execution import replies
from ...execution.replies import Kind, Reply
from ...model import Args, JudgeError
from ...problem.base import Case
from ...problem.hooks import CallEnd, Diagnosis, Slip
from ...problem.signature import Signature
from ...problem.signature_problem import SignatureProblem
from ...problem.types.base import Trait
from ...text import counted
from ..known import Mistake, catalogue
from ..play import SuiteRun
from ..verdict import Outcome
from .counterexample import Failure, Played

_FEWEST_ANSWERS = 20  # Fewer answers than this, among errors, show too little.

# A trait counts only if there are this many ways to pick as many cases as failed. Otherwise it may be chance.
_FEWEST_WAYS = 20
_FEWEST_WAYS_FOR_A_BOUND = 200


def read_slips(problem: SignatureProblem, run: SuiteRun, further: Played) -> Diagnosis:
    if not problem.hooks.has("find_slips"):
        return Diagnosis()
    played = [*further, *run.played]
    calls = [_call_of(problem, case, outcome.reply) for case, outcome in played]
    diagnosis = Diagnosis()
    # A broken limit is no answer to compare, and leaves cases unplayed.
    if not run.cases_left and not any(outcome.reply.kind.is_costly for _, outcome in played):
        diagnosis = problem.hooks.find_slips(calls)
    answered = [call for call in calls if call[1] is CallEnd.VALUE]
    has_wrong_answer = any(outcome.reply.kind is Kind.VALUE and not outcome.passed for _, outcome in played)
    if not diagnosis.slips and has_wrong_answer and _FEWEST_ANSWERS <= len(answered) < len(calls):
        partial = problem.hooks.find_slips(answered)
        if partial.slips:
            return Diagnosis(certain=f"It gives no answer to some cases. In all the others: {partial.sentences}")
    return diagnosis


def explain_all(
    problem: SignatureProblem, slips: Sequence[Slip], whole: SuiteRun, further: Played, failure: Failure
) -> bool:
    """Whether slips that the visible cases show also explain the hidden ones, as they must to earn a grade."""
    names = [slip.name for slip in slips]
    try:
        if mistake := matching_mistake(problem, whole, failure):
            return names == [mistake.name]
        return names == [slip.name for slip in read_slips(problem, whole, further).slips]
    except JudgeError:
        return False  # Its message may quote a hidden case.


def _call_of(problem: SignatureProblem, case: Case, reply: Reply) -> tuple[Args, CallEnd, Any]:
    args = problem.signature.decode_args(case.request)
    if reply.kind is Kind.VALUE:
        return args, CallEnd.VALUE, problem.signature.decode_answer(reply.payload)
    if reply.kind is Kind.WRONG_TYPE:
        return args, CallEnd.OTHER_TYPE, replies.text_of(reply.payload)
    return args, CallEnd.ERROR, None


def matching_mistake(problem: SignatureProblem, run: SuiteRun, failure: Failure) -> Mistake | None:
    """The one mistake that behaves as the submission did on every case. A near miss proves nothing."""
    suspects = catalogue(problem)
    if not suspects or run.cases_left or failure.outcome.reply.kind not in (Kind.VALUE, Kind.ERROR):
        return None
    evidence = [(failure.case, failure.outcome), *run.played]
    evidence.sort(key=lambda pair: pair[1].passed)  # Failures rule out the most, so they come first.
    start = 0
    while suspects and start < len(evidence):
        # The batches grow, since most suspects fail on the first few cases.
        stop = start + min(start + 1, problem.signature.batch_size)
        suspects = _those_alike(problem, suspects, evidence[start:stop])
        start = stop
    return suspects[0] if len(suspects) == 1 else None


def _those_alike(
    problem: SignatureProblem, suspects: list[Mistake], evidence: list[tuple[Case, Outcome]]
) -> list[Mistake]:
    inputs = [problem.signature.decode_args(case.request) for case, _ in evidence]
    alike = []
    for mistake in suspects:
        pairs = zip(problem.answers_of(mistake.file, inputs), evidence, strict=True)
        if all(_is_alike(problem, answer, outcome.reply) for answer, (_, outcome) in pairs):
            alike.append(mistake)
    return alike


def _is_alike(problem: SignatureProblem, answer: Any, reply: Reply) -> bool:
    """`answer` is a mistake's. It may be an error, or of any type."""
    if isinstance(answer, JudgeError):
        return reply.kind is Kind.ERROR
    try:
        payload = problem.signature.encode_answer(answer)
    except Exception:
        return reply.kind is Kind.ERROR
    if reply.kind is not Kind.VALUE:
        return False
    return payload == reply.payload or problem.checker.same(answer, problem.signature.decode_answer(reply.payload))


class _Suspect:
    """One trait of one parameter, with its lowest and highest value in the failed and in the passed cases."""

    def __init__(self, index: int, name: str, trait: Trait) -> None:
        self.index = index
        self.name = name
        self.trait = trait
        self._ranges: dict[bool, tuple[Any, Any]] = {}

    def still_separates(self, value: Any, has_passed: bool) -> bool:
        amount = self.trait.of(value)
        low, high = self._ranges.get(has_passed, (amount, amount))
        low, high = self._ranges[has_passed] = min(low, amount), max(high, amount)
        other = self._ranges.get(not has_passed)
        return other is None or bool(high < other[0] or other[1] < low)

    def sentence(self, failed: int, passed: int, noun: str) -> str:
        failed_low, failed_high = self._ranges[False]
        passed_low, passed_high = self._ranges[True]
        fails_above = failed_low > passed_high
        if not self.trait.is_quantity:
            condition = f"{self.name} {self.trait.words}"
            if fails_above:
                return f"It fails {_all(failed, noun)} in which {condition}, and passes the other {passed:,}."
            return f"It passes {_all(passed, noun)} in which {condition}, and fails the other {failed:,}."
        quantity = f"{self.trait.words} {self.name}".strip()
        if fails_above:
            bounds = f"{failed_low:,} or more", f"{passed_high:,} or less"
        else:
            bounds = f"{failed_high:,} or less", f"{passed_low:,} or more"
        return (
            f"It fails {_all(failed, noun)} in which {quantity} is {bounds[0]}, "
            f"and passes the other {passed:,}, where it is {bounds[1]}."
        )


def separating_pattern(signature: Signature, run: SuiteRun) -> str | None:
    played = run.played
    failed = [case for case, outcome in played if not outcome.passed]
    passed = [case for case, outcome in played if outcome.passed]
    ways = math.comb(len(failed) + len(passed), min(len(failed), len(passed), 5))
    suspects = []
    for index, param in enumerate(signature.params):
        for trait in param.type.traits():
            if ways >= (_FEWEST_WAYS_FOR_A_BOUND if trait.is_quantity else _FEWEST_WAYS):
                suspects.append(_Suspect(index, param.name, trait))

    for case, has_passed in _in_turn(failed, passed):
        if not suspects:
            return None
        args = signature.decode_args(case.request)
        suspects = [suspect for suspect in suspects if suspect.still_separates(args[suspect.index], has_passed)]
    if not suspects:
        return None
    plainest = min(suspects, key=lambda suspect: suspect.trait.is_quantity)
    noun = "case" if len(run.outcomes) == len(run.suite.cases) else "played case"
    return plainest.sentence(len(failed), len(passed), noun)


def _in_turn(failed: list[Case], passed: list[Case]) -> Iterator[tuple[Case, bool]]:
    """Short ones of both kinds come first, so that most traits are ruled out with little work."""
    by_size = [sorted(cases, key=lambda case: len(case.request)) for cases in (failed, passed)]
    for pair in zip_longest(*by_size):
        for case, has_passed in zip(pair, (False, True), strict=True):
            if case:
                yield case, has_passed


def _all(count: int, noun: str) -> str:
    return f"the one {noun}" if count == 1 else f"all {counted(count, noun)}"
