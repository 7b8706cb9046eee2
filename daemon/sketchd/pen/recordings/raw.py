"""The bytes of an event node itself, as `cat /dev/input/eventN` gives them on a little-endian machine."""

import struct
from collections.abc import Iterator
from io import BufferedIOBase

from sketchd.errors import InkError
from sketchd.pen.codes import InputEvent
from sketchd.pen.description import Description
from sketchd.pen.recordings.recording import CutShortError, Recording

# struct input_event on 32-bit and on 64-bit systems: seconds, microseconds, type, code, value.
LAYOUTS = {16: struct.Struct("<IIHHi"), 24: struct.Struct("<QQHHi")}
_EV_MAX = 0x1F


def read(file: BufferedIOBase, event_bytes: int) -> Recording:
    """`event_bytes` is that of the machine that the bytes come from, which need not be this one."""
    if event_bytes not in LAYOUTS:
        raise InkError(f"raw events have 16 or 24 bytes, not {event_bytes}")
    return Recording(Description(), _events(file, LAYOUTS[event_bytes]))


def _events(file: BufferedIOBase, layout: struct.Struct) -> Iterator[InputEvent]:
    count = 0
    pending = b""
    while chunk := file.read1():  # whatever has arrived, since a pipe may carry a live pen
        pending += chunk
        whole = len(pending) - len(pending) % layout.size
        for seconds, microseconds, kind, code, value in layout.iter_unpack(pending[:whole]):
            count += 1
            if seconds >> 32 or microseconds >= 1_000_000 or kind > _EV_MAX:
                raise InkError(
                    f"event {count} is no input event of {layout.size} bytes "
                    "(a 32-bit system writes 16, and a 64-bit system 24)"
                )
            yield seconds + microseconds / 1e6, kind, code, value
        pending = pending[whole:]
    if pending:
        raise CutShortError(f"cut short in event {count + 1}")
