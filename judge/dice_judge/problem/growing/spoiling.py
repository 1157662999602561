"""Finds the steps of a story after which right solutions may hold different states. This runs in `host.py`.

A call *spoils* an object if it changes it while raising or while answering a question, or lets a new object share a
part of it. A story that goes on to use that object is an input only if the examples or the docstring vouch for that.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from gc import get_referents
from typing import Any

from ..own_code.engine import Callee, Engine

RAISES, CHANGES, SHARES = "raises", "changes", "shares"
Spoil = tuple[str, str]  # This is a member's key, and one of those three.
_MOST_PARTS = 5000
_CONTAINERS = ("list", "dict", "set", "deque", "defaultdict", "OrderedDict", "Counter", "bytearray")


def spoils_in(
    engine: Engine, steps: Sequence[Any], effects: Sequence[Any], harmless: Collection[Spoil]
) -> frozenset[Spoil]:
    """`effects` are those of an earlier run. The story is played again only if a step may be such a one."""
    members = engine.callee.members
    suspects = [_ways_to_spoil(members[key], bool(effect[2])).difference(harmless) for key, effect in effects[:-1]]
    if not any(suspects):
        return frozenset()
    spoils = set()
    story = engine.story(steps)
    engine.variables = {}
    for index, ways in enumerate(suspects):
        before = {number: _State(held) for number, held in engine.variables.items()} if ways else {}
        member, _ = next(story)
        new = _State(engine.variables[steps[index][-1]]) if (member.key, SHARES) in ways else None
        for number, state in before.items():
            has_changed = state.parts != _State(engine.variables[number]).parts
            found = {way for way in ways if (bool(new and new.ids & state.ids) if way[1] == SHARES else has_changed)}
            if found and any(_uses(members[step[0]], step, number) for step in steps[index + 1 :]):
                spoils |= found
    return frozenset(spoils)


def _ways_to_spoil(member: Callee, has_raised: bool) -> set[Spoil]:
    if has_raised:
        return {(member.key, RAISES)}
    if member.role == "constructor" and not member.has_objects:
        return set()
    ways = [CHANGES, SHARES] if member.makes else [] if member.returns.kind == "None" else [CHANGES]
    return {(member.key, way) for way in ways}


def _uses(member: Callee, step: Sequence[Any], variable: int) -> bool:
    args = zip(member.params, step[1 + member.has_receiver :], strict=False)
    others = [value for shape, value in args if shape.has_objects]
    return (member.has_receiver and step[1] == variable) or any(
        value == variable or (isinstance(value, list) and variable in value) for value in others
    )


class _State:
    """All that an object holds, as a flat list."""

    def __init__(self, held: object) -> None:
        self.parts: list[Any] = []
        self.ids: set[int] = set()  # These are of the parts that can change.
        waiting = [held]
        for part in waiting:
            if len(waiting) > _MOST_PARTS:
                break
            if isinstance(part, (int, float, str, type(None))):
                self.parts.append(part)
            elif id(part) not in self.ids and (part is held or not callable(part)):
                inside = _inside(part)
                self.parts.append((len(inside),))
                waiting += inside
                if type(part).__name__ in _CONTAINERS or (hasattr(part, "__dict__") and not hasattr(part, "_value_")):
                    self.ids.add(id(part))


def _inside(part: Any) -> list[Any]:
    if isinstance(part, dict):
        return [one for pair in part.items() for one in pair]
    if isinstance(part, (list, tuple, set, frozenset)) or type(part).__name__ in _CONTAINERS:
        return list(part)
    return list(vars(part).values()) if hasattr(part, "__dict__") else get_referents(part)
