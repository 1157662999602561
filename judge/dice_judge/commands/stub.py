"""`stub`: print the empty class or program, to hand out."""

from __future__ import annotations

from argparse import Namespace

from ..execution.language import Language
from ..execution.languages import language_of, languages
from ..execution.program import stub_for
from ..model import JudgeError
from ..problem.loading import load_problem, signature_parts
from . import Status


def main(args: Namespace) -> Status:
    language = _language_called(args.language.lower())
    if language is None:
        raise JudgeError(f"unknown language {args.language!r}; choose from {', '.join(languages())}")
    signatures = [part.signature for part in signature_parts(load_problem(args.problem, args.function), "`stub`")]
    print(stub_for(language, signatures, is_program=args.program or signatures[0].target.is_program), end="")
    return Status.OK


def _language_called(word: str) -> Language | None:
    """By its name, its title or its files' ending."""
    for language in languages().values():
        if word in (language.name, language.title.lower()):
            return language
    return language_of(f"stub.{word}")
