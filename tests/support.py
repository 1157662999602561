"""Helpers for the tests. All sample submissions in them are model-written."""

import gc
import json
import os
import re
import subprocess
import sys
import tarfile
import textwrap
import time
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from io import BytesIO, StringIO
from pathlib import Path
from unittest import mock

import pytest

import dice_judge
from dice_judge.classroom import migration
from dice_judge.cli import main
from dice_judge.execution.languages import language_of, languages
from dice_judge.execution.program import compiled
from dice_judge.execution.sandbox.levels import choose_level, obstacle
from dice_judge.execution.sandbox.process import Sandbox
from dice_judge.model import Report, Submission, Verdict, report_from_json
from dice_judge.problem.base import Limits
from dice_judge.problem.checker import ValueChecker
from dice_judge.problem.signatures.signature import Param, Signature, Target
from dice_judge.problem.types import TYPES

ROOT = Path(__file__).resolve().parents[1]
LANGUAGES = {"python": ".py", "java": ".java", "cpp": ".cpp", "csharp": ".cs", "mono": ".cs", "javascript": ".js"}
on_every_runtime = pytest.mark.parametrize("language", LANGUAGES, indirect=True)
COMMAND = [str(Path(sys.executable).with_name("dice-judge"))]
ECHO = Target("Echo", "echo")
PROBE = Signature(Target("Probe", "call"), (Param("a", TYPES["int[]"]),), TYPES["int"])
RIGHT = (ROOT / "solution/Dice.py").read_text()
WRONG = (ROOT / "examples/submissions/wrong.py").read_text()
FINDS_SLIPS = "from dice_hooks.diagnosis import find_slips\n"  # A hooks.py may start with this.


def need_language(name):
    toolchain = languages()["csharp" if name == "mono" else name].find()
    if not toolchain or (name == "csharp" and "dotnet" not in toolchain.programs[0]):
        pytest.skip(f"no toolchain for {'the .NET SDK' if name == 'csharp' else name}")


def need_level(level):
    if why := obstacle(level):
        pytest.skip(f"isolation {level}: {why}")


def signature_of(types, returns=TYPES["int"], target=ECHO):
    return Signature(target, tuple(Param(f"p{index}", type_) for index, type_ in enumerate(types)), returns)


def checker_for(returns):
    return ValueChecker(signature_of([], TYPES[returns]))


def probe_program(source, suffix=".py"):
    """A context with the compiled `Probe.call`, which takes an int[] and returns an int."""
    submission = Submission.of_one_file(f"probe{suffix}", source.encode())
    return compiled(submission, PROBE, Limits(seconds=0.3), Sandbox(choose_level(None)))


def baseline(language):
    return (ROOT / f"solution/Dice{LANGUAGES[language]}").read_text()


def solution(language, first="", members="", top=""):
    """The baseline, with statements at the start of its method, members before that, and code before the class."""
    text = baseline(language)
    method = re.search(r"^.*getScores\(.*\n", text, re.MULTILINE)
    cls = re.search(r"^(public )?class Dice", text, re.MULTILINE).start()

    def block(code, depth):
        return "".join(f"{'    ' * depth}{line}\n" for line in code.splitlines())

    head = text[:cls] + block(top, 0) + text[cls : method.start()] + block(members, 1)
    return head + method[0] + block(first, 2) + text[method.end() :]


def steady(nanoseconds):
    """A right solution that makes the driver's clock give each batch this time."""
    clock = f"itertools.count(step={nanoseconds}).__next__"
    clocks = f"vars(sys.modules['__main__']).update(perf_counter_ns={clock}, process_time_ns={clock})"
    return f"{RIGHT}\nimport itertools, sys\nif __name__ == 'submission': {clocks}\n"


def changed(old, new, source=RIGHT):
    assert old in source
    return source.replace(old, new)


def when(language, statement, condition="iNumberOfPlayers == 7"):
    return f"if {condition}: {statement}" if language == "python" else f"if ({condition}) {{ {statement} }}"


def line_of(text, source):
    return source[: source.index(text)].count("\n") + 1


def cli(*args, cwd=None, **environment):
    command = [*COMMAND, *map(str, args)]
    result = subprocess.run(command, capture_output=True, cwd=cwd, env=os.environ | environment, encoding="utf-8")
    assert "Traceback" not in result.stderr and "in dice-judge itself" not in result.stdout + result.stderr
    return result


def grade(folder, problem, *more, **environment):
    """Grades `class` into `out`, both in the folder."""
    return cli("grade", "class", "--out", "out", "--problem", problem, "--no-bench", *more, cwd=folder, **environment)


def quick_cli(*args, cwd="."):
    """As `cli`, but in this process, since start-up is most of a small run. pytest keeps its signal handlers."""
    stdout, stderr = StringIO(), StringIO()
    folder_before = os.getcwd()
    os.chdir(cwd)
    try:
        with (
            redirect_stdout(stdout),
            redirect_stderr(stderr),
            mock.patch("dice_judge.cli._prepare_process"),
            mock.patch.object(gc, "freeze"),
        ):
            status = main(list(map(str, args)))
    finally:
        os.chdir(folder_before)
    assert "in dice-judge itself" not in stdout.getvalue() + stderr.getvalue()
    return subprocess.CompletedProcess(args, status, stdout.getvalue(), stderr.getvalue())


def quick_grade(folder, problem, *more):
    return quick_cli("grade", "class", "--out", "out", "--problem", problem, "--no-bench", *more, cwd=folder)


def judged(result):
    """How many submissions the progress log counted."""
    return int(result.stderr.split("/")[-1]) if result.stderr else 0


def results(out):
    return {row["id"] or row["student"]: row for row in json.loads((out / "results.json").read_text())["results"]}


def report_of(score=100.0, name="Dice.py", **fields):
    verdict = Verdict.AC if score == 100 else Verdict.JE if score is None else Verdict.WA
    return replace(Report(name, "python", verdict, "A message.", score, 0, "full"), **fields)


def open_report(stored):
    """A report that any release stored."""
    return report_from_json(migration._upgraded_report(stored))


def pip(*args):
    subprocess.run([sys.executable, "-m", "pip", *map(str, args), "--quiet"], check=True)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zipped(files):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, mode="w:gz"):
    buffer = BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, BytesIO(data))
    return buffer.getvalue()


def notebook(*cells, **metadata):
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": []} for cell in cells]
    prose = {"cell_type": "markdown", "source": "# My class Dice"}
    return json.dumps({"nbformat": 4, "metadata": metadata, "cells": [prose, *cells]})


def problem_in(folder, spec, reference=None, cases=None, hooks=None, name="f"):
    """A problem about the function `name`. `spec` is the rest of problem.yaml, and `cases` has each file's list."""
    files = {"problem.yaml": f"format: 1\nfunction: {name}\n{textwrap.dedent(spec)}"}
    for group, listed in (cases or {}).items():
        numbered = [{"id": f"{group}{number}", **case} for number, case in enumerate(listed)]
        files[f"cases/{group}.yaml"] = json.dumps({"cases": numbered})
    for file, text in ((name, reference), ("hooks", hooks)):
        if text is not None:
            files[f"solution/{file}.py"] = text
    return write(folder, files)


def judged_file(problem, name, source, **options):
    """The report on one file, which is saved beside the problem."""
    if not name.endswith(".py"):
        need_language(language_of(name).name)
    return dice_judge.judge(write(problem.parent, {name: textwrap.dedent(source)}) / name, problem=problem, **options)


def new_from(folder, files, *options, status=0):
    """The problem that `new` makes of the first file, and what it prints."""
    result = quick_cli("new", "p", "--from", next(iter(files)), *options, cwd=write(folder, files))
    assert result.returncode == status, result.stderr
    return folder / "p", result.stdout + result.stderr


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def processes_in(folder):
    """The processes that name `folder` on their command line."""
    listing = subprocess.run(["ps", "-A", "-ww", "-o", "args="], capture_output=True, text=True, errors="replace")
    return [line for line in listing.stdout.splitlines() if str(folder) in line]


def eventually(condition):
    for _ in range(1200):
        if result := condition():
            return result
        time.sleep(0.05)
    pytest.fail("it never happened")
