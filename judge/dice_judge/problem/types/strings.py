"""char and String."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import product
from random import Random
from typing import Any

from ...records import record
from ...text import clip
from .base import Declared, Notation, Pick, Scalar, Trait, ValueType
from .bounds import Earlier
from .lengths import Length, capped, positions, sequence_traits
from .numbers import INT

DEFAULT_ALPHABET = string.ascii_letters + string.digits + string.punctuation + " "
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_TRAITS = {
    "has a space": " ",
    "starts or ends with a space": r"\A | \Z",
    "ends with something other than a space": r"[^ ]\Z",
    "has two spaces in a row": "  ",
    "has a capital letter": "[A-Z]",
    "has a digit": "[0-9]",
    "has punctuation": f"[{re.escape(string.punctuation)}]",
}
_KINDS_OF_LETTER = (string.ascii_lowercase, string.ascii_uppercase, string.digits[3:] + string.digits[:3])
_TELLING_LETTERS = 6


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text))


def _has_repeated_word(text: str) -> bool:
    words = re.findall(r"\w+", text.lower())
    return len(set(words)) < len(words)


@record
class Text(Scalar):
    """What a char and a String share: an alphabet may be declared."""

    alphabet: str | None = None
    python_type = str
    quote = '"'

    @property
    def letters(self) -> str:
        """The characters that are generated."""
        return self.alphabet or DEFAULT_ALPHABET

    def broken_constraint(self, value: str, what: str) -> str | None:
        if self.alphabet and (foreign := set(value) - set(self.alphabet)):
            return f"{what} holds {min(foreign)!r}, which is not in its alphabet"
        return None

    def weights(self, value: str) -> list[int]:
        # The first weight stands for the text itself, so that deleting an empty one from an array is progress.
        simplest = self.letters[0]
        return [0, *(0 if char == simplest else 1 + ord(char) for char in value)]

    def redrawn(self, value: str, pick: Pick) -> str:
        return "".join(pick(char, self._letters_like(char)) for char in value)

    def _letters_like(self, char: str) -> list[str]:
        kind = next((kind for kind in _KINDS_OF_LETTER if char in kind), "")
        return [letter for letter in kind if letter in self.letters][:_TELLING_LETTERS]

    def literal(self, value: str, notation: Notation) -> str:
        escaped = "".join(self._escape(char, notation) for char in value)
        return self.quote + escaped + self.quote

    def _escape(self, char: str, notation: Notation) -> str:
        if char == self.quote:
            return "\\" + char
        if char in _ESCAPES:
            return _ESCAPES[char]
        if char < " " or char == "\x7f":
            return notation.control_character.format(ord(char))
        return char


class Char(Text):
    name = "char"
    zero = "' '"
    quote = "'"

    def constrained(self, declared: Declared, length_key: str = "length") -> ValueType:
        return replace(self, alphabet=declared.alphabet(only_ascii=True))

    def broken_constraint(self, value: str, what: str) -> str | None:
        if len(value) != 1 or not value.isascii():
            return f"{what} is {clip(repr(value), 40)}; a char is one ASCII character"
        return super().broken_constraint(value, what)

    def generate(self, rng: Random, size: float | None) -> str:
        return rng.choice(self.letters)

    @property
    def count(self) -> int:
        return len(self.letters)

    def each_value(self) -> Iterator[str]:
        return iter(self.letters)

    @property
    def simplest(self) -> str:
        return self.letters[0]

    def encode(self, value: str) -> Sequence[int]:
        return [ord(value)]

    def decode(self, numbers: Iterator[int]) -> str:
        return chr(next(numbers))

    def from_word(self, word: str) -> str | None:
        return word if len(word) == 1 else None


@record
class String(Text):
    length: Length = Length()
    name = "String"
    zero = '""'
    has_length = True

    def constrained(self, declared: Declared, length_key: str = "length") -> ValueType:
        if choices := declared.choices():
            lengths = sorted(map(len, choices))
            return Choice("".join(dict.fromkeys("".join(choices))), Length((lengths[0], lengths[-1])), choices)
        return String(declared.alphabet(only_ascii=False), Length.read(declared, length_key))

    @property
    def levels(self) -> list[Length]:
        return [self.length]

    @property
    def depends(self) -> bool:
        return self.length.formulas is not None

    def given(self, earlier: Earlier) -> ValueType:
        return replace(self, length=self.length.given(earlier))

    def broken_constraint(self, value: str, what: str) -> str | None:
        if re.search("[\ud800-\udfff]", value):
            return f"{what} holds half a surrogate pair, which is no character"
        return self.length.violation(value, what, "character") or super().broken_constraint(value, what)

    def missed_bounds(self, values: Sequence[Any], length_label: str = "the length") -> Iterator[tuple[str, Any]]:
        return self.length.missed_bounds(values, length_label)

    def traits(self) -> list[Trait]:
        found = [Trait(words, partial(_has, pattern)) for words, pattern in _TRAITS.items()]
        return [*sequence_traits("character"), *found, Trait("has a repeated word", _has_repeated_word)]

    def generate(self, rng: Random, size: float | None) -> str:
        letters: Sequence[str] = self.letters
        if rng.random() < 0.4:
            letters = rng.choices(letters, k=rng.randint(1, 3))  # Few distinct letters make runs and repeats.
        return "".join(rng.choices(letters, k=self.length.draw(rng, size)))

    def echo(self, value: str, rng: Random) -> str:
        """Mostly the same text, and otherwise a part of it, an anagram or a palindrome."""
        start, stop = sorted(rng.choices(range(len(value) + 1), k=2))
        half = value[: len(value) // 2]
        palindrome = half + value[len(half) : len(value) - len(half)] + half[::-1]
        return rng.choice((*[value] * 6, value[start:stop], "".join(rng.sample(value, len(value))), palindrome))

    def draw_word(self, rng: Random) -> str:
        letters = "".join(filter(str.isalnum, self.letters)) or self.letters
        word = "".join(rng.choices(letters, k=rng.randint(1, 5)))
        return word.lower() if set(word.lower()) <= set(self.letters) else word

    def sentence(self, length: int, words: Sequence[str], rng: Random) -> str:
        """Of those words, some in capitals or with a mark after them. It may be illegal."""
        marks = [letter for letter in self.letters if not letter.isalnum()]
        text = ""
        while len(text) < length:
            word = rng.choice(words)
            other_case = rng.choice((word.capitalize(), word.upper()))
            text += other_case if rng.random() < 0.2 and set(other_case) <= set(self.letters) else word
            text += f"{rng.choice(marks)} " if rng.random() < 0.15 else " "
        return text[:length]

    @cached_property
    def count(self) -> int:
        return self.length.count(lambda length: len(self.letters) ** capped(length))

    def each_value(self) -> Iterator[str]:
        for length in self.length.each:
            yield from map("".join, product(self.letters, repeat=length))

    def conformed(self, value: str) -> str:
        return "".join(self.length.fitted(list(value), self.letters[0]))

    @property
    def most_elements(self) -> int:
        return max(1, self.length.longest)

    @property
    def simplest(self) -> str:
        return self.letters[0] * self.length.shortest

    def shorter(self, value: str) -> Iterator[str]:
        return map("".join, self.length.deletions(list(value), self.letters[0]))

    def simpler(self, value: str) -> Iterator[str]:
        filler = self.letters[0]
        for char in dict.fromkeys(value):
            yield value.replace(char, filler)
        for index in positions(len(value)):
            yield value[:index] + filler + value[index + 1 :]

    def encode(self, value: str) -> Sequence[int]:
        data = value.encode("utf-8", "surrogateescape")
        return [len(data), *data]

    def decode(self, numbers: Iterator[int]) -> str:
        data = bytes(INT.decode_many(numbers, next(numbers)))
        # Bytes that are not UTF-8 stay distinct from every legal String.
        return data.decode("utf-8", "surrogateescape")


@record
class Choice(String):
    """One of a few texts, as in `Literal["rock", "paper"]`. The first is the simplest."""

    choices: tuple[str, ...] = ()

    def broken_constraint(self, value: str, what: str) -> str | None:
        return None if value in self.choices else f"{what} is {clip(repr(value), 40)}, which is not in its `one_of`"

    def generate(self, rng: Random, size: float | None) -> str:
        return rng.choice(self.choices)

    @cached_property
    def count(self) -> int:
        return len(self.choices)

    def each_value(self) -> Iterator[str]:
        return iter(self.choices)

    @property
    def simplest(self) -> str:
        return self.choices[0]

    def weights(self, value: str) -> list[int]:
        return [self.choices.index(value) if value in self.choices else len(self.choices)]

    def shorter(self, value: str) -> Iterator[str]:
        return iter(())

    def simpler(self, value: str) -> Iterator[str]:
        return self.each_value()

    def redrawn(self, value: str, pick: Pick) -> str:
        return value

    def traits(self) -> list[Trait]:
        return [Trait(f"is {choice!r}", choice.__eq__) for choice in self.choices]


CHAR = Char()
STRING = String()
