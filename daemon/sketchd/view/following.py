"""Keeps the mirror in step with the daemon, through its restarts."""

from itertools import groupby
from operator import attrgetter

from sketchd.client import Subscriber
from sketchd.places import is_vacant
from sketchd.protocol import Message, PageUpdated, StrokeErased
from sketchd.view.keeping import Keeper
from sketchd.view.mirror import Mirror
from sketchd.view.own_daemon import Endpoints
from sketchd.view.worker import Worker

_QUIET_S = 0.4  # after which we look whether the daemon is still there, and whether to stop
_MAX_BATCH = 200
_MID_EDIT_S = 0.1  # a move erases each stroke and adds it again, and the screen should not show it gone


class Follower(Worker):
    def __init__(self, endpoints: Endpoints, mirror: Mirror, keeper: Keeper) -> None:
        self._subscriber = Subscriber(endpoints.publish, endpoints.control, live_pen=True)
        super().__init__(self._subscriber.close)
        self._control = endpoints.control
        self._mirror = mirror
        self._keeper = keeper

    async def follow_once(self) -> None:
        batch = await self._call(self._next_batch)
        for run, messages in groupby(batch, attrgetter("run")):
            if run != self._mirror.run:
                self._keeper.take_from_mirror()  # before the new daemon's empty page takes its place
            self._mirror.apply(messages)
        is_there = bool(batch) or not is_vacant(self._control)
        if is_there and not self._keeper.is_restored:
            await self._keeper.restore()
        self._mirror.set_state("view.daemon", online=is_there and self._keeper.is_restored)

    def _next_batch(self) -> list[Message]:
        """All that is waiting, so that a stroke and its symbols reach the screen in one frame."""
        batch: list[Message] = []
        wait_s = _QUIET_S
        while (wait_s or len(batch) < _MAX_BATCH) and (message := self._subscriber.receive(wait_s)):
            if isinstance(message.event, StrokeErased):
                wait_s = _MID_EDIT_S
            elif not batch or isinstance(message.event, PageUpdated):
                wait_s = 0
            batch.append(message)
        return batch
