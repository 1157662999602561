"""One module or folder a language. Each offers `LANGUAGE`, and is found by being here. toolchains.yaml may add more."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Iterator
from itertools import chain

from ..building.toolchains import Entry, built_in_names, entries
from ..language import Language
from ..reading.source import ending_of


def _language_called(name: str) -> Language:
    language: Language = importlib.import_module(f"{__name__}.{name}").LANGUAGE
    return language


def _likeliest_first(suffix: str) -> Iterator[Language]:
    """Importing every language would add a twentieth to a short run, and a name tends to begin as its suffix does."""
    letters = suffix.removeprefix(".")
    by_likeness = sorted(built_in_names(), key=lambda name: (name[:2] != letters[:2], name[:1] != letters[:1]))
    own = [_own_language(name, entry) for name, entry in entries().items() if suffix in entry.endings]
    return chain(own, map(_language_called, by_likeness))


@functools.cache
def _own_language(name: str, entry: Entry) -> Language:
    from ..building.own_language import own_language

    return own_language(name, entry, map(_language_called, built_in_names()))


def languages() -> dict[str, Language]:
    own = {name: _own_language(name, entry) for name, entry in entries().items() if entry.run}
    return {name: _language_called(name) for name in built_in_names()} | own


def is_source(file_name: str) -> bool:
    suffix = ending_of(file_name)
    return any(suffix in (*language.suffixes, *language.headers) for language in _likeliest_first(suffix))


def is_manifest(file_name: str) -> bool:
    return any(file_name == language.manifest for language in languages().values())


def language_of(file_name: str) -> Language | None:
    suffix = ending_of(file_name)
    return next((language for language in _likeliest_first(suffix) if suffix in language.suffixes), None)
