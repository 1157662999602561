"""Runs an instrumented copy of a reference, and reads from its code what inputs it looks for. This runs in `host.py`.

No case takes its answer from here: that always comes from the reference as it was written.
"""

from __future__ import annotations

import ast
import math
import signal
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from ..own_code.engine import SOLUTION, Engine, Huge
from ..own_code.plain_data import MODULE, changes_its_module, plain
from ..own_code.transcript import same_value
from .instrument import OTHER, PROBE, RAISED, RETURNED, SLOW, Instrumenter, is_literal_table
from .probe import NO_SITE, Probe, TooSlow
from .spoiling import Spoil, spoils_in

_STEPS_OF_A_BACKSTOP = 500_000
_BACKSTOP_SECONDS = 0.5  # Only work that the probe cannot count, such as that of a regular expression, gets here.
_MOST_CONSTANTS = 200
_TIMES_THE_STEPS = 5  # A mutant that takes so many times the reference's steps, and these few more, is endless.
_SPARE_STEPS = 200
_STEPS_OF_A_CALL = 40  # Copying the arguments and the answer takes as long as so many.
_STEPS_OF_A_STEP = 10  # The same holds of each call in a story.
_MOST_HINTS = 40
# An exception has its name, the declared one that it counts as, its line, and whether a `raise` stands there.
Error = tuple[str, str, int, bool]
_PARSERS = {int.__name__, "float", "eval", "partition", "match", "fullmatch", "findall", "strptime", "fromisoformat"}
_CHANGING_METHODS = {"append", "add", "update", "setdefault", "extend", "pop"}


class _OutOfTime(TooSlow):
    """The backstop has ended a call."""


class Tracer:
    def __init__(self, text: str, path: str, engine: Engine) -> None:
        self._engine = engine
        self._callee = callee = engine.callee
        self._path = path
        tree = ast.parse(text)
        targets = {member.name for member in callee.members.values()} or {callee.name}
        own = [shape.title for one in callee.all_callees for part in one.params for shape in part.own_shapes()]
        functions = _functions_behind(tree, {*targets, callee.owner, *own})
        nodes = [node for function in functions for node in ast.walk(function)]
        stateful = _what_keeps_state(tree, [one for one in functions if not callee.members or one in tree.body], nodes)
        stateful = tree.body if callee.members and changes_its_module(text) else stateful
        self._raise_lines = {node.lineno for node in nodes if isinstance(node, ast.Raise)}
        self._names = [node.id for node in nodes if isinstance(node, ast.Name)]
        self._facts = _facts_of(nodes)
        owners = [node for node in tree.body if isinstance(node, ast.ClassDef) and node.name == callee.owner]
        documented: list[ast.FunctionDef | ast.ClassDef] = [*functions, *owners]
        docs = {node.name: doc for node in documented if (doc := ast.get_docstring(node))}
        self._facts["docs"] = docs

        prints = any(one.prints for one in callee.all_callees)
        instrumenter = Instrumenter(text, targets, _tables_in(tree, nodes), prints, bool(callee.members))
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
        resets = stateful if stateful is tree.body else [*futures, *stateful]
        self._reset = compile(ast.Module(resets, []), path, "exec", dont_inherit=True)
        self._errors: list[Error] = []  # These two are of the last call.
        self._marks_by_step: list[frozenset[int]] = []

    def facts(self) -> dict[str, Any]:
        """The fields of `Facts`."""
        of_class = vars(self._module[self._callee.owner]) if self._callee.members else {}
        values = [*map(self._module.get, self._names), *(one for name, one in of_class.items() if name[:2] != "__")]
        of_module = [scalar for value in values for scalar in _scalars_in(value, depth=3)]
        constants = [value for value in (*self._facts["constants"], *of_module) if type(value) in (int, float, str)]
        return self._facts | {"constants": list(dict.fromkeys(constants))[:_MOST_CONSTANTS]}

    def trials(self, inputs: list[Any], most_steps: int, harmless: Collection[Spoil] = ()) -> list[tuple[Any, ...]]:
        """For each input: how the call ends, its effect, its exceptions, and a Trial's fields from `marks` on."""
        trials: list[tuple[Any, ...]] = []
        probe = self._probe
        for args in inputs:
            if trials and probe.steps >= max(most_steps, _STEPS_OF_A_BACKSTOP):
                trials.append((SLOW, None, [], frozenset(), 0, [], False))  # The rest might each take as long.
                continue
            ending, effect = self._call(args, most_steps)
            trial: tuple[Any, ...] = (
                ending,
                effect,
                self._errors,
                frozenset(probe.marks),
                probe.steps,
                probe.hints,
                probe.is_fragile,
            )
            if self._callee.members and ending == RETURNED:
                marks_by_step = self._marks_by_step
                self._start(math.inf)
                trial += (marks_by_step, spoils_in(self._engine, plain(args[0]), effect[0], harmless))
            trials.append(trial)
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
                if not (self._is_same(right, other, is_unordered) or (by_answer and other[0] == SLOW)):
                    killed.append(place)
                work += self._probe.steps + _STEPS_OF_A_CALL
                if killed and first_only:
                    break
            results.append(killed)
            if work > most_work:
                break
        return results, work

    def _is_same(self, one: tuple[str, Any], other: tuple[str, Any], is_unordered: bool) -> bool:
        if one == other or one[0] != RETURNED or other[0] != RETURNED:
            return one == other
        if not self._callee.members:
            return _is_same_effect(one[1], other[1], is_unordered)
        members = self._callee.members
        pairs = zip(one[1][0], other[1][0], strict=False)
        return all(_is_same_effect(its, others, members[key].is_unordered) for (key, its), (_, others) in pairs)

    def _start(self, most_steps: float, site: int = NO_SITE, change: int = OTHER, floats: Iterable[float] = ()) -> None:
        self._probe.start(math.inf)
        exec(self._reset, self._module)
        self._engine.module = self._module
        self._errors, self._marks_by_step = [], []
        self._probe.start(most_steps, site, change, floats)

    def _call(self, args: Any, most_steps: int, site: int = NO_SITE, change: int = OTHER) -> tuple[str, Any]:
        """A call that raised an exception which is not declared gives only its name."""
        args = plain(list(args))
        floats = [] if site != NO_SITE else [one for one in _scalars_in(args, depth=3) if type(one) is float]
        self._start(most_steps, site, change, floats)
        try:
            effect = _within_backstop(lambda: self._story(*args) if self._callee.members else self._effect(args))
        except _OutOfTime:
            self._probe.steps = _STEPS_OF_A_BACKSTOP
            return SLOW, None
        except (TooSlow, Huge, RecursionError, MemoryError):
            return SLOW, None
        except (Exception, SystemExit) as error:
            self._note(error, "")
            return RAISED, type(error).__name__
        return (SLOW, None) if self._probe.steps > most_steps else (RETURNED, effect)

    def _effect(self, args: list[Any]) -> tuple[Any, ...]:
        return self._noted(self._engine.answer(args))

    def _story(self, steps: list[Any]) -> tuple[Any, ...]:
        """Each step has marks of its own. The hints of the last ones are kept, since those are the deepest."""
        probe = self._probe
        effects = []
        hints: list[tuple[Any, Any]] = []
        for member, effect in self._engine.story(steps):
            effects.append((member.key, self._noted(effect)))
            probe.step(_STEPS_OF_A_STEP)
            if probe.site == NO_SITE:
                self._marks_by_step.append(frozenset(probe.marks))
                hints += probe.hints
                probe.marks, probe.hints = set(), []
        probe.marks = probe.marks.union(*self._marks_by_step)
        probe.hints = list(dict.fromkeys(reversed(hints)))[:_MOST_HINTS]
        if len(effects) < len(steps):
            raise AssertionError("a story ends where an object cannot be made")
        return effects, (), (), "", ""

    def _noted(self, effect: tuple[Any, ...]) -> tuple[Any, ...]:
        result, changed, raised, error, printed = effect
        if raised:
            self._note(error, raised[0])
        return result, changed, raised[:1], "", printed

    def _note(self, error: BaseException, declared: str) -> None:
        line = _line_of(error, self._path)
        self._errors.append((type(error).__name__, declared, line, line in self._raise_lines))


def _within_backstop(call: Callable[[], Any]) -> Any:
    signal.setitimer(signal.ITIMER_VIRTUAL, _BACKSTOP_SECONDS)
    try:
        return call()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _interrupt(*_: object) -> None:
    raise _OutOfTime


signal.signal(signal.SIGVTALRM, _interrupt)


def _line_of(error: BaseException, path: str) -> int:
    """The innermost line of the reference that led to it."""
    line = 0
    trace = error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == path:
            line = trace.tb_lineno
        trace = trace.tb_next
    return line


def _is_same_effect(one: tuple[Any, ...], other: tuple[Any, ...], is_unordered: bool) -> bool:
    return one[2:] == other[2:] and all(same_value(one[at], other[at], 1e-6, is_unordered) for at in (0, 1))


def _functions_behind(tree: ast.Module, targets: set[str]) -> list[ast.FunctionDef]:
    """The targets, and the functions and methods that they may call."""
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    owners: list[ast.Module | ast.ClassDef] = [tree, *classes]
    defined = [
        (getattr(owner, "name", ""), node)
        for owner in owners
        for node in owner.body
        if isinstance(node, ast.FunctionDef)
    ]
    # A class that the targets never name cannot be theirs, whatever its methods are called.
    names = {"", SOLUTION, *targets}
    while True:
        found = [node for owner, node in defined if owner in names and (node.name in names or _is_implied(node))]
        roots: list[ast.AST] = [*found, *(base for one in classes if one.name in names for base in one.bases)]
        used = {getattr(part, "id", None) or getattr(part, "attr", "") for node in roots for part in ast.walk(node)}
        if used <= names:
            return found
        names |= used


def _is_implied(node: ast.FunctionDef) -> bool:
    """Whether Python may call it though no code names it. No case shows a hash, or a `repr` that is no target."""
    return node.name.startswith("__") and node.name not in ("__hash__", "__repr__")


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


def _facts_of(nodes: list[ast.AST]) -> dict[str, Any]:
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
    return {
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
