"""What every problem is: a suite of cases, and a checker for the answers to them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import field, replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from ..model import Group, JudgeError
from ..records import record
from .signatures.signature import Signature, Target

EXTRA = "--cases"  # This group and the next are named after the options that add them.
EXHAUSTIVE = "--exhaustive"
GENERATED = "generated"  # Unless groups generate their own, the generated cases form the group of this name.
_RULE = "rule-"
HIDDEN_ID = "(hidden)"
SECONDS = (0.1, 600)  # A limit lies within these bounds, wherever it is given.
MEGABYTES = (16, 65_536)
SHORT_BYTES = 60  # An input is short up to this size in wire form.
_Item = TypeVar("_Item")


class Case(NamedTuple):
    """With a signature, the first two hold the arguments and the answer in wire form. Otherwise they name files."""

    request: bytes
    answer: bytes
    group: str = ""
    id: str = ""
    why: str = ""
    shown_request: bytes = b""  # A package may show students these two files in place of the first two.
    shown_answer: bytes = b""
    may_time_out: bool = False  # The input is larger than the statement promises, so only a wrong answer counts.


def rule_group(number: int) -> str:
    """The name of the group whose cases need this rule of the reference's."""
    return f"{_RULE}{number}"


def family_of(group: str) -> str:
    """The groups of the rules are parts of the group `generated`."""
    return GENERATED if group.startswith(_RULE) and group.removeprefix(_RULE).isdigit() else group


def spread(items: Sequence[_Item], most: int) -> list[_Item]:
    """Up to so many, evenly from first to last."""
    count = min(most, len(items))
    return [items[index * len(items) // count] for index in range(count)]


@record
class Suite:
    written: list[Case]  # These come from case files or tell the reference's rules apart, and are played first.
    generated: list[Case]
    groups: Mapping[str, Group]  # These say how the cases count, but not yet how many there are.
    digest: str = ""  # This names what the options add to the problem's own digest.
    answer_bytes: int = 0  # The longest answer in wire form has this many.
    moves: dict[str, int] | None = None  # Under --exhaustive, this counts the moves `played`, and their `total`.
    subtasks: frozenset[str] = frozenset()  # Failures in one of these groups cost no other group its cases.
    requires: Mapping[str, Sequence[str]] = field(default_factory=dict)  # A group earns only if these pass in full.
    hidden: frozenset[str] = frozenset()  # These groups must not be shown.
    withheld: frozenset[bytes] = frozenset()  # In the visible part, these are the inputs that only hidden cases have.
    unanswered: str = ""  # This tells of a drawn input that was left out, since the reference failed on it.
    idle: Sequence[frozenset[bytes]] = ()  # A constant, or an argument handed back, passes the inputs in each of these.

    @cached_property
    def cases(self) -> list[Case]:
        return self.written + self.generated

    @cached_property
    def visible_part(self) -> Suite:
        if not self.hidden:
            return self
        written = [case for case in self.written if case.group not in self.hidden]
        generated = [case for case in self.generated if case.group not in self.hidden]
        withheld = {case.request for case in self.cases} - {case.request for case in written + generated}
        return replace(self, written=written, generated=generated, hidden=frozenset(), withheld=frozenset(withheld))

    @cached_property
    def hidden_part(self) -> Suite:
        """An id or a purpose may tell the input, so the cases have none."""

        def nameless(cases: list[Case]) -> list[Case]:
            return [case._replace(id=HIDDEN_ID, why="") for case in cases if case.group in self.hidden]

        return replace(self, written=nameless(self.written), generated=nameless(self.generated), moves=None)


class Answer(Enum):
    """What a checker finds an answer to be."""

    RIGHT = auto()
    WRONG = auto()
    OTHER_TYPE = auto()
    HUGE = auto()  # It is wrong, and so long that every such case would take a while.
    RAISED = auto()  # It is an exception that the problem declares, but not for this case. What is kept describes it.
    MALFORMED = auto()  # No driver writes this.


class Checked(NamedTuple):
    answer: Answer
    kept: bytes = b""  # A report needs no more of the answer than this.
    reason: str = ""  # The checker may say this of a wrong one.


class Miscount(NamedTuple):
    given: int
    wanted: int
    counts_rows: bool
    has_extras_first: bool  # The right answer is there, after something else.


class Difference(NamedTuple):
    """How a wrong answer differs from the right one. The default says that nothing more is known."""

    sentence: str = ""
    is_empty: bool = False
    miscount: Miscount | None = None
    exception: str = ""  # The call had to raise this.


class Checker(ABC):
    """The only code that says whether an answer is right. Raises JudgeError if it fails itself."""

    is_interactive = False  # It then talks with the submission, as execution/adapters/dialogue.py describes.

    @property
    def is_undecided(self) -> bool:
        """Whether it lets every answer pass, since it cannot tell. One that differs then gets no verdict."""
        return False

    @abstractmethod
    def check_output(self, case: Case, output: bytes) -> Checked:
        """For what a whole program printed. Where the case names files, `output` does too."""

    def check_value(self, case: Case, value: bytes) -> Checked:
        """For what a call returned, in wire form."""
        return Checked(Answer.MALFORMED)

    def accepts_values(self, cases: Sequence[Case], values: bytes) -> bool:
        """For what several calls returned, one after the other."""
        return False

    def same_kept(self, one: bytes, other: bytes) -> bool:
        """Whether what was kept of two answers shows them to be the same, be it right or wrong."""
        return one == other

    def difference(self, case: Case, kept: bytes) -> Difference:
        """For a wrong answer that has no reason."""
        return Difference(is_empty=not kept.strip())


@record
class Limits:
    seconds: float = 2.0
    megabytes: int = 256
    total_seconds: float = 60.0
    answer_bytes: int = 0  # The longest answer of a run's cases has this many.
    output_megabytes: int = 8
    output_covers_errors: bool = False  # On test files, standard error otherwise gets as much again.
    source_bytes: int | None = None  # A submission's files may have this many between them.
    languages: Collection[str] | None = None  # Only these are allowed.
    forbidden: Collection[str] = ()  # A submission may neither use nor import these names.


class Tuples(Enum):
    """Whether Python gets arrays as tuples too."""

    NEVER = auto()
    IF_BETTER = auto()  # A submission that fails with lists may try again with tuples.
    BOTH = auto()  # It must be right with either.


class Problem(ABC):
    """All that judging needs, with the suite that `loading.py` gives. A subclass fills it in from a folder."""

    folder: Path
    name: str
    target: Target
    checker: Checker
    signature: Signature | None = None
    limits = Limits()
    tuples = Tuples.NEVER
    fresh_state = True  # Otherwise a submission must also be right when it is called again and again.

    @property
    def is_interactive(self) -> bool:
        """Whether a submission talks with a program of the problem's, and never sees a test file."""
        return False

    @cached_property
    @abstractmethod
    def digest(self) -> str:
        """It changes with any of the problem's files."""


@contextmanager
def hiding_faults(is_hidden: bool = True) -> Iterator[None]:
    """An error's message may quote a case, and Gradescope would show it to the student."""
    try:
        yield
    except JudgeError as error:
        if not is_hidden:
            raise
        advice = "`dice-judge check`, or `run` with --show-hidden, names it"
        raise JudgeError(f"a hidden group met a fault of the problem or the machine; {advice}") from error
