"""`--policy`: from a score to a grade."""

import pytest

from dice_judge import JudgeError
from dice_judge.classroom.policy import read_policy
from dice_judge.decoding import SAVE_AS_UTF_8
from dice_judge.grades import Grade, Student
from dice_judge.problem.signature_problem import SignatureProblem
from support import RIGHT, WRONG, judged, quick_grade, report_of, results, write

STUDENTS = [Student("Zoë", "1"), Student("b", "2", late=True), Student("b", "3"), Student("Blue", "4", is_team=True)]
SLIPS = "slips: {default: 25, directions_swapped: 10}"


@pytest.fixture
def policy(tmp_path):
    problem = SignatureProblem()
    return lambda text: read_policy(write(tmp_path, {"p.yaml": f"format: 1\n{text}"}) / "p.yaml", problem, STUDENTS)


@pytest.mark.parametrize(
    ("text", "student", "score", "mistake", "percent", "steps"),
    [
        ("slips:\noverrides:", 1, 44.9, "no_wrap", 44.9, 0),
        ("pass_mark: 60", 0, 60, None, 100, 1),
        ("pass_mark: 60\nlate_penalty: 10", 1, 66, None, 0, 2),
        ("pass_mark: 0", 0, None, None, None, 0),
        ("late_penalty: 10", 0, 100, None, 100, 0),
        ("late_penalty: 10%", 1, 44.9, None, 40.4, 1),
        ("late_penalty: 30", 1, 23, None, 16.1, 1),
        ("late_penalty: 100", 1, 100, None, 0, 1),
        ("late_penalty: 10", 1, None, None, None, 0),
        (SLIPS, 0, 20, "directions_swapped", 90, 1),
        (SLIPS, 0, 20, "no_wrap", 75, 1),
        (SLIPS, 0, 80, "no_wrap", 80, 0),
        (SLIPS, 0, 20, None, 20, 0),
        (SLIPS, 0, 20, "directions_swapped no_wrap", 65, 1),
        ("slips: {directions_swapped: 10}", 0, 20, "directions_swapped no_wrap", 20, 0),
        ("slips: {other_base_values: 60, default: 60}", 0, 20, "other_base_values no_wrap", 20, 0),
        ("slips: {directions_swapped: 10}", 0, 20, "no_wrap", 20, 0),
        (f"{SLIPS}\nlate_penalty: 10", 1, 20, "no_wrap", 67.5, 2),
        ("late_penalty: 10\noverrides: [{student: 2, grade: 95, why: Ill.}]", 1, 100, None, 95, 2),
        ("overrides: [{student: zoe, grade: 0, why: Appeal.}]", 0, None, None, 0, 1),
        ("overrides: [{student: b (3), grade: 0, why: Appeal.}]", 1, 50, None, 50, 0),
    ],
)
def test_the_arithmetic(policy, text, student, score, mistake, percent, steps):
    mistakes = [{"name": name, "sentence": ""} for name in (mistake or "").split()]
    result = policy(text).applied_to(Grade(STUDENTS[student], report_of(score, mistakes=mistakes)))
    assert (result.percent, len(result.arithmetic), result.report.score) == (percent, steps, score)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("late_penality: 10", "did you mean `late_penalty`"),
        ("late_penalty: 101", "100"),
        ("late_penalty: -1", "-1"),
        ("late_penalty:", "late_penalty"),
        ("form_penalty: some", "form_penalty"),
        ("slips: {direction_swapped: 10}", "did you mean `directions_swapped`"),
        ("overrides: [{student: 1, grade: 80}]", "lacks the key `why`"),
        ("overrides: [{student: 1, grade: 80, why: ''}]", "needs a reason"),
        ("overrides: [{student: 9, grade: 80, why: x}]", "no upload has the name or id `9`"),
        ("overrides: [{student: 4, grade: 80, why: x}]", "no upload has the name or id `4`"),
        ("overrides: [{student: b, grade: 80, why: x}]", r"any of b \(2\), b \(3\)"),
        ("overrides: [{student: 1, grade: 8, why: x}, {student: Zoë, grade: 9, why: x}]", "second override"),
    ],
)
def test_a_faulty_policy(policy, text, words):
    with pytest.raises(JudgeError, match=f"p.yaml:2: .*{words}"):
        policy(text)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"])
def test_a_policy_in_an_encoding_that_is_not_read_says_how_to_save_it(tmp_path, encoding):
    write(tmp_path, {"p.yaml": "format: 1\nlate_penalty: 10\n".encode(encoding)})
    with pytest.raises(JudgeError, match=f"p.yaml:1: .*{SAVE_AS_UTF_8}"):
        read_policy(tmp_path / "p.yaml", SignatureProblem(), STUDENTS)


def test_a_penalty_that_reaches_nobody_is_pointed_out(policy):
    grades = [Grade(student, report_of()) for student in STUDENTS]
    assert policy("late_penalty: 10").notices(grades) == []
    assert len(policy("late_penalty: 10\nform_penalty: 20").notices(grades[:1])) == 2


def test_a_new_policy_judges_nobody_again_and_the_feedback_shows_the_arithmetic(tmp_path, quick):
    write(tmp_path, {"class/a_LATE_1_7_Dice.py": WRONG, "class/b_2_8_Dice.py": RIGHT})
    quick_grade(tmp_path, quick)
    score = results(tmp_path / "out")["1"]["score"]
    assert [row["grade"] for row in results(tmp_path / "out").values()] == [score, 100]

    text = f"format: 1\nlate_penalty: 10\n{SLIPS}\noverrides: [{{student: b, grade: 80, why: No tests.}}]"
    result = quick_grade(write(tmp_path, {"p.yaml": text}), quick, "--policy", "p.yaml")
    assert (result.returncode, judged(result)) == (0, 0)
    assert [(row["score"], row["grade"]) for row in results(tmp_path / "out").values()] == [(score, 67.5), (100, 80)]
    feedback = (tmp_path / "out/feedback/a_1.txt").read_text()
    for words in ("Grade: 67.5 of 100", "10 x 3/5 + 20 x 26/30", "100 - 25 = 75", "75 less 10% = 67.5"):
        assert words in feedback
    assert "set the grade to 80: No tests." in (tmp_path / "out/feedback/b_2.txt").read_text()
