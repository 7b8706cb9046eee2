"""A long edit works in slices. Between them the page's owner may do other work, but not on this page."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
BetweenSlices = Callable[[], None]


def carry_on() -> None:
    """For an owner that has nothing else to do."""


def in_slices(items: Iterable[T], between_slices: BetweenSlices) -> Iterator[T]:
    """A slice may end before any item. The owner has the clock, and returns at once if it is too soon."""
    for item in items:
        between_slices()
        yield item
