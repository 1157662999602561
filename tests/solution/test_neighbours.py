"""A package beside a reference, as Dice has one."""

from dice_judge.problem.signature_problem import SignatureProblem
from support import problem_in, write

SPEC = "params: [{name: n, type: int, range: [0, 9]}]\nreturns: int"
COUNTING = "from parts.state import calls\ndef f(n):\n    calls.append(n)\n    return len(calls)\n"


def test_a_reference_that_is_loaded_anew_gets_the_modules_of_its_package_anew(tmp_path):
    problem_in(tmp_path, SPEC, COUNTING, cases={"examples": [{"args": {"n": 1}, "expected": 1}]})
    write(tmp_path, {"solution/parts/__init__.py": "", "solution/parts/state.py": "calls = []"})
    problem = SignatureProblem(tmp_path)
    assert [problem.solve((1,), afresh).result for afresh in (False, False, True)] == [1, 2, 1]
