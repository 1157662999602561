"""One run of `grade`, from the download to the output folder."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..grades import MOODLE, ClassResult, Grade, Notice, Student, notices_of
from ..judging.reporting import blank_report
from ..judging.setup import Setup
from ..model import JudgeError, NoteKind, Verdict
from ..records import record
from . import migration
from .gradebooks import Replaceable, Roster, read_gradebook
from .gradebooks.gradebook import Gradebook
from .grading import Grader, Pool, Progress, SavedReports, ranked, with_same_code_marked
from .intake import take_in
from .output import RESULTS_FILE, SAVED, OutputFolder, class_files
from .policy import Policy, read_policy
from .regrade import (
    Past,
    Plan,
    Remembered,
    given_input,
    plan_for_all,
    plan_for_some,
    refuse_other_terms,
    refuse_to_keep,
    terms_of,
    worse_with_other_files,
)
from .second_opinion import disputed_inputs

_DRAFTS = "A Moodle download holds drafts too, and they are graded. An English worksheet as --roster tells which."
_CAVEATS = {
    NoteKind.OUT_OF_TIME: "Judged on fewer generated cases, since limits.total_seconds ran out",
    NoteKind.ENDLESS: "Scored on a sample of the cases, since many of their calls break a limit",
    NoteKind.TOO_LARGE: "Broke a limit only on inputs larger than the statement promises, which did not count",
    NoteKind.UNSANITIZED: "Not all their cases could be checked by the sanitizers",
    NoteKind.SLOW_START: "Judged on fewer generated cases, since a whole program in their language starts slowly",
    NoteKind.NOT_UTF_8: "Rejected, perhaps only because a file is not in UTF-8; their feedback names it",
    NoteKind.TUPLES: "Judged with tuples, after failing with lists (`tuples: false` in problem.yaml forbids that)",
}


@record
class Choices:
    download: Path
    out: Path
    layout: str | None
    inputs: Mapping[str, Path | None]  # These are the "policy" and the "roster", if named. None says to have none.
    assignment: str | None
    only: Sequence[str]
    replaces_grades: bool = False


class ClassRun:
    """Making it reads and checks every input, so that a fault in one shows before anything is judged or written."""

    def __init__(self, setup: Setup, choices: Choices) -> None:
        self._setup = setup
        self._choices = choices
        self._folder = OutputFolder(choices.out)
        self._folder.refuse_to_hide_students_of(choices.download)
        for path in filter(None, (choices.download, *choices.inputs.values())):
            self._folder.refuse_to_displace(path)
        self._saved = SavedReports(choices.out / SAVED, setup)

        self._earlier = migration.open_result(self._folder, setup.problem.name)
        if choices.only:
            refuse_to_keep(self._folder, self._earlier, setup.problem.name)
        self._is_another_problem = self._earlier is not None and self._earlier.problem != setup.problem.name
        if self._is_another_problem:
            before = []
            remembered = Remembered()
        else:
            before = self._earlier.grades if self._earlier else []
            remembered = migration.open_remembered(self._folder, before, named=choices.inputs)

        self._inputs = {option: kept for option, kept in remembered.inputs.items() if option not in choices.inputs}
        self._inputs |= {option: given_input(option, path) for option, path in choices.inputs.items() if path}

        self._book = self._gradebook(remembered.assignment)
        known_ids = self._book.by_id if self._book else ()
        self.download = take_in(choices.download, setup.target, choices.out.resolve(), choices.layout, known_ids)

        regrades = [*migration.unlisted_regrades(before, self.download.hand_ins, self._saved), *remembered.regrades]
        self._past = Past(before, regrades, self._person)
        self._plan = self._plan_for_some() if choices.only else self._plan_for_all()
        self._policy, self._overridden = self._read_policy()
        self._uploaded = migration.open_uploaded(self._folder, remembered, before, self._book)
        own_points = self._uploaded.get(self._book.title, {}) if self._book else {}
        replaceable = Replaceable(own_points, self._policy.overrides, choices.replaces_grades, self._newer_cells())
        self._roster = self._roster_of(self._plan.students + self._overridden, replaceable)

    def grade(self, pool: Pool, progress: Progress, bench_seconds: float | None) -> ClassResult:
        grader = Grader(self._setup, pool, self._saved, progress)
        if self._plan.kept and self._earlier:
            results_file = self._folder.path / RESULTS_FILE
            migration.check_unstated_terms(results_file, self._earlier, self._terms, self._plan.kept, grader)
        grades = replace(grader, anew=bool(self._choices.only)).grade(self._plan.to_judge, bench_seconds)
        grades += grader.with_sources(self._plan.kept)
        nothing = blank_report(self._setup, "", Verdict.CE, "Nothing was handed in.")
        grades += [Grade(student, nothing, handed_in=False) for student in self._overridden]
        grades.sort(key=lambda grade: grade.student.sort_key)
        grades = [self._with_grade(grade) for grade in with_same_code_marked(ranked(grades))]
        notices = self.download.notices + self._plan.notices + self._notices_about(grades)
        name = self._setup.problem.name
        return ClassResult(name, grades, self.download.layout, self.download.ignored, notices, self._terms)

    def write(self, result: ClassResult) -> list[Notice]:
        """Returns what the folder remembered, and what became of the files that were in the way."""
        assignment = self._book.title if self._book else None
        if self._roster and assignment:
            self._uploaded[assignment] = self._roster.uploaded_points(result.grades)
        files = Remembered(self._inputs, assignment, self._plan.regrades, self._uploaded).files()
        if self._roster:
            files |= self._roster.files(result.grades)
        files |= class_files(result)
        notices = notices_of(
            {
                "No longer in the download (--only would keep them)": [one.label for one in self._plan.dropped],
                "Scoring less now, with another file": worse_with_other_files(self._past, result.grades),
            }
        )
        if self._earlier and self._is_another_problem:
            notices.append(Notice(f"No policy, roster or regrade carries over from {self._earlier.problem}"))
        if notices:
            kept = f"the earlier result is kept in {self._folder.copy_result_aside()}"
            notices = [replace(notice, sentence=f"{notice.sentence}; {kept}") for notice in notices]
        recalled = [notice for one in self._inputs.values() for notice in one.notices]
        return recalled + notices + self._folder.write(files)

    @property
    def has_upload(self) -> bool:
        return self._roster is not None

    @cached_property
    def _terms(self) -> dict[str, Any]:
        return terms_of(self._setup)

    def _using(self, option: str) -> AbstractContextManager[None]:
        return self._inputs[option].in_use() if option in self._inputs else nullcontext()

    def _gradebook(self, last_assignment: str | None) -> Gradebook | None:
        roster = self._inputs.get("roster")
        if roster is None and self._choices.assignment:
            raise JudgeError("--assignment names a column of --roster, so it needs that too")
        if roster is None and self._choices.replaces_grades:
            raise JudgeError("--replace-grades is about the grades in --roster, so it needs that too")
        with self._using("roster"):
            return read_gradebook(roster.path, self._choices.assignment, last_assignment) if roster else None

    def _newer_cells(self) -> dict[str, str]:
        """The folder's copy of the roster may be older than an export that has taken the original's place."""
        roster = self._inputs.get("roster")
        if self._book and roster and roster.is_copy:
            with suppress(JudgeError):
                newer = read_gradebook(Path(roster.origin), self._book.title)
                return {member.id: member.grade for member in newer.members if member.grade}
        return {}

    def _roster_of(self, students: Sequence[Student], replaceable: Replaceable | None = None) -> Roster | None:
        with self._using("roster"):
            return Roster(self._book, students, replaceable) if self._book and students else None

    def _person(self, student: Student) -> Hashable:
        members = self._book.members_behind(student) if self._book else []
        return members[0] if members else student.key

    def _plan_for_all(self) -> Plan:
        return plan_for_all(self.download.hand_ins, self._past, self._setup.target.is_program)

    def _plan_for_some(self) -> Plan:
        roster = self._roster_of([grade.student for grade in self._past.grades])
        plan = plan_for_some(self._choices.only, self.download.hand_ins, self._past, roster.absent if roster else [])
        if plan.kept and self._earlier:
            refuse_other_terms(self._folder.path / RESULTS_FILE, self._earlier.terms, self._terms)
        return plan

    def _read_policy(self) -> tuple[Policy, list[Student]]:
        """Also those who handed in nothing, but have an override."""
        if "policy" not in self._inputs:
            return Policy(), []
        roster = self._roster_of(self._plan.students)
        students = [roster.described(student) if roster else student for student in self._plan.students]
        absent = roster.absent if roster else []
        with self._using("policy"):
            policy = read_policy(self._inputs["policy"].path, self._setup.problem, students, absent)
        return policy, [student for student in absent if student.key in policy.overrides]

    def _with_grade(self, grade: Grade) -> Grade:
        if self._roster is None:
            return self._policy.applied_to(grade)
        student = grade.student
        grade = replace(grade, student=self._roster.described(student), listed_as=self._roster.names_of(student))
        return self._roster.with_points(self._policy.applied_to(grade))

    def _notices_about(self, grades: list[Grade]) -> list[Notice]:
        notices = disputed_inputs(self._setup, grades) + self._policy.notices(grades)
        notices += notices_of({"Handed in nothing, but have an override": [one.label for one in self._overridden]})
        if self._roster:
            notices += self._roster.notices(grades)
        if any(grade.student.lms == MOODLE for grade in grades) and not (self._book and self._book.tells_drafts):
            notices.append(Notice(_DRAFTS))
        for kind, sentence in _CAVEATS.items():
            concerned = [grade for grade in grades if grade.report.notes_of(kind)]
            notices += notices_of({sentence: [grade.student.label for grade in concerned]})
        return notices
