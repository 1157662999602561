"""`stub`: print the empty class or program, to hand out."""

from __future__ import annotations

from argparse import Namespace

from ..execution.language import Language
from ..execution.languages import language_of, languages
from ..execution.program import adapter_for
from ..model import JudgeError
from ..problem.loading import load_problem, with_signature
from . import Status


def main(args: Namespace) -> Status:
    language = _language_called(args.language.lower())
    if language is None:
        raise JudgeError(f"unknown language {args.language!r}; choose from {', '.join(languages())}")
    signature = with_signature(load_problem(args.problem), "`stub`").signature
    adapter = adapter_for(language, signature, is_program=args.program or signature.target.is_program)
    print(adapter.stub(), end="")
    return Status.OK


def _language_called(word: str) -> Language | None:
    """By its name, its title or its files' ending."""
    for language in languages().values():
        if word in (language.name, language.title.lower()):
            return language
    return language_of(f"stub.{word}")
