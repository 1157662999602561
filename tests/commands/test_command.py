"""`dice-judge run`, `doctor`, the API and the cache, as their users meet them."""

import json
import os
import pty
import signal
import subprocess
import sys
import tempfile
from glob import glob
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

import pytest

import dice_judge
from dice_judge import cache
from dice_judge.cli import parser
from dice_judge.reports.exports import publish
from support import (
    COMMAND,
    RIGHT,
    ROOT,
    WRONG,
    cli,
    edit,
    eventually,
    need_language,
    need_level,
    processes_in,
    report_of,
    solution,
    write,
)

FIELDS = "format submission language verdict message cases score seed isolation counterexample diagnosis benchmark"
NASTY = "\x1b[2J\n::error::x ##[error]y [bold]</pre><script>document.title='owned'</script>\x00\ufffe%0A"


@pytest.mark.parametrize(
    ("name", "source", "status", "verdict"),
    [("a.py", RIGHT, 0, "AC"), ("a.py", WRONG, 1, "WA"), ("a.py", "(", 1, "CE"), ("a.java", "class A {}", 2, "JE")],
    ids=["AC", "WA", "CE", "JE"],
)
def test_exit_status_json_and_junit(tmp_path, quick, name, source, status, verdict):
    write(tmp_path, {name: source})
    options = ("--problem", quick, "--no-bench", "--json", "out/r.json", "--junit", "r.xml")
    result = cli("run", name, *options, cwd=tmp_path, PATH="")
    report = json.loads((tmp_path / "out/r.json").read_text())
    assert (result.returncode, report["verdict"], result.stdout[:2]) == (status, verdict, verdict)
    assert set(FIELDS.split()) <= report.keys()
    suite = ElementTree.parse(tmp_path / "r.xml").find("testsuite")
    assert (suite.get("failures"), suite.get("errors")) == (str(int(status == 1)), str(int(status == 2)))
    assert verdict != "JE" or "install a JDK" in result.stdout


def test_the_readme_shows_real_output_that_fits_a_screen():
    output = cli("run", "examples/submissions/wrong.py", cwd=ROOT).stdout
    assert output.replace("isolation landlock", "isolation full") in (ROOT / "README.md").read_text()
    assert len(output.splitlines()) <= 24


def test_a_bad_call_exits_2_and_replaces_a_stale_report(tmp_path):
    write(tmp_path, {"r.json": '{"verdict": "AC"}', "a.py": RIGHT})
    result = cli("run", "missing.py", "--json", "r.json", cwd=tmp_path)
    assert (result.returncode, "missing.py" in result.stderr) == (2, True)
    assert json.loads((tmp_path / "r.json").read_text())["verdict"] == "JE"
    assert cli("run", "a.py", "--json", "a.py", cwd=tmp_path).returncode == 2
    assert (tmp_path / "a.py").read_text() == RIGHT
    assert cli("run", "a.py", "--no-bench", "--json", "a.py/r.json", cwd=tmp_path).returncode == 2


@pytest.mark.parametrize(("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_only_on_a_terminal(quick, environment, coloured):
    ours, theirs = pty.openpty()
    command = [*COMMAND, "run", ROOT / "solution/Dice.py", "--problem", quick, "--no-bench"]
    subprocess.run(command, stdout=theirs, env=os.environ | {"TERM": "xterm"} | environment, check=True)
    assert (b"\x1b[" in os.read(ours, 4096)) is coloured
    os.close(ours)
    os.close(theirs)


def test_the_verdict_and_a_progress_line_come_while_the_benchmark_runs(quick):
    ours, theirs = pty.openpty()
    command = [*COMMAND, "run", ROOT / "solution/Dice.py", "--problem", quick, "--bench-seconds", "60"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=os.environ | {"TERM": "xterm"}) as judge:
        os.close(theirs)
        verdict = judge.stdout.readline()
        progress = b""
        while b"Benchmarking... pair 2" not in progress:
            progress += os.read(ours, 4096)
        judge.terminate()
        rest = judge.stdout.read()
    os.close(ours)
    assert (verdict, b"baseline" in rest) == (b"AC  Accepted  Dice.py\n", False)


@pytest.mark.parametrize(("source", "status"), [(RIGHT, 0), ("", 1)])
def test_a_bubblewrap_that_cannot_start_is_passed_over_unless_it_is_insisted_on(tmp_path, tiny, source, status):
    need_level("landlock")
    write(tmp_path, {"a.py": source, "bin/bwrap": "#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1"})
    (tmp_path / "bin/bwrap").chmod(0o700)
    args = ("run", tmp_path / "a.py", "--problem", tiny, "--no-bench")
    path = f"{tmp_path / 'bin'}:{os.environ['PATH']}"
    result = cli(*args, PATH=path)
    assert (result.returncode, "isolation landlock" in result.stdout) == (status, True)
    result = cli(*args, "--isolation", "full", PATH=path)
    assert (result.returncode, result.stdout, "`full` does not work here" in result.stderr) == (2, "", True)


def test_a_submissions_text_stays_text_under_github_actions(tmp_path, quick):
    write(tmp_path, {"a,b:c.py": solution("python", f"raise ValueError({NASTY!r})")})
    github = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
        "GITHUB_WORKSPACE": str(tmp_path),
    }
    output = cli("run", "a,b:c.py", "--problem", quick, "--junit", "r.xml", cwd=tmp_path, **github).stdout
    (command,) = [line for line in output.splitlines() if line.lstrip().startswith("::")]
    assert command.startswith("::error file=a%2Cb%3Ac.py,line=6,title=Runtime error%3A ")
    assert "%250A" in command and "\x1b" not in output and "##[" not in output
    assert "ValueError" in ElementTree.parse(tmp_path / "r.xml").find(".//failure").text
    assert [line for line in (tmp_path / "summary").read_text().splitlines() if line[:4].strip()] == ["### dice-judge"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("command", ["run", "grade"])
@pytest.mark.sampled
def test_nothing_outlives_an_interrupted_judge(tmp_path, command, ending):
    (scratch := tmp_path / "scratch").mkdir()
    slow = solution("python", "open('started', 'w'); time.sleep(20)", top="import time")
    write(tmp_path, {"class/a.py": slow, "class/b.py": slow, "class/c.py": slow})
    args = ["run", "class/a.py"] if command == "run" else ["grade", tmp_path / "class", "--out", "out"]
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(
        [*COMMAND, *args],
        cwd=tmp_path,
        env=environment,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as judge:
        eventually(lambda: glob("*/*/started", root_dir=scratch))  # Path.glob fails if a folder goes meanwhile
        judge.send_signal(ending)
        assert b"Traceback" not in judge.communicate()[1]
    assert judge.returncode in (128 + ending, -signal.SIGKILL)
    if ending == signal.SIGKILL:  # then the others clean up after it
        eventually(lambda: not processes_in(tmp_path))
    assert (processes_in(tmp_path), list(scratch.iterdir())) == ([], [])


@pytest.mark.parametrize("command", [[], ["run"], ["grade"], ["check"], ["doctor"], ["new"], ["stub"]])
def test_every_command_has_version_and_debug(capsys, command):
    for option, words in (("--version", f"dice-judge {version('dice-judge')}\n"), ("--help", "--debug")):
        with pytest.raises(SystemExit) as ending:
            parser().parse_args([*command, option])
        assert (ending.value.code, words in capsys.readouterr().out) == (0, True)


@pytest.mark.parametrize("broken", ["play.SuiteRun", "setup.load_problem"], ids=["in a verdict", "before any"])
@pytest.mark.parametrize("args", [["run"], ["--debug", "run"], ["run", "--debug"]], ids=" ".join)
@pytest.mark.sampled
def test_a_fault_of_the_judge_exits_2_and_has_a_traceback_only_under_debug(quick, broken, args):
    module, name = broken.split(".")
    script = f"import sys, dice_judge.cli, dice_judge.judging.{module} as it; it.{name} = None; sys.exit(dice_judge.cli.main())"
    command = [sys.executable, "-c", script, *args, ROOT / "solution/Dice.py", "--problem", quick]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, "a fault in dice-judge itself" in result.stdout + result.stderr) == (2, True)
    assert ("Traceback" in result.stderr, f"{module}.py" in result.stderr) == ("--debug" in args, "--debug" in args)


def test_doctor_says_what_works_and_what_to_install():
    output = cli("doctor", PATH="", DOTNET_ROOT="").stdout
    assert "ok  python" in output and "ok  limits" in output
    assert "apt install g++" in output and "apt install bubblewrap" in output


def test_the_api(tmp_path, quick):
    write(tmp_path, {"right.py": RIGHT, "wrong.py": WRONG})
    assert dice_judge.assert_accepted(tmp_path / "right.py", problem=quick).score == 100
    assert not dice_judge.judge(tmp_path / "wrong.py", problem=quick)
    with pytest.raises(AssertionError, match="multiplier is one too high"):
        dice_judge.assert_accepted(tmp_path / "wrong.py", problem=quick)
    with pytest.raises(dice_judge.JudgeError, match="missing.py"):
        dice_judge.judge(tmp_path / "missing.py")


@pytest.mark.slow
def test_a_cache_that_is_damaged_or_unusable_changes_nothing(judge, tmp_path, monkeypatch):
    need_language("cpp")
    monkeypatch.setenv("DICE_JUDGE_CACHE", str(tmp_path / "cache"))
    clean = judge("cpp", solution("cpp"))
    for path in (tmp_path / "cache").glob("*/[!.]*"):
        path.write_bytes(path.read_bytes()[:-9])
    assert judge("cpp", solution("cpp")) == clean
    monkeypatch.setenv("DICE_JUDGE_CACHE", str(tmp_path / "Dice.cpp/cannot-exist"))
    assert judge("cpp", solution("cpp")) == clean
    assert clean.accepted


@pytest.mark.parametrize("size", [100, 2**21 + 1])
@pytest.mark.parametrize("damage", ["content", "mode", "manifest"])
def test_a_cached_folder_that_is_damaged_at_the_same_size_is_built_again(tmp_path, monkeypatch, size, damage):
    monkeypatch.setenv("DICE_JUDGE_CACHE", str(tmp_path / "cache"))
    builds = []

    def fill(folder):
        builds.append(folder)
        write(folder, {"driver": b"a" * size}).joinpath("driver").chmod(0o700)
        os.utime(folder / "driver", (1, 1))

    def fetch():
        return cache.folder("test", 1, fill, Path(tempfile.mkdtemp(dir=tmp_path)))

    fetch()
    kept = fetch()
    if damage == "mode":
        (kept / "driver").chmod(0o600)
    else:
        (kept / ("driver" if damage == "content" else ".manifest")).write_bytes(b"b" * size)
    fetch()
    assert (fetch(), len(builds), (kept / "driver").read_bytes()) == (kept, 2, b"a" * size)


@pytest.mark.parametrize(("count", "last"), [(10, "Wrong answer%3A s9"), (11, "2 more are not accepted::s9, s10")])
def test_github_gets_no_more_annotations_than_it_shows(capsys, count, last):
    publish([(f"s{number}", report_of(50.0)) for number in range(count)], "")
    lines = capsys.readouterr().out.splitlines()
    assert (len(lines), last in lines[-1]) == (10, True)


def test_cached_answers_follow_the_reference(judge, problem):
    assert judge("python", RIGHT, problem=problem)
    edit(
        problem / "solution/Dice.py",
        "return scores",
        "return scores[::-1] if len(dieRolls) in range(39, 43) else scores",
    )
    assert judge("python", RIGHT, problem=problem).verdict == "WA"
