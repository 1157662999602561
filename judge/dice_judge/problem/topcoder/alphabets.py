"""Reads a list of allowed characters, such as "a lowercase letter ('a'-'z'), a digit or '?'"."""

from __future__ import annotations

import re
import string

_QUOTED = r"""(?:'[ -~]'|"[ -~]")"""
_SPAN = rf"(?:between {_QUOTED} and {_QUOTED}|(?:from |in the range )?{_QUOTED}(?: ?(?:-|to|through) ?{_QUOTED})?)"
_COMMA = r"(?:,? (?:or|and|and/or) |, ?)"
_LETTER = r"(?: English| Latin)? letter"
# Each noun has the characters that it may stand for. A list in brackets after the noun says which of them are meant.
_NOUNS = {
    rf"(?:lowercase (?:or|and) uppercase|uppercase (?:or|and) lowercase){_LETTER}": string.ascii_letters,
    rf"lower[- ]?case{_LETTER}": string.ascii_lowercase,
    rf"(?:upper[- ]?case|capital){_LETTER}": string.ascii_uppercase,
    r"(?:decimal )?digit": string.digits,
    r"letter(?=s? \()": string.ascii_letters,
    r"space": " ",
    r"(?:period|dot)": ".",
    r"comma": ",",
    r"(?:hyphen|dash|minus sign)": "-",
    r"question mark": "?",
    r"underscore": "_",
    r"asterisk": "*",
}
_FILLER = (
    r"(?:(?:either|one of|only|an?|the|following|characters?|(?:letter|digit|uppercase|lowercase)s?(?= ['\"])):? )*"
)
_OF_ENGLISH = r"(?: (?:of|from) the English alphabet)?"
_NARROWER = rf" ?\({_SPAN}(?:{_COMMA}{_SPAN})*\)| {_SPAN}"
_GLOSS = r"(?: \((?:zero|one|space|period|dot)\))?"


def alphabet_in(words: str) -> str | None:
    """None unless all the words are understood."""
    alphabet = ""
    while True:
        words = re.sub(f"(?i)^{_FILLER}", "", words)
        letters, words = _first_item(words)
        words = re.sub(r"^ characters?\b", "", words)
        alphabet += letters
        comma = re.match(_COMMA, words)
        if not letters or not comma:
            return "".join(sorted(set(alphabet))) if letters and not words else None
        words = words[comma.end() :]


def _first_item(words: str) -> tuple[str, str]:
    """The characters of the first item, which are none if it is not understood, and the words after it."""
    if span := re.match(rf"({_SPAN}){_GLOSS}", words):
        return _letters_in(span[1]), words[span.end() :]
    for noun, letters in _NOUNS.items():
        if item := re.match(rf"(?i){noun}s?{_OF_ENGLISH}(?P<meant>{_NARROWER})?", words):
            meant = _letters_in(item["meant"]) if item["meant"] else letters
            return meant if set(meant) <= set(letters) else "", words[item.end() :]
    return "", words


def _letters_in(spans: str) -> str:
    letters = ""
    for span in re.findall(_SPAN, spans):
        ends = [ord(quoted[1]) for quoted in re.findall(_QUOTED, span)]
        letters += "".join(map(chr, range(ends[0], ends[-1] + 1)))
    return letters
