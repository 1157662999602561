"""Asks Python itself about a reference: what it defines, and which calls its examples make. This runs in `host.py`.

The public functions are requests. Each gets the Source, and gives plain data.
"""

from __future__ import annotations

import ast
import doctest
import inspect
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any, NamedTuple

from .definitions import Definitions
from .engine import Callee, Engine, WrongType
from .inference import Typer
from .plain_data import plain
from .recording import Event, Recorder
from .transcript import transcript

# An exception's class is named after its module, which is another here than at home.
_LENIENT = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL
_MOST_OBJECTS = 4  # A test that makes more gives a story for each group of them that meet.
_DEPTH = 10_000  # Watching a function doubles the depth of its recursion.
_recorders: dict[str, Recorder] = {}  # Each reference's text has the calls of its examples.


class Source(NamedTuple):
    text: str
    load: Callable[[], ModuleType]
    engine: Callable[[str], Engine]


def described(source: Source, tests_path: str) -> dict[str, Any]:
    """Runs the doctests and any test file, and gives what `new --from` needs to know."""
    module = source.load()
    definitions = Definitions(module, source.text)
    neighbours = _neighbours_of(module, definitions.tree)
    recorder = _recorders[source.text] = definitions.recorder()
    tests = None
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(_DEPTH)
    try:
        failures = list(_failed_doctests(definitions, recorder))
        if tests_path and not failures:
            from .course_tests import CourseTests

            stem = os.path.splitext(os.path.basename(str(module.__file__)))[0]
            try:
                tests = CourseTests(tests_path, recorder, stem, definitions.names)
                tests.run()
            except (ValueError, SyntaxError) as error:
                return {"failures": [], "fault_of_tests": str(error)}
        endings = tests.endings if tests else {}
        failed = {event.name: event.test for event in recorder.events if tests and event.test in tests.failed}
        recorder.events[:] = [event for event in recorder.events if not endings.get(event.test)]
        recorder.is_on = False
        typer = Typer(recorder.seen, tests.constants if tests else {}, definitions.tree)
        exercises, others = definitions.described(recorder.events, typer, tests.freedom_of if tests else None, failed)
    finally:
        sys.setrecursionlimit(limit)
    return {
        "introduction": ast.get_docstring(definitions.tree) or "",
        "exercises": exercises,
        "others": others,
        "types": typer.declared,
        "failures": failures,
        "fault_of_tests": "",
        "tests": endings,
        "module_name": tests.module_names[0].rpartition(".")[2] if tests else "",
        "neighbours": neighbours,
    }


def _neighbours_of(module: ModuleType, tree: ast.Module) -> list[str]:
    """The files beside it that it imports, be it only in a function."""
    folder = os.path.dirname(str(module.__file__))
    for name in _modules_imported(tree):
        if os.path.isfile(f"{folder}/{name}.py") and f"{folder}/{name}.py" != module.__file__:
            __import__(name)
    paths = {name: getattr(loaded, "__file__", None) or "" for name, loaded in list(sys.modules.items())}
    beside = [path for name, path in paths.items() if path.startswith(f"{folder}/{name.replace('.', '/')}")]
    return sorted(
        {os.path.relpath(path, folder) for path in beside if path.endswith(".py") and path != module.__file__}
    )


def _failed_doctests(definitions: Definitions, recorder: Recorder) -> Iterator[str]:
    functions = list(definitions.functions)

    class Runner(doctest.DebugRunner):
        def report_success(self, out: Any, test: doctest.DocTest, example: doctest.Example, got: str) -> None:
            read = [test.globs.get(name) for name in _read_outside_calls(example.source, functions)] if got else []
            for event in (event for event in recorder.events if event.test == test.name and not event.exception):
                event.looked_at |= {
                    index for index, value in enumerate(event.live_args) for one in read if one is value
                }

    for owner, doc in definitions.docstrings():
        recorder.start_test(owner)
        test = doctest.DocTestParser().get_doctest(doc, dict(vars(recorder.module)), owner, None, None)
        try:
            Runner(verbose=False, optionflags=_LENIENT).run(test)
        except doctest.DocTestFailure as failure:
            yield _failed(owner, failure.example, failure.got.strip().rpartition("\n")[2] or "nothing")
        except doctest.UnexpectedException as failure:
            yield _failed(owner, failure.example, repr(failure.exc_info[1]))


def examples(source: Source, contract: str) -> list[tuple[Any, ...]]:
    """The calls of one function or class, each as the fields of an Example. Without `described`, only the doctests'."""
    if source.text not in _recorders:
        definitions = Definitions(source.load(), source.text)
        _recorders[source.text] = definitions.recorder()
        list(_failed_doctests(definitions, _recorders[source.text]))
    recorder = _recorders[source.text]
    recorder.is_on = False
    engine = source.engine(contract)
    engine.module = vars(recorder.module)
    callee = engine.callee
    if callee.members:
        events = [event for event in recorder.events if event.name[0] == callee.owner]
        return [_story_of(engine, story) for story in _stories_among(events)]
    return [_example_of(engine, event) for event in recorder.events if event.name == ("", callee.name)]


def _example_of(engine: Engine, event: Event) -> tuple[Any, ...]:
    try:
        args, outcome = _data_of(engine, engine.callee, event)
    except ValueError as error:
        return event.test, None, str(error), [], []
    return event.test, tuple(args), "", [outcome], sorted(event.looked_at)


def _data_of(engine: Engine, callee: Callee, event: Event) -> tuple[list[Any], tuple[str, Any]]:
    """The arguments, and the exception with the result. Raises ValueError if they are not of the callee's types."""
    values = list(event.args.values())
    if event.fault or len(values) < len(callee.params):
        raise ValueError(event.fault or "a default is of none of the judge's types")
    try:
        args = [plain(engine.data_of(shape, value)) for shape, value in zip(callee.params, values, strict=False)]
        if event.exception or (callee.role and callee.returns.kind == "None"):
            return args, (event.exception.__name__ if event.exception else "", None)
        return args, ("", plain(engine.data_of(callee.returns, event.result)))
    except (WrongType, TypeError, ValueError):
        raise ValueError("a value is not of its type") from None


def _objects_in(event: Event) -> set[int]:
    values = [event.receiver, event.result, *event.args.values()]
    values += [item for value in event.args.values() if type(value) in (list, tuple) for item in value]
    return {id(value) for value in values if type(value).__name__ == event.name[0]}


def _stories_among(events: Sequence[Event]) -> Iterator[list[Event]]:
    """A test's story starts with what earlier tests and fixtures did to its objects."""
    objects = list(map(_objects_in, events))
    last_of = {event.test: index for index, event in enumerate(events)}
    for test, last in last_of.items():
        groups: list[tuple[set[int], list[int]]] = []
        for index in reversed(range(last + 1)):
            met = [group for group in groups if group[0] & objects[index]]
            if met or events[index].test == test:
                joined = objects[index].union(*(ids for ids, _ in met)), [index, *(i for _, its in met for i in its)]
                groups = [*(group for group in groups if group not in met), joined]
        stories = [indexes for ids, indexes in groups if ids]
        if sum(len(ids) for ids, _ in groups) <= _MOST_OBJECTS:
            stories = [[index for indexes in stories for index in indexes]]
        stories += [indexes for ids, indexes in groups if not ids]
        yield from ([events[index] for index in sorted(indexes)] for indexes in stories if indexes)


def _story_of(engine: Engine, events: Sequence[Event]) -> tuple[Any, ...]:
    """A call that does not fit is left out. If that matters, the story then goes otherwise, and is cut there."""
    variables = engine.variables
    variables.clear()
    steps = []
    outcomes = []
    fault = ""
    for event in events:
        member = engine.callee.members.get(event.name[1])
        receivers = [number for number, held in variables.items() if held is event.receiver][-1:]
        if member is None or (member.has_receiver and not receivers):
            fault = fault or ("its object comes from elsewhere" if member else f"{event.name[1]} is left out")
            continue
        try:
            args, outcome = _data_of(engine, member, event)
        except ValueError as error:
            fault = fault or str(error)
            continue
        if member.makes and event.exception and event is not events[-1]:
            continue
        steps.append((member.key, *receivers * member.has_receiver, *args, *[len(variables)] * member.makes))
        outcomes.append(outcome)
        if member.makes:
            variables[len(variables)] = event.result
    return events[-1].test, (steps,) if steps else None, fault, outcomes, []


def _read_outside_calls(source: str, functions: list[str]) -> Iterator[str]:
    """The names that a line reads, other than to pass them to one of the functions."""
    waiting: list[ast.AST] = [ast.parse(source)]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name):
            yield node.id
        elif not (isinstance(node, ast.Call) and getattr(node.func, "id", "") in functions):
            waiting += ast.iter_child_nodes(node)


def _failed(owner: str, example: doctest.Example, got: str) -> str:
    wanted = (example.exc_msg or example.want).strip() or "nothing"
    return f"in the doctest of {owner}, `{example.source.strip()}` gives {got}, not {wanted}"


def transcript_of(reference: Source, doc: str, names: list[str]) -> list[tuple[str, str, str, list[str]]]:
    """Each line of a docstring's doctests, with what `transcript` notes of it.

    A submission has only the public functions. So lines that give the doctests the reference's other names come first.
    """
    module = vars(reference.load())
    parsed = doctest.DocTestParser().get_examples(doc)
    sources = [example.source.strip() for example in parsed if not example.options.get(doctest.SKIP)]
    read = {node.id: None for source in sources for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    givers = [_line_that_gives(name, module[name]) for name in read if name in module and name not in names]
    sources = [*filter(None, givers), *sources]
    steps = transcript(sources, {name: module[name] for name in names if name in module})
    lines = []
    for source, (printed, shown, raised) in zip(sources, steps, strict=True):
        if "NameError" in raised or not all(map(_is_in_the_library, _modules_imported(ast.parse(source)))):
            break
        lines.append((source, printed, shown, raised))
    return lines


def _line_that_gives(name: str, value: Any) -> str:
    if inspect.ismodule(value):
        return f"import {value.__name__} as {name}"
    if _is_in_the_library(getattr(value, "__module__", "")) and hasattr(value, "__name__"):
        return f"from {value.__module__} import {value.__name__} as {name}"
    with suppress(TypeError):
        return f"{name} = {plain(value)!r}"
    return ""


def _modules_imported(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module or ""


def _is_in_the_library(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names
