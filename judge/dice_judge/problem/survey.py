"""Asks Python itself about a reference: its functions, its doctests, and how a call ends. This runs in `host.py`."""

from __future__ import annotations

import ast
import dis
import doctest
import inspect
import marshal
import signal
import typing
from collections.abc import Callable
from typing import Any

MODULE = "_dice_judge_problem"  # `host.py` loads the reference under this name.

# A call ends in one of these ways.
RETURNED = "returned"
RAISED = "raised"  # The reference has a `raise` statement there.
FAILED = "failed"
SLOW = "slow"  # Hundreds of such cases would take long, be it for the work or for the answer's size.
_MOST_BYTES = 10_000

# An exception's class is named after its module, which is another here than at home.
_LENIENT = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL
_MOST_CONSTANTS = 100
_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
Copy = Callable[[Any], Any]  # This turns a value into plain data.


class _TooSlow(BaseException):
    """No `except Exception` of the reference's can catch this."""


def functions(module: dict[str, Any], text: str, copy: Copy) -> tuple[str, list[dict[str, Any]]]:
    """The file's docstring, and its functions but for `main`, tests, and those that start with an underscore."""
    nodes = {node.name: node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)}
    public = [name for name in nodes if name != "main" and not name.startswith(("_", "test_"))]
    return _module_doc(module), [_described(module[name], nodes[name], nodes, copy) for name in public]


def _described(function: Any, node: ast.FunctionDef, nodes: dict[str, ast.FunctionDef], copy: Copy) -> dict[str, Any]:
    hints = {name: inspect.formatannotation(hint) for name, hint in typing.get_type_hints(function).items()}
    params = inspect.signature(function).parameters.values()
    doc = inspect.getdoc(function) or ""
    called = [nodes[part.id] for part in ast.walk(node) if isinstance(part, ast.Name) and part.id in nodes]
    parts = [part for one in (node, *called) for part in ast.walk(one)]
    return {
        "name": node.name,
        "line": node.lineno,
        "params": {param.name: hints.get(param.name) for param in params},
        "defaults": {param.name: copy(param.default) for param in params if param.default is not param.empty},
        "not_positional": [param.name for param in params if param.kind not in _POSITIONAL],
        "returns": hints.get("return"),
        "doc": doc,
        "constants": _constants_looked_for(parts, inspect.unwrap(function).__globals__),
        "raises": any(isinstance(part, ast.Raise) for part in parts),
        "methods": sorted({part.attr for part in parts if isinstance(part, ast.Attribute)}),
    }


def _constants_looked_for(parts: list[ast.AST], names: dict[str, Any]) -> list[Any]:
    """The numbers that the code compares with or divides by, and its texts, but for those that it only gives out."""
    given_out: set[ast.AST | None] = set()
    numbers: list[ast.AST] = []
    values: list[Any] = []
    for part in parts:
        match part:
            case ast.Raise() | ast.JoinedStr() | ast.arg() | ast.Expr(value=ast.Constant()):
                given_out |= set(ast.walk(part))
            case ast.Return(value=result):
                given_out.add(result)
            case ast.IfExp(body=one, orelse=other):
                given_out |= {one, other}
            case ast.Compare(left=left, comparators=others):
                numbers += [item for operand in (left, *others) for item in getattr(operand, "elts", [operand])]
            case ast.BinOp(op=ast.Mod(), right=ast.Constant(value=int(divisor))):
                values += [divisor, 2 * divisor + 1]
            case ast.Name(id=name):
                values += _scalars_in(names.get(name), depth=2)
    for part in parts:
        if isinstance(part, ast.Constant) and (
            part in numbers or (isinstance(part.value, str) and part not in given_out)
        ):
            values.append(part.value)
    return list(dict.fromkeys(value for value in values if type(value) in (int, float, str)))[:_MOST_CONSTANTS]


def _scalars_in(value: Any, depth: int) -> list[Any]:
    """Of a dict, these are the keys."""
    if not isinstance(value, (list, tuple, set, frozenset, dict)):
        return [value]
    items = sorted(value, key=repr) if isinstance(value, (set, frozenset)) else value
    return [scalar for item in items for scalar in _scalars_in(item, depth - 1)] if depth else []


def _module_doc(module: dict[str, Any]) -> str:
    return inspect.cleandoc(module.get("__doc__") or "")


def doctests(module: dict[str, Any], names: list[str], copy: Copy) -> tuple[list[tuple[str, Any, str]], list[str]]:
    """Runs the doctests. Gives each call that they make with the exception that it raised, and each that fails."""
    calls: list[tuple[str, Any, str]] = []
    failures = []

    def recording(name: str) -> Callable[..., Any]:
        def call(*args: Any, **keywords: Any) -> Any:
            bound = inspect.signature(module[name]).bind(*args, **keywords)
            bound.apply_defaults()
            before = copy(tuple(bound.arguments.values()))
            try:
                result = module[name](*args, **keywords)
            except Exception as error:
                calls.append((name, before, type(error).__name__))
                raise
            calls.append((name, before, ""))
            return result

        return call

    for owner, doc in {
        "the file": _module_doc(module),
        **{name: inspect.getdoc(module[name]) for name in names},
    }.items():
        scope = module | {name: recording(name) for name in names}
        test = doctest.DocTestParser().get_doctest(doc or "", scope, owner, None, None)
        try:
            doctest.DebugRunner(verbose=False, optionflags=_LENIENT).run(test)
        except doctest.DocTestFailure as failure:
            failures.append(_failed(owner, failure.example, failure.got.strip().rpartition("\n")[2] or "nothing"))
        except doctest.UnexpectedException as failure:
            failures.append(_failed(owner, failure.example, repr(failure.exc_info[1])))
    return calls, failures


def _failed(owner: str, example: doctest.Example, got: str) -> str:
    wanted = (example.exc_msg or example.want).strip() or "nothing"
    return f"in the doctest of {owner}, `{example.source.strip()}` gives {got}, not {wanted}"


def ending(call: Callable[[], tuple[Any, Any]], seconds: float) -> tuple[Any, ...]:
    """How the call ends, the name and text of any exception, the result, and the arguments afterwards."""

    def interrupt(*_: object) -> None:
        raise _TooSlow

    signal.signal(signal.SIGVTALRM, interrupt)
    try:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
            result, after = call()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except _TooSlow:
        return SLOW, "", f"takes over {seconds:g} s", None, ()
    except Exception as error:
        return RAISED if _is_meant(error) else FAILED, type(error).__name__, str(error), None, ()
    if len(marshal.dumps(result)) > _MOST_BYTES:
        return SLOW, "", "gives a very long answer", None, ()
    return RETURNED, "", "", result, after


def _is_meant(error: Exception) -> bool:
    """An `assert` states what the inputs must be, and is no part of what a student must do."""
    trace = error.__traceback__
    assert trace
    while trace.tb_next:
        trace = trace.tb_next
    code = trace.tb_frame.f_code
    is_own = trace.tb_frame.f_globals.get("__name__") == MODULE
    is_raise = dis.opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"
    return is_raise and is_own and not isinstance(error, AssertionError)
