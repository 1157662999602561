"""The adapter for whole programs, which read a case from standard input and print the answer."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...decoding import file_text
from ...model import CompileError, Counterexample, Fault, FaultKind, JudgeError, Place, SourceFile, Submission
from ...problem.base import Answer, Case, Checker, Difference
from ...problem.signatures.signature import Signature, Target
from ...problem.signatures.text_format import input_text, obstacle_to_program, output_text
from ...text import clip, counted, shown
from ..building import sanitizers
from ..building.build import Build
from ..building.stubs import whole_program, with_legal_names
from ..language import Language, Launch, file_beside
from ..reading.outline import as_offered
from ..reading.source import scan
from ..running.replies import MAX_PLACES, STACK_OVERFLOW, Kind, Reply, Usage, crash, payload_of
from ..sandbox.process import MIB
from ..sandbox.view import interpreter
from .adapter import Adapter, Lane, Reset, Timed, example_of_values, of_wrong_type

LONGEST_EDITED = MIB  # A longer output is checked as it is.
_STARTER_MEGABYTES = 12
_NOTHING_PRINTED = Fault("Printed nothing.", kind=FaultKind.SILENT)
_ONLY_THE_ANSWER = "Print only the answer: no prompt, label, bracket or length. Standard error is free for debugging."

_NEARLY = 0.9  # The kernel counts resident pages only roughly.
_SIGSEGV = 11
_SIGNALS = {
    6: "SIGABRT: abort(), a failed assert, or a damaged heap",
    8: "SIGFPE: division by zero",
    _SIGSEGV: "SIGSEGV: segmentation fault, from a bad index or pointer, or a missing return",
}
_SIGNALS[31] = _SIGNALS[6]  # sandbox/seccomp.py says why an abort can arrive as SIGSYS.


class StdioAdapter(Adapter):
    """Its driver is `starter.py`. A new process for each case is as good as a fork, and nothing warms up."""

    def __init__(self, language: Language, target: Target) -> None:
        self.language = language
        self.target = replace(target, is_program=True)
        self.spare_megabytes = language.spare_megabytes + _STARTER_MEGABYTES
        self.starts_slowly = language.program.starts_slowly
        self._edit: Callable[[bytes], bytes] | None = None

    def compile(self, build: Build) -> Launch:
        program = self.language.program
        if not program.is_script and not any(source.has(program.entry) for source in build.sources):
            raise CompileError(
                "Found no `main`. A whole program needs one, which reads its input and prints the answer."
            )
        once = program.compile(build)
        starter = build.write("dice_judge_starter.py", file_beside(__file__, "starter.py"))
        launch = program.starter(build) if program.starter else Launch([interpreter(), "-I", "-S", "-B", starter])
        return replace(
            once,
            command=[*launch.command, *once.command],
            environment={**once.environment, **launch.environment},
            watched=once.watched or once.command,
        )

    def timing_payload(self, requests: Sequence[bytes], folder: Path) -> bytes:
        (request,) = requests  # With no warm calls, a batch is one case.
        return self.payload(request, folder)

    def editing(self, edit: Callable[[bytes], bytes]) -> Adapter:
        changed = copy(self)
        changed._edit = edit
        return changed

    def _edited(self, output: bytes, edit: Callable[[bytes], bytes]) -> bytes:
        return edit(output) if len(output) <= LONGEST_EDITED else output

    def _is_blank(self, output: bytes) -> bool:
        return not output.strip()

    def understood(self, reply: Reply, build: Build) -> Reply:
        run = run_of(reply)
        if run is None:
            return reply
        return self._reply_for(run, build)._replace(usage=Usage(run.cpu_nanoseconds / 1e9, run.peak))

    def _reply_for(self, run: Run, build: Build) -> Reply:
        if run.peak > (build.limits.megabytes + self.spare_megabytes) * MIB:
            return Reply(Kind.MEMORY)
        # To get a larger stack, a program may do its work in a thread, whose failure leaves the status at 0.
        has_lost_its_thread = "Exception in thread" in run.errors and self._is_blank(run.output)
        if run.status == 0 and not has_lost_its_thread:
            return Reply(Kind.PRINTED, self._edited(run.output, self._edit) if self._edit else run.output)
        return _failure_of(run, self.language, build)

    def timed(self, reply: Reply, build: Build, cases: Sequence[Case], checker: Checker) -> Timed | None:
        (case,) = cases
        run = run_of(reply)
        if run is None or self._reply_for(run, build).kind is not Kind.PRINTED:
            return None
        is_right = checker.check_output(case, run.output).answer is Answer.RIGHT
        return Timed(run.nanoseconds, run.cpu_nanoseconds) if is_right else None

    def lanes(self, reset: Reset) -> Sequence[Lane]:
        """No case can touch another, so the two runners take turns, on a core each."""
        return [Lane(is_clean=True, reset=Reset.PROCESS), Lane(is_clean=False, reset=Reset.PROCESS)]

    def clarify(self, build: Build, fault: Fault) -> Fault:
        return self.language.program.clarify(build, fault)

    def wrong_answer(self, difference: Difference) -> Fault:
        if difference.is_empty:
            return _NOTHING_PRINTED
        if miscount := difference.miscount:
            noun = "row" if miscount.counts_rows else "value"
            sentence = f"Printed {counted(miscount.given, noun)} instead of {miscount.wanted:,}."
            return Fault(f"{sentence} {_ONLY_THE_ANSWER}" if miscount.has_extras_first else sentence)
        return super().wrong_answer(difference)

    def wrong_type(self, text: str) -> Fault:
        return Fault(f"Printed {clip(shown(text.strip()), 120)}.") if text.strip() else _NOTHING_PRINTED


class ArgumentsAdapter(StdioAdapter):
    """The input is a case's arguments, written as text."""

    def __init__(self, language: Language, signature: Signature) -> None:
        super().__init__(language, signature.target)
        self._signature = signature

    @property
    def obstacle(self) -> str:
        return obstacle_to_program(self._signature)

    def stub(self) -> str:
        language = self.language
        renamed = with_legal_names(self._signature, language.reserved, language.program.template)
        return around(language, self._signature, language.stub(renamed))

    def baseline(self, file: SourceFile, its_language: Language) -> Submission:
        """A class gets the stub's reading and printing."""
        if its_language.driver is None:
            return Submission(file)
        program = around(its_language, self._signature, file_text(file.data))
        return Submission(SourceFile(file.name, program.encode()), is_program=True)

    def payload(self, request: bytes, folder: Path) -> bytes:
        return self.input_text(request).encode().hex().encode()

    def write_input(self, request: bytes, path: Path) -> None:
        path.write_text(self.input_text(request), "utf-8")

    def answer_text(self, case: Case) -> str:
        return output_text(self._signature.returns, self._signature.decode_answer(case.answer).result)

    def input_text(self, request: bytes) -> str:
        return input_text(self._signature, self._signature.decode_args(request))

    def wrong_type(self, text: str) -> Fault:
        if not text.strip():
            return super().wrong_type(text)
        returns = self._signature.returns
        sentence = f"Printed {clip(shown(text.strip()), 120)}, which is not the expected {returns.name}."
        has_only_numbers = re.fullmatch(r"(?:[-\d.\s]|NaN|undefined|None)*", text)
        is_one_value = returns.has_length or len(text.split()) == 1
        if not (has_only_numbers and is_one_value):
            sentence += f" {_ONLY_THE_ANSWER}"
        return of_wrong_type(sentence, text, self._signature)

    def example(self, build: Build, case: Case, reply: Reply, array_form: int) -> Counterexample:
        signature = self._signature
        example = example_of_values(signature, case, reply)
        if reply.kind is Kind.VALUE:
            example = replace(
                example, actual_text=output_text(signature.returns, signature.decode_answer(reply.payload).result)
            )
        return replace(example, call=self.input_text(case.request), expected_output=self.answer_text(case))


def around(language: Language, signature: Signature, solution: str) -> str:
    """The solution, with code that reads its arguments and prints its result."""
    if language.program.template is None:
        raise JudgeError(f"the judge has no stub of a whole program in {language.title}")
    target = as_offered(signature.target, [scan(solution, language.syntax).outline])
    return whole_program(language.program.template, language.reserved, replace(signature, target=target), solution)


class Run(NamedTuple):
    status: int  # This is the exit status, or minus the signal.
    nanoseconds: int
    cpu_nanoseconds: int  # A submission could forge this, so no verdict of its own rests on it.
    peak: int
    position: int  # It has read so many bytes of standard input, unless it opened that anew.
    output: bytes
    errors: str

    @property
    def as_reply(self) -> Reply:
        figures = f"{self.status} {self.nanoseconds} {self.cpu_nanoseconds} {self.peak} {self.position}"
        return Reply(Kind.RAN, f"{figures} {self.output.hex()} {self.errors.encode().hex()}".encode())


def run_of(reply: Reply) -> Run | None:
    if reply.kind is not Kind.RAN:
        return None
    try:
        *figures, output, errors = reply.payload.decode().split(" ")
        complaint = bytes.fromhex(errors).decode(errors="replace")
        status, nanoseconds, cpu, peak, position = (int(figure[:15]) for figure in figures)
        return Run(status, nanoseconds, cpu, peak, position, bytes.fromhex(output), complaint)
    except ValueError:
        return None


def _failure_of(run: Run, language: Language, build: Build) -> Reply:
    """In the terms of a driver."""
    if _says(run, language.out_of_memory):
        return Reply(Kind.MEMORY)
    errors = build.tree.shortened(run.errors)
    places = places_in(errors, language.program.frame, build)
    status = run.status
    if build.is_sanitized:
        if finding := sanitizers.finding_in(errors):
            return Reply(Kind.ERROR, payload_of(Fault(finding, places)))
        caught = sanitizers.caught_signal(errors)
        if caught is None:  # The sanitizer itself may have failed, so this must not pass for a finding.
            return crash(_message(status, errors, language))
        status = -caught
    has_filled_its_stack = status == -_SIGSEGV and run.peak > _NEARLY * build.stack_megabytes * MIB
    is_reported = _says(run, language.stack_overflow) or (build.is_sanitized and "Sanitizer: stack-overflow" in errors)
    if is_reported or has_filled_its_stack:
        return crash(STACK_OVERFLOW, places)
    return Reply(Kind.ERROR, payload_of(Fault(_message(status, errors, language), places)))


def _says(run: Run, pattern: bytes | None) -> bool:
    return bool(pattern and re.search(pattern, run.errors.encode()))


def places_in(errors: str, pattern: str | None, build: Build) -> tuple[Place, ...]:
    """Those of the student's files in a stack that a runtime printed."""
    if build.is_sanitized:
        return sanitizers.addresses_in(errors)
    if pattern is None:
        return ()
    frames = re.finditer(pattern, errors, re.MULTILINE)
    places = [Place(int(frame["line"]), frame["file"]) for frame in frames]
    return tuple(place for place in places if build.tree.located([place]))[:MAX_PLACES]


def _message(status: int, errors: str, language: Language) -> str:
    pattern = language.program.message
    if pattern and (found := re.search(pattern, errors, re.MULTILINE)):
        return clip(" ".join(found["text"].split()), 400)
    if status < 0:
        return _SIGNALS.get(-status, f"The program was killed by signal {-status}.")
    return f"The program exited with status {status}. It must end with status 0."
