"""Rewrites a reference so that `probe.py` sees what it does, and can make it do one thing otherwise.

A *site* is a numbered place in the code. A *mark* is something that happened at a site. A *mutant* is the reference
with one site changed. The syntax tree is rewritten, and no opcode is traced, so that all Pythons count alike.
"""

from __future__ import annotations

import ast
import re
from copy import copy
from itertools import takewhile
from typing import Any, NamedTuple

PROBE = "_dice_judge_probe"

# A mark is its site times MARKS, plus one of these. FIRST is added for a guard's first answer in a call.
FALSE, TRUE, EQUAL, ONE_APART, REACHED = range(5)
FIRST = 8
MARKS = 16
# A mutant's change is one of these. A condition is made never or always to hold, and a number is lowered or raised.
NEVER, ALWAYS, OTHER, BACKWARDS = range(4)
# A call ends in one of these ways.
RETURNED, RAISED, SLOW = "returned", "raised", "slow"

SYMBOLS = {
    "Lt": "<",
    "LtE": "<=",
    "Gt": ">",
    "GtE": ">=",
    "Add": "+",
    "Sub": "-",
    "Mult": "*",
    "Div": "/",
    "FloorDiv": "//",
    "Mod": "%",
    "Pow": "**",
}
NEIGHBOURS = {
    "Lt": "LtE", "LtE": "Lt", "Gt": "GtE", "GtE": "Gt",
    "Add": "Sub", "Sub": "Add", "Mult": "Add", "Div": "FloorDiv", "FloorDiv": "Div", "Mod": "FloorDiv", "Pow": "Mult",
}  # fmt: skip
# These calls hide a branch: they change some values, and leave the others as they are.
TIDYING_METHODS = {"lower", "upper", "casefold", "strip", "lstrip", "rstrip", "replace", "capitalize", "title"}
TIDYING_FUNCTIONS = {"abs", "sorted", "round"}
CHOOSING = {"min", "max"}
ROUNDING = {"round", int.__name__, "floor", "ceil"}
# These do any amount of work without a line of Python.
LONG_RUNNING = {"range", "permutations", "product", "combinations", "combinations_with_replacement"}
FAST_GROWING = {"factorial", "comb", "perm", "pow"}
_WATCHED_FUNCTIONS = TIDYING_FUNCTIONS | CHOOSING | ROUNDING | LONG_RUNNING | FAST_GROWING | {"print"}
IN_TABLE = "look up in a table"
_BY_KEY = {"min", "max", "sorted", "sort"}
_LONGEST_QUOTE = 50


class Mutant(NamedTuple):
    site: int
    change: int
    needs: int  # Only a call with this mark can end otherwise.
    line: int
    words: str
    is_rule: bool  # The mutant lacks one of the reference's rules, and does not merely miscalculate.


class Refusal(NamedTuple):
    """On what grounds the reference raises, or returns False, None or -1. The default is for no condition."""

    names: tuple[str, ...] = ()
    compares_numbers: bool = False
    looks_at_text: bool = False
    raises: bool = False


_UNCONDITIONAL = Refusal()


class Instrumenter(ast.NodeTransformer):
    """Give it each function's definition in turn."""

    def __init__(self, text: str, targets: set[str], tables: set[str], prints: bool, has_state: bool) -> None:
        self.operations: list[str] = []  # Each site has the name of its operator or its function, if any.
        self.guards: set[int] = set()  # These conditions of the target stand outside every loop.
        self.mutants: list[Mutant] = []
        self.lines: dict[int, int] = {}  # The mark of each run of statements has its first line.
        self.refusals: dict[int, Refusal] = {}  # These marks mean that the reference has turned the input down.
        self.finds: set[int] = set()  # These marks mean that it has found what it looked for.
        self.tie_breakers: list[Mutant] = []  # Each of these would be as right, unless the statement settles ties.
        self._lines_of_text = text.encode().split(b"\n")
        self._targets = targets
        self._tables = tables
        self._has_state = has_state  # In a class, each change of the state is a rule too.
        self._prints = prints  # What the reference prints is a part of its answer.
        self._function = ""
        self._loops = 0
        self._block = 0
        self._is_in_assert = False
        self._is_loop_test = False

    # Statements

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, self._function = self._function, node.name
        has_docstring = ast.get_docstring(node) is not None
        body = self._statements(node.body[has_docstring:] or node.body)
        self._function = outer
        node.body = [ast.Expr(_probe("enter")), ast.Try(body, [], [], [ast.Expr(_probe("leave"))])]
        return node

    def visit_If(self, node: ast.If) -> ast.AST:
        refusal = _refusal_by(node.test)
        test = self._condition(node.test)
        return ast.copy_location(
            ast.If(test, self._statements(node.body, refusal), self._statements(node.orelse)), node
        )

    def visit_While(self, node: ast.While) -> ast.AST:
        self._loops += 1
        self._is_loop_test = True
        node.test = self._condition(node.test)
        self._is_loop_test = False
        node.body = self._statements(node.body)
        self._loops -= 1
        node.orelse = self._statements(node.orelse)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        breaks_ties = _picks_one(node) and not _goes_down(node.iter)
        node.iter = _probe("in_turn", self.visit(node.iter))
        if breaks_ties:
            node.iter = self._in_either_order(node.iter, node.lineno)
        self._loops += 1
        node.body = self._statements(node.body)
        self._loops -= 1
        node.orelse = self._statements(node.orelse)
        return node

    def visit_Try(self, node: ast.Try) -> ast.AST:
        node.body = self._statements(node.body)
        for handler in node.handlers:
            handler.body = self._statements(handler.body)
        node.orelse = self._statements(node.orelse)
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.guard = node.guard and self._condition(node.guard)
        node.body = self._statements(node.body)
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        """An assert says what is legal, so its boundaries are sought, but it has no mutants."""
        self._is_in_assert = True
        node.test = self.visit(node.test)
        self._is_in_assert = False
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        """Where more than one value is left on a stack, the other end would do as well."""
        self.generic_visit(node)
        match node.value:
            case ast.Call(func=ast.Attribute(value=ast.Name() as stack, attr="pop") as taking, args=[]):
                taking.value = self._in_either_order(stack, node.lineno)
            case ast.Subscript(value=ast.Name(id="stack") as stack) as taking:
                taking.value = self._in_either_order(stack, node.lineno)
        return node

    def _in_either_order(self, items: ast.expr, line: int) -> ast.expr:
        site = self._site()
        self.tie_breakers.append(Mutant(site, BACKWARDS, self._block, line, "", is_rule=False))
        return _probe("in_order", site, items)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return node  # No verdict rests on the message.

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if any(isinstance(part, ast.Call) for part in ast.walk(node.target)):
            return self.generic_visit(node)  # The target must be worked out only once.
        site = self._arithmetic_site(node, node.op, in_place=True)
        old = copy(node.target)
        old.ctx = ast.Load()
        new = _probe("calculate", site, old, self.visit(node.value))
        return ast.copy_location(ast.Assign([node.target], new), node)

    def _statements(self, statements: list[ast.stmt], refusal: Refusal = _UNCONDITIONAL) -> list[ast.stmt]:
        """A mark starts them, and follows each statement that may not be passed."""
        outer = self._block
        rewritten: list[ast.stmt] = []
        needs_mark = True
        for index, statement in enumerate(statements):
            if needs_mark:
                self._block = self._site() * MARKS + REACHED
                self.lines[self._block] = statement.lineno
                rewritten.append(ast.Expr(_probe("reach", self._block, _steps_of(statements[index:]))))
            if isinstance(statement, ast.Raise) or (self._is_at_a_guard and _returns_no(statement)):
                self.refusals[self._block] = refusal._replace(raises=isinstance(statement, ast.Raise))
            needs_mark = not _is_simple(statement)
            rewritten.append(self._statement(statement))
        self._block = outer
        return rewritten

    def _statement(self, statement: ast.stmt) -> ast.stmt:
        is_call = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
        sets_a_field = isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Attribute)
        is_update = (sets_a_field and self._function != "__init__") or isinstance(statement, ast.Delete)
        if not (is_call or is_update or isinstance(statement, (ast.Break, ast.Continue))):
            rewritten: ast.stmt = self.visit(statement)
            return rewritten
        site = self._site()
        if self._prints or not self._quoted(statement).startswith("`print("):
            self._mutant(site, OTHER, self._block, statement, "is left out", is_rule=self._has_state)
        is_as_written = ast.Compare(_attribute("site"), [ast.NotEq()], [ast.Constant(site)])
        return ast.If(is_as_written, [self.visit(statement)], [])

    # Conditions

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        return ast.IfExp(self._condition(node.test), self.visit(node.body), self.visit(node.orelse))

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        *firsts, last = node.values
        values = list(map(self._condition, firsts))
        return ast.BoolOp(node.op, [*values, self._condition(last) if isinstance(last, ast.Call) else self.visit(last)])

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        node.operand = self._condition(node.operand) if isinstance(node.op, ast.Not) else self.visit(node.operand)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """In a chain, the probe hands the middle operand on."""
        operands = [node.left, *node.comparators]
        links: list[ast.expr] = []
        for before, operator, after in zip(operands, node.ops, node.comparators, strict=False):
            name = type(operator).__name__
            site = self._condition_site(before, after, name)
            if name in ("Eq", "In", "NotEq", "NotIn"):
                self.finds.add(site * MARKS + (FALSE if name.startswith("Not") else TRUE))
            if name in NEIGHBOURS:
                words = f"has `{SYMBOLS[NEIGHBOURS[name]]}` for `{SYMBOLS[name]}`"
                self._mutant(site, OTHER, site * MARKS + EQUAL, before, words, after, is_rule=not self._is_loop_test)
            left = _attribute("middle") if links else self.visit(before)
            method = "look_up" if name in ("In", "NotIn") and self._is_table(after) else "compare"
            links.append(_probe(method, site, left, self.visit(after)))
        return ast.BoolOp(ast.And(), links) if links[1:] else links[0]

    def _condition(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.BoolOp):
            return ast.BoolOp(node.op, list(map(self._condition, node.values)))
        is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        if is_negation or isinstance(node, ast.Compare):
            rewritten: ast.expr = self.visit(node)
            return rewritten
        if isinstance(node, ast.Constant):
            return node
        return _probe("test", self._condition_site(node, node), self.visit(node))

    def _condition_site(self, first: ast.expr, last: ast.expr, operation: str = "") -> int:
        site = self._site(operation)
        if self._is_at_a_guard:
            self.guards.add(site)
        if not self._is_loop_test:
            self._mutant(site, NEVER, site * MARKS + TRUE, first, "is always false", last, is_rule=True)
            self._mutant(site, ALWAYS, site * MARKS + FALSE, first, "is always true", last, is_rule=True)
        return site

    # Other expressions

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        node.iter = _probe("in_turn", self.visit(node.iter))
        node.ifs = [_probe("step"), *map(self._condition, node.ifs)]
        return node

    def _visit_loop_expression(self, node: ast.expr) -> ast.AST:
        self._loops += 1
        self.generic_visit(node)
        self._loops -= 1
        return node

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_Lambda = _visit_loop_expression

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if type(node.value) not in (int, float):
            return node
        site = self._site()
        self._mutant(site, NEVER, self._block, node, "is one less")
        self._mutant(site, ALWAYS, self._block, node, "is one more")
        is_mutated = ast.Compare(_attribute("site"), [ast.Eq()], [ast.Constant(site)])
        return ast.IfExp(is_mutated, _probe("moved", node), node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        site = self._arithmetic_site(node, node.op)
        return ast.copy_location(_probe("calculate", site, self.visit(node.left), self.visit(node.right)), node)

    def _arithmetic_site(self, node: ast.expr | ast.stmt, operator: ast.operator, in_place: bool = False) -> int:
        name = type(operator).__name__
        site = self._site(f"i{name}" if in_place else name)
        if name in NEIGHBOURS:
            self._mutant(site, OTHER, self._block, node, f"has `{SYMBOLS[NEIGHBOURS[name]]}` for `{SYMBOLS[name]}`")
        return site

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        is_lookup = self._is_table(node.value) and not isinstance(node.slice, (ast.Slice, ast.Tuple))
        self.generic_visit(node)
        if is_lookup:
            node.slice = _probe("key", self._site(), node.slice)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        callee = node.func
        name = getattr(callee, "id", None) or getattr(callee, "attr", "")
        is_method = isinstance(callee, ast.Attribute)
        is_in_table = isinstance(callee, ast.Attribute) and self._is_table(callee.value)
        is_lookup = (is_method and name in ("get", "setdefault")) or (is_in_table and name in ("index", "find"))
        breaks_ties = name == "most_common" or (name in _BY_KEY and any(one.arg == "key" for one in node.keywords))
        if not (name in _WATCHED_FUNCTIONS or is_lookup or breaks_ties or (is_method and name in TIDYING_METHODS)):
            return self.generic_visit(node)
        site = self._site(IN_TABLE if is_lookup and is_in_table else name)
        if breaks_ties:
            self.tie_breakers.append(Mutant(site, BACKWARDS, self._block, node.lineno, "", is_rule=False))
        if name in TIDYING_METHODS | TIDYING_FUNCTIONS:
            self._mutant(site, OTHER, site * MARKS + TRUE, node, f"lacks `{name}`", is_rule=True)
        elif name in CHOOSING and len(node.args) == 2:
            self._mutant(site, NEVER, site * MARKS + TRUE, node, "is always the first of the two", is_rule=True)
            self._mutant(site, ALWAYS, site * MARKS + FALSE, node, "is always the second of the two", is_rule=True)
        self.generic_visit(node)
        return ast.copy_location(
            ast.Call(_attribute("call"), [ast.Constant(site), node.func, *node.args], node.keywords), node
        )

    def _is_table(self, node: ast.expr) -> bool:
        return is_literal_table(node) or (isinstance(node, ast.Name) and node.id in self._tables)

    # Sites and mutants

    @property
    def _is_at_a_guard(self) -> bool:
        return self._function in self._targets and not self._loops

    def _site(self, operation: str = "") -> int:
        self.operations.append(operation)
        return len(self.operations) - 1

    def _mutant(
        self, site: int, change: int, needs: int, first: Any, words: str, last: Any = None, is_rule: bool = False
    ) -> None:
        if not self._is_in_assert:
            self.mutants.append(
                Mutant(site, change, needs, first.lineno, f"{self._quoted(first, last)} {words}", is_rule)
            )

    def _quoted(self, first: Any, last: Any = None) -> str:
        """The code from one node to another, as far as it stands in the first line."""
        last = last or first
        end = last.end_col_offset if last.end_lineno == first.lineno else None
        code = b"".join(self._lines_of_text[first.lineno - 1 : first.lineno])[first.col_offset : end]
        text = code.decode(errors="replace").strip()
        return f"`{text[:_LONGEST_QUOTE]}...`" if len(text) > _LONGEST_QUOTE else f"`{text}`"


def is_literal_table(node: ast.expr) -> bool:
    if isinstance(node, ast.Dict):
        return bool(node.keys) and all(isinstance(key, ast.Constant) for key in node.keys)
    if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
        return sum(isinstance(item, ast.Constant) for item in node.elts) > 1
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _is_simple(statement: ast.stmt) -> bool:
    return not (hasattr(statement, "body") or isinstance(statement, ast.Match))


def _steps_of(statements: list[ast.stmt]) -> int:
    """Up to the next mark. Each call counts, since one of the library's has no marks of its own."""
    nodes = [node for statement in takewhile(_is_simple, statements) for node in ast.walk(statement)]
    return 1 + sum(isinstance(node, ast.Call) for node in nodes)


def _refusal_by(test: ast.expr) -> Refusal:
    nodes = list(ast.walk(test))
    names = tuple(node.id for node in nodes if isinstance(node, ast.Name))
    looks_at_text = any(isinstance(node, (ast.Call, ast.In, ast.NotIn)) for node in nodes)
    return Refusal(
        names, any(type(node).__name__ in SYMBOLS and isinstance(node, ast.cmpop) for node in nodes), looks_at_text
    )


def _goes_down(items: ast.AST) -> bool:
    """A loop that runs backwards does so on purpose."""
    return bool(re.search(r"\breversed\(|, -1\)|::-1\]", ast.unparse(items)))


def _picks_one(loop: ast.For) -> bool:
    """Whether it returns the first that fits, or keeps the best so far."""
    for node in ast.walk(loop):
        match node:
            case ast.Return(value=ast.Name() | ast.Tuple() | ast.Subscript() | ast.List()):
                return True
            case ast.If(test=ast.Compare(ops=[ast.Lt() | ast.Gt() | ast.LtE() | ast.GtE()]) as test, body=body):
                compared = {part.id for part in ast.walk(test) if isinstance(part, ast.Name)}
                names = [part for line in body for part in ast.walk(line) if isinstance(part, ast.Name)]
                assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
                if len(body) > 1 and assigned & compared:
                    return True
    return False


def _returns_no(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Return) and ast.unparse(statement) in ("return False", "return None", "return -1")


def _attribute(name: str) -> ast.expr:
    return ast.Attribute(ast.Name(PROBE, ast.Load()), name, ast.Load())


def _probe(method: str, *arguments: ast.expr | int) -> ast.expr:
    nodes = [ast.Constant(argument) if isinstance(argument, int) else argument for argument in arguments]
    return ast.Call(_attribute(method), nodes, [])
