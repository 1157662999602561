"""Asks oxlint about a rejected file, if it is installed: by conda, by Homebrew, or by npm as a script for Node."""

from __future__ import annotations

import shutil
from pathlib import Path

from ....model import Fault
from ...building import likely_bugs
from ...building.build import Build
from ...building.compile_errors import errors_in
from ...building.likely_bugs import Rule, by_rules, lint_copies

INSTALL = "optional, for warnings on rejected JavaScript: npm install --global oxlint"
_RULES = [
    Rule("no-cond-assign", likely_bugs.ASSIGNS, unless=r"\bwhile\b"),
    Rule("no-fallthrough", likely_bugs.FALLS_THROUGH),
    Rule("bad-comparison-sequence", likely_bugs.CHAINED),
    Rule("for-direction", "A loop's counter moves away from its end."),
    Rule("no-self-compare", likely_bugs.SELF_COMPARED),
    Rule("no-self-assign", likely_bugs.SELF_ASSIGNED),
    Rule("no-unused-expressions", likely_bugs.NO_EFFECT, unless=r"&&|\|\||\?|,"),
    Rule("use-isnan", "Nothing equals NaN; Number.isNaN tests for it."),
    Rule("bad-object-literal-comparison", "Two arrays or objects are equal only if they are one and the same."),
    Rule("no-constant-binary-expression", likely_bugs.CONSTANT_CONDITION),
    Rule("const-comparisons", likely_bugs.CONSTANT_CONDITION),
    Rule("no-dupe-else-if", likely_bugs.NEVER_RUNS),
    Rule("no-duplicate-case", likely_bugs.NEVER_RUNS),
    Rule("no-unreachable", likely_bugs.NEVER_RUNS, unless=r"^(break|return)\b"),
    Rule("no-unsafe-negation", "`!` applies only to the left side of `in`."),
    Rule("no-array-fill-with-reference-type", "`fill` puts one and the same array into every place."),
]
_FINDING = r"^(?P<file>[^:\n]+):(?P<line>\d+):\d+: .* \[Warning/(?P<text>.*)\]$"


def linter() -> Path | None:
    found = shutil.which("oxlint")
    return Path(found).resolve() if found else None


def warnings(build: Build, compiler_output: str) -> list[Fault]:
    program = linter()
    if program is None:
        return []
    packages = [folder for folder in program.parents if folder.name == "node_modules"]
    command = [*build.toolchain.programs, str(program)] if packages else [str(program)]
    flags = ["--threads=1", "--format=unix", "--allow=all", *(f"--warn={rule.words}" for rule in _RULES)]
    run = build.run_tool([*command, *flags, *lint_copies(build, ".js")], packages[-1:] or [program])
    return by_rules(errors_in(run.output, _FINDING, build.tree), _RULES, build)
