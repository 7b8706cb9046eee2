"""A document with its history and its subscriber: edits are published, recorded, and kept to the limits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from sketchd.ink.drawing import Stroke
from sketchd.page.announcing import changes_since
from sketchd.page.document import Document
from sketchd.page.history import History
from sketchd.page.ink import Entry, Room
from sketchd.page.loading import Loader
from sketchd.page.saved import SavedPage
from sketchd.page.scratch import is_scribble, scratched_out
from sketchd.page.slicing import in_slices
from sketchd.protocol import (
    MAX_PAGE_POINTS,
    MAX_PAGE_STROKES,
    MAX_PAGE_SYMBOLS,
    MAX_PEN_PAGE_POINTS,
    MAX_PEN_PAGE_STROKES,
    PageCleared,
    PageEvent,
    PageStroke,
    PageUpdated,
    RefusedError,
    StrokeErased,
)

TRIM_SHARE = 0.1  # of a full page goes at once, so that trimming is rare


class Step(NamedTuple):
    """The outcome of an undo or a redo."""

    done: bool = False
    stroke: int | None = None  # if the edit was the drawing of one


class Editor:
    def __init__(self, document: Document, emit: Callable[[PageEvent], None]) -> None:
        self.history = History()
        self._document, self._emit = document, emit
        self._loader = Loader(document)

    def publish(self, events: Iterable[PageEvent]) -> None:
        for event in in_slices(events, self._document.between_slices):
            self._emit(event)

    @contextmanager
    def edit(self, *, then: Callable[[], None] | None = None, is_clear: bool = False) -> Iterator[None]:
        """All that changes inside it is one step of history. If nothing does, `then` is not called."""
        self.history.note(self._document.take_patch())
        yield
        if patch := self._document.take_patch():
            patch.is_clear = is_clear
            self.history.record(patch)
            if then:
                then()

    def step(self, *, is_undo: bool) -> Step:
        document = self._document
        self.history.note(document.take_patch())
        if (earlier := self.history.step(document.restore, is_undo=is_undo)) is None:
            return Step()
        self.publish(changes_since(earlier, document.ink, document.symbols))
        # Drawing is the only edit that adds a stroke.
        gone = (each for each in earlier.strokes if each not in document.ink)
        new = (each for each, entry in earlier.strokes.items() if not entry)
        return Step(True, next(gone if is_undo else new, None))

    def end_history(self) -> None:
        self._document.take_patch()
        self.history.end()

    def end_load(self) -> None:
        """Whatever is appended from now on is no further part of the last load."""
        self._loader.end()

    def add(self, entry: Entry, *, may_scratch_out: bool) -> int:
        """Returns the stroke's id. It is not on the page if it was a scribble that erased other ink."""
        document, stroke = self._document, entry.stroke
        if may_scratch_out and is_scribble(stroke) and (under := scratched_out(stroke, document.ink.boxed())):
            stroke_id = document.ink.entries.new_id()
            self.publish((PageStroke(stroke_id, stroke.points(), entry.ref), StrokeErased(stroke_id)))
            erasure = document.erase(under, document.committed_within(under))
            self.publish(event for event in erasure if not isinstance(event, PageUpdated))
        else:
            stroke_id, events = document.add(entry)
            self.publish((document.ink.describe(stroke_id), *events))
        return stroke_id

    def clear(self) -> None:
        self._document.clear()
        self.end_load()
        self._emit(PageCleared())

    def trim_for(self, stroke: Stroke) -> None:
        """A pen cannot be refused, so a full page forgets its oldest ink."""
        while not Room(MAX_PEN_PAGE_STROKES, MAX_PEN_PAGE_POINTS).holds(self._document.usage, [stroke]):
            known = self._document.known_strokes()
            self.publish(self._document.forget(known[: int(len(known) * TRIM_SHARE) + 1]))
            self.end_history()

    def require_room(self, strokes: Sequence[Stroke], *, is_replacing: bool = False) -> None:
        used = Room(0, 0) if is_replacing else self._document.usage
        if strokes and not Room(MAX_PAGE_STROKES, MAX_PAGE_POINTS).holds(used, strokes):
            limits = f"{MAX_PAGE_STROKES:,} strokes and {MAX_PAGE_POINTS:,} points"
            raise RefusedError("page_full", f"a page holds {limits}: erase some, clear it or use another")

    def check_load(self, saved: SavedPage, *, append: bool) -> None:
        self.require_room([entry.stroke for entry in saved.strokes.values()], is_replacing=not append)
        if len(saved.symbols) + (len(self._document.symbols) if append else 0) > MAX_PAGE_SYMBOLS:
            raise RefusedError("page_full", f"a page holds {MAX_PAGE_SYMBOLS:,} symbols")
        self._loader.check(saved, append=append)

    def load(self, saved: SavedPage, *, append: bool) -> list[int]:
        """Call once it is checked, and unless it is appended, once the page is empty. Returns the new ids."""
        if not append:
            self.end_load()
        self.end_history()
        stroke_ids, events = self._loader.load(saved)
        self.end_history()
        self.publish(events)
        return stroke_ids
