"""Every input that the constraints allow, where those are few."""

from __future__ import annotations

from ..model import Args
from .signature import Signature
from .types.base import MANY
from .types.bounds import Impossible

_SPARE = 2  # With relations, some inputs are dead ends or are counted twice, so this many times more are tried.


def every_input(signature: Signature, most: int) -> list[Args] | None:
    """None if there are more than `most`."""
    starts: list[Args] = [()]
    for _ in signature.params:
        types = []
        for start in starts:
            try:
                types.append((start, signature.type_after(start)))
            except Impossible:
                continue
        room = most * _SPARE if signature.has_relations else most
        for _, type_ in types:
            room -= type_.count
            if room < 0 or type_.count == MANY:
                return None
        starts = [(*start, value) for start, type_ in types for value in type_.each_value()]
    distinct = list({repr(args): args for args in starts}.values())
    return distinct if len(distinct) <= most else None
