"""A spatial index that needs no unit of length: an R-tree of two levels, packed in the order of drawing.

People draw near where they last drew, so a block of neighbouring rows has a tight box. A search opens only
the newest few blocks that it touches, so its cost is bounded even if all the ink lies on one spot.
Boxes are laid out as in an array: -xmin, -ymin, xmax, ymax.
"""

import math
from collections.abc import Sequence

import numpy as np

from sketchd.features.arrays import grow

BLOCK = 64  # rows
_MOST_BLOCKS = 6
_POSITION = 4  # an entry is a box, then its position in the order of drawing
_NOTHING = [-math.inf] * 5


class BoxIndex:
    def __init__(self) -> None:
        self._entries = np.empty((0, 5, BLOCK))
        self._blocks: list[list[float]] = []  # the maximum of each block's entries

    def put(self, row: int, box: Sequence[float], position: int) -> None:
        block, place = divmod(row, BLOCK)
        if block >= (count := len(self._blocks)):
            grow([self._entries], block + 1)
            self._entries[count:] = -math.inf
            self._blocks += [_NOTHING] * (block + 1 - count)
        self._entries[block, :, place] = entry = (*box, position)
        self._blocks[block] = list(map(max, self._blocks[block], entry))

    def remove(self, row: int) -> None:
        block, place = divmod(row, BLOCK)
        self._entries[block, :, place] = -math.inf
        self._blocks[block] = self._entries[block].max(axis=1).tolist()

    def make_room(self, position: int, count: int) -> None:
        """Raise this position and all later ones by `count`."""
        positions = self._entries[:, _POSITION]
        positions[positions >= position] += count
        self._blocks = self._entries.max(axis=2).tolist()

    def newest(self, box: Sequence[float], positions: range, most: int) -> list[int]:
        """The rows with these positions whose boxes touch `box`, oldest first."""
        least = left, top, right, bottom, first = -box[2], -box[3], -box[0], -box[1], positions.start
        touched = [
            (own[_POSITION], block)
            for block, own in enumerate(self._blocks)
            if own[2] >= right and own[0] >= left and own[1] >= top and own[3] >= bottom and own[4] >= first
        ]
        if not (blocks := [block for _, block in sorted(touched)[-_MOST_BLOCKS:]]):
            return []
        entries = self._entries.take(blocks, axis=0)
        places = (entries >= np.array(least)[:, None]).all(axis=1).ravel().nonzero()[0]
        found = sorted(zip(entries[:, _POSITION].take(places).tolist(), places.tolist(), strict=True))
        in_time = [place for position, place in found if position < positions.stop]
        return [blocks[place // BLOCK] * BLOCK + place % BLOCK for place in in_time[-most:]]
