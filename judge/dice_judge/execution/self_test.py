"""Builds and calls the judge's own stub, to tell a fault of the machine from one of a submission."""

from __future__ import annotations

from contextlib import closing

from ..files import digest
from ..model import CompileError, JudgeError, SourceFile, Submission
from ..problem.spec import Limits
from .language import Language
from .program import compiled, toolchain_of
from .replies import Kind, fault_of
from .runner import Reset, Runner
from .sandbox.process import Sandbox
from .stdio import PLAINEST

_passed: set[str] = set()  # A class has many rejections, and one trial serves them all.


def require_working_toolchain(language: Language, limits: Limits, sandbox: Sandbox) -> None:
    """Raises JudgeError unless an empty solution gives its answer under these limits."""
    toolchain = toolchain_of(language).identity
    terms = digest(language.name, language.is_whole, toolchain, limits.seconds, limits.megabytes, sandbox.level)
    if terms in _passed or not language.has_stub:
        return
    failure = _failure_of_stub(language, limits, sandbox)
    if failure:
        raise JudgeError(f"the {language.title} toolchain {failure}")
    _passed.add(terms)


def _failure_of_stub(language: Language, limits: Limits, sandbox: Sandbox) -> str | None:
    file = SourceFile(f"stub{language.suffixes[0]}", language.stub(PLAINEST).encode())
    stub = Submission(file, is_program=language.is_whole)
    try:
        with compiled(stub, PLAINEST, limits, sandbox) as program, closing(Runner(program)) as runner:
            (reply,) = runner.run([PLAINEST.encode_args((0,))], Reset.STRICT)
    except CompileError as error:
        return f"cannot compile an empty solution: {error}"
    if reply.kind in (Kind.VALUE, Kind.PRINTED):
        return None
    detail = fault_of(reply.payload).text or reply.kind.name.lower()
    return f"cannot run an empty solution within the problem's limits: {detail}"
