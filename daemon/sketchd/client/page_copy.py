"""A client's copy of one page."""

from dataclasses import dataclass, field

from sketchd.protocol import (
    Event,
    PageCleared,
    PageLoaded,
    PageStroke,
    PageSymbol,
    PageTrimmed,
    StrokeErased,
    SymbolWithdrawn,
)


@dataclass(slots=True)
class PageCopy:
    """A page as its messages tell it. Sort the ids for the order of drawing: an undo brings back old ones."""

    strokes: dict[int, PageStroke] = field(default_factory=dict)
    symbols: dict[int, PageSymbol] = field(default_factory=dict)

    def apply(self, event: Event) -> None:
        match event:
            case PageStroke():
                self.strokes[event.id] = event
            case PageSymbol():
                self.symbols[event.id] = event
            case StrokeErased():
                del self.strokes[event.id]
            case SymbolWithdrawn():
                del self.symbols[event.id]
            case PageLoaded():
                self.strokes.update((stroke.id, stroke) for stroke in event.strokes)
                self.symbols.update((symbol.id, symbol) for symbol in event.symbols)
            case PageTrimmed():
                for stroke_id in event.strokes:
                    del self.strokes[stroke_id]
                for symbol_id in event.symbols:
                    del self.symbols[symbol_id]
            case PageCleared():
                self.strokes.clear()
                self.symbols.clear()
