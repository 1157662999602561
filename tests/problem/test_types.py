"""Python's types are read, generated, shrunk, compared and written as TopCoder's are, at any depth."""

import json
import os
import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from dice_judge.judging.explain.shrink import shrink
from dice_judge.model import JudgeError, Options
from dice_judge.problem import yaml_nodes
from dice_judge.problem.checker import ValueChecker
from dice_judge.problem.loading import load_problem, load_suite
from dice_judge.problem.signatures.constraints import read_params, read_type
from dice_judge.problem.signatures.effects import Effect
from dice_judge.problem.signatures.text_format import input_text
from dice_judge.problem.types import type_called
from support import problem_in, signature_of

NAMES = [
    "list[tuple[str, list[tuple[int, float]]]]",
    "dict[str, set[int]]",
    "dict[tuple[int, bool], float | None]",
    "set[frozenset[char]]",
    "tuple[str | None, ...]",
    "list[dict[int, str] | None]",
    "(long | None)[]",
]


def node(text):
    return yaml_nodes.parse("f", f"[{text}]".encode()).content[0]


def declared(name, constraints=""):
    (param,) = read_params(node(f"[{{name: x, type: '{name}', {constraints}}}]"))
    return param.type


@pytest.mark.parametrize("name", NAMES)
def test_a_generated_value_is_legal_and_survives_the_wire_a_case_file_and_python(name):
    type_ = declared(name, "length: [0, 4], item_length: [0, 3]" if "bool" not in name and "long" not in name else "")
    signature = signature_of([type_], type_)
    assert type_.name == name
    rng = Random(1)
    for value in [type_.generate(rng, None) for _ in range(30)]:
        assert signature.violation((value,)) is None
        assert signature.decode_args(signature.encode_args((value,))) == (value,)
        assert type_.parse(node(yaml_nodes.dumped([type_.as_data(value)], is_flow=True).strip()[1:-1]), "x") == value
        assert type_.parse(node(json.dumps(type_.as_data(value))), "x") == value
        assert eval(type_.in_python(value)) == value


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("typing.List[Optional[float]]", "list[float | None]"),
        ("collections.Counter[str]", "dict[str, int]"),
        ("Union[int, float, None]", "float | None"),
        ("Sequence[bool]", "boolean[]"),
        ("dict[String, int[]]", "dict[str, int[]]"),
    ],
)
def test_other_spellings(spelling, name):
    assert type_called(spelling).name == name


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("list", "say what the list holds"),
        ("set[list[int]]", "cannot be a key, or an element of a set"),
        ("dict[str]", "unknown type"),
        ("list[None]", "None alone can only be a result"),
        ("list[" * 17 + "int" + "]" * 17, "limit of 16"),
        ("int | " * 200 + "int", "limit of 1,000"),
    ],
)
def test_a_bad_type_is_refused_with_its_cause(name, cause):
    with pytest.raises(JudgeError, match=f"f:1: .*{cause}"):
        read_type(node(f"'{name}'"))


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("list[str | None]", "[null, None, ~, 'None', \"null\", '']", [None, None, None, "None", "null", ""]),
        ("list[str]", "[null, None]", ["null", "None"]),
        ("set[int]", "{2, 1}", {1, 2}),
        ("dict[int, bool]", "{1: True, 2: no}", {1: True, 2: False}),
        ("dict[str, int]", "[['<<', 1]]", {"<<": 1}),
    ],
)
def test_the_type_decides_how_a_case_file_is_read(name, text, value):
    type_ = type_called(name)
    assert type_.parse(node(text), "x") == value
    assert type_.parse(yaml_nodes.parse("f", yaml_nodes.dumped(type_.as_data(value)).encode()), "x") == value


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("set[int]", "[1, 1]", "nothing may stand in it twice"),
        ("dict[int, int]", "{1: 1, 01: 2}", "nothing may stand in it twice"),
        ("tuple[int, int]", "[1]", "has 1 element, but its type is"),
    ],
)
def test_a_value_that_cannot_be_of_its_type_is_refused(name, text, cause):
    with pytest.raises(JudgeError, match=cause):
        type_called(name).parse(node(text), "x")


def test_each_part_may_have_its_own_constraints():
    type_ = declared("list[tuple[int, int]]", "length: 3, parts: [{range: [1, 2]}, {range: [8, 9]}]")
    assert {pair for seed in range(20) for pair in type_.generate(Random(seed), None)} == {
        (1, 8),
        (1, 9),
        (2, 8),
        (2, 9),
    }
    with pytest.raises(JudgeError, match="takes no `range` beside `parts`"):
        declared("dict[int, int]", "range: [0, 1], parts: [{}, {}]")


@pytest.mark.parametrize(
    ("name", "expected", "actual", "is_same"),
    [
        ("dict[str, float]", {"a": 0.5, "b": 1.0}, {"b": 1.0, "a": 0.5 + 1e-12}, True),
        ("dict[str, float]", {"a": 0.5, "b": 1.0}, {"b": 0.5, "a": 1.0}, False),
        ("set[tuple[float, int]]", {(0.3, 2), (0.3 + 1e-12, 1)}, {(0.3, 1), (0.3 + 1e-12, 2)}, True),
        ("set[int | None]", {None, 1}, {0, 1}, False),
        ("list[int] | None", None, [], False),
        ("int | None", 0, None, False),
    ],
)
def test_order_never_counts_and_each_leaf_has_its_own_rule(name, expected, actual, is_same):
    assert ValueChecker(signature_of([], type_called(name))).same(Effect(expected), Effect(actual)) is is_same


@pytest.mark.parametrize(
    ("name", "start", "fails", "smallest"),
    [
        (
            NAMES[0],
            [("x", []), ("yz", [(90, 2.5)])],
            lambda x: any(n >= 3 for _, its in x for n, _ in its),
            [("", [(3, 0.0)])],
        ),
        (NAMES[1], {"k": set(), "xy": {5, 70, 9}}, lambda x: any(len(its) > 1 for its in x.values()), {"": {0, 1}}),
        (NAMES[5], [{}, None, {7: "b"}], lambda x: None in x, [None]),
    ],
)
def test_it_shrinks_to_the_least(name, start, fails, smallest):
    signature = signature_of([declared(name)])

    def first_failing(inputs):
        return next((args for args in inputs if fails(*args)), None)

    assert shrink(signature, (start,), lambda args: not signature.violation(args), first_failing) == ((smallest,), True)


def generated(folder, params, body, returns="int", args=None):
    names = ", ".join(args)
    spec = f"params: {params}\nreturns: {returns}\ngenerated: 300"
    problem = load_problem(problem_in(folder, spec, f"def f({names}): return {body}", {"a": [{"args": args}]}))
    cases = load_suite(problem, Options()).generated
    return [
        (*problem.signature.decode_args(one.request), problem.signature.decode_answer(one.answer).result)
        for one in cases
    ]


def test_text_repeats_its_words(tmp_path):
    params = (
        "[{name: a, type: String, length: [0, 80], alphabet: 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ .'}]"
    )
    texts = [text for text, _ in generated(tmp_path, params, "len(a)", args={"a": ""})]
    counts = [Counter(text.lower().split()) for text in texts]
    assert sum(max(count.values(), default=0) > 1 for count in counts) > len(texts) / 3
    assert "" in texts and any(len(set(text.split())) > len(count) for text, count in zip(texts, counts, strict=True))


def test_lists_are_of_every_usual_shape_and_no_answer_is_the_rule(tmp_path):
    params = "[{name: a, type: 'list[int]', length: [0, 9]}, {name: b, type: int}]"
    cases = generated(tmp_path, params, "b in a", "bool", {"a": [], "b": 0})
    long = [items for items, _, _ in cases if len(items) > 3]
    assert {0, 1} <= {len(items) for items, _, _ in cases}
    assert any(len(set(items)) == 1 for items in long) and any(items == sorted(set(items)) for items in long)
    assert sum(answer for _, _, answer in cases) == 150


def test_the_cases_do_not_rest_on_the_judges_hash_seed(tmp_path):
    spec = "params: [{name: a, type: 'set[frozenset[str]]', length: [0, 3], item_length: [0, 3], item_item_length: 1}]"
    problem_in(
        tmp_path, f"{spec}\nreturns: int\ngenerated: 60", "def f(a): return len(a)", {"a": [{"args": {"a": []}}]}
    )
    script = (
        "from pathlib import Path; from dice_judge.problem.loading import *; "
        "print(load_suite(load_problem(Path()), Options()).cases)"
    )
    outputs = set()
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed, "DICE_JUDGE_CACHE": str(tmp_path / f".cache{seed}")}
        outputs.add(subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment))
    assert len(outputs) == 1


def test_one_of_limits_a_text_and_often_favours_a_value(tmp_path):
    params = "[{name: a, type: str, one_of: [up, down]}, {name: b, type: float, often: [50]}]"
    cases = generated(tmp_path, params, "b", "float", {"a": "up", "b": 0})
    assert {text for text, _, _ in cases} == {"up", "down"}
    assert {("up", 50), ("down", 50)} <= {case[:2] for case in cases}


def test_a_whole_program_refuses_what_has_no_form_as_text():
    with pytest.raises(JudgeError, match="cannot read or print"):
        input_text(signature_of([type_called(NAMES[0])]), ([("a", [])],))
