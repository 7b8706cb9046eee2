"""Names for the array types that the stages pass along. A point in the plane is the complex number x + iy."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Points = NDArray[np.complexfloating[Any, Any]]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

TINY = 1e-30  # keeps the length of a dot from dividing by zero


def slices(count: int, size: int) -> Iterator[slice]:
    """Batches of `size` that cover `count` things."""
    return map(slice, range(0, count, size), range(size, count + size, size))


def grow(tables: Iterable[NDArray[Any]], rows: int) -> None:
    """Add rows of zeros. It is done in place, since a copy would leave a hole in the heap."""
    for table in tables:
        table.resize((rows, *table.shape[1:]), refcheck=False)


def limited(values: Floats, most: float) -> Floats:
    """To that much either side of zero, in place. For a few values it is quicker than `np.clip`."""
    return np.minimum(np.maximum(values, -most, out=values), most, out=values)


def squashed(lengths: Floats, fine: Floats | float) -> Floats:
    """Linear below `fine` and logarithmic above it, up to a limit: beside a dot, everything is vast."""
    return limited(np.arcsinh(lengths / fine), 7.0)


def to_segments(points: Points, starts: Points, ends: Points) -> Floats:
    """The distance from points to line segments, with broadcasting."""
    spans, offsets = ends - starts, points - starts
    # A copy, since QEMU 7.2 crashes on the instruction with which NumPy reads strided float32.
    along = (offsets * (spans.conj() / (np.abs(spans) ** 2 + TINY))).real.copy()
    offsets -= spans * np.minimum(np.maximum(along, 0, out=along), 1, out=along)
    gaps: Floats = np.abs(offsets)
    return gaps
