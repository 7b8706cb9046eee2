"""Following whole pages, through gaps and restarts."""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack

from sketchd import protocol
from sketchd.client.connection import Closing, CurveKeys, UnreachableError
from sketchd.client.listener import NUMBERED_TOPICS, Listener
from sketchd.client.page_copy import PageCopy
from sketchd.client.requests import Client
from sketchd.protocol import (
    Message,
    PageCleared,
    PageLoaded,
    RefusedError,
    Snapshot,
    Status,
)

# Well under half the daemon's backlog, which is where ZeroMQ lets messages through again.
_PROBE_AFTER_MESSAGES = protocol.SUBSCRIBER_BACKLOG // 5


class Subscriber(Closing):
    """Every page's messages, with gaps and restarts mended, so that they always add up to `pages`.

    At the start, and after a gap or a restart, each page is fetched and told as `page.cleared` and
    `page.loaded`, with no `seq`. A `symbol.committed` is never made up, so none comes twice.
    """

    def __init__(
        self,
        publish: str | None = None,
        control: str | None = None,
        *,
        live_pen: bool = False,
        timeout: float = 10,
        keys: CurveKeys | None = None,
    ) -> None:
        """Returns once the daemon has answered, so nothing that happens afterwards is missed."""
        self.pages: dict[str, PageCopy] = {}  # those that hold anything
        self._ready: deque[Message] = deque()
        self._run, self._seq = "", 0  # of the last numbered message
        self._fetched: dict[str, Snapshot | None] = {}  # pages yet to be restored; None if they have gone
        self._listed_at = math.inf  # the seq at which we learnt what pages there are; infinite until we do
        self._since_probe = 0
        topics = (*NUMBERED_TOPICS, "pen.") if live_pen else NUMBERED_TOPICS
        with ExitStack() as stack:
            self._listener = stack.enter_context(Listener(topics, publish, keys=keys))
            self._client = stack.enter_context(Client(control, timeout=timeout, keys=keys))
            self._listener.wait_until_live(timeout)
            while not self._run:
                self._read(None)
            if self._listed_at == math.inf:
                raise UnreachableError(f"no daemon answers at {self._client.endpoint}")
            self._sockets = stack.pop_all()

    def receive(self, timeout: float | None = None) -> Message | None:
        """The next message, or None if `timeout` passes first. Mending a gap may take longer."""
        deadline = time.monotonic() + (timeout or 0)
        while not self._ready:
            if self._since_probe >= _PROBE_AFTER_MESSAGES and not self._listener.has_message():
                self._probe()  # if the end of a long backlog was dropped, only a later message shows it
            if not self._read(None if timeout is None else deadline - time.monotonic()):
                return None
        message = self._ready.popleft()
        if message.page is not None:
            page = self.pages.setdefault(message.page, PageCopy())
            page.apply(message.event)
            if not (page.strokes or page.symbols):
                del self.pages[message.page]
        return message

    def __iter__(self) -> Iterator[Message]:
        return iter(self.receive, None)

    def close(self) -> None:
        self._sockets.close()

    def _read(self, timeout: float | None) -> bool:
        if not (message := self._listener.receive(timeout)):
            return False
        self._since_probe += 1
        page, seq = message.page, message.seq
        if seq is not None:
            has_gap = (message.run, seq) != (self._run, self._seq + 1)
            self._run, self._seq = message.run, seq
            if has_gap or (message.topic == Status.topic and self._listed_at == math.inf):
                self._fetch_pages()
            self._restore_pages(seq if page is None else seq - 1)
        if page is None or seq is None or seq > self._covered_until(page):
            self._ready.append(message)
        elif message.topic == "symbol.committed":
            # The snapshot is newer than this, but an app acts on the message alone.
            self._ready.append(message)
            self._fetched.setdefault(page, None)
        self._restore_pages(self._seq)
        return True

    def _fetch_pages(self) -> None:
        self._fetched = dict.fromkeys(self.pages)
        self._listed_at = math.inf
        try:
            status = self._client.request("status")
            snapshots = {page: self._client.snapshot(page) for page in status["pages"]}
        except (UnreachableError, RefusedError):  # it is refused while the daemon is short of memory
            self._probe()  # the answer tells us when to try again
            return
        # Otherwise we are reading the backlog of a daemon that has gone, and its successor's will follow.
        if {status["run"], *(snapshot.run for snapshot in snapshots.values())} == {self._run}:
            self._fetched.update(snapshots)
            self._listed_at = status["seq"]

    def _covered_until(self, page: str) -> float:
        snapshot = self._fetched.get(page)
        return snapshot.seq if snapshot else self._listed_at

    def _restore_pages(self, seq: int) -> None:
        """Deliver the snapshots that the messages have now caught up with."""
        for page in [page for page in self._fetched if self._covered_until(page) <= seq]:
            self._ready.append(Message(PageCleared(), self._run, page, None))
            if snapshot := self._fetched.pop(page):
                self._ready.append(
                    Message(PageLoaded(snapshot.strokes, snapshot.symbols), self._run, page, None)
                )

    def _probe(self) -> None:
        self._listener.ask_for_status()
        self._since_probe = 0
