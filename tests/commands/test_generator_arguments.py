"""`stress --gen` with arguments. The generators are model-written."""

import json

import pytest

from dice_judge.judging.stress.arguments import split_command
from support import need_language, quick_cli, write

BRUTE = "input()\nprint(max(map(int, input().split())))"
IGNORES_THE_THIRD = "input()\nnumbers = list(map(int, input().split()))\nprint(max(numbers[:2] + numbers[3:]))"
# These two draw nothing from Python's `random`, so only their arguments can shrink an input.
GENERATORS = {
    "gen.py": """import sys, zlib
count, most = int(sys.argv[1]), int(sys.argv[2].removeprefix("--most="))
print(count)
print(*[zlib.adler32(f"{index}{sys.argv}{index}".encode() * 99) // 7 % most + 1 for index in range(count)])
""",
    "gen.c": """#include <stdio.h>
#include <stdlib.h>
int main(int argc, char** argv) {
    int count = atoi(argv[1]), most = atoi(argv[2] + 7);
    srand(atoi(argv[3]));
    printf("%d\\n", count);
    while (count--) printf("%d ", rand() % most + 1);
}
""",
}


def stress(folder, generator, files, solution=IGNORES_THE_THIRD):
    write(folder, {"a.py": solution, "brute.py": BRUTE, **files})
    result = quick_cli(
        "stress", "a.py", "brute.py", "--gen", generator, "--seconds", 60, "--json", "r.json", cwd=folder
    )
    return result, json.loads((folder / "r.json").read_text()) if (folder / "r.json").exists() else None


@pytest.mark.parametrize("name", GENERATORS)
@pytest.mark.slow
def test_the_ranges_are_lowered_and_the_command_is_named(tmp_path, name):
    need_language("c")
    result, report = stress(tmp_path, f"{name} {{1..40}} --most={{1..1000}} {{seed}}", GENERATORS)
    assert (result.returncode, report["counterexample"]["call"].split()) == (1, ["3", "1", "1", "2"])
    assert (
        "The smallest input that fails" in result.stdout
        and f"The input is that of: {name} 3 --most=2 " in result.stdout
    )


def test_an_input_that_was_not_made_smaller_is_not_called_the_smallest(tmp_path):
    result, report = stress(tmp_path, "fixed.py 3", {"fixed.py": "print('3\\n1 1 5')"})
    assert (result.returncode, report["counterexample"]["shrunk"]) == (1, False)
    assert "smallest" not in result.stdout and "short input" not in result.stdout


def test_a_generators_own_error_is_shown_with_its_arguments(tmp_path):
    source = "import sys\nprint('FAIL n must be even', file=sys.stderr)\nsys.exit(3)"
    result, _ = stress(tmp_path, "bad.py {7..7} {seed}", {"bad.py": source})
    assert result.returncode == 2
    assert "failed on the arguments `7 1`: It exited with status 3, saying: FAIL n must be even" in result.stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [("g.py {9..1}", "is empty"), ("g.py {1.5..2}", "braces hold"), ("g.py 'a", "No closing quotation")],
)
def test_faulty_arguments_are_named(tmp_path, text, words):
    result, _ = stress(tmp_path, text, {"g.py": ""})
    assert (result.returncode, words in result.stderr) == (2, True)


def test_draws_reach_both_ends_and_a_file_alone_gets_the_seed(tmp_path):
    _, arguments = split_command("g {-2..2} x{0..1000000000000000000}")
    assert {arguments.drawn(seed)[0] for seed in range(200)} == {-2, -1, 0, 1, 2}
    assert arguments.filled(5, (-1, 7)) == ["-1", "x7"]
    spaced = write(tmp_path, {"my gen.py": ""}) / "my gen.py"
    path, arguments = split_command(str(spaced))
    assert (path, arguments.filled(5, ())) == (spaced, ["5"])
