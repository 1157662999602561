"""`new --from` makes a problem of an annotated file."""

import pytest
import yaml

from dice_judge.model import JudgeError
from dice_judge.problem.drafting import draft_of
from support import cli, edit, write


def drafted(folder, text):
    draft = draft_of(write(folder, {"hw.py": text}) / "hw.py", folder / "p")
    return yaml.safe_load(draft.files["problem.yaml"]), draft


def function(heading, body, *doctest):
    lines = [f"def f{heading}:", '"""', *doctest, '"""', *body.split("\n")]
    return "from typing import *\n" + "\n    ".join(lines) + "\n"


@pytest.mark.parametrize(
    ("text", "index", "key", "value"),
    [
        (function("(a: list[int]) -> int", "return max(a)"), 0, "length", [1, 10]),
        (function("(a: list[int], k: int) -> int", "return a[k]"), 1, "range", [0, "len(a) - 1"]),
        (function("(a: list[int], k: int) -> int", "return a[k]"), 0, "length", [1, 10]),
        (function("(a: int, b: int) -> int", "assert b > 0\nreturn a // b"), 1, "range", [1, 100]),
        (function("(n: float) -> bool", "return n >= 50"), 0, "often", [50]),
        (function("(n: int = 7) -> int", "return n"), 0, "default", 7),
        (function("(a: Literal['up', 'down']) -> int", "return len(a)"), 0, "one_of", ["up", "down"]),
        (function("(a: str) -> int", "return {'up': 1, 'on': 2}[a]", ">>> f('on')", "2"), 0, "one_of", ["up", "on"]),
        (function("(a: dict[int, list[int]]) -> int", "return sum(map(max, a.values()))"), 0, "item_length", [1, 6]),
        (function("(a: list[list[int]], c: int) -> int", "return a[0][c]"), 1, "range", [0, "len(a[0]) - 1"]),
        (function("(n: int) -> int", "return 2**n"), 0, "range", [0, 20]),
        (function("(n: int) -> int", "while n < 1: pass\nreturn n"), 0, "range", [1, 100]),
        (function("(n: int) -> int", "if n < 0: raise KeyError\nreturn n"), 0, "range", [-10, 100]),
        (function("(n: int) -> bool", "return n >= 1000", ">>> f(-3)", "False"), 0, "range", [-100, 1100]),
        (function("(s: str) -> int", "return s.count('C')", ">>> f('GATA')", "0"), 0, "alphabet", "ACGT"),
        (function("(a: List[int]) -> int", "return len(a)", "It is sorted.", ">>> f([1, 5])", "2"), 0, "sorted", True),
    ],
)
@pytest.mark.sampled
def test_the_bounds_follow_the_examples_and_keep_out_what_the_reference_cannot_answer(
    tmp_path, text, index, key, value
):
    assert drafted(tmp_path, text)[0]["params"][index][key] == value


def test_it_writes_down_what_the_reference_changes_and_raises(tmp_path):
    body = "if not a: raise LookupError('empty')\nb.add(a.pop())\nreturn len(c) / 2"
    doctest = [">>> a, b = [1, 2], set()", ">>> f(a, b)", "0.0", ">>> b", "{2}"]
    spec, draft = drafted(
        tmp_path, function("(a: list[int], b: set[int], c: Sequence[int] = ()) -> float", body, *doctest)
    )
    assert (spec["changes"], spec["raises"], spec["tolerance"]) == (["a", "b"], ["LookupError"], "1e-6")
    first, edge = yaml.safe_load(draft.files["cases/examples.yaml"])["cases"]
    assert (first["args"], first["expected"]) == ({"a": [1, 2], "b": [], "c": []}, 0.0)
    assert (edge["args"]["a"], edge["raises"]) == ([], "LookupError")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def f(a: int, size) -> int: return a", r"hw.py:1: the parameter size of f has no annotation.*call it _f"),
        ("def f(a: int): return a", "the result of f has no annotation"),
        ("def f(a: dict) -> int: return 0", r"say what the dict holds.*the parameter a of f"),
        ("class Node: pass\ndef f(a: Node) -> int: return 0", "hw.py:2: unknown type `Node`"),
        ("def f(a: 'Lost') -> int: return 0", "hw.py.*NameError.*Lost"),
        ("def f(*a: int) -> int: return 0", "must take a as one plain parameter"),
        ("def f(a: int) -> None: print(a)", "nothing can be judged"),
        ("def f(a: int) -> int: return a or None", r"f\(0\) gives no int.*Correct the annotation"),
        (function("(a: int) -> int", "return a", ">>> f(1)", "2"), r"doctest of f, `f\(1\)` gives 1, not 2"),
        ("x = 1", "it has no function"),
        ("def f(:", "hw.py.*SyntaxError.*line 1"),
        ("import time\nraise OSError('no')", "hw.py:2: OSError: no"),
    ],
)
def test_a_file_that_makes_no_problem_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(JudgeError, match=cause):
        drafted(tmp_path, text)


@pytest.mark.slow
def test_where_no_constraint_helps_it_shows_the_input_and_the_hook(tmp_path):
    write(tmp_path, {"hw.py": function("(a: int) -> int", "return 1 // (a % 3)", ">>> f(1)", "1", ">>> f(98)", "0")})
    result = cli("new", "p", "--from", "hw.py", cwd=tmp_path)
    assert result.returncode == 2
    assert (
        "f(0) fails with ZeroDivisionError" in result.stderr
        and "`def validate(a):` in p/solution/hooks.py" in result.stderr
    )
    write(tmp_path, {"p/solution/hooks.py": "def validate(a): return None if a % 3 else 'a multiple of 3'"})
    edit(tmp_path / "p/problem.yaml", "range: [0, 100]", "range: [1, 100]")
    assert cli("check", "--problem", "p", cwd=tmp_path).returncode == 0
    assert "exists already" in cli("new", "p", "--from", "hw.py", cwd=tmp_path).stderr


def test_any_docstring_and_a_default_survive_into_the_stub(tmp_path):
    doc = ' Say "\\\\n" or \\"\\"\\": é\xa0# {x}\n\n        indented: \\x07 C:\\\\users\\\\'
    write(tmp_path, {"hw.py": f'def f(a: bool | None = None) -> bool:\n    """{doc}\n    end"""\n    return not a\n'})
    assert cli("new", "p", "--from", "hw.py", cwd=tmp_path).returncode == 0
    scope = {}
    exec(cli("stub", "python", "--problem", "p", cwd=tmp_path).stdout, scope)
    assert scope["f"].__defaults__ == (None,)
    assert all(part in scope["f"].__doc__ for part in ('Say "\\n" or """: é\xa0# {x}', "C:\\users\\\n", "end"))


def test_a_doctest_may_show_an_exception_of_its_own(tmp_path):
    doctest = ["Do not modify a.", ">>> f([])", "Traceback (most recent call last):", "hw.Empty: no"]
    text = function("(a: list[bool]) -> int", "if not a: raise Empty('no')\nreturn 1", *doctest)
    spec, _ = drafted(tmp_path, f"{text}class Empty(ValueError): pass")
    assert (spec["raises"], spec["changes"]) == (["Empty"], ["a"])


def test_check_warns_of_an_answer_that_rests_on_the_order_of_a_set(tmp_path):
    write(tmp_path, {"hw.py": function("(a: list[str]) -> list[str]", "return list(set(a))")})
    assert cli("new", "p", "--from", "hw.py", cwd=tmp_path).returncode == 0
    assert "has another answer in another order" in cli("check", "--problem", "p", cwd=tmp_path).stdout
