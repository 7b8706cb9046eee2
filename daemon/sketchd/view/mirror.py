"""A copy of the pages that the view shows, and the feeds that tell browser tabs of each change.

A feed carries JSON arrays of the daemon's messages, each with its `topic`, and of two more: `view.reset`
(forget every page) and `view.daemon` (whether it is `online`).
"""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from sketchd.client import PageCopy
from sketchd.protocol import PEN_PAGE_PREFIX, Message, PageLoaded, Status, flatten

DRAWING_PAGE = "view"
MAX_FEED_BACKLOG = 1000  # batches; a tab that is further behind starts afresh


def is_shown(page: str) -> bool:
    """Other apps' ink is not ours to show."""
    return page == DRAWING_PAGE or page.startswith(PEN_PAGE_PREFIX)


class Mirror:
    def __init__(self) -> None:
        self.is_online = True
        self._pages: dict[str, PageCopy] = {}
        self._status: Status | None = None
        self._feeds: set[asyncio.Queue[bytes]] = set()

    def page(self, name: str) -> PageCopy:
        return self._pages.get(name) or PageCopy()

    def apply(self, messages: Iterable[Message]) -> None:
        shown = [message for message in messages if message.page is None or is_shown(message.page)]
        for message in shown:
            if isinstance(message.event, Status):
                self._status = message.event
            elif message.page:
                self._pages.setdefault(message.page, PageCopy()).apply(message.event)
        if shown:
            self._tell([message.as_dict() | {"topic": message.topic} for message in shown])

    def set_online(self, is_online: bool) -> None:
        if is_online != self.is_online:
            self.is_online = is_online
            self._tell([self._daemon_state()])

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
            news.append(flatten(self._status, topic=Status.topic))
        for name, page in self._pages.items():
            if page.strokes or page.symbols:
                loaded = PageLoaded(list(page.strokes.values()), list(page.symbols.values()))
                news.append(flatten(loaded, topic=loaded.topic, page=name))
        feed.put_nowait(msgspec.json.encode([*news, self._daemon_state()]))

    def _daemon_state(self) -> dict[str, Any]:
        return {"topic": "view.daemon", "online": self.is_online}
