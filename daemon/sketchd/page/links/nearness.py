"""Which symbols are near a place, at a cost that does not grow with the page."""

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.box_index import BoxIndex
from sketchd.page.boxes import Box

_MOST_FOUND = 32  # for one box, the newest; more only meet where ink is piled up, or in a crowded frame
_ANY_ID = range(2**53)


class Neighbours:
    """One box or more for each symbol id. Slots are used again, since ids grow for as long as a pen draws."""

    def __init__(self) -> None:
        self._index = BoxIndex()
        self._slots: dict[int, tuple[int, ...]] = {}
        self._ids: dict[int, int] = {}
        self._free: list[int] = []

    def __contains__(self, symbol_id: int) -> bool:
        return symbol_id in self._slots

    def add(self, symbol_id: int, *boxes: Box) -> None:
        self._slots[symbol_id] = ()
        for box in boxes:
            slot = self._free.pop() if self._free else len(self._ids)
            self._slots[symbol_id] += (slot,)
            self._ids[slot] = symbol_id
            self._index.put(slot, _as_indexed(box), symbol_id)

    def discard(self, symbol_id: int) -> None:
        for slot in self._slots.pop(symbol_id, ()):
            self._index.remove(slot)
            self._free.append(slot)

    def touching(self, *boxes: Box) -> list[int]:
        if not self._slots:
            return []
        found = (self._index.newest(_as_indexed(box), _ANY_ID, _MOST_FOUND).tolist() for box in boxes)
        return sorted({self._ids[slot] for slots in found for slot in slots})


def _as_indexed(box: Box) -> Floats:
    return np.array((-box[0], -box[1], box[2], box[3]))
