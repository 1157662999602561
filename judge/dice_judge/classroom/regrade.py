"""Grading again: what an output folder holds from earlier runs, and whom a new run judges or keeps."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, field, replace
from pathlib import Path
from typing import Any

from ..execution.building.toolchains import toolchains_mark
from ..files import digest, read_bounded
from ..grades import Grade, Notice, Student, notices_of
from ..judging.setup import Setup
from ..model import FORMAT, JudgeError, Report, SourceFile, Submission, report_from_json
from ..records import record
from .gradebooks.gradebook import MAX_BYTES
from .intake import HandIn, student_called, students_called
from .output import DAMAGED_FILE, REMEMBERED, RESULTS_FILE, OutputFolder

_INDEX = f"{REMEMBERED}/index.json"
_COPIES = {"policy": f"{REMEMBERED}/policy.yaml", "roster": f"{REMEMBERED}/roster.csv"}
# A result names these terms only where they were set.
_REPLACING = ("compare", "tolerance", "checker", "interactor", "time-limit", "memory-limit", "toolchains")
_PROBLEM = "problem_sha256"
_STANDING = "Graded on the file that came with --only, since they have uploaded nothing new"


@record
class EarlierResult:
    """What results.json holds."""

    problem: str
    terms: dict[str, Any]
    grades: list[Grade]  # Those who had a row only through an override are left out.
    is_unchanged: bool  # Nobody is known to have edited the file.


@record
class Regrade:
    """A submission that --only put in the place of a student's earlier ones."""

    student: Student
    submission: Submission
    replaces: Sequence[str]  # These are the fingerprints of those. Any other upload is newer than the regrade.


@record
class Input:
    """The policy or the roster of a run."""

    option: str
    path: Path  # This is the user's own file, or else the folder's copy.
    data: bytes
    origin: str  # The user's own file was here.
    is_copy: bool = False

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """An error in a file that the user did not name says where the file came from."""
        try:
            yield
        except JudgeError as error:
            if not self.is_copy:
                raise
            advice = f"pass another --{self.option}, or --no-{self.option}"
            raise JudgeError(f"{error} (this is the folder's copy of {self.origin}; {advice})") from error

    @property
    def notices(self) -> list[Notice]:
        if not self.is_copy:
            return []
        sentence = f"Using the {self.option} that the folder keeps, from {self.origin}"
        if Path(self.origin).is_file() and read_bounded(Path(self.origin), MAX_BYTES) != self.data:
            return [Notice(f"{sentence}. That file has changed since; pass --{self.option} to use it as it is now.")]
        advice = " If you have changed grades in the LMS since, export it again." if self.option == "roster" else ""
        return [Notice(f"{sentence}; --no-{self.option} drops it.{advice}")]


@record
class Remembered:
    """What the folder holds on to between runs: the policy, the roster, what came with --only, what was uploaded."""

    inputs: dict[str, Input] = field(default_factory=dict)  # Each is under its option's name.
    assignment: str | None = None
    regrades: Sequence[Regrade] = ()
    # For each assignment's title and each id, these are the points of all uploads so far. An older folder has None.
    uploaded: Mapping[str, Mapping[str, Sequence[str]]] | None = field(default_factory=dict)

    def files(self) -> dict[str, str | bytes]:
        index = {
            "format": FORMAT,
            "origins": {option: kept.origin for option, kept in self.inputs.items()},
            "assignment": self.assignment,
            "uploaded": self.uploaded,
            "regrades": list(map(_regrade_to_json, self.regrades)),
        }
        copies = {_COPIES[option]: kept.data for option, kept in self.inputs.items()}
        return {**copies, _INDEX: json.dumps(index)}


@record
class Past:
    """What the folder knows of the class."""

    grades: Sequence[Grade]
    regrades: Sequence[Regrade]
    person: Callable[[Student], Hashable]  # With a roster, one person may go by several names.


@record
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


def result_from_json(stored: Any, is_unchanged: bool) -> EarlierResult:
    grades = []
    for row in stored["results"]:
        if row["handed_in"]:
            student = Student(row["student"], row["id"], row["late"], row["lms"], row["lms_name"])
            grades.append(Grade(student, report_from_json(row), percent=row["grade"]))
    return EarlierResult(stored["problem"], dict(stored["terms"]), grades, is_unchanged)


def given_input(option: str, path: Path) -> Input:
    return Input(option, path, read_bounded(path, MAX_BYTES), str(path.resolve()))


def read_remembered(folder: OutputFolder) -> Remembered | None:
    """None if the folder has no index of it."""
    path = folder.path / _INDEX
    if not path.exists():
        return None
    try:
        index = json.loads(path.read_bytes())
        inputs = {}
        for option, origin in index["origins"].items():
            copy = folder.path / _COPIES[option]
            inputs[option] = Input(option, copy, copy.read_bytes(), str(origin), is_copy=True)
        regrades = list(map(_regrade_from_json, index["regrades"]))
        uploaded = _uploaded_from_json(index["uploaded"]) if "uploaded" in index else None
        return Remembered(inputs, index["assignment"], regrades, uploaded)
    except DAMAGED_FILE as error:
        advice = "restore it, or delete it and give the policy, the roster and the regrades again"
        raise JudgeError(f"{path.parent}: it is damaged; {advice}") from error


def _uploaded_from_json(stored: Any) -> dict[str, dict[str, list[str]]]:
    return {title: {id_: list(map(str, all_)) for id_, all_ in by_id.items()} for title, by_id in stored.items()}


def _regrade_to_json(regrade: Regrade) -> dict[str, Any]:
    submission = regrade.submission
    files = [[file.name, base64.b64encode(file.data).decode(), file.read_as] for file in submission.files]
    return {"student": asdict(regrade.student), "files": files, "notes": submission.notes, "replaces": regrade.replaces}


def _regrade_from_json(stored: Any) -> Regrade:
    main, *others = (SourceFile(name, base64.b64decode(data), read_as) for name, data, read_as in stored["files"])
    submission = Submission(main, tuple(others), notes=tuple(stored["notes"]))
    return Regrade(Student(**stored["student"]), submission, list(stored["replaces"]))


def plan_for_all(hand_ins: list[HandIn], past: Past, is_program: bool) -> Plan:
    uploads = {past.person(hand_in.student): hand_in.upload for hand_in in hand_ins}
    standing = {}
    for regrade in past.regrades:
        upload = uploads.get(past.person(regrade.student))
        if not isinstance(upload, Submission) or fingerprint(upload) in regrade.replaces:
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
            if person not in regrades and has_changed(grade, uploads.get(person))
        ],
    }
    standing = [regrade for person, regrade in regrades.items() if person not in chosen]
    for person, hand_in in chosen.items():
        if regrade := _new_regrade(hand_in, before.get(person), regrades.get(person)):
            standing.append(regrade)
    return Plan(list(chosen.values()), standing, list(kept.values()), left_out, notices=notices_of(found))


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


def _named_as_now(grade: Grade, hand_in: HandIn | None) -> Grade:
    """A kept result that no LMS had named takes the student's name in this download."""
    if hand_in is None or grade.student.lms:
        return grade
    return replace(grade, student=replace(hand_in.student, late=grade.student.late))


def _new_regrade(hand_in: HandIn, before: Grade | None, last: Regrade | None) -> Regrade | None:
    """What --only makes of this upload. None means that it replaces nothing."""
    if not isinstance(hand_in.upload, Submission):
        return None
    replaces = set(last.replaces if last else ())
    if before:
        replaces.add(_fingerprint_of(before.report.sha256, before.report.other_files.values()))
    replaces.discard(fingerprint(hand_in.upload))
    is_judged_again = before is not None and last is None and not replaces
    return None if is_judged_again else Regrade(hand_in.student, hand_in.upload, sorted(replaces))


def fingerprint(submission: Submission) -> str:
    return _fingerprint_of(submission.main.sha256, submission.other_digests.values())


def _fingerprint_of(main: str | None, others: Iterable[str]) -> str:
    """It leaves out the files' names, which an LMS changes."""
    return digest(main, sorted(others))


def has_changed(grade: Grade, hand_in: HandIn | None) -> bool:
    if hand_in is None or grade.report.version is None:
        return False  # A report without a version has no digests to compare either.
    if isinstance(hand_in.upload, Submission):
        return _files_differ(grade.report, hand_in.upload.main.sha256, hand_in.upload.other_digests)
    return _files_differ(grade.report, None, {})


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


def _files_differ(report: Report, sha256: str | None, other_files: Mapping[str, str]) -> bool:
    """A file that was only added does not count."""
    has_lost_a_file = not set(report.other_files.values()) <= set(other_files.values())
    return report.sha256 != sha256 or has_lost_a_file


def refuse_to_keep(folder: OutputFolder, earlier: EarlierResult | None, problem: str) -> None:
    """Under --only, the others' results must be this problem's, and as we wrote them."""
    path = folder.path / RESULTS_FILE
    if path.exists() and (earlier is None or not earlier.is_unchanged):
        raise JudgeError(f"{path}: it is damaged or was changed, so --only cannot keep it; grade the whole class again")
    if earlier and earlier.problem != problem:
        raise JudgeError(f"{path}: it holds results for {earlier.problem}, not {problem}; name another --out")


def terms_of(setup: Setup) -> dict[str, Any]:
    """Each but the last is named after its option. The last covers the problem's files and all the cases."""
    sha256 = hashlib.sha256(setup.problem.digest.encode())
    for case in setup.load_suite().cases if setup.parts[0].problem.signature else ():  # The digest covers test files.
        sha256.update(b"%s=%s\n" % (case.request, case.answer))
    sha256.update(b"floor" * any(part.load_suite().idle for part in setup.parts))
    options = setup.options
    return {
        "seed": options.seed,
        "program": setup.target.is_program,
        "exhaustive": options.exhaustive,
        "sanitize": options.sanitize,
        **setup.replaced_terms,
        **({"toolchains": mark} if (mark := toolchains_mark()) else {}),
        _PROBLEM: sha256.hexdigest(),
    }


def refuse_other_terms(results_file: Path, earlier: dict[str, Any], now: dict[str, Any]) -> None:
    """Keeps --only from mixing scores that were earned on different terms."""
    for name, value in (dict.fromkeys(_REPLACING) | earlier).items():
        if value == now.get(name):
            continue
        if name == _PROBLEM:
            raise mixed_scales(results_file, "the problem or its cases have changed since the others were judged")
        if value is None or isinstance(value, bool):
            how = f"with --{name}" if value else f"without --{name}"
        elif name in ("checker", "interactor", "toolchains"):
            how = f"with a --{name} that is now another, or missing"
        else:
            how = f"with --{name} {value}"
        raise mixed_scales(results_file, f"the others were judged {how}", way_out="do the same, or ")


def mixed_scales(results_file: Path, cause: str, way_out: str = "") -> JudgeError:
    return JudgeError(f"{results_file}: {cause}, so --only would mix two scales; {way_out}grade the whole class again")
