"""A recording or an ink file, as the events that a live pen would have given."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from sketchd.errors import InkError
from sketchd.ink.drawing import Drawing
from sketchd.ink.files import read_ink
from sketchd.pen.assembler import StrokeAssembler
from sketchd.pen.events import (
    DrawingEnded,
    PenAttached,
    PenDetached,
    PenDown,
    PenEvent,
    PenInfo,
    PenMoved,
    PenUp,
    ReplayEnded,
    SourceEvent,
)
from sketchd.pen.recordings.opening import is_recording, open_recording
from sketchd.pen.settings import PenOptions

# The pace given to ink that has no times: brisk, so that no symbol settles halfway.
UNTIMED_STROKE_MS = 200
UNTIMED_GAP_MS = 100
MAX_PAUSE_MS = 60_000  # a longer one is more likely a step of the recorder's clock


def replay_events(
    path: Path, pen_id: str, options: PenOptions, raw_bytes: int | None, moves_wanted: Callable[[], bool]
) -> Iterator[SourceEvent]:
    """Ends with `ReplayEnded`, whatever is wrong with the file."""
    try:
        if raw_bytes is None and not is_recording(path):
            yield from _play_ink_file(path, pen_id, moves_wanted)
        else:
            yield from _play_recording(path, pen_id, options, raw_bytes, moves_wanted)
    except InkError as error:
        yield ReplayEnded(str(error))
    else:
        yield ReplayEnded()


class Pacer:
    """Holds each event back until it is due. Deadlines add up, so that small delays do not."""

    def __init__(self, sleep: Callable[[float], object], now: Callable[[], float] = time.monotonic) -> None:
        self._sleep = sleep
        self._now = now
        self._last_ms: float | None = None
        self._due = 0.0

    def wait_for(self, event: SourceEvent) -> None:
        if not isinstance(event, PenEvent):
            self._last_ms = None
        elif self._last_ms is None:
            self._last_ms, self._due = event.t_ms, self._now()
        else:
            self._due += min(max(event.t_ms - self._last_ms, 0), MAX_PAUSE_MS) / 1000
            self._last_ms = event.t_ms
            self._sleep(max(self._due - self._now(), 0))


def _play_recording(
    path: Path, pen_id: str, options: PenOptions, raw_bytes: int | None, moves_wanted: Callable[[], bool]
) -> Iterator[SourceEvent]:
    with open_recording(path, raw_bytes) as recording:
        assembler = StrokeAssembler(recording.description, options, moves_wanted)
        name = recording.description.name or path.name
        yield PenAttached(PenInfo(pen_id, name, str(path), assembler.surface.size_mm))
        try:
            yield from assembler.feed(recording.events)
        except (InkError, OSError):
            yield from assembler.finish("detached")
            yield PenDetached()
            raise
        yield from assembler.finish()
        yield PenDetached()


def _play_ink_file(path: Path, pen_id: str, moves_wanted: Callable[[], bool]) -> Iterator[SourceEvent]:
    yield PenAttached(PenInfo(pen_id, path.name, str(path), None))
    try:
        for drawing in read_ink(path, labels=False):
            yield from _play_drawing(drawing, moves_wanted)
            yield DrawingEnded()
    except InkError:
        yield PenDetached()
        raise
    yield PenDetached()


def _play_drawing(drawing: Drawing, moves_wanted: Callable[[], bool]) -> Iterator[PenEvent]:
    """Strokes pass unchanged, since an ink file's units need not be millimetres."""
    end_ms = 0.0
    for stroke in drawing.strokes:
        t_ms = stroke.t_ms
        if t_ms is None:
            t_ms = end_ms + UNTIMED_GAP_MS + np.linspace(0, UNTIMED_STROKE_MS, len(stroke.xy))
        end_ms = float(t_ms[-1])
        yield PenDown(float(t_ms[0]), *stroke.xy[0].tolist())
        if moves_wanted():
            yield from map(PenMoved, t_ms[1:].tolist(), *stroke.xy[1:].T.tolist())
        yield PenUp(end_ms, stroke)
