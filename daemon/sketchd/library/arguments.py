"""Checking arguments other than ink. What the daemon would refuse in a request is refused here too."""

from collections.abc import Iterable
from operator import index
from typing import TypeVar

import msgspec

from sketchd.protocol import RefusedError

T = TypeVar("T")


def checked(value: object, kind: type[T], what: str) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise RefusedError("bad_request", f"{what}: {error}") from None


def as_ids(strokes: Iterable[int]) -> list[int]:
    """As Python's own integers, which NumPy's are not."""
    try:
        return sorted(set(map(index, strokes)))
    except TypeError:
        raise RefusedError("bad_request", "`strokes` is a list of the ids that `add` returned") from None
