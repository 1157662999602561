"""The instructor's policy, which turns a score into a grade."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from pathlib import Path

from ..files import read_bounded
from ..grades import Grade, Notice, Student, notices_of
from ..judging.known import mistake_names
from ..judging.verdict import rounded_down, weighted_mean
from ..model import JudgeError, Report
from ..problem import yaml_nodes
from ..problem.base import Problem
from ..problem.spec import check_format
from ..problem.types import DOUBLE
from ..problem.yaml_nodes import Node
from ..records import record
from .intake import student_called, students_called

_DEFAULT = "default"
_FIGURES = ("late_penalty", "form_penalty", "one_edit_penalty", "pass_mark")


@record
class Override:
    grade: float
    why: str


@record
class Policy:
    """All figures are in percent. With none, a grade is the score."""

    late_penalty: float = 0
    form_penalty: float | None = None
    one_edit_penalty: float | None = None
    pass_mark: float | None = None
    slips: Mapping[str, float] = field(default_factory=dict)
    overrides: Mapping[str, Override] = field(default_factory=dict)  # Each is under its student's key.

    def applied_to(self, grade: Grade) -> Grade:
        report = grade.report
        percent, steps = self._for_each_function(report) if report.functions else self._for_the_logic(report)
        if percent and grade.student.late and self.late_penalty:
            lowered = rounded_down(percent * (100 - self.late_penalty) / 100)
            steps.append(f"Late: {percent:g} less {self.late_penalty:g}% = {lowered:g}.")
            percent = lowered
        if percent is not None and self.pass_mark is not None:
            has_passed = percent >= self.pass_mark
            outcome = "reaches" if has_passed else "misses"
            steps.append(f"{percent:g} {outcome} the pass mark of {self.pass_mark:g}, so: {100 if has_passed else 0}.")
            percent = 100.0 if has_passed else 0.0
        if override := self.overrides.get(grade.student.key):
            percent = override.grade
            steps.append(f"The instructor set the grade to {percent:g}: {override.why}")
        return replace(grade, percent=percent, arithmetic=tuple(steps))

    def _for_the_logic(self, report: Report) -> tuple[float | None, list[str]]:
        """The score, or more where a fault of form or a slip hides right logic; and the arithmetic."""
        percent = report.score
        steps = []
        mended = report.mended
        for_logic = rounded_down(mended.score * (100 - (self.form_penalty or 0)) / 100) if mended else 0.0
        if mended and self.form_penalty is not None and for_logic >= (percent or 0):
            percent = for_logic
            steps.append(
                f"With its form mended it gets {mended.verdict}, so instead: "
                f"{mended.score:g} less {self.form_penalty:g}% = {percent:g}."
            )
        slips = [mistake["name"] for mistake in report.mistakes]
        deductions = self._deductions(slips)
        if percent is not None and deductions and 100 - sum(deductions) > percent:
            percent = rounded_down(100 - sum(deductions))
            subject = f"The slip {slips[0]} explains" if len(slips) == 1 else f"The slips {' and '.join(slips)} explain"
            terms = "".join(f" - {deduction:g}" for deduction in deductions)
            steps.append(f"{subject} every answer, so instead: 100{terms} = {percent:g}.")
        penalty = self.one_edit_penalty
        if report.repair and penalty is not None and 100 - penalty > (percent or 0):
            percent = rounded_down(100 - penalty)
            steps.append(f"One small change would mend it, so instead: 100 - {penalty:g} = {percent:g}.")
        return percent, steps

    def _for_each_function(self, report: Report) -> tuple[float | None, list[str]]:
        """A penalty costs only the function that earned it."""
        percents = []
        steps = []
        for part in report.functions:
            percent, its_steps = self._for_the_logic(part.report)
            percents.append(percent or 0.0)
            steps += [f"{part.function}: {step}" for step in its_steps]
        if report.score is None or not steps:
            return report.score, []
        weights = [part.weight for part in report.functions]
        terms = " + ".join(f"{weight:g} x {percent:g}" for weight, percent in zip(weights, percents, strict=True))
        percent = weighted_mean(percents, weights)
        return percent, [*steps, f"Together: ({terms}) / {sum(weights):g} gives {percent:g}."]

    def _deductions(self, slips: Sequence[str]) -> list[float]:
        """One for each slip, or none unless each has a figure."""
        if _DEFAULT not in self.slips and not all(slip in self.slips for slip in slips):
            return []
        return [self.slips[slip if slip in self.slips else _DEFAULT] for slip in slips]

    def notices(self, grades: Sequence[Grade]) -> list[Notice]:
        notices = []
        if self.late_penalty and not any(grade.student.late for grade in grades):
            where = "Only Canvas's names and an English Moodle worksheet say who was late"
            notices.append(Notice(f"The late penalty applies to nobody. {where}."))
        mended = [one for one in grades if one.report.mended and one.student.key not in self.overrides]
        if self.form_penalty is None:
            right = [grade for grade in mended if grade.report.is_right_but_for_form]
            wrong = [grade for grade in mended if not grade.report.is_right_but_for_form]
            notices += notices_of(
                {
                    "Right but for a fault of form; a policy with `form_penalty` grades their logic": _mended(right),
                    "Wrong even with a fault of form mended; `form_penalty` gives them part of this": _mended(wrong),
                }
            )
        if self.form_penalty is not None and not mended:
            notices.append(Notice("The form penalty applies to nobody: no fault of form was mended."))
        has_repair = any(one.repair for grade in grades for one in grade.report.by_function.values())
        if self.one_edit_penalty is not None and not has_repair:
            notices.append(
                Notice("The one-edit penalty applies to nobody: no rejected Python is one change from right.")
            )
        return notices


def _mended(grades: Sequence[Grade]) -> list[str]:
    results = [(grade.student.label, grade.report.mended) for grade in grades]
    return [f"{label}: {mended.verdict} {mended.score:g}" for label, mended in results if mended]


def read_policy(path: Path, problem: Problem, students: Sequence[Student], absent: Sequence[Student] = ()) -> Policy:
    """An override may also name one of those on the roster who are `absent` from the download."""
    root = yaml_nodes.parse(str(path), read_bounded(path, yaml_nodes.MAX_BYTES))
    check_format(root.mapping("the policy"))
    fields = root.fields("the policy", ["format"], [*_FIGURES, "slips", "overrides"])
    given = {key: node for key, node in fields.items() if node.content != "" or key in _FIGURES}
    figures = {key: _percent(given[key], key) for key in _FIGURES if key in given}
    return Policy(
        late_penalty=figures.get("late_penalty", 0),
        form_penalty=figures.get("form_penalty"),
        one_edit_penalty=figures.get("one_edit_penalty"),
        pass_mark=figures.get("pass_mark"),
        slips=_slips(given["slips"], problem) if "slips" in given else {},
        overrides=_overrides(given["overrides"], students, absent) if "overrides" in given else {},
    )


def _percent(node: Node, what: str) -> float:
    number = replace(node, content=node.text(what).removesuffix("%").strip())
    return float(DOUBLE.between(0, 100).parse_legal(number, what))


def _slips(node: Node, problem: Problem) -> dict[str, float]:
    names = [_DEFAULT, *mistake_names(problem)]
    return {name: _percent(deduction, name) for name, deduction in node.fields("slips", [], names).items()}


def _overrides(node: Node, students: Sequence[Student], absent: Sequence[Student]) -> dict[str, Override]:
    overrides = {}
    for item in node.items("overrides"):
        fields = item.fields("an override", ["student", "grade", "why"])
        name = fields["student"].text("student")
        try:
            student = student_called(name, students if students_called(name, students) else [*students, *absent])
        except JudgeError as error:
            raise item.error(str(error)) from error
        if student.key in overrides:
            raise item.error(f"{student.label} has a second override")
        why = " ".join(fields["why"].text("why").split())
        if not why:
            raise item.error("an override needs a reason under `why`, which the student will read")
        overrides[student.key] = Override(_percent(fields["grade"], "grade"), why)
    return overrides
