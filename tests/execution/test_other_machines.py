"""What stands in for other people's machines: clang with libc++ for a Mac, other Pythons, and scripts for the rest."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from test_real_files import ACCEPTED, REFUSED

from dice_judge.execution.adapters.stdio import around
from dice_judge.execution.languages import languages
from dice_judge.problem.signature_problem import SignatureProblem
from support import (
    RIGHT,
    ROOT,
    WRONG,
    baseline,
    changed,
    edit,
    line_of,
    need_language,
    notebook,
    pip,
    results,
    solution,
    write,
)

pytestmark = pytest.mark.slow
# These are the oldest and the newest that are supported, and the two that limit recursion through C.
PYTHONS = ["3.10", "3.12", "3.13", "3.15"]
C = (ROOT / "solution/Dice.c").read_text()


def scripts(folder, **texts):
    """A folder of shell scripts, to stand first on PATH."""
    for name, text in texts.items():
        write(folder / "bin", {name: f"#!/bin/sh\n{text}\n"}).joinpath(name).chmod(0o755)
    return f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture(scope="module")
def path_with_clang(tmp_path_factory):
    clang = shutil.which("clang++-19")
    if not clang or not Path("/usr/lib/llvm-19/include/c++/v1/vector").exists():
        pytest.skip("no clang 19 with libc++")
    return scripts(
        tmp_path_factory.mktemp("clang"),
        **{"g++": f'exec {os.path.realpath(clang)} --driver-mode=g++ -stdlib=libc++ "$@"'},
    )


@pytest.fixture
def clang(path_with_clang, monkeypatch):
    monkeypatch.setenv("PATH", path_with_clang)


@pytest.mark.parametrize("form", ["globals named like the library", "no using and no std::", "main without a type"])
def test_clang_accepts(judge, clang, form):
    report = judge("cpp", ACCEPTED["cpp"][form])
    assert report.verdict == "AC", report.message


@pytest.mark.parametrize("form", ["method not public", "misspelt class", "private header"])
def test_clang_refuses_with_the_same_advice(judge, clang, form):
    source, place, words = REFUSED["cpp"][form]
    report = judge("cpp", source)
    assert (report.verdict, report.line, words in report.message) == ("CE", line_of(place, source), True)


def test_clang_links_a_helper_into_a_class_and_into_a_program(judge_files, clang):
    files = {"Dice.cpp": solution("cpp", "check();", top="void check();"), "Rules.cpp": "void check() {}"}
    assert judge_files(files)
    files["Dice.cpp"] = around(languages()["cpp"], SignatureProblem().signature, files["Dice.cpp"])
    assert judge_files(files, program=True)


def test_clang_checks_indices(judge, clang):
    source = solution("cpp", "dieRolls[dieRolls.size()] = 1;")
    report = judge("cpp", source)
    assert (report.verdict, report.line) == ("RE", line_of("size()] = 1", source))
    assert "index out of range" in report.message


def test_clangs_sanitizers_and_warnings_give_the_line(judge, clang, tiny):
    source = solution("cpp", "int* volatile at = new int[2]; at[2] = 1;\nif (iNumberOfPlayers = 3) {}")
    report = judge("cpp", source, problem=tiny)
    assert (report.line, "heap-buffer-overflow" in report.message) == (line_of("at[2]", source), True), report.notes
    assert "`=` assigns" in report.warnings[0]


@pytest.fixture
def newest(monkeypatch):
    """gcc 15 and JDK 25 from conda-forge, which .ci/run installs."""
    folder = ROOT / ".tools/newest/bin"
    if not folder.exists():
        pytest.skip("no .tools/newest")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


def test_the_newest_gcc_takes_old_and_new_c(judge_files, newest, level):
    source = changed("int main(void) {", "void main() { constexpr bool is_off = false; if (is_off) return;", C)
    report = judge_files(
        {"a.c": source.replace("return 0;", "return;").replace("return 1;", "return;")}, isolation=level
    )
    assert report.verdict == "AC", report.message


def test_the_newest_java_needs_no_class_around_its_main(judge_files, newest):
    main = "void main() { IO.readln(); IO.readln(); IO.readln(); IO.println(0); }"
    report = judge_files({"a.java": main}, program=True)
    assert "Printed 1 value instead of" in report.message, report.message


@pytest.mark.parametrize(
    ("flags", "words"),
    [("-nostdinc", "cannot compile an empty solution"), ("-Wl,--entry=abort", "cannot run an empty solution")],
)
def test_a_toolchain_that_fails_on_our_own_stub_costs_nobody_a_grade(judge, tiny, tmp_path, monkeypatch, flags, words):
    need_language("c")
    monkeypatch.setenv("PATH", scripts(tmp_path, gcc=f'exec {shutil.which("gcc")} {flags} "$@"'))
    report = judge("a.c", C, problem=tiny)
    assert (report.verdict, report.score, words in report.message) == ("JE", None, True), report.message


def test_a_students_own_header_cannot_make_its_error_the_machines(judge_files):
    assert judge_files({"a.c": C, "stdio.h": "nonsense"}).verdict == "CE"


def find_python(version):
    """A version manager's shim may be on PATH and yet not work."""
    for folder in os.get_exec_path():
        found = shutil.which(f"python{version}", path=folder)
        if found and subprocess.run([found, "-V"], capture_output=True).returncode == 0:
            return found
    pytest.skip(f"no python{version}")


DEEP = "import functools\n@functools.lru_cache(None)\ndef f(n): return n and max(f(k) for k in [n - 1])\n"
IN_FIRST_EXAMPLE = "if tuple(dieRolls) == (3, 4, 4, 4, 4, 6, 6, 2, 1, 5, 5): "


HOMEWORK = '''from typing import *
def f(a: Optional[List[float]], words: Set[str]) -> float | None:
    """Raises KeyError for None.

    >>> f([0.1, 0.7], {"to", "be"})
    4.8
    """
    if a is None: raise KeyError
    return sum(x for x in a if x < 9) + sum(len(f"{word:>2}") for word in words if word != "or")
'''


LIST_CASES = """
import sys, pathlib, dice_judge
from dice_judge.problem.loading import load_problem, load_suite
for case in load_suite(load_problem(pathlib.Path(sys.argv[1])), dice_judge.Options()).cases:
    print(case.group, case.request)
"""


def install(wheel, version, venv):
    """The oldest and the newest install every dependency. The others borrow ours, but for the one that is compiled."""
    if version in (PYTHONS[0], PYTHONS[-1]):
        subprocess.run([find_python(version), "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "--quiet", "--no-compile", wheel], check=True)
        return
    subprocess.run([find_python(version), "-m", "venv", "--without-pip", venv], check=True)
    pip("--python", venv / "bin/python", "install", "--no-compile", "--no-deps", wheel, "tree-sitter")
    write(venv, {f"lib/python{version}/site-packages/borrowed.pth": sysconfig.get_path("purelib")})


@pytest.mark.parametrize("version", PYTHONS)
def test_a_class_is_graded_alike_by_another_python(version, wheel, tiny, tmp_path):
    install(wheel, version, tmp_path / "venv")
    problem = shutil.copytree(tiny, tmp_path / "problem")
    edit(problem / "problem.yaml", "1, megabytes: 64", "5, megabytes: 256")
    sources = {
        "AC": solution("python", IN_FIRST_EXAMPLE + "f(30_000)", top=DEEP),
        "RE": solution("python", IN_FIRST_EXAMPLE + "f(3_000_000)", top=DEEP),
        "WA": WRONG,
        "CE": RIGHT + "(",
    }
    write(tmp_path, {f"class/{verdict}.py": source for verdict, source in sources.items()})
    write(tmp_path, {"class/notebook.ipynb": notebook("pip list", "files = !ls", RIGHT)})
    command = [tmp_path / "venv/bin/dice-judge", "grade", "class", "--out", "out", "--problem", problem, "--no-bench"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, "Warning" in result.stderr) == (0, False), result.stderr
    rows = results(tmp_path / "out")
    assert {name: row["verdict"] for name, row in rows.items()} == {name: name for name in sources} | {"notebook": "AC"}
    assert (rows["WA"]["mistake"], rows["WA"]["notes"]) == ("multiplier_too_high", [])

    # Each version writes its annotations in its own way, but grows the same cases.
    write(tmp_path, {"hw.py": HOMEWORK})
    listed = []
    for name, python in (("theirs", tmp_path / "venv/bin/python"), ("ours", sys.executable)):
        subprocess.run([python, "-m", "dice_judge", "new", name, "--from", "hw.py"], cwd=tmp_path, check=True)
        listed.append(subprocess.run([python, "-c", LIST_CASES, name], cwd=tmp_path, capture_output=True).stdout)
    assert listed[0] == listed[1] and b"rule-1" in listed[0]
    assert "returns: float | None\nraises: [KeyError]" in (tmp_path / "theirs/problem.yaml").read_text()

    main = "import threading\nfrom .game import Dice\nn, _, *r = map(int, open(0).read().split())\n"
    main += "threading.Thread(target=lambda: print(*Dice().getScores(n, r))).start()"
    write(tmp_path, {"program/main.py": main, "program/game.py": RIGHT})
    command = [command[0], "run", "program", "--program", "--problem", problem, "--no-bench"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.startswith("AC")


def test_each_case_pattern_that_make_runs_has_the_parenthesis_that_bash_3_needs():
    commands = subprocess.run(["make", "-n", "judge", "grade"], cwd=ROOT, capture_output=True, text=True).stdout
    assert set(re.findall(r"(?:\" in|;;) (?!esac)(.)", commands)) == {"("}


def test_a_node_that_counts_its_peak_in_bytes(judge, tmp_path, monkeypatch):
    need_language("javascript")
    node = languages()["javascript"].find().programs[0]
    in_bytes = "const real = process.resourceUsage; process.resourceUsage = () => ({ maxRSS: real().maxRSS * 1024 });"
    write(tmp_path, {"lib/bytes.cjs": in_bytes})
    padding = "#" * 5000  # A smaller script would be taken for a version manager's shim, and passed over.
    monkeypatch.setenv("PATH", scripts(tmp_path, node=f'exec {node} -r {tmp_path}/lib/bytes.cjs "$@"\n{padding}'))
    assert judge("javascript", baseline("javascript"), isolation="limits").verdict == "AC"


def test_dotnet_root_is_used_when_dotnet_is_a_wrapper_script(tmp_path, monkeypatch):
    need_language("csharp")
    real = languages()["csharp"].find()
    monkeypatch.setenv("PATH", scripts(tmp_path, dotnet=f'exec {real.programs[0]} "$@"'))
    monkeypatch.setenv("DOTNET_ROOT", os.path.dirname(real.programs[0]))
    assert languages()["csharp"].find() == real


@pytest.mark.parametrize(
    ("javac", "installs"), [("echo javac 11.0.2", True), ("exit 127", True), ("echo javac 21", False)]
)
def test_gradescopes_setup_installs_the_newest_jdk_unless_a_current_one_is_there(tmp_path, javac, installs):
    packages = "openjdk-8-jdk-headless openjdk-21-jdk-headless openjdk-11-jdk-headless openjdk-25-doc"
    fakes = {"javac": javac, "apt-get": 'echo "$@"', "apt-cache": f"printf '%s\\n' {packages}"}
    fakes["python3"] = '[ "$1" = -c ]'  # This ends the script before it makes its environment.
    environment = {"PATH": scripts(tmp_path, **fakes), "AUTOGRADER_ROOT": str(tmp_path)}
    result = subprocess.run(["bash", ROOT / "gradescope/setup.sh"], env=environment, capture_output=True, text=True)
    assert re.findall(r"openjdk\S+", result.stdout) == ["openjdk-21-jdk-headless"] * installs
