"""Archives, and the names of the files in them."""

import struct
import zipfile
import zlib
from contextlib import suppress
from dataclasses import astuple
from io import BytesIO
from itertools import combinations

import pytest

from dice_judge import JudgeError
from dice_judge.classroom.intake import download_of
from dice_judge.problem.signatures.signature import Target
from dice_judge.uploads.archives import UnclearNames, zip_entries
from dice_judge.uploads.upload import Upload, entries_at
from support import RIGHT, tarred, write, zipped


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_in_a_zip_that_does_not_declare_their_encoding(encoding):
    name = "Zoë Müller/Dice.py"
    stand_in = "x" * len(name.encode(encoding))
    data = zipped({stand_in: RIGHT, "表/Dice.py": RIGHT}).replace(stand_in.encode(), name.encode(encoding))
    assert [entry.path for entry in zip_entries(data)] == [name, "表/Dice.py"]


def zip_of_raw_names(files, extra=b""):
    """zipfile declares every name that is not ASCII as UTF-8, so the bytes are put in afterwards."""
    stand_ins = {name: str(number).ljust(len(name), "x") for number, name in enumerate(files)}
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, stand_in in stand_ins.items():
            member = zipfile.ZipInfo(stand_in)
            member.extra = extra
            archive.writestr(member, files[name])
    data = buffer.getvalue()
    for name, stand_in in stand_ins.items():
        data = data.replace(stand_in.encode(), name)
    return data


def paths_in(encoding, names):
    return {entry.parts for entry in zip_entries(zip_of_raw_names({name.encode(encoding): "" for name in names}))}


def in_cp437(encoding, *parts):
    return tuple(part.encode(encoding).decode("cp437") for part in parts)


# In the first three code pages, 能, 表, 錦, 許 and 功 end in the byte of a backslash.
CLASSES = {
    "cp932": ["能登", "能美", "山田表", "ｱ表"],
    "gbk": ["张伟", "王錦", "李明", "李娜", "刘洋"],
    "big5": ["許功蓋", "陳大文", "林成功"],
    "cp949": ["김민준", "이서연"],
    "cp437": ["José", "Josè", "André"],
    "cp850": ["João", "Søren", "Renè"],
}


@pytest.mark.parametrize("encoding", CLASSES)
@pytest.mark.parametrize("path", ["{}/Dice.py", "class/{}_hw1.py"])
def test_a_zip_from_windows_explorer_has_the_right_folders_in_any_code_page(encoding, path):
    names = [path.format(student) for student in CLASSES[encoding]]
    assert paths_in(encoding, names) == {in_cp437(encoding, *name.split("/")) for name in names}


def test_a_zip_without_folders_keeps_the_backslashes_that_can_end_none():
    names = ["能登.py", "能美.py", "山田表.py", "得能_hw1.py"]
    assert paths_in("cp932", names) == {in_cp437("cp932", name) for name in names}


@pytest.mark.parametrize(
    ("encoding", "students"),
    [
        ("utf-8", ["能登", "José"]),
        ("cp437", ["Müller", "Björn"]),
        ("cp437", ["José", "Zoë Müller"]),
        ("cp932", ["田中", "佐藤"]),
        ("gbk", ["张三", "李四"]),
        ("big5", ["陳大文", "黃美玲"]),
    ],
)
def test_backslashes_separate_where_no_code_page_reads_them_otherwise(encoding, students):
    shown = students if encoding == "utf-8" else in_cp437(encoding, *students)
    assert paths_in(encoding, [f"{student}\\Dice.py" for student in students]) == {(one, "Dice.py") for one in shown}


@pytest.mark.parametrize("encoding", CLASSES)
@pytest.mark.parametrize("path", ["{}\\Dice.py", "class\\{}\\Dice.py", "class\\{}.py", "{0}\\{0}.py", "{}\\1.py"])
def test_backslashes_never_give_the_wrong_folders(encoding, path):
    for count in (1, 2, 3):
        for students in combinations(CLASSES[encoding], count):
            names = [path.format(student) for student in students]
            with suppress(UnclearNames):
                assert paths_in(encoding, names) == {in_cp437(encoding, *name.split("\\")) for name in names}


@pytest.mark.parametrize(("encoding", "student"), [("cp932", "能登"), ("big5", "許功蓋"), ("cp437", "José")])
def test_a_backslash_with_two_readings_stops_the_run_and_costs_no_marks(tmp_path, encoding, student):
    unclear = zip_of_raw_names({f"{student}\\Dice.py".encode(encoding): RIGHT})
    write(tmp_path, {"all.zip": unclear, "class/ann.zip": unclear, "class/bob.py": ""})
    with pytest.raises(JudgeError, match="all.zip: it has names that are not in UTF-8.*use that folder"):
        entries_at(tmp_path / "all.zip")
    with pytest.raises(JudgeError, match="ann.zip has names that are not in UTF-8"):
        Upload(entries_at(tmp_path / "class"))


def test_visual_studios_file_in_japan_is_judged(judge):
    assert judge("hw.zip", zip_of_raw_names({"ソース.py".encode("cp932"): RIGHT}))


@pytest.mark.parametrize(("encoding", "helper"), [("cp932", "表示"), ("gbk", "规则"), ("cp850", "pontuação")])
def test_a_helper_has_the_name_by_which_it_is_imported(judge, encoding, helper):
    files = {b"hw/Dice.py": f"import {helper}\n{RIGHT}", f"hw/{helper}.py".encode(encoding): ""}
    assert judge("hw.zip", zip_of_raw_names(files))


@pytest.mark.parametrize(("named_after", "path"), [(b"???/Dice.py", "Łoś/Dice.py"), (b"older name", "???/Dice.py")])
def test_a_unicode_path_counts_unless_the_name_was_changed_since(named_after, path):
    field = struct.pack("<BI", 1, zlib.crc32(named_after)) + "Łoś/Dice.py".encode()
    extra = struct.pack("<HHB", 0x5455, 1, 0) + struct.pack("<HH", 0x7075, len(field)) + field
    assert [entry.path for entry in zip_entries(zip_of_raw_names({b"???/Dice.py": ""}, extra))] == [path]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.zip", tarred({"Dice.py": RIGHT})),
        ("a.tar.gz", zipped({"Dice.py": RIGHT})),
        ("a.tar (1).gz", tarred({"Dice.py": RIGHT}, "w")),
    ],
    ids=["tar.gz as zip", "zip as tar.gz", "inflated by a browser"],
)
def test_an_archive_is_opened_as_what_it_is(tmp_path, name, data):
    (source,) = Upload(entries_at(write(tmp_path, {name: data}))).sources
    assert (source.name, source.data) == (f"{name}/Dice.py", RIGHT.encode())


def test_a_renamed_rar_is_named_as_one(tmp_path):
    upload = Upload(entries_at(write(tmp_path, {"a.zip": b"Rar!\x1a\x07\0"})))
    assert upload.unreadable == ["a.zip is a RAR archive, which is not read; make an ordinary zip"]


@pytest.mark.parametrize(("encoding", "named"), [("gbk", ["王伟".encode("gbk").decode("cp437")]), ("utf-8", [])])
def test_a_student_whose_name_may_be_garbled_is_graded_and_pointed_out(encoding, named):
    data = zip_of_raw_names({f"{name}/Dice.py".encode(encoding): RIGHT for name in ("王伟", "ann")})
    download = download_of(zip_entries(data), Target("Dice", "getScores"))
    assert len(download.hand_ins) == 2
    assert [name for _, names in map(astuple, download.notices) for name in names] == named
