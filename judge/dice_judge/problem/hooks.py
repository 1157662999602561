"""What the judge may ask of `solution/hooks.py`. docs/problems.md describes each hook."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from random import Random
from typing import Any, NamedTuple

from ..model import Args, JudgeError
from ..text import clip
from .own_code import Call, OwnCode, raising

HOOKS_FILE = "solution/hooks.py"
HOOK_NAMES = (
    *("validate", "generate", "accepts", "trace", "explain", "clear_inputs", "find_slips", "known_slips"),
    *("exhaustive", "moves", "count_moves"),
)


class Step(NamedTuple):
    args: Args  # This is the input up to here. It may lie outside the constraints.
    row: dict[str, str]
    rule: str


class Slip(NamedTuple):
    name: str
    sentence: str
    rule: str = ""


class Reading(NamedTuple):
    """What a submission's answers show of it."""

    slips: Sequence[Slip] = ()  # Between them, these explain every answer.
    example: Args | None = None  # This input shows them well.
    certain: str = ""  # Where there are no slips, this may say what holds all the same.

    @property
    def sentences(self) -> str:
        return " ".join(slip.sentence for slip in self.slips) or self.certain


class CallEnd(str, Enum):
    """How a call ended, in the words that `find_slips` gets."""

    VALUE = "value"
    OTHER_TYPE = "other type"  # The result is then text that shows what came back.
    ERROR = "error"


class Hooks:
    """Each method raises JudgeError for a faulty hook. `objection` and those that give lists cope with none."""

    def __init__(self, code: OwnCode, has_file: bool) -> None:
        self._code = code
        self._has_file = has_file
        self._defined: dict[str, bool] = {}

    def has(self, name: str) -> bool:
        if name not in self._defined:
            self._defined[name] = self._has_file and self._ask("defines", name)
        return self._defined[name]

    @property
    def generates_by_group(self) -> bool:
        """Whether `generate` takes the group's name."""
        return self.has("generate") and bool(self._ask("generates_by_group"))

    def function_names(self) -> list[str]:
        return list(self._ask("function_names")) if self._has_file else []

    def accepts(self, args: Args, expected: Any, actual: Any) -> bool:
        try:
            return bool(self._ask("accepts", args, expected, actual, given=args))
        except JudgeError as error:
            answer = clip(repr(actual), 100)
            raise JudgeError(f"{error}; `accepts` must cope with any answer of the type, here {answer}") from error

    def objection(self, args: Args) -> str | None:
        """Why `validate` refuses the input, or None."""
        objection: str | None = self._ask("validate", args, given=args) if self.has("validate") else None
        return objection

    @contextmanager
    def generating(self, rng: Random, group: str) -> Iterator[Iterator[Args]]:
        """The inputs of `generate`. Afterwards `rng` has moved on by what the hook drew from it."""
        self._ask("start_generate", rng.getstate(), group)
        yield self._inputs()
        rng.setstate(self._ask("rng_state"))

    def exhaustive(self) -> Iterator[Args]:
        self._ask("start_exhaustive")
        return self._inputs()

    def trace(self, args: Args) -> list[Step]:
        steps = self._ask("trace", args, given=args) if self.has("trace") else []
        return [Step(tuple(step_args), row, rule) for step_args, row, rule in steps]

    def explain(self, args: Args, answers: list[Any], index: int) -> tuple[str, str]:
        sentence, rule = self._ask("explain", args, answers, index, given=args)
        return sentence, rule

    def clear_inputs(self) -> list[Args]:
        return list(map(tuple, self._ask("clear_inputs"))) if self.has("clear_inputs") else []

    def find_slips(self, calls: Sequence[tuple[Args, CallEnd, Any]]) -> Reading:
        plain_calls = [(args, ending.value, result) for args, ending, result in calls]
        slips, example, certain = self._ask("find_slips", plain_calls)
        return Reading(tuple(map(Slip._make, slips)), example and tuple(example), certain)

    def slip_names(self) -> list[str]:
        """Those of `known_slips`. Variants of one slip repeat its name."""
        return list(self._ask("slip_names")) if self.has("known_slips") else []

    def slip_answers(self, index: int, inputs: Sequence[Args]) -> list[Any]:
        """What one of the known slips answers. None stands for an error."""
        return list(self._ask("slip_answers", index, list(inputs)))

    def moves_played(self, inputs: Sequence[Args]) -> int:
        """How many distinct moves the inputs play between them."""
        calls = [Call((index == 0, args), args) for index, args in enumerate(inputs)]
        return int(max(raising(self._code.try_each(HOOKS_FILE, "tally_moves", calls)), default=0))

    def count_moves(self) -> int:
        return int(self._ask("count_moves"))

    def _inputs(self) -> Iterator[Args]:
        while (args := self._ask("next_input")) is not None:
            yield tuple(args)

    def _ask(self, request: str, *arguments: Any, given: Args | None = None) -> Any:
        return self._code.ask(HOOKS_FILE, request, *arguments, given=given)
