"""The reference and the judge's hot paths. Run with `make bench`."""

import runpy

import pytest

from dice_judge.execution.running.replies import parse
from dice_judge.judging.judge import judge
from dice_judge.judging.setup import set_up
from dice_judge.judging.verdict import decide
from dice_judge.model import Options, SourceFile, Submission, Verdict
from dice_judge.problem import yaml_nodes
from dice_judge.problem.generation import generate
from dice_judge.uploads.embedded import typed_code

GAMES = {
    "shortest": (3, [2, 5, 6, 3, 1, 3, 2, 5, 5, 6]),
    "longest": (10, [3, 1, 4, 4, 2, 6, 5, 5, 5, 1] * 5),
    "one-chain": (3, [6] * 50),
}


@pytest.fixture(scope="module")
def setup():
    return set_up(Options())


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("file", ["Dice.py", "known/AC/by_runs.py"])
def test_solution(benchmark, setup, file, game):
    solution = runpy.run_path(str(setup.problem.folder / "solution" / file))["Dice"]()
    assert benchmark(solution.getScores, *GAMES[game]) == setup.problem.solve(GAMES[game]).result


def test_parse_a_case_file(benchmark, setup):
    assert "cases" in benchmark(yaml_nodes.parse, "chains.yaml", setup.problem.files["cases/chains.yaml"]).content


def test_generate_3000_games(benchmark, setup):
    assert len(benchmark(generate, setup.problem, 0, 3000)) == 3000


def test_encode_and_decode_the_suite(benchmark, setup):
    requests = [case.request for case in setup.load_suite().cases]
    signature = setup.problem.signature
    assert benchmark(lambda: [signature.encode_args(signature.decode_args(it)) for it in requests]) == requests


def test_read_and_decide_the_suite(benchmark, setup):
    lines = [(b"tag = %s\n" % case.answer, case) for case in setup.load_suite().cases]
    outcomes = benchmark(lambda: [decide(parse(line, b"tag "), case, setup.problem.checker) for line, case in lines])
    assert all(outcome.passed for outcome in outcomes)


@pytest.mark.parametrize(("file", "verdict"), [("Dice.py", Verdict.AC), ("known/WA/no_wrap.py", Verdict.WA)])
def test_judge_a_python_submission(benchmark, setup, file, verdict):
    submission = Submission.of_one_file("Dice.py", setup.problem.files[f"solution/{file}"])
    assert benchmark.pedantic(judge, (setup, submission), rounds=10, warmup_rounds=1).verdict is verdict


def test_refuse_a_file_of_one_long_name(benchmark, setup):
    """The compiler repeats the name, and a careless pattern takes quadratic time over that."""
    submission = Submission.of_one_file("Dice.cpp", b"a" * 10**6)
    assert benchmark.pedantic(judge, (setup, submission), rounds=3, warmup_rounds=1).verdict is Verdict.CE


def test_read_a_page_of_unfinished_tags(benchmark):
    """The library's parser can take quadratic time over these."""
    assert not benchmark.pedantic(typed_code, (SourceFile("text.html", b"<a " * 300_000),), rounds=3).is_likely_code
