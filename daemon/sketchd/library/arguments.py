"""Checking arguments other than ink. What the daemon would refuse in a request is refused here too."""

from collections.abc import Iterable
from operator import index
from typing import TypeVar

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from sketchd.protocol import Matrix, RefusedError

T = TypeVar("T")


def checked(value: object, kind: type[T], what: str) -> T:
    try:
        converted = msgspec.convert(value, kind)
        msgspec.json.encode(converted)  # a Python string may hold a lone surrogate, which JSON cannot
        return converted
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise RefusedError("bad_request", f"{what}: {error}") from None


def as_ids(ids: Iterable[int], what: str = "strokes") -> list[int]:
    """As Python's own integers, which NumPy's are not."""
    try:
        return sorted(set(map(index, ids)))
    except TypeError:
        raise RefusedError("bad_request", f"`{what}` is a list of ids") from None


def as_matrix(matrix: ArrayLike) -> Matrix:
    try:
        a, b, c, d, e, f = map(float, np.asarray(matrix, np.float64).tolist())
    except (TypeError, ValueError):
        raise RefusedError("bad_request", "`matrix` is six numbers: a, b, c, d, e, f") from None
    return a, b, c, d, e, f
