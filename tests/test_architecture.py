"""The shape of the source: its layers, and one owner for each idea."""

import ast
import re
import subprocess
import sys

import pytest

from dice_judge.problem.types import TYPES
from support import ROOT

pytestmark = pytest.mark.core
PACKAGE = ROOT / "judge/dice_judge"
# Each may import only from those before it.
SHARED = ["model", "grades", "text", "faults", "decoding", "file_kinds", "files", "cache"]
FRONTS = ["commands", "cli", "pytest_plugin"]
LAYERS = [*SHARED, "reports", "problem", "execution", "uploads", "judging", "classroom", *FRONTS]
MODULES = {str(path.relative_to(PACKAGE)): ast.parse(path.read_text()) for path in PACKAGE.rglob("*.py")}


def modules_with(is_wanted):
    return {name for name, tree in MODULES.items() if any(map(is_wanted, ast.walk(tree)))}


def outside(names, *owners):
    assert names, "the search found nothing, so it proves nothing"
    return {name for name in names if not name.startswith(owners)}


def test_imports_run_one_way():
    for name, tree in MODULES.items():
        parts = name.removesuffix(".py").split("/")
        if parts[0].startswith("__"):
            continue
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts):
                target = (node.module or node.names[0].name).split(".")[0]
                assert LAYERS.index(target) <= LAYERS.index(parts[0]), f"{name} imports {target}"


def test_the_judge_knows_no_rule_of_dice():
    files = [path for path in PACKAGE.rglob("*.*") if path.suffix != ".pyc"]
    assert [path for path in files if re.search(r"getScores|dieRolls|\b(players?|rolls?)\b", path.read_text())] == []


def test_only_the_types_and_the_languages_name_a_type():
    naming = modules_with(lambda node: isinstance(node, ast.Constant) and node.value in TYPES)
    assert outside(naming, "problem/types/", "execution/languages/") == set()


@pytest.mark.parametrize(
    ("attribute", "owners"),
    [
        ("matches", ("problem/types/", "problem/checker.py")),
        ("class_name", ("problem/signature.py", "execution/", "judging/autofix.py")),
        ("method", ("problem/signature.py", "execution/", "judging/autofix.py")),
        ("_state", ("execution/runner.py",)),
    ],
)
def test_an_idea_stays_with_its_owners(attribute, owners):
    using = modules_with(lambda node: isinstance(node, ast.Attribute) and node.attr == attribute)
    assert outside(using, *owners) == set()


def test_accepting_one_file_imports_nothing_that_only_other_work_needs(quick):
    script = "import sys, dice_judge.cli; dice_judge.cli.main(); print(*sys.modules)"
    command = [sys.executable, "-c", script, "run", ROOT / "solution/Dice.py", "--problem", quick, "--no-bench"]
    words = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "Accepted" in words
    assert {"jinja2", "rich", "distributed", "tarfile", "zipfile", "html.parser", "IPython"}.isdisjoint(words)
    assert {"dice_judge.classroom", "dice_judge.judging.explain", "dice_judge.judging.autofix"}.isdisjoint(words)
