"""Which cases are timed, each test file's figures, --against, and growth. No test here rests on a real clock's figure."""

import json
import re

import pytest

import dice_judge
from dice_judge.grades import ClassResult, Grade, Student
from dice_judge.judging.audit_files import JuryResult, _check_margin
from dice_judge.judging.benchmark.exponents import FixedCost, Point, exponent_of, extrapolated, grows_faster
from dice_judge.judging.benchmark.ladders import ladder_for
from dice_judge.model import Benchmark, JudgeError, Verdict, report_from_json
from dice_judge.problem.loading import load_problem
from dice_judge.problem.signatures.sizes import size_in
from dice_judge.reports.lines import report_text
from dice_judge.reports.page import class_page
from support import baseline, need_language, problem_in, quick_cli, report_of, solution, write

SUM = "print(sum(map(int, input().split())))"
NUMBERS = "params: [{name: a, type: 'int[]', length: [1, 800], range: [0, 9]}]\nreturns: int\ngenerated: 8\n"
EXAMPLES = {"examples": [{"args": {"a": [1, 2]}}]}


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr("dice_judge.BENCH_SECONDS", 0.01)
    monkeypatch.setattr("dice_judge.judging.benchmark.comparing._FEWEST_PAIRS", 2)


def costing(microseconds, first="pass", answer="sum(a)"):
    """A function whose calls take so long by the driver's clocks, on top of 5 ms that dwarf the real time."""
    return f"""import sys, time
clock = [0]
if __name__ == "submission":
    vars(sys.modules["__main__"]).update(perf_counter_ns=lambda: clock[0], process_time_ns=lambda: clock[0])
def f(a: list[int]) -> int:
    n = len(a)
    {first}
    clock[0] += int(1000 * (5000 + {microseconds}))
    return {answer}
"""


def sums(folder, lengths):
    files = {f"{name}.in": "1 " * length + "\n" for name, length in lengths.items()}
    return write(folder, files | {f"{name}.ans": f"{length}\n" for name, length in lengths.items()})


def points(cost, sizes=tuple(2**power for power in range(2, 14))):
    return [Point(size, cost(size) * 1e-9) for size in sizes]


# The ratio


def test_the_largest_case_is_timed_and_weighs_as_its_time_does(judge, tmp_path):
    spec = NUMBERS.replace("800", "5000").replace("generated: 8", "generated: 0")
    cases = [{"args": {"a": [1] * length}} for length in (*range(1, 40), 5000)]
    folder = problem_in(tmp_path / "p", spec, costing("100 * n"), {"all": cases})
    timing = judge("f.py", costing("100 * n * (23 if n == 5000 else 1)"), problem=folder, bench=True).benchmark
    assert 17 < timing.ratio < 23
    assert timing.timed.startswith("its slowest and largest cases: all39")


def test_the_peak_memory_is_that_of_any_case(judge, tmp_path):
    folder = problem_in(tmp_path / "p", NUMBERS, "def f(a): return sum(a)", EXAMPLES)
    greedy = "def f(a):\n    if a == [1, 2]: ballast = b'x' * 2**27\n    return sum(a)"
    assert judge("f.py", greedy, problem=folder, bench=True).benchmark.peak_megabytes > 128


@pytest.mark.slow
def test_a_package_is_timed_on_its_largest_hidden_case_and_shows_none(judge, tmp_path):
    sums(tmp_path / "p/data", {"sample/1": 1, **{f"secret/tiny{size}": size for size in range(2, 20)}})
    sums(tmp_path / "p/data", {"secret/huge": 4321})
    folder = write(tmp_path / "p", {".timelimit": "2", "submissions/accepted/a.py": SUM})
    sleepy = "import time\nnumbers = input().split()\ntime.sleep(0.4 * (len(numbers) > 99))\nprint(len(numbers))"
    report = judge("a.py", sleepy, problem=folder, bench=True)
    assert report.benchmark.seconds_per_call >= 0.4 / 12 and "hidden case" in report.benchmark.timed
    assert [result.id for result in report.case_results] == ["sample/1"]
    assert report.hidden_peak.megabytes > 1 and "hidden, at most" in report_text(report)
    assert all(size == 3 for size, _ in report.benchmark.growth)
    assert not re.search("huge|tiny", report_text(report) + json.dumps(report.to_json()))


def test_where_start_up_is_most_of_the_time_neither_is_called_faster(judge, tmp_path, monkeypatch):
    monkeypatch.setattr("dice_judge.judging.benchmark.comparing.start_up_seconds", lambda program: 9)
    against = write(tmp_path, {"old.py": SUM}) / "old.py"
    report = judge("a.py", SUM, problem=sums(tmp_path / "t", {"1": 1}), against=against, bench=True)
    assert (report.benchmark.mostly_start_up, report.benchmark.exponent) == (True, None)
    assert re.search(r"the time of old.py \(.*\): start-up is most of the time", report_text(report))


# Test files


def test_each_test_file_has_its_verdict_time_and_memory(judge, tmp_path):
    folder = sums(tmp_path / "t", {"a": 1, "b": 2, "c": 3, "d": 4, "e": 5, "f": 6})
    source = """import time
n = len(input().split())
ballast = b"x" * (2**26 if n == 2 else 0)
while n in (4, 5) and time.process_time() < 5: pass
print(n + (n == 3))"""
    report = judge("a.py", source, problem=folder, time_limit=0.3)
    rows = report.to_json()["case_results"]
    assert [row["verdict"] for row in rows] == ["AC", "AC", "WA", "TLE", "TLE", None]
    assert set(rows[0]) == {"id", "group", "verdict", "seconds", "megabytes"}
    assert rows[0]["megabytes"] < 64 < rows[1]["megabytes"] and rows[3]["seconds"] >= 0.28
    assert report_from_json(json.loads(json.dumps(report.to_json()))) == report
    table = report_text(report).partition("limit 0.3 s")[2]
    assert re.search(r"\n  d +TLE +0\.\d{3} s +█{15}", table)


def test_of_many_test_files_the_slowest_come_first(tmp_path):
    sums(tmp_path / "t", {f"case{size}": size for size in range(1, 13)})
    write(
        tmp_path,
        {"a.py": "import time\nn = len(input().split())\nwhile n == 7 and time.process_time() < 0.3: pass\nprint(n)"},
    )
    output = quick_cli("run", "a.py", "--problem", "t", cwd=tmp_path).stdout
    assert re.findall(r"case\d+", output)[0] == "case7"
    assert "and 4 quicker cases" in output


# --against


def test_against_answers_an_input_and_leaves_the_folder_alone(tmp_path):
    write(sums(tmp_path / "t", {"1": 2}), {"big.in": "7 " * 50})
    write(tmp_path, {"old.py": SUM, "a.py": SUM, "b.py": "print(len(input().split()))"})

    def run(*args):
        return quick_cli("run", *args, "--problem", "t", "--no-bench", cwd=tmp_path)

    assert "big.in: it has no big.ans or big.out beside it; `run --against FILE`" in run("a.py").stderr
    right, wrong = run("a.py", "--against", "old.py"), run("b.py", "--against", "old.py")
    assert (right.returncode, "2/2 cases" in right.stdout) == (0, True)
    assert (wrong.returncode, "expected 350   printed 50" in wrong.stdout) == (1, True)
    assert "old.py gave the answers that had no file: big." in wrong.stdout
    assert sorted(path.name for path in (tmp_path / "t").iterdir()) == ["1.ans", "1.in", "big.in"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("print(0)", "must be accepted itself, but gets WA on the case 1"),
        ("numbers = input().split()\nassert len(numbers) < 9\nprint(2)", "old.py:2: .* failed on the case big: AssertionError"),
        ("print(", "old.py:1: the solution of --against failed to compile"),
        (None, "old.py: "),
    ],
)  # fmt: skip
@pytest.mark.sampled
def test_a_faulty_solution_of_against_is_an_error_and_no_verdict(judge, tmp_path, source, words):
    folder = write(sums(tmp_path / "t", {"1": 2}), {"big.in": "7 " * 50})
    write(tmp_path, {"old.py": source} if source else {})
    with pytest.raises(JudgeError, match=words):
        judge("a.py", SUM, problem=folder, against=tmp_path / "old.py")


@pytest.mark.parametrize("language", ["java", "cpp"], indirect=True)
def test_against_compares_two_languages(judge, tiny, tmp_path, language):
    against = write(tmp_path / "own", {"old.py": solution("python", "hash(dieRolls)")}) / "old.py"
    timing = judge(language, baseline(language), problem=tiny, against=against, bench=True).benchmark
    assert (timing.against, timing.baseline, timing.whole_programs) == ("old.py", "python", False)


@pytest.mark.slow
def test_a_function_is_timed_as_a_whole_program_against_one(judge, tmp_path):
    folder = problem_in(tmp_path / "p", NUMBERS, "def f(a): return sum(a)", EXAMPLES)
    need_language("c")
    program = '#include <stdio.h>\nint main() { int n, x, s = 0; scanf("%d", &n); while (n--) scanf("%d", &x), s += x; printf("%d", s); }'
    against = write(tmp_path / "own", {"old.c": program}) / "old.c"
    report = judge("f.py", "def f(a): return sum(a)", problem=folder, against=against, bench=True)
    assert (report.program, report.benchmark.whole_programs) == (False, True), report.notes


# Growth


@pytest.mark.parametrize(
    ("cost", "exponent"),
    [
        (lambda n: 300 + 9 * n, 1),
        (lambda n: n * n.bit_length(), 1),
        (lambda n: 5000 + 40 * n + n**2, 2),
        (lambda n: n**3, 3),
        (lambda n: 200, 0),
        (lambda n: 20_000, None),  # So large a fixed cost could hide a loop.
        (lambda n: n**1.5, None),
        (lambda n: 4000 * n + n**2, None),
        (lambda n: n * (2 if n > 2000 else 1), 1),  # The input outgrows a cache.
        (lambda n: n * (2 if n > 8000 else 1), None),
        (lambda n: n**2 * (6500 + n), None),
        (lambda n: 1.01**n, None),
    ],
)
def test_only_a_clear_power_is_named(cost, exponent):
    assert exponent_of(points(cost), FixedCost(margin=0.2)) == exponent


def test_sizes_that_are_few_near_or_small_show_nothing():
    for sizes in ([4000], [2000, 4000], [3000, 3500, 4000], [12, 25, 50]):
        assert exponent_of(points(lambda n: n, sizes), FixedCost()) is None


def test_a_programs_start_up_is_taken_out():
    times = points(lambda n: 1e7 + n**2, [2000, 4000, 8000, 16000])
    start_up = FixedCost(0.01, margin=0.2)
    assert exponent_of(times, start_up) == 2
    assert extrapolated(times, start_up, 2, 160_000) == pytest.approx(25.61)
    assert exponent_of(points(lambda n: 1e7 + n), start_up) is None


def test_an_exponential_grows_faster_though_it_has_no_power():
    level, fixed = points(lambda n: 900, [4, 8, 16, 32]), FixedCost()
    assert grows_faster(points(lambda n: 1.6**n, [4, 8, 16, 32]), fixed, level, fixed)
    assert not grows_faster(points(lambda n: n, [4, 8, 16, 32]), fixed, level, fixed)


def test_growth_is_named_and_drawn(judge, tmp_path):
    folder = problem_in(tmp_path / "p", NUMBERS, costing("500 * n"), EXAMPLES)
    report = judge("f.py", costing("50 * n * n"), problem=folder, bench=True)
    timing = report.to_json()["benchmark"]
    assert (timing["exponent"], timing["baseline_exponent"], timing["grows_faster"]) == (2, 1, True)
    assert [size for size, _ in timing["growth"]][-3:] == [200, 400, 800]
    text = report_text(report)
    assert "Its time grows about as n², where the baseline grows as n." in text
    assert re.search(r"800 +32 s █{22} +405 ms\n  n is the length of a\.", text)


@pytest.mark.slow
def test_a_homework_is_timed_on_longer_inputs_than_its_cases(judge, tmp_path):
    spec = "params: [{name: a, type: 'list[int]'}]\nreturns: int\ngrow: true\ngenerated: 20\n"
    folder = problem_in(tmp_path / "p", spec, costing("n * 15"), {"examples": [{"args": {"a": [3, 1, 4]}}]})
    timing = judge("f.py", costing("n * n / 40"), problem=folder, bench=True).benchmark
    assert (timing.exponent, timing.baseline_exponent, timing.growth[-1][0]) == (2, 1, 2048)


@pytest.mark.parametrize(
    ("params", "args", "words", "half"),
    [
        ("{name: a, type: 'int[]'}, {name: k, type: int, range: [1, len(a)]}", ([*range(40)], 30), "length of a", ([*range(0, 40, 2)], 20)),
        ("{name: p, type: String}, {name: text, type: String}", ("ab", "x" * 40), "length of text", ("ab", "x" * 20)),
        ("{name: n, type: int, range: [1, 9]}, {name: a, type: 'int[]', length: n}", (8, [1] * 8), "length of a", (4, [1] * 4)),
        ("{name: grid, type: 'String[]'}", (["abcd"] * 4,), "length of grid", (["ab"] * 2,)),
        ("{name: words, type: 'String[]'}", (["ab"] * 8,), "length of words", (["ab"] * 4,)),
        ("{name: base, type: int}, {name: n, type: int}", (10, 900), "value of n", (10, 450)),
    ],
)  # fmt: skip
def test_what_makes_up_the_size_is_halved(tmp_path, params, args, words, half):
    folder = problem_in(tmp_path, f"params: [{params}]\nreturns: int\n", cases={"examples": []})
    size = size_in(load_problem(folder).signature, args)
    assert (size.words, size.scaled(args, 0.5)) == (f"the {words}", half)


def test_test_files_give_their_own_sizes_and_the_slowest_stands_for_each(tmp_path):
    problem = load_problem(sums(tmp_path, {"a": 5, "b": 100, "c": 110, "d": 400, "e": 1000}))
    cases = problem.suite.cases
    ladder = ladder_for(problem, [], cases, {cases[1].request: 0.5})
    assert [(rung.size, rung.cases[0].id) for rung in ladder.rungs] == [(11, "a"), (201, "b"), (801, "d"), (2001, "e")]


@pytest.mark.parametrize("hidden", ["false", "true"])
@pytest.mark.sampled
def test_a_time_out_says_how_far_off_it_is_and_leaves_out_the_steps(judge, tmp_path, hidden):
    spec = NUMBERS.replace(
        "generated: 8", f"generated: 0\nlimits: {{seconds: 0.3}}\ngroups: {{large: {{weight: 1, hidden: {hidden}}}}}"
    )
    folder = problem_in(tmp_path / "p", spec, "def f(a): return sum(a)", {"large": [{"args": {"a": [1] * 800}}]})
    source = costing("0", "clock[0] += 100 * n**3 - 4_999_000\n    while n > 700 and time.process_time() < 5: pass")
    report = judge("f.py", source, problem=folder)
    assert (report.verdict, report.growth.exponent, report.steps) == ("TLE", 3, [])
    assert "about as n³. At that rate, the failed case would take about 51 s." in report_text(report)
    assert bool(report.growth.times) == (hidden == "false")


def test_an_endless_loop_gets_no_forecast(judge, tmp_path):
    spec = NUMBERS.replace("generated: 8", "generated: 0\nlimits: {seconds: 0.2}")
    folder = problem_in(tmp_path / "p", spec, "def f(a): return sum(a)", {"large": [{"args": {"a": [1] * 800}}]})
    source = costing("0", "clock[0] += n**2 - 4_999_000\n    while n > 700 and time.process_time() < 5: pass")
    report = judge("f.py", source, problem=folder)
    assert (report.verdict, report.growth) == ("TLE", None)


def test_the_class_page_draws_growth_and_lists_those_who_grow_faster():
    def grade(name, exponent):
        times = [[[size, size**power * 1e-6] for size in (100, 200, 400)] for power in (exponent, 1)]
        growth = {"baseline_growth": times[1], "exponent": exponent, "baseline_exponent": 1, "size": "<b>"}
        timing = Benchmark(2, 1, 3, "python", 1, 1, 9, 6, True, times[0], grows_faster=exponent > 1, **growth)
        return Grade(Student(name), report_of(benchmark=timing))

    page = class_page(ClassResult("p", [grade("ann", 1), grade("bob", 2)]))
    assert re.findall(r'data-growth="(.*)"', page) == ["as n&#10;", "faster than the baseline&#10;as n²&#10;"]
    assert '<option value="faster than the baseline">' in page and "n is &lt;b&gt;" in page
    assert '<polyline points="70.0,69.5 235.0,42.2 400.0,15.0"/>' in page


@pytest.mark.parametrize(
    ("right", "slow", "warned"),
    [(0.9, 3.1, []), (1.1, 3.1, ["right takes 1.100 s"]), (0.9, 2.9, ["slow takes 2.900 s"])],
)
def test_check_warns_of_a_submission_near_the_time_limit(right, slow, warned):
    results = [JuryResult("right", Verdict.AC, None, right, True), JuryResult("slow", Verdict.TLE, None, slow)]
    (check,) = _check_margin(results, limit=2)
    assert [warning.partition(",")[0] for warning in check.warnings] == warned


def test_the_api_times_against_a_file_of_ones_own(tmp_path):
    folder = problem_in(tmp_path / "p", NUMBERS, "def f(a): return sum(a)", EXAMPLES)
    write(tmp_path, {"a.py": costing(10_000), "b.py": costing(0)})
    report = dice_judge.judge(tmp_path / "a.py", problem=folder, against=tmp_path / "b.py", bench=True)
    assert (report.benchmark.ratio, report.benchmark.against) == (pytest.approx(3), "b.py")
