"""A package of Polygon, as its problem.xml describes it. What the judge cannot do is refused by name."""

from __future__ import annotations

import os
import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...files import read_bounded
from ...model import Group, JudgeError, Verdict
from ..base import MEGABYTES, SECONDS, Case, Suite
from ..yaml_nodes import MAX_BYTES
from .file_problem import FileProblem, InputRecipe, JuryProgram, Requirement, case_of, refuse_unread_settings

_SAMPLE = "sample"
_TESTS = "tests"
_ANY = "AC WA TLE MLE RE OLE"
# Each tag has the verdicts of which some case must get one, and then those of which every case must.
_TAGS = {
    "main": ("AC", "AC"),
    "accepted": ("AC", "AC"),
    "rejected": ("WA TLE MLE RE OLE", _ANY),
    "wrong-answer": ("WA", "AC WA"),
    "presentation-error": ("WA", "AC WA"),
    "time-limit-exceeded": ("TLE", "AC TLE"),
    "memory-limit-exceeded": ("MLE", "AC MLE"),
    "time-limit-exceeded-or-accepted": ("AC TLE", "AC TLE"),
    "time-limit-exceeded-or-memory-limit-exceeded": ("TLE MLE", "AC TLE MLE"),
}


class _Test(NamedTuple):
    number: int
    group: str
    points: float
    is_sample: bool


def read_polygon(folder: Path) -> FileProblem:
    path = folder / "problem.xml"
    data = read_bounded(path, MAX_BYTES)
    if len(data) > MAX_BYTES:
        raise JudgeError(f"{path}: larger than the limit of {MAX_BYTES // 2**20} MiB")
    try:
        root = ElementTree.fromstring(data)
        testset = root.find(f"judging/testset[@name='{_TESTS}']")
        if testset is None:
            refuse_unread_settings(folder)  # It is another judge's file.
        assert testset is not None
        return _Reader(path, root, testset).problem()
    except (ElementTree.ParseError, LookupError) as error:
        raise JudgeError(f"{path}: not valid XML: {error}") from error
    except (ValueError, TypeError, OverflowError) as error:
        raise JudgeError(f"{path}: a value is not as Polygon writes it: {error}") from error


class _Reader:
    def __init__(self, path: Path, root: Element, testset: Element) -> None:
        self._path = path
        self._folder = path.parent
        self._root = root
        self._testset = testset
        self._recipes: dict[bytes, InputRecipe] = {}

    def problem(self) -> FileProblem:
        self._refuse_the_unsupported()
        problem = FileProblem(self._folder, self._suite())
        seconds = self._limit("time-limit", 1000, *SECONDS)
        megabytes = round(self._limit("memory-limit", 2**20, *MEGABYTES))
        problem.limits = replace(problem.limits, seconds=seconds, megabytes=megabytes)
        problem.recipes = self._recipes
        problem.checker_path = next(self._sources("assets/checker"), None)
        problem.interactor_path = next(self._sources("assets/interactor"), None)
        problem.main_solution = next(self._sources("assets/solutions/solution[@tag='main']"), None)
        problem.jury = list(self._jury())
        programs = [problem.checker_path, problem.interactor_path, problem.main_solution]
        programs += [recipe.generator for recipe in self._recipes.values()]
        resources = [self._file(file.get("path", "")) for file in self._root.iterfind("files/resources/file")]
        problem.settings = [
            path for path in dict.fromkeys([self._path, *programs, *resources]) if path and path.exists()
        ]
        return problem

    def _error(self, cause: str) -> JudgeError:
        return JudgeError(f"{self._path}: {cause}")

    def _refuse_the_unsupported(self) -> None:
        judging = self._root.find("judging")
        assert judging is not None
        unsupported = {
            "a solution that reads or writes a named file": (
                judging.get("input-file", "") not in ("", "stdin")
                or judging.get("output-file", "") not in ("", "stdout")
            ),
            "a solution that is run several times": judging.get("run-count", "1") != "1",
            "graders that are built into a solution": self._root.find(".//asset[@name='solution']") is not None,
            "points from a checker": self._testset.get("treat-points-from-checker-as-percent") == "true",
        }
        for what in filter(unsupported.get, unsupported):
            raise self._error(f"dice-judge does not support {what}")

    def _text(self, tag: str) -> str:
        if text := self._testset.findtext(tag, "").strip():
            return text
        raise self._error(f"the testset lacks <{tag}>")

    def _limit(self, tag: str, unit: int, lowest: float, highest: float) -> float:
        value = int(self._text(tag)) / unit
        if not lowest <= value <= highest:
            raise self._error(f"<{tag}> must be from {lowest * unit:.0f} to {highest * unit:.0f}")
        return value

    def _file(self, name: str) -> Path:
        if os.path.isabs(name) or ".." in Path(name).parts:
            raise self._error(f"the path {name} leads out of the package")
        return self._folder / name

    def _sources(self, owner: str) -> Iterator[Path]:
        return (self._file(source.get("path", "")) for source in self._root.iterfind(f"{owner}/source"))

    def _jury(self) -> Iterator[JuryProgram]:
        """The main solution comes first, and so is the baseline."""
        for solution in sorted(
            self._root.iterfind("assets/solutions/solution"), key=lambda one: one.get("tag") != "main"
        ):
            tag = solution.get("tag", "")
            required, permitted = (frozenset(map(Verdict, names.split())) for names in _TAGS.get(tag, (_ANY, _ANY)))
            for source in solution.iterfind("source"):
                why_skipped = "" if tag in _TAGS else f"its tag is {tag}"
                if source.get("type") in ("python.2", "python.pypy2"):
                    why_skipped = "it is in Python 2"
                requirement = Requirement(permitted, required, is_stated=False)
                yield JuryProgram(self._file(source.get("path", "")), (requirement,), why_skipped=why_skipped)

    def _suite(self) -> Suite:
        """Only a group that has nothing but samples is shown."""
        elements = self._testset.findall("tests/test")
        if not elements:
            raise self._error("it has no tests")
        tests = [
            _Test(number, one.get("group", ""), float(one.get("points", 0)), one.get("sample") == "true")
            for number, one in enumerate(elements, 1)
        ]
        policies = {group.get("name", ""): group for group in self._testset.iterfind("groups/group")}
        whole = {name for name, group in policies.items() if group.get("points-policy") == "complete-group"}
        members: dict[str, list[_Test]] = defaultdict(list)
        for test in tests:
            members[_group_name(test, tests, test.group in whole)].append(test)

        weights = {name: sum(test.points for test in its) for name, its in members.items()}
        weights |= {name: float(policies[name].get("points", weights[name])) for name in whole if name in weights}
        if not all(0 <= weight < 1e9 for weight in weights.values()):
            raise self._error("points must be from 0 to a billion")
        if not any(weights.values()):
            counted = [test for test in tests if not test.is_sample] or tests
            weights = {name: float(len(set(its).intersection(counted))) for name, its in members.items()}
        hidden = frozenset(name for name, its in members.items() if not all(test.is_sample for test in its))
        groups = {name: Group(name, 0, 0, weights[name], name in whole, name in hidden) for name in members}

        requires = {}
        for name, its in members.items():
            policy = policies.get(its[0].group, Element("group"))
            needed = {dependency.get("group") for dependency in policy.iterfind("dependencies/dependency")}
            requires[name] = [other for other, theirs in members.items() if theirs[0].group in needed]
        names = {test.number: name for name, its in members.items() for test in its}
        cases = [self._case(number, element, names[number]) for number, element in enumerate(elements, 1)]
        return Suite(cases, [], groups, subtasks=frozenset(groups), requires=requires, hidden=hidden)

    def _case(self, number: int, test: Element, group: str) -> Case:
        """A standard package has only the inputs that were written by hand, and no answers."""
        input_, answer = (self._file(self._text(f"{kind}-path-pattern") % number) for kind in ("input", "answer"))
        if input_.exists() or not test.get("cmd"):
            return case_of(input_, answer if answer.exists() else None, group, input_.name)
        name, *arguments = shlex.split(test.get("cmd", ""))
        generator = next((path for path in self._sources("files/executables/executable") if path.stem == name), None)
        if generator is None:
            raise self._error(f"test {number} needs the generator {name}, which the package lacks")
        request = os.fsencode(input_.absolute())
        self._recipes[request] = InputRecipe(generator, tuple(arguments), test.get("from-file", ""))
        return Case(request, b"", group, input_.name)


def _group_name(test: _Test, tests: list[_Test], is_whole: bool) -> str:
    """Within one of our groups, all cases count the same. So tests with unequal points get groups of their own."""
    if is_whole:
        return test.group
    name = test.group or (_SAMPLE if test.is_sample else _TESTS)
    points = {one.points for one in tests if one.group == test.group and (one.group or one.is_sample == test.is_sample)}
    return name if len(points) == 1 else f"{name}/{test.points:g}-points"
