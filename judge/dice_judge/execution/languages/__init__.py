"""One folder a language. Each offers `LANGUAGE`, and is found by being here."""

from __future__ import annotations

import functools
import importlib
from pathlib import Path, PurePath

from ..language import Language


@functools.cache
def languages() -> dict[str, Language]:
    names = sorted(path.parent.name for path in Path(__file__).parent.glob("*/__init__.py"))
    return {name: importlib.import_module(f"{__name__}.{name}").LANGUAGE for name in names}


def language_of(file_name: str) -> Language | None:
    """By suffix. Editors and upload forms often add `.txt`."""
    suffix = PurePath(file_name.lower().strip().removesuffix(".txt")).suffix
    for language in languages().values():
        if suffix in language.suffixes:
            return language
    return None
