"""Which symbols are near a place, at a cost that does not grow with the page."""

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.box_index import BoxIndex
from sketchd.page.eraser import Box

_MOST_FOUND = 24  # the newest; more only ever meet where ink is piled up
_ANY_ID = range(2**53)


class Neighbours:
    """Boxes by symbol id. Slots are used again, since ids grow for as long as a pen draws."""

    def __init__(self) -> None:
        self._index = BoxIndex()
        self._slots: dict[int, int] = {}
        self._ids: dict[int, int] = {}
        self._free: list[int] = []

    def __contains__(self, symbol_id: int) -> bool:
        return symbol_id in self._slots

    def add(self, symbol_id: int, box: Box) -> None:
        slot = self._free.pop() if self._free else len(self._slots)
        self._slots[symbol_id], self._ids[slot] = slot, symbol_id
        self._index.put(slot, _as_indexed(box), symbol_id)

    def discard(self, symbol_id: int) -> None:
        if (slot := self._slots.pop(symbol_id, None)) is not None:
            self._index.remove(slot)
            self._free.append(slot)

    def touching(self, box: Box) -> list[int]:
        if not self._slots:
            return []
        return [
            self._ids[slot] for slot in self._index.newest(_as_indexed(box), _ANY_ID, _MOST_FOUND).tolist()
        ]


def _as_indexed(box: Box) -> Floats:
    return np.array((-box[0], -box[1], box[2], box[3]))
