"""Plays a suite so that the verdict is the one that a new process for each case would give, and ends soon."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ..execution.adapters.adapter import Adapter, Reset
from ..execution.program import Program
from ..execution.running.replies import Kind, Reply
from ..execution.running.session import Session
from ..execution.sandbox.process import require_room
from ..model import CompileError, Submission, Verdict
from ..problem.base import EXHAUSTIVE, Case, Suite, Tuples, family_of, hiding_faults, spread
from ..problem.checker import ValueChecker
from ..records import record
from .caller import Caller, caller_of
from .second_calls import CALLED_TWICE, SecondCalls, failed_second_calls
from .setup import Setup
from .verdict import Outcome, runs_away

if TYPE_CHECKING:
    from .endless import Sample

# The cases that these two leave unplayed count as failed.
MAX_TIMEOUTS = 2  # This many in one group end that group.
MAX_CRASHES = 8  # This many other costly failures end the play. A subtask counts its own, and they end only it.

FEWEST_PLAYED = 5  # However late it is, a group of generated cases gets this many, so that it has a score.
STEP = 4  # The time is looked at only when the number of cases has grown by this factor, which dwarfs its noise.
MOST_OVERTIME = 5  # A step is given up at this many times `total_seconds`. Only cases of very unequal cost get there.

# A whole program that starts slowly plays this many cases, but at least so many of each generated group.
SLOW_CASES = 200
FEWEST_SLOW_GENERATED = 50

LONG_ANSWER_BYTES = 5000
_MOST_BYTES_KEPT = 8_000_000  # Of long wrong answers. More would tell an explanation nothing new.
_PATIENCE_WITH_ANOTHER_FORM = 0.1


def suite_for(adapter: Adapter, suite: Suite) -> Suite:
    return thinned(suite) if adapter.starts_slowly else suite


def thinned(suite: Suite) -> Suite:
    """Those generated cases that stay are spread evenly, and are the same on every machine."""
    groups: dict[str, list[Case]] = {}
    for case in suite.generated:
        groups.setdefault(family_of(case.group), []).append(case)
    exhaustive = groups.pop(EXHAUSTIVE, [])
    wanted = max(FEWEST_SLOW_GENERATED, (SLOW_CASES - len(suite.written)) // max(1, len(groups)))
    kept = [case for cases in groups.values() for case in spread(cases, wanted)]
    return replace(suite, generated=kept + exhaustive)


class TimeBudget:
    """Says when a submission has spent `total_seconds`. docs/judging.md gives the rule."""

    def __init__(self, suite: Suite, caller: Caller) -> None:
        self.start = 0  # The step in hand began at this index.
        self.is_spent = False
        self.is_given_up = False  # The time ran out within the step, so at a case that noise has chosen.
        self._end = len(suite.written) + FEWEST_PLAYED
        self._caller = caller

    def reach(self, index: int) -> None:
        """Call this before each case."""
        if self.is_spent:
            return
        share = self._caller.own_seconds / self._caller.program.limits.total_seconds
        if index >= self._end:
            self.start = index
            self._end *= STEP
            self.is_spent = share >= 1
        elif self.start and share >= MOST_OVERTIME:
            self.is_spent = self.is_given_up = True


class FailureLimits:
    """Ask it about each case in turn, and tell it of each outcome."""

    def __init__(self, suite: Suite, caller: Caller) -> None:
        self._suite = suite
        self._steps = TimeBudget(suite, caller)
        self._unplayed: set[int] = set()
        self.too_large: set[int] = set()  # These may time out, and one of them did.
        self._dispensable: list[int] = []  # These were played, but the result could do without them.
        self._played: Counter[str] = Counter()
        self._failed_groups: set[str] = set()
        self._timeouts: Counter[str] = Counter()
        self._crashes: Counter[str | None] = Counter()

    @property
    def excused(self) -> frozenset[int]:
        """The cases that do not count, since there was no time for them or for the rest of their step."""
        steps = self._steps
        given_up = [index for index in self._dispensable if steps.is_given_up and index >= steps.start]
        return frozenset(self._unplayed.union(given_up, self.too_large))

    def admits(self, index: int) -> bool:
        self._steps.reach(index)
        case = self._suite.cases[index]
        group = family_of(case.group)
        if self._crashes[self._subtask(group)] == MAX_CRASHES or self._timeouts[group] == MAX_TIMEOUTS:
            return False
        if self.too_large and case.may_time_out:
            self.too_large.add(index)
            return False
        if self._steps.is_spent and self._is_optional(index):
            self._unplayed.add(index)
            return False
        return True

    def excuses(self, index: int, outcome: Outcome) -> bool:
        """A plain recursion is a right answer to a statement that promises no size."""
        if self._suite.cases[index].may_time_out and outcome.verdict in (Verdict.TLE, Verdict.MLE, Verdict.OLE):
            self.too_large.add(index)
        return index in self.too_large

    def charge(self, index: int, outcome: Outcome) -> None:
        group = self._suite.cases[index].group
        is_first_failure = not outcome.passed and group not in self._failed_groups
        if self._is_optional(index) and not is_first_failure:
            self._dispensable.append(index)
        self._played[group] += 1
        if outcome.passed:
            return
        self._failed_groups.add(group)
        if outcome.verdict is Verdict.TLE:
            self._timeouts[family_of(group)] += 1
        elif outcome.reply.kind.is_costly:
            self._crashes[self._subtask(family_of(group))] += 1

    def _is_optional(self, index: int) -> bool:
        return index >= len(self._suite.written) and self._played[self._suite.cases[index].group] >= FEWEST_PLAYED

    def _subtask(self, group: str) -> str | None:
        return group if group in self._suite.subtasks else None


@record
class SuiteRun:
    suite: Suite
    caller: Caller  # This way of calling gave the outcomes.
    outcomes: dict[int, Outcome]  # Each is under its case's index, in order.
    excused: frozenset[int]  # There was no time for these cases, so they do not count.
    first_try: SuiteRun | None = None  # This one had the usual form of array.
    unsanitized: int = 0  # Under --sanitize, so many cases did not end within the limits once they were checked.
    second_calls: SecondCalls | None = None  # Some of the cases that passed go wrong after an earlier call.
    too_large: frozenset[int] = frozenset()  # These are excused, since it broke a limit on an input of their size.
    sample: Sample | None = None  # It has an endless loop, so only these of the later cases count.

    @cached_property
    def played(self) -> list[tuple[Case, Outcome]]:
        return [(self.suite.cases[index], outcome) for index, outcome in self.outcomes.items()]

    @property
    def failed(self) -> list[Case]:
        """The played cases that failed, and those whose calls were stopped."""
        stopped = [self.suite.cases[index] for index in sorted(self.sample.stopped)] if self.sample else []
        return [case for case, outcome in self.played if not outcome.passed] + stopped

    @property
    def kept(self) -> list[tuple[Case, Outcome]]:
        """The played cases, but for those whose answers were dropped."""
        return [(case, outcome) for case, outcome in self.played if outcome.reply.kind is not Kind.UNKEPT]

    @property
    def counted(self) -> list[Case]:
        return [case for index, case in enumerate(self.suite.cases) if index not in self.excused]

    @cached_property
    def first_failure(self) -> int | None:
        for index, outcome in self.outcomes.items():
            if not outcome.passed:
                return index
        return None

    @property
    def cases_left(self) -> int:
        """So many were not played to their end because of costly failures. They count as failed."""
        return len(self.suite.cases) - len(self.outcomes) - len(self.excused)

    @property
    def verdict(self) -> Verdict:
        first = self.first_failure
        if first is None:
            assert self.cases_left == 0
            return Verdict.AC
        return self.outcomes[first].verdict


def run_suite(suite: Suite, caller: Caller, array_forms: Sequence[int], needs_each: bool = False) -> SuiteRun:
    """The run with the one of these forms of array that suits the submission best, or else the first that fails."""
    best = first_try = _play_in_fresh_state(suite, replace(caller, array_form=array_forms[0]))
    for array_form in array_forms[1:]:
        other_caller = replace(caller, array_form=array_form)
        if needs_each and best.first_failure is None:
            other = _play_in_fresh_state(suite, other_caller)
            best = best if other.first_failure is None else replace(other, first_try=first_try)
        elif not needs_each and _does_better_on_first_failure(other_caller, best):
            other = _play_in_fresh_state(suite, other_caller)
            if _merit(other, best) > _merit(best, other):
                best = replace(other, first_try=first_try)
    return best


def _play_in_fresh_state(suite: Suite, caller: Caller) -> SuiteRun:
    """Use the cheapest reset whose failures can be trusted."""
    run, is_trusted = _play_once(suite, replace(caller, weakest_reset=Reset.CHEAP), known={})
    if is_trusted:
        return run
    # The case files have had the strict reset already.
    known = {index: outcome for index, outcome in run.outcomes.items() if index < len(suite.written)}
    run, is_trusted = _play_once(suite, replace(caller, weakest_reset=Reset.STRICT), known)
    return run if is_trusted else _replay_each_alone(run)


def _play_once(suite: Suite, caller: Caller, known: Mapping[int, Outcome]) -> tuple[SuiteRun, bool]:
    """The run, and whether the first failure that leftovers may have caused also happens alone."""
    limits = FailureLimits(suite, caller)
    outcomes = {}
    is_trusted = None
    has_failed = False
    bytes_kept = 0
    calls = None
    may_sample = isinstance(caller.checker, ValueChecker)  # Each test file is owed the real limit.
    sample = None
    for index, case in enumerate(suite.cases):
        if (sample and sample.covers(index)) or not limits.admits(index):
            caller.stop()
            calls = None
            continue
        outcome = known.get(index)
        if outcome is None:
            calls = calls or caller.call_suite(suite, start=index)
            outcome = next(calls)
        if limits.excuses(index, outcome):
            continue
        if outcome.verdict is Verdict.WA and len(outcome.reply.payload) > LONG_ANSWER_BYTES:
            outcome = outcome if bytes_kept < _MOST_BYTES_KEPT else outcome._replace(reply=_unkept(outcome.reply))
            bytes_kept += len(outcome.reply.payload)
        outcomes[index] = outcome
        limits.charge(index, outcome)
        if outcome.passed:
            continue
        if not has_failed:
            require_room()  # Another submission's files may fill the disk only for a moment.
        has_failed = True
        if is_trusted is None and not outcome.reply.fresh:
            is_trusted = caller.call_alone(case).verdict is outcome.verdict
            if caller.has_one_runner:
                calls = None  # The call alone has ended the others.
        # Under the cheap reset the rest would be in vain, and with a process for each case it would be slow.
        is_in_vain = is_trusted is False and caller.weakest_reset is Reset.CHEAP
        is_in_vain |= runs_away(outcome) and not caller.has_loaded  # No input has had a hand in that.
        if is_in_vain or caller.weakest_reset is Reset.PROCESS:
            caller.stop()
            break
        if may_sample and runs_away(outcome):
            from .endless import sample_of_the_rest

            may_sample = False
            caller.stop()
            calls = None
            sample = sample_of_the_rest(suite, caller, outcomes)
    excused = limits.excused
    if sample:
        excused |= sample.left_out
        outcomes = dict(sorted((outcomes | sample.outcomes).items()))
    counted = {index: outcome for index, outcome in outcomes.items() if index not in excused}
    run = SuiteRun(suite, caller, counted, excused, too_large=frozenset(limits.too_large), sample=sample)
    return run, is_trusted is not False


def _unkept(reply: Reply) -> Reply:
    return reply._replace(kind=Kind.UNKEPT, payload=b"")


def _replay_each_alone(run: SuiteRun) -> SuiteRun:
    """This ends at the first failure. Later cases keep their outcomes."""
    alone, _ = _play_once(run.suite, replace(run.caller, weakest_reset=Reset.PROCESS), known={})
    end = alone.first_failure
    if end is None:
        return alone
    later_outcomes = {index: outcome for index, outcome in run.outcomes.items() if index > end}
    later_excused = {index for index in run.excused if index > end}
    return replace(alone, outcomes=alone.outcomes | later_outcomes, excused=alone.excused | later_excused)


def _does_better_on_first_failure(caller: Caller, run: SuiteRun) -> bool:
    first = run.first_failure
    if first is None or not caller.has_loaded:
        return False
    if runs_away(run.outcomes[first]):  # Another form of array ends a loop at once, or not at all.
        with caller.with_patience(_PATIENCE_WITH_ANOTHER_FORM) as hasty:
            return hasty.call_alone(run.suite.cases[first]).verdict in (Verdict.AC, Verdict.WA)
    outcome = caller.call_alone(run.suite.cases[first])
    return _rank(outcome) > _rank(run.outcomes[first])


def _merit(run: SuiteRun, rival: SuiteRun) -> tuple[int, int]:
    """On the cases for which both had time."""
    outcomes = [outcome for index, outcome in run.outcomes.items() if index not in rival.excused]
    passed = [outcome for outcome in outcomes if outcome.passed]
    return len(passed), sum(map(_rank, outcomes))


def _rank(outcome: Outcome) -> int:
    """A wrong answer shows that the arguments were understood, so it is better than any other failure."""
    return {Verdict.AC: 2, Verdict.WA: 1}.get(outcome.verdict, 0)


def _with_second_calls(run: SuiteRun, fresh_state: bool) -> SuiteRun:
    """Where each case is owed a fresh state, they only earn a note. A few are then enough, if there is time."""
    caller = run.caller
    passed = [case for case, outcome in run.played if outcome.passed]
    if fresh_state:
        has_time = caller.own_seconds < caller.program.limits.total_seconds
        passed = passed[:CALLED_TWICE] if has_time and run.first_failure is None else []
    if caller.program.adapter.target.is_program or not passed:
        return run
    return replace(run, second_calls=failed_second_calls(caller, passed))


@contextmanager
def debug_caller(setup: Setup, submission: Submission) -> Iterator[Caller]:
    with (
        setup.compiled(submission, debug=True) as program,
        caller_of(program, setup.problem.checker, one_runner=setup.options.low_memory) as caller,
    ):
        yield replace(caller, weakest_reset=Reset.STRICT)  # A library that is loaded anew escapes some checks.


def with_findings(run: SuiteRun, sanitized: Caller) -> SuiteRun:
    """Only an error counts, since the checks themselves cost time, memory and stack."""
    indexes = [index for index, outcome in run.outcomes.items() if outcome.reply.kind in (Kind.VALUE, Kind.UNKEPT)]
    outcomes = sanitized.call([run.suite.cases[index] for index in indexes])
    findings = {}
    finished = 0
    costly = 0
    steps = TimeBudget(run.suite, sanitized)
    for index, outcome in zip(indexes, outcomes, strict=True):
        if outcome.reply.kind is Kind.ERROR:
            findings[index] = outcome
        if outcome.reply.kind.is_costly:
            costly += 1
        else:
            finished += 1
        steps.reach(index + 1)
        if costly == MAX_CRASHES or steps.is_spent:
            break
    sanitized.stop()

    run = replace(run, outcomes=run.outcomes | findings, unsanitized=len(indexes) - finished)
    # Only the sanitized program can repeat a finding.
    return replace(run, caller=sanitized) if run.first_failure in findings else run


@record
class Results:
    visible: SuiteRun  # Only this one may be explained, and only its caller may be used.
    hidden: SuiteRun | None = None

    @property
    def failed_again(self) -> set[Case]:
        """These cases passed, but not after an earlier call."""
        runs = filter(None, (self.visible, self.hidden))
        return {case for run in runs if run.second_calls for case in run.second_calls.failed}

    @cached_property
    def whole(self) -> SuiteRun:
        """Both as one, for the verdict and the score."""
        visible, hidden = self.visible, self.hidden
        if hidden is None:
            return visible
        start = len(visible.suite.cases)
        suite = replace(visible.suite, generated=visible.suite.generated + hidden.suite.cases)
        outcomes = visible.outcomes | {start + index: outcome for index, outcome in hidden.outcomes.items()}
        excused = visible.excused | {start + index for index in hidden.excused}
        return replace(visible, suite=suite, outcomes=outcomes, excused=excused)


def allowed_array_forms(setup: Setup, program: Program) -> range:
    return range(program.adapter.array_forms if setup.problem.tuples is not Tuples.NEVER else 1)


@contextmanager
def played(setup: Setup, submission: Submission, program: Program) -> Iterator[Results]:
    """The visible run's processes last as long as the context."""
    suite = setup.load_suite()
    array_forms: Sequence[int] = allowed_array_forms(setup, program)
    with _running(setup, submission, program, suite.visible_part, array_forms) as visible:
        if not suite.hidden:
            yield Results(visible)
            return
        caller = visible.caller
        caller.stop()
        if not visible.outcomes:
            _try_loading(program)
        if visible.outcomes and setup.problem.tuples is not Tuples.BOTH:
            array_forms = [caller.array_form]
        yield Results(visible, _hidden_run(setup, submission, program, array_forms))


def _try_loading(program: Program) -> None:
    """It has no input to see here, so its CompileError may be shown."""
    with closing(Session(program)) as session:
        session.await_load()


def _hidden_run(setup: Setup, submission: Submission, program: Program, array_forms: Sequence[int]) -> SuiteRun:
    try:
        with hiding_faults(), _running(setup, submission, program, setup.load_suite().hidden_part, array_forms) as run:
            return run
    except CompileError:  # Code at the top level can read the waiting inputs, and quote them.
        raise CompileError("The file loaded at first, but not for the hidden cases.") from None


@contextmanager
def _running(
    setup: Setup, submission: Submission, program: Program, suite: Suite, array_forms: Sequence[int]
) -> Iterator[SuiteRun]:
    language = program.language
    with caller_of(program, setup.problem.checker, one_runner=setup.options.low_memory) as caller:
        run = run_suite(suite_for(program.adapter, suite), caller, array_forms, setup.problem.tuples is Tuples.BOTH)
        run = _with_second_calls(run, setup.problem.fresh_state)
        if not (setup.options.sanitize and language.has_sanitizers):
            yield run
            return
        caller.stop()
        with debug_caller(setup, submission) as sanitized:
            yield with_findings(run, sanitized)
