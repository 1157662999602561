"""`new --from` makes a problem of an annotated file."""

import pytest
import yaml

from dice_judge.model import JudgeError
from dice_judge.problem.drafting import draft_of
from support import cli, write


def drafted(folder, text):
    draft = draft_of(write(folder, {"hw.py": text}) / "hw.py")
    return yaml.safe_load(draft.files["problem.yaml"]), draft


def function(heading, body, *doctest):
    lines = [f"def f{heading}:", '"""', *doctest, '"""', *body.split("\n")]
    return "from typing import *\n" + "\n    ".join(lines) + "\n"


@pytest.mark.parametrize(
    ("text", "index", "key", "value"),
    [
        (function("(n: int) -> int", "return n", "n is from 1 to 9.", ">>> f(3)", "3"), 0, "range", [1, 9]),
        (function("(n: int) -> int", "return n", "n is from 1 to 9.", ">>> f(0)", "0"), 0, "range", None),
        (function("(a: list[int], k: int) -> int", "return a[k]", "0 <= k < len(a)"), 1, "range", [0, "len(a) - 1"]),
        (function("(a: list[int]) -> int", "return max(a)", "a is not empty."), 0, "length", [1, None]),
        (
            function("(n: int) -> int", "if n < 1: raise KeyError\nreturn n", "n is positive. Raise KeyError."),
            0,
            "range",
            None,
        ),
        (function("(n: int) -> int", "return n", "n is at most 5,000,000,000."), 0, "type", "long"),
        (function("(n: int = 7) -> int", "return n"), 0, "default", 7),
        (function("(a: Literal['up', 'down']) -> int", "return len(a)"), 0, "one_of", ["up", "down"]),
    ],
)
@pytest.mark.sampled
def test_a_parameter_has_only_what_the_file_states(tmp_path, text, index, key, value):
    assert drafted(tmp_path, text)[0]["params"][index].get(key) == value


def test_it_writes_down_what_the_file_says_or_shows_to_be_changed_and_raised(tmp_path):
    body = "if not a: raise LookupError('empty')\nb.add(a.pop())\nreturn len(c) / 2"
    doctest = ["It may raise an error.", ">>> a, b = [1, 2], set()", ">>> f(a, b)", "0.0", ">>> b", "{2}"]
    spec, draft = drafted(
        tmp_path, function("(a: list[int], b: set[int], c: Sequence[int] = ()) -> float", body, *doctest)
    )
    assert (spec["changes"], spec["raises"], spec["tolerance"]) == (["b"], ["LookupError"], "1e-6")
    (example,) = yaml.safe_load(draft.files["cases/examples.yaml"])["cases"]
    assert (example["args"], example["expected"]) == ({"a": [1, 2], "b": [], "c": []}, 0.0)
    assert "c: list[int] = [])" in draft.files["statement.md"]


@pytest.mark.parametrize(
    ("words", "body", "changes"),
    [
        ("The argument must not be changed.", "return a[::-1]", ["a"]),
        ("Do it without modifying the list.", "return a[::-1]", ["a"]),
        ("The original should remain unchanged.", "return a[::-1]", ["a"]),
        ("Return a new list.", "return a[::-1]", ["a"]),
        ("You may make a new list or modify the old one.", "return a[::-1]", None),
        ("Do not sort or modify the list.", "return a[::-1]", ["a"]),
        ("Given nothing, start a new list.", "return a[::-1]", None),
        ("Reverse it in place.", "a.reverse()\nreturn a", ["a"]),
        ("Reverse it.", "a.reverse()\nreturn a", None),
        ("Reverse it.", "return a[::-1]", None),
    ],
)
@pytest.mark.sampled
def test_an_argument_is_compared_only_where_the_docstring_says_so(tmp_path, words, body, changes):
    text = function("(a: list[int]) -> list[int]", body, words, ">>> f([1, 2])", "[2, 1]")
    assert drafted(tmp_path, text)[0].get("changes") == changes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def f(a: int, size) -> int: return a", r"hw.py:1: the parameter size of f has no annotation.*call it _f"),
        ("def f(a: int): return a", "the result of f has no annotation"),
        ("def f(a: dict) -> int: return 0", r"say what the dict holds.*the parameter a of f"),
        ("class Node: pass\ndef f(a: Node) -> int: return 0", "hw.py:2: f cannot be set: it takes or gives a Node"),
        ("def f(a: 'Lost') -> int: return 0", "hw.py:1: unknown type `Lost`"),
        ("def f(*a: int) -> int: return 0", "must take a as one plain parameter"),
        ("def f(a: int) -> None: pass", "nothing can be judged"),
        ("def f(a: int) -> int: return str(a)", r"no usable doctest.*f\(\d\) \(the result must be of type int"),
        (function("(a: int) -> int", "return a", ">>> f(1)", "2"), r"doctest of f, `f\(1\)` gives 1, not 2"),
        ("x = 1", "it has no function"),
        ("def f(:", "hw.py.*SyntaxError.*line 1"),
        ("import time\nraise OSError('no')", "hw.py:2: OSError: no"),
    ],
)
def test_a_file_that_makes_no_problem_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(JudgeError, match=cause):
        drafted(tmp_path, text)


def test_any_docstring_and_a_default_survive_into_the_stub(tmp_path):
    doc = ' Say "\\\\n" or \\"\\"\\": é\xa0# {x}\n\n        indented: \\x07 C:\\\\users\\\\'
    write(tmp_path, {"hw.py": f'def f(a: bool | None = None) -> bool:\n    """{doc}\n    end"""\n    return not a\n'})
    assert cli("new", "p", "--from", "hw.py", cwd=tmp_path).returncode == 0
    assert "exists already" in cli("new", "p", "--from", "hw.py", cwd=tmp_path).stderr
    scope = {}
    exec(cli("stub", "python", "--problem", "p", cwd=tmp_path).stdout, scope)
    assert scope["f"].__defaults__ == (None,)
    assert all(part in scope["f"].__doc__ for part in ('Say "\\n" or """: é\xa0# {x}', "C:\\users\\\n", "end"))


def test_a_doctest_may_show_an_exception_of_its_own(tmp_path):
    doctest = ["Do not modify a.", ">>> f([])", "Traceback (most recent call last):", "hw.Empty: no"]
    text = function("(a: list[bool]) -> int", "if not a: raise Empty('no')\nreturn 1", *doctest)
    spec, _ = drafted(tmp_path, f"{text}class Empty(ValueError): pass")
    assert (spec["raises"], spec["changes"]) == (["Empty"], ["a"])


def test_new_and_check_warn_of_an_answer_that_rests_on_the_order_of_a_set(tmp_path):
    write(tmp_path, {"hw.py": function("(a: list[str]) -> list[str]", "return list(set(a))")})
    assert "has another answer in another order" in cli("new", "p", "--from", "hw.py", cwd=tmp_path).stdout
    assert "has another answer in another order" in cli("check", "--problem", "p", cwd=tmp_path).stdout
