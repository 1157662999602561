"""Records, nodes, constants, large numbers, unions and printing. All the code that is judged is model-written."""

import re

import pytest

from dice_judge.model import JudgeError
from dice_judge.problem.loading import load_problem
from dice_judge.reports.lines import report_text
from support import judged_file, new_from, problem_in, quick_cli

ONE_LIST = "params: [{name: head, type: ListNode, length: [0, 6], range: [0, 9]}]\nreturns: ListNode"
REVERSE = "def f(head):\n  done = None\n  while head: head.next, done, head = done, head, head.next\n  return done"
REVERSE_IN_JAVA = """class Solution { ListNode f(ListNode head) {
    ListNode done = null;
    while (head != null) { ListNode rest = head.next; head.next = done; done = head; head = rest; }
    return done; } }"""
MIRROR = "def f(root): return root and TreeNode(root.val, f(root.right), f(root.left))"
MIRROR_IN_JAVA = """class Solution { TreeNode f(TreeNode root) {
    return root == null ? null : new TreeNode(root.val, f(root.right), f(root.left)); } }"""
POINT = "from typing import NamedTuple\nclass Point(NamedTuple):\n  x: int\n  y: int\ndef f(p): return Point(p.y, p.x)"
COLOUR = "from enum import Enum\nclass Hue(Enum):\n  RED = 1\n  BLUE = 2\ndef f(h): return Hue(3 - h.value)"
# Each kind has its keys, its reference and an example. Then come submissions, with words of their rejection.
KINDS = {
    "list": (
        ONE_LIST,
        REVERSE,
        {"args": {"head": [1, 2]}, "expected": [2, 1]},
        {
            "class ListNode:\n  def __init__(self, x): self.val, self.next = x, None\n" + REVERSE: "",
            "def f(head): return head": "WA",
            REVERSE.replace("done = None", "done = head"): "The result has a cycle: `next` of a node that holds",
            REVERSE_IN_JAVA: "",
            REVERSE_IN_JAVA.replace("done = null", "done = head"): "The result has a cycle: `next` of a node",
        },
    ),
    "tree": (
        "params: [{name: root, type: TreeNode, length: [0, 7], range: [0, 9]}]\nreturns: TreeNode",
        MIRROR,
        {"args": {"root": [1, None, 2]}, "expected": [1, 2]},
        {
            MIRROR: "",
            "def f(root): return root": r"root: .*expected: .*actual:",
            MIRROR_IN_JAVA: "",
            MIRROR_IN_JAVA.replace("f(root.right)", "null"): r"root: .*expected: .*actual:",
        },
    ),
    "record": (
        "types: {Point: {x: int, y: int}}\nparams: [{name: p, type: Point, range: [0, 9]}]\nreturns: Point",
        POINT,
        {"args": {"p": {"x": 1, "y": 2}}, "expected": {"x": 2, "y": 1}},
        {
            "class Point:\n  def __init__(self, y, x): self.x, self.y = x, y\n"
            "  def flipped(self): return Point(self.x, self.y)\ndef f(p): return p.flipped()": "",
            "def f(p): return p.y, p.x": "without the attribute x",
            "class Solution { static class Point { int x, y; Point(int x, int y) { this.x = x; this.y = y; } }"
            "Point f(Point p) { return new Point(p.y, p.x); } }": "",
            "class Solution { Point f(Point p) { return p; } }": r"f\(new Point\(",
        },
    ),
    "enum": (
        "types: {Hue: [Hue.RED, Hue.BLUE]}\nparams: [{name: h, type: Hue}]\nreturns: Hue",
        COLOUR,
        {"args": {"h": "Hue.RED"}, "expected": "Hue.BLUE"},
        {
            COLOUR.replace("RED = 1\n  BLUE = 2", "BLUE = 1\n  RED = 2"): "",
            COLOUR.replace("3 - h", "h"): r"expected Hue.BLUE   actual Hue.RED",
            "class Solution { Hue f(Hue h) { return h == Hue.RED ? Hue.BLUE : Hue.RED; } }": "",
        },
    ),
    "bigint": (
        "params: [{name: n, type: int, range: [0, 20000]}]\nreturns: bigint",
        "def f(n): return (-3) ** n",
        {"args": {"n": 50}, "expected": 3**50},
        {
            "def f(n): return 3 ** n * (1 - n % 2 * 2)": "",
            "def f(n): return (-3) ** n + (n > 19000)": "WA",
            "import java.math.*; class Solution { BigInteger f(int n) { return BigInteger.valueOf(-3).pow(n); } }": "",
        },
    ),
    "union": (
        "params: [{name: items, type: 'list[int | str]', length: [1, 3]}]\nreturns: int | str",
        "def f(items): return items[-1]",
        {"args": {"items": [1, "1"]}, "expected": "1"},
        {
            "def f(items): return items.pop()": "",
            "def f(items): return str(items[-1])": r"expected (-?\d+)   actual '\1'",
            "class Solution { Object f(List<Object> items) { return items.get(items.size() - 1); } }": "",
        },
    ),
    "printing": (
        "params: [{name: n, type: int, range: [1, 9]}]\nreturns: None\nprints: true",
        "def f(n):\n  for row in range(n): print(' ' * row + '*')",
        {"args": {"n": 2}, "prints": "*\n *\n"},
        {
            "from sys import stdout\nprint('loaded')\ndef f(n): stdout.write('\\n'.join(' ' * i + '* ' for i in range(n)))": "",
            "def f(n): print('*\\n' * n)": "WA",
            "def f(n): return '*'": "WA",
            "def f(n):\n  for _ in range(10**6): print('*' * 99)": "Most likely a loop never ends",
            'class Solution { void f(int n) { for (int i = 0; i < n; i++) System.out.println(" ".repeat(i) + "*"); } }': "",
            'class Solution { void f(int n) { System.out.println("*"); } }': "WA",
        },
    ),
}


def problem_of(folder, kind):
    keys, reference, example, _ = KINDS[kind]
    return problem_in(folder / "p", f"generated: 30\n{keys}", reference, {"examples": [example]})


@pytest.mark.parametrize("language", ["python", "java"])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_compared_by_what_it_holds(tmp_path, kind, language):
    problem = problem_of(tmp_path, kind)
    for source, words in KINDS[kind][3].items():
        if ("class Solution {" in source) == (language == "java"):
            report = judged_file(problem, "a.java" if language == "java" else "a.py", source)
            text = report_text(report)
            assert report.accepted == (not words) and re.search(words, text), text


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.sampled
def test_a_kit_has_each_kind_and_a_stub_for_it(tmp_path, kind, briefly):
    kit = tmp_path / "kit"
    assert quick_cli("kit", kit, "--problem", problem_of(tmp_path, kind)).returncode == 0
    assert judged_file(kit, "a.py", KINDS[kind][1]).accepted
    assert judged_file(kit, "a.py", (kit / "stubs/f.py").read_text()).verdict == "WA"
    report = judged_file(kit, "a.js", "function f(x) { return x; }")
    assert (report.verdict, report.score) == ("JE", None)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("types: {Box: {next: Box | None}}\nreturns: Box", "Box needs a field that holds a value"),
        ("types: {Box: {x: int, kids: 'list[Box]'}}\nreturns: Box", "a link to another is `Box | None`"),
        ("types: {list: {x: int}}\nreturns: int", "the name of a type already"),
        ("types: {Hue: []}\nreturns: Hue", "must list the names of constants"),
        ("returns: ListNode | str", "only `| None` may be added"),
        ("returns: list[int] | set[int]", "would write alike"),
    ],
)
def test_a_bad_type_is_refused_with_its_cause(tmp_path, keys, cause):
    with pytest.raises(JudgeError, match=f"problem.yaml:4: .*{cause.replace('|', '[|]')}"):
        load_problem(problem_in(tmp_path, f"params: []\n{keys}"))


@pytest.mark.parametrize("language", ["python", "java"])
@pytest.mark.slow
def test_the_longest_number_and_the_longest_list(tmp_path, language, briefly):
    name = "a.py" if language == "python" else "a.java"
    keys = "generated: 0\nparams: [{name: n, type: int}]\nreturns: bigint"
    problem = problem_in(tmp_path / "p", keys, "def f(n): return 10**n - 1", {"a": [{"args": {"n": 100_000}}]})
    in_java = "import java.math.*; class A { BigInteger f(int n) { return BigInteger.TEN.pow(n).subtract(BigInteger.valueOf(1)); } }"
    source = "def f(n): return 10**n - (1)" if language == "python" else in_java
    assert judged_file(problem, name, source).accepted
    assert judged_file(problem, name, source.replace("(1)", "(0)")).verdict == "WA"
    problem_in(problem, keys, "def f(n): return 10**n")
    assert "100,000 digits" in quick_cli("run", name, "--problem", "p", cwd=tmp_path).stderr

    keys = "generated: 0\n" + ONE_LIST.replace("[0, 6]", "100000")
    problem = problem_in(tmp_path / "q", keys, REVERSE, {"a": [{"args": {"head": [1, 2] * 50_000}}]})
    source = REVERSE if language == "python" else REVERSE_IN_JAVA
    assert judged_file(problem, name, source).accepted
    assert judged_file(problem, name, source.replace("return done", "return done.next")).verdict == "WA"


HOMEWORK = '''\
from __future__ import annotations
from dataclasses import dataclass

@dataclass
class Node:
    value: int
    left: Node | None = None
    right: Node | None = None

def height(tree: Node | None) -> int:
    """
    >>> height(Node(1, Node(2), None)), height(None)
    (2, 0)
    """
    return 1 + max(height(tree.left), height(tree.right)) if tree else 0

def greet(name: str) -> None:
    """
    >>> greet("ann")
    Hello, ann!
    """
    print(f"Hello, {name}!")

def power(n: int) -> int:
    """
    >>> power(70)
    1180591620717411303424
    """
    return 2**n
'''


def test_new_finds_nodes_printing_and_large_numbers_and_debug_output_stays_free(tmp_path, briefly):
    problem, printed = new_from(tmp_path, {"hw.py": HOMEWORK})
    assert "only data for the other exercises: Node" in printed
    assert judged_file(problem, "a.py", HOMEWORK.replace("return 2**n", "print(n); return 1 << n")).accepted
    wrong = HOMEWORK.replace("max(", "min(").replace('{name}!")', '{name}")').replace("2**n", "int(2.0**n) + (n > 70)")
    assert [one.report.verdict for one in judged_file(problem, "a.py", wrong).functions] == ["WA"] * 3


@pytest.mark.slow
def test_java_may_have_a_file_for_each_class_and_one_for_the_functions(tmp_path, judge_files):
    text = "class Tally:\n  def one(self) -> int: return 1\ndef double(n: int) -> int: return 2 * n\n"
    problem, _ = new_from(tmp_path, {"hw.py": text.replace("double", "twice")})
    files = {
        "Tally.java": "public class Tally { int count = 1; int one() { return count; } }",
        "Solution.java": "public class Solution { int twice(int n) { return 2 * n; } }",
    }
    report = judge_files(files, problem=problem)
    assert report.accepted and "Judged" not in report_text(report)
