"""The adapter for whole programs whose cases are test files. No input or output passes through the judge's memory.

Beside each process's working folder lies an inbox, which it can only read, with a copy of the one input in hand.
The program prints into a file, which the judge then moves out of its reach.
"""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...model import EXCERPT_CHARACTERS, Counterexample, JudgeError
from ...problem.base import Case, Limits
from ...problem.on_files.file_problem import copy_as_text, path_of, start_of
from ...problem.on_files.tokens import start_of_output
from ...problem.signatures.signature import ANY_PROGRAM
from ...text import clip
from ..building.build import Build
from ..language import NATIVE_MEGABYTES, Language
from ..running.replies import Kind, Reply
from ..sandbox.process import MIB, Job
from .stdio import LONGEST_EDITED, Run, StdioAdapter, run_of

_OUTPUT_FILE = "dice_judge_output"  # starter.py knows this name too.


class FileAdapter(StdioAdapter):
    """An output is the path of its file, which lasts until the next reply of the same process."""

    works_ahead = False
    subject = "The program"

    def __init__(self, language: Language) -> None:
        super().__init__(language, ANY_PROGRAM)

    def stub(self) -> str:
        raise JudgeError("a problem without a signature has no stub")

    def prepared(self, job: Job, limits: Limits) -> Job:
        inbox = inbox_of(job.folder)
        inbox.mkdir()
        disk_megabytes = job.disk_megabytes + limits.output_megabytes
        environment = {**job.environment, "DICE_JUDGE_MAX_PRINTED": str(limits.output_megabytes * MIB)}
        if limits.output_covers_errors:
            environment["DICE_JUDGE_FILE_COUNTS"] = "1"
        return replace(job, readable=[*job.readable, inbox], disk_megabytes=disk_megabytes, environment=environment)

    def payload(self, request: bytes, folder: Path) -> bytes:
        path = inbox_of(folder) / "input"
        self.write_input(request, path)
        return payload_naming(os.fsencode(path))

    def collected(self, reply: Reply, folder: Path, limits: Limits) -> Reply:
        """A program that is stopped for its time or its disk may well have passed the limit on its output first."""
        if reply.kind in (Kind.LOADED, Kind.NOT_LOADED):
            return reply
        output = taken_from(folder, _OUTPUT_FILE)
        if output.stat().st_size > limits.output_megabytes * MIB:
            return Reply(Kind.OUTPUT, usage=reply.usage)
        if shutil.disk_usage(output.parent).free < MIB:  # The output may be cut short, and is gone by the next check.
            raise JudgeError(f"{folder.parents[1]}: no space left for a program's output")
        run = run_of(reply)
        return run._replace(output=os.fsencode(output)).as_reply if run else reply

    def write_input(self, request: bytes, path: Path) -> None:
        path.unlink(missing_ok=True)  # Some file systems write a file that is truncated out to the disk.
        copy_as_text(request, path)

    def input_text(self, request: bytes) -> str:
        return start_of(request)

    def answer_text(self, case: Case) -> str:
        return start_of(case.shown_answer or case.answer)

    def example(self, build: Build, case: Case, reply: Reply, array_form: int) -> Counterexample:
        expected = clip(self.answer_text(case), EXCERPT_CHARACTERS).rstrip()
        printed = None
        if reply.kind is Kind.VALUE:
            printed = clip(reply.payload.decode(errors="replace"), EXCERPT_CHARACTERS).rstrip()
        return Counterexample(
            args={},
            expected=expected,
            actual=printed,
            actual_text=printed or "nothing",
            call=clip(start_of(case.shown_request or case.request), EXCERPT_CHARACTERS),
            expected_output=expected,
            from_files=True,
        )

    def _reply_for(self, run: Run, build: Build) -> Reply:
        """A contest's limit covers the whole process. Only an interpreter or a virtual machine comes on top."""
        megabytes = build.limits.megabytes + self.language.spare_megabytes - NATIVE_MEGABYTES
        if run.status == 0 and run.peak > megabytes * MIB:
            return Reply(Kind.MEMORY)
        return super()._reply_for(run, build)

    def _edited(self, output: bytes, edit: Callable[[bytes], bytes]) -> bytes:
        path = path_of(output)
        if path.stat().st_size <= LONGEST_EDITED:
            path.write_bytes(edit(path.read_bytes()))
        return output

    def _is_blank(self, output: bytes) -> bool:
        return not start_of_output(output).strip()


def inbox_of(folder: Path) -> Path:
    return folder.with_suffix(".inbox")


def payload_naming(words: bytes) -> bytes:
    """The words are the path of the input and then the program's arguments, with a zero byte between each two."""
    return b"@" + words.hex().encode()


def taken_from(folder: Path, name: str) -> Path:
    """Moves a file out of a program's reach. For a link or anything else that the program put there, it is empty."""
    taken = folder.with_suffix(f".{name}")
    taken.unlink(missing_ok=True)
    with suppress(OSError):
        (folder / name).rename(taken)
        mode = taken.lstat().st_mode
        if stat.S_ISREG(mode) and mode & stat.S_IRUSR:
            return taken
        taken.rename(f"{taken}-{os.urandom(8).hex()}")
    taken.touch(exist_ok=False)
    return taken
