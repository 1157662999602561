"""problem.yaml, case files and hooks: as people save them, and as they get them wrong."""

import resource
import subprocess

import pytest

from dice_judge import JudgeError
from dice_judge.model import Options
from dice_judge.problem.case_files import read_cases, save_case
from dice_judge.problem.loading import load_suite
from dice_judge.problem.signature_problem import SignatureProblem
from support import COMMAND, RIGHT, ROOT, WRONG, cli, edit, solution, write

CASE = """cases:
  - id: a
    why: café
    args:
      iNumberOfPlayers: 3
      dieRolls: [2, 5, 6, 3, 1, 3, 2, 5, 5, 6]
    expected: [5, 5, 17]
"""
STALE = "self.calls.append(1)\nif self.calls[200:]: return []"
GAME = (3, [2, 5, 6, 3, 1, 3, 2, 5, 5, 6])


def read(content, problem=None):
    data = content if isinstance(content, bytes) else content.encode()
    return [case.args for case in read_cases(problem or SignatureProblem(), [("c.yaml", data)])]


@pytest.mark.parametrize(
    "content",
    [
        *(CASE.replace("\n", "\r\n").encode(code) for code in ("utf-8-sig", "utf-16", "cp1252")),
        f"# note\n---\n{CASE}...\n",
        CASE + "---\n",
        CASE.replace("  ", "\xa0 ").replace(": ", ":\xa0"),
        CASE.replace("[5, 5, 17]", "\n      - 5  # first\n      - 5.0\n      - 1.7e1"),
        CASE.replace("[2,", "[2e0,").replace("Players: 3", "Players: '03'"),
        CASE.replace("iNumberOfPlayers: 3", "<<: {iNumberOfPlayers: 3, dieRolls: []}"),
        CASE.replace("[2, 5,", "[2, &five 5,").replace("5, 5, 6]", "*five, *five, 6]"),
    ],
)
def test_a_case_file_as_people_save_it(content):
    assert read(content) == [GAME]


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        (CASE + "    expected: [5, 5, 17]\n", 8, "repeated (first on line 7)"),
        (CASE + CASE[7:], 8, "id `a` is repeated"),
        (CASE.replace("expected", "expect"), 7, "did you mean `expected`"),
        (CASE.replace("Players: 3", "Players: three"), 5, "type int"),
        (CASE.replace("Players: 3", "Players: true"), 5, "type int"),
        (CASE.replace("Players: 3", "Players: 3.5"), 5, "type int"),
        (CASE.replace("Players: 3", "Players: 11"), 5, "allowed: 3 to 10"),
        (CASE.replace("[2,", "[7,"), 6, "dieRolls[0] is 7"),
        (CASE.replace("[2,", "["), 6, "9 elements"),
        (CASE.replace("      iNumberOfPlayers: 3\n", ""), 4, "lacks the key `iNumberOfPlayers`"),
        (CASE.replace("17]", "18]"), 7, "the reference returns [5, 5, 17]"),
        (CASE.replace("    why", "\twhy"), 3, "tabs"),
        (CASE.replace("café", "\x01"), 3, "not text"),
        (CASE.replace("café", "!!python/name:os.getcwd"), 3, "not supported"),
        (CASE + "---\n" + CASE, 9, "second YAML document"),
        (f"```yaml\n{CASE}```", 1, "Markdown fence"),
        ("cases: []", 1, "no cases"),
        ("cases:\n", 1, "no cases"),
        ("# nothing", 1, "empty"),
        ("cases: &a [*a]", 1, "alias"),
    ],
)
def test_a_faulty_case_file_names_file_line_and_cause(content, line, words):
    with pytest.raises(JudgeError, match=rf"^c\.yaml:{line}: ") as caught:
        read(content)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("format: 1", "format: 2", "problem.yaml:1: this judge reads format 1"),
        ("class: Dice", "class: Di ce", "problem.yaml:2: class must be a name"),
        ("method:", "metod:", "problem.yaml:3: unknown key `metod`"),
        ("type: int\n", "type: integer\n", "problem.yaml:6: unknown type"),
        ("[3, 10]", "[10, 3]", "problem.yaml:7: range must be"),
        ("[3, 10]", "[3, 3e9]", "problem.yaml:7: range[1] is 3000000000"),
        ("range: [3, 10]", "length: [3, 10]", "problem.yaml:7: a parameter of type int takes no `length`"),
        ("[10, 50]\n", "[10, 1000001]\n", "problem.yaml:10: length[1] is 1000001"),
        ("int\n    range: [3, 10]", "String[]\n    length: [0, 9999]", "problem.yaml:4: 120 generated cases"),
        ("seconds: 0.5", "seconds: 0", "problem.yaml:13: seconds is 0"),
        ("chains: 30", "chain: 30", "did you mean `chains`"),
        ("class: Dice", "class: Die", "Die.py: the reference is missing"),
    ],
)
@pytest.mark.sampled
def test_a_faulty_problem_file(problem, old, new, words):
    edit(problem / "problem.yaml", old, new)
    result = cli("run", ROOT / "solution/Dice.py", "--problem", problem)
    assert (result.returncode, words in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("Dice.py", RIGHT.replace("return scores", "return 1 / 0"), r"Dice\.py:\d+: ZeroDivisionError"),
        ("Dice.py", RIGHT.replace("return scores", "return None"), "must be a list"),
        ("Dice.py", solution("python", STALE, "calls = []"), "keeps state between calls"),
        ("Dice.py", "class Dice(", "SyntaxError"),
        ("hooks.py", "def generate(rng):\n    yield 2, [1] * 10", "`generate` made an illegal input"),
        ("hooks.py", "def validate(*args): return False", "validate must return None"),
        ("hooks.py", "def validate(*args): return 'too dull'", r"examples\.yaml:\d+: too dull"),
    ],
    ids=range(7),
)
def test_faulty_code_of_the_problem(problem, file, text, words):
    write(problem, {f"solution/{file}": text})
    with pytest.raises(JudgeError, match=words):
        load_suite(SignatureProblem(problem), Options())


def test_yml_and_utf16_problem_files(problem, quick):
    (problem / "cases/chains.yaml").rename(problem / "cases/chains.yml")
    write(problem, {"problem.yaml": (quick / "problem.yaml").read_text().replace("\n", "\r\n").encode("utf-16")})
    assert (
        load_suite(SignatureProblem(problem), Options()).cases == load_suite(SignatureProblem(quick), Options()).cases
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("#" * (4 * 2**20 + 1), "4 MiB"),
        ("cases: " + "[" * 30 + "]" * 30, "20 levels"),
        ("cases: " + "[" * 1_000_000, "nest"),
        ("a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "1,000,000 values"),
        (CASE.replace("Players: 3", "Players: 1e9999"), "type int"),
    ],
    ids=["size", "nesting", "endless nesting", "aliases", "number"],
)
@pytest.mark.sampled
def test_input_past_the_limits_is_refused_under_a_cap(tmp_path, content, words):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (300 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    write(tmp_path, {"c.yaml": content})
    command = [*COMMAND, "run", ROOT / "solution/Dice.py", "--cases", tmp_path / "c.yaml"]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    assert (result.returncode, "c.yaml" in result.stderr, words in result.stderr) == (2, True, True), result.stderr


def test_a_saved_case_joins_the_file_once_and_runs(tmp_path, quick):
    write(tmp_path, {"w.py": WRONG, "mine.yaml": "# mine\n" + CASE})
    for _ in range(2):
        cli("run", "w.py", "--problem", quick, "--save-case", "mine.yaml", cwd=tmp_path)
    saved = (tmp_path / "mine.yaml").read_text()
    assert saved.startswith("# mine\n" + CASE)
    assert read(saved) == [GAME, (5, [5, 5, 5, 6, 6, 5, 3, 3, 3, 3])]
    assert "--cases 1/2" in cli("run", "w.py", "--problem", quick, "--cases", "mine.yaml", cwd=tmp_path).stdout


def test_a_file_that_cannot_be_added_to_is_left_alone(tmp_path):
    flow = f"cases: [{{id: a, args: {{iNumberOfPlayers: 3, dieRolls: {GAME[1]}}}}}]"
    path = write(tmp_path, {"c.yaml": flow}) / "c.yaml"
    with pytest.raises(JudgeError, match="block list"):
        save_case(SignatureProblem(), path, {"iNumberOfPlayers": 3, "dieRolls": [1] * 10}, [1, 46, 0])
    assert path.read_text() == flow


def test_the_declared_type_decides():
    case = "cases: [{id: 1, args: {words: [no, 'null', y], typed: [007, 1e3, true], penalty: 1}}]"
    assert read(case, SignatureProblem(ROOT / "examples/typist")) == [
        (["no", "null", "y"], ["007", "1e3", "true"], 1.0)
    ]
