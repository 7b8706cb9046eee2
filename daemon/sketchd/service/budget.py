"""One budget for the whole daemon's memory.

Pages are kept. When room is short, their history goes first, then the backlogs of peers that have stopped
reading, and then requests are refused. Pages stop growing early enough to leave room for each pen to fill its
page, and for any page to be saved.

Use is added up from estimates, and not read from the kernel: the allocators keep some freed memory, so the
kernel's figure would not fall when history is dropped.
"""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from sketchd.protocol import MAX_UNREAD_BYTES, RefusedError
from sketchd.service.backlog import Backlog
from sketchd.service.pages import Pages
from sketchd.service.process import give_back_freed_memory, resident_bytes
from sketchd.service.request_socket import RequestSocket
from sketchd.service.slices import Slices

MB = 10**6
# Measured: the largest request's points as lists, whose memory Python keeps, and code that has yet to run.
WORKING_BYTES = 32 * MB
FULL_PAGE_BYTES = 80 * MB  # at the limits of a page, if every stroke is a shape
FULL_PEN_PAGE_BYTES = 16 * MB

_TRIFLE_BYTES = 4 * MB  # less than this is not worth dropping, and comes out of WORKING_BYTES
_WORTH_GIVING_BACK_BYTES = MB  # about a small page, so that no single stroke or undo pays for it
_STALLED_SUBSCRIBER_S = 1.0  # one that has been full for less may only be reading a burst
_STALLED_CLIENT_S = 10.0  # by when a `Client` has given up on its reply
_FREEING_S = 0.25  # for ZeroMQ's thread to free a backlog, after a hang-up
_PATIENCE_S = 2.0  # for earlier replies to leave, before a large one is refused

log = logging.getLogger(__name__)


class Budget:
    def __init__(
        self,
        limit_mb: int,
        pages: Pages,
        pens_pages: Callable[[], Collection[str]],
        subscribers: Backlog,
        requests: RequestSocket,
        slices: Slices,
    ) -> None:
        """`pens_pages` names those of the pens that are plugged in."""
        self.limit_mb = limit_mb
        self._pages, self._pens_pages, self._slices = pages, pens_pages, slices
        self._subscribers, self._requests, self._replies = subscribers, requests, requests.replies
        self._program_bytes = resident_bytes() - pages.catalogue.bytes_used + WORKING_BYTES
        self._claims: list[int] = []  # of each request that is under way
        self._freeing_until = 0.0
        self._most_excess = self._excess()  # since freed memory was last given back

    def enforce(self) -> None:
        """Call after any work, since pens and published messages ask for no room beforehand."""
        if (excess := self._excess()) > 0:
            self._make_room(0)
        if excess < self._most_excess - _WORTH_GIVING_BACK_BYTES:
            give_back_freed_memory()
            self._most_excess = excess
        self._most_excess = max(self._most_excess, excess)

    def admit(self, page: str, growth: int, *, replaces: bool = False) -> None:
        """Make room for a page to grow by about so many bytes, or refuse."""
        sizes, pens = self._pages.sizes(), self._pens_pages()
        if replaces and growth <= sizes.get(page, 0):
            return
        sizes[page] = sizes.get(page, 0) + growth
        *others, largest = sorted(  # apart from what is set aside for each pen
            max(0, size - FULL_PEN_PAGE_BYTES * (name in pens)) for name, size in sizes.items()
        )
        if sum(others) < _TRIFLE_BYTES and largest <= FULL_PAGE_BYTES:
            return  # one full page always fits
        pens_sizes = [sizes.get(name, 0) for name in pens] or [0]  # a pen may be plugged in at any time
        for_pens = sum(max(0, FULL_PEN_PAGE_BYTES - size) for size in pens_sizes)
        needed = growth + for_pens + self._pages.largest_snapshot_bytes()
        self._make_room(needed)  # history must leave this room too, since an undo turns it back into ink
        if self._kept() + needed > self.limit_mb * MB:
            raise self._refusal("its pages fill", "erase some ink or close a page")

    def is_behind(self, client: bytes) -> bool:
        """Whether the client has left too many replies unread to be sent another large one."""
        unread = self._replies.bytes_for(client)
        return unread > MAX_UNREAD_BYTES or (unread > MB and not self._make_room(0))

    @contextmanager
    def claim(self, *, is_for_one_page: bool) -> Iterator[Callable[[int], None]]:
        """Gives a function that makes room for a request to take so many bytes for now, or refuses."""

        def grow_to(size: int) -> None:
            if size < self._claims[place] + MB:
                return
            self._claims[place] = size
            has_room = self._make_room(0)
            # Such a reply could fill all the room, so it stops at the kernel's figure too.
            if not is_for_one_page and max(self._kept() + size, resident_bytes()) > self.limit_mb * MB:
                raise self._refusal("this reply does not fit in", "ask for less at once")
            if has_room:
                return
            # With no other reply in the way, a page can be saved even if the budget is too small for that.
            if not self._slices.wait_until(lambda: self._make_room(0) or self._is_all_read(), _PATIENCE_S):
                raise self._refusal("unread replies fill", "ask again later")

        place = len(self._claims)
        self._claims.append(0)
        try:
            yield grow_to
        finally:
            self._claims.pop()

    def _kept(self) -> int:
        """The bytes that cannot be dropped, and will not be freed by waiting."""
        return self._program_bytes + self._pages.catalogue.bytes_used + sum(self._pages.sizes().values())

    def _excess(self) -> int:
        """The bytes in use beyond the budget, which are negative while there is room."""
        in_transit = self._subscribers.bytes_used + self._replies.bytes_used + self._requests.waiting_bytes
        used = self._kept() + self._pages.history_bytes() + in_transit + sum(self._claims)
        return used - self.limit_mb * MB

    def _is_all_read(self) -> bool:
        return self._replies.weigh() < _TRIFLE_BYTES

    def _make_room(self, needed: int) -> bool:
        """Returns whether there is room now. A backlog that has been dropped is freed a moment later."""
        if self._excess() + needed <= 0:
            return True
        self._subscribers.weigh()
        self._replies.weigh()
        if time.monotonic() >= self._freeing_until:
            self._pages.drop_history(self._excess() + needed)
            if self._excess() + needed > 0 and self._drop_backlogs():
                self._freeing_until = time.monotonic() + _FREEING_S
        return self._excess() + needed <= 0

    def _drop_backlogs(self) -> bool:
        """Hang up on the first of these kinds of peer that holds much. Returns whether there was one."""
        for backlog, least_stall_s, peers in (
            (self._subscribers, _STALLED_SUBSCRIBER_S, "subscribers"),
            (self._replies, _STALLED_CLIENT_S, "clients"),
            (self._subscribers, 0.0, "subscribers"),
        ):
            if backlog.bytes_used > _TRIFLE_BYTES and (
                count := backlog.connections.hang_up_on_stalled(least_stall_s)
            ):
                log.warning("memory is short: hung up on %s that were not reading: %d", peers, count)
                return True
        return False

    def _refusal(self, cause: str, advice: str) -> RefusedError:
        budget = f"the daemon's {self.limit_mb} MB"
        return RefusedError("out_of_memory", f"{cause} {budget}: {advice}, or raise memory_mb in its config")
