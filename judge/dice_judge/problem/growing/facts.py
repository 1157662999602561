"""The judge's side of `tracing.py`: what the reference's code says, and what a call of it shows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...model import Args
from ..checker import Comparison
from ..signature_problem import SignatureProblem
from ..signatures.effects import Effect
from .instrument import RETURNED, Mutant, Refusal
from .spoiling import Spoil

_STEPS_IN_A_REQUEST = 1_000_000  # This keeps each request far from the time that the problem's own code may take.


class Facts(NamedTuple):
    docs: dict[str, str]  # Each function, method and class has its docstring.
    constants: list[Any]  # These are the numbers and texts that the code may look for.
    spans: list[list[str]]  # The names in each are subtracted, or are the ends of one range.
    indexes: list[list[str]]  # The names in each stand in one expression with an index or a slice.
    side_by_side: list[list[str]]  # The names in each are read element by element together.
    raised: list[str]  # These names stand in its `raise` statements.
    picks_by_place: bool  # It has an index that is a number.
    bisects: bool
    only_matched: list[str]  # These names are only ever held against constants, as the name of a mode is.
    parses: bool  # It takes a text apart, and so expects a form.
    mutants: list[Mutant]
    lines: dict[int, int]
    refusals: dict[int, Refusal]
    finds: set[int]
    tie_breakers: list[Mutant]


class Trial(NamedTuple):
    args: Args
    text: str  # This is the call, as Python writes it.
    answer: Effect | None  # This is None if the input is none: the reference failed, or took too many steps.
    marks: frozenset[int]
    steps: int
    hints: list[tuple[Any, Any]]
    is_fragile: bool
    marks_by_step: Sequence[frozenset[int]] = ()  # These two are for a story.
    spoils: frozenset[Spoil] = frozenset()
    raised: str = ""  # A `raise` statement gave this exception, which is not declared.
    fault: str = ""  # This says how the reference failed, unless it did so on purpose or was slow.
    accidents: frozenset[int] = (
        frozenset()
    )  # These lines have no `raise`, but gave an exception for which there is one.


class Reference:
    """A problem's reference in Python, instrumented."""

    def __init__(self, problem: SignatureProblem) -> None:
        self._problem = problem
        self._signature = problem.signature
        self._file = problem.python_reference
        self.harmless: set[Spoil] = set()  # No trial reports these.
        fields = self._ask("facts")
        fields |= {key: list(map(Mutant._make, fields[key])) for key in ("mutants", "tie_breakers")}
        fields["refusals"] = {mark: Refusal(*refusal) for mark, refusal in fields["refusals"].items()}
        self.facts = Facts(**fields)
        self.steps = 0  # All its calls so far took this many.

    def trials(self, inputs: Sequence[Args], most_steps: int) -> list[Trial]:
        trials = []
        size = max(1, _STEPS_IN_A_REQUEST // most_steps)
        for start in range(0, len(inputs), size):
            batch = list(inputs[start : start + size])
            trials += [
                self._trial(args, *one)
                for args, one in zip(batch, self._ask("trials", batch, most_steps, self.harmless), strict=True)
            ]
        self.steps += sum(trial.steps for trial in trials)
        return trials

    def kills(
        self, trials: Sequence[Trial], mutants: Sequence[Mutant], first_only: bool = False, by_answer: bool = False
    ) -> list[list[Mutant]]:
        """For each input, the mutants that answer it otherwise. Unless `by_answer`, so do those that take too long."""
        tried = [[mutant for mutant in mutants if mutant.needs in trial.marks] for trial in trials]
        tasks = [(trial.args, trial.steps, [one[:2] for one in its]) for trial, its in zip(trials, tried, strict=True)]
        is_unordered = self._problem.spec.comparison is Comparison.UNORDERED
        places: list[list[int]] = []
        while len(places) < len(tasks):
            more, steps = self._ask(
                "kills", tasks[len(places) :], first_only, by_answer, is_unordered, _STEPS_IN_A_REQUEST
            )
            places += more
            self.steps += steps
        return [[its[place] for place in killed] for its, killed in zip(tried, places, strict=True)]

    def _trial(
        self, args: Args, ending: str, effect: Any, errors: list[tuple[str, str, int, bool]], *seen: Any
    ) -> Trial:
        signature = self._signature
        trial = Trial(args, signature.in_python(args), None, *seen)
        for name, declared, line, is_meant in errors:
            # A failed assert is no input, even where students must raise some kind of Exception.
            if name == AssertionError.__name__ and declared != name:
                return trial
            if is_meant and not declared:
                return trial._replace(raised=name)
            if not is_meant and declared in ("", Exception.__name__, *self.facts.raised):
                fault = f"fails with {name} in line {line}" if line else "gives a value of another type"
                trial = trial._replace(fault=fault, accidents=trial.accidents | {line})
        if ending != RETURNED:
            return trial
        answer = signature.answer.normalise(effect)
        if signature.answer.violation(answer, ""):
            is_story = signature.target.is_object
            wanted = "value of a method's type" if is_story else signature.name_of(signature.returns)
            return trial._replace(fault=f"gives no {wanted}")
        return trial._replace(answer=answer)

    def _ask(self, request: str, *arguments: Any) -> Any:
        return self._problem.code.ask(self._file, "traced", self._signature.contract, request, *arguments)
