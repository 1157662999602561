from dataclasses import dataclass, field, replace

from dice_judge.records import record


def behaviour(decorator):
    @decorator
    class Point:
        x: int
        tags: tuple = field(default=(), kw_only=True)

    @decorator
    class Place(Point):
        name: str = ""

    values = [Point(1), Point(1), Point(2), Point(1, tags=("a",)), Place(1), Place(1, "b"), replace(Place(2), x=1), 1]
    return [[one == other for other in values] for one in values], list(map(repr, values)), list(map(hash, values))


def test_a_record_compares_prints_and_hashes_as_a_frozen_dataclass_does():
    assert behaviour(record) == behaviour(dataclass(frozen=True))
