"""Bounds that a statement gives in the usual words."""

import pytest

from dice_judge.problem.prose import Prose
from dice_judge.problem.types import type_called

N = {"n": "int"}
PAIR = {"low": "int", "high": "int"}
LIST = {"items": "list[int]", "k": "int"}


def bounds(text, params):
    found = {}
    for bound in Prose(text, {name: type_called(type_) for name, type_ in params.items()}).bounds():
        low, high = found.get(f"{bound.param} {bound.key}", (None, None))
        ends = low if bound.low is None else bound.low, high if bound.high is None else bound.high
        found[f"{bound.param} {bound.key}"] = ends
    return found


@pytest.mark.parametrize(
    ("text", "params", "expected"),
    [
        ("Write a number from 1 to 3999 in Roman numerals.", N, {"n range": (1, 3999)}),
        ("Return the largest prime factor of n. Assume n > 1.", N, {"n range": (2, None)}),
        ("Count the divisors of the positive integer `n`.", N, {"n range": (1, None)}),
        ("n is non-negative, and at most 1,000,000.", N, {"n range": (0, 1_000_000)}),
        ("0 ≤ n < 10^9", N, {"n range": (0, "10**9 - 1")}),
        ("Args:\n    n: The hour (0-23).\n\nReturns:\n    A number from 1 to 12.", N, {"n range": (0, 23)}),
        ("x is positive.", {"x": "float"}, {"x range": (0.01, None)}),
        ("Both numbers are positive.", PAIR, {"low range": (1, None), "high range": (1, None)}),
        ("Assume 1 <= low <= high.", PAIR, {"low range": (1, None), "high range": ("low", None)}),
        ("Take a non-empty list. 0 <= k < len(items).", LIST, {"items length": (1, None), "k range": (0, "len(items) - 1")}),
        ("0 <= len(crops) <= 30; names have 1 to 10 letters.", {"crops": "list[tuple[str, int]]"}, {"crops length": (0, 30)}),
        ("Each word has 2 to 9 letters.", {"words": "list[str]"}, {}),
        ("The word has 2 to 9 letters.", {"word": "str"}, {"word length": (2, 9)}),
        ("Take a list of 2 to 9 letters.", {"tiles": "list[str]"}, {"tiles length": (2, 9)}),
        ("items : at least two marks", LIST, {"items length": (2, None)}),
        ("- items will contain between 10 and 50 elements, inclusive.", LIST, {"items length": (10, 50)}),
        ("- Each element of items will be between 1 and 6, inclusive.", LIST, {"items range": (1, 6)}),
        (
            "Each element of names will contain between 1 and 9 characters.",
            {"names": "list[str]"},
            {"names item_length": (1, 9)},
        ),
    ],
)  # fmt: skip
def test_a_stated_bound_is_read(text, params, expected):
    assert bounds(text, params) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Return a score from 0 to 100.",
        "Return the sum from 1 to n.",
        "If n > 1, halve it.",
        "n must be positive; otherwise return 0.",
        "Raise ValueError unless n is between 1 and 64.",
        "A stands for 90 to 100, and B for 80 to 89.",
        "n may be positive or negative.",
        "Say whether n * n > 50.",
        ">>> f(5)  # n > 1\n3",
    ],
)
def test_a_rule_or_a_result_is_no_bound(text):
    assert bounds(text, N) == {}
