"""Finds the cases that a submission passes without doing the work. A score starts from what those would earn."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from ..model import Args, JudgeError
from .base import Case
from .signature_problem import SignatureProblem
from .signatures.effects import Effect
from .types import DOUBLE, ValueType

_CONSTANTS_TRIED = 4
Idler = Callable[[Args], Effect]  # This stands for a submission that does no work.


def idle_passes(problem: SignatureProblem, cases: Sequence[Case], weights: Mapping[str, float]) -> list[list[int]]:
    """For each constant that does well, and each argument handed back, the indexes of the cases that it passes."""
    signature = problem.signature
    handed_back = [index for index, type_ in enumerate(signature.types) if _can_be_the_result(problem, type_)]
    needs_args = handed_back or signature.changes
    inputs = [signature.decode_args(case.request) if needs_args else () for case in cases]
    idlers: list[Idler] = [*_constants(problem, cases, weights), *(partial(_argument, index) for index in handed_back)]
    passes = []
    for idler in idlers:
        pairs = enumerate(zip(cases, inputs, strict=True))
        passes.append([index for index, (case, args) in pairs if _passes(problem, case, args, idler(args))])
    return passes


def _can_be_the_result(problem: SignatureProblem, type_: ValueType) -> bool:
    """In Python, 3 passes for 3.0 and the reverse."""

    def outline(one: ValueType) -> str:
        return one.python_name.removesuffix(" | None").replace(float.__name__, int.__name__)

    return outline(type_) == outline(problem.signature.returns)


def _argument(index: int, args: Args) -> Effect:
    return Effect(args[index])


def _constants(problem: SignatureProblem, cases: Sequence[Case], weights: Mapping[str, float]) -> Iterator[Idler]:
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
    effects = [answer if signature.effects else Effect(answer) for answer in heaviest]
    for effect in (*effects, Effect(signature.returns.simplest)):
        yield partial(lambda constant, args: constant, effect)


def _simplest_changes(problem: SignatureProblem) -> tuple[Any, ...]:
    effects = problem.signature.effects
    return tuple(type_.simplest for type_ in effects.changes.values()) if effects else ()


def _passes(problem: SignatureProblem, case: Case, args: Args, effect: Effect) -> bool:
    signature = problem.signature
    returns = signature.returns
    result = returns.normalise(effect.result)
    if type(result) is float and result.is_integer() and returns.name != DOUBLE.name and returns.violation(result, ""):
        result = int(result)
    if args and not effect.raised and returns.violation(result, ""):
        return False
    changed = tuple(args[index] for index in signature.changed_places)
    answer = effect._replace(result=result, changed=changed) if signature.effects else result
    if problem.checker.goes_by_bytes:
        return case.answer == signature.encode_answer(answer)
    try:
        return problem.checker.accepts(case, answer)
    except JudgeError:
        return False  # `check` reports a hook that cannot cope with a wrong answer.
