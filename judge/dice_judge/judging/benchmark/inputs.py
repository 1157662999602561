"""The benchmark's inputs, all distinct."""

from __future__ import annotations

import random
import time
from dataclasses import dataclass

from ... import cache
from ...model import Args
from ...problem.generation import generate, generate_sized
from ...problem.loading import Problem
from ...problem.suite import Case, make_case
from ...problem.values import is_array

_ELEMENTS = 1_000_000  # in the mix, and
_SECONDS = 2.0  # for its answers: large inputs and slow references get fewer
_SIZES = (0.0, 0.5, 1.0)
_Rows = list[tuple[bytes, bytes]]


@dataclass(frozen=True)
class Inputs:
    mix: list[Case]  # as the problem's generator makes them
    by_length: dict[int, list[Case]]  # the shortest, middling and longest


def load_inputs(problem: Problem, wanted: int) -> Inputs:
    mix, by_length = cache.value(("benchmark", problem.digest, wanted), lambda: _make(problem, wanted))
    return Inputs([Case(*row) for row in mix], {size: [Case(*row) for row in rows] for size, rows in by_length.items()})


def _make(problem: Problem, wanted: int) -> tuple[_Rows, dict[int, _Rows]]:
    params = problem.signature.params
    wanted = max(20, min(wanted, _ELEMENTS // max(1, sum(param.most_elements for param in params))))
    mix = generate(problem, "benchmark", wanted)
    random.Random(0).shuffle(mix)
    taken, by_length = set(map(repr, mix)), {}
    sequences = [index for index, param in enumerate(params) if is_array(param.type) or param.type == "String"]
    for size in _SIZES if sequences else ():
        if unused := [args for args in generate_sized(problem, size, min(300, wanted // 4)) if repr(args) not in taken]:
            by_length[sum(len(unused[0][index]) for index in sequences)] = _solved(problem, unused, _SECONDS / 10)
    return _solved(problem, mix, _SECONDS), by_length


def _solved(problem: Problem, inputs: list[Args], seconds: float) -> _Rows:
    rows: _Rows = []
    deadline = time.process_time() + seconds
    for args in inputs:
        rows.append(make_case(problem, args)[:2])
        if len(rows) >= 8 and time.process_time() > deadline:
            break
    return rows
