"""Notes each call that doctests or tests make to a reference, with copies of its values. This runs in `host.py`."""

from __future__ import annotations

import builtins
import inspect
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from functools import wraps
from itertools import chain, islice
from types import FunctionType, ModuleType
from typing import Any

from .engine import FORMS

CONSTRUCTOR = "__init__"
_MOST_ITEMS = 100_000
_MOST_EVENTS = 1000  # Later calls in one test are not noted.
_ATOMS = (int, float, str, type(None), Enum, FunctionType)
_LIKE_LISTS = ("range", "deque", "dict_keys", "dict_values", "dict_items")
Name = tuple[str, str]  # This is a class's name and a member's key. A function has no class.


class Unusable(Exception):
    """The message says why a value, or the type of one, cannot be in a case."""


class Lazy(list[Any]):
    """The items of an iterator, or of a sequence that is neither a list nor a tuple."""


class Seen:
    """A copy of a record or a node, with the same attributes."""

    def __init__(self, kind: type, values: Mapping[str, Any]) -> None:
        vars(self).update(values)
        self._kind = kind


@dataclass
class Event:
    """One call from outside the reference."""

    name: Name
    test: str
    receiver: Any = None  # This is the object itself, and so is each value of its class.
    args: dict[str, Any] = field(default_factory=dict)
    passed: set[str] = field(default_factory=set)  # The other arguments are the defaults.
    keywords: set[str] = field(default_factory=set)
    result: Any = None
    exception: type | None = None
    is_captured: bool = False  # The test can see what the call prints.
    fault: str = ""  # This says why it can be no example.
    live_args: tuple[Any, ...] = ()
    looked_at: set[int] = field(default_factory=set)  # A later line shows the arguments with these indexes.


def is_own_class(kind: object) -> bool:
    return isinstance(kind, type) and kind.__module__.partition(".")[0] not in sys.stdlib_module_names


def constructor_of(kind: type) -> Any:
    """A NamedTuple has only `__new__`. It is None for a class with neither."""
    candidates = (inspect.unwrap(getattr(kind, name)) for name in (CONSTRUCTOR, "__new__"))
    return next((function for function in candidates if isinstance(function, FunctionType)), None)


def parameters_of(function: Any, has_receiver: bool = False) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())[has_receiver:] if function else []


def fields_of(value: Any) -> list[str]:
    """Those that make a record what it is: the constructor's parameters, and any links to others of its kind."""
    kind = type(value)
    if is_dataclass(kind):
        return [one.name for one in fields(kind) if one.init]
    params = [param.name for param in parameters_of(constructor_of(kind), has_receiver=True)]
    public = [name for name in getattr(value, "__dict__", getattr(kind, "__slots__", ())) if name[0] != "_"]
    if not all(hasattr(value, name) for name in params):
        return public
    return params + [name for name in public if name not in params and isinstance(getattr(value, name), kind | None)]


class Copier:
    """Copies the values of one call."""

    def __init__(self, own: type | None, seen: list[Seen], may_share: bool) -> None:
        self._own = own
        self._seen = seen
        self._may_share = may_share
        self._is_open: dict[int, bool] = {}  # Each record has whether it is still being copied.

    def copy(self, value: Any) -> Any:
        if isinstance(value, _ATOMS) or type(value) is self._own:
            return value
        if hasattr(value, "_fields") or (is_own_class(type(value)) and not isinstance(value, (list, dict, set))):
            return self._record(value)
        if isinstance(value, dict):
            return {self.copy(key): self.copy(item) for key, item in value.items()}
        for kind in (Lazy, list, tuple, set, frozenset):
            if isinstance(value, kind):
                return kind(map(self.copy, value))
        if type(value).__name__ in _LIKE_LISTS and len(value) <= _MOST_ITEMS:
            return Lazy(map(self.copy, value))
        raise Unusable(f"a value of type {type(value).__name__}, which is none of the judge's types")

    def _record(self, value: Any) -> Seen:
        name = type(value).__name__
        if self._is_open.get(id(value)):
            raise Unusable(f"a {name} that leads back to itself")
        if id(value) in self._is_open and not (self._may_share or isinstance(value, tuple)):
            raise Unusable(f"one and the same {name} in two places")
        self._is_open[id(value)] = True
        copy = Seen(type(value), {one: self.copy(getattr(value, one)) for one in fields_of(value)})
        self._is_open[id(value)] = False
        self._seen.append(copy)
        return copy


class Recorder:
    """It changes the module's functions and classes in place."""

    def __init__(self, module: ModuleType) -> None:
        self.module = module
        self.events: list[Event] = []
        self.seen: list[Seen] = []
        self.is_on = True
        # For a second run of the tests, this changes what one function or member returns or raises.
        self.twist: tuple[Name, Callable[[Any], Any]] | None = None
        self._test = ""
        self._count = 0
        self._depth = 0
        self._thread = threading.get_ident()
        self._output = sys.stdout, builtins.print

    def start_test(self, name: str) -> None:
        self._test = name
        self._count = self._depth = 0

    def watch_function(self, name: str, undecorated: Any) -> None:
        setattr(self.module, name, self._watched(getattr(self.module, name), name, parameters_of(undecorated)))

    def watch_solution(self, kind: type, name: str) -> None:
        """A method of LeetCode's class counts as a function."""
        bound = getattr(kind(), name)
        setattr(kind, name, staticmethod(self._watched(bound, name, parameters_of(bound))))

    def watch_class(self, kind: type) -> None:
        """Give it a subclass before its base."""
        members = {name: inspect.getattr_static(kind, name) for name in dir(kind)}
        for name, found in members.items():
            if name[0] == "_" and name not in (*FORMS, "__call__"):
                continue
            if isinstance(found, FunctionType):
                setattr(kind, name, self._watched(found, name, parameters_of(found, True), kind, has_receiver=True))
            elif isinstance(found, (staticmethod, classmethod)) and isinstance(found.__func__, FunctionType):
                is_bound = isinstance(found, classmethod)
                params = parameters_of(found.__func__, is_bound)
                setattr(kind, name, type(found)(self._watched(found.__func__, name, params, kind, is_bound)))
        constructor = constructor_of(kind)
        params = parameters_of(constructor, has_receiver=True)
        if constructor is not None and constructor is kind.__new__:
            kind.__new__ = staticmethod(self._watched(constructor, CONSTRUCTOR, params, kind, True))  # type: ignore[method-assign]
        else:
            kind.__init__ = self._watched(kind.__init__, CONSTRUCTOR, params, kind, True)  # type: ignore[misc]
        self._watch_attributes(kind, members)

    def _watch_attributes(self, kind: Any, members: Mapping[str, Any]) -> None:
        read, write = kind.__getattribute__, kind.__setattr__
        value_param = [inspect.Parameter("value", inspect.Parameter.POSITIONAL_ONLY)]

        def get(receiver: Any, name: str) -> Any:
            is_method = callable(members.get(name)) or isinstance(members.get(name), classmethod)
            if self._depth or name[0] == "_" or is_method:
                return read(receiver, name)
            return self._call(lambda one: read(one, name), name, [], kind, True, (receiver,), {})

        def set_(receiver: Any, name: str, value: Any) -> None:
            if self._depth or name[0] == "_":
                write(receiver, name, value)
                return
            self._call(
                lambda one, new: write(one, name, new), f"{name}=", value_param, kind, True, (receiver, value), {}
            )

        kind.__getattribute__, kind.__setattr__ = get, set_

    def _watched(
        self, function: Any, key: str, params: list[inspect.Parameter], kind: Any = None, has_receiver: bool = False
    ) -> Any:
        @wraps(function)
        def call(*args: Any, **keywords: Any) -> Any:
            if self._depth:
                return function(*args, **keywords)
            return self._call(function, key, params, kind, has_receiver, args, keywords)

        return call

    def _call(
        self,
        function: Any,
        key: str,
        params: list[inspect.Parameter],
        kind: Any,
        has_receiver: bool,
        args: tuple[Any, ...],
        keywords: dict[str, Any],
    ) -> Any:
        if threading.get_ident() != self._thread or (has_receiver and not (args[0] is kind or type(args[0]) is kind)):
            return function(*args, **keywords)
        event = Event((kind.__name__ if kind else "", key), self._test)
        event.is_captured = (sys.stdout, builtins.print) != self._output
        self._count += 1
        is_noted = self.is_on and self._count <= _MOST_EVENTS
        self._depth += 1
        try:
            if has_receiver and not isinstance(args[0], type):
                event.receiver = args[0]
            if is_noted:
                self._note_arguments(event, params, kind, args[has_receiver:], keywords)
                self.events.append(event)
            result = function(*args, **keywords)
            is_an_object = type(result) is kind and key != "__iter__"
            result, items = (result, result) if is_an_object else _read_ahead(result)
            if is_noted:
                self._note_result(event, items, kind)
        except Exception as error:
            event.exception = type(error)
            raise self._twisted(event, error) from None
        finally:
            self._depth -= 1
        return self._twisted(event, result)

    def _twisted(self, event: Event, outcome: Any) -> Any:
        return self.twist[1](outcome) if self.twist and self.twist[0] == event.name else outcome

    def _note_arguments(
        self, event: Event, params: list[inspect.Parameter], kind: Any, args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> None:
        try:
            bound = inspect.Signature(params).bind(*args, **keywords)
        except TypeError:
            event.fault = "it passes other arguments than the reference takes"
            return
        event.passed = set(bound.arguments)
        event.keywords = set(keywords)
        copier = Copier(kind, self.seen, may_share=False)
        bound.apply_defaults()
        event.live_args = tuple(bound.arguments.values())
        for name, value in bound.arguments.items():
            try:
                event.args[name] = copier.copy(value)
            except (Unusable, RecursionError) as error:
                event.fault = event.fault or (f"it passes {_worded(error)}" if name in event.passed else "")

    def _note_result(self, event: Event, result: Any, kind: Any) -> None:
        if event.name[1] == CONSTRUCTOR:
            event.result, event.receiver = event.receiver if result is None else result, None
            return
        try:
            # Only an object that is the whole result can be used further on.
            event.result = Copier(kind if type(result) is kind else None, self.seen, may_share=True).copy(result)
        except (Unusable, RecursionError) as error:
            event.fault = event.fault or f"it gives {_worded(error)}"


def _worded(error: Exception) -> str:
    return str(error) if isinstance(error, Unusable) else "a value that is nested too deeply"


def _read_ahead(result: Any) -> tuple[Any, Any]:
    """The result for the test, and the result to note. An iterator's work, and its exception, belong to the call."""
    if not isinstance(result, Iterator):
        return result, result
    items = Lazy(islice(result, _MOST_ITEMS))
    with suppress(StopIteration):
        rest = chain(items, [next(result)], result)
        return rest, rest
    return iter(items), items
