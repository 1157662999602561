"""From a submission to a program that is ready to start."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import cast

from ..files import scratch_folder
from ..model import CompileError, Fault, JudgeError, Submission
from ..problem.base import Checker, Limits
from ..problem.signatures.signature import Signature
from ..records import record
from ..text import clip
from .adapters.adapter import Adapter
from .adapters.calls import CallAdapter, stub_of
from .adapters.on_files import FileAdapter
from .adapters.stdio import ArgumentsAdapter
from .building import garbage, sanitizers
from .building.build import Build, FileTree, Toolchain
from .language import Language, Launch
from .languages import language_of, languages
from .reading.source import Source, ending_of, first_name, prepare, source_text, with_sound_encoding
from .sandbox.process import MIB, REPLY_BYTES, Job, Sandbox, require_room

_MOST_ITEMS = 500_000  # A driver cuts a result off here, unless the problem has answers that are nearly as long.
_SMALL_STACK_MEGABYTES = 32
_ANOTHER_LANGUAGE = "Whoever runs the judge can add a language in toolchains.yaml."
_PRODUCTS = ("program", "submission.so")  # A build of C or C++ makes one of these.


@record
class Program:
    adapter: Adapter
    build: Build
    launch: Launch
    has_small_stack: bool = False
    patience: float | None = None  # A call is stopped after so many CPU seconds, and never made again.

    @property
    def language(self) -> Language:
        return self.adapter.language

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

    def with_patience(self, seconds: float) -> Program:
        """Where the driver can stop a call itself, that costs no process."""
        hasty = replace(self, patience=seconds)
        return hasty if self.adapter.stops_forks else hasty.with_seconds(min(seconds, self.limits.seconds))

    @property
    def fills_much(self) -> bool:
        """Whether the garbage in its new variables may cost it a limit."""
        return garbage.is_costly(self.build)

    def stop_filling(self) -> None:
        """Puts a build without the garbage in the place of this one, for every process that starts from now on."""
        plain = replace(self.build, scratch=self.build.scratch / "unfilled", is_filled=False)
        if plain.folder.exists():
            return
        plain.folder.mkdir(parents=True)
        self.adapter.compile(plain)
        for product in filter(lambda path: path.name in _PRODUCTS, list(plain.folder.iterdir())):
            product.replace(self.build.folder / product.name)

    def clarify(self, fault: Fault) -> Fault:
        """With hints, and with its places in the student's own files."""
        return self.adapter.clarify(self.build, replace(fault, places=self.build.tree.located(fault.places)))

    def warnings(self) -> list[Fault]:
        """Those that point at bugs. This may run a linter."""
        return self.language.warnings(self.build, self.launch.compiler_output)

    def job(self, folder: Path) -> Job:
        toolchain = self.build.toolchain
        environment = {"ONLINE_JUDGE": "true", **toolchain.environment, **self.launch.environment}
        most_items = max(_MOST_ITEMS, self.limits.answer_bytes)
        environment["DICE_JUDGE_MAX_ITEMS"] = str(most_items)
        environment["DICE_JUDGE_STACK"] = str(self.stack_megabytes * MIB)
        if self.patience:
            environment["DICE_JUDGE_PATIENCE"] = str(round(1e6 * self.patience))
        if self.build.is_sanitized:
            environment.update(sanitizers.ENVIRONMENT)
        job = Job(
            self.with_stack_size(self.launch.command),
            folder,
            seconds=self.limits.seconds + self.language.spare_seconds,
            megabytes=self.limits.megabytes + self.adapter.spare_megabytes,
            stack_megabytes=self.stack_megabytes,
            reply_bytes=max(REPLY_BYTES, 8 * most_items) + MIB,  # A whole program's output comes in hex.
            tools=toolchain.paths,
            readable=[self.build.folder, self.build.tree.root, *self.launch.readable],
            environment=environment,
        )
        return self.adapter.prepared(job, self.limits)


def toolchain_of(language: Language) -> Toolchain:
    if toolchain := language.find():
        return toolchain
    raise JudgeError(f"no {language.title} toolchain was found: {language.install}")


def adapter_for(language: Language, signature: Signature | None, is_program: bool) -> Adapter:
    if signature is None:
        return FileAdapter(language)
    if is_program or language.driver is None:
        return ArgumentsAdapter(language, signature)
    if signature.target.is_object:
        from .adapters.stories import StoryAdapter

        return StoryAdapter(language, language.driver, signature)
    return CallAdapter(language, language.driver, signature)


def adapter_of(submission: Submission, signature: Signature | None) -> Adapter | None:
    """None if its language is unknown."""
    language = language_of(submission.main.typed_name)
    return adapter_for(language, signature, submission.is_program) if language else None


def sources_of(submission: Submission, adapter: Adapter) -> list[Source]:
    """The main file comes first. Another that is no source code is left out."""
    syntax = adapter.language.syntax
    sources = [prepare(source_text(with_sound_encoding(submission.main.data, syntax)), syntax, adapter.target)]
    for file in submission.others:
        with suppress(CompileError):
            text = source_text(with_sound_encoding(file.data, syntax), may_be_empty=True)
            sources.append(prepare(text, syntax, adapter.target, file.name))
    return sources


@contextmanager
def compiled(
    submission: Submission,
    signature: Signature | None,
    limits: Limits,
    sandbox: Sandbox,
    debug: bool = False,
    is_baseline: bool = False,
    earlier: Program | None = None,
    checker: Checker | None = None,
) -> Iterator[Program]:
    """The program, whose files last as long as the context. Raises CompileError if there is none.

    `earlier` is the same submission's for another function of the problem, and must last as long. The program talks
    with the `checker`, if that is an interactor.
    """
    adapter = adapter_of(submission, signature)
    if adapter is None:
        source_text(submission.main.data)  # This names what the file is, if it is no text.
        raise _unknown_language(submission.name)
    language = adapter.language
    if checker and checker.is_interactive:
        from .adapters.dialogue import DialogueAdapter, Interactor

        adapter = DialogueAdapter(language, cast(Interactor, checker))
    is_bound = not (is_baseline or submission.is_exempt)
    if is_bound:
        _hold_to_limits(submission, language, limits)
    require_expressible(adapter)
    source, *helpers = sources_of(submission, adapter)
    supplied = {PurePath(name).name.lower() for name, _ in signature.supplied} if signature else set()
    helpers = [helper for helper in helpers if first_name(PurePath(helper.name).name).lower() not in supplied]
    if is_bound and limits.forbidden:
        from .reading.forbidden import refuse_forbidden

        refuse_forbidden([source, *helpers], adapter.target, limits.forbidden, language.program.is_script)
    if earlier and adapter.compiles_once and earlier.build.sources == [source, *helpers]:
        build = replace(earlier.build, target=adapter.target, limits=limits, is_made=True)
        yield Program(adapter, build, replace(adapter.compile(build), compiler_output=earlier.launch.compiler_output))
        return
    toolchain = toolchain_of(language)
    if debug and (obstacle := sanitizers.obstacle(language, adapter.target, sandbox)):
        raise JudgeError(obstacle)
    with scratch_folder() as scratch:
        if os.statvfs(scratch).f_flag & getattr(os, "ST_NOEXEC", 0):
            raise JudgeError(f"{scratch.parent} is mounted noexec; set TMPDIR to a folder that is not")
        name = submission.main.typed_name
        tree = FileTree(scratch / "files", name)
        build = Build(
            sandbox, toolchain, adapter.target, limits, ending_of(name), source, helpers, tree, scratch, is_baseline
        )
        build = replace(build, is_filled=language.has_sanitizers and (is_bound or debug))
        if debug:
            limits = sanitizers.with_room_for_checks(limits)
            build = replace(build, limits=limits, is_debug=True, is_sanitized=language.has_sanitizers)
        build.folder.mkdir()
        try:
            launch = adapter.compile(build)
        except CompileError as error:
            require_room()
            if build.is_sanitized:
                raise JudgeError(f"it does not compile with the sanitizers, which may be missing: {error}") from error
            raise
        yield Program(adapter, build, launch)


def require_expressible(adapter: Adapter) -> None:
    """That is no student's fault."""
    if adapter.obstacle:
        raise JudgeError(f"{adapter.language.title} cannot express this problem: {adapter.obstacle}")


def stub_for(language: Language, signatures: Sequence[Signature], is_program: bool) -> str:
    """The empty solution of one function or of several. Raises JudgeError if there can be none."""
    adapters = [adapter_for(language, signature, is_program) for signature in signatures]
    for adapter in adapters:
        require_expressible(adapter)
    return stub_of(language, signatures) if len(signatures) > 1 else adapters[0].stub()


def _hold_to_limits(submission: Submission, language: Language, limits: Limits) -> None:
    if limits.languages is not None and language.name not in limits.languages:
        allowed = ", ".join(languages()[name].title for name in limits.languages)
        raise CompileError(f"This problem does not allow {language.title}. Hand in a solution in one of: {allowed}.")
    if limits.source_bytes and sum(len(file.data) for file in submission.files) > limits.source_bytes:
        raise CompileError(f"The source is larger than this problem's limit of {limits.source_bytes // 1024} KiB.")


def _unknown_language(file_name: str) -> CompileError:
    suffix = clip(PurePath(file_name).suffix, 20)
    found = f"The judge cannot run a {suffix} file" if suffix else "The file's name has no ending"
    known = ", ".join(f"{language.title} ({language.suffixes[0]})" for language in languages().values())
    return CompileError(f"{found}. Hand in source code in one of these, with its ending: {known}. {_ANOTHER_LANGUAGE}")
