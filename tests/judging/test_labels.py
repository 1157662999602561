"""Prompts and labels around a right answer: still a wrong answer, but one whose form is mended."""

import pytest

from dice_judge.model import Mended
from support import grade, need_language, problem_in, results, write

SUMS = {"1": ("2\n1 2", "3"), "2": ("3\n10 -20 3", "-7"), "3": ("1\n0", "0")}
READ = "n = int(input({}))\nnumbers = list(map(int, input().split()))\ntotal = sum(numbers)\n"
PRIMES = {"1": ("4", "2 3"), "2": ("6", "2 3 5")}
UP_TO = "n = int(input('Enter n: '))\nprimes = [k for k in range({}, n) if all(k % d for d in range(2, k))]\n"
LARGER = {"1": ("3 5", "5"), "2": ("7 1", "7")}
PARITY = {"1": ("4", "YES"), "2": ("7", "NO")}


def folder_of(tmp_path, cases):
    files = {f"{name}.in": f"{text}\n" for name, (text, _) in cases.items()}
    return write(tmp_path / "p", files | {f"{name}.ans": f"{text}\n" for name, (_, text) in cases.items()})


@pytest.mark.parametrize(
    ("cases", "text", "is_mended"),
    [
        (SUMS, READ.format("'Enter n:'") + "print('The total is', total)", True),
        (SUMS, READ.format("'Enter 1 to 10'") + "print(f'Total={total}.')", True),
        (SUMS, READ.format("") + "for k in range(n): print('Number %d?' % k)\nprint(total)", True),
        (SUMS, READ.format("") + "print('The sum of {} numbers is {}'.format(n, total))", True),
        (PRIMES, UP_TO.format(2) + "print('Primes:', *primes)", True),
        (PARITY, "print('The answer is NO' if int(input('n? ')) % 2 else 'The answer is YES')", True),
        (SUMS, READ.format("'Enter n:'") + "print('The total is', abs(total))", False),
        (SUMS, READ.format("'Enter n:'") + "print('Maybe', *range(-9, 9))", False),
        (SUMS, READ.format("") + "print('debug', n)\nprint(total)", False),
        (SUMS, READ.format("'Enter n:'") + "print('0', total)", False),
        (PRIMES, UP_TO.format(1) + "print('Primes:', *primes)", False),
        (PRIMES, UP_TO.format(1) + "for k in primes: print(k, 'is prime')", False),
        (PARITY, "input('n? '); print('YES or NO')", False),
        (PARITY, "print('It is NO' if int(input()) % 2 else 'It is not YES')", False),
        (SUMS, READ.format("") + "print('Total', total)\nif n == 1: print('Bad input')", False),
        (SUMS, READ.format("") + "print('It is', total + 9, 'less', total)", False),
        (LARGER, "a, b = sorted(input().split()); print('The larger is', a, 'and the smaller is', b)", False),
    ],
)
@pytest.mark.sampled
def test_only_labels_are_mended(judge, tmp_path, cases, text, is_mended):
    report = judge("a.py", text, problem=folder_of(tmp_path, cases))
    assert (report.verdict, report.score) == ("WA", 0)
    assert all(note.startswith("Print only the answer") and not is_mended for note in report.notes)
    assert report.mended == (Mended("AC", 100) if is_mended else None)
    assert [mend["name"] for mend in report.mends] == ["labels"] * is_mended


def test_a_c_program_for_a_signature_has_both_its_faults_of_form_mended(judge, tmp_path):
    need_language("c")
    spec = "params: [{name: n, type: int, range: [1, 9]}]\nreturns: double\nprogram: true"
    folder = problem_in(tmp_path / "p", spec, "def f(n): return n / 2", {"a": [{"args": {"n": 3}}]})
    text = '#include <stdio.h>\n#include <conio.h>\nint main() { int n; printf("Enter n: "); scanf("%d", &n); printf("Half of %d is %.2lf.\\n", n, n / 2.0); }'
    report = judge("a.c", text, problem=folder)
    assert (report.verdict, report.mended) == ("CE", Mended("AC", 100))
    assert report.mends[1]["sentence"] == "Print only the answer, with no prompt or label, such as `Enter n:`."


@pytest.mark.slow
def test_the_form_penalty_applies_and_a_program_with_another_fault_is_told_of_its_prompt(tmp_path):
    read = READ.format("")
    write(tmp_path / "class", {"ann/a.py": read + "print('Total:', total)"})
    write(tmp_path / "class", {"bob/a.py": read + "print('Total:', abs(total))"})
    write(tmp_path, {"policy.yaml": "format: 1\nform_penalty: 40"})
    grade(tmp_path, folder_of(tmp_path, SUMS), "--policy", "policy.yaml")
    assert [(row["verdict"], row["grade"]) for row in results(tmp_path / "out").values()] == [("WA", 60), ("WA", 0)]
    assert results(tmp_path / "out")["bob"]["notes"] == [
        "Print only the answer, with no prompt or label, such as `Total:`."
    ]
