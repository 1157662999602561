"""Whose files are whose: every file is accounted for, and where the names could mean two things, it stops."""

import re
from collections import Counter
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dice_judge import JudgeError
from dice_judge.classroom import layouts
from dice_judge.classroom.intake import HandIn, download_of, take_in
from dice_judge.classroom.layouts.pattern import attempt_in
from dice_judge.classroom.layouts.student_file import Ambiguous
from dice_judge.problem.signature_problem import SignatureProblem
from dice_judge.uploads.archives import zip_entries
from support import write, zipped

TARGET = SignatureProblem().signature.target
BLACKBOARD = "*_{student}_attempt_*"
BRIGHTSPACE = "{id} - {student} - *"


def solution(mark=""):
    return f"class Dice:\n    def getScores(self, count, faces): return [] # {mark}\n"


def packed(paths):
    """Each file is a solution that names its own path. A folder whose name ends in .zip is a zip."""
    files, inner = {}, {}
    for path, whole_path in paths.items():
        if match := re.match(r"(.*?\.zip)/(.*)", path):
            inner.setdefault(match[1], {})[match[2]] = whole_path
        else:
            files[path] = solution(whole_path)
    return files | {name: zipped(packed(members)) for name, members in inner.items()}


@pytest.fixture(params=["folder", "zip"])
def intake(request, tmp_path):
    def run(paths, layout=None, known_ids=()):
        files = packed({path: path for path in paths}) if isinstance(paths, list) else paths
        if request.param == "folder":
            path = write(tmp_path / "class", files)
        else:
            path = write(tmp_path, {"class.zip": zipped(files)}) / "class.zip"
        return take_in(path, TARGET, tmp_path / "out", layout, known_ids)

    return run


def judged_files(found):
    """Each student's label, and the path in the download of the file that is judged."""
    return {one.student.label: one.upload.main.data.decode().partition("# ")[2].strip() for one in found.hand_ins}


CLEAR = {
    "two downloads": (
        "canvas",
        {"a (101)": "A.zip/a_101_7_Dice.py", "b (102)": "A.zip/b_102_8_x.py", "c (103)": "B.zip/c_103_9_Dice.py"},
    ),
    "in folders": (
        "canvas",
        {"a (101)": "A/s.zip/a_101_7_Dice.py", "b (102)": "A/s.zip/b_102_8_x.py", "c (103)": "B/c_103_9_Dice.py"},
    ),
    "dated downloads": (
        "canvas",
        {
            "a (101)": "A_2026_10_01.zip/a_101_7_Dice.py",
            "b (102)": "A_2026_10_01.zip/b_102_8_x.py",
            "c (103)": "B_1_10_2026/c_103_9_Dice.py",
        },
    ),
    "a wrapper like Canvas's": ("plain", {"a": "cs_101_2026_fall/a.py", "b": "cs_101_2026_fall/b.py"}),
    "moodle sections": (
        "moodle",
        {"A (1)": "x.zip/A_1_assignsubmission_file/Dice.py", "A (2)": "y.zip/A_2_assignsubmission_file/Dice.py"},
    ),
    "groups": (
        "canvas",
        {
            "red_1 (114)": "red_1_114_9015_Dice.py",
            "red_2 (115)": "red_2_115_9016_Dice.py",
            "red_3 (116)": "red_3_LATE_116_9017_Dice.py",
        },
    ),
    "one group": ("canvas", {"group_2 (115)": "group_2_115_9016_Dice.py"}),
    "numbers in own names": ("canvas", {"a (101)": "a_101_9001_2026_Dice.py", "a (102)": "a_102_9002_1_2_Dice.py"}),
    "quiz": (
        "canvas",
        {"lee_a (101)": "lee_a101_question_555_9001_Dice.py", "b (102)": "b102_question_555_9002_Dice.py"},
    ),
    "one by mail": (
        "canvas and plain",
        {"a (101)": "s/a_101_7_Dice.py", "b (102)": "s/b_102_8_Dice.py", "c": "c.py", "d": "s/d/Dice.py"},
    ),
    "a stub among students": ("plain", {"a": "hw/a.py", "b": "hw/b.py", "Dice": "hw/Dice.py"}),
    "own names like Canvas's": ("plain", {"a": "a/hw_1_2_dice.py", "b": "b/hw_1_2_dice.py"}),
    "one such name": ("plain", {"a": "a.zip/hw_1_2_dice.py", "b": "b/Dice.py"}),
    "a course's number": ("plain", {name: f"{name}.py" for name in ("cs_101_1_a", "cs_101_1_b", "cs_101_2_c")}),
    "endings tell apart": ("plain", {"b.js": "b.js", "b.py": "b.py", "b.py.zip": "b.py.zip/Dice.py"}),
}


@pytest.mark.parametrize(("layout", "students"), CLEAR.values(), ids=CLEAR)
def test_a_layout_that_the_names_show(intake, layout, students):
    found = intake(list(students.values()))
    assert (found.layout, judged_files(found), found.ignored) == (layout, students, [])


AMBIGUOUS = {
    "sections of folders": ("*/{student}", {"a": "one/a/Dice.py", "b": "one/b/Dice.py", "c": "two/c/Dice.py"}),
    "sections of files": (
        "*/*/{student}",
        {"Dice_a": "hw/one/Dice_a.py", "Dice_b": "hw/one/Dice_b.py", "7": "hw/two/7.py"},
    ),
    "sections of zips": ("*/{student}", {"a": "one.zip/a.py", "b": "one.zip/b.zip/Dice.py", "c": "two.zip/c.py"}),
    "namesakes": ("*/{student}", {"one/a": "one/a.py", "b": "one/b.py", "two/a": "two/a.py"}),
    "a stub and one student": ("*/{student}", {"a": "hw/a.py", "Dice": "hw/Dice.py"}),
    "one name thrice": ("plain", {f"cs_1_550{n}_Dice": f"cs_1_550{n}_Dice.py" for n in range(3)}),
    "one Canvas user": ("plain", {"cs_1_5501_a": "cs_1_5501_a.py", "cs_1_5502_b": "cs_1_5502_b.py"}),
    "user or group": ("canvas", {"a (7)": "a_7_114_9015_Dice.py"}),
    "a folder each": ("canvas", {"a (101)": "x/a_101_7_Dice.py", "b (102)": "y/b_102_8_Dice.py"}),
}


@pytest.mark.parametrize("are_copies", [False, True])
@pytest.mark.parametrize(("layout", "students"), AMBIGUOUS.values(), ids=AMBIGUOUS)
def test_two_readings_stop_it_and_the_suggested_layout_settles_them(intake, layout, students, are_copies):
    paths = list(students.values())
    if are_copies and "hw/Dice.py" not in paths:
        paths = packed(dict.fromkeys(paths, "the same"))
    with pytest.raises(JudgeError, match=f"--layout '?{re.escape(layout)}"):
        intake(paths)
    found = judged_files(intake(paths, layout))
    assert found.keys() == students.keys() and set(found.values()) in ({"the same"}, set(students.values()))


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("late/bo/dice.ipynb", "{}"),
        ("late/bo/essay.pdf", "%PDF-"),
        ("late/bo.zip", "damaged"),
        ("late/bo.py", "def getScores(count, faces): pass"),
        ("late/bo.py", solution().replace("Dice", "Solution")),
    ],
)
def test_a_student_without_a_solution_is_not_merged_into_one_who_has(intake, path, content):
    with pytest.raises(JudgeError, match="late looks like several students: ann, bo"):
        intake({"cy/Dice.py": solution(), "late/ann/Dice.py": solution(), path: content})


def test_nor_within_a_sections_zip(intake):
    with pytest.raises(JudgeError, match="late looks like several students: ann, bo"):
        intake(["cy/Dice.py", "late.zip/ann/Dice.py", "late.zip/bo/essay.pdf"])


@pytest.mark.parametrize(
    "paths",
    [
        ["mine.py", "essay.pdf"],
        ["upload.zip/Game/Dice.py", "upload.zip/essay.pdf"],
        ["Game/Dice.py", "docs/report.pdf"],
        ["hw3/Dice.py", "Essays/one.pdf"],
        ["v1/Dice.py", "v2/Dice.py"],
        ["game.zip/mine.py", "game/mine.py"],
    ],
)
def test_one_students_own_folders_do_not_stop_the_class(intake, paths):
    assert len(intake([*(f"ann/{path}" for path in paths), "bo/Dice.py"]).hand_ins) == 2


def test_canvass_names_hold_beside_unpacked_zips_and_the_instructors_files(intake):
    paths = [
        "a_101_7_hw.zip/Dice.py",
        "a_101_7_hw/Dice.py",
        "a_101_7_feedback.txt",
        "b_102_8_x.zip/Dice.py",
        "b_102_8_x/Dice.py",
    ]
    found = intake(packed(dict.fromkeys(paths, "the same")))
    assert (found.layout, list(judged_files(found))) == ("canvas", ["a (101)", "b (102)"])


def test_several_by_mail_in_one_folder_stop_it(intake):
    paths = ["s/a_101_7_Dice.py", "s/b_102_8_Dice.py", "mail/c.py", "mail/d.py", "solution/Dice.py"]
    with pytest.raises(JudgeError, match="Move them beside the files from canvas"):
        intake(paths)


def test_an_essay_belongs_with_the_solution_of_its_name(intake):
    found = intake(["a.pdf", "a.py", "b.pdf"])
    assert [(one.student.name, hasattr(one.upload, "main")) for one in found.hand_ins] == [("a", True), ("b", False)]


@pytest.mark.parametrize("layout", [None, "moodle"])
def test_two_attempts_that_nothing_puts_in_order_stop_it(intake, layout):
    paths = [f"{download}.zip/A_1_assignsubmission_file/Dice.py" for download in "xy"]
    assert list(judged_files(intake(packed(dict.fromkeys(paths, "the same")), layout))) == ["A (1)"]
    with pytest.raises(JudgeError, match="do not tell which is newer"):
        intake(paths, layout)


def test_the_roster_settles_user_or_group(intake):
    assert list(judged_files(intake(["a_7_114_9015_Dice.py"], known_ids={"114"}))) == ["a_7 (114)"]


def test_a_layout_that_seems_to_merge_students_is_obeyed_with_a_notice(intake):
    found = intake(["one/a.py", "one/b.py", "two/c.py"], "plain")
    assert [one.student.name for one in found.hand_ins] == ["one", "two"]
    assert "one looks like several students" in found.notices[0].sentence


def test_one_id_for_two_names_is_refused(intake):
    with pytest.raises(JudgeError, match="the id 7 to two names"):
        intake(["a_7_1_Dice.py", "b_7_2_Dice.py"], "canvas")


@pytest.mark.parametrize(
    ("layout", "older", "newest"),
    [
        (None, ["a_113_999_Dice.py", "a_113_1000_Dice-2.py"], ["a_113_1001_Dice-1.py", "a_113_998_notes.pdf"]),
        (
            None,
            ["1.zip/a_113_7_Dice.py", "1.zip/b_114_8_Dice.py"],
            ["2.zip/a_113_9_fixed.py", "2.zip/b_114_10_Dice.py"],
        ),
        (
            BLACKBOARD,
            ["HW_a_b_attempt_2026-10-01-23-00-00_Dice.py", "HW_a_b_attempt_2026-10-01-23-00-00.txt"],
            [
                "HW_a_b_attempt_2026-10-02-01-00-00_x.py",
                "HW_a_b_attempt_2026-10-03-01-00-00_report.pdf",
                "HW_a_b_attempt_2026-10-04-01-00-00_test_x.py",
            ],
        ),
        (
            BRIGHTSPACE,
            ["1-2 - A B - Sep 30, 2026 1159 PM/Dice.py", "1-2 - A B - Oct 1, 2026 1159 AM/Dice.py"],
            ["1-2 - A B - Oct 1, 2026 111 PM/Dice.py"],
        ),
        ("{student}/attempt*", ["a/attempt9/Dice.py"], ["a/attempt10/Dice.py"]),
    ],
    ids=["canvas", "two downloads", "blackboard", "brightspace", "numbered"],
)
def test_the_newest_attempt_counts_and_the_report_says_so(intake, layout, older, newest):
    found = intake(older + newest, layout)
    assert next(iter(judged_files(found).values())) == newest[0]
    assert "the newest with code counts" in found.hand_ins[0].notes[0]
    assert {path for path, why in found.ignored if "earlier attempt" in why} == set(older)
    if layout in (BLACKBOARD, BRIGHTSPACE):
        with pytest.raises(JudgeError, match=re.escape(f"--layout '{layout}'")):
            intake(older + newest)


def test_dates_in_names_sort_by_time():
    names = [
        "31 December, 2025 1159 PM",
        "Jan 1, 2026 1201 AM",
        "Jan 1, 2026 9_05 AM",
        "2026-01-01T12.00",
        "Jan 1, 2026 1201 PM",
        "2026-01-02",
    ]
    assert sorted(set(map(attempt_in, names))) == list(map(attempt_in, names))


def test_what_is_nobodys_is_listed_with_the_reason(intake):
    found = intake(["s/a_101_7_Dice.py", "s/b_102_8_Dice.py", "roster.csv", "task.pdf", "__MACOSX/s/._a", "s/.x.py"])
    assert list(judged_files(found)) == ["a (101)", "b (102)"]
    assert dict(found.ignored) == {
        "__MACOSX": "hidden, or made by a tool",
        "s/.x.py": "hidden, or made by a tool",
        "roster.csv": "a note or a table beside the students' files",
        "task.pdf": "its name does not fit the layout",
    }


@pytest.mark.parametrize(
    ("layout", "paths", "students"),
    [
        ("*/submission_{student}", ["export/submission_1/Dice.py", "export/submission_metadata.yml"], ["1"]),
        ("{student}_{id}_*", ["de_la_a_101_x.py", "de_la_b_102_x.py"], ["de_la_a (101)", "de_la_b (102)"]),
        ("{student}.py", ["wrapped/a.b.py", "wrapped/c.txt"], ["a.b"]),
        ("(1) [{student}]+", ["(1) [a]+/Dice.py", "1 b/Dice.py"], ["a"]),
        ("moodle", ["A_1_assignsubmission_file/Dice.py", "b_102_8_Dice.py"], ["A (1)"]),
    ],
)
def test_a_given_layout(intake, layout, paths, students):
    found = intake(paths, layout)
    assert (list(judged_files(found)), len(found.ignored)) == (students, len(paths) - len(students))


@pytest.mark.parametrize(
    "layout", ["blackboard", "{id}", "{student}/{student}", "{name}/{student}", "*_" * 8 + "{student}", "x{student}"]
)
def test_a_faulty_layout(intake, layout):
    with pytest.raises(JudgeError, match=re.escape(f"--layout {layout}")):
        intake(["a.py", "b.py"], layout)


def test_a_section_past_the_limit_for_inner_zips_still_gets_noticed(monkeypatch):
    entries = zip_entries(zipped(packed({path: path for path in CLEAR["two downloads"][1].values()})))
    monkeypatch.setattr(layouts, "MAX_DOWNLOAD_BYTES", sum(len(entry.read(10**6)) for entry in entries))
    assert len(download_of(entries, TARGET).hand_ins) == 3
    monkeypatch.setattr(layouts, "MAX_DOWNLOAD_BYTES", len(entries[0].read(10**6)))
    assert download_of(entries, TARGET).notices[0].items == ("B",)


PIECES = [
    "a",
    "b",
    "_1",
    "_102",
    "_LATE",
    "anon",
    "_",
    ".py",
    ".csv",
    ".",
    "_assignsubmission_file",
    "/",
    "/",
    "Dice",
    "_attempt_1",
    " - ",
    "-1",
]
LAYOUTS = [None, "canvas", "moodle", "plain", "{student}", "*/{student}", BLACKBOARD, BRIGHTSPACE]


def taken_in(entries, layout=None):
    """The download, and the entries that count for each student. No submission is sought among them."""
    counted = []

    def hand_in(files, target, has_earlier_attempts):
        counted.append([file.entry for file in files])
        return HandIn(files[0].student, None)

    with mock.patch("dice_judge.classroom.intake._hand_in", hand_in):
        return download_of(entries, TARGET, layout), counted


@pytest.mark.slow
def test_with_any_names_each_file_is_one_students_or_is_listed():
    outcomes = Counter()

    @settings(max_examples=600)
    @given(
        st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join), min_size=1),
        st.sampled_from(LAYOUTS),
    )
    def check(names, layout):
        paths = {"/".join(part for part in name.split("/") if part.strip(".")) for name in names} - {""}
        # No file system has a file and a folder under one name.
        paths = {path for path in paths if not any(other.startswith(f"{path}/") for other in paths)}
        entries = zip_entries(zipped({path: solution(path) for path in paths}))
        try:
            download, counted = taken_in(entries, layout)
        except Ambiguous as error:
            assert "--layout" in str(error)
            outcomes["refused"] += 1
            return
        places = Counter(entry.path for own in counted for entry in own)
        places += Counter(path for path, _ in download.ignored)
        assert places == Counter(entry.path for entry in entries)
        assert len({one.student.key for one in download.hand_ins}) == len(counted)
        outcomes["students" if counted else "nobody"] += 1

    check()
    # Refusing every download, or ignoring every file, would also lose nothing in silence.
    assert outcomes["refused"] < outcomes.total() / 10 and outcomes["students"] > outcomes.total() / 4, outcomes


NAMINGS = {
    "{name}_{id}_9{id}_Dice.py": None,
    "{name}_LATE_{id}_9{id}_hw.zip/src/Dice.py": None,
    "{name}_{id}_assignsubmission_file/Dice.py": None,
    "{name}_{id}_assignsubmission_file_Dice.py": None,
    "{name}{id}.py": "{student}",
    "{name}{id}/Dice.py": "{student}",
    "{name}{id}.zip/Dice.py": "{student}",
    "HW_{name}{id}_attempt_2026-10-01-10-11-12_Dice.py": BLACKBOARD,
    "{id}-5 - {name} - Oct 1, 2026 911 AM/Dice.py": BRIGHTSPACE,
}


@settings(max_examples=300)
@given(
    st.sampled_from(list(NAMINGS)),
    st.lists(st.tuples(st.sampled_from(["ann", "bo", "de_la", "Zoë"]), st.sampled_from("AB")), min_size=1, max_size=6),
    st.sampled_from(["", "all/", "{section}/", "{section}.zip/", "all/{section}.zip/"]),
    st.lists(st.sampled_from(["roster.csv", ".DS_Store", "README.md", "__MACOSX/x"]), unique=True),
    st.booleans(),
)
def test_no_real_layout_merges_two_students_or_loses_one(naming, students, folder, extras, are_copies):
    paths = [
        (folder + naming).format(name=name, id=101 + n, section=section) for n, (name, section) in enumerate(students)
    ]
    files = packed({path: "the same" if are_copies else path for path in paths}) | dict.fromkeys(extras, "")
    entries = zip_entries(zipped(files))
    try:
        download, counted = taken_in(entries)
    except Ambiguous:
        assert NAMINGS[naming] or "{section}" in folder, "one download from an LMS needs no --layout"
        layout = "*/" * folder.count("/") + NAMINGS[naming] if NAMINGS[naming] else "canvas"
        download, counted = taken_in(entries, layout)
    assert [sum(entry.is_file for entry in own) for own in counted] == [1] * len(students)
    assert len(download.ignored) == len(extras)
