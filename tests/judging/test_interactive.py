"""Interactive problems. The interactors and the submissions are model-written."""

import json

import pytest

from dice_judge.model import JudgeError
from dice_judge.reports.lines import report_text
from support import grade, quick_cli, results, write

# It thinks of a number, and allows seven guesses. {accept} and {reject} are its exit statuses.
GUESSING = """import sys
secret = int(open(sys.argv[1]).read())
for _ in range(7):
    words = sys.stdin.readline().split()
    if not words or not words[0].isdigit():
        print("no number", file=sys.stderr)
        sys.exit({reject})
    guess = int(words[0])
    print("=" if guess == secret else "<" if secret < guess else ">", flush=True)
    if guess == secret:
        sys.exit({accept})
print("too many guesses", file=sys.stderr)
sys.exit({reject})
"""
HALVING = """import sys
low, high = 1, 100
while True:
    print((low + high) // 2, flush=True)
    sign = sys.stdin.readline().strip()
    if sign not in ("<", ">"):
        break
    low, high = (low, (low + high) // 2 - 1) if sign == "<" else ((low + high) // 2 + 1, high)
"""
SPIN = "import time\nwhile time.process_time() < 5: pass\n"


@pytest.fixture
def talk(judge, tmp_path):
    def run(source, interactor=None, name="a.py", tests=(), **options):
        folder = write(tmp_path / "t", {"1.in": "37\n", **dict(tests)})
        write(tmp_path / "jury", {"talk.py": interactor or GUESSING.format(accept=0, reject=1)})
        return judge(name, source, problem=folder, interactor=tmp_path / "jury/talk.py", **options)

    return run


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        (HALVING, "AC"),
        (HALVING + "print('more ' * 100_000)", "AC"),
        (HALVING + "1 / 0", "RE"),
        (HALVING + SPIN, "TLE"),
        ("1 / 0", "RE"),
        ("import os, time\nos.close(1)\ntime.sleep(0.1)\nos._exit(3)", "RE"),
        ("pass", "WA"),
        ("print('x', flush=True)\n1 / 0", "WA"),
        ("print('x', flush=True)\n" + SPIN, "WA"),
        ("for _ in range(10**6): print(1)", "WA"),
        (SPIN, "TLE"),
    ],
    ids=range(11),
)
def test_the_side_that_fails_first_gives_the_verdict(talk, source, verdict):
    assert talk(source, time_limit=0.4).verdict == verdict


def test_a_wrong_answer_shows_the_end_of_the_dialogue(talk):
    report = talk("for guess in range(1, 8):\n    print(guess)\n    input()")
    assert report.verdict == "WA"
    assert report.counterexample.dialogue == "\n".join(["...", *(f"> {guess}\n< >" for guess in range(3, 8))])
    assert "The interactor rejects the dialogue.\n  too many guesses" in report_text(report)


def test_a_missing_flush_is_named_long_before_the_limit(talk):
    report = talk(HALVING.replace(", flush=True", ""), time_limit=500)
    assert (report.verdict, "does not flush its output" in report.message) == ("TLE", True)


@pytest.mark.slow
def test_waiting_for_a_slow_interactor_costs_the_submission_nothing(talk):
    slow = "import time\nwhile time.process_time() < 2.5: pass\n" + GUESSING.format(accept=0, reject=1)
    assert talk(HALVING, slow, time_limit=0.2).verdict == "AC"


def test_both_may_say_more_than_a_pipe_holds(talk):
    interactor = "import sys\nprint('7' * 999_999, flush=True)\nsys.exit(len(input()) != 999_999)"
    assert talk("print('8' * 999_999, flush=True)\nassert len(input()) == 999_999", interactor).verdict == "AC"


@pytest.mark.parametrize("interactor", ["1 / 0", "import sys\ninput()\nsys.exit(3)"])
def test_the_interactors_own_failure_is_no_verdict(talk, interactor):
    report = talk(HALVING, interactor)
    assert (report.verdict, "talk.py" in report.message, "the interactor failed" in report.message) == (
        "JE",
        True,
        True,
    )


def test_what_the_interactor_writes_is_held_against_the_answer(talk):
    interactor = "import sys\nprint(21, flush=True)\nopen(sys.argv[2], 'w').write(input())"
    reports = [talk(f"print({factor} * int(input()))", interactor, tests={"1.ans": "42"}) for factor in (2, 3)]
    assert [report.verdict for report in reports] == ["AC", "WA"]


def test_the_two_are_confined_apart(talk, level, tmp_path):
    spy = f"""import glob, os, tempfile
paths = glob.glob(os.path.dirname(os.getcwd()) + "/../*/*.inbox/test") + ["{tmp_path}/t/1.in"]
for path in paths:
    try:
        print(open(path).read(), flush=True)
    except OSError:
        pass
"""
    assert talk(spy, isolation=level).counterexample.dialogue == ""
    assert talk(HALVING, isolation=level).verdict == "AC"


@pytest.mark.parametrize("name", ["a.c"])
def test_a_compiled_program_talks_too(talk, name):
    source = '#include <stdio.h>\nint main() { char sign; puts("37"); fflush(stdout); scanf(" %c", &sign); }'
    assert [talk(text, name=name).verdict for text in (source, source.replace("fflush(stdout);", ""))] == ["AC", "TLE"]


def package(folder, metadata="type: interactive\nproblem_format_version: 2025-09\n"):
    files = {
        "data/sample/1.in": "61",
        "data/sample/1.interaction": "",
        "data/secret/1.in": "88",
        "problem.yaml": metadata,
    }
    files |= {"output_validators/v/v.py": GUESSING.format(accept=42, reject=43)}
    return write(
        folder / "p", files | {"submissions/accepted/a.py": HALVING, "submissions/wrong_answer/a.py": "print(0)"}
    )


@pytest.mark.slow
def test_a_kattis_package_is_checked_and_graded_and_shows_no_input(tmp_path):
    folder = package(tmp_path, "validation: custom interactive\n")
    checked = quick_cli("check", "--problem", folder)
    assert (checked.returncode, "(2 of 2)" in checked.stdout) == (0, True), checked.stdout + checked.stderr
    write(tmp_path / "class", {"ann.py": HALVING, "bob.py": "print(5)"})
    assert grade(tmp_path, folder).returncode == 0
    ann, bob = results(tmp_path / "out").values()
    assert (ann["verdict"], bob["verdict"], bob["counterexample"]["dialogue"]) == ("AC", "WA", "> 5\n< >")
    assert "61" not in json.dumps(bob["counterexample"])
    assert "has no kit" in quick_cli("kit", tmp_path / "kit", "--problem", folder).stderr


def test_an_interactive_package_needs_its_validator(judge, tmp_path):
    folder = write(tmp_path / "p", {"problem.yaml": "type: interactive", "data/secret/1.in": "1", ".timelimit": "1"})
    with pytest.raises(JudgeError, match="exactly one output validator"):
        judge("a.py", HALVING, problem=folder)
