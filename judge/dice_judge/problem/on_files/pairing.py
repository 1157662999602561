"""Pairs test inputs with their answers by name, however a site has laid them out.

A word in a file's path gives its role, as in `1.in`, `out/1.txt` or `input01.txt`. Two files are a pair if their
paths agree in all the other words. A file with no such word, as Polygon's `01`, is the input of its `01.a`.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from pathlib import Path, PurePath
from typing import NamedTuple

from ...model import JudgeError

INPUT = ".in"
ANSWER = ".ans"
OUTPUT = ".out"
LAYOUTS = "1.in with 1.out or 1.ans, in/1.txt with out/1.txt, input01.txt with output01.txt, and 01 with 01.a"


class Role(Enum):
    INPUT = auto()
    ANSWER = auto()


_ROLES = {
    **dict.fromkeys(("in", "inp", "input", "inputs"), Role.INPUT),
    **dict.fromkeys(("out", "output", "outputs", "ans", "answer", "answers", "expected"), Role.ANSWER),
}
_ANSWER_ENDINGS = (".a", ".ok", ".sol", ".res")  # These words give a role only as a file's ending.
_PLAIN_ENDINGS = ("", ".txt", ".dat")
_WORD = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|[^\W_A-Za-z0-9]+"


class Pair(NamedTuple):
    input: Path
    answer: Path | None


def pairs_by_ending(files: Iterable[Path], endings: Sequence[str]) -> list[Pair]:
    """Each NAME.in with the file beside it whose name has one of the endings, if there is one."""
    by_name: dict[Path, list[Path]] = defaultdict(list)
    for file in files:
        by_name[file.with_suffix("")].append(file)
    pairs = []
    for found in by_name.values():
        inputs = [file for file in found if file.suffix.lower() == INPUT]
        pairs += _one_pair(inputs, [file for file in found if file.suffix.lower() in endings])
    return pairs


def pairs_in(root: Path, files: Sequence[Path]) -> list[Pair]:
    """A file that lacks its partner is passed over only if it is not named as the tests are."""
    named = {file: _named(file.relative_to(root)) for file in files if _may_be_a_test(file)}
    pairs = _side_by_side(named)
    has_usual_names = bool(pairs)
    taken = {file for pair in pairs for file in pair}
    alike: dict[tuple[str, ...], list[Path]] = defaultdict(list)
    for file, (_, words) in named.items():
        if file not in taken:
            alike[words].append(file)
    single = []  # These lack a partner.
    scratch = []  # Beside other tests, such files as input.txt and output.txt are more likely the user's own.
    for words, found in alike.items():
        inputs, answers, others = ([file for file in found if named[file].role is role] for role in (*Role, None))
        inputs = inputs or (others if answers else [])
        is_one_of_many = any(map(str.isdigit, words)) or _lie_apart(inputs, answers, root)
        may_count = is_one_of_many or (words and not has_usual_names)
        if any(map(is_surely_a_test, found)) or (may_count and inputs and answers):
            pairs += _one_pair(inputs, answers)
        elif inputs and answers:
            scratch.append((inputs, answers))
        else:
            single += found
    if not pairs:
        return [pair for inputs, answers in scratch for pair in _one_pair(inputs, answers)]
    patterns = {_pattern_of(file, root): role for pair in pairs for file, role in zip(pair, Role, strict=True) if file}
    for file in single:
        if role := patterns.get(_pattern_of(file, root)):
            pairs += _one_pair([file], []) if role is Role.INPUT else _one_pair([], [file])
    return pairs


def _lie_apart(inputs: Sequence[Path], answers: Sequence[Path], root: Path) -> bool:
    """Whether they have a folder each, as `in/` and `out/`, or one for their test alone, as `large/input.txt`."""
    return any(one.parent != root or other.parent != root for one in inputs for other in answers)


def _pattern_of(file: Path, root: Path) -> str:
    """Tests differ in their numbers or, in a folder that has only inputs or only answers, in their whole names."""
    path = file.relative_to(root)
    has_own_folder = any(folder.lower() in _ROLES for folder in path.parent.parts)
    return re.sub(r"[0-9]+", "0", str(path.with_stem("0") if has_own_folder else path))


def is_surely_a_test(file: Path) -> bool:
    """A compiler leaves an a.out."""
    is_compiled = file.name == "a.out" and not file.with_suffix(INPUT).exists()
    return file.suffix.lower() in (INPUT, ANSWER, OUTPUT) and not is_compiled


def _may_be_a_test(file: Path) -> bool:
    ending = file.suffix.lower()
    if ending == OUTPUT:
        return is_surely_a_test(file)
    return ending in (*_PLAIN_ENDINGS, *_ANSWER_ENDINGS) or ending[1:] in _ROLES or ending[1:2].isdigit()


def _side_by_side(files: Iterable[Path]) -> list[Pair]:
    """Those that differ only in their ending. Their names may then have any words, as `all_in.in` does."""
    usual = list(filter(is_surely_a_test, files))
    with_input = {file.with_suffix("") for file in usual if file.suffix.lower() == INPUT}
    pairs = pairs_by_ending([file for file in usual if file.with_suffix("") in with_input], (ANSWER, OUTPUT))
    return [pair for pair in pairs if pair.answer]


class _Name(NamedTuple):
    role: Role | None
    words: tuple[str, ...]  # These are all but those that give a role.


def _named(path: PurePath) -> _Name:
    """The last word that gives a role counts."""
    ending = path.suffix.lower()
    rest = path.with_suffix("") if ending in (*_PLAIN_ENDINGS, *_ANSWER_ENDINGS) else path
    words = [word.lower() for word in re.findall(_WORD, rest.as_posix())]
    roles = [_ROLES[word] for word in words if word in _ROLES] + [Role.ANSWER] * (ending in _ANSWER_ENDINGS)
    return _Name(roles[-1] if roles else None, tuple(word for word in words if word not in _ROLES))


def name_of(pair: Pair, root: Path) -> PurePath:
    """Its input's path, without the ending, and without a folder that only holds inputs."""
    path = pair.input.relative_to(root)
    is_beside = pair.answer is None or pair.answer.parent == pair.input.parent
    folders = [folder for folder in path.parent.parts if is_beside or folder.lower() not in _ROLES]
    return PurePath(*folders, path.name if path.suffix[1:2].isdigit() else path.stem)


def _one_pair(inputs: Sequence[Path], answers: Sequence[Path]) -> list[Pair]:
    if answers and not inputs:
        wanted = f"{answers[0].stem}{INPUT} beside it" if is_surely_a_test(answers[0]) else "input of the same name"
        raise JudgeError(f"{answers[0]}: it has no {wanted}")
    if len(inputs) > 1 or len(answers) > 1:
        names = ", ".join(f"{file.parent.name}/{file.name}" for file in (*inputs, *answers))
        raise JudgeError(f"{[*inputs, *answers][0].parent}: keep exactly one input and one answer of {names}")
    return [Pair(input_, answers[0] if answers else None) for input_ in inputs]
