"""A page while it is drawn on: edits by pens and apps, the pauses between them, and the events that follow.

The events add up to `strokes()` and `symbols()`. A method that refuses has changed nothing. A pen uses the
methods of `Canvas`, and an app the others. A gesture that an app altered or cut short is not the pen's own.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass

from msgspec.structs import replace

from sketchd.features.boxes import box_of
from sketchd.ink.drawing import Stroke
from sketchd.model.scoring import Model
from sketchd.page.canvas import Canvas
from sketchd.page.document import Document
from sketchd.page.editor import Editor, Step
from sketchd.page.eraser import touched_strokes
from sketchd.page.gestures import gestures_in, taps_in
from sketchd.page.ink import Entry
from sketchd.page.saved import SavedPage
from sketchd.page.settling import REACHED, Occasion, has_moved_on
from sketchd.page.slicing import BetweenSlices, carry_on
from sketchd.protocol import (
    MIN_PEN_SYMBOL_MM,
    GestureRejected,
    Matrix,
    PageEvent,
    PageSettings,
    PageStroke,
    PageSymbol,
    PageUpdated,
    Ref,
    RefusedError,
    Rejection,
    require_one,
)

_LABEL_BYTES = 100
_JSON_POINT_BYTES = 60  # three numbers of 17 digits


@dataclass(slots=True)
class _SincePause:
    first_stroke: int  # of a gesture. Older ink was loaded or drawn in diagram mode, and was no command
    pen_has_drawn: bool = False
    is_altered: bool = False  # by an app, so that it is not just what the pen drew


class LivePage(Canvas):
    def __init__(
        self,
        model: Model,
        settings: PageSettings,
        emit: Callable[[PageEvent], None],
        *,
        is_in_mm: bool = False,
        between_slices: BetweenSlices = carry_on,
    ) -> None:
        super().__init__()
        self.settings = settings
        self.is_in_mm = is_in_mm
        self._emit = emit
        self._document = Document(model, settings, MIN_PEN_SYMBOL_MM if is_in_mm else 0.0, between_slices)
        self._editor = Editor(self._document, emit)
        self.history = self._editor.history
        self._ink, self._symbols = self._document.ink, self._document.symbols
        self._since_pause = _SincePause(0)
        self._clears_on_next_stroke = False

    @property
    def pause_ms(self) -> float:
        return self.settings.settle_ms

    @property
    def expiry_ms(self) -> float:
        if self.settings.clear_ms is None or self.is_mid_stroke or not self._remembers_ink:
            return math.inf
        return self.settings.clear_ms

    @property
    def bytes_used(self) -> int:
        """An estimate of the memory that it takes, history aside."""
        return self._document.bytes + _LABEL_BYTES * len(self.settings.labels or ())

    @property
    def snapshot_bytes(self) -> int:
        """About the most that its snapshot can take as JSON."""
        return _JSON_POINT_BYTES * self._ink.points + self._symbols.table.bytes // 2

    @property
    def stroke_count(self) -> int:
        return len(self._ink)

    @property
    def _remembers_ink(self) -> bool:
        return bool(self.history) or not self._document.is_empty

    def strokes(self) -> Iterator[PageStroke]:
        return map(self._ink.describe, self._ink)

    def symbols(self) -> list[PageSymbol]:
        return list(self._symbols.values())

    def ink(self, stroke_ids: Collection[int]) -> list[Stroke]:
        return self._ink.strokes(stroke_ids)

    def configure(self, settings: PageSettings) -> None:
        if settings.mode != self.settings.mode:
            self._interrupt_pen()
        self.settings = settings
        self._document.configure(settings)

    def use(self, model: Model) -> None:
        self._document.reader.use(model)

    # A pen's edits

    def pen_down(self) -> None:
        if self._clears_on_next_stroke:
            self._clears_on_next_stroke = False
            self.start_again()
        super().pen_down()

    def draw(self, stroke: Stroke, now_ms: float) -> None:
        self._editor.trim_for(stroke)
        self._since_pause.pen_has_drawn = True
        self._add(Entry(stroke, is_by_pen=True))
        self._pen_up(now_ms)

    def lose_ink(self, now_ms: float) -> None:
        self._since_pause.pen_has_drawn = True
        super().lose_ink(now_ms)

    def mark_fragment(self) -> None:
        """Part of the pen's drawing is elsewhere: in a lesson, or on a page that was closed."""
        self._since_pause.is_altered = True

    def rub_out(self, path: Stroke, now_ms: float) -> None:
        if touched := touched_strokes(path, self._ink.boxed()):
            with self._editor.edit():
                self._editor.publish(self._document.erase(touched))
            self._await_pause(now_ms)

    def take_back(self, now_ms: float) -> None:
        self._step(now_ms, is_undo=True)

    def put_back(self, now_ms: float) -> None:
        self._step(now_ms, is_undo=False)

    def start_again(self) -> None:
        self._clear()
        self._editor.end_history()

    def end_file_drawing(self) -> None:
        self.pause()
        self._clears_on_next_stroke = True  # not now, so that a snapshot has the file's last drawing

    # An app's edits

    def hold(self) -> None:
        """The app's own stroke is under way, so no pause begins until it arrives."""
        self._since_pause.is_altered |= self._since_pause.pen_has_drawn
        self._is_held, self._pause_at_ms = True, math.inf

    def add(self, stroke: Stroke, now_ms: float, ref: Ref | None = None) -> int:
        self._editor.require_room([stroke])
        stroke_id = self._add(Entry(stroke, ref))
        self._is_held = False
        self._note_app_edit(now_ms)
        return stroke_id

    def erase(self, stroke_ids: Collection[int], now_ms: float, symbol_ids: Collection[int] = ()) -> None:
        with self._apps_edit(now_ms):
            self._editor.publish(self._document.erase(stroke_ids, symbol_ids))

    def move(self, stroke_ids: Collection[int], matrix: Matrix, now_ms: float) -> None:
        with self._apps_edit(now_ms):
            self._editor.publish(self._document.move(stroke_ids, matrix))

    def undo(self, now_ms: float) -> Step:
        return self._apps_step(now_ms, is_undo=True)

    def redo(self, now_ms: float) -> Step:
        return self._apps_step(now_ms, is_undo=False)

    def clear(self) -> None:
        self._interrupt_pen()
        self.start_again()

    def clear_undoably(self, now_ms: float) -> None:
        self._interrupt_pen()
        with self._editor.edit(is_clear=True):
            self._clear()
        self._idle_since_ms = now_ms  # `clear_ms` will end the history

    def transcribe(self, symbol_id: int, text: str, confidence: float | None, now_ms: float) -> None:
        """Typed text, which has no confidence, is an edit. A reader's transcript is none."""
        with self._apps_edit(now_ms):
            self._editor.publish(self._document.transcribe(symbol_id, text, confidence))

    def can_correct(self, stroke_ids: Collection[int]) -> bool:
        return self._document.can_correct(stroke_ids)

    def strokes_to_correct(self, symbol_id: int | None, stroke_ids: Collection[int] | None) -> list[int]:
        """The strokes that a correction names, in either way. It refuses any that cannot be corrected."""
        require_one(symbol=symbol_id, strokes=stroke_ids or None)
        if symbol_id is None:
            self.ink(chosen := sorted(set(stroke_ids or ())))
        else:
            chosen = list(self._document.symbol(symbol_id).strokes)
        if not self.can_correct(chosen):
            raise RefusedError("committed", "that ink is committed, so its reading is final")
        return chosen

    def correct(self, stroke_ids: Collection[int], label: str, now_ms: float) -> int | None:
        """Returns the id of the symbol that the strokes now are, if they are one."""
        with self._apps_edit(now_ms):
            self._editor.publish(self._document.correct(stroke_ids, label))
            corrected = self._symbols.holding(stroke_ids)
            self._advance([self._symbols[symbol_id] for symbol_id in corrected], "corrected")
        return next(iter(corrected), None)

    def load(self, saved: SavedPage, now_ms: float, *, append: bool) -> list[int]:
        """Returns the new ids of the strokes."""
        self._editor.check_load(saved, append=append)
        self._interrupt_pen()
        if not append:
            self._clear_if_used()
        if saved.needs_reading or self.settings.mode == "gesture":
            self.settle()
        stroke_ids = self._editor.load(saved, append=append)
        self._since_pause.first_stroke = self._ink.next_id
        if self.settings.mode == "diagram" and self._symbols.in_state("provisional"):
            self._await_pause(now_ms)
        self._idle_since_ms, self._pen_was_last = math.inf, False  # `clear_ms` waits for the next edit
        return stroke_ids

    # Settling

    def pause(self) -> None:
        if self.settings.mode == "gesture":
            self._end_gesture()
        else:
            self._advance(self._symbols.in_state("provisional"), "pause")
        self._since_pause = _SincePause(self._ink.next_id)
        self._stop_waiting()

    def flush(self) -> None:
        """Act as on a pause, though a pen may be in the middle of a drawing."""
        was_drawing = self._since_pause.pen_has_drawn
        self._interrupt_pen()
        self.pause()
        self._since_pause.pen_has_drawn = self._since_pause.is_altered = was_drawing

    def commit(self) -> None:
        if self.settings.mode == "diagram":
            self._advance(self._symbols.in_state("provisional", "settled"), "commit")
            self._document.freeze()
        self.flush()
        self._editor.end_history()
        self._editor.end_load()

    def settle(self) -> None:
        """Settle every symbol and commit none, whatever the mode."""
        self._advance(self._symbols.in_state("provisional"), "interruption")

    def expire(self) -> None:
        self.pause()
        self._clear_if_used()

    def _end_gesture(self) -> None:
        drawing = self._ink.since(self._since_pause.first_stroke)
        if drawing or self._ink_was_lost:
            gestures = "ink_lost" if self._ink_was_lost else self._find_gestures(drawing)
            if isinstance(gestures, str):
                self._emit(GestureRejected(gestures, list(drawing)))
            else:
                self._advance(gestures, "pause")
        self._clear_if_used()

    def _find_gestures(self, drawing: dict[int, Stroke]) -> list[PageSymbol] | Rejection:
        taps = taps_in(drawing, MIN_PEN_SYMBOL_MM if self.is_in_mm else 0.0)
        gestures = gestures_in(drawing, taps, self._symbols.in_state("provisional"), self.settings)
        if isinstance(gestures, str) and 0 < len(taps) < len(drawing):
            # Only now, since a tap may be part of a symbol, as is the dot of a question mark.
            self._editor.publish(self._document.pass_over(taps))
            return gestures_in(drawing, taps, self._symbols.in_state("provisional"), self.settings)
        return gestures

    def _advance(self, symbols: Iterable[PageSymbol], occasion: Occasion) -> None:
        for symbol in self._document.advance(symbols, REACHED[occasion][self.settings.mode]):
            self._emit(self._with_origin(symbol) if symbol.state == "committed" else symbol)

    def _left_behind_by(self, stroke_id: int) -> Iterator[PageSymbol]:
        box = box_of(self._ink[stroke_id])
        for symbol in self._symbols.in_state("provisional"):
            if has_moved_on(symbol, stroke_id, box):
                yield symbol

    def _with_origin(self, committed: PageSymbol) -> PageSymbol:
        is_gesture = self.settings.mode == "gesture"
        is_altered = committed.corrected or (is_gesture and self._since_pause.is_altered)
        is_pens = self._ink.is_by_pen(committed.strokes) and not is_altered
        return self._symbols.replace(replace(committed, gesture=is_gesture or None, pen=is_pens or None))

    # What all edits share

    def _add(self, entry: Entry) -> int:
        with self._editor.edit():
            stroke_id = self._editor.add(entry, may_scratch_out=self.settings.scratch_out)
            if stroke_id in self._ink:
                self._advance(self._left_behind_by(stroke_id), "moved_on")
            if self.settings.mode == "diagram":
                self._since_pause.first_stroke = self._ink.next_id
            self._emit(PageUpdated(stroke_id))
        return stroke_id

    def _clear(self) -> None:
        self._editor.clear()
        self._stop_waiting()

    def _step(self, now_ms: float, *, is_undo: bool) -> Step:
        if (step := self._editor.step(is_undo=is_undo)).done:
            self._await_pause(now_ms)
        return step

    def _apps_step(self, now_ms: float, *, is_undo: bool) -> Step:
        step = self._step(now_ms, is_undo=is_undo)
        self._since_pause.is_altered |= step.done
        return step

    def _apps_edit(self, now_ms: float) -> AbstractContextManager[None]:
        return self._editor.edit(then=lambda: self._note_app_edit(now_ms))

    def _note_app_edit(self, now_ms: float) -> None:
        self._since_pause.is_altered = True
        self._editor.end_load()
        self._await_pause(now_ms)

    def _interrupt_pen(self) -> None:
        """If a pen has begun a drawing, nothing is its own gesture until it has paused."""
        self._since_pause.is_altered = self._since_pause.pen_has_drawn

    def _clear_if_used(self) -> None:
        if not self._document.is_empty:
            self._clear()
        self._editor.end_history()
