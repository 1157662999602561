"""Who handed in what."""

import os
import zipfile

import pytest

from dice_judge import JudgeError
from dice_judge.classroom.intake import Refusal, take_in
from dice_judge.problem.signature_problem import SignatureProblem
from dice_judge.uploads.main_file import submission_at
from support import RIGHT, WRONG, baseline, write, zipped

JAVA = baseline("java")
TARGET = SignatureProblem().signature.target


def uploads_at(path):
    return {hand_in.student: hand_in.upload for hand_in in take_in(path, TARGET, path.with_name("out")).hand_ins}


@pytest.fixture(params=["folder", "zip", "zipped folder"])
def intake(request, tmp_path):
    """Each student's (name, id, late), with the name of their file or why there is none."""

    def run(files):
        if request.param == "folder":
            path = write(tmp_path / "class", files)
        else:
            prefix = "downloads_2026_12_25/" * (request.param != "zip")
            path = write(tmp_path, {"c.zip": zipped({prefix + name: files[name] for name in files})}) / "c.zip"
        return {
            (student.name, student.id, student.late): upload.message if isinstance(upload, Refusal) else upload.name
            for student, upload in uploads_at(path).items()
        }

    return run


def test_canvas(intake):
    found = intake(
        {
            "studenta_101_9001_Dice.py": RIGHT,
            "studenta_101_9002_notes_2_3.txt": "",
            "studenta_LATE_102_9003_Dice-1.java": JAVA,
            "student_b_103_9004_my_hw_1_2_x.zip": zipped({"hw/Dice.py": RIGHT, "__MACOSX/hw/._Dice.py": "x"}),
            "LATE_anon_Ab3xZ_9005_Dice.py": RIGHT,
            "anon_12345_9006_Dice.py": RIGHT,
            "studentd_105_9007_x_101_assignsubmission_file_a.py": RIGHT,
            "studentc_104_text.html": "<p>class Dice</p>",
            ".DS_Store": "",
        }
    )
    assert "text.html" in found.pop(("studentc", "104", False))
    assert found == {
        ("studenta", "101", False): "Dice.py",
        ("studenta", "102", True): "Dice-1.java",
        ("student_b", "103", False): "my_hw_1_2_x.zip/hw/Dice.py",
        ("anon", "Ab3xZ", True): "Dice.py",
        ("studentd", "105", False): "x_101_assignsubmission_file_a.py",
        ("anon", "12345", False): "Dice.py",
    }


def test_moodle(intake):
    assert intake(
        {
            "Student É_1_assignsubmission_file/Dice.py": RIGHT,
            "Student É_1_assignsubmission_onlinetext/onlinetext.html": "",
            "Student É_2_assignsubmission_file_/src/Dice.java": JAVA,
            "Student P_4_assignsubmission_file_my_1_2_dice.py": RIGHT,
            "Student O'C_3_assignsubmission_file_my_1_2_dice.py": RIGHT,
        }
    ) == {
        ("Student É", "1", False): "Dice.py",
        ("Student É", "2", False): "src/Dice.java",
        ("Student P", "4", False): "my_1_2_dice.py",
        ("Student O'C", "3", False): "my_1_2_dice.py",
    }


def test_plain_files_and_repositories(intake):
    found = intake(
        {
            "README.md": "",
            "a.py": RIGHT,
            "b.py": RIGHT,
            "b.java": JAVA,
            "hw_2026_12_c.py": RIGHT,
            "hw_2026_12_d.py": RIGHT,
            "i_7_1_dice.py": RIGHT,
            "j_7_2_dice.py": RIGHT,
            "e/.git/config": "",
            "e/src/main/Dice.java": JAVA,
            "e/src/main/Main.java": '// class Dice\nclass Main { String s = "class Dice"; }',
            "e/src/test/DiceTest.java": "class DiceTest { class Dice {} }",
            "e/target/Dice.java": JAVA + "// older",
            "e/target/Dice.class": b"\xca\xfe\xba\xbe",
            "f/Dice.py": RIGHT,
            "f/copy/Dice.py": RIGHT,
            "g.zip": zipped({"in.zip": zipped({"Dice.py": RIGHT})}),
            "h/misspelt.py": "class Dise: pass",
            "h/test_dice.py": "import misspelt",
        }
    )
    assert {name: file for (name, _, _), file in found.items()} == {
        "a": "a.py",
        "b.py": "b.py",
        "b.java": "b.java",
        "hw_2026_12_c": "hw_2026_12_c.py",
        "hw_2026_12_d": "hw_2026_12_d.py",
        "i_7_1_dice": "i_7_1_dice.py",
        "j_7_2_dice": "j_7_2_dice.py",
        "e": "src/main/Dice.java",
        "f": "Dice.py",
        "g": "g.zip/in.zip/Dice.py",
        "h": "misspelt.py",
    }


def test_a_submission_is_its_main_file_and_the_other_sources_in_that_language(tmp_path):
    files = {"src/Dice.java": JAVA, "src/Turn.java": "class Turn {}", "src/TurnTest.java": "class T {}", "plot.py": "x"}
    submission = submission_at(write(tmp_path, files), TARGET)
    assert [file.name for file in submission.files] == ["src/Dice.java", "src/Turn.java"]


def test_folders_whose_names_are_not_utf_8_stay_apart(tmp_path):
    write(tmp_path, {os.fsdecode(b"class/%s/Dice.py" % name): RIGHT for name in (b"\xe9", b"\xe8")})
    assert len(uploads_at(tmp_path / "class")) == 2


def test_one_late_file_makes_the_whole_upload_late(intake):
    found = intake({"a_1_7_Dice.py": RIGHT, "a_LATE_1_8_notes.txt": "", "b_2_9_Dice.py": RIGHT})
    assert found == {("a", "1", True): "Dice.py", ("b", "2", False): "Dice.py"}


def test_a_dot_in_a_folders_name_is_no_ending(intake):
    assert intake({"s.one/Dice.py": RIGHT, "t.two/Dice.py": RIGHT}).keys() == {
        ("s.one", None, False),
        ("t.two", None, False),
    }


@pytest.mark.parametrize(
    ("name", "student"),
    [("a/mine.py", ("a", None, False)), ("all/A_1_assignsubmission_file/mine.py", ("A", "1", False))],
)
def test_a_class_of_one_file(tmp_path, name, student):
    (found,) = uploads_at(write(tmp_path, {"c.zip": zipped({name: RIGHT})}) / "c.zip")
    assert (found.name, found.id, found.late) == student


def test_a_class_of_one(intake):
    assert intake({"a/Dice.py": RIGHT, "a/notes.txt": ""}) == {("a", None, False): "Dice.py"}


def nested(depth):
    return zipped({"x.zip": nested(depth - 1)} if depth else {"Dice.py": RIGHT})


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"Dice.py": RIGHT, "Dice-1.py": WRONG}, "More than one"),
        ({"Dice.py": RIGHT, "Dice.java": JAVA}, "More than one"),
        ({"Dice.py": "class Dice: pass", "old.py": RIGHT}, "More than one"),
        ({"a.py": "x = 1", "b.py": "y = 1"}, "None of these"),
        ({"essay.docx": "PK"}, "essay.docx"),
        ({".DS_Store": ""}, "empty"),
        ({"x.zip": "not a zip"}, "damaged"),
        (lambda: {"x.zip": nested(3)}, "nested deeper"),
        (lambda: {"x.zip": zipped({f"{n}.py": bytes(2**20) for n in range(70)})}, "64 MiB"),
        (lambda: {"x.zip": zipped({f"{n}": "" for n in range(20_001)})}, "20,000 files"),
    ],
    ids=range(10),
)
@pytest.mark.sampled
def test_an_unusable_upload_gets_a_row_that_says_why(intake, files, words):
    own = {f"s/{name}": content for name, content in (files() if callable(files) else files).items()}
    found = intake({**own, "other/Dice.py": RIGHT})
    assert words in found["s", None, False]
    assert found["other", None, False] == "Dice.py"


def test_links_are_not_followed_and_nothing_is_unpacked(tmp_path):
    write(tmp_path, {"decoy.py": RIGHT, "class/b.zip": zipped({"../../escaped.py": RIGHT}), "class/a/x.txt": ""})
    (tmp_path / "class/a/Dice.py").symlink_to(tmp_path / "decoy.py")
    with zipfile.ZipFile(tmp_path / "class/c.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("Dice.py", RIGHT)
    before = set(tmp_path.rglob("*"))
    a, b, c = uploads_at(tmp_path / "class").values()
    assert ("is a link" in a.message, b.main.data, "ordinary zip" in c.message) == (True, RIGHT.encode(), True)
    assert set(tmp_path.rglob("*")) == before


def test_a_folder_that_holds_only_the_download(tmp_path):
    write(tmp_path, {"submissions.zip": zipped({"a_1_7_Dice.py": RIGHT, "b_2_8_Dice.py": RIGHT})})
    assert [student.id for student in uploads_at(tmp_path)] == ["1", "2"]


@pytest.mark.parametrize(("content", "words"), [(b"x", "not a zip"), (zipped({}), "no submissions")])
def test_an_unusable_download(tmp_path, content, words):
    with pytest.raises(JudgeError, match=words):
        uploads_at(write(tmp_path, {"c.zip": content}) / "c.zip")
