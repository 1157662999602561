"""A file gives the same text however it was saved."""

import codecs
import re

import pytest

from dice_judge.decoding import CHUNK_BYTES, SAVE_AS_UTF_8, SAVE_IT, file_text
from dice_judge.model import JudgeError, NoteKind
from dice_judge.problem import yaml_nodes
from support import RIGHT, problem_in, quick_cli, write

TEXT = f"# Müller’s café…\n{RIGHT}# voilà"


@pytest.mark.parametrize("ending", ["", "\x1a", "\0" * 200], ids=["plain", "Ctrl-Z", "padded"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_encoding(encoding, ending):
    assert file_text((TEXT + ending).encode(encoding)) == TEXT


@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\r\r\n"])
def test_each_line_end(line_end):
    assert file_text(TEXT.replace("\n", line_end).encode()) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_mark_that_an_earlier_editor_left(encoding):
    assert file_text(codecs.BOM_UTF8 + TEXT.encode(encoding)) == TEXT


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8"])
def test_a_coding_line_counts_unless_the_file_is_utf_8(encoding):
    text = f"# -*- coding: cp1251 -*-\nname = 'Игрок'\n{RIGHT}"
    assert file_text(text.encode(encoding)) == text


def test_a_coding_line_counts_below_a_comment_in_its_code_page():
    text = "# Автор\n# coding: cp1251\nname = 'Игрок'"
    assert file_text(text.encode("cp1251")) == text


@pytest.mark.parametrize("encoding", ["gbk", "shift_jis", "euc-kr"])
def test_a_comment_in_another_code_page_spoils_only_itself(encoding):
    assert file_text(f"# 表示 日本\n{RIGHT}".encode(encoding)).partition("\n")[2] == RIGHT


@pytest.mark.parametrize("tail", [b"\x1a", b"x"])
def test_utf_16_with_half_a_character_at_its_end(tail):
    assert file_text(TEXT.encode("utf-16") + tail)[: len(TEXT)] == TEXT


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_a_form_that_is_not_read_is_named(judge, encoding):
    assert SAVE_AS_UTF_8 in judge("python", TEXT.encode(encoding)).message
    with pytest.raises(JudgeError, match=re.escape(SAVE_AS_UTF_8)):
        yaml_nodes.parse("f", "cases: []\n".encode(encoding))


GREETS = '// {}\n#include <stdio.h>\nint main() {{ puts("你好"); }}'


@pytest.fixture
def greeting(tmp_path):
    return write(tmp_path / "t", {"1.in": "", "1.out": "你好\n"})


def test_a_stray_byte_in_a_comment_spoils_no_literal(judge_files, greeting):
    assert judge_files({"a.c": GREETS.format("?").encode().replace(b"?", b"\xe9")}, problem=greeting)


@pytest.mark.usefixtures("briefly")
def test_a_source_whose_literals_may_be_misread_is_named_when_it_fails(judge_files, greeting):
    report = judge_files({"a.py": "print('你好')".encode("gbk")}, problem=greeting)
    assert (report.verdict, report.notes_of(NoteKind.NOT_UTF_8)) == ("WA", [f"a.py: {SAVE_IT}."])
    assert judge_files({"a.py": "# coding: gbk\nprint('你好')".encode("gbk")}, problem=greeting)
    assert judge_files({"a.py": "# 你好\nprint(1)".encode("gbk")}, problem=greeting).notes == []


@pytest.mark.parametrize("before", [0, 2 * CHUNK_BYTES], ids=["short", "long"])
@pytest.mark.parametrize("name", ["1.in", "1.out"])
def test_nobody_fails_a_test_file_that_is_not_utf_8(judge, tmp_path, name, before):
    text = " " * before + "你好\n"
    folder = write(tmp_path / "t", {"1.in": text, "1.out": text, name: text.encode("gbk")})
    report = judge("a.py", "print(input())", problem=folder)
    assert (report.verdict, report.message) == ("JE", f"{folder / name}: {SAVE_IT}")
    checked = quick_cli("check", "--problem", folder)
    assert (checked.returncode, report.message in checked.stdout) == (2, True)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_test_file_that_is_read_rightly_still_passes(judge, tmp_path, encoding):
    folder = write(tmp_path / "t", {"1.in": "é\n".encode(encoding), "1.out": "É\n".encode(encoding)})
    assert judge("a.py", "print(input().upper())", problem=folder)


def test_a_reference_that_may_be_misread_is_named(judge, tmp_path):
    source = "def f(n): return '你好'"
    spec = "params: [{name: n, type: int}]\nreturns: String\ngenerated: 5"
    problem = problem_in(tmp_path / "p", spec, source.encode("gbk"), {"a": [{"args": {"n": 1}}]})
    assert f"The problem's solution/f.py: {SAVE_IT}." in judge("f.py", source, problem=problem).notes
    assert f"solution/f.py: {SAVE_IT}" in quick_cli("check", "--problem", problem).stdout


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_nobody_fails_a_test_file_in_a_form_that_is_not_read(judge, tmp_path, encoding):
    folder = write(tmp_path / "t", {"1.in": "1\n", "1.out": "1\n".encode(encoding)})
    assert judge("a.py", "print(1)", problem=folder).message == f"{folder / '1.out'}: {SAVE_IT}"
