"""The verdict is the one that a new process for each case would give."""

import pytest

from support import edit, on_every_runtime, solution, write

# What declares a counter of calls, and an expression that adds one to it.
COUNTERS = {
    "python": ("calls = []", "(self.calls.append(1) or len(self.calls))"),
    "java": ("static int calls;", "++calls"),
    "cpp": ("static inline int calls;", "++calls"),
    "csharp": ("static int Calls { get; set; }", "++Calls"),
    "mono": ("static int Calls { get; set; }", "++Calls"),
    "javascript": ("static calls = 0;", "++Dice.calls"),
}


def spoil_unless(language, condition):
    if language == "python":
        return f"if not ({condition}): return []"
    return f"if (!({condition})) dieRolls[0] = 7 - dieRolls[0];"


@on_every_runtime
@pytest.mark.core
def test_state_that_is_never_reset_is_no_fault(judge, language):
    members, count = COUNTERS[language]
    report = judge(language, solution(language, spoil_unless(language, f"{count} == 1"), members))
    assert report.verdict == "AC", report.message


@pytest.mark.core
def test_right_only_thanks_to_leftovers_is_wrong(judge, language):
    members, count = COUNTERS[language]
    either = "or" if language == "python" else "||"
    source = solution(language, spoil_unless(language, f"{count} > 1 {either} iNumberOfPlayers == 5"), members)
    report = judge(language, source)
    assert report.verdict == "WA"
    assert report.cases["passed"] < report.cases["total"] / 3


@pytest.mark.parametrize(
    ("language", "top", "condition"),
    [
        ("python", "import sys", "vars(sys).setdefault('first', dieRolls) is dieRolls"),
        ("java", "", 'System.setProperty("seen", "yes") == null'),
        ("cpp", "#include <cstdlib>", '!getenv("SEEN") && !setenv("SEEN", "yes", 1)'),
        ("cpp", "struct T { int n = 0; ~T() { n = 0; } }; thread_local T t;", "++t.n == 1"),
        ("javascript", "", "(globalThis.calls = (globalThis.calls ?? 0) + 1) == 1"),
        ("javascript", "", "(Math.calls = (Math.calls ?? 0) + 1) == 1"),
    ],
)
@pytest.mark.core
def test_state_outside_the_submissions_own_code_is_no_fault(judge, language, top, condition):
    report = judge(language, solution(language, spoil_unless(language, condition), top=top))
    assert report.verdict == "AC", report.message


def test_state_that_only_a_new_process_resets(judge, problem):
    for name in ("wrap_around", "chains", "bounds"):
        (problem / f"cases/{name}.yaml").write_text(
            f"cases: [{{id: {name}, args: {{iNumberOfPlayers: 3, dieRolls: {[1] * 10}}}}}]"
        )
    edit(problem / "problem.yaml", "generated: 120", "generated: 5")
    first = 'if (Thread.currentThread().getName().equals("seen")) return null; Thread.currentThread().setName("seen");'
    assert judge("java", solution("java", first), problem=problem).verdict == "AC"


def test_python_leftovers_in_another_module_do_not_help(judge):
    first = "if vars(sys).setdefault('first', dieRolls) is dieRolls and iNumberOfPlayers != 5: return []"
    assert judge("python", solution("python", first, top="import sys")).verdict == "WA"


@pytest.mark.parametrize(
    ("language", "members", "first"),
    [
        ("python", "table = [0] * 3_000_000", ""),
        ("java", "static long[] table = new long[3000000];", "table[5] = 1;"),
        ("cpp", "", 'auto leak = new vector<char>(2000000, 1); asm("" :: "r"(leak));'),
        ("csharp", "static long[] table = new long[1000000];", "table[5] = 1;"),
        ("mono", "static long[] table = new long[1000000];", "table[5] = 1;"),
        ("javascript", "static table = new Uint8Array(8000000).fill(1);", ""),
    ],
)
def test_tables_and_leaks_do_not_add_up(judge, language, members, first):
    report = judge(language, solution(language, first, members))
    assert report.verdict == "AC", report.message


@pytest.mark.parametrize(
    ("language", "top", "condition"),
    [("python", "import os", "os.urandom(1)[0] > 50"), ("java", "", "Math.random() > 0.2")],
)
def test_failing_at_random_is_wrong(judge, language, top, condition):
    assert judge(language, solution(language, spoil_unless(language, condition), top=top)).verdict == "WA"


# Each makes the folder `{}`, and fails if that is there already.
MAKE_FOLDER = {
    "python": '__import__("os").mkdir("{}")',
    "java": 'if (!new java.io.File("{}").mkdir()) throw new Error();',
    "cpp": 'if (mkdir("{}", 0700)) throw 1;',
    "csharp": 'if (System.IO.Directory.Exists("{0}")) throw null; System.IO.Directory.CreateDirectory("{0}");',
    "javascript": 'require("fs").mkdirSync("{}");',
}
MAKE_FOLDER["mono"] = MAKE_FOLDER["csharp"]
WHEN_LOADED = {"python": "{}", "java": "static {{ {} }}", "javascript": "static {{ {} }}"}
WHEN_LOADED |= {"cpp": "static inline int made = [] {{ {} return 0; }}();", "csharp": "static Dice() {{ {} }}"}


@on_every_runtime
@pytest.mark.parametrize("when_loaded", [False, True])
def test_each_case_finds_the_scratch_folder_as_a_new_process_would(judge, language, when_loaded):
    make = MAKE_FOLDER[language].format
    members = WHEN_LOADED.get(language, WHEN_LOADED["csharp"]).format(make("a")) if when_loaded else ""
    first = make("a/b") if when_loaded else f"{make('a')}\n{make('a/b')}"
    report = judge(language, solution(language, first, members, "#include <sys/stat.h>" * (language == "cpp")))
    assert (report.verdict, report.notes) == ("AC", []), report.message


def test_a_file_that_an_earlier_case_left_does_not_help(judge):
    first = "if iNumberOfPlayers != 5 and not os.path.exists('table'): return []\nopen('table', 'w')"
    assert judge("python", solution("python", first, top="import os")).verdict == "WA"


def test_emptying_the_scratch_folder_follows_no_link(judge, language, tmp_path):
    decoy = write(tmp_path, {"decoy/file": "kept"}) / "decoy"
    link = {
        "python": f'__import__("os").symlink("{decoy}", "link")',
        "java": f'try {{ java.nio.file.Files.createSymbolicLink(java.nio.file.Path.of("link"), java.nio.file.Path.of("{decoy}")); }} catch (Exception e) {{ return null; }}',
        "cpp": f'if (symlink("{decoy}", "link")) throw 1;',
        "csharp": f'System.IO.Directory.CreateSymbolicLink("link", "{decoy}");',
        "javascript": f'require("fs").symlinkSync("{decoy}", "link");',
    }
    source = solution(language, link[language], top="#include <unistd.h>" * (language == "cpp"))
    assert (judge(language, source, isolation="limits").verdict, (decoy / "file").read_text()) == ("AC", "kept")


def test_a_module_is_evaluated_anew_for_each_case(judge):
    source = solution("javascript", spoil_unless("javascript", "++calls == 1"), top="export let calls = 0;")
    assert judge("javascript", source).verdict == "AC"


def test_javascripts_leftovers_on_a_built_in_do_not_help(judge):
    first = "if (iNumberOfPlayers != 5 && !Math.table) return []; Math.table = 1;"
    assert judge("javascript", solution("javascript", first)).groups[1].passed < 10
