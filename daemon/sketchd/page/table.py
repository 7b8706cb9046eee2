"""A page's strokes or symbols by id, with a note of what each changed id held before."""

from collections.abc import Callable, Iterator, Mapping, ValuesView
from typing import TypeVar

from sketchd.page.slicing import BetweenSlices

T = TypeVar("T")


class Table(Mapping[int, T]):
    """It iterates in the order of ids. Values are never changed in place, so history can share them."""

    def __init__(self, bytes_of: Callable[[T], int], between_slices: BetweenSlices) -> None:
        self._values: dict[int, T] = {}
        self._earlier: dict[int, T | None] = {}
        self._is_in_order = True
        self._bytes_of, self._between_slices = bytes_of, between_slices
        self.bytes = 0  # an estimate of the memory that the values take
        self.next_id = 0  # no id is given twice, so one that is put back clashes with none

    def __getitem__(self, key: int) -> T:
        return self._values[key]

    def __contains__(self, key: object) -> bool:
        return key in self._values

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[int]:
        return iter(self._in_order())

    def values(self) -> ValuesView[T]:
        return self._in_order().values()

    def new_id(self) -> int:
        self.next_id += 1
        return self.next_id - 1

    def put(self, key: int, value: T | None, *, is_noted: bool = True) -> T | None:
        """Set a value, or with None remove it. Returns the one that was there."""
        self._between_slices()  # every large edit comes this way
        old = self._values.get(key)
        if is_noted:
            self._earlier.setdefault(key, old)
        if old is not None:
            self.bytes -= self._bytes_of(old)
        if value is None:
            self._values.pop(key, None)
            return old
        if old is None and key < next(reversed(self._values), key):
            self._is_in_order = False
        self._values[key] = value
        self.bytes += self._bytes_of(value)
        return old

    def take_earlier(self) -> dict[int, T | None]:
        """What each id held at the last call, or None for nothing, if it holds something else now."""
        earlier, self._earlier = self._earlier, {}
        return {key: old for key, old in earlier.items() if old is not self._values.get(key)}

    def _in_order(self) -> dict[int, T]:
        if not self._is_in_order:
            self._values, self._is_in_order = dict(sorted(self._values.items())), True
        return self._values
