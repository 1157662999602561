"""The pytest plugin and `make bench`, in a project of the user's. No test here depends on a real clock."""

import json
import os
import subprocess
import sys

import pytest

from support import RIGHT, ROOT, WRONG, solution, steady, write

COMPARE = ("--benchmark-compare=saved.json", "--benchmark-compare-fail=median:25%")


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    output = result.stdout + result.stderr
    assert "Traceback" not in output and "INTERNALERROR" not in output, output
    return result.returncode, output


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


@pytest.fixture
def pytest_in(project, problem):
    def start(*args, timed=False):
        options = ["--benchmark-only"] if timed else ["-p", "no:benchmark"]
        return run(sys.executable, "-m", "pytest", f"--dice-problem={problem}", *options, *args, cwd=project)

    return start


def test_a_project_that_names_no_submission_is_unchanged(project):
    loaded = "import sys\ndef test(): assert [m for m in sys.modules if m.startswith('dice_judge.j')] == []"
    write(project, {"test_a.py": loaded})
    outputs = [run(sys.executable, "-m", "pytest", "-qq", *more, cwd=project) for more in ([], ["-p", "no:dice_judge"])]
    assert (outputs[0][0], outputs[0]) == (0, outputs[1])


@pytest.mark.slow
def test_each_named_submission_is_a_test_that_fails_with_its_explanation(project, pytest_in):
    write(project, {"a.py": RIGHT, "b b.py": WRONG, "test_other.py": "def test(): pass"})
    status, output = pytest_in("--dice-judge=a.py", "--dice-judge=b b.py", "--junitxml=r.xml")
    assert (status, "1 failed, 1 passed" in output, "FAILED dice-judge::b b.py" in output) == (1, True, True)
    assert "your multiplier is one too high" in (project / "r.xml").read_text()


def test_configured_submissions_join_the_tests_and_the_problem_is_loaded_once(project, pytest_in):
    counting = """
from dice_judge.judging import setup
loads, load = [], setup.load_problem
setup.load_problem = lambda *names: loads.append(1) or load(*names)
def pytest_terminal_summary(terminalreporter): terminalreporter.write_line(f"loads: {len(loads)}")
"""
    files = {"all/a.py": RIGHT, "all/b/Dice.py": RIGHT, "all/b/test_own.py": "assert 0", "conftest.py": counting}
    write(project, {**files, "test_a.py": "def test(): pass", "pytest.ini": "[pytest]\ndice_judge_submissions = all/*"})
    status, output = pytest_in()
    assert (status, "3 passed" in output, "loads: 1" in output) == (0, True, True), output
    assert "1 passed" in pytest_in("test_a.py")[1]


@pytest.mark.parametrize(
    ("setting", "args", "status", "words"),
    [
        ("", ["--dice-judge=gone.py"], 4, "gone.py: no such file"),
        ("dice_judge_submissions = gone/*.py", [], 4, "matches gone/*.py"),
        ("", ["--dice-judge=a.py", "--dice-problem=."], 1, "no problem.yaml here"),
    ],
)
@pytest.mark.sampled
def test_a_bad_call_fails_and_names_the_cause(project, pytest_in, setting, args, status, words):
    write(project, {"a.py": RIGHT, "pytest.ini": f"[pytest]\n{setting}"})
    found, output = pytest_in(*args)
    assert (found, words in output) == (status, True), output


@pytest.mark.parametrize("option", ["--benchmark-only", "--benchmark-skip", "--benchmark-disable", "-n2"])
@pytest.mark.sampled
def test_a_rejected_submission_fails_untimed_under_each_option(project, problem, option):
    write(project, {"a.py": solution("python", "raise ValueError('\\x1b[2J\\n::error::x')")})
    args = ("--dice-judge=a.py", f"--dice-problem={problem}", option)
    status, output = run(sys.executable, "-m", "pytest", *args, cwd=project)
    assert (status, "1 failed in" in output, "Name (time" in output, "\x1b" in output) == (1, True, False, False), (
        output
    )


@pytest.mark.slow
def test_the_rows_hold_the_sandboxs_times_and_a_comparison_follows_the_ratio(project, problem, pytest_in):
    def timed(name, own, baseline, *args):
        write(problem, {"solution/Dice.py": steady(baseline)})
        write(project, {name: steady(own)})
        return pytest_in(f"--dice-judge={name}", *args, timed=True)

    status, output = timed("a.py", 4_000_000, 2_000_000, "--benchmark-json=saved.json", "--benchmark-histogram=h")
    rows = json.loads((project / "saved.json").read_text())["benchmarks"]
    assert {row["name"]: row["stats"]["median"] for row in rows} == pytest.approx(
        {"a.py": 0.004, "baseline (python)": 0.002}
    )
    assert (status, "Name (time in ms)" in output, len(list(project.glob("h*.svg")))) == (0, True, 1), output

    status, output = timed("a.py", 8_000_000, 4_000_000, *COMPARE)
    assert (status, "multiplied by 2.00" in output) == (0, True), output
    status, output = timed("triple.py", 12_000_000, 2_000_000, *COMPARE)
    assert (status, "Performance has regressed" in output) == (1, True), output


@pytest.mark.slow
def test_a_check_against_a_run_that_lacks_the_submission_fails(project, pytest_in):
    write(project, {"a.py": RIGHT, "saved.json": '{"benchmarks": [], "machine_info": {}}'})
    status, output = pytest_in("--dice-judge=a.py", *COMPARE, timed=True)
    assert (status, "saved.json has no time for a.py" in output) == (1, True), output


@pytest.mark.parametrize("files", [{}, {"saved.json": '{"bench'}])
@pytest.mark.sampled
def test_a_check_against_a_missing_or_damaged_run_is_refused(project, pytest_in, files):
    write(project, {"a.py": RIGHT, **files})
    status, output = pytest_in("--dice-judge=a.py", *COMPARE, timed=True)
    assert (status, "saved.json" in output, "no readable saved run" in output) == (4, True, True), output


@pytest.mark.parametrize("option", ["--benchmark-skip", "--benchmark-disable", "-n2"])
@pytest.mark.sampled
def test_a_check_that_would_time_nothing_is_refused(project, option):
    write(project, {"a.py": RIGHT, "saved.json": '{"benchmarks": [], "machine_info": {}}'})
    status, output = run(sys.executable, "-m", "pytest", "--dice-judge=a.py", *COMPARE, option, cwd=project)
    assert (status, "needs times" in output) == (4, True), output


@pytest.mark.slow
def test_make_saves_and_compares_a_submission(problem, tmp_path):
    """The Makefile runs here with this environment as its own, since test_project.py covers the set-up."""
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv/bin").symlink_to(os.path.dirname(sys.executable))
    write(problem, {"solution/Dice.py": steady(2_000_000)})
    for target, nanoseconds, fails in (("bench-save", 2_000_000, False), ("bench-compare", 6_000_000, True)):
        write(tmp_path, {"it's $(a).py": steady(nanoseconds)})
        make = ("make", "-f", ROOT / "Makefile", "--old-file=.venv/.bench", target)
        status, output = run(*make, "SUBMISSION=it's $(a).py", f"OPTIONS=--dice-problem={problem}", cwd=tmp_path)
        assert (bool(status), "has regressed" in output, "baseline (python)" in output) == (fails, fails, True), output


def test_test_files_are_judged_with_their_options(project):
    write(project, {"test/1.in": "3", "test/1.out": "0.333", "a.py": "print(1 / int(input()))"})
    args = ("-p", "no:benchmark", "--dice-judge=a.py", "--dice-problem=test", "--dice-tolerance=1e-3")
    status, output = run(sys.executable, "-m", "pytest", *args, cwd=project)
    assert (status, "1 passed" in output) == (0, True), output


@pytest.mark.slow
def test_the_baseline_may_be_a_solution_of_ones_own(project, pytest_in):
    write(project, {"a.py": steady(9_000_000), "old.py": steady(3_000_000)})
    status, output = pytest_in("--dice-judge=a.py", "--dice-against=old.py", "--benchmark-json=saved.json", timed=True)
    rows = json.loads((project / "saved.json").read_text())["benchmarks"]
    medians = {row["name"]: row["stats"]["median"] for row in rows}
    assert (status, medians) == (0, pytest.approx({"a.py": 0.009, "baseline (old.py)": 0.003})), output
