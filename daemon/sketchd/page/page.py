"""The life of a page: its ink, and each symbol's way from provisional through settled to committed.

The `Reader` says what the ink is, the `Diagram` how it is joined up, and the page how sure an app may be of
that. Every change is emitted as an event, so the events add up to `strokes()` and `symbols()`. A method that
refuses has changed nothing.
Time is an argument: whoever owns the clock calls `wake` once `deadline_ms` has passed.
"""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import asdict, replace

from sketchd.features.boxes import Box, box_of, gap_between, longer_side
from sketchd.ink.drawing import Stroke
from sketchd.model.scoring import Model
from sketchd.page.ink import PageInk, Room
from sketchd.page.links.diagram import Diagram, Revision
from sketchd.page.reading.reader import Reader
from sketchd.protocol import (
    MAX_PAGE_POINTS,
    MAX_PAGE_STROKES,
    MAX_PEN_PAGE_POINTS,
    MAX_PEN_PAGE_STROKES,
    PageCleared,
    PageEvent,
    PageLoaded,
    PageSettings,
    PageStroke,
    PageSymbol,
    PageTrimmed,
    PageUpdated,
    Ref,
    RefusedError,
    State,
    StrokeErased,
    Symbol,
    SymbolWithdrawn,
)

# The pen has moved on from a symbol once it draws this far off, in sizes of the symbol or of the new stroke,
MOVED_ON_GAP = 0.75
MOVED_ON_STROKES = 16  # or has drawn this many strokes since, wherever they are
TRIM_SHARE = 0.1  # of a full page goes at once, so that trimming is rare


@dataclass(frozen=True, slots=True)
class SavedInk:
    stroke: Stroke
    ref: Ref | None = None
    ends_commit: bool = False  # all ink up to here was committed
    saved_id: int = 0
    correction: tuple[str, Sequence[int]] | None = None  # a label for the saved ids that end here


class Page:
    def __init__(self, reader: Reader, settings: PageSettings, emit: Callable[[PageEvent], None]) -> None:
        self._reader = reader
        self._diagram = Diagram(reader)
        self._emit = emit
        self._ink = PageInk()
        self._first_gesture_id = 0  # older strokes were drawn in diagram mode or loaded
        self._loaded_ids: dict[int, int] = {}  # by saved id, since a symbol may span the parts of a load
        self._symbols: dict[int, PageSymbol] = {}
        self._provisional: set[int] = set()
        self._pen_is_down = False
        self._ink_was_lost = False  # since the last pause
        self._pause_at_ms = math.inf
        self.idle_since_ms = math.inf  # the last edit; infinite after a load
        self.configure(settings)

    @property
    def deadline_ms(self) -> float:
        return min(self._pause_at_ms, self._clear_at_ms())

    def strokes(self) -> Iterator[PageStroke]:
        return map(self._ink.describe, self._ink)

    def symbols(self) -> list[PageSymbol]:
        return list(self._symbols.values())

    def symbol(self, symbol_id: int) -> PageSymbol:
        if symbol_id not in self._symbols:
            raise RefusedError("unknown_symbol", f"the page has no symbol {symbol_id}")
        return self._symbols[symbol_id]

    def ink(self, stroke_ids: Collection[int]) -> list[Stroke]:
        return self._ink.strokes(stroke_ids)

    def configure(self, settings: PageSettings) -> None:
        self.settings = settings
        self._reader.restrict(settings.labels, settings.min_confidence)
        self._diagram.snap = settings.snap

    def use(self, model: Model) -> None:
        self._reader.use(model)

    # Drawing

    def pen_down(self) -> None:
        """Hold off settling and clearing until the stroke arrives."""
        self._pen_is_down = True
        self._pause_at_ms = math.inf

    def add(self, stroke: Stroke, now_ms: float, ref: Ref | None = None) -> int:
        self._require_room([stroke])
        stroke_id = self._ink.add(stroke, ref)
        self._emit(self._ink.describe(stroke_id))
        self._announce(self._diagram.add(stroke_id, stroke))
        if self.settings.mode == "diagram":  # a commit is too final to rest on a guess
            self._advance(self._left_behind_by(stroke_id, box_of(stroke)), "settled")
            self._first_gesture_id = self._ink.next_id
        self._emit(PageUpdated(stroke_id))
        self.pen_up(now_ms)
        return stroke_id

    def pen_up(self, now_ms: float) -> None:
        self._pen_is_down = False
        self._await_pause(now_ms)

    def lose_ink(self, now_ms: float) -> None:
        """Something was drawn that never arrived. What is left of a gesture may look like another one."""
        self._ink_was_lost = True
        self._await_pause(now_ms)

    # Correcting

    def can_correct(self, stroke_ids: Collection[int]) -> bool:
        """Committed ink cannot be."""
        return self._reader.can_revise(stroke_ids)

    def correct(self, stroke_ids: Collection[int], label: str, now_ms: float) -> int | None:
        """Returns the id of the symbol that the strokes now are, if they are one."""
        self._announce(self._diagram.correct(stroke_ids, label))
        symbol_id = next(iter(self._reader.holders(min(stroke_ids))), None)
        if self.settings.mode == "diagram" and symbol_id in self._provisional:
            self._advance([symbol_id], "settled")
        self._await_pause(now_ms)
        return symbol_id

    # Erasing

    def erase(self, stroke_ids: Collection[int], now_ms: float) -> None:
        erased = sorted(set(stroke_ids))
        if not self.ink(erased):
            return
        for stroke_id in erased:
            self._ink.remove(stroke_id)
            self._emit(StrokeErased(stroke_id))
        self._announce(self._diagram.erase(erased))
        self._emit(PageUpdated(erased[-1]))
        self._await_pause(now_ms)

    def undo(self, now_ms: float) -> int | None:
        """Erase the newest stroke, if there is one."""
        newest = self._ink.newest()
        if newest is not None:
            self.erase([newest], now_ms)
        return newest

    def rub_out(self, path_mm: Stroke, now_ms: float) -> None:
        self.erase(self._ink.under(path_mm), now_ms)

    def clear(self) -> None:
        self._forget(self._known_stroke_ids())
        self._loaded_ids.clear()
        self._stop_waiting()
        self._emit(PageCleared())

    def make_room(self, stroke: Stroke) -> None:
        """Forget the oldest ink until `stroke` fits, for a pen, which cannot be refused."""
        while not Room(MAX_PEN_PAGE_STROKES, MAX_PEN_PAGE_POINTS).holds(self._usage(), [stroke]):
            known = self._known_stroke_ids()
            trimmed, relinked = self._forget(known[: int(len(known) * TRIM_SHARE) + 1])
            self._emit(trimmed)
            for symbol in relinked:
                self._emit(self._relink(symbol))

    # Settling

    def wake(self, now_ms: float) -> None:
        """Do what has fallen due."""
        if self._clear_at_ms() <= now_ms:
            self.expire()
        elif self._pause_at_ms <= now_ms:
            self.pause()

    def expire(self) -> None:
        """The page has been idle for `clear_ms`."""
        self.pause()
        if self._ink or self._symbols:
            self.clear()

    def settle(self) -> None:
        """Settle every symbol and commit none, whatever the mode."""
        self._advance(self._provisional, "settled")

    def pause(self) -> None:
        """The pen has rested for `settle_ms`, or someone says that the drawing is done."""
        if self.settings.mode == "gesture":
            gestures = [] if self._ink_was_lost else self._gestures()
            self._advance(gestures, "settled")
            self._advance(gestures, "committed")
            if self._ink or self._symbols:
                self.clear()
        self.settle()
        self._stop_waiting()

    def commit(self) -> None:
        if self.settings.mode == "diagram":
            self.settle()
            self._advance(self._uncommitted(), "committed")
            self._diagram.freeze()
        self.pause()

    def load(self, saved: Sequence[SavedInk], *, append: bool) -> list[int]:
        """Read saved ink again in silence. What was committed comes back so, and is not committed twice."""
        self._require_room([ink.stroke for ink in saved], replacing=not append)
        if not append and (self._ink or self._symbols):
            self.clear()
        self.settle()
        before = dict(self._symbols)
        uncommitted = self._uncommitted()
        stroke_ids = []
        for ink in saved:
            stroke_ids.append(self._ink.add(ink.stroke, ink.ref))
            self._loaded_ids[ink.saved_id] = stroke_ids[-1]
            self._take_in(self._diagram.add(stroke_ids[-1], ink.stroke), uncommitted)
            if ink.correction:
                label, saved_ids = ink.correction
                if self.can_correct(corrected := [self._loaded_ids.get(each, -1) for each in saved_ids]):
                    self._take_in(self._diagram.correct(corrected, label), uncommitted)
            if ink.ends_commit:
                self._diagram.freeze()
                for symbol_id in uncommitted:
                    self._symbols[symbol_id] = replace(self._symbols[symbol_id], state="committed")
                uncommitted.clear()
        self._first_gesture_id = self._ink.next_id
        self.idle_since_ms = math.inf
        for symbol_id in sorted(before.keys() - self._symbols.keys()):
            self._emit(SymbolWithdrawn(symbol_id))
        changed = [symbol for symbol in self._symbols.values() if before.get(symbol.id) is not symbol]
        self._emit(PageLoaded([self._ink.describe(stroke_id) for stroke_id in stroke_ids], changed))
        return stroke_ids

    def _take_in(self, change: Revision, uncommitted: set[int]) -> None:
        """As `_announce`, but in silence."""
        for symbol_id in change.withdrawn:
            del self._symbols[symbol_id]
            uncommitted.remove(symbol_id)
        for symbol in change.found:
            self._symbols[symbol.id] = PageSymbol(**asdict(symbol), state="settled")
            uncommitted.add(symbol.id)
        for symbol in change.relinked:
            self._relink(symbol)

    def _await_pause(self, now_ms: float) -> None:
        if not self._pen_is_down:
            self._pause_at_ms = now_ms + self.settings.settle_ms
            self.idle_since_ms = now_ms

    def _clear_at_ms(self) -> float:
        if self.settings.clear_ms is None or self._pen_is_down or not (self._ink or self._symbols):
            return math.inf
        return self.idle_since_ms + self.settings.clear_ms

    def _stop_waiting(self) -> None:
        self._pen_is_down = self._ink_was_lost = False
        self._pause_at_ms = math.inf

    def _left_behind_by(self, stroke_id: int, box: Box) -> list[int]:
        return [
            symbol.id
            for symbol in map(self._symbols.__getitem__, self._provisional)
            if stroke_id - max(symbol.strokes) >= MOVED_ON_STROKES
            or gap_between(box, symbol.bbox) > MOVED_ON_GAP * max(longer_side(box), longer_side(symbol.bbox))
        ]

    def _gestures(self) -> list[int]:
        """Older ink was never meant as a command, even if an edit has had it read anew."""
        return [
            symbol.id
            for symbol in map(self._symbols.__getitem__, self._provisional)
            if min(symbol.strokes) >= self._first_gesture_id
        ]

    def _uncommitted(self) -> set[int]:
        return {symbol.id for symbol in self._symbols.values() if symbol.state != "committed"}

    def _announce(self, change: Revision) -> None:
        for symbol_id in change.withdrawn:
            del self._symbols[symbol_id]
            self._provisional.discard(symbol_id)
            self._emit(SymbolWithdrawn(symbol_id))
        for symbol in change.found:
            self._symbols[symbol.id] = PageSymbol(**asdict(symbol), state="provisional")
            self._provisional.add(symbol.id)
            self._emit(self._symbols[symbol.id])
        for symbol in change.relinked:
            self._emit(self._relink(symbol))

    def _relink(self, symbol: Symbol) -> PageSymbol:
        self._symbols[symbol.id] = PageSymbol(**asdict(symbol), state=self._symbols[symbol.id].state)
        return self._symbols[symbol.id]

    def _advance(self, symbol_ids: Collection[int], state: State) -> None:
        """In the order of drawing, which is the order in which gestures should take effect."""
        for symbol in sorted(map(self._symbols.__getitem__, symbol_ids), key=lambda symbol: symbol.strokes):
            self._symbols[symbol.id] = replace(symbol, state=state)
            self._provisional.discard(symbol.id)
            self._emit(self._symbols[symbol.id])

    # Keeping ink

    def _usage(self) -> Room:
        """Committed symbols outlive their erased ink, so they too can fill a page."""
        return Room(max(len(self._ink), len(self._symbols)), self._ink.points)

    def _require_room(self, strokes: Sequence[Stroke], *, replacing: bool = False) -> None:
        used = Room(0, 0) if replacing else self._usage()
        if not Room(MAX_PAGE_STROKES, MAX_PAGE_POINTS).holds(used, strokes):
            limits = f"{MAX_PAGE_STROKES:,} strokes and {MAX_PAGE_POINTS:,} points"
            raise RefusedError("page_full", f"a page holds {limits}: erase some, clear it or use another")

    def _known_stroke_ids(self) -> list[int]:
        """Oldest first, with the erased strokes that committed symbols still name."""
        return sorted(set(self._ink).union(*(symbol.strokes for symbol in self._symbols.values())))

    def _forget(self, stroke_ids: list[int]) -> tuple[PageTrimmed, list[Symbol]]:
        """What went, and the symbols that had named it."""
        strokes = [stroke_id for stroke_id in stroke_ids if stroke_id in self._ink]
        for stroke_id in strokes:
            self._ink.remove(stroke_id)
        symbols, _, relinked = self._diagram.forget(stroke_ids)
        for symbol_id in symbols:
            del self._symbols[symbol_id]
        self._provisional.difference_update(symbols)
        return PageTrimmed(strokes, symbols), relinked
