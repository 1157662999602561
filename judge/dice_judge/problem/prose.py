"""Reads what a statement says of its parameters in the usual words, such as "from 1 to 3999" or "non-empty"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .signatures.signature import DOCTEST
from .types import Number, Optional, Text, ValueType
from .types.lengths import MAX_LENGTH

RANGE = "range"
LENGTH = "length"
ITEM_LENGTH = "item_length"

_MOST_CHARACTERS = 20_000
NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELLINGS = {
    "≤": "<=",
    "≥": ">=",
    "\u2212": "-",
    "\u2013": "-",
    r"(?<=\d)\^(?=\d)": "**",
    r"(?<=\d)[,_](?=\d{3}\b)": "",
}
# Each of these starts a part of a docstring that is about something else than the inputs.
_OTHER_SECTION = r"(?i):?(returns?|rtype|yields?|raises?)\b[ \w]{0,20}:|(returns|yields|raises)$"
_SECTION = r"(?i)(args|arguments|parameters|params|notes?|examples?|constraints|preconditions?):?$"
# A clause with one of these words tells what happens for an input, and so does not rule that input out.
_CONDITION = r"(?i)\b(?:if|when|whenever|whether)\b"
_ALTERNATIVE = r"(?i)\b(unless|otherwise|else|raises?|raising|except)\b"
_PROMISE = r"(?i)\b(assum\w+|guaranteed?|preconditions?|always|will never)\b"
_OF_THE_RESULT = (
    r"(?i)\b(returns?|gives?|yields?|result|answer|output)\b(?!.*\b(of|for|in|given|from|where)( \S+){0,3} $)"
)
_NEGATED = r"(?i)(\bnon-? ?|(\b(not|never|no|neither|nor|cannot|without)|n't)( \w+){0,2} )$"
_UNITS = r"(?i) ?(\w+ )?(elements?|items?|characters?|chars|letters?|entries|entry|rows?|long)\b"
_LETTERS = r"(?i) ?(\w+ )?(characters?|chars|letters?)\b"
_HOLDS = r"(?i)\b(has|have|holds?|contains?|with|length( of \w+)?( is| will be)?)( \w+)? ?$"
_EACH = r"(?i)\b(each|every|all)( of the)? \w+ (of|in) $"


class _Phrase(NamedTuple):
    pattern: str  # LOW and HIGH each stand for a number, a parameter or a length.
    leaves_ends_out: bool = False
    low: str | None = None  # The words themselves stand for this end.


_IS = r"(?:(?<=\bis )|(?<=\bbe )|(?<=\bare )|(?<=integer ))"
_NOT = r"\b(?:non-?|not |never |cannot be |never be |not be )"
_PHRASES = (
    _Phrase(r"\bbetween LOW and HIGH"),
    _Phrase(r"(?:\bfrom |\bin the range (?:of )?)?LOW ?(?:(?:up )?to|through|\.\.) ?HIGH"),
    _Phrase(r"(?:(?<=\()|(?<=range )|(?<=from )|(?<=, ))(?P<low>\d+)-(?P<high>\d+)(?![-\w])"),
    _Phrase(r"(?<=in )(?:the range )?\[LOW, ?HIGH\]"),
    _Phrase(r"\b(?:at least|no (?:less|fewer|smaller) than|greater than or equal to) LOW"),
    _Phrase(r"\b(?:at most|no (?:more|greater|larger|longer) than|less than or equal to) HIGH"),
    _Phrase(r"(?<!\d )(?<!add )(?<!adds )\bup to HIGH"),
    _Phrase(r"LOW or (?:more|greater|above|higher|larger)\b"),
    _Phrase(r"HIGH or (?:less|fewer|below|lower|smaller)\b"),
    _Phrase(rf"{_IS}(?:greater than|larger than|above) LOW", leaves_ends_out=True),
    _Phrase(rf"{_IS}(?:less than|smaller than|below) HIGH", leaves_ends_out=True),
    _Phrase(r"(?<!non-)\bpositive\b(?! (?:or|and) (?:negative|zero))(?<!or positive)", leaves_ends_out=True, low="0"),
    _Phrase(rf"{_NOT}negative\b", low="0"),
    _Phrase(rf"{_NOT}empty\b", low="1"),
)


class Clause(NamedTuple):
    text: str
    param: str  # The clause stands under this parameter's name, or under none.


class Bound(NamedTuple):
    """An end is a number, a formula of other parameters, or None if it is open."""

    param: str
    key: str
    low: Any
    high: Any
    words: str


class Prose:
    def __init__(self, text: str, types: Mapping[str, ValueType]) -> None:
        self._types = {name: _without_none(type_) for name, type_ in types.items()}
        text = re.sub(DOCTEST, "", text[:_MOST_CHARACTERS])
        self.text = " ".join(text.split())
        self.clauses = list(_clauses(text, list(types)))

    def says(self, param: str, pattern: str, of_numbers: bool = False, name_for: str = "") -> bool:
        """Whether it has these words of the parameter, and neither denies them nor means the result.

        `name_for` is a part of the pattern that the parameter's name may stand for.
        """
        if name_for:
            pattern = pattern.replace(name_for, f"({name_for}|{self._mention(param)})")
        has_length = self._types[param].has_length
        rivals = [
            name
            for name, its in self._types.items()
            if (_has_numbers(its) if of_numbers else its.has_length == has_length)
        ]
        for clause in self.clauses:
            for match in re.finditer(pattern, clause.text, re.IGNORECASE):
                before = clause.text[: match.start()]
                named = self._named_in(match[0]) or self._following(clause, match) or self._last_named_in(before)
                subjects = [name for name in named or [clause.param] if name in rivals] or [clause.param or param]
                is_result = re.search(r"(?i)\b(returns?|gives?|yields?|get|result is|answer is)( an?| the)? $", before)
                if param in subjects and not is_result and not re.search(_NEGATED, before):
                    return True
        return False

    @property
    def assumptions(self) -> list[str]:
        """The clauses that promise something of every input."""
        return [clause.text for clause in self.clauses if re.search(_PROMISE, clause.text)]

    def promises(self, param: str, pattern: str) -> bool:
        """As `says`, in a clause that holds for every input."""
        sized = [name for name, type_ in self._types.items() if type_.has_length]
        collections = [name for name in sized if not isinstance(self._types[name], Text)] or sized
        for clause in self._unconditional():
            for match in re.finditer(pattern, clause.text, re.IGNORECASE):
                is_denied = re.search(_NEGATED, clause.text[: match.start()])
                if not is_denied and param in self._subjects(clause, match, collections):
                    return True
        return False

    def bounds(self) -> Iterator[Bound]:
        for clause in self._unconditional():
            yield from self._comparisons(clause)
            yield from self._phrases(clause)

    def _unconditional(self) -> Iterator[Clause]:
        """Each as far as its first condition."""
        for clause in self.clauses:
            text = re.split(_CONDITION, clause.text)[0]
            if not re.search(_ALTERNATIVE, clause.text if text == clause.text or "unless" in clause.text else text):
                yield clause._replace(text=text)

    # Bounds in symbols

    @property
    def _term(self) -> str:
        names = "|".join(map(re.escape, self._types))
        number = r"-?\d+(?:\.\d+)?(?:\*\*\d+|e\d+)?"
        return rf"(?:(?:{number}|len\((?:{names})\)|\b(?:{names})\b(?:\[\w\])?)(?: ?[-+] ?\d+)?(?![\w(\[]))"

    def _comparisons(self, clause: Clause) -> Iterator[Bound]:
        """As in `1 <= a, b < len(items)`."""
        terms = rf"{self._term}(?:, {self._term}(?= ?[<>]))?"
        for chain in re.finditer(
            rf"(?<![-+*/%\w.])(?<![-+*/%] ){terms}(?: ?[<>]=? ?{terms})+(?! ?[*/%+])", clause.text
        ):
            parts = re.split(r" ?([<>]=?) ?", chain[0])
            for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
                lows, highs = (left, right) if "<" in sign else (right, left)
                for low in lows.split(", "):
                    for high in highs.split(", "):
                        yield from self._below(low, high, "=" not in sign, chain[0])

    def _below(self, low: str, high: str, is_strict: bool, words: str) -> Iterator[Bound]:
        """Only the later of two parameters can be bounded by the other."""
        names = list(self._types)
        subjects = [(self._subject_of(term), term) for term in (low, high)]
        known = [(subject, term) for subject, term in subjects if subject]
        if not known:
            return
        (param, key), term = max(known, key=lambda pair: names.index(pair[0][0]))
        if term == low:
            end = self._end(high, -is_strict, param, key)
            is_unbounded_length = key == LENGTH and isinstance(end, str)
            yield Bound(param, key, None, f"min({end}, {MAX_LENGTH})" if is_unbounded_length else end, words)
        else:
            yield Bound(param, key, self._end(low, is_strict, param, key), None, words)

    def _subject_of(self, term: str) -> tuple[str, str] | None:
        if length := re.fullmatch(r"len\((\w+)\)", term):
            return length[1], LENGTH
        name = term.partition("[")[0]
        return (name, RANGE) if name in self._types else None

    def _end(self, term: str, step: int, param: str, key: str) -> Any:
        """The term, moved by one where the bound leaves the term itself out. A float moves by a hundredth."""
        is_whole = key != RANGE or all(leaf.python_type is not float for leaf in self._types[param].leaf_types)
        move = step if is_whole else step / 100
        term = str(NUMBER_WORDS.index(term.lower())) if term.lower() in NUMBER_WORDS else term
        if re.fullmatch(r"-?\d+", term):
            return int(term) + move
        if re.fullmatch(r"-?\d+\.\d+", term):
            return round(float(term) + move, 9)
        return f"{term} {'+' if move > 0 else '-'} {abs(move)}" if move else term

    # Bounds in words

    def _phrases(self, clause: Clause) -> Iterator[Bound]:
        term = rf"{self._term}|\b(?:{'|'.join(NUMBER_WORDS)})\b"
        found = []
        for phrase in _PHRASES:
            pattern = phrase.pattern.replace("LOW", f"(?P<low>{term})").replace("HIGH", f"(?P<high>{term})")
            for match in re.finditer(pattern, clause.text, re.IGNORECASE):
                ends = match.groupdict()
                leaves_ends_out = phrase.leaves_ends_out or re.match(r"\W*exclusive", clause.text[match.end() :])
                steps = (1, -1) if leaves_ends_out else (0, 0)
                found += self._bounds_at(clause, match, ends.get("low", phrase.low), ends.get("high"), steps)
        # Several ranges of one parameter, as in "A for 90 to 100, B for 80 to 89", are rules and no bounds.
        closed = [(one.param, one.key) for one in found if one.low is not None and one.high is not None]
        return (one for one in found if closed.count((one.param, one.key)) < 2)

    def _bounds_at(
        self, clause: Clause, match: re.Match[str], low: str | None, high: str | None, steps: tuple[int, int]
    ) -> list[Bound]:
        before, after = clause.text[: match.start()], clause.text[match.end() :]
        is_sign = match[0].lower().endswith(("positive", "negative"))
        is_length = not is_sign and (match[0].endswith("empty") or re.match(_UNITS, after) or re.search(_HOLDS, before))
        named = self._last_named_in(before) or [clause.param] * bool(clause.param)
        if named and not is_sign and not re.match(_UNITS, after):
            # "The group has at least one person" counts, and "marks: at least one" gives a length.
            is_length = self._types[named[0]].has_length and (is_length or low in NUMBER_WORDS[1:])
        fitting = [name for name, type_ in self._types.items() if (type_.has_length if is_length else _counts(type_))]
        bounds = []
        for param in self._subjects(clause, match, fitting):
            if re.search(rf"\b{param}\b", match[0]):
                continue  # As in "the sum from 1 to n".
            is_of_each = any(re.search(_EACH, before[: name.start()]) for name in re.finditer(rf"\b{param}\b", before))
            is_of_texts = re.match(_LETTERS, after) and not re.search(r"(?i)\b(list|array|sequence) of $", before)
            if is_of_texts and not is_of_each and not isinstance(self._types[param], Text):
                continue  # In "names have 1 to 10 letters", those are not the length of the list of names.
            key = (ITEM_LENGTH if is_of_each else LENGTH) if is_length else RANGE
            ends = [end and self._end(end, step, param, key) for end, step in zip((low, high), steps, strict=True)]
            bounds.append(Bound(param, key, ends[0], ends[1], match[0]))
        return bounds

    def _subjects(self, clause: Clause, match: re.Match[str], fitting: Sequence[str]) -> list[str]:
        """Those of the fitting parameters that the words are about."""
        before = clause.text[: match.start()]
        if following := self._following(clause, match):
            return [name for name in following if name in fitting]
        if re.search(_OF_THE_RESULT, before) and not re.search(rf"{self._names}\W*( is| are)? $", before):
            return []
        is_of_a_list = re.match(r"(?i) (\w+ )?(list|array|sequence|string)\b", clause.text[match.end() :])
        named = self._last_named_in(before) or [clause.param] * bool(clause.param)
        if named and not (is_of_a_list and set(named).isdisjoint(fitting)):
            return [name for name in named if name in fitting]
        is_of_all = re.search(r"(?i)\b(both|all|two)\b", before)
        return list(fitting) if is_of_all or len(fitting) == 1 else []

    @property
    def _names(self) -> str:
        """A pattern for one parameter, or for several in a row."""
        name = "|".join(map(self._mention, self._types))
        return rf"(?:{name})(?:(?:,|,? and|,? or) (?:the )?(?:{name}))*"

    def _following(self, clause: Clause, match: re.Match[str]) -> list[str]:
        """The parameters that an adjective stands before, as in "a positive integer n"."""
        if re.search(r"\d|\b(one|zero)\b|\)", match[0]) or re.search(r"\b(is|are|be) $", clause.text[: match.start()]):
            return []
        nouns = r"(?: (?!(?:of|in|for|from|and|or|than|to)\b)[\w-]+){0,2}?"
        following = re.match(rf"(?i),?{nouns} ({self._names})", clause.text[match.end() :])
        return self._named_in(following[1]) if following else []

    def _last_named_in(self, text: str) -> list[str]:
        lists = re.findall(self._names, text, re.IGNORECASE)
        return self._named_in(lists[-1]) if lists else []

    def _named_in(self, text: str) -> list[str]:
        return [name for name in self._types if re.search(self._mention(name), text, re.IGNORECASE) or text == name]

    def _mention(self, name: str) -> str:
        """The name `a` is also an article."""
        if name == "a":
            return r"\ba\b(?= (?:is|and|or|must|will|has|to|by)\b| ?[,.<>=]|$)"
        return rf"\b{re.escape(name).replace('_', '[_ ]').removesuffix('s') if len(name) > 3 else name}s?\b"


def _counts(type_: ValueType) -> bool:
    """Whether it has numbers, and only one kind of them for a range to mean."""
    return sum(isinstance(leaf, Number) for leaf in type_.leaf_types) == 1


def _has_numbers(type_: ValueType) -> bool:
    return any(isinstance(leaf, Number) for leaf in type_.leaf_types)


def _without_none(type_: ValueType) -> ValueType:
    return type_.parts[0] if isinstance(type_, Optional) else type_


def _clauses(text: str, params: Sequence[str]) -> Iterator[Clause]:
    for old, new in _SPELLINGS.items():
        text = re.sub(old, new, text.replace("`", ""))
    heading = rf"(?:[-*] |:param (?:\S+ )?)?({'|'.join(map(re.escape, params)) or '(?!)'})(?: \(.*?\))?(?: ?:| --?) ?"
    parts: list[tuple[str | None, list[str]]] = [("", [])]  # The part of another section is under None.
    for line in map(str.strip, text.split("\n")):
        if param := re.match(heading, line):
            parts.append((param[1], [line[param.end() :]]))
        elif re.match(_OTHER_SECTION, line) and not re.match(r"(?i):?raises?", line):
            parts.append((None, []))
        elif re.match(_OTHER_SECTION, line):
            parts.append(("", ["raises", line]))
        elif not line or re.match(_SECTION, line):
            parts.append(("", []))
        elif line.startswith(("- ", "* ")):
            parts.append((parts[-1][0], [line[2:]]))
        elif line.strip("-"):
            parts[-1][1].append(line)
    for owner, lines in parts:
        for sentence in re.split(r"(?<!\be\.g)(?<!\bi\.e)[.!?](?: |$)", " ".join(" ".join(lines).split())):
            # "It must be positive; otherwise return 0" is one clause.
            for clause in re.split(r"; (?!otherwise|else|if not|raise)", sentence):
                yield Clause(clause if owner is not None else f"if it returns {clause}", owner or "")
