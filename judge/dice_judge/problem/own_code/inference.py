"""Names the types of a reference's values: by their annotations, or else by its examples. This runs in `host.py`."""

from __future__ import annotations

import ast
import inspect
import re
import typing
from collections import deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from types import MappingProxyType
from typing import Any

from ..types import BIG, INT, LONG
from .recording import CONSTRUCTOR, Lazy, Seen, Unusable, constructor_of, fields_of, is_own_class, parameters_of

NO_HINT = inspect.Parameter.empty
_BARE = r"(?i)\b(list|tuple|set|frozenset|dict|sequence|iterable|iterator|generator|mapping|deque)\b(?!\[)"
_OPEN = r"[~+-]\w+|\b(?:typing\.|collections\.abc\.)?(?:Any|object|Hashable)\b"  # Each of these allows any type.
_READING_METHODS = {*dir(tuple), *dir(frozenset), *dir(MappingProxyType)}
_CHANGING_METHODS = {*dir(list), *dir(dict), *dir(set), *dir(deque)} - _READING_METHODS


class Constant:
    """While tests run, each constant of the reference's that they name is of a subclass of this."""


def hints_of(owner: Any) -> dict[str, Any]:
    """If Python cannot make sense of one, those that are text stay text."""
    with suppress(Exception):
        return typing.get_type_hints(owner)
    return dict(getattr(owner, "__annotations__", {}))


def _within(hint: Any) -> Iterator[Any]:
    yield typing.get_origin(hint) or hint
    for part in typing.get_args(hint):
        yield from _within(part)


def is_open(hint: Any) -> bool:
    return isinstance(hint, typing.TypeVar) or any(hint is one for one in (Any, object, Hashable, typing.Hashable))


class Typer:
    def __init__(self, seen: Sequence[Seen], constants: Mapping[str, Any], tree: ast.Module) -> None:
        self.declared: dict[str, Any] = {}  # This is the key `types`.
        self._seen = seen
        self._constants = constants
        self._begun: set[type] = set()
        self._changed = set(_attributes_changed_in(tree))

    def name_of(
        self, hint: Any, values: Sequence[Any], own: type | None = None, bound: Mapping[str, str] | None = None
    ) -> str | None:
        """None if nothing shows it. `bound` has the types that a class's examples give to `T`, `Any` and the like."""
        if hint is NO_HINT:
            return self.inferred(values, own) if values else None
        if isinstance(hint, str):
            return self.inferred(values, own) if values else hint
        text = inspect.formatannotation(hint)
        for kind in _within(hint):
            if is_own_class(kind) or kind is own:
                text = re.sub(rf"[\w.]*\b{kind.__name__}\b(\[[~+-][^][]*\])?", kind.__name__, text)
            if is_own_class(kind) and kind is not own:
                self._declare(kind)
        text = re.sub(r"\b(typing\.)?Self\b", own.__name__, text) if own else text
        holes = re.findall(_OPEN, text)
        is_bound = bool(bound) and all(hole in (bound or ()) for hole in holes) and not re.search(_BARE, text)
        if values and (holes or re.search(_BARE, text)) and not (is_bound and not is_open(hint)):
            may_be_none = type(None) in typing.get_args(hint)
            others = [bound[holes[0]]] if bound and is_bound else []
            return " | ".join([self.inferred([*values, *[None] * may_be_none], own), *others])
        return re.sub(_OPEN, lambda hole: (bound or {}).get(hole[0], INT.name), text)

    def require_whole(self, result: str) -> None:
        """An attribute that is no field is not compared. It may be the answer, or only the reference's own note."""
        unchecked = {kind.__name__: kind for kind in self._begun}
        waiting = re.findall(r"\w+", result)
        while waiting:
            title = waiting.pop()
            if title not in unchecked:
                continue
            fields = self.declared[title]
            others = _attributes_of(unchecked.pop(title)) - set(fields)
            if name := min(others & self._changed, default=""):
                advice = f"Make it a parameter of the constructor if it counts, or else call it _{name}"
                raise Unusable(f"it gives a {title}, whose `{name}` is filled in later. {advice}")
            waiting += re.findall(r"\w+", " ".join(fields.values()))

    def inferred(self, values: Sequence[Any], own: type | None = None) -> str:
        """An empty list shows nothing of its elements, so any type will do for them."""
        if named := self._as_constants(values):
            return named
        by_kind: dict[type, list[Any]] = {}
        for value in values:
            by_kind.setdefault(_kind_of(value), []).append(value)
        if len({list, tuple, Lazy} & set(by_kind)) > 1:
            by_kind[Lazy] = [value for kind in (list, tuple, Lazy) for value in by_kind.pop(kind, ())]
        names = [self._of_kind(kind, its, own) for kind, its in by_kind.items()]
        return " | ".join(sorted(names, key=lambda name: name == "None")) or INT.name

    def _of_kind(self, kind: type, values: list[Any], own: type | None) -> str:
        if kind is int:
            return next((one.name for one in (INT, LONG) if one.all_legal(list(map(int, values)))), BIG.name)
        if kind in (bool, float, str):
            return kind.__name__
        if kind is type(None):
            return "None"
        if kind is dict:
            keys, items = ([one for value in values for one in part(value)] for part in (dict.keys, dict.values))
            return f"dict[{self._part(keys, own)}, {self._part(items, own)}]"
        if kind is tuple and len(set(map(len, values))) == 1 and values[0]:
            return f"tuple[{', '.join(self._part(column, own) for column in zip(*values, strict=True))}]"
        if kind in (list, Lazy, tuple, set, frozenset):
            item = self._part([item for value in values for item in value], own)
            return {Lazy: f"Sequence[{item}]", tuple: f"tuple[{item}, ...]"}.get(kind, f"{kind.__name__}[{item}]")
        if not is_own_class(kind):
            raise Unusable(f"a {kind.__name__}, which is none of the judge's types")
        if kind is not own:
            self._declare(kind)
        return kind.__name__

    def _part(self, values: Sequence[Any], own: type | None) -> str:
        name = self.inferred(values, own)
        return f"{INT.name} | None" if name == "None" else name

    def _as_constants(self, values: Sequence[Any]) -> str:
        """A test that names a constant leaves its value to the student."""
        if not any(isinstance(value, Constant) or inspect.isfunction(value) for value in values):
            return ""
        names = [self.constant_for(value) for value in values]
        if not all(names):
            return ""
        listed = [name for name in self._constants if name in names]
        title = next((title for title, its in self.declared.items() if its == listed), "")
        title = title or f"Constant{sum(title.startswith('Constant') for title in self.declared) + 1}"
        self.declared[title] = listed
        return title

    def constant_for(self, value: Any) -> str:
        same = [name for name, constant in self._constants.items() if constant is value]
        equal = [name for name, constant in self._constants.items() if constant == value]
        return next(iter(same + equal), "")

    def _declare(self, kind: type) -> None:
        title = kind.__name__
        if issubclass(kind, Enum):
            self.declared[title] = [f"{title}.{member.name}" for member in kind]
        elif kind not in self._begun:
            self._begun.add(kind)
            try:
                self.declared[title] = self._fields(kind)
            except Unusable:
                self._begun.remove(kind)
                raise

    def _fields(self, kind: type) -> dict[str, str]:
        title = kind.__name__
        copies = [copy for copy in self._seen if copy._kind is kind]
        params = {param.name: param for param in parameters_of(constructor_of(kind), has_receiver=True)}
        names = [name for name in vars(copies[0]) if name != "_kind"] if copies else _fields_of_a_new_one(kind)
        hints = hints_of(kind) | hints_of(constructor_of(kind))
        fields = {}
        for index, name in enumerate(names):
            in_its_place = [one for one in list(params.values())[index : index + 1] if one.name not in names]
            param = params.get(name) or next(iter(in_its_place), None)
            hint = hints.get(name, hints.get(param.name, NO_HINT) if param else NO_HINT)
            default = param.default if param else None
            values = [getattr(copy, name) for copy in copies if hasattr(copy, name)]
            if hint is NO_HINT and index and default in ([], {}, ()) and not any(values):
                continue  # No example uses it.
            if hint is NO_HINT and index and default is None and all(value is None for value in values):
                fields[name] = f"{title} | None"
            else:
                shown = values or ([] if hint is not NO_HINT or default in (None, NO_HINT) else [default])
                fields[name] = self.name_of(hint, shown) or INT.name
        if len(fields) < sum(param.default is NO_HINT for param in params.values()) or not fields:
            raise Unusable(f"a {title}, whose public attributes do not show all that its constructor takes")
        return fields


def _kind_of(value: Any) -> type:
    if isinstance(value, Seen):
        return value._kind
    return type(value).__bases__[-1] if isinstance(value, Constant) else type(value)


def _fields_of_a_new_one(kind: type) -> list[str]:
    params = parameters_of(constructor_of(kind), has_receiver=True)
    try:
        return fields_of(kind(**{param.name: 1 for param in params if param.default is NO_HINT}))
    except Exception:
        return [param.name for param in params]


def _attributes_of(kind: type) -> set[str]:
    """The public names that its body or its constructor uses."""
    constructors = [constructor_of(base) for base in kind.__mro__]
    in_constructors = [name for function in constructors if function for name in function.__code__.co_names]
    in_body = [name for name, value in vars(kind).items() if not isinstance(value, property)]
    return {name for name in (*in_constructors, *in_body, *hints_of(kind)) if name[0] != "_"}


def _attributes_changed_in(node: ast.AST) -> Iterator[str]:
    """Those that are assigned, or changed in place, outside a constructor."""
    if isinstance(node, ast.FunctionDef) and node.name in (CONSTRUCTOR, "__post_init__"):
        return
    if isinstance(node, (ast.Attribute, ast.Subscript)):
        is_assigned = isinstance(node.ctx, ast.Store)
        if is_assigned and isinstance(node, ast.Attribute):
            yield node.attr
        elif is_assigned or getattr(node, "attr", "") in _CHANGING_METHODS:
            yield from (part.attr for part in ast.walk(node.value) if isinstance(part, ast.Attribute))
    for child in ast.iter_child_nodes(node):
        yield from _attributes_changed_in(child)
