"""The comparison of an output with an answer, which never holds either whole."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dice_judge.decoding import CHUNK_BYTES, file_chunks
from dice_judge.problem.on_files.tokens import Spacing, TokenRule, first_difference
from dice_judge.problem.types import DOUBLE

TEXTS = st.text("ab1 \n\t", max_size=12).map(str.encode)
KATTIS = TokenRule(ignores_case=True, absolute=1e-3, has_kattis_tolerance=True)
TOLERANT = TokenRule(absolute=1e-6, relative=1e-6)


def cut(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]


@given(TEXTS, TEXTS, st.integers(1, 5), st.integers(1, 5))
def test_where_the_chunks_end_changes_neither_the_verdict_nor_the_place(answer, output, one, other):
    for printed in (output, answer + output, answer.replace(b" ", b"\n")):
        whole = first_difference([answer], [printed], TokenRule())
        chunked = first_difference(cut(answer, one), cut(printed, other), TokenRule())
        assert (whole is None, chunked is None) == (answer.split() == printed.split(),) * 2
        if whole and whole.startswith("Line"):
            assert chunked.split("\n")[0] == whole.split("\n")[0]
        exact = first_difference(cut(answer, one), cut(printed, other), TokenRule(spacing=Spacing.EXACT))
        assert (exact is None) == (answer == printed)


@pytest.mark.parametrize(
    ("rule", "answer", "right", "wrong"),
    [
        (TokenRule(), "1", "1", "1.0 01 +1"),
        (TokenRule(), "Yes", "Yes", "YES yes"),
        (TOLERANT, "0.5", "0.5000009 5e-1 +.5 0.4999991", "0.500002 nan inf 0.5x 0_5 0x0.8 1e999"),
        (TOLERANT, "1000000007", "1000000007.5 +1000000007", "1000000008"),
        (TOLERANT, "2e9", "2000001000", "2000003000"),
        (TOLERANT, "nan", "nan", "0 NaN"),
        (TOLERANT, "1e999", "1e999", "1 2e999"),
        (KATTIS, "Yes", "YES yes", "Ye"),
        (KATTIS, "1000", "1000.001", "1000.002"),
        (TokenRule(relative=1e-3, has_kattis_tolerance=True), "10000", "10001", "10011"),
    ],
)
def test_a_word_matches_by_the_rule(rule, answer, right, wrong):
    words = f"{right} {wrong}".split()
    assert [
        word for word in words if first_difference([answer.encode()], [word.encode()], rule) is None
    ] == right.split()


@pytest.mark.parametrize(
    ("answer", "output", "said"),
    [
        ("3\n", "4\n", "Line 1, word 1 of the output is `4`, where `3` is expected."),
        ("3\n", "3 0\n", "Line 1, word 2 of the output is `0`, where its end is expected."),
        ("3 4\n", "3\n\n", "The output ends in line 1, but `4` is expected next."),
        ("3\n", " \n", ""),
        ("No\n", "NO\n", "Line 1, word 1 of the output is `NO`, where `No` is expected. Capitals count."),
        (
            "1\n2 3 4\n5\n",
            "1\n\n2 9 4\n5\n",
            "Line 3, word 2 of the output is `9`, where `3` is expected.\n  expected, line 2: 2 3 4\n  printed, line 3:  2 9 4",
        ),
    ],
)
def test_the_first_difference_is_shown_with_its_lines(answer, output, said):
    assert first_difference([answer.encode()], [output.encode()], TokenRule()) == said


@pytest.mark.parametrize("length", [4 * CHUNK_BYTES - 1, 4 * CHUNK_BYTES, 4 * CHUNK_BYTES + 1, 9 * CHUNK_BYTES])
def test_a_word_may_be_longer_than_any_block(length):
    word = b"a" * length

    def difference(output):
        return first_difference(cut(word + b" b", CHUNK_BYTES), cut(output, CHUNK_BYTES - 7), TokenRule())

    assert difference(b"\n\n" + word + b"\nb\n") is None
    assert difference(word + b" c").startswith("Line 1, word 2 of the output is `c`")
    for wrong in (word + b"b", word[1:] + b" b", word + b"a b", word[:-1] + b" a b"):
        assert difference(wrong).startswith("Line 1, word 1 ")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("start", ["", "x", "xx"])
def test_a_long_file_is_read_as_it_was_saved(tmp_path, encoding, start):
    text = start + "éé\n" * (CHUNK_BYTES // 2)
    (tmp_path / "a").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert b"".join(file_chunks(bytes(tmp_path / "a"))).decode() == text


@given(TEXTS, TEXTS, st.integers(1, 5), st.integers(1, 5))
def test_by_lines_only_trailing_white_space_is_ignored(answer, printed, one, other):
    def lines(text):
        return [line.rstrip() for line in text.rstrip().split(b"\n")]

    for given_text in (printed, answer.replace(b"\n", b" \t\n") + b"\n "):
        difference = first_difference(cut(answer, one), cut(given_text, other), TokenRule(spacing=Spacing.LINES))
        assert (difference is None) == (lines(answer) == lines(given_text))


@pytest.mark.parametrize("tolerance", ["0.01", "1e-6", "1e-9"])
def test_an_error_of_just_the_tolerance_passes_and_no_more(tolerance):
    rule = TokenRule(absolute=float(tolerance), relative=float(tolerance))
    for expected in (Decimal(hundredths * scale) / 100 for hundredths in range(-100, 100) for scale in (1, 7001)):
        allowed = Decimal(tolerance) * max(1, abs(expected))
        for share, passes in (("1", True), ("-1", True), ("1.0001", False)):
            actual = expected + allowed * Decimal(share)
            assert rule.matches(f"{expected:.2f}".encode(), f"{actual:f}".encode()) == passes
            assert DOUBLE.matches(float(expected), float(actual), float(tolerance)) == passes


def test_a_kattis_package_keeps_its_own_rounding():
    assert not TokenRule(absolute=0.01, has_kattis_tolerance=True).matches(b"0.03", b"0.04")
