"""Finds the cases that a submission passes without doing the work. A score starts from what those would earn."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Any

from ..model import Args, JudgeError
from .base import Case
from .signature_problem import SignatureProblem
from .signatures.effects import Effect
from .types import DOUBLE, ValueType

_CONSTANTS_TRIED = 4


def idle_passes(problem: SignatureProblem, cases: Sequence[Case], weights: Mapping[str, float]) -> list[list[int]]:
    """For each constant that does well, and each argument handed back, the indexes of the cases that it passes."""
    signature = problem.signature
    if signature.target.is_object:
        return _passes_of_idle_classes(problem, cases)
    handed_back = [index for index, type_ in enumerate(signature.types) if _can_be_the_result(problem, type_)]
    constants = [_Constant(problem, effect) for effect in _constants(problem, cases, weights)]
    passes: list[list[int]] = [[] for _ in (*constants, *handed_back)]
    for index, case in enumerate(cases):
        decoded = _Decoded(problem, case)
        results = [constant.passes(decoded) for constant in constants]
        results += [_argument_passes(problem, decoded, place) for place in handed_back]
        for its_passes in compress(passes, results):
            its_passes.append(index)
    return passes


class _Decoded:
    """A case's values, each decoded only if it is needed."""

    def __init__(self, problem: SignatureProblem, case: Case) -> None:
        self.case = case
        self._signature = problem.signature

    @cached_property
    def args(self) -> Args:
        return self._signature.decode_args(self.case.request)

    @cached_property
    def answer(self) -> Effect:
        return self._signature.decode_answer(self.case.answer)


class _Constant:
    """A submission that always gives this answer. Where it can be, the answer is encoded only once."""

    def __init__(self, problem: SignatureProblem, effect: Effect) -> None:
        self._problem = problem
        self._effect = effect
        goes_by_bytes = problem.checker.goes_by_bytes and not problem.signature.changes
        self._encoded = problem.signature.encode_answer(effect) if goes_by_bytes else None

    def passes(self, decoded: _Decoded) -> bool:
        if self._encoded is not None:
            return decoded.case.answer == self._encoded
        return _passes(self._problem, decoded, self._effect)


def _argument_passes(problem: SignatureProblem, decoded: _Decoded, place: int) -> bool:
    signature = problem.signature
    case = decoded.case
    is_written_alike = signature.answer.is_only_result and signature.types[place].name == signature.returns.name
    if is_written_alike and problem.checker.goes_by_bytes and case.answer not in case.request:
        return False
    returns = signature.returns
    result = returns.normalise(decoded.args[place])
    if type(result) is float and result.is_integer() and returns.name != DOUBLE.name and returns.violation(result, ""):
        result = int(result)
    return not returns.violation(result, "") and _passes(problem, decoded, Effect(result))


def _passes_of_idle_classes(problem: SignatureProblem, cases: Sequence[Case]) -> list[list[int]]:
    """In one class each method does what a stub does, and in the other it gives its commonest answer."""
    from .story_checker import StoryChecker

    assert isinstance(problem.checker, StoryChecker)
    checkers = problem.checker.of_members
    stories = [problem.signature.decode_answer(case.answer).result.effects for case in cases]
    stubs = {key: Effect(checker.signature.returns.simplest) for key, checker in checkers.items()}
    steps = {repr(step): step for story in stories for step in story}
    by_count = Counter(repr(step) for story in stories for step in story).most_common()
    commonest = dict(steps[text] for text, _ in reversed(by_count))

    def is_passed(story: list[tuple[str, Effect]], answers: Mapping[str, Effect]) -> bool:
        return all(checkers[key].same(right, answers[key]._replace(changed=right.changed)) for key, right in story)

    return [[index for index, story in enumerate(stories) if is_passed(story, one)] for one in (stubs, commonest)]


def _can_be_the_result(problem: SignatureProblem, type_: ValueType) -> bool:
    """In Python, 3 passes for 3.0 and the reverse."""

    def outline(one: ValueType) -> str:
        return one.python_name.removesuffix(" | None").replace(float.__name__, int.__name__)

    return outline(type_) == outline(problem.signature.returns)


def _constants(problem: SignatureProblem, cases: Sequence[Case], weights: Mapping[str, float]) -> list[Effect]:
    """What a stub returns, and the results that carry the most weight."""
    signature = problem.signature
    totals = Counter(case.group for case in cases)
    shares: dict[bytes, float] = {}
    for case in cases:
        answer = case.answer
        if signature.changes:
            effect = signature.decode_answer(answer)
            answer = signature.encode_answer(effect._replace(changed=_simplest_changes(problem)))
        shares[answer] = shares.get(answer, 0.0) + weights.get(case.group, 0.0) / totals[case.group]
    heaviest = map(signature.decode_answer, sorted(shares, key=shares.__getitem__, reverse=True)[:_CONSTANTS_TRIED])
    return [*heaviest, Effect(signature.returns.simplest)]


def _simplest_changes(problem: SignatureProblem) -> tuple[Any, ...]:
    return tuple(type_.simplest for type_ in problem.signature.answer.changes.values())


def _passes(problem: SignatureProblem, decoded: _Decoded, effect: Effect) -> bool:
    signature = problem.signature
    answer = effect._replace(changed=tuple(decoded.args[index] for index in signature.changed_places))
    if problem.checker.goes_by_bytes:
        return decoded.case.answer == signature.encode_answer(answer)
    try:
        return problem.checker.accepts(decoded.case, answer, decoded.answer)
    except JudgeError:
        return False  # `check` reports a hook that cannot cope with a wrong answer.
