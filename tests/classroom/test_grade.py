"""`dice-judge grade` and what it writes."""

import csv
import hashlib
import os
import subprocess
from xml.etree import ElementTree

import pytest

from dice_judge import JudgeError
from dice_judge.classroom.baseline import read_baseline
from dice_judge.classroom.grading import with_same_code_marked
from dice_judge.decoding import SAVE_AS_UTF_8
from dice_judge.execution.languages import language_of
from dice_judge.grades import Grade, Student
from dice_judge.model import VERSION
from dice_judge.reports.classes import class_lines
from support import (
    COMMAND,
    RIGHT,
    WRONG,
    cli,
    edit,
    eventually,
    judged,
    quick_grade,
    report_of,
    results,
    solution,
    write,
    zipped,
)

HOSTILE = "=1+1<img src=x onerror=document.title='owned'>\x1b[31m"
CLASS = {
    "Student A_1_assignsubmission_file/Dice.py": RIGHT,
    "Student A_2_assignsubmission_file/Dice.py": WRONG,
    "Student É_3_assignsubmission_file/Dice.py": WRONG + "#",
    "Student D_4_assignsubmission_file/essay.pdf": "%PDF-",
    "Student E_5_assignsubmission_file/Dice.py": RIGHT + "#",
    f"{HOSTILE}_6_assignsubmission_file/@x.py": solution(
        "python", "raise KeyError('</pre><script>document.title=1</script>')"
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory, quick):
    folder = write(tmp_path_factory.mktemp("graded"), {"class.zip": zipped(CLASS)})
    result = cli("grade", "class.zip", "--out", "out", "--problem", quick, "--bench-seconds", 0.01, cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder / "out", result.stdout


def test_results_and_summary(graded):
    out, summary = graded
    rows = results(out)
    assert [rows[id_]["verdict"] for id_ in "123456"] == ["AC", "WA", "WA", "CE", "AC", "RE"]
    assert (rows["1"]["score"], rows["4"]["score"], 0 < rows["2"]["score"] < 100) == (100, 0, True)
    assert {rows["1"]["rank"], rows["5"]["rank"]} == {1, 2}
    assert (
        "2: From the second repeat on, your multiplier is one too high.\n       Student A (2), Student É (3)" in summary
    )
    assert "\x1b" not in summary and "holds drafts too" in summary


def test_csv_opens_in_a_spreadsheet_as_text(graded):
    data = (graded[0] / "grades.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf") and data.count(b"\r\n") == 7
    rows = {row["ID"]: row for row in csv.DictReader(data.decode("utf-8-sig").splitlines())}
    assert (rows["3"]["Student"], rows["3"]["Identifier"], rows["1"]["Score"]) == ("Student É", "Participant 3", "100")
    assert (rows["6"]["Student"][:3], rows["6"]["File"]) == ("'=1", "'@x.py")


def test_junit_has_a_distinct_case_for_each_student(graded):
    cases = ElementTree.parse(graded[0] / "junit.xml").findall(".//testcase")
    assert len({case.get("name") for case in cases}) == 6
    assert sum("multiplier" in case.findtext("failure", "") for case in cases) == 2


def test_feedback_holds_nothing_about_the_others(graded):
    texts = {path.name: path.read_text() for path in (graded[0] / "feedback").iterdir()}
    assert len(texts) == 6
    assert "multiplier" in texts["Student_A_2.txt"]
    assert all(text.count("Student") <= 1 and "rank" not in text for text in texts.values())


@pytest.mark.slow
def test_only_what_changed_is_judged_again(tmp_path, problem):
    write(tmp_path, {"class/a.py": RIGHT, "class/b.py": WRONG, "class/c.py": "(", "out/feedback/mine.txt": "mine"})
    assert judged(quick_grade(tmp_path, problem)) == 3
    first = (tmp_path / "out/results.json").read_text()
    assert (judged(quick_grade(tmp_path, problem)), (tmp_path / "out/results.json").read_text()) == (0, first)
    write(tmp_path, {"class/b.py": RIGHT + "#"}).joinpath("class/c.py").unlink()
    assert (judged(quick_grade(tmp_path, problem)), results(tmp_path / "out")["b"]["verdict"]) == (1, "AC")
    assert sorted(os.listdir(tmp_path / "out/feedback")) == ["a.txt", "b.txt", "mine.txt"]
    assert judged(quick_grade(tmp_path, problem, "--seed", 1)) == 2
    for saved in (tmp_path / "out/.saved").iterdir():
        saved.write_text("{")
    assert judged(quick_grade(tmp_path, problem)) == 2
    for saved in (tmp_path / "out/.saved").glob("*.json"):
        saved.write_text(saved.read_text().replace('"score": 100', '"score": 10'))
    assert (judged(quick_grade(tmp_path, problem)), results(tmp_path / "out")["a"]["score"]) == (2, 100)
    edit(problem / "problem.yaml", "chains: 30", "chains: 31")
    assert judged(quick_grade(tmp_path, problem)) == 2


@pytest.mark.slow
def test_it_carries_on_after_a_kill(tmp_path, quick):
    write(tmp_path, {f"class/s{n}.py": f"{WRONG}#{n}" for n in range(8)})
    command = [*COMMAND, "grade", "class", "--out", "out", "--problem", quick, "--no-bench"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as first:
        eventually(lambda: list(tmp_path.glob("out/.saved/*.json")))
        first.kill()
    saved = len(list(tmp_path.glob("out/.saved/*.json")))
    assert (judged(quick_grade(tmp_path, quick)), len(results(tmp_path / "out"))) == (8 - saved, 8)


def test_it_carries_on_after_a_full_disk(tmp_path, quick):
    write(tmp_path, {"class/a.py": RIGHT}).joinpath("out").mkdir()
    (tmp_path / "out/grades.csv").symlink_to("/dev/full")
    result = quick_grade(tmp_path, quick)
    assert (result.returncode, "grades.csv: cannot write it: No space" in result.stderr) == (2, True)
    (tmp_path / "out/grades.csv").unlink()
    result = quick_grade(tmp_path, quick)
    assert (result.returncode, judged(result)) == (0, 0)


def test_a_judge_error_has_no_score_exits_2_and_is_tried_again(tmp_path, quick):
    write(tmp_path, {"class/a.py": RIGHT, "class/b.java": "class B {}"})
    for count in (2, 1):
        result = cli("grade", "class", "--out", "out", "--problem", quick, "--no-bench", cwd=tmp_path, PATH="")
        assert (result.returncode, judged(result), results(tmp_path / "out")["b"]["score"]) == (2, count, None)


def test_baseline_lists_who_got_worse(tmp_path, quick):
    write(tmp_path, {"class/a.py": RIGHT, "class/b.py": WRONG, "class/c.py": RIGHT})
    quick_grade(tmp_path, quick)
    write(tmp_path, {"class/b.py": RIGHT, "old.json": (tmp_path / "out/results.json").read_text().encode("utf-16")})
    assert quick_grade(tmp_path, quick, "--baseline", "old.json").returncode == 0
    write(tmp_path, {"class/a.py": WRONG}).joinpath("class/c.py").unlink()
    result = quick_grade(tmp_path, quick, "--baseline", "out/results.json")
    assert result.returncode == 1
    assert "a: AC 100 -> WA" in result.stdout and "c: AC 100 -> missing" in result.stdout and "b: " not in result.stdout


@pytest.mark.parametrize(
    "text", ["", "[]", '{"format": 2}', '{"format": 1, "results": [1]}', "[" * 100_000], ids=range(5)
)
def test_a_faulty_baseline(tmp_path, quick, text):
    result = quick_grade(write(tmp_path, {"class/a.py": RIGHT, "old.json": text}), quick, "--baseline", "old.json")
    assert (result.returncode, "old.json" in result.stderr) == (2, True)


def test_a_baseline_in_an_encoding_that_is_not_read_says_how_to_save_it(tmp_path):
    write(tmp_path, {"old.json": '{"format": 1, "results": []}'.encode("utf-16-le")})
    with pytest.raises(JudgeError, match=f"old.json: .*{SAVE_AS_UTF_8}"):
        read_baseline(tmp_path / "old.json")


def test_require_accepted_fails_on_a_new_wrong_file_that_the_baseline_lets_through(tmp_path, quick):
    options = ("--baseline", "out/results.json", "--require-accepted")
    quick_grade(write(tmp_path, {"class/a.py": RIGHT}), quick)
    assert quick_grade(tmp_path, quick, *options).returncode == 0
    assert quick_grade(write(tmp_path, {"class/new.py": WRONG}), quick, *options[:2]).returncode == 0
    result = quick_grade(tmp_path, quick, *options)
    assert (result.returncode, "--require-accepted demands: new" in result.stdout) == (1, True)


def test_the_layout_and_what_was_ignored_are_said_before_judging(tmp_path, quick):
    write(tmp_path, {"class/a_1_7_Dice.py": RIGHT, "class/b_2_8_Dice.py": RIGHT, "class/list.csv": ""})
    command = [*COMMAND, "grade", "class", "--out", "out", "--problem", quick, "--no-bench"]
    log = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
    assert log.startswith(
        "Layout canvas: 2 students\nIgnored list.csv: a note or a table beside the students' files\nJudging"
    )


def test_an_ambiguous_download_stops_before_anything_is_written(tmp_path, quick):
    write(tmp_path, {f"class/{name}.py": RIGHT for name in ("one/a", "one/b", "two/c")})
    result = quick_grade(tmp_path, quick)
    assert (result.returncode, "--layout '*/{student}'" in result.stderr) == (2, True)
    assert not (tmp_path / "out").exists()
    assert quick_grade(tmp_path, quick, "--layout", "*/{student}").returncode == 0
    assert list(results(tmp_path / "out")) == ["a", "b", "c"]


def test_code_that_differs_only_in_white_space_and_comments_is_marked(graded):
    out, summary = graded
    assert [results(out)[id_]["same_code"] for id_ in "123456"] == [1, 2, 2, None, 1, None]
    assert "Identical but for white space and comments: Student A (1), Student E (5)" in summary


@pytest.mark.parametrize(("sets", "rest"), [(20, []), (21, ["The page and results.json have 1 more such set."])])
def test_the_terminal_names_twenty_sets_of_the_same_code(sets, rest):
    grades = [Grade(Student(f"s{index}"), report_of(), same_code=1 + index // 2) for index in range(2 * sets)]
    lines = [line.text for line in class_lines(grades)]
    assert sum(line.startswith("Identical") for line in lines) == 20
    assert [line for line in lines if "more such" in line] == rest


@pytest.mark.parametrize(
    ("name", "one", "other", "is_same"),
    [
        ("a.java", "int a=b+1;", "int a = b /* one */\n\t+ 1; // more", True),
        ("a.java", "int a = 1;", "int b = 1;", False),
        ("a.java", "int a;", "inta;", False),
        ("a.java", 's = "a b";', 's = "a  b";', False),
        ("a.java", 's = "// a";', 's = "// b";', False),
        ("a.py", "x = a // 2", "x = a // 3", False),
        ("a.py", "# to do", "# to do", False),
    ],
)
def test_what_counts_as_the_same_code(name, one, other, is_same):
    grades = [
        Grade(Student(source), report_of(name=name, language=language_of(name).name), {name: source})
        for source in (one, other)
    ]
    assert [grade.same_code for grade in with_same_code_marked(grades)] == ([1, 1] if is_same else [None, None])


def test_a_report_names_the_judge_and_the_file(graded):
    row = results(graded[0])["1"]
    assert (row["version"], row["sha256"]) == (VERSION, hashlib.sha256(RIGHT.encode()).hexdigest())


def test_identical_files_are_judged_once_and_each_report_has_its_own_name(tmp_path, quick):
    crash = solution("python", "raise KeyError")
    files = {"ann": crash, "bob": crash, "cy": RIGHT, "dee": RIGHT}
    write(tmp_path, {f"class/{name}.py": text for name, text in files.items()})
    assert judged(quick_grade(tmp_path, quick)) == 2
    together = results(tmp_path / "out")
    for name in ("ann", "cy"):
        (tmp_path / f"class/{name}.py").unlink()
    quick_grade(tmp_path, quick)
    for name, alone in results(tmp_path / "out").items():
        assert together[name] | {"same_code": None} == alone
    assert "ann.py:" in together["ann"]["message"]
