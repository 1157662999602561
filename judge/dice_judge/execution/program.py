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
from ..problem.spec import Limits
from ..problem.values import Signature
from ..text import clip
from .language import Language, Launch, Toolchain, Workshop
from .languages import language_of, languages
from .sandbox.process import Job, Sandbox
from .source import prepare, text_of

_NEARLY_FULL = 8 * 2**20


@dataclass(frozen=True)
class Program:
    language: Language
    shop: Workshop
    launch: Launch

    def job(self, folder: Path) -> Job:
        shop, signature = self.shop, self.shop.signature
        types = ",".join(param.type for param in signature.params)
        arguments = (signature.cls, signature.method, types, signature.returns, str(shop.limits.megabytes))
        return Job(
            [*self.launch.command, *arguments],
            folder,
            seconds=shop.limits.seconds + self.language.spare_seconds,
            megabytes=shop.limits.megabytes + self.language.spare_megabytes,
            tools=shop.toolchain.paths,
            readable=[shop.folder, *self.launch.readable],
            environment={**shop.toolchain.environment, **self.launch.environment},
        )


def toolchain_of(language: Language) -> Toolchain:
    if toolchain := language.find():
        return toolchain
    raise JudgeError(f"no {language.title} toolchain was found: {language.install}")


@contextmanager
def build(submission: Submission, signature: Signature, limits: Limits, sandbox: Sandbox) -> Iterator[Program]:
    text = text_of(submission)
    if not (language := language_of(submission.name)):
        suffix = clip(PurePath(submission.name).suffix, 20)
        known = ", ".join(f"{known.title} ({known.suffixes[0]})" for known in languages().values())
        found = f"The judge cannot run a {suffix} file" if suffix else "The file's name has no ending"
        raise CompileError(f"{found}. Hand in source code in one of these, with its ending: {known}.")
    toolchain = toolchain_of(language)
    with scratch_folder() as scratch:
        if os.statvfs(scratch).f_flag & getattr(os, "ST_NOEXEC", 0):
            raise JudgeError(f"{scratch.parent} is mounted noexec; set TMPDIR to a folder that is not")
        source = prepare(text, language.syntax, signature.cls)
        shop = Workshop(sandbox, toolchain, signature, limits, source, scratch, scratch / "build")
        shop.folder.mkdir()
        try:
            launch = language.build(shop)
        except CompileError as error:
            _rule_out_the_machine(language, shop, error)
            raise
        yield Program(language, shop, launch)


def _rule_out_the_machine(language: Language, shop: Workshop, error: CompileError) -> None:
    """A compiler also fails when it is broken or the disk is full, and that is no CE."""
    if shutil.disk_usage(shop.scratch).free < _NEARLY_FULL:
        raise JudgeError(f"{shop.scratch.parent}: no space left to compile in") from error
    if error.line is None:
        stub = prepare(language.stub(shop.signature), language.syntax, shop.signature.cls)
        try:
            language.build(replace(shop, source=stub))
        except CompileError as also:
            raise JudgeError(f"the {language.title} toolchain cannot compile an empty class: {also}") from also
