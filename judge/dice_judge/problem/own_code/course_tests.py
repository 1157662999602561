"""Runs a course's own test file on a reference, with pytest itself. This runs in `host.py`.

To learn how much freedom the tests leave, they run again with a *twist*: one function's results are changed, say
reversed. If they still pass, the order is free.
"""

from __future__ import annotations

import ast
import os
import signal
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import pytest

from .inference import Constant
from .recording import Event, Lazy, Name, Recorder, Seen

SECONDS_OF_A_TEST = 1  # Half the usual limit of a call, so that the reference keeps well within that.
_BACKSTOP_SECONDS = 30
_NUDGES = {1e-2: 4e-3, 1e-3: 4e-4, 1e-4: 4e-5}  # Tests that let a float be off by the second allow the first.
_FLAGS = ["-q", "-s", "--tb=line", "-p", "no:cacheprovider", "-p", "no:faulthandler", "-o", "addopts="]
_COLLECTIONS = (list, Lazy, tuple, set, frozenset)


class Freedom(NamedTuple):
    """What the tests let one function or member do otherwise than the reference."""

    any_result: bool = False
    any_order: bool = False
    any_sequence: bool = False
    other_answers: bool = False  # They check only properties of the result.
    tolerance: float = 0.0
    exceptions: tuple[tuple[str, str], ...] = ()  # In place of the first of each pair, the second will do.


class _TooSlow(BaseException):
    pass


class _Run:
    """A plug-in for one run of pytest."""

    def __init__(self, recorder: Recorder, only: Collection[str] | None) -> None:
        self.endings: dict[str, str] = {}  # Each test has why it did not pass, or else nothing.
        self.failed: set[str] = set()
        self.error = ""
        self._recorder = recorder
        self._only = only
        self._is_too_slow = False

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.error = self.error or report.longreprtext.strip().rpartition("\n")[2].removeprefix("E").strip()

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if self._only is None or _name_of(item.nodeid) in self._only]

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._recorder.start_test(_name_of(nodeid))
        self.endings[_name_of(nodeid)] = ""
        self._is_too_slow = False
        signal.setitimer(signal.ITIMER_PROF, _BACKSTOP_SECONDS)
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_OF_A_TEST)

    def pytest_runtest_logfinish(self) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.setitimer(signal.ITIMER_PROF, _BACKSTOP_SECONDS)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name = _name_of(report.nodeid)
        if self._is_too_slow:
            self.endings[name] = f"it takes over {SECONDS_OF_A_TEST} s"
        elif report.skipped:
            self.endings[name] = "it is skipped"
        elif report.failed:
            crash = getattr(report.longrepr, "reprcrash", None)
            message = crash.message if crash else report.longreprtext
            self.endings[name] = f"it fails with {message.strip().partition(chr(10))[0]}"
            self.failed.add(name)

    def interrupt(self, *_: object) -> None:
        self._is_too_slow = True
        raise _TooSlow


def _name_of(nodeid: str) -> str:
    return nodeid.partition("::")[2]


class CourseTests:
    """Raises ValueError for one that cannot be run."""

    def __init__(self, path: str, recorder: Recorder, stem: str, defined: Collection[str]) -> None:
        self._path = path
        self._recorder = recorder
        tree = ast.parse(Path(path).read_bytes(), path)
        self._literals = Counter(_literals_in(tree))
        self.module_names = list(dict.fromkeys(_names_for_the_reference(tree, stem, defined)))
        if not self.module_names:
            raise ValueError(f"it imports nothing that {stem}.py defines")
        words = [getattr(node, "id", getattr(node, "attr", "")) for node in ast.walk(tree)]
        self.constants = self._marked([name for name in vars(recorder.module) if name.isupper() and name in words])
        self.endings: dict[str, str] = {}
        self.failed: set[str] = set()

    def _marked(self, names: Sequence[str]) -> dict[str, Any]:
        scope = vars(self._recorder.module)
        for name in names:
            if type(scope[name]) in (int, str):
                scope[name] = type("Named", (Constant, type(scope[name])), {})(scope[name])
        return {name: scope[name] for name in names if isinstance(scope[name], (Constant, FunctionType))}

    def run(self) -> None:
        sys.modules.update(dict.fromkeys(self.module_names, self._recorder.module))
        os.environ.pop("PYTEST_ADDOPTS", None)
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        run = self._run(None)
        self._recorder.is_on = False
        if run.error or not run.endings:
            raise ValueError(f"pytest cannot load it: {run.error}" if run.error else "pytest finds no test in it")
        self.endings, self.failed = run.endings, run.failed

    def _run(self, only: Collection[str] | None) -> _Run:
        run = _Run(self._recorder, only)
        handler = signal.signal(signal.SIGVTALRM, run.interrupt)
        try:
            with suppress(SystemExit):
                pytest.main([self._path, *_FLAGS, *(["-x"] if only else [])], plugins=[run])
        finally:
            signal.signal(signal.SIGVTALRM, handler)
        return run

    def _pass_with(self, events: Sequence[Event], twist: Callable[[Any], Any]) -> bool:
        """Whether the tests that made these calls still pass."""
        self._recorder.twist = events[0].name, twist
        run = self._run({event.test for event in events})
        self._recorder.twist = None
        return bool(run.endings) and not any(run.endings.values())

    def freedom_of(self, name: Name) -> Freedom:
        events = [one for one in self._recorder.events if one.name == name and self.endings.get(one.test) == ""]
        exceptions = tuple(self._wider_exceptions(events))
        results = [event.result for event in events if event.result is not None]

        def pass_with(change: Callable[[Any], Any]) -> bool:
            return self._pass_with(events, lambda one: one if isinstance(one, Exception | None) else change(one))

        if not results or isinstance(results[0], type(events[0].receiver) | bool):
            return Freedom(exceptions=exceptions)
        if name[0] and pass_with(lambda result: None):
            return Freedom(any_result=True, exceptions=exceptions)
        if any(map(_has_float, results)):
            nudges = (limit for limit, nudge in _NUDGES.items() if pass_with(lambda one: _nudged(one, nudge)))  # noqa: B023
            return Freedom(tolerance=next(nudges, 0.0), exceptions=exceptions)
        is_collection = all(type(result) in _COLLECTIONS for result in results)
        if not (is_collection or all(type(result) is str for result in results)) or not pass_with(_unequal):
            return Freedom(exceptions=exceptions)
        has_order = is_collection and any(list(result) != list(result)[::-1] for result in results)
        any_order = has_order and pass_with(lambda result: list(result)[::-1])
        passed = Counter(_canonical(arg) for event in events for arg in event.args.values())
        is_stated = any(_is_stated(result, self._literals - passed) for result in results if result) or not any(results)
        any_sequence = any_order or (is_collection and type(results[0]) is list)
        return Freedom(False, any_order, any_sequence, not (is_stated or any_order), 0.0, exceptions)

    def _wider_exceptions(self, events: Sequence[Event]) -> Iterator[tuple[str, str]]:
        for kind in dict.fromkeys(event.exception for event in events if event.exception):
            own = [event for event in events if event.exception is kind]
            for base in reversed([base for base in kind.__mro__[1:] if issubclass(base, Exception)]):
                if self._pass_with(own, partial(_as_base, kind, base)):
                    yield kind.__name__, base.__name__
                    break


def _is_stated(result: Any, literals: Collection[str]) -> bool:
    """Whether the literals spell the result out, whole or piece by piece."""
    if isinstance(result, Seen) or _canonical(result) in literals:
        return True
    pieces = result.splitlines() if isinstance(result, str) else result
    is_known = [isinstance(one, Seen) or _canonical(one) in literals for one in pieces]
    return all(is_known) and (type(result) is not list or isinstance(result[0], Seen))


def _names_for_the_reference(tree: ast.Module, stem: str, defined: Collection[str]) -> Iterator[str]:
    """The tests may know it by the name of the students' file."""
    attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    words = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else ():
            if isinstance(node, ast.ImportFrom):
                module = node.module or ""
                taken = words if alias.name == "*" else {alias.name}
                yield from [f"{module}.{stem}"] if alias.name == stem and stem not in defined else ()
            else:
                module = alias.name
                taken = {one.attr for one in attributes if ast.unparse(one.value) == (alias.asname or module)}
            is_library = module.partition(".")[0] in (*sys.stdlib_module_names, pytest.__name__)
            if module == stem or (not is_library and not taken.isdisjoint(defined)):
                yield module


def _canonical(value: Any) -> str:
    """The same for a list and a tuple, and in any order."""
    if isinstance(value, (*_COLLECTIONS, dict)):
        return f"[{','.join(sorted(map(_canonical, value.items() if isinstance(value, dict) else value)))}]"
    return repr(value)


def _literals_in(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        with suppress(ValueError, TypeError):
            yield _canonical(ast.literal_eval(node))


def _has_float(value: Any) -> bool:
    return type(value) is float or (type(value) in (list, tuple, dict) and _nudged(value, 1.0) != value)


def _nudged(value: Any, nudge: float) -> Any:
    if type(value) is dict:
        return {key: _nudged(item, nudge) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_nudged(item, nudge) for item in value)
    return value + nudge if type(value) is float else value


def _as_base(kind: type, base: type, outcome: Any) -> Any:
    return base(str(outcome)) if type(outcome) is kind else outcome


def _unequal(value: Any) -> Any:
    """It does all that the value does, but equals nothing."""
    if type(value) not in (*_COLLECTIONS, str) or not value:
        return value
    methods = {"__eq__": lambda one, other: False, "__ne__": lambda one, other: True, "__hash__": type(value).__hash__}
    return type("Unequal", (type(value),), methods)(value)
