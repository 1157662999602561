"""Right solutions of Dice, bare and as people also write them. Each is its language's baseline, edited by a model."""

from __future__ import annotations

from typing import NamedTuple

from dice_judge.execution.adapters.stdio import around
from dice_judge.execution.languages import language_of
from dice_judge.problem.signature_problem import SignatureProblem

PROBLEM = SignatureProblem()
_PYTHON_TYPES = """from dataclasses import dataclass
from enum import Enum


class Side(Enum):
    LEFT = -1
    RIGHT = 1


@dataclass
class Table:
    scores: list


class Dice"""
_JAVA_MEMO = """static final java.util.Map<String, int[]> KNOWN = new java.util.HashMap<>();

    public int[] getScores(int n, int[] rolls) {
        return KNOWN.computeIfAbsent(n + java.util.Arrays.toString(rolls), key -> play(n, rolls));
    }

    int[] play"""
# In Python that is an enum and a dataclass, in Java a static map, in JavaScript an ES module, and in C++ a global.
_EDITS = {
    "py": [("class Dice", _PYTHON_TYPES), ("return scores", "return Table(scores).scores")],
    "java": [("public int[] getScores", _JAVA_MEMO)],
    "js": [("class Dice", "export default class Dice")],
    "cpp": [("class Dice", "vector<int> last;\nclass Dice"), ("return scores", "return last = scores")],
}


class Sample(NamedTuple):
    suffix: str
    text: str
    options: tuple[str, ...] = ()


def bare(suffix: str) -> Sample:
    return Sample(suffix, PROBLEM.files[f"solution/Dice.{suffix}"].decode())


def with_state(suffix: str) -> Sample:
    text = bare(suffix).text
    for old, new in _EDITS[suffix]:
        assert old in text
        text = text.replace(old, new, 1)
    return Sample(suffix, text)


def whole_program(suffix: str) -> Sample:
    language = language_of(f"Dice.{suffix}")
    assert language
    text = bare(suffix).text
    return Sample(suffix, around(language, PROBLEM.signature, text) if language.driver else text, ("--program",))
