"""Case files: reading them, and adding a case to one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..decoding import file_text
from ..files import digest, read_bounded, write_atomic
from ..model import Args, JudgeError
from ..text import told_apart
from . import yaml_nodes
from .base import Case
from .signature_problem import SignatureProblem
from .signatures.signature import Signature
from .spec import check_format
from .types import BOOLEAN
from .yaml_nodes import Node


class WrittenCase(NamedTuple):
    file: Path
    id: str
    args: Args
    why: str
    case: Case  # This has the answer.


def read_cases(
    problem: SignatureProblem,
    files: Iterable[tuple[Path, bytes]],
    signature: Signature | None = None,
    seen_ids: dict[str, Node] | None = None,
) -> Iterator[WrittenCase]:
    """Each case in the files, once the constraints and the reference agree with it. `signature` is their group's."""
    seen_ids = {} if seen_ids is None else seen_ids
    for path, data in files:
        for node in _case_nodes(path, data):
            fields = node.fields(
                "a case", ["id", "args"], optional=["why", "may_time_out", *problem.signature.answer.keys]
            )
            id_ = _new_id(fields["id"], seen_ids)
            args = _arguments(problem, signature or problem.signature, fields["args"])
            case = _answered(problem, args, node)
            if "may_time_out" in fields:
                case = case._replace(may_time_out=BOOLEAN.parse(fields["may_time_out"], "may_time_out"))
            why = fields["why"].content if "why" in fields else ""
            yield WrittenCase(path, id_, args, " ".join(why.split()) if isinstance(why, str) else "", case)


def _case_nodes(path: Path, data: bytes) -> list[Node]:
    root = yaml_nodes.parse(str(path), data)
    fields = root.fields("a case file", ["cases"], optional=["format"])
    check_format(fields)
    if not fields["cases"].content:
        raise fields["cases"].error("no cases; a case file needs at least one")
    return fields["cases"].items("cases")


def _new_id(node: Node, seen: dict[str, Node]) -> str:
    id_ = node.text("id")
    if not id_.strip():
        raise node.error("the id is empty")
    if first := seen.get(id_):
        raise node.error(f"the id `{id_}` is repeated (first at {first.file}:{first.line})")
    seen[id_] = node
    return id_


def _arguments(problem: SignatureProblem, signature: Signature, node: Node) -> Args:
    fields = node.fields("args", signature.names)
    args = []
    for param in signature.params:
        args.append(param.type.parse(fields[param.name], param.name))
        if violation := signature.violation_of_last(args):
            raise fields[param.name].error(violation)
    if objection := problem.hooks.objection(tuple(args)):
        raise node.error(objection)
    return tuple(args)


def _answered(problem: SignatureProblem, args: Args, case_node: Node) -> Case:
    signature = problem.signature
    nodes = {key: node for key, node in case_node.mapping("a case").items() if key in signature.answer.keys}
    if not (problem.has_reference if nodes else problem.can_solve):
        missing = f"since there is no reference ({problem.reference_file})"
        stated = signature.parse_answer(
            args, nodes, None, lambda key: case_node.error(f"the case needs `{key}`, {missing}")
        )
        if violation := signature.answer.violation(stated, "expected"):
            raise next(iter(nodes.values())).error(violation)
        return Case(signature.encode_args(args), signature.encode_answer(stated))
    case = problem.make_case(args)
    if not nodes:
        return case
    node = next(iter(nodes.values()))
    answer = signature.decode_answer(case.answer)
    known = None if answer.raised else answer
    stated = signature.parse_answer(
        args, nodes, known, lambda key: node.error(f"the reference raises {answer.raised[0]} here")
    )
    if not problem.checker.accepts(case, stated):
        by_hook = ", and `accepts` refuses the first" if problem.checker.has_own_rule else ""
        wanted, given = told_apart(signature.answer.in_python(stated), signature.answer.in_python(answer), 200)
        raise node.error(f"expected is {wanted}, but the reference returns {given}{by_hook}")
    return case


def case_fields(signature: Signature, case: Case) -> dict[str, Any]:
    """As a case file holds it."""
    about = {"id": case.id, "why": case.why} if case.why else {"id": case.id}
    more = {"may_time_out": True} if case.may_time_out else {}
    answer = signature.answer.as_data(signature.decode_answer(case.answer))
    args = signature.as_data(signature.decode_args(case.request))
    return {**about, "args": args, **signature.answer.as_keys(answer), **more}


def save_case(problem: SignatureProblem, path: Path, args: dict[str, Any], expected: Any) -> str:
    """Add a regression case to `path`, keeping what is there. Returns the case's id."""
    id_ = f"regression-{digest(args)[:8]}"
    old_text = file_text(read_bounded(path, yaml_nodes.MAX_BYTES)) if path.exists() else ""
    if old_text.strip() and id_ in _ids_in(problem, path, old_text):
        return id_
    lines = [
        f"- id: {id_}",
        "  why: A submission failed on this input.",
        f"  args: {on_one_line(args)}",
        *(f"  {key}: {on_one_line(value)}" for key, value in problem.signature.answer.as_keys(expected).items()),
    ]
    new_text = _appended(old_text, lines)
    try:
        _ids_in(problem, path, new_text)
    except JudgeError as error:
        raise JudgeError(f"{path}: cannot add to this layout; make `cases` a block list, last in the file") from error
    write_atomic(path, new_text)
    return id_


def _ids_in(problem: SignatureProblem, path: Path, text: str) -> list[str]:
    return [case.id for case in read_cases(problem, [(path, text.encode())])]


def on_one_line(data: Any) -> str:
    """Within a list, since PyYAML ends a document that is only a scalar with a marker."""
    return yaml_nodes.dumped([data], is_flow=True, is_ascii=False).strip()[1:-1]


def _appended(text: str, lines: list[str]) -> str:
    """The lines follow the text, indented like its first list item."""
    first_item = re.search(r"^( *)- ", text, re.MULTILINE)
    indent = first_item[1] if first_item else "  "
    start = text.rstrip() or "cases:"
    return start + "\n" + "".join(f"{indent}{line}\n" for line in lines)
