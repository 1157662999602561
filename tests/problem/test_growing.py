"""Cases that grow from a homework's examples. The references and the submissions here are model-written."""

import json
import re
import textwrap

import pytest

import dice_judge
from dice_judge.model import Options
from dice_judge.problem.loading import load_problem, load_suite
from dice_judge.reports.lines import report_text
from support import cli, edit, need_language, problem_in, quick_cli, quick_grade, write


def function(heading, body, *doc):
    lines = [f"def f{heading}:", '"""', *doc, '"""', *body.split("\n")]
    return "\n    ".join(lines) + "\n"


def made(folder, text):
    """The problem that `new` makes, and what it prints."""
    result = quick_cli("new", "p", "--from", "hw.py", cwd=write(folder, {"hw.py": text}))
    assert result.returncode == 0, result.stderr
    return folder / "p", result.stdout


def inputs_of(folder, seed=0, part="cases"):
    problem = load_problem(folder)
    return [
        problem.signature.decode_args(case.request) for case in getattr(load_suite(problem, Options(seed=seed)), part)
    ]


def judged(problem, text, **options):
    return dice_judge.judge(
        write(problem.parent, {"answer.py": textwrap.dedent(text)}) / "answer.py", problem=problem, **options
    )


LEAP = function(
    "(year: int) -> bool",
    "return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)",
    *(">>> f(2024)", "True", ">>> f(2023)", "False"),
)
DATE = function(
    "(text: str) -> bool",
    """parts = text.split("-")
if [len(part) for part in parts] != [4, 2, 2] or not "".join(parts).isdigit():
    return False
year, month, day = map(int, parts)
return 1 <= month <= 12 and 1 <= day <= [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1]""",
    *("Whether it is a real date.", ">>> f('2023-02-28')", "True", ">>> f('2023-13-01')", "False"),
)
TOTAL = function("(a: list[int]) -> int", "return sum(a)", ">>> f([3, 1, 2])", "6")


@pytest.fixture(scope="module")
def leap(tmp_path_factory):
    return made(tmp_path_factory.mktemp("leap"), LEAP)[0]


# Only what the file promises

PROMISES = {
    "empty, 0 and negative": (TOTAL, lambda a: min(a, default=0) <= 0, "a: empty, negative numbers, 0"),
    "unequal lengths": (
        function("(a: list[int], b: list[int]) -> int", "return sum(x * y for x, y in zip(a, b))", ">>> f([1], [2])", "2"),
        lambda a, b: len(a) != len(b),
        "another length than b",
    ),
    "a pair out of order": (
        function("(a: int, b: int) -> int", "return sum(range(a, b + 1))", ">>> f(2, 4)", "9"),
        lambda a, b: a > b,
        "above b",
    ),
    "an index past the end": (
        function("(a: str, index: int) -> str", "return a[:index] + a[index + 1 :]", ">>> f('hat', 1)", "'ht'"),
        lambda a, index: index >= len(a),
        "past the end of a",
    ),
    "a foreign character": (
        function("(a: str) -> list[str]", "return ['on' for bit in a if bit == '1']", "a is binary.", ">>> f('10')", "['on']"),
        lambda a: a.strip("01"),
        "other digits",
    ),
    "another form": (
        function("(a: str) -> int", "return int(a[:2]) * 60 + int(a[3:])", ">>> f('09:30')", "570"),
        lambda a: not re.fullmatch(r"([01]\d|2[0-3]):[0-5]\d", a),
        "dates or times that do not exist",
    ),
    "dates out of order": (
        function("(a: str, b: str) -> int", "return int(b[:4]) - int(a[:4])", ">>> f('2001-09-15', '2024-01-14')", "23"),
        lambda a, b: a > b,
        "later than b",
    ),
    "no permutation": (
        function("(a: list[int]) -> int", "return a.index(max(a))", "a is a permutation.", ">>> f([2, 0, 1])", "0"),
        lambda a: sorted(a) != list(range(len(a))),
        "what is no permutation",
    ),
    "letters past a stated range": (
        function("(a: str) -> int", "return ord(a[0]) + int(a[1])", "a has a letter from a to h and a digit from 1 to 8.", ">>> f('e4')", "105"),
        lambda a: re.search("[i-z09]", a),
        "other small letters",
    ),
    "empty, below a stated length": (
        function("(a: str, n: int) -> int", "return len(a) + n", "Assume len(a) <= 9.", ">>> f('hat', 2)", "5"),
        lambda a, n: not 1 <= len(a) <= 9,
        "a: empty",
    ),
    "a length past a stated number": (
        function("(n: int, a: str) -> int", "return n - len(a)", "Assume n >= len(a).", ">>> f(5, 'hat')", "2"),
        lambda n, a: n < len(a),
        "a has `length: [null, 'min(n, 1000000)']`",
    ),
    "a tie": (
        function("(a: list[str]) -> str", "return max(a, key=len)", ">>> f(['to', 'dog'])", "'dog'"),
        lambda a: len({word for word in a if len(word) == max(map(len, a))}) > 1 and len(a) == 2,
        "ties, which the docstring does not settle",
    ),
    "an exception that nobody is told of": (
        function("(n: int) -> int", "if n > 50: raise KeyError\nreturn n + 1", ">>> f(1)", "2"),
        lambda n: n > 50,
        "inputs on which it raises KeyError",
    ),
    "a slip of the reference's": (
        function("(n: int) -> int", "return n if n < 50 else m", ">>> f(1)", "1"),
        lambda n: n >= 50,
        "inputs on which it fails with NameError in line 6, as f(50)",
    ),
    "a half": (
        function("(n: int) -> int", "return round(n / 4)", ">>> f(5)", "1"),
        lambda n: n % 4 == 2,
        "floats on which right solutions may round otherwise",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", PROMISES)
@pytest.mark.sampled
def test_what_nothing_shows_to_be_meant_is_left_out_and_listed(tmp_path, name):
    text, is_odd, words = PROMISES[name]
    problem, printed = made(tmp_path, text)
    inputs = inputs_of(problem)
    assert len(inputs) > 40
    assert [args for args in inputs if is_odd(*args)] == []
    assert words in printed


@pytest.mark.parametrize(
    "text",
    [
        TOTAL.replace("6", "6\n    >>> f([])\n    0"),
        TOTAL.replace(">>>", "The list may be empty.\n\n    >>>"),
        TOTAL.replace("return", "if not a: return -1\n    return"),
    ],
    ids=["an example", "the docstring", "a branch"],
)
@pytest.mark.sampled
def test_an_input_that_is_shown_to_be_meant_is_tried(tmp_path, text):
    assert ([],) in inputs_of(made(tmp_path, text)[0], part="written")


def test_one_more_example_or_one_more_assert_needs_no_other_edit(tmp_path):
    problem, _ = made(tmp_path, TOTAL)
    write(problem, {"cases/more.yaml": "cases: [{id: minus, args: {a: [-4, 5]}}]"})
    edit(problem / "solution/f.py", "return", "assert len(a) < 4 and 7 not in a\n    return")
    inputs = [a for (a,) in inputs_of(problem)]
    assert sum(min(a) < 0 for a in inputs) > 50
    assert not any(len(a) > 3 or 7 in a for a in inputs)
    (shrunk,) = judged(problem, "def f(a): return sum(a) + (7 in a or max(a) > 6)").counterexample.args.values()
    assert shrunk and 7 not in shrunk


def test_stated_bounds_hold_and_are_reached(tmp_path):
    text = function("(n: int) -> str", "return 'I' * (n % 7)", "For a number from 2 to 3999.", ">>> f(9)", "'II'")
    numbers = [n for (n,) in inputs_of(made(tmp_path, text)[0], part="written")]
    assert (min(numbers), max(numbers)) == (2, 3999)


@pytest.mark.parametrize(
    ("body", "is_input"),
    [
        ("return 12 // (n % 3)", lambda n: n % 3),
        ("return n // 2 if n % 2 else None", lambda n: n % 2),
        ("while n % 5: n += n < 100\nreturn n", lambda n: n <= 100 or n % 5 == 0),
        ("return 2**n", lambda n: n < 63),
        ("return 1 if n < 20 else 10**5000 if n < 99 else n", lambda n: not 20 <= n < 99),
    ],
    ids=["an error", "another type", "an endless loop", "a huge answer", "one too long to show"],
)
@pytest.mark.sampled
def test_an_input_that_the_reference_does_not_answer_is_none(tmp_path, body, is_input):
    problem, _ = made(tmp_path, function("(n: int) -> int", body, ">>> f(1) > -1", "True"))
    numbers = [n for (n,) in inputs_of(problem)]
    assert len(numbers) > 50 and all(map(is_input, numbers))


@pytest.mark.parametrize(
    "text",
    [
        function("(x: float, y: float) -> float", "return x + y if x > y else y / x", ">>> f(1e308, 1e-300)", "1e+308"),
        function("(n: int) -> int", "s = 'x'\nfor _ in range(min(n, 24)): s += s\nreturn len(s) + n", ">>> f(2)", "6"),
        function(
            "(a: list[tuple[str, float]], b: tuple[int, ...]) -> int", "return len(a + [*b])", ">>> f([], ())", "0"
        ),
        function("(a: dict[str, set[int]], k: str | None) -> set[int]", "return a.get(k, set())"),
        function("(n: int) -> Iterator[int]", "yield from range(n)", ">>> list(f(2))", "[0, 1]"),
    ],
    ids=["huge floats", "doubling", "only empty examples", "no example", "a generator"],
)
@pytest.mark.sampled
def test_an_unusual_reference_gets_cases_that_it_passes(tmp_path, text):
    problem, _ = made(tmp_path, f"from typing import *\n{text}")
    report = dice_judge.judge(tmp_path / "hw.py", problem=problem)
    assert report.accepted and report.cases["total"] > 10


def test_a_plain_recursion_is_right_where_no_size_is_promised(tmp_path):
    memo = "def _memo(g):\n    seen = {}\n    return lambda n: seen[n] if n in seen else seen.setdefault(n, g(n))\n@_memo\n"
    problem, _ = made(
        tmp_path, memo + function("(n: int) -> int", "return 1 if n < 2 else f(n - 1) + f(n - 2)", ">>> f(4)", "5")
    )
    edit(problem / "problem.yaml", "grow:", "limits: {seconds: 0.2}\ngrow:")
    assert max(inputs_of(problem)) > (40,)
    report = judged(problem, "def f(n): return 1 if n < 2 else f(n - 1) + f(n - 2)")
    assert (report.verdict, report.to_json()["note_kinds"]) == ("AC", ["too_large"])
    assert (
        judged(problem, "def f(n):\n  while n == 9: pass\n  return 1 if n < 2 else f(n - 1) + f(n - 2)").verdict
        == "TLE"
    )


# The statement's own examples

COUNTDOWN = function(
    "(n: int) -> float",
    "print(*range(n, 0, -1))\nreturn n * (n + 1) / 2",
    *(">>> half = f(2) / 2", "2 1", ">>> print(half, math.floor(half))", "1.5 1"),
)
TAGS = function(
    "(tag: str, tags: list[str] | None = None) -> list[str]",
    "return (tags or []) + [tag]",
    *(">>> f('a')", "['a']", ">>> f('b')", "['b']", ">>> f('c', tags=['a'])", "['a', 'c']"),
)
SMALL = function("(a: list[int]) -> list[int]", "return [x for x in a if x < 5]", ">>> a = [1, 7]", ">>> f(a)", "[1]", ">>> a", "[1, 7]")  # fmt: skip
DOUBLED = function("(a: list[int]) -> list[int]", "a[-1] *= 2\nreturn a", ">>> f([5, 11])", "[5, 22]")
UNIQUE = function("(a: list[int]) -> list[int]", "return sorted(set(a))", "Give them in any order.", ">>> b = f([2, 1])", ">>> b", "[1, 2]")  # fmt: skip
EXAMPLES = {
    "prints": (
        f"import math\n{COUNTDOWN}",
        {
            "from fractions import Fraction\ndef f(n):\n  print(*range(n, 0, -1), '')\n  return Fraction(n * n + n, 2)": "",
            "def f(n): return n * (n + 1) / 2": "It must print its answer, but printed nothing.",
        },
    ),
    "a default": (
        TAGS,
        {
            "def f(tag, tags=()):\n  print('debug')\n  return [*tags, tag]": "",
            "def f(tag, tags=[]):\n  tags.append(tag)\n  return tags": "when it is called again",
            "def f(tag, tags): return (tags or []) + [tag]": "missing 1 required positional argument",
            "def f(tag, old=()): return [*old, tag]": "f('c', tags=['a'])",
        },
    ),
    "an argument that is shown": (SMALL, {"def f(a):\n  a[:] = [x for x in a if x < 5]\n  return a": "must leave a as it was"}),
    "an argument that changes by the way": (DOUBLED, {"def f(a): return [*a[:-1], 2 * a[-1]]": ""}),
    "any order": (UNIQUE, {"def f(a): return list(dict.fromkeys(a))": "", "def f(a): return a": "WA"}),
}  # fmt: skip


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.sampled
def test_a_submission_is_held_to_what_the_examples_show_and_no_more(tmp_path, name, briefly):
    text, submissions = EXAMPLES[name]
    problem, _ = made(tmp_path, text)
    assert quick_cli("kit", tmp_path / "kit", "--problem", problem).returncode == 0
    for source, words in submissions.items():
        for folder in (problem, tmp_path / "kit"):
            report = judged(folder, source)
            assert (report.accepted, words in report_text(report)) == (not words, True), report_text(report)


def test_a_function_that_is_wrong_after_another_is_not_accepted(tmp_path):
    problem, _ = made(tmp_path, TOTAL + TOTAL.replace("f(", "g(").replace("6", "7").replace("sum(a)", "sum(a) + 1"))
    source = "memo = {}\ndef f(a): return memo.setdefault(tuple(a), sum(a))\ndef g(a): return memo.setdefault(tuple(a), sum(a) + 1)"
    report = judged(problem, source)
    assert [part.report.verdict for part in report.functions] == ["AC", "WA"]
    assert "g([3, 1, 2])\n  expected 7   actual 6" in report_text(report)
    assert judged(problem, source.replace("(tuple(a), sum(a) + 1", "((*a, None), sum(a) + 1")).accepted


def test_several_right_answers_stop_new_and_get_no_verdict(tmp_path):
    text = function("(a: list[int]) -> int", "return a[0]", "Return any one of them.", ">>> f([1, 2])", "1")
    result = quick_cli("new", "p", "--from", "hw.py", cwd=write(tmp_path, {"hw.py": text}))
    assert (result.returncode, "`def accepts(args, expected, actual):` in p/solution/hooks.py" in result.stderr) == (
        2,
        True,
    )
    assert judged(tmp_path / "p", "def f(a): return a[-1]").verdict == "JE"


# All that it promises


def test_dates_stay_dates_and_each_month_meets_its_end(tmp_path):
    problem, _ = made(tmp_path, DATE)
    assert sum(bool(re.fullmatch(r"\d{4}-\d\d-\d\d", text)) for (text,) in inputs_of(problem)) > 250
    ends = {text[5:] for (text,) in inputs_of(problem, part="written")}
    assert {"01-31", "01-32", "02-29", "04-30", "04-31", "06-31", "09-31", "11-31", "12-31"} <= ends


def test_each_entry_of_a_table_is_tried(tmp_path):
    table = "DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri']\n"
    text = function("(day: str, k: int) -> str", "return DAYS[(DAYS.index(day) + k) % 5]", ">>> f('Tue', 2)", "'Thu'")
    inputs = inputs_of(made(tmp_path, table + text)[0], part="written")
    assert {day for day, _ in inputs} == {"Mon", "Tue", "Wed", "Thu", "Fri"}
    assert max(k for _, k in inputs) > 5


def test_a_computed_threshold_is_met_and_numbers_go_well_beyond_the_examples(tmp_path):
    text = function(
        "(a: int, b: int, limit: int) -> bool", "return 100 * a * b / limit < 90", ">>> f(1000, 3, 50)", "False"
    )
    inputs = inputs_of(made(tmp_path, text)[0], part="written")
    assert any(100 * a * b == 90 * limit for a, b, limit in inputs)
    assert max(limit for _, _, limit in inputs_of(tmp_path / "p")) > 5000


def test_the_telling_cases_are_the_same_at_every_seed(leap):
    assert inputs_of(leap, 0, "written") == inputs_of(leap, 7, "written")
    assert inputs_of(leap, 0, "generated") != inputs_of(leap, 7, "generated")
    assert {year % 400 for (year,) in inputs_of(leap, part="written")} >= {0, 100}


def test_check_names_the_lines_that_no_case_reaches_and_the_mutants_that_survive(tmp_path):
    spec = "params: [{name: n, type: int, range: [0, 9]}]\nreturns: int"
    reference = "def f(n):\n    if n > 50:\n        return 0\n    return n + 1"
    result = quick_cli("check", "--problem", problem_in(tmp_path, spec, reference, {"a": [{"args": {"n": 1}}]}))
    assert result.returncode == 0
    assert "solution/f.py:3: no case gets here" in result.stdout
    assert "solution/f.py:2: no case notices if `n > 50` is always false" in result.stdout
    assert "`n + 1`" not in result.stdout


def test_the_search_does_not_change_what_a_reference_means(tmp_path):
    text = '''
        from functools import cache
        TABLE = {"a": 1}
        seen = {}
        seen[0] = 0

        @cache
        def _depth(n): return n and 1 + _depth(n // 2)

        def f(a: list[int], word: str = "a") -> list[int]:
            """
            >>> f([4, 1])
            [3, 1, 1, 0]
            """
            out: list[int] = []
            try:
                out += [_depth(x) for x in a if 0 < (y := x) <= 99 > y - 1]
            finally:
                out.append(TABLE.get(word, 0))
            match out:
                case [1, *_] if f"{len(a):>{3}}".strip() == "2":
                    out[out.pop() * 0] += 1
            return [*out, seen.setdefault(0, 5)]
    '''
    problem, _ = made(tmp_path, textwrap.dedent(text))
    printed = quick_cli("check", "--problem", problem).stdout
    assert re.search(r"ok +501 cases reach every line", printed), printed


# Scores


@pytest.mark.parametrize("body", ["pass", "return False", "return True", "return year"])
@pytest.mark.sampled
def test_a_stub_a_constant_and_an_argument_earn_nothing(leap, body, briefly):
    assert judged(leap, f"def f(year): {body}").score == 0


@pytest.mark.parametrize(
    ("text", "idle"),
    [
        (function("(a: list[int]) -> list[int]", "return sorted(a)", ">>> f([1, 2])", "[1, 2]"), "return a"),
        (function("(a: list[int]) -> None", "a.sort()", ">>> f([1, 2])"), "pass"),
        (function("(a: int) -> float", "return max(a, 5)", ">>> f(8)", "8"), "return a"),
    ],
    ids=["handed back", "left alone", "as a float"],
)
@pytest.mark.sampled
def test_doing_nothing_to_an_argument_earns_nothing(tmp_path, text, idle, briefly):
    report = judged(made(tmp_path, text)[0], f"def f(a): {idle}")
    assert (report.score, report.cases["passed"] > 20) == (0, True)


def test_a_missing_rule_costs_its_share_however_rare_and_the_arithmetic_is_shown(leap):
    report = judged(leap, "def f(year): return year % 4 == 0 and year % 100 != 0")
    (lost,) = [group for group in report.groups if group.passed < group.total]
    assert (lost.name.startswith("rule-"), lost.passed, sum(group.weight for group in report.groups)) == (True, 0, 5)
    assert 40 < report.score < 85
    earned, floor, score = map(
        float, re.search(r"\((\S+) - (\S+)\) / .* gives (\S+)\.\n", report_text(report)).groups()
    )
    assert score == report.score == pytest.approx(100 * (earned - floor) / (100 - floor), abs=0.11)
    assert "`year % 400 == 0` is always false" in quick_cli("check", "--problem", leap).stdout


def test_a_hang_on_an_input_that_a_rule_needs_is_not_excused_by_its_size(tmp_path, briefly):
    problem, _ = made(tmp_path, LEAP.replace("2024", "24").replace("2023", "23"))
    edit(problem / "problem.yaml", "grow:", "limits: {seconds: 0.1}\ngrow:")
    assert judged(problem, f"{LEAP}g = f\ndef f(year):\n  while year >= 400: pass\n  return g(year)").verdict == "TLE"


def test_java_is_judged_on_the_same_cases(leap):
    need_language("java")
    path = (
        write(leap.parent, {"A.java": "class A { boolean f(int y) { return y % 4 == 0 && y % 100 != 0; } }"}) / "A.java"
    )
    python = judged(leap, "def f(year): return year % 4 == 0 and year % 100 != 0")
    assert dice_judge.judge(path, problem=leap).groups == python.groups


def test_written_weights_count_as_they_stand_and_spelling_changes_no_case(tmp_path, briefly):
    spec = "params: [{name: a, type: 'int[]', length: [1, 9], range: [0, 9]}]\nreturns: boolean\ngenerated: 80\n"
    reports = []
    for number, text in enumerate(
        [spec, spec.replace("int[]", "list[int]") + "about: Text.", spec + "groups: {generated: 1}"]
    ):
        problem = problem_in(tmp_path / f"{number}/p", text, "def f(a): return 3 in a", {"a": [{"args": {"a": [3]}}]})
        reports.append(judged(problem, "def f(a): return False"))
    assert reports[0].groups == reports[1].groups
    assert [report.score for report in reports] == [0, 0, 50]


def test_a_hidden_group_keeps_its_rules_hidden(tmp_path):
    problem, _ = made(tmp_path, LEAP)
    edit(problem / "problem.yaml", "generated: 4}", "generated: {weight: 4, hidden: true}}")
    report = judged(problem, "def f(year): return year % 4 == 0")
    assert (report.verdict, report.counterexample, report.failed_cases) == ("WA", None, {})
    assert quick_cli("kit", tmp_path / "kit", "--problem", problem).returncode == 0
    assert [path.name for path in (tmp_path / "kit/cases").rglob("*.yaml")] == ["examples.yaml"]


# The class


def test_the_inputs_that_most_of_a_class_fails_are_named_with_both_answers(leap, tmp_path):
    lacking = "def f(year): return year % 4 == 0 and year % 100 != 0 # "
    students = {"ann": LEAP, "bo": f"{lacking}1", "cy": f"{lacking}2", "di": "def f(year): return None"}
    write(tmp_path, {f"class/{name}.py": text for name, text in students.items()})
    printed = quick_grade(tmp_path, leap).stdout
    line = r"f\(\d+00\): the reference gives true; of 3 students, 2 gave false\. They also fail \d+ other cases"
    assert re.search(line, printed, re.IGNORECASE), printed
    assert re.search(line, (tmp_path / "out/report.html").read_text(), re.IGNORECASE)
    assert "2 gave" in quick_grade(tmp_path, leap, "--only", "ann").stdout

    write(tmp_path, {"class/bo.py": LEAP})
    assert "otherwise right" not in quick_grade(tmp_path, leap).stdout


@pytest.mark.slow
def test_stress_and_the_benchmark_keep_to_what_is_promised(tmp_path):
    problem, _ = made(tmp_path, TOTAL)
    write(tmp_path, {"a.py": "def f(a):\n  assert min(a) > 0\n  return sum(a)"})
    assert cli("stress", "a.py", "hw.py", "--problem", problem, "--seconds", 1, cwd=tmp_path).returncode == 0
    assert (
        cli("run", "a.py", "--problem", problem, "--bench-seconds", 0.01, "--json", "r", cwd=tmp_path).returncode == 0
    )
    assert json.loads((tmp_path / "r").read_text())["benchmark"]["ratio"] > 0
