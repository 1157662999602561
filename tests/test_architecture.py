"""The shape of the source: its layers, and one owner for each idea."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from dice_judge.problem.types import TYPES
from support import ROOT

PACKAGE = ROOT / "judge/dice_judge"
# Each may import only from those before it.
SHARED = ["records", "model", "grades", "text", "faults", "decoding", "file_kinds", "files", "cache"]
FRONTS = ["commands", "cli", "pytest_plugin"]
LAYERS = [*SHARED, "reports", "problem", "execution", "uploads", "judging", "classroom", *FRONTS]
MODULES = {str(path.relative_to(PACKAGE)): ast.parse(path.read_text()) for path in PACKAGE.rglob("*.py")}


def modules_with(is_wanted):
    return {name for name, tree in MODULES.items() if any(map(is_wanted, ast.walk(tree)))}


def outside(names, *owners):
    assert names, "the search found nothing, so it proves nothing"
    return {name for name in names if not name.startswith(owners)}


def imports_of(name):
    """The modules of ours that it names, be it at the top, in a function or only for its annotations."""
    package = ".".join(["dice_judge", *name.split("/")[:-1]])
    for node in ast.walk(MODULES[name]):
        if isinstance(node, ast.Import):
            named = [[alias.name] for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            named = [[f"{base}.{alias.name}", base] for alias in node.names]
        else:
            continue
        for readings in named:
            paths = ["/".join(dotted.split(".")[1:]) for dotted in readings if dotted.split(".")[0] == "dice_judge"]
            files = [file.lstrip("/") for path in paths for file in (f"{path}.py", f"{path}/__init__.py")]
            yield from [file for file in files if file in MODULES][:1]


IMPORTS = {name: set(imports_of(name)) for name in MODULES}


def layer_of(name):
    layer = name.removesuffix(".py").split("/")[0]
    return len(LAYERS) if layer.startswith("__") else LAYERS.index(layer)


def test_imports_run_one_way():
    assert "problem/signatures/wire.py" in IMPORTS["problem/signatures/signature.py"]
    assert [(name, one) for name in IMPORTS for one in IMPORTS[name] if layer_of(one) > layer_of(name)] == []


def test_no_imports_form_a_cycle():
    # The base type only names Length in an annotation, and a length is itself bounded by a type.
    imports = {**IMPORTS, "problem/types/base.py": IMPORTS["problem/types/base.py"] - {"problem/types/lengths.py"}}
    assert len(list(TopologicalSorter(imports).static_order())) == len(MODULES)


def test_judging_never_asks_which_adapter_it_has():
    adapters = {"execution/adapters/calls.py", "execution/adapters/stdio.py", "execution/adapters/on_files.py"}
    assert outside({name for name in IMPORTS if IMPORTS[name] & adapters}, "execution/") == set()
    asking = modules_with(lambda node: isinstance(node, ast.Attribute) and node.attr == "driver")
    assert outside(asking, "execution/", "uploads/main_file.py") == set()


def test_the_judge_knows_no_rule_of_dice():
    files = [path for path in PACKAGE.rglob("*.*") if path.suffix != ".pyc"]
    assert [path for path in files if re.search(r"getScores|dieRolls|\b(players?|rolls?)\b", path.read_text())] == []


def test_only_the_types_and_the_languages_name_a_type():
    naming = modules_with(lambda node: isinstance(node, ast.Constant) and node.value in TYPES)
    assert outside(naming, "problem/types/", "execution/languages/") == set()


@pytest.mark.parametrize(
    ("attribute", "owners"),
    [
        ("matches", ("problem/types/", "problem/checker.py", "problem/on_files/tokens.py")),
        ("class_name", ("problem/signatures/signature.py", "execution/", "judging/autofix.py")),
        ("method", ("problem/signatures/signature.py", "execution/", "uploads/main_file.py", "judging/autofix.py")),
        ("_state", ("execution/running/runner.py",)),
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
    assert {"jinja2", "rich", "distributed", "tarfile", "zipfile", "html.parser", "IPython", "tree_sitter"}.isdisjoint(
        words
    )
    assert {"dice_judge.classroom", "dice_judge.judging.explain", "dice_judge.judging.autofix"}.isdisjoint(words)
