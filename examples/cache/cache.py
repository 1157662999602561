"""A cache that forgets what was used least recently."""


class Cache:
    """Holds at most `capacity` keys, each with a number.

    >>> cache = Cache(2)
    >>> cache.put("a", 1)
    >>> cache.put("b", 2)
    >>> cache.get("a")
    1
    >>> cache.put("c", 3)
    >>> "b" in cache, len(cache)
    (False, 2)
    """

    def __init__(self, capacity: int) -> None:
        """The capacity is at least 1."""
        self._capacity = capacity
        self._values: dict[str, int] = {}

    def put(self, key: str, value: int) -> None:
        """Store the value, which uses its key. If that overfills the cache, drop the key used least recently."""
        self._values.pop(key, None)
        self._values[key] = value
        if len(self._values) > self._capacity:
            del self._values[next(iter(self._values))]

    def get(self, key: str) -> int:
        """Return the key's value, which uses the key. Raise KeyError if it is absent."""
        self._values[key] = self._values.pop(key)
        return self._values[key]

    def __contains__(self, key: str) -> bool:
        """This does not use the key."""
        return key in self._values

    def __len__(self) -> int:
        return len(self._values)
