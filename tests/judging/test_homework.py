"""A problem with several functions, which change their arguments or raise. All submissions here are model-written."""

import csv
import json
import shutil

import pytest

import dice_judge
from dice_judge.model import JudgeError, report_from_json
from dice_judge.reports.lines import report_text
from support import LANGUAGES, cli, edit, grade, on_every_runtime, problem_in, results, write

SPEC = """\
format: 1
name: hw
generated: 12
functions:
  - function: drop_odd
    params: [{name: items, type: "list[int]", length: [0, 5], range: [0, 9]}]
    returns: None
    changes: [items]
  - function: first_pair
    weight: 3
    params: [{name: ages, type: "dict[str, int]", length: [0, 3], item_length: 1, alphabet: abc, range: [-2, 9]}]
    returns: tuple[str, int] | None
    raises: [ValueError, KeyError]
    forbid: [sorted]
"""
DROP = "def drop_odd(items):\n    items[:] = [item for item in items if item % 2 == 0]\n"
PAIR = """\
def first_pair(ages):
    if any(age < 0 for age in ages.values()):
        raise ValueError("negative")
    return min(ages.items(), default=None)
"""
OTHERS = {
    ".java": """import java.util.*;
class Hw {
    static class Pair { String name; long age; Pair(String n, long a) { name = n; age = a; } }
    static void dropOdd(ArrayList<Integer> items) { items.removeIf(item -> item % 2 == 1); }
    Optional<Pair> firstPair(TreeMap<String, Long> ages) {
        for (long age : ages.values()) if (age < 0) throw new NumberFormatException("negative");
        return Optional.ofNullable(ages.firstEntry()).map(first -> new Pair(first.getKey(), first.getValue()));
    }
}""",
    ".cs": """using System; using System.Linq; using System.Collections.Generic;
class Hw {
    static void DropOdd(List<int> items) { items.RemoveAll(item => item % 2 == 1); }
    Tuple<string, int> FirstPair(IDictionary<string, int> ages) {
        if (ages.Values.Any(age => age < 0)) throw new ArgumentOutOfRangeException();
        return ages.Count == 0 ? null : Tuple.Create(ages.Keys.Min(), ages[ages.Keys.Min()]);
    }
}""",
    ".cpp": """#include <bits/stdc++.h>
using namespace std;
void drop_odd(vector<int>& v) { v.erase(remove_if(v.begin(), v.end(), [](int x) { return x % 2; }), v.end()); }
optional<tuple<string, int>> first_pair(const unordered_map<string, int>& ages) {
    for (auto& [name, age] : ages) if (age < 0) throw invalid_argument("negative");
    if (ages.empty()) return nullopt;
    return *min_element(ages.begin(), ages.end());
}""",
    ".js": """function drop_odd(items) { items.splice(0, 99, ...items.filter((item) => item % 2 === 0)); }
function first_pair(ages) {
  if (Object.values(ages).some((age) => age < 0)) throw new Error("negative");
  return Object.entries(ages).sort()[0];
}""",
    ".py": DROP + PAIR,
}


@pytest.fixture(scope="module")
def hw(tmp_path_factory):
    files = {
        "problem.yaml": SPEC,
        "solution/hw.py": DROP + PAIR.replace("min(ages.items(), default=None)", "(sorted(ages.items()) or [None])[0]"),
        "cases/drop_odd/examples.yaml": "cases: [{id: a, args: {items: [1, 2]}, changes: {items: [2]}}]",
        "cases/first_pair/examples.yaml": (
            "cases: [{id: a, args: {ages: {b: 1, a: 2}}, expected: [a, 2]}, {id: b, args: {ages: {a: -1}}, raises: ValueError}]"
        ),
    }
    return write(tmp_path_factory.mktemp("hw"), files)


@pytest.fixture
def copy(hw, tmp_path):
    return shutil.copytree(hw, tmp_path / "hw")


def verdicts(report):
    return [str(one.verdict) for one in (report, *(part.report for part in report.functions))]


@on_every_runtime
def test_each_language_uses_its_own_names_containers_and_exceptions(judge, hw, language):
    report = judge(language, OTHERS[LANGUAGES[language]], problem=hw)
    assert (verdicts(report), report.score) == (["AC"] * 3, 100), report_text(report)


def test_an_exception_where_none_is_due_is_a_runtime_error(judge, hw, language, briefly):
    text = OTHERS[LANGUAGES[language]].replace("age < 0", "age < 3")
    report = judge(language, text, problem=hw, function="first_pair")
    assert (report.verdict, report.counterexample.args) == ("RE", {"ages": {"a": 0}})
    assert report.line == {"python": 5, "java": 6, "csharp": 5, "javascript": 3, "cpp": None}[language]


@pytest.mark.parametrize(
    ("text", "expected", "words"),
    [
        (PAIR, ["WA", "CE", "AC"], "Found no function drop_odd"),
        (DROP.replace("[:]", "") + PAIR, ["WA", "WA", "AC"], "expected items = []   actual items = [1]"),
        (DROP + "    return items\n" + PAIR, ["WA", "WA", "AC"], "which is not the expected None"),
        (
            DROP + "    items.append('a')\n" + PAIR,
            ["WA", "WA", "AC"],
            "After the call, items is ['a'], which is no list[int]",
        ),
        (DROP + PAIR.replace("raise ValueError", "return "), ["WA", "AC", "WA"], "expected raise ValueError"),
        (DROP + PAIR.replace("raise ValueError", "print"), ["WA", "AC", "WA"], "It must raise ValueError here"),
        (DROP + PAIR.replace("ValueError", "KeyError"), ["RE", "AC", "RE"], "KeyError: 'negative'"),
        (DROP + PAIR.replace("ValueError", "UnicodeError"), ["AC", "AC", "AC"], "score 100, weight 3"),
        (DROP + PAIR.replace("min(ages.items()", "min(map(list, ages.items())"), ["WA", "AC", "WA"], "actual ['a', 3]"),
        (DROP + PAIR.replace("(ages.items()", "(sorted(ages.items())"), ["WA", "AC", "CE"], "forbids `sorted`"),
        (DROP + PAIR + "(", ["CE", "CE", "CE"], "SyntaxError"),
    ],
)
@pytest.mark.sampled
def test_a_fault_costs_only_its_own_function(judge, hw, text, expected, words):
    report = judge("python", text, problem=hw)
    first, second = (part.report.score for part in report.functions)
    assert verdicts(report) == expected
    assert report.score == pytest.approx((first + 3 * second) / 4, abs=0.1)
    assert report_text(report).count(words) == 1, report_text(report)
    assert report_from_json(json.loads(json.dumps(report.to_json()))) == report


def test_each_function_may_have_a_file_of_its_own_beside_the_stub(judge_files, hw):
    stub = cli("stub", "python", "--problem", hw).stdout
    assert judge_files({"one.py": DROP, "two.py": PAIR}, problem=hw).accepted
    assert judge_files({"hw.py": stub, "mine.py": PAIR}, problem=hw).score == 75


def test_a_language_that_is_not_allowed_is_a_ce_but_one_that_cannot_express_it_gets_no_grade(judge, copy):
    report = judge("a.c", "int main() {}", problem=copy)
    assert (report.verdict, report.score) == ("JE", None) and "C cannot express" in report.message
    assert "a submission in C or Go or Rust gets no grade" in cli("check", "--problem", copy).stdout
    edit(copy / "problem.yaml", "name: hw", "name: hw\nlanguages: [javascript, rust]")
    assert "does not allow Python" in judge("python", DROP + PAIR, problem=copy).message
    result = cli("check", "--problem", copy)
    assert (result.returncode, "in Rust gets no grade" in result.stdout, "hw.py gets" in result.stdout) == (
        2,
        True,
        False,
    )


def test_a_class_is_graded_function_by_function(hw, tmp_path):
    files = {
        "ann.py": DROP + PAIR,
        "bo.py": DROP.replace("drop_odd", "dropOdd") + PAIR,
        "cy.py": DROP,
        "di.pdf": "%PDF-",
    }
    write(tmp_path, {"policy.yaml": "format: 1\nform_penalty: 20", **{f"class/{name}": files[name] for name in files}})
    result = grade(tmp_path, hw, "--policy", "policy.yaml")
    assert {name: row["grade"] for name, row in results(tmp_path / "out").items()} == {
        "ann": 100,
        "bo": 95,
        "cy": 25,
        "di": 0,
    }
    rows = csv.DictReader((tmp_path / "out/grades.csv").read_text("utf-8-sig").splitlines())
    assert [row["Score of first_pair"] for row in rows] == ["100", "100", "0", "0"]
    for text in (result.stdout, (tmp_path / "out/report.html").read_text()):
        assert "drop_odd: 2 of 4 accepted, mean score 50.0" in text
    assert "(1 x 80 + 3 x 100) / 4 gives 95" in (tmp_path / "out/feedback/bo.txt").read_text()
    assert grade(tmp_path, hw, "--only", "cy").returncode == 0


def test_a_kit_and_a_saved_case_hold_what_is_changed_and_raised(judge, copy, tmp_path):
    write(copy, {"cases/first_pair/secret.yaml": "cases: [{id: s, args: {ages: {c: 9, b: 9, a: 9}}}]"})
    edit(
        copy / "problem.yaml", "weight: 3", "weight: 3\n    groups: {examples: 1, generated: 1, secret: {hidden: true}}"
    )
    assert cli("kit", tmp_path / "kit", "--problem", copy).returncode == 0
    assert not list((tmp_path / "kit").rglob("secret*"))
    assert judge("python", DROP + PAIR, problem=tmp_path / "kit").accepted
    assert judge("python", PAIR, problem=tmp_path / "kit").score == 75

    write(tmp_path, {"wrong.py": DROP.replace("[:]", "") + PAIR})
    options = ("run", "wrong.py", "--problem", copy, "--save-case", "more.yaml")
    assert "as in --function drop_odd" in cli(*options, cwd=tmp_path).stderr
    assert cli(*options, "--function", "drop_odd", cwd=tmp_path).returncode == 1
    assert "changes: {items: []}" in (tmp_path / "more.yaml").read_text()


@pytest.mark.slow
def test_the_slowest_function_stands_for_the_submission(hw, tmp_path):
    write(tmp_path, {"slow.py": DROP + "    sum(range(3000))\n" + PAIR})
    assert cli("run", "slow.py", "--problem", hw, "--bench-seconds", 0.01, "--json", "r", cwd=tmp_path).returncode == 0
    report = json.loads((tmp_path / "r").read_text())
    assert report["benchmark"] == max((part["benchmark"] for part in report["functions"]), key=lambda one: one["ratio"])


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        (
            "problem.yaml",
            "changes: [items]",
            "changes: [item]",
            "problem.yaml:8: changes has `item`; the parameters are",
        ),
        ("problem.yaml", "    changes: [items]\n", "", "nothing can be judged"),
        ("problem.yaml", "first_pair", "dropOdd", "is spelt like another"),
        ("problem.yaml", "name: hw", "name: hw\nlanguages: [c++]", "languages has `c\\+\\+`; known: c, cpp"),
        ("cases/first_pair/examples.yaml", "ValueError", "OSError", "raises must be one of ValueError, KeyError"),
        (
            "cases/drop_odd/examples.yaml",
            "[2]",
            "[1]",
            r"expected is items = \[1\], but the reference returns items = \[2\]",
        ),
        ("problem.yaml", "name: hw", "name: hw\nscore: best", "score must be passed or achieved"),
        ("problem.yaml", "weight: 3", "weight: 3\n    doctests: [{run: 'f('}]", "run must be one statement"),
        ("cases/lost.yaml", "", "cases: []", "move it to the folder of its function"),
        ("solution/hooks.py", "", "x = 1", "each function has its own hooks"),
    ],
)
def test_a_faulty_problem_is_refused(judge, copy, file, old, new, cause):
    if old:
        edit(copy / file, old, new)
    else:
        write(copy, {file: new})
    with pytest.raises(JudgeError, match=cause):
        judge("python", DROP, problem=copy)


@pytest.mark.parametrize(
    ("keys", "body", "verdict"),
    [
        ("returns: float\ntolerance: 0.01", "return len(a) + 0.005", "AC"),
        ("returns: float", "return len(a) + 0.005", "WA"),
        ("returns: int\nchanges: [a]", "count = len(a); a.clear(); return count", "WA"),
        ("returns: int\ntuples: both", "return len(a + [])", "RE"),
        ("returns: int\nraises: [RuntimeError]", "return len(a) or f(a)", "RE"),
    ],
)
@pytest.mark.sampled
def test_the_keys_of_one_function(tmp_path, keys, body, verdict):
    spec = f"params: [{{name: a, type: 'int[]', length: [0, 2], range: [0, 1]}}]\n{keys}"
    reference = "def f(a):\n    if not a: raise RuntimeError\n    return len(a)" if "raises" in keys else "f = len"
    problem = problem_in(tmp_path / "p", spec, reference, {"a": [{"args": {"a": [1]}}]})
    report = dice_judge.judge(write(tmp_path, {"a.py": f"def f(a): {body}"}) / "a.py", problem=problem)
    assert report.verdict == verdict
    assert "both" not in keys or report.counterexample.call == "f((0,))"


def test_tuples_are_not_promised_for_a_parameter_that_is_always_a_list(tmp_path):
    spec = "params: [{name: a, type: 'list[int]'}]\nreturns: int\ntuples: both"
    problem_in(tmp_path, spec, "f = len", {"a": [{"args": {"a": [1]}}]})
    with pytest.raises(dice_judge.JudgeError, match=r"problem.yaml.*list\[int\] never comes as a tuple"):
        dice_judge.judge(write(tmp_path, {"a.py": "f = len"}) / "a.py", problem=tmp_path)


def test_functions_that_fail_alike_in_hidden_cases_keep_their_own_scores(judge, copy):
    edit(copy / "problem.yaml", "generated: 12", "generated: 0\ngroups: {examples: 1, secret: {hidden: true}}")
    secrets = {
        "drop_odd": "{id: s, args: {items: [9]}}",
        "first_pair": "{id: s, args: {ages: {c: 9}}}, {id: t, args: {ages: {}}}",
    }
    write(copy, {f"cases/{name}/secret.yaml": f"cases: [{cases}]" for name, cases in secrets.items()})
    text = DROP.replace("== 0", "== 0 or item == 9") + PAIR.replace("age < 0", "age in (-1, 9)").replace(
        'raise ValueError("negative")', "return None if 'c' in ages else int('x')"
    )
    report = judge("python", text, problem=copy)
    assert [one.score for one in (report, *(part.report for part in report.functions))] == [68.7, 50, 75]
    assert "[9]" not in json.dumps(report.to_json())
