"""Tells, inside the sandbox, whether a submission's module is still as loading left it. In doubt, it is not.

The collector knows what each object refers to. So one list of all that the module reaches stands for its state.
"""

import sys
from gc import get_referents
from itertools import chain
from operator import is_
from types import BuiltinFunctionType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_REFERENCES = 20_000
# These are flags of a type. One that is written in Python has the first, and neither of the others.
ON_HEAP, IMMUTABLE, NO_INSTANCES = 1 << 9, 1 << 8, 1 << 7
# An object of one of these types has no state but what it refers to. Any other that is written in C may hide some.
TRANSPARENT = (
    "object NoneType ellipsis NotImplementedType bool int float complex str bytes range code Decimal Pattern "
    "tuple frozenset list set dict defaultdict OrderedDict deque mappingproxy SimpleNamespace "
    "function builtin_function_or_method method method-wrapper cell staticmethod classmethod property "
    "getset_descriptor member_descriptor method_descriptor wrapper_descriptor classmethod_descriptor _tuplegetter "
    "partial _lru_cache_wrapper itemgetter attrgetter GenericAlias UnionType Union TypeVar"
)
ONLY_A_CACHE = "_abc_data"
IMMUTABLE_TYPES = {type(None), bool, int, float, str, bytes, range, tuple, frozenset}


class Unknown(Exception):
    """The module has state that cannot be compared, or too much."""


class Snapshot:
    def __init__(self, namespace: "dict[str, Any]") -> None:
        if sys.implementation.name != "cpython" or sys.version_info < (3, 10):
            raise Unknown  # Its collector and its types' flags are others.
        modules = [value for value in namespace.values() if isinstance(value, ModuleType)]
        if any(module.__name__ == "random" for module in modules):
            raise Unknown  # Loading may have set its seed.
        # Loading may also have set a variable in one of the library's modules.
        self._holders = [*_reached_from(namespace), *map(vars, modules)]
        self._dicts = [holder for holder in self._holders if isinstance(holder, dict)]
        # Without their lengths, an element could move from one list to the next unseen.
        self._sized = [
            holder for holder in self._holders if _is_in_c(type(holder)) and hasattr(type(holder), "__len__")
        ]
        self._references, self._sizes = self._contents()

    def _contents(self) -> "tuple[list[Any], list[int]]":
        references = get_referents(*self._holders)
        references += chain.from_iterable(self._dicts)  # The collector skips keys that are text.
        return references, [len(references), *map(len, self._sized)]

    def is_intact(self) -> bool:
        references, sizes = self._contents()
        return sizes == self._sizes and all(map(is_, references, self._references))


def _reached_from(namespace: "dict[str, Any]") -> "list[Any]":
    """The objects that can change. The library's own are left out, since loading anew does not reset them either."""
    library = [getattr(module, "__dict__", None) for module in list(sys.modules.values())]
    seen = {id(found) for found in (*library, sys.stdin, sys.stdout, sys.stderr) if found is not namespace}
    transparent = set(TRANSPARENT.split())
    holders = []
    waiting: list[Any] = [namespace]
    for found in waiting:
        if id(found) in seen or _is_librarys(found, namespace):
            continue
        seen.add(id(found))
        base = _base_in_c(type(found))
        if base is not type and base.__name__ not in transparent:
            raise Unknown
        if isinstance(found, (list, tuple, dict, set, frozenset)) and base.__len__(found) > MOST_REFERENCES:
            raise Unknown
        if base is not type and type(found).__dictoffset__:
            waiting.append(object.__getattribute__(found, "__dict__"))  # Python makes this only when it is asked for.
        waiting += get_referents(found)
        if len(waiting) > MOST_REFERENCES:
            raise Unknown
        if type(found) not in IMMUTABLE_TYPES:
            holders.append(found)
    return holders


def _is_librarys(found: object, namespace: "dict[str, Any]") -> bool:
    if not isinstance(found, type):
        return isinstance(found, ModuleType) or type(found).__name__ == ONLY_A_CACHE
    home = getattr(sys.modules.get(found.__module__), "__dict__", {})
    return _is_in_c(found) or (home is not namespace and home.get(found.__name__) is found)


def _base_in_c(kind: type) -> "Any":
    return next(base for base in kind.__mro__ if _is_in_c(base) and base.__name__ != "Generic")


def _is_in_c(kind: type) -> bool:
    is_like_pythons = kind.__flags__ & (ON_HEAP | IMMUTABLE | NO_INSTANCES) == ON_HEAP
    return not is_like_pythons or isinstance(vars(kind).get("__new__"), BuiltinFunctionType)
