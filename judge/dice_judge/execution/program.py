"""From a submission to a program that is ready to start."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from ..files import scratch_folder
from ..model import Args, CompileError, JudgeError, Submission
from ..problem.signature import Signature, Target
from ..problem.spec import Limits
from ..text import clip
from . import sanitizers
from .build import Build, FileTree, Toolchain
from .language import Language, Launch
from .languages import language_of, languages
from .outline import as_offered
from .replies import Fault, Reply
from .sandbox.process import MIB, REPLY_BYTES, Job, Sandbox
from .source import Source, ending_of, prepare, source_text
from .stdio import as_reply, for_whole_programs

_MOST_ITEMS = 500_000  # A driver cuts a result off here, unless the problem has answers that are nearly as long.
_SMALL_STACK_MEGABYTES = 32
_NEARLY_FULL = 8 * 2**20  # With fewer bytes free than this, a compiler's failure is laid on the disk.


@dataclass(frozen=True)
class Program:
    language: Language
    build: Build
    launch: Launch
    has_small_stack: bool = False

    @property
    def signature(self) -> Signature:
        return self.build.signature

    @property
    def limits(self) -> Limits:
        return self.build.limits

    @property
    def stack_megabytes(self) -> int:
        whole = self.build.stack_megabytes
        return min(whole, _SMALL_STACK_MEGABYTES) if self.has_small_stack else whole

    def with_stack_size(self, command: Sequence[str]) -> list[str]:
        """A runtime needs the last megabyte to report an overflow."""
        kibibytes = str((self.stack_megabytes - 1) * 1024)
        return [word.replace("{stack}", kibibytes) if word.startswith("-") else word for word in command]

    def with_seconds(self, seconds: float) -> Program:
        """The same files, under another time limit."""
        return replace(self, build=replace(self.build, limits=replace(self.limits, seconds=seconds)))

    def clarify(self, fault: Fault) -> Fault:
        """With hints, and with its places in the student's own files."""
        return self.language.clarify(self.build, Fault(fault.text, self.build.tree.located(fault.places)))

    def request_for(self, arguments: bytes) -> bytes:
        """From a case's arguments in wire form."""
        if not self.language.is_whole:
            return arguments
        return self.input_for(arguments).encode().hex().encode()

    def call_of(self, args: Args) -> str:
        """What a student can paste, in the form that their own file has."""
        target = as_offered(self.signature.target, self.build.sources)
        return self.language.call(replace(self.signature, target=target), args)

    def input_for(self, arguments: bytes) -> str:
        """What a whole program reads."""
        return self.language.call(self.signature, self.signature.decode_args(arguments))

    def understood(self, reply: Reply) -> Reply:
        return as_reply(reply, self.language, self.build) if self.language.is_whole else reply

    def job(self, folder: Path) -> Job:
        signature = self.signature
        toolchain = self.build.toolchain
        types = ",".join(type_.name for type_ in signature.types)
        arguments = [*signature.target.driver_arguments, types, signature.returns.name, str(self.limits.megabytes)]
        environment = {"ONLINE_JUDGE": "true", **toolchain.environment, **self.launch.environment}
        most_items = max(_MOST_ITEMS, self.limits.answer_bytes)
        environment["DICE_JUDGE_MAX_ITEMS"] = str(most_items)
        environment["DICE_JUDGE_STACK"] = str(self.stack_megabytes * MIB)
        if self.build.is_sanitized:
            environment.update(sanitizers.ENVIRONMENT)
        return Job(
            self.with_stack_size(self.launch.command) + ([] if self.language.is_whole else arguments),
            folder,
            seconds=self.limits.seconds + self.language.spare_seconds,
            megabytes=self.limits.megabytes + self.language.spare_megabytes,
            stack_megabytes=self.stack_megabytes,
            reply_bytes=max(REPLY_BYTES, 8 * most_items) + MIB,  # A whole program's output comes in hex.
            tools=toolchain.paths,
            readable=[self.build.folder, self.build.tree.root, *self.launch.readable],
            environment=environment,
        )


def toolchain_of(language: Language) -> Toolchain:
    if toolchain := language.find():
        return toolchain
    raise JudgeError(f"no {language.title} toolchain was found: {language.install}")


def language_for(submission: Submission) -> Language | None:
    """In the form that judges this submission."""
    language = language_of(submission.main.typed_name)
    return for_whole_programs(language) if language and submission.is_program else language


def sources_of(submission: Submission, language: Language, target: Target) -> list[Source]:
    """The main file comes first. Another that is no source code is left out."""
    sources = [prepare(source_text(submission.main.data), language.syntax, target)]
    for file in submission.others:
        with suppress(CompileError):
            text = source_text(file.data, may_be_empty=True)
            sources.append(prepare(text, language.syntax, target, file.name))
    return sources


@contextmanager
def compiled(
    submission: Submission,
    signature: Signature,
    limits: Limits,
    sandbox: Sandbox,
    debug: bool = False,
    is_baseline: bool = False,
) -> Iterator[Program]:
    """The program, whose files last as long as the context. Raises CompileError if there is none."""
    language = language_for(submission)
    if language is None:
        source_text(submission.main.data)  # This names what the file is, if it is no text.
        raise _unknown_language(submission.name)
    source, *helpers = sources_of(submission, language, signature.target)
    toolchain = toolchain_of(language)
    if debug and (obstacle := sanitizers.obstacle(language, sandbox)):
        raise JudgeError(obstacle)
    with scratch_folder() as scratch:
        if os.statvfs(scratch).f_flag & getattr(os, "ST_NOEXEC", 0):
            raise JudgeError(f"{scratch.parent} is mounted noexec; set TMPDIR to a folder that is not")
        name = submission.main.typed_name
        tree = FileTree(scratch / "files", name)
        build = Build(
            sandbox, toolchain, signature, limits, ending_of(name), source, helpers, tree, scratch, is_baseline
        )
        if debug:
            limits = sanitizers.with_room_for_checks(limits)
            build = replace(build, limits=limits, is_debug=True, is_sanitized=language.has_sanitizers)
        build.folder.mkdir()
        try:
            launch = language.compile(build)
        except CompileError as error:
            if build.is_sanitized:
                raise JudgeError(f"it does not compile with the sanitizers, which may be missing: {error}") from error
            if shutil.disk_usage(scratch).free < _NEARLY_FULL:
                raise JudgeError(f"{scratch.parent}: no space left to compile in") from error
            raise
        yield Program(language, build, launch)


def _unknown_language(file_name: str) -> CompileError:
    suffix = clip(PurePath(file_name).suffix, 20)
    found = f"The judge cannot run a {suffix} file" if suffix else "The file's name has no ending"
    known = ", ".join(f"{language.title} ({language.suffixes[0]})" for language in languages().values())
    return CompileError(f"{found}. Hand in source code in one of these, with its ending: {known}.")
