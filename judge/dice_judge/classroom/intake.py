"""Takes in a class's download: each student, with their submission or the reason why there is none."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ..execution.reading.source import first_name
from ..grades import Ignored, Notice, Student
from ..model import CompileError, JudgeError, Submission, Verdict
from ..problem.signatures.signature import Target
from ..records import record
from ..text import folded, listed, suggest
from ..uploads.archives import Entry
from ..uploads.main_file import is_test, submission_in
from ..uploads.upload import Upload, entries_at, holds_code, may_hold_code
from .layouts import PLAIN, student_files
from .layouts.merged_students import distinct_solutions, doubts_about
from .layouts.student_file import Ambiguous, StudentFile
from .output import output_folders_among


@record
class Refusal:
    verdict: Verdict  # This is CE, or JE if this machine could not read the upload.
    message: str


@record
class HandIn:
    """A student's submission, or why there is none."""

    student: Student
    upload: Submission | Refusal
    notes: tuple[str, ...] = ()  # These go into the student's report.


@record
class Download:
    layout: str
    hand_ins: list[HandIn]
    ignored: list[Ignored]
    notices: list[Notice]


def take_in(
    path: Path, target: Target, out: Path, layout: str | None = None, known_ids: Collection[str] = ()
) -> Download:
    entries, skipped = _without_output_folders(entries_at(path, skip=out), path, out)
    try:
        download = download_of(entries, target, layout, known_ids)
    except Ambiguous as error:
        raise JudgeError(f"{path}: {error}") from error
    if not download.hand_ins:
        raise JudgeError(f"{path}: {_why_nobody(download, layout)}")
    return replace(download, ignored=download.ignored + skipped)


def download_of(
    entries: list[Entry], target: Target, layout: str | None = None, known_ids: Collection[str] = ()
) -> Download:
    """Raises Ambiguous where the names can be read in two ways, and no layout was given that settles it."""
    files, ignored = student_files(entries, target, layout, known_ids)
    counted = []
    hand_ins = []
    for own_files in _by_student(files):
        newest = _newest_attempt(own_files)
        _refuse_unordered_attempts(newest, target)
        older = [file.entry for file in set(own_files) - set(newest) if file.entry.is_file]
        hand_in = _hand_in(newest, target, has_earlier_attempts=bool(older))
        ignored += [Ignored(entry.path, f"an earlier attempt of {hand_in.student.label}") for entry in older]
        counted.append(newest)
        hand_ins.append(hand_in)

    notices = [] if layout else _notices_of_strays(files)
    notices += _notices_of_garbled_names(files)
    for doubt in doubts_about(counted, target):
        if layout is None:
            raise Ambiguous(f"{doubt.finding}. {doubt.advice}")
        notices.append(Notice(f"{doubt.finding}, but --layout says otherwise."))
    return Download(layout or _layout_of(files), hand_ins, sorted(ignored), notices)


def _without_output_folders(entries: list[Entry], download: Path, out: Path) -> tuple[list[Entry], list[Ignored]]:
    """Those of this run and of earlier ones."""
    folders = dict.fromkeys(output_folders_among(entries), "the output of an earlier run")
    if out.is_relative_to(download.resolve()):
        folders[out.relative_to(download.resolve()).parts] = "the folder of --out"
    # A folder that was made only to hold one of them is no student.
    parents = {parts[:length] for parts in folders for length in range(len(parts))}
    kept = []
    for entry in entries:
        is_output = any(entry.parts[: len(parts)] == parts for parts in folders)
        if not is_output and entry.parts not in parents:
            kept.append(entry)
    return kept, [Ignored("/".join(parts), why) for parts, why in folders.items()]


def _why_nobody(download: Download, layout: str | None) -> str:
    paths = listed([ignored.path for ignored in download.ignored])
    if layout and paths:
        return f"--layout {layout} matches none of its files: {paths}"
    return f"it holds no submissions, only {paths}" if paths else "it holds no submissions"


def _layout_of(files: list[StudentFile]) -> str:
    """Such as `canvas`, or `canvas and plain`."""
    layouts = {file.student.lms or PLAIN for file in files}
    return " and ".join(sorted(layouts))


def _notices_of_strays(files: list[StudentFile]) -> list[Notice]:
    """For code that lies beside the files of an LMS."""
    from_lms = [file for file in files if file.student.lms]
    others = {file.student.name for file in files if not file.student.lms}
    if not from_lms or not others:
        return []
    sentence = f"Taken for students, although {_layout_of(from_lms)} did not name their files"
    return [Notice(sentence, tuple(sorted(others)))]


def _notices_of_garbled_names(files: list[StudentFile]) -> list[Notice]:
    names = {file.student.name for file in files if file.entry.may_be_garbled and not file.student.name.isascii()}
    sentence = "The zip's names are not in UTF-8. If these look wrong, unpack it where they look right, and grade that"
    return [Notice(sentence, tuple(sorted(names)))] if names else []


def _by_student(files: list[StudentFile]) -> list[list[StudentFile]]:
    """In the order of their names."""
    groups: dict[str, list[StudentFile]] = defaultdict(list)
    for file in files:
        group = groups[file.student.key]
        if group and group[0].student.name != file.student.name:
            raise Ambiguous(
                f"{group[0].entry.path} and {file.entry.path} give the id {file.student.id} to two names. "
                "Rename or remove one of them, or pass another --layout"
            )
        group.append(file)
    return sorted(groups.values(), key=lambda group: group[0].student.sort_key)


def _newest_attempt(files: list[StudentFile]) -> list[StudentFile]:
    """One student's files, less those that newer code replaces. A later report or test replaces nothing."""
    files = _newest(files, series_of=lambda file: "", time_of=lambda file: file.attempt)
    return _newest(files, series_of=_first_name_of_file, time_of=lambda file: (file.file_number,))


def _newest(
    files: list[StudentFile], series_of: Callable[[StudentFile], str], time_of: Callable[[StudentFile], tuple[int, ...]]
) -> list[StudentFile]:
    newest: dict[str, tuple[int, ...]] = {}
    code = [file for file in files if holds_code(file.entry)]
    for file in [file for file in code if not is_test(file.as_handed_in.path)] or code:
        newest[series_of(file)] = max(newest.get(series_of(file), ()), time_of(file))
    return [file for file in files if not time_of(file) or time_of(file) >= newest.get(series_of(file), ())]


def _first_name_of_file(file: StudentFile) -> str:
    return first_name(file.own_name).casefold()


def _refuse_unordered_attempts(files: list[StudentFile], target: Target) -> None:
    """No layout can settle which of two downloads is a student's newer one, if the names do not."""
    in_folder = {file.folder: file.entry.path for file in files if may_hold_code(file.entry)}
    if len(in_folder) > 1 and len(distinct_solutions([file.as_handed_in for file in files], target)) > 1:
        raise Ambiguous(
            f"{files[0].student.label} has different solutions in {listed(list(in_folder.values()))}, and the names "
            "do not tell which is newer. Grade the older download alone, and then the newer with --only"
        )


def _hand_in(files: list[StudentFile], target: Target, has_earlier_attempts: bool) -> HandIn:
    entries = [file.as_handed_in for file in files]
    notes = []
    if has_earlier_attempts:
        counted = listed([entry.path for entry in entries if holds_code(entry)])
        notes.append(f"Of several attempts, the newest with code counts: {counted}")
    try:
        upload: Submission | Refusal = submission_in(Upload(entries), target)
    except CompileError as error:
        upload = Refusal(Verdict.CE, str(error))
    except JudgeError as error:
        upload = Refusal(Verdict.JE, str(error))
    return HandIn(_student_of(files), upload, tuple(notes))


def _student_of(files: list[StudentFile]) -> Student:
    """One late file makes the whole upload late."""
    newest = max(files, key=lambda file: file.file_number)
    return replace(newest.student, late=any(file.student.late for file in files))


def students_called(wanted: str, students: Sequence[Student]) -> list[Student]:
    """Whom the instructor means by an id, a name or both. Case and accents count only to tell two apart."""
    found = [student for student in students if wanted in _names_of(student)]
    return found or [student for student in students if folded(wanted) in map(folded, _names_of(student))]


def student_called(wanted: str, students: Sequence[Student]) -> Student:
    found = students_called(wanted, students)
    if len(found) == 1:
        return found[0]
    if found:
        raise JudgeError(f"`{wanted}` may be any of {listed([student.label for student in found])}; give one of these")
    close = suggest(wanted, [student.name for student in students])
    advice = f"did you mean `{close}`?" if close else f"there are {listed([student.label for student in students])}"
    raise JudgeError(f"no upload has the name or id `{wanted}`; {advice}")


def _names_of(student: Student) -> list[str]:
    """A team goes by its name alone, since its id may also be a participant's."""
    names = [student.name, student.label]
    if student.id and not student.is_team:
        names.append(student.id)
    return names
