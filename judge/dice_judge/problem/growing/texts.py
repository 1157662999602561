"""The form that the examples' texts have at one place: their characters, their words, and the order of their parts."""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial

from ..prose import Prose
from ..types import Text
from .facts import Facts
from .places import Place, is_numeral, kind_of, tokens_of

Oddity = tuple[str, Callable[[str], object]]  # These are words for texts of a kind, and the test for one.

PUNCTUATION = ".,!?;:-"
_ANY_OTHER = (
    r"\b(any|every)thing else|\bother (character|symbol)|\bnon-?(letter|alpha|digit)|\b(is|are) not (a )?letter"
    r"|\bany (character|text|string)"
)
_EITHER_CASE = (
    r"\b(ignor\w+|regardless of|either|any|mixed|keep\w*|preserv\w+)( \w+){0,2} case\b|\bcase[- ](in)?sensitiv"
    r"|\bcase (is|does|matters|ignored)|\bupper-? ?(case )?(and|or) lower"
)
_CASE = rf"{_EITHER_CASE}|\bcapitals\b"
_SPACING = r"\bwhite ?space|\b(several|multiple|extra|more|leading|trailing|repeated|runs? of|any number of) spaces"
# The docstring shows each kind of character to be meant by these words.
_KINDS = {
    "small letters": (string.ascii_lowercase, _EITHER_CASE),
    "capitals": (string.ascii_uppercase, _CASE),
    "digits": (string.digits, rf"\bdigits\b|{_ANY_OTHER}"),
    "spaces": (" ", rf"\bspaces\b|\bwhite ?space|\bwords\b|\bsentence|{_ANY_OTHER}"),
    "punctuation": (PUNCTUATION, rf"\bpunctuation|\bsymbols|{_ANY_OTHER}"),
}
_DIGITS_BY_WORD = {"binary": "01", "ternary|trinary": "012", "octal": "01234567"}
_DATES_AND_TIMES = (
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%Y/%m/%d",
    "%Y-%m-%dT%H:%M:%S",
    "%Y-%m-%d %H:%M",
    "%H:%M",
    "%H:%M:%S",
    "%M:%S",
)
_BRACKETS = ("()", "[]", "{}")
_MOST_NAMED_LETTERS = 16  # A constant with more letters than this is the alphabet, and names none of them.
_LONGEST_KEYWORD = 12
_WORD = r"[^\W\d_]+"
_RANGE_OF_CHARACTERS = r"(?:letter|digit|capital)s? (?:from )?\W?(\w)\W? ?(?:to|-) ?\W?(\w)\b"
_QUOTED = r"""(?<!\w)(["'`])(.{1,40}?)\1(?!\w)"""


class TextForm:
    def __init__(self, place: Place, prose: Prose, facts: Facts) -> None:
        assert isinstance(place.type, Text)
        self._place = place
        self._prose = prose
        self._parses = facts.parses
        self._declared = place.type.alphabet
        self._samples: list[str] = [text for text in place.samples if text]
        self._seen = set("".join(self._samples))
        self._in_code = [text for text in facts.constants if isinstance(text, str) and text]
        self._words_in_code = {word.lower() for text in self._in_code for word in re.findall(_WORD, text)}
        self._picks_words = facts.picks_by_place
        self._quoted = [text for _, text in re.findall(_QUOTED, prose.text)]
        self.known = list(dict.fromkeys([*self._in_code, *self._quoted]))  # The code or the docstring has these texts.
        self.known_words = [word for text in self.known for word in re.findall(_WORD, text)]
        self.words = [token for text in self._samples for token in tokens_of(text) if token.isalpha()]
        self.letters = self._declared or self._letters()
        dated = [form for form in _DATES_AND_TIMES if any(_is_date(form, text) for text in self._samples)]
        self.date_form = max(dated, key=lambda form: sum(_is_date(form, text) for text in self._samples), default="")
        # The neighbours of the characters that the code lists, as "g" is of the hexadecimal digits.
        lists = [text for text in self._in_code if text.isascii() and text.isalnum()][:_MOST_NAMED_LETTERS]
        self.just_outside = "".join(sorted({chr(ord(max(text)) + 1) for text in lists} - set("".join(lists))))

    def _says(self, pattern: str) -> bool:
        return self._prose.says(self._place.param, pattern)

    def _letters(self) -> str:
        """A text such as `(())` or `GATTACA` shows that other characters are not meant to come."""
        letters = set(self._seen)
        is_closed = False
        for name, (kind, words) in _KINDS.items():
            seen = self._seen & set(kind)
            if seen and name != "punctuation" and (few := self._few_of(kind, seen)):
                letters |= few
                is_closed = True
            elif seen and name != "punctuation":
                letters |= set(kind)
            elif self._says(words) and not (is_closed and name in ("small letters", "capitals")):
                is_one_word = name == "spaces" and not self._place.is_lone
                letters |= set() if is_one_word or (kind.isalpha() and not self.words) else set(kind)
        if self._says(rf"\b(any|all)( other)? punctuation|{_ANY_OTHER}"):
            letters |= set(string.punctuation)
        if self._says(r"\bany other (character|letter)|\bany (text|string)"):
            letters |= set(string.ascii_letters)
        if self._says(r"\bwhite ?space|\btabs?\b"):
            letters.add("\t")
        return "".join(sorted(letters or string.ascii_lowercase))

    def _few_of(self, kind: str, seen: set[str]) -> set[str]:
        """The only characters of this kind that are meant, if there are such."""
        uses = sum(letter in seen for text in self._samples for letter in text)
        for first, last in re.findall(_RANGE_OF_CHARACTERS, self._prose.text):
            stated = {letter for letter in kind if first <= letter <= last}
            if first in kind and last in kind and seen <= stated and (self.words or not kind.isdigit()):
                return stated
        if kind.isdigit():
            bases = [set(digits) for word, digits in _DIGITS_BY_WORD.items() if self._says(rf"\b({word})\b")]
            bases += [set("01")] if uses > 4 and all(map(str.isdigit, self._samples)) else []
            return next((digits for digits in bases if seen <= digits), set())
        short = [text for text in self.known if len(set(text)) <= _MOST_NAMED_LETTERS and len(set(text)) == len(text)]
        named = {letter for text in short if len(text) == 1 or text.isupper() for letter in text}
        named |= set(re.findall(r"\b[A-Z]\b", self._prose.text))
        is_named = seen <= named and len(named & set(kind)) <= _MOST_NAMED_LETTERS and uses > 1
        return seen if is_named or (kind.isupper() and len(seen) > 1 and uses >= 4 * len(seen)) else set()

    def odd_characters(self) -> Iterator[Oddity]:
        """The plainest come first. An example may have any of them."""
        if not self._declared:
            for name, (kind, _) in _KINDS.items():
                if foreign := frozenset(kind) - set(self.letters):
                    yield (f"other {name}" if self._seen & set(kind) else name), foreign.intersection
            yield "other characters", lambda text: not set(self.letters).issuperset(text)
        if any(word.islower() for word in self.words) and not self._says(_ANY_OTHER):
            yield (
                "a hyphen or an apostrophe outside a word",
                re.compile(r"(?<!\w)('|-(?!\d))|-(?!\w)|'(?![A-Za-z])").search,
            )
        if self.words and not self._says(_CASE):
            yield "a capital within a word", re.compile("[a-z]'?[A-Z]").search

    def odd_forms(self) -> Iterator[Oddity]:
        if not self._samples:
            return
        if " " in self.letters and self._seen - set(" .#*") and not self._says(_SPACING):
            yield "spare spaces", lambda text: "  " in text or text != text.strip(" ")
        yield from self._of_order()
        yield from self._of_separated()
        widths = [len(token) for text in self._samples for token in tokens_of(text) if is_numeral(token)]
        if widths and self._parses and self.words:
            yield "much longer numbers", re.compile(rf"\d{{{max(widths) + 3}}}").search
        listed = self._listed()
        if listed.issuperset(self._samples):
            yield "other texts", lambda text: text and text not in listed
        elif self.has_keywords and not self._declared:
            words = set(self.words)
            yield "other words", lambda text: not words.issuperset(re.findall(_WORD, text))
        for affix in self._quoted if len(set(self._samples)) > 1 else ():
            for has_affix in (str.startswith, str.endswith) if len(affix) > 1 else ():
                yield f"texts without {affix!r}", partial(_lacks, has_affix, affix)

    def _listed(self) -> set[str]:
        """The texts that the docstring quotes, and the numerals between those, as in "'2' to '10'"."""
        numbers = [int(text) for text in self._quoted if is_numeral(text) and len(text) < 3]
        between = range(min(numbers, default=0), max(numbers, default=0))
        is_list = len(self._quoted) > 1 and all(len(text) <= _LONGEST_KEYWORD for text in self._samples)
        return {*self._quoted, *map(str, between)} if is_list and not self._is_example_only else set()

    @property
    def _is_example_only(self) -> bool:
        return bool(re.search(r"(?i)\b(such as|like|e\.g\.|for example|as in|so) [\"'`]", self._prose.text))

    @property
    def has_keywords(self) -> bool:
        """Whether its words are from a fixed list, which the code or the docstring has."""
        own = {word.lower() for word in self.words}
        in_prose = set(re.findall(_WORD, self._prose.text.lower()))
        has_words = any(len(word) > 1 for word in own) or all(len(text) == 1 for text in self._samples)
        return has_words and not own.isdisjoint(self._words_in_code) and own <= self._words_in_code | in_prose

    def is_later(self, one: str, other: str) -> bool:
        """For texts that may be dates or times."""
        form = self.date_form
        are_dates = _is_date(form, one) and _is_date(form, other)
        return are_dates and datetime.strptime(one, form) > datetime.strptime(other, form)

    @property
    def markers(self) -> list[str]:
        """The characters that the code looks for, and that may stand just once, as the start of a maze does."""
        singles = [text for text in self._in_code if len(text) == 1 and text in self._seen and text != " "]
        return [text for text in singles if not text.isalnum() or (text.isupper() and not self._place.is_lone)]

    def _of_order(self) -> Iterator[Oddity]:
        shapes = set(map(_shape_of, self._samples))
        shape = min(shapes)
        is_formatted = self._parses and len(shapes) == 1 and len(shape) > 1
        if is_formatted and ("0" in shape or (len(self._samples) > 1 and shape.strip("a .,!?'"))):
            yield "other forms", lambda text: text and _shape_of(text) != shape
            yield from self._of_fields(shape)
        elif self._parses:
            yield from self._of_neighbours()
        if self.date_form:
            yield "dates or times that do not exist", partial(_is_no_date, self.date_form)
        for pair in _BRACKETS:
            if set(pair) <= self._seen:
                yield "unbalanced brackets", partial(_is_unbalanced, pair)

    def _of_separated(self) -> Iterator[Oddity]:
        """For a form that the docstring quotes, such as "name;score"."""
        for mark in (text for text in self._in_code if len(text) == 1 and text in string.punctuation):
            counts = {text.count(mark) for text in self._samples} - {0}
            if len(counts) == 1 and any(text.count(mark) in counts for text in self._quoted if len(text) > 1):
                yield "other forms", partial(_has_other_fields, mark, min(counts))
                columns = zip(*(text.split(mark) for text in self._samples if mark in text), strict=True)
                for index, column in enumerate(columns):
                    if self._words_in_code.issuperset(map(str.lower, column)):
                        yield "other words", partial(_has_other_word, mark, index, column)

    def _of_fields(self, shape: str) -> Iterator[Oddity]:
        """For texts that all have this shape."""

        def of_field(index: int, is_odd: Callable[[str], object], text: str) -> object:
            return _shape_of(text) == shape and is_odd(tokens_of(text)[index])

        for index, tokens in enumerate(zip(*map(tokens_of, self._samples), strict=True)):
            for words, is_odd in self._of_field(tokens):
                yield words, partial(of_field, index, is_odd)

    def _of_field(self, tokens: Sequence[str]) -> Iterator[Oddity]:
        widths = set(map(len, tokens))
        if tokens[0].isalpha() and not self._words_in_code.isdisjoint(map(str.lower, tokens)):
            yield "other words", lambda token: token not in tokens
        if not is_numeral(tokens[0]):
            return
        if len(widths) == 1 and widths != {1}:
            yield "numbers of other widths", lambda token: len(token) not in widths
        else:
            yield "0", lambda token: not token.strip("0")
            yield "a leading 0", lambda token: token.startswith("0") and token != "0"
        if all(int(token) <= 12 for token in tokens) and {"AM", "PM"} & {word.upper() for word in self.words}:
            yield "dates or times that do not exist", lambda token: not 1 <= int(token) <= 12 and len(widths) > 1
        if ":" in self._seen and widths == {2}:
            yield "dates or times that do not exist", lambda token: int(token) > 59

    def _of_neighbours(self) -> Iterator[Oddity]:
        """Which kinds of token follow each other, as a count is always followed by a letter."""
        usual = {pair for text in self._samples for pair in neighbours_in(text)}
        kinds = {kind for pair in usual for kind in pair}
        kinds -= {"."} if self._says(_KINDS["punctuation"][1]) else set()
        kinds -= {" "} if self._says(_SPACING) else set()
        if " " in kinds and "a" in kinds:
            usual |= {("a", "$"), ("$", "a")}
        if len(kinds) > 2:
            yield "other forms", lambda text: text and any(set(pair) <= kinds for pair in neighbours_in(text) - usual)
        if "0" in kinds:
            yield "a leading 0", re.compile(r"(?<![\d.])0\d").search
            yield "0", re.compile(r"(?<![\d.])0(?![\d.])").search
        if all(text[0].isupper() for text in self._samples) and not self._says(rf"{_CASE}|\bcapital"):
            yield "a small letter first", lambda text: text[:1].islower()
        if " " in kinds and self._picks_words:
            yield "a single word", lambda text: text and " " not in text.strip()


def _shape_of(text: str) -> str:
    return "".join(map(kind_of, tokens_of(text)))


def neighbours_in(text: str) -> set[tuple[str, str]]:
    """All symbols count as one kind, and `$` stands for either end."""
    kinds = ["$", *(kind if kind in "a0 " else "." for kind in _shape_of(text)), "$"]
    return set(zip(kinds, kinds[1:], strict=False))


def _lacks(has_affix: Callable[[str, str], bool], affix: str, text: str) -> bool:
    return bool(text) and not has_affix(text, affix)


def _has_other_fields(mark: str, marks: int, text: str) -> bool:
    return bool(text) and (
        text.count(mark) != marks or any(not part or part != part.strip() for part in text.split(mark))
    )


def _has_other_word(mark: str, index: int, words: Sequence[str], text: str) -> bool:
    return any(part not in words for part in text.split(mark)[index : index + 1])


def _is_date(form: str, text: str) -> bool:
    """Not all right solutions write a year before 1000 with four digits."""
    try:
        return datetime.strptime(text, form).year >= 1000
    except ValueError:
        return False


def _is_no_date(form: str, text: str) -> bool:
    return bool(text) and not _is_date(form, text)


def _is_unbalanced(pair: str, text: str) -> bool:
    brackets = "".join(letter for letter in text if letter in pair)
    while pair in brackets:
        brackets = brackets.replace(pair, "")
    return bool(brackets)
