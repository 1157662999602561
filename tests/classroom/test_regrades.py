"""An output folder remembers: no later run changes a grade that it was not asked to."""

import shutil
import subprocess

import pytest

from dice_judge.classroom.output import held
from lms_importers import canvas_grades
from support import COMMAND, ROOT, edit, problem_in, quick_cli, results, write

RIGHT = "def f(n): return n\n"
HALF = "def f(n): return 1\n"
ROSTER = """\
Student,ID,SIS Login ID,Section,Essay (54),Homework (55)
Points Possible,,,,10.00,20.00
"A, Student",1,sa,S,,
"B, Student",2,sb,S,,
"C, Student",3,sc,S,,
"""
GIVEN = ("--roster", "roster.csv", "--assignment", "Homework", "--policy", "policy.yaml")


@pytest.fixture
def grade(tmp_path):
    """Gives the command's result. Student 1 is half right, 2 is right but late, and 3 has handed in nothing."""
    cases = [{"args": {"n": n}, "expected": n} for n in (1, 2)]
    problem_in(tmp_path / "p", "params: [{name: n, type: int}]\nreturns: int\ngenerated: 0", cases={"a": cases})
    write(tmp_path, {"class/a_1_7_f.py": HALF, "class/b_LATE_2_8_f.py": RIGHT, "mail/fixed.py": RIGHT})
    write(tmp_path, {"roster.csv": ROSTER, "policy.yaml": "format: 1\nlate_penalty: 10"})

    def run(path, *more, status=0):
        result = quick_cli("grade", path, "--out", "out", "--problem", "p", "--no-bench", *more, cwd=tmp_path)
        assert result.returncode == status, result.stderr
        result.grades = {id_: row["grade"] for id_, row in results(tmp_path / "out").items()}
        upload = tmp_path / "out/upload/grades.csv"
        cells = canvas_grades(upload.read_bytes())[1] if upload.exists() else {}
        result.upload = {id_: cell for (id_, assignment), cell in cells.items() if assignment == "55"}
        return result

    return run


def test_the_policy_and_the_roster_stay_until_others_are_given_or_none(grade, tmp_path):
    grade("class", *GIVEN)
    (tmp_path / "roster.csv").unlink()
    edit(tmp_path / "policy.yaml", "10", "50")
    result = grade("mail/fixed.py", "--only", "1")
    assert (result.grades, result.upload) == ({"1": 100, "2": 90}, {"1": "20.00", "2": "18.00"})
    assert "policy.yaml. That file has changed since; pass --policy" in result.stdout
    assert grade("class").upload == {"1": "20.00", "2": "18.00"}
    write(tmp_path, {"newer.csv": ROSTER.replace("20.00", "10.00")})
    assert grade("class", "--policy", "policy.yaml", "--roster", "newer.csv").upload == {"1": "10.00", "2": "5.00"}
    result = grade("class", "--no-policy", "--no-roster")
    assert (result.grades, result.upload) == ({"1": 100, "2": 100}, {})
    assert "folder keeps" not in grade("class").stdout


@pytest.mark.slow
def test_a_mailed_file_stands_until_that_student_uploads_something_new(grade, tmp_path):
    grade("class")
    grade("mail/fixed.py", "--only", "1")
    shutil.rmtree(tmp_path / "mail")
    shutil.rmtree(tmp_path / "out/.saved")
    result = grade("class", "--seed", 3)
    assert (result.grades["1"], "uploaded nothing new:\n       a (1): fixed.py" in result.stdout) == (100, True)
    assert "have changed" not in grade("class", "--seed", 3, "--only", "2").stdout
    write(tmp_path, {"class/a_1_9_f-1.py": "def f(n): return 0"})
    result = grade("class")
    assert (result.grades["1"], "kept in out/earlier-1:\n       a (1): 100 before" in result.stdout) == (0, True)
    assert "uploaded nothing new" not in result.stdout


def test_only_with_the_download_goes_back_to_the_upload(grade):
    grade("class")
    assert grade("mail/fixed.py", "--only", "1").grades["1"] == 100
    assert grade("class", "--only", "1").grades["1"] == 50
    assert grade("class").grades["1"] == 50


@pytest.mark.parametrize("upload", ["c_3_9_f.py", "sc.py"])
@pytest.mark.slow
def test_a_mailed_file_of_someone_who_had_handed_in_nothing(grade, tmp_path, upload):
    grade("class", *GIVEN)
    assert grade("mail/fixed.py", "--only", "3").upload["3"] == "20.00"
    assert grade("class").upload["3"] == "20.00"
    write(tmp_path, {f"class/{upload}": HALF})
    assert grade("class").upload["3"] == "10.00"


def test_only_refuses_to_mix_two_scales(grade, tmp_path):
    before = grade("class", "--seed", 7).grades
    assert "judged with --seed 7, so --only would mix" in grade("class", "--only", "1", status=2).stderr
    assert "judged without --program" in grade("class", "--only", "1", "--seed", 7, "--program", status=2).stderr
    edit(tmp_path / "p/cases/a.yaml", '"expected": 2', '"expected": 1')
    result = grade("class", "--only", "1", "--seed", 7, status=2)
    assert ("the problem or its cases have changed" in result.stderr, result.grades) == (True, before)
    assert grade("class", "--only", "1", "--only", "2").grades == {"1": 100, "2": 50}


def test_nothing_carries_over_to_another_problem(grade, tmp_path):
    grade("class", *GIVEN)
    grade("mail/fixed.py", "--only", "1")
    result = grade("class", "--problem", ROOT / "tests/release/problems/tally")
    assert (result.grades, result.upload) == ({"1": 0, "2": 0}, {})
    assert "carries over from f; the earlier result is kept in out/earlier-1" in result.stdout


def test_an_override_grades_someone_who_handed_in_nothing(grade, tmp_path):
    write(tmp_path, {"policy.yaml": "format: 1\noverrides: [{student: 'C, Student', grade: 75, why: Oral exam.}]"})
    assert grade("class", *GIVEN).upload == {"1": "10.00", "2": "20.00", "3": "15.00"}
    assert "set the grade to 75: Oral exam." in (tmp_path / "out/feedback/C_Student_3.txt").read_text()
    assert grade("class", "--only", "1").upload["3"] == "15.00"
    assert "folder's copy of" in grade("class", "--no-roster", status=2).stderr
    result = grade("class", "--only", "1", "--no-policy")
    assert (list(result.upload), list(result.grades)) == (["1", "2"], ["1", "2"])


def test_a_damaged_memory_is_named(grade, tmp_path):
    grade("class", *GIVEN)
    write(tmp_path, {"out/.remembered/index.json": "{"})
    assert "out/.remembered: it is damaged" in grade("class", status=2).stderr


@pytest.mark.slow
def test_runs_into_one_folder_take_turns(grade, tmp_path):
    grade("class")
    write(tmp_path, {"mail/worse.py": HALF})
    options = ("--out", "out", "--problem", "p", "--no-bench", "--only")
    with held(tmp_path / "out", on_wait=pytest.fail):
        runs = [
            subprocess.Popen([*COMMAND, "grade", file, *options, id_], cwd=tmp_path, stderr=subprocess.PIPE, text=True)
            for file, id_ in (("mail/fixed.py", "1"), ("mail/worse.py", "2"))
        ]
        first_lines = [run.stderr.readline() for run in runs]
    assert [(run.communicate(), run.returncode)[1] for run in runs] == [0, 0]
    assert first_lines == ["Waiting for another run that is grading into out\n"] * 2
    assert [row["grade"] for row in results(tmp_path / "out").values()] == [100, 50]


def with_grades(*cells):
    lines = ROSTER.splitlines()
    return "\n".join([*lines[:2], *map(str.__add__, lines[2:], cells)])


def test_a_grade_that_was_set_by_hand_is_replaced_only_when_asked(grade, tmp_path):
    write(tmp_path, {"roster.csv": with_grades("17.00", "18", "5.00")})
    result = grade("class", *GIVEN)
    assert (result.grades, result.upload) == ({"1": 50, "2": 90}, {"2": "18.00"})
    assert "--replace-grades replaces it:\n       A, Student (1): 17.00 there, 10.00 here" in result.stdout
    assert "17.00 there" in (tmp_path / "out/report.html").read_text()
    assert "points" not in (tmp_path / "out/feedback/a_1.txt").read_text()
    assert grade("class", "--replace-grades").upload == {"1": "10.00", "2": "18.00"}
    assert grade("class").upload == {"2": "18.00"}
    write(tmp_path, {"policy.yaml": "format: 1\noverrides: [{student: '1', grade: 80, why: Appeal.}]"})
    assert grade("class", *GIVEN).upload == {"1": "16.00", "2": "20.00"}


def test_each_grade_that_this_folder_ever_uploaded_is_updated(grade, tmp_path):
    assert grade("class", *GIVEN).upload == {"1": "10.00", "2": "18.00"}
    grade("class", "--no-roster", "--no-policy")
    grade("mail/fixed.py", "--only", "1", *GIVEN)
    write(tmp_path, {"roster.csv": with_grades("10", "19.00", "")})
    assert grade("class", *GIVEN).upload == {"1": "20.00"}


def test_the_points_of_another_assignment_are_not_ours(grade, tmp_path):
    grade("class", "--roster", "roster.csv", "--assignment", "Essay")
    write(tmp_path, {"roster.csv": with_grades("5.00", "B+", "")})
    assert grade("class", *GIVEN).upload == {}


def test_a_newer_export_in_the_old_ones_place_guards_its_grades_although_the_copy_is_used(grade, tmp_path):
    grade("class", *GIVEN)
    write(tmp_path, {"roster.csv": with_grades("15.00", "18.00", "")})
    assert grade("class").upload == {"2": "18.00"}
