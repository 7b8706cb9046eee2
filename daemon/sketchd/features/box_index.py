"""A spatial index that needs no unit of length: an R-tree of two levels, packed in the order of drawing.

People draw near where they last drew, so a block of neighbouring rows has a tight box. A search opens only
the newest few blocks that it touches, so its cost is bounded even if all the ink lies on one spot.
"""

import numpy as np

from sketchd.features.arrays import Floats, Indices

BLOCK = 64  # rows
_MOST_BLOCKS = 6
_IN_BLOCK = np.arange(BLOCK)


class BoxIndex:
    def __init__(self) -> None:
        # Each entry is a box, then its position in the order of drawing. A block's is their maximum.
        self._entries = np.empty((0, BLOCK, 5))
        self._blocks = np.empty((0, 5))

    def put(self, row: int, box: Floats, position: int) -> None:
        block, place = divmod(row, BLOCK)
        if block >= len(self._blocks):
            more = block + 1 - len(self._blocks) // 2
            self._entries = np.concatenate((self._entries, np.full((more, BLOCK, 5), -np.inf)))
            self._blocks = self._entries.max(axis=1)
        entry = self._entries[block, place]
        entry[:4], entry[4] = box, position
        np.maximum(self._blocks[block], entry, out=self._blocks[block])

    def remove(self, row: int) -> None:
        block, place = divmod(row, BLOCK)
        self._entries[block, place] = -np.inf
        self._blocks[block] = self._entries[block].max(axis=0)

    def make_room(self, position: int, count: int) -> None:
        """Raise this position and all later ones by `count`."""
        for positions in self._entries[:, :, 4], self._blocks[:, 4]:
            positions[positions >= position] += count

    def newest(self, box: Floats, positions: range, most: int) -> Indices:
        """The rows with these positions whose boxes touch `box`, oldest first."""
        left, top, right, bottom = box.tolist()
        least = np.array((-right, -bottom, -left, -top, positions.start))
        blocks = np.flatnonzero((self._blocks >= least).all(axis=1))
        if len(blocks) > _MOST_BLOCKS:
            blocks = blocks[self._blocks[blocks, 4].argsort(stable=True)[-_MOST_BLOCKS:]]
        entries = self._entries[blocks]
        found = (entries >= least).all(axis=2) & (entries[:, :, 4] < positions.stop)
        rows: Indices = (blocks[:, None] * BLOCK + _IN_BLOCK)[found]
        return rows[entries[:, :, 4][found].argsort(stable=True)[-most:]]
