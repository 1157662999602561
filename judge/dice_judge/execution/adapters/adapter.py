"""What differs between the ways to run a submission. `calls.py` and `stdio.py` each hold one."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from ...model import Counterexample, Fault, FaultKind, SourceFile, Submission
from ...problem.base import Case, Checker, Difference, Limits
from ...problem.signatures.signature import Param, Signature, Target
from ..building.build import Build
from ..language import Language, Launch
from ..running.replies import Kind, Reply, text_of
from ..sandbox.process import Job, Process


class Reset(IntEnum):
    """What separates a call from the one before it. Each is stronger and slower than the last."""

    NONE = -1  # The call meets whatever the last one left.
    CHEAP = 0  # The submission is put back as it was loaded, in the same process.
    STRICT = 1  # The call is made in a fork, or after the best reset that the driver has.
    PROCESS = 2  # The call is made in a fork, or in a new process.


class Lane(NamedTuple):
    """Which of two runners makes a call, and after which reset."""

    is_clean: bool  # That runner's processes make one call each, or none but in forks.
    reset: Reset


class Timed(NamedTuple):
    nanoseconds: int
    cpu_nanoseconds: int  # These cover a little more than the calls, but no time that they waited for a core.


class Adapter(ABC):
    """One language, with one way to run its submissions. `Driver` says what these fields mean."""

    language: Language
    target: Target  # A submission must offer this.
    spare_megabytes: int
    forks = True
    stops_forks = False  # Its driver stops a fork that outlasts `Program.patience`.
    compiles_once = False
    starts_slowly = False
    runs_doctests = False
    array_forms = 1
    warm_calls = 0
    timing_environment: Mapping[str, str] = {}
    works_ahead = True  # A process may be sent several requests at once.
    subject = "A call"  # A sentence about a broken limit starts with this.

    # Building

    @property
    def obstacle(self) -> str:
        """Why no submission of this kind can do what the problem asks. It is empty if one can."""
        return ""

    @abstractmethod
    def stub(self) -> str:
        """An empty solution. Raises JudgeError if the judge cannot write one."""

    @abstractmethod
    def compile(self, build: Build) -> Launch: ...

    def baseline(self, file: SourceFile, its_language: Language) -> Submission:
        """One of the problem's own solutions, in the form that it is timed in."""
        return Submission(file)

    # Requests, replies and resets

    def prepared(self, job: Job, limits: Limits) -> Job:
        """With what its process needs besides the program. The methods below get that job's folder."""
        return job

    @abstractmethod
    def payload(self, request: bytes, folder: Path) -> bytes:
        """What the driver is sent for a case."""

    @abstractmethod
    def timing_payload(self, requests: Sequence[bytes], folder: Path) -> bytes: ...

    def attended(self, process: Process, folder: Path, next_reply: Callable[[], Reply], limits: Limits) -> Reply:
        """The reply to the call in hand."""
        return self.collected(next_reply(), folder, limits)

    def collected(self, reply: Reply, folder: Path, limits: Limits) -> Reply:
        """With what the call left in the folder."""
        return reply

    def understood(self, reply: Reply, build: Build) -> Reply:
        return reply

    @abstractmethod
    def timed(self, reply: Reply, build: Build, cases: Sequence[Case], checker: Checker) -> Timed | None:
        """What the reply to a timing request measured, or None unless all its answers are right."""

    @abstractmethod
    def lanes(self, reset: Reset) -> Sequence[Lane]:
        """Calls that need at least this reset take turns on these."""

    # Whole programs

    def write_input(self, request: bytes, path: Path) -> None:
        """What the submission finds on standard input."""
        raise NotImplementedError

    def input_text(self, request: bytes) -> str:
        """The start of that."""
        raise NotImplementedError

    def answer_text(self, case: Case) -> str:
        """The start of what the submission should print."""
        raise NotImplementedError

    def editing(self, edit: Callable[[bytes], bytes]) -> Adapter:
        """A copy that changes each output before it is checked."""
        raise NotImplementedError

    # Wording

    @abstractmethod
    def clarify(self, build: Build, fault: Fault) -> Fault:
        """With the language's hints."""

    def wrong_answer(self, difference: Difference) -> Fault:
        if difference.sentence:
            return Fault(difference.sentence)
        return Fault("The answer differs from the reference's.", kind=FaultKind.ONLY_DIFFERS)

    @abstractmethod
    def wrong_type(self, text: str) -> Fault:
        """`text` shows what came back."""

    @abstractmethod
    def example(self, build: Build, case: Case, reply: Reply, array_form: int) -> Counterexample:
        """The input, and the right answer beside the given one."""


def example_of_values(signature: Signature, case: Case, reply: Reply) -> Counterexample:
    args = signature.as_data(signature.decode_args(case.request))
    answer = signature.decode_answer(case.answer)
    example = Counterexample(args, signature.answer.as_data(answer), *returned(reply, signature))
    return replace(example, expected_text=signature.shown(answer)) if signature.is_pythons else example


def returned(reply: Reply, signature: Signature) -> tuple[Any, str]:
    """What came back, as a JSON value and as text."""
    import json

    if reply.kind in (Kind.WRONG_TYPE, Kind.HUGE):
        text = text_of(reply.payload)
        if changed := changed_argument(text, signature):
            text = f"{changed[0].name} = {changed[1]}"
        return text, text
    if reply.kind is not Kind.VALUE:
        return None, "nothing"
    value = signature.decode_answer(reply.payload)
    data = signature.answer.as_data(value)
    text = signature.shown(value)
    try:
        json.dumps(data, allow_nan=False)
    except ValueError:
        return text, text  # JSON has no NaN and no infinity.
    return data, text


def changed_argument(text: str, signature: Signature) -> tuple[Param, str] | None:
    """The parameter and its value, if a driver's text shows an argument and not the result."""
    for index in signature.changed_places:
        if text.startswith(f"#{index} "):
            return signature.params[index], text.partition(" ")[2]
    return None


def of_wrong_type(sentence: str, text: str, signature: Signature) -> Fault:
    wants_whole_numbers = {leaf.python_type for leaf in signature.returns.leaf_types} == {int}
    has_fraction = wants_whole_numbers and re.search(r"\d\.\d", text)
    return Fault(sentence, kind=FaultKind.FRACTION if has_fraction else FaultKind.WRONG_TYPE, subject=text)
