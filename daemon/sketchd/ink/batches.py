"""Divide a stream of ink into batches, without losing what came before a fault in it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from sketchd.errors import InkError

Item = TypeVar("Item")


def in_batches(items: Iterable[Item], size_of: Callable[[Item], int], enough: int) -> Iterator[list[Item]]:
    """A batch ends once its items' sizes add up to `enough`. None is empty."""
    batch: list[Item] = []
    size = 0
    try:
        for item in items:
            size += size_of(item)
            batch.append(item)
            if size >= enough:
                yield batch
                batch, size = [], 0
    except InkError:
        if batch:
            yield batch  # the drawings before a bad one still get their answers
        raise
    if batch:
        yield batch
