"""The edits that add a statement without the reference: a jump, a special case, or one of the student's own again."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator
from itertools import combinations
from typing import Any

from .script import FUNCTIONS, INDENT, Edit, Rank, Script, Spot, Statement, expressions_in, parameters_of
from .variables import Variables

_MOST_LINES = 3
_MOST_SWAPPED = 4
_PLAIN_ANSWERS = ("0", "1", "-1", "[]", "''", "{}", "None", "True", "False")
_UNDONE = {" += ": " -= ", " -= ": " += ", ".add(": ".remove(", ".append(": ".remove("}


def added_steps(script: Script, variables: Variables, ran: Collection[int]) -> Iterator[Edit]:
    places = script.statements_on(ran)
    for place in places:
        for jump in _jumps(place, variables) if script.spots_beside(place, for_jump=True) else ():
            yield script.inserting(place.node, Spot.AFTER, [jump], Rank.STEP, f"A `{jump.split()[0]}` is missing")
        for jump in _jumps(place, variables) if isinstance(place.node, ast.If) and not place.node.orelse else ():
            yield script.inserting(place.node, Spot.AFTER, ["else:", INDENT + jump], Rank.STEP, "An `else` is missing")
        if isinstance(place.parent, FUNCTIONS):
            yield from _special_cases(script, variables, place)
        if isinstance(place.parent, FUNCTIONS) and place.index_in_block == 0:
            yield from _first_values(script, variables, place.parent)
        yield from _mirrored(script, variables, place)
        yield from _only_if_new(script, place)
    for statement in script.statements:
        for lines in _copies(script, statement):
            for place in reversed(places):
                if place.function is statement.function or "self." in lines[-1]:
                    for spot in reversed(script.spots_beside(place)):
                        yield script.inserting(place.node, spot, lines, Rank.STEP, _topic_of(statement, place))


def _jumps(place: Statement, variables: Variables) -> list[str]:
    jumps = ["break", "continue"] if place.loops else []
    if isinstance(place.function, FUNCTIONS):
        jumps += [f"return {value}" for value in (*variables.known_at(place), *_PLAIN_ANSWERS)]
    return jumps


def _read_by(statement: Statement, variables: Variables) -> list[str]:
    """The variables that its first line reads."""
    nodes = [node for node, _ in expressions_in(statement.node) if isinstance(getattr(node, "ctx", None), ast.Load)]
    return [name for name in dict.fromkeys(map(variables.name_of, nodes)) if name in variables.of(statement.function)]


def _special_cases(script: Script, variables: Variables, place: Statement) -> Iterator[Edit]:
    parameters = [] if place.index_in_block else parameters_of(place.parent)
    for name in dict.fromkeys([*parameters, *_read_by(place, variables)]):
        for answer in _PLAIN_ANSWERS:
            lines = [f"if not {name}:", f"{INDENT}return {answer}"]
            yield script.inserting(
                place.node, Spot.BEFORE, lines, Rank.STEP, "The case of 0 or an empty value is missing"
            )


def _mirrored(script: Script, variables: Variables, place: Statement) -> Iterator[Edit]:
    """The same once more, with two variables swapped, as for the other direction of an edge."""
    if isinstance(place.node, (ast.Assign, ast.AugAssign, ast.Expr)):
        words = re.split(r"(\w+)", script.text_of(place.node))
        for one, other in combinations(_read_by(place, variables)[:_MOST_SWAPPED], 2):
            line = "".join({one: other, other: one}.get(word, word) for word in words)
            yield script.inserting(place.node, Spot.AFTER, [line], Rank.STEP, "A step is taken in one direction only")


def _first_values(script: Script, variables: Variables, function: Any) -> Iterator[Edit]:
    for name, node in script.first_uses(function, [*variables.unset_in(function), *_only_updated(variables, function)]):
        for value in _PLAIN_ANSWERS:
            yield script.inserting(node, Spot.BEFORE, [f"{name} = {value}"], Rank.STEP, "A variable has no first value")


def _only_updated(variables: Variables, function: Any) -> list[str]:
    """The variables that may be read before they are set, since only a loop sets them."""
    uses = {name: variables.uses(function, name) for name in variables.of(function)}
    return [name for name, its in uses.items() if "Assign Store" not in its or "set in 0 loops" not in its]


def _only_if_new(script: Script, place: Statement) -> Iterator[Edit]:
    match place.node:
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=items, attr="append"), args=[item])):
            for test in (f"{script.operand(item)} not in {script.text_of(items)}", script.text_of(item)):
                yield script.guarding(place, f"if {test}:", "It appends without a check")


def _copies(script: Script, statement: Statement) -> Iterator[list[str]]:
    node = statement.node
    is_simple = isinstance(node, (ast.Assign, ast.AugAssign, ast.Expr))
    if is_simple or (isinstance(node, ast.If) and len(statement.span) <= _MOST_LINES and not script.is_elif(node)):
        lines = [line.removeprefix(script.margin_of(node)) for line in script.lines_in(statement.span)]
        yield lines
        for old, new in _UNDONE.items():
            if old in lines[0]:
                yield [lines[0].replace(old, new, 1)]


def _topic_of(copied: Statement, place: Statement) -> str:
    if copied.depth > place.depth:
        return "A step of a loop is needed once more outside it"
    if copied.depth < place.depth and isinstance(copied.node, ast.Assign):
        return "A variable is not reset"
    return "A variable is not updated"
