"""The symbols that have been announced. One difference between readings makes every id and withdrawal."""

from collections.abc import Collection, Mapping
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from sketchd.features.pieces import Piece
from sketchd.ink.drawing import NO_SYMBOL
from sketchd.page.reading.candidate import Candidate, Key
from sketchd.page.symbols import make_symbols
from sketchd.protocol import Symbol

Revisions = dict[Key, Candidate | None]  # None where a candidate has left the reading


class Change(NamedTuple):
    """A symbol with the same ink and label as before keeps its id and is in neither list."""

    withdrawn: list[int]
    found: list[Symbol]


class Ledger:
    def __init__(self) -> None:
        self.symbols: dict[int, Symbol] = {}
        self._revisable: dict[Key, int] = {}  # the ids of those that are not frozen
        self._holders: dict[int, tuple[int, ...]] = {}  # by stroke
        self._ids = count()

    def __contains__(self, candidate: Candidate) -> bool:
        return candidate.key in self._revisable

    def holders(self, stroke_id: int) -> tuple[int, ...]:
        """The ids of the symbols that hold it."""
        return self._holders.get(stroke_id, ())

    def freeze(self) -> None:
        self._revisable = {}

    def revise(self, revisions: Revisions, pieces: Mapping[int, Piece]) -> Change:
        change = Change([], [])
        for key, candidate in revisions.items():
            if candidate is None and key in self._revisable:
                change.withdrawn.append(self._revisable.pop(key))
                self._remove(change.withdrawn[-1])
            elif candidate is not None and key not in self._revisable and candidate.label != NO_SYMBOL:
                change.found.append(self._add(candidate, [pieces[slot] for slot in candidate.units]))
        return change

    def forget(self, stroke_ids: Collection[int], revisions: Revisions) -> list[int]:
        """Drop the symbols that hold these strokes, frozen or not. Returns their ids."""
        for key in revisions:
            self._revisable.pop(key, None)
        dropped = sorted({symbol_id for stroke_id in stroke_ids for symbol_id in self.holders(stroke_id)})
        for symbol_id in dropped:
            self._remove(symbol_id)
        return dropped

    def _add(self, candidate: Candidate, pieces: list[Piece]) -> Symbol:
        (symbol,) = make_symbols(self._ids, [pieces], candidate.labels, candidate.confidence[None])
        if candidate.basis == "correction":
            symbol = replace(symbol, corrected=True)
        self._revisable[candidate.key], self.symbols[symbol.id] = symbol.id, symbol
        for stroke_id in symbol.strokes:
            self._holders[stroke_id] = *self.holders(stroke_id), symbol.id
        return symbol

    def _remove(self, symbol_id: int) -> None:
        for stroke_id in self.symbols.pop(symbol_id).strokes:
            if others := tuple(other for other in self._holders.pop(stroke_id) if other != symbol_id):
                self._holders[stroke_id] = others
