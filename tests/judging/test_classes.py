"""A class with state. The references and the submissions here are model-written."""

import json
import re
import textwrap

import pytest

from dice_judge.model import JudgeError
from dice_judge.problem.loading import load_problem
from dice_judge.problem.signatures.reading import MAX_MEMBERS
from dice_judge.reports.lines import report_text
from support import ROOT, edit, judged_file, new_from, quick_cli, quick_grade, results, write

CACHE = (ROOT / "examples/cache/cache.py").read_text()
FORGETFUL = (ROOT / "examples/cache/answer.py").read_text()
CACHE_IN_JAVA = """
import java.util.*;
public class Cache<K> {
    private final LinkedHashMap<K, Integer> values = new LinkedHashMap<>(16, 0.75f, true);
    private final int capacity;
    public Cache(int capacity) { this.capacity = capacity; }
    public void put(K key, int value) {
        values.put(key, value);
        if (values.size() > capacity) values.remove(values.keySet().iterator().next());
    }
    public int get(K key) {
        if (!values.containsKey(key)) throw new NoSuchElementException();
        return values.get(key);
    }
    public boolean containsKey(K key) { return values.containsKey(key); }
    public int size() { return values.size(); }
}
"""
PURSE_SPEC = """\
format: 1
class: Purse
generated: 80
methods:
  - {method: __init__, params: [{name: coins, type: int, range: [0, 9]}]}
  - {method: pay, params: [{name: price, type: int, range: [0, 9]}], raises: [TooPoor]}
  - {method: __add__, params: [{name: other, type: Purse}], returns: Purse}
  - {method: __eq__, params: [{name: other, type: Purse}], returns: bool}
  - {method: __str__, returns: str}
  - {method: __iter__, returns: "int[]"}
  - {method: empty, static: true, returns: Purse}
  - {property: coins, returns: int}
  - {property: coins, params: [{name: value, type: int, range: [0, 9]}]}
"""
PURSE_CASES = """\
cases:
  - id: pays
    args:
      calls: [p = Purse(5), p.pay(2), p.coins, p.pay(4), q = p + p, str(q), list(p), p == q]
    expected: [null, null, 3, {raises: TooPoor}, null, 6 coins, [2], false]
"""
PURSE = """\
class TooPoor(Exception): pass
class Purse:
    def __init__(self, coins):
        self.coins = coins
        self.paid = []
    def pay(self, price):
        if price > self.coins: raise TooPoor
        self.coins -= price
        self.paid.append(price)
    def __add__(self, other): return Purse(min(99, self.coins + other.coins))
    def __eq__(self, other): return self.coins == other.coins
    def __str__(self): return f"{self.coins} coins"
    def __iter__(self): yield from self.paid
    @staticmethod
    def empty(): return Purse(0)
"""
PURSE_IN_JAVA = """
import java.util.*;
class TooPoorException extends RuntimeException {}
public class Purse implements Iterable<Integer> {
    private int coins;
    private final List<Integer> paid = new ArrayList<>();
    Purse(int coins) { this.coins = coins; }
    void pay(double price) {
        if (price > coins) throw new TooPoorException();
        coins -= price;
        paid.add((int) price);
    }
    Purse plus(Purse other) { return new Purse(Math.min(99, coins + other.coins)); }
    public boolean equals(Object other) { return ((Purse) other).coins == coins; }
    public String toString() { return coins + " coins"; }
    public Iterator<Integer> iterator() { return paid.iterator(); }
    static Purse empty() { return new Purse(0); }
    int getCoins() { return coins; }
}
"""


def purse_in(folder, spec=PURSE_SPEC, cases=PURSE_CASES):
    return write(folder / "p", {"problem.yaml": spec, "cases/examples.yaml": cases, "solution/Purse.py": PURSE})


@pytest.fixture(scope="module")
def purse(tmp_path_factory):
    return purse_in(tmp_path_factory.mktemp("purse"))


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return new_from(tmp_path_factory.mktemp("cache"), {"cache.py": CACHE})[0]


def changed(source, old, new):
    assert old in source
    return source.replace(old, new)


@pytest.mark.parametrize(("name", "source"), [("a.py", PURSE), ("a.java", PURSE_IN_JAVA)], ids=["python", "java"])
@pytest.mark.in_each_language
def test_operators_properties_and_exceptions_are_called_as_each_language_spells_them(purse, name, source):
    report = judged_file(purse, name, source)
    assert report.accepted, report_text(report)


SLIPS = {
    "str": ("} coins", "} coin", "WA", "str(a)"),
    "iteration": ("yield from self.paid", "yield from self.paid[1:]", "WA", "list(a)"),
    "equality": ("    def __eq__", "    def same", "WA", " == "),
    "no exception": ("raise TooPoor", "return", "WA", "a.pay("),
    "another exception": ("raise TooPoor", "raise KeyError", "RE", "a.pay("),
    "no object": ("return Purse(0)", "return 0", "WA", "Purse.empty()"),
}


@pytest.mark.parametrize("slip", SLIPS)
@pytest.mark.sampled
def test_the_story_ends_at_the_first_wrong_call(purse, slip):
    old, new, verdict, call = SLIPS[slip]
    report = judged_file(purse, "a.py", changed(PURSE, old, new))
    last = report.counterexample.call.split("\n")[-1]
    assert (report.verdict, call in last, last.endswith("# <- the first wrong call")) == (verdict, True, True), last


@pytest.mark.slow
def test_an_iterator_is_not_read_to_its_end(purse):
    report = judged_file(purse, "a.py", changed(PURSE, "yield from self.paid", "return iter(range(10**7))"))
    assert report.verdict == "WA" and "far longer than the answer" in report.message


def test_a_story_is_code_that_runs_and_shows_the_fault(cache):
    report = judged_file(cache, "a.py", FORGETFUL)
    *before, last = report.counterexample.call.split("\n")
    assert len(before) == 5  # These make a cache, store two keys, store the first again, and overfill it.

    def ending(source):
        scope = {}
        exec(source + "\n" + "\n".join(before), scope)
        try:
            return eval(last, scope)
        except KeyError:
            return KeyError

    assert ending(CACHE) != ending(FORGETFUL)


def test_two_objects_must_not_share_state(cache):
    shared = changed(CACHE, "self._values: dict[str, int] = {}", "pass") + "    _values = {}\n"
    text = report_text(judged_file(cache, "a.py", shared))
    assert "fails only where calls make a second object" in text and "b = Cache(" in text


@pytest.mark.parametrize("language", ["python", "java"])
def test_a_missing_method_costs_only_the_cases_that_call_it(cache, language):
    name, source = ("a.py", CACHE) if language == "python" else ("a.java", CACHE_IN_JAVA)
    assert judged_file(cache, name, source).accepted
    report = judged_file(cache, name, re.sub("__len__|int size", lambda name: name[0] + "2", source))
    failed, passed = re.search(
        r"all (\d+) cases in which calls include len\(a\).* other (\d+)", report_text(report)
    ).groups()
    assert int(passed) > int(failed) / 2 and report.score > 20


@pytest.mark.slow
def test_java_is_told_of_a_namesake_and_of_its_own_exception(cache):
    report = judged_file(cache, "a.java", changed(CACHE_IN_JAVA, "int size() {", "int size(String unit) {"))
    assert "lacks `int size()`. It has `public int size(String)`" in report.message
    report = judged_file(cache, "a.java", changed(CACHE_IN_JAVA, "throw new NoSuchElementException()", "return -1"))
    assert "In Java, throw NoSuchElementException." in report.message
    assert report.counterexample.call.startswith("var a = new Cache(")


@pytest.mark.slow
def test_the_search_reaches_a_resize(tmp_path):
    reference = '''\
class Bag:
    """
    >>> bag = Bag()
    >>> bag.add(3)
    >>> 3 in bag, 4 in bag
    (True, False)
    """
    def __init__(self):
        self._buckets = [[] for _ in range(16)]
        self._count = 0
    def add(self, item: int) -> None:
        if item not in self:
            self._buckets[item % len(self._buckets)].append(item)
            self._count += 1
        if self._count > len(self._buckets):
            items = [item for bucket in self._buckets for item in bucket]
            size = 2 * len(self._buckets)
            self._buckets = [[one for one in items if one % size == place] for place in range(size)]
    def __contains__(self, item: int) -> bool:
        return item in self._buckets[item % len(self._buckets)]
'''
    problem, _ = new_from(tmp_path, {"bag.py": reference})
    report = judged_file(problem, "a.py", changed(reference, "one % size == place", "one % 16 == place"))
    assert (report.verdict, report.counterexample.call.count(".add(")) == ("WA", 17)


@pytest.mark.parametrize("suffix", ["py", "java"])
def test_a_kit_judges_as_its_problem_does_and_a_stub_earns_nothing(cache, tmp_path, suffix, briefly):
    assert quick_cli("kit", tmp_path / "kit", "--problem", cache).stdout.count("It has no stub") == 1
    stub = (tmp_path / f"kit/stubs/Cache.{suffix}").read_text()
    assert judged_file(tmp_path / "kit", f"a.{suffix}", CACHE if suffix == "py" else CACHE_IN_JAVA).accepted
    report = judged_file(cache, f"a.{suffix}", stub)
    assert (report.verdict, report.score) == ("WA", 0)


@pytest.mark.parametrize("suffix", ["py", "java"])
def test_the_stub_of_every_kind_of_member_runs(purse, suffix, briefly):
    stub = quick_cli("stub", "python" if suffix == "py" else "java", "--problem", purse).stdout
    assert "class TooPoor" in stub
    assert judged_file(purse, f"a.{suffix}", stub).verdict in ("WA", "RE")


def test_another_language_is_named_by_check_and_gets_no_grade(purse, tmp_path):
    checked = quick_cli("check", "--problem", purse)
    assert checked.returncode == 0 and re.search(
        "JavaScript.* gets no grade: it has a class with state", checked.stdout
    )
    write(tmp_path, {"class/ann/Purse.py": PURSE, "class/bob/Purse.js": "class Purse {}"})
    quick_grade(tmp_path, purse)
    grades = {name: (row["verdict"], row["score"]) for name, row in results(tmp_path / "out").items()}
    assert grades == {"ann": ("AC", 100), "bob": ("JE", None)}


def test_a_saved_story_is_a_case_again(purse, tmp_path):
    write(tmp_path, {"a.py": changed(PURSE, "price > self.coins", "price >= self.coins")})
    quick_cli("run", "a.py", "--problem", purse, "--save-case", "saved.yaml", cwd=tmp_path)
    quick_cli("run", "a.py", "--problem", purse, "--cases", "saved.yaml", "--json", "r.json", cwd=tmp_path)
    groups = {group["name"]: group for group in json.loads((tmp_path / "r.json").read_text())["groups"]}
    assert (groups["--cases"]["passed"], groups["--cases"]["total"]) == (0, 1)


@pytest.mark.slow
def test_a_class_is_benchmarked_on_the_number_of_calls(cache):
    result = quick_cli("run", cache / "solution/Cache.py", "--problem", cache)
    assert "the time of the baseline" in result.stdout and "n is the number of calls." in result.stdout


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("p.pay(2)", "p.spend(2)", r"examples.yaml:4: `p.spend\(2\)` is no call of the class.*known: the constructor"),
        ("p.pay(2)", "r.pay(2)", "on a variable that an earlier line makes"),
        ("p.pay(2)", "p.pay(1 + 1)", "with literal arguments"),
        ("p.pay(2)", "p.pay(20)", "price"),
        ("null, null, 3", "null, 3", "expected has 7 results for 8 calls"),
        ("null, null, 3", "null, null, 4", "reference"),
    ],
)
def test_a_bad_story_is_refused_with_its_cause(tmp_path, old, new, cause):
    problem = purse_in(tmp_path, cases=changed(PURSE_CASES, old, new))
    result = quick_cli("run", problem / "solution/Purse.py", "--problem", problem)
    assert result.returncode == 2 and re.search(cause, result.stderr), result.stderr


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("{method: pay}", "`pay` is repeated"),
        ("{method: __del__}", "cannot call __del__"),
        ("{method: __contains__, returns: bool}", "1 parameters besides self, not 0"),
        ("{property: size}", "either `returns`, to be read, or one parameter"),
    ],
)
def test_a_bad_member_is_refused_with_its_cause(tmp_path, entry, cause):
    with pytest.raises(JudgeError, match=f"problem.yaml:14: .*{cause}"):
        load_problem(purse_in(tmp_path, f"{PURSE_SPEC}  - {entry}\n"))


@pytest.mark.parametrize("suffix", ["py", "java"])
def test_the_most_members(tmp_path, suffix, briefly):
    numbers = range(MAX_MEMBERS)
    entries = "".join(f"  - {{method: m{number}, returns: int}}\n" for number in numbers)
    source = "class Many:\n" + "".join(f"    def m{number}(self): return {number}\n" for number in numbers)
    files = {
        "problem.yaml": f"format: 1\nclass: Many\ngenerated: 20\nmethods:\n{entries}",
        "cases/a.yaml": "cases: [{id: a, args: {calls: [a = Many(), a.m59()]}}]",
        "solution/Many.py": source,
    }
    problem = write(tmp_path / "p", files)
    if suffix == "java":
        source = "class Many {" + "".join(f"int m{number}() {{ return {number}; }}" for number in numbers) + "}"
    assert judged_file(problem, f"a.{suffix}", source).accepted
    assert judged_file(problem, f"a.{suffix}", changed(source, "return 59", "return 0")).verdict == "WA"
    edit(problem / "problem.yaml", "methods:\n", "methods:\n  - {method: more}\n")
    with pytest.raises(JudgeError, match=f"limit of {MAX_MEMBERS}"):
        load_problem(problem)


def test_what_cannot_be_set_is_named_and_the_rest_is_set(tmp_path):
    text = """\
        class Empty:
            pass
        class Clock:
            def call_later(self, action: bytes) -> int: return 1
        def double(n: int) -> int: return 2 * n
        def lost(n): return n
    """
    problem, printed = new_from(tmp_path, {"hw.py": textwrap.dedent(text)})
    assert load_problem(problem).target.name == "double"
    assert "Left out Clock" in printed and "Left out lost" in printed
    assert "Not graded, since it has no public method: Empty" in printed
