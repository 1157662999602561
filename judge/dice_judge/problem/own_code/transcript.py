"""Runs doctests, and notes what each prints, shows and raises.

The reference's doctests run through this in `host.py`, and a submission's in the sandbox. So it imports little.
"""

import io
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_CHARACTERS = 20_000
_MOST_ITEMS = 10_000


def transcript(sources: "list[str]", functions: "dict[str, Any]") -> "list[tuple[str, str, list[str]]]":
    """For each source: what the functions printed, the values that it showed, and the names of its exception.

    What the doctest itself prints counts as shown, so that a value compares as a value either way.
    """
    shown: list[Any] = []
    scope = {**functions, "__name__": "doctest", "print": lambda *values, **layout: shown.extend(values)}
    steps = []
    saved = sys.stdout, sys.displayhook
    for source in sources:
        shown.clear()
        raised = []
        sys.stdout = printed = io.StringIO()
        sys.displayhook = lambda value: None if value is None else shown.append(value)
        try:
            exec(compile(f"{source}\n", "doctest", "single", dont_inherit=True), scope)
            values = ", ".join([repr(_as_data(value)) for value in shown])
        except (Exception, SystemExit) as error:
            raised = [kind.__name__ for kind in type(error).__mro__]
            values = str(error)
        finally:
            sys.stdout, sys.displayhook = saved
        steps.append((printed.getvalue()[:_MOST_CHARACTERS], values[:_MOST_CHARACTERS], raised))
    return steps


def _as_data(value: "Any") -> "Any":
    """What `ast.literal_eval` can read back: a Counter becomes a dict, a deque a list, and a Fraction a float."""
    if isinstance(value, dict):
        return {key: _as_data(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)) and all(isinstance(item, (int, str)) for item in value):
        return set(value)
    if hasattr(value, "__float__") and not isinstance(value, (int, type)):
        return float(value)
    if isinstance(value, (str, bytes, type)) or not hasattr(value, "__iter__"):
        return value
    items = [_as_data(item) for item, _ in zip(value, range(_MOST_ITEMS), strict=False)]
    if isinstance(value, (set, frozenset)):
        items.sort(key=repr)
    return tuple(items) if isinstance(value, tuple) else items


def same_value(expected: "Any", actual: "Any", tolerance: float, is_unordered: bool) -> bool:
    """For values whose types are not declared. Whether a result is of its type is for the cases to say."""
    if expected == actual:
        return True
    if isinstance(expected, float) and isinstance(actual, (int, float)):
        return abs(actual) < 1e308 and abs(expected - actual) <= tolerance * max(1.0, abs(expected))
    if isinstance(expected, dict) and isinstance(actual, dict) and expected.keys() == actual.keys():
        return all(same_value(expected[key], actual[key], tolerance, is_unordered) for key in expected)
    if not (isinstance(expected, (list, tuple)) and isinstance(actual, (list, tuple))) or len(expected) != len(actual):
        return False
    if is_unordered:
        expected, actual = sorted(expected, key=repr), sorted(actual, key=repr)
    return all(same_value(*pair, tolerance, is_unordered) for pair in zip(expected, actual, strict=True))
