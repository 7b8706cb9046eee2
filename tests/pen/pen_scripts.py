"""Made-up pens, and the events that they send."""

import struct

from sketchd.pen import codes
from sketchd.pen.assembler import StrokeAssembler
from sketchd.pen.codes import EV_ABS, EV_KEY, EV_SYN
from sketchd.pen.description import Axis, Description
from sketchd.pen.events import PenUp
from sketchd.pen.recordings import evemu
from sketchd.pen.settings import PenOptions

CODES = {
    "x": (EV_ABS, codes.ABS_X),
    "y": (EV_ABS, codes.ABS_Y),
    "pressure": (EV_ABS, codes.ABS_PRESSURE),
    "slot": (EV_ABS, codes.ABS_MT_SLOT),
    "tracking": (EV_ABS, codes.ABS_MT_TRACKING_ID),
    "mt_x": (EV_ABS, codes.ABS_MT_POSITION_X),
    "mt_y": (EV_ABS, codes.ABS_MT_POSITION_Y),
    "major": (EV_ABS, codes.ABS_MT_TOUCH_MAJOR),
    "reserved": (EV_ABS, codes.ABS_RESERVED),
    "touch": (EV_KEY, codes.BTN_TOUCH),
    "pen": (EV_KEY, codes.BTN_TOOL_PEN),
    "rubber": (EV_KEY, codes.BTN_TOOL_RUBBER),
    "finger": (EV_KEY, codes.BTN_TOOL_FINGER),
    "mouse": (EV_KEY, codes.BTN_TOOL_MOUSE),
    "stylus": (EV_KEY, codes.BTN_STYLUS),
    "stylus2": (EV_KEY, codes.BTN_STYLUS2),
    "button0": (EV_KEY, codes.BTN_0),
    "key_a": (EV_KEY, 30),
    "dropped": (EV_SYN, codes.SYN_DROPPED),
}
FRAME_MS = 10
DROP = {"dropped": 0}


def device(keys="touch pen rubber stylus stylus2", name="Test Pen", **axes):
    """By default 200 x 100 mm, at 10 units per millimetre. An axis given as None is left out."""
    axes = {
        "x": Axis(0, 2000, resolution=10),
        "y": Axis(0, 1000, resolution=10),
        "pressure": Axis(0, 1000),
    } | axes
    return Description(
        name=name,
        ids=(3, 0xABCD, 2, 1),
        keys={CODES[key][1] for key in keys.split()},
        axes={CODES[label][1]: axis for label, axis in axes.items() if axis},
    )


def frames(*changes):
    """Each dict of changes is one frame."""
    events = []
    for index, change in enumerate(changes):
        seconds = index * FRAME_MS / 1000
        events += [(seconds, *CODES[name], value) for name, value in change.items()]
        events.append((seconds, EV_SYN, codes.SYN_REPORT, 0))
    return events


def line(*points):
    """The frames of one stroke through `points`."""
    first, *rest = [{"x": x, "y": y} for x, y in points]
    return [{"touch": 1} | first, *rest, {"touch": 0}]


def assemble(*changes, description=None, moves=False, **options):
    assembler = StrokeAssembler(description or device(), PenOptions(**options), lambda: moves)
    return [*assembler.feed(frames(*changes)), *assembler.finish()]


def names(events):
    return [getattr(event, "code", type(event).__name__) for event in events]


def ink(events):
    return [event.stroke.xy.tolist() for event in events if isinstance(event, PenUp)]


def as_evemu(events, description=None):
    return evemu.format_header(description or device()) + "".join(map(evemu.format_event, events))


def as_raw(events, layout):
    return b"".join(struct.pack(layout, *divmod(round(t * 1e6), 10**6), *rest) for t, *rest in events)
