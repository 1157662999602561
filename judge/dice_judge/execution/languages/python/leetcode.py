"""LeetCode imports these names for its users, so a `class Solution` from there lacks the imports."""

from __future__ import annotations

import re

from ....problem.target import SOLUTION
from ...source.recognising import Source

_NAMES = {
    "typing": "Any Callable Deque Dict Iterable Iterator List Optional Sequence Set Tuple Union",
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "heapq": "heapify heappop heappush heappushpop heapreplace nlargest nsmallest",
    "bisect": "bisect_left bisect_right insort",
    "functools": "cache cmp_to_key lru_cache reduce",
    "itertools": "accumulate chain combinations groupby pairwise permutations product zip_longest",
    "math": "ceil comb factorial floor gcd inf isqrt lcm log log2 prod sqrt",
    "operator": "itemgetter xor",
    "string": "ascii_lowercase ascii_uppercase",
    "copy": "deepcopy",
    "re": "",
    "sys": "",
}


def prelude_for(source: Source) -> str:
    """The imports of those that the file mentions. Its own definitions come first all the same."""
    if not source.has(rf"^class\s+{SOLUTION}\b"):
        return ""
    words = set(re.findall(r"(?<![\w.])\w+", source.code))
    lines = [f"import {module}" for module in _NAMES if module in words]
    for module, names in _NAMES.items():
        lines += [f"from {module} import {name}" for name in names.split() if name in words]
    return "; ".join(lines)
