"""The small edits that need no reference: those that make its mutants, and the slips that beginners make besides."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator
from itertools import combinations
from typing import Any

from ...problem.growing.instrument import NEIGHBOURS, SYMBOLS
from .script import FUNCTIONS, INDENT, JUMPS, LOOPS, Edit, Rank, Script, Statement, callee_of, expressions_in
from .variables import Variables

# Each is a rank, the text that takes a node's place, and the topic.
Rewrites = Iterator[tuple[Rank, str, str]]

_SYMBOLS = SYMBOLS | {
    "Eq": "==", "NotEq": "!=", "Is": "is", "IsNot": "is not", "In": "in", "NotIn": "not in", "And": "and", "Or": "or",
    "BitAnd": "&", "BitOr": "|", "BitXor": "^", "LShift": "<<", "RShift": ">>", "MatMult": "@",
}  # fmt: skip
_NEIGHBOURS = {_SYMBOLS[one]: _SYMBOLS[other] for one, other in NEIGHBOURS.items()}
_NEIGHBOURS |= {"is": "==", "is not": "!=", "and": "or", "or": "and", "^": "**"}
# One operator or name of a family is easily taken for another.
_OPERATORS = (["<", "<=", ">", ">=", "==", "!="], ["+", "-", "*", "/", "//", "%"], ["in", "not in"], ["&", "|"])
_RELATED_NAMES = (
    "min max, any all, int round float, floor ceil, sum len, keys values items, bisect_left bisect_right, "
    "append extend, append appendleft, pop popleft, remove pop discard, sort reverse, lower upper, find rfind, "
    "split rsplit, strip lstrip rstrip, isalpha isalnum isdigit, islower isupper, startswith endswith"
)
_NAMES = [family.split() for family in _RELATED_NAMES.split(",")]
_ZERO_AS_NONE = "0 or an empty value is taken for None"
_BY_ONE = {"+": "too low", "-": "too high"}
_NO_NUMBERS = (ast.List, ast.Tuple, ast.Dict, ast.Set, ast.ListComp, ast.Compare, ast.BoolOp, ast.Constant, ast.Slice)


def small_edits(script: Script, variables: Variables, ran: Collection[int]) -> Iterator[Edit]:
    """An edit can mend a failed call only where that call went, so `ran` has the lines that all such calls ran."""
    for statement in script.statements_on(ran):
        for rank, text, topic in _of_statement(script, statement):
            yield script.replacing(statement.node, text, rank, topic)
        for node, parent in expressions_in(statement.node):
            for rank, text, topic in (*_of_expression(script, node), *_in_its_place(script, node, parent)):
                yield script.replacing(node, text, rank, topic)
    for statement in script.statements:
        neighbours = [statement.parent, *statement.block]
        if script.is_elif(statement.node):  # The fault may be that it did not run.
            yield script.replacing(
                statement.node, script.text_of(statement.node)[2:], Rank.SLIP, _instead("if", "elif")
            )
        elif any(getattr(node, "lineno", 0) in ran for node in neighbours):
            yield from _moves(script, statement)
    for statement in script.statements_on(ran):  # These are the most, so the budget had best end among them.
        for node, parent in expressions_in(statement.node):
            for rank, text, topic in _other_names(statement, variables, node, parent):
                yield script.replacing(node, text, rank, topic)


def _instead(new: str, old: str) -> str:
    return f"`{old}` should be `{new}`"


def _other_operators(operator: ast.AST) -> Iterator[tuple[Rank, str, str]]:
    old = _SYMBOLS[type(operator).__name__]
    family = next((family for family in _OPERATORS if old in family), [])
    for new in dict.fromkeys([_NEIGHBOURS.get(old, old), *family]):
        if new != old:
            yield Rank.SLIP if new == _NEIGHBOURS.get(old) else Rank.MIX_UP, new, _instead(new, old)


def _of_expression(script: Script, node: Any) -> Rewrites:
    operand = script.operand
    match node:
        case ast.Compare():
            yield from _of_comparison(script, node)
        case ast.BinOp():
            left, right = operand(node.left), operand(node.right)
            symbol = _SYMBOLS[type(node.op).__name__]
            for rank, new, topic in _other_operators(node.op):
                yield rank, f"{left} {new} {right}", topic
            yield Rank.MIX_UP, f"{right} {symbol} {left}", f"The two sides of `{symbol}` are swapped"
            is_by_one = right == "1" and symbol in _BY_ONE
            yield Rank.SLIP if is_by_one else Rank.MIX_UP, left, f"`{symbol} {'1' if is_by_one else '...'}` is too much"
            yield Rank.MIX_UP, right, f"`... {symbol}` is too much"
            if isinstance(node.right, ast.BinOp) or isinstance(node.left, ast.BinOp):
                yield from _regrouped(script, node, symbol)
        case ast.BoolOp():
            parts = list(map(operand, node.values))
            symbol = _SYMBOLS[type(node.op).__name__]
            for rank, new, topic in _other_operators(node.op):
                yield rank, f" {new} ".join(parts), topic
            for index in range(len(parts)):
                yield Rank.MIX_UP, f" {symbol} ".join(parts[:index] + parts[index + 1 :]), "A condition is too much"
            yield Rank.MIX_UP, f" {symbol} ".join(reversed(parts)), "Two conditions are in the wrong order"
        case ast.UnaryOp():
            yield Rank.MIX_UP, operand(node.operand), "A `not` or a minus sign is too much"
            yield Rank.MIX_UP, f"{operand(node.operand)} is None", _ZERO_AS_NONE
        case ast.Constant(value=bool(truth)):
            yield Rank.SLIP, str(not truth), _instead(str(not truth), str(truth))
        case ast.Constant(value=None):
            yield from ((Rank.MIX_UP, other, _instead(other, "None")) for other in ("False", "0"))
        case ast.Constant(value=int() | float() as number):
            yield Rank.SLIP, str(number + 1), "A number is one too low"
            yield Rank.SLIP, str(number - 1), "A number is one too high"
        case ast.IfExp():
            for branch in (node.body, node.orelse):
                yield Rank.MIX_UP, operand(branch), "A condition is too much"
        case ast.Call():
            yield from _of_call(script, node)
        case ast.Subscript():
            yield Rank.MIX_UP, operand(node.value), "An index or a slice is too much"
            yield Rank.MIX_UP, f"{operand(node.value)}.get({script.text_of(node.slice)}, 0)", "A key may be missing"
            yield Rank.MIX_UP, script.text_of(node.slice), "An element and its index are mixed up"
        case ast.Tuple(elts=[first, second]) | ast.List(elts=[first, second]):
            swapped = f"{operand(second)}, {operand(first)}"
            yield Rank.MIX_UP, f"[{swapped}]" if isinstance(node, ast.List) else swapped, "Two values are swapped"
    if isinstance(node, (ast.Tuple, ast.List)) and isinstance(node.ctx, ast.Load):
        items = "".join(f"{operand(item)}, " for item in node.elts)
        yield (
            Rank.MIX_UP,
            f"({items})" if isinstance(node, ast.List) else f"[{items}]",
            "A list and a tuple are mixed up",
        )
    if isinstance(node, ast.BinOp) and isinstance(node.left, ast.List) and isinstance(node.op, ast.Mult):
        rows = f"{script.text_of(node.left)[:-1]} for _ in range({script.text_of(node.right)})]"
        yield Rank.SLIP, rows, "All the rows are one list"


def _of_comparison(script: Script, node: ast.Compare) -> Rewrites:
    words = [script.operand(node.left)]
    for operator, right in zip(node.ops, node.comparators, strict=True):
        words += [_SYMBOLS[type(operator).__name__], script.operand(right)]
    for index, operator in enumerate(node.ops):
        for rank, new, topic in _other_operators(operator):
            yield rank, " ".join([*words[: 2 * index + 1], new, *words[2 * index + 2 :]]), topic


def _regrouped(script: Script, node: Any, symbol: str) -> Rewrites:
    operand = script.operand
    topic = "Brackets are missing or misplaced"
    if isinstance(inner := node.left, ast.BinOp):
        first = f"{operand(inner.left)} {_SYMBOLS[type(inner.op).__name__]}"
        yield Rank.MIX_UP, f"{first} ({operand(inner.right)} {symbol} {operand(node.right)})", topic
    if isinstance(inner := node.right, ast.BinOp):
        last = f"{_SYMBOLS[type(inner.op).__name__]} {operand(inner.right)}"
        yield Rank.MIX_UP, f"({operand(node.left)} {symbol} {operand(inner.left)}) {last}", topic


def _of_call(script: Script, node: Any) -> Rewrites:
    callee = script.text_of(node.func)
    owner, dot, name = callee.rpartition(".")
    args = [*map(script.operand, node.args), *map(script.text_of, node.keywords)]

    def call(arguments: list[str], function: str = callee) -> str:
        return f"{function}({', '.join(arguments)})"

    for other in (other for family in _NAMES if name in family for other in family if other != name):
        yield Rank.SLIP, call(args, f"{owner}{dot}{other}"), _instead(other, name)
    for index, argument in enumerate(args):
        yield Rank.MIX_UP, call(args[:index] + args[index + 1 :]), "An argument is too much"
        if index < len(node.args):
            yield Rank.MIX_UP, argument, "A call is too much"
    for first, second in combinations(range(len(node.args)), 2):
        swapped = list(args)
        swapped[first], swapped[second] = args[second], args[first]
        yield Rank.MIX_UP, call(swapped), "Two arguments are swapped"
    if name == "append" and len(args) == 1:
        yield Rank.MIX_UP, call(["0", *args], f"{owner}.insert"), "It adds at the wrong end"
    if len(args) == 1 and not dot:
        yield Rank.MIX_UP, f"{callee}[{args[0]}]", "Round brackets should be square ones"
    if dot:
        yield Rank.MIX_UP, owner, "A call is too much"
    if name in ("sort", "sorted"):
        yield Rank.SLIP, call([*args, "reverse=True"]), "It sorts the wrong way round"
    if name == "pop" and not args:
        yield Rank.SLIP, call(["0"]), _instead("pop(0)", "pop()")
    if name == "range" and len(args) == 1:
        yield Rank.SLIP, call(["1", *args]), "A range starts too early"
    if name == "range" and len(args) == 2:
        yield Rank.MIX_UP, call([*args, "-1"]), "A range lacks its step"


def _in_its_place(script: Script, node: Any, parent: Any) -> Rewrites:
    """These depend on what the expression is used for."""
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load) or node is getattr(parent, "func", None):
        return
    text = script.operand(node)
    is_bound = isinstance(parent, ast.Slice) or callee_of(parent) == "range"
    is_index = node is getattr(parent, "slice", None)
    is_condition = node is getattr(parent, "test", None) or isinstance(parent, ast.BoolOp)
    is_owner = isinstance(parent, (ast.Attribute, ast.Subscript, ast.Expr)) and not is_index
    is_looped_over = node is getattr(parent, "iter", None)
    if not (isinstance(node, _NO_NUMBERS) or is_condition or is_owner or is_looped_over):
        noun = "A bound" if is_bound else "An index" if is_index else "A value"
        for sign, words in _BY_ONE.items():
            yield Rank.SLIP if is_bound else Rank.MAKESHIFT, f"{text} {sign} 1", f"{noun} is one {words}"
    if is_condition:
        yield Rank.MIX_UP, f"not {text}", "A condition is the wrong way round"
    if is_condition and not isinstance(node, _NO_NUMBERS):
        yield Rank.MIX_UP, f"{text} is not None", _ZERO_AS_NONE
    if is_condition and not isinstance(parent, ast.While):
        yield Rank.MAKESHIFT, "True", "A condition is too much"
    if is_looped_over:
        yield Rank.MIX_UP, f"list({text})[::-1]", "A loop runs the wrong way"
        yield Rank.MAKESHIFT, f"sorted({text})", "A loop lacks `sorted`"
        yield Rank.MIX_UP, f"range({text})", "A loop lacks `range`"
        yield Rank.MIX_UP, f"range(len({text}))", "A loop runs over the elements, and not their indexes"
    if isinstance(node, (ast.Name, ast.Attribute)) and not (is_condition or is_owner or is_index or is_bound):
        yield Rank.SLIP if is_looped_over else Rank.MIX_UP, f"{text}.copy()", "A copy is missing"
    if isinstance(node, ast.Attribute):
        yield Rank.SLIP, f"{text}()", "A method is named, but not called"
    if is_bound and isinstance(node, ast.Name):
        yield Rank.SLIP, f"len({text})", "A bound lacks `len`"


def _other_names(statement: Statement, variables: Variables, node: Any, parent: Any) -> Rewrites:
    name = variables.name_of(node)
    own = variables.of(statement.function)
    is_read = not isinstance(getattr(node, "ctx", None), ast.Store)
    unset = variables.unset_in(statement.function)
    if name in unset:
        for other in [*own, *variables.functions, "True", "False", "None"]:
            yield Rank.SLIP, other, "A name is misspelt"
    elif name in own:
        for other in () if is_read else unset:
            yield Rank.MIX_UP, other, "A name is misspelt"
        for other in variables.most_like(name, statement):
            yield Rank.MIX_UP if is_read else Rank.BORROWED, other, "It uses the wrong variable"
    is_plain_value = is_read and not isinstance(parent, (ast.Attribute, ast.Subscript))
    if is_plain_value and (name in own or isinstance(node, ast.Constant)):
        for other in variables.known_at(statement):
            yield Rank.MAKESHIFT, f"len({other})", "A length belongs in place of a value"
            if not name:
                yield Rank.MAKESHIFT, other, "A variable belongs in place of a constant"
    if is_read and name in own and callee_of(parent) == "len":
        yield Rank.MIX_UP, f"{name}[0]", "Rows and columns are mixed up"


def _of_statement(script: Script, statement: Statement) -> Rewrites:
    """Each replaces the statement's first line."""
    node = statement.node
    text = script.text_of(node)
    match node:
        case ast.AugAssign():
            target, value = script.text_of(node.target), script.operand(node.value)
            old = f"{_SYMBOLS[type(node.op).__name__]}="
            for rank, new, _ in _other_operators(node.op):
                yield rank, f"{target} {new}= {value}", _instead(f"{new}=", old)
            yield Rank.SLIP, f"{target} = {value}", _instead("=", old)
            yield from _best_so_far(target, value)
            yield Rank.MIX_UP, f"{target}.append({value})", _instead("append", old)
            yield Rank.MIX_UP, f"{target} = {value} {old[:-1]} {target}", f"The two sides of `{old[:-1]}` are swapped"
        case ast.Assign(targets=[first]):
            target, value = script.text_of(first), script.operand(node.value)
            for new in ("+=", "-=", "*="):
                yield Rank.SLIP, f"{target} {new} {value}", _instead(new, "=")
            yield Rank.MIX_UP, f"{target}[:] = {value}", "It makes a new list, and does not change the old one"
            yield from _best_so_far(target, value)
            if isinstance(node.value, ast.Call):
                yield Rank.SLIP, value, "It keeps the result of a call that has none"
        case ast.Expr(value=ast.Compare(ops=[ast.Eq()])):
            yield Rank.SLIP, text.replace(" == ", " = ", 1), _instead("=", "==")
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[shown])):
            yield Rank.SLIP, f"return {script.operand(shown)}", _instead("return", "print")
        case ast.Expr():
            yield Rank.SLIP, f"return {text}", "A `return` is missing"
            for name in dict.fromkeys(part.id for part in ast.walk(node) if isinstance(part, ast.Name)):
                yield Rank.SLIP, f"{name} = {text}", "A result is thrown away"
        case ast.Return(value=ast.expr() as result):
            yield Rank.MAKESHIFT, f"print({script.operand(result)})", _instead("print", "return")
        case ast.Break():
            yield Rank.SLIP, "continue", _instead("continue", "break")
        case ast.Continue():
            yield Rank.SLIP, "break", _instead("break", "continue")
        case ast.If() | ast.While():
            old, _, rest = text.partition(" ")
            for new in ("if", "elif") if isinstance(node.body[-1], JUMPS) else ("if", "elif", "while"):
                yield Rank.SLIP, f"{new} {rest}", _instead(new, old)


def _best_so_far(target: str, value: str) -> Rewrites:
    for choice in ("max", "min"):
        yield Rank.BORROWED, f"{target} = {choice}({target}, {value})", f"It lacks a `{choice}`"


def _moves(script: Script, statement: Statement) -> Iterator[Edit]:
    """The statement goes, or goes elsewhere."""
    node, parent, block = statement.node, statement.parent, statement.block
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return
    span = statement.span
    own = script.lines_in(span)
    line = script.own_line(node)
    gap = [] if block[1:] else [f"{script.margin_of(node)}pass"]
    index = statement.index_in_block
    rank = Rank.MAKESHIFT if len(own) > 2 else Rank.MIX_UP
    yield Edit(rank, "A statement is too much", span, gap, line)
    if index:
        before = script.lines_in(range(block[index - 1].lineno, span.start))
        both = range(block[index - 1].lineno, span.stop)
        yield Edit(Rank.MIX_UP, "Two statements are in the wrong order", both, own + before, line)
    if index and hasattr(block[index - 1], "body"):
        yield Edit(Rank.SLIP, "A statement is not indented far enough", span, [INDENT + one for one in own], line)
    if index and isinstance(block[index - 1], ast.If):
        under_else = [f"{script.margin_of(node)}else:", *(INDENT + one for one in own)]
        yield Edit(Rank.MIX_UP, "An `else` is missing", span, under_else, line)
    for outer in dict.fromkeys([parent, *statement.loops[-1:]]):
        if isinstance(outer, (ast.If, *LOOPS)):
            yield from _moves_out(script, statement, outer, gap)


def _moves_out(script: Script, statement: Statement, outer: Any, gap: list[str]) -> Iterator[Edit]:
    """To just after the `if` or the loop around it, or to just before."""
    span = statement.span
    moved = [
        script.margin_of(outer) + line.removeprefix(script.margin_of(statement.node)) for line in script.lines_in(span)
    ]
    line = script.own_line(statement.node)
    topic = "A statement is indented too far"
    before = script.lines_in(range(outer.lineno, span.start))
    after = script.lines_in(range(span.stop, outer.end_lineno + 1))
    rank = Rank.MAKESHIFT if after else Rank.SLIP
    yield Edit(rank, topic, range(span.start, outer.end_lineno + 1), gap + after + moved, line)
    if not script.is_elif(outer):
        yield Edit(Rank.MIX_UP, topic, range(outer.lineno, span.stop), moved + before + gap, line)
