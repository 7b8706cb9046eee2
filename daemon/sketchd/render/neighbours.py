"""Which boxes touch which, at a cost that grows with their number and not with their size.

There is a grid for each power of two. A box goes in the finest grid whose cells are as large as it is,
and so in four cells at most. Of two boxes that touch, the smaller finds the larger.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sketchd.render.plane import Box

_FINEST = 5  # cells of 32 pixels, which hold a letter or two
_MOST = 32  # boxes in one cell, and neighbours of one probe. Only ink that is piled on one spot has more


def around(points: Iterable[complex], reach: float) -> list[Box]:
    """Probes for what is within reach of each point."""
    return [Box(point, point).padded(reach) for point in points]


def touching(probes: Sequence[Box], boxes: Sequence[Box]) -> list[list[int]]:
    """For each probe, the indices of the boxes that it touches."""
    found: list[set[int]] = [set() for _ in probes]
    if probes and boxes:
        for probe, box in _with_no_smaller(probes, boxes):
            found[probe].add(box)
        for box, probe in _with_no_smaller(boxes, probes):
            found[probe].add(box)
    return [sorted(indices)[:_MOST] for indices in found]


def _with_no_smaller(seekers: Sequence[Box], sought: Sequence[Box]) -> Iterator[tuple[int, int]]:
    grids: defaultdict[int, dict[tuple[int, int], list[int]]] = defaultdict(dict)
    for index, box in enumerate(sought):
        level = _level(box)
        for cell in _cells(box, level):
            if len(held := grids[level].setdefault(cell, [])) < _MOST:
                held.append(index)
    for index, box in enumerate(seekers):
        finest, (low, high) = _level(box), box
        for level, grid in grids.items():
            if level >= finest:
                for other in {other for cell in _cells(box, level) for other in grid.get(cell, ())}:
                    before, after = high - sought[other].low, sought[other].high - low
                    if before.real >= 0 and before.imag >= 0 and after.real >= 0 and after.imag >= 0:
                        yield index, other


def _level(box: Box) -> int:
    size = box.size
    return max(_FINEST, math.frexp(max(size.real, size.imag))[1])


def _cells(box: Box, level: int) -> set[tuple[int, int]]:
    (low, high), side = box, 2.0**level
    left, top, right, bottom = (int(at // side) for at in (low.real, low.imag, high.real, high.imag))
    return {(left, top), (right, top), (left, bottom), (right, bottom)}
