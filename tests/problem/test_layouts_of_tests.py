"""Test files as other sites lay them out, in a zip, and in a Polygon package. All are model-written."""

import re
import zipfile

import pytest

import dice_judge
from dice_judge.judging.setup import set_up
from dice_judge.model import JudgeError, Options
from dice_judge.problem.loading import load_problem
from dice_judge.problem.on_files import zipped as unpacking
from dice_judge.problem.on_files.file_problem import path_of
from support import grade, quick_cli, results, write, zipped

DOUBLE = "print(2 * int(input()))"


def pairs_of(path):
    problem = load_problem(path)
    return {
        case.id: (path_of(case.request).read_text(), path_of(case.answer).read_text()) for case in problem.suite.cases
    }


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize(
    ("input_", "answer", "name"),
    [
        ("in/{}.txt", "out/{}.txt", "{}"),
        ("in/{}.in", "out/{}.out", "{}"),
        ("input/input0{}.txt", "output/output0{}.txt", "input0{}"),
        ("Input{}.TXT", "Output{}.TXT", "Input{}"),
        ("tests/0{}", "tests/0{}.a", "0{}"),
        ("task.in.{}", "task.out.{}", "task.in.{}"),
        ("{}_input.txt", "{}_expected.txt", "{}_input"),
        ("test{}.in.txt", "test{}.ans.txt", "test{}.in"),
        ("{}.in", "{}.ok", "{}"),
        ("case{}/input.txt", "case{}/output.txt", "case{}/input"),
        ("a/b/all_in{}.in", "a/b/all_in{}.out", "all_in{}"),
    ],
)
def test_one_rule_pairs_every_layout(tmp_path, input_, answer, name, as_zip):
    files = {pattern.format(n): f"{n * factor}" for n in (1, 2, 10) for pattern, factor in ((input_, 1), (answer, 2))}
    files |= {"README.txt": "", "main.py": "", "a.out": "", "__MACOSX/._1.in": ""}
    files.pop("a.out" if "/" in input_ else "README.txt")
    path = write(tmp_path, {"t.zip": zipped(files)}) / "t.zip" if as_zip else write(tmp_path / "t", files)
    assert pairs_of(path) == {name.format(n): (f"{n}", f"{2 * n}") for n in (1, 2, 10)}


def test_scratch_files_beside_the_tests_are_no_tests(tmp_path):
    scratch = {
        "input.txt": "5",
        "output.txt": "wrong",
        "input2.txt": "7",
        "my_in.txt": "1",
        "my_out.txt": "wrong",
        "libm.a": "",
    }
    assert list(pairs_of(write(tmp_path / "a", {"1.in": "1", "1.out": "2", **scratch}))) == ["1"]
    assert list(pairs_of(write(tmp_path / "b", {"input.txt": "1", "output.txt": "2"}))) == ["input"]
    named = dict.fromkeys(["1_in.txt", "1_out.txt", "big_in.txt", "big_out.txt", "input.txt", "output.txt"], "1")
    assert list(pairs_of(write(tmp_path / "c", named))) == ["1_in", "big_in"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (["in/1.txt", "out/1.txt", "in/2.txt"], "in/2.txt: it has no answer of the same name"),
        (["in/big.txt", "out/big.txt", "in/small.txt"], "in/small.txt: it has no answer of the same name"),
        (["01", "01.a", "02"], "02: it has no answer of the same name"),
        (["01", "01.a", "02.a"], "02.a: it has no input of the same name"),
        (["input1.txt", "output1.txt", "answer1.txt"], "keep exactly one input and one answer of"),
        (["1.txt", "1.res.gz", "notes.md"], "It holds 1.res.gz, 1.txt, notes.md. Pairs such as these are read: 1.in with"),
        (["1.in", "1.out", "problem.xml"], "problem.xml: not valid XML"),
        (["1.in", "1.out", "interactor.cpp"], "pass it as --interactor"),
    ],
)  # fmt: skip
def test_a_test_is_never_left_out_in_silence(tmp_path, files, words):
    with pytest.raises(JudgeError, match=re.escape(words)):
        set_up(Options(write(tmp_path, dict.fromkeys(files, "1"))))


def test_a_folder_around_all_the_tests_still_hides_them(tmp_path):
    files = {"hw/secret/in/1.txt": "1", "hw/secret/out/1.txt": "2"}
    for path in (write(tmp_path / "t", files), write(tmp_path, {"t.zip": zipped(files)}) / "t.zip"):
        assert load_problem(path).suite.hidden == {"secret"}


def test_a_zip_is_judged_and_stays_within_its_folder(judge, tmp_path):
    files = {"../../decoy/in\\1.txt": "4", "../../decoy/out\\1.txt": "8"}
    assert judge("a.py", DOUBLE, problem=write(tmp_path, {"t.zip": zipped(files)}) / "t.zip").cases["passed"] == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.py", "t.zip"]


def test_a_faulty_zip_is_named(tmp_path, monkeypatch):
    path = tmp_path / "t.zip"
    whole = zipped({"1.in": "1" * 50, "1.out": "2" * 50})
    for data, words in [(whole[:-30], "a whole zip"), (zipped({"1.ans": ""}), "t.zip/1.ans: it has no 1.in")]:
        with pytest.raises(JudgeError, match=words):
            load_problem(write(tmp_path, {"t.zip": data}) / "t.zip")
    path.write_bytes(whole)
    monkeypatch.setattr(unpacking, "MAX_BYTES", 100)
    assert load_problem(path).suite.cases
    monkeypatch.setattr(unpacking, "MAX_BYTES", 99)
    with pytest.raises(JudgeError, match="more than the limit"):
        load_problem(path)
    link = zipfile.ZipInfo("1.in")
    link.external_attr = 0o120777 << 16
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(link, "2.in")
    with pytest.raises(JudgeError, match="1.in is a link"):
        load_problem(path)


# Polygon

TESTS = '<test method="manual" sample="true"/><test cmd="gen 20" method="generated"/><test cmd="gen 30" method="generated"/>'
CHECKER = (
    "import sys\ngiven, answer = (int(open(path).read() or 0) for path in sys.argv[2:])\nsys.exit(abs(given) != answer)"
)


def polygon(folder, tests=TESTS, groups="", judging="", assets="", files=()):
    tags = {"wrong-answer": "wa.py", "main": "main.py", "do-not-run": "old.py"}
    solutions = "".join(
        f'<solution tag="{tag}"><source path="solutions/{name}"/></solution>' for tag, name in tags.items()
    )
    xml = f"""<?xml version="1.0" encoding="utf-8"?>
<problem><judging {judging}><testset name="tests"><time-limit>1500</time-limit><memory-limit>67108864</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests>{tests}</tests><groups>{groups}</groups></testset></judging>
<files><executables><executable><source path="files/gen.py"/></executable></executables></files>
<assets><checker><source path="files/check.py"/></checker>{assets}<solutions>{solutions}</solutions></assets></problem>"""
    own = {"files/gen.py": "import sys\nprint(sys.argv[1])", "files/check.py": CHECKER, "tests/01": "1\r\n"}
    own |= {"solutions/main.py": DOUBLE, "solutions/wa.py": "print(2)", "solutions/old.py": ""}
    return write(folder / "p", {"problem.xml": xml, **own, **dict(files)})


def test_a_polygon_package_gives_its_tests_limits_checker_and_solutions(judge, tmp_path):
    folder = polygon(tmp_path)
    before = sorted(folder.rglob("*"))
    report = judge("a.py", "n = int(input())\nprint(-2 * n * (n < 30))", problem=folder)
    assert [(group.name, group.passed, group.hidden) for group in report.groups] == [
        ("sample", 1, False),
        ("tests", 1, True),
    ]
    assert (report.score, report.counterexample, report.limits.seconds, report.limits.megabytes) == (50, None, 1.5, 64)
    checked = quick_cli("check", "--problem", folder)
    assert (checked.returncode, "(2 of 2)" in checked.stdout, "its tag is do-not-run" in checked.stdout) == (
        0,
        True,
        True,
    )
    assert "make them" not in checked.stderr and sorted(folder.rglob("*")) == before


@pytest.mark.slow
def test_a_zipped_package_grades_a_class_and_makes_a_kit(tmp_path):
    folder = polygon(tmp_path)
    files = {f"p/{path.relative_to(folder)}": path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    write(tmp_path, {"p.zip": zipped(files), "class/ann.py": DOUBLE, "class/bob.py": "print(2)"})
    assert grade(tmp_path, "p.zip").returncode == 0
    assert [row["score"] for row in results(tmp_path / "out").values()] == [100, 0]
    assert quick_cli("kit", "kit", "--problem", "p.zip", cwd=tmp_path).returncode == 0
    assert pairs_of(tmp_path / "kit") == {"sample/01": ("1\n", "2\n")}


@pytest.mark.parametrize(("wrong", "score"), [(10, 0), (20, 10), (30, 80), (40, 70)])
@pytest.mark.sampled
def test_points_follow_the_groups_policies_and_dependencies(judge, tmp_path, wrong, score):
    points = {10: ("a", 10), 20: ("b", 40), 21: ("b", 0), 30: ("c", 20), 40: ("c", 30)}
    tests = "".join(f'<test cmd="gen {n}" group="{group}" points="{worth}"/>' for n, (group, worth) in points.items())
    groups = """<group name="a" points-policy="complete-group"/>
<group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group>
<group name="c" points-policy="each-test"><dependencies><dependency group="b"/></dependencies></group>"""
    folder = polygon(tmp_path, tests, groups)
    (folder / "tests/01").unlink()
    assert judge("a.py", f"n = int(input())\nprint(2 * n * (n != {wrong}))", problem=folder).score == score


def test_one_run_of_a_generator_may_write_several_tests(judge, tmp_path):
    tests = '<test/><test cmd="gen" from-file="2"/><test cmd="gen" from-file="3"/>'
    folder = polygon(tmp_path, tests, files={"files/gen.py": "open('2', 'w').write('7')\nopen('03', 'w').write('8')"})
    assert judge("a.py", "print(14)", problem=folder).cases == {"passed": 1, "total": 3}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"judging": 'input-file="in.txt"'}, "does not support a solution that reads or writes a named file"),
        ({"judging": 'run-count="2"'}, "run several times"),
        ({"tests": '<test cmd="other 1"/><test cmd="other 2"/>'}, "test 2 needs the generator other"),
        ({"tests": "<test/><test/>"}, "02: it is not a file"),
        ({"tests": '<test points="many"/>'}, "a value is not as Polygon writes it"),
        ({"tests": "<test>"}, "problem.xml: not valid XML"),
        ({"assets": '<interactor><source path="../decoy.py"/></interactor>'}, "leads out of the package"),
        ({"files": {"files/gen.py": "import sys\nsys.exit('n is too large')"}}, "on test 2: It exited with status 1, saying: n is too large"),
        ({"files": {"solutions/main.py": "1 / 0"}}, "main.py:1: the main solution failed on the case 01"),
    ],
)  # fmt: skip
def test_a_faulty_package_is_refused_by_name(tmp_path, change, words):
    write(tmp_path, {"a.py": DOUBLE})
    with pytest.raises(JudgeError, match=re.escape(words)):
        dice_judge.judge(tmp_path / "a.py", problem=polygon(tmp_path, **change))


def test_a_package_with_an_interactor_gets_its_answers_from_the_dialogue(judge, tmp_path):
    interactor = (
        "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nopen(sys.argv[2], 'w').write(input())"
    )
    assets = '<interactor><source path="files/talk.py"/></interactor>'
    folder = polygon(tmp_path, assets=assets, files={"files/talk.py": interactor})
    assert [judge("a.py", text, problem=folder).cases["passed"] for text in (DOUBLE, "print(40)")] == [3, 1]
