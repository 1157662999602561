"""The checker of a class with state. It holds each call against the reference's, up to the first wrong one."""

from __future__ import annotations

from functools import cached_property

from .base import Answer, Case, Checked, Difference
from .checker import Comparison, ValueChecker
from .signatures.effects import Effect
from .signatures.objects import ClassSignature, Told

_LONG_BYTES = 100_000  # A wrong answer is not read if it is longer than any right one by so many.


class StoryChecker(ValueChecker):
    """Of a wrong answer it keeps the calls up to the wrong one. A failure's text starts with `@` and its index."""

    signature: ClassSignature
    goes_by_bytes = False

    @cached_property
    def of_members(self) -> dict[str, ValueChecker]:
        comparisons = {False: Comparison.EXACT, True: Comparison.UNORDERED}
        return {
            member.key: ValueChecker(member.signature, comparisons[member.is_unordered], None, self.tolerance)
            for member in self.signature.members
        }

    def _first_wrong(self, expected: Told, actual: Told) -> int | None:
        """Among the calls that both have."""
        pairs = enumerate(zip(expected.effects, actual.effects, strict=False))
        for index, ((key, wanted), (its_key, given)) in pairs:
            if key != its_key or not self.of_members[key].same(wanted, given):
                return index
        return None

    def _same_result(self, expected: Told, actual: Told) -> bool:
        return len(expected.effects) == len(actual.effects) and self._first_wrong(expected, actual) is None

    def check_value(self, case: Case, value: bytes) -> Checked:
        if value == case.answer:
            return Checked(Answer.RIGHT, case.answer)
        if len(value) > 20 * len(case.answer) + _LONG_BYTES:
            return Checked(Answer.HUGE, b"a value of very many elements")
        expected: Told = self.signature.decode_answer(case.answer).result
        try:
            actual: Told = self.signature.decode_answer(value).result
        except ValueError:
            return Checked(Answer.MALFORMED)
        index = self._first_wrong(expected, actual)
        if index is None:
            return self._without_wrong_call(case, expected, actual)
        key, effect = actual.effects[index]
        if key != expected.effects[index][0]:
            return Checked(Answer.MALFORMED)
        if effect.raised:
            return Checked(Answer.RAISED, f"@{index},{effect.error}".encode(errors="replace"))
        # The earlier calls are kept as the reference's, since the text of an exception may differ from run to run.
        kept = Told([*expected.effects[:index], (key, effect)])
        return Checked(Answer.WRONG, self.signature.encode_answer(Effect(kept)))

    def _without_wrong_call(self, case: Case, expected: Told, actual: Told) -> Checked:
        index = len(actual.effects)
        letter, _, text = actual.stop.partition(" ")
        if index == len(expected.effects) and not actual.stop:
            return Checked(Answer.RIGHT, case.answer)
        if index < len(expected.effects) and letter == "E":
            return Checked(Answer.RAISED, f"@{index},{text}".encode(errors="replace"))
        if index < len(expected.effects) and letter == "?":
            return Checked(Answer.OTHER_TYPE, f"@{index} {expected.effects[index][0]} {text}".encode(errors="replace"))
        return Checked(Answer.MALFORMED)

    def difference(self, case: Case, kept: bytes) -> Difference:
        actual: Told = self.signature.decode_answer(kept).result
        index = len(actual.effects) - 1
        key, wanted = self.signature.decode_answer(case.answer).result.effects[index]
        (steps,) = self.signature.decode_args(case.request)
        args = steps[index][self.signature.story.by_key[key].place_of_args]
        return self.of_members[key].between(lambda: args, wanted, actual.effects[index][1])
