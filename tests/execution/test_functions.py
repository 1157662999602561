"""`function:` in each language, in the forms that courses and LeetCode use. The samples are model-written."""

import json

import pytest

from support import cli, grade, on_every_runtime, problem_in, results, write

SPEC = """
    params: [{name: a, type: "int[]", length: [1, 5], range: [1, 9]}]
    returns: int
    generated: 6
"""
RIGHT = "def count(a):\n    return len(a)\n"
CPP = "int count(vector<int>& a) { return a.size(); }"
JAVA = "int count(int[] a) { return a.length; }"
CSHARP = "int count(int[] a) { return a.Length; }"


@pytest.fixture(scope="module")
def counting(tmp_path_factory):
    """The name is also that of a function in C++'s library, and in Python's itertools."""
    return problem_in(tmp_path_factory.mktemp("count"), SPEC, RIGHT, {"a": [{"args": {"a": [1, 2]}}]}, name="count")


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("python", RIGHT + "print(count([1]))"),
        ("python", "count = lambda a: len(a)"),
        ("python", "class Solution:\n  def count(self, a: List[int]) -> int: return sum(Counter(a).values())"),
        ("python", "from itertools import count\nclass Solution:\n  def count(self, a): return len(a)"),
        ("python", f"class Solution:\n  pass\n{RIGHT}"),
        ("cpp", f"#include <bits/stdc++.h>\nusing namespace std;\n{CPP}\nint main() {{}}"),
        ("cpp", f"class Solution {{\npublic:\n  {CPP}\n}};"),
        (
            "cpp",
            "#include <vector>\nnamespace hw { static long count(const std::vector<int>& a) { return a.size(); } }",
        ),
        ("javascript", "var count = function(a) { return a.length; };"),
        ("javascript", "export default (a) => a.length;"),
        ("javascript", "exports.count = (a) => a.length;"),
        ("javascript", "class Solution { count(a) { return count(a, 0); } }\nconst count = (a, n) => a.length + n;"),
        ("java", f"public class Homework {{ private static {JAVA} }}"),
        ("java", f"class Old {{ int count(int[] a) {{ return 0; }} }}\nclass Solution {{ List<Integer> b; {JAVA} }}"),
        ("csharp", "public class Solution { public int Count(int[] a) { return a.Length; } }"),
        ("mono", f"namespace Hw {{ static class Program {{ static {CSHARP} static void Main() {{}} }} }}"),
    ],
)
def test_an_accepted_form(judge, counting, name, source):
    report = judge(name, source, problem=counting)
    assert report.verdict == "AC", report.message


@pytest.mark.parametrize(
    ("name", "source", "words", "mended"),
    [
        ("python", RIGHT.replace("count", "cuont"), "Found cuont, but expected the function count", "AC"),
        ("python", "class Hw:\n  def count(self, a): return 0", "Found count in class Hw", "WA"),
        ("python", "def count(a, b): return 0", "Use `def count(a)`", None),
        ("python", "x = 1", "Found no function count", None),
        ("python", RIGHT + "print(count(input()))", "Remove input()", "AC"),
        (
            "cpp",
            "#include <algorithm>\nusing namespace std;\nint other() { return 0; }",
            "Found no function count",
            None,
        ),
        ("cpp", "int count(int* a) { return 0; }", "Use `int count(vector<int> a)`", None),
        ("javascript", "const Count = (a) => a.length;", "Found Count, but expected the function count", "AC"),
        ("java", f"class A {{ {JAVA} }}\nclass B {{ {JAVA} }}", "More than one class", None),
        ("java", f"static {JAVA}", "", "AC"),
        ("mono", f"class A {{ {CSHARP} }}\nclass B {{ {CSHARP} }}", "More than one class", None),
    ],
)
def test_a_fault_of_form(judge, counting, name, source, words, mended):
    report = judge(name, source, problem=counting)
    assert (report.verdict, words in report.message) == ("CE", True), report.message
    assert (report.mended and report.mended.verdict) == mended


@pytest.mark.parametrize(
    ("name", "source", "call"),
    [
        ("python", "def count(a): return 0", "count([1])"),
        ("python", "class Solution:\n  def count(self, a): return 0", "Solution().count([1])"),
        ("javascript", "function count(a) { return 0; }", "count([1])"),
        ("java", "class Hw { int count(int[] a) { return 0; } }", "new Hw().count(new int[] {1})"),
    ],
)
def test_the_call_to_paste_has_the_students_own_form(judge, counting, name, source, call):
    assert judge(name, source, problem=counting).counterexample.call == call


def test_the_solution_is_found_beside_its_test_and_its_stub(tmp_path, counting):
    stub = cli("stub", "python", "--problem", counting).stdout
    test = "from hw import count\nassert count([1]) in {1}\n"
    files = {"ann/hw.py": RIGHT, "ann/count.py": stub, "ann/check.py": test, "bob/a.py": RIGHT.replace("len", "sum")}
    write(tmp_path / "class", files)
    assert grade(tmp_path, counting).returncode == 0
    rows = results(tmp_path / "out")
    assert [(rows[name]["submission"], rows[name]["verdict"]) for name in rows] == [("hw.py", "AC"), ("a.py", "WA")]


def test_a_function_is_benchmarked_and_may_be_a_whole_program(tmp_path, counting):
    stub = cli("stub", "python", "--program", "--problem", counting).stdout
    write(tmp_path, {"a.py": RIGHT, "b.py": stub.replace("return 0", "return len(a)")})
    for arguments in (["a.py"], ["b.py", "--program"]):
        cli("run", *arguments, "--problem", counting, "--bench-seconds", 0.01, "--json", "r.json", cwd=tmp_path)
        report = json.loads((tmp_path / "r.json").read_text())
        assert (report["verdict"], report["notes"], report["benchmark"]["baseline"]) == ("AC", [], "python")


WIDE = """
    params: [{name: a, type: "long[][]", length: 6, item_length: 100000, range: -1000000000000000000}]
    returns: long[][]
    groups: {a: 1, large: {generated: 1}}
"""


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """Its answer has 600,000 numbers and 12.6 MB, which passes every limit that holds for a small input."""
    folder = problem_in(
        tmp_path_factory.mktemp("wide"), WIDE.replace("length: 6", "length: [0, 6]"), "def f(a): return a"
    )
    return write(folder, {"cases/a.yaml": "cases: [{id: a, args: {a: []}}]"})


@on_every_runtime
@pytest.mark.slow
def test_an_answer_may_be_as_large_as_its_input(judge, wide, language):
    stub = cli("stub", {"mono": "csharp"}.get(language, language), "--problem", wide).stdout
    before, _, rest = stub.partition("return ")
    report = judge(language, f"{before}return a;\n{rest.partition(chr(10))[2]}", problem=wide)
    assert (report.verdict, report.cases["total"]) == ("AC", 2), report.message


@pytest.mark.parametrize(("length", "words"), [(909_090, "AC"), (909_091, "larger than the limit of 10 MB")])
@pytest.mark.slow
def test_an_answer_to_a_small_input_at_the_limit(tmp_path, length, words):
    reference = f"def f(n): return [10**9] * {length}"
    spec = "params: [{name: n, type: int}]\nreturns: int[]\ngenerated: 0"
    problem_in(tmp_path, spec, reference, {"a": [{"args": {"n": 1}}]})
    result = cli("run", tmp_path / "solution/f.py", "--problem", tmp_path, "--no-bench")
    assert words in result.stdout + result.stderr
    if words == "AC":
        write(tmp_path, {"wrong.py": reference + " + [1]"})
        assert "909,091 elements instead of 909,090" in cli("run", tmp_path / "wrong.py", "--problem", tmp_path).stdout


@pytest.mark.parametrize(("setting", "verdict"), [("", "WA"), ("    tuples: true\n", "AC")])
def test_a_function_gets_only_lists_unless_the_problem_allows_tuples(judge, tmp_path, setting, verdict):
    problem = problem_in(tmp_path / "p", SPEC + setting, RIGHT, {"a": [{"args": {"a": [1]}}]}, name="count")
    assert judge("python", "def count(a): return len(a) * isinstance(a, tuple)", problem=problem).verdict == verdict
