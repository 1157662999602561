"""One module or folder a language. Each offers `LANGUAGE`, and is found by being here."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Iterator
from pathlib import Path

from ..language import Language
from ..source import ending_of


@functools.cache
def _names() -> list[str]:
    return sorted(path.stem for path in Path(__file__).parent.glob("[!_.]*"))


def _language_called(name: str) -> Language:
    language: Language = importlib.import_module(f"{__name__}.{name}").LANGUAGE
    return language


def _likeliest_first(suffix: str) -> Iterator[Language]:
    """Importing every language would add a twentieth to a short run, and a name tends to begin as its suffix does."""
    letters = suffix.removeprefix(".")
    by_likeness = sorted(_names(), key=lambda name: (name[:2] != letters[:2], name[:1] != letters[:1]))
    return map(_language_called, by_likeness)


def languages() -> dict[str, Language]:
    return {name: _language_called(name) for name in _names()}


def is_source(file_name: str) -> bool:
    suffix = ending_of(file_name)
    return any(suffix in (*language.suffixes, *language.headers) for language in _likeliest_first(suffix))


def is_manifest(file_name: str) -> bool:
    return any(file_name == language.manifest for language in languages().values())


def language_of(file_name: str) -> Language | None:
    suffix = ending_of(file_name)
    return next((language for language in _likeliest_first(suffix) if suffix in language.suffixes), None)
