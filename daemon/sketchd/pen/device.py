"""An open event node, as a stream of events that needs no ioctl to be understood.

Where the kernel's stream leaves the state unknown, at the start and after SYN_DROPPED, a frame that
holds the whole state is put in. So the assembler treats a live pen and its recording alike.
"""

import errno
import fcntl
import os
import struct
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sketchd.errors import SketchdError
from sketchd.pen import codes
from sketchd.pen.codes import EV_ABS, EV_KEY, EV_SYN, SYN_DROPPED, SYN_REPORT, InputEvent
from sketchd.pen.description import Axis, Description
from sketchd.pen.survey import InputNode

if TYPE_CHECKING:
    from evdev.eventio import EventIO

_EVIOCSCLOCKID = 0x400445A0  # _IOW('E', 0xa0, int), which python-evdev does not wrap
_STATE_AXES = (codes.ABS_X, codes.ABS_Y, codes.ABS_PRESSURE, codes.ABS_MT_SLOT)


class DeviceError(SketchdError):
    """An input device cannot be used."""


class LiveDevice:
    def __init__(self, node: InputNode) -> None:
        import evdev  # only once there is a pen, since it brings asyncio and TLS, which take over 2 MB

        if not node.can_draw:
            raise DeviceError(f"{node.path} ({node.name}) is not a pen: {node.why_not}")
        try:
            self._device = evdev.InputDevice(str(node.path), readonly=True)
            # The default is the wall clock, which steps when a machine with no clock chip finds the network.
            fcntl.ioctl(self._device.fd, _EVIOCSCLOCKID, struct.pack("i", time.CLOCK_MONOTONIC))
            self.description = self._describe()
            self._opening_state = list(self._present_state(key_down=1))
        except PermissionError:
            raise DeviceError(f"no permission to read {node.path}: `sketchd doctor` gives the fix") from None
        except (OSError, UnicodeDecodeError) as error:  # python-evdev takes a device's name to be UTF-8
            raise DeviceError(f"cannot open {node.path}: {error}") from None

    def fileno(self) -> int:
        return self._device.fd

    def grab(self) -> None:
        """Keep the events from every other reader, until `close`."""
        self._device.grab()

    def read(self) -> Iterator[InputEvent]:
        """All that is queued, without waiting. The first call gives the state. OSError means unplugged."""
        state, self._opening_state = self._opening_state, []
        yield from state
        for event in queued_events(self._device):
            yield event
            if event[2] == SYN_DROPPED and event[1] == EV_SYN:
                yield event[0], EV_SYN, SYN_REPORT, 0
                yield from self._present_state(key_down=codes.KEY_HELD)
                return  # the rest of this batch is older than that state

    def close(self) -> None:
        self._device.close()

    def _present_state(self, key_down: int) -> Iterator[InputEvent]:
        for _ in queued_events(self._device):  # older than what the ioctls will say
            pass
        now = time.monotonic()
        try:
            down = self._device.active_keys()
        except SystemError:  # python-evdev 2.0 sets no exception when this ioctl fails
            raise OSError(errno.ENODEV, os.strerror(errno.ENODEV)) from None
        values = {
            code: self._device.absinfo(code).value for code in _STATE_AXES if code in self.description.axes
        }
        if values.get(codes.ABS_X) == values.get(codes.ABS_Y) == 0:  # out of range, or never reported
            del values[codes.ABS_X], values[codes.ABS_Y]
        for code, value in values.items():
            yield now, EV_ABS, code, value
        for code in sorted(self.description.keys.intersection(codes.DIGITIZER_KEYS)):
            yield now, EV_KEY, code, key_down if code in down else 0
        yield now, EV_SYN, SYN_REPORT, 0

    def _describe(self) -> Description:
        capabilities = self._device.capabilities(absinfo=False)
        axes = {code: self._device.absinfo(code) for code in capabilities.get(EV_ABS, ())}
        return Description(
            name=self._device.name,
            ids=tuple(number & 0xFFFF for number in self._device.info),  # python-evdev makes them signed
            properties=set(self._device.input_props()),
            keys=set(capabilities.get(EV_KEY, ())),
            axes={
                code: Axis(axis.min, axis.max, axis.fuzz, axis.flat, axis.resolution, axis.value)
                for code, axis in axes.items()
            },
        )


def queued_events(device: "EventIO") -> Iterator[InputEvent]:
    """Only a pen's events: its node may be a keyboard too, and typing must never be recorded."""
    try:
        while True:
            for event in device.read():
                kind = event.type
                if kind in (EV_ABS, EV_SYN) or (kind == EV_KEY and event.code in codes.DIGITIZER_KEYS):
                    yield event.timestamp(), kind, event.code, event.value
    except BlockingIOError:
        return


def find_nodes(name: Path, nodes: Sequence[InputNode]) -> list[InputNode]:
    """What the user means by an id, which twins share, or by a path or link."""
    target = Path(os.path.realpath(name))
    with_id = [node for node in nodes if node.can_draw and node.id == str(name)]
    if found := with_id or [node for node in nodes if node.path == target]:
        return found
    raise DeviceError(f"{name} is not plugged in, or is no input device: see `sketchd devices`")
