"""The warnings of compilers and linters that point at a fault of logic. Those on style are left out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...model import Fault, FaultKind, Place
from ...records import record
from ...text import clip
from ..reading.outline import Definition
from ..reading.source import Source
from .build import Build
from .compile_errors import errors_in

_CONSTRUCTORS = ("__init__", "constructor")

# Several tools can show each of these. A class's chart groups its students by them.
ASSIGNS = "`=` assigns; `==` compares."
EMPTY_BODY = "A `;` ends the statement there, so the next lines always run."
FALLS_THROUGH = "Without a `break`, one case of a `switch` runs on into the next."
NO_EFFECT = "A result is worked out, but never stored."
SELF_COMPARED = "A value is compared with itself."
SELF_ASSIGNED = "A variable is assigned to itself."
NEVER_RUNS = "Some code can never run."
CONSTANT_CONDITION = "A condition comes out the same, whatever the values."
CHAINED = "`a < b < c` compares a truth value with c. Write `a < b && b < c`."
BY_ZERO = "A number is divided by 0."
SHADOWS = "A second variable of the same name hides the first, which keeps its value."
_UNSET = "A variable is read before it has a value."
_BINDS = "`==` and `!=` bind more tightly than `&`, `|` and `^`."


class Rule(NamedTuple):
    words: str  # This pattern finds the warning in what the tool says.
    hint: str
    unless: str = r"(?!)"  # Right code draws the warning too, on a line in which this pattern is found.
    is_doubtful: bool = False  # Right code often draws it, so it counts only beside other evidence.


@record
class Warnings:
    """Those that a compiler prints."""

    pattern: str  # This has the groups `file`, `line` and `text`.
    rules: Sequence[Rule]

    def __call__(self, build: Build, output: str, /) -> list[Fault]:
        return by_rules(errors_in(output, self.pattern, build.tree), self.rules, build, is_quoted=True)


def by_rules(said: Sequence[Fault], rules: Sequence[Rule], build: Build, is_quoted: bool = False) -> list[Fault]:
    """In the order of the rules, so put the surest first. A linter is not quoted, since its advice may keep a fault."""
    found = []
    for rule in rules:
        for fault in said:
            place = fault.places[0]
            if re.search(rule.words, fault.text) and not re.search(rule.unless, build.text_at(place)[:300]):
                found.append(warning(rule.hint, place, fault.text if is_quoted else "", rule.is_doubtful))
    return found


def warning(hint: str, place: Place, quoted: str = "", is_doubtful: bool = False) -> Fault:
    kind = FaultKind.DOUBTFUL_WARNING if is_doubtful else FaultKind.WARNING
    if not quoted:
        return Fault(f"Warning: {hint}", (place,), kind, hint)
    return Fault(f"Warning: {clip(quoted, 200)}", (place,), kind, hint).with_hint(hint)


# Both compilers know these flags. Each pattern has the words of gcc, and then those of clang.
GCC_FLAGS = (
    "parentheses return-type uninitialized empty-body unused-value sequence-point format shadow unused-variable "
    "unused-but-set-variable implicit-fallthrough misleading-indentation tautological-compare type-limits"
)
_GCC = Warnings(
    r"^(?P<file>[^:\n]+):(?P<line>\d+):\d+: warning: (?P<text>.*?) \[-W.*\]$",
    [
        Rule("assignment used as truth value|assignment as a condition", ASSIGNS, unless=r"\bwhile\b"),
        Rule("no return statement|does not return a value$", "A function lacks its `return`, or should be `void`."),
        Rule("is used uninitialized$|is uninitialized when used", _UNSET),
        Rule("empty body", EMPTY_BODY),
        Rule("statement has no effect|(expression|comparison) result unused", NO_EFFECT),
        Rule("operation on .* may be undefined|unsequenced", "A variable may change only once in a statement."),
        Rule(r"expects argument of type '[^']*\*'|specifies type '[^']*\*' but", "The format needs an address there."),
        Rule("comparisons like", CHAINED),
        Rule("around comparison in operand|lower precedence than [=!]=", _BINDS, unless=r"& ?1 ?(== ?1|!= ?0)"),
        Rule("may fall through|unannotated fall-through", FALLS_THROUGH),
        Rule("does not guard|misleading indentation", "Without braces, only the first statement belongs to it."),
        Rule("self-comparison", SELF_COMPARED),
        Rule("comparison of unsigned expression .* is always", "An unsigned number, such as a size, is never below 0."),
        Rule("division by zero", BY_ZERO),
        Rule(r"overflow in (expression|conversion)|shift count >=", "A number does not fit its type."),
        # A loop's counter and a lambda's parameter often reuse a name, and mean to.
        Rule("shadows a (previous local|parameter|local variable)", SHADOWS, unless=r"\bfor\b|\] ?\("),
        # A chain of `else if` that has no last `else` draws these two.
        Rule("control reaches end|in all control paths", "A path lacks its `return`.", is_doubtful=True),
        Rule("may be used uninitialized|uninitialized whenever", _UNSET, is_doubtful=True),
    ],
)


def gcc_warnings(build: Build, output: str) -> list[Fault]:
    """To hide a global or a field is common, but not with a variable that is then never read."""
    said = errors_in(output, _GCC.pattern, build.tree)
    unread = {fault.places for fault in said if re.search("unused variable|set but not used", fault.text)}
    hiding = [fault for fault in said if fault.places in unread and " shadows a " in fault.text]
    return _GCC(build, output) + [warning(SHADOWS, fault.places[0], fault.text) for fault in hiding]


def lint_copies(build: Build, ending: str) -> list[str]:
    """The submission's files under plain names, with no settings of the student's beside them."""
    return [build.write_source(f"lint/{number}{ending}", source) for number, source in enumerate(build.sources)]


def relevant(warnings: Sequence[Fault], build: Build, with_doubtful: bool) -> list[Fault]:
    """A call never reaches the student's own tests, or another exercise in the same file."""
    warnings = [fault for fault in warnings if with_doubtful or fault.kind is not FaultKind.DOUBTFUL_WARNING]
    reached = [] if build.target.is_program or not warnings else list(reached_functions(build))
    if reached:
        warnings = [fault for fault in warnings if any(_holds(*function, fault.places[0]) for function in reached)]
    for_each_line: dict[Place, Fault] = {}
    for fault in warnings:
        for_each_line.setdefault(fault.places[0], fault)
    return list(for_each_line.values())


def reached_functions(build: Build) -> Iterator[tuple[Source, Definition]]:
    """The function that is called, those that it names, and so on."""
    waiting = [(source, function) for source in build.sources for function in source.outline.functions]
    names = {*build.target.spellings, *(one.name for _, one in waiting if one.owner in build.target.whole_classes)}
    if any(function.name in names for _, function in waiting):
        names.update(_CONSTRUCTORS, [build.target.class_name])
    while found := [(source, function) for source, function in waiting if function.name in names]:
        waiting = [(source, function) for source, function in waiting if function.name not in names]
        for source, function in found:
            names |= source.outline.names_in(function.span)
            yield source, function


def _holds(source: Source, function: Definition, place: Place) -> bool:
    first, last = source.place_at(function.span.start), source.place_at(function.span.stop)
    return place.file == source.name and first.line <= place.line <= last.line
