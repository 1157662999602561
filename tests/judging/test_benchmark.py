"""What the benchmark does, not how fast anything is: benchmarks/scripts/calibration.py measures that."""

import json
import math
import random
from types import SimpleNamespace

import pytest

from dice_judge.commands import too_slow
from dice_judge.judging.benchmark.intervals import held_against_outside_clock, ratio_interval
from dice_judge.judging.benchmark.timing import Pair, Plan, Sample, Time, over_both_orders, sample_of
from dice_judge.model import Benchmark, Report, Verdict
from dice_judge.reports.lines import report_text
from support import RIGHT, baseline, cli, on_every_runtime, solution, steady, write


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    """More pairs of processes would only narrow the interval."""
    monkeypatch.setattr("dice_judge.BENCH_SECONDS", 0.01)
    monkeypatch.setattr("dice_judge.judging.benchmark.comparing._FEWEST_PAIRS", 2)


@on_every_runtime
def test_each_language_is_timed_against_its_own_baseline(judge, language):
    report = judge(language, baseline(language), bench=True)
    timing = report.benchmark
    assert (timing.baseline, timing.warm) == (report.language, True), report.notes
    assert 0 < timing.low <= timing.ratio <= timing.high
    assert [length for length, _ in timing.growth] == [12, 25, 50]
    assert (timing.peak_megabytes > 1, timing.exponent in (None, 2, 3)) == (True, True)  # Dice is too short to show n.


@pytest.mark.parametrize(("nanoseconds", "ratio", "word"), [(6_000_000, 3, "slower"), (500_000, 0.25, "faster")])
@pytest.mark.sampled
def test_the_ratio_is_the_submissions_time_over_the_baselines(judge, problem, nanoseconds, ratio, word):
    write(problem, {"solution/Dice.py": steady(2_000_000)})
    report = judge("python", steady(nanoseconds), problem=problem, bench=True)
    timing = report.benchmark
    assert (timing.ratio, timing.seconds_per_call, timing.baseline_seconds_per_call) == pytest.approx(
        (ratio, nanoseconds / 1e9, 0.002)
    )
    assert f"): {word}" in report_text(report)


# This clock stands still, except in `work`. Its step is far longer than a real call, or it would pass for a forgery.
WORK_CLOCK = """
import sys
clock = [0]
if __name__ == "submission":
    sys.modules["__main__"].perf_counter_ns = sys.modules["__main__"].process_time_ns = lambda: clock[0]
def work(*args):
    clock[0] += 1_000_000
    yield from play(*args)
play, Dice.getScores = Dice.getScores, {}
"""


def test_the_body_of_a_generator_is_timed(judge, problem):
    write(problem, {"solution/Dice.py": RIGHT + WORK_CLOCK.format("lambda *args: list(work(*args))")})
    report = judge("python", RIGHT + WORK_CLOCK.format("work"), problem=problem, bench=True)
    assert (report.benchmark.ratio, report.benchmark.seconds_per_call) == pytest.approx((1, 1e-3))


@pytest.mark.parametrize("rounds", [2, 7, 12])
def test_going_first_counts_against_neither_side(rounds):
    turns = []

    class Side:
        def time(self, batch):
            turns.append(self)
            return Time(inside=1.1 if len(turns) % 2 else 1.0, outside=2)

    assert sample_of(Pair(Side(), Side()), Plan([], [[]] * rounds)).log_ratio == pytest.approx(0)


@pytest.mark.parametrize("language", ["csharp", "mono"], indirect=True)
@pytest.mark.parametrize(("old", "new"), [("class", "struct"), ("public int[]", "public static int[]")])
def test_each_form_of_c_sharp_is_timed(judge, language, old, new):
    report = judge(language, baseline(language).replace(old, new), bench=True)
    assert report.benchmark and report.benchmark.warm, report.notes


@pytest.mark.slow
def test_the_kept_build_of_a_baseline_follows_its_source(judge, problem):
    assert [judge("java", baseline("java"), problem=problem, bench=True).notes for _ in range(2)] == [[], []]
    write(problem, {"solution/Dice.java": solution("java", "dieRolls[0] = 7 - dieRolls[0];")})
    report = judge("java", baseline("java"), problem=problem, bench=True)
    assert ("Not benchmarked: the baseline did" in report.notes[0], report.fails_when_timed) == (True, False)


def test_no_input_is_repeated_within_a_process(judge):
    first = "key = (iNumberOfPlayers, *dieRolls)\nassert key not in self.seen\nself.seen.add(key)"
    assert judge("python", solution("python", first, "seen = set()"), bench=True).benchmark.warm


def test_a_solution_that_keeps_state_is_timed_cold(judge):
    source = solution("python", "self.calls.append(1)\nif self.calls[1:]: return []", "calls = []")
    assert judge("python", source, bench=True).benchmark.warm is False


def test_a_solution_for_tuples_is_timed(judge):
    assert judge("python", solution("python", "hash(dieRolls)"), bench=True).benchmark.warm


@pytest.mark.slow
def test_wrong_answers_while_timed_get_no_benchmark_and_keep_the_verdict(judge):
    first = "if any(f.frame.f_locals.get('op') == 'B' for f in inspect.stack(0)): return []"
    report = judge("python", solution("python", first, top="import inspect"), bench=True)
    assert (report.verdict, report.benchmark) == ("AC", None)
    assert "Not benchmarked" in report.notes[0]
    assert (too_slow(report, None), "fails when it is timed" in too_slow(report, 100)) == (None, True)


# Each makes the driver report next to no time.
FORGERIES = {
    "python": ("sum(range(20_000))", "import itertools, sys\nsys.modules['__main__'].perf_counter_ns = itertools.count().__next__"),
    "javascript": (
        "for (const end = performance.now() + 0.2; performance.now() < end;);",
        'const from = Buffer.from; Buffer.from = (data) => from(data.replace?.(/ T \\d+/, " T 9") ?? data);',
    ),
}  # fmt: skip


@pytest.mark.parametrize("language", FORGERIES, indirect=True)
@pytest.mark.slow
def test_a_forged_clock_is_not_believed(judge, tiny, language, monkeypatch):
    monkeypatch.setattr("dice_judge.judging.benchmark.comparing._PAIRS_IF_IN_DOUBT", 8)
    slowing, forgery = FORGERIES[language]
    report = judge(language, solution(language, slowing, top=forgery), problem=tiny, bench=True)
    assert (report.verdict, report.benchmark.outside_clock) == ("AC", True), report.notes
    assert too_slow(report, 2) and "timed from outside" in report_text(report)


@pytest.mark.parametrize(
    ("claimed", "low", "outside", "held"),
    [(1, 0.9, 3, (1, 0.9)), (1, 0.001, 3, (1, 0.4)), (0.01, 0.009, 3, (1, 0.6)), (1, 0.9, 12, (10, 9.6))],
    ids=["honest", "forged noise", "forged, as quick", "forged, slower"],
)
def test_a_claim_is_held_against_the_quickest_of_the_outside_times(claimed, low, outside, held):
    """The baseline's calls take 1, and passing them 2 more. One pair in two is disturbed."""
    samples = [Sample(0, 0, 0, [(Time(claimed, outside + noise), Time(1, 3 + 2 * noise))]) for noise in (9, 0)]
    timing = held_against_outside_clock(
        Benchmark(claimed, low, 1.1, "python", 1, 1, 10, 2, True, []), samples, "python"
    )
    assert (timing.ratio, timing.low) == pytest.approx(held)


@pytest.mark.parametrize("count", [6, 9, 17, 100])
def test_the_interval_holds_the_truth_19_times_in_20(count):
    rng = random.Random(0)
    intervals = [ratio_interval([rng.gauss(math.log(2), 0.1) for _ in range(count)]) for _ in range(1000)]
    assert 940 <= sum(low <= 2 <= high for _, low, high in intervals) <= 985


def test_a_few_disturbed_pairs_hardly_move_the_interval():
    ratios = [0.1, 0.5, 2.9, 2.95, 3, 3, 3, 3, 3.05, 3.1, 9, 40]
    assert ratio_interval(list(map(math.log, ratios))) == pytest.approx((3, 2.9, 3.1), abs=0.01)


@pytest.mark.parametrize(
    ("ratio", "spread", "seconds"),
    [(1, 0.01, 10), (1, 0.1, 20), (7, 0.1, 10), (7, 0.5, 20)],
    ids=["narrow", "wide", "narrow for its ratio", "wide even for its ratio"],
)
@pytest.mark.sampled
def test_a_wide_interval_gets_overtime(judge, tiny, monkeypatch, ratio, spread, seconds):
    """On the clock here, each sample takes a second."""
    samples = []

    def sample(pair, plan):
        log_ratio = math.log(ratio) + spread * (-1) ** len(samples)
        samples.append(Sample(log_ratio, 1, 1, [(Time(1, 1), Time(1, 1))]))
        return samples[-1]

    monkeypatch.setattr("dice_judge.BENCH_SECONDS", 10)
    monkeypatch.setattr("dice_judge.judging.benchmark.comparing._OVERTIME", 2)
    monkeypatch.setattr("dice_judge.judging.benchmark.comparing.sample_of", sample)
    monkeypatch.setattr("dice_judge.judging.benchmark.comparing.time", SimpleNamespace(monotonic=lambda: len(samples)))
    assert seconds - 2 <= judge("python", RIGHT, problem=tiny, bench=True).benchmark.pairs <= seconds


@pytest.mark.parametrize(
    ("low", "high", "words", "fails"),
    [
        (0.9, 1.1, "no clear difference", False),
        (1.9, 3, "slower", False),
        (2.1, 3, "slower", True),
        (0.1, 0.9, "faster", False),
    ],
)
def test_wording_and_max_ratio_follow_the_whole_interval(low, high, words, fails):
    timing = Benchmark((low + high) / 2, low, high, "python", 1e-6, 1e-6, 10, 6, True, [])
    report = Report("a.py", "python", Verdict.AC, "", 100, 0, "full", benchmark=timing)
    assert (words in report_text(report), bool(too_slow(report, 2))) == (True, fails)


def test_max_ratio_changes_the_exit_status_but_not_the_verdict(tmp_path, quick):
    write(tmp_path, {"a.py": RIGHT})
    options = ("--problem", quick, "--bench-seconds", 0.01, "--json", "r.json", "--max-ratio", 1e-12)
    assert cli("run", "a.py", *options, cwd=tmp_path).returncode == 1
    assert json.loads((tmp_path / "r.json").read_text())["verdict"] == "AC"


def test_an_honest_clock_is_believed_on_inputs_of_very_unequal_cost():
    rounds = [(Time(ratio, ratio + 1), Time(1, 2)) for ratio in (2, 400)]
    ratio = math.exp(over_both_orders([math.log(own.inside) for own, _ in rounds]))
    timing = Benchmark(ratio, ratio, ratio, "python", 1, 1, 10, 2, True, [])
    assert held_against_outside_clock(timing, [Sample(0, 0, 0, rounds)], "python") == timing
