"""`problem.yaml`: the signature, the limits, and the groups in which the cases count."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..model import FORMAT
from ..records import record
from .base import GENERATED, MEGABYTES, SECONDS, Limits, Tuples
from .checker import TOLERANCE, Comparison
from .doctests import Doctest, read_doctests
from .signatures.constraints import read_params
from .signatures.reading import flag, names_in, read_signature
from .signatures.signature import METHODS, Signature, Target, target_keys
from .signatures.text_format import obstacle_to_program
from .types import BOOLEAN, DOUBLE, INT, Array, Row, ValueType
from .yaml_nodes import Node

DEFAULT_GENERATED = 3000
SMALL_SPACE = 10_000  # Where no count is given, up to this many inputs are all played.
MAX_GENERATED = 200_000
MAX_ELEMENTS = 30_000_000  # All generated cases together may hold this many, were each of the largest size.
_OPTIONS = ("weight", "generated", "where", "all_or_nothing", "hidden")
_COUNT = INT.between(0, MAX_GENERATED)

STRICTLY = "strictly"  # This is the third value of `grow`.
_OPTIONAL_KEYS: tuple[str, ...] = ("limits", "generated", "groups", "tuples", "program", "input", "compare")
_OPTIONAL_KEYS += ("changes", "raises", "tolerance", "languages", "forbid", "about", "fresh_state")
_OPTIONAL_KEYS += ("grow", "score", "doctests", "prints", "types", "supply")
_SCORES = ("passed", "achieved")
TOLERANCES = (0, 10**9)
_LIMIT_TYPES: dict[str, ValueType] = {
    "seconds": DOUBLE.between(*SECONDS),
    "megabytes": INT.between(*MEGABYTES),
    "total_seconds": DOUBLE.between(1, 86_400),
}


@record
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

    params = fields[METHODS if signature.target.is_object else "params"]
    groups = {name: _group(name, field, params, signature) for name, field in listed.items()}
    for name in known:
        groups.setdefault(name, GroupSpec(name, signature, weight=0.0 if node else 1.0))
    if GENERATED in fields:
        if GENERATED in generating:
            raise fields[GENERATED].error("`generated` is also set under `groups`; keep one of the two")
        groups[GENERATED] = _counted(groups[GENERATED], fields[GENERATED])
    elif GENERATED not in generating and (GENERATED in listed or not generating):
        groups[GENERATED] = _with_default_count(groups[GENERATED], _grows(fields))

    if not signature.params:  # Its one input is a written case.
        groups = {name: replace(group, generated=0) for name, group in groups.items()}
    filled = [*written] if any(group.generated for group in groups.values()) else [*written, *stored]
    groups = {name: group for name, group in groups.items() if group.generated or name in filled}
    if node and not any(group.weight for group in groups.values()):
        raise node.error("at least one group needs a weight above 0")
    if not _grows(fields):
        _check_size(list(groups.values()), params)
    return groups


def _group(name: str, node: Node, params: Node, signature: Signature) -> GroupSpec:
    if not isinstance(node.content, dict):
        return GroupSpec(name, signature, _weight(name, node))
    if name.startswith("-") or "/" in name or not name.strip(" ."):
        raise node.error("a group's name must suit a file, and not start with a dash")
    fields = node.fields(f"the group {name}", [], optional=_OPTIONS)
    where = fields.get("where")
    if where and signature.target.is_object:
        raise where.error("a class with state has no `where`")
    group = GroupSpec(
        name,
        replace(signature, params=read_params(params, where, signature.own_types)) if where else signature,
        weight=_weight(name, fields["weight"]) if "weight" in fields else 1.0,
        is_narrowed=where is not None,
        is_all_or_nothing=flag(fields, "all_or_nothing"),
        is_hidden=flag(fields, "hidden"),
        is_subtask=True,
    )
    return _counted(group, fields[GENERATED]) if GENERATED in fields else group


def _weight(name: str, node: Node) -> float:
    return float(DOUBLE.between(0, 1e6).parse_legal(node, f"the weight of {name}"))


def _counted(group: GroupSpec, node: Node) -> GroupSpec:
    count = _COUNT.parse_legal(node, GENERATED)
    return replace(group, generated=count, most_enumerated=count)


def _with_default_count(group: GroupSpec, grows: bool) -> GroupSpec:
    """Long inputs get fewer cases, unless they grow from the examples and so are mostly short."""
    affordable = MAX_ELEMENTS // max(1, group.signature.most_elements)
    count = DEFAULT_GENERATED if grows else max(1, min(DEFAULT_GENERATED, affordable))
    return replace(group, generated=count, most_enumerated=min(SMALL_SPACE, affordable))


def _check_size(groups: list[GroupSpec], params: Node) -> None:
    def elements(group: GroupSpec) -> int:
        return group.generated * group.signature.most_elements

    if sum(map(elements, groups)) > MAX_ELEMENTS:
        largest = max(groups, key=elements)
        raise params.error(
            f"{largest.generated:,} generated cases of up to {largest.signature.most_elements:,} elements pass the "
            f"limit of {MAX_ELEMENTS:,} for all groups; lower the lengths, or set `generated` to fewer"
        )


@record
class Spec:
    signature: Signature
    limits: Limits
    groups: dict[str, GroupSpec]  # Only those that have cases are here.
    comparison: Comparison
    tuples: Tuples
    fresh_state: bool
    tolerance: float = TOLERANCE
    grows: bool = False  # Its inputs grow from its examples, and are not drawn from the constraints.
    grows_strictly: bool = False  # Only the examples show which inputs are meant, and no branch of the reference does.
    has_floor: bool = False  # Its scores start from what a submission that does no work would get.
    doctests: tuple[Doctest, ...] = ()

    @property
    def generating(self) -> list[GroupSpec]:
        """If there are none, the constraints need not say what is legal, so the judge makes up no input at all."""
        return [group for group in self.groups.values() if group.generated]

    @property
    def hidden(self) -> frozenset[str]:
        return frozenset(name for name, group in self.groups.items() if group.is_hidden)


def read_spec(
    root: Node,
    written: Sequence[str],
    stored: Sequence[str] = (),
    siblings: Sequence[str] = (),
    supplied: Mapping[str, bytes] | None = None,
) -> Spec:
    """`written` names the case files, `stored` those in cases/generated/, and `siblings` any other functions."""
    # A later format may have other keys, so its number is checked before they are.
    check_format(root.mapping("the problem"))
    fields = root.fields("the problem", ["format", *target_keys(root)], optional=["function", *_OPTIONAL_KEYS])
    is_program = flag(fields, "program")
    target = replace(Target.read(fields), is_program=is_program, siblings=tuple(siblings))
    signature = read_signature(fields, target, supplied or {})
    if is_program and (obstacle := obstacle_to_program(signature)):
        raise fields["program"].error(obstacle)
    tolerance = fields.get("tolerance")
    fresh_state = fields.get("fresh_state")
    limits = _limits(fields.get("limits"))
    if "languages" in fields:
        limits = replace(limits, languages=_languages(fields["languages"]))
    if "forbid" in fields:
        limits = replace(limits, forbidden=names_in(fields["forbid"], "forbid"))
    groups = read_groups(fields, signature, written, stored)
    return Spec(
        signature,
        limits=limits,
        groups=groups,
        comparison=_comparison(fields["compare"], signature) if "compare" in fields else Comparison.EXACT,
        tuples=_tuples(fields.get("tuples"), signature),
        fresh_state=BOOLEAN.parse(fresh_state, "fresh_state") if fresh_state else not signature.target.is_function,
        tolerance=DOUBLE.between(*TOLERANCES).parse_legal(tolerance, "tolerance") if tolerance else TOLERANCE,
        grows=_grows(fields),
        grows_strictly=_grows_strictly(fields),
        has_floor=_has_floor(fields, groups),
        doctests=read_doctests(fields["doctests"]) if "doctests" in fields else (),
    )


def _has_floor(fields: Mapping[str, Node], groups: Mapping[str, GroupSpec]) -> bool:
    """Weights that an instructor wrote, and cases that are all by hand, count as they stand."""
    if "score" not in fields:
        return "groups" not in fields and any(group.generated for group in groups.values())
    if fields["score"].text("score") not in _SCORES:
        raise fields["score"].error(f"score must be {' or '.join(_SCORES)}")
    return fields["score"].content == "achieved"


def _tuples(node: Node | None, signature: Signature) -> Tuples:
    if node and node.content == "both":
        tuples = Tuples.BOTH
        arrays = [type_ for type_ in signature.types if isinstance(type_, Array)]
        if arrays and all(array.is_list for array in arrays):
            raise node.error(f"a {arrays[0].name} never comes as a tuple, so write `Sequence` for `list` in its type")
    else:
        is_modern = signature.target.is_function or signature.target.is_object  # Only TopCoder passed tuples.
        is_allowed = BOOLEAN.parse(node, "tuples") if node else not (is_modern or signature.changes)
        tuples = Tuples.IF_BETTER if is_allowed else Tuples.NEVER
    if node and signature.changes and tuples is not Tuples.NEVER:
        raise node.error("no call can change a tuple, so drop either `tuples` or `changes`")
    return tuples


def _languages(node: Node) -> tuple[str, ...]:
    """Only `judging/` knows which there are."""
    names = tuple(item.text("a language").lower() for item in node.items("languages"))
    if not names:
        raise node.error("languages is empty; leave it out to allow them all")
    return names


def check_format(fields: Mapping[str, Node]) -> None:
    node = fields.get("format")
    if node and INT.parse(node, "format") != FORMAT:
        raise node.error(f"this judge reads format {FORMAT}, not {node.content}; upgrade dice-judge")


def _comparison(node: Node, signature: Signature) -> Comparison:
    words = [comparison.value for comparison in Comparison]
    if node.text("compare") not in words:
        raise node.error(f"compare must be one of {', '.join(words)}; for any other rule, write the hook `accepts`")
    comparison = Comparison(node.content)
    if comparison is Comparison.UNORDERED and not isinstance(signature.returns, (Array, Row)):
        raise node.error(f"`compare: unordered` needs an array, but the result is of type {signature.returns.name}")
    return comparison


def _limits(node: Node | None) -> Limits:
    if node is None:
        return Limits()
    limits = {}
    for key, field in node.fields("limits", [], optional=list(_LIMIT_TYPES)).items():
        limits[key] = _LIMIT_TYPES[key].parse_legal(field, key)
    return Limits(**limits)


def _grows_strictly(fields: Mapping[str, Node]) -> bool:
    return "grow" in fields and fields["grow"].content == STRICTLY


def _grows(fields: Mapping[str, Node]) -> bool:
    return _grows_strictly(fields) or flag(fields, "grow")
