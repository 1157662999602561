"""Turns what the problem's own code gives into data that can be sent. This runs in `host.py`."""

from __future__ import annotations

from functools import cache
from itertools import islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

MODULE = "_dice_judge_problem"  # Each file is loaded under this name.
MAX_ITEMS = 1_000_000  # A hook that yields more than this is taken to be endless.
_LIKE_LISTS = ("deque", "dict_keys", "dict_values", "dict_items")
_SCALARS = {int, float, str, bool, type(None)}


def plain(value: Any) -> Any:
    """A copy that can be sent, and in which no part stands twice. A Counter becomes a dict, and a deque a list."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, (list, tuple, range)):
        is_flat = _SCALARS.issuperset(map(type, value))
        return (tuple if isinstance(value, tuple) else list)(value if is_flat else map(plain, value))
    if isinstance(value, dict):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        # A set's order also rests on the order in which it was filled.
        return (frozenset if isinstance(value, frozenset) else set)(sorted(map(plain, value), key=repr))
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, (int, float)):
        return int(value) if isinstance(value, int) else float(value)
    if hasattr(value, "__next__") or type(value).__name__ in _LIKE_LISTS:
        return plain(list(finite(value, MAX_ITEMS)))
    if type(value).__name__ == "bool":
        return bool(value)  # This is NumPy's.
    raise TypeError(f"{repr(value)[:40]} is a {type(value).__name__}, which is none of the judge's types")


@cache
def changes_its_module(text: str) -> bool:
    """Whether a function in this code assigns to a global, or to an attribute of a class."""
    import re

    owners = "|".join(["cls", r"type\(self\)", "self.__class__", *re.findall(r"(?m)^class (\w+)", text)])
    change = r"(\[.*\])? *[-+|]?=(?!=)|\.(append|add)\("
    return bool(re.search(rf"(?m)^\s+global\b|\b({owners})\.\w+({change})|\bnext\(({owners})\.", text))


def finite(items: Iterable[Any], most: int) -> Iterator[Any]:
    rest = iter(items)
    yield from islice(rest, most)
    for _ in rest:
        raise OverflowError(f"it yields more than the limit of {most:,} items")
