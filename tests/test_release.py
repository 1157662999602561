"""What worked with each release, commits d464d43, 52ebad7 and 370e890, still works. Add to these lists, and never take from them.

Only Dice, test files and kits keep their very cases. Other problems draw theirs anew, as CHANGELOG.md says.
"""

import csv
import inspect
import json
import re
import shutil
import subprocess
import sys

import pytest

import dice_judge
from lms_importers import canvas_grades, moodle_grades
from support import RIGHT, ROOT, WRONG, cli, edit, open_report, quick_cli, write

RELEASE = ROOT / "tests/release"
TALLY = RELEASE / "problems/tally"
SECOND = RELEASE / "0.2.0"
THIRD = RELEASE / "0.3.0"
REPLACING_FLAGS = "--tolerance --checker --time-limit --memory-limit"
SUITE_FLAGS = f"--problem --cases --seed --exhaustive --isolation {REPLACING_FLAGS}"
JUDGING_FLAGS = f"{SUITE_FLAGS} --json --junit --bench-seconds --no-bench --max-ratio --program --sanitize"
FLAGS = {
    "run": f"{JUDGING_FLAGS} --save-case --gradescope --show-hidden --low-memory --function",
    "grade": f"{JUDGING_FLAGS} --out --baseline --scheduler --layout --roster --assignment --policy --only --require-accepted --no-policy --no-roster",
    "stress": f"--gen --seconds --seed --save --program --problem --isolation --json --junit --function {REPLACING_FLAGS}",
    "check": f"{SUITE_FLAGS} --function",
    "doctor": "--help",
    "new": "--from",
    "stub": "--problem --program --function",
    "kit": f"--problem --seed --program {REPLACING_FLAGS}",
}
MAKE_TARGETS = "help judge grade check doctor test test-quick lint bench bench-save bench-compare gradescope"


def stored(path):
    return json.loads((RELEASE / path).read_text())


def result_of(report):
    return {name: report[name] for name in ("format", "language", "verdict", "score", "cases", "groups", "seed")}


def outcome_of(report):
    """What does not rest on the inputs that were drawn."""
    groups = [{name: value for name, value in group.items() if name != "passed"} for group in report["groups"]]
    by_hand = [group["passed"] for group in report["groups"] if group["total"] < 10]
    return {name: report[name] for name in ("format", "language", "verdict", "seed")}, groups, by_hand


def within(new, old):
    """The new JSON without the fields that were added since the old."""
    return {name: within(new[name], old[name]) for name in old} if isinstance(old, dict) else new


def assert_keeps_fields(new, old):
    """Each field of the old JSON is in the new one, and holds the same kind of value."""
    if isinstance(old, dict):
        for name in old:
            assert_keeps_fields(new[name], old[name])
    elif isinstance(old, list):
        assert isinstance(new, list)
        for new_item, old_item in zip(new, old, strict=False):
            assert_keeps_fields(new_item, old_item)
    elif old is not None:
        assert type(new) is type(old)


@pytest.mark.parametrize("name", ["right", "wrong"])
@pytest.mark.parametrize("problem", ["tally", "typist", "every_type"])
@pytest.mark.sampled
def test_a_stored_problem_gives_the_same_verdict(problem, name):
    report = dice_judge.judge(RELEASE / f"submissions/{problem}/{name}.py", problem=RELEASE / "problems" / problem)
    old = stored(f"submissions/{problem}/{name}.json")
    assert outcome_of(report.to_json()) == outcome_of(old)
    assert_keeps_fields(report.to_json(), old)


@pytest.mark.parametrize("problem", ["tally", "typist"])
@pytest.mark.slow
def test_a_stored_problem_passes_its_audit(problem):
    assert cli("check", "--problem", RELEASE / "problems" / problem).returncode == 0


def test_a_saved_case_is_played_and_not_saved_twice(tmp_path, quick):
    cases = shutil.copy(RELEASE / "saved_case.yaml", tmp_path)
    write(tmp_path, {"right.py": RIGHT, "wrong.py": WRONG})
    options = ("--problem", quick, "--no-bench", "--cases", cases, "--save-case", cases)
    assert "--cases 1/1" in cli("run", tmp_path / "right.py", *options).stdout
    assert "--cases 0/1" in cli("run", tmp_path / "wrong.py", *options).stdout
    assert (tmp_path / "saved_case.yaml").read_text().count("id: regression-b2b23dce") == 1


def test_a_report_on_dice_keeps_its_fields_and_its_score(tmp_path):
    result = cli("run", ROOT / "examples/submissions/wrong.py", "--json", "r", "--gradescope", "g", cwd=tmp_path)
    report = json.loads((tmp_path / "r").read_text())
    assert result.returncode == 1
    assert result_of(report) == result_of(stored("dice_wrong.json"))
    assert report["mistake"] == "multiplier_too_high"
    assert_keeps_fields(report, stored("dice_wrong.json"))
    gradescope = json.loads((tmp_path / "g").read_text())
    assert gradescope["tests"] == stored("dice_wrong_gradescope.json")["tests"]
    assert_keeps_fields(gradescope, stored("dice_wrong_gradescope.json"))


def test_saved_results_open_whole():
    saved = [json.loads(path.read_text()) for path in (RELEASE / "grades/.saved").glob("*.json")]
    assert len(saved) == 5
    for old in saved:
        assert within(open_report(old).to_json(), old) == old


def test_a_stored_mistake_is_one_of_the_mistakes():
    old = stored("dice_wrong.json")
    assert open_report(old).mistakes == [{"name": old["mistake"], "sentence": old["diagnosis"]}]


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.slow
def test_grading_again_into_a_stored_output_folder(tmp_path):
    out = shutil.copytree(RELEASE / "grades", tmp_path / "grades")
    options = ("--problem", TALLY, "--bench-seconds", 0.01)
    assert cli("grade", RELEASE / "class", "--out", out, *options).returncode == 0

    old, new = stored("grades/results.json"), json.loads((out / "results.json").read_text())
    assert_keeps_fields(new, old)
    assert list(map(outcome_of, new["results"])) == list(map(outcome_of, old["results"]))

    # A script may find a column by its name or by its place. The last three hold timings and wording.
    old_rows, new_rows = rows_of(RELEASE / "grades/grades.csv"), rows_of(out / "grades.csv")
    assert new_rows[0][:13] == old_rows[0]
    assert [row[:3] + row[4:8] for row in new_rows] == [row[:3] + row[4:8] for row in old_rows]

    for path in (RELEASE / "grades").rglob("*"):
        name = path.relative_to(RELEASE / "grades")
        assert name.parts[0] == ".saved" or (out / name).exists()


def test_one_student_of_a_stored_result_is_judged_anew_and_the_rest_are_kept(tmp_path):
    out = shutil.copytree(RELEASE / "grades", tmp_path / "grades")
    (out / "feedback/studentc_103.txt").write_text("Annotated.")
    result = cli("grade", RELEASE / "class", "--out", out, "--problem", TALLY, "--no-bench", "--only", "102")
    assert result.returncode == 0, result.stderr
    old, new = stored("grades/results.json"), json.loads((out / "results.json").read_text())
    assert list(map(outcome_of, new["results"])) == list(map(outcome_of, old["results"]))
    assert within(new["results"][0], old["results"][0]) == old["results"][0]
    assert [path.read_text() for path in out.glob("feedback/*.kept-*")] == ["Annotated."]
    assert (out / "grades.kept-1.csv").read_bytes() == (RELEASE / "grades/grades.csv").read_bytes()


@pytest.mark.parametrize("field", ["student", "submission", "message", "notes"])
@pytest.mark.sampled
def test_a_stored_result_with_a_spoilt_field_is_not_kept(tmp_path, field):
    results = stored("grades/results.json")
    for row in results["results"]:
        row[field] = None
    out = write(tmp_path, {"results.json": json.dumps(results)})
    result = cli("grade", RELEASE / "class", "--out", out, "--problem", TALLY, "--no-bench", "--only", "102")
    assert (result.returncode, "results.json: it is damaged" in result.stderr) == (2, True), result.stderr


def test_a_stored_baseline_still_shows_who_got_worse(tmp_path):
    write(tmp_path, {"class/studenta_101_9001_Tally.py": (RELEASE / "submissions/tally/wrong.py").read_text()})
    options = ("--problem", TALLY, "--no-bench", "--baseline", RELEASE / "grades/results.json")
    result = cli("grade", "class", "--out", "out", *options, cwd=tmp_path)
    assert result.returncode == 1
    assert "studenta (101): AC 100 -> WA " in result.stdout


@pytest.mark.parametrize("command", FLAGS)
def test_each_command_keeps_its_flags(command):
    result = cli(command, "--help")
    assert result.returncode == 0
    assert {*FLAGS[command].split(), "--version", "--debug"} <= set(re.findall(r"--[\w-]+", result.stdout))


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("run submissions/tally/right.py --problem problems/tally --no-bench --seed 3 --isolation limits", 0),
        ("run submissions/tally/wrong.py --problem problems/tally", 1),
        ("run class/studentd_104_9004_Tally.py --problem problems/tally", 1),
        ("run missing.py", 2),
        ("run submissions/tally/right.py --problem missing", 2),
        ("run", 2),
        ("grade class --out class", 2),
        ("kit problems/tally", 2),
        ("run class/studenta_101_9001_Tally.py --problem problems/tally --no-bench --low-memory --show-hidden", 0),
        ("stub rust --program", 0),
        ("stub java", 0),
        ("stub cobol", 2),
        ("new problems/tally", 2),
    ],
)
@pytest.mark.sampled
def test_exit_statuses(arguments, status):
    assert cli(*arguments.split(), cwd=RELEASE).returncode == status


@pytest.mark.parametrize("target", MAKE_TARGETS.split())
def test_make_keeps_its_targets(target):
    result = subprocess.run(["make", "--dry-run", target], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "Nothing to be done" not in result.stdout


def test_the_api_keeps_its_names_and_arguments():
    assert {"JudgeError", "Report", "Verdict", "assert_accepted", "judge"} <= set(dice_judge.__all__)
    defaults = {name: it.default for name, it in inspect.signature(dice_judge.judge).parameters.items()}
    released = {"problem": None, "cases": (), "seed": 0, "exhaustive": False, "isolation": None, "bench": False}
    released |= {"program": False, "sanitize": False}
    released |= dict.fromkeys(("tolerance", "checker", "time_limit", "memory_limit", "function"))
    assert released.items() <= defaults.items()
    for name in ("AC", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE"):
        assert dice_judge.Verdict[name] == str(dice_judge.Verdict(name)) == name


def test_the_api_gives_a_report_with_each_field_as_an_attribute():
    right, wrong = RELEASE / "submissions/tally/right.py", RELEASE / "submissions/tally/wrong.py"
    report = dice_judge.judge(file=str(wrong), problem=str(TALLY))
    assert isinstance(report, dice_judge.Report)
    assert all(hasattr(report, name) for name in stored("dice_wrong.json") if name != "format")
    assert (bool(report), report.accepted, report.groups[0].name) == (False, False, "examples")
    assert (report.cases["total"], report.counterexample.case) == (3002, "some-above")
    assert dice_judge.assert_accepted(right, problem=TALLY).accepted
    with pytest.raises(AssertionError, match="Wrong answer"):
        dice_judge.assert_accepted(wrong, problem=TALLY)
    with pytest.raises(dice_judge.JudgeError):
        dice_judge.assert_accepted(right, problem=RELEASE)


@pytest.mark.parametrize("name", ["right", "wrong"])
@pytest.mark.parametrize("problem", ["lake", "peak", "peak_kit"])
@pytest.mark.sampled
def test_a_problem_or_a_kit_of_the_second_release_gives_the_same_report(problem, name):
    report = dice_judge.judge(SECOND / f"submissions/{problem}/{name}.py", problem=SECOND / "problems" / problem)
    old = json.loads((SECOND / f"submissions/{problem}/{name}.json").read_text())
    assert outcome_of(report.to_json()) == outcome_of(old)
    assert_keeps_fields(report.to_json(), old)
    if problem.endswith("_kit"):
        assert within(report.to_json(), old) == old | {"version": report.version, "isolation": report.isolation}


@pytest.mark.parametrize("name", ["right", "wrong"])
@pytest.mark.slow
def test_a_stored_hook_that_knows_its_group_gives_the_same_verdict(name):
    report = dice_judge.judge(SECOND / f"submissions/find_pair/{name}.py", problem=SECOND / "problems/find_pair")
    new, old = report.to_json(), stored(f"0.2.0/submissions/find_pair/{name}.json")
    assert (new["verdict"], new["groups"][0]) == (old["verdict"], old["groups"][0])
    assert new["groups"][2]["total"] == old["groups"][2]["total"]


def test_a_stored_problem_with_groups_and_hooks_passes_its_audit():
    assert cli("check", "--problem", SECOND / "problems/peak").returncode == 0


AS_STORED = {
    "canvas": "--roster gradebook.csv --assignment Dice --policy policy.yaml --no-bench",
    "moodle": "--roster worksheet.csv --policy policy.yaml --seed 7 --problem peak --no-bench",
}


@pytest.fixture
def course(tmp_path):
    """Gives a copy of the folder, and a function that grades into its stored output."""

    def copy(lms):
        folder = shutil.copytree(SECOND / lms, tmp_path / lms)
        shutil.copytree(SECOND / "problems/peak", folder / "peak")
        return folder, lambda options: cli("grade", "class", "--out", "grades", *options.split(), cwd=folder)

    return copy


@pytest.mark.parametrize(("lms", "only"), [("canvas", ""), ("canvas", "--only 102"), ("moodle", "")])
@pytest.mark.slow
def test_a_stored_output_folder_with_a_roster_and_a_policy_keeps_its_grades(course, lms, only):
    folder, grade = course(lms)
    result = grade(f"{AS_STORED[lms]} {only}")
    assert result.returncode == 0, result.stderr
    old, new = (json.loads((root / "grades/results.json").read_text()) for root in (SECOND / lms, folder))
    fields = (
        "student",
        "id",
        "late",
        "grade",
        "arithmetic",
        "verdict",
        "score",
        "groups",
        "sha256",
        "mistakes",
        "mended",
    )
    for old_row, new_row in zip(old["results"], new["results"], strict=True):
        kept = fields if lms == "canvas" else ("student", "id", "late", "verdict", "sha256")  # Canvas has Dice.
        assert [new_row[name] for name in kept] == [old_row[name] for name in kept]
        assert_keeps_fields(new_row, old_row | {"benchmark": None, "rank": None})
    assert old.keys() <= new.keys() and not list(folder.rglob("*.kept-*"))
    assert rows_of(folder / "grades/grades.csv")[0] == rows_of(SECOND / lms / "grades/grades.csv")[0]
    upload = (folder / "grades/upload/grades.csv").read_bytes()
    if lms == "canvas":
        assert list(canvas_grades(upload)[1].values()) == ["23.75", "19.12", "20.00", "25.00"]
    else:
        assert moodle_grades(upload, 10)[0] == {"1": 10, "2": pytest.approx(6.3, abs=0.3)}


@pytest.mark.slow
def test_a_stored_output_folder_is_not_graded_on_other_terms_in_silence(course):
    folder, grade = course("moodle")
    before = (folder / "grades/results.json").read_bytes()
    assert "--policy FILE or --no-policy, and --roster FILE or" in grade("--problem peak --only 1").stderr
    assert "judged with --seed 7" in grade(f"{AS_STORED['moodle']} --only 1 --seed 0").stderr
    edit(folder / "peak/solution/hooks.py", "0 <= actual < n and heights[actual] == heights[expected]", "True")
    assert "has changed since Student B (2) was judged" in grade(f"{AS_STORED['moodle']} --only 1").stderr
    assert (folder / "grades/results.json").read_bytes() == before


def test_a_new_upload_is_not_taken_for_one_that_a_stored_regrade_replaced(course):
    folder, grade = course("moodle")
    write(folder, {"class/Student A_1_assignsubmission_file/peak.py": "def peak(n, heights): return 0"})
    assert "Student A (1): 100 before" in grade(AS_STORED["moodle"]).stdout


def test_the_pytest_plugin_keeps_its_options():
    shown = subprocess.run([sys.executable, "-m", "pytest", "--help"], capture_output=True, text=True).stdout
    options = "--dice-judge --dice-problem --dice-seed --dice-isolation --dice-program dice_judge_submissions"
    options += " --dice-tolerance --dice-checker --dice-time-limit --dice-memory-limit"
    assert set(options.split()) <= set(re.findall(r"[\w-]+", shown))


WRONG_FILES = {"hw": "homework/class/studentb_LATE_102_9002_hw.py", "sums": "package/class/Student B_2_assignsubmission_file/b.py"}  # fmt: skip


@pytest.mark.parametrize("problem", ["hw", "hw_kit", "sums", "sums_kit"])
@pytest.mark.sampled
def test_a_homework_a_package_or_a_kit_of_the_third_release_gives_the_same_report(problem):
    report = dice_judge.judge(THIRD / WRONG_FILES[problem.removesuffix("_kit")], problem=THIRD / "problems" / problem)
    old = stored(f"0.3.0/reports/{problem}.json")
    same = outcome_of if problem == "hw" else result_of
    assert same(report.to_json()) == same(old)
    assert_keeps_fields(report.to_json(), old)


@pytest.mark.parametrize("problem", ["hw", "hw_kit", "sums", "sums_kit"])
def test_a_problem_of_the_third_release_passes_its_audit(problem):
    assert quick_cli("check", "--problem", THIRD / "problems" / problem).returncode == 0


@pytest.fixture
def third_course(tmp_path):
    """Gives a function that grades into a copy of the stored output folder, and returns that."""

    def grade(name, *options):
        terms = {"homework": [THIRD / "problems/hw"], "package": [THIRD / "problems/sums", "--time-limit", 2]}[name]
        shutil.copytree(THIRD / name, tmp_path / name)
        result = quick_cli("grade", "class", "--out", "grades", "--no-bench", "--problem", *terms, *options, cwd=tmp_path / name)  # fmt: skip
        assert result.returncode == 0, result.stderr
        return tmp_path / name / "grades"

    return grade


@pytest.mark.parametrize(("name", "only"), [("package", ""), ("package", "2")])
@pytest.mark.sampled
def test_an_output_folder_of_the_third_release_keeps_its_policy_its_roster_and_its_grades(third_course, name, only):
    out = third_course(name, *(["--only", only] if only else []))
    old, new = stored(f"0.3.0/{name}/grades/results.json"), json.loads((out / "results.json").read_text())
    assert new["terms"] == old["terms"]
    for old_row, new_row in zip(old["results"], new["results"], strict=True):
        assert result_of(new_row) == result_of(old_row)
        assert all(new_row[field] == old_row[field] for field in ("id", "late", "grade", "arithmetic", "mended"))
        assert new_row.keys() >= old_row.keys()
    assert not only or within(new["results"][0], old["results"][0]) == old["results"][0]
    assert rows_of(out / "upload/grades.csv") == rows_of(THIRD / name / "grades/upload/grades.csv")
    assert rows_of(out / "grades.csv")[0] == rows_of(THIRD / name / "grades/grades.csv")[0]
    assert not list(out.rglob("*.kept-*"))


def test_a_stored_homework_keeps_its_grades_until_the_whole_class_is_graded_again(third_course, tmp_path):
    stored_folder = shutil.copytree(THIRD / "homework", tmp_path / "stored")
    options = ("--out", "grades", "--no-bench", "--problem", THIRD / "problems/hw", "--only", "102")
    result = quick_cli("grade", "class", *options, cwd=stored_folder)
    assert (result.returncode, "grade the whole class again" in result.stderr) == (2, True)
    for name in ("results.json", "grades.csv", "upload/grades.csv"):
        assert (stored_folder / "grades" / name).read_bytes() == (THIRD / "homework/grades" / name).read_bytes()

    out = third_course("homework")
    old, new = stored("0.3.0/homework/grades/results.json"), json.loads((out / "results.json").read_text())
    for old_row, new_row in zip(old["results"], new["results"], strict=True):
        assert outcome_of(new_row) == outcome_of(old_row)
        assert (new_row["id"], new_row["late"]) == (old_row["id"], old_row["late"])
        assert len(new_row["arithmetic"]) == len(old_row["arithmetic"])
        assert new_row["grade"] == pytest.approx(old_row["grade"], abs=1)
    assert (out / "upload/grades.csv").exists() and not list(out.rglob("*.kept-*"))


def test_the_grades_that_the_third_release_uploaded_are_ours_and_no_others(third_course, tmp_path):
    uploaded = canvas_grades((THIRD / "homework/grades/upload/grades.csv").read_bytes())[1]
    roster = (THIRD / "homework/gradebook.csv").read_text()
    roster = roster.replace("studentb,One,", f"studentb,One,{uploaded['102', '55']}").replace(
        "studentc,One,", "studentc,One,19"
    )
    out = third_course("homework", "--roster", write(tmp_path, {"roster.csv": roster}) / "roster.csv", "--no-policy")
    now = canvas_grades((out / "upload/grades.csv").read_bytes())[1]
    assert list(now) == [("101", "55"), ("102", "55")]
    assert now["102", "55"] != uploaded["102", "55"]
