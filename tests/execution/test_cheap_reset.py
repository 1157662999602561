"""The cheap reset loads a submission anew only if it must, and no leftover gets past it either way."""

from contextlib import closing

import pytest

from dice_judge.execution.adapters.adapter import Reset
from dice_judge.execution.running.runner import Runner
from support import need_language, probe_program

PYTHON = "import collections, dataclasses, enum, functools, itertools, re, sys, typing\n{}\nclass Probe:\n    def call(self, a):\n        {}\n"
JAVA = "import java.util.*;\npublic class Probe {{ {}\npublic int call(int[] a) {{ {} }} }}"
CALLS = 6


def answers(source, suffix):
    with probe_program(source, suffix) as program, closing(Runner(program)) as runner:
        return [reply.payload.decode() for reply in runner.run([b"0"] * CALLS, Reset.CHEAP)]


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("n = 0", "global n; n += 1; return n"),
        ("n = 1", "global n; old, n = n, 1.0; return 1 + (type(old) is float)"),
        ("def count(seen=[]): seen.append(0); return len(seen)", "return count()"),
        ("def count(): pass", "count.n = getattr(count, 'n', 0) + 1; return count.n"),
        ("", "Probe.n = getattr(Probe, 'n', 0) + 1; return Probe.n"),
        ("def make():\n    n = 0\n    def count():\n        nonlocal n; n += 1; return n\n    return count\ncount = make()", "return count()"),
        ("rows = ([[0]],)", "rows[0][0][0] += 1; return rows[0][0][0]"),
        ("keys = {'a': 0}", "key, value = keys.popitem(); keys[key + 'a'] = value; return len(key)"),
        ("one, other = [0] * 9, []", "other.append(one.pop()); return len(other)"),
        ("order = collections.OrderedDict(a=1, b=2)", "order.move_to_end(next(iter(order))); return [*order.values()][1]"),
        ("queue = collections.deque([1, 2])", "queue.rotate(); return queue[1]"),
        ("@dataclasses.dataclass(slots=True)\nclass Box: n: int = 0\nbox = Box()", "box.n += 1; return box.n"),
        ("class Box: pass\nbox = Box()", "box.n = getattr(box, 'n', 0) + 1; return box.n"),
        ("class Kind(enum.Enum): A = []", "Kind.A.value.append(0); return len(Kind.A.value)"),
        ("seen = collections.Counter()", "seen[0] += 1; return seen[0]"),
        ("@functools.lru_cache(9)\ndef fresh(): return [0]", "fresh()[0] += 1; return fresh()[0]"),
        ("count = itertools.count(1).__next__", "return count()"),
        ("numbers = (n for n in range(1, 99))", "return next(numbers)"),
        ("data = bytearray(1)", "data[0] += 1; return data[0]"),
        ("class Data(bytearray): pass\ndata = Data(1)", "data[0] += 1; return data[0]"),
        ("table = [0] * 20_001", "table[-1] += 1; return table[-1]"),
        ("sys.n = 0", "sys.n += 1; return sys.n"),
        ("import random; random.seed(1)", "return 1 + (random.random() > 0.2)"),
        ("from random import Random; draw = Random(1).random", "return 1 + (draw() > 0.2)"),
    ],
)  # fmt: skip
@pytest.mark.sampled
def test_no_state_of_python_is_missed(top, body):
    assert answers(PYTHON.format(top, body), ".py") == ["1"] * CALLS


@pytest.mark.parametrize(
    "top",
    [
        "",
        "@dataclasses.dataclass(frozen=True)\nclass Seat:\n    total: typing.Optional[int] = 0\n    rolls: list[int] = dataclasses.field(default_factory=list)",
        "class Kind(enum.IntEnum): A = 1\nclass Side(enum.Enum): LEFT = enum.auto()",
        "class Pair(typing.NamedTuple): a: int\nOther = collections.namedtuple('Other', 'a b')",
        "from math import ceil\nimport abc\nclass Rule(abc.ABC): pass\nWORD = re.compile('a')\nGAINS = {1: [2, 3]}\nread = sys.stdin.readline",
    ],
    ids=["bare", "dataclass", "enum", "named tuple", "constants"],
)
def test_python_that_leaves_nothing_is_not_loaded_for_each_call(top):
    counting = f"{top}\nsys.loads = getattr(sys, 'loads', 0) + 1"
    assert answers(PYTHON.format(counting, "return sys.loads"), ".py") == ["1"] + ["2"] * (CALLS - 1)


@pytest.mark.parametrize(
    ("members", "body", "is_restored"),
    [
        (
            "static int n; static final long[][] rows = {{0}}; static final Map<Integer, List<Integer>> map = new HashMap<>(Map.of(1, new ArrayList<>()));"
            "enum Kind { A; int n; } static class Node { static int made; Node next; } static final Node first = new Node();"
            "static Set<Integer> seen = new TreeSet<>(Comparator.comparing(x -> -x));",
            "map.get(1).add(0); map.put(map.size() + 1, null); Node old = first.next; first.next = new Node();"
            "switch (Kind.A) { case A: Kind.A.n++; }"
            "boolean isFresh = ++n * ++rows[0][0] * map.get(1).size() * (map.size() - 1) * Kind.A.n * ++Node.made == 1 && old == null && seen.add(1);",
            True,
        ),
        ("static final StringBuilder text = new StringBuilder();", "boolean isFresh = text.append('a').length() == 1;", False),
        ("static int size; static class Table { static int[] items = new int[size]; }", "size = 3; boolean isFresh = Table.items.length == 3;", False),
        ("static final byte[] table = new byte[2_000_001];", "boolean isFresh = ++table[2_000_000] == 1;", False),
    ],
    ids=["restored", "opaque", "initialised late", "too large"],
)  # fmt: skip
@pytest.mark.slow
def test_static_state_of_java_is_put_back_or_else_loaded_anew(members, body, is_restored):
    need_language("java")
    ending = "return isFresh ? System.identityHashCode(Probe.class) : -1;"
    classes = answers(JAVA.format(members, body + ending), ".java")
    assert ("-1" in classes, len(set(classes))) == (False, 2 if is_restored else CALLS)


@pytest.mark.parametrize(
    ("source", "is_imported_again"),
    [
        ("import { ok } from 'node:assert'\nlet n = 0 // é\nexport default class Probe { call() { ok(1); return ANSWER } }", False),
        ("export let n = 0\nclass Probe { call() { return ANSWER } }\nexport default { Probe }\nexport { Probe as Other }", False),
        ("let n = await 0\nexport class Probe { call() { return ANSWER } }", True),
        ("let n = 0\nexport default class { call() { return ANSWER } }", True),
    ],
    ids=["import", "exports", "await", "no name"],
)  # fmt: skip
def test_a_module_is_evaluated_anew_and_imported_only_if_it_must_be(source, is_imported_again):
    need_language("javascript")
    found = answers(source.replace("ANSWER", "++n == 1 ? Number(import.meta.url.includes('?')) : -1"), ".js")
    assert found == ["1", "1"] + [str(int(is_imported_again))] * (CALLS - 2)
