"""The open pages, each with the model and the vocabularies that its settings choose."""

import math
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import filterfalse

from sketchd.model.scoring import Model
from sketchd.page.page import LivePage
from sketchd.page.saved import SavedPage
from sketchd.protocol import (
    MAX_PAGES,
    PEN_PAGE_PREFIX,
    PageCleared,
    PageEvent,
    PageSettings,
    RefusedError,
)
from sketchd.service.catalogue import Catalogue
from sketchd.service.errors import ServiceError
from sketchd.service.slices import UNSLICED, Job, Length, Slices


class Pages:
    def __init__(
        self,
        catalogue: Catalogue,
        pen_settings: PageSettings,
        emit: Callable[[str, PageEvent], None],
        unitless: Collection[str] = (),
        slices: Slices = UNSLICED,
    ) -> None:
        """Pens' pages are in millimetres, but for those named in `unitless`."""
        self._unitless, self._slices = unitless, slices
        self.catalogue = catalogue
        self.pen_settings = pen_settings
        self._emit = emit
        self._pages: dict[str, LivePage] = {}  # oldest first

    def names(self) -> list[str]:
        return list(self._pages)

    def get(self, name: str) -> LivePage | None:
        return self._pages.get(name)

    def for_app(self, name: str) -> LivePage:
        """The page, opened if need be."""
        if name not in self._pages and len(self._pages) >= MAX_PAGES:
            raise RefusedError("too_many_pages", f"{MAX_PAGES} pages are open: close one")
        return self._pages.get(name) or self._open(name)

    def for_pen(self, name: str, plugged_in: Callable[[], Collection[str]]) -> LivePage:
        """A pen cannot be refused, so at the limit the oldest page of an absent pen makes way for it."""
        if name not in self._pages and len(self._pages) >= MAX_PAGES:
            absent = (old for old in self._pages if _is_pens(old) and old not in plugged_in())
            if oldest := next(filterfalse(self._slices.is_busy, absent), None):
                self.close(oldest)
        return self._pages.get(name) or self._open(name)

    def load(self, name: str, saved: SavedPage, now_ms: float, *, append: bool) -> list[int]:
        """Only the page can refuse a load, so one that was opened for it is closed again."""
        was_open = name in self._pages
        try:
            return self.for_app(name).load(saved, now_ms, append=append)
        except RefusedError:
            if not was_open:
                self._pages.pop(name, None)
            raise

    def close(self, name: str) -> None:
        if self._pages.pop(name, None):
            self._emit(name, PageCleared())

    def configure(self, name: str, settings: PageSettings) -> None:
        model = self.catalogue.model_for(settings)
        page = self.for_app(name)
        page.configure(settings)
        page.use(model)

    def follow_catalogue(self) -> None:
        """After teaching, forgetting or a reload. A page waits only while its own turn lasts."""
        for name in self.names():
            with self._slices.doing(Job(Length.LONG, name)):
                if page := self._pages.get(name):  # it may have been closed between two slices
                    page.use(self.catalogue.model_for(page.settings))
            self._slices.between()

    def reload(self, catalogue: Catalogue, pen_settings: PageSettings) -> None:
        """What an app has configured on a pen's page stays, unless the config's settings have changed."""
        has_changed = pen_settings != self.pen_settings
        for name in self.names():  # before anything changes
            chosen = pen_settings if has_changed and _is_pens(name) else self.settings_of(name)
            try:
                catalogue.model_for(chosen)
            except RefusedError as error:
                raise ServiceError(f"the page {name!r} needs its model, but {error}") from None
        self.catalogue, self.pen_settings = catalogue, pen_settings
        for name, page in self._pages.items():
            if has_changed and _is_pens(name):
                page.configure(pen_settings)
        self.follow_catalogue()

    def sizes(self) -> dict[str, int]:
        """In bytes, without history."""
        return {name: page.bytes_used for name, page in self._pages.items()}

    def largest_snapshot_bytes(self) -> int:
        return max((page.snapshot_bytes for page in self._pages.values()), default=0)

    def history_bytes(self) -> int:
        return sum(page.history.bytes for page in self._pages.values())

    def drop_history(self, size: int) -> None:
        """So many bytes of the oldest edits, from the pages that have most."""
        histories = [page.history for name, page in self._pages.items() if not self._slices.is_busy(name)]
        for history in sorted(histories, key=lambda history: -history.bytes):
            if size <= 0:
                break
            before = history.bytes
            history.shrink_to(max(0, before - size))
            size -= before - history.bytes

    def next_deadline_ms(self) -> float:
        return min((page.deadline_ms for page in self._pages.values()), default=math.inf)

    def wake_those_due(self, now_ms: float, *, but: Iterable[str | None] = ()) -> None:
        due = [name for name, page in self._pages.items() if page.deadline_ms <= now_ms]
        spared = set(but) if due else set()
        for name in due:
            job = Job(Length.STROKE, name)
            if name not in spared and (page := self._pages.get(name)) and self._slices.may_start(job):
                with self._slices.doing(job):
                    page.wake(now_ms)

    def settle_all(self) -> None:
        for page in self._pages.values():
            page.settle()

    def is_in_mm(self, name: str) -> bool:
        return _is_pens(name) and name not in self._unitless

    def model_of(self, name: str) -> Model:
        return self.catalogue.model_for(self.settings_of(name))

    def settings_of(self, name: str) -> PageSettings:
        """Those that it has, or would be opened with."""
        if page := self._pages.get(name):
            return page.settings
        return self.pen_settings if _is_pens(name) else PageSettings()

    def _open(self, name: str) -> LivePage:
        self._pages[name] = LivePage(
            self.model_of(name),
            self.settings_of(name),
            partial(self._emit, name),
            is_in_mm=self.is_in_mm(name),
            between_slices=self._slices.between,
        )
        return self._pages[name]


def _is_pens(name: str) -> bool:
    return name.startswith(PEN_PAGE_PREFIX)
