"""A page in an app's own process. It is the daemon's page, with checked arguments and no clock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self, get_args

import msgspec
from msgspec.structs import asdict
from numpy.typing import ArrayLike

from sketchd.errors import InkError
from sketchd.library.arguments import as_ids, as_matrix, checked
from sketchd.library.functions import ModelLike, as_model, with_example
from sketchd.library.ink import InkLike, StrokeLike, as_stroke
from sketchd.model.scoring import Model
from sketchd.page.page import LivePage
from sketchd.page.saved import saved_page
from sketchd.page.settings import label_complaint
from sketchd.protocol import (
    Correct,
    ExportFormat,
    HistoryDepth,
    PageEvent,
    PageSettings,
    PageStroke,
    PageSymbol,
    Ref,
    RefusedError,
    SavedStroke,
    SavedSymbol,
    Snapshot,
    Transcribe,
    require_one,
)
from sketchd.render import export

_EDIT_MS = 0.0  # the time of every edit, so that `idle` counts from the last one


class _Saved(msgspec.Struct):
    strokes: list[SavedStroke]
    symbols: list[SavedSymbol] | None = None


class Page:
    """Symbols that follow the ink as it is drawn and edited. Use each page from one thread at a time.

    `on_event` is called with each event that a subscriber would get, once the edit is complete. The
    settings are those of `configure`. An edit that raises has changed nothing.
    """

    def __init__(
        self,
        model: ModelLike = None,
        *,
        on_event: Callable[[PageEvent], object] | None = None,
        **settings: Any,
    ) -> None:
        self.on_event = on_event
        self._model = as_model(model)
        self._unsent: deque[PageEvent] = deque()
        self._page = LivePage(self._model, PageSettings(), self._unsent.append)
        self.configure(**settings)

    @classmethod
    def load(
        cls,
        snapshot: Snapshot | Mapping[str, Any],
        model: ModelLike = None,
        *,
        reread: bool = False,
        **options: Any,
    ) -> Self:
        """A new page from a snapshot, or from its JSON as a dict. `options` are as for `Page`.

        It is restored as it was saved. With `reread`, or with no `symbols`, the ink is read instead.
        """
        page = cls(model, **options)
        with page._editing() as live:
            try:
                parsed = msgspec.convert(snapshot, _Saved, from_attributes=True)
                saved = saved_page(parsed.strokes, parsed.symbols, as_stroke, reread=reread)
                live.load(saved, _EDIT_MS, append=False)
            except (msgspec.ValidationError, RefusedError) as error:
                if isinstance(error, RefusedError) and error.code == "page_full":
                    raise
                raise InkError(f"this is not a snapshot: {error}") from None
        return page

    @property
    def symbols(self) -> list[PageSymbol]:
        return self._page.symbols()

    @property
    def strokes(self) -> list[PageStroke]:
        return list(self._page.strokes())

    @property
    def settings(self) -> PageSettings:
        return self._page.settings

    @property
    def history(self) -> HistoryDepth:
        return self._page.history.depth

    @property
    def model(self) -> Model:
        """With all that this page has been taught."""
        return self._model

    def configure(self, **changes: Any) -> PageSettings:
        """Change the settings that are given, from the next edit on, and return them all."""
        settings = checked(asdict(self.settings) | changes, PageSettings, "the settings")
        if (settings.model, settings.vocabularies) != (self.settings.model, self.settings.vocabularies):
            raise RefusedError("bad_request", "only the daemon has models and vocabularies by name")
        if complaint := label_complaint(settings, self._model):
            raise RefusedError("unknown_label", complaint)
        self._page.configure(settings)
        return settings

    def add(self, points: StrokeLike, *, ref: Ref | None = None) -> int:
        """Add a stroke, and return its id. `ref` is the app's own name for it."""
        stroke = as_stroke(points)
        checked({"points": [], "ref": ref}, SavedStroke, "the stroke")
        with self._editing() as live:
            return live.add(stroke, _EDIT_MS, ref)

    def erase(self, strokes: Iterable[int] = (), *, symbols: Iterable[int] = ()) -> None:
        """Symbols go with their ink. A committed one goes only if it is named."""
        with self._editing() as live:
            live.erase(as_ids(strokes), _EDIT_MS, as_ids(symbols, "symbols"))

    def move(self, strokes: Iterable[int], matrix: ArrayLike) -> None:
        """Transform strokes by SVG's `matrix(a, b, c, d, e, f)`."""
        with self._editing() as live:
            live.move(as_ids(strokes), as_matrix(matrix), _EDIT_MS)

    def transcribe(self, symbol: int, text: str, confidence: float | None = None) -> None:
        """Say what handwriting says. A reader gives its confidence; text with none counts as typed."""
        checked({"symbol": symbol, "text": text, "confidence": confidence}, Transcribe, "the transcript")
        with self._editing() as live:
            live.transcribe(symbol, text, confidence, _EDIT_MS)

    def undo(self) -> int | None:
        """Take back the last edit, if there is one. If it drew a stroke, return the stroke's id."""
        with self._editing() as live:
            return live.undo(_EDIT_MS).stroke

    def redo(self) -> int | None:
        """Repeat the last edit that was undone, if there is one. If it drew a stroke, return its id."""
        with self._editing() as live:
            return live.redo(_EDIT_MS).stroke

    def correct(
        self, label: str, *, symbol: int | None = None, strokes: Iterable[int] | None = None
    ) -> int | None:
        """Say what a symbol or some strokes are. Returns the new symbol's id, unless the label is "none"."""
        stroke_ids = self._page.strokes_to_correct(symbol, None if strokes is None else as_ids(strokes))
        checked({"label": label}, Correct, "the correction")
        with self._editing() as live:
            return live.correct(stroke_ids, label, _EDIT_MS)

    def teach(self, label: str, *, ink: InkLike | None = None, strokes: Iterable[int] | None = None) -> None:
        """Give this page's model an example: new ink, or strokes of the page, which are corrected too."""
        require_one(ink=ink, strokes=strokes)
        stroke_ids = [] if strokes is None else as_ids(strokes)
        self._model = with_example(self._model, label, self._page.ink(stroke_ids) if ink is None else ink)
        with self._editing() as live:
            live.use(self._model)
            if stroke_ids and live.can_correct(stroke_ids):
                live.correct(stroke_ids, label, _EDIT_MS)

    def idle(self, ms: float) -> None:
        """Say that the last edit was this long ago, so that `settle_ms` and `clear_ms` can take effect."""
        with self._editing() as live:
            live.wake(_EDIT_MS + ms)

    def flush(self) -> None:
        """Act as on a pause: settle the symbols, or in gesture mode commit the gesture and clear the page."""
        with self._editing() as live:
            live.flush()

    def commit(self) -> None:
        """Make every symbol final. In gesture mode it is the same as `flush`."""
        with self._editing() as live:
            live.commit()

    def clear(self, *, undoable: bool = False) -> None:
        """Empty the page. Its ink is gone from history too, unless `undoable`."""
        with self._editing() as live:
            if undoable:
                live.clear_undoably(_EDIT_MS)
            else:
                live.clear()

    def snapshot(self) -> Snapshot:
        """As the daemon gives, but of no `run`."""
        return Snapshot(run="", seq=0, strokes=self.strokes, symbols=self.symbols)

    def export(self, format: ExportFormat, *, tidy: bool = True) -> str:
        """The page as a diagram: "drawio", "excalidraw", "mermaid", "svg" or "dot"."""
        if format not in (formats := get_args(ExportFormat)):
            raise RefusedError("bad_request", f"the format is one of {', '.join(formats)}, not {format!r}")
        return export(format, self.symbols, self._page.strokes(), tidy=tidy).document

    @contextmanager
    def _editing(self) -> Iterator[LivePage]:
        """Events wait for the end of the edit, so a callback may raise, or edit the page again."""
        yield self._page
        while self._unsent:
            event = self._unsent.popleft()
            if self.on_event:
                self.on_event(event)
