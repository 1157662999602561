"""The result that an earlier run left in the output folder, and what a new run does with it."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..decoding import file_text
from ..files import digest
from ..grades import ClassResult, Grade, Notice, Student, notices_of
from ..model import JudgeError, Report, Submission, report_from_json
from ..reports.classes import feedback_paths, judging_text
from ..reports.exports import class_junit
from .baseline import read_baseline
from .intake import HandIn
from .naming import student_called, students_called
from .output import RESULTS_FILE, OutputFolder, class_files
from .remembered import Regrade
from .saved import SavedReports

_VERSION_0_2 = "0.2.0"
_STANDING = "Graded on the file that came with --only, since they have uploaded nothing new"


@dataclass(frozen=True)
class Past:
    """What the folder knows of the class."""

    grades: Sequence[Grade]
    regrades: Sequence[Regrade]
    person: Callable[[Student], Hashable]  # With a roster, one person may go by several names.


@dataclass(frozen=True)
class Plan:
    to_judge: list[HandIn]
    regrades: list[Regrade]  # These stand after this run.
    kept: list[Grade] = field(default_factory=list)  # These keep their earlier results.
    left_out: list[Student] = field(default_factory=list)  # These are in the download, but get no result.
    dropped: list[Student] = field(default_factory=list)  # These have an earlier result, and will have none.
    notices: list[Notice] = field(default_factory=list)

    @property
    def students(self) -> list[Student]:
        return [hand_in.student for hand_in in self.to_judge] + [grade.student for grade in self.kept] + self.left_out


def read_earlier(folder: OutputFolder) -> ClassResult | None:
    """None if there is none, or if it is damaged. A damaged one is not ours, and so is never replaced."""
    path = folder.path / RESULTS_FILE
    try:
        read_baseline(path)  # This checks the size, the format, the scores, and that nobody stands twice.
        stored = json.loads(file_text(path.read_bytes()))
        grades = [_grade_of(row) for row in stored["results"] if row.get("handed_in", True)]
        terms = stored.get("terms") or {"seed": grades[0].report.seed}
        result = ClassResult(stored.get("problem", ""), grades, terms=dict(terms))
        if not folder.has_ledger:
            class_files(result)  # No digest vouches for it, so it must at least be fit to write again.
            folder.recognise(files_of_version_0_1(grades))
        return result
    except (JudgeError, OSError, ValueError, KeyError, TypeError, AttributeError, IndexError):
        return None


def files_of_version_0_1(grades: Sequence[Grade]) -> dict[str, str]:
    """Those that can be made again to the byte, which shows that nobody has changed them."""
    feedback = {path: judging_text(grade) for path, grade in feedback_paths(grades).items()}
    return {"junit.xml": class_junit(grades), **feedback}


def regrades_of_version_0_2(grades: Sequence[Grade], hand_ins: list[HandIn], saved: SavedReports) -> list[Regrade]:
    """It kept no list of them. An upload that it had judged, but that its result does not hold, was replaced by one."""
    old_grades = [grade for grade in grades if grade.report.version == _VERSION_0_2]
    judged = saved.files_judged_by(_VERSION_0_2) if old_grades else set()
    by_name = {(hand_in.student.key, hand_in.student.lms_name): hand_in for hand_in in hand_ins}
    regrades = []
    for grade in old_grades:
        hand_in = by_name.get((grade.student.key, grade.student.lms_name))
        if hand_in is None or not _has_changed(grade, hand_in):
            continue
        uploads = [hand_in.upload] if isinstance(hand_in.upload, Submission) else []
        regraded = saved.submission_behind(grade.report)
        if regraded and all(upload.main.sha256 in judged for upload in uploads):
            regrades.append(Regrade(grade.student, regraded, list(map(_fingerprint, uploads))))
    return regrades


def plan_for_all(hand_ins: list[HandIn], past: Past, is_program: bool) -> Plan:
    uploads = {past.person(hand_in.student): hand_in.upload for hand_in in hand_ins}
    standing = {}
    for regrade in past.regrades:
        upload = uploads.get(past.person(regrade.student))
        if not isinstance(upload, Submission) or _fingerprint(upload) in regrade.replaces:
            standing[past.person(regrade.student)] = regrade
    to_judge = [hand_in for hand_in in hand_ins if past.person(hand_in.student) not in standing]
    to_judge += [HandIn(one.student, replace(one.submission, is_program=is_program)) for one in standing.values()]
    present = {past.person(hand_in.student) for hand_in in to_judge}
    dropped = [grade.student for grade in past.grades if past.person(grade.student) not in present]
    notices = notices_of({_STANDING: [f"{one.student.label}: {one.submission.name}" for one in standing.values()]})
    return Plan(to_judge, list(standing.values()), dropped=dropped, notices=notices)


def plan_for_some(names: Sequence[str], hand_ins: list[HandIn], past: Past, absent: Sequence[Student]) -> Plan:
    """Those who are `absent` are on the roster, but have no result."""
    before = {past.person(grade.student): grade for grade in past.grades}
    others = {hand_in.student: hand_in for hand_in in hand_ins}
    chosen = {}
    renamed = []
    for name in dict.fromkeys(names):
        hand_in, student = _chosen(name, hand_ins, [grade.student for grade in past.grades], absent)
        if hand_in.student not in others and past.person(student) not in chosen:
            raise JudgeError(f"--only: it names several students, but {hand_in.student.label} is the only upload")
        others.pop(hand_in.student, None)
        chosen[past.person(student)] = replace(hand_in, student=student)
        if student is not hand_in.student:
            renamed.append(f"{hand_in.student.label} for {student.label}")

    uploads = {past.person(student): hand_in for student, hand_in in others.items()}
    regrades = {past.person(regrade.student): regrade for regrade in past.regrades}
    kept = {person: _named_as_now(before[person], uploads.get(person)) for person in before if person not in chosen}
    left_out = [hand_in.student for person, hand_in in uploads.items() if person not in before]
    found = {
        "Taken as a new upload": renamed,
        "Not graded, since --only does not name them and they have no earlier result": [one.label for one in left_out],
        "New in this result": [one.student.label for person, one in chosen.items() if before and person not in before],
        "Their earlier results are kept, although their files have changed": [
            grade.student.label
            for person, grade in kept.items()
            if person not in regrades and _has_changed(grade, uploads.get(person))
        ],
    }
    standing = [regrade for person, regrade in regrades.items() if person not in chosen]
    for person, hand_in in chosen.items():
        if regrade := _regrade(hand_in, before.get(person), regrades.get(person)):
            standing.append(regrade)
    return Plan(list(chosen.values()), standing, list(kept.values()), left_out, notices=notices_of(found))


def _regrade(hand_in: HandIn, before: Grade | None, last: Regrade | None) -> Regrade | None:
    """What --only makes of this upload. None means that it replaces nothing."""
    if not isinstance(hand_in.upload, Submission):
        return None
    replaces = set(last.replaces if last else ())
    if before:
        replaces.add(_fingerprint_of(before.report.sha256, before.report.other_files.values()))
    replaces.discard(_fingerprint(hand_in.upload))
    is_judged_again = before is not None and last is None and not replaces
    return None if is_judged_again else Regrade(hand_in.student, hand_in.upload, sorted(replaces))


def _fingerprint(submission: Submission) -> str:
    return _fingerprint_of(submission.main.sha256, submission.other_digests.values())


def _fingerprint_of(main: str | None, others: Iterable[str]) -> str:
    """It leaves out the files' names, which an LMS changes."""
    return digest(main, sorted(others))


def worse_with_other_files(past: Past, grades: list[Grade]) -> list[str]:
    before = {past.person(grade.student): grade.report for grade in past.grades}
    worse = []
    for grade in grades:
        old, new = before.get(past.person(grade.student)), grade.report
        if old is None or not old.sha256:
            continue
        if (new.score or 0) < (old.score or 0) and _files_differ(old, new.sha256, new.other_files):
            worse.append(f"{grade.student.label}: {old.score:g} before")
    return worse


def refuse_to_keep(folder: OutputFolder, earlier: ClassResult | None, problem: str) -> None:
    """Under --only, the others' results must be this problem's, and as we wrote them."""
    path = folder.path / RESULTS_FILE
    if path.exists() and (earlier is None or (folder.has_ledger and not folder.is_ours(RESULTS_FILE))):
        raise JudgeError(f"{path}: it is damaged or was changed, so --only cannot keep it; grade the whole class again")
    if earlier and earlier.problem not in ("", problem):
        raise JudgeError(f"{path}: it holds results for {earlier.problem}, not {problem}; name another --out")


def _chosen(
    name: str, hand_ins: list[HandIn], before: list[Student], absent: Sequence[Student]
) -> tuple[HandIn, Student]:
    """The upload that --only means, and whose it is. A file that came by mail lacks the LMS's name and id."""
    present = {hand_in.student: hand_in for hand_in in hand_ins}
    in_download = students_called(name, list(present))
    in_result = students_called(name, before) or ([] if in_download else students_called(name, absent))
    candidates = in_download or list(present)
    if len(candidates) == len(in_result) == 1:
        is_stranger = candidates[0].id is None and candidates[0].key not in {student.key for student in before}
        if is_stranger and in_result[0].key not in {student.key for student in present}:
            return present[candidates[0]], in_result[0]
    try:
        student = student_called(name, list(present))
    except JudgeError as error:
        raise JudgeError(f"--only: {error}") from error
    return present[student], student


def _grade_of(row: Any) -> Grade:
    student = Student(row["student"], row["id"], row["late"], row.get("lms"), row.get("lms_name"))
    report = report_from_json(row)
    return Grade(student, report, percent=row.get("grade", report.score))


def _named_as_now(grade: Grade, hand_in: HandIn | None) -> Grade:
    """Version 0.1.0 did not store which LMS a student came from."""
    if hand_in is None or grade.student.lms:
        return grade
    return replace(grade, student=replace(hand_in.student, late=grade.student.late))


def _has_changed(grade: Grade, hand_in: HandIn | None) -> bool:
    if hand_in is None or grade.report.version is None:
        return False
    if isinstance(hand_in.upload, Submission):
        return _files_differ(grade.report, hand_in.upload.main.sha256, hand_in.upload.other_digests)
    return _files_differ(grade.report, None, {})


def _files_differ(report: Report, sha256: str | None, other_files: Mapping[str, str]) -> bool:
    """A report from before other files were judged lists none."""
    has_lost_a_file = not set(report.other_files.values()) <= set(other_files.values())
    return report.sha256 != sha256 or has_lost_a_file
