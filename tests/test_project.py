"""make, Gradescope, and the documented workflow."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from support import RIGHT, ROOT, WRONG, write


def run(*command, cwd, **environment):
    return subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True)


@pytest.mark.slow
def test_make_sets_itself_up_and_takes_any_path(clone, tmp_path):
    result = run("make", "judge", cwd=clone)
    assert (result.returncode, "usage: make judge SUBMISSION=" in result.stderr) == (2, True)
    name = 'it\'s "my" $(dice) [1] `x`.py'
    write(tmp_path, {f"my class/{name}": RIGHT})
    result = run("make", "judge", f"SUBMISSION={tmp_path}/my class/{name}", f"PYTHON={sys.executable}", cwd=clone)
    assert (result.returncode, "the time of the baseline" in result.stdout) == (0, True), result.stderr
    home = {"HOME": str(tmp_path)}
    result = run("make", "grade", "SUBMISSIONS=~/my class", "OUT=~/my out", "OPTIONS=--no-bench", cwd=clone, **home)
    assert (result.returncode, (tmp_path / "my out/grades.csv").exists()) == (0, True), result.stderr


@pytest.mark.slow
def test_gradescope_end_to_end_from_the_wheel(tmp_path, quick):
    if not all(map(shutil.which, ("g++", "javac", "mcs"))):
        pytest.skip("setup.sh would install system packages")
    bundle = tmp_path / "autograder.zip"
    assert run("sh", "gradescope/bundle.sh", quick, bundle, cwd=ROOT, PYTHON_WITH_PIP=sys.executable).returncode == 0
    shutil.unpack_archive(bundle, tmp_path / "source")
    root = {"AUTOGRADER_ROOT": str(tmp_path)}
    assert run("bash", "source/setup.sh", cwd=tmp_path, **root).returncode == 0
    for files, right in (({"x.txt": ""}, False), ({"hw/Dice.py": WRONG}, False), ({"hw/Dice.py": RIGHT}, True)):
        write(tmp_path / "submission", files)
        assert run("bash", "source/run_autograder", cwd=tmp_path, **root).returncode == 0
        results = json.loads((tmp_path / "results/results.json").read_text())
        assert (results["score"] == 100, all(test["status"] == "passed" for test in results["tests"])) == (right, right)
        assert sum(test["max_score"] for test in results["tests"]) == 100
        assert sum(test["score"] for test in results["tests"]) == pytest.approx(results["score"], abs=0.15)


def test_the_documented_workflow_passes_actionlint(tmp_path):
    if not shutil.which("actionlint"):
        pytest.skip("no actionlint")
    (workflow,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)
    result = run("actionlint", "judge.yml", cwd=write(tmp_path, {"judge.yml": workflow}))
    assert result.returncode == 0, result.stdout
