"""Case files: reading them, and adding a case to one."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..files import digest, read_bounded, write_atomic
from ..model import FORMAT, Args, JudgeError
from ..text import clip, decode
from . import yaml_nodes
from .loading import Problem
from .values import matches, violation
from .yaml_nodes import Node


def read_cases(problem: Problem, files: Iterable[tuple[Path, bytes]]) -> Iterator[tuple[Path, str, Args]]:
    """Each case's file, id and arguments, once the constraints and the reference agree with it."""
    seen: dict[str, Node] = {}
    for path, data in files:
        fields = yaml_nodes.parse(str(path), data).fields("a case file", ["cases"], ["format"])
        if "format" in fields and fields["format"].read("format", "int") != FORMAT:
            raise fields["format"].error(f"this judge reads format {FORMAT}; upgrade dice-judge")
        if not fields["cases"].content:
            raise fields["cases"].error("no cases; a case file needs at least one")
        for node in fields["cases"].items("cases"):
            case = node.fields("a case", ["id", "args"], ["why", "expected"])
            id_ = case["id"].read("id", "String")
            if not id_.strip():
                raise case["id"].error("the id is empty")
            if first := seen.get(id_):
                raise case["id"].error(f"the id `{id_}` is repeated (first at {first.file}:{first.line})")
            seen[id_] = case["id"]
            yield path, id_, _arguments(problem, case)


def _arguments(problem: Problem, case: dict[str, Node]) -> Args:
    params, returns = problem.signature.params, problem.signature.returns
    nodes = case["args"].fields("args", [param.name for param in params])
    args = tuple(nodes[param.name].read(param.name, param.type) for param in params)
    for param, value in zip(params, args, strict=True):
        if fault := violation(param, value):
            raise nodes[param.name].error(fault)
    if fault := problem.illegal(args):
        raise case["args"].error(fault)
    if "expected" in case:
        expected, answer = case["expected"].read("expected", returns), problem.solve(args)
        if not matches(returns, answer, expected):
            raise case["expected"].error(
                f"expected is {clip(repr(expected), 200)}, but the reference returns {clip(repr(answer), 200)}"
            )
    return args


def save_case(problem: Problem, path: Path, args: dict[str, Any], expected: Any) -> str:
    """Add a regression case to `path`, keeping what is there. Returns the case's id."""
    import yaml

    id_ = f"regression-{digest(args)[:8]}"
    text = decode(read_bounded(path, yaml_nodes.MAX_BYTES)) if path.exists() else ""
    if text.strip() and any(id_ == found for _, found, _ in read_cases(problem, [(path, text.encode())])):
        return id_
    dash = re.search(r"^( *)- ", text, re.MULTILINE)
    indent = dash[1] if dash else "  "
    flow = yaml.safe_dump(args, default_flow_style=True, default_style=None, width=2**30, sort_keys=False)
    lines = [
        f"- id: {id_}",
        "  why: A submission failed on this input.",
        f"  args: {flow.strip() if flow.count(chr(10)) == 1 else json.dumps(args, ensure_ascii=False)}",
        f"  expected: {json.dumps(expected, ensure_ascii=False)}",
    ]
    text = (text.rstrip() or "cases:") + "\n" + "".join(f"{indent}{line}\n" for line in lines)
    try:
        list(read_cases(problem, [(path, text.encode())]))
    except JudgeError as error:
        raise JudgeError(f"{path}: cannot add to this layout; make `cases` a block list, last in the file") from error
    write_atomic(path, text)
    return id_
