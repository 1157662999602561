"""The Python that the judge writes: the stub, and a call of a story."""

from __future__ import annotations

import builtins
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ....decoding import file_text
from ....problem.signatures.signature import Signature
from ....problem.types import Dict, Named, Notation, Record, Set, own_types_in
from ....problem.types.own import Own

if TYPE_CHECKING:
    from ....problem.signatures.objects import Member, Step

NOTATION = Notation(placeholders={"double": "0.0", "char": '" "', "boolean": "False"}, array_value="[{items}]")
_IMPORTS = {
    r"(?m)^@dataclass": "from dataclasses import dataclass",
    r"(?m)^class \w+\(Enum\)": "from enum import Enum, auto",
    r"-> Iterator\[": "from collections.abc import Iterator",
}


def step(member: Member, call: Step, exception: str) -> str:
    text = member.in_python(call)
    return f"try: {text}\nexcept {exception}: pass" if exception else text


def stub(*signatures: Signature) -> str:
    classes = {one.target.name for one in signatures if one.target.is_object}
    calls = [call for signature in signatures for call in signature.calls]
    own_types = own_types_in(type_ for signature in signatures for type_ in signature.all_types)
    definitions = {name: f"class {name}(Exception):\n    pass\n" for one in calls for name in one.raises}
    definitions = {name: text for name, text in definitions.items() if not hasattr(builtins, name)}
    for type_ in own_types:
        definitions |= {} if type_.title in classes else _definitions(type_, signatures)
    supplied = {name: module for name in definitions if (module := _supplier_of(name, signatures[0]))}
    parts = [text for name, text in definitions.items() if name not in supplied]
    parts += [_offered(signature, own_types) for signature in signatures]
    body = re.sub(r'(?m)^(\w+ = "\w+"\n)\n\n(?=\w+ = )', r"\1", "\n\n".join(parts))

    imports = ["from __future__ import annotations\n"] if classes or own_types else []
    imports += sorted(line for pattern, line in _IMPORTS.items() if re.search(pattern, body))
    imports += [f"from {module} import {name}" for name, module in supplied.items()]
    return "\n".join(imports).rstrip() + "\n\n\n" + body if imports else body


def _supplier_of(name: str, signature: Signature) -> str:
    """The supplied module that defines it, if one does."""
    for file, data in signature.supplied:
        if file.endswith(".py") and re.search(rf"(?m)^(class {name}\b|{name} *[:=])", file_text(data)):
            return file.removesuffix(".py").replace("/", ".")
    return ""


def _definitions(type_: Own, signatures: Sequence[Signature]) -> dict[str, str]:
    """Each under the name that it defines."""
    title = type_.title
    if isinstance(type_, Named):
        if not type_.is_enum:
            return {name: f'{name} = "{name}"\n' for name in type_.choices}
        lines = [f"{choice.partition('.')[2]} = auto()" for choice in type_.choices]
        return {title: _block(f"class {title}(Enum):", lines)}
    if isinstance(type_, Record):
        within = [one for signature in signatures for whole in signature.all_types for one in whole.family()]
        keys = [key for one in within if isinstance(one, (Set, Dict)) for key in own_types_in(one.parts[:1])]
        frozen = "(frozen=True)" if any(key.title == title for key in keys) else ""
        lines = [f"{name}: {part.python_name}" for name, part in type_.field_types.items()]
        return {title: _block(f"@dataclass{frozen}\nclass {title}:", lines)}
    params = [f"{name}: {its.python_name} = {its.in_python(its.simplest)}" for name, its in type_.field_types.items()]
    constructor = _block(
        f"def __init__(self, {', '.join(params)}):", [f"self.{name} = {name}" for name in type_.fields]
    )
    return {title: _block(f"class {title}:", [constructor])}


def _block(heading: str, lines: Sequence[str]) -> str:
    return heading + "\n" + textwrap.indent("\n".join(lines).rstrip("\n"), "    ") + "\n"


def _offered(signature: Signature, own_types: Sequence[Own]) -> str:
    target = signature.target
    if target.is_function:
        return _function(signature)
    if not target.is_object:
        return _block(f"class {target.class_name}:", [_function(signature, "self")])
    about = [_docstring(signature.about) + "\n"] if signature.about else []
    fields = [
        field for one in own_types if one.title == target.name and not isinstance(one, Named) for field in one.fields
    ]
    return _block(f"class {target.name}:", [*about, *_members(signature.members, fields)])


def _members(members: Sequence[Member], fields: Sequence[str]) -> Iterator[str]:
    """A property with no docstring is shown as an attribute. A class that is a record too has `fields`."""
    from ....problem.signatures.objects import Role

    attributes = [member for member in members if member.role in (Role.READ, Role.WRITE)]
    documented = {member.title for member in attributes if member.signature.about and member.role is Role.READ}
    types = {one.title: one.signature.all_types[0].python_name for one in attributes if one.title not in documented}
    yield from ["\n".join(f"{title}: {name}" for title, name in types.items()) + "\n"] if types else []
    for member in sorted(members, key=lambda member: member.role is Role.WRITE):
        if member.title not in types:
            stored = [name for name in member.signature.names if name in fields and member.role is Role.CONSTRUCTOR]
            statements = [f"self.{name} = {name}" for name in stored]
            is_iterator = member.title in ("__iter__", "__reversed__")
            yield _block(member.heading, _body(member.signature, ["return iter([])"] if is_iterator else statements))


def _function(signature: Signature, *first_params: str) -> str:
    name = signature.target.method
    plain = [f"{param.name} = {param.default}" if param.default else param.name for param in signature.params]
    bare_heading = f"def {name}({', '.join([*first_params, *plain])}):"
    return _block(signature.heading(name, *first_params) if signature.is_pythons else bare_heading, _body(signature))


def _body(signature: Signature, statements: Sequence[str] = ()) -> list[str]:
    returns = signature.returns
    about = [_docstring(signature.about)] if signature.about else []
    return [*about, *(statements or [f"return {returns.placeholder(NOTATION)}" if returns.is_plain else "pass"])]


def _docstring(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    escaped = f"\n{escaped}" if text.startswith(">>>") else escaped
    return f'"""{escaped}\n"""' if "\n" in text or text.endswith('"') else f'"""{escaped}"""'
