"""What an earlier release stored opens in today's form. tests/test_release.py grades again into its folders."""

import json
import shutil

import pytest

from dice_judge.classroom.migration import open_result
from dice_judge.classroom.output import OutputFolder
from dice_judge.model import Note, NoteKind
from dice_judge.reports.lines import report_text
from support import ROOT, open_report, quick_cli, report_of, results, write

RELEASE = ROOT / "tests/release"
ONLY_DIFFERS = "The answer differs from the reference's."
TUPLES = "Judged with tuples, as TopCoder passed arrays. With lists it gets RE on the case a."


def without_kinds(stored):
    return {name: value for name, value in stored.items() if name not in ("note_kinds", "only_differs")}


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("Time ran out: it used more than 60 s (limits.total_seconds).", "out_of_time"),
        ("A whole program in this language starts slowly, so it is judged on the case files.", "slow_start"),
        ("The sanitizers could not check 3 cases within the limits. This is about the hidden groups.", "unsanitized"),
        (TUPLES, "tuples"),
        ("The explanation is incomplete: the hook failed", "incomplete"),
        ("Not benchmarked: Time ran out: twice", "other"),
    ],
)
def test_a_note_gets_its_kind_from_its_old_sentence(sentence, kind):
    stored = without_kinds(report_of().to_json()) | {"notes": [sentence]}
    (note,) = open_report(stored).notes
    assert (note, note.kind.value) == (sentence, kind)


@pytest.mark.parametrize(("message", "is_shown"), [(ONLY_DIFFERS, False), ("Returned 1 element instead of 2.", True)])
def test_a_diagnosis_still_replaces_only_the_message_that_says_nothing(message, is_shown):
    stored = without_kinds(report_of(50, message=message, diagnosis="One too high.").to_json())
    assert (message in report_text(open_report(stored))) == is_shown


def test_a_report_of_today_is_taken_as_it_is():
    notes = [Note(TUPLES), Note("In new words.", NoteKind.OUT_OF_TIME)]
    stored = report_of(50, message=ONLY_DIFFERS, notes=notes).to_json()
    assert open_report(stored).to_json() == stored


@pytest.mark.parametrize(
    ("folder", "problem", "seed"),
    [("grades", "Now", 0), ("0.2.0/canvas/grades", "Dice", 0), ("0.2.0/moodle/grades", "peak", 7)],
)
def test_a_stored_result_opens_with_every_student(folder, problem, seed):
    result = open_result(OutputFolder(RELEASE / folder), "Now")
    assert (result.problem, result.terms, result.is_unchanged) == (problem, {"seed": seed}, True)
    stored = [(id_, row.get("grade", row["score"])) for id_, row in results(RELEASE / folder).items()]
    assert [(grade.student.id, grade.percent) for grade in result.grades] == stored


@pytest.mark.parametrize("spoilt", [{"notes": [1]}, {"notes": ["a"], "note_kinds": []}, {"mistake": "a", "groups": 1}])
def test_a_result_that_cannot_be_upgraded_counts_as_damaged(tmp_path, spoilt):
    stored = json.loads((RELEASE / "grades/results.json").read_text())
    stored["results"][0] |= spoilt
    assert open_result(OutputFolder(write(tmp_path, {"results.json": json.dumps(stored)})), "Tally") is None


def test_a_kept_report_is_still_listed_for_its_old_note(tmp_path):
    stored = json.loads((RELEASE / "grades/results.json").read_text())
    stored["results"][0]["notes"] = [TUPLES]
    write(shutil.copytree(RELEASE / "grades", tmp_path / "out"), {"results.json": json.dumps(stored)})
    options = ("--out", "out", "--problem", RELEASE / "problems/tally", "--no-bench", "--only", "102")
    result = quick_cli("grade", RELEASE / "class", *options, cwd=tmp_path)
    assert "in problem.yaml forbids that):\n       studenta (101)\n" in result.stdout
    assert results(tmp_path / "out")["101"]["note_kinds"] == ["tuples"]
