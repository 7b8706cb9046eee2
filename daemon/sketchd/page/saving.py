"""Loading a saved page. Its ink is read again, and its corrections and commits are repeated on the way."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from sketchd.ink.drawing import Stroke
from sketchd.page.document import Document
from sketchd.protocol import PageLoaded, Ref, SavedStroke, SavedSymbol, SymbolWithdrawn


@dataclass(frozen=True, slots=True)
class SavedInk:
    """A saved stroke, and what is to be done once it is on the page."""

    stroke: Stroke
    ref: Ref | None = None
    ends_commit: bool = False  # all ink up to here was committed
    saved_id: int = 0
    correction: tuple[str, Sequence[int]] | None = None  # a label, and the saved ids of its strokes


def saved_ink(
    strokes: Sequence[SavedStroke],
    symbols: Iterable[SavedSymbol],
    checked: Callable[[list[list[float]]], Stroke],
) -> list[SavedInk]:
    """From a snapshot. `checked` makes a stroke from points, or raises the caller's own kind of error."""
    saved_ids = [place if saved.id is None else saved.id for place, saved in enumerate(strokes)]
    places = {saved_id: place for place, saved_id in enumerate(saved_ids)}
    ends: set[int] = set()
    midway: set[int] = set()  # no commit can have ended between the strokes of one symbol
    corrections: dict[int, tuple[str, tuple[int, ...]]] = {}
    for symbol in symbols:
        if not (held := [places[i] for i in symbol.strokes if i in places]):
            continue
        if symbol.state == "committed":
            ends.add(max(held))
            midway.update(range(min(held), max(held)))
        if symbol.corrected and symbol.label:
            corrections[max(held)] = symbol.label, symbol.strokes
    ends -= midway
    return [
        SavedInk(checked(saved.points), saved.ref, place in ends, saved_ids[place], corrections.get(place))
        for place, saved in enumerate(strokes)
    ]


class Loader:
    """One serves all the parts of a load, since a corrected symbol may have strokes in several."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._new_ids: dict[int, int] = {}  # by saved id

    def load(self, saved: Iterable[SavedInk]) -> tuple[list[SymbolWithdrawn], PageLoaded]:
        """Only the outcome is told, so that what was committed is not announced as committed again."""
        document, symbols = self._document, self._document.symbols
        before = dict(symbols)
        stroke_ids = [self._restore(ink) for ink in saved]
        document.advance(symbols.in_state("provisional"), "settled")
        withdrawn = [SymbolWithdrawn(symbol_id) for symbol_id in sorted(before.keys() - symbols.keys())]
        changed = [symbol for symbol in symbols.values() if before.get(symbol.id) is not symbol]
        return withdrawn, PageLoaded([*map(document.ink.describe, stroke_ids)], changed)

    def _restore(self, ink: SavedInk) -> int:
        document = self._document
        stroke_id, _ = document.add(ink.stroke, ink.ref)
        self._new_ids[ink.saved_id] = stroke_id
        if ink.correction:
            label, saved_ids = ink.correction
            if document.can_correct(corrected := [self._new_ids.get(each, -1) for each in saved_ids]):
                document.correct(corrected, label)
        if ink.ends_commit:
            document.advance(document.symbols.in_state("provisional", "settled"), "committed")
            document.freeze()
        return stroke_id
