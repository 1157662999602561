"""The benchmark's inputs, all distinct."""

from __future__ import annotations

import random
import time
from dataclasses import dataclass

from ... import cache
from ...model import Args
from ...problem.case import Case
from ...problem.checker import Checker
from ...problem.generation import generate, generate_sized, widest_group
from ...problem.loading import Problem

# Large inputs and slow references get fewer cases, so that the mix keeps to these two figures.
_MAX_ELEMENTS = 1_000_000
_SOLVING_SECONDS = 2.0
_FEWEST_CASES = 8
_SIZES = (0.0, 0.5, 1.0)
_Rows = list[tuple[bytes, bytes]]  # The cache keeps each case as its request and its answer.


@dataclass(frozen=True)
class Inputs:
    mix: list[Case]  # These are as the problem's generator makes them.
    by_length: dict[int, list[Case]]  # These are the shortest, the middling and the longest.
    checker: Checker


def load_inputs(problem: Problem, wanted: int) -> Inputs:
    mix, by_length = cache.value(("benchmark", problem.digest, wanted), lambda: _make_rows(problem, wanted))
    cases_by_length = {length: _as_cases(rows) for length, rows in by_length.items()}
    return Inputs(_as_cases(mix), cases_by_length, problem.checker)


def inputs_among(cases: list[Case], checker: Checker) -> Inputs:
    """For a problem that generates none."""
    distinct = list({case.request: case for case in cases}.values())
    random.Random(0).shuffle(distinct)
    return Inputs(distinct, {}, checker)


def _as_cases(rows: _Rows) -> list[Case]:
    return [Case(request, answer) for request, answer in rows]


def _make_rows(problem: Problem, wanted: int) -> tuple[_Rows, dict[int, _Rows]]:
    affordable = _MAX_ELEMENTS // max(1, widest_group(problem).signature.most_elements)
    wanted = max(20, min(wanted, affordable))
    mix = generate(problem, "benchmark", wanted)
    random.Random(0).shuffle(mix)
    by_length = _rows_by_length(problem, min(300, wanted // 4), taken=set(map(repr, mix)))
    return _solved(problem, mix, _SOLVING_SECONDS), by_length


def _rows_by_length(problem: Problem, wanted: int, taken: set[str]) -> dict[int, _Rows]:
    sequences = [index for index, type_ in enumerate(problem.signature.types) if type_.has_length]
    if not sequences or problem.hooks.generates_by_group:  # Only such a hook may know which inputs are legal.
        return {}
    by_length = {}
    for size in _SIZES:
        unused = [args for args in generate_sized(problem, size, wanted) if repr(args) not in taken]
        if unused:
            length = sum(len(unused[0][index]) for index in sequences)
            by_length[length] = _solved(problem, unused, _SOLVING_SECONDS / 10)
    return by_length


def _solved(problem: Problem, inputs: list[Args], seconds: float) -> _Rows:
    rows: _Rows = []
    deadline = time.monotonic() + seconds
    for args in inputs:
        case = problem.make_case(args)
        rows.append((case.request, case.answer))
        if len(rows) >= _FEWEST_CASES and time.monotonic() > deadline:
            break
    return rows
