"""The variables of some Python code, and what each is used for. Those of two programs are matched by their uses."""

from __future__ import annotations

import ast
import builtins
import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from .script import FUNCTIONS, Statement, callee_of, expressions_in

_MOST_ALIKE = 6
_SELF = "self"
_PARAMETER = "parameter"


class Variables:
    """An attribute of `self` counts as a variable, which all the methods share."""

    def __init__(self, tree: ast.Module, statements: Iterable[Statement]) -> None:
        self._uses: dict[Any, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._bound_at: dict[Any, dict[str, int]] = defaultdict(dict)  # Each name has the line that first sets it.
        self._tree = tree
        self.functions = [node.name for node in ast.walk(tree) if isinstance(node, (*FUNCTIONS, ast.ClassDef))]
        imports = [node for node in ast.walk(tree) if isinstance(node, ast.alias)]
        self._imported = {node.asname or node.name.partition(".")[0] for node in imports}
        for statement in statements:
            self._add(statement)

    def _add(self, statement: Statement) -> None:
        node = statement.node
        if isinstance(node, FUNCTIONS):
            function = statement.function if isinstance(statement.function, FUNCTIONS) else node
            names = [arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg) and arg.arg != _SELF]
            for index, name in enumerate(names):
                self._bound_at[function].setdefault(name, node.lineno)
                self._uses[function][name].add(f"{_PARAMETER} {index}")
        for part, parent in expressions_in(node):
            if name := self.name_of(part):
                scope = _SELF if name.startswith(f"{_SELF}.") else statement.function
                self._uses[scope][name].update(_uses_of(part, parent, statement))
                if isinstance(part.ctx, ast.Store):
                    self._bound_at[scope].setdefault(name, 0 if scope == _SELF else node.lineno)
            elif isinstance(part, ast.Lambda):
                for arg in part.args.args:
                    self._bound_at[statement.function].setdefault(arg.arg, node.lineno)

    @staticmethod
    def name_of(node: Any) -> str:
        """It is empty unless the node could be a variable."""
        match node:
            case ast.Name(id=name) if name != _SELF:
                return name
            case ast.Attribute(value=ast.Name(id="self"), attr=name):
                return f"{_SELF}.{name}"
        return ""

    def of(self, function: Any) -> dict[str, int]:
        """Those that it can use, each with the line that first sets it."""
        is_method = isinstance(function, FUNCTIONS) and [arg.arg for arg in function.args.args[:1]] == [_SELF]
        return {
            **self._bound_at[self._tree],
            **(self._bound_at[_SELF] if is_method else {}),
            **self._bound_at[function],
        }

    def known_at(self, statement: Statement) -> list[str]:
        """Those that are set before its end."""
        own = self._bound_at[statement.function]
        return [name for name in self.of(statement.function) if own.get(name, 0) <= statement.node.end_lineno]

    def most_like(self, name: str, statement: Statement) -> list[str]:
        """The few others known there that it could be taken for."""
        uses = self.uses(statement.function, name)
        others = [other for other in self.known_at(statement) if other != name]
        return heapq.nlargest(
            _MOST_ALIKE, others, key=lambda other: likeness(uses, self.uses(statement.function, other))
        )

    def unset_in(self, function: Any) -> list[str]:
        """The names that it reads, and that nothing defines."""
        defined = {
            *self.of(function),
            *self.functions,
            *(f"{_SELF}.{name}" for name in self.functions),
            *self._imported,
        }
        names = [*self._uses[function], *self._uses[_SELF]]
        return [name for name in names if name not in defined and not hasattr(builtins, name)]

    def uses(self, function: Any, name: str) -> set[str]:
        return self._uses[_SELF if name.startswith(f"{_SELF}.") else function].get(name, set())


def likeness(one: set[str], other: set[str]) -> float:
    """From 0 to 2, for the uses of two variables. The place of a parameter says as much as all its other uses."""
    shared = one & other
    return len(shared) / max(1, len(one | other)) + any(use.startswith(_PARAMETER) for use in shared)


def _uses_of(node: Any, parent: Any, statement: Statement) -> Iterator[str]:
    """In words that do not depend on any variable's name."""
    field = next(
        name for name, value in ast.iter_fields(parent) if node is value or (type(value) is list and node in value)
    )
    yield f"{type(parent).__name__}.{field}"
    yield f"{type(statement.node).__name__} {type(node.ctx).__name__}"
    match parent:
        case ast.Attribute(attr=name) | ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            yield f"{field} of {name}"
        case ast.AugAssign(op=operator) | ast.BinOp(op=operator):
            yield f"{field} of {type(operator).__name__}"
    if isinstance(node.ctx, ast.Store):
        yield f"set in {statement.depth} loops"
        value = getattr(parent, "value", None) or getattr(parent, "iter", None)
        yield f"set to {type(value).__name__} {callee_of(value)}"
        if isinstance(value, ast.Constant):
            yield f"set to {value.value!r}"
