"""A problem's reference may be in any of the judge's languages."""

import re

import pytest

from dice_judge.execution.languages import language_of
from dice_judge.model import JudgeError
from dice_judge.problem.signatures.text_format import read_answer
from dice_judge.problem.types import TYPES, Array
from support import cli, need_language, problem_in, write

SPEC = "params: [{name: n, type: int, range: [1, 12]}]\nreturns: 'int[]'\n"
CASES = {"a": [{"args": {"n": 2}}, {"args": {"n": 3}, "expected": [3, 9]}]}
JAVA = "public class Solution { int[] f(int n) { return new int[] {n, Helper.square(n)}; } }"
REFERENCES = {
    "f.java": JAVA,
    "f.cpp": "#include <vector>\nstd::vector<int> f(int n) { return {n, n * n}; }",
    "f.js": "let calls = 0;\nfunction f(n) { return [n, n * n + calls++]; }",
    "f.c": '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n%d\\n", n, n * n); }',
}
HELPER = {"solution/Helper.java": "class Helper { static int square(int n) { return n * n; } }"}


def with_reference(folder, name, text, spec=SPEC, cases=CASES):
    need_language(language_of(name).name)
    return write(problem_in(folder / "p", spec, cases=cases), {f"solution/{name}": text, **HELPER})


@pytest.mark.parametrize("name", REFERENCES)
@pytest.mark.in_each_language
@pytest.mark.sampled
def test_it_answers_the_cases_and_the_inputs_of_a_shrink(judge, tmp_path, name):
    folder = with_reference(tmp_path, name, REFERENCES[name])
    report = judge("a.py", "def f(n): return [n, n * n - (n > 6)]", problem=folder)
    assert (report.cases, report.notes) == ({"passed": 8, "total": 14}, [])
    assert (report.counterexample.args, report.counterexample.expected) == ({"n": 7}, [7, 49])


@pytest.mark.slow
def test_a_java_instructor_writes_no_python(tmp_path):
    whole = 'public class Main { public static void main(String[] a) { int n = new java.util.Scanner(System.in).nextInt(); System.out.println(n + " " + Helper.square(n)); } }'
    folder = with_reference(tmp_path, "f.java", whole, SPEC.replace("12", "4"))
    for args in (["check"], ["kit", tmp_path / "kit"]):
        result = cli(*args, "--problem", folder)
        assert result.returncode == 0, result.stdout + result.stderr
    assert re.search(r"\[2, 4\]|\[3, 9\]|\[4, 16\]", (tmp_path / "kit/cases/generated/generated.yaml").read_text())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("function f(n) {\n  return [n, n * n +];\n}", r"f.js:2: the reference failed to compile: SyntaxError"),
        (
            "function f(n) {\n  return n == 3 ? n.x.y : [n, n * n];\n}",
            r"f.js:2: the reference failed on \(3,\): TypeError",
        ),
        ("function f(n) { return [n, n]; }", r"expected is \[3, 9\], but the reference returns \[3, 3\]"),
    ],
)
def test_its_fault_is_named_in_a_javascript_one(judge, tmp_path, text, words):
    with pytest.raises(JudgeError, match=words):
        judge("a.py", "def f(n): return []", problem=with_reference(tmp_path, "f.js", text))


def test_a_baseline_beside_answered_cases_is_not_asked(judge, tmp_path):
    folder = with_reference(tmp_path, "f.js", "broken (", SPEC + "generated: 0", {"a": CASES["a"][1:]})
    assert judge("a.py", "def f(n): return [n, n * n]", problem=folder).verdict == "AC"


@pytest.mark.parametrize(
    ("type_", "text", "value"),
    [
        (TYPES["int"], "3\n", 3),
        (TYPES["int"], "3 4\n", None),
        (TYPES["int[]"], "", []),
        (TYPES["String"], " a b \r\n", " a b "),
        (TYPES["String[]"], "a b\n\nc\n", ["a b", "", "c"]),
        (Array(TYPES["int[]"]), "1 2 \n\n3 \n", [[1, 2], [], [3]]),
        (Array(TYPES["int[]"]), "1 x\n", None),
    ],
)
def test_a_whole_program_prints_as_the_stub_does(type_, text, value):
    assert read_answer(type_, text) == value
