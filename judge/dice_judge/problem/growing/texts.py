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
from .places import Found, Place, is_numeral, kind_of, tokens_of

Oddity = tuple[str, Callable[[str], object]]  # These are words for texts of a kind, and the test for one.

PUNCTUATION = ".,!?;:-"
_ANY_OTHER = r"\b(any|all|every) ?(other|thing else)|\bother characters|\bnon-?(letter|alpha|digit)|\b(is|are) not (a )?letter|\bany (character|text|string)"  # fmt: skip  # noqa: E501
_CASE = r"\b(ignor\w+|regardless of|either|any|mixed|keep\w*|preserv\w+)( \w+){0,2} case\b|\bcase[- ](in)?sensitiv|\bcase (is|does|matters)|\bupper-? ?(case )?(and|or) lower|\bcapitals\b"  # fmt: skip  # noqa: E501
_SPACING = r"\bwhite ?space|\b(several|multiple|extra|more|leading|trailing|repeated|runs? of|any number of) spaces"
# The docstring shows each kind of character to be meant by these words.
_KINDS = {
    "small letters": (string.ascii_lowercase, rf"{_CASE}|\bletters\b"),
    "capitals": (string.ascii_uppercase, _CASE),
    "digits": (string.digits, rf"\bdigits\b|{_ANY_OTHER}"),
    "spaces": (" ", rf"\bspaces\b|\bwhite ?space|\bwords\b|\bsentence|{_ANY_OTHER}"),
    "punctuation": (PUNCTUATION, rf"\bpunctuation|\bsymbols|{_ANY_OTHER}"),
}
_DIGITS_BY_WORD = {"binary": "01", "ternary|trinary": "012", "octal": "01234567"}
_DATES_AND_TIMES = ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%H:%M", "%H:%M:%S", "%M:%S")
_BRACKETS = ("()", "[]", "{}")
_MOST_NAMED_LETTERS = 16  # A constant with more letters than this is the alphabet, and names none of them.
_QUOTED = r"""(?<!\w)(["'`])(.{1,30}?)\1(?!\w)"""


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
        quoted = [text for _, text in re.findall(_QUOTED, prose.text)]
        self.known = list(dict.fromkeys([*self._in_code, *quoted]))  # The code or the docstring has these texts.
        self.known_words = [word for text in self.known for word in re.findall(r"[^\W\d_]+", text)]
        self.words = [token for text in self._samples for token in tokens_of(text) if token.isalpha()]
        self.letters = self._declared or self._letters()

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
        return "".join(sorted(letters or string.ascii_lowercase))

    def _few_of(self, kind: str, seen: set[str]) -> set[str]:
        """The only characters of this kind that are meant, if there are such."""
        uses = sum(letter in seen for text in self._samples for letter in text)
        if kind.isdigit():
            bases = [set(digits) for word, digits in _DIGITS_BY_WORD.items() if self._says(rf"\b({word})\b")]
            bases += [set("01")] if uses > 4 and all(map(str.isdigit, self._samples)) else []
            return next((digits for digits in bases if seen <= digits), set())
        short = [text for text in self.known if len(set(text)) <= _MOST_NAMED_LETTERS and len(set(text)) == len(text)]
        named = {letter for text in short if len(text) == 1 or text.isupper() for letter in text}
        named |= set(re.findall(r"\b[A-Z]\b", self._prose.text))
        is_named = seen <= named and len(named & set(kind)) <= _MOST_NAMED_LETTERS and uses > 1
        return seen if is_named or (kind.isupper() and len(seen) > 1 and uses >= 4 * len(seen)) else set()

    def oddities(self) -> Iterator[Oddity]:
        """The plainest come first. An example may have any of them."""
        if not self._declared:
            for name, (kind, _) in _KINDS.items():
                if foreign := frozenset(kind) - set(self.letters):
                    yield (f"other {name}" if self._seen & set(kind) else name), foreign.intersection
            yield "other characters", lambda text: text.strip(self.letters)
        if " " in self.letters and self._seen - set(" .#*") and not self._says(_SPACING):
            yield "spare spaces", lambda text: "  " in text or text != text.strip(" ")
        if self._samples:
            yield from self._of_order()
            yield from self._of_words()

    def markers(self, examples: Sequence[Found]) -> list[str]:
        """The characters that the code looks for, and that may stand just once, as the start of a maze does."""
        return [text for text in self._in_code if len(text) == 1 and text in self._seen and not text.islower() and text != " " and not text.isdigit() and len(examples) > 1]  # fmt: skip  # noqa: E501

    def _of_order(self) -> Iterator[Oddity]:
        shapes = set(map(_shape_of, self._samples))
        shape = min(shapes)
        is_formatted = self._parses and len(shapes) == 1 and len(shape) > 1
        if is_formatted and ("0" in shape or (len(self._samples) > 1 and shape.strip("a "))):
            yield "another form", lambda text: text and _shape_of(text) != shape
            yield from self._of_fields(shape)
        elif self._parses:
            yield from self._of_neighbours()
        for form in _DATES_AND_TIMES:
            if all(_is_date(form, text) for text in self._samples):
                yield "a date or time that does not exist", partial(_is_no_date, form)
                break
        for pair in _BRACKETS:
            if set(pair) <= self._seen:
                yield "unbalanced brackets", partial(_is_unbalanced, pair)

    def _of_fields(self, shape: str) -> Iterator[Oddity]:
        """For texts that all have this shape."""

        def of_field(index: int, is_odd: Callable[[str], object], text: str) -> object:
            return _shape_of(text) == shape and is_odd(tokens_of(text)[index])

        for index, tokens in enumerate(zip(*map(tokens_of, self._samples), strict=True)):
            for words, is_odd in self._of_field(tokens):
                yield words, partial(of_field, index, is_odd)

    def _of_field(self, tokens: Sequence[str]) -> Iterator[Oddity]:
        widths = set(map(len, tokens))
        if tokens[0].isalpha() and self._are_keywords(tokens):
            yield "other words", lambda token: token not in tokens
        if not is_numeral(tokens[0]):
            return
        if len(widths) == 1 and widths != {1}:
            yield "a number of another width", lambda token: len(token) not in widths
        else:
            yield "0", lambda token: not token.strip("0")
            yield "a leading 0", lambda token: token.startswith("0") and token != "0"
        if all(int(token) <= 12 for token in tokens) and {"AM", "PM"} & {word.upper() for word in self.words}:
            yield "an hour that does not exist", lambda token: not 1 <= int(token) <= 12 and len(widths) > 1
        if ":" in self._seen and widths == {2}:
            yield "a time that does not exist", lambda token: int(token) > 59

    def _of_neighbours(self) -> Iterator[Oddity]:
        """Which kinds of token follow each other, as a count is always followed by a letter."""
        usual = {pair for text in self._samples for pair in _neighbours(text)}
        kinds = {kind for pair in usual for kind in pair} - ({"."} if self._says(_KINDS["punctuation"][1]) else set())
        if "0" in kinds and len(kinds) > 2:
            yield "another form", lambda text: text and any(set(pair) <= kinds for pair in _neighbours(text) - usual)
            yield "a leading 0", re.compile(r"(?<![\d.])0\d").search
            yield "0", re.compile(r"(?<![\d.])0(?![\d.])").search

    def _of_words(self) -> Iterator[Oddity]:
        words = set(self.words)
        if words and self._are_keywords(self.words) and not self._declared:
            yield "other words", lambda text: not words.issuperset(re.findall(r"[^\W\d_]+", text))

    def _are_keywords(self, words: Sequence[str]) -> bool:
        """Whether the words are from a fixed list, which the code or the docstring has."""
        known = {word.lower() for word in self.known_words}
        in_prose = set(re.findall(r"[^\W\d_]+", self._prose.text.lower()))
        own = {word.lower() for word in words}
        in_code = own & {word.lower() for text in self._in_code for word in re.findall(r"[^\W\d_]+", text)}
        has_words = any(len(word) > 1 for word in own) or all(len(text) == 1 for text in self._samples)
        return has_words and bool(in_code) and own <= known | in_prose


def _shape_of(text: str) -> str:
    return "".join(map(kind_of, tokens_of(text)))


def _neighbours(text: str) -> set[tuple[str, str]]:
    """All symbols count as one kind, and `$` stands for either end."""
    kinds = ["$", *(kind if kind in "a0 " else "." for kind in _shape_of(text)), "$"]
    return set(zip(kinds, kinds[1:], strict=False))


def _is_date(form: str, text: str) -> bool:
    try:
        datetime.strptime(text, form)
    except ValueError:
        return False
    return True


def _is_no_date(form: str, text: str) -> bool:
    return bool(text) and not _is_date(form, text)


def _is_unbalanced(pair: str, text: str) -> bool:
    brackets = "".join(letter for letter in text if letter in pair)
    while pair in brackets:
        brackets = brackets.replace(pair, "")
    return bool(brackets)
