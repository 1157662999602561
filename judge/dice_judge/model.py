"""The records and errors that every layer shares."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any

FORMAT = 1
LEVELS = ("full", "landlock", "limits")  # isolation, best first
BENCH_SECONDS = 1.6  # the default time for a benchmark
Args = tuple[Any, ...]


class JudgeError(Exception):
    """The call, the problem or the machine is at fault; never the submission."""


class CompileError(Exception):
    """The submission cannot be loaded. The message is written for its author."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class Verdict(str, Enum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class Options:
    problem: Path | None = None
    cases: tuple[Path, ...] = ()
    seed: int = 0
    exhaustive: bool = False
    isolation: str | None = None
    private: tuple[Path, ...] = ()  # more paths that no submission may read


@dataclass(frozen=True)
class Submission:
    name: str
    data: bytes


@dataclass(frozen=True)
class Group:
    name: str
    passed: int
    total: int
    weight: float


@dataclass(frozen=True)
class Counterexample:
    args: dict[str, Any]
    expected: Any
    actual: Any  # None if nothing came back; text if what came back is not of the declared type
    actual_text: str = ""
    case: str = ""  # the id of the first case that failed
    call: str = ""
    shrunk: bool = False


@dataclass(frozen=True)
class Walkthrough:
    columns: list[str]
    rows: list[list[str]]
    marked: int | None  # the first row where the submission departs from the reference
    rule: str


@dataclass(frozen=True)
class Benchmark:
    ratio: float
    low: float
    high: float
    baseline: str  # the language of what the submission was timed against
    seconds_per_call: float
    baseline_seconds_per_call: float
    peak_megabytes: float
    pairs: int
    warm: bool
    growth: list[list[float]]  # [input length, seconds per call]


@dataclass(frozen=True)
class Report:
    """What judging found. `to_json()` is the stable form; docs/reports.md lists its fields."""

    submission: str
    language: str | None
    verdict: Verdict
    message: str
    score: float | None
    seed: int
    isolation: str | None
    groups: list[Group] = field(default_factory=list)
    line: int | None = None
    counterexample: Counterexample | None = None
    diagnosis: str | None = None
    mistake: str | None = None
    walkthrough: Walkthrough | None = None
    coverage: dict[str, int] | None = None
    benchmark: Benchmark | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def accepted(self) -> bool:
        return self.verdict is Verdict.AC

    @property
    def cases(self) -> dict[str, int]:
        return {"passed": sum(g.passed for g in self.groups), "total": sum(g.total for g in self.groups)}

    def __bool__(self) -> bool:
        # Otherwise `assert judge(path)` would pass for every submission.
        return self.accepted

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self), "verdict": self.verdict.value, "cases": self.cases}


def report_from_json(data: dict[str, Any]) -> Report:
    fields = {name: value for name, value in data.items() if name in Report.__dataclass_fields__}
    records = {"counterexample": Counterexample, "walkthrough": Walkthrough, "benchmark": Benchmark}
    for name, record in records.items():
        fields[name] = fields[name] and record(**fields[name])
    fields["groups"] = [Group(**group) for group in fields["groups"]]
    fields["verdict"] = Verdict(fields["verdict"])
    return Report(**fields)


@dataclass(frozen=True)
class Student:
    name: str
    id: str | None = None
    late: bool = False
    lms: str | None = None  # canvas or moodle

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name


@dataclass(frozen=True)
class Grade:
    student: Student
    report: Report
    rank: int | None = None  # by speed, among the accepted solutions in the same language
