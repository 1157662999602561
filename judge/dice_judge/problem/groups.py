"""The keys `groups` and `generated` of problem.yaml: which cases there are, and how they count."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from .params import read_params
from .signature import Signature
from .types import BOOLEAN, DOUBLE, INT
from .yaml_nodes import Node

GENERATED = "generated"  # Unless groups generate their own, the generated cases form the group of this name.
DEFAULT_GENERATED = 3000
SMALL_SPACE = 10_000  # Where no count is given, up to this many inputs are all played.
MAX_GENERATED = 200_000
MAX_ELEMENTS = 30_000_000  # All generated cases together may hold this many, were each of the largest size.
_OPTIONS = ("weight", "generated", "where", "all_or_nothing", "hidden")
_COUNT = INT.between(0, MAX_GENERATED)


@dataclass(frozen=True)
class GroupSpec:
    name: str
    signature: Signature  # This has the constraints that `where` leaves.
    weight: float = 0.0
    generated: int = 0
    most_enumerated: int = 0  # If it has no more inputs than this, it gets them all.
    is_narrowed: bool = False
    is_all_or_nothing: bool = False
    is_hidden: bool = False
    is_subtask: bool = False  # It is declared with options, and not only with a weight.


def read_groups(
    fields: Mapping[str, Node], signature: Signature, written: Sequence[str], stored: Sequence[str]
) -> dict[str, GroupSpec]:
    """In the order of problem.yaml. `written` names the case files, and `stored` those in cases/generated/."""
    node = fields.get("groups")
    known = [*written, *stored, GENERATED]
    listed = node.mapping("groups") if node else {}
    generating = [
        name for name, field in listed.items() if isinstance(field.content, dict) and GENERATED in field.content
    ]
    if node:
        node.fields("groups", [], optional=[*known, *generating])

    groups = {name: _group(name, field, fields["params"], signature) for name, field in listed.items()}
    for name in known:
        groups.setdefault(name, GroupSpec(name, signature, weight=0.0 if node else 1.0))
    if GENERATED in fields:
        if GENERATED in generating:
            raise fields[GENERATED].error("`generated` is also set under `groups`; keep one of the two")
        groups[GENERATED] = _counted(groups[GENERATED], fields[GENERATED])
    elif GENERATED not in generating and (GENERATED in listed or not generating):
        groups[GENERATED] = _with_default_count(groups[GENERATED])

    filled = [*written] if any(group.generated for group in groups.values()) else [*written, *stored]
    groups = {name: group for name, group in groups.items() if group.generated or name in filled}
    if node and not any(group.weight for group in groups.values()):
        raise node.error("at least one group needs a weight above 0")
    _check_size(list(groups.values()), fields["params"])
    return groups


def _group(name: str, node: Node, params: Node, signature: Signature) -> GroupSpec:
    if not isinstance(node.content, dict):
        return GroupSpec(name, signature, _weight(name, node))
    if name.startswith("-") or "/" in name or not name.strip(" ."):
        raise node.error("a group's name must suit a file, and not start with a dash")
    fields = node.fields(f"the group {name}", [], optional=_OPTIONS)
    where = fields.get("where")
    group = GroupSpec(
        name,
        replace(signature, params=read_params(params, where)) if where else signature,
        weight=_weight(name, fields["weight"]) if "weight" in fields else 1.0,
        is_narrowed=where is not None,
        is_all_or_nothing="all_or_nothing" in fields and BOOLEAN.parse(fields["all_or_nothing"], "all_or_nothing"),
        is_hidden="hidden" in fields and BOOLEAN.parse(fields["hidden"], "hidden"),
        is_subtask=True,
    )
    return _counted(group, fields[GENERATED]) if GENERATED in fields else group


def _weight(name: str, node: Node) -> float:
    return float(DOUBLE.between(0, 1e6).parse_legal(node, f"the weight of {name}"))


def _counted(group: GroupSpec, node: Node) -> GroupSpec:
    count = _COUNT.parse_legal(node, GENERATED)
    return replace(group, generated=count, most_enumerated=count)


def _with_default_count(group: GroupSpec) -> GroupSpec:
    affordable = MAX_ELEMENTS // max(1, group.signature.most_elements)
    return replace(group, generated=DEFAULT_GENERATED, most_enumerated=min(SMALL_SPACE, affordable))


def _check_size(groups: list[GroupSpec], params: Node) -> None:
    def elements(group: GroupSpec) -> int:
        return group.generated * group.signature.most_elements

    if sum(map(elements, groups)) > MAX_ELEMENTS:
        largest = max(groups, key=elements)
        raise params.error(
            f"{largest.generated:,} generated cases of up to {largest.signature.most_elements:,} elements pass the "
            f"limit of {MAX_ELEMENTS:,} for all groups; lower the lengths, or set `generated` to fewer"
        )
