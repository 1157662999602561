"""toolchains.yaml. Each library and language here is made by the test."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from dice_judge.execution.building.toolchains import entries, toolchains_as_file, use_toolchains
from dice_judge.model import JudgeError
from support import RIGHT, baseline, cli, grade, judged, need_language, quick_cli, results, write

SHELL = "shell: {endings: [.sh], build: 'sh -n {main}', run: 'sh {main}'}"


@pytest.fixture(autouse=True)
def forget_them():
    yield
    use_toolchains(None)


@pytest.fixture
def tests(tmp_path):
    return write(tmp_path / "t", {"1.in": "21\n", "1.out": "42\n"})


@pytest.fixture
def settings(tmp_path):
    return lambda text: write(tmp_path / "own", {"toolchains.yaml": f"format: 1\n{text}\n"}) / "toolchains.yaml"


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_flags_and_a_library_reach_only_the_compiler(judge, tests, settings, tmp_path, language):
    need_language(language)
    write(tmp_path / "own", {"lib/twice": "#define TWICE(x) (FACTOR * (x))\n", "decoy.h": ""})
    toolchains = settings(f"{language}: {{flags: [-DFACTOR=2, -lm], include: [lib]}}")
    source = f"""#include <stdio.h>
#include <twice>
int main() {{ int n; scanf("%d", &n); printf("%d", fopen("{tmp_path}/own/lib/twice", "r") ? 0 : TWICE(n)); }}"""
    name = f"a.{language}"
    assert judge(name, source, problem=tests, toolchains=toolchains).verdict == "AC"
    assert (
        judge(name, f'#include "{tmp_path}/own/decoy.h"\n{source}', problem=tests, toolchains=toolchains).verdict
        == "CE"
    )
    assert "toolchains.yaml" in judge(name, source, problem=tests).message


@pytest.mark.parametrize("language", ["cpp"], indirect=True)
def test_a_class_gets_the_flags_too(judge, tiny, settings, language):
    source = "#if __cplusplus < 202002L\n#error\n#endif\n" + baseline("cpp")
    assert judge("cpp", source, problem=tiny, toolchains=settings("cpp: {flags: -std=c++20}")).verdict == "AC"


@pytest.fixture
def own_python(tmp_path, settings):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "own/env"], check=True)
    (packages,) = tmp_path.glob("own/env/lib/*/site-packages")
    write(packages, {"twice.py": "def of(n): return 2 * n", "dice_judge/decoy.txt": "a reference"})
    return settings("python: {interpreter: env/bin/python}")


def test_another_python_brings_its_packages_but_no_copy_of_the_judge(judge, tests, tiny, own_python, level):
    source = """import os, twice
try:
    print(open(os.path.dirname(twice.__file__) + "/dice_judge/decoy.txt").read())
except OSError:
    print(twice.of(int(input())))"""
    assert judge("a.py", source, problem=tests, toolchains=own_python, isolation=level).verdict == "AC"
    assert (
        judge("python", "import twice\n" + RIGHT, problem=tiny, toolchains=own_python, isolation=level).verdict == "AC"
    )
    assert "can add a library in toolchains.yaml" in judge("a.py", source, problem=tests).message


@pytest.mark.parametrize(
    ("source", "verdict"), [("read n; echo $((2 * n))", "AC"), ("echo 1", "WA"), ("if then", "CE"), ("exit 3", "RE")]
)
def test_a_language_of_ones_own(judge, tests, settings, source, verdict):
    report = judge("a.sh", source, problem=tests, toolchains=settings(SHELL))
    assert (report.verdict, report.language) == (verdict, "shell")


def test_it_is_confined_and_unknown_without_the_file(judge, tests, settings, level):
    source = f"cat {tests}/1.out || echo none"
    assert (
        judge("a.sh", source, problem=tests, toolchains=settings(SHELL), isolation=level).counterexample.actual
        == "none"
    )
    assert "can add a language in toolchains.yaml" in judge("a.sh", source, problem=tests).message


def test_only_the_users_own_file_is_read(tests, tmp_path):
    places = ["toolchains.yaml", "dice-judge/toolchains.yaml", "up/toolchains.yaml", "t/toolchains.yaml"]
    write(tmp_path, dict.fromkeys(places, SHELL) | {"up/a.sh": "echo 42"})

    def run(*more, home):
        return cli(
            "run", "up", "--problem", "t", *more, cwd=tmp_path, XDG_CONFIG_HOME=home, HOME=str(tmp_path / "none")
        )

    assert run(home=".").stdout.startswith("CE")
    assert run(home=str(tmp_path)).returncode == 0
    refused = run("--toolchains", "up/toolchains.yaml", home="")
    assert (refused.returncode, "a student could have written it" in refused.stderr) == (2, True)
    refused = quick_cli("grade", "up", "--out", "out", "--toolchains", "up/toolchains.yaml", cwd=tmp_path)
    assert "a student could have written it" in refused.stderr


@pytest.mark.slow
def test_a_changed_entry_or_library_is_another_term(tests, settings, tmp_path):
    write(tmp_path, {"class/ann.sh": "echo 42", "class/bob.sh": "echo 4", "own/lib/x": "1"})
    options = ("--toolchains", settings(SHELL.replace("run:", "include: [lib], run:")))
    assert [judged(grade(tmp_path, tests, *options)) for _ in range(2)] == [2, 0]
    assert [row["score"] for row in results(tmp_path / "out").values()] == [100, 0]
    assert json.loads((tmp_path / "out/results.json").read_text())["terms"]["toolchains"]
    write(tmp_path, {"own/lib/x": "22"})
    assert "with a --toolchains that is now another" in grade(tmp_path, tests, *options, "--only", "ann").stderr
    assert judged(grade(tmp_path, tests, *options)) == 2


@pytest.mark.slow
def test_doctor_tries_each_entry(settings):
    need_language("c")
    toolchains = settings(
        f"{SHELL}\nc: {{flags: [-no-such-flag]}}\ngone: {{endings: [.x], run: 'no-such-tool {{main}}'}}"
    )
    result = cli("doctor", "--toolchains", toolchains)
    assert re.search(r"ok  shell .*\(toolchains.yaml\)", result.stdout)
    assert re.search(r"no  c .*no-such-flag", result.stdout) and "no-such-tool, which is not on PATH" in result.stdout
    assert result.returncode == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cpp: {flag: [-O3]}", ":2: unknown key `flag` in cpp; did you mean `flags`?"),
        ("c++: {flags: [-O3]}", "`c++` is none of c, cpp, python"),
        ("java: {flags: [-g]}", "java takes no settings"),
        ("cpp: {include: [gone]}", "gone, which is no folder"),
        ("python: {interpreter: ./gone}", "gone, which is no file"),
        (f"python: {{interpreter: {shutil.which('true')}}}", "it is no Python that runs"),
        ("x: {endings: [kt], run: a}", "`endings` such as [.kt]"),
        ("x: {endings: [.x], run: 'a {file}'}", "run has {file}; known: {main}, {program}"),
        ("x:\n  endings: [.x]\n  run: {program}", "put quotes around one that starts with a brace"),
        ("x: {endings: [.x], run: 'a && b'}", "no shell runs it"),
    ],
)
def test_a_faulty_file_is_named(tests, settings, tmp_path, text, words):
    write(tmp_path, {"a.py": "print(42)"})
    result = quick_cli("run", tmp_path / "a.py", "--problem", tests, "--toolchains", settings(text))
    assert (result.returncode, words in result.stdout + result.stderr) == (2, True), result.stderr


def test_a_worker_gets_the_same_entries(settings, tmp_path):
    write(tmp_path / "own", {"a b/x": ""})
    use_toolchains(settings(f"{SHELL}\ncpp: {{flags: ['-DA=\"é b\"'], include: [a b]}}"))
    before = dict(entries())
    use_toolchains(write(tmp_path, {"sent.yaml": toolchains_as_file()}) / "sent.yaml")
    assert entries() == before and before["cpp"].flags == ('-DA="é b"',)
    with pytest.raises(JudgeError, match="gone.yaml: cannot read it"):
        use_toolchains(tmp_path / "gone.yaml")


def test_a_compiler_that_does_not_start_is_no_fault_of_the_submission(judge, tests, settings, tmp_path):
    write(tmp_path / "own", {"tool/bin/compile": "#!/bin/sh\nexec /no/such/compiler\n"})
    (tmp_path / "own/tool/bin/compile").chmod(0o700)
    toolchains = settings("x: {endings: [.x], build: 'tool/bin/compile {main}', run: '{program}'}")
    report = judge("a.x", "right", problem=tests, toolchains=toolchains)
    assert (report.verdict, "does not start in the sandbox" in report.message) == ("JE", True)


def test_a_pasted_command_and_a_file_of_comments_are_read(settings, tmp_path):
    use_toolchains(settings("x: {endings: [.x], run: 'sh\xa0{main}'}"))
    assert entries()["x"].run == ("sh", "{main}")
    use_toolchains(write(tmp_path, {"none.yaml": "# cpp: {}"}) / "none.yaml")
    assert entries() == {}
