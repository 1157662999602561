"""`new --tests` and `--supply`. The references, their tests and the submissions here are model-written."""

import pytest
import yaml

import dice_judge
from dice_judge.model import JudgeError
from dice_judge.problem.drafting import draft_of
from dice_judge.problem.signature_problem import MAX_SUPPLIED_BYTES
from dice_judge.reports.lines import report_text
from support import cli, judged_file, new_from, problem_in, quick_cli, write

REFERENCE = """\
def evens(numbers):
    return [number for number in numbers if number % 2 == 0]

def helper(x):
    return x

class Stack:
    def __init__(self):
        self.items = []
    def push(self, item):
        self.items.append(item)
    def pop(self):
        if not self.items:
            raise IndexError("empty")
        return self.items.pop()
"""
TESTS = """\
import unittest
import pytest
from student import Stack, evens

@pytest.mark.parametrize("given, wanted", [([1, 2, 4], [2, 4]), ([3], [])])
def test_evens(given, wanted):
    assert evens(given) == wanted

def test_style():
    assert evens.__name__.islower()

@pytest.mark.skip
def test_later():
    assert evens([]) == []

class StackTest(unittest.TestCase):
    def setUp(self):
        self.stack = Stack()
    def test_order(self):
        self.stack.push("a")
        self.stack.push("b")
        self.assertEqual([self.stack.pop(), self.stack.pop()], ["b", "a"])
    def test_empty(self):
        with self.assertRaises(IndexError):
            self.stack.pop()
"""


def test_a_test_file_gives_the_examples_and_the_types_and_more_cases_than_it_had(tmp_path, briefly):
    problem, printed = new_from(tmp_path, {"key.py": REFERENCE, "test_it.py": TESTS}, "--tests", "test_it.py")
    assert "4 of 6 tests gave an example" in printed
    assert "No example from test_style: it calls nothing" in printed and "test_later: it is skipped" in printed
    assert "Not graded, since no test calls it: helper" in printed
    evens, stack = yaml.safe_load((problem / "problem.yaml").read_text())["functions"]
    assert (evens["params"][0]["type"], stack["methods"][2]["raises"]) == ("list[int]", ["IndexError"])
    assert judged_file(problem, "student.py", REFERENCE).accepted

    passes_the_tests = REFERENCE.replace("in numbers", "in sorted(numbers)").replace("append(item)", "append(item[0])")
    report = judged_file(problem, "student.py", passes_the_tests)
    assert [one.report.verdict for one in report.functions] == ["WA", "WA"]


def test_no_branch_of_the_reference_admits_an_input_that_is_unlike_the_tests(tmp_path):
    reference = "def f(code):\n  if len(code) != 3: return -1\n  return sum(map(ord, code))"
    tests = "from hw import f\ndef test_f(): assert [f('abc'), f('xyz'), f('bad'), f('dog')] == [294, 363, 295, 314]"
    problem, _ = new_from(tmp_path, {"hw.py": reference, "test_hw.py": tests}, "--tests", "test_hw.py")
    assert judged_file(problem, "a.py", "def f(code): return sum(map(ord, code))").accepted
    assert judged_file(problem, "a.py", "def f(code): return sum(map(ord, set(code)))").verdict == "WA"


def test_two_grids_among_the_tests_rule_out_ragged_rows(tmp_path):
    reference = "def f(texts): return sum(map(len, texts))"
    tests = "from hw import f\ndef test_f(): assert [f(['ab', 'cd']), f(['abc', 'def'])] == [4, 6]"
    problem, _ = new_from(tmp_path, {"hw.py": reference, "test_hw.py": tests}, "--tests", "test_hw.py")
    assert judged_file(problem, "a.py", "def f(rows): return len(rows) and len(rows) * len(rows[0])").accepted


def test_an_example_that_is_too_large_for_a_case_file_is_named_and_the_rest_are_set(tmp_path):
    tests = "from hw import f\ndef test_small(): assert f('ab') == 2\ndef test_huge(): assert f('a' * 5 * 2**20)"
    files = {"hw.py": "def f(text): return len(text)", "test_hw.py": tests}
    _, printed = new_from(tmp_path, files, "--tests", "test_hw.py")
    assert "No example from test_huge: it is too large for a case file" in printed


def test_a_long_example_is_a_case_but_no_input_grows_from_it(tmp_path, briefly):
    tests = "from hw import f\ndef test_f(): assert f([1, 2]) == 3 and f([1] * 5000) == 5000"
    problem, _ = new_from(tmp_path, {"hw.py": "def f(a): return sum(a)", "test_hw.py": tests}, "--tests", "test_hw.py")
    assert judged_file(problem, "a.py", "def f(a): return sum(a[:4999])").verdict == "WA"
    assert judged_file(problem, "a.py", "def f(a): return sum(a if len(a) == 5000 else a[:1000])").accepted


def drafted(folder, reference, tests):
    write(folder, {"hw.py": reference, "test_hw.py": f"import pytest\nfrom hw import *\n{tests}"})
    return draft_of(folder / "hw.py", folder / "test_hw.py")


@pytest.mark.parametrize(
    ("body", "test", "key", "value"),
    [
        ("return [n, 1]", "assert sorted(f(3)) == [1, 3]", "compare", "unordered"),
        ("return [n, 1]", "assert f(3) == [3, 1]", "compare", None),
        ("return n / 3", "assert f(1) == pytest.approx(0.333, abs=0.01)", "tolerance", 0.01),
        ("print(n)", "f(1); assert capsys.readouterr().out == '1\\n'", "prints", True),
        ("print('debug'); return n", "assert f(1) == 1", "prints", None),
        ("return 1 // n", "assert f(1) == 1\n  with pytest.raises(Exception): f(0)", "raises", ["Exception"]),
    ],
)
@pytest.mark.sampled
def test_a_student_keeps_the_freedom_that_the_tests_gave(tmp_path, body, test, key, value):
    draft = drafted(tmp_path, f"def f(n): {body}", f"def test_f({'capsys' * ('capsys' in test)}):\n  {test}")
    assert yaml.safe_load(draft.files["problem.yaml"]).get(key) == value


@pytest.mark.parametrize(
    ("tests", "cause"),
    [
        ("def test_f(): assert f(1) == 2", "hw.py:1: the reference does not pass test_f: it fails with assert 1 == 2"),
        ("f(1)", "test_hw.py: pytest finds no test in it"),
        ("import lost\ndef test_f(): f(1)", "test_hw.py: pytest cannot load it: ModuleNotFoundError"),
        ("def test_f(:", "test_hw.py: .*line 3"),
        ("def test_f(): f(b'')", "a value of type bytes"),
    ],
)
@pytest.mark.sampled
def test_a_test_file_that_makes_no_problem_is_refused_with_its_cause(tmp_path, tests, cause):
    with pytest.raises(JudgeError, match=cause):
        drafted(tmp_path, "def f(n): return n", tests).files  # noqa: B018


@pytest.mark.parametrize(
    ("step", "name"), [("box.parts.append(n)", "parts"), ("box.total += n", "total"), ("box.parts[:] = [n]", "parts")]
)
@pytest.mark.sampled
def test_a_result_with_an_attribute_that_is_filled_in_later_is_not_left_ungraded(tmp_path, step, name):
    reference = "class Box:\n  def __init__(self, size): self.size, self.parts, self.total = size, [], 0\n"
    reference += f"def f(n):\n  box = Box(n)\n  {step}\n  return [box]"
    tests = "def test_f(): assert f(1)[0].size == 1"
    with pytest.raises(JudgeError, match=f"a Box, whose `{name}` is filled in later"):
        drafted(tmp_path, reference, tests).files  # noqa: B018
    assert "Box: {size: int}" in drafted(tmp_path, reference.replace(name, f"_{name}"), tests).files["problem.yaml"]


USES_FILES = '''\
import private
from rates import RATE

def f(n: int) -> int:
    """
    >>> f(2)
    16
    """
    with open("data/fee.txt") as file:
        return private.times(n, RATE) + int(file.read())
'''
BESIDE = {"private.py": "def times(a, b): return a * b", "rates.py": "RATE = 3", "data/fee.txt": "10"}
STUDENT = "from rates import RATE\ndef f(n): return n * RATE + int(open('data/fee.txt').read())"


def test_a_supplied_file_reaches_every_student_and_no_copy_replaces_it(tmp_path, briefly):
    options = ["--supply", "rates.py", "--supply", "data/fee.txt"]
    problem, _ = new_from(tmp_path / "course", {"hw.py": USES_FILES, **BESIDE}, *options)
    kit = tmp_path / "kit"
    quick_cli("kit", kit, "--problem", problem)
    assert (kit / "stubs/data/fee.txt").read_text() == "10" and not list(kit.rglob("private.py"))

    upload = write(tmp_path / "upload", {"hw.py": STUDENT, "rates.py": "RATE = 4", "data/fee.txt": "11"})
    for folder in (problem, kit):
        report = dice_judge.judge(upload, problem=folder)
        assert report.accepted, report_text(report)
    assert "private" in judged_file(problem, "a.py", USES_FILES).message


@pytest.mark.slow
def test_java_gets_supplied_classes_and_data(tmp_path, judge_files):
    keys = "supply: [Rates.java, fee.txt]\ngenerated: 5\nparams: [{name: n, type: int, range: [0, 9]}]\nreturns: int"
    problem = problem_in(tmp_path / "p", keys, "def f(n): return 3 * n + 2", {"a": [{"args": {"n": 1}}]})
    write(problem / "solution", {"Rates.java": "public class Rates { static int RATE = 3; }", "fee.txt": "ab"})
    source = 'class A { int f(int n) { return Rates.RATE * n + (int) new java.io.File("fee.txt").length(); } }'
    report = judge_files({"A.java": source, "Rates.java": "class Rates { static int RATE = 4; }"}, problem=problem)
    assert report.accepted, report_text(report)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "pass that file as --supply"),
        (["--supply", "hw.py"], "would give every student the reference"),
        (["--supply", "lost.txt"], "lost.txt"),
        (["--supply", "large.txt"], "large.txt: larger than the limit of 32 MiB"),
    ],
)
@pytest.mark.sampled
def test_a_file_that_is_lacking_or_cannot_be_supplied_is_named(tmp_path, options, cause):
    large = {"large.txt": bytes(MAX_SUPPLIED_BYTES + 1)} if "large.txt" in options else {}
    problem, printed = new_from(tmp_path, {"hw.py": USES_FILES, **BESIDE, **large}, *options, status=2)
    assert cause in printed and not problem.exists()


def test_an_example_may_have_more_digits_than_python_writes_by_default(tmp_path):
    tests = "from hw import f\ndef test_f(): assert f(6000) == 10**6000"
    write(tmp_path, {"hw.py": "def f(n): return 10**n", "test_hw.py": tests})
    cli(
        "new", tmp_path / "p", "--from", tmp_path / "hw.py", "--tests", tmp_path / "test_hw.py"
    )  # A new process has the limit.
    assert "1" + "0" * 6000 in (tmp_path / "p/cases/examples.yaml").read_text()


@pytest.mark.parametrize("options", [["--supply", "rates.py"], []], ids=["supplied", "the student's own"])
def test_a_statement_s_example_runs_on_a_submission_that_has_other_files(tmp_path, options):
    reference = 'def f(n: int) -> int:\n  """\n  >>> f(1) + f(2)\n  9\n  """\n  return 3 * n'
    problem, _ = new_from(tmp_path / "course", {"hw.py": reference, "rates.py": "RATE = 3"}, *options)
    upload = write(
        tmp_path / "upload", {"hw.py": "from rates import RATE\ndef f(n): return n * RATE", "rates.py": "RATE = 3"}
    )
    report = dice_judge.judge(upload, problem=problem)
    assert report.accepted, report_text(report)
