"""A virtual keyboard, through uinput.

No key is ever left down: a chord's presses and releases reach the kernel in one write, which no signal
divides.
"""

import logging
import os
import struct
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from evdev import UInput, UInputError, ecodes

from sketchd.act.chords import Chord
from sketchd.act.clock import now_s
from sketchd.act.errors import ActError

log = logging.getLogger(__name__)

NAME = "sketchd act"
CHORD_GAP_S = 0.02  # for the desktop to read one chord before the next fills its queue

_EVENT = struct.Struct("llHHi")  # struct input_event; the kernel fills in the time


@contextmanager
def virtual_keyboard(chords: Iterable[Chord]) -> Iterator[int]:
    """The descriptor of a new keyboard that has only the keys of these chords."""
    codes = sorted({code for chord in chords for code in chord.codes})
    try:
        device = UInput({ecodes.EV_KEY: codes}, name=NAME)
    except (UInputError, OSError) as error:
        raise ActError(f"cannot press keys: {error}. docs/gestures.md says how to get access") from None
    with device:
        yield device.fd


def press(keyboard: int, chords: Iterable[Chord], deadline_s: float) -> None:
    for chord in chords:
        if now_s() > deadline_s:
            log.warning("did not press %r or the keys after it: it is too late", chord.name)
            return
        changes = [(code, 1) for code in chord.codes] + [(code, 0) for code in reversed(chord.codes)]
        os.write(keyboard, b"".join(_frame(code, is_down) for code, is_down in changes))
        time.sleep(CHORD_GAP_S)


def _frame(code: int, is_down: int) -> bytes:
    key = _EVENT.pack(0, 0, ecodes.EV_KEY, code, is_down)
    return key + _EVENT.pack(0, 0, ecodes.EV_SYN, ecodes.SYN_REPORT, 0)
