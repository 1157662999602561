"""A fault of form keeps its CE, and its logic is judged too."""

import json
import re

import pytest

from dice_judge.judging.autofix import MAX_BYTES
from support import LANGUAGES, RIGHT, WRONG, baseline, cli, grade, notebook, results, solution, write

JAVA, CPP, CSHARP, SCRIPT = map(baseline, ["java", "cpp", "csharp", "javascript"])
FUNCTION = "def getScores(n, rolls):\n    return Game().getScores(n, rolls)\n"
GAME = RIGHT.replace("class Dice", "class Game").replace("def getScores", "def play")
PLAIN = FUNCTION.replace(".getScores", ".play") + GAME
JUNIT = "import org.junit.Test;\nimport static org.junit.Assert.*;\n"
OWN_TESTS = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\nunittest.main()\n"


def unwrapped(text):
    """The members of its class, without the class."""
    return re.sub(r"(public )?class Dice\s*\{(\s*public:)?", "", text.rstrip("; \n").removesuffix("}"))


FAULTS = {
    "a near name": ("python", RIGHT.replace("getScores", "get_scores"), "method_name"),
    "another class": ("python", RIGHT.replace("class Dice", "class Solution"), "class_name"),
    "a function": ("python", PLAIN, "plain_function"),
    "a function with a near name": ("python", PLAIN.replace("getScores", "get_scores"), "method_name plain_function"),
    "no self": ("python", re.sub(r"self,\s*", "", RIGHT), "missing_self"),
    "input": ("python", RIGHT + 'n = int(input())\nd = Dice()\nx = d.getScores(n, [1])\nfor y in x:\n    str(y)\n', "own_code"),
    "unittest": ("python", RIGHT + OWN_TESTS, "own_code"),
    "asserts": ("python", RIGHT + "assert Dice().getScores(3, [1]) == []\n" * 30, "own_code"),
    "a shadow": ("python", RIGHT + "Dice = Dice()\n", "own_code"),
    "pytest": ("python", f"import os, pytest\n{RIGHT}\nos.sep\n@pytest.mark.skip\ndef test_a(): pass\n", "unused_import own_code"),
    "another grader": ("python", "import otter\ngrader = otter.Notebook()\n" + RIGHT + "grader.check('q1')\n" * 30, "unused_import own_code"),
    "a plot": ("python", f"import matplotlib.pyplot as plt\n{RIGHT}def draw(n): plt.plot(n)\n" + "draw(1)\nplt.show()\n" * 20, "unused_import own_code"),
    "a data file": ("python", f"{RIGHT}rows = open('rolls.csv').read()\nlen(rows)\n", "own_code"),
    "prose": ("python", f"Question 1: my answer\n{RIGHT}", "syntax_error"),
    "List": ("python", solution("python", top="x: List[int] = []", first="cache(len)"), "missing_import"),
    "cache": ("python", solution("python", members="@cache\ndef f(self): pass"), "missing_import"),
    "java junit": ("java", JUNIT + solution("java", members="@Test\npublic void a() { assertTrue(true); }"), "unused_import own_code"),
    "java List": ("java", "package a;\n" + solution("java", first="List<Integer> x = new ArrayList<>();"), "missing_import"),
    "java no class": ("java", unwrapped(JAVA), "plain_function"),
    "cpp private": ("cpp", CPP.replace("public:", ""), "public"),
    "cpp windows": ("cpp", f'#include "stdafx.h"\n#include <conio.h>\n{CPP}int main() {{ getch(); }}', "unused_import unused_import"),
    "cpp main": ("cpp", CPP + "int _tmain(int, _TCHAR* argv[]) { return 0; }", "own_code"),
    "cpp function": ("cpp", unwrapped(CPP), "plain_function"),
    "csharp": ("csharp", CSHARP.replace("public class", "internal class").replace("getScores", "GetScores"), "method_name"),
    "javascript private": ("javascript", SCRIPT.replace("getScores", "#getScores"), "public"),
    "javascript trials": ("javascript", f'const chai = require("chai");\n{SCRIPT}\nchai.expect(new Dice().getScores(3, [1]));', "unused_import own_code"),
}  # fmt: skip


@pytest.mark.parametrize(
    ("name", "text", "mends"), FAULTS.values(), ids=[f"{it[0]}: {key}" for key, it in FAULTS.items()]
)
@pytest.mark.sampled
def test_a_fault_of_form_is_a_ce_whose_logic_is_judged(judge_files, name, text, mends):
    report = judge_files({f"Dice{LANGUAGES[name]}": text}).to_json()
    assert (report["verdict"], report["score"]) == ("CE", 0)
    assert report["mended"] == {"verdict": "AC", "score": 100}, report["message"]
    assert [mend["name"] for mend in report["mends"]] == mends.split()


def test_a_mend_leaves_wrong_logic_exactly_as_wrong(judge):
    mended = judge("python", WRONG.replace("getScores", "get_scores") + "input()\n").mended
    assert (mended.verdict, mended.score) == ("WA", judge("python", WRONG).score)


def test_what_the_solution_needs_survives_the_mend(judge_files):
    text = solution("python", first="assert test_face() and TABLE == [0, 1]")
    text += "d = Dice()\ninput()\nTABLE = [d for d in range(2)]\ndef test_face(): return True\n"
    assert judge_files({"Dice.py": text}).mended.verdict == "AC"


@pytest.mark.parametrize(
    "text",
    [
        solution("python", top="import numpy as np", first="np.zeros(3)"),
        solution("python", top="from rules import gain", first="gain()"),
        solution("python", first="x = = 1"),
        solution("python", first="TABLE[0]") + "TABLE = [1 // 0]\n",
        solution("python", first="TABLE[0]", top="TABLE = []\nTABLE.append(1 // 0)"),
        solution("python", first="gain()", top="def gain() return 1"),
        RIGHT.replace("getScores", "play"),
        "",
    ],
    ids=[
        "a library in use",
        "a lost helper",
        "syntax",
        "a table",
        "a filled table",
        "a broken helper",
        "a far name",
        "empty",
    ],
)
def test_any_other_ce_is_not_mended(judge, text):
    report = judge("python", text)
    assert (report.verdict, report.mended, report.mends, report.notes) == ("CE", None, [], [])


def test_a_mend_reaches_into_a_helper_and_keeps_a_declared_encoding(judge_files):
    main = "# coding: cp1251\nimport rules\n" + solution("python", first="assert ord('я') == 0x44F") + "input()\n"
    files = {"Dice.py": main.encode("cp1251"), "rules.py": "import pytest\nx = 1\n"}
    assert judge_files(files).mended.verdict == "AC"


def test_the_command_says_what_to_change_and_still_rejects(tiny, tmp_path):
    write(tmp_path, {"Dice.py": RIGHT.replace("getScores", "get_scores")})
    result = cli("run", "Dice.py", "--problem", tiny, "--json", "r.json", cwd=tmp_path)
    assert result.returncode == 1
    assert "it would get AC and score 100:\n  - Rename get_scores to getScores.\n" in result.stdout
    assert json.loads((tmp_path / "r.json").read_text())["benchmark"] is None


def test_the_form_penalty_grades_on_the_mended_score(tiny, tmp_path):
    files = {"ann_LATE_101_9001_Dice.py": RIGHT + "input()", "bob_102_9002_Dice.py": "x = = 1"}
    write(tmp_path / "class", files)
    assert "grades their logic:\n       ann (101): AC 100" in grade(tmp_path, tiny).stdout
    assert results(tmp_path / "out")["101"]["grade"] == 0
    write(tmp_path, {"policy.yaml": "format: 1\nform_penalty: 20\nlate_penalty: 10"})
    grade(tmp_path, tiny, "--policy", "policy.yaml")
    rows = results(tmp_path / "out")
    assert [(row["verdict"], row["score"], row["grade"]) for row in rows.values()] == [("CE", 0, 72), ("CE", 0, 0)]
    assert "100 less 20% = 80." in (tmp_path / "out/feedback/ann_101.txt").read_text()
    grade(tmp_path, tiny, "--policy", "policy.yaml", "--only", "bob")
    assert results(tmp_path / "out")["101"]["grade"] == 72


@pytest.mark.parametrize(("size", "is_mended"), [(MAX_BYTES, True), (MAX_BYTES + 1, False)])
def test_the_size_of_a_file_that_is_mended(judge_files, size, is_mended):
    report = judge_files({"Dice.py": (WRONG + "input()\n").ljust(size, "#")})
    assert (report.mended is not None) == is_mended


def test_a_fault_in_a_helper_that_is_too_large_to_mend_is_a_plain_ce(judge_files):
    report = judge_files({"Dice.py": f"import rules\n{RIGHT}", "rules.py": "import pytest\n".ljust(MAX_BYTES + 1, "#")})
    assert (report.verdict, report.mended, report.notes) == ("CE", None, [])


ONE, TWO, THREE = (f"def {name}(n):\n    return {times} * n\n" for times, name in enumerate(["one", "two", "three"], 1))


@pytest.fixture(scope="module")
def three_functions(tmp_path_factory):
    names = ("one", "two", "three")
    functions = [{"function": name, "params": [{"name": "n", "type": "int", "range": [1, 9]}], "returns": "int"} for name in names]  # fmt: skip
    files = {f"cases/{name}/a.yaml": "cases: [{id: a, args: {n: 1}}]" for name in names}
    files["problem.yaml"] = json.dumps({"format": 1, "name": "hw", "functions": functions})
    return write(tmp_path_factory.mktemp("three"), {**files, "solution/hw.py": ONE + TWO + THREE})


SEVERAL = {
    "a trial of one": (ONE + TWO + THREE + "two(1, 2)\n", ONE + TWO + THREE),
    "a missing colon": (ONE + TWO.replace(":", "") + THREE + "print(two(1))\n", ONE + THREE),
    "an open bracket": (ONE.replace("1 * n", "(n") + TWO + THREE, TWO + THREE),
    "no body": ("def one(n):\n" + TWO + THREE, TWO + THREE),
    "a dedented return": (ONE + TWO.replace("    return", "    n += 1\nreturn") + THREE, ONE + THREE),
    "two broken": (ONE.replace("*", "* * *") + TWO + THREE.replace("return", "break;"), TWO),
    "a broken one beside a wrong one": (ONE.replace("1", "7") + TWO + "def three(n) pass", ONE.replace("1", "7") + TWO),
    "a library for one": ("import numpy\n" + ONE + TWO + THREE.replace("3", "numpy.e"), ONE + TWO + THREE.replace("3", "numpy.e")),
    "a missing one": (ONE + TWO + "input()\n", ONE + TWO),
}  # fmt: skip


@pytest.mark.parametrize("name", SEVERAL)
@pytest.mark.usefixtures("briefly")
@pytest.mark.sampled
def test_with_several_functions_the_mended_result_is_that_of_the_mended_file(judge, three_functions, name):
    faulty, mended = (judge("hw.py", text, problem=three_functions) for text in SEVERAL[name])
    assert (faulty.verdict, faulty.score, mended.score > 0) == ("CE", 0, True)
    assert (faulty.mended.verdict, faulty.mended.score) == (mended.verdict, mended.score)


def test_a_broken_cell_of_a_notebook_costs_only_its_function(judge, three_functions):
    report = judge("hw.ipynb", notebook(ONE, "def two(n) return", "import asyncio\nawait asyncio.sleep(0)", THREE), problem=three_functions)  # fmt: skip
    assert (report.mended.score, report.mends[0]["sentence"]) == (
        66.6,
        "Remove the function two, whose syntax error stops the whole file.",
    )
