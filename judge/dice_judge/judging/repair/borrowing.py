"""The edits that take a part of the reference, and write it in the student's own variables."""

from __future__ import annotations

import ast
import heapq
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from keyword import iskeyword
from typing import Any, NamedTuple

from ...text import clip
from .script import (
    FUNCTIONS,
    JUMPS,
    Edit,
    Rank,
    Script,
    Spot,
    Statement,
    expressions_in,
    parameters_of,
    span_of,
    statements_in,
)
from .variables import Variables, likeness

# A borrowed part is a small change only up to this share of the words of the reference, and of the student's code.
# Otherwise a stub would be one change away from any short solution.
_MOST_SHARE = 0.4
_MOST_LINES = 4
_MOST_COUNTERPARTS = 3  # So many of the student's variables are tried for one of the reference's.
_MOST_READINGS = 4
_MOST_VARIABLES = 6
_MOST_LIKE_PARTS = 4
_HOLE = "\0"
_VARIABLE = re.compile("\1(.*?)\2")
_WORD = re.compile(r"""'[^']*'|[\w.]+|[-+*/%<>=!]+""")
_NAME = re.compile(r"\w+")


class Part(NamedTuple):
    """A piece of the reference."""

    node: Any
    template: str  # This is its text, in which `_VARIABLE` finds each variable.
    statement: Statement

    @property
    def quoted(self) -> str:
        text = " ".join(_VARIABLE.sub(r"\1", self.template).replace(_HOLE, "...").split())
        return f"`{clip(text, 80)}`"


def _words(text: str) -> Counter[str]:
    return Counter(word for word in _WORD.findall(text) if not iskeyword(word))


def added_words(script: Script, edit: Edit) -> int:
    old, new = ("\n".join(lines) for lines in (script.lines_in(edit.replaced), edit.lines))
    return (_words(new) - _words(old)).total()


class Reference:
    """What the functions that have a hand in the answer offer."""

    def __init__(self, script: Script) -> None:
        self.script = script
        everything = list(statements_in(script.tree))
        self.variables = Variables(script.tree, everything)
        self._statements = [one for one in script.statements if not isinstance(one.node, (ast.Assert, *FUNCTIONS))]
        self._statements = [one for one in self._statements if isinstance(one.function, FUNCTIONS)]
        self.size = _words("\n".join(script.text_of(one.node) for one in self._statements)).total()
        self._assignments = [one for one in everything if isinstance(one.node, ast.Assign)]

    def statements_for(self, function: Any, own_functions: Collection[str]) -> list[Statement]:
        """Where both have functions of one name, those are taken to do the same job."""
        name = getattr(function, "name", "")
        if name not in self.variables.functions:
            return self._statements
        return [one for one in self._statements if one.function.name == name or one.function.name not in own_functions]

    def part(self, node: Any, statement: Statement, hole: Any = None) -> Part:
        """Of an expression, or of the first line of a statement."""
        line = self.script.lines[node.lineno - 1].encode()
        is_statement = isinstance(node, ast.stmt)
        inner = [part for part, _ in expressions_in(node)] + [node] * (not is_statement)
        known = self.variables.of(statement.function)
        own = _own_variables(inner)
        marks = [(hole.col_offset, hole.end_col_offset, _HOLE)] if hole else []
        for part in inner:
            name = self.variables.name_of(part)
            if name in known and name not in own:
                marks.append((part.col_offset, part.end_col_offset, f"\1{name}\2"))
        position = node.col_offset
        end = len(line) if is_statement else node.end_col_offset
        pieces = []
        for start, stop, text in sorted(marks, key=lambda mark: (mark[0], -mark[1], mark[2])):
            if start >= position:
                pieces += [line[position:start].decode(errors="ignore"), text]
                position = stop
        return Part(node, "".join(pieces) + line[position:end].decode(errors="ignore"), statement)

    def whole(self, statement: Statement) -> Part | None:
        """A statement with its body, but with no `else`. It is None if that is long."""
        node = statement.node
        end = node.body[-1].end_lineno if hasattr(node, "body") else node.lineno
        inner = [statement, *(one for one in statements_in(node, statement.function) if one.node.lineno <= end)]
        if len(inner) > _MOST_LINES or len(inner) != end - node.lineno + 1:
            return None
        margin = self.script.margin_of(node)
        lines = [
            self.script.margin_of(one.node).removeprefix(margin) + self.part(one.node, one).template for one in inner
        ]
        return Part(node, re.sub("^elif ", "if ", "\n".join(lines)), statement)

    def definition(self, name: str, function: Any) -> Part | None:
        """The value of a variable that is set in only one place. A student may have it written out."""
        setters = [one for one in self._assignments if one.function in (function, self.script.tree)]
        setters = [one for one in setters if self.variables.name_of(one.node.targets[0]) == name]
        uses = self.variables.uses(function, name)
        is_changed = any(use.startswith(("AugAssign.target", "parameter", "value of append")) for use in uses)
        return self.part(setters[0].node.value, setters[0]) if len(setters) == 1 and not is_changed else None


def _own_variables(nodes: Sequence[Any]) -> set[str]:
    """Those of the lambdas and the comprehensions among the nodes."""
    targets = [loop.target for node in nodes for loop in getattr(node, "generators", ())]
    names = {part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)}
    return names | {arg.arg for node in nodes if isinstance(node, ast.Lambda) for arg in node.args.args}


class Borrower:
    """For one function of the student's."""

    def __init__(self, script: Script, variables: Variables, reference: Reference, function: Any) -> None:
        self._script = script
        self._variables = variables
        self._reference = reference
        self._function = function
        self._counterparts: dict[tuple[str, Any], list[tuple[float, str]]] = {}
        lines = span_of(function) if isinstance(function, FUNCTIONS) else range(1, len(script.lines) + 1)
        self._last_line_with = {name: line for line in lines for name in _NAME.findall(script.lines[line - 1])}
        size = _words("\n".join(script.text_of(one.node) for one in script.statements)).total()
        self._most_words = _MOST_SHARE * min(size, reference.size)

    def edits(self, own: Sequence[Statement]) -> Iterator[Edit]:
        """`own` has those of the function's statements that may be changed."""
        expressions = [pair for one in own for pair in expressions_in(one.node) if _is_value(*pair)]
        reference = self._reference
        for lender in reference.statements_for(self._function, self._variables.functions):
            edits = [*self._inserted(lender, own), *self._in_place_of_statements(lender, own)]
            for node, parent in expressions_in(lender.node):
                if _is_value(node, parent) and not isinstance(lender.node, ast.Raise):
                    edits += self._in_place_of_expressions(reference.part(node, lender), parent, expressions)
                    edits += self._around_expressions(node, lender, expressions)
            yield from (edit for edit in edits if self._is_small(edit) and not self._drops_a_result(edit))

    def _is_small(self, edit: Edit) -> bool:
        return added_words(self._script, edit) <= self._most_words

    def _drops_a_result(self, edit: Edit) -> bool:
        """Whether a variable that other lines work out is then read no more. The fault would lie in those."""
        old, new = (_NAME.findall("\n".join(lines)) for lines in (self._script.lines_in(edit.replaced), edit.lines))
        dropped = (self._variables.of(self._function).keys() & set(old)).difference(new, parameters_of(self._function))
        return any(self._last_line_with.get(name) in edit.replaced for name in dropped)

    # The student's variables for the reference's

    def _readings(self, part: Part, depth: int = 0) -> list[tuple[float, str]]:
        """The likeliest ways to write the part, each with how well its variables fit."""
        names = list(dict.fromkeys(_VARIABLE.findall(part.template)))
        if len(names) > _MOST_VARIABLES:
            return []
        choices = product(*(self._counterparts_of(name, part.statement.function, depth) for name in names))
        distinct = (choice for choice in choices if len({text for _, text in choice}) == len(choice))
        readings = []
        for choice in heapq.nlargest(_MOST_READINGS, distinct, key=lambda choice: sum(fit for fit, _ in choice)):
            text = part.template
            for name, (_, own) in zip(names, choice, strict=True):
                text = text.replace(f"\1{name}\2", own)
            readings.append((min((fit for fit, _ in choice), default=1), text))
        return readings

    def _counterparts_of(self, name: str, function: Any, depth: int) -> list[tuple[float, str]]:
        if (name, function) not in self._counterparts:
            uses = self._reference.variables.uses(function, name)
            fits = []
            for own in self._variables.of(self._function):
                fits.append((likeness(uses, self._variables.uses(self._function, own)) + (own == name) / 2, own))
            fits = heapq.nlargest(_MOST_COUNTERPARTS, fits)
            if depth < 2 and (definition := self._reference.definition(name, function)):
                fits += [(min(fit, 0.5), f"({text})") for fit, text in self._readings(definition, depth + 1)[:1]]
            self._counterparts[name, function] = fits
        return self._counterparts[name, function]

    # The edits

    def _inserted(self, lender: Statement, own: Sequence[Statement]) -> Iterator[Edit]:
        part = self._reference.whole(lender)
        if part is None:
            return
        script = self._script
        topic = f"It lacks {part.quoted}"
        # A step that the reference takes late most likely belongs late.
        is_late = 2 * lender.index_in_block >= len(lender.block)
        places = sorted(own[::-1] if is_late else own, key=lambda one: abs(one.depth - lender.depth))
        for _, text in self._readings(part):
            lines = text.split("\n")
            names = set(_words(text))
            for place in places:
                node = place.node
                unset = (names & self._variables.of(self._function).keys()) - set(self._variables.known_at(place))
                if unset and not isinstance(lender.node, ast.Assign):
                    continue
                header = script.text_of(node)
                for spot in script.spots_beside(place, for_jump=isinstance(lender.node, JUMPS)):
                    yield script.inserting(node, spot, lines, Rank.STEP, topic)
                if isinstance(node, ast.If) and isinstance(lender.node, ast.If):
                    keyword, _, test = header.partition(" ")
                    branch = [keyword + lines[0].removeprefix("if"), *lines[1:], f"elif {test}"]
                    edit = script.inserting(node, Spot.BEFORE, branch, Rank.STEP, topic)
                    yield edit._replace(replaced=range(node.lineno, node.lineno + 1))

    def _in_place_of_statements(self, lender: Statement, own: Sequence[Statement]) -> Iterator[Edit]:
        script = self._script
        part = self._reference.part(lender.node, lender)
        for _, text in self._readings(part):
            nodes = [one.node for one in own if _may_become(script, one, lender.node, text)]
            placeholders = [node for node in nodes if isinstance(node, ast.Pass)]
            for node in [*placeholders, *self._most_like(text, nodes)]:
                yield script.replacing(node, text, Rank.BORROWED, f"A statement should be {part.quoted}")
            for one in own if isinstance(lender.node, ast.If) else ():
                if not hasattr(one.node, "body") and one.depth == lender.depth:
                    yield script.guarding(one, text.removeprefix("el"), f"A statement belongs under {part.quoted}")

    def _in_place_of_expressions(self, part: Part, parent: Any, own: Sequence[tuple[Any, Any]]) -> Iterator[Edit]:
        script = self._script
        topic = f"An expression should be {part.quoted}"
        if isinstance(part.node, ast.Name) and part.template.startswith("\1"):
            return
        for _, text in self._readings(part):
            if _is_condition(part.node, parent):
                conditions = [node for node, its_parent in own if _is_condition(node, its_parent)]
                for node in conditions:
                    yield script.replacing(node, text, Rank.BORROWED, topic)
                    for joined in (f"({text}) and {script.operand(node)}", f"({text}) or {script.operand(node)}"):
                        yield script.replacing(node, joined, Rank.BORROWED, f"A condition lacks {part.quoted}")
            elif isinstance(part.node, ast.Constant):
                types = (int, float) if type(part.node.value) in (int, float) else (type(part.node.value),)
                for node, _ in own:
                    if isinstance(node, ast.Constant) and type(node.value) in types:
                        yield script.replacing(node, text, Rank.BORROWED, f"A constant should be {part.quoted}")
            else:
                kinds = type(part.node), type(parent)
                alike = [node for node, its_parent in own if type(node) is kinds[0] or type(its_parent) is kinds[1]]
                for node in self._most_like(text, alike):
                    yield script.replacing(node, text, Rank.BORROWED, topic)

    def _around_expressions(self, node: Any, lender: Statement, own: Sequence[tuple[Any, Any]]) -> Iterator[Edit]:
        """The reference does one more thing to a value, as in `round(..., 2)`."""
        hole = _main_operand(node)
        if hole is None:
            return
        part = self._reference.part(node, lender, hole)
        for _, text in self._readings(part)[:2]:
            for name, first in self._script.first_uses(self._function, parameters_of(self._function)):
                line = f"{name} = {text.replace(_HOLE, name)}"
                yield self._script.inserting(first, Spot.BEFORE, [line], Rank.STEP, f"It lacks {part.quoted}")
            for value, parent in own:
                is_whole_value = isinstance(parent, ast.stmt) and not isinstance(parent, (ast.If, ast.While, ast.Expr))
                is_alike = type(value) is type(hole) and not isinstance(node, (ast.Subscript, ast.BinOp))
                if (is_whole_value or is_alike) and not isinstance(value, ast.Constant):
                    wrapped = text.replace(_HOLE, self._script.operand(value))
                    yield self._script.replacing(value, wrapped, Rank.BORROWED, f"It lacks {part.quoted}")

    def _most_like(self, text: str, nodes: Sequence[Any]) -> list[Any]:
        words = _words(text)

        def likeness_to(node: Any) -> float:
            own = _words(self._script.text_of(node))
            return (words & own).total() / max(1, (words | own).total())

        return heapq.nlargest(_MOST_LIKE_PARTS, nodes, key=likeness_to)


def _may_become(script: Script, own: Statement, borrowed: Any, text: str) -> bool:
    """A statement that took on another's job would only hide the fault in that other."""
    node = own.node
    if hasattr(node, "body") or hasattr(borrowed, "body"):
        return isinstance(node, ast.For) and isinstance(borrowed, ast.For)
    if isinstance(borrowed, JUMPS):
        return node is own.block[-1]
    if isinstance(node, ast.Assign) and isinstance(borrowed, ast.Assign):
        return _words(text.partition(" = ")[0]).keys() <= _words(script.text_of(node)).keys()
    return True


def _is_value(node: Any, parent: Any) -> bool:
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return (
        is_read and node is not getattr(parent, "func", None) and not isinstance(node, (ast.Slice, ast.FormattedValue))
    )


def _is_condition(node: Any, parent: Any) -> bool:
    is_test = node is getattr(parent, "test", None) or node in getattr(parent, "ifs", ())
    return is_test or isinstance(node, ast.Compare) or isinstance(parent, ast.BoolOp)


def _main_operand(node: Any) -> Any:
    """The one that the rest of an expression works on, or None."""
    match node:
        case ast.Call(func=ast.Attribute(value=owner)) if not node.args or not isinstance(owner, ast.Constant):
            return owner
        case ast.Call(args=[_, *_]):
            return max(node.args, key=lambda argument: len(list(ast.walk(argument))))
        case ast.BinOp():
            return node.right if isinstance(node.left, ast.Constant) else node.left
        case ast.Subscript():
            return node.value
        case ast.IfExp():
            return node.orelse if isinstance(node.body, ast.Constant) else node.body
    return None


def borrowed_edits(script: Script, variables: Variables, reference: Reference, ran: Collection[int]) -> Iterator[Edit]:
    statements = script.statements_on(ran)
    for function in dict.fromkeys(one.function for one in statements):
        own = [one for one in statements if one.function is function]
        own = [one for one in own if not isinstance(one.node, (*FUNCTIONS, ast.ClassDef, ast.Import, ast.ImportFrom))]
        if own:
            yield from Borrower(script, variables, reference, function).edits(own)
