"""Types compose: a new compound is one small class, and everything above it then works unchanged."""

from dataclasses import dataclass
from random import Random

import pytest

from dice_judge.judging.explain.shrink import shrink
from dice_judge.model import JudgeError
from dice_judge.problem import yaml_nodes
from dice_judge.problem.checker import ValueChecker
from dice_judge.problem.text_format import input_text
from dice_judge.problem.types import DOUBLE, INT, TYPES, Array, Compound, ValueType
from support import signature_of

pytestmark = pytest.mark.core


@dataclass(frozen=True)
class Pair(Compound):
    first: ValueType
    second: ValueType
    python_type = tuple
    name = property(lambda self: f"pair[{self.first.name},{self.second.name}]")
    parts = property(lambda self: [self.first, self.second])
    simplest = property(lambda self: (self.first.simplest, self.second.simplest))

    def pieces(self, value):
        return zip(self.parts, value, strict=True)

    def parse(self, node, what):
        return tuple(type_.parse(item, what) for type_, item in self.pieces(node.items(what)))

    def violation(self, value, what):
        return self.first.violation(value[0], what) or self.second.violation(value[1], what)

    def generate(self, rng, size):
        return tuple(part.generate(rng, size) for part in self.parts)

    def encode(self, value):
        return [*self.first.encode(value[0]), *self.second.encode(value[1])]

    def decode(self, numbers):
        return tuple(part.decode(numbers) for part in self.parts)

    def spelling(self, notation):
        return self.name

    def literal(self, value, notation):
        return repr(value)


PAIRS = Array(Pair(TYPES["String"], Array(Pair(INT, DOUBLE))))
SIGNATURE = signature_of([PAIRS], PAIRS)


def test_it_is_generated_and_travels_in_wire_form():
    args = (PAIRS.generate(Random(1), 0.2),)
    assert len(args[0]) == 10 and SIGNATURE.violation(args) is None
    assert SIGNATURE.decode_args(SIGNATURE.encode_args(args)) == args


def test_it_is_read_from_a_case_file_and_each_leaf_is_compared_by_its_own_rule():
    value = PAIRS.parse(yaml_nodes.parse("f", b"[[a, [[1, 0.5]]]]"), "x")
    same = ValueChecker(SIGNATURE).same
    assert same(value, [("a", [(1, 0.5 + 1e-12)])])
    assert not same(value, [("a", [(2, 0.5)])]) and not same(value, [("a", [])])


def test_its_leaves_of_several_types_are_shrunk():
    def first_failing(inputs):
        return next((args for args in inputs if any(n >= 3 for _, pairs in args[0] for n, _ in pairs)), None)

    start = ([("x", []), ("yz", [(90, 2.5)])],)
    assert shrink(SIGNATURE, start, lambda args: True, first_failing) == (([("aa", [(3, 0.0)])],), True)


def test_a_whole_program_refuses_what_has_no_form_as_text():
    with pytest.raises(JudgeError, match="cannot read or print"):
        input_text(SIGNATURE, ([("a", [])],))
