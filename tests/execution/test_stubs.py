"""A stub is valid whatever a problem calls its parameters."""

import importlib
import re
from contextlib import closing

import pytest
import tree_sitter

from dice_judge.execution.adapters.adapter import Reset
from dice_judge.execution.languages import languages
from dice_judge.execution.program import adapter_for, compiled
from dice_judge.execution.running.replies import Kind
from dice_judge.execution.running.runner import Runner
from dice_judge.execution.sandbox.levels import choose_level
from dice_judge.execution.sandbox.process import Sandbox
from dice_judge.model import SourceFile, Submission
from dice_judge.problem.base import Limits
from dice_judge.problem.signatures.signature import Param, Signature, Target
from dice_judge.problem.types import INT, TYPES
from support import changed, cli, need_language, problem_in, write


def keywords_of(name):
    """By its grammar, which knows nothing of our lists."""
    grammar = tree_sitter.Language(
        importlib.import_module(f"tree_sitter_{name.replace('csharp', 'c_sharp')}").language()
    )
    tokens = [
        grammar.node_kind_for_id(id_) for id_ in range(grammar.node_kind_count) if not grammar.node_kind_is_named(id_)
    ]
    return {token for token in tokens if re.fullmatch(r"[a-z]\w*", token)}


@pytest.mark.parametrize(
    ("name", "is_program"),
    [
        (name, is_program)
        for name in languages()
        for is_program in (True, False)
        if is_program or languages()[name].driver
    ],
)
def test_a_stub_is_valid_whatever_its_parameters_are_called(name, is_program):
    need_language(name)
    language = languages()[name]
    target = Target("Solution", "total", is_function=True) if is_program else Target("Sum", "total")
    arrays = (Param("a", TYPES["int[]"]), Param("b", TYPES["String[]"]), Param("c", TYPES["double"]))
    plain = adapter_for(language, Signature(target, arrays, TYPES["int[]"]), is_program).stub()
    names = sorted({*keywords_of(name), *re.findall(r"\b[A-Za-z]\w*", plain), "_", "int_"} - {"a", "b", "c"})
    signature = Signature(target, (*(Param(word, INT) for word in names), *arrays), TYPES["int[]"])
    stub = adapter_for(language, signature, is_program).stub()
    submission = Submission(SourceFile(f"a{language.suffixes[0]}", stub.encode()), is_program=is_program)
    request = signature.encode_args((*[1] * len(names), [1, 2], ["x"], 0.5))
    with (
        compiled(submission, signature, Limits(), Sandbox(choose_level(None))) as built,
        closing(Runner(built)) as runner,
    ):
        (reply,) = runner.run([request], Reset.PROCESS)
    assert reply.kind in (Kind.VALUE, Kind.PRINTED), reply


def test_a_renamed_parameter_still_gives_an_arrays_length(tmp_path):
    spec = """\
        params: [{name: len, type: int, range: [1, 3]}, {name: in, type: "int[]", length: len}, {name: n, type: int}]
        returns: int
        input: [len in n]
        generated: 0
        program: true
    """
    problem = problem_in(
        tmp_path / "p", spec, cases={"a": [{"args": {"len": 2, "in": [5, 6], "n": 7}, "expected": 13}]}
    )
    stub = cli("stub", "python", "--problem", problem).stdout
    write(tmp_path, {"a.py": changed("return 0", "return in_[1] + n", stub)})
    assert cli("run", tmp_path / "a.py", "--problem", problem, "--no-bench").returncode == 0
