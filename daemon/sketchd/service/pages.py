"""The open pages, with the model and the default settings that they share."""

import math
from collections.abc import Callable, Collection
from functools import partial

from sketchd.model.scoring import Model
from sketchd.page.page import LivePage
from sketchd.page.reading.reader import Reader
from sketchd.protocol import (
    MAX_PAGES,
    MIN_PEN_SYMBOL_MM,
    PEN_PAGE_PREFIX,
    PageCleared,
    PageEvent,
    PageSettings,
    RefusedError,
)


class Pages:
    def __init__(
        self,
        model: Model,
        pen_settings: PageSettings,
        emit: Callable[[str, PageEvent], None],
        unitless: Collection[str] = (),
    ) -> None:
        """Pens' pages are in millimetres, but for those named in `unitless`."""
        self._unitless = unitless
        self.model = model
        self._pen_settings = pen_settings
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
            absent = (
                old for old in self._pages if old.startswith(PEN_PAGE_PREFIX) and old not in plugged_in()
            )
            if oldest := next(absent, None):
                self.close(oldest)
        return self._pages.get(name) or self._open(name)

    def close(self, name: str) -> None:
        if self._pages.pop(name, None):
            self._emit(name, PageCleared())

    def use(self, model: Model) -> None:
        self.model = model
        for page in self._pages.values():
            page.use(model)

    def reload(self, model: Model, pen_settings: PageSettings) -> None:
        """What an app has configured on a pen's page stays, unless the config's settings have changed."""
        self.use(model)
        for name, page in self._pages.items():
            if name.startswith(PEN_PAGE_PREFIX) and pen_settings != self._pen_settings:
                page.configure(pen_settings)
        self._pen_settings = pen_settings

    def next_deadline_ms(self) -> float:
        return min((page.deadline_ms for page in self._pages.values()), default=math.inf)

    def wake_those_due(self, now_ms: float) -> None:
        for page in self._pages.values():
            page.wake(now_ms)

    def settle_all(self) -> None:
        for page in self._pages.values():
            page.settle()

    def pen_settle_ms(self) -> float:
        return self._pen_settings.settle_ms

    def min_size(self, name: str) -> float:
        """Of a symbol on that page."""
        return MIN_PEN_SYMBOL_MM if name.startswith(PEN_PAGE_PREFIX) and name not in self._unitless else 0.0

    def settings_of(self, name: str) -> PageSettings:
        """Those that it has, or would be opened with."""
        if page := self._pages.get(name):
            return page.settings
        return self._pen_settings if name.startswith(PEN_PAGE_PREFIX) else PageSettings()

    def _open(self, name: str) -> LivePage:
        size = self.min_size(name)
        reader = Reader(self.model, min_size=size)
        self._pages[name] = LivePage(reader, self.settings_of(name), partial(self._emit, name), min_size=size)
        return self._pages[name]
