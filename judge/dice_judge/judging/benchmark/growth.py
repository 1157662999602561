"""Times a program on the rungs of a ladder. It goes by CPU time, so that a busy machine does not bend the curve."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from contextlib import closing, suppress

from ... import cache
from ...execution.building.toolchains import toolchains_mark
from ...execution.program import Program, compiled
from ...execution.running.self_test import PLAINEST, stub_in
from ...model import JudgeError, Times
from ...problem.base import Answer, Case, Checked, Checker, Limits
from .exponents import FixedCost, Point
from .ladders import Ladder
from .timing import Timer, TimingMode

_PASSES = 12
_FEWEST_PASSES = 2
_STARTS = 5
_SECONDS_FOR_A_RUNG = 0.2  # A rung gets further passes until it has had this long.
_REMEMBERED = 50  # A slow call that is so many times quicker the second time has kept its answer.
_SLOW_SECONDS = 0.001
LEAST_START_UP = 0.001
# A fixed cost hardly varies, except in a whole program that starts a JIT compiler.
_MARGIN = 0.2
_MARGIN_WITH_JIT = 2.0


def climb(timer: Timer, ladder: Ladder, enough_seconds: float = math.inf) -> list[Point]:
    """The quickest time on each rung, up to the first that takes enough seconds or that the program fails on."""
    times: list[list[float]] = []
    spent = [0.0] * len(ladder.rungs)
    rungs = ladder.rungs
    with suppress(JudgeError):
        for number in range(_PASSES):
            timer.forget()
            for index, rung in enumerate(rungs):
                if number >= _FEWEST_PASSES and spent[index] > _SECONDS_FOR_A_RUNG:
                    break
                time = timer.time(rung.cases)
                spent[index] += time.outside * len(rung.cases)
                if number == 0:
                    times.append([])
                times[index].append(time.working)
                if number == 0 and time.working > enough_seconds:
                    rungs = rungs[: index + 1]
                    break
    if any(its[0] > max(_SLOW_SECONDS, _REMEMBERED * min(its)) for its in times[-2:]):
        return []
    return [Point(rung.size, min(its)) for rung, its in zip(rungs, times, strict=False)]


def shown_times(points: Sequence[Point], ladder: Ladder, hidden: Collection[str]) -> Times:
    """The size and the time of a hidden case are not shown."""
    pairs = zip(points, ladder.rungs, strict=False)
    return [list(point) for point, rung in pairs if rung.cases[0].group not in hidden]


def fixed_cost_of(program: Program) -> FixedCost:
    if not program.adapter.target.is_program:
        return FixedCost(margin=_MARGIN)
    return FixedCost(start_up_seconds(program), _MARGIN_WITH_JIT if program.adapter.starts_slowly else _MARGIN)


class _AnyOutput(Checker):
    def check_output(self, case: Case, output: bytes) -> Checked:
        return Checked(Answer.RIGHT)


def start_up_seconds(program: Program) -> float:
    """The CPU time of the judge's empty program in the same language. A language of the user's own has none."""
    if program.language.program.template is None:
        return LEAST_START_UP

    def measure() -> float:
        case = Case(PLAINEST.encode_args((0,)), b"")
        with (
            compiled(stub_in(program.language, is_program=True), PLAINEST, Limits(), program.build.sandbox) as stub,
            closing(Timer(stub, _AnyOutput(), TimingMode(0, warm=True))) as timer,
        ):
            return min(timer.time([case]).working for _ in range(_STARTS))

    return cache.value(
        ("start-up", program.language.name, program.build.toolchain.identity, toolchains_mark()), measure
    )
