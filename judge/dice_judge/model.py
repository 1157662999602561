"""The records and errors that every layer shares."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, field, replace
from enum import Enum, auto
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from .records import record

VERSION = "0.4.0"
FORMAT = 1  # Problem files, case files and reports carry this number.
ISOLATION_LEVELS = ("full", "landlock", "limits")  # The best comes first.
COMPARISONS = ("words", "lines", "exact")  # These are the values of --compare.
BENCH_SECONDS = 1.0  # A benchmark takes about this long, unless told otherwise.
HASH_SEED = "0"  # Python submissions and the problem's own code run with this one.
EXCERPT_CHARACTERS = 4096  # A report has no more than this of a test file, or of the output for one.
Args = tuple[Any, ...]
Times = list[list[float]]  # Each pair is a size of input, and the seconds for a call.
DOCTEST_CASE = "(doctest)"  # A counterexample from the statement's doctests has this for the id of its case.
UNSEEN = "?"  # A walkthrough has this where it does not know the submission's answer.


class JudgeError(Exception):
    """The call, the problem or the machine is at fault; never the submission."""


class Place(NamedTuple):
    line: int
    file: str = ""  # This names one of the submission's other files. It is empty for the main one.


class FaultKind(Enum):
    """Where a kind has a subject, its comment says which."""

    OTHER = auto()
    MISSING_IMPORT = auto()  # The module, if the toolchain names it.
    UNKNOWN_NAME = auto()  # The name.
    FORBIDDEN = auto()
    NOT_WRITTEN = auto()  # Nothing in the file is meant to be what the problem asks for.
    SIGNAL = auto()  # Its name, such as SIGSEGV.
    ONLY_DIFFERS = auto()  # Nothing more is known than that the answer is another.
    WRONG_TYPE = auto()  # The text that shows what came back.
    FRACTION = auto()  # As WRONG_TYPE, where whole numbers are wanted and what came back has a fraction.
    NOTHING = auto()  # The word for what a call returned in place of its answer: None, null or undefined.
    EXITED = auto()  # A call ended the program.
    SILENT = auto()  # A whole program printed nothing.
    MISSING_FILE = auto()  # A whole program failed for want of an input file.
    WARNING = auto()  # What it means, in words that fit any file.
    DOUBTFUL_WARNING = auto()  # The same, where right code often draws it too.


@record
class Fault:
    """What is wrong with a submission. People read its text, and code reads its kind."""

    text: str
    places: tuple[Place, ...] = ()  # These lines of the submission led to it, the innermost first.
    kind: FaultKind = FaultKind.OTHER
    subject: str = ""
    has_hint: bool = False

    def with_hint(self, hint: str) -> Fault:
        """A toolchain's message is closed as a sentence, and ours follows."""
        message = self.text if self.text.endswith("?") else f"{self.text.rstrip('.')}."
        return replace(self, text=f"{message} {hint}".rstrip(), has_hint=True)

    def followed_by(self, sentence: str) -> str:
        """The text, with the sentence after its first line. Any later lines show where."""
        first, newline, rest = self.text.partition("\n")
        return f"{first} {sentence}{newline}{rest}"

    def without_repeats(self) -> Fault:
        """A recursion names the same line again and again."""
        return replace(self, places=tuple(place for place, _ in groupby(self.places)))


class CompileError(Exception):
    """The submission cannot be loaded. The message is written for its author."""

    def __init__(self, fault: Fault | str, *places: Place | None) -> None:
        self.fault = fault if isinstance(fault, Fault) else Fault(fault, tuple(filter(None, places)))
        super().__init__(self.fault.text)

    @property
    def places(self) -> tuple[Place, ...]:
        return self.fault.places


class NoteKind(str, Enum):
    """The values are those of a report's `note_kinds`."""

    OTHER = "other"
    OUT_OF_TIME = "out_of_time"
    ENDLESS = "endless"  # It has an endless loop or recursion, so later calls were stopped early.
    TOO_LARGE = "too_large"  # It broke a limit on an input that is larger than the statement promises.
    SLOW_START = "slow_start"
    UNSANITIZED = "unsanitized"
    TUPLES = "tuples"
    LEFTOVERS = "leftovers"  # It goes wrong when it is called again.
    NOT_UTF_8 = "not_utf_8"  # A file's letters may be misread, which may be why the answer is wrong.
    INCOMPLETE = "incomplete"  # A step of the explanation failed.


class Note(str):
    """A sentence in a report that also says what it is about, so that no code has to read it."""

    kind: NoteKind

    def __new__(cls, sentence: str, kind: NoteKind = NoteKind.OTHER) -> Note:
        note = super().__new__(cls, sentence)
        note.kind = kind
        return note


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


@record
class Options:
    """What the user chose for a run."""

    problem: Path | None = None
    cases: tuple[Path, ...] = ()
    seed: int = 0
    exhaustive: bool = False
    isolation: str | None = None
    private: tuple[Path, ...] = ()  # No submission may read these paths either.
    low_memory: bool = False
    program: bool = False
    sanitize: bool = False
    show_hidden: bool = False
    seeks_repair: bool = True  # `check` has no use for the faulty line of a file that is wrong on purpose.
    function: str | None = None  # Of a problem with several functions, only this one is judged.
    toolchains: Path | None = None
    against: Path | None = None  # This solution is the baseline, and answers the test inputs that have no answer.
    # Each of these six replaces what the problem says.
    compare: str | None = None
    tolerance: float | None = None
    checker: Path | None = None
    interactor: Path | None = None
    time_limit: float | None = None
    memory_limit: int | None = None


@record
class SourceFile:
    name: str  # This is its path within the upload.
    data: bytes  # Of a notebook or a text entry, this is the code that it holds.
    read_as: str = ""  # This is the ending of its language, where its name lacks one.

    @property
    def typed_name(self) -> str:
        """Its name, with an ending that tells its language."""
        return self.name + self.read_as

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


@record
class Submission:
    """One student's source files. `main` defines what the problem asks for, and may use the others."""

    main: SourceFile
    others: tuple[SourceFile, ...] = ()  # Those nearest to the main file come first.
    is_program: bool = False  # It reads standard input, although its language could offer the class.
    notes: tuple[str, ...] = ()  # These say what was assumed in finding it.
    is_exempt: bool = False  # It is the problem's own, so `languages` and `forbid` do not bind it.

    @classmethod
    def of_one_file(cls, name: str, data: bytes) -> Submission:
        return cls(SourceFile(name, data))

    @property
    def name(self) -> str:
        return self.main.name

    @property
    def files(self) -> tuple[SourceFile, ...]:
        return (self.main, *self.others)

    def with_files(self, changed: Sequence[SourceFile]) -> Submission:
        """Each takes the place of the file of its name."""
        by_name = {file.name: file for file in changed}
        main, *others = (by_name.get(file.name, file) for file in self.files)
        return replace(self, main=main, others=tuple(others))

    def file_at(self, place: Place) -> SourceFile:
        return next((file for file in self.others if file.name == place.file), self.main)

    @property
    def other_digests(self) -> dict[str, str]:
        return {file.name: file.sha256 for file in self.others}


@record
class Group:
    name: str
    passed: int
    total: int
    weight: float
    all_or_nothing: bool = False
    hidden: bool = False

    @property
    def earned(self) -> float:
        """Its part of the weight."""
        if self.all_or_nothing and self.passed < self.total:
            return 0.0
        return self.weight * self.passed / self.total


def percent_earned(groups: Sequence[Group]) -> float:
    return sum(group.earned for group in groups) / sum(group.weight for group in groups) * 100


@record
class Counterexample:
    args: dict[str, Any]
    expected: Any
    actual: Any  # This is None if nothing came back, and text if the value is not of the declared type.
    actual_text: str = ""
    case: str = ""  # This is the id of the first case that failed.
    call: str = ""  # For a whole program, this is its input.
    shrunk: bool = False
    cut_short: bool = False  # Shrinking ran out of time or of work, so a smaller input may fail too.
    expected_output: str | None = None  # A whole program should have printed this.
    why: str = ""  # The first case that failed says this of itself.
    chosen: bool = False  # This input was chosen as a clear one, so it need not be the smallest.
    from_files: bool = (
        False  # The input and the outputs are those of test files, and only their starts if they are long.
    )
    expected_text: str = ""  # Where JSON would hide its type, this shows the expected answer as Python does.
    printed: str = ""  # This is the start of what the call printed, or of a whole program's standard error.
    earlier_call: str = ""  # The call goes wrong after this one, or after these lines of a doctest.
    dialogue: str | None = None  # In an interactive problem, these are its last lines.
    drawings: dict[str, list[str]] = field(default_factory=dict)  # Each tree or linked list has its lines.


@record
class Walkthrough:
    columns: list[str]
    rows: list[list[str]]
    marked: int | None  # The submission first departs from the reference in this row.
    rule: str


@record
class Step:
    """A line of the submission, as it ran on the counterexample."""

    file: str
    line: int
    changes: dict[str, str]  # Each variable that it changed has its new value as text.
    where: str  # This names the line as a message does.
    code: str
    cut: bool = False  # Steps are left out after this one.


@record
class Benchmark:
    ratio: float
    low: float
    high: float
    baseline: str  # This is the language of what the submission was timed against.
    seconds_per_call: float
    baseline_seconds_per_call: float
    peak_megabytes: float
    pairs: int
    warm: bool
    growth: Times
    outside_clock: bool = False  # The submission's own clock gave too little, so the figures are the supervisor's.
    against: str = ""  # This is the name of the user's own baseline.
    timed: str = ""  # This says on which inputs the ratio rests.
    whole_programs: bool = False
    mostly_start_up: bool = False  # Even the slower side spends most of its time on starting.
    size: str = ""  # This says what the sizes measure.
    baseline_growth: Times = field(default_factory=list)
    exponent: int | None = None  # The time grows as the size to this power, if the sizes show it.
    baseline_exponent: int | None = None
    grows_faster: bool = False


@record
class Growth:
    """How the time of a submission that has no benchmark grows."""

    exponent: int
    size: str  # This says what the sizes measure.
    times: Times
    failed_seconds: float | None = None  # At this rate, the case that broke the time limit would take so long.


@record
class CaseResult:
    """That of a test file. The last three are None if it was not run."""

    id: str
    group: str
    verdict: Verdict | None
    seconds: float | None
    megabytes: float | None


@record
class Resources:
    seconds: float
    megabytes: float


@record
class Costs:
    """What judging an accepted submission tells its benchmark."""

    peak_megabytes: float = 0.0
    slowest: Sequence[tuple[int, float]] = ()  # Each pair is a case's index in the suite, and its seconds.


@record
class Mended:
    """What a submission with a fault of form would get, were that fault mended."""

    verdict: Verdict
    score: float


@record
class Repair:
    """One small change at this line makes every visible case pass."""

    file: str
    line: int


@record
class Change:
    """What a repair changes. It may quote the reference, so only an instructor may see it."""

    topic: str  # This is the same for students who made the same slip.
    diff: list[str]


@record
class Part:
    """What one of several functions got."""

    function: str
    weight: float
    report: Report


@record
class Report:
    """What judging found. `to_json()` is the stable form; docs/ci.md lists its fields."""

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
    notes: list[Note] = field(default_factory=list)
    version: str | None = None  # This is the judge's.
    sha256: str | None = None  # This is the main file's.
    other_files: dict[str, str] = field(default_factory=dict)  # Each name has its file's digest.
    file: str | None = None  # This file holds `line`.
    program: bool = False  # It was judged as a whole program.
    mended: Mended | None = None
    mends: list[dict[str, str]] = field(default_factory=list)  # Each has a `name` and a `sentence`.
    mistakes: list[dict[str, str]] = field(default_factory=list)  # Each of these has the same two.
    mended_headline: str = ""  # This says what is still wrong once the form is mended. `topics` are then of that.
    pattern: str | None = None  # This says what sets the failed cases apart.
    warnings: list[str] = field(default_factory=list)  # These are a compiler's or a linter's, each with its line.
    fails_when_timed: bool = False  # It was accepted, but has no benchmark through its own fault.
    only_differs: bool = False  # The message says no more than that the answer is another.
    functions: list[Part] = field(default_factory=list)  # This is empty unless the problem has several.
    relation: dict[str, str] | None = None  # Its `name` and `sentence` say how the wrong answers relate to the right.
    steps: list[Step] = field(default_factory=list)
    returned_at: Step | None = None  # The call ended at this line.
    topics: list[str] = field(default_factory=list)  # A class's mistakes are grouped by these.
    floor: float = 0.0  # A constant, or an argument handed back, earns this percent. The score starts from there.
    failed_cases: dict[str, str] = field(default_factory=dict)  # The first visible ones have their ids and its answers.
    growth: Growth | None = None
    repair: Repair | None = None
    repair_message: str = ""  # This says so, and shows the line.
    # These three are for test files.
    case_results: list[CaseResult] = field(default_factory=list)
    hidden_peak: Resources | None = None  # No hidden case took more.
    limits: Resources | None = None
    costs: Costs = field(default=Costs(), compare=False)  # These differ from run to run, so `to_json` leaves them out.
    # `to_json` leaves this out too. So does `repr`, since pytest shows a report that fails an assert.
    change: Change | None = field(default=None, compare=False, repr=False)

    @property
    def accepted(self) -> bool:
        return self.verdict is Verdict.AC

    @property
    def cases(self) -> dict[str, int]:
        passed = sum(group.passed for group in self.groups)
        total = sum(group.total for group in self.groups)
        return {"passed": passed, "total": total}

    @property
    def fails_as_a_whole(self) -> bool:
        """Whether none of its functions ran, and all for one reason, as in a file that does not compile."""
        has_one_reason = all(part.report.message == self.message for part in self.functions)
        return self.verdict in (Verdict.CE, Verdict.JE) and has_one_reason

    @property
    def by_function(self) -> dict[str, Report]:
        """Each is under its function's name, or under none if the problem has only one."""
        return {part.function: part.report for part in self.functions} or {"": self}

    @property
    def is_right_but_for_form(self) -> bool:
        return self.mended is not None and self.mended.verdict is Verdict.AC

    def notes_of(self, kind: NoteKind) -> list[Note]:
        return [note for note in self.notes if note.kind is kind]

    def with_notes(self, *sentences: str) -> Report:
        return replace(self, notes=[*self.notes, *map(Note, sentences)])

    def __bool__(self) -> bool:
        # Otherwise `assert judge(path)` would pass for every submission.
        return self.accepted

    def to_json(self) -> dict[str, Any]:
        data = {"format": FORMAT, **asdict(self), "verdict": self.verdict.value, "cases": self.cases}
        del data["costs"], data["change"]
        for result in data["case_results"]:
            result["verdict"] = result["verdict"] and result["verdict"].value
        data["notes"] = list(map(str, self.notes))
        data["note_kinds"] = [note.kind.value for note in self.notes]
        for group in data["groups"]:
            for option in ("all_or_nothing", "hidden"):
                if not group[option]:
                    del group[option]
        data["functions"] = [
            {"function": part.function, "weight": part.weight, **part.report.to_json()} for part in self.functions
        ]
        if self.mended:
            data["mended"] = {"verdict": self.mended.verdict.value, "score": self.mended.score}
        return data


def report_from_json(data: dict[str, Any]) -> Report:
    """For what `to_json` gives. What an earlier release stored goes through classroom/migration.py first."""
    fields = {name: value for name, value in data.items() if name in Report.__dataclass_fields__}
    records = {
        "counterexample": Counterexample,
        "walkthrough": Walkthrough,
        "benchmark": Benchmark,
        "returned_at": Step,
        "growth": Growth,
        "hidden_peak": Resources,
        "limits": Resources,
        "costs": Costs,
        "repair": Repair,
    }
    for name, kind in records.items():
        if fields.get(name) is not None:
            fields[name] = kind(**fields[name])
    fields["groups"] = [Group(**group) for group in fields["groups"]]
    fields["steps"] = [Step(**step) for step in data.get("steps", [])]
    fields["verdict"] = Verdict(fields["verdict"])
    fields["case_results"] = [
        CaseResult(**{**result, "verdict": result["verdict"] and Verdict(result["verdict"])})
        for result in data.get("case_results", [])
    ]
    notes = zip(data["notes"], data["note_kinds"], strict=True)
    fields["notes"] = [Note(sentence, NoteKind(kind)) for sentence, kind in notes]
    if mended := fields["mended"]:
        fields["mended"] = Mended(Verdict(mended["verdict"]), float(mended["score"]))
    parts = data.get("functions", [])
    fields["functions"] = [Part(part["function"], part["weight"], report_from_json(part)) for part in parts]
    return Report(**fields)
