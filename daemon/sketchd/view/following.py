"""Keeps the mirror in step with the daemon, through its restarts."""

import logging
from itertools import groupby, islice
from operator import attrgetter

from sketchd.client import Subscriber
from sketchd.errors import SketchdError
from sketchd.places import is_vacant
from sketchd.protocol import Message, Snapshot
from sketchd.view.mirror import DRAWING_PAGE, Mirror
from sketchd.view.own_daemon import Endpoints
from sketchd.view.requesting import Requester
from sketchd.view.worker import Worker

log = logging.getLogger(__name__)

_QUIET_S = 0.4  # after which we look whether the daemon is still there, and whether to stop
_MAX_BATCH = 200


class Follower(Worker):
    def __init__(self, endpoints: Endpoints, mirror: Mirror, requester: Requester) -> None:
        self._subscriber = Subscriber(endpoints.publish, endpoints.control, live_pen=True)
        super().__init__(self._subscriber.close)
        self._control = endpoints.control
        self._mirror = mirror
        self._requester = requester
        self._run = ""
        self._lost: list[Snapshot] = []  # to a restart, and not yet put back

    async def follow(self) -> None:
        while True:
            batch = await self._call(self._next_batch)
            has_restarted = False
            for run, messages in groupby(batch, attrgetter("run")):
                if run != self._run:
                    self._keep_drawing()
                    self._run, has_restarted = run, True
                self._mirror.apply(messages)
            if has_restarted and self._lost:
                await self._put_back()
            self._mirror.set_online(bool(batch) or not is_vacant(self._control))

    def _next_batch(self) -> list[Message]:
        """All that is waiting, so that a stroke and its symbols reach the screen in one frame."""
        if not (first := self._subscriber.receive(_QUIET_S)):
            return []
        return [first, *islice(iter(lambda: self._subscriber.receive(0), None), _MAX_BATCH)]

    def _keep_drawing(self) -> None:
        page = self._mirror.page(DRAWING_PAGE)
        if page.strokes:
            self._lost.append(Snapshot(self._run, 0, [*page.strokes.values()], [*page.symbols.values()]))

    async def _put_back(self) -> None:
        try:
            await self._requester.put_back(self._lost)
        except SketchdError as error:
            log.warning("the drawing is kept until the daemon's next restart: %s", error)
        else:
            self._lost = []
