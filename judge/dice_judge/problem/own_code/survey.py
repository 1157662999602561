"""Asks Python itself about a reference: its functions, its doctests, and how a call ends. This runs in `host.py`."""

from __future__ import annotations

import ast
import builtins
import doctest
import inspect
import sys
import typing
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from typing import Any

from .plain_data import plain
from .transcript import transcript

# An exception's class is named after its module, which is another here than at home.
_LENIENT = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL
_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def functions(module: dict[str, Any], text: str) -> tuple[str, list[dict[str, Any]]]:
    """The file's docstring, and its functions but for `main`, tests, and those that start with an underscore."""
    tree = ast.parse(text)
    nodes = _definitions(tree)
    public = [name for name in nodes if name != "main" and not name.startswith(("_", "test_"))]
    return ast.get_docstring(tree) or "", [_described(module, nodes[name], nodes) for name in public]


def _definitions(tree: ast.Module) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


def _undecorated(module: dict[str, Any], node: ast.FunctionDef) -> Any:
    """A decorator may hide the annotations, the defaults and the docstring."""
    bare = copy(node)
    bare.decorator_list = []
    scope = dict(module)
    exec(compile(ast.Module([bare], []), module["__file__"], "exec"), scope)
    return scope[node.name]


def _described(module: dict[str, Any], node: ast.FunctionDef, nodes: dict[str, ast.FunctionDef]) -> dict[str, Any]:
    function = _undecorated(module, node)
    hints = {name: inspect.formatannotation(hint) for name, hint in typing.get_type_hints(function).items()}
    params = inspect.signature(function).parameters.values()
    called = [nodes[part.id] for part in ast.walk(node) if isinstance(part, ast.Name) and part.id in nodes]
    raised = [part.exc for one in (node, *called) for part in ast.walk(one) if isinstance(part, ast.Raise) and part.exc]
    names = [ast.unparse(getattr(exception, "func", exception)) for exception in raised]
    return {
        "name": node.name,
        "line": node.lineno,
        "params": {param.name: hints.get(param.name) for param in params},
        "defaults": {param.name: plain(param.default) for param in params if param.default is not param.empty},
        "not_positional": [param.name for param in params if param.kind not in _POSITIONAL],
        "returns": hints.get("return"),
        "doc": ast.get_docstring(node) or "",
        "prints": any(isinstance(part, ast.Name) and part.id == "print" for part in ast.walk(node)),
        "raises": [name for name in names if isinstance(module.get(name, getattr(builtins, name, None)), type)],
    }


def doctests(module: dict[str, Any], text: str, names: list[str]) -> tuple[list[tuple[Any, ...]], list[str]]:
    """Runs the doctests, and gives each call that they make to these functions, and each doctest that fails.

    A call has its function, its arguments, the exception that it raised, and the indexes of the arguments that a later
    line looks at.
    """
    tree = ast.parse(text)
    nodes = _definitions(tree)
    names = [name for name in names if name in nodes]
    calls: list[list[Any]] = []
    passed: list[tuple[Any, int, list[int]]] = []  # Each argument has its index, and its call's list of indexes.
    failures = []

    def recording(name: str) -> Callable[..., Any]:
        def call(*args: Any, **keywords: Any) -> Any:
            bound = inspect.signature(_undecorated(module, nodes[name])).bind(*args, **keywords)
            bound.apply_defaults()
            record: list[Any] = [name, plain(tuple(bound.arguments.values())), "", []]
            calls.append(record)
            try:
                result = module[name](*args, **keywords)
            except Exception as error:
                record[2] = type(error).__name__
                raise
            passed.extend((value, index, record[3]) for index, value in enumerate(bound.arguments.values()))
            return result

        return call

    class Runner(doctest.DebugRunner):
        def report_success(self, out: Any, test: doctest.DocTest, example: doctest.Example, got: str) -> None:
            read = [test.globs.get(name) for name in _read_outside_calls(example.source, names)] if got else []
            for value, index, looked_at in passed:
                looked_at += [index] if any(one is value for one in read) else []

    for owner, node in {"the file": tree, **{name: nodes[name] for name in names}}.items():
        scope = module | {name: recording(name) for name in names}
        test = doctest.DocTestParser().get_doctest(ast.get_docstring(node) or "", scope, owner, None, None)  # type: ignore[arg-type]
        try:
            Runner(verbose=False, optionflags=_LENIENT).run(test)
        except doctest.DocTestFailure as failure:
            failures.append(_failed(owner, failure.example, failure.got.strip().rpartition("\n")[2] or "nothing"))
        except doctest.UnexpectedException as failure:
            failures.append(_failed(owner, failure.example, repr(failure.exc_info[1])))
    return list(map(tuple, calls)), failures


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


def transcript_of(module: dict[str, Any], doc: str, names: list[str]) -> list[tuple[str, str, str, list[str]]]:
    """Each line of a docstring's doctests, with what `transcript` notes of it.

    A submission has only the public functions. So lines that give the doctests the reference's other names come first.
    """
    examples = [one for one in doctest.DocTestParser().get_examples(doc) if not one.options.get(doctest.SKIP)]
    sources = [example.source.strip() for example in examples]
    read = {node.id: None for source in sources for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    givers = [_line_that_gives(name, module[name]) for name in read if name in module and name not in names]
    sources = [*filter(None, givers), *sources]
    steps = transcript(sources, {name: module[name] for name in names})
    lines = []
    for source, (printed, shown, raised) in zip(sources, steps, strict=True):
        if "NameError" in raised or not all(map(_is_in_the_library, _modules_imported(source))):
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


def _modules_imported(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module or ""


def _is_in_the_library(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def ending(function: Callable[..., Any], args: list[Any]) -> tuple[str, Any, Any]:
    """The name of any exception, the result, and the arguments afterwards."""
    try:
        return "", plain(function(*args)), plain(args)
    except Exception as error:
        return type(error).__name__, None, ()
