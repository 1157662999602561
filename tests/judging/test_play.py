"""How a suite is played: which reset and form of array count, and when play stops."""

from textwrap import indent
from types import SimpleNamespace

import pytest

from dice_judge.execution.adapters.adapter import Reset
from dice_judge.judging.caller import Caller, caller_of
from dice_judge.judging.play import FailureLimits, run_suite
from dice_judge.model import Group
from dice_judge.problem.base import Case, Suite
from dice_judge.problem.checker import ValueChecker
from support import PROBE, probe_program

SPIN = "sum(range(2 * 10**9))"  # This takes far longer than the limit, but it ends.
SLOW = "import time\nend = time.process_time() + 0.16\nwhile time.process_time() < end: pass"


def played(body, count=4, forks=True, group_size=100, written=1, one_runner=False, groups=None):
    """Case n passes [n] and wants n. The first ones stand for case files. `calls` counts those of the process."""
    cases = [Case(b"1 %d" % number, b"%d" % number, str(number // group_size)) for number in range(count)]
    steps = f"n = a[0]\ncalls = sys.calls = getattr(sys, 'calls', 0) + 1\n{body}\nreturn n"
    source = f"import mmap, sys\nvars(sys).setdefault('shared', mmap.mmap(-1, 1))\nclass Probe:\n  def call(self, a):\n{indent(steps, '    ')}"
    with probe_program(source) as program:
        program.adapter.forks = forks
        with caller_of(program, ValueChecker(PROBE), one_runner) as caller:
            return run_suite(Suite(cases[:written], cases[written:], groups or {}, "", 0), caller, range(2))


def verdicts(trial):
    return " ".join(outcome.verdict for outcome in trial.outcomes.values())


def test_a_right_program_needs_only_the_cheap_reset_and_its_answers_are_kept():
    trial = played("")
    assert (trial.verdict, trial.first_failure, trial.cases_left) == ("AC", None, 0)
    assert (trial.caller.weakest_reset, trial.caller.array_form) == (Reset.CHEAP, 0)
    assert [outcome.reply.payload for outcome in trial.outcomes.values()] == [b"0", b"1", b"2", b"3"]
    assert [outcome.reply.fresh for outcome in trial.outcomes.values()] == [True, True, False, False]


def test_the_first_failure_gives_the_verdict_and_play_goes_on():
    trial = played("if n == 2: raise KeyError\nif n == 3: return 9", count=5)
    assert (verdicts(trial), trial.verdict, trial.first_failure) == ("AC AC RE WA AC", "RE", 2)
    assert trial.caller.weakest_reset is Reset.CHEAP


@pytest.mark.parametrize("slip", ["return 9", "raise KeyError"])
def test_a_failure_that_leftovers_caused_does_not_count(slip):
    trial = played(f"if calls > 1: {slip}\nif n == 3: return 9")
    assert (verdicts(trial), trial.caller.weakest_reset) == ("AC AC AC WA", Reset.STRICT)


def test_leftovers_that_show_only_after_some_passes_are_seen_too():
    assert verdicts(played("if calls > 3: return 9", count=6)) == "AC AC AC AC AC AC"


def test_a_failure_that_is_of_another_kind_alone_counts_as_that():
    assert verdicts(played("if n == 2 and calls > 1: return 9\nif n == 2: raise KeyError")) == "AC AC RE AC"


# Memory that forks share stands for state that no reset short of a new process clears.
USED = "used = sys.shared[0]\nsys.shared[0] = 1\n"


def test_at_last_each_case_gets_a_process():
    trial = played(USED + "if used: return 9", forks=False)
    assert (verdicts(trial), trial.caller.weakest_reset) == ("AC AC AC AC", Reset.PROCESS)


def test_that_slow_way_ends_at_the_first_failure_and_later_cases_keep_their_outcomes():
    trial = played(USED + "if n == 2: raise KeyError\nif used and n < 4: return 9", count=5, forks=False)
    assert verdicts(trial) == "AC AC RE WA AC"


@pytest.mark.parametrize(
    ("body", "outcomes"),
    [
        ("if n: __import__('os').write(4, b'junk\\n')", "AC" + " RE" * 8),
        (f"if n == 0: {SPIN}\nif n < 8: raise MemoryError", "TLE" + " MLE" * 7 + " AC AC"),
        ("raise KeyError", "RE" + " RE" * 9),
    ],
    ids=["eight crashes", "one less", "errors cost nothing"],
)
@pytest.mark.sampled
def test_costly_failures_end_the_play(body, outcomes):
    trial = played(body, count=10)
    assert (verdicts(trial), trial.cases_left) == (outcomes, 10 - len(outcomes.split()))


@pytest.mark.slow
def test_two_time_outs_of_a_slow_program_end_their_own_group_and_no_other():
    trial = played(f"if n in (0, 1, 5, 9, 10): {SPIN}\n{SLOW}", count=16, group_size=4)
    assert list(trial.outcomes) == [0, 1, 4, 5, 6, 7, 8, 9, 10, 12, 13, 14, 15]
    assert verdicts(trial) == "TLE TLE AC TLE AC AC AC TLE TLE AC AC AC AC"


def test_after_a_time_out_the_calls_that_hang_are_stopped_and_the_others_count():
    trial = played(f"if n in (1, 3, 8): {SPIN}\nif n == 6: return 0", count=10)
    assert (verdicts(trial), trial.sample.stopped, trial.cases_left) == ("AC TLE AC AC AC WA AC AC", {3, 8}, 2)
    assert not trial.excused


@pytest.mark.slow
@pytest.mark.parametrize("one_runner", [False, True])
def test_of_many_cases_a_random_sample_counts_wherever_the_hangs_begin(one_runner):
    trial = played(f"if n >= 250: {SPIN}", count=1000, group_size=1000, one_runner=one_runner)
    passed = sum(outcome.passed for outcome in trial.outcomes.values())
    assert (trial.verdict, trial.first_failure, passed, len(trial.counted)) == (
        "TLE",
        250,
        35,
        156,
    )  # A quarter would be 39.


@pytest.mark.slow
@pytest.mark.parametrize("slow", ["n == 3", "n == 9", "n"], ids=["the shortest", "the longest", "all"])
def test_a_call_that_is_only_slow_is_not_taken_for_a_hang(slow):
    trial = played(f"if n in (0, 5): {SPIN}\nif {slow}:\n{indent(SLOW, '  ')}", count=10, group_size=5)
    assert (verdicts(trial), trial.sample) == ("TLE AC AC AC AC TLE AC AC AC AC", None)


@pytest.mark.slow
def test_a_program_that_takes_a_moment_gets_a_longer_patience():
    trial = played(f"if n in (0, 5, 6): {SPIN}\n{SLOW.replace('0.16', '0.04')}", count=10)
    assert (trial.sample.patience, sum(outcome.passed for outcome in trial.outcomes.values())) == (0.1, 7)


@pytest.mark.slow
def test_a_group_of_all_or_nothing_keeps_the_real_limit():
    groups = {"1": Group("1", 0, 0, 1, all_or_nothing=True)}
    body = f"if n < 4 and n != 1: {SPIN}\nif n == 5:\n{indent(SLOW, '  ')}"
    trial = played(body, count=8, group_size=4, groups=groups)
    assert (verdicts(trial), trial.sample.stopped) == ("TLE AC AC AC AC AC", {2, 3})


def test_a_signal_that_imitates_a_stop_is_a_crash():
    assert verdicts(played("import os, signal\nos.kill(os.getpid(), signal.SIGPROF)", count=1)) == "RE"


@pytest.fixture
def costing(monkeypatch):
    """Makes each outcome cost these seconds, by its case's index. There are 60 in all."""

    def set_cost(cost_of):
        spent = []
        charge = FailureLimits.charge

        def charged(limits, index, outcome):
            spent.append(cost_of(index))
            charge(limits, index, outcome)

        monkeypatch.setattr(FailureLimits, "charge", charged)
        monkeypatch.setattr(Caller, "own_seconds", property(lambda caller: sum(spent)))

    return set_cost


@pytest.mark.parametrize(("seconds", "count"), [(0.6, 200), (0.65, 96), (2.4, 96), (2.6, 24), (9.9, 24), (10, 6)])
def test_the_time_is_looked_at_only_when_the_cases_have_grown_fourfold(costing, seconds, count):
    costing(lambda index: seconds)
    assert list(played("", count=200, group_size=200).outcomes) == list(range(count))


@pytest.mark.parametrize("seconds", [10, 11, 20])
def test_a_step_that_takes_far_too_long_counts_only_with_its_first_failure(costing, seconds):
    costing(lambda index: seconds * (index >= 24))
    trial = played("if n in (30, 31): return 0", count=100)
    assert (list(trial.outcomes), trial.verdict, trial.cases_left) == ([*range(24), 30], "WA", 0)


@pytest.mark.parametrize(("forks", "processes"), [(True, 2), (False, 1)])
def test_a_call_alone_leaves_the_warm_process_running(forks, processes):
    """Each process has a folder, so the folders count them."""
    case = Case(b"1 0", b"0")
    with probe_program("class Probe:\n  def call(self, a): return 0") as program:
        program.adapter.forks = forks
        with caller_of(program, ValueChecker(PROBE)) as caller:
            run_suite(Suite([case], [case, case], {}, "", 0), caller, range(2))
            assert len(list(program.build.scratch.glob("run-*"))) == processes
            assert caller.call_alone(case).reply.fresh
            assert [outcome.reply.fresh for outcome in caller.call([case])] == [False]
            assert len(list(program.build.scratch.glob("run-*"))) == 2


@pytest.mark.parametrize(("body", "verdict"), [("", "AC"), ("return 99", "WA"), ("if n == 13: return 99", "AC")])
def test_with_the_time_spent_the_case_files_still_run_and_five_cases_of_each_other_group(costing, body, verdict):
    costing(lambda index: 60)
    trial = played(body, count=21, group_size=7, written=7)
    assert (trial.verdict, trial.excused, trial.cases_left) == (verdict, {12, 13, 19, 20}, 0)


@pytest.mark.parametrize(("seconds", "left"), [(5, 40), (100, 12)])
def test_the_explanation_gets_what_is_left_but_at_least_a_fifth(costing, monkeypatch, seconds, left):
    costing(lambda index: seconds)
    monkeypatch.setattr("dice_judge.judging.caller.time", SimpleNamespace(monotonic=lambda: 7))
    assert played("").caller.for_explaining().seconds_left == left


@pytest.mark.parametrize("forks", [True, False])
def test_with_the_time_spent_leftovers_still_cost_no_verdict(costing, forks):
    costing(lambda index: 60)
    trial = played(USED * (not forks) + f"if {'calls > 1' if forks else 'used'}: return 99", 9, forks)
    assert (verdicts(trial), trial.excused) == ("AC AC AC AC AC AC", {6, 7, 8})


@pytest.mark.parametrize("forks", [True, False])
@pytest.mark.parametrize("body", ["if n == 2: return 9", "if calls > 1 or n == 2: return 9"])
def test_one_runner_gives_the_same_outcomes(body, forks):
    assert verdicts(played(body, forks=forks, one_runner=True)) == "AC AC WA AC"


@pytest.mark.parametrize(
    ("with_lists", "with_tuples", "array_form"),
    [
        ("RE RE RE", "AC AC AC", 1),
        ("AC WA AC", "AC AC AC", 1),
        ("RE RE RE", "WA WA WA", 1),
        ("WA WA WA", "AC RE RE", 1),
        ("WA AC AC", "AC WA WA", 0),
        ("WA AC AC", "AC WA AC", 0),
        ("WA WA WA", "WA AC AC", 0),
        ("WA WA WA", "RE AC AC", 0),
    ],
)
@pytest.mark.sampled
def test_tuples_count_if_they_mend_the_first_failure_and_do_better_in_all(with_lists, with_tuples, array_form):
    wanted = f"({with_tuples!r} if isinstance(a, tuple) else {with_lists!r}).split()[n]"
    trial = played(f"return {{'AC': n, 'WA': 9}}[{wanted}]", count=3)
    assert (trial.caller.array_form, verdicts(trial)) == (array_form, (with_lists, with_tuples)[array_form])


@pytest.mark.parametrize("runaway", ["return self.call(a)", "[b'x' * 2**20 for _ in range(1000)]"])
@pytest.mark.sampled
def test_a_loop_that_runs_out_of_stack_or_memory_costs_only_its_own_cases(runaway):
    trial = played(f"if n % 2 == 0: {runaway}", count=30)
    assert (sum(outcome.passed for outcome in trial.outcomes.values()), len(trial.counted)) == (15, 30)
