"""`new --from` makes a problem of a TopCoder statement. The statements here are model-written."""

import html
import textwrap
import time
from contextlib import suppress
from pathlib import Path

import pytest
import yaml

from dice_judge.model import JudgeError, Options
from dice_judge.problem.loading import load_problem, load_suite
from dice_judge.problem.topcoder import StatementDraft
from dice_judge.problem.topcoder.params import params_of
from dice_judge.problem.topcoder.pasted import pasted_text
from dice_judge.problem.types import type_called
from support import need_language, quick_cli, write

SITE = """\
Problem Statement
\t
Count the crates that weigh more than limit.

Definition
\t
Class:\tCrates
Method:\theavy
Parameters:\tint[], int, String
Returns:\tint
Method signature:\tint heavy(int[] weights, int limit, String label)
(be sure your method is public)

Limits
Time limit (s):\t1.500
Memory limit (MB):\t128

Constraints
-\tweights will contain between 1 and 50 elements, inclusive.
-\tEach element of weights will be between -1,000 and 1,000, inclusive.
-\tlimit will be between 0 and 10^3, inclusive.
-\tlabel will contain between 0 and 30 characters, inclusive.
-\tEach character of label will be a digit ('0'-'2'), a space or '#'.

Examples
0)\t
{5, -7,
 9}
5
"0 1 2 # 0 1 2 # 0 1 2"
Returns: 1
Two things to note:
1) A crate at the limit is not heavy.
1)\t
{1}
0
""
Returns: 1
"""
OLDER = """\
Class Name: Crates
Method Name: heavy
Parameters: int, int[]
Returns: int
Here is the method signature:
int heavy(int iLimit, int[] loads);
Be sure your method is public.
* iLimit will be a number from 2 to 9 (inclusive)
* loads will be of length 2 to 40 (inclusive), and will contain Integers
from 1 to 12 (inclusive)
The crates are weighed one by one, and each is sorted by the following rules:
* A crate above the limit is heavy.
Examples:
* With a limit of 4, and the crates [3,4,5,6], the number of heavy ones is
2.
* With a limit of 9, and the crates [1,1], crate 2 is light, and we get 0.
"""
RIGHT = "class Crates:\n    def heavy(self, weights, limit, label):\n        return sum(w > limit for w in weights)\n"
LIMIT = "limit will be between 0 and 10^3, inclusive."
LOWER = "abcdefghijklmnopqrstuvwxyz"


def files_of(text):
    data = text if isinstance(text, bytes) else text.encode()
    files = StatementDraft(Path("s.txt"), pasted_text(data)).files(has_reference=True)
    return yaml.safe_load(files["problem.yaml"]), yaml.safe_load(files["cases/examples.yaml"])["cases"]


def new(folder, text=SITE, reference=None, name="mine.py"):
    write(folder, {"s.txt": text, **({name: reference} if reference else {})})
    return quick_cli("new", "p", "--from", "s.txt", *(["--reference", name] if reference else []), cwd=folder)


def suite_in(folder):
    problem = load_problem(folder / "p")
    return [problem.signature.decode_args(case.request) for case in load_suite(problem, Options()).cases]


def read(signature, *constraints):
    types = {param.split()[1]: type_called(param.split()[0]) for param in signature.split(", ")}
    params = params_of(types, constraints)
    keys = [{key: value for key, value in entry.items() if key not in ("name", "type")} for entry in params.entries]
    return keys, params.unread


def test_a_statement_gives_its_signature_limits_constraints_and_examples():
    spec, cases = files_of(SITE)
    assert (spec["class"], spec["method"], spec["returns"], spec["generated"]) == ("Crates", "heavy", "int", 500)
    assert spec["limits"] == {"seconds": 1.5, "megabytes": 128}
    assert spec["params"] == [
        {"name": "weights", "type": "int[]", "length": [1, 50], "range": [-1000, 1000]},
        {"name": "limit", "type": "int", "range": [0, 1000]},
        {"name": "label", "type": "String", "length": [0, 30], "alphabet": " #012"},
    ]
    assert [(*case["args"].values(), case["expected"]) for case in cases] == [
        ([5, -7, 9], 5, "0 1 2 # 0 1 2 # 0 1 2", 1),
        ([1], 0, "", 1),
    ]


def wrapped(width):
    return "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in SITE.replace("\t", " ").split("\n"))


JAVA_SIGNATURE = "int heavy(int[] weights, int limit, String label)"
PLUGIN = SITE.replace("\t", "").replace("Constraints", "CONSTRAINTS").replace("Examples", "EXAMPLES")
IN_PYTHON = PLUGIN.replace("int[], int, String", "tuple (integer), integer, string").replace("s:int", "s:integer")
FORMS = {
    "crlf and bom": SITE.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": SITE.encode("utf-16"),
    "no-break spaces": SITE.replace(" ", "\xa0").encode("cp1252"),
    "a line for each cell": SITE.replace("\t", "\n"),
    "no bullets": SITE.replace("-\t", ""),
    "wrapped before a minus sign": wrapped(42),
    "wrapped within a String": wrapped(20),
    "c++": PLUGIN.replace(JAVA_SIGNATURE, "int heavy(vector <int> weights, int limit, string label)"),
    "block comment": f"/* Mine. */\n#include <set>\n/*\n{PLUGIN}*/\nint x;  // Returns: 3\n",
    "line comments": textwrap.indent(PLUGIN, "// ") + "int x;\n// Returns: 3\n",
    "javadoc": "/**\n" + textwrap.indent(SITE.replace("\n\n", "\n<p/>\n"), " * ") + " */\nclass Crates {}\n",
    "python": textwrap.indent(IN_PYTHON.replace(JAVA_SIGNATURE, "def heavy(self, weights, limit, label):"), "# "),
    "docstring": f'"""\n{SITE}"""\n{RIGHT}',
    "page": "".join(f"<tr><td>{line}</td></tr>" for line in html.escape(SITE).split("\n"))
    .replace("\t", "</td><td>")
    .replace("^3", "<sup>3</sup>"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_problem(form):
    assert files_of(FORMS[form]) == files_of(SITE)


def test_the_older_form_has_its_constraints_and_examples_in_sentences(tmp_path):
    spec, cases = files_of(OLDER)
    assert [spec["params"][0]["range"], spec["params"][1]["length"], spec["params"][1]["range"]] == [
        [2, 9],
        [2, 40],
        [1, 12],
    ]
    assert (spec["generated"], len(cases), cases[0]["expected"]) == (500, 1, 2)
    assert cases[0]["args"] == {"iLimit": 4, "loads": [3, 4, 5, 6]}
    below = "\nDefinition\nClass:\tCrates\nMethod:\theavy\nReturns:\tint\nMethod signature:\tint heavy(int param0)\n"
    assert files_of(OLDER + below) == (spec, cases)
    assert 'Not read as an example: "* With a limit of 9' in new(tmp_path, OLDER).stdout


@pytest.mark.parametrize("line", ["No two neighbours in loads are equal.", "You may assume that one crate is heavy."])
def test_a_promise_anywhere_in_the_older_form_stops_generation(line):
    assert files_of(OLDER.replace("Examples:", f"\n{line}\nExamples:"))[0]["generated"] == 0


@pytest.mark.parametrize(
    ("signature", "constraints", "keys"),
    [
        ("long a, long b", ["a and b will each be between -2^40 and 1,000 (10^3)."], [{"range": [-(2**40), 1000]}] * 2),
        ("double x", ["x will be between 0.5 and 1e3 inclusive"], [{"range": [0.5, 1000]}]),
        (
            "int a, int b",
            ["a will be between 1 and b-1, inclusive.", "b will be between 2 and 9, inclusive."],
            [{"range": [1, 8]}, {"range": ["max(a + 1, 2)", 9]}],
        ),
        (
            "int[] x, int[] y",
            ["y will contain between 1 and 9 elements.", "x and y will contain the same number of elements."],
            [{"length": [1, 9]}, {"length": "len(x)"}],
        ),
        (
            "int[] up, int k",
            ["N will be between 2 and 9.", "up will contain exactly N-1 elements.", "k will be between 0 and N-1."],
            [{"length": [1, 8]}, {"range": [0, "len(up)"]}],
        ),
        (
            "String[] g",
            ["Each element of g will contain M characters, where M is between 1 and 7, inclusive."],
            [{"item_length": [1, 7], "rectangular": True}],
        ),
        ("int[] a", ["a will be sorted in strictly increasing order."], [{"sorted": True, "distinct": True}]),
        ("String s", ["s will consist of exactly four lowercase letters."], [{"length": 4, "alphabet": LOWER}]),
        ("String s", ["s will contain only digits ('1'-'3') and '-'."], [{"alphabet": "-123"}]),
        ("String s", ['s will be either "no" or "007".'], [{"one_of": ["no", "007"]}]),
    ],
)
def test_constraints_become_bounds(signature, constraints, keys):
    assert read(signature, *constraints) == (keys, [])


@pytest.mark.parametrize(
    "constraint",
    [
        "n will be between 1 and 9, exclusive.",
        "n will be between 1 and 9, inclusive, and odd.",
        "n will be between 1 and 9, inclusive. It will be odd.",
        "n will be between 1 and 109, inclusive.",  # A power lost its raised digit.
        "n will be between 1 and 100 (10^3), inclusive.",
        "n will be between 1 and 10^12, inclusive.",  # No int is so large.
        "n will be either 1 or 3.",
        "n will be between 1 and K, inclusive.",
        "N will be between 1 and 9, inclusive.",
        "The number of a will be between 1 and 9, inclusive.",
        "Each element of a will be between 0 and M-1, where M is the number of elements in a.",
        "All elements of a and b will be distinct.",
        "s will contain between 1 and 9 elements.",
        "s will contain lowercase letters.",
        "s will contain exactly one 'x' character.",
        "Each character of s will be a letter.",
        "Each character of s will be a lowercase letter other than 'z'.",
        "Each element of g will contain exactly M characters.",
    ],
)
def test_a_constraint_is_read_in_full_or_not_at_all(constraint):
    assert read("int n, int[] a, int[] b, String s, String[] g", constraint) == ([{}] * 5, [constraint])


def test_a_reference_gives_cases_that_reach_the_bounds_and_reject_a_wrong_solution(tmp_path):
    assert "Generated 500 cases" in new(tmp_path, reference=RIGHT).stdout
    inputs = suite_in(tmp_path)
    assert {1, 50} <= {len(weights) for weights, _, _ in inputs} and {0, 1000} <= {limit for _, limit, _ in inputs}
    assert "Count the crates that weigh more than limit." in (tmp_path / "p/statement.md").read_text()
    write(tmp_path, {"wrong.py": RIGHT.replace("in weights", "in weights[:49]")})
    assert quick_cli("run", "wrong.py", "--problem", "p", "--no-bench", cwd=tmp_path).stdout.startswith("WA")


def test_the_reference_may_be_in_javascript(tmp_path):
    need_language("javascript")
    source = "class Crates { heavy(weights, limit, label) { return weights.filter(w => w > limit).length; } }"
    wrong = new(tmp_path, SITE.replace(LIMIT, "limit is lucky."), source.replace("w > ", "w >= "), "mine.js")
    assert "mine.js: it returns 2 for example 0, but s.txt has 1" in wrong.stderr
    assert "Generated 500 cases" in new(tmp_path, reference=source, name="mine.js").stdout


def test_without_a_reference_only_the_examples_run(tmp_path):
    assert "Only the examples run" in new(tmp_path).stdout
    assert len(suite_in(tmp_path)) == 2


@pytest.mark.parametrize(
    ("instead", "words"),
    [(f"{LIMIT}\n- The crates will fit.", 'Not read: "The crates will fit."'), ("", "Still needed: `range` of limit")],
)
def test_a_gap_in_the_constraints_is_quoted_and_only_the_examples_run(tmp_path, instead, words):
    result = new(tmp_path, SITE.replace(LIMIT, instead), RIGHT)
    assert result.returncode == 0 and words in result.stdout
    assert f"# {words}" in (tmp_path / "p/problem.yaml").read_text()
    assert len(suite_in(tmp_path)) == 2


def test_a_stated_tolerance_counts():
    text = SITE.replace("int heavy", "double heavy").replace("Limits", "A relative error of 1e-4 is fine.\nLimits")
    assert float(files_of(text)[0]["tolerance"]) == 1e-4


def test_several_right_answers_need_a_hook(tmp_path):
    result = new(tmp_path, SITE.replace("Count the", "Return any of the"))
    assert result.returncode == 2 and "def accepts" in result.stderr
    assert "compare: unknown" in (tmp_path / "p/problem.yaml").read_text()


@pytest.mark.parametrize(
    ("old", "instead", "cause"),
    [
        ("Method signature", "Signature", "s.txt: --from takes a TopCoder statement"),
        ("int limit,", "Crate limit,", "s.txt: the signature has `Crate`, which is no type"),
        ("int limit,", "int weights,", "s.txt: the method needs at least one parameter, and a name of its own"),
        ("{1}\n0", "{1}", "s.txt: example 1 cannot be read"),
        ('""\nReturns: 1', '""', "s.txt: example 1 cannot be read"),
        ("5\n", "5.5\n", "s.txt: example 0 cannot be read"),
        ("Examples", "", "s.txt: no example can be read"),
        ("{1}", "{1001}", "s.txt: example 1 breaks the constraints: weights[0] is 1001"),
        ("1.500", "900", "s.txt: a limit of 900 seconds is outside"),
        ("w > limit", "w >= limit", "mine.py: it returns 2 for example 0, but s.txt has 1"),
        ("w > limit", "w // limit > 0", "mine.py:3: ZeroDivisionError"),
        ("def heavy", "def light", "mine.py: it lacks Crates.heavy"),
    ],
)
def test_a_fault_names_its_file_and_cause_and_nothing_is_written(tmp_path, old, instead, cause):
    reference = RIGHT.replace(old, instead).replace("// limit > 0", "> limit + 0 // limit")
    result = new(tmp_path, SITE.replace(old, instead), reference)
    assert result.returncode == 2 and cause in result.stderr
    assert not (tmp_path / "p").exists()


def test_no_file_is_overwritten(tmp_path):
    write(tmp_path, {"p/statement.md": "Mine."})
    assert "exists already" in new(tmp_path).stderr
    assert [path.read_text() for path in (tmp_path / "p").iterdir()] == ["Mine."]


@pytest.mark.slow
@pytest.mark.parametrize("filler", [" ", "\n", "1", "<", '"', "{1,", '0) {"', "/*\n", "Class: ", "n+", "- ", "any "])
@pytest.mark.parametrize("place", ["Count", "int heavy", "Limits", "10^3", "{1}"])
def test_a_long_file_takes_little_time(filler, place):
    start = time.process_time()
    for size in (300, 190_000, 10**6):
        text = SITE.replace(place, filler * (size // len(filler)) + place).replace("limit", "n")
        with suppress(JudgeError):
            StatementDraft(Path("s.txt"), pasted_text(text.encode()))
    assert time.process_time() - start < 5
