"""Problems with several right answers, and what `check` says of a weak or broken problem."""

import pytest

import dice_judge
from dice_judge.problem.checker import Comparison, ValueChecker
from dice_judge.problem.signatures.effects import Effect
from dice_judge.problem.types import type_called
from support import cli, problem_in, signature_of, write

ARRAY = 'params: [{name: a, type: "int[]", length: [1, 8], range: [0, 9]}]\ngenerated: 40\n'
ONE = {"a": [{"args": {"a": [1, 2, 2]}}]}
ANY_MAXIMUM = (
    "def accepts(args, expected, actual): return 0 <= actual < len(args[0]) and args[0][actual] == max(args[0])"
)
FIRST_MAXIMUM = "def f(a): return a.index(max(a))"


def judged(folder, source, **options):
    return dice_judge.judge(write(folder, {"mine/a.py": source}) / "mine/a.py", problem=folder, **options)


@pytest.mark.parametrize(
    ("returns", "expected", "actual", "same"),
    [
        ("int[]", [1, 2, 2], [2, 1, 2], True),
        ("int[]", [1, 2, 2], [1, 1, 2], False),
        ("int[]", [0], [], False),
        ("int[][]", [[1, 2], [3]], [[3], [1, 2]], True),
        ("int[][]", [[1, 2], [3]], [[3], [2, 1]], False),
        ("double[][]", [[1.0, 5.0], [1.0, 7.0]], [[1.0 + 1e-12, 5.0], [1.0, 7.0]], True),
        ("double[][]", [[1.0, 5.0], [1.0, 7.0]], [[1.0, 5.0], [1.0 - 1e-12, 7.0]], True),
        ("double[][]", [[1.0 + 1e-12, 5.0], [1.0, 7.0]], [[1.0, 5.0], [1.0, 7.0]], True),
        ("double[]", [0.0], [float("nan")], False),
    ],
)
def test_any_order(returns, expected, actual, same):
    assert (
        ValueChecker(signature_of([], type_called(returns)), Comparison.UNORDERED).same(
            Effect(expected), Effect(actual)
        )
        is same
    )


def test_any_order_finds_what_the_longest_wrong_answer_lacks():
    checker = ValueChecker(signature_of([], type_called("int[]")), Comparison.UNORDERED)
    assert checker.signature.returns.first_missing(list(range(100_000)), list(range(50_000, 150_000)), 0) == [49_999]


def test_any_order_holds_in_case_files_shrinking_and_the_benchmark(tmp_path):
    cases = {"a": [{"args": {"a": [1, 2, 2]}, "expected": [2, 1]}]}
    problem_in(tmp_path, ARRAY + "returns: int[]\ncompare: unordered", "def f(a): return sorted(set(a))", cases)
    right = judged(tmp_path, "def f(a): return sorted(set(a))[::-1]", bench=True)
    assert (right.verdict, right.notes, right.benchmark.ratio > 0) == ("AC", [], True)
    wrong = judged(tmp_path, "def f(a): return [x if x < 9 else 8 for x in sorted(set(a))[::-1]]")
    assert wrong.counterexample.args == {"a": [9]}
    assert wrong.message == "Any order will do, but the answer has one 9 too few and one 8 too many."


@pytest.mark.slow
def test_the_hook_decides_in_verdicts_shrinking_and_the_benchmark(tmp_path):
    problem_in(tmp_path, ARRAY + "returns: int", FIRST_MAXIMUM, ONE, ANY_MAXIMUM)
    right = judged(tmp_path, "def f(a): return max(range(len(a)), key=lambda i: (a[i], i))", bench=True)
    assert (right.verdict, right.notes, right.benchmark.ratio > 0) == ("AC", [], True)
    wrong = judged(tmp_path, "def f(a): return len(a) - 1")
    assert (wrong.counterexample.args, "several right answers" in wrong.message) == ({"a": [4, 3]}, True)


@pytest.mark.parametrize("source", ["def f(a): return [7] * 30_000", "input()\nprint('7 ' * 30_000)"])
def test_the_hook_may_accept_an_answer_far_longer_than_the_references(tmp_path, source):
    hooks = "def accepts(args, expected, actual): return 7 in actual"
    problem_in(tmp_path, ARRAY.replace("40", "1") + "returns: int[]", "def f(a): return [7]", ONE, hooks)
    assert judged(tmp_path, source, program="print" in source).verdict == "AC"


@pytest.mark.parametrize(
    ("body", "words"),
    [("return args[0][actual] == max(args[0])", "IndexError"), ("actual == expected", "must return True or False")],
)
@pytest.mark.sampled
def test_a_faulty_hook_gives_no_verdict_and_fails_the_audit(tmp_path, body, words):
    problem_in(tmp_path, ARRAY + "returns: int", FIRST_MAXIMUM, ONE, f"def accepts(args, expected, actual): {body}")
    report = judged(tmp_path, "def f(a): return 99")
    assert (report.verdict, words in report.message, "here 99" in report.message) == ("JE", True, True)
    result = cli("check", "--problem", tmp_path)
    assert (result.returncode, words in result.stdout) == (2, True)


@pytest.mark.parametrize(
    ("more", "hooks", "words"),
    [
        ("returns: int\ncompare: unordered", None, "needs an array"),
        ("returns: int[]\ncompare: set", None, "compare must be one of"),
        ("returns: int[]\ncompare: unordered", ANY_MAXIMUM, "keep one"),
        ("returns: int\nclass: A", None, "either `function`, or"),
        ("returns: int", "def accepts(args, expected, actual): return False", "refuses the reference's own answer"),
    ],
)
@pytest.mark.sampled
def test_a_faulty_rule(tmp_path, more, hooks, words):
    result = cli("check", "--problem", problem_in(tmp_path, ARRAY + more, FIRST_MAXIMUM, ONE, hooks))
    assert (result.returncode, words in result.stdout + result.stderr) == (2, True), result.stdout


LEAP = "params: [{name: year, type: int, range: [1, 2400]}]\nreturns: boolean\n"
IS_LEAP = "def f(year): return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)"
YEARS = {"a": [{"args": {"year": year}} for year in (1, 4, 2399, 2400)]}
LONG = 'params: [{name: a, type: "int[]", length: [1, 50], range: [1, 60]}]\nreturns: int\ngenerated: 60'
EDGES = {"a": [{"args": {"a": list(range(1, 50)) + [60]}}, {"args": {"a": [1]}}]}


@pytest.mark.parametrize(
    ("spec", "reference", "cases", "hooks", "words"),
    [
        (LEAP + "score: passed", IS_LEAP, YEARS, None, "always returns false scores 62.8"),
        (LEAP + "generated: 30", IS_LEAP, YEARS, None, "`generated: 2400` plays them all"),
        (
            LONG,
            "def f(a): return sum(a)",
            EDGES,
            "def validate(a): return None if len(set(a)) == len(a) else 'no'",
            "short cases",
        ),
        (
            LONG,
            "def f(a): return sum(a)",
            EDGES,
            "def validate(a): return None if a[0] == 1 and sum(a) in (1, 1285) else 'no'",
            "of 60",
        ),
        (
            LONG.replace("[1, 60]", "[1, 50], distinct: true"),
            "def f(a): return a[0]",
            {"a": [{"args": {"a": list(range(1, 51))}}, {"args": {"a": [1]}}]},
            "def validate(a): return None if max(a) == len(a) else 'no permutation'",
            "few cases of middle length: a is 13 to 38 long in 0 of 60",
        ),
        (LONG, "def f(a): return sum(a)", EDGES, "def validator(a): pass", "is it meant to be `validate`?"),
        (LONG, "def f(a): return sum(a)", EDGES, "def accept(a, b, c): pass", "is it meant to be `accepts`?"),
    ],
    ids=range(7),
)
@pytest.mark.sampled
def test_the_audit_warns(tmp_path, spec, reference, cases, hooks, words):
    result = cli("check", "--problem", problem_in(tmp_path, spec, reference, cases, hooks))
    assert (result.returncode, words in result.stdout) == (0, True), result.stdout


@pytest.mark.slow
def test_all_or_nothing_cures_a_constant_answer_and_no_year_is_missed(tmp_path):
    problem_in(tmp_path, LEAP + "groups: {a: 1, generated: {weight: 9, all_or_nothing: true}}", IS_LEAP, YEARS)
    assert "warn" not in cli("check", "--problem", tmp_path).stdout
    report = judged(tmp_path, IS_LEAP + " and year != 1204", seed=5)
    assert (report.score, report.counterexample.args) == (10, {"year": 1204})


def test_a_reference_that_fails_shows_the_input_and_asks_for_a_constraint(tmp_path):
    result = cli("check", "--problem", problem_in(tmp_path, ARRAY + "returns: int", "def f(a): return a[1]", ONE))
    assert result.returncode == 2
    assert all(words in result.stdout for words in ("f.py:1: IndexError", "(for ([", "is a constraint missing"))
    assert judged(tmp_path, "def f(a): return a[1]").accepted


def test_one_assert_states_a_rule_for_drawn_inputs_too(tmp_path):
    problem_in(tmp_path, ARRAY + "returns: int", "def f(a):\n    assert len(a) != 2\n    return len(a)", ONE)
    assert judged(tmp_path, "def f(a): return len(a) if len(a) != 2 else 0").accepted
    assert len(judged(tmp_path, "def f(a): return min(len(a), 1)").counterexample.args["a"]) == 3
    assert cli("check", "--problem", tmp_path).returncode == 0


@pytest.mark.slow
def test_accepts_is_not_asked_about_the_references_own_answer(judge, tmp_path):
    reference = "def f(n): return n or -1"
    hooks = "def accepts(args, expected, actual): return expected != -1 and actual > 0"
    spec = "params: [{name: n, type: int, range: [0, 9]}]\nreturns: int"
    problem = problem_in(tmp_path / "p", spec, reference, {"a": [{"args": {"n": 0}, "expected": -1}]}, hooks)
    verdicts = [judge("f.py", text, problem=problem).verdict for text in (reference, "def f(n): return 1")]
    assert (verdicts, cli("check", "--problem", problem).returncode) == (["AC", "WA"], 0)
