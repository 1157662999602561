"""Reads the keys of problem.yaml that make up a signature: a function's, or those of each member of a class."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ..types import BOOLEAN, NOTHING, Array, Row
from ..types.names import read_own_types
from ..yaml_nodes import Node
from .constraints import read_params, read_type
from .signature import METHODS, Param, Signature, Target
from .text_format import read_layout

if TYPE_CHECKING:
    from .objects import ClassSignature, Member

EFFECT_KEYS = ("changes", "raises", "prints")
MAX_RAISES = 30
MAX_MEMBERS = 60
UNORDERED = "unordered"


def read_signature(fields: Mapping[str, Node], target: Target, supplied: Mapping[str, bytes]) -> Signature:
    own_types = read_own_types(fields["types"]) if "types" in fields else ()
    blank = Signature(target, (), NOTHING, own_types=own_types, supplied=tuple(supplied.items()))
    if target.is_object:
        return read_class(fields, blank)
    signature = read_call(fields, blank)
    if signature.returns is NOTHING and signature.answer.is_only_result:
        advice = "name what it `changes` or `raises`, or set `prints: true`"
        raise fields["returns"].error(f"nothing can be judged; {advice}")
    return replace(signature, input=read_layout(fields["input"], signature.params)) if "input" in fields else signature


def flag(fields: Mapping[str, Node], key: str) -> bool:
    return key in fields and BOOLEAN.parse(fields[key], key)


def names_in(node: Node, key: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item.identifier(f"each entry of {key}") for item in node.items(key)))


def _about(fields: Mapping[str, Node]) -> str:
    return fields["about"].text("about").strip() if "about" in fields else ""


def read_call(fields: Mapping[str, Node], blank: Signature) -> Signature:
    params = read_params(fields["params"], own=blank.own_types) if "params" in fields else ()
    return replace(
        blank,
        params=params,
        returns=read_type(fields["returns"], blank.own_types) if "returns" in fields else NOTHING,
        changes=_changes(fields["changes"], params) if "changes" in fields else (),
        raises=_raises(fields["raises"]) if "raises" in fields else (),
        prints=flag(fields, "prints"),
        about=_about(fields),
    )


def _changes(node: Node, params: Sequence[Param]) -> tuple[str, ...]:
    types = {param.name: param.type for param in params}
    names = names_in(node, "changes")
    for name in names:
        if name not in types:
            raise node.error(f"changes has `{name}`; the parameters are {', '.join(types)}")
        if not types[name].can_change:
            raise node.error(f"changes has `{name}`, but no call can change a value of type {types[name].name}")
    return names


def _raises(node: Node) -> tuple[str, ...]:
    names = names_in(node, "raises")
    if len(names) > MAX_RAISES:
        raise node.error(f"raises has more than the limit of {MAX_RAISES} names")
    return names


def read_class(fields: Mapping[str, Node], blank: Signature) -> ClassSignature:
    from .objects import CALLS, CONSTRUCTOR, ClassSignature, Member, Outcomes, Role, Story

    for key in (*EFFECT_KEYS, "compare", "input", "doctests", "tuples"):
        if key in fields:
            raise fields[key].error(f"a class with `{METHODS}` takes no `{key}` of its own")
    entries = fields[METHODS].items(METHODS)
    if len(entries) > MAX_MEMBERS:
        raise fields[METHODS].error(f"{METHODS} has more than the limit of {MAX_MEMBERS} entries")
    members: dict[str, Member] = {}
    for entry in entries:
        member = read_member(entry, blank)
        if member.key in members:
            raise entry.error(f"`{member.title}` is repeated")
        members[member.key] = member
    if not any(member.tells_something or member.signature.raises for member in members.values()):
        raise fields[METHODS].error("nothing can be judged, since no method returns, raises or prints anything")
    constructor = members.pop(CONSTRUCTOR, None)
    if constructor is None and not any(member.makes and not member.has_receiver for member in members.values()):
        constructor = Member.of(CONSTRUCTOR, Role.CONSTRUCTOR, blank, makes=True)
    story = Story.of([*filter(None, [constructor]), *members.values()])
    shared = {"own_types": blank.own_types, "supplied": blank.supplied, "about": _about(fields)}
    return ClassSignature(blank.target, (Param(CALLS, story),), Outcomes(story), **shared)  # type: ignore[arg-type]


def read_member(entry: Node, blank: Signature) -> Member:
    """In a parameter, and as the whole result, the class's name stands for one of the story's objects."""
    from ..own_code.engine import FORMS
    from .objects import CONSTRUCTOR, Member, Role, Variable

    key = "property" if "property" in entry.mapping("a method") else "method"
    optional = ["params", "returns", *EFFECT_KEYS, "compare", "about", *["static"] * (key == "method")]
    fields = dict(entry.fields(f"a {key}", [key], optional))
    title = fields[key].identifier(key)
    owner = blank.target.name
    makes = title == CONSTRUCTOR or ("returns" in fields and fields["returns"].content == owner)
    returns = read_type(fields["returns"], blank.own_types) if "returns" in fields and not makes else NOTHING
    fields.pop("returns", None)
    with_variables = replace(blank, own_types=(*blank.own_types, Variable(owner)))
    signature = replace(read_call(fields, with_variables), returns=returns, own_types=blank.own_types)

    role = Role.CONSTRUCTOR if title == CONSTRUCTOR else Role.STATIC if flag(fields, "static") else Role.METHOD
    count = len(signature.params)
    if key == "property":
        role = Role.WRITE if count else Role.READ
        if count > 1 or bool(count) == (makes or returns is not NOTHING):
            raise entry.error("a property has either `returns`, to be read, or one parameter, to be set")
    elif title in FORMS and count != FORMS[title].count("{") - 1:
        raise entry.error(f"{title} has {FORMS[title].count('{') - 1} parameters besides self, not {count}")
    elif title.startswith("__") and title not in (CONSTRUCTOR, "__call__", *FORMS):
        raise entry.error(f"the judge cannot call {title}")
    if "compare" in fields and (fields["compare"].content != UNORDERED or not isinstance(returns, (Array, Row))):
        raise fields["compare"].error(f"a method can only have `compare: {UNORDERED}`, for a result that is a list")
    return Member.of(title, role, signature, makes, "compare" in fields)
