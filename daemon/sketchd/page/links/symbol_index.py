"""Which symbols are near a place, at a cost that does not grow with the page."""

from sketchd.features.box_index import BoxIndex
from sketchd.features.boxes import Box, as_row

_MOST_FOUND = 32  # the newest, for each box searched; only piled-up ink or a crowded frame has more
_ANY_ID = range(2**53)


class SymbolIndex:
    """A spatial index with one box or more for each symbol id.

    Ids grow for as long as a pen draws, so the index's entries are numbered apart from them, and used again.
    """

    def __init__(self) -> None:
        self._index = BoxIndex()
        self._entries: dict[int, tuple[int, ...]] = {}  # by symbol id
        self._symbol_ids: dict[int, int] = {}  # by entry
        self._free_entries: list[int] = []

    def __contains__(self, symbol_id: int) -> bool:
        return symbol_id in self._entries

    def add(self, symbol_id: int, *boxes: Box) -> None:
        self._entries[symbol_id] = ()
        for box in boxes:
            entry = self._free_entries.pop() if self._free_entries else len(self._symbol_ids)
            self._entries[symbol_id] += (entry,)
            self._symbol_ids[entry] = symbol_id
            self._index.put(entry, as_row(box), symbol_id)

    def discard(self, symbol_id: int) -> None:
        for entry in self._entries.pop(symbol_id, ()):
            self._index.remove(entry)
            self._free_entries.append(entry)

    def touching(self, *boxes: Box) -> list[int]:
        if not self._entries:
            return []
        found = (self._index.newest(as_row(box), _ANY_ID, _MOST_FOUND) for box in boxes)
        return sorted({self._symbol_ids[entry] for entries in found for entry in entries})
