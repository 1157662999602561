"""Nothing of the user's is lost in the output folder, and nobody is lost from a result."""

import shutil

import pytest

from dice_judge.classroom import output
from dice_judge.classroom.output import OutputFolder
from support import RIGHT, ROOT, WRONG, edit, judged, quick_cli, quick_grade, results, write


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("[!.]*") if path.is_file()}


def test_only_what_we_wrote_and_nobody_changed_is_replaced_or_deleted(tmp_path):
    write(tmp_path, {"grades.csv": "theirs"})
    names = ["grades.csv", *(f"feedback/{name}.txt" for name in "abcd")]
    (notice,) = OutputFolder(tmp_path).write(dict.fromkeys(names, "first"))
    assert notice.items == ("grades.csv as grades.kept-1.csv",)
    write(
        tmp_path,
        {"grades.csv": "edited", "feedback/b.txt": "noted", "feedback/d.txt": "noted", "feedback/copy.txt": "first"},
    )
    OutputFolder(tmp_path).write(dict.fromkeys(names[:3], "second"))
    assert contents(tmp_path) == dict.fromkeys(names[:3], "second") | {
        "grades.kept-1.csv": "theirs",
        "grades.kept-2.csv": "edited",
        "feedback/b.kept-1.txt": "noted",
        "feedback/d.txt": "noted",
        "feedback/copy.txt": "first",
    }


def test_a_link_is_not_written_through_to_a_file_of_the_users(tmp_path):
    write(tmp_path, {"decoy.csv": "theirs"}).joinpath("out").mkdir()
    (tmp_path / "out/grades.csv").symlink_to(tmp_path / "decoy.csv")
    OutputFolder(tmp_path / "out").write({"grades.csv": "ours"})
    assert contents(tmp_path) == {"decoy.csv": "theirs", "out/grades.kept-1.csv": "theirs", "out/grades.csv": "ours"}


@pytest.mark.parametrize("ledger", ["{", "[]", '{"files": {"grades.csv": 1}}'])
def test_with_a_damaged_ledger_nothing_counts_as_ours(tmp_path, ledger):
    OutputFolder(tmp_path).write({"grades.csv": "first"})
    OutputFolder(write(tmp_path, {".written.json": ledger})).write({"grades.csv": "second"})
    assert contents(tmp_path) == {"grades.csv": "second", "grades.kept-1.csv": "first"}


def test_after_a_stop_midway_both_the_old_and_the_new_files_are_known(tmp_path, monkeypatch):
    names = ["grades.csv", "junit.xml"]
    OutputFolder(tmp_path).write(dict.fromkeys(names, "first"))
    write_atomic = output.write_atomic
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(
            output, "write_atomic", lambda path, data: 1 / 0 if path.name == names[1] else write_atomic(path, data)
        )
        OutputFolder(tmp_path).write(dict.fromkeys(names, "second"))
    assert OutputFolder(tmp_path).write(dict.fromkeys(names, "third")) == []
    assert contents(tmp_path) == dict.fromkeys(names, "third")


@pytest.fixture
def graded(tmp_path, quick):
    write(tmp_path, {"class/a_1_7_Dice.py": WRONG, "class/b_2_8_Dice.py": RIGHT, "class/c_3_9_Dice.py": "( # of c"})
    assert quick_grade(tmp_path, quick).returncode == 0
    return tmp_path


def test_a_run_that_drops_students_says_who_and_keeps_the_earlier_result(graded, quick):
    before = contents(graded / "out")
    shutil.rmtree(graded / "class")
    result = quick_grade(write(graded, {"class/a_1_10_Dice.py": RIGHT}), quick)
    assert "kept in out/earlier-1:\n       b (2)\n       c (3)\n" in result.stdout
    assert before.items() >= contents(graded / "out/earlier-1").items() and len(results(graded / "out/earlier-1")) == 3
    assert [path.name for path in (graded / "out/feedback").iterdir()] == ["a_1.txt"]
    assert "earlier" not in quick_grade(graded, quick).stdout


def test_only_judges_some_anew_and_keeps_the_rest(graded, quick):
    before = results(graded / "out")
    assert judged(quick_grade(graded, quick, "--only", "a", "--only", "2")) == 2
    assert results(graded / "out") == before

    shutil.rmtree(graded / "class")
    write(graded, {f"class/{name}_Dice.py": RIGHT + f"x = '{name}'" for name in ("a_1_10", "b_2_11", "d_4_12")})
    result = quick_grade(graded, quick, "--only", "1")
    after = results(graded / "out")
    assert (judged(result), after.pop("1")["verdict"], after) == (1, "AC", {id_: before[id_] for id_ in "23"})
    assert "no earlier result:\n       d (4)" in result.stdout and "have changed:\n       b (2)" in result.stdout
    assert "( # of c</li>" in (graded / "out/report.html").read_text()
    assert not list(graded.glob("out/**/*.kept-*")) and not (graded / "out/earlier-1").exists()


def test_a_regrade_that_came_by_mail_takes_one_students_place(graded, quick):
    write(graded, {"mail/fixed.py": RIGHT})
    options = ("--out", "out", "--problem", quick, "--no-bench", "--only", "1")
    assert "the only upload" in quick_cli("grade", "mail/fixed.py", *options, "--only", "2", cwd=graded).stderr
    assert "fixed for a (1)" in quick_cli("grade", "mail/fixed.py", *options, cwd=graded).stdout
    assert {id_: row["verdict"] for id_, row in results(graded / "out").items()} == {"1": "AC", "2": "AC", "3": "CE"}


@pytest.mark.slow
def test_only_refuses_an_unknown_name_and_results_that_it_cannot_trust(graded, quick):
    result = quick_grade(graded, quick, "--only", "z")
    assert (result.returncode, "--only: no upload has the name or id `z`" in result.stderr) == (2, True)
    result = quick_grade(graded, ROOT / "examples/typist", "--only", "a")
    assert (result.returncode, "results for Dice, not Typist" in result.stderr) == (2, True)
    edit(graded / "out/results.json", '"score": 100', '"score": 10')
    result = quick_grade(graded, quick, "--only", "a")
    assert (result.returncode, "results.json: it is damaged or was changed" in result.stderr) == (2, True)
    assert (quick_grade(graded, quick).returncode, results(graded / "out")["2"]["score"]) == (0, 100)


@pytest.mark.parametrize("out", ["out", "results/first", "b/out"])
@pytest.mark.sampled
def test_an_output_folder_within_the_download_is_no_student_and_hides_none(tmp_path, quick, out):
    write(tmp_path, {"a.py": RIGHT, "b/Dice.py": RIGHT})
    for _ in range(2):
        result = quick_cli("grade", ".", "--out", out, "--problem", quick, "--no-bench", cwd=tmp_path)
        assert (result.returncode, list(results(tmp_path / out))) == (0, ["a", "b"])
    assert f"Ignored {out}: the folder of --out" in result.stdout
    result = quick_cli("grade", ".", "--out", "other", "--problem", quick, "--no-bench", cwd=tmp_path)
    assert (list(results(tmp_path / "other")), f"Ignored {out}: the output" in result.stdout) == (["a", "b"], True)


@pytest.mark.parametrize(
    "arguments",
    [
        "--out class/b",
        "--out class/c",
        "--out class",
        "--out out --json class/a.py",
        "--out . --roster grades.csv",
        "--out out --policy grades.csv --json grades.csv",
    ],
)
def test_what_would_hide_a_student_or_replace_an_input_is_refused(tmp_path, quick, arguments):
    files = {
        "class/a.py": RIGHT,
        "class/b/essay.pdf": "",
        "class/c/Dice.py": RIGHT,
        "class/c/.saved/README": "",
        "grades.csv": "x",
    }
    before = contents(write(tmp_path, files))
    result = quick_cli("grade", "class", *arguments.split(), "--problem", quick, "--no-bench", cwd=tmp_path)
    assert (result.returncode, arguments.split()[-1] in result.stderr, contents(tmp_path)) == (2, True, before)
