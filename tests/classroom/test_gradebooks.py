"""`--roster`: what goes back into the LMS. All names are placeholders."""

import csv
import io
import zipfile

import pytest

from dice_judge import JudgeError
from dice_judge.classroom.gradebooks import Replaceable, Roster, gradebook, read_gradebook
from dice_judge.classroom.layouts.lms import lms_files
from dice_judge.decoding import SAVE_AS_UTF_8
from dice_judge.grades import Grade, Student
from dice_judge.uploads.archives import Entry
from lms_importers import GERMAN, canvas_feedback_owner, canvas_grades, moodle_feedback_owners, moodle_grades
from support import RIGHT, WRONG, quick_grade, report_of, results, write

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Notes,Essay (54),Dice (55),Current Score (2026),Final Score
,,,,,,,Manual Posting,,
    Points Possible,,,,,,10.00,25.00,(read only),(read only)
"É, Student",101,0071,se,S1,,9.50,,95.00,27.14
"B, Student",102,0072,sb,S1,,8.00,3.00,31.43,31.43
"C, Student",103,0073,sc,S1,,7.00,EX,70.00,70.00
"D, Student",104,0074,sd,S2,,6.00,7.50,38.57,38.57
"=1+1, Student",105,0075,sf,S2,,,N/A,,
"""
CANVAS_SCORES = {
    "studente_101_9001_Dice.py": 100,
    "studentb_LATE_102_9002_Dice.py": 44.9,
    "studentc_103_9003_Dice.py": 100,
}
CANVAS_CELLS = {("101", "55"): "25.00", ("102", "55"): "11.22"}
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed","Last modified (submission)","Online text","Last modified (grade)","Feedback comments"
"Participant 1","Student É",e@example.invalid,"Submitted for grading",,12.50,Yes,"Thursday, 1 October 2026, 9:00 AM","=1+1
two",-,
"Participant 2","Student O'B",b@example.invalid,"Submitted for grading - 2 hours 1 min late",3.00,12.50,Yes,-,,"Friday, 2 October 2026, 9:00 AM","- See me."
"Participant 3","Student C",c@example.invalid,"No submission - Assignment is overdue by: 2 days",7.50,12.50,Yes,-,,-,Ill.
"""
MOODLE_SCORES = {"Student É_1_assignsubmission_file": 100, "Student OB_2_assignsubmission_file": 50}
TEAMS = """\
Identifier,"Full name",Status,Group,Grade,"Maximum grade","Last modified (grade)"
"Participant 1","Student A",,R&D_1,,10.00,-
"Participant 2","Student B",,R&D_1,,10.00,-
"Participant 3","Student C",,Idle,,10.00,-
"Participant 4","Student D",,Blue,,10.00,-
"Participant 5","Student E",,"Default group",,10.00,-
"""
TEAM_SCORES = {
    "RD 1_3_assignsubmission_file": 100,
    "Blue_40_assignsubmission_file": 50,
    "Default group_assignsubmission_file": 10,
}


def in_german(text):
    titles = {
        "Identifier": "ID",
        "Last modified (grade)": GERMAN[2],
        "Last modified (submission)": "Zuletzt geändert (Abgabe)",
        "Maximum grade": "Bestwertung",
        "Grade can be changed": "Änderbar",
        "Grade": "Bewertung",
        "Feedback comments": GERMAN[3],
        "Participant ": GERMAN[4],
        "Group": "Gruppe",
        "Full name": "Name",
    }
    for english, german in titles.items():
        text = text.replace(english, german)
    return resaved(text, ",", ",")


def resaved(text, separator, decimal_mark="."):
    out = io.StringIO()
    for row in csv.reader(io.StringIO(text)):
        cells = [cell.replace(".", decimal_mark) if cell.replace(".", "").isdigit() else cell for cell in row]
        csv.writer(out, delimiter=separator).writerow(cells)
    return out.getvalue()


TRIPS = {
    "none": lambda text: text.encode(),
    "marked": lambda text: text.encode("utf-8-sig"),
    "German Excel": lambda text: resaved(text, ";", ",").encode("cp1252"),
    "Unicode text": lambda text: resaved(text, "\t").encode("utf-16"),
    "title and padding": lambda text: (
        "sep=,\nGrades, autumn\n\n" + resaved(text, ",").replace("\r\n", ",,\r\n") + ",,,\n"
    ).encode(),
}


@pytest.fixture
def upload(tmp_path):
    """The CSV, the names in the zip, and the notices, for scores under the uploads' names."""

    def run(roster, scores, assignment="Dice", replaces=True):
        book = read_gradebook(write(tmp_path, {"r.csv": roster}) / "r.csv", assignment)
        from_lms = lms_files([Entry((name,), None) for name in scores], 0, book.by_id, insist=True)
        owners = {file.entry.path: file.student for file in from_lms}
        students = [owners.get(name, Student(name)) for name in scores]
        matched = Roster(book, students, Replaceable(is_any=replaces))
        pairs = zip(students, scores.values(), strict=True)
        grades = [Grade(matched.described(student), report_of(score), percent=score) for student, score in pairs]
        files = matched.files(grades)
        names = zipfile.ZipFile(io.BytesIO(files["upload/feedback.zip"])).namelist()
        notices = {notice.sentence.split(",")[0]: notice.items for notice in matched.notices(grades)}
        return files["upload/grades.csv"].encode(), names, notices

    return run


@pytest.mark.parametrize("trip", TRIPS)
def test_canvas_gets_this_assignments_column_and_no_other(upload, trip):
    data, names, notices = upload(TRIPS[trip](CANVAS), CANVAS_SCORES | {"gone_109_9009_Dice.py": 100})
    assert canvas_grades(data) == ({"55": 25}, CANVAS_CELLS)
    files_of = {"101": ["9001"], "102": ["9002"], "103": ["9003"]}
    assert [canvas_feedback_owner(name, files_of) for name in names] == ["101", "102", "103"]
    assert notices == {
        "Handed in nothing": ("D, Student (104)", "=1+1, Student (105)"),
        "Uploads that match nobody on the roster": ("gone (109)",),
        "Graded": ("C, Student (103): excused",),
    }


@pytest.mark.parametrize("trip", TRIPS)
def test_a_row_whose_grade_was_set_by_hand_is_left_out_and_listed(upload, trip):
    data, _, notices = upload(TRIPS[trip](CANVAS), CANVAS_SCORES | {"d_104_9_Dice.py": 30}, replaces=False)
    assert canvas_grades(data)[1] == {("101", "55"): "25.00", ("104", "55"): "7.50"}
    assert [item.replace(",00", ".00") for item in notices["Not in upload/grades.csv"]] == [
        "B, Student (102): 3.00 there, 11.22 here"
    ]
    data, _, notices = upload(TRIPS[trip](MOODLE), MOODLE_SCORES, replaces=False)
    assert (moodle_grades(data, 12.5)[0], len(notices["Not in upload/grades.csv"])) == ({"1": 12.5}, 1)


def test_a_name_stays_text_in_the_upload(upload):
    assert b"'=1+1" in upload(CANVAS.replace("N/A", ""), {"f_105_9_Dice.py": 100})[0]


@pytest.mark.parametrize(("given", "score", "is_said"), [("25.00", 40, True), ("25.00", 0, False), ("7.50", 40, False)])
def test_a_column_that_may_be_complete_or_incomplete_is_pointed_out(upload, given, score, is_said):
    _, _, notices = upload(CANVAS.replace("3.00", "0.00").replace("7.50", given), {"b_102_9_Dice.py": score})
    assert any("complete or incomplete" in sentence for sentence in notices) == is_said


def test_canvas_with_first_and_last_names_and_one_assignment(upload):
    roster = "\ufeffLastName;FirstName;ID;SIS Login ID;Section;Dice (55)\nPoints Possible;;;;;1.000,00\nA;Student;101;sa;S;\n"
    data, _, _ = upload(roster, {"a_101_9001_Dice.py": 44.9}, assignment=None)
    assert canvas_grades(data) == ({"55": 1000}, {("101", "55"): "449.00"})
    assert data.endswith(b"A;Student;101;sa;S;449,00\r\n")


def test_canvas_feedback_for_groups_and_for_uploads_without_a_file_id(upload):
    scores = {
        "group_1_101_9001_Dice.py": 0,
        "7_102_9002_Dice.py": 0,
        "c_103_text.html": 0,
        "d104_question_5_9004_x.py": 0,
    }
    _, names, notices = upload(CANVAS, scores)
    assert [canvas_feedback_owner(name, {"101": ["9001"], "102": ["9002"]}) for name in names] == ["101", "102"]
    assert notices["upload/feedback.zip may not reach these"] == ("C, Student (103)", "D, Student (104)")


def test_no_grade_and_a_cell_that_a_spreadsheet_mangled_change_nothing(upload):
    data, _, notices = upload(CANVAS.replace("7.50", "Jul 50"), {"b_102_9002_Dice.py": None})
    assert canvas_grades(data)[1] == {}
    assert notices["Handed in"] == ("B, Student (102)",)


def test_a_rejection_never_rounds_up_to_all_the_points(upload):
    data, _, _ = upload(CANVAS.replace("25.00", "0.50"), {"b_102_9002_Dice.py": 99})
    assert canvas_grades(data)[1]["102", "55"] == "0.49"


def test_plain_names_match_by_login_or_name_if_only_one_person_has_it(upload):
    data, _, notices = upload(CANVAS.replace(",sd,", ",sc,"), {"SB": 100, "student e": 50, "sc": 0})
    assert canvas_grades(data)[1] == {("101", "55"): "12.50", ("102", "55"): "25.00"}
    assert notices["Uploads that match nobody on the roster"] == ("sc",)


def test_an_id_and_a_name_of_two_people_give_a_grade_to_neither_or_a_notice(upload, tmp_path):
    _, _, notices = upload(CANVAS, {"kim_101_9_Dice.py": 0, "bstudent_102_10_Dice.py": 0})
    assert notices["Matched by id"] == ("kim (101): É, Student",)
    book = read_gradebook(tmp_path / "r.csv", "Dice")
    assert [len(book.author_of(Student("Student B", id_))) for id_ in ("101", "102", "999")] == [0, 1, 1]


@pytest.mark.parametrize("assignment", ["dice", "Dice (55)", "55"])
def test_an_assignment_goes_by_title_or_id(upload, assignment):
    assert canvas_grades(upload(CANVAS, CANVAS_SCORES, assignment)[0])[0] == {"55": 25}


@pytest.mark.parametrize("trip", TRIPS)
def test_moodle_gets_its_worksheet_and_keeps_the_instructors_comments(upload, trip):
    data, names, notices = upload(TRIPS[trip](MOODLE), MOODLE_SCORES)
    grades, comments = moodle_grades(data, 12.5)
    assert (grades, comments) == ({"1": 12.5, "2": 6.25}, dict.fromkeys("12"))
    assert b"=1+1" not in data
    assert [moodle_feedback_owners(name, {"1": "É", "2": "B", "3": "C"}) for name in names] == ["É", "B"]
    assert notices == {"Handed in nothing": ("Student C (3)",)}


@pytest.mark.parametrize("separator", ",;")
def test_a_translated_worksheet(upload, separator):
    data, _, _ = upload(resaved(in_german(MOODLE), separator), MOODLE_SCORES)
    grades, comments = moodle_grades(data, 12.5, GERMAN)
    assert (grades, comments) == ({"1": 12.5, "2": 6.25}, dict.fromkeys("12"))


@pytest.mark.parametrize("is_german", [False, True])
def test_without_comments_of_the_instructors_ours_go_in(upload, is_german):
    sheet = MOODLE.replace("- See me.", "dice-judge: Older.")
    data, _, _ = upload(in_german(sheet) if is_german else sheet.replace("Grade,", "GRADE,"), MOODLE_SCORES)
    _, comments = moodle_grades(data, 12.5, GERMAN) if is_german else moodle_grades(data, 12.5)
    assert comments == {"1": "dice-judge: Accepted, score 100.", "2": "dice-judge: Wrong answer, score 50."}


def test_a_draft_is_graded_and_named(upload):
    data, _, notices = upload(MOODLE.replace('"Submitted for grading"', '"Draft (not submitted)"'), MOODLE_SCORES)
    assert (moodle_grades(data, 12.5)[0]["1"], notices["Graded as they stand"]) == (12.5, ("Student É (1)",))


def test_an_older_moodle_gets_its_last_underscore(upload):
    _, (name,), _ = upload(MOODLE, {"Student É_1_assignsubmission_file_": 100})
    assert moodle_feedback_owners(name, {"1": "É"}, fewest_pieces=5) == "É"


def test_blind_marking_and_a_name_that_excel_could_not_save(upload):
    blind = 'Identifier,Status,Grade,"Maximum grade","Last modified (grade)"\n"Participant 7",,,10.00,-\n'
    assert moodle_grades(upload(blind, {"Participant_7_assignsubmission_file": 50})[0], 10)[0] == {"7": 5}
    data, _, _ = upload(MOODLE.replace("Student É", "Student ??"), {"Student 能登_1_assignsubmission_file": 100})
    assert moodle_grades(data, 12.5)[0]["1"] == 12.5
    data, _, _ = upload(
        MOODLE.replace("Student É", "Łoś Żak").encode("cp1250"), {"Łoś Żak_1_assignsubmission_file": 100}
    )
    assert moodle_grades(data, 12.5)[0]["1"] == 12.5


@pytest.mark.parametrize("is_german", [False, True])
def test_a_teams_grade_and_feedback_go_to_its_members_and_never_to_the_participant_with_its_id(upload, is_german):
    data, names, _ = upload(in_german(TEAMS) if is_german else TEAMS, TEAM_SCORES)
    grades, _ = moodle_grades(data, 10, GERMAN) if is_german else moodle_grades(data, 10)
    assert grades == {"1": 10, "2": 10, "4": 5, "5": 1}
    by_participant = {id_: [id_] for id_ in "12345"}
    assert [id_ for name in names for id_ in moodle_feedback_owners(name, by_participant)] == ["1", "2", "4", "5"]
    by_group = {"3": ["1", "2"], "40": ["4"]}
    assert {name: owners for name in names if (owners := moodle_feedback_owners(name, by_group))} == {
        "Blue_40_assignsubmission_file/feedback.txt": ["4"]
    }


def test_those_whom_one_version_of_moodle_would_miss_are_listed(upload):
    notices = upload(TEAMS, TEAM_SCORES)[2]
    assert notices["upload/feedback.zip may not reach these"] == ("Student A (1)", "Student B (2)", "Student E (5)")


def test_without_the_column_of_groups_a_team_matches_nobody(upload):
    notices = upload(MOODLE, MOODLE_SCORES | {"Student C and D_3_assignsubmission_file": 100})[2]
    assert notices["Uploads that match nobody on the roster"] == ("Student C and D (3): that id is Student C's",)


def test_nor_does_it_where_a_spreadsheet_has_spoilt_the_names(upload):
    sheet = TEAMS.replace("Student C", "?? ??").replace("R&D_1", "??")
    data, _, _ = upload(sheet, {"能登_3_assignsubmission_file": 100, "Blue_40_assignsubmission_file": 50})
    assert moodle_grades(data, 10)[0] == {"4": 5}


@pytest.mark.parametrize(
    ("roster", "scores", "assignment", "words"),
    [
        (CANVAS, CANVAS_SCORES, None, r"pass --assignment .*: Essay \(54\), Dice \(55\)$"),
        (CANVAS, CANVAS_SCORES, "Dise", "none of its assignments"),
        (CANVAS.replace("Essay", "Dice"), CANVAS_SCORES, "Dice", "pass --assignment"),
        (CANVAS.replace("Points Possible", ""), CANVAS_SCORES, "Dice", "no row `Points Possible`"),
        (CANVAS.replace("25.00", "0.00"), CANVAS_SCORES, "Dice", ":3: .*above 0"),
        (CANVAS.replace("25.00", "1.000"), CANVAS_SCORES, "Dice", ":3: .*thousands or decimals"),
        (CANVAS.replace("102", "1.02E+11"), CANVAS_SCORES, "Dice", ":5: the ID is '1.02E"),
        (CANVAS.replace("102", "101"), CANVAS_SCORES, "Dice", ":5: the id 101 is repeated"),
        (CANVAS.replace('"B, Student"', "B, Student"), CANVAS_SCORES, "Dice", ":5: the row has more cells"),
        (CANVAS, {"x_7_9_Dice.py": 0}, "Dice", "nobody who is in the download"),
        (CANVAS, MOODLE_SCORES, "Dice", "is from moodle"),
        (CANVAS, {"sb": 0, "b_102_9_Dice.py": 0}, "Dice", "two uploads"),
        (MOODLE.replace("Maximum grade", "Scale"), MOODLE_SCORES, None, "graded in points"),
        (in_german(MOODLE).replace("12,50", "gut"), MOODLE_SCORES, None, "in English"),
        (b"PK\x03\x04", {}, None, "save the gradebook as CSV"),
        ("name,id,grade\na,1,2\n", {}, None, "neither Canvas's"),
        ("", {}, None, "neither Canvas's"),
    ],
    ids=range(17),
)
def test_a_roster_that_does_not_fit_is_refused(upload, roster, scores, assignment, words):
    with pytest.raises(JudgeError, match=f"r.csv.*{words}"):
        upload(roster, scores, assignment)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("roster", [CANVAS, MOODLE], ids=["canvas", "moodle"])
def test_a_roster_in_an_encoding_that_is_not_read_says_how_to_save_it(upload, roster, encoding):
    with pytest.raises(JudgeError, match=f"r.csv: .*{SAVE_AS_UTF_8}"):
        upload(roster.encode(encoding), {})


def test_the_limit_of_size_at_its_edge(upload, monkeypatch):
    monkeypatch.setattr(gradebook, "MAX_BYTES", len(CANVAS.encode()))
    assert canvas_grades(upload(CANVAS, CANVAS_SCORES)[0])[1] == CANVAS_CELLS
    with pytest.raises(JudgeError, match="larger than the limit"):
        upload(CANVAS + "\n", CANVAS_SCORES)


def test_from_canvass_download_to_its_upload(tmp_path, quick):
    files = {"a_101_9001_Dice.py": WRONG, "a_101_9007_Dice-1.py": RIGHT, "b_LATE_102_9002_Dice.py": RIGHT}
    write(tmp_path / "class", files | {"export.csv": CANVAS})
    write(tmp_path, {"policy.yaml": "format: 1\nlate_penalty: 10"})
    options = ("--roster", "class/export.csv", "--assignment", "Dice", "--policy", "policy.yaml", "--replace-grades")
    result = quick_grade(tmp_path, quick, *options)
    assert (result.returncode, "D, Student (104)" in result.stdout) == (0, True), result.stderr
    uploaded = {path: path.read_bytes() for path in (tmp_path / "out/upload").iterdir()}
    assert canvas_grades(uploaded[tmp_path / "out/upload/grades.csv"])[1] == CANVAS_CELLS | {("102", "55"): "22.50"}
    with zipfile.ZipFile(tmp_path / "out/upload/feedback.zip") as archive:
        assert archive.namelist() == ["a_101_9007_feedback.txt", "b_LATE_102_9002_feedback.txt"]
        assert archive.read(archive.namelist()[1]).endswith(b"100 less 10% = 90.\n  90% of 25 points is 22.5.\n")

    (tmp_path / "class/b_LATE_102_9002_Dice.py").unlink()
    assert quick_grade(tmp_path, quick, *options, "--only", "101").returncode == 0
    assert {path: path.read_bytes() for path in uploaded} == uploaded
    assert "Removed as out of date" in quick_grade(tmp_path, quick, "--only", "101", "--no-roster").stdout
    assert not any(path.exists() for path in uploaded)


def test_moodles_worksheet_says_who_was_late(tmp_path, quick):
    write(tmp_path, {f"class/{name}/Dice.py": RIGHT for name in MOODLE_SCORES})
    write(tmp_path, {"sheet.csv": MOODLE, "policy.yaml": "format: 1\nlate_penalty: 20"})
    options = ("--roster", "sheet.csv", "--policy", "policy.yaml", "--replace-grades")
    assert quick_grade(tmp_path, quick, *options).returncode == 0
    assert [(row["late"], row["grade"]) for row in results(tmp_path / "out").values()] == [(True, 80), (False, 100)]
    assert moodle_grades((tmp_path / "out/upload/grades.csv").read_bytes(), 12.5)[0] == {"1": 12.5, "2": 10}
