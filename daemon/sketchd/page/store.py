"""The one store of a page's symbols, each with its geometry, links and state.

The `Reader` reports what it found and withdrew, and the `Linker` which links follow from that. Each method
that changes a symbol returns the events that tell a subscriber so.
"""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import asdict, replace

from sketchd.ink.drawing import TEXT, Stroke
from sketchd.page.links.linker import Linker, Links
from sketchd.page.reading.reader import Change
from sketchd.page.symbols import ink_of, with_geometry
from sketchd.protocol import CONNECTORS, PageSymbol, State, Symbol, SymbolWithdrawn

SymbolEvent = SymbolWithdrawn | PageSymbol


class SymbolStore(Mapping[int, PageSymbol]):
    """By id, oldest first."""

    def __init__(self) -> None:
        self._symbols: dict[int, PageSymbol] = {}
        self._by_stroke: dict[int, tuple[int, ...]] = {}  # several symbols may each hold part of a stroke
        self._by_state: dict[State, set[int]] = {"provisional": set(), "settled": set(), "committed": set()}
        self._linker = Linker()

    def __getitem__(self, symbol_id: int) -> PageSymbol:
        return self._symbols[symbol_id]

    def __iter__(self) -> Iterator[int]:
        return iter(self._symbols)

    def __len__(self) -> int:
        return len(self._symbols)

    def in_state(self, *states: State) -> list[PageSymbol]:
        """In the order of drawing."""
        symbols = (self._symbols[symbol_id] for state in states for symbol_id in self._by_state[state])
        return sorted(symbols, key=_drawing_order)

    def holding(self, stroke_ids: Iterable[int]) -> list[int]:
        """The ids of the symbols that hold any of these strokes."""
        return sorted({held for stroke_id in stroke_ids for held in self._by_stroke.get(stroke_id, ())})

    def held_strokes(self) -> Iterable[int]:
        """With the erased strokes that committed symbols still name."""
        return self._by_stroke.keys()

    def as_results(self) -> list[Symbol]:
        """In the order of drawing and with no states, as befits a finished page."""
        return [
            Symbol(*(getattr(symbol, key) for key in Symbol.__struct_fields__))
            for symbol in sorted(self._symbols.values(), key=_drawing_order)
        ]

    def apply(self, change: Change, strokes: Mapping[int, Stroke], *, snap: bool) -> list[SymbolEvent]:
        """The events are the withdrawals, the new symbols, and then older ones that have changed."""
        for symbol_id in change.withdrawn:
            self._remove(symbol_id)
        found = [with_geometry(symbol, strokes, snap=snap) for symbol in change.found]
        links = self._linker.update(change.withdrawn, [(symbol, ink_of(symbol, strokes)) for symbol in found])
        events: list[SymbolEvent] = [*map(SymbolWithdrawn, change.withdrawn)]
        ends = {end for each in links.values() for end in (each.source, each.target)}
        for symbol in sorted(found, key=lambda symbol: _announcing_order(symbol, ends)):
            new = PageSymbol(**asdict(symbol), state="provisional")
            events.append(self._add(_linked(new, links.pop(symbol.id, Links()))))
        return events + self._revise(links, change.rejudged)

    def drop(self, symbol_ids: Sequence[int]) -> list[PageSymbol]:
        """Remove symbols without withdrawing them. Returns those whose links have changed."""
        for symbol_id in symbol_ids:
            self._remove(symbol_id)
        return self._revise(self._linker.update(symbol_ids, ()))

    def replace(self, symbol: PageSymbol) -> PageSymbol:
        """Store a new version of a symbol, with the same id and strokes."""
        self._by_state[self._symbols[symbol.id].state].remove(symbol.id)
        self._by_state[symbol.state].add(symbol.id)
        self._symbols[symbol.id] = symbol
        return symbol

    def freeze_links(self) -> None:
        self._linker.freeze()

    def _add(self, symbol: PageSymbol) -> PageSymbol:
        self._symbols[symbol.id] = symbol
        self._by_state[symbol.state].add(symbol.id)
        for stroke_id in symbol.strokes:
            self._by_stroke[stroke_id] = *self._by_stroke.get(stroke_id, ()), symbol.id
        return symbol

    def _remove(self, symbol_id: int) -> None:
        symbol = self._symbols.pop(symbol_id)
        self._by_state[symbol.state].remove(symbol_id)
        for stroke_id in symbol.strokes:
            if others := tuple(other for other in self._by_stroke.pop(stroke_id) if other != symbol_id):
                self._by_stroke[stroke_id] = others

    def _revise(self, links: Mapping[int, Links], rejudged: Iterable[Symbol] = ()) -> list[PageSymbol]:
        revised = {each: _linked(self._symbols[each], links[each]) for each in links}
        for new in rejudged:
            old = revised.get(new.id, self._symbols[new.id])
            revised[new.id] = replace(old, confidence=new.confidence, alternatives=new.alternatives)
        return [
            self.replace(revised[each]) for each in sorted(revised) if revised[each] != self._symbols[each]
        ]


def _linked(symbol: PageSymbol, links: Links) -> PageSymbol:
    return replace(symbol, source=links.source, target=links.target, parent=links.parent)


def _announcing_order(symbol: Symbol, ends: Container[int | None]) -> int:
    """A subscriber should know a symbol before a link leads to it. `ends` are all sources and targets."""
    if symbol.label == TEXT:
        return 1 if symbol.id in ends else 3
    return 2 if symbol.label in CONNECTORS else 0


def _drawing_order(symbol: Symbol) -> tuple[object, ...]:
    return symbol.strokes, symbol.parts or ()
