"""A copy of the pages that the view shows, and the feeds that tell browser tabs of each change.

A feed carries JSON arrays of the daemon's messages, each with its `topic`, and of the view's own:
`view.reset` (forget every page), and the states that `set_state` is given.
"""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from sketchd.client import PageCopy
from sketchd.protocol import PEN_PAGE_PREFIX, Message, PageLoaded, Status, flatten
from sketchd.view.errors import ViewError

BOARD_PAGE = "view"  # what tabs call the board, and the daemon's page of the first view's board
MAX_FEED_BACKLOG = 1000  # batches; a tab that is further behind starts afresh


class Mirror:
    def __init__(self, board_page: str = BOARD_PAGE) -> None:
        self.board_page = board_page
        self.board_changed = asyncio.Event()
        self.run, self.seq = "", 0  # of the last numbered message
        self._pages: dict[str, PageCopy] = {}  # by the names that tabs know
        self._status: Status | None = None
        self._states: dict[str, dict[str, Any]] = {}
        self._feeds: set[asyncio.Queue[bytes]] = set()
        self.set_state("view.daemon", online=False)

    @property
    def is_online(self) -> bool:
        return bool(self._states["view.daemon"]["online"])

    @property
    def board(self) -> PageCopy:
        return self.page(BOARD_PAGE)

    def page(self, name: str) -> PageCopy:
        return self._pages.get(name) or PageCopy()

    def daemons_name(self, name: str) -> str:
        """Of a page that a tab names. Other apps' ink is not ours to show or change."""
        if name != BOARD_PAGE and not name.startswith(PEN_PAGE_PREFIX):
            raise ViewError(f"the page {name!r} belongs to another app")
        return self.board_page if name == BOARD_PAGE else name

    def apply(self, messages: Iterable[Message]) -> None:
        news = []
        for message in messages:
            if message.run != self.run or message.seq is not None:
                self.run, self.seq = message.run, message.seq or 0
            if isinstance(message.event, Status):
                self._status = message.event
                news.append(flatten(message.event, topic=message.topic, run=message.run))
            elif name := self._tabs_name(message.page):
                self._pages.setdefault(name, PageCopy()).apply(message.event)
                news.append(flatten(message.event, topic=message.topic, page=name))
                if name == BOARD_PAGE:
                    self.board_changed.set()
        if news:
            self._tell(news)

    def set_state(self, topic: str, **keys: object) -> None:
        """Tabs are told when it changes, and when they connect."""
        if (state := {"topic": topic} | keys) != self._states.get(topic):
            self._states[topic] = state
            self._tell([state])

    @contextmanager
    def feed(self) -> Iterator[asyncio.Queue[bytes]]:
        """Everything so far, and then each change."""
        feed = asyncio.Queue[bytes](MAX_FEED_BACKLOG)
        self._start_afresh(feed)
        self._feeds.add(feed)
        try:
            yield feed
        finally:
            self._feeds.remove(feed)

    def _tabs_name(self, page: str | None) -> str | None:
        if page == self.board_page:
            return BOARD_PAGE
        return page if page and page.startswith(PEN_PAGE_PREFIX) else None

    def _tell(self, news: list[dict[str, Any]]) -> None:
        encoded = msgspec.json.encode(news)
        for feed in self._feeds:
            if feed.full():
                self._start_afresh(feed)
            else:
                feed.put_nowait(encoded)

    def _start_afresh(self, feed: asyncio.Queue[bytes]) -> None:
        while not feed.empty():
            feed.get_nowait()
        news: list[dict[str, Any]] = [{"topic": "view.reset"}]
        if self._status:
            news.append(flatten(self._status, topic=Status.topic, run=self.run))
        for name, page in self._pages.items():
            if page.strokes or page.symbols:
                loaded = PageLoaded(list(page.strokes.values()), list(page.symbols.values()))
                news.append(flatten(loaded, topic=loaded.topic, page=name))
        feed.put_nowait(msgspec.json.encode([*news, *self._states.values()]))
