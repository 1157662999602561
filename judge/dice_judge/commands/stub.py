from __future__ import annotations

from argparse import Namespace

from ..execution.languages import language_of, languages
from ..model import JudgeError
from ..problem.loading import Problem


def main(args: Namespace) -> int:
    wanted = args.language.lower()
    named = (language for language in languages().values() if wanted in (language.name, language.title.lower()))
    if not (language := next(named, None) or language_of(f"stub.{wanted}")):
        raise JudgeError(f"unknown language {args.language!r}; choose from {', '.join(languages())}")
    print(language.stub(Problem(args.problem).signature), end="")
    return 0
