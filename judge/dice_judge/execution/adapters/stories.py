"""The adapter for a class with state. It differs from that for a call only in how it shows a failure."""

from __future__ import annotations

import re
from dataclasses import replace

from ...model import Counterexample, Fault
from ...problem.base import Case
from ...problem.signatures.objects import ClassSignature, Step, Told
from ..building.build import Build
from ..running.replies import Kind, Reply, text_of
from .adapter import example_of_values
from .calls import CallAdapter, drawings_of, wrong_type_for

_FAILED_STEP = rb"@(\d{1,9})[ ,]"  # The checker puts this before the text of a step that failed.
_LONGEST_REMARK = 40


class StoryAdapter(CallAdapter):
    _signature: ClassSignature
    subject = "A story of calls"

    def wrong_type(self, text: str) -> Fault:
        key, _, shown = text.partition(" ")[2].partition(" ")
        member = self._signature.story.by_key.get(key)
        if member is None:
            return Fault("A call returned a value of another type.")
        if member.makes:
            return Fault(f"Returned {shown[:120]}, which is no {self.target.name}.")
        return wrong_type_for(member.signature, shown)

    def example(self, build: Build, case: Case, reply: Reply, array_form: int) -> Counterexample:
        """The story ends with its first wrong call, if that is known."""
        signature = self._signature
        steps: list[Step] = signature.decode_args(case.request)[0]
        right: Told = signature.decode_answer(case.answer).result
        given: Told | None = signature.decode_answer(reply.payload).result if reply.kind is Kind.VALUE else None
        marked = re.match(_FAILED_STEP, reply.payload)
        count = len(given.effects) if given else int(marked[1]) + 1 if marked else 0
        is_known = 0 < count <= len(steps)
        count = count if is_known else len(steps)

        write = self._driver.step
        assert write
        lines: list[str] = []
        for step, (key, effect) in zip(steps[:count], right.effects, strict=False):
            member = signature.story.by_key[key]
            is_last = len(lines) == count - 1
            lines.append(write(member, step, "" if is_last else next(iter(effect.raised), "")))
            shown = member.signature.answer.in_python(effect)
            remark = shown if member.tells_something and not effect.raised and len(shown) <= _LONGEST_REMARK else ""
            remark = "<- the first wrong call" * is_known if is_last else remark
            lines[-1] += f"  {self.language.comment} {remark}" if remark else ""

        actual = text_of(reply.payload).split(" ", 2)[-1] if reply.kind is Kind.WRONG_TYPE else "nothing"
        answers = [effect, *(effect for _, effect in (given.effects[-1:] if given else ()))]
        return replace(
            example_of_values(signature, case, reply),
            call="\n".join(lines),
            expected_text=shown if is_known else "an answer to each call",
            actual_text=member.signature.answer.in_python(answers[-1]) if given else actual,
            drawings=drawings_of(member.signature, steps[count - 1][member.place_of_args], *answers),
        )
