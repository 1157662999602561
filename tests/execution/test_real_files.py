"""Submissions in the forms that people really hand in."""

import re

import pytest

from support import LANGUAGES, RIGHT, baseline, cli, edit, grade, line_of, need_language, solution, write, zipped

PY, JAVA, CPP, CS, JS = map(baseline, ("python", "java", "cpp", "csharp", "javascript"))
CUT = '// BEGIN CUT HERE\nPROBLEM STATEMENT: it\'s "hard /* and\n#include "tests.h"\n// END CUT HERE\n'
DECOY = "public class Dice { int getScores(int n) \"it's"
OUTSIDE = (
    CPP.replace("public:\n    vector<int> getScores", "public: vector<int> getScores(int, vector<int>); };\n"
    "vector<int> Dice::getScores").removesuffix("};\n")
)  # fmt: skip

ACCEPTED = {
    "python": {
        "own main": PY + "if __name__ == '__main__':\n    print(Dice().getScores(int(input()), []))\n",
        "test call at the top level": PY + "print(Dice().getScores(3, [1] * 10))\n",
        "plug-in block": PY + "# CUT begin\nprint 'old test code'\n# CUT end\n",
        "marker in a string": 'A = """\n# BEGIN CUT HERE\n"""\n' + PY + 'B = """\n# END CUT HERE\n"""\n',
        "markers around the solution": "# BEGIN CUT HERE\n" + PY + "# END CUT HERE\n",
        "comments like markers": solution("python", "# cut begin\n# CUT begin of it\nx = 1\n# CUT end\nx += 1"),
        "another plug-in's end": solution("python", "# CUT begin\nx = 1\n# END CUT HERE\nx += 1"),
        "ONLINE_JUDGE": solution("python", "os.environ['ONLINE_JUDGE']", top="import os"),
        "static method": PY.replace("    def getScores(self, ", "    @staticmethod\n    def getScores("),
        "class method": PY.replace("    def getScores", "    @classmethod\n    def getScores"),
        "alias": PY.replace("class Dice", "class Solution") + "Dice = Solution\n",
        "dataclass": solution("python", top="from dataclasses import dataclass\n@dataclass", members="n: 'int' = 0"),
        "for tuples": solution("python", "hash(dieRolls); dieRolls = dieRolls + ()"),
        "for tuples, silently": solution("python", "if dieRolls[:0] != (): return []"),
        "consumes its list": solution("python", "dieRolls = [dieRolls.pop(0) for _ in range(len(dieRolls))]"),
        "returns a tuple": PY.replace("return scores", "return tuple(scores)"),
        "returns an array": PY.replace("return scores", "return __import__('array').array('i', scores)"),
        "returns whole floats": PY.replace("return scores", "return [score / 1 for score in scores]"),
        "debug output": solution(
            "python", "print('x' * 300_000, end=''); sys.stdout.buffer.write(b'\\xff')", top="import sys"
        ),
        "closes stdout": solution("python", "print(1); sys.stdout.close()", top="import sys"),
        "deep recursion": solution("python", "iNumberOfPlayers == 7 and f(30_000)", top="f = lambda n: n and f(n - 1)"),
        "a thread": solution("python", "t = threading.Thread(); t.start(); t.join()", top="import threading"),
        "standard library": "import asyncio, collections, decimal, fractions, hashlib, random, re, typing\n" + PY,
        "pasted spaces": PY.replace("    ", "\u00a0" * 4),
        "cookie": ("# coding: shift_jis\n" + solution("python", "assert len('表示') == 2")).encode("shift_jis"),
        "old Mac line ends": PY.replace("\n", "\r"),
    },
    "java": {
        "package, main and helpers": "package a.b;\n"
        + solution("java", "new Helper();", "public static void main(String[] a) { System.exit(1); }")
        + "class Helper {}",
        "a second public class": JAVA + "public final class Main { public static class Inner {} }",
        "nested in another class": "public class Main {" + JAVA.replace("public class", "public static class") + "}",
        "static, final and varargs": JAVA.replace("public int", "public static int").replace(
            "int[] die", "final int... die"
        ),
        "plug-in block": solution("java", members=CUT),
        "comments and strings": f"/* package x; {DECOY} */ // C:\\users\\me\n"
        + solution("java", members='String s = "} public class Other {", t = "\\\\user \\u0041"; char c = \'"\';'),
        "ONLINE_JUDGE": solution("java", 'if (System.getProperty("ONLINE_JUDGE") == null) return null;'),
        "streams": solution("java", "dieRolls = java.util.Arrays.stream(dieRolls).map(x -> x).toArray();"),
        "debug output": solution("java", 'System.out.print("x".repeat(300000)); System.out.write(255);'),
        "deep recursion": solution("java", "f(30000);", "int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; }"),
        "wipes its argument": JAVA.replace("return scores", "java.util.Arrays.fill(dieRolls, 0); return scores"),
    },
    "cpp": {
        "main without return": '#ifndef ONLINE_JUDGE\n#include "debug.h"\n#endif\n' + CPP + "int main() { Dice d; }",
        "main without a type": CPP + "main() { }",
        "void main": CPP + "void main() { }",
        "plug-in block": '#line 2 "Dice.cpp"\n' + solution("cpp", members=CUT) + "// CUT begin\nint x = ;\n// CUT end",
        "struct, static, const reference": CPP.replace("class", "struct")
        .replace("vector<int> get", "static vector<int> get")
        .replace("vector<int> die", "const vector<int>& die"),
        "plain reference": CPP.replace("int iN", "int& iN").replace("vector<int> die", "vector<int>& die"),
        "std:: everywhere": CPP.replace("using namespace std;", "").replace("vector<int>", "std::vector<int>"),
        "no using and no std::": CPP.replace("using namespace std;", ""),
        "an include that another compiler implies": solution("cpp", "sort(&dieRolls[0], &dieRolls[0]);"),
        "Dice:: inside": CPP.replace(" getScores", " Dice::getScores"),
        "defined outside": OUTSIDE,
        "overloaded": solution("cpp", members="void getScores() {}"),
        "in a namespace": CPP.replace("class Dice", "namespace a { namespace b {\nclass Dice") + "}}",
        "int is long long": solution("cpp", top="#define int long long") + "signed main() {}",
        "macros": CPP
        + "".join(
            f"#define {word} (\n" for word in ["in", "count", "T", "run", "take", "value", "std", "for", "vector"]
        ),
        "globals": solution(
            "cpp", "write = fork = run = take = 1;", top="int write, fork, run, take, channel, dlopen;"
        ),
        "globals named like the library": "#include <bits/stdc++.h>\n"
        + solution("cpp", "y1 = next[0] = size = dieRolls.size();", top="int y1, next[5], size;"),
        "everything, not first": "#include <cstdio>\n#define N 5\n#include <bits/stdc++.h>\n" + CPP,
        "the rare parts of everything": "#include <bits/stdc++.h>\n"
        + solution("cpp", 'promise<int> p; if (filesystem::path("a").empty()) return {};'),
        "C++20": "#include <algorithm>\n" + solution("cpp", "ranges::max(dieRolls);"),
        "comments and strings": f"/* namespace x {{ {DECOY} */\n"
        + solution("cpp", top='auto s = R"x(namespace y { "\n// BEGIN CUT HERE\n)x"; int n = 1\'000;')
        + "// END CUT HERE",
        "Shift JIS backslash": CPP.replace("public:", "// 表\npublic:").encode("shift_jis"),
        "debug output": solution("cpp", 'printf("%300000d\\xff", 1);', top="#include <cstdio>"),
        "fast streams": solution("cpp", "ios::sync_with_stdio(0); cout << 1;", top="#include <iostream>"),
        "large arrays": solution("cpp", "big[1] = own[1] = 1;", "int own[10000];", "int big[100000000];"),
        "deep recursion": solution(
            "cpp", "f(30000);", top="int f(int n) { volatile char a[500]; return a[0] = n ? f(n - 1) : 0; }"
        ),
    },
    "csharp": {
        "namespace, Main and helpers": "using System; using System.Linq;\nnamespace A.B {\n"
        + solution("csharp", "dieRolls = dieRolls.Select(x => x).ToArray();", "static void Main() { }")
        + "class Driver {} }",
        "static": "#if !ONLINE_JUDGE\n#error local\n#endif\n"
        + CS.replace("public class", "public static class").replace("public int", "public static int"),
        "plug-in block and strings": solution("csharp", members=CUT + 'string s = @"\\"" class Other";'),
        "debug output": solution("csharp", "System.Console.Write(new string('x', 300000));"),
        "deep recursion": solution("csharp", "F(30000);", "int F(int n) { return n == 0 ? 0 : F(n - 1) + 1; }"),
    },
    "javascript": {
        "module.exports": JS + "module.exports = Dice;\nif (require.main === module) process.exit(1);",
        "exports by name": JS.replace("class Dice", "exports.Dice = class"),
        "anonymous export": JS.replace("class Dice", "module.exports = class"),
        "export default": "import assert, { ok as fine } from 'node:assert';\nimport * as fs from \"fs\"\n"
        + solution("javascript", "assert(fs); fine(1);").replace("class Dice", "export default class Dice"),
        "export default, anonymous": JS.replace("class Dice", "export default class"),
        "export list": "#!/usr/bin/env node\n" + JS.replace("class Dice", "class A") + "export { A as Dice };",
        "export class": JS.replace("class Dice", "export class Dice") + "const r = /[/'`]/, t = `export default`;",
        "static": JS.replace("getScores", "static getScores"),
        "field": JS.replace("getScores(iNumberOfPlayers, dieRolls)", "getScores = (iNumberOfPlayers, dieRolls) =>"),
        "Node's globals": solution(
            "javascript",
            "dieRolls = structuredClone(dieRolls); if (!(dieRolls instanceof Array)) return; atob(btoa('x')); new AbortController(); require('crypto').randomUUID(); __dirname.length;",
        ),
        "import.meta": "import { fileURLToPath } from 'url'; import { createRequire } from 'module';\n"
        "const require = createRequire(import.meta.url), __filename = fileURLToPath(import.meta.url);\n"
        + solution("javascript", "require('assert')(dieRolls);")
        + "if (process.argv[1] === __filename) process.exit(1);",
        "top-level await": "await new Promise((done) => setImmediate(done));\n" + JS,
        "import() in a script": "import('node:util');\n" + JS,
        "callbacks that fail": "export {}; setImmediate(() => oops); Promise.reject(1); setInterval(() => 0, 9);\n"
        + JS,
        "sloppy script": "with (Math) { total = 010; }\n" + JS + "module.exports = { Dice }; return;",
        "typed array": JS.replace("new Array", "new Int32Array"),
        "instanceof": solution("javascript", "if (!(dieRolls instanceof Array)) return;"),
        "plug-in block": solution("javascript", members=CUT),
        "debug output": solution("javascript", "process.stdout.write('x'.repeat(300000)); console.error({});"),
        "deep recursion": solution("javascript", "f(30000);", top="const f = (n) => n && f(n - 1) + 1;"),
    },
}
# The other forms test the driver and the source text, which Mono shares with .NET.
ACCEPTED["mono"] = {form: ACCEPTED["csharp"][form] for form in ("namespace, Main and helpers", "deep recursion")}
ACCEPTED["csharp"] |= {
    "newer syntax": "namespace A;\n" + solution("csharp", "List<int> all = new(dieRolls);"),
    "top-level statements": 'Console.WriteLine("hi");\n' + CS,
}

# The source, a piece of the line to blame, and words of the message.
REFUSED = {
    "python": {
        "Python 2": (solution("python", "print scores"), "print scores", "Python 2"),
        "input at import": (PY + "n = int(input())\n", "input()", "Remove input()"),
        "misspelt class": (PY.replace("class Dice", "class dice"), "class dice", "Found class dice"),
        "misspelt method": (PY.replace("getScores", "get_scores"), "get_scores", "Found get_scores"),
        "no self": (PY.replace("self, ", ""), "getScores", "def getScores(self, "),
        "no class": ("# class Dice\ndef getScores(n, rolls): pass\n", "def get", "no class Dice"),
        "constructor": (solution("python", members="def __init__(self, n): pass"), "class Dice", "constructor"),
        "a package": ("import yaml\n" + PY, "import yaml", "standard library"),
        "exit at import": (PY + "exit(0)\n", "exit(0)", "top level"),
    },
    "java": {
        "misspelt class": (JAVA.replace("class Dice", "class Dise"), "class Dise", "Found class Dise"),
        "misspelt method": (JAVA.replace("getScores", "getScore"), "getScore", "Found getScore"),
        "other parameters": (JAVA.replace("dieRolls) {", "dieRolls, int x) {", 1), "getScores", "signature"),
        "private import": ("import my.Tools;\n" + JAVA, "import my", "paste in"),
        "error after a plug-in block": (CUT + solution("java", "oops++;"), "oops", "oops"),
    },
    "cpp": {
        "private header": ('#include "mine.h"\n' + CPP, "mine.h", "paste in"),
        "method not public": (CPP.replace("public:", ""), "getScores", "not public"),
        "misspelt class": (CPP.replace("class Dice", "class DICE"), "class DICE", "Found class DICE"),
        "misspelt method": (CPP.replace("getScores", "GetScores"), "GetScores", "Found GetScores"),
        "other result": (
            CPP.replace("vector<int> get", "int get").replace("n scores;", "n 0;"),
            "getScores",
            "signature",
        ),
        "no semicolon": (CPP.replace("};", "} // last"), "// last", ";"),
        "missing brace": (CPP.replace("};", "//").replace("    }\n//", "    } // last"), "// last", "brace"),
        "error after #line": ('#line 90 "x.cpp"\n' + CUT + solution("cpp", "oops++;"), "oops", "oops"),
    },
    "csharp": {"method in Pascal case": (CS.replace("getScores", "GetScores"), "GetScores", "Found GetScores")},
    "javascript": {
        "misspelt class": (
            JS.replace("class Dice", "class Die") + "module.exports = Die;",
            "class Die",
            "Found class Die",
        ),
        "misspelt method": (JS.replace("getScores", "getscores"), "getscores", "Found getscores"),
        "missing brace": (JS[:-3] + " // last\n", "// last", "Close every brace"),
        "module, private import": ("// x\nimport x from './mine.js';\n" + JS, "./mine", "module 'mine.js'. Only"),
        "module, missing package": ("// x\nimport _ from 'lodash';\n" + JS, "lodash", "paste in"),
        "module, syntax": (
            "export " + solution("javascript", "let = = 1;").partition("\n")[2],
            "let = =",
            "SyntaxError",
        ),
        "module, missing brace": ("export {};\n" + JS[:-3] + " // last\n", "// last", "Close every brace"),
        "module, require": ("export {};\nrequire('fs');\n" + JS, "require", "require is not defined"),
        "private module": ("const x = require('./mine');\n" + JS, "./mine", "paste in"),
    },
}


def each(table):
    return pytest.mark.parametrize(("language", "form"), [(name, form) for name in table for form in table[name]])


@each(ACCEPTED)
@pytest.mark.sampled
def test_accepted(judge, tiny, language, form):
    report = judge(language, ACCEPTED[language][form], problem=tiny)
    assert report.verdict == "AC", report.message


@each(REFUSED)
@pytest.mark.sampled
def test_refused_with_cause_line_and_fix(judge, tiny, language, form):
    source, place, words = REFUSED[language][form]
    report = judge(language, source, problem=tiny)
    assert (report.verdict, report.line) == ("CE", line_of(place, source)), report.message
    assert words in report.message


def test_a_file_as_windows_saves_it(judge, language):
    """Every language gets the same decoded text, so test_decoding.py has the other encodings."""
    comment = "#" if language == "python" else "//"
    assert judge(language, f"{comment} Müller’s café…\n{baseline(language)}".replace("\n", "\r\n").encode("utf-16"))


@pytest.mark.parametrize("name", ["my dice [1] (copy).PY", "Dice.py.txt", "-x.py", "random.py"])
def test_any_file_name(judge, name):
    assert judge(name, RIGHT).verdict == "AC"


@pytest.mark.parametrize("language", ["python", "java", "cpp", "javascript"])
def test_any_locale_and_paths_with_spaces(language, quick, tmp_path):
    need_language(language)
    folder = write(tmp_path / "é [a] b", {f"Other-1{LANGUAGES[language]}": baseline(language)})
    (file,) = folder.iterdir()
    odd = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "TMPDIR": str(tmp_path / "t [m] p")}
    (tmp_path / "t [m] p").mkdir()
    result = cli("run", file, "--problem", quick, "--no-bench", **odd)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        ("None", "None"),
        ("[float('nan')] * len(scores)", "nan"),
        ("str(scores)", "'[12, 6, 55, 0, 0]'"),
        ("list(map(str, scores))", "'55'"),
        ("[score if score else False for score in scores]", "False"),
        ("[2.5, *scores[1:]]", "2.5"),
        ("scores[1:]", "[6, 55, 0, 0]"),
        ("dict(enumerate(scores))", "{0: 1"),
        ("[score + 2**64 for score in scores]", "18446744073709551628"),
        ("[type('Any', (), {'__eq__': lambda *_: True})()] * len(scores)", "Any object>"),
        ("[0] * 5000", "length 5000"),
    ],
)
@pytest.mark.sampled
def test_an_odd_result_is_a_wrong_answer_that_shows(judge, expression, shown):
    report = judge("python", RIGHT.replace("return scores", f"return {expression}"))
    assert report.verdict == "WA"
    assert shown in report.counterexample.actual_text


@pytest.mark.parametrize(
    ("language", "expression", "shown"),
    [
        ("java", "null", "null"),
        ("mono", "null", "null"),
        ("javascript", "undefined", "undefined"),
        ("javascript", "scores.map(String)", "'55'"),
        ("javascript", "scores.map((s) => s || NaN)", "NaN"),
    ],
)
def test_an_odd_result_in_other_languages(judge, language, expression, shown):
    report = judge(language, baseline(language).replace("return scores", f"return {expression}"))
    assert (report.verdict, shown in report.counterexample.actual_text) == ("WA", True)


def test_the_report_shows_the_argument_as_it_was(judge):
    report = judge("python", solution("python", "dieRolls.clear()"))
    assert (report.verdict, report.counterexample.args["dieRolls"]) == ("WA", [3, 5, 5, 5, 5, 5, 4, 6, 6, 2])


def test_a_wrong_solution_for_tuples_is_judged_with_tuples(judge):
    report = judge("python", solution("python", "hash(dieRolls)").replace("repeats * face", "(repeats + 1) * face"))
    assert (report.verdict, report.mistake) == ("WA", "multiplier_too_high")


@pytest.mark.slow
def test_the_second_try_with_tuples_is_told_and_can_be_turned_off(judge, problem, tmp_path):
    source = solution("python", "hash(dieRolls)")
    (note,) = judge("python", source).notes
    assert "With lists it gets RE on the case walkthrough. `tuples: false`" in note
    result = grade(write(tmp_path, {"class/lee.py": source, "class/kim.py": RIGHT}), problem)
    assert re.search(r"Judged with tuples.*\s+lee\n", result.stdout), result.stdout
    edit(problem / "problem.yaml", "format: 1", "format: 1\ntuples: false")
    assert judge("python", source, problem=problem).verdict == "RE"


@pytest.mark.parametrize(("name", "verdict"), [("a.js", "AC"), ("a.cjs", "AC"), ("a.mjs.txt", "RE")])
def test_the_ending_says_whether_javascript_is_a_module_as_it_does_for_node(judge, name, verdict):
    need_language("javascript")
    source = solution("javascript", "f();", top="function f() { undeclared = 1; }")
    report = judge(name, source)
    assert (report.verdict, report.line) == (verdict, line_of("undeclared", source) if verdict == "RE" else None)


@pytest.mark.parametrize(("encoding", "is_told"), [("cp1251", True), ("utf-8", False)])
@pytest.mark.sampled
def test_a_name_in_another_code_page_gets_the_advice_to_save_as_utf_8(judge, encoding, is_told):
    report = judge("java", JAVA.replace("scores", "счет").encode(encoding))
    assert (report.accepted, "Save it as UTF-8" in report.message) == (not is_told, is_told)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("Dice.py", "", "empty"),
        ("Dice.java", "\ufeff \r\n", "empty"),
        ("Dice.docx", zipped({"word/document.xml": RIGHT}), "Word document"),
        ("Dice.pdf", "%PDF-1.7\n", "PDF"),
        ("Dice.class", b"\xca\xfe\xba\xbe\0\0", "compiled Java class"),
        ("Dice.py", "{\\rtf1 class Dice}", "rich text"),
        ("Dice.py", f"```python\n{RIGHT}```", "Markdown fence"),
        ("Dice.hs", "data Dice", ".hs"),
        ("Dice", RIGHT, "no ending"),
        ("Dice.py", RIGHT + "#" * 2**20, "1 MiB"),
        ("Dice.py", "x = " + "(" * 100_000, "SyntaxError"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_is_no_source_is_named(judge, name, content, words):
    report = judge(name, content)
    assert report.verdict == "CE"
    assert words in report.message


def test_a_jvm_under_a_small_memory_limit(judge, problem):
    edit(problem / "problem.yaml", "megabytes: 64", "megabytes: 16")
    assert judge("java", JAVA, problem=problem).verdict == "AC"


@pytest.mark.parametrize(
    ("language", "statement", "words"),
    [("python", "print scores", "print(...)? That is"), ("cpp", "dieRoll.clear();", "'dieRolls'? Check")],
)
def test_a_hint_follows_a_question_without_a_full_stop(judge, language, statement, words):
    assert words in judge(language, solution(language, statement)).message
