"""Splits a statement's text into its signature, limits, constraints and examples."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...model import JudgeError
from ...text import clip
from ..types import BOOLEAN, DOUBLE, INT, LONG, Array, ValueType
from ..types.names import SCALARS
from .examples import Example, example_in, numbered_examples
from .pasted import CLASS_LINE, SIGNATURE_LABEL

_MOST_CHARACTERS = 200_000
_DECLARATION = r"\s*(?P<head>[\w<>\[\]\s]{1,120})\((?P<params>[\w<>\[\]\s,&]{0,600})\)"
# The site spells each type in the reader's language. These spellings are in small letters, and have no spaces.
_SPELLINGS: dict[str, ValueType] = {scalar.name.lower(): scalar for scalar in SCALARS}
_SPELLINGS |= {"longlong": LONG, "longinteger": LONG, "integer": INT, "float": DOUBLE, "bool": BOOLEAN}
_HEADING = r"(?im)^[ #*]*{0}(?: ?\([^()\n]*\))?[ :*]*$|(?-i:\b(?:{0}|{1})):?(?=\s{{0,40}}(?:-|0\)))"
_LIMITS = {"seconds": r"Time limit ?\(s\) ?:", "megabytes": r"Memory limit ?\(MB\) ?:"}
_PROMISE = r"(?i)\b(assume|guaranteed?)\b"
_BULLET = r"[-*\u2022]"
_LEADS_TO_CONSTRAINTS = r"(?i)method is public|\b(ensures?|valid|constraints)\b"


class Statement(NamedTuple):
    name: str
    function: str
    params: dict[str, ValueType]
    returns: ValueType
    limits: dict[str, float]
    prose: str  # The story and the notes, on one line.
    constraints: list[str]
    examples: list[Example]
    unread_examples: list[str]


def read_statement(file: str, text: str) -> Statement:
    """Raises JudgeError if the text lacks a signature or an example."""
    if len(text) > _MOST_CHARACTERS:
        raise JudgeError(f"{file}: the statement is longer than the limit of {_MOST_CHARACTERS:,} characters")
    name = re.findall(CLASS_LINE, text)
    declaration = re.search(SIGNATURE_LABEL + _DECLARATION, text)
    if not name or not declaration:
        raise JudgeError(f"{file}: the statement needs `Class:`, `Method:` and `Method signature: int f(int n)`")
    if len(set(name)) > 1:
        raise JudgeError(f"{file}: it has the statements of both {name[0]} and {name[-1]}; keep one")
    function, params, returns = _signature(file, declaration, text)
    types = [*params.values(), returns]

    story = text[: declaration.start()]
    rest, shown = _split_at("Examples", text[declaration.end() :])
    notes, listed = _split_at("Constraints?", rest)
    if not listed:
        shown, listed = _split_at("Constraints?", shown)
    shown, _ = _split_at("Definition", shown)  # The site adds one below a statement of the older form.
    unread = []
    if "Returns:" in shown:
        examples = numbered_examples(file, shown, types)
    else:
        readings = {one: example_in(one, list(params), types) for one in _paragraphs(shown)}
        examples = [example for example in readings.values() if example]
        unread = [one for one, example in readings.items() if not example and re.search(r'[\d"]', one)]
    if not examples:
        raise JudgeError(f"{file}: no example can be read; under `Examples`, write `0)`, the arguments and `Returns:`")

    constraints = _items(listed) if listed else list(_older_constraints(story, notes, list(params)))
    stated = {key: re.search(rf"{label}\s*(\d{{1,9}}(\.\d+)?)", notes) for key, label in _LIMITS.items()}
    limits = {key: float(found[1]) for key, found in stated.items() if found}
    prose = " ".join(f"{story} {notes}".split())
    return Statement(name[0], function, params, returns, limits, prose, constraints, examples, unread)


def _signature(file: str, declaration: re.Match[str], text: str) -> tuple[str, dict[str, ValueType], ValueType]:
    returns, function = _type_and_name(declaration["head"])
    params = [_type_and_name(param) for param in declaration["params"].split(",")]
    if returns == "def":  # Python's signature has no types, so those of the lines above it count.
        above = re.search(r"(?s)Parameters ?:(.{0,600}?)Returns ?:(.{0,60}?)Method", text)
        spelt, returns = (above[1].split(","), above[2]) if above else ([], "")
        params = list(zip(spelt, [name for _, name in params[1:]], strict=False))
    types = {name: _type_spelt(file, spelling) for spelling, name in params if name}
    if not types or len(types) < len(params):
        raise JudgeError(f"{file}: the method needs at least one parameter, and a name of its own for each")
    for name in [function, *types]:
        if not (name.isascii() and name.isidentifier()):
            raise JudgeError(f"{file}: the signature has `{name}` in place of a name")
    return function, types, _type_spelt(file, returns)


def _type_and_name(declared: str) -> tuple[str, str]:
    words = re.sub(r"\b(public|static|const)\b|&", " ", declared)
    *spelling, name = re.findall(r"\w+|\S", words) or [""]
    return " ".join(spelling), name


def _type_spelt(file: str, spelling: str) -> ValueType:
    plain = "".join(spelling.lower().split()).replace("string(char)", "char ").strip()
    array = re.fullmatch(r"(\w+)\[\]|vector<(\w+)>|tuple\((\w+)\)", plain)
    scalar = _SPELLINGS.get("".join(array.groups("")) if array else plain)
    if scalar is None:
        raise JudgeError(f"{file}: the signature has `{clip(spelling.strip(), 40)}`, which is no type of TopCoder's")
    return Array(scalar) if array else scalar


def _split_at(heading: str, text: str) -> tuple[str, str]:
    """The text before the heading, and the text after it."""
    found = re.search(_HEADING.format(heading, heading.upper()), text)
    return (text[: found.start()], text[found.end() :]) if found else (text, "")


def _items(section: str) -> list[str]:
    """The items of a list whose lines may be wrapped, or run together."""
    section = "\n".join(" ".join(line.split()) for line in section.split("\n") if line.strip())
    if re.match(_BULLET, section):
        # A wrapped line may start with a minus sign, as in "-100 and 100" or "- 1, inclusive".
        start = rf"(?:^|(?<=\.)\s?|\n(?!. ?[\d(]|. ?\w+,? inclusive)){re.escape(section[0])}"
    else:
        start = r"(?<=\.)\n"
    return [" ".join(item.split()) for item in re.split(start, section) if item.strip()]


def _paragraphs(text: str) -> list[str]:
    """A paragraph starts after a blank line, with a bullet, or with a capital after a line that had room for more."""
    lines = [line.strip() for line in text.split("\n")]
    width = max(map(len, lines))
    paragraphs: list[list[str]] = []
    for previous, line in zip(["", *lines], lines, strict=False):
        had_room = len(previous) + len(line.partition(" ")[0]) < 0.9 * width
        if not previous or re.match(rf"{_BULLET}(?!\d)", line) or (line[:1].isupper() and had_room):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return [" ".join(" ".join(paragraph).split()) for paragraph in paragraphs if any(paragraph)]


def _older_constraints(story: str, rest: str, names: Sequence[str]) -> Iterator[str]:
    """No heading marks them. The list after the signature counts, as does a promise, or a parameter's name."""
    is_in_list = False
    for paragraph in [*_paragraphs(story), "method is public", *_paragraphs(rest)]:
        bullet = re.match(rf"{_BULLET} ?", paragraph)
        names_a_parameter = not set(names).isdisjoint(re.findall(r"\w+", paragraph))
        if (bullet and is_in_list) or names_a_parameter or re.search(_PROMISE, paragraph):
            yield paragraph[bullet.end() if bullet else 0 :]
        if not bullet:
            is_in_list = bool(re.search(_LEADS_TO_CONSTRAINTS, paragraph))
