"""The events that tell a subscriber of changes which no reading made: those of an undo, a redo or a move."""

from collections.abc import Collection, Iterable, Iterator

from sketchd.page.history import Patch
from sketchd.page.ink import PageInk
from sketchd.page.store import SymbolStore, in_announcing_order
from sketchd.protocol import (
    MAX_REQUEST_POINTS,
    PageCleared,
    PageEvent,
    PageLoaded,
    PageStroke,
    PageSymbol,
    PageTrimmed,
    PageUpdated,
    StrokeErased,
    SymbolWithdrawn,
)


def revisions(symbols: Collection[PageSymbol]) -> Iterator[PageEvent]:
    """`symbol.committed` is sent only once, so any later version of such a symbol comes in `page.loaded`."""
    yield from (symbol for symbol in symbols if symbol.state != "committed")
    if committed := [symbol for symbol in symbols if symbol.state == "committed"]:
        yield PageLoaded([], committed)


def replacements(stroke_ids: Iterable[int], ink: PageInk) -> Iterator[PageEvent]:
    for stroke_id in stroke_ids:
        yield StrokeErased(stroke_id)
        yield ink.describe(stroke_id)


def changes_since(earlier: Patch, ink: PageInk, symbols: SymbolStore) -> Iterator[PageEvent]:
    if earlier.is_clear:
        yield from _whole_page(ink, symbols) if ink or symbols else [PageCleared()]
        return
    for stroke_id in sorted(earlier.strokes):
        if earlier.strokes[stroke_id]:
            yield StrokeErased(stroke_id)
        if stroke_id in ink:
            yield ink.describe(stroke_id)
    gone = [old for symbol_id, old in sorted(earlier.symbols.items()) if old and symbol_id not in symbols]
    yield from (SymbolWithdrawn(old.id) for old in gone if old.state != "committed")
    if committed := [old.id for old in gone if old.state == "committed"]:
        yield PageTrimmed([], committed)
    present = [symbols[each] for each in sorted(earlier.symbols) if each in symbols]
    yield from revisions(in_announcing_order([new for new in present if new != earlier.symbols[new.id]]))
    if earlier.strokes:
        yield PageUpdated(max(earlier.strokes))


def _whole_page(ink: PageInk, symbols: SymbolStore) -> Iterator[PageLoaded]:
    """In parts, since a full page's points would take 150 MB as Python's lists."""
    part: list[PageStroke] = []
    points = 0
    for stroke_id in ink:
        if points >= MAX_REQUEST_POINTS:
            yield PageLoaded(part, [])
            part, points = [], 0
        part.append(ink.describe(stroke_id))
        points += len(part[-1].points)
    yield PageLoaded(part, list(symbols.values()))
