"""Input devices made through uinput, which the kernel and udev treat like real ones."""

import subprocess
import time
from pathlib import Path

from evdev import AbsInfo, UInput
from evdev import ecodes as e

from sketchd.service.demo_recording import SHAPES, trace

UNITS_PER_MM = (100, 160)  # not square, as on many real tablets
SIZE_MM = (260, 100)
FRAME_S = 0.02  # an emulated machine is some thirty times slower than its host

POSITION = [
    (axis, AbsInfo(0, 0, size * units, 0, 0, units))
    for axis, size, units in zip((e.ABS_X, e.ABS_Y), SIZE_MM, UNITS_PER_MM, strict=True)
]
PEN_KEYS = [e.BTN_TOOL_PEN, e.BTN_TOOL_RUBBER, e.BTN_TOUCH, e.BTN_STYLUS, e.BTN_STYLUS2]
TYPING_KEYS = list(range(e.KEY_ESC, e.KEY_SPACE + 1))


def nodes_named(name):
    subprocess.run(["udevadm", "settle"], check=True)
    return [
        Path("/dev/input", entry.name)
        for entry in Path("/sys/class/input").glob("event*")
        if (entry / "device/name").read_text().strip() == name
    ]


class Device:
    def __init__(self, name, keys, axes=POSITION):
        self.name = name
        self._uinput = UInput({e.EV_KEY: keys} | ({e.EV_ABS: axes} if axes else {}), name=name)
        [self.path] = nodes_named(name)

    def unplug(self):
        if self._uinput.fd >= 0:
            self._uinput.close()

    def send(self, keys=(), at_mm=None, wait_s=FRAME_S):
        """One frame."""
        for key, value in dict(keys).items():
            self._uinput.write(e.EV_KEY, key, value)
        for axis, mm, units in zip(
            (e.ABS_X, e.ABS_Y), () if at_mm is None else at_mm, UNITS_PER_MM, strict=False
        ):
            self._uinput.write(e.EV_ABS, axis, round(mm * units))
        self._uinput.syn()
        time.sleep(wait_s)

    def land(self, at_mm, tool=e.BTN_TOOL_PEN):
        self.send({tool: 1, e.BTN_TOUCH: 1}, at_mm)

    def move(self, points_mm, wait_s=FRAME_S):
        for point in points_mm:
            self.send(at_mm=point, wait_s=wait_s)

    def lift(self):
        self.send({e.BTN_TOUCH: 0, e.BTN_TOOL_PEN: 0, e.BTN_TOOL_RUBBER: 0})

    def stroke(self, points_mm, tool=e.BTN_TOOL_PEN):
        self.land(points_mm[0], tool)
        self.move(points_mm[1:])
        self.lift()

    def draw(self, shape):
        for corners in SHAPES[shape]:
            self.stroke(trace(corners)[::2])

    def click(self, button):
        self.send({e.BTN_TOOL_PEN: 1, button: 1})
        self.send({e.BTN_TOOL_PEN: 0, button: 0})
