"""A page's ink and symbols, and the edits that change them. It knows nothing of time or of modes.

Each edit returns the events that tell what became of the symbols.
"""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from sketchd.ink.drawing import Stroke
from sketchd.model.scoring import Model
from sketchd.page.ink import PageInk, Room
from sketchd.page.reading.reader import Change, Reader
from sketchd.page.settling import steps
from sketchd.page.store import SymbolEvent, SymbolStore
from sketchd.protocol import PageSettings, PageSymbol, PageTrimmed, Ref, State


class Document:
    def __init__(self, reader: Reader, settings: PageSettings) -> None:
        self.ink = PageInk()
        self.symbols = SymbolStore()
        self._reader = reader
        self.configure(settings)

    @property
    def is_empty(self) -> bool:
        return not (self.ink or self.symbols)

    @property
    def usage(self) -> Room:
        """Committed symbols outlive their erased ink, so they too can fill a page."""
        return Room(max(len(self.ink), len(self.symbols)), self.ink.points)

    def configure(self, settings: PageSettings) -> None:
        self._reader.restrict(settings.labels, settings.min_confidence, settings.mode == "gesture")
        self._snap = settings.snap

    def use(self, model: Model) -> None:
        self._reader.use(model)

    def add(
        self, stroke: Stroke, ref: Ref | None = None, *, by_pen: bool = False
    ) -> tuple[int, list[SymbolEvent]]:
        """Returns the stroke's id, too."""
        stroke_id = self.ink.add(stroke, ref, by_pen=by_pen)
        return stroke_id, self._apply(self._reader.add(stroke_id, stroke))

    def erase(self, stroke_ids: Collection[int]) -> list[SymbolEvent]:
        for stroke_id in stroke_ids:
            self.ink.remove(stroke_id)
        return self.pass_over(stroke_ids)

    def pass_over(self, stroke_ids: Collection[int]) -> list[SymbolEvent]:
        """Read the page as if these strokes were not on it."""
        return self._apply(self._reader.erase(stroke_ids))

    def can_correct(self, stroke_ids: Collection[int]) -> bool:
        """Committed ink cannot be corrected."""
        return self._reader.can_revise(stroke_ids)

    def correct(self, stroke_ids: Collection[int], label: str) -> list[SymbolEvent]:
        return self._apply(self._reader.correct(stroke_ids, label))

    def advance(self, symbols: Iterable[PageSymbol], goal: State) -> list[PageSymbol]:
        return [self.symbols.replace(replace(symbol, state=state)) for symbol, state in steps(symbols, goal)]

    def freeze(self) -> None:
        """Make the present reading and its links final: later ink neither joins nor revises it."""
        self._reader.freeze()
        self.symbols.freeze_links()

    def known_strokes(self) -> list[int]:
        """Oldest first, with the erased strokes that committed symbols still name."""
        return sorted({*self.ink, *self.symbols.held_strokes()})

    def forget(self, stroke_ids: Collection[int]) -> tuple[PageTrimmed, list[PageSymbol]]:
        """Drop strokes and the symbols that hold them, and read nothing again.

        Returns what went, and the symbols whose links have changed.
        """
        present = [stroke_id for stroke_id in stroke_ids if stroke_id in self.ink]
        for stroke_id in present:
            self.ink.remove(stroke_id)
        self._reader.forget(stroke_ids)
        symbol_ids = self.symbols.holding(stroke_ids)
        return PageTrimmed(present, symbol_ids), self.symbols.drop(symbol_ids)

    def _apply(self, change: Change) -> list[SymbolEvent]:
        return self.symbols.apply(change, self.ink, snap=self._snap)
