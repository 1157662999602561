"""The code in a .txt file or an LMS's text entry, and the language that it looks like. Lines keep their numbers."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass
from itertools import takewhile

from ..decoding import file_text
from ..execution.language import Language
from ..execution.languages import is_source, languages
from ..model import SourceFile

_WEB_PAGES = (".html", ".htm")
_SEARCHED = 20_000  # This many characters tell the language.
_KEYWORDS = "import|from|class|package|using|public|namespace|template|struct|int|void|else|try|pass|return"
_SIGN_OF_CODE = rf"^(\s|({_KEYWORDS})\b)|[=;{{}}#@*\[\]\"]|//|\w\(|^\W+$"


@dataclass(frozen=True)
class TypedCode:
    name: str
    text: str
    marks: int  # So many patterns speak for each of the languages.
    languages: list[Language]  # If there are several, nothing tells them apart.
    has_lost_prose: bool

    @property
    def is_likely_code(self) -> bool:
        return self.marks >= 2

    def read_as(self, language: Language) -> SourceFile:
        return SourceFile(self.name, self.text.encode(), language.suffixes[0])


def is_text(name: str) -> bool:
    return name.lower().endswith((".txt", *_WEB_PAGES)) and not is_source(name)


def typed_code(file: SourceFile) -> TypedCode:
    text = file_text(file.data)
    if file.name.lower().endswith(_WEB_PAGES):
        text = _text_of_page(text)
    lines = text.split("\n")
    kept = _fenced(lines) or _between_prose(lines)
    code = textwrap.dedent("\n".join(line if index in kept else "" for index, line in enumerate(lines)))
    marks = [(_marks_of(language, code), language) for language in languages().values()]
    most = max(count for count, _ in marks)
    likeliest = [language for count, language in marks if count == most]
    return TypedCode(file.name, code, most, likeliest, has_lost_prose=code.split() != text.split())


def _text_of_page(html: str) -> str:
    from .web_text import typed_text

    try:
        return typed_text(html)
    except AssertionError:  # This is how the library's parser rejects a declaration that it does not know.
        return ""


def _marks_of(language: Language, code: str) -> int:
    lines = [line[:300] for line in code[:_SEARCHED].split("\n") if line.strip()]
    return sum(any(re.search(pattern, line) for line in lines) for pattern in language.marks)


def _fenced(lines: list[str]) -> set[int]:
    """The indices of the lines within Markdown's fences."""
    fences = [index for index, line in enumerate(lines) if line.lstrip().startswith("```")]
    return {index for start, end in zip(fences[::2], fences[1::2], strict=False) for index in range(start + 1, end)}


def _between_prose(lines: list[str]) -> range:
    """A greeting may stand before the code, and a farewell after it."""

    def is_prose(line: str) -> bool:
        return not line.strip() or not re.search(_SIGN_OF_CODE, line)

    before = len(list(takewhile(is_prose, lines)))
    after = len(list(takewhile(is_prose, reversed(lines))))
    return range(before, len(lines) - after)
