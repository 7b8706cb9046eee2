"""A long edit works in slices. Between them the page's owner may do other work, but not on this page."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
BetweenSlices = Callable[[], None]


def carry_on() -> None:
    """For an owner that has nothing else to do."""


def in_slices(items: Iterable[T], size: int, between_slices: BetweenSlices) -> Iterator[T]:
    """Choose `size` so that so many items take a few milliseconds."""
    for place, item in enumerate(items):
        if place and place % size == 0:
            between_slices()
        yield item
