"""Builds and calls the judge's own stub, to tell a fault of the machine from one of a submission."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace

from ...files import digest, scratch_folder
from ...model import CompileError, JudgeError, SourceFile, Submission
from ...problem.base import Limits
from ...problem.signatures.signature import Param, Signature, Target
from ...problem.types import INT
from ...text import clip
from ..adapters.adapter import Reset
from ..building.build import COMPILE_MEGABYTES
from ..building.toolchains import toolchains_mark
from ..language import Language
from ..program import adapter_for, compiled, toolchain_of
from ..sandbox.process import Job, Process, Sandbox
from .replies import Kind, fault_of
from .runner import Runner

PLAINEST = Signature(Target("Probe", "probe"), (Param("number", INT),), INT)  # Every language has a stub for this.
_CANNOT_START = (126, 127)  # A shell and the dynamic loader end with these.
_passed: set[str] = set()  # A class has many rejections, and one trial serves them all.


def require_working_toolchain(language: Language, is_program: bool, limits: Limits, sandbox: Sandbox) -> None:
    """Raises JudgeError unless an empty solution gives its answer under these limits."""
    toolchain = (toolchain_of(language).identity, toolchains_mark())
    terms = digest(language.name, is_program, toolchain, limits.seconds, limits.megabytes, sandbox.level)
    has_stub = language.driver is not None or language.program.template is not None
    if terms in _passed:
        return
    if not has_stub:
        _require_starting_programs(language, sandbox)
    elif failure := _failure_of(stub_in(language, is_program), Limits(limits.seconds, limits.megabytes), sandbox):
        raise JudgeError(f"the {language.title} toolchain {failure}")
    _passed.add(terms)


def _require_starting_programs(language: Language, sandbox: Sandbox) -> None:
    """For a language of the user's own, which has no stub. Each program is asked for its version, confined."""
    toolchain = toolchain_of(language)
    with scratch_folder() as folder:
        for program in toolchain.programs:
            job = Job([program, "--version"], folder, 0, COMPILE_MEGABYTES, tools=toolchain.paths)
            ending = Process(sandbox, replace(job, environment=toolchain.environment)).wait()
            if ending.code in _CANNOT_START or ending.code < 0:
                raise JudgeError(
                    f"{program} does not start in the sandbox: {clip(ending.head.decode(errors='replace'), 300)}"
                )


def stub_in(language: Language, is_program: bool) -> Submission:
    file = SourceFile(f"stub{language.suffixes[0]}", adapter_for(language, PLAINEST, is_program).stub().encode())
    return Submission(file, is_program=is_program)


def _failure_of(stub: Submission, limits: Limits, sandbox: Sandbox) -> str | None:
    try:
        with compiled(stub, PLAINEST, limits, sandbox) as program, closing(Runner(program)) as runner:
            (reply,) = runner.run([PLAINEST.encode_args((0,))], Reset.STRICT)
    except CompileError as error:
        return f"cannot compile an empty solution: {error}"
    if reply.kind in (Kind.VALUE, Kind.PRINTED):
        return None
    detail = fault_of(reply.payload).text or reply.kind.name.lower()
    return f"cannot run an empty solution within the problem's limits: {detail}"
