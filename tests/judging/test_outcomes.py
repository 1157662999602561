"""From a driver's line to a reply, an outcome and a score. These are pure functions."""

import pytest

from dice_judge.execution.running import replies
from dice_judge.execution.running.replies import Kind, Reply
from dice_judge.judging.verdict import Outcome, decide, same_failure, score
from dice_judge.model import Fault, Group, Place, Verdict
from dice_judge.problem.base import Case
from dice_judge.problem.signatures.effects import Effect
from support import checker_for


@pytest.mark.parametrize(
    ("line", "kind", "payload"),
    [
        (b"ab1 = 2 7 8\n", Kind.VALUE, b"2 7 8"),
        (b"ab1 K\n", Kind.LOADED, b""),
        (b"ab1 E 3 a  b \n", Kind.ERROR, b"3 a  b "),
        (b"ab2 = 7\n", Kind.PROTOCOL, b""),
        (b"ab10 = 7\n", Kind.PROTOCOL, b""),
        (b"ab1 = 77", Kind.PROTOCOL, b""),
        (b"ab1 =7\n", Kind.PROTOCOL, b""),
        (b"ab1 Q 7\n", Kind.PROTOCOL, b""),
        (b"ab1 \n", Kind.PROTOCOL, b""),
    ],
)
def test_parse(line, kind, payload):
    assert replies.parse(line, b"ab1 ") == Reply(kind, payload, fresh=False)


@pytest.mark.parametrize(
    ("payload", "fault"),
    [
        (b"0 Boom", Fault("Boom")),
        (b"1,0,a%20b.py:12 Boom: <A object at 0x7f3a>", Fault("Boom: <A object>", (Place(1), Place(12, "a b.py")))),
        (b"7 " + b"x" * 601, Fault("x" * 600, (Place(7),))),
    ],
)
def test_a_fault_has_its_places_and_no_address(payload, fault):
    assert replies.fault_of(payload) == fault


@pytest.mark.parametrize("kind", [kind for kind in Kind if kind not in (Kind.VALUE, Kind.PRINTED)])
def test_the_verdict_of_each_way_to_end_without_a_value(kind):
    verdicts = {"WRONG_TYPE": "WA", "HUGE": "WA", "CPU": "TLE", "WALL": "TLE", "MEMORY": "MLE"}
    verdicts |= {"OUTPUT": "OLE", "DISK": "OLE", "STALLED": "TLE", "STOPPED": "TLE"}
    outcome = decide(Reply(kind, b"7" * 2000, fresh=True), Case(b"", b"7" * 2000), checker_for("int"))
    assert outcome == Outcome(verdicts.get(kind.name, "RE"), Reply(kind, b"7" * 1000, fresh=True))
    assert not outcome.passed


def test_a_malformed_value_is_never_excused_by_leftovers():
    outcome = decide(Reply(Kind.VALUE, b"3 1 2"), Case(b"", b"2 1 2"), checker_for("int[]"))
    assert outcome == Outcome("RE", Reply(Kind.PROTOCOL, fresh=True))


@pytest.mark.parametrize(
    ("size", "kind"), [(4156, Kind.VALUE), (4157, Kind.WRONG_TYPE), (20_060, Kind.WRONG_TYPE), (20_061, Kind.HUGE)]
)
def test_a_value_that_is_far_too_long_is_not_kept(size, kind):
    payload = (b"2000" + b" 1" * 2000).ljust(size)
    verdict, reply, _ = decide(Reply(Kind.VALUE, payload), Case(b"", b"1 1"), checker_for("int[]"))
    assert (verdict, reply.kind) == ("WA", kind)
    assert reply.payload == (payload if kind is Kind.VALUE else b"a value of length 2000")


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        (("WA", Kind.VALUE, b"1 5"), ("WA", Kind.VALUE, b"1 6"), True),
        (("WA", Kind.VALUE, b"1"), ("AC", Kind.VALUE, b"1"), False),
        (("WA", Kind.VALUE, b"1"), ("WA", Kind.WRONG_TYPE, b"1"), False),
        (("RE", Kind.ERROR, b"3 KeyError: 1"), ("RE", Kind.ERROR, b"9,2 KeyError: 2"), True),
        (("RE", Kind.ERROR, b"3 KeyError: 1"), ("RE", Kind.ERROR, b"3 IndexError: 1"), False),
        (("RE", Kind.CRASH, b"3 A"), ("RE", Kind.CRASH, b"3 B"), True),
    ],
)
def test_same_failure(one, other, alike):
    one, other = (Outcome(Verdict(verdict), Reply(*reply)) for verdict, *reply in (one, other))
    assert same_failure(one, other) is same_failure(other, one) is alike


@pytest.mark.parametrize(
    ("returns", "expected", "actual", "verdict"),
    [
        ("int[]", [1, 2], [1, 2], "AC"),
        ("int[]", [1, 2], [1, 2, 0], "WA"),
        ("long", 2**63 - 1, 2**63 - 2, "WA"),
        ("double", 0.0, -0.0, "AC"),
        ("double", 0.0, 9e-10, "AC"),
        ("double", 0.0, 2e-9, "WA"),
        ("double", 1e12, 1e12 + 900, "AC"),
        ("double", 1e12, 1e12 + 1100, "WA"),
        ("double", 1.0, float("nan"), "WA"),
        ("double", 1e308, float("inf"), "WA"),
        ("double[]", [0.0] * 500, [-1e-300] * 500, "AC"),
        ("double[]", [1.0], [1.0, 1.0], "WA"),
        ("String", "a", "a ", "WA"),
    ],
)
def test_decide(returns, expected, actual, verdict):
    checker = checker_for(returns)
    reply = Reply(Kind.VALUE, checker.signature.encode_answer(Effect(actual)))
    case = Case(b"", checker.signature.encode_answer(Effect(expected)))
    assert decide(reply, case, checker) == Outcome(verdict, reply)


@pytest.mark.parametrize(
    ("groups", "points"),
    [
        ([(5, 5, 1), (9, 9, 3)], 100),
        ([(5, 5, 1), (0, 9, 3)], 25),
        ([(1, 3, 1)], 33.3),
        ([(2, 3, 1)], 66.6),
        ([(1, 2, 2), (3, 4, 3)], 65),
        ([(7, 10, 0.1)], 70),
        ([(0, 3, 1)], 0),
        ([(10_000, 10_000, 1)], 100),
        ([(99_999, 100_000, 1)], 99),
        ([(5, 5, 1), (0, 1, 0)], 99),
    ],
)
def test_score(groups, points):
    assert score([Group("g", *group) for group in groups]) == points
