"""The adapter for a class or a function, which its language's driver loads and calls."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...model import Args, Counterexample, Fault, FaultKind
from ...problem.base import Case, Checker, Difference
from ...problem.signatures.effects import Effect
from ...problem.signatures.signature import Signature
from ...problem.signatures.text_format import only_python_and_java
from ...problem.types import Array, ValueType
from ...text import clip, counted
from ..building.build import Build
from ..building.stubs import with_legal_names
from ..language import Driver, Language, Launch
from ..reading.outline import as_offered
from ..running.replies import Kind, Reply
from .adapter import Adapter, Lane, Reset, Timed, changed_argument, example_of_values, of_wrong_type

_CYCLE = "a cycle: "  # A driver starts so to say that linked nodes have no end.
_NOTHING = ("None", "null", "undefined")  # A method that lacks its `return` gives one of these.


def stub_of(language: Language, signatures: Sequence[Signature]) -> str:
    """One file for them all."""
    return language.stub(*(with_legal_names(signature, language.reserved) for signature in signatures))


class CallAdapter(Adapter):
    def __init__(self, language: Language, driver: Driver, signature: Signature) -> None:
        self.language = language
        self.target = replace(signature.target, is_program=False)
        self.spare_megabytes = language.spare_megabytes
        self.forks = self.stops_forks = driver.forks
        self.compiles_once = driver.compiles_once
        self.array_forms = driver.array_forms
        self.runs_doctests = driver.runs_doctests and signature.target.is_function
        self.warm_calls = driver.warm_calls
        self.timing_environment = driver.timing_environment
        self._driver = driver
        self._signature = signature

    @property
    def obstacle(self) -> str:
        if self._signature.feature and not self._driver.step:
            return only_python_and_java(self._signature)
        return self._driver.obstacle(self._signature)

    def stub(self) -> str:
        return stub_of(self.language, [self._signature])

    def compile(self, build: Build) -> Launch:
        signature = self._signature
        launch = self._driver.compile(build, signature)
        types = [type_.driver_name for type_ in (signature.returns, *signature.types)]
        arguments = [str(build.limits.megabytes), *self.target.driver_arguments, *types]
        environment = {
            "DICE_JUDGE_NAMES": " ".join(self.target.spellings),
            "DICE_JUDGE_CHANGES": " ".join(map(str, signature.changed_places)),
            "DICE_JUDGE_RAISES": " ".join(",".join(self._driver.exceptions(name)) for name in signature.raises),
        }
        return replace(launch, command=[*launch.command, *arguments], environment={**launch.environment, **environment})

    def payload(self, request: bytes, folder: Path) -> bytes:
        return request

    def timing_payload(self, requests: Sequence[bytes], folder: Path) -> bytes:
        return b" ".join([b"%d" % len(requests), *requests])

    def timed(self, reply: Reply, build: Build, cases: Sequence[Case], checker: Checker) -> Timed | None:
        clocks = re.match(rb"(\d{1,15}) (\d{1,15})(?: |$)", reply.payload) if reply.kind is Kind.TIMED else None
        if clocks and checker.accepts_values(cases, reply.payload[clocks.end() :]):
            return Timed(int(clocks[1]), int(clocks[2]))
        return None

    def lanes(self, reset: Reset) -> Sequence[Lane]:
        is_fork = reset is Reset.STRICT and self.forks
        return [Lane(is_clean=is_fork or reset is Reset.PROCESS, reset=reset)]

    def clarify(self, build: Build, fault: Fault) -> Fault:
        return self._driver.clarify(build, fault)

    def wrong_answer(self, difference: Difference) -> Fault:
        if miscount := difference.miscount:
            return Fault(f"Returned {counted(miscount.given, 'element')} instead of {miscount.wanted:,}.")
        if difference.exception and (own := self._driver.exceptions(difference.exception)[0]) != difference.exception:
            return Fault(f"{difference.sentence} In {self.language.title}, throw {own}.")
        return super().wrong_answer(difference)

    def wrong_type(self, text: str) -> Fault:
        return wrong_type_for(self._signature, text)

    def example(self, build: Build, case: Case, reply: Reply, array_form: int) -> Counterexample:
        """The call is one that a student can paste, in the form that their own file has."""
        example = example_of_values(self._signature, case, reply)
        offered = replace(self._signature, target=as_offered(self.target, build.outlines))
        args = self._signature.decode_args(case.request)
        payloads = [case.answer, *[reply.payload] * (reply.kind is Kind.VALUE)]
        answers = map(self._signature.decode_answer, payloads)
        if array_form:
            args = tuple(map(_as_tuples, offered.types, args))
        return replace(
            example, call=self._driver.call(offered, args), drawings=drawings_of(self._signature, args, *answers)
        )


def drawings_of(signature: Signature, args: Args, *answers: Effect) -> dict[str, list[str]]:
    """Of the arguments, of the right answer and of any that was given."""
    values = list(zip(signature.names, signature.types, args, strict=True))
    for title, effect in zip(("expected", "actual"), answers, strict=False):
        values += [] if effect.raised else [(title, signature.returns, effect.result)]
        values += [(f"{name}, {title}", type_, value) for name, type_, value in signature.answer.changed_in(effect)]
    return {title: lines for title, type_, value in values if (lines := type_.drawing(value))}


def wrong_type_for(signature: Signature, text: str) -> Fault:
    param, value = changed_argument(text, signature) or (None, text)
    if value.startswith(_CYCLE):
        return Fault(f"{f'After the call, {param.name}' if param else 'The result'} has {clip(value, 200)}.")
    if param:
        return Fault(f"After the call, {param.name} is {clip(value, 120)}, which is no {param.type.name}.")
    sentence = f"Returned {clip(text, 120)}, which is not the expected {signature.name_of(signature.returns)}."
    if text in _NOTHING:
        return Fault(sentence, kind=FaultKind.NOTHING, subject=text)
    return of_wrong_type(sentence, text, signature)


def _as_tuples(type_: ValueType, value: Any) -> Any:
    if not isinstance(type_, Array) or type_.is_list:
        return value
    return tuple(_as_tuples(type_.item, item) for item in value)
