"""A file gives the same text however it was saved."""

import codecs
import re

import pytest

from dice_judge.decoding import SAVE_AS_UTF_8, file_text
from dice_judge.model import JudgeError
from dice_judge.problem import yaml_nodes
from support import RIGHT

pytestmark = pytest.mark.core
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
