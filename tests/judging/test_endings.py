"""Every run ends soon, with a grade. The programs that misbehave stop by themselves."""

import os
import re

import pytest

from support import RIGHT, WRONG, baseline, cli, edit, grade, problem_in, results, solution, write


def burning(seconds):
    return f"import time; end = time.process_time() + {seconds}; any(iter(lambda: time.process_time() > end, True))"


@pytest.mark.slow
def test_a_slow_legal_file_is_graded_on_the_cases_that_there_was_time_for(problem, tmp_path):
    """The case files alone use up its time."""
    edit(problem / "problem.yaml", "megabytes: 64", "megabytes: 64, total_seconds: 1")
    wrong = WRONG.replace("        scores = [0]", f"        {burning(0.012)}\n        scores = [0]")
    write(tmp_path, {"class/lee.py": solution("python", burning(0.012)), "class/kim.py": wrong})
    result = grade(tmp_path, problem)
    assert result.returncode == 0
    assert re.search(r"Judged on fewer generated cases.*\s+kim,?\s+lee\n", result.stdout), result.stdout
    lee, kim = (results(tmp_path / "out")[name] for name in ("lee", "kim"))
    assert (lee["verdict"], lee["score"], lee["cases"]) == ("AC", 100, {"passed": 101, "total": 101})
    assert "more than 1 s (limits.total_seconds)" in lee["notes"][0] and "5 of the 120 generated" in lee["notes"][0]
    assert (kim["verdict"], kim["cases"]["total"], kim["mistake"]) == ("WA", 101, "multiplier_too_high")


@pytest.mark.parametrize(
    ("first", "played"),
    [("import time; time.sleep(0.012)", 201), ("import time; time.sleep(0.18)", 24)],
    ids=["the wall clock does not count", "long sleep does"],
)
@pytest.mark.slow
def test_only_its_own_time_shortens_a_run(judge, tmp_path, first, played):
    spec = "params: [{name: n, type: int, range: [1, 200]}]\nreturns: int\nlimits: {total_seconds: 1}"
    problem = problem_in(tmp_path / "p", spec, "def f(n): return n", {"a": [{"args": {"n": 1}}]})
    assert judge("a.py", f"def f(n):\n  {first}\n  return n", problem=problem).cases["passed"] == played


def test_a_python_file_that_waits_while_it_loads_is_not_loaded_for_each_case(judge):
    counted = "import sys, time; time.sleep(0.1); sys.loads = getattr(sys, 'loads', 0) + 1\n"
    report = judge("python", counted + solution("python", "time.sleep(20 * (sys.loads > 2))"))
    assert (report.verdict, report.notes) == ("AC", [])


@pytest.mark.parametrize(
    ("language", "value"),
    [
        ("python", "(0 for _ in range(10**8))"),
        ("python", "[0] * 500_001"),
        ("python", "[0] * 20_000"),
        ("java", "new int[500001]"),
        ("cpp", "vector<int>(500001)"),
        ("csharp", "new int[500001]"),
        ("javascript", "new Array(500001)"),
    ],
)
@pytest.mark.usefixtures("briefly")
@pytest.mark.sampled
def test_a_huge_result_is_wrong_and_ends_the_run_after_eight_cases(judge, language, value):
    report = judge(language, baseline(language).replace("return scores", f"return {value}"))
    assert (report.verdict, "far longer than the answer" in report.message) == ("WA", True), report.message
    assert f"{report.cases['total'] - 8} cases were not run" in report.notes[0]


@pytest.mark.parametrize(("depth", "verdict"), [(50, "AC"), (51, "OLE"), (3000, "OLE")])
@pytest.mark.slow
def test_folders_may_be_nested_fifty_deep(judge, depth, verdict):
    nest = f"[(os.mkdir('d'), os.chdir('d')) for _ in range({depth})]; time.sleep(1)"
    first = f"if tuple(dieRolls) == (3, 4, 4, 4, 4, 6, 6, 2, 1, 5, 5): {nest}"
    assert judge("python", solution("python", first, top="import os, time")).verdict == verdict


@pytest.mark.parametrize(
    ("pipe", "arguments"),
    [
        ("p.py", "run p.py"),
        ("p.zip", "run p.zip"),
        ("p.zip", "grade p.zip --out out"),
        ("p.py", "grade p.py --out out"),
        ("p", "run class --cases p"),
        ("p", "grade class --out out --policy p"),
        ("out/grades.csv", "grade class --out out"),
        ("out/.written.json", "grade class --out out"),
    ],
)
@pytest.mark.sampled
def test_a_pipe_is_refused_and_never_waited_for(tmp_path, quick, pipe, arguments):
    write(tmp_path, {"class/a.py": RIGHT, "out/notes.txt": ""})
    os.mkfifo(tmp_path / pipe)
    result = cli(*arguments.split(), "--problem", quick, cwd=tmp_path)
    assert (result.returncode, f"{pipe}: not a regular file" in result.stderr) == (2, True), result.stderr


def test_the_report_on_a_long_input_fits_a_screen_and_names_the_first_difference(tmp_path):
    spec = "{format: 1, class: A, method: f, returns: 'int[]', generated: 1, params: [{name: a, type: 'int[]', length: [20000, 20000], range: [7, 7]}]}"
    files = {"problem.yaml": spec, "cases/a.yaml": f"cases: [{{id: a, args: {{a: {[7] * 20_000}}}}}]"}
    files["solution/A.py"] = "class A:\n def f(self, a): return a"
    files["solution/hooks.py"] = "def trace(a): raise NotImplementedError('the input is too long for a walkthrough')"
    files["a.py"] = "class A:\n def f(self, a): return a[:-1] + [0]"
    output = cli("run", "a.py", "--problem", ".", cwd=write(tmp_path, files)).stdout
    assert "at index 19,999: [0] instead of [7]" in output and "NotImplementedError" not in output
    assert sum(len(line) // 80 + 1 for line in output.splitlines()) <= 24
