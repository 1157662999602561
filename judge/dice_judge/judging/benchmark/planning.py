"""Chooses the inputs on which the ratio rests: batches of many if calls are quick, or else the cases that cost most."""

from __future__ import annotations

import heapq
import random
import time
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, zip_longest
from os.path import getsize
from statistics import median
from typing import NamedTuple

from ... import cache
from ...problem.base import Case, Problem
from ...problem.generation import generate, widest_group
from ...problem.signature_problem import SignatureProblem
from ...records import record
from ...text import counted, listed
from .timing import Pair, Plan, Time, Timer

ROUNDS = 12  # Each pair of processes times up to this many batches or cases.
BATCH = 100  # A batch has up to this many calls.
_FAIR_SAMPLE = 8  # A batch of fewer random inputs may hold only small ones.
# Slow calls get smaller batches, fewer rounds and less warming, to fit these times.
_BATCH_SECONDS = 0.002
_PAIR_SECONDS = 0.1
_WARM_UP_SECONDS = 0.3
_PROBING_SECONDS = 0.5
_COMPILING_SECONDS = 0.05  # A runtime may take this long over the first call that reaches some code.

_SLOWEST = 4  # So many of each side's slowest cases are tried.
_NEARLY = 0.9
# Large inputs and slow references get fewer inputs of their own, to keep to these two figures.
_MAX_ELEMENTS = 1_000_000
_SOLVING_SECONDS = 2.0
_FEWEST_INPUTS = 8


@record
class Inputs:
    largest: list[Case]
    candidates: list[Case]  # These are the slowest cases and the largest.
    others: list[Case]  # These are all the other inputs, in a random order.
    mix: list[Case]  # These are those of the others that the generator has made, if there is one.
    required: int  # So many of the first candidates are timed, however long they take.
    hidden: Collection[str] = ()


def inputs_for(
    problem: Problem,
    cases: Sequence[Case],
    hidden: Collection[str],
    seconds: Sequence[Mapping[bytes, float]],
    warm_calls: int,
) -> Inputs:
    """`seconds` has, for each side that was judged, what its slowest cases took."""
    has_signature = isinstance(problem, SignatureProblem)
    mix = list(cases)
    if isinstance(problem, SignatureProblem) and problem.spec.generating:
        wanted = warm_calls + ROUNDS * (BATCH + 2)
        rows = cache.value(("benchmark", problem.digest, wanted), lambda: _make_rows(problem, wanted))
        mix = [Case(request, answer) for request, answer in rows]
    by_request = {case.request: case for case in (*mix, *cases)}

    def size_of(request: bytes) -> int:
        return len(request) if has_signature else getsize(request)

    # Among requests of one length, the order of the bytes is that of the first numbers.
    largest = heapq.nlargest(ROUNDS, by_request, key=lambda request: (size_of(request), request))
    slowest = [[request for request in its if request in by_request][:_SLOWEST] for its in seconds]
    required = [its[0] for its in slowest if its]
    if all(size_of(request) < _NEARLY * size_of(largest[0]) for request in required):
        required.append(largest[0])
    candidates = dict.fromkeys([*required, *filter(None, chain(*zip_longest(largest, *slowest)))])
    others = [case for request, case in by_request.items() if request not in candidates]
    random.Random(0).shuffle(others)
    mixed = {case.request for case in mix}
    return Inputs(
        [by_request[request] for request in largest],
        [by_request[request] for request in candidates],
        others,
        [case for case in others if case.request in mixed],
        len(set(required)),
        hidden,
    )


def _make_rows(problem: SignatureProblem, wanted: int) -> list[tuple[bytes, bytes]]:
    """The cache keeps each case as its request and its answer."""
    affordable = _MAX_ELEMENTS // max(1, widest_group(problem).signature.most_elements)
    inputs = generate(problem, "benchmark", max(_FEWEST_INPUTS, min(wanted, affordable)))
    random.Random(0).shuffle(inputs)
    rows = []
    deadline = time.monotonic() + _SOLVING_SECONDS
    for args in inputs:
        rows += [(case.request, case.answer) for _, case in problem.answered([args])]
        if len(rows) >= _FEWEST_INPUTS and time.monotonic() > deadline:
            break
    return rows


class Probe(NamedTuple):
    """A first look at one case."""

    own: Time
    baseline: Time

    @property
    def working(self) -> float:
        return max(self.own.working, self.baseline.working)

    @property
    def waiting(self) -> float:
        """Each round on this case makes the user wait so long."""
        return self.own.outside + self.baseline.outside


def make_plan(pair: Pair, inputs: Inputs, warm_calls: int) -> Plan:
    """Unless the plan has like batches, this pair has seen its cases. With no warm calls, a batch is one call."""
    first_call = heapq.nsmallest(1 if warm_calls else 0, inputs.others, key=lambda case: len(case.request))
    for timer in pair if first_call else ():
        timer.time(first_call)  # A runtime loads much on its first call.
    mix = [case for case in inputs.mix if case not in first_call]
    probes = _probes(pair, inputs, bool(warm_calls))

    seconds = median(probe.working for probe in probes.values())
    batch_size = min(BATCH, int(_BATCH_SECONDS / seconds), len(mix) // (2 * ROUNDS)) if warm_calls else 0
    if batch_size >= _FAIR_SAMPLE and all(probe.working < _BATCH_SECONDS for probe in probes.values()):
        batches = [mix[start : start + batch_size] for start in range(0, len(mix) - batch_size + 1, batch_size)]
        warm_up = int(min(warm_calls, _WARM_UP_SECONDS / seconds) / batch_size)
        return Plan(batches[ROUNDS : ROUNDS + warm_up], batches[:ROUNDS], top=inputs.largest)

    warm_up_cases = _warming(inputs.others, probes, warm_calls)

    def merit(case: Case) -> float:
        """A hidden case's growth cannot be drawn."""
        return probes[case].own.working / (2 if case.group in inputs.hidden else 1)

    rounds = [[case] for case in _costliest(probes, inputs)]
    return Plan([[case] for case in warm_up_cases], rounds, has_like_batches=False, top=[max(probes, key=merit)])


def _probes(pair: Pair, inputs: Inputs, is_warm: bool) -> dict[Case, Probe]:
    def time_of(timer: Timer, case: Case) -> Time:
        first = timer.time([case])
        may_have_compiled = is_warm and _BATCH_SECONDS < first.working < _COMPILING_SECONDS
        return timer.time([case]) if may_have_compiled and timer.has_jit else first

    probes: dict[Case, Probe] = {}
    for case in inputs.candidates:
        if len(probes) >= inputs.required and sum(probe.waiting for probe in probes.values()) > _PROBING_SECONDS:
            break
        probes[case] = Probe(*(time_of(timer, case) for timer in pair))
    return probes


def _warming(cases: Sequence[Case], probes: Mapping[Case, Probe], wanted: int) -> list[Case]:
    """As many as the time allows. Some runtimes count calls and not loops, so no input may take much of that."""
    seconds_per_byte = max(probe.waiting for probe in probes.values()) / max(len(case.request) for case in probes)
    seconds_left = _WARM_UP_SECONDS
    chosen: list[Case] = []
    for case in cases:
        seconds = seconds_per_byte * len(case.request)
        if len(chosen) < wanted and seconds < seconds_left / 4:
            chosen.append(case)
            seconds_left -= seconds
    return chosen


def _costliest(probes: Mapping[Case, Probe], inputs: Inputs) -> list[Case]:
    by_cost = sorted(probes, key=lambda case: -probes[case].working)
    chosen = list(dict.fromkeys([by_cost[0], *inputs.candidates[: inputs.required]]))
    for case in by_cost:
        seconds = sum(probes[one].waiting for one in (*chosen, case))
        if case not in chosen and len(chosen) < ROUNDS and seconds < _PAIR_SECONDS:
            chosen.append(case)
    return chosen


def what_is_timed(plan: Plan, hidden: Collection[str]) -> str:
    cases = [case for batch in plan.rounds for case in batch]
    if plan.has_like_batches:
        return f"{len(cases):,} inputs of all sizes"
    names = [case.id for case in cases if case.id and case.group not in hidden]
    others = {
        "hidden case": sum(case.group in hidden for case in cases),
        "generated input": sum(not case.id for case in cases),
    }
    parts = [listed(names, 3), *(counted(count, noun) for noun, count in others.items() if count)]
    return f"its slowest and largest cases: {', '.join(filter(None, parts))}"
