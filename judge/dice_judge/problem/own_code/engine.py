"""Makes one call of Python code: of a submission in the sandbox, or of the problem's own code in `host.py`.

The engine turns the judge's plain data into objects of the code's own classes, and back. It says what a call did, in
the fields of an Effect. Since it runs in the sandbox, it imports little and suits Python 3.9.
"""

import builtins
import io
import sys
from itertools import chain, islice
from os import write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

SOLUTION = "Solution"
END, STOPPED = -1, -2  # One of these ends the answer to a story.
TAKES_STAR_ARGS = 4  # This is CO_VARARGS, a flag of a code object.
# A special method is called as users call it, so that `in` also works for a class that has only `__iter__`.
FORMS = {
    "__len__": "len({0})",
    "__iter__": "list({0})",
    "__reversed__": "list(reversed({0}))",
    "__next__": "next({0})",
    "__contains__": "{1} in {0}",
    "__getitem__": "{0}[{1}]",
    "__setitem__": "{0}[{1}] = {2}",
    "__delitem__": "del {0}[{1}]",
    "__neg__": "-{0}",
    "__invert__": "~{0}",
    **{f"__{one.__name__}__": one.__name__ + "({0})" for one in (str, repr, bool, int, float, abs)},
}
OPERATORS = (
    "eq == ne != lt < le <= gt > ge >= add + sub - mul * truediv / floordiv // mod % pow ** matmul @ and & or | xor ^"
)
for _name, _symbol in zip(OPERATORS.split()[::2], OPERATORS.split()[1::2]):  # noqa: B905
    FORMS[f"__{_name}__"] = f"{{0}} {_symbol} {{1}}"
    if _name in ("add", "sub", "mul", "truediv", "pow"):
        FORMS[f"__r{_name}__"] = f"{{1}} {_symbol} {{0}}"


class WrongType(Exception):
    """What came back is not of the declared type. The message, if there is one, shows it."""


class Huge(BaseException):
    """What came back is longer than any answer may be, or has no end. No loop that prints can catch this."""


class Raised:
    """A call ended in an exception that the problem declares."""

    def __init__(self, names: "tuple[str, ...]", error: Exception) -> None:
        self.names = names  # It counts as each of these, the nearest first.
        self.error = error


class Shape:
    """A type, read from the words that docs/architecture.md describes. `kind` and `parts` are its form as data."""

    def __init__(self, words: "Iterator[str]") -> None:
        word = next(words)
        self.own = word if word in ("record", "nodes", "named") else ""
        if self.own:
            self.title = next(words)
            self.fields = next(words).split(",")
            self.links = next(words).split(",") if word == "nodes" else []
            word = next(words)
        self.kind = word
        if word == "dict":
            self.parts = [Shape(chain(("tuple", "2"), words))]
        elif word in ("tuple", "union"):
            self.parts = [Shape(words) for _ in range(int(next(words)))]
        else:
            self.parts = [Shape(words)] if word in ("array", "list", "row", "set", "frozenset", "optional") else []
        self.has_objects: bool = bool(self.own) or word == "variable" or any(part.has_objects for part in self.parts)

    def own_shapes(self) -> "list[Shape]":
        return [self] * bool(self.own) + [shape for part in self.parts for shape in part.own_shapes()]


def shape_of(words: str) -> Shape:
    return Shape(iter(words.split()))


class Callee:
    """A function, a method, a class with state or one of its members. `Signature.terms` gives the terms."""

    def __init__(self, terms: "dict[str, Any]") -> None:
        self.owner: str = terms["owner"]  # This is empty for a function.
        self.name: str = terms["name"]
        self.params = list(map(shape_of, terms["params"]))
        self.returns = shape_of(terms["returns"])
        self.changes: list[int] = terms["changes"]
        self.raises: list[str] = terms["raises"]
        self.prints: bool = terms["prints"]
        self.defaults: list[Any] = terms["defaults"]  # These two lists are those of the last parameters.
        self.keywords: list[str] = terms["keywords"]
        self.supplied: list[str] = terms["supplied"]
        self.members = {member["key"]: Callee(member) for member in terms.get("members", ())}
        self.key: str = terms.get("key", "")
        self.role: str = terms.get("role", "")
        self.makes: bool = terms.get("makes", False)
        self.is_unordered: bool = terms.get("is_unordered", False)
        self.has_receiver = self.role in ("method", "read", "write")
        self.has_objects = any(shape.has_objects for shape in self.params)
        self.operator = _operator(FORMS[self.name]) if self.role and self.name in FORMS else None

    @property
    def all_callees(self) -> "list[Callee]":
        return [self, *self.members.values()]


def _operator(form: str) -> "Callable[..., Any]":
    """It leaves the reading of an iterator to the engine, since that may have no end."""
    text = form.replace("list(", "iter(").format("a", "b", "c")
    is_statement = " = " in text or text.startswith("del ")
    scope: dict[str, Any] = {}
    exec(f"def call(a, b=None, c=None): {'' if is_statement else 'return '}{text}", scope)
    function: Callable[..., Any] = scope["call"]
    return function


class Tap(io.RawIOBase):
    """Standard output. It is in place before the code is loaded, since that may keep `sys.stdout.write`."""

    def __init__(self, most_bytes: int) -> None:
        self.heard: bytearray | None = None  # What is printed goes here while that counts.
        self._most_bytes = most_bytes
        sys.stdout = io.TextIOWrapper(self, "utf-8", "backslashreplace", write_through=True)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: "Any") -> int:
        if self.heard is None:
            return write(1, data)
        self.heard += data
        if len(self.heard) > self._most_bytes:
            raise Huge(f"output of more than {self._most_bytes:,} bytes")
        return len(data)


METHOD = type(shape_of("None").own_shapes)  # Importing `types` would cost each start its time.


def accepts(function: object, count: int) -> bool:
    """Whether a plain function takes `count` arguments. Anything else gets the benefit of the doubt."""
    if isinstance(function, METHOD):
        return accepts(function.__func__, count + 1)  # type: ignore[attr-defined]
    if not isinstance(function, type(accepts)):
        return True
    code: Any = function.__code__
    required = code.co_argcount - len(function.__defaults__ or ())
    if count < required:
        return False
    return bool(count <= code.co_argcount + code.co_kwonlyargcount or code.co_flags & TAKES_STAR_ARGS)


def _parameters_of(function: "Any") -> "tuple[str, ...]":
    """The names of a function's, or of a class's constructor's. `self` is among them."""
    if isinstance(function, type):
        initialiser = function.__init__  # type: ignore[misc]
        function = initialiser if hasattr(initialiser, "__code__") else function.__new__
    code = getattr(function, "__code__", None)
    names: tuple[str, ...] = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if code else ()
    return names


def stand_in(title: str, fields: "list[str]", links: "list[str]") -> "Any":
    """A class for code that uses one without defining it, as on LeetCode."""
    params = ", ".join(f"{name}={None if name in links else 0}" for name in fields)
    body = "; ".join(f"self.{name} = {name}" for name in fields)
    scope: dict[str, Any] = {"__name__": "dice_judge"}
    exec(f"class {title}:\n def __init__(self, {params}): {body}", scope)
    return scope[title]


def shown(value: object, how: "Callable[[object], str]") -> str:
    try:
        return how(value)[:400].replace("\n", " ")
    except Exception:
        return f"a value of type {type(value).__name__}"


class Engine:
    """`copy` takes a shape and a value that has no objects, and gives it in a form that no later call can change."""

    def __init__(self, contract: str, copy: "Callable[[Shape, Any], Any]", most_items: int) -> None:
        self.callee = Callee(eval(contract))
        self.module: dict[str, Any] = {}
        self.variables: dict[int, Any] = {}  # These are the objects of the story in hand.
        self._copy = copy
        self._most_items = most_items
        self.tap: Tap | None = None  # Where printing counts, the caller sets this.
        self._stand_ins: dict[str, Any] = {}
        for callee in self.callee.all_callees:
            for shape in (own for part in (*callee.params, callee.returns) for own in part.own_shapes()):
                self._stand_ins[shape.title] = shape.own != "named" and stand_in(shape.title, shape.fields, shape.links)
                if shape.links:
                    setattr(builtins, shape.title, self._stand_ins[shape.title])

    # Calls

    def function(self) -> "Callable[..., Any]":
        """It takes what `arguments` gives. Each call of a method gets a new object."""
        callee = self.callee
        name = callee.name
        owner: Any = self.module.get(callee.owner or SOLUTION)
        if not (callee.owner or hasattr(owner, name)):
            return self._with_effects(callee, self._with_keywords(callee, self.module[name]))
        if callee.keywords:
            return self._with_effects(callee, lambda *args: self._with_keywords(callee, getattr(owner(), name))(*args))
        return self._with_effects(callee, lambda *args: getattr(owner(), name)(*args))

    def arguments(self, data: "list[Any]") -> "tuple[list[Any], list[Any]]":
        """All of them, and those that are passed."""
        callee = self.callee
        if not callee.defaults:
            args = self._all_built(callee, data)
            return args, args
        owner: Any = self.module.get(callee.owner or SOLUTION)
        is_method = hasattr(owner, callee.name)
        function = getattr(owner, callee.name) if is_method else self.module.get(callee.name)
        return self._arguments(callee, data, function, is_method)

    def effect(self, callee: Callee, outcome: "Any", args: "list[Any]") -> "tuple[Any, ...]":
        """Of a call that has ended. Its error is the exception itself."""
        if type(outcome) is Raised:
            return None, (), outcome.names, outcome.error, ""
        result, printed = outcome if callee.prints else (outcome, "")
        copied = self._copied(callee.returns, result, "")
        changed = [self._copied(callee.params[index], args[index], f"#{index} ") for index in callee.changes]
        return copied, tuple(changed), (), None, printed

    def answer(self, data: "list[Any]") -> "tuple[Any, ...]":
        """The effect of one case. The result of a story has the key and the effect of each step."""
        if self.callee.members:
            return [(member.key, effect) for member, effect in self.story(data[0])], (), (), None, ""
        args, passed = self.arguments(data)
        return self.effect(self.callee, self.function()(*passed), args)

    def story(self, steps: "Iterable[Any]") -> "Iterator[tuple[Callee, tuple[Any, ...]]]":
        """Plays each step when its effect is asked for. It ends early if an object could not be made."""
        self.variables = {}
        owner = self.module[self.callee.owner]
        for key, *data in steps:
            member = self.callee.members[key]
            made = data.pop() if member.makes else None
            function = self._member_of(self.variables[data.pop(0)] if member.has_receiver else owner, member)
            is_class = function is owner
            args, passed = self._arguments(member, data, owner.__init__ if is_class else function, is_class)
            outcome = self._with_effects(member, self._with_keywords(member, function))(*passed)
            has_raised = type(outcome) is Raised
            if member.returns.kind == "None" and not has_raised:  # What such a method returns is its own affair.
                result = outcome[0] if member.prints else outcome
                outcome = (None, outcome[1]) if member.prints else None
                if made is not None and not isinstance(result, owner):
                    raise WrongType(shown(result, repr))
                if made is not None:
                    self.variables[made] = result
            yield member, self.effect(member, outcome, args)
            if member.makes and has_raised:
                return

    def _member_of(self, owner: "Any", member: Callee) -> "Any":
        operator = member.operator
        if operator:
            return lambda *args: operator(owner, *args)
        if member.role == "read":
            return lambda: getattr(owner, member.name)
        if member.role == "write":
            return lambda value: setattr(owner, member.name, value)
        return owner if member.role == "constructor" else getattr(owner, member.name)

    def _arguments(
        self, callee: Callee, data: "list[Any]", function: "Any", takes_self: bool
    ) -> "tuple[list[Any], list[Any]]":
        """The last ones are not passed where they are the defaults, as far as the code can do without."""
        count = len(data)
        for default in reversed(callee.defaults):
            if data[count - 1] != default or not accepts(function, count - 1 + takes_self):
                break
            count -= 1
        args = self._all_built(callee, data)
        return args, args[:count]

    def _with_keywords(self, callee: Callee, function: "Any") -> "Any":
        """Code that has other names for them gets its arguments by position."""
        if not callee.keywords or not set(callee.keywords) <= set(_parameters_of(function)):
            return function
        first = len(callee.params) - len(callee.keywords)
        return lambda *args: function(*args[:first], **dict(zip(callee.keywords, args[first:])))  # noqa: B905

    def _with_effects(self, callee: Callee, function: "Any") -> "Callable[..., Any]":
        """It gives a Raised, or else the result: alone, or with what was printed if that counts."""
        tap = self.tap if callee.prints else None

        def call(*args: "Any") -> "Any":
            heard = bytearray()
            try:
                if tap:
                    tap.heard = heard
                result = function(*args)
                if callee.returns.kind == "array" and hasattr(result, "__next__"):
                    result = list(islice(result, self._most_items + 1))
            except (MemoryError, RecursionError):
                raise
            except Exception as error:
                names = tuple(kind.__name__ for kind in type(error).__mro__ if kind.__name__ in callee.raises)
                if not names:
                    raise
                return Raised(names, error)
            finally:
                if tap:
                    tap.heard = None
            return (result, heard.decode(errors="replace")) if callee.prints else result

        return call if callee.raises or callee.prints else function

    def _copied(self, shape: Shape, value: "Any", mark: str) -> "Any":
        try:
            return self._copy(shape, self.data_of(shape, value))
        except WrongType as error:
            raise WrongType(mark + (str(error) or shown(value, repr))) from None
        except Huge as error:
            raise Huge(str(error) or f"a {type(value).__name__} of more than {self._most_items:,} elements") from None

    # From data to objects

    def _all_built(self, callee: Callee, data: "list[Any]") -> "list[Any]":
        return list(map(self.built, callee.params, data)) if callee.has_objects else data

    def built(self, shape: Shape, data: "Any") -> "Any":
        if not shape.has_objects or data is None:
            return data
        if shape.kind == "variable":
            return self.variables[data]
        if shape.own == "named":
            return self._named(data)
        if shape.kind == "optional":
            return self.built(shape.parts[0], data)
        if shape.kind == "tuple":
            items = list(map(self.built, shape.parts, data))
            return self._instance(shape, items) if shape.own else tuple(items)
        items = [self.built(shape.parts[0], item) for item in (data.items() if shape.kind == "dict" else data)]
        return self._linked(shape, items, [item is not None for item in data]) if shape.own else type(data)(items)

    def _named(self, name: str) -> "Any":
        """In the code itself, or else in a module that it imports or that the problem supplies."""
        first, *others = name.split(".")
        for scope in self._scopes():
            if first in scope:
                return getattr(scope[first], others[0]) if others else scope[first]
        if not self._stand_ins.get(first):
            raise NameError(f"name {first!r} is not defined")
        return self._stand_ins[first]

    def _scopes(self) -> "Iterator[dict[str, Any]]":
        yield self.module
        for name in self.callee.supplied:
            if name.endswith(".py"):
                yield vars(__import__(name[: -len(".py")]))
        library = getattr(sys, "stdlib_module_names", ())
        modules = [value for value in self.module.values() if isinstance(value, type(sys))]
        yield from (vars(module) for module in modules if module.__name__ not in library)

    def _instance(self, shape: Shape, values: "list[Any]") -> "Any":
        """The constructor gets the fields by name, or else as many as it takes. The others are set afterwards."""
        kind = self._named(shape.title)
        names = _parameters_of(kind)[1:]
        fields = dict(zip(shape.fields, values))  # noqa: B905
        if all(name in names for name in fields):
            return kind(**fields)
        instance = kind(*values[: len(names)])
        for name in shape.fields[len(names) :]:
            setattr(instance, name, fields[name])
        return instance

    def _linked(self, shape: Shape, items: "list[Any]", is_there: "list[bool]") -> "Any":
        """The children come first, since a node may be frozen."""
        width = len(shape.links)
        places = [place for place in range(len(items)) if is_there[place] or width == 1]
        nodes: dict[int, Any] = {}
        for number, place in reversed(list(enumerate(places))):
            contents = iter(items[place] if len(shape.fields) - width > 1 else [items[place]])
            children = (nodes.get(1 + number * width + index) for index in range(width))
            nodes[place] = self._instance(
                shape, [next(children if name in shape.links else contents) for name in shape.fields]
            )
        return nodes.get(0)

    # From objects to data

    def data_of(self, shape: Shape, value: "Any") -> "Any":
        """Raises WrongType. What holds no object is left for `copy` to check."""
        if not shape.has_objects:
            return value
        if shape.kind == "variable":
            return max(number for number, held in self.variables.items() if held is value)
        if shape.own == "named":
            return self._name_of(shape, value)
        if shape.own == "nodes":
            return self._unlinked(shape, value)
        if shape.kind == "optional":
            return None if value is None else self.data_of(shape.parts[0], value)
        if shape.own:
            return tuple(map(self.data_of, shape.parts, _fields_of(value, shape.fields)))
        if shape.kind == "tuple":
            if not (isinstance(value, tuple) and len(value) == len(shape.parts)):
                raise WrongType
            return tuple(map(self.data_of, shape.parts, value))
        if isinstance(value, (str, dict)) != (shape.kind == "dict") or not hasattr(value, "__iter__"):
            raise WrongType
        items = islice(value.items() if isinstance(value, dict) else value, self._most_items + 1)
        kind = next((kind for kind in (dict, set, frozenset, tuple) if isinstance(value, kind)), list)
        return kind([self.data_of(shape.parts[0], item) for item in items])

    def _name_of(self, shape: Shape, value: "Any") -> str:
        for name in shape.fields:
            constant = self._named(name)
            if value is constant or (isinstance(value, bool) == isinstance(constant, bool) and value == constant):
                return name
        raise WrongType

    def _unlinked(self, shape: Shape, root: "Any") -> "list[Any]":
        _refuse_cycle(root, shape)
        contents = [name for name in shape.fields if name not in shape.links]
        items = []
        waiting = [root]
        for node in waiting:
            if node is not None:
                fields = _fields_of(node, contents)
                waiting += _fields_of(node, shape.links)
                items.append(self.data_of(shape.parts[0], fields[0] if len(fields) == 1 else tuple(fields)))
                if items[-1] is None and len(shape.links) > 1:
                    raise WrongType(f"a {shape.title} whose {contents[0]} is None")
                length = len(items)
            else:
                items.append(None)
            if len(waiting) > 3 * self._most_items:
                raise Huge
        return [] if root is None else items[:length]


def _fields_of(value: "Any", names: "list[str]") -> "list[Any]":
    for name in names:
        if not hasattr(value, name):
            raise WrongType(f"{shown(value, repr)[:80]} without the attribute {name}")
    return [getattr(value, name) for name in names]


def _refuse_cycle(root: "Any", shape: Shape) -> None:
    """Two parents may share a child. Only a link back to a node on the way down is a cycle."""
    is_on_the_way: dict[int, bool] = {}
    waiting = [(root, False)]
    kept = []  # A node that a property made must not give its id to another.
    while waiting:
        node, is_done = waiting.pop()
        if is_done or node is None or id(node) in is_on_the_way:
            is_on_the_way[id(node)] = False
            continue
        is_on_the_way[id(node)] = True
        kept.append(node)
        waiting.append((node, True))
        for link, child in zip(shape.links, _fields_of(node, shape.links)):  # noqa: B905
            if is_on_the_way.get(id(child)):
                content = next(name for name in shape.fields if name not in shape.links)
                one, other = (shown(getattr(end, content, "?"), repr)[:30] for end in (node, child))
                raise WrongType(f"a cycle: `{link}` of a node that holds {one} leads back to one that holds {other}")
            waiting.append((child, False))
