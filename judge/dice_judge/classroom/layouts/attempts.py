"""Which of a student's attempts counts."""

from __future__ import annotations

import re
from collections.abc import Callable

from ...execution.source import first_name
from ...uploads.main_file import is_test
from ...uploads.upload import holds_code
from .claims import Claim

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_YEAR_FIRST = r"(?<!\d)(\d{4})-(\d\d)-(\d\d)" + r"(?:[-_ T.:]?(\d\d))?" * 3
# Brightspace writes `Oct 1, 2026 911 PM` or `01 October, 2026 911 PM`.
_IN_WORDS = re.compile(
    rf"(?:(?P<day_first>\d\d?) )?(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?(?: (?P<day>\d\d?))?,? (?P<year>\d{{4}})"
    r",? (?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?:\s?(?P<half>[AP]M))?",
    re.IGNORECASE,
)


def attempt_in(name: str) -> tuple[int, ...]:
    """The date or the attempt's number that a name holds, in a form that sorts by time."""
    if match := re.search(_YEAR_FIRST, name):
        return tuple(int(number or 0) for number in match.groups())
    if match := _IN_WORDS.search(name):
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + (12 if match["half"].upper() == "PM" else 0)
        day = int(match["day"] or match["day_first"] or 0)
        return int(match["year"]), _MONTHS.index(match["month"].lower()) + 1, day, hour, int(match["minute"]), 0
    if match := re.search(r"attempt[-_ ]?(\d{1,4})", name, re.IGNORECASE):
        return (int(match[1]),)
    return ()


def newest_of(claims: list[Claim]) -> list[Claim]:
    """One student's claims, less those that newer code replaces. A later report or test replaces nothing."""
    if len(claims) == 1:
        return claims
    claims = _newest(claims, series_of=lambda claim: "", time_of=lambda claim: claim.attempt)
    return _newest(claims, series_of=_first_name_of_file, time_of=lambda claim: (claim.file_number,))


def _newest(
    claims: list[Claim], series_of: Callable[[Claim], str], time_of: Callable[[Claim], tuple[int, ...]]
) -> list[Claim]:
    newest: dict[str, tuple[int, ...]] = {}
    code = [claim for claim in claims if holds_code(claim.entry)]
    for claim in [claim for claim in code if not is_test(claim.handed_in.path)] or code:
        newest[series_of(claim)] = max(newest.get(series_of(claim), ()), time_of(claim))
    return [claim for claim in claims if not time_of(claim) or time_of(claim) >= newest.get(series_of(claim), ())]


def _first_name_of_file(claim: Claim) -> str:
    return first_name(claim.own_name).casefold()
