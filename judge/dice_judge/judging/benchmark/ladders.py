"""Inputs of sizes that double. The largest is the top of the ladder, and each size is a rung."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from statistics import fmean
from typing import NamedTuple

from ... import cache
from ...model import Args, JudgeError
from ...problem.base import Case, Problem
from ...problem.signature_problem import SignatureProblem
from ...problem.signatures.sizes import SMALLEST, Size, size_in

_FEWEST_RUNGS = 3
_STEP = 1.8  # Among a problem's own cases, a rung is at least this many times the size of the one below.
_FILE_SIZE = "the input's size in bytes"
_Rows = list[tuple[float, list[tuple[bytes, bytes]]]]  # The cache keeps a rung as its size, requests and answers.


class Rung(NamedTuple):
    size: float
    cases: list[Case]  # These are timed as one batch.


class Ladder(NamedTuple):
    rungs: Sequence[Rung] = ()  # The smallest comes first.
    words: str = ""  # These say what the sizes measure.
    is_beyond_the_cases: bool = False  # So a solution need not be quick enough for the top.


def ladder_for(problem: Problem, top: list[Case], cases: Sequence[Case], seconds: Mapping[bytes, float]) -> Ladder:
    """Shorter copies of the `top` cases. Where those cannot be made, the slowest of the `cases` at each size."""
    if not isinstance(problem, SignatureProblem):
        return Ladder(_among({case: os.path.getsize(case.request) for case in cases}, seconds), _FILE_SIZE)
    key = ("ladder", problem.digest, [case.request for case in top])
    rows, words = cache.value(key, lambda: _halvings(problem, _inputs_of(problem, top)))
    if len(rows) >= _FEWEST_RUNGS or not words:
        return Ladder(_as_rungs(rows, top[0].group), words)
    size = size_in(problem.signature, *_inputs_of(problem, top[:1]))
    assert size
    sizes = {case: size.of(problem.signature.decode_args(case.request)) for case in cases}
    return Ladder(_among(sizes, seconds), words)


def ladder_beyond(problem: Problem, cases: Sequence[Case]) -> Ladder | None:
    """For a problem whose cases grow from its examples, and so are short. None if it has no longer inputs."""
    if not (isinstance(problem, SignatureProblem) and problem.spec.grows and problem.spec.generating):
        return None
    rows, words = cache.value(("ladder beyond", problem.digest), lambda: _enlarged(problem, cases))
    return Ladder(_as_rungs(rows), words, is_beyond_the_cases=True) if len(rows) >= _FEWEST_RUNGS else None


def _enlarged(problem: SignatureProblem, cases: Sequence[Case]) -> tuple[_Rows, str]:
    from ...problem.growing.cases import growth_of
    from ...problem.growing.enlarging import are_affordable, are_like_the_examples, enlarged_examples

    scope = growth_of(problem).scope
    top = list(filter(problem.is_legal, map(problem.signature.conformed, enlarged_examples(scope))))
    top = [args for args, is_alike in zip(top, are_like_the_examples(scope, top), strict=True) if is_alike]
    if not any(type_.has_length for type_ in problem.signature.types):
        top = _inputs_of(problem, [max(cases, key=lambda case: (len(case.request), case.request))])
    return _halvings(problem, top, lambda inputs: are_affordable(scope, inputs)) if top else ([], "")


def _inputs_of(problem: SignatureProblem, cases: Sequence[Case]) -> list[Args]:
    return [problem.signature.decode_args(case.request) for case in cases]


def _as_rungs(rows: _Rows, group: str = "") -> list[Rung]:
    return [Rung(size, [Case(request, answer, group) for request, answer in batch]) for size, batch in rows]


def _halvings(
    problem: SignatureProblem, top: list[Args], is_affordable: Callable[[list[Args]], bool] = lambda inputs: True
) -> tuple[_Rows, str]:
    """A size is left out unless every input is legal at it."""
    size = size_in(problem.signature, top[0])
    if size is None:
        return [], ""
    rows: _Rows = []
    with suppress(JudgeError):  # A reference may break a limit on an input that is no case.
        for halvings in reversed(range((size.of(top[0]) // SMALLEST).bit_length())):
            inputs = [size.scaled(args, 0.5**halvings) for args in top] if halvings else top
            if not all(map(problem.is_legal, inputs)):
                continue
            if not is_affordable(inputs):
                break
            batch = [(case.request, case.answer) for _, case in problem.answered(inputs)]
            if len(batch) == len(top) and (not rows or _mean(size, inputs) >= _STEP * rows[-1][0]):
                rows.append((_mean(size, inputs), batch))
    return rows, size.words


def _mean(size: Size, inputs: Sequence[Args]) -> float:
    return round(fmean(map(size.of, inputs)))


def _among(sizes: Mapping[Case, int], seconds: Mapping[bytes, float]) -> list[Rung]:
    rungs = []
    left = [case for case, size in sizes.items() if size]
    while left:
        largest = max(map(sizes.__getitem__, left))
        alike = [case for case in left if _STEP * sizes[case] > largest]
        slowest = max(alike, key=lambda case: (seconds.get(case.request, 0), sizes[case]))
        rungs.append(Rung(sizes[slowest], [slowest]))
        left = [case for case in left if _STEP * sizes[case] <= sizes[slowest]]
    return rungs[::-1]
