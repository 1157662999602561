"""The parsers that read what others wrote."""

import random

import pytest
import yaml
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from dice_judge.decoding import file_text
from dice_judge.execution.adapters.adapter import returned
from dice_judge.execution.languages import languages
from dice_judge.execution.reading.source import prepare
from dice_judge.execution.running import replies
from dice_judge.judging.verdict import decide
from dice_judge.model import JudgeError
from dice_judge.problem import yaml_nodes
from dice_judge.problem.base import Case
from dice_judge.problem.signatures import wire
from dice_judge.problem.signatures.effects import Effect
from dice_judge.problem.signatures.signature import Target
from dice_judge.problem.types import TYPES
from dice_judge.text import printable
from dice_judge.uploads.archives import Unreadable, zip_entries
from support import RIGHT, checker_for, solution, when, zipped


def made_of(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=14).map(pieces[0][:0].join)


NUMBERS = made_of(
    b"0 ", b"1 ", b"2 ", b"-1 ", b"255 ", b"55296 ", b"9" * 19 + b" ", b"9" * 30, b"-", b"_", b"\xff", b" "
)


@settings(max_examples=1500)
@given(st.sampled_from(b"=?ESXMDCKT!"), NUMBERS | st.binary(), st.sampled_from(list(TYPES)))
@example(ord("="), b"1 ", "boolean")
@example(ord("="), b"2", "boolean")
def test_no_reply_crashes_the_reader_or_passes_without_the_answer(kind, payload, returns):
    scalar = {"int": 77, "long": 77, "double": 1.0, "char": "M", "String": "M", "boolean": True}[returns.rstrip("[]")]
    checker = checker_for(returns)
    answer = checker.signature.encode_answer(Effect([scalar] if returns.endswith("[]") else scalar))
    outcome = decide(replies.parse(b"tag %c %s\n" % (kind, payload), b"tag "), Case(b"", answer), checker)
    if outcome.passed:
        assert (kind, list(map(int, payload.split()))) == (ord("="), list(map(int, answer.split())))
    else:
        assert outcome.verdict in ("WA", "RE", "MLE")
    returned(outcome.reply, checker.signature)
    assert all(place.line > 0 for place in replies.fault_of(outcome.reply.payload).places)


@given(st.binary(min_size=9, max_size=9), st.sampled_from(b"=?ESXMDCKT"), NUMBERS)
def test_a_line_under_another_tag_is_no_reply(other_tag, kind, payload):
    """The line is well formed in all else, so that only the tag can give it away."""
    assume(other_tag != b"0123abcd1")
    rest = b"%c %s\n" % (kind, payload)
    assert replies.parse(b"0123abcd1 " + rest, b"0123abcd1 ").kind is not replies.Kind.PROTOCOL
    assert replies.parse(other_tag + b" " + rest, b"0123abcd1 ").kind is replies.Kind.PROTOCOL


FORGE = "os.write(4, next(f.f_locals['tag'] for f in frames() if 'tag' in f.f_locals) + {!r})"
FRAMES = "import os, sys\ndef frames():\n    f = sys._getframe()\n    while f := f.f_back: yield f"


@pytest.mark.parametrize(
    "statement",
    [
        *(f"os.write(4, {junk!r})" for junk in (b"x", b"\n", b"ready\n", b"\xff\0\n", b"0 = 3 0 0 0\n")),
        "os.write(4, b'\\n' * 50_000)",
        "[os.write(4, b'x' * 2**16) for _ in range(400)]",
        "os.close(4)",
        *(
            FORGE.format(reply)
            for reply in (b" K\n", b" C class\n", b" T 1\n", b" D x\n", b" E -1,99999 \xff\n", b" = 9\n")
        ),
    ],
)
@pytest.mark.usefixtures("briefly")
@pytest.mark.sampled
def test_whatever_a_submission_writes_to_the_channel_goes_against_it(judge, tiny, statement):
    source = solution("python", when("python", statement), top=FRAMES)
    assert judge("python", source, problem=tiny).verdict in ("RE", "OLE")


@pytest.mark.parametrize("reply", [b" K\n", b" = 0\n", b" C\n", b" C x y\n", b" C load 99999 \xff\n", b" ? \n"])
@pytest.mark.usefixtures("briefly")
def test_a_reply_forged_while_loading(judge, tiny, reply):
    assert judge("python", f"{FRAMES}\n{FORGE.format(reply)}\n{RIGHT}", problem=tiny).verdict in ("RE", "CE")


@settings(max_examples=500)
@given(NUMBERS, st.sampled_from(list(TYPES.values())), st.integers(0, 999))
@example(b"1 255", TYPES["String"], 0)
def test_the_wire_format_reads_back_what_it_wrote_and_refuses_or_reads_back_the_rest(data, type_, seed):
    rng = random.Random(seed)
    values = [type_.generate(rng, rng.random() / 10)]
    assert list(wire.decode([type_], wire.encode([type_], values))) == values
    try:
        values = wire.decode([type_], data)
    except ValueError:
        return
    assert repr(wire.decode([type_], wire.encode([type_], values))) == repr(values)


@pytest.mark.parametrize(("name", "data"), [("String", b"2 65"), ("int[]", b"2 1"), ("int", b"1 2"), ("int", b"x")])
def test_the_wire_format_refuses(name, data):
    with pytest.raises(ValueError):
        wire.decode([TYPES[name]], data)


YAML_PIECES = ["a: ", "- ", "[", "]", "{", "}", ",", "&x ", "*x ", "<<: ", "? ", "\n", "  ", "'", '"\\ud800"', "---\n", "!t ", "1"]  # fmt: skip
WORDS = st.text("ab1é :#'-[", min_size=1, max_size=5)
DOCUMENTS = st.recursive(WORDS, lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner), max_leaves=8)


def content_of(node):
    if isinstance(node.content, dict):
        return {key: content_of(child) for key, child in node.content.items()}
    return list(map(content_of, node.content)) if isinstance(node.content, list) else node.content


@settings(max_examples=700)
@given(st.binary() | made_of(*map(str.encode, YAML_PIECES)) | DOCUMENTS)
def test_yaml_is_read_or_refused(drawn):
    """Bytes may be refused. A document that PyYAML wrote must be read back."""
    is_junk = isinstance(drawn, bytes)
    data = drawn if is_junk else yaml.safe_dump(drawn, allow_unicode=True).encode()
    try:
        node = yaml_nodes.parse("f", data)
    except JudgeError as error:
        assert is_junk and str(error).startswith("f:")
        return
    assert node.line >= 1
    assert is_junk or content_of(node) == drawn


@settings(max_examples=500)
@given(
    made_of(
        "// BEGIN CUT HERE",
        "# CUT end",
        "// END CUT HERE",
        "/*",
        "*/",
        '"',
        "'",
        '"""',
        "`",
        "\\",
        "\n",
        'R"(',
        "@",
        "=/",
        "class Dice ",
    ),
    st.sampled_from(list(languages().values())),
)
def test_preparing_a_source_keeps_every_line_in_place(text, language):
    source = prepare(text, language.syntax, Target("Dice", "getScores"))
    lengths = [list(map(len, version.split("\n"))) for version in (text, source.text, source.code)]
    assert lengths[0] == lengths[1] == lengths[2]


@given(st.binary() | made_of(b"# coding: ", b"hex", b"utf-7", b"unicode_escape", b"\n", b"\xff", b"\\ud800", b"+2AA-"))
def test_any_bytes_become_text_that_can_be_shown(data):
    assert printable(file_text(data).encode().decode()).isprintable()


ARCHIVE = zipped({"a/Dice.py": RIGHT, "é": ""})
# The first file's header and its record in the directory each hold its time of change, which no reader needs.
HARMLESS = {*range(10, 14), *range(ARCHIVE.index(b"PK\1\2") + 12, ARCHIVE.index(b"PK\1\2") + 16)}


def damage_at(places):
    return st.lists(st.tuples(st.sampled_from(sorted(places)), st.integers(0, 255)), min_size=1, max_size=4)


@settings(max_examples=700)
@given(damage_at(range(len(ARCHIVE))) | damage_at(HARMLESS))
def test_a_damaged_zip_is_refused_or_read_intact(damage):
    data = bytearray(ARCHIVE)
    for index, byte in damage:
        data[index] = byte
    is_harmless = all(index in HARMLESS for index, _ in damage)
    try:
        contents = {entry.path: entry.read(2**20) for entry in zip_entries(bytes(data)) if entry.is_file}
    except Unreadable:
        assert not is_harmless
        return
    assert set(contents.values()) <= {RIGHT.encode(), b""}
    if is_harmless:
        assert contents == {"a/Dice.py": RIGHT.encode(), "é": b""}
