"""Finds likely bugs in a rejected file: with Ruff, and in the syntax tree for a few that Ruff has no rule for."""

from __future__ import annotations

import ast
import json
from collections.abc import Iterator
from pathlib import Path

from ....model import Fault, JudgeError, Place
from ....text import clip
from ...building import likely_bugs
from ...building.build import Build
from ...building.likely_bugs import Rule, by_rules, lint_copies, warning
from ...reading.outline import Use
from ...reading.source import Source
from .parsing import tree_of

_RULES = [
    Rule("B015", "A comparison stands alone: `==` compares, and `=` assigns."),
    Rule("B002", "`++x` and `--x` change nothing in Python."),
    Rule("B018", likely_bugs.NO_EFFECT, unless=r"^[\w.]+$"),
    Rule("F634", likely_bugs.CONSTANT_CONDITION),
    Rule("F632", "`is` asks for the same object; `==` compares values.", unless=r"\bis (not )?-?\d\b"),
    Rule("PLR0124", likely_bugs.SELF_COMPARED),
    Rule("PLW0177", "Nothing equals NaN; math.isnan tests for it."),
    Rule("RUF024", "`dict.fromkeys` gives every key one and the same list."),
    Rule("F601", "A dict has the same key twice, and keeps only the last."),
    Rule("B909", "A loop changes what it runs over, and so skips or repeats elements.", unless=r"\.append\(|\+="),
]
_FLAGS = ("--isolated", "--no-cache", "--ignore-noqa", "--preview", "--exit-zero", "--output-format=json-lines")

_PURE_FUNCTIONS = {"abs", "len", "max", "min", "reversed", "round", "sorted", "str", "sum"}
_PURE_METHODS = {"capitalize", "join", "lower", "lstrip", "replace", "rstrip", "split", "strip", "title", "upper"}
_IN_PLACE = {"add", "append", "extend", "insert", "remove", "reverse", "sort", "update"}
_DISCARDED = "A call gives a new value, which is thrown away; what it got stays as it was."
_GIVES_NONE = "Methods such as `sort` and `append` change a list in place, and give None."
_SHARED_ROWS = "`[row] * n` holds one and the same row n times, so a change to one shows in all."
_ALWAYS_TRUE = "One side of an `or` is always true, as in `x == 1 or 2`."
_ONE_ROUND = "Every path through the loop ends it, so it never gets to a second round."


def warnings(build: Build, compiler_output: str) -> list[Fault]:
    own = [fault for source in build.sources for fault in _own_findings(source, build)]
    return by_rules(list(_ruffs_findings(build)), _RULES, build) + own


def _ruffs_findings(build: Build) -> Iterator[Fault]:
    """Each has its rule's code as its text."""
    from ruff import find_ruff_bin

    ruff = Path(find_ruff_bin()).resolve()
    rules = ",".join(rule.words for rule in _RULES)
    run = build.run_tool([str(ruff), "check", *_FLAGS, f"--select={rules}", *lint_copies(build, ".py")], [ruff])
    if not run.succeeded:
        raise JudgeError(f"ruff failed: {clip(run.output.strip(), 200)}")
    for line in run.output.split("\n")[:-1]:  # The last line may be cut off.
        if line.startswith("{"):
            finding = json.loads(line)
            if places := build.tree.located([Place(finding["location"]["row"], finding["filename"])]):
                yield Fault(str(finding["code"]), places)


def _own_findings(source: Source, build: Build) -> Iterator[Fault]:
    tree = tree_of(source.text)
    own_names = {name for outline in build.outlines for name in outline.names_in(None, Use.BOUND)}
    modules = {found.module for found in source.outline.imports}

    def calls(node: ast.AST | None, methods: set[str], functions: set[str]) -> bool:
        """Whether it calls one of Python's own. The student may have a function of the same name."""
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id=owner))) if owner in modules:
                return False
            case ast.Call(func=ast.Attribute(attr="join"), args=[]):  # This waits for a thread.
                return False
            case ast.Call(func=ast.Attribute(attr=name)):
                return name in methods - own_names
            case ast.Call(func=ast.Name(id=name)):
                return name in functions - own_names
        return False

    for node in ast.walk(tree) if tree else ():
        place = Place(getattr(node, "lineno", 0), source.name)
        match node:
            case ast.Expr(value) if calls(value, _PURE_METHODS, _PURE_FUNCTIONS):
                yield warning(_DISCARDED, place)
            case ast.Assign(value=value) | ast.Return(value=value) if calls(value, _IN_PLACE, set()):
                yield warning(_GIVES_NONE, place, is_doubtful=True)
            case ast.BinOp(ast.List([ast.List() | ast.ListComp() | ast.BinOp(ast.List())]), ast.Mult()):
                yield warning(_SHARED_ROWS, place)
            case ast.BoolOp(ast.Or(), [ast.Compare(), *_, ast.Constant(last)]) if last and last is not True:
                yield warning(_ALWAYS_TRUE, place)
            case ast.For() | ast.While() if exits := _exits_of_only_round(node):
                yield warning(_ONE_ROUND, Place(max(exits), source.name))


def _exits_of_only_round(loop: ast.For | ast.While) -> list[int]:
    """The lines at which the paths through the loop end it. There are none if any path goes on."""
    if any(isinstance(node, ast.Continue) for node in ast.walk(loop)):
        return []
    exits = []
    blocks = [loop.body]
    while blocks:
        match blocks.pop():
            case [*_, ast.If(body=body, orelse=orelse)]:
                blocks += [body, orelse]
            case [*_, ast.Return(lineno=line) | ast.Break(lineno=line)]:
                exits.append(line)
            case _:
                return []
    return exits
