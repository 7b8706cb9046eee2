"""How many times faster than real time a 540 Hz pen is read and assembled, from each kind of source.

Every frame is in contact and changes position, pressure and tilt, which is more than real pens send.
Times are processor times, and the best of a few runs.
"""

import math
import os
import struct
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

from evdev.eventio import EventIO

from sketchd.pen import codes
from sketchd.pen.assembler import StrokeAssembler
from sketchd.pen.codes import EV_ABS, EV_KEY, EV_SYN, InputEvent
from sketchd.pen.description import Axis, Description
from sketchd.pen.device import queued_events
from sketchd.pen.events import PenUp
from sketchd.pen.files import read_drawings
from sketchd.pen.recordings import evemu
from sketchd.pen.settings import PenOptions

RATE_HZ = 540
SECONDS = 30  # with one stroke in each
RUNS = 5
ABS_TILT_X = 0x1A

AXIS = Axis(0, 20_000, resolution=100)
PEN = Description(keys={codes.BTN_TOUCH, codes.BTN_TOOL_PEN}, axes={codes.ABS_X: AXIS, codes.ABS_Y: AXIS})


def circles() -> Iterator[InputEvent]:
    for frame in range(RATE_HZ * SECONDS):
        seconds, step = frame / RATE_HZ, frame % RATE_HZ
        if step in (0, RATE_HZ - 1):
            yield seconds, EV_KEY, codes.BTN_TOUCH, int(step == 0)
        yield seconds, EV_ABS, codes.ABS_X, round(9000 + 3000 * math.cos(math.tau * seconds))
        yield seconds, EV_ABS, codes.ABS_Y, round(9000 + 3000 * math.sin(math.tau * seconds))
        yield seconds, EV_ABS, codes.ABS_PRESSURE, 2000 + step
        yield seconds, EV_ABS, ABS_TILT_X, step
        yield seconds, EV_SYN, codes.SYN_REPORT, 0


def timeval(seconds: float) -> tuple[int, int]:
    return divmod(round(seconds * 1e6), 1_000_000)


def as_raw(event: InputEvent, layout: str) -> bytes:
    return struct.pack(layout, *timeval(event[0]), *event[1:])


def as_evtest(event: InputEvent) -> str:
    seconds, kind, code, value = event
    what = f"type {kind} (EV_ABS), code {code} (ABS_X), value {value}" if kind else "----- SYN_REPORT -----"
    return f"Event: time {seconds:.6f}, {what}\n"


def as_libinput(event: InputEvent) -> str:
    row = "    - [{:3}, {:6}, {:3}, {:3}, {:7}] # EV_ABS / ABS_X\n".format(*timeval(event[0]), *event[1:])
    return row if event[1] else f"{row}  - evdev:\n"


def read_file(path: Path, raw_bytes: int | None) -> int:
    (drawing,) = read_drawings(path, options=PenOptions(units_per_mm=(100, 100)), raw_bytes=raw_bytes)
    return len(drawing.strokes)


class Pipe(EventIO):
    """In a device's place, under python-evdev's own reader."""

    def __init__(self) -> None:
        self.fd, self.write_fd = os.pipe2(os.O_NONBLOCK)


def read_live(pipe: Pipe, frames: list[bytes], *, moves: bool) -> int:
    """One frame at a time, as from a device. The time of writing to the pipe is counted too."""
    assembler = StrokeAssembler(PEN, PenOptions(), lambda: moves)
    strokes = 0
    for frame in frames:
        os.write(pipe.write_fd, frame)
        for event in assembler.feed(queued_events(pipe)):
            strokes += isinstance(event, PenUp)
    return strokes


def report(name: str, count_strokes: Callable[[], int]) -> None:
    best = math.inf
    for _ in range(RUNS):
        start = time.process_time()
        assert count_strokes() == SECONDS
        best = min(best, time.process_time() - start)
    print(f"{name:<24}{SECONDS / best:6.0f} x real time")


def main() -> None:
    events = list(circles())
    by_frame = groupby(events, key=lambda event: event[0])
    frames = [b"".join(as_raw(event, "llHHi") for event in frame) for _, frame in by_frame]
    report("live", partial(read_live, Pipe(), frames, moves=False))
    report("live, with moves", partial(read_live, Pipe(), frames, moves=True))
    libinput_header = "version: 1\ndevices:\n- events:\n  - evdev:\n"
    files = {
        "raw": b"".join(as_raw(event, "<IIHHi") for event in events),
        "evemu": (evemu.format_header(PEN) + "".join(map(evemu.format_event, events))).encode(),
        "evtest": "".join(map(as_evtest, events)).encode(),
        "libinput": (libinput_header + "".join(map(as_libinput, events))).encode(),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            (path := Path(folder, name)).write_bytes(content)
            report(name, partial(read_file, path, 16 if name == "raw" else None))


if __name__ == "__main__":
    main()
