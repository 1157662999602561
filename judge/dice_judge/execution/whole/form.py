"""A language in the form that judges whole programs."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...model import CompileError, JudgeError
from ...problem.signature import Param, Signature
from ...problem.target import Target
from ...problem.text_format import input_text
from ...problem.types import INT
from ..build import Build
from ..language import FEWEST_PAIRS, Language, Launch, WholeProgram, file_beside
from ..sandbox.view import interpreter
from ..source.outline import as_offered
from ..source.recognising import scan
from .stubs import whole_program

_STARTER_MEGABYTES = 12
PLAINEST = Signature(Target("Probe", "probe"), (Param("number", INT),), INT)  # Every language has a stub for this.


def for_whole_programs(language: Language) -> Language:
    """A new process for each case is as good as a fork, and nothing warms up."""
    if language.is_whole:
        return language
    return replace(
        language,
        is_whole=True,
        compile=partial(_compile, language.whole),
        stub=partial(_stub, language),
        call=input_text,
        clarify=language.whole.clarify,
        spare_megabytes=language.spare_megabytes + _STARTER_MEGABYTES,
        forks=True,
        conventions=1,
        warm_calls=0,
        timing_pairs=FEWEST_PAIRS,
        timing_environment={},
    )


def around(language: Language, signature: Signature, solution: str) -> str:
    """The solution, with code that reads its arguments and prints its result."""
    if language.whole.template is None:
        raise JudgeError(f"the judge has no stub of a whole program in {language.title}")
    target = as_offered(signature.target, [scan(solution, language.syntax)])
    return whole_program(language.whole.template, replace(signature, target=target), solution)


def _stub(language: Language, signature: Signature) -> str:
    return around(language, signature, language.stub(signature))


def _compile(whole: WholeProgram, build: Build) -> Launch:
    if not whole.is_script and not any(source.has(whole.entry) for source in build.sources):
        raise CompileError("Found no `main`. A whole program needs one, which reads its input and prints the answer.")
    once = whole.compile(build)
    starter = build.write("dice_judge_starter.py", file_beside(__file__, "starter.py"))
    launch = whole.starter(build) if whole.starter else Launch([interpreter(), "-I", "-S", "-B", starter])
    return replace(
        once,
        command=[*launch.command, *once.command],
        environment={**once.environment, **launch.environment},
        watched=once.watched or once.command,
    )
