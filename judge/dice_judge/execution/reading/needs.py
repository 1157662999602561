"""Which of a script's top-level statements its solution needs. The others only try it out, or serve something else."""

from __future__ import annotations

import re

from ...problem.signatures.signature import Target
from .outline import Use
from .source import Source

_CHANGED_IN_PLACE = r"(?m)(?:^|[:;])[ \t]{0,200}(\w+)[.\[]"  # As in `table.append(1)` or `table[0] = 1`.


def unneeded_statements(source: Source, target: Target) -> list[range]:
    """There are none in a whole program, or in a file in which no solution is found."""
    outline = source.outline
    solutions = outline.meant_for(target)
    if target.is_program or not solutions:
        return []
    wanted = {*target.names, *(name for found in solutions for name in (found.name, *found.classes))}
    waiting = {span: names_given_by(source, span) for span in outline.statements}
    needed = [span for span in waiting if any(found.at in span for found in solutions)]
    needed += [span for span in waiting if span not in needed and "import *" in source.code_in(span)]
    while needed:
        for span in needed:
            del waiting[span]
            wanted |= names_taken_by(source, span)
        needed = [span for span, names in waiting.items() if names & wanted]
    return list(waiting)


def names_given_by(source: Source, statement: range) -> set[str]:
    """The names that it defines, assigns, imports or changes in place."""
    if name := source.outline.top_level.get(statement):
        return {name}
    changed = re.findall(_CHANGED_IN_PLACE, source.code_in(statement))
    return source.outline.names_in(statement, Use.BOUND).union(changed)


def names_taken_by(source: Source, statement: range) -> set[str]:
    """The names that it reads, other than its own variables."""
    outline = source.outline
    declared_global = re.findall(r"\w+", " ".join(re.findall(r"\bglobal\b(.*)", source.code_in(statement))))
    return (outline.names_in(statement, Use.READ) - outline.names_in(statement, Use.BOUND)).union(declared_global)
