"""All pens, live or replayed, as one stream of (pen id, event) for the main loop.

    with PenSource("auto", settings) as pens:
        poller.register(pens.fileno(), zmq.POLLIN)
        ...
        for pen_id, event in pens.take():
            ...

One thread reads every live device. A replay has a thread of its own while it lasts, because it waits
for its file and for the consumer, and a live device must never be kept waiting.
"""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, Self

from sketchd.pen.events import SourceEvent
from sketchd.pen.handover import SHORT_BACKLOG, ClosedError, Handover
from sketchd.pen.replay import Pacer, replay_events
from sketchd.pen.settings import PenSettings

REPLAY_ID = "replay"

DeviceChoice = Literal["auto", "none"] | Sequence[Path]


class PenSource:
    """Starts reading at once. Its methods are for one thread, the consumer's."""

    def __init__(self, devices: DeviceChoice, settings: PenSettings) -> None:
        """A named device need not be plugged in yet. Its name is its id, its path or a link to it."""
        self._settings = settings
        self._handover = Handover()
        self._moves_wanted = threading.Event()
        self._closing = threading.Event()
        self._watcher = None
        if devices != "none":
            from sketchd.pen.watcher import DeviceWatcher  # pyudev costs memory and start-up time

            named = None if isinstance(devices, str) else devices
            self._watcher = DeviceWatcher(named, settings, self._handover.put, self._moves_wanted.is_set)
            self._reader = self._spawn("pens", self._watcher.run)

    def replay(self, path: Path, *, paced: bool = True, raw_bytes: int | None = None) -> None:
        """Play a recording or an ink file as the pen `REPLAY_ID`, in real time or as fast as it is taken.

        The path "-" is standard input. `raw_bytes`, 16 or 24, says that it holds raw events of that size.
        A bad file is reported by `ReplayEnded`.
        """
        options = self._settings.for_pen(REPLAY_ID)
        pacer = Pacer(self._closing.wait) if paced else None

        def play() -> None:
            for event in replay_events(path, REPLAY_ID, options, raw_bytes, self._moves_wanted.is_set):
                if pacer:
                    pacer.wait_for(event)
                self._handover.put(REPLAY_ID, event, limit=SHORT_BACKLOG)

        self._spawn("replay", play)

    def fileno(self) -> int:
        """Readable while `take` has something to give."""
        return self._handover.fileno()

    def take(self, limit: int = 64) -> list[tuple[str, SourceEvent]]:
        """The oldest events, without waiting. The limit gives the consumer's other work a turn."""
        return self._handover.take(limit)

    def want_moves(self, wanted: bool) -> None:
        """Turn `PenMoved` on or off. It starts off."""
        if wanted:
            self._moves_wanted.set()
        else:
            self._moves_wanted.clear()

    def configure(self, settings: PenSettings) -> None:
        """Look for devices again, and attach anew each live pen whose options have changed."""
        self._settings = settings
        if self._watcher:
            self._watcher.configure(settings)

    def close(self) -> None:
        """Stop reading. What was queued by then can still be taken."""
        if self._closing.is_set():
            return
        self._closing.set()
        self._handover.close()
        if self._watcher:
            self._watcher.stop()
            self._reader.join()
            self._watcher.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _spawn(self, name: str, produce: Callable[[], None]) -> threading.Thread:
        def run() -> None:
            try:
                produce()
            except ClosedError:
                pass
            except Exception as error:
                self._handover.fail(error)

        # A daemon thread, since a replay may be blocked on a pipe that nobody closes.
        thread = threading.Thread(target=run, name=name, daemon=True)
        thread.start()
        return thread
