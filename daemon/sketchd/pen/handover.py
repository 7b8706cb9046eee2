"""The queue from the threads that read pens to the main loop.

Its descriptor is readable exactly while there is something to take. The backlog is weighed in points,
since a stroke may hold one or thousands.
"""

import os
import threading
from collections import deque

from sketchd.pen.events import Erased, PenMoved, PenUp, SourceEvent, StrokeCancelled

MAX_BACKLOG = 1_000_000  # 24 MB, or half an hour of drawing at 540 Hz while the main loop takes nothing
SHORT_BACKLOG = 4_000  # the consumer is keeping up
_EVENT_WEIGHT = 16  # an event's objects take the memory of about this many points


class ClosedError(Exception):
    """Nobody will take events any more, so the producer should end."""


class Handover:
    def __init__(self) -> None:
        self._fd = os.eventfd(0, os.EFD_NONBLOCK | os.EFD_CLOEXEC)
        self._queue: deque[tuple[str, SourceEvent]] = deque()
        self._backlog = 0
        self._failure: Exception | None = None
        self._closed = False
        self._changed = threading.Condition()

    def fileno(self) -> int:
        return self._fd

    def put(self, pen_id: str, event: SourceEvent, *, limit: int = MAX_BACKLOG) -> None:
        """Queue an event once the backlog is below `limit`. Only moves are ever skipped."""
        with self._changed:
            self._changed.wait_for(lambda: self._backlog < limit or self._closed)
            if self._closed:
                raise ClosedError
            if isinstance(event, PenMoved) and self._backlog >= SHORT_BACKLOG:
                return
            if not self._queue:
                os.eventfd_write(self._fd, 1)
            self._queue.append((pen_id, event))
            self._backlog += weight_of(event)

    def fail(self, error: Exception) -> None:
        """Have `take` raise a producer's bug after the queued events, rather than leave the daemon deaf."""
        with self._changed:
            if not self._closed:
                self._failure = error
                os.eventfd_write(self._fd, 1)

    def take(self, limit: int) -> list[tuple[str, SourceEvent]]:
        with self._changed:
            if self._failure and not self._queue:
                raise self._failure
            taken = [self._queue.popleft() for _ in range(min(limit, len(self._queue)))]
            self._backlog -= sum(weight_of(event) for _, event in taken)
            if taken and not (self._queue or self._failure or self._closed):
                os.eventfd_read(self._fd)
            self._changed.notify_all()
            return taken

    def close(self) -> None:
        """Refuse further events. Those already queued can still be taken."""
        with self._changed:
            if not self._closed:
                self._closed = True
                os.close(self._fd)
                self._changed.notify_all()


def weight_of(event: SourceEvent) -> int:
    """Its memory, in points."""
    match event:
        case PenUp(stroke=ink) | Erased(path=ink) | StrokeCancelled(fragment=ink) if ink:
            return _EVENT_WEIGHT + len(ink.xy)
    return _EVENT_WEIGHT
