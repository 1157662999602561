"""`problem.yaml`: the signature, the limits and the weights."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from ..model import FORMAT
from .values import TYPES, Param, Signature, base_of, is_array, violation
from .yaml_nodes import Node

MAX_LENGTH = 100_000
MAX_ELEMENTS = 30_000_000  # in all generated cases together, were each of the largest size
GENERATED = "generated"  # the group of the generated cases


@dataclass(frozen=True)
class Limits:
    seconds: float = 2.0
    megabytes: int = 256
    total_seconds: float = 600.0


@dataclass(frozen=True)
class Spec:
    signature: Signature
    limits: Limits
    generated: int
    weights: dict[str, float]


def read_spec(root: Node, groups: list[str]) -> Spec:
    """`groups` names the problem's case files."""
    if (version := root.mapping("the problem").get("format")) and version.read("format", "int") != FORMAT:
        raise version.error(f"this judge reads format {FORMAT}, not {version.content}; upgrade dice-judge")
    fields = root.fields(
        "the problem", ["format", "class", "method", "params", "returns"], ["limits", "generated", "groups"]
    )
    params: list[Param] = []
    for node in fields["params"].items("params"):
        params.append(_param(node))
        if params[-1].name in [param.name for param in params[:-1]]:
            raise node.error(f"the parameter name `{params[-1].name}` is repeated")
    if not params:
        raise fields["params"].error("params is empty; the method needs at least one")
    signature = Signature(
        _name(fields["class"], "class"), _name(fields["method"], "method"), tuple(params), _type(fields["returns"])
    )
    groups = [*groups, GENERATED]
    generated = _between(fields["generated"], "generated", "int", 1, 200_000) if "generated" in fields else 3000
    if generated * (largest := sum(param.most_elements for param in params)) > MAX_ELEMENTS:
        raise fields["params"].error(
            f"{generated:,} generated cases of up to {largest:,} elements pass the limit of {MAX_ELEMENTS:,}; "
            "lower the lengths, or set `generated` to fewer"
        )
    return Spec(
        signature,
        _limits(fields["limits"]) if "limits" in fields else Limits(),
        generated,
        _weights(fields["groups"], groups) if "groups" in fields else dict.fromkeys(groups, 1.0),
    )


def _name(node: Node, what: str) -> str:
    name: str = node.read(what, "String")
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise node.error(f"{what} must be a name of letters, digits and underscores, not `{name}`")
    return name


def _type(node: Node) -> str:
    name: str = node.read("a type", "String").replace(" ", "")
    if name not in TYPES:
        raise node.error(f"unknown type `{name}`; known types: {', '.join(TYPES)}")
    return name


def _between(node: Node, what: str, type_: str, low: float, high: float) -> Any:
    value = node.read(what, type_)
    if fault := violation(Param(what, type_, (low, high)), value):
        raise node.error(fault)
    return value


def _param(node: Node) -> Param:
    fields = node.fields("a parameter", ["name", "type"], ["range", "length", "item_length", "alphabet"])
    type_ = _type(fields["type"])
    base = base_of(type_)
    applies = {
        "range": base in ("int", "long", "double"),
        "length": is_array(type_) or base == "String",
        "item_length": type_ == "String[]",
        "alphabet": base in ("char", "String"),
    }
    constraints: dict[str, Any] = {}
    for key in applies.keys() & fields.keys():
        if not applies[key]:
            raise fields[key].error(f"a parameter of type {type_} takes no `{key}`")
        constraints[key] = _alphabet(fields[key], base) if key == "alphabet" else _bounds(fields[key], key, base)
    return Param(_name(fields["name"], "name"), type_, **constraints)


def _alphabet(node: Node, base: str) -> str:
    alphabet: str = node.read("alphabet", "String")
    if not alphabet or (base == "char" and not alphabet.isascii()):
        raise node.error("alphabet must list the allowed characters; those of a char are ASCII")
    return "".join(dict.fromkeys(alphabet))


def _bounds(node: Node, key: str, base: str) -> tuple[Any, Any]:
    pair = Param(key, f"{base}[]") if key == "range" else Param(key, "int[]", (0, MAX_LENGTH))
    bounds = node.read(key, pair.type)
    if fault := violation(pair, bounds):
        raise node.error(fault)
    if len(bounds) != 2 or bounds[0] > bounds[1]:
        raise node.error(f"{key} must be [lowest, highest]")
    return bounds[0], bounds[1]


def _limits(node: Node) -> Limits:
    allowed = {
        "seconds": ("double", 0.1, 600),
        "megabytes": ("int", 16, 65_536),
        "total_seconds": ("double", 1, 86_400),
    }
    fields = node.fields("limits", [], list(allowed))
    return Limits(**{key: _between(field, key, *allowed[key]) for key, field in fields.items()})


def _weights(node: Node, groups: list[str]) -> dict[str, float]:
    fields = node.fields("groups", [], groups)
    weights = {name: _between(field, f"the weight of {name}", "double", 0, 1e6) for name, field in fields.items()}
    if not any(weights.values()):
        raise node.error("at least one group needs a weight above 0")
    return weights
