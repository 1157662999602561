"""What only the whole class shows: the ranks by speed, and whose code is the same."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import replace

from ..execution.languages import languages
from ..execution.source import Syntax, tokens_of
from ..files import digest
from ..grades import Grade

_WORD_OR_SIGN = re.compile(r"\w+|\S")


def ranked(grades: list[Grade]) -> list[Grade]:
    ratios_by_language = defaultdict(list)
    for grade in grades:
        if grade.report.benchmark:
            ratios_by_language[grade.report.language].append(grade.report.benchmark.ratio)
    for ratios in ratios_by_language.values():
        ratios.sort()
    with_ranks = []
    for grade in grades:
        if grade.report.benchmark:
            faster = bisect_left(ratios_by_language[grade.report.language], grade.report.benchmark.ratio)
            grade = replace(grade, rank=faster + 1)
        with_ranks.append(grade)
    return with_ranks


def with_same_code_marked(grades: list[Grade]) -> list[Grade]:
    fingerprints = [_fingerprint(grade) for grade in grades]
    shared = [fingerprint for fingerprint, uses in Counter(fingerprints).items() if fingerprint and uses > 1]
    numbers: dict[str | None, int] = {fingerprint: number for number, fingerprint in enumerate(shared, 1)}
    pairs = zip(grades, fingerprints, strict=True)
    return [replace(grade, same_code=numbers.get(fingerprint)) for grade, fingerprint in pairs]


def _fingerprint(grade: Grade) -> str | None:
    language = languages().get(grade.report.language or "")
    if language is None:
        return None
    tokens = sorted(filter(None, (_tokens(text, language.syntax) for text in grade.sources.values())))
    # White space can have a meaning, as in Python. Two files that score differently are not the same code.
    return digest(grade.report.language, grade.report.score, tokens) if tokens else None


def _tokens(text: str, syntax: Syntax) -> list[str]:
    """Literals stay whole, with their white space."""
    tokens = []
    position = 0
    for match in tokens_of(syntax).finditer(text):
        tokens += _WORD_OR_SIGN.findall(text, position, match.start())
        if match.lastgroup != "comment":
            tokens.append(match[0])
        position = match.end()
    return tokens + _WORD_OR_SIGN.findall(text, position)
