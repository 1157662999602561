"""The verdict is the one that a new process for each case would give."""

import sys
from contextlib import closing

import pytest

from dice_judge.execution.adapters.adapter import Reset
from dice_judge.execution.running.runner import Runner
from support import LANGUAGES, cli, edit, need_language, on_every_runtime, probe_program, solution, write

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
def test_state_that_is_never_reset_is_no_fault(judge, language):
    members, count = COUNTERS[language]
    report = judge(language, solution(language, spoil_unless(language, f"{count} == 1"), members))
    assert report.verdict == "AC", report.message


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
def test_state_outside_the_submissions_own_code_is_no_fault(judge, language, top, condition):
    report = judge(language, solution(language, spoil_unless(language, condition), top=top))
    assert report.verdict == "AC", report.message


@pytest.mark.slow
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
def test_each_case_finds_the_scratch_folder_as_a_new_process_would(judge, tiny, language, when_loaded):
    make = MAKE_FOLDER[language].format
    members = WHEN_LOADED.get(language, WHEN_LOADED["csharp"]).format(make("a")) if when_loaded else ""
    first = make("a/b") if when_loaded else f"{make('a')}\n{make('a/b')}"
    report = judge(
        language, solution(language, first, members, "#include <sys/stat.h>" * (language == "cpp")), problem=tiny
    )
    assert (report.verdict, report.to_json()["note_kinds"]) == ("AC", ["leftovers"]), report.message


@pytest.mark.parametrize(
    ("language", "first", "members"),
    [
        ("python", MAKE_FOLDER["python"].format("a"), ""),
        ("python", MAKE_FOLDER["python"].format("a/b"), MAKE_FOLDER["python"].format("a")),
        ("python", "", "__import__('time').sleep(0.1)"),
        ("cpp", MAKE_FOLDER["cpp"].format("a"), ""),
    ],
    indirect=["language"],
    ids=["python", "made when loaded", "slow to load", "cpp"],
)
def test_with_low_memory_a_call_finds_nothing_of_the_fork_before_it(tiny, tmp_path, language, first, members):
    name = f"Dice{LANGUAGES[language]}"
    write(tmp_path, {name: solution(language, first, members, "#include <sys/stat.h>" * (language == "cpp"))})
    result = cli("run", name, "--problem", tiny, "--low-memory", "--no-bench", cwd=tmp_path)
    assert (result.returncode, result.stdout[:2]) == (0, "AC"), result.stdout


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


CPP_PROBE = """
#include <cstdlib>
#include <map>
#include <string>
#include <vector>
{}
struct Probe {{ int call(std::vector<int> a) {{ {} }} }};
"""


def cheap_answers(source, suffix):
    """Those of three calls in one process. A verdict would hide a failed reset, by playing again with a stronger one."""
    with probe_program(source, suffix) as program, closing(Runner(program)) as runner:
        replies = list(runner.run([b"1 0"] * 3, Reset.CHEAP))
    assert [reply.fresh for reply in replies] == [True, False, False]
    return [reply.payload for reply in replies]


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("int n;", "return ++n;"),
        ("int table[100000];", "return ++table[99999 - a[0]];"),
        ("std::vector<int> seen(4);", "return ++seen[0];"),
        ("std::vector<int> seen(1 << 18);", "return ++seen[0];"),
        ("int* cell = (int*)calloc(1, 4);", "return ++*cell;"),
        ("thread_local int n;", "return ++n;"),
        ("", "static std::map<int, int> seen; return ++seen[a[0]];"),
    ],
)
@pytest.mark.slow
def test_a_cpp_library_with_state_is_loaded_anew(top, body):
    need_language("cpp")
    assert cheap_answers(CPP_PROBE.format(top, body), ".cpp") == [b"1"] * 3


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere each library is loaded anew")
def test_a_cpp_library_without_state_is_loaded_once():
    need_language("cpp")
    top = '__attribute__((constructor)) void loaded() { setenv("LOADS", getenv("LOADS") ? "2" : "1", 1); }'
    assert cheap_answers(CPP_PROBE.format(top, 'return atoi(getenv("LOADS"));'), ".cpp") == [b"1"] * 3


def test_a_script_sees_the_same_module_each_time_that_it_is_evaluated():
    need_language("javascript")
    source = """#!/usr/bin/env node
const facts = [__filename, __dirname, module.id, module.paths[0], module.loaded, !module.parent, this === exports,
  require.main === module, require.resolve("fs"), require.cache[__filename] === module, Object.keys(exports),
  new Error().stack.match(/submission\\.cjs:\\d+:\\d+/)[0]].join();
exports.calls = 0;
exports.Probe = class { call() { return ++exports.calls + Number((process.env.FACTS ??= facts) !== facts); } };
"""
    assert cheap_answers(source, ".js") == [b"1"] * 3


def test_cpp_with_an_operator_new_of_its_own_keeps_to_one_heap(judge):
    top = """
#include <cstdlib>
#include <string>
static char pool[1 << 20];
static size_t used;
void* operator new(size_t size) { return pool + (used += (size + 15) & ~size_t(15)); }
void operator delete(void*) noexcept {}
void operator delete(void*, size_t) noexcept {}
"""
    first = "string text(40, 'a'); text.append(400, 'b'); if (text.size() != 440) return {};"
    assert judge("cpp", solution("cpp", first, top=top)).verdict == "AC"
