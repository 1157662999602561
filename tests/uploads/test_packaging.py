"""Packaging is no fault: several files, notebooks, text entries, archives, and what lies beside a solution."""

import html
import tarfile

import pytest

from dice_judge import JudgeError
from dice_judge.uploads.embedded import MAX_NOTEBOOK_BYTES
from dice_judge.uploads.main_file import MAX_HELPERS
from dice_judge.uploads.upload import MAX_UNPACKED, entries_at
from support import (
    LANGUAGES,
    RIGHT,
    WRONG,
    baseline,
    cli,
    grade,
    notebook,
    on_every_runtime,
    results,
    solution,
    tarred,
    write,
    zipped,
)

# In each, the solution calls a helper whose third line is `BODY`. The helper counts its calls.
PROJECTS = {
    "python": ("from rules import check", "check()", {"rules.py": "calls = []\ndef check():\n    BODY\n    calls.append(1)\n    assert len(calls) == 1\n"}),
    "java": ("", "Rules.check();", {"Rules.java": "public class Rules { static int calls;\n static void check() {\nBODY\n if (++calls > 1) throw new Error(); } }"}),
    "csharp": ("", "Rules.Check();", {"Rules.cs": "public static class Rules { static int calls;\n public static void Check() {\nBODY\n if (++calls > 1) throw new System.Exception(); } }"}),
    "javascript": ('const { check } = require("./rules");', "check();", {"rules.js": "let calls = 0;\nexports.check = () => {\nBODY\n if (++calls > 1) throw new Error(); };"}),
    "cpp": ('#include "Rules.h"', "check();", {"Rules.cpp": '#include "Rules.h"\nint calls; void check() {\nBODY\n if (++calls > 1) throw 1; }', "Rules.h": "void check();"}),
}  # fmt: skip
PROJECTS["mono"] = PROJECTS["csharp"]
THROWS = {
    "python": "1 // 0",
    "java": 'if (calls == 0) throw new RuntimeException("x");',
    "csharp": "if (calls == 0) throw new System.Exception();",
    "javascript": "null.x;",
    "cpp": "*(volatile int*)0 = 1;",
}
TESTS = "import pytest\nfrom Dice import Dice\n\ndef test_getScores():\n    assert Dice().getScores(3, [1] * 10)\n"
STUB = "class Dice:\n    def getScores(self, n, rolls):\n        # TODO\n        raise NotImplementedError()\n"
INDENTED = [(len(line) - len(line.lstrip()), html.escape(line.strip())) for line in RIGHT.splitlines()]
ATTO = '<div class="editor-indent" style="margin-left: 30px;">'


def project(language, body=""):
    top, call, helpers = PROJECTS[language]
    ending = LANGUAGES[language]
    files = {name: text.replace("BODY", body) for name, text in helpers.items()}
    files |= {f"Dice{ending}": solution(language, first=call, top=top), f"Broken{ending}": "this is { not code"}
    return {f"my work/{name}": text for name, text in files.items()}


@on_every_runtime
def test_a_helper_is_used_in_a_fresh_state_and_a_broken_neighbour_changes_nothing(judge_files, language):
    report = judge_files(project(language))
    assert (report.verdict, report.to_json()["note_kinds"]) == ("AC", ["leftovers"]), report.message
    assert "`calls` keeps its value from one call to the next: my work/" in report.notes[0]


@pytest.mark.parametrize("verdict", ["RE", "CE"])
def test_a_fault_in_a_helper_is_shown_at_its_own_line(judge_files, language, verdict):
    report = judge_files(project(language, THROWS[language] if verdict == "RE" else "x = = 1;"))
    helper = "my work/" + next(iter(PROJECTS[language][2]))
    assert (report.verdict, report.file, report.line) == (verdict, helper, 3), report.message
    assert f"  {helper}:3: " in report.message


def test_a_header_with_its_source_and_a_main(judge_files):
    header = (
        "#pragma once\n#include <vector>\nclass Dice { public: std::vector<int> getScores(int, std::vector<int>); };"
    )
    body = baseline("cpp").replace("class Dice {\npublic:", '#include "dice.h"').replace("getScores", "Dice::getScores")
    main = '#include "Dice.h"\nint main() { Dice().getScores(3, {1}); }'
    report = judge_files({"include/Dice.h": header, "src/Dice.cpp": body.removesuffix("};\n"), "src/main.cpp": main})
    assert (report.verdict, report.submission, report.notes) == ("AC", "src/Dice.cpp", [])


@pytest.mark.slow
def test_javascript_modules_are_loaded_anew_for_each_case(judge_files):
    main = solution("javascript", first="check();", top='import { check } from "./lib/rules.js";')
    rules = "let calls = 0;\nexport function check() {\n  if (++calls > 1) throw new Error();\n}"
    assert judge_files({"Dice.js": main, "lib/rules.js": rules})
    report = judge_files({"Dice.js": main, "lib/rules.js": rules.replace("> 1", "> 0")})
    assert (report.verdict, report.file, report.line) == ("RE", "lib/rules.js", 3)


@pytest.mark.parametrize("line", ["from .rules import x", "from game.rules import x", "from rules import x"])
def test_python_finds_a_helper_however_it_is_imported(judge_files, line):
    assert judge_files({"game/dice.py": f"{line}\n{RIGHT}", "game/rules.py": "x = 1", "game/__init__.py": ""})


@pytest.mark.slow
def test_one_student_never_sees_another_students_helper(tiny, tmp_path):
    main = f"import rules\n{RIGHT}"
    write(tmp_path, {"class/ann/Dice.py": main, "class/ann/rules.py": "secret = 1", "class/bob/Dice.py": main})
    grade(tmp_path, tiny)
    rows = results(tmp_path / "out")
    assert (rows["ann"]["verdict"], rows["bob"]["verdict"]) == ("AC", "CE")
    assert "secret = 1" in (tmp_path / "out/report.html").read_text()
    write(tmp_path, {"class/ann/rules.py": "1 // 0"})
    grade(tmp_path, tiny)
    assert results(tmp_path / "out")["ann"]["file"] == "rules.py"


@pytest.mark.parametrize(("others", "verdict"), [(MAX_HELPERS - 1, "AC"), (MAX_HELPERS, "CE")])
def test_only_the_nearest_helpers_are_offered(judge_files, others, verdict):
    files = {f"a{number}.py": "" for number in range(others)}
    assert judge_files({**files, "Dice.py": f"import far\n{RIGHT}", "lib/far.py": ""}).verdict == verdict


@pytest.mark.parametrize(
    "beside",
    [
        {"Dice.py": STUB},
        {"Dice.java": "public class Dice { public int[] getScores(int n, int[] r) { return new int[0]; } }"},
        {"old/mine.py": RIGHT.replace("\n", "\r\n")},
        {"test_dice.py": TESTS},
        {"check.py": TESTS},
        {"Dice.ipynb": notebook(WRONG)},
        {"notes.txt": WRONG},
    ],
    ids=lambda files: next(iter(files)),
)
def test_what_lies_beside_the_solution_changes_nothing(judge_files, beside):
    report = judge_files({"mine.py": RIGHT, **beside})
    assert (report.verdict, report.submission) == ("AC", "mine.py")


def test_a_stub_that_is_passed_over_is_named_and_one_alone_is_judged(judge_files):
    assert judge_files({"mine.py": RIGHT, "Dice.py": STUB}).notes == [
        "Judged mine.py, and not Dice.py (an empty stub)."
    ]
    assert judge_files({"Dice.py": STUB, "test_dice.py": TESTS}).verdict == "RE"


def test_two_different_solutions_are_not_guessed_between(judge_files):
    assert "More than one" in judge_files({"a.py": RIGHT, "b.py": WRONG}).message
    assert "More than one" in judge_files({"a.py": "def get_scores(n, r): return f(n)", "b.c": "int main() {}"}).message


def test_a_test_file_alone_is_no_solution(judge, judge_files):
    for report in (judge("test_dice.py", TESTS), judge_files({"test_dice.py": TESTS})):
        assert (report.verdict, report.mended) == ("CE", None)
        assert report.message.startswith("No solution found")
    assert judge("test.py", RIGHT)


def test_a_notebook_is_judged_by_its_code_cells(judge):
    assert judge(
        "Dice.ipynb", notebook("%load_ext autoreload\n!pip install x", "%%bash\nls -l", WRONG, f"%%time\n{RIGHT}")
    )
    report = judge("Dice.ipynb", notebook("x = 1", STUB))
    assert (report.verdict, report.language) == ("RE", "python")
    assert "Dice.ipynb, code cell 2, line 4: raise NotImplementedError()" in report.message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (notebook(RIGHT)[:-5], "is not a Jupyter notebook"),
        ("[" * 100_000, "is not a Jupyter notebook"),
        ('{"cells": [1]}', "is not a Jupyter notebook"),
        (notebook(RIGHT, kernelspec={"language": "R"}), "is a notebook in r"),
    ],
    ids=["cut", "deep", "shape", "language"],
)
def test_a_notebook_that_cannot_be_read_says_why(judge, text, cause):
    assert f"Dice.ipynb {cause}" in judge("Dice.ipynb", text).message


@pytest.mark.usefixtures("briefly")
def test_the_size_of_a_notebook_at_its_limit(judge):
    assert judge("Dice.ipynb", notebook(WRONG).ljust(MAX_NOTEBOOK_BYTES)).verdict == "WA"
    assert "limit of 16 MiB" in judge("Dice.ipynb", notebook(WRONG).ljust(MAX_NOTEBOOK_BYTES + 1)).message


def test_a_text_file_is_read_as_the_language_that_it_looks_like(judge_files, language):
    report = judge_files({"homework.txt": f"Hello, here it is:\n\n{baseline(language)}\nThank you!\n"})
    assert (report.verdict, report.language) == ("AC", language), report.message
    assert "without the prose" in report.notes[0]


@pytest.mark.parametrize(
    "page",
    [
        f"<title>HW: Ann</title><h1>HW: Ann</h1>\n<div>\n  <p>class notes:</p><pre>{html.escape(RIGHT)}</pre>\n</div>",
        "\n".join(f"<p>{html.escape(line).replace(' ', '&nbsp;')}</p>" for line in RIGHT.splitlines()),
        "<body><p>" + html.escape(RIGHT).replace("\n", "<br />\n") + "</p></body>",
        "".join(f'<p style="padding-left: {10 * depth}px;">{text}</p>' for depth, text in INDENTED),
        "".join(f"{ATTO * (depth // 4 + 1)}<p>{text}</p>{'</div>' * (depth // 4 + 1)}" for depth, text in INDENTED),
    ],
    ids=["pre", "paragraphs", "breaks", "padding", "nested margins"],
)
@pytest.mark.sampled
def test_a_text_entry_is_judged(judge, page):
    report = judge("onlinetext.html", page)
    assert (report.verdict, report.notes) == ("AC", ["Read onlinetext.html as Python."])


def test_a_text_keeps_its_line_numbers_and_is_never_guessed_at(judge):
    assert judge("a.txt", f"My answer:\n```python\n{STUB}```\nx = no code").line == 6
    either = "public class Dice { public int[] getScores(int n, int[] r) { return r; } }"
    assert "a.txt may hold C# or Java" in judge("a.txt", either).message
    assert "no source file" in judge("a.txt", "I could not finish the class Dice in time.").message


@pytest.mark.parametrize("name", ["Dice.tar.gz", "Dice.tgz", "Dice.tar-1.gz", "Dice.tar"])
def test_a_tar_is_opened(judge, name):
    files = {"./hw/Dice.py": f"import rules\n{RIGHT}", "./hw/rules.py": "", "./hw/._Dice.py": b"\0\5"}
    assert judge(name, tarred(files, "w" if name.endswith("tar") else "w:gz"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:1024],
        lambda data: data[:1100],
        lambda data: data[:1024] + b"x" * 512 + data[1536:],
        lambda data: data[:1024] + bytes(1024) + data[2048:],
    ],
    ids=["cut before a header", "cut within it", "spoilt", "blanked"],
)
def test_no_student_vanishes_from_a_damaged_tar(tmp_path, damage):
    headers = [tarfile.TarInfo(name) for name in ("ann.py", "bob.py", "cy.py")]
    for header in headers:
        header.size = 512
    whole = b"".join(header.tobuf(tarfile.USTAR_FORMAT) + b"#" * 512 for header in headers) + bytes(1024)
    write(tmp_path, {"all.tar": damage(whole)})
    with pytest.raises(JudgeError, match="all.tar: it is damaged or cut short after its first 1 file"):
        entries_at(tmp_path / "all.tar")


def test_a_class_in_a_tar_of_tars_and_text_entries(tiny, tmp_path):
    download = {
        "ann.tar.gz": tarred({"in.zip": zipped({"Dice.py": RIGHT})}),
        "bob.txt": WRONG,
        "cy.tar.gz": tarred({"Dice.py": RIGHT})[:60],
        "di.ipynb": notebook(RIGHT),
    }
    write(tmp_path, {"all.tar.gz": tarred(download)})
    cli("grade", "all.tar.gz", "--out", "out", "--problem", tiny, "--no-bench", cwd=tmp_path)
    rows = results(tmp_path / "out")
    assert {name: row["verdict"] for name, row in rows.items()} == {"ann": "AC", "bob": "WA", "cy": "CE", "di": "AC"}
    assert "cy.tar.gz is not a tar archive, or is damaged" in rows["cy"]["message"]


@pytest.mark.parametrize(("filler", "verdict"), [(MAX_UNPACKED - 2**16, "WA"), (MAX_UNPACKED, "CE")])
@pytest.mark.usefixtures("briefly")
def test_a_tar_at_the_limit_of_what_is_unpacked(judge_files, filler, verdict):
    report = judge_files({"a.tar.gz": tarred({"Dice.py": WRONG, "filler": bytes(filler)})})
    assert report.verdict == verdict
    assert ("limit of 64 MiB" in report.message) == (verdict == "CE")


def test_a_newer_attempt_in_a_text_file_counts(tiny, tmp_path):
    write(
        tmp_path / "class",
        {
            "lee_101_9001_Dice.txt": WRONG,
            "lee_101_9002_Dice-1.txt": RIGHT,
            "ng_102_text.html": f"<pre>{html.escape(WRONG)}</pre>",
        },
    )
    grade(tmp_path, tiny)
    assert {id_: row["verdict"] for id_, row in results(tmp_path / "out").items()} == {"101": "AC", "102": "WA"}
