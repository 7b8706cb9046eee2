"""When and how `--replay` plays its file."""

import math
from pathlib import Path

from sketchd.errors import InkError
from sketchd.pen.events import ReplayEnded
from sketchd.pen.recordings.opening import STANDARD_INPUT, is_recording
from sketchd.pen.replay import replay_events
from sketchd.pen.settings import PenOptions
from sketchd.pen.source import REPLAY_ID, PenSource

START_DELAY_MS = 300  # for the first client to connect its other socket


class Replay:
    """A file waits for the first client, who would otherwise miss its beginning. A pipe plays at once."""

    def __init__(self, path: Path, raw_bytes: int | None, *, paced: bool) -> None:
        self._path = path
        self._raw_bytes = raw_bytes
        self._paced = paced
        is_pipe = path == STANDARD_INPUT or path.is_fifo() or path.is_char_device()
        self.is_in_mm = raw_bytes is not None or is_recording(path)  # an ink file's units are arbitrary
        self.awaits_client = not is_pipe
        self.deadline_ms = 0.0 if is_pipe else math.inf
        if not is_pipe:
            self._check()

    def meet_client(self, now_ms: float) -> None:
        if self.awaits_client:
            self.awaits_client, self.deadline_ms = False, now_ms + START_DELAY_MS

    def start_if_due(self, pens: PenSource, now_ms: float) -> None:
        if now_ms >= self.deadline_ms:
            self.deadline_ms = math.inf
            pens.replay(self._path, paced=self._paced, raw_bytes=self._raw_bytes)

    def _check(self) -> None:
        """So that a bad file is refused now, and not once someone is listening."""
        for event in replay_events(self._path, REPLAY_ID, PenOptions(), self._raw_bytes, lambda: False):
            if isinstance(event, ReplayEnded) and event.error:
                raise InkError(event.error)
