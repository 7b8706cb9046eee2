"""The one store of a page's symbols, each with its geometry, links and state.

The `Reader` reports what it found and withdrew, and the `Linker` which links follow from that. Each method
that changes a symbol returns what a subscriber must be told.
"""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from msgspec.structs import asdict, replace

from sketchd.features.arrays import Floats
from sketchd.ink.drawing import TEXT, Stroke
from sketchd.page.links.linker import Linker, Links
from sketchd.page.reading.change import Change
from sketchd.page.slicing import BetweenSlices, in_slices
from sketchd.page.symbols import ink_of, with_geometry
from sketchd.page.table import Table
from sketchd.protocol import CONNECTORS, PageSymbol, State, Symbol, SymbolWithdrawn

SymbolEvent = SymbolWithdrawn | PageSymbol

_PROVISIONAL: dict[str, Any] = {"state": "provisional"}

# Python's objects for a symbol, for each of its strokes, and for each character of its path and vertices.
_SYMBOL_BYTES, _STROKE_BYTES, _PATH_BYTES = 1_000, 50, 8


def symbol_bytes(symbol: PageSymbol) -> int:
    path = len(symbol.geometry.path) if symbol.geometry else 0
    strokes = len(symbol.strokes) + 3 * len(symbol.parts or ())
    return _SYMBOL_BYTES + _STROKE_BYTES * strokes + _PATH_BYTES * path + 4 * len(symbol.text or "")


class SymbolStore(Mapping[int, PageSymbol]):
    """By id. No link leads to a symbol that is not there."""

    def __init__(self, strokes: Mapping[int, Stroke], between_slices: BetweenSlices) -> None:
        self.table = Table(symbol_bytes, between_slices)
        self._strokes, self._between_slices = strokes, between_slices
        self._by_stroke: dict[int, tuple[int, ...]] = {}  # several symbols may each hold part of a stroke
        self._by_state: dict[State, set[int]] = {"provisional": set(), "settled": set(), "committed": set()}
        self._linker = Linker(between_slices)

    def __getitem__(self, symbol_id: int) -> PageSymbol:
        return self.table[symbol_id]

    def __iter__(self) -> Iterator[int]:
        return iter(self.table)

    def __len__(self) -> int:
        return len(self.table)

    def new_id(self) -> int:
        return self.table.new_id()

    def in_state(self, *states: State) -> list[PageSymbol]:
        """In the order of drawing."""
        symbols = (self.table[symbol_id] for state in states for symbol_id in self._by_state[state])
        return sorted(symbols, key=_drawing_order)

    def holding(self, stroke_ids: Iterable[int]) -> list[int]:
        """The ids of the symbols that hold any of these strokes."""
        return sorted(set(chain.from_iterable(filter(None, map(self._by_stroke.get, stroke_ids)))))

    def revisable_holding(self, stroke_ids: Iterable[int]) -> list[int]:
        return [held for held in self.holding(stroke_ids) if held not in self._by_state["committed"]]

    def held_strokes(self) -> Iterable[int]:
        """With the erased strokes that committed symbols still name."""
        return self._by_stroke.keys()

    def as_results(self) -> list[Symbol]:
        """In the order of drawing and with no states, as befits a finished page."""
        return [
            Symbol(*(getattr(symbol, key) for key in Symbol.__struct_fields__))
            for symbol in sorted(self.table.values(), key=_drawing_order)
        ]

    def apply(self, change: Change, *, snap: bool) -> list[SymbolEvent]:
        """The events are the withdrawals, the new symbols, and then older ones that have changed."""
        unfitted = in_slices(change.found, self._between_slices)
        found = [
            with_geometry(each, self._strokes, snap=snap, fit=change.fits.get(each.id)) for each in unfitted
        ]
        links = self._relink(change.withdrawn, found)
        for symbol_id in change.withdrawn:
            self._put(symbol_id, None)
        new = [_linked(_provisional(symbol), links.pop(symbol.id, Links())) for symbol in found]
        for symbol in new:
            self._put(symbol.id, symbol)
        withdrawn = map(SymbolWithdrawn, change.withdrawn)
        return [*withdrawn, *in_announcing_order(new), *self._revise(links, change.rejudged)]

    def move(self, moved: Sequence[PageSymbol], torn: Sequence[int]) -> list[SymbolEvent]:
        """Store symbols in their new places, and withdraw others. Links among the moved ones stay."""
        moved_ids = {symbol.id for symbol in moved}
        links = {} if len(moved) == len(self) else self._relink([*torn, *moved_ids], moved)
        for symbol_id in torn:
            self._put(symbol_id, None)
        placed = [_relinked(symbol, links.pop(symbol.id, Links()), moved_ids) for symbol in moved]
        for symbol in placed:
            self._put(symbol.id, symbol)
        revised = self._revise(links)
        self._restore_links(moved_ids)
        return [*map(SymbolWithdrawn, torn), *placed, *revised]

    def restore(self, symbols: Mapping[int, PageSymbol | None]) -> None:
        """Set these symbols just as they are given, links and all. None removes one."""
        earlier = {symbol_id: self._put(symbol_id, symbol) for symbol_id, symbol in symbols.items()}
        self._restore_links({each for each in symbols if _layout(earlier[each]) != _layout(symbols[each])})

    def drop(self, symbol_ids: Collection[int]) -> list[PageSymbol]:
        """Remove symbols without withdrawing them. Returns those whose links have changed."""
        gone = set(symbol_ids)
        for symbol_id in gone:
            self._put(symbol_id, None)
        if not self:
            self._linker = Linker(self._between_slices)
            return []
        links = self._linker.update(gone, ())
        # A committed symbol's links are never searched for again, so they are only cut.
        for symbol in map(self.table.__getitem__, self._by_state["committed"] if gone else ()):
            if not gone.isdisjoint(symbol.links.values()):
                links[symbol.id] = Links(**{role: to for role, to in symbol.links.items() if to not in gone})
        return self._revise(links)

    def replace(self, symbol: PageSymbol, *, is_noted: bool = True) -> PageSymbol:
        """Store a new version of a symbol, with the same id, place and links."""
        self._put(symbol.id, symbol, is_noted=is_noted)
        return symbol

    def freeze_links(self) -> None:
        self._linker.freeze()

    def _put(self, symbol_id: int, symbol: PageSymbol | None, *, is_noted: bool = True) -> PageSymbol | None:
        """A symbol has the same strokes for as long as it has its id."""
        old = self.table.put(symbol_id, symbol, is_noted=is_noted)
        if old:
            self._by_state[old.state].remove(symbol_id)
        if symbol:
            self._by_state[symbol.state].add(symbol_id)
        if symbol and not old:
            for stroke_id in symbol.strokes:
                self._by_stroke[stroke_id] = *self._by_stroke.get(stroke_id, ()), symbol_id
        elif old and not symbol:
            for stroke_id in old.strokes:
                if len(holders := self._by_stroke.pop(stroke_id)) > 1:
                    self._by_stroke[stroke_id] = tuple(other for other in holders if other != symbol_id)
        return old

    def _relink(self, gone: Sequence[int], new: Sequence[Symbol]) -> dict[int, Links]:
        return self._linker.update(gone, map(self._with_ink, new))

    def _restore_links(self, symbol_ids: set[int]) -> None:
        """Make the linker agree with the stored versions of these symbols."""
        affected = sorted(symbol_ids | self._linker.dependents(symbol_ids))
        kept = (self.table[symbol_id] for symbol_id in affected if symbol_id in self.table)
        gone = [symbol_id for symbol_id in affected if symbol_id not in self.table]
        self._linker.restore(
            gone, [(symbol, self._with_ink(symbol)[1]) for symbol in in_slices(kept, self._between_slices)]
        )

    def _with_ink(self, symbol: Symbol) -> tuple[Symbol, list[Floats]]:
        """The linker needs no ink for text. If a committed symbol has lost a stroke, it uses the geometry."""
        has_ink = symbol.label != TEXT and all(map(self._strokes.__contains__, symbol.strokes))
        return symbol, ink_of(symbol, self._strokes) if has_ink else []

    def _revise(self, links: Mapping[int, Links], rejudged: Iterable[Symbol] = ()) -> list[PageSymbol]:
        revised = {each: _linked(self.table[each], links[each]) for each in links}
        for new in rejudged:
            old = revised.get(new.id, self.table[new.id])
            revised[new.id] = replace(old, confidence=new.confidence, alternatives=new.alternatives)
        return [self.replace(revised[each]) for each in sorted(revised) if revised[each] != self.table[each]]


def in_announcing_order(symbols: Collection[PageSymbol]) -> list[PageSymbol]:
    """A subscriber should know a symbol before a link leads to it."""
    ends = {end for symbol in symbols for end in (symbol.source, symbol.target)}

    def rank(symbol: PageSymbol) -> int:
        if symbol.label == TEXT:
            return 1 if symbol.id in ends else 3
        return 2 if symbol.label in CONNECTORS else 0

    return sorted(symbols, key=rank)


def _provisional(symbol: Symbol) -> PageSymbol:
    return PageSymbol(**asdict(symbol) | _PROVISIONAL)


def _linked(symbol: PageSymbol, links: Links) -> PageSymbol:
    return replace(symbol, source=links.source, target=links.target, parent=links.parent)


def _relinked(symbol: PageSymbol, found: Links, moved_ids: Container[int]) -> PageSymbol:
    """A link changes only if it led, or would now lead, to a symbol that did not move with this one."""
    pairs = zip((symbol.source, symbol.target, symbol.parent), found, strict=True)
    links = (old if all(to is None or to in moved_ids for to in (old, new)) else new for old, new in pairs)
    return _linked(symbol, Links(*links))


def _layout(symbol: PageSymbol | None) -> object:
    """The fields of a symbol that the linker depends on."""
    return symbol and (symbol.bbox, symbol.geometry, symbol.links)


def _drawing_order(symbol: Symbol) -> tuple[object, ...]:
    return symbol.strokes, symbol.parts or ()
