"""Plays the cases after a call has run away, where the submission seems to have an endless loop or recursion.

Each call gets a short limit, its *patience*, in place of the real one. That is fair only if a call that outlasts the
patience would not end in time either. So the shortest and the longest such inputs are called again with more time.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import chain, zip_longest
from random import Random
from threading import Event
from typing import NamedTuple

from ..execution.running.replies import Kind
from ..problem.base import SHORT_BYTES, Case, Suite, spread
from ..records import record
from .caller import Caller
from .verdict import Outcome, is_stopped, runs_away


class Patience(NamedTuple):
    """In CPU seconds."""

    seconds: float
    longer: float  # A call that is made again gets this.


_QUICK = Patience(0.007, 0.4)  # Only a driver that stops its own forks can keep to this.
_SLOW = Patience(0.1, 1.0)
_FIRST_TRIED = 200  # The search for the shortest input that hangs starts with so many, of all lengths.
_TRIED_FOR_AN_END = 10  # So many calls are made to see whether any is quick.

# The work is counted, and not timed, so that a busy machine plays the same cases. It takes about a second.
_HALVES = 2  # Each half of the sample has its own process, and this budget:
_BUDGET = 60
_BUDGET_WITHOUT_A_PASS = 15
_COST_OF_A_CALL = 0.1
_COST_OF_A_QUICK_STOP = 1
_COST_OF_A_SLOW_STOP = 5

Outcomes = dict[int, Outcome]  # Each is under its case's index.


@record
class Sample:
    """What became of a random sample of each group."""

    patience: float
    hang: tuple[Case, Outcome]  # This is the shortest case that was seen to run away under the real limits.
    outcomes: Outcomes
    stopped: frozenset[int]  # These cases outlasted the patience, and count as failed.
    left_out: frozenset[int]  # These cases do not count.

    def covers(self, index: int) -> bool:
        return index in self.outcomes or index in self.stopped or index in self.left_out


def sample_of_the_rest(suite: Suite, caller: Caller, known: Mapping[int, Outcome]) -> Sample | None:
    """The last of the known calls has run away. None unless the other slow calls seem endless too."""
    play = _HastyPlay(suite, caller, known)
    for patience in (_QUICK, _SLOW) if caller.program.adapter.stops_forks else (_SLOW,):
        shortest = play.shortest_hang(patience)
        if shortest is None:
            return None
        if sample := play.confirmed_sample(shortest, patience):
            return sample
    return None


class _HastyPlay:
    def __init__(self, suite: Suite, caller: Caller, known: Mapping[int, Outcome]) -> None:
        self._cases = suite.cases
        self._caller = caller
        self._known = known
        runaway = max(known)
        self._has_timed_out = is_stopped(known[runaway])
        self._runaway_is_short = len(self._cases[runaway].request) <= SHORT_BYTES
        self._ended: Outcomes = {}  # These hasty calls need not be made again.
        # One stopped call would cost a group of all or nothing its whole weight, so its cases keep the real limit.
        whole = {group.name for group in suite.groups.values() if group.all_or_nothing}
        later = [index for index in range(runaway + 1, len(self._cases)) if self._cases[index].group not in whole]
        self._too_large = [index for index in later if self._cases[index].may_time_out]
        self._waiting = [index for index in later if not self._cases[index].may_time_out]

    def shortest_hang(self, patience: Patience) -> int | None:
        """None if no call hangs, or if another costly failure comes first."""
        by_length = sorted(self._waiting, key=self._length_of)
        # Two time-outs would end a group, so even rare ones are sought. Of crashes, it takes eight.
        order = dict.fromkeys([*spread(by_length, _FIRST_TRIED), *(by_length if self._has_timed_out else ())])
        with self._caller.with_patience(patience.seconds) as hasty:
            for index, outcome in self._played(hasty, [index for index in order if index not in self._ended]):
                if runs_away(outcome):
                    return index
                if outcome.reply.kind.is_costly:
                    return None
                self._ended[index] = outcome
        return None

    def confirmed_sample(self, shortest: int, patience: Patience) -> Sample | None:
        """The sample is played while the shortest hang is called again. None if a stopped call proves only slow."""
        order = self._in_random_turns()
        is_called_off = Event()
        # Where only one process may live at a time, these jobs take turns in their order.
        with ThreadPoolExecutor(1 if self._caller.has_one_runner else _HALVES + 2) as pool:
            confirmed = pool.submit(self._confirmed, shortest, patience)
            if not self._runaway_is_short:  # It is most likely only slow, which shows soon.
                wait([confirmed], patience.longer / 2)
            if confirmed.done() and confirmed.result() is None:
                return None
            is_long_too = pool.submit(self._longest_hang_outlasts, patience)
            halves = [pool.submit(self._play_half, order[n::_HALVES], patience, is_called_off) for n in range(_HALVES)]
            try:
                real = confirmed.result()
                if real is None or not is_long_too.result():
                    return None
                played = {index: outcome for half in halves for index, outcome in half.result().items()}
            finally:
                is_called_off.set()
        played |= {index: outcome for index, outcome in real.items() if index in played}
        played |= self._first_failures(played, real, order)
        stopped = frozenset(index for index in played if index not in real and is_stopped(played[index]))
        hang = min((index for index in real if runs_away(real[index])), key=self._length_of)
        return Sample(
            patience.seconds,
            (self._cases[hang], real[hang]),
            {index: outcome for index, outcome in played.items() if index not in stopped},
            stopped,
            left_out=frozenset(chain(order, self._too_large)).difference(played),
        )

    def _confirmed(self, shortest: int, patience: Patience) -> Outcomes | None:
        """All the outcomes under the real limit, or None if the shortest hang ends when it has more time."""
        # Where no call ends, each may do one slow thing. Where only a long input ran away, shorter ones may end.
        if self._runaway_is_short and self._ends_some_calls(patience):
            return dict(self._known) if self._outlasts(shortest, patience) else None
        outcome = self._caller.call_alone(self._cases[shortest])
        self._caller.stop()
        return {**self._known, shortest: outcome} if runs_away(outcome) else None

    def _ends_some_calls(self, patience: Patience) -> bool:
        if self._ended:
            return True
        ended = [index for index, outcome in self._known.items() if not runs_away(outcome)]
        tried = chain(ended[:1], spread(self._waiting, _TRIED_FOR_AN_END if patience is _QUICK else 0))
        with self._caller.with_patience(patience.seconds) as hasty:
            outcomes = (outcome for _, outcome in self._played(hasty, list(tried)))
            first = next((outcome for outcome in outcomes if outcome.reply.kind is not Kind.STOPPED), None)
        return first is not None and not runs_away(first)

    def _longest_hang_outlasts(self, patience: Patience) -> bool:
        by_length = sorted(self._waiting, key=self._length_of, reverse=True)
        with self._caller.with_patience(patience.seconds) as hasty:
            outcomes = self._played(hasty, spread(by_length, _FIRST_TRIED))
            longest = next((index for index, outcome in outcomes if runs_away(outcome)), None)
        return longest is None or self._outlasts(longest, patience)

    def _outlasts(self, index: int, patience: Patience) -> bool:
        with self._caller.with_patience(patience.longer) as patient:
            return runs_away(patient.call_alone(self._cases[index]))

    def _in_random_turns(self) -> list[int]:
        """The unfinished groups take turns to give a case. The cases that were played already are drawn alike."""
        members: dict[str, list[int]] = {self._cases[index].group: [] for index in self._waiting}
        for index in chain(self._known, self._waiting):
            members.get(self._cases[index].group, []).append(index)
        for indexes in members.values():
            Random(0).shuffle(indexes)
        return [index for turn in zip_longest(*members.values()) for index in turn if index is not None]

    def _play_half(self, order: Sequence[int], patience: Patience, is_called_off: Event) -> Outcomes:
        """As far as the budget goes, but a case of each group."""
        seen = {**self._ended, **self._known}
        fewest = len({self._cases[index].group for index in order})
        played: Outcomes = {}
        spent = 0.0
        budget = _BUDGET_WITHOUT_A_PASS if patience is _QUICK else _BUDGET
        stops_forks = self._caller.program.adapter.stops_forks
        with self._caller.with_patience(patience.seconds) as hasty:
            calls = self._played(hasty, [index for index in order if index not in seen])
            for index in order:
                if is_called_off.is_set() or (spent >= budget and len(played) >= fewest):
                    break
                played[index] = seen[index] if index in seen else next(calls)[1]
                spent += 0 if index in self._known else _cost_of(played[index], patience, stops_forks)
                budget = _BUDGET if played[index].passed else budget
        return played

    def _first_failures(self, played: Outcomes, real: Outcomes, order: Collection[int]) -> Outcomes:
        """The real failures that count although the sample lacks them: the verdict's, and one for a spotless group."""
        failed_groups = {self._cases[index].group for index, outcome in played.items() if not outcome.passed}
        failures = [index for index in sorted(real) if not real[index].passed]
        kept = {}
        for index in failures:
            group = self._cases[index].group
            if index in order and (index == failures[0] or group not in failed_groups):
                kept[index] = real[index]
            failed_groups.add(group)
        return kept

    def _played(self, hasty: Caller, order: Sequence[int]) -> Iterator[tuple[int, Outcome]]:
        return zip(order, hasty.call([self._cases[index] for index in order]), strict=True)

    def _length_of(self, index: int) -> tuple[int, bytes]:
        """Among requests of one length, the order of the bytes is that of the first numbers."""
        request = self._cases[index].request
        return len(request), request


def _cost_of(outcome: Outcome, patience: Patience, stops_forks: bool) -> float:
    """Noise may decide whether a runaway is stopped or breaks another limit first, so both cost the same."""
    if outcome.reply.kind is Kind.WALL or (outcome.reply.kind is Kind.CPU and stops_forks):
        return _BUDGET / 2  # This call has waited out a real limit.
    if runs_away(outcome):
        return _COST_OF_A_QUICK_STOP if patience is _QUICK else _COST_OF_A_SLOW_STOP
    return _COST_OF_A_SLOW_STOP if outcome.reply.kind.is_costly else _COST_OF_A_CALL
