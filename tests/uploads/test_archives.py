"""Archives, and the names of the files in them."""

import struct
import zipfile
import zlib
from io import BytesIO

import pytest

from dice_judge.uploads.zips import zip_entries
from support import RIGHT, zipped

pytestmark = pytest.mark.core


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_in_a_zip_that_does_not_declare_their_encoding(encoding):
    name = "Zoë Müller/Dice.py"
    stand_in = "x" * len(name.encode(encoding))
    data = zipped({stand_in: RIGHT, "表/Dice.py": RIGHT}).replace(stand_in.encode(), name.encode(encoding))
    assert [entry.path for entry in zip_entries(data)] == [name, "表/Dice.py"]


def zip_of_raw_names(names, extra=b""):
    """zipfile declares every name that is not ASCII as UTF-8, so the bytes are put in afterwards."""
    stand_ins = {name: str(number).ljust(len(name), "x") for number, name in enumerate(names)}
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for stand_in in stand_ins.values():
            member = zipfile.ZipInfo(stand_in)
            member.extra = extra
            archive.writestr(member, "")
    data = buffer.getvalue()
    for name, stand_in in stand_ins.items():
        data = data.replace(stand_in.encode(), name)
    return data


@pytest.mark.parametrize("separator", ["/", "\\"])
@pytest.mark.parametrize(("encoding", "names"), [("cp932", ["能登", "能美"]), ("big5", ["許功蓋", "陳大文"])])
def test_a_backslash_within_a_character_is_no_separator(encoding, names, separator):
    data = zip_of_raw_names([f"{name}{separator}Dice.py".encode(encoding) for name in names])
    assert [entry.parts for entry in zip_entries(data)] == [(name, "Dice.py") for name in names]


def test_nor_is_it_one_when_the_code_page_stays_unknown():
    assert [len(entry.parts) for entry in zip_entries(zip_of_raw_names(["表.py".encode("cp932")]))] == [1]


@pytest.mark.parametrize(("named_after", "path"), [(b"???/Dice.py", "Łoś/Dice.py"), (b"older name", "???/Dice.py")])
def test_a_unicode_path_counts_unless_the_name_was_changed_since(named_after, path):
    field = struct.pack("<BI", 1, zlib.crc32(named_after)) + "Łoś/Dice.py".encode()
    extra = struct.pack("<HHB", 0x5455, 1, 0) + struct.pack("<HH", 0x7075, len(field)) + field
    assert [entry.path for entry in zip_entries(zip_of_raw_names([b"???/Dice.py"], extra))] == [path]
