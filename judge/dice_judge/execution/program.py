"""From a submission to a program that is ready to start."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from ..files import scratch_folder
from ..model import CompileError, JudgeError, Submission
from ..problem.signature import Signature
from ..problem.spec import Limits
from ..text import clip
from .build import Build
from .language import Language, Launch
from .languages import language_of, languages
from .replies import Fault
from .sandbox.process import Job, Sandbox
from .source.recognising import source_text
from .source.rewriting import prepare
from .toolchain import Toolchain

_NEARLY_FULL = 8 * 2**20  # With fewer bytes free than this, a compiler's failure is laid on the disk.


@dataclass(frozen=True)
class Program:
    language: Language
    build: Build
    launch: Launch

    @property
    def signature(self) -> Signature:
        return self.build.signature

    @property
    def limits(self) -> Limits:
        return self.build.limits

    def clarify(self, fault: Fault) -> Fault:
        return self.language.clarify(self.build, fault)

    def job(self, folder: Path) -> Job:
        signature = self.signature
        toolchain = self.build.toolchain
        types = ",".join(type_.name for type_ in signature.types)
        arguments = [*signature.target.driver_arguments, types, signature.returns.name, str(self.limits.megabytes)]
        return Job(
            [*self.launch.command, *arguments],
            folder,
            seconds=self.limits.seconds + self.language.spare_seconds,
            megabytes=self.limits.megabytes + self.language.spare_megabytes,
            tools=toolchain.paths,
            readable=[self.build.folder, *self.launch.readable],
            environment={"ONLINE_JUDGE": "true", **toolchain.environment, **self.launch.environment},
        )


def toolchain_of(language: Language) -> Toolchain:
    if toolchain := language.find():
        return toolchain
    raise JudgeError(f"no {language.title} toolchain was found: {language.install}")


@contextmanager
def compiled(submission: Submission, signature: Signature, limits: Limits, sandbox: Sandbox) -> Iterator[Program]:
    """The program, whose files last as long as the context. Raises CompileError if there is none."""
    text = source_text(submission.main.data)
    language = language_of(submission.name)
    if language is None:
        raise _unknown_language(submission.name)
    toolchain = toolchain_of(language)
    source = prepare(text, language.syntax, signature.target)
    with scratch_folder() as scratch:
        if os.statvfs(scratch).f_flag & getattr(os, "ST_NOEXEC", 0):
            raise JudgeError(f"{scratch.parent} is mounted noexec; set TMPDIR to a folder that is not")
        build = Build(sandbox, toolchain, signature, limits, submission.name, source, scratch)
        build.folder.mkdir()
        try:
            launch = language.compile(build)
        except CompileError as error:
            _rule_out_the_machine(language, build, error)
            raise
        yield Program(language, build, launch)


def _unknown_language(file_name: str) -> CompileError:
    suffix = clip(PurePath(file_name).suffix, 20)
    found = f"The judge cannot run a {suffix} file" if suffix else "The file's name has no ending"
    known = ", ".join(f"{language.title} ({language.suffixes[0]})" for language in languages().values())
    return CompileError(f"{found}. Hand in source code in one of these, with its ending: {known}.")


def _rule_out_the_machine(language: Language, build: Build, error: CompileError) -> None:
    """A compiler also fails when it is broken or the disk is full, and that is no CE."""
    if shutil.disk_usage(build.scratch).free < _NEARLY_FULL:
        raise JudgeError(f"{build.scratch.parent}: no space left to compile in") from error
    if error.line is not None:
        return
    stub = prepare(language.stub(build.signature), language.syntax, build.signature.target)
    try:
        language.compile(replace(build, source=stub))
    except CompileError as stub_error:
        raise JudgeError(f"the {language.title} toolchain cannot compile an empty class: {stub_error}") from stub_error
