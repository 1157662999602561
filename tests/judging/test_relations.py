"""How wrong answers relate to right ones, which inputs fail, and the input that is shown. No problem here has hooks."""

import re

import pytest

import dice_judge
from dice_judge.judging.explain.relations import _SORTS, Wrong
from support import ROOT, problem_in, write

NUMBERS = "{name: a, type: 'int[]', length: [0, 8], range: [-20, 20]}"
SORTS = "return sorted(a)"


def judged(folder, right, wrong, returns="long", params=NUMBERS, more="generated: 120", args=None):
    args = args or {"a": [2, 1]}
    header = f"def f({', '.join(args)}):\n    "
    problem_in(folder, f"params: [{params}]\nreturns: '{returns}'\n{more}", header + right, {"own": [{"args": args}]})
    return dice_judge.judge(write(folder, {"mine.py": header + wrong}) / "mine.py", problem=folder)


@pytest.mark.parametrize(
    ("name", "pairs"),
    [
        ("same_value", [(1, 0), (5, 0)]),
        ("wrapped_32_bits", [(2**31, -(2**31)), (2**32 + 5, 5)]),
        ("off_by_one", [([1, 2], [2, 2]), ([7], [8])]),
        ("off_by_one", [(3, 4), (9, 8)]),
        ("off_by_constant", [({"a": 3}, {"a": 13}), ({"b": 5, "c": 1}, {"c": 1, "b": 15})]),
        ("wrong_sign", [(3, -3), (-8, 8)]),
        ("scaled", [(3, 6), (10, 20)]),
        ("truncated", [(1.5, 1.0), (-2.75, -2.0)]),
        ("rounded", [(1.23456, 1.23), (9.8765, 9.88)]),
        ("reversed", [("abc", "cba"), ([1, 2], [2, 1])]),
        ("last_missing", [([1, 2], [1]), ([5], [])]),
        ("first_missing", [("ab", "b"), ("xyz", "yz")]),
        ("extra_at_end", [("a", "a,"), ("b,c", "b,c,")]),
        ("letter_case", [("Ab", "ab"), ("C", "c")]),
        ("white_space", [("a b", "ab"), ("c", " c ")]),
        ("other_order", [([[1], [7], [3]], [[7], [1], [3]]), ([[4], [9]], [[9], [4]])]),
        ("repeats_dropped", [([1, 2, 1, 3], [1, 2, 3]), ([4, 4, 4], [4])]),
        ("cut_short", [([1, 2, 3], [1]), ([4, 5], [])]),
        ("last_wrong", [(["a", "b"], ["a", "c"]), (["d"], ["e"])]),
        ("elements_missing", [({1, 2}, {2}), ({3, 4, 5}, {4})]),
        ("too_low", [(9, 2), (5, 1)]),
        (None, [(9, 2), (5, 8)]),
        (None, [(1.0, float("nan")), (2.0, float("inf"))]),
        (None, [(None, 3), (4, None)]),
    ],
)
def test_the_first_relation_that_holds_of_all_is_the_plainest(name, pairs):
    found = [[one for sort in _SORTS for one in sort(Wrong(*pair))] for pair in pairs]
    assert next((one.name for one in found[0] if all(one in others for others in found)), None) == name


@pytest.mark.parametrize(
    ("right", "wrong", "returns", "name", "words"),
    [
        ("return len(a)", "return len(a) - 1", "int", "off_by_one", "its answer is 1 too low"),
        ("return sum(a)", "return sum(a[:-1])", "long", "off_by_input", "minus the last element of a"),
        ("return sum(a)", "return 7", "long", "same_value", "whatever the input, its answer is 7"),
        (SORTS, "return a", "int[]", "input_returned", "just a, as it was passed in"),
        (SORTS, "return sorted(a)[::-1]", "int[]", "reversed", "reversed"),
        ("return sum(a) > 0", "return sum(a) <= 0", "boolean", "opposite", "the opposite"),
        ("return sum(a)", "print('sum:', sum(a))", "long", "printed_not_returned", "prints the right answer"),
    ],
)
@pytest.mark.sampled
def test_a_relation_is_named_with_the_cases_that_it_rests_on(tmp_path, right, wrong, returns, name, words):
    report = judged(tmp_path, right, wrong, returns)
    assert (report.relation["name"], words in report.relation["sentence"]) == (name, True), report.relation
    counts = {report.cases["total"], report.cases["total"] - report.cases["passed"]}
    assert {int(count) for count in re.findall(r"all (\d+) cases", report.relation["sentence"])} <= counts


def test_one_case_against_a_relation_voids_it(tmp_path):
    report = judged(tmp_path, "return len(a)", "return -9 if a == [2, 1] else len(a) + 1")
    assert (report.verdict, report.relation) == ("WA", None)


def test_a_changed_argument_has_a_relation_too(tmp_path):
    report = judged(tmp_path, "a.sort()", "a.sort(reverse=True)", "None", more="generated: 60\nchanges: [a]")
    assert report.relation["sentence"].endswith("a after the call is the right one, reversed.")


def test_test_files_have_relations(tmp_path):
    files = {f"t/{n}.{end}": f"{n * times}\n" for n in (3, 5, 8) for end, times in (("in", 1), ("ans", 3))}
    write(tmp_path, {**files, "a.py": "print(3 * int(input()) + 1)"})
    report = dice_judge.judge(tmp_path / "a.py", problem=tmp_path / "t")
    assert report.relation["sentence"] == "In all 3 cases that it fails, its answer is 1 too high."


def test_no_sentence_rests_on_a_hidden_case_or_shows_its_run(tmp_path):
    groups = "groups: {own: 1, open: {weight: 1, generated: 40, where: {a: {length: [0, 4]}}}, "
    groups += "secret: {weight: 1, generated: 40, hidden: true, where: {a: {length: [6, 8]}}}}"
    only_hidden = judged(tmp_path, "return len(a)", "print(a); n = len(a); return min(n, 5)", more=groups)
    assert only_hidden.verdict == "WA"
    assert not any([only_hidden.relation, only_hidden.pattern, only_hidden.steps, only_hidden.counterexample])
    both = judged(tmp_path, "return len(a)", "return 99 if len(a) > 5 else len(a) + 1", more=groups)
    assert both.relation["sentence"] == "In all 41 visible cases that it fails, its answer is 1 too high."


@pytest.mark.parametrize(
    ("right", "wrong", "pattern"),
    [
        (
            "return sum(a)",
            "return sum(set(a))",
            r"It fails only where a has a repeated element: in (\d+) of those \d+ cases, and in none of the other \d+\.",
        ),
        (
            "return max(a, default=0)",
            "return max([0, *a])",
            r"It fails all (\d+) cases in which a has only negative .*",
        ),
    ],
)
def test_a_property_that_every_failure_needs_is_named(tmp_path, right, wrong, pattern):
    report = judged(tmp_path, right, wrong)
    assert int(re.fullmatch(pattern, report.pattern)[1]) == report.cases["total"] - report.cases["passed"]


def test_a_property_with_which_nearly_all_cases_pass_is_not_named(tmp_path):
    params = "{name: n, type: int, range: [0, 1499]}"
    report = judged(tmp_path, "return (n + 59) // 60", "return n // 60 + 1", "int", params, "generated: 1500", {"n": 1})
    assert (report.relation["name"], report.pattern) == ("off_by_one", None)


def test_two_parameters_are_compared(tmp_path):
    params = f"{NUMBERS}, {{name: x, type: int, range: [-20, 20]}}"
    report = judged(
        tmp_path, "return sum(y < x for y in a)", "return sum(y <= x for y in a)", params=params, args={"a": [], "x": 1}
    )
    assert "in which x is in a," in report.pattern
    assert report.topics == ["Fails where x is in a"]


@pytest.mark.parametrize(
    ("right", "wrong", "shown"),
    [
        ("return len(a)", "return len(a) + 1", [3]),  # The empty list fails too.
        ("return sum(a)", "return sum(a) + (len(a) > 1)", [4, 3]),
        ("return len(a)", "return len(set(a))", [3, 3]),
        ("return 0", "return int(0 in a)", [0]),
        ("return 0", "return int(not a)", []),
    ],
)
@pytest.mark.sampled
def test_the_input_shown_has_distinct_values_unless_the_fault_needs_others(tmp_path, right, wrong, shown):
    example = judged(tmp_path, right, wrong).counterexample
    assert sorted(example.args["a"]) == sorted(shown)


@pytest.mark.slow
def test_two_faults_get_two_inputs(tmp_path):
    start = "def find_pair(numbers, target):\n    for i, x in enumerate(numbers):\n        if target - x in "
    faults = ["numbers: return [numbers.index(target - x), i]", "numbers[:i]: return [target - x, x]"]
    examples = []
    for fault in faults:
        write(tmp_path, {"mine.py": f"{start}{fault}\n    return []"})
        problem = write(tmp_path / "p", {name: (ROOT / "examples/find_pair" / name).read_text() for name in FIND_PAIR})
        (problem / "problem.yaml").write_text((problem / "problem.yaml").read_text().partition("  large:")[0])
        examples.append(dice_judge.judge(tmp_path / "mine.py", problem=problem).counterexample)
    assert [len({*example.args["numbers"], example.args["target"]}) for example in examples] == [3, 3]
    assert examples[0].actual[0] == examples[0].actual[1]
    assert examples[1].actual == examples[1].args["numbers"]


FIND_PAIR = ("problem.yaml", "cases/examples.yaml", "solution/find_pair.py", "solution/hooks.py")


def test_shrinking_keeps_the_line_of_an_error(tmp_path):
    report = judged(tmp_path, "return 0", "a[0]\n    return a[2] * 0")
    assert (report.line, len(report.counterexample.args["a"]) > 0) == (3, True)
