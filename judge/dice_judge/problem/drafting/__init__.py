"""`new --from`: a problem, from the annotations, docstrings, doctests and tests of its reference."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...files import read_bounded
from ...model import JudgeError
from ...text import clip
from ..base import Limits
from ..doctests import Doctest
from ..homework import MAX_FUNCTIONS
from ..own_code.hooks import ProblemCode
from ..signature_problem import is_fit_to_supply, read_supplied
from ..signatures.signature import ANY_PROGRAM, Signature
from ..types import NOTHING, own_types_in
from ..types.names import read_own_types
from ..yaml_nodes import Node
from .callee import Reference
from .classes import ClassExercise
from .exercise import Exercise
from .writing import Part, case_file, problem_file, statement

MAX_BYTES = 2**20


@dataclass
class Draft:
    source: Path
    stem: str  # A problem with several exercises is named after this.
    introduction: str
    types: dict[str, Any]
    sources: dict[str, bytes]  # These files go beside the reference.
    supplied: list[str]
    tests: dict[str, str]  # Each test has why it did not pass, or else nothing.
    others: dict[str, str]  # Each public function or class that is no exercise has the reason.
    parts: list[Part] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # Each exercise that cannot be set has the reason.

    @property
    def name(self) -> str:
        """That of the reference's copy, which must not hide a file beside it."""
        name = self.parts[0].name if len(self.parts) == 1 else re.sub(r"^(?=\d)|\W", "_", self.stem, flags=re.ASCII)
        if f"{name}.py" in self.sources or name == "hooks":
            raise JudgeError(
                f"{self.source}: its copy would be solution/{name}.py, which is taken; rename one of the two"
            )
        return name

    def leave_out(self, name: str, reason: str) -> None:
        advice = "; pass that file as --supply" if FileNotFoundError.__name__ in reason else ""
        self.left_out[name] = reason + advice
        self.parts = [part for part in self.parts if part.name != name]

    @property
    def files(self) -> dict[str, str | bytes]:
        """Raises JudgeError if nothing is left to set."""
        if not self.parts:
            reasons = [*self.left_out.values()] or [
                f"{self.source}: {name} is no exercise: {why}" for name, why in self.others.items()
            ]
            nothing = f"{self.source}: it has no function or class whose name does not start with an underscore"
            raise JudgeError(". ".join(dict.fromkeys(reasons)) or nothing)
        name = self.name
        files: dict[str, str | bytes] = {f"solution/{name}.py": read_bounded(self.source, MAX_BYTES)}
        files |= {f"solution/{file}": data for file, data in self.sources.items()}
        for part in self.parts:
            files[f"cases/{part.name}/examples.yaml" if self.parts[1:] else "cases/examples.yaml"] = case_file(part)
        used = [one.title for one in own_types_in(type_ for part in self.parts for type_ in part.signature.all_types)]
        types = {title: fields for title, fields in self.types.items() if title in used}
        files["problem.yaml"] = problem_file(name, self.parts, types, self.supplied, has_tests=bool(self.tests))
        files["statement.md"] = statement(name, self.introduction, self.parts, types)
        return files

    @property
    def tests_without_example(self) -> dict[str, str]:
        """Each with the reason."""
        lacking = {}
        for test, ending in self.tests.items():
            faults = [part.tests[test] for part in self.parts if test in part.tests]
            if all(faults):
                lacking[test] = ending or next(iter(faults), "it calls nothing that is set")
        return lacking


def draft_of(source: Path, tests: Path | None = None, supply: Sequence[Path] = ()) -> Draft:
    """Raises JudgeError if the file cannot be run, or fails a doctest."""
    data = read_bounded(source, MAX_BYTES)
    if source.suffix.lower() != ".py" or len(data) > MAX_BYTES:
        raise JudgeError(f"{source}: --from takes a Python file, ending in .py, of up to {MAX_BYTES // 2**20} MiB")
    if tests and (tests.suffix != ".py" or len(read_bounded(tests, MAX_BYTES)) > MAX_BYTES):
        raise JudgeError(f"{tests}: --tests takes a Python file, ending in .py, of up to {MAX_BYTES // 2**20} MiB")
    supplied = _supplied(source, supply)
    folders = [source.parent, *(path.parent for path in supply if path.suffix == ".py")]
    code = ProblemCode(source.parent, {source.name: data}, Limits().seconds, folders=folders)
    found = code.ask(source.name, "surveyed", "described", str(tests.absolute()) if tests else "")
    if found["failures"] or found["fault_of_tests"]:
        place, fault = (source, found["failures"][0]) if found["failures"] else (tests, found["fault_of_tests"])
        raise JudgeError(f"{place}: {clip(fault, 600)}")
    if len(found["exercises"]) > MAX_FUNCTIONS:
        raise JudgeError(f"{source}: it has more than the limit of {MAX_FUNCTIONS} functions")

    sources = {name: read_supplied(source.parent / name) for name in found["neighbours"]} | supplied
    stem = found["module_name"] or source.stem
    draft = Draft(source, stem, found["introduction"], {}, sources, list(supplied), found["tests"], found["others"])
    unusable = _declare(draft, found["types"])
    own_types = read_own_types(Node(str(source), 1, "").holding(draft.types))
    blank = Signature(ANY_PROGRAM, (), NOTHING, own_types=own_types, supplied=tuple(supplied.items()))
    reference = Reference(source, code, blank, has_tests=bool(tests))
    for described in found["exercises"]:
        try:
            draft.parts.append(_studied(reference, described, draft.tests))
        except JudgeError as error:
            causes = [cause for title, cause in unusable.items() if f"unknown type `{title}`" in str(error)]
            draft.leave_out(described["name"], f"{source}:{described['line']}: {causes[0]}" if causes else str(error))
    _add_doctests(reference, draft)
    return draft


def _supplied(source: Path, paths: Sequence[Path]) -> dict[str, bytes]:
    """A file in a folder beside the reference keeps that folder."""
    supplied: dict[str, bytes] = {}
    for path in paths:
        data = read_supplied(path)
        if path.samefile(source):
            raise JudgeError(f"{path}: --supply would give every student the reference")
        is_within = path.resolve().is_relative_to(source.parent.resolve())
        name = path.resolve().relative_to(source.parent.resolve()).as_posix() if is_within else path.name
        if not is_fit_to_supply(name) or supplied.get(name, data) != data:
            raise JudgeError(f"{path}: give each supplied file a name of its own, in letters, digits, dots and dashes")
        supplied[name] = data
    return supplied


def _declare(draft: Draft, types: dict[str, Any]) -> dict[str, str]:
    """Gives the draft those that the judge can read, and returns why it cannot read each of the others."""
    unusable = {}
    for title, fields in types.items():
        try:
            read_own_types(Node("", 1, "").holding(draft.types | {title: fields}))
            draft.types[title] = fields
        except JudgeError as error:
            unusable[title] = f"{title} cannot be a value in a case: {str(error).partition(': ')[2]}"
    return unusable


def _studied(reference: Reference, described: dict[str, Any], tests: dict[str, str]) -> Part:
    if test := described["failed_test"]:
        raise JudgeError(
            f"{reference.path}:{described['line']}: the reference does not pass {test}: {clip(tests[test], 300)}"
        )
    part = ClassExercise(reference, described) if "members" in described else Exercise(reference, described)
    part.study()
    return part


def _add_doctests(reference: Reference, draft: Draft) -> None:
    """A line that shows an object would compare the student's `repr`, so only functions on plain values get any."""
    functions = [
        part for part in draft.parts if isinstance(part, Exercise) and not own_types_in(part.signature.all_types)
    ]
    names = [function.name for function in functions]
    for function in functions:
        function.doctests = _doctests(reference, function, names, draft.introduction)


def _doctests(reference: Reference, function: Exercise, names: list[str], introduction: str) -> list[Doctest]:
    """None if the cases say it all, as they do of plain calls. Those of the file go with the first function in them."""
    called = [name for name in names if re.search(rf">>>.*\b{name}\(", introduction)]
    docs = [function.doc, *([introduction] if called[:1] == [function.name] else [])]
    doctests = []
    for doc in (doc for doc in docs if ">>>" in doc):
        for source, printed, shown, raised in reference.ask("surveyed", "transcript_of", doc, names):
            doctests.append(Doctest(source, raises=raised[0]) if raised else Doctest(source, printed, shown))
    has_only_cases = len(doctests) <= len(function.examples) and all(_is_plain_call(one, function) for one in doctests)
    return [] if has_only_cases else doctests


def _is_plain_call(doctest: Doctest, function: Exercise) -> bool:
    match ast.parse(doctest.run).body:
        case [ast.Expr(value=ast.Call(func=ast.Name(id=function.name), args=args, keywords=[]))]:
            return len(args) == len(function.params) and (function.prints or not doctest.prints)
    return False
