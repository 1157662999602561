"""The functions and classes of a reference, and which of them are exercises. This runs in `host.py`."""

from __future__ import annotations

import ast
import builtins
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import is_dataclass
from enum import Enum
from functools import cached_property
from inspect import Parameter
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from .engine import FORMS, SOLUTION
from .inference import NO_HINT, Typer, hints_of, is_open
from .plain_data import plain
from .recording import CONSTRUCTOR, Event, Name, Recorder, Unusable, constructor_of, parameters_of

if TYPE_CHECKING:
    from .course_tests import Freedom

_OF_ANY_RECORD = (CONSTRUCTOR, "__eq__", "__repr__", "__str__")
_COMPARISONS = ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__")
_OTHERS = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
_Described = dict[str, Any]


class _Callable(NamedTuple):
    """A function or a member, as the file defines it."""

    name: Name
    role: str
    function: Any  # This is None for an attribute, and for the constructor of a class that has none.
    node: ast.FunctionDef | None = None
    hint: Any = NO_HINT  # An attribute may have this.

    @property
    def params(self) -> list[Parameter]:
        if self.role == "write" and not self.function:
            return [Parameter("value", Parameter.POSITIONAL_ONLY)]
        return parameters_of(self.function, has_receiver=self.role not in ("", "static"))


class Definitions:
    def __init__(self, module: ModuleType, text: str) -> None:
        self.tree = ast.parse(text)
        self._module = module
        scope = vars(module)
        self._nodes = {node.name: node for node in self.tree.body if isinstance(node, ast.FunctionDef)}
        self._classes = {
            node.name: node
            for node in self.tree.body
            if isinstance(node, ast.ClassDef) and isinstance(scope.get(node.name), type)
        }
        self.names = [*self._nodes, *self._classes]
        self.functions = {
            name: _Callable(("", name), "", self._undecorated(node), node)
            for name, node in self._nodes.items()
            if _is_public(name) and callable(scope.get(name))
        }
        if SOLUTION in self._classes:
            self.functions |= {
                name: _Callable(("", name), "", getattr(scope[SOLUTION](), name), node)
                for name, node in self._methods_of(scope[SOLUTION]).items()
                if _is_public(name)
            }
        self._kinds: dict[str, type] = {
            name: scope[name]
            for name in self._classes
            if name != SOLUTION and _is_public(name) and not issubclass(scope[name], (BaseException, Enum))
        }
        self._members = {name: self._members_of(kind) for name, kind in self._kinds.items()}

    def _undecorated(self, node: ast.FunctionDef) -> Any:
        """A decorator may hide the annotations, the defaults and the docstring."""
        bare = copy(node)
        bare.decorator_list = []
        scope = dict(vars(self._module))
        futures = [one for one in self.tree.body if isinstance(one, ast.ImportFrom) and one.module == "__future__"]
        exec(compile(ast.Module([*futures, bare], []), str(self._module.__file__), "exec", dont_inherit=True), scope)
        return scope[node.name]

    def _methods_of(self, kind: type) -> dict[str, ast.FunctionDef]:
        """By their keys. Those of its bases in this file count too."""
        owners = [self._classes[base.__name__] for base in reversed(kind.__mro__) if base.__name__ in self._classes]
        nodes = [node for owner in owners for node in owner.body if isinstance(node, ast.FunctionDef)]
        return {
            node.name + "=" * ("setter" in _decorators_of(node)): node
            for node in nodes
            if "deleter" not in _decorators_of(node)
        }

    def _members_of(self, kind: type) -> dict[str, _Callable]:
        """All that a story could call. It is asked before the class is watched."""
        owner = kind.__name__
        nodes = self._methods_of(kind)
        members = {CONSTRUCTOR: ("constructor", constructor_of(kind))}
        for name in dict.fromkeys([*(key.rstrip("=") for key in nodes), *dir(kind)]):
            found = inspect.getattr_static(kind, name, None)
            if name[0] == "_" and name not in (*FORMS, "__call__"):
                continue
            if isinstance(found, (staticmethod, classmethod)):
                members[name] = "static", getattr(kind, name)
            elif isinstance(found, (property, cached_property)):
                members[name] = "read", getattr(found, "fget", None) or getattr(found, "func", None)
                members |= {f"{name}=": ("write", setter)} if (setter := getattr(found, "fset", None)) else {}
            elif inspect.isfunction(inspect.unwrap(found)):
                members[name] = "method", found
        return {key: _Callable((owner, key), role, its, nodes.get(key)) for key, (role, its) in members.items()}

    def recorder(self) -> Recorder:
        recorder = Recorder(self._module)
        for name, function in self.functions.items():
            if inspect.ismethod(function.function) or name not in self._nodes:
                recorder.watch_solution(getattr(self._module, SOLUTION), name)
            else:
                recorder.watch_function(name, function.function)
        for kind in reversed(self._kinds.values()):
            recorder.watch_class(kind)
        return recorder

    def docstrings(self) -> Iterator[tuple[str, str]]:
        """Each after its owner's name."""
        nodes: dict[str, Any] = {"the file": self.tree, **{name: one.node for name, one in self.functions.items()}}
        for name in self._kinds:
            own = [node for node in self._classes[name].body if isinstance(node, ast.FunctionDef)]
            nodes |= {name: self._classes[name], **{f"{name}.{node.name}:{node.lineno}": node for node in own}}
        for name, node in nodes.items():
            yield name.partition(":")[0], ast.get_docstring(node) or ""

    def described(
        self,
        events: Sequence[Event],
        typer: Typer,
        freedom_of: Callable[[Name], Freedom] | None,
        failed: Mapping[Name, str],
    ) -> tuple[list[_Described], dict[str, str]]:
        """The exercises in the order of the file, and why each other function or class is none.

        With tests, which give `freedom_of`, only what an example calls is asked of students.
        """
        describer = _Describer(self, events, typer, freedom_of)
        called = {event.name for event in events} | set(failed)
        exercises = []
        others = {}
        for name, function in self.functions.items():
            if freedom_of and function.name not in called:
                others[name] = "no test calls it"
            else:
                exercises.append(describer.of(function, None, {}))
        classes = [self._class(name, describer, called, has_tests=bool(freedom_of)) for name in self._kinds]
        for one in classes:
            keys = [member["key"] for member in one["members"] if member["role"] in ("method", "static")]
            uses = [member for member in one["members"] if member["key"] != CONSTRUCTOR]
            has_logic = any(member["has_code"] and member["key"] not in _OF_ANY_RECORD for member in uses)
            if one["name"] in typer.declared and not (has_logic or set(keys) - set(_OF_ANY_RECORD)):
                others[one["name"]] = "it is only data for the other exercises"
            elif uses or any(event.exception for event in events if event.name == (one["name"], CONSTRUCTOR)):
                exercises.append(one)
            else:
                others[one["name"]] = "no test calls it" if freedom_of else "it has no public method"
        for one in exercises:
            own = [test for (owner, key), test in failed.items() if (owner or key) == one["name"]]
            one["failed_test"] = next(iter(own), "")
        return sorted(exercises, key=lambda one: one["line"]), others

    def _class(self, name: str, describer: _Describer, called: set[Name], has_tests: bool) -> _Described:
        kind = self._kinds[name]
        doc = ast.get_docstring(self._classes[name]) or ""
        hints = hints_of(kind)
        members = {}
        for key, member in self._members[name].items():
            is_told_of = key != "__repr__" or "repr" in doc or bool(member.node and ast.get_docstring(member.node))
            is_offered = (member.node and is_told_of) or (key == "__eq__" and is_dataclass(kind))
            if key == CONSTRUCTOR or member.name in called or (is_offered and not has_tests):
                members[key] = member
        used = sorted(key for owner, key in called if owner == name)
        fields = [] if has_tests or not (is_dataclass(kind) or hasattr(kind, "_fields")) else list(hints)
        for key in (key for key in (*fields, *used) if key not in members and key[0] != "_"):
            role = "write" if key.endswith("=") else "read"
            members[key] = _Callable((name, key), role, None, None, hints.get(key.rstrip("="), NO_HINT))
        bound = describer.bound_in(list(members.values()))
        return {
            "name": name,
            "line": self._classes[name].lineno,
            "doc": doc,
            "members": [describer.of(member, kind, bound) for member in members.values()],
        }

    def raised_by(self, member: _Callable) -> list[str]:
        """The exceptions in its `raise` statements, and in those of the functions and methods that it leads to."""
        owner = self._kinds.get(member.name[0])
        nodes = self._nodes | (self._methods_of(owner) if owner else {})
        reached = [member.node] if member.node else []
        for node in reached:
            for part in ast.walk(node):
                is_set = isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store)
                other = nodes.get(getattr(part, "id", None) or getattr(part, "attr", "") + "=" * is_set)
                reached += [other] if other and other not in reached else []
        parts = [part for node in reached for part in ast.walk(node)]
        raised = [part.exc for part in parts if isinstance(part, ast.Raise) and part.exc]
        names = [ast.unparse(getattr(exception, "func", exception)) for exception in raised]
        return [name for name in names if isinstance(getattr(self._module, name, getattr(builtins, name, None)), type)]


def _is_public(name: str) -> bool:
    return name != "main" and not name.startswith(("_", "test_"))


def _decorators_of(node: ast.FunctionDef) -> list[str]:
    return [getattr(decorator, "attr", "") for decorator in node.decorator_list]


class _Describer:
    def __init__(
        self,
        definitions: Definitions,
        events: Sequence[Event],
        typer: Typer,
        freedom_of: Callable[[Name], Freedom] | None,
    ) -> None:
        self._definitions = definitions
        self._typer = typer
        self._freedom_of = freedom_of
        self._events: dict[Name, list[Event]] = {}
        for event in events:
            self._events.setdefault(event.name, []).append(event)

    def _values(self, member: _Callable, index: int) -> list[Any]:
        """Those that the examples pass for one parameter."""
        events = [event for event in self._events.get(member.name, ()) if not event.fault]
        return [value for event in events for value in list(event.args.values())[index : index + 1]]

    def bound_in(self, members: Sequence[_Callable]) -> dict[str, str]:
        """What a class's examples pass for each annotation that allows any type."""
        values: dict[str, list[Any]] = {}
        for member in members:
            hints = hints_of(member.function)
            for index, param in enumerate(member.params):
                if is_open(hint := hints.get(param.name)) and member.name[1] not in _COMPARISONS:
                    values.setdefault(inspect.formatannotation(hint), []).extend(self._values(member, index))
        with suppress(Unusable):
            return {hint: self._typer.inferred(its) for hint, its in values.items() if its}
        return {}

    def of(self, member: _Callable, own: type | None, bound: Mapping[str, str]) -> _Described:
        node = member.node
        events = self._events.get(member.name, [])
        freedom = self._freedom_of(member.name) if self._freedom_of else None
        described = {
            "name": member.name[1].rstrip("="),
            "key": member.name[1],
            "role": member.role,
            "line": node.lineno if node else 1,
            "has_code": node is not None,
            "doc": (ast.get_docstring(node) or "") if node else "",
            "raises": self._definitions.raised_by(member),
            "shown_exceptions": [event.exception.__name__ for event in events if event.exception],
            "is_captured": any(event.is_captured for event in events),
            "has_examples": bool(events),
            "freedom": freedom._asdict() if freedom else {},
            "fault": "",
        }
        try:
            if events and all(event.fault for event in events):
                raise Unusable(f"no example can be a case, since {events[0].fault}")
            described["params"] = self._params(member, events, own, bound)
            described["returns"] = self._returns(member, events, own, bound, bool(freedom and freedom.any_result))
        except Unusable as error:
            is_sentence = str(error).startswith(("no ", "it "))
            described["fault"] = str(error) if is_sentence else f"it takes or gives {error}"
        return described

    def _params(
        self, member: _Callable, events: Sequence[Event], own: type | None, bound: Mapping[str, str]
    ) -> list[_Described]:
        """The last ones are the reference's own, if neither an example nor an annotation speaks of them."""
        params = member.params
        hints = hints_of(member.function)
        passed = {name for event in events for name in event.passed}
        while (
            params
            and params[-1].name not in passed
            and (params[-1].default is not NO_HINT or params[-1].kind in _OTHERS)
        ):
            if params[-1].name in hints and not self._freedom_of:
                break
            params.pop()
        described = []
        by_name = False
        for index, param in enumerate(params):
            if param.kind in _OTHERS:
                raise Unusable(f"it must take {param.name} as one plain parameter, by its position")
            hint = hints.get(param.name, member.hint)
            is_operand = member.name[1] in _COMPARISONS and (hint is NO_HINT or is_open(hint))
            type_ = self._typer.name_of(own if is_operand else hint, self._values(member, index), own, bound)
            has_default = param.default is not NO_HINT
            if has_default and param.default is None and type_ and hint is NO_HINT and "None" not in type_:
                type_ += " | None"
            passing = [event for event in events if param.name in event.passed]
            is_always_named = bool(self._freedom_of and passing) and all(param.name in one.keywords for one in passing)
            by_name |= is_always_named or param.kind is Parameter.KEYWORD_ONLY
            default = self._default(param.default, type_) if has_default else []
            described.append({"name": param.name, "type": type_, "by_name": by_name, "default": default})
        return described

    def _default(self, value: Any, type_: str | None) -> list[Any]:
        """As data, in a list. That is empty if it has no such form."""
        if isinstance(value, Enum):
            return [f"{type(value).__name__}.{value.name}"]
        if isinstance(self._typer.declared.get(type_ or ""), list):
            return [self._typer.constant_for(value)]
        with suppress(TypeError):
            return [plain(value)]
        return []

    def _returns(
        self, member: _Callable, events: Sequence[Event], own: type | None, bound: Mapping[str, str], is_ignored: bool
    ) -> str | None:
        if member.role in ("constructor", "write") or is_ignored:
            return "None"
        hint = hints_of(member.function).get("return", member.hint)
        results = [event.result for event in events if not (event.fault or event.exception)]
        usual = {"__len__": int, "__str__": str, "__repr__": str, "__bool__": bool, "__contains__": bool}
        hint = (usual | dict.fromkeys(_COMPARISONS, bool)).get(member.name[1], hint)
        if member.name[1] == "__iter__" and inspect.formatannotation(hint).endswith((member.name[0], "Self")):
            hint = NO_HINT
        if hint is NO_HINT and not results and member.node and not _gives_a_value(member.node):
            return "None"
        makes = (
            hint is own or inspect.formatannotation(hint).endswith("Self") or any(type(one) is own for one in results)
        )
        name = self._typer.name_of(hint, results, own if makes else None, bound)
        if not makes:
            self._typer.require_whole(name or "")
        return name


def _gives_a_value(node: ast.FunctionDef) -> bool:
    kinds = (ast.Return, ast.Yield, ast.YieldFrom)
    return any(isinstance(part, kinds) and part.value for part in ast.walk(node))
