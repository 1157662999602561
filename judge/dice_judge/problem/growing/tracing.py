"""Runs an instrumented copy of a reference, and reads from its code what inputs it looks for. This runs in `host.py`.

No case takes its answer from here: that always comes from the reference as it was written.
"""

from __future__ import annotations

import ast
import math
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from ..own_code.plain_data import MODULE, function_in, plain
from ..own_code.transcript import same_value
from .instrument import OTHER, PROBE, RAISED, RETURNED, SLOW, Instrumenter, is_literal_table
from .probe import NO_SITE, Probe, TooSlow

_STEPS_OF_A_BACKSTOP = 500_000
_BACKSTOP_SECONDS = 0.5  # Only work that the probe cannot count, such as that of a regular expression, gets here.
_MOST_CONSTANTS = 200
_TIMES_THE_STEPS = 5  # A mutant that takes so many times the reference's steps, and these few more, is endless.
_SPARE_STEPS = 200
_STEPS_OF_A_CALL = 40  # Copying the arguments and the answer takes as long as so many.
_PARSERS = {int.__name__, "float", "eval", "partition", "match", "fullmatch", "findall", "strptime", "fromisoformat"}
_CHANGING_METHODS = {"append", "add", "update", "setdefault", "extend", "pop"}


class _OutOfTime(TooSlow):
    """The backstop has ended a call."""


class Tracer:
    def __init__(self, text: str, path: str, class_name: str, method: str, changed: list[int]) -> None:
        self._callee = class_name, method
        self._changed = changed
        self._path = path
        tree = ast.parse(text)
        functions = _functions_behind(tree, method)
        nodes = [node for function in functions for node in ast.walk(function)]
        stateful = _what_keeps_state(tree, functions, nodes)
        self._raise_lines = {node.lineno for node in nodes if isinstance(node, ast.Raise)}
        self._names = [node.id for node in nodes if isinstance(node, ast.Name)]
        self._facts = _facts_of(functions, nodes, method)

        instrumenter = Instrumenter(text, method, _tables_in(tree, nodes))
        for function in functions:
            instrumenter.visit(function)
        self._facts["mutants"] = list(map(tuple, instrumenter.mutants))
        self._facts["tie_breakers"] = list(map(tuple, instrumenter.tie_breakers))
        self._facts["finds"] = instrumenter.finds
        self._facts["lines"] = instrumenter.lines
        self._facts["refusals"] = {mark: tuple(refusal) for mark, refusal in instrumenter.refusals.items()}
        self._probe = Probe(instrumenter.operations, instrumenter.guards)
        self._module = {"__name__": MODULE, "__file__": path, PROBE: self._probe}
        exec(compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True), self._module)
        futures = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
        self._reset = compile(ast.Module([*futures, *stateful], []), path, "exec", dont_inherit=True)

    def facts(self) -> dict[str, Any]:
        """The fields of `Facts`."""
        of_module = [scalar for name in self._names for scalar in _scalars_in(self._module.get(name), depth=3)]
        constants = [value for value in (*self._facts["constants"], *of_module) if type(value) in (int, float, str)]
        return self._facts | {"constants": list(dict.fromkeys(constants))[:_MOST_CONSTANTS]}

    def trials(self, inputs: list[Any], most_steps: int) -> list[tuple[Any, ...]]:
        """For each input: how the call ends, its answer, its marks, its steps, its hints, and whether it is fragile."""
        trials: list[tuple[Any, ...]] = []
        probe = self._probe
        for args in inputs:
            if trials and probe.steps >= max(most_steps, _STEPS_OF_A_BACKSTOP):
                trials.append((SLOW, None, frozenset(), 0, [], False))  # The rest might each take as long.
                continue
            ending, answer = self._call(args, most_steps)
            trials.append((ending, answer, frozenset(probe.marks), probe.steps, probe.hints, probe.is_fragile))
        return trials

    def kills(
        self, tasks: list[Any], first_only: bool, by_answer: bool, is_unordered: bool, most_work: int
    ) -> tuple[list[Any], int]:
        """Each task is an input, its steps, and mutants. Gives the places of the mutants that answer otherwise.

        It also gives the steps that this took, and leaves the later tasks undone once those pass `most_work`.
        """
        results = []
        work = 0
        for args, steps, mutants in tasks:
            most_steps = _TIMES_THE_STEPS * steps + _SPARE_STEPS
            right = self._call(args, most_steps) if mutants else (SLOW, None)
            killed: list[int] = []
            for place, (site, change) in enumerate(mutants):
                other = self._call(args, most_steps, site, change)
                if not (_is_same(right, other, is_unordered) or (by_answer and other[0] == SLOW)):
                    killed.append(place)
                work += self._probe.steps + _STEPS_OF_A_CALL
                if killed and first_only:
                    break
            results.append(killed)
            if work > most_work:
                break
        return results, work

    def _call(self, args: Any, most_steps: int, site: int = NO_SITE, change: int = OTHER) -> tuple[str, Any]:
        """The answer to a call that raised is the exception's names, its line, and whether a `raise` stands there."""
        self._probe.start(math.inf)
        exec(self._reset, self._module)
        function = function_in(self._module, *self._callee)
        args = plain(args)
        floats = [] if site != NO_SITE else [one for one in _scalars_in(args, depth=3) if type(one) is float]
        self._probe.start(most_steps, site, change, floats)
        try:
            answer = _within_backstop(lambda: (plain(function(*args)), tuple(plain(args[at]) for at in self._changed)))
        except _OutOfTime:
            self._probe.steps = _STEPS_OF_A_BACKSTOP
            return SLOW, None
        except (TooSlow, RecursionError, MemoryError):
            return SLOW, None
        except (Exception, SystemExit) as error:
            line = _line_of(self._path)
            return RAISED, ([kind.__name__ for kind in type(error).__mro__], line, line in self._raise_lines)
        return (SLOW, None) if self._probe.steps > most_steps else (RETURNED, answer)


def _within_backstop(call: Callable[[], Any]) -> Any:
    signal.setitimer(signal.ITIMER_VIRTUAL, _BACKSTOP_SECONDS)
    try:
        return call()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _interrupt(*_: object) -> None:
    raise _OutOfTime


signal.signal(signal.SIGVTALRM, _interrupt)


def _line_of(path: str) -> int:
    """The innermost line of the reference that led to the exception in hand."""
    line = 0
    trace = sys.exc_info()[2]
    while trace:
        if trace.tb_frame.f_code.co_filename == path:
            line = trace.tb_lineno
        trace = trace.tb_next
    return line


def _is_same(one: tuple[str, Any], other: tuple[str, Any], is_unordered: bool) -> bool:
    if one[0] != RETURNED or other[0] != RETURNED:
        return one[0] == other[0] and (one[0] == SLOW or one[1][0] == other[1][0])
    return same_value(one[1], other[1], 1e-6, is_unordered)


def _functions_behind(tree: ast.Module, method: str) -> list[ast.FunctionDef]:
    """The target, and the functions and methods that it may call."""
    owners: list[ast.Module | ast.ClassDef] = [tree, *(node for node in tree.body if isinstance(node, ast.ClassDef))]
    defined = [
        (getattr(owner, "name", ""), node)
        for owner in owners
        for node in owner.body
        if isinstance(node, ast.FunctionDef)
    ]
    names = {method}
    while True:
        found = [node for owner, node in defined if node.name in names or (owner in names and node.name[:2] == "__")]
        used = {getattr(part, "id", None) or getattr(part, "attr", method) for node in found for part in ast.walk(node)}
        if used <= names:
            return found
        names |= used


def _what_keeps_state(tree: ast.Module, functions: list[ast.FunctionDef], nodes: list[ast.AST]) -> list[ast.stmt]:
    """A memo would hide marks, and keep a mutant's answers. So these statements run anew before each call."""
    changed = _names_filled(nodes) | {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    remembering = [one for one in functions if one.decorator_list or not all(map(_is_constant, one.args.defaults))]
    statements = []
    for statement in tree.body:
        is_definition = isinstance(statement, (ast.FunctionDef, ast.ClassDef, ast.If))
        touched = set() if is_definition else _names_assigned([statement]) | _names_filled(list(ast.walk(statement)))
        if touched & changed & _names_assigned(tree.body) or any(
            node in remembering for node in (statement, *getattr(statement, "body", ()))
        ):
            statements.append(statement)
    return statements


def _is_constant(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant)


def _names_filled(nodes: list[ast.AST]) -> set[str]:
    filled = set()
    for node in nodes:
        match node:
            case ast.Subscript(value=ast.Name(id=name), ctx=ast.Store()):
                filled.add(name)
            case ast.Attribute(value=ast.Name(id=name), attr=method) if method in _CHANGING_METHODS:
                filled.add(name)
    return filled


def _names_assigned(statements: list[ast.stmt]) -> set[str]:
    assignments = [one for one in statements if isinstance(one, (ast.Assign, ast.AnnAssign))]
    nodes = [node for assignment in assignments for node in ast.walk(assignment)]
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def _tables_in(tree: ast.Module, nodes: list[ast.AST]) -> set[str]:
    """The names of the module's constants, and of the functions' own literal tables. None of them is ever filled."""
    own = [node for node in nodes if isinstance(node, (ast.Assign, ast.AnnAssign))]
    literal: list[ast.stmt] = [node for node in own if node.value and is_literal_table(node.value)]
    stored = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    return {name for name in _names_assigned([*tree.body, *literal]) if stored.count(name) < 2} - _names_filled(nodes)


def _facts_of(functions: list[ast.FunctionDef], nodes: list[ast.AST], method: str) -> dict[str, Any]:
    spans: list[list[str]] = []
    indexes: list[list[str]] = []
    side_by_side: dict[str, list[str]] = {}
    parses = False
    for node in nodes:
        match node:
            case ast.BinOp(op=ast.Sub(), left=ast.Name(), right=ast.Name()) | ast.Slice() | ast.Compare(ops=[_, _]):
                spans.append(_names_in(node))
            case ast.Call(func=ast.Name(id="range" | "comb") | ast.Attribute(attr="comb" | "perm")):
                spans.append(_names_in(node))
            case ast.Call(func=ast.Name(id="zip" | "map")):
                side_by_side[f"call {len(side_by_side)}"] = _names_in(node)
            case ast.Call(func=ast.Attribute(attr="split")):
                parses = True
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in _PARSERS:
                parses = True
            case ast.For(
                target=ast.Tuple(elts=[ast.Name(id=counter), _]), iter=ast.Call(func=ast.Name(id="enumerate"))
            ):
                side_by_side.setdefault(counter, []).extend(_names_in(node.iter))
            case ast.Subscript(value=sequence, slice=index):
                indexes.append(_names_in(node))
                if isinstance(index, ast.Name):
                    side_by_side.setdefault(index.id, []).extend(_names_in(sequence))
    docs = [ast.get_docstring(function) or "" for function in functions if function.name == method]
    return {
        "doc": "".join(docs[-1:]),
        "constants": list(_constants_looked_for(nodes)),
        "spans": spans,
        "indexes": indexes,
        "side_by_side": list(side_by_side.values()),
        "parses": parses,
        "only_matched": _only_matched(nodes),
        "picks_by_place": any(isinstance(node, ast.Subscript) and _is_number(node.slice) for node in nodes),
        "bisects": any(isinstance(node, (ast.FloorDiv, ast.RShift)) for node in nodes),
        "raised": [name for node in nodes if isinstance(node, ast.Raise) for name in _names_in(node)],
    }


def _only_matched(nodes: list[ast.AST]) -> list[str]:
    uses = Counter(node.id for node in nodes if isinstance(node, ast.Name))
    for node in nodes:
        match node:
            case ast.Compare(left=ast.Name(id=name), ops=[ast.Eq()], comparators=[ast.Constant()]):
                uses[name] -= 1
    return [name for name, others in uses.items() if not others]


def _is_number(node: ast.expr) -> bool:
    return ast.unparse(node).lstrip("-").isdigit()


def _names_in(node: ast.AST) -> list[str]:
    return [part.id for part in ast.walk(node) if isinstance(part, ast.Name)]


def _constants_looked_for(nodes: list[ast.AST]) -> Iterator[Any]:
    """All but those that the code only gives out, and regular expressions."""
    given_out: set[ast.AST | None] = set()
    for node in nodes:
        match node:
            case ast.Raise() | ast.JoinedStr() | ast.arg() | ast.Expr(value=ast.Constant()):
                given_out |= set(ast.walk(node))
            case ast.Return(value=result) | ast.Assert(msg=result):
                given_out.add(result)
            case ast.IfExp(body=one, orelse=other):
                given_out |= {one, other}
            case ast.Call(func=ast.Attribute(value=ast.Name(id="re")), args=[pattern, *_]):
                given_out.add(pattern)
    return (node.value for node in nodes if isinstance(node, ast.Constant) and node not in given_out)


def _scalars_in(value: Any, depth: int) -> list[Any]:
    if not isinstance(value, (list, tuple, set, frozenset, dict)):
        return [value]
    items = sorted(value, key=repr) if isinstance(value, (set, frozenset)) else list(value)
    items += value.values() if isinstance(value, dict) else ()
    return [scalar for item in items[:_MOST_CONSTANTS] for scalar in _scalars_in(item, depth - 1)] if depth else []
