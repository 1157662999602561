"""A dataclass that is quick to define. Python compiles six methods for each frozen one, a tenth of a short run."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from typing_extensions import dataclass_transform
else:

    def dataclass_transform(**options):
        """Only mypy reads this mark, which Python 3.10 lacks."""
        return lambda decorator: decorator


T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: type[T]) -> type[T]:
    """As `dataclass(frozen=True)`, except that only mypy refuses a change to a field."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # Otherwise `dataclass` would work one out from the signature.
    made: Any = dataclass(eq=False, repr=False)(cls)
    made._values_of = attrgetter(*(one.name for one in fields(made) if one.compare))
    made.__eq__ = _equals
    made.__hash__ = _hash
    made.__repr__ = _shown
    return cls


def _equals(self: Any, other: Any) -> Any:
    if type(other) is not type(self):
        return NotImplemented
    return self._values_of(self) == self._values_of(other)


def _hash(self: Any) -> int:
    return hash(self._values_of(self))


def _shown(self: Any) -> str:
    parts = [f"{one.name}={getattr(self, one.name)!r}" for one in fields(self) if one.repr]
    return f"{type(self).__qualname__}({', '.join(parts)})"
