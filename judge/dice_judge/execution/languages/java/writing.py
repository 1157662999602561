"""The Java that the judge writes: the stub, a call, and the classes that a submission may use without defining."""

from __future__ import annotations

import builtins
import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from ....model import Args
from ....problem.signatures.signature import Signature, camel_case
from ....problem.types import (
    BIG,
    NOTHING,
    Compound,
    Dict,
    Named,
    Nodes,
    Notation,
    Optional,
    Record,
    Scalar,
    Set,
    Tuple,
    Union,
    ValueType,
    own_types_in,
)
from ....problem.types.names import LIST_NODE, TREE_NODE
from ....problem.types.own import Own
from ...building import stubs

if TYPE_CHECKING:
    from ....problem.signatures.objects import Member, Step

RESERVED = (
    "_ abstract assert boolean break byte case catch char class const continue default do double else enum extends "
    "false final finally float for goto if implements import instanceof int interface long native new null package "
    "private protected public return short static strictfp super switch synchronized this throw throws transient "
    "true try void volatile while"
)
NOTATION = Notation({BIG.name: "BigInteger"}, array_value="new {type} {{{items}}}")
_BOXES = {"int": "Integer", "long": "Long", "double": "Double", "char": "Character", "boolean": "Boolean"}
_EXCEPTIONS = {
    "ValueError": "IllegalArgumentException",
    "TypeError": "IllegalArgumentException ClassCastException",
    "KeyError": "NoSuchElementException",
    "IndexError": "IndexOutOfBoundsException",
    "LookupError": "NoSuchElementException IndexOutOfBoundsException",
    "RuntimeError": "IllegalStateException",
    "OverflowError": "ArithmeticException IllegalStateException",
    **dict.fromkeys(("ZeroDivisionError", "ArithmeticError"), "ArithmeticException"),
}
# For each of Python's special methods, these are the names that a class may give it. A stub has the first.
_SPECIAL = {
    "len": "size length",
    "contains": "contains containsKey",
    "iter": "iterator",
    "reversed": "descendingIterator",
    "getitem": "get",
    "setitem": "set put",
    "delitem": "remove",
    "call": "apply",
    "add": "plus add",
    "sub": "minus subtract",
    "mul": "times multiply",
    "truediv": "dividedBy divide",
    "neg": "negate",
    **dict.fromkeys(("eq", "ne"), "equals"),
    **dict.fromkeys(("lt", "le", "gt", "ge"), "compareTo"),
    "str": "toString",
    "repr": "repr toString",
    "bool": "toBoolean",
    "int": "toInt",
    "float": "toDouble",
}
exceptions = partial(stubs.analogues, _EXCEPTIONS)


def _boxed(type_: ValueType) -> str:
    """With a List for each array."""
    if not isinstance(type_, Compound):
        return _BOXES.get(type_.name) or type_.spelling(NOTATION)
    if type_ is NOTHING:
        return "void"
    if isinstance(type_, (Record, Nodes, Union)):
        return "Object" if isinstance(type_, Union) else type_.name
    parts = list(map(_boxed, type_.parts))
    if isinstance(type_, Optional):
        return parts[0]
    if isinstance(type_, (Dict, Set)) or _is_entry(type_):
        generic = "Map" if isinstance(type_, Dict) else "Set" if isinstance(type_, Set) else "Map.Entry"
        return f"{generic}<{', '.join(parts)}>"
    return f"List<{parts[0] if len(set(parts)) == 1 else 'Object'}>"


def _is_entry(type_: ValueType) -> bool:
    """A tuple is a List, unless it is a pair of two types."""
    return isinstance(type_, Tuple) and len(type_.parts) == len(set(map(_boxed, type_.parts))) == 2


def _literal(type_: ValueType, value: Any) -> str:
    """Of a type that is no scalar and no array."""
    if not isinstance(type_, Compound):
        return f'new BigInteger("{value}")'
    if isinstance(type_, Nodes):
        return type_.nested(value, "new ", "null", lambda part, piece: part.literal(piece, _WITH_LISTS))
    pieces = type_.pieces(value)
    if isinstance(type_, Dict):
        pieces = [piece for _, pair in pieces for piece in zip(type_.parts, pair, strict=True)]
    items = ", ".join(part.literal(piece, _WITH_LISTS) for part, piece in pieces)
    match type_:
        case Optional() | Union():
            return items or "null"
        case Record():
            return f"new {type_.title}({items})"
        case Dict():
            return f"new HashMap<>(Map.of({items}))"
        case Set():
            return f"new HashSet<>(Arrays.asList({items}))"
    return f"Map.entry({items})" if _is_entry(type_) else f"Arrays.asList({items})"


_WITH_LISTS = Notation(array_value="new ArrayList<>(Arrays.asList({items}))", other_value=_literal)


def _spelt(type_: ValueType, with_arrays: bool = False) -> str:
    return type_.spelling(NOTATION) if with_arrays or isinstance(type_, Scalar) else _boxed(type_)


def _legal(name: str) -> str:
    spelt = camel_case(name)
    return f"{spelt}_" if spelt in RESERVED.split() else spelt


def stub(*signatures: Signature) -> str:
    functions = [signature for signature in signatures if not signature.target.is_object]
    classes = {one.target.name: one for one in signatures if one.target.is_object}
    own_types = own_types_in(type_ for signature in signatures for type_ in signature.all_types)
    supplied = dict(signatures[0].supplied)
    blocks = [_definition(one) for one in own_types if one.title not in classes and f"{one.title}.java" not in supplied]
    raised = dict.fromkeys(name for signature in signatures for call in signature.calls for name in call.raises)
    own_exceptions = [exceptions(name)[0] for name in raised if not hasattr(builtins, name)]
    blocks += [_exception(name) for name in own_exceptions if f"{name}.java" not in supplied]
    for name, signature in classes.items():
        fields = [line for one in own_types if one.title == name for line in _fields(one)]
        blocks.append(_class_with_state(signature, fields, is_public=len(signatures) == 1))
    if functions:
        methods = stubs.members(list(map(_method, functions)), "    ")
        blocks.append([f"public class {functions[0].target.class_name} {{", *methods, "}"])
    return _with_imports(stubs.members(list(filter(None, blocks))), all(one.is_plain for one in signatures))


def _exception(name: str) -> list[str]:
    constructors = [f"    {name}() {{}}", f"    {name}(String message) {{ super(message); }}"]
    return [f"class {name} extends RuntimeException {{", *constructors, "}"]


def _with_imports(lines: list[str], is_plain: bool = False) -> str:
    imports = ["import java.math.BigInteger;"] if any("BigInteger" in line for line in lines) else []
    return "\n".join([*([] if is_plain else [*imports, "import java.util.*;", ""]), *lines, ""])


def _method(signature: Signature) -> list[str]:
    target = signature.target
    name = camel_case(target.method) if target.is_function else target.method
    heading = (
        f"public {_spelt(signature.returns, signature.is_plain)} {name}({_parameters(signature, signature.is_plain)})"
    )
    return _with_body(signature, heading, _result_of(signature.returns, signature.is_plain))


def _parameters(signature: Signature, with_arrays: bool = False) -> str:
    params = stubs.with_legal_names(signature, RESERVED).params
    return ", ".join(f"{_spelt(param.type, with_arrays)} {param.name}" for param in params)


def _result_of(returns: ValueType, with_arrays: bool = False) -> str:
    if returns is NOTHING:
        return ""
    return returns.placeholder(NOTATION) if with_arrays or isinstance(returns, Scalar) else "null"


def _with_body(signature: Signature, heading: str, result: str) -> list[str]:
    return [*stubs.comment(signature, exceptions), f"{heading} {{", *[f"    return {result};"] * bool(result), "}"]


# Records and nodes


def stand_ins(signature: Signature, code: str) -> dict[str, bytes]:
    """A file for each of the problem's types that the code names."""
    types = {
        one.name: one for one in (LIST_NODE, TREE_NODE, *signature.own_types) if re.search(rf"\b{one.name}\b", code)
    }
    definitions = {one.title: _definition(one) for one in own_types_in(types.values())}
    return {f"{title}.java": _with_imports(lines).encode() for title, lines in definitions.items() if lines}


def _field_types(type_: Own) -> dict[str, str]:
    types = type_.field_types if isinstance(type_, (Record, Nodes)) else {}
    return {_legal(name): _spelt(its) for name, its in types.items()}


def _fields(type_: Own) -> list[str]:
    return [f"{its} {name};" for name, its in _field_types(type_).items()]


def _definition(type_: Own) -> list[str]:
    """A node has LeetCode's three constructors. A constant that is of no enum is a String with its name."""
    if isinstance(type_, Named):
        listing = ", ".join(choice.partition(".")[2] for choice in type_.choices)
        return [f"enum {type_.title} {{ {listing} }}"] if type_.is_enum else []
    fields = _field_types(type_)
    contents = [name for name, its in fields.items() if its != type_.title]
    lines = _fields(type_)
    for names in ([], contents, list(fields)) if isinstance(type_, Nodes) else [contents]:
        body = "".join(f" this.{name} = {name};" for name in names)
        lines.append(f"{type_.title}({', '.join(f'{fields[name]} {name}' for name in names)}) {{{body} }}")
    return [f"class {type_.title} {{", *(f"    {line}" for line in lines), "}"]


# A class with state


def _names_of(member: Member) -> list[str]:
    title = member.title
    if title.startswith("__"):
        return _SPECIAL.get(title.strip("_"), title.strip("_")).split()
    name = _legal(title)
    capital = camel_case(title)[0].upper() + camel_case(title)[1:]
    if member.role.value == "read":
        return (
            [name, f"get{capital}", f"is{capital}"]
            if re.match("(is|has)_", title)
            else [f"get{capital}", f"is{capital}", name]
        )
    return [f"set{capital}", name] if member.role.value == "write" else [name, title]


def _declaration_of(member: Member) -> tuple[str, str]:
    """Its heading, and what an empty one returns."""
    signature = member.signature
    owner = signature.target.name
    name = _names_of(member)[0]
    parameters = _parameters(signature)
    returns, result = (owner, "null") if member.makes else (_spelt(signature.returns), _result_of(signature.returns))
    if member.role.value == "constructor":
        return f"{owner}({parameters})", ""
    if member.title in ("__eq__", "__ne__"):
        parameters = "Object other"
    elif name == "compareTo":
        returns, result = "int", "0"
    elif member.title in ("__iter__", "__reversed__"):
        returns = re.sub(r"^\w+", "Iterator", returns)
    return f"{'static ' * (member.role.value == 'static')}{returns} {name}({parameters})", result


def _class_with_state(signature: Signature, fields: Sequence[str], is_public: bool) -> list[str]:
    """One method may serve several of Python's, as `compareTo` does."""
    methods: dict[tuple[str, ...], list[str]] = {}
    for member in signature.members:
        heading, result = _declaration_of(member)
        key = (_names_of(member)[0], *(_spelt(type_) for type_ in member.signature.types))
        methods.setdefault(key, _with_body(member.signature, f"public {heading}", result))
    body = stubs.members([*filter(None, [fields]), *methods.values()], "    ")
    return [
        *stubs.comment(signature, exceptions),
        f"{'public ' * is_public}class {signature.target.name} {{",
        *body,
        "}",
    ]


def member_terms(member: Member) -> str:
    """As Story.java reads them."""
    signature = member.signature
    raises = " ".join(",".join(exceptions(name)) for name in signature.raises)
    effects = [raises, " ".join(map(str, signature.changed_places)), "yes" * signature.prints]
    types = [type_.driver_name for type_ in (signature.returns, *signature.types)]
    own = [member.title, member.role.value, "yes" * member.makes, _declaration_of(member)[0]]
    return "\t".join([*own, " ".join(_names_of(member)), *effects, *types])


def step(member: Member, story_step: Step, exception: str) -> str:
    signature = member.signature
    pairs = zip(signature.types, story_step[member.place_of_args], strict=True)
    arguments = ", ".join(type_.literal(value, _WITH_LISTS) for type_, value in pairs)
    owner = member.members[1].in_python(story_step[1]) if member.has_receiver else signature.target.name
    text = (
        f"new {owner}({arguments})"
        if member.role.value == "constructor"
        else f"{owner}.{_names_of(member)[0]}({arguments})"
    )
    text = f"var {member.members[-1].in_python(story_step[-1])} = {text};" if member.makes else f"{text};"
    return f"try {{ {text} }} catch ({exceptions(exception)[0]} expected) {{}}" if exception else text


def call(signature: Signature, args: Args) -> str:
    return stubs.call_with_new(signature, args, NOTATION if signature.is_plain else _WITH_LISTS)
