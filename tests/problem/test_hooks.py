"""The reference and the hooks, which run in a process of their own. The loops here end by themselves."""

import pytest

from dice_judge import JudgeError
from dice_judge.model import Options
from dice_judge.problem.generation import generate
from dice_judge.problem.loading import load_suite
from dice_judge.problem.signature_problem import SignatureProblem
from support import FINDS_SLIPS, RIGHT, WRONG, cli, edit, problem_in, solution, write

SPIN = "sum(range(10**10))"  # No signal handler gets a turn during this.
SLEEP = "__import__('time').sleep(60)"


@pytest.fixture
def impatient(monkeypatch, problem):
    """One call of its own code may take 1.5 s."""
    monkeypatch.setattr("dice_judge.problem.own_code.hooks.LEAST_SECONDS", 1)
    edit(problem / "problem.yaml", "seconds: 0.5", "seconds: 0.3")
    return problem


def test_a_reference_that_depends_on_the_order_of_a_set_agrees_with_itself(tmp_path):
    reference = "class Words:\n    def distinct(self, words): return list(set(words))"
    spec = "{format: 1, class: Words, method: distinct, returns: 'String[]', generated: 30, params: [{name: words, type: 'String[]'}]}"
    cases = "cases: [{id: a, args: {words: [a, b, c, d, e, f]}}]"
    write(tmp_path, {"problem.yaml": spec, "solution/Words.py": reference, "cases/a.yaml": cases})
    result = cli("run", tmp_path / "solution/Words.py", "--problem", tmp_path, "--no-bench", PYTHONHASHSEED="7")
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        (
            "Dice.py",
            solution("python", f"if iNumberOfPlayers == 7: {SPIN}"),
            r"Dice\.py: no result after 1\.5 s.*for \(7, \[",
        ),
        ("Dice.py", RIGHT + SLEEP, r"hooks\.py: no result after.*what it imports"),
        ("Dice.py", solution("python", "__import__('os')._exit(3)"), r"ended its process with status 3 \(for \(5, "),
        ("Dice.py", solution("python", "input()"), r"Dice\.py:\d+: EOFError"),
        ("Dice.py", solution("python", "return 1j"), r"1j is a complex, which is none of"),
        ("hooks.py", f"def validate(*args): {SLEEP}", r"hooks\.py: no result after.*for \(5, \[3, 4"),
        ("hooks.py", f"def generate(rng): yield {SPIN}", r"hooks\.py: no result after"),
    ],
    ids=range(7),
)
@pytest.mark.sampled
def test_own_code_that_gives_no_result_is_an_error_that_names_its_input(impatient, file, text, words):
    with pytest.raises(JudgeError, match=words):
        load_suite(SignatureProblem(write(impatient, {f"solution/{file}": text})), Options())


@pytest.mark.parametrize(
    ("body", "words"),
    [(SLEEP, "no result after 1.5 s"), ("return [{'args': args, 'row': {}, 'rule': ''}] * 10_001", "limit of 10,000")],
)
@pytest.mark.sampled
def test_a_trace_without_end_costs_only_the_walkthrough(judge, impatient, body, words):
    report = judge(
        "python", WRONG, problem=write(impatient, {"solution/hooks.py": f"{FINDS_SLIPS}def trace(*args): {body}"})
    )
    assert (report.verdict, report.mistake, words in report.notes[0]) == ("WA", "multiplier_too_high", True)


def test_what_own_code_prints_is_dropped(problem):
    write(problem, {"solution/Dice.py": solution("python", "print('noise'); __import__('os').write(1, b'noise')")})
    result = cli("run", problem / "solution/Dice.py", "--problem", problem, "--no-bench")
    assert (result.returncode, "noise" in result.stdout + result.stderr) == (0, False)


def test_the_judges_generator_goes_on_from_what_a_short_hook_drew(problem):
    def inputs(draws):
        hook = f"def generate(rng): return [(3, [1] * 10) for _ in [rng.random() for _ in range({draws})]]"
        return generate(SignatureProblem(write(problem, {"solution/hooks.py": hook})), 0, 20)

    assert inputs(1)[:3] == inputs(50)[:3]
    assert inputs(1)[-1] != inputs(50)[-1]


def test_exhaustive_plays_the_hooks_inputs_and_counts_their_moves(judge, tmp_path):
    hooks = "def exhaustive(): return [(n,) for n in range(9)]\ndef moves(n): return [n]\ndef count_moves(): return 9"
    spec = "params: [{name: n, type: int, range: [0, 30000]}]\nreturns: int\ngenerated: 1"
    problem = problem_in(tmp_path / "p", spec, "def f(n): return n", {"a": [{"args": {"n": 1}}]}, hooks)
    usual, every = (
        judge("f.py", "def f(n): return n - (n == 7)", problem=problem, exhaustive=on) for on in (False, True)
    )
    assert (usual.verdict, every.verdict, every.coverage) == ("AC", "WA", {"played": 9, "total": 9})
