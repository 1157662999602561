"""`problem.yaml`: the signature, the limits and the groups."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..model import FORMAT
from .checker import Comparison
from .groups import GroupSpec, read_groups
from .params import read_params, read_type
from .signature import Signature
from .target import Target, target_keys
from .text_format import read_layout
from .types import BOOLEAN, DOUBLE, INT, Array, ValueType
from .yaml_nodes import Node

_OPTIONAL_KEYS = ("limits", "generated", "groups", "tuples", "program", "input", "compare")
_LIMIT_TYPES: dict[str, ValueType] = {
    "seconds": DOUBLE.between(0.1, 600),
    "megabytes": INT.between(16, 65_536),
    "total_seconds": DOUBLE.between(1, 86_400),
}


@dataclass(frozen=True)
class Limits:
    seconds: float = 2.0
    megabytes: int = 256
    total_seconds: float = 60.0
    answer_bytes: int = 0  # The longest answer of a run's cases has this many in wire form.


@dataclass(frozen=True)
class Spec:
    signature: Signature
    limits: Limits
    groups: dict[str, GroupSpec]  # Only those that have cases are here.
    comparison: Comparison
    tuples: bool  # A Python submission that fails with lists may then try again with tuples.

    @property
    def generating(self) -> list[GroupSpec]:
        """If there are none, the constraints need not say what is legal, so the judge makes up no input at all."""
        return [group for group in self.groups.values() if group.generated]

    @property
    def hidden(self) -> frozenset[str]:
        return frozenset(name for name, group in self.groups.items() if group.is_hidden)


def read_spec(root: Node, written: Sequence[str], stored: Sequence[str] = ()) -> Spec:
    """`written` names the problem's case files, and `stored` those in cases/generated/."""
    # A later format may have other keys, so its number is checked before they are.
    check_format(root.mapping("the problem"))
    required = ["format", *target_keys(root), "params", "returns"]
    fields = root.fields("the problem", required, optional=["function", *_OPTIONAL_KEYS])
    is_program = "program" in fields and BOOLEAN.parse(fields["program"], "program")
    params = read_params(fields["params"])
    signature = Signature(
        replace(Target.read(fields), is_program=is_program),
        params,
        returns=read_type(fields["returns"]),
        input=read_layout(fields["input"], params) if "input" in fields else (),
    )
    return Spec(
        signature,
        limits=_limits(fields.get("limits")),
        groups=read_groups(fields, signature, written, stored),
        comparison=_comparison(fields["compare"], signature) if "compare" in fields else Comparison.EXACT,
        tuples=BOOLEAN.parse(fields["tuples"], "tuples") if "tuples" in fields else not signature.target.is_function,
    )


def check_format(fields: Mapping[str, Node]) -> None:
    node = fields.get("format")
    if node and INT.parse(node, "format") != FORMAT:
        raise node.error(f"this judge reads format {FORMAT}, not {node.content}; upgrade dice-judge")


def _comparison(node: Node, signature: Signature) -> Comparison:
    words = [comparison.value for comparison in Comparison]
    if node.text("compare") not in words:
        raise node.error(f"compare must be one of {', '.join(words)}; for any other rule, write the hook `accepts`")
    comparison = Comparison(node.content)
    if comparison is Comparison.UNORDERED and not isinstance(signature.returns, Array):
        raise node.error(f"`compare: unordered` needs an array, but the result is of type {signature.returns.name}")
    return comparison


def _limits(node: Node | None) -> Limits:
    if node is None:
        return Limits()
    limits = {}
    for key, field in node.fields("limits", [], optional=list(_LIMIT_TYPES)).items():
        limits[key] = _LIMIT_TYPES[key].parse_legal(field, key)
    return Limits(**limits)
