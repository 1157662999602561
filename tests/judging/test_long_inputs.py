"""The longest inputs get the right verdict in each language, and long ones are drawn and kept sparingly."""

from random import Random

import pytest

from dice_judge.judging import play
from dice_judge.model import JudgeError
from dice_judge.problem.loading import load_problem
from dice_judge.problem.signatures import wire
from dice_judge.problem.types import DOUBLE, LONG, Array
from support import judged_file, problem_in

SUMS = """
params:
  - {name: a, type: "int[]", length: [1, 1000000], range: [-1000000000, 1000000000]}
  - {name: b, type: "int[]", length: [len(a), len(a)], range: [-1000000000, 1000000000]}
returns: "long[]"
generated: 1
"""
LOOP = "for (int i = 0; i < n; i++) sums[i + 1] = sums[i] + a[i] + b[i]; return sums;"
RIGHT = {
    "a.py": "def f(a, b):\n sums = [0]\n for x, y in zip(a, b): sums.append(sums[-1] + x + y)\n return sums\n",
    "a.java": f"class A {{ static long[] f(int[] a, int[] b) {{ int n = a.length; long[] sums = new long[n + 1]; {LOOP} }} }}",
    "a.cs": f"class A {{ static long[] f(int[] a, int[] b) {{ int n = a.Length; var sums = new long[n + 1]; {LOOP} }} }}",
    "a.js": f"function f(a, b) {{ const n = a.length, sums = [0]; {LOOP.replace('int', 'let')} }}",
    "a.cpp": "#include <vector>\nusing namespace std;\nvector<long long> f(vector<int> a, vector<int> b) {"
    f" int n = a.size(); vector<long long> sums(n + 1); {LOOP} }}",
    "whole.py": "input()\na = list(map(int, input().split()))\ninput()\ntotal = 0\nprint(0, end='')\n"
    "for x, y in zip(a, input().split()): print('', total := total + x + int(y), end='')\n",
    "a.c": """#include <stdio.h>
        int a[1000000];
        int main() {
            int n, b;
            long long sum = 0;
            scanf("%d", &n);
            for (int i = 0; i < n; i++) scanf("%d", a + i);
            scanf("%d", &n);
            printf("0");
            for (int i = 0; i < n; i++) scanf("%d", &b), printf(" %lld", sum += (long long)a[i] + b);
        }""",
}


@pytest.fixture(scope="module")
def sums(tmp_path_factory):
    cases = {"short": [{"args": {"a": [1], "b": [2]}}]}
    return problem_in(tmp_path_factory.mktemp("sums") / "p", SUMS + "fresh_state: true", RIGHT["a.py"], cases)


@pytest.mark.slow
@pytest.mark.parametrize("name", RIGHT)
def test_two_arrays_of_a_million_leave_the_submission_its_limits(sums, name):
    report = judged_file(sums, name, RIGHT[name], program=name == "whole.py", time_limit=10)
    assert (report.verdict, report.cases["passed"]) == ("AC", 2)


@pytest.mark.slow
def test_one_wrong_element_in_a_million_is_found(sums):
    report = judged_file(sums, "a.py", RIGHT["a.py"].replace("+ y)", "+ y + (len(sums) == 10**6))"))
    assert (report.verdict, "at index 1,000,000" in report.message) == ("WA", True)


def problem_of(folder, longest):
    spec = f"params: [{{name: a, type: 'int[]', length: [1, {longest}], range: [0, 9]}}]\nreturns: 'int[]'"
    return problem_in(folder / "p", spec, "def f(a): return a[::-1]", {"short": [{"args": {"a": [1]}}]})


def test_a_longer_array_is_refused(tmp_path):
    with pytest.raises(JudgeError, match="1000000|1,000,000"):
        load_problem(problem_of(tmp_path, 1_000_001))


@pytest.mark.parametrize(("longest", "count"), [(10_000, 3000), (200_000, 150), (1_000_000, 30)])
def test_long_inputs_get_fewer_cases_by_default(tmp_path, longest, count):
    assert load_problem(problem_of(tmp_path, longest)).spec.groups["generated"].generated == count


@pytest.mark.parametrize("bounds", [(0, 1), (-1000, 1000), (1, 10**18), (-(2**63), 2**63 - 1)])
def test_numbers_that_are_drawn_in_bulk_reach_their_bounds_and_all_magnitudes(bounds):
    low, high = bounds
    numbers = LONG.between(low, high).generate_many(Random(0), 5000)
    assert (len(numbers), min(numbers), max(numbers)) == (5000, low, high)
    assert len({abs(number).bit_length() for number in numbers}) > 0.6 * high.bit_length()


def test_arrays_of_doubles_keep_their_bits_on_the_wire():
    values = [0.1, -0.0, 1e308, float("inf")]
    assert repr(wire.decode([Array(DOUBLE)], wire.encode([Array(DOUBLE)], [values]))) == repr([values])
    with pytest.raises(ValueError, match="malformed"):
        wire.decode([Array(DOUBLE)], b"2 0")


def test_long_wrong_answers_are_dropped_beyond_a_budget_but_still_fail(tmp_path, monkeypatch):
    monkeypatch.setattr(play, "_MOST_BYTES_KEPT", 20_000)
    spec = "params: [{name: a, type: 'int[]', length: [3000, 3000], range: [0, 8]}]\nreturns: 'int[]'\ngenerated: 12"
    problem = problem_in(tmp_path / "p", spec, "def f(a): return a[::-1]", {"zeros": [{"args": {"a": [0] * 3000}}]})
    report = judged_file(problem, "a.py", "def f(a): return [x + 1 for x in a[::-1]]")
    assert (report.verdict, report.cases) == ("WA", {"passed": 0, "total": 13})
    assert report.relation["sentence"].startswith("In the first 4 cases with a wrong answer, each wrong number")


def test_what_is_no_whole_number_is_not_written_as_one():
    assert [wire.encode([LONG], [value]) for value in (2, 2.5, None)] == [b"2", b"2.5", b"None"]
