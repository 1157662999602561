"""Every type crosses every driver exactly, in both directions."""

import re
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dice_judge.execution.adapters.adapter import Reset
from dice_judge.execution.languages import language_of
from dice_judge.execution.program import compiled
from dice_judge.execution.running.replies import Kind
from dice_judge.execution.running.runner import Runner
from dice_judge.execution.sandbox.levels import choose_level
from dice_judge.execution.sandbox.process import Sandbox
from dice_judge.model import Submission
from dice_judge.problem.base import Limits
from dice_judge.problem.signatures.effects import Effect
from dice_judge.problem.signatures.signature import Param, Signature, Target
from dice_judge.problem.types import TYPES, type_called
from support import LANGUAGES, ROOT, cli, need_language, on_every_runtime, signature_of, write

SCALARS = {
    "int": st.integers(-(2**31), 2**31 - 1),
    "long": st.integers(-(2**63), 2**63 - 1),
    "double": st.floats(allow_nan=False, allow_infinity=False),
    "char": st.characters(max_codepoint=127),
    "String": st.text(),
    "boolean": st.booleans(),
}
EXTREMES = {
    "int": [-(2**31), 2**31 - 1],
    "long": [-(2**63), 2**63 - 1, 2**53 + 1],
    "double": [-0.0, 5e-324, 1.7976931348623157e308, 0.1],
    "char": ["'", "\\", " ", "\n", "\0"],
    "String": ["\"a\" \\u 'b'\n\t é 表 🎲", "", " "],
    "boolean": [True, False],
}
PARAMS = tuple(Param(f"p{index}", type_) for index, type_ in enumerate(TYPES.values()))
INPUTS = st.tuples(*(st.lists(SCALARS[t[:-2]], max_size=4) if t[-1] == "]" else SCALARS[t] for t in TYPES))
EXTREME = tuple(EXTREMES[type_[:-2]] if type_[-1] == "]" else EXTREMES[type_][0] for type_ in TYPES)
EMPTY = tuple([] if type_[-1] == "]" else EXTREMES[type_][1] for type_ in TYPES)


def built(language, signature, body):
    """The language's own empty class, with another `return`."""
    name = f"Echo{LANGUAGES[language]}"
    text = re.sub(r"return .*|throw .*", lambda _: body, language_of(name).stub(signature))
    return compiled(Submission.of_one_file(name, text.encode()), signature, Limits(), Sandbox(choose_level(None)))


def echo_of(signature, index, args):
    """What a function that returns that argument must answer, in wire form."""
    changed = tuple(args[place] for place in signature.changed_places)
    return signature.encode_answer(Effect(args[index], changed))


@pytest.mark.parametrize("returned", [*SCALARS, "boolean[]"])
def test_a_value_comes_back_as_it_went(language, returned):
    """Compiling takes the time, so the other arrays come back together, as changed arguments."""
    index = list(TYPES).index(returned)
    arrays = tuple(param.name for param in PARAMS if param.type.can_change and returned == "int")
    signature = Signature(Target("Echo", "echo"), PARAMS, TYPES[returned], changes=arrays)
    with built(language, signature, f"return p{index};") as program, closing(Runner(program)) as runner:

        @settings(max_examples=20)
        @given(INPUTS)
        @example(EXTREME)
        @example(EMPTY)
        def echoes(args):
            (reply,) = runner.run([signature.encode_args(args)], Reset.CHEAP)
            assert reply[:2] == (Kind.VALUE, echo_of(signature, index, args))

        echoes()


NESTED = ["long[][]", "String[][]", "boolean[][]", "char[][]", "double[][][]", "int[][][][]"]
FUNCTION = Target("Solution", "echo", is_function=True)


def nested(name, innermost):
    return st.lists(nested(name[:-2], innermost), max_size=3) if name.endswith("[]") else innermost[name]


def ragged(name):
    return [ragged(name[:-2]), [], ragged(name[:-2])] if name.endswith("[][]") else EXTREMES[name[:-2]]


@pytest.mark.parametrize(("returned", "are_changed"), [("String[][]", False), ("double[][][]", True)])
def test_a_function_gives_back_nested_arrays(language, returned, are_changed):
    index = NESTED.index(returned)
    signature = signature_of(list(map(type_called, NESTED)), type_called(returned), FUNCTION)
    signature = replace(signature, changes=tuple(signature.names) if are_changed else ())
    with built(language, signature, f"return p{index};") as program, closing(Runner(program)) as runner:

        @settings(max_examples=8)
        @given(st.tuples(*(nested(name, SCALARS) for name in NESTED)))
        @example(tuple(map(ragged, NESTED)))
        def echoes(args):
            (reply,) = runner.run([signature.encode_args(args)], Reset.CHEAP)
            assert reply[:2] == (Kind.VALUE, echo_of(signature, index, args))

        echoes()


@on_every_runtime
def test_nested_arrays_arrive_as_the_languages_own_literals(language):
    """The function compares its argument with a literal, element by element."""
    type_ = type_called("String[][][]")
    value = [[["a", "b"], []], [], [["c"]]]
    signature = signature_of([type_], TYPES["boolean"], FUNCTION)
    call = language_of(f"a{LANGUAGES[language]}").driver.call(signature, (value,))
    literal = call[call.index("echo(") + 5 : -1]
    body = {
        "python": f"return p0 == {literal}",
        "java": f"return java.util.Arrays.deepEquals(p0, {literal});",
        "cpp": f"return [&](decltype(p0) other) {{ return p0 == other; }}({literal});",
        "javascript": f"return require('util').isDeepStrictEqual(p0, {literal});",
    }.get(
        language, f"return System.Collections.StructuralComparisons.StructuralEqualityComparer.Equals(p0, {literal});"
    )
    with built(language, signature, body) as program, closing(Runner(program)) as runner:
        replies = runner.run([signature.encode_args((one,)) for one in (value, value[::-1])], Reset.CHEAP)
        assert [reply.payload for reply in replies] == [b"1", b"0"]


@on_every_runtime
def test_values_arrive_as_the_languages_own_literals(language):
    """An echo cannot see a fault that reading and writing share, so compare with what the compiler reads."""
    signature = Signature(Target("Echo", "echo"), PARAMS, TYPES["boolean"])
    call = language_of(f"a{LANGUAGES[language]}").driver.call(signature, EXTREME)
    values = call[call.index(".echo(") + 6 : -1]
    names = ", ".join(param.name for param in PARAMS)
    dump = 'string.Join("|", System.Linq.Enumerable.Select(new object[] {{{}}}, v => v is System.Array ? string.Join(",", System.Linq.Enumerable.Cast<object>((System.Array)v)) : v.ToString()))'
    body = {
        "python": f"return [{names}] == [{values}]",
        "java": f"return java.util.Arrays.deepEquals(new Object[] {{{names}}}, new Object[] {{{values}}});",
        "cpp": f"auto same = [&](decltype(p0) q0{''.join(f', decltype(p{n}) q{n}' for n in range(1, 12))}) "
        f"{{ return {' && '.join(f'p{n} == q{n}' for n in range(12))}; }}; return same({values});",
        "javascript": f"return require('util').isDeepStrictEqual([{names}], [{values}]);",
    }.get(language, f"return {dump.format(names)} == {dump.format(values)};")
    with built(language, signature, body) as program, closing(Runner(program)) as runner:
        (reply,) = runner.run([signature.encode_args(EXTREME)], Reset.CHEAP)
    assert reply[:2] == (Kind.VALUE, b"1")


def test_a_new_problem_passes_its_audit_and_is_never_overwritten(tmp_path):
    assert cli("new", tmp_path / "a b").returncode == 0
    assert cli("check", "--problem", tmp_path / "a b").returncode == 0
    (tmp_path / "a b/problem.yaml").write_text("mine")
    assert (cli("new", tmp_path / "a b").returncode, (tmp_path / "a b/problem.yaml").read_text()) == (2, "mine")


@pytest.mark.parametrize("name", ["typist", "find_pair", "lake"])
@pytest.mark.slow
def test_a_worked_example_passes_its_audit(name):
    result = cli("check", "--problem", ROOT / "examples" / name)
    assert (result.returncode, "warn" in result.stdout) == (0, False), result.stdout


@pytest.mark.slow
def test_two_loops_earn_only_the_small_subtask_of_the_worked_example(judge):
    pairs = "([i, j] for i in range(len(a)) for j in range(i + 1, len(a)) if a[i] + a[j] == target)"
    report = judge("python", f"def find_pair(a, target): return next({pairs}, [])", problem=ROOT / "examples/find_pair")
    assert (report.verdict, report.score) == ("TLE", 60)


@pytest.mark.usefixtures("briefly")
def test_the_stub_compiles_and_its_failure_shrinks(judge, language):
    typist = ROOT / "examples/typist"
    stub = cli("stub", LANGUAGES[language][1:], "--problem", typist).stdout
    report = judge(language, stub, problem=typist)
    assert report.verdict == "WA", report.message
    assert report.counterexample.args == {"words": ["a"], "typed": ["a"], "penalty": 0.0}


@pytest.mark.slow
def test_without_a_baseline_the_benchmark_is_against_the_reference_and_says_so(tmp_path):
    need_language("javascript")
    cli("new", tmp_path)
    write(tmp_path, {"a.js": "class Tally { countAbove(a, limit) { return a.filter((x) => x > limit).length; } }"})
    result = cli("run", tmp_path / "a.js", "--problem", tmp_path, "--bench-seconds", "0.1")
    assert (result.returncode, "the time of the Python reference" in result.stdout) == (0, True), result.stdout


def test_nan_is_shown_and_keeps_the_json_valid(tmp_path):
    write(tmp_path, {"a.py": "class Typist:\n  def accuracy(self, a, b, c): return float('nan')"})
    result = cli("run", tmp_path / "a.py", "--problem", ROOT / "examples/typist", "--json", tmp_path / "r.json")
    assert (result.returncode, '"actual": "NaN"' in (tmp_path / "r.json").read_text()) == (1, True)


RICH = {
    "dict[str, list[int]]": {"b": [1, -2], "é": [], "a": [3]},
    "dict[tuple[int, str], float | None]": {(2, "x"): 0.5},
    "set[long]": {2**40, -1},
    "list[tuple[char, bool, str]]": [("c", True, "")],
    "list[tuple[int, ...] | None]": [(1,), None, ()],
    "list[dict[int, set[str]]]": [{7: {"p", "q"}}, {}],
}


@on_every_runtime
def test_pythons_types_arrive_in_the_stubs_containers_and_come_back(language):
    """Every argument counts as changed, so each travels both ways. The second function is called with literals."""
    plain = signature_of(list(map(type_called, RICH)), type_called("None"), replace(FUNCTION, method="other"))
    signature = replace(plain, target=FUNCTION, returns=plain.types[1], changes=tuple(plain.names))
    its_language = language_of(f"a{LANGUAGES[language]}")
    args = tuple(RICH.values())
    call = its_language.driver.call(plain, args)
    before, _, after = re.split(
        r"(pass|return null;|return \{\};|throw new .*;)(?=[\s}]*\Z)", its_language.stub(plain, signature)
    )
    text = f"{before.replace('throw new NotImplementedException();', '')}{call}; return p1;{after}"
    submission = Submission.of_one_file(f"a{LANGUAGES[language]}", text.encode())
    with (
        compiled(submission, signature, Limits(), Sandbox(choose_level(None))) as program,
        closing(Runner(program)) as runner,
    ):
        inputs = [args, tuple(type_.simplest for type_ in plain.types), (args[0], {(0, ""): None}, *args[2:])]
        replies = runner.run(list(map(signature.encode_args, inputs)), Reset.CHEAP)
        assert [signature.decode_answer(reply.payload)[:2] for reply in replies] == [(one[1], one) for one in inputs]
