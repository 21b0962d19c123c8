"""A cache whose memory is bounded."""

from typing import Final, Generic, TypeVar, final

Value = TypeVar("Value")
# Longer strings are rarely seen twice, and would make a cache's size unbounded.
LONGEST_CACHED: Final = 64


@final
class BoundedCache(Generic[Value]):
    """It is emptied when it is full, which costs less than keeping track of uses."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[str, Value] = {}

    def get(self, key: str) -> Value | None:
        return self._values.get(key)

    def add(self, key: str, value: Value) -> None:
        if len(key) <= LONGEST_CACHED:
            if len(self._values) >= self._size:
                self._values.clear()
            self._values[key] = value
