"""Reads one constraint into facts. Every word must be understood, or else the constraint is not read at all."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any, NamedTuple

from ...model import JudgeError
from ..prose import ITEM_LENGTH, LENGTH, NUMBER_WORDS, RANGE
from ..signatures.constraints import read_formula
from ..types import Array, Char, Number, String, Text, ValueType, Whole
from ..yaml_nodes import Node
from .alphabets import alphabet_in

ALPHABET, ONE_OF, DISTINCT, SORTED, RECTANGULAR = "alphabet", "one_of", "distinct", "sorted", "rectangular"

_MOST_CHARACTERS = 400
# Copied as plain text, 10 to the power of 9 becomes 109. So a bound that looks like such a power is not trusted.
_LOST_POWER = r"(?<![\d.^])(10[3-9]|101[0-8]|23[012]|26[023])(?![\d.])"
_ALL = r"(?:(?:each|every|all)(?: of)? )?(?:the )?"
_OF_ELEMENTS = rf"{_ALL}(?:elements? (?:of|in)|(?:value|number|integer|string)s? in) "  # "The number of" counts them.
_OF_CHARACTERS = rf"{_ALL}characters? (?:of|in) (?:{_OF_ELEMENTS})?"
_ADVERB = r"(?:(?:each|all|both|always) )?"
_VERB = (
    rf"{_ADVERB}(?:(?:will|must) )?{_ADVERB}(?P<verb>be|is|are|(?:only )?(?:contains?|have|has|consists? (?:only )?of))"
)
_OF_ONE_KIND = r"[\w -]*(letters|digits)|characters(, | '.' or )"  # "Exactly 2 'x' characters" may stand among others.
_REPEATS = r"(duplicates|(duplicate|repeated) elements)"
_SPELLINGS = {
    r",? ?(\(inclusive\)|\binclusive\b)(,(?= (elements|characters)))?| \(quotes for clarity\)": "",
    r"[., ]+$": "",
    r"(?<=elements) each$|(?<=\bbe) each\b|(?<=between) between\b": "",
    r"\bwill not (exceed|be (greater|more) than)": "will be at most",
    rf"^(\w+) will (not (contain|have)( any)?|contain no) {_REPEATS}$": r"elements of \1 will be distinct",
}
_COMPARISONS = {  # Each has the side that it bounds, and the step from the bound to the last allowed value.
    r"at least|greater than or equal to|no less than": (0, ""),
    r"at most|less than or equal to|no (?:more|greater) than": (1, ""),
    r"(?:strictly )?greater than": (0, " + 1"),
    r"(?:strictly )?(?:less|smaller) than": (1, " - 1"),
}


class Fact(NamedTuple):
    """`name` is a parameter, or a letter that stands for a size. The value of a bound is its two ends, as formulas."""

    name: str
    key: str
    value: Any


class NotRead(Exception):
    pass


def constant_in(formula: str) -> Any:
    """None unless the formula has only numbers."""
    try:
        return read_formula(Node("", 0, formula), "", {}).lowest
    except JudgeError:
        return None


class Reader:
    def __init__(self, types: Mapping[str, ValueType]) -> None:
        self._types = types
        self._name = rf"(?-i:{'|'.join(sorted(types, key=len, reverse=True))})\b"
        self._names = rf"{self._name}(?:(?:,? and |, ?){self._name})*"
        other_word = rf"(?!{self._name})(?:[a-z]|{'|'.join(NUMBER_WORDS)})\b"  # No word may match in two ways.
        atom = rf"len\({self._name}\)|{self._name}|{other_word}|\d+(?:\.\d+)?(?:e-?\d+)?"
        term = rf"[-(]{{0,3}}(?:{atom})\){{0,3}}"
        sum_ = rf"{term}(?: ?[-+*^] ?{term})*"
        self._formula = rf"(?:(?:min|max)\({sum_}, ?{sum_}\)|{sum_})"

    def facts_in(self, constraint: str) -> list[Fact]:
        """Raises NotRead."""
        if len(constraint) > _MOST_CHARACTERS or not constraint.isascii():
            raise NotRead
        clauses = re.split(r"\. |,? where ", self._plain(constraint))
        return [fact for clause in clauses for fact in self._clause(clause)]

    def _plain(self, text: str) -> str:
        """The same meaning in fewer spellings."""
        for spelling, plain in _SPELLINGS.items():
            text = re.sub(spelling, plain, text)
        text = re.sub(r"\b\d{1,3}(,\d{3})+\b", lambda number: number[0].replace(",", ""), text)
        text = re.sub(r"(-?[\d^]+) \(([-\d^*]+)\)", _without_gloss, text)
        size = rf"(?i)\b(?:the )?(?:number of (elements|characters) (?:in|of)|length of) ({self._name})"
        return re.sub(size, self._as_length, text)

    def _as_length(self, size: re.Match[str]) -> str:
        self._length_key(size[2], False, size[1] or "")
        return f"len({size[2]})"

    def _clause(self, clause: str) -> Iterator[Fact]:
        subject = re.match(
            rf"(?i)(?:(?P<characters>{_OF_CHARACTERS})|(?P<elements>{_OF_ELEMENTS})|each of |both )?"
            rf"(?P<names>{self._names}|len\({self._name}\)|^[a-z]) (?={_VERB} )",
            clause,
        )
        if not subject:
            raise NotRead
        names = re.split(r",? and |, ?", subject["names"])
        for predicate in re.split(r",? and (?=will |must )", clause[subject.end() :]):
            parts = re.fullmatch(rf"(?i){_VERB} (?P<words>.+)", predicate)
            if not parts:
                raise NotRead
            is_state = parts["verb"] in ("be", "is", "are")
            if names[0] not in self._types and is_state:
                length = re.fullmatch(r"len\((\w+)\)", names[0])
                yield Fact(length[1] if length else names[0], LENGTH if length else RANGE, self._ends(parts["words"]))
            elif names[0] not in self._types or (subject["characters"] and not is_state):
                raise NotRead
            elif subject["characters"]:
                yield from (self._alphabet(name, parts["words"]) for name in names)
            elif is_state:
                yield from self._being(names, bool(subject["elements"]), parts["words"])
            else:
                is_all = bool(re.match("only|consist", parts["verb"]))
                yield from self._containing(names, bool(subject["elements"]), parts["words"], is_all)

    def _being(self, names: list[str], of_elements: bool, words: str) -> Iterator[Fact]:
        """What follows "will be"."""
        size = re.fullmatch(r"of (.*length.*)|(.+ (?:characters|elements)) (?:long|in length)", words)
        order = re.fullmatch(
            r"(?:sorted )?in (?:non-?(?:decreas|descend)|(strictly) (?:increas|ascend))ing order", words
        )
        if size:
            yield from self._containing(names, of_elements, size[1] or size[2], False)
        elif order and isinstance(self._meant(names[0], True), Number):
            yield self._shape(names, SORTED)
            yield from [self._shape(names, DISTINCT)] if order[1] else []
        elif of_elements and re.fullmatch(r"(all |pairwise |mutually )?(distinct|unique|different)", words):
            yield self._shape(names, DISTINCT)
        else:
            yield from (self._value(name, of_elements, words) for name in names)

    def _value(self, name: str, of_elements: bool, words: str) -> Fact:
        type_ = self._meant(name, of_elements)
        if isinstance(type_, Char):
            return self._alphabet(name, words)
        if isinstance(type_, String) and re.fullmatch(
            r'(either |one of (the following: )?)?"[^"\\]*"((,? or |,? and |, )"[^"\\]*")+', words
        ):
            return Fact(name, ONE_OF, re.findall(r'"([^"]*)"', words))
        if not isinstance(type_, Number):
            raise NotRead
        is_whole = isinstance(type_, Whole)
        noun = r"an? (number|value|[Ii]nteger|int) " if is_whole else r"an? (number|value) "
        return Fact(name, RANGE, self._ends(re.sub(f"^{noun}", "", words), is_whole))

    def _containing(self, names: list[str], of_elements: bool, words: str, is_all: bool) -> Iterator[Fact]:
        """What follows "will contain". With `is_all`, the verb has said that there is nothing else."""
        same = rf"(?:exactly )?(?:the same|equal) (?:number of (elements|characters)|length)(?: as ({self._name}))?"
        if equal := re.fullmatch(same, words):
            yield from self._equal_lengths([*names, *filter(None, [equal[2]])], of_elements, equal[1] or "")
            return
        sized = re.fullmatch(r"(?:a )?length (?:of )?(.+)()|(.+) (element|character)s?", words)
        numbers = re.fullmatch(r"(?:only )?(?:[Ii]ntegers|numbers|values) ((?:between|from) .+)", words)
        counted = re.fullmatch(rf"((?:between {self._formula} and|exactly) {self._formula}) (.+)", words, re.IGNORECASE)
        only = re.fullmatch(r"only (.+)|(.+) only", words)
        for name in names:
            if numbers and not of_elements:
                yield self._value(name, True, f"an integer {numbers[1]}")
            elif only or (is_all and not counted):
                yield self._alphabet(name, (only[1] or only[2]) if only else words)
            elif sized:
                yield Fact(name, self._length_key(name, of_elements, sized[4] or ""), self._ends(sized[1] or sized[3]))
            elif counted and re.match(_OF_ONE_KIND, counted[2]):
                yield Fact(name, self._length_key(name, of_elements, "character"), self._ends(counted[1]))
                yield self._alphabet(name, re.sub(r"^characters, (each of which (is|will be)|all) ", "", counted[2]))
            else:
                raise NotRead

    def _equal_lengths(self, names: list[str], of_elements: bool, unit: str) -> Iterator[Fact]:
        keys = [self._length_key(name, of_elements, unit) for name in names]
        if keys == [ITEM_LENGTH]:
            yield self._shape(names, RECTANGULAR)
        elif of_elements or len(names) < 2:
            raise NotRead
        for one, other in permutations(names, 2):
            yield Fact(one, LENGTH, (f"len({other})", f"len({other})"))

    def _meant(self, name: str, of_elements: bool) -> ValueType:
        """The type of the parameter, or of its elements."""
        type_ = self._types[name]
        if not of_elements:
            return type_
        if not isinstance(type_, Array):
            raise NotRead
        return type_.item

    def _length_key(self, name: str, of_elements: bool, unit: str) -> str:
        """An array has elements, and a String has characters."""
        kinds = {"e": Array, "c": String}.get(unit[:1].lower()) or (Array, String)
        if not isinstance(self._meant(name, of_elements), kinds):
            raise NotRead
        return ITEM_LENGTH if of_elements else LENGTH

    def _shape(self, names: list[str], key: str) -> Fact:
        """Said of several arrays, "distinct" may hold for each or for all together."""
        if len(names) > 1 or not isinstance(self._types[names[0]], Array):
            raise NotRead
        return Fact(names[0], key, True)

    def _alphabet(self, name: str, words: str) -> Fact:
        alphabet = alphabet_in(words)
        if not alphabet or not isinstance(self._types[name].leaf_types[0], Text):
            raise NotRead
        return Fact(name, ALPHABET, alphabet)

    def _ends(self, words: str, is_whole: bool = True) -> tuple[str | None, str | None]:
        formula = f"({self._formula})"
        for span in (f"between {formula} (?:and|to) {formula}", f"(?:from |in the range )?{formula} to {formula}"):
            if ends := re.fullmatch(span, words, re.IGNORECASE):
                return _in_python(ends[1]), _in_python(ends[2])
        if exact := re.fullmatch(f"(?:exactly |equal to )?{formula}", words, re.IGNORECASE):
            return _in_python(exact[1]), _in_python(exact[1])
        either = re.fullmatch(r"(?:either )?(-?\d+) or (-?\d+)", words)
        if either and is_whole and int(either[1]) + 1 == int(either[2]):
            return either[1], either[2]
        for comparison, (side, step) in _COMPARISONS.items():
            end = re.fullmatch(f"(?:{comparison}) {formula}", words, re.IGNORECASE)
            if end and (is_whole or not step):
                return (None, _in_python(end[1]) + step) if side else (_in_python(end[1]) + step, None)
        raise NotRead


def _without_gloss(number: re.Match[str]) -> str:
    """As in "1000000 (10^6)", where both say the same."""
    first, second = (constant_in(one.replace("^", "**")) for one in number.groups())
    return number[1] if first == second else number[0]


def _in_python(formula: str) -> str:
    if re.search(_LOST_POWER, formula):
        raise NotRead
    if formula in NUMBER_WORDS:
        return str(NUMBER_WORDS.index(formula))
    return re.sub(r"(?<=[\w)]) ?([-+])(?<!\de-) ?", r" \1 ", formula).replace("^", "**")
