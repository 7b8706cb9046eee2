"""Stand-ins for sysfs, udev and event nodes. Events pass through pipes and python-evdev's own reader."""

import errno
import os
import select
import shutil
import struct
import time

import pytest
from evdev import AbsInfo, DeviceInfo
from evdev.eventio import EventIO

from pen.pen_scripts import as_raw, device, frames
from sketchd.pen.codes import EV_ABS, EV_KEY


class FakeNode:
    def __init__(self, path, description):
        self.path = path
        self.description = description
        self.values = {}
        self.files = []
        self.open_error = self.grab_error = None
        self.plugged_in = True

    def send(self, *changes):
        events = frames(*changes)
        self.values |= {(kind, code): value for _, kind, code, value in events}
        for file in self.files:
            file.queue(as_raw(events, "llHHi"))


class FakeFile(EventIO):
    """What is used of evdev.InputDevice, with its quirks."""

    def __init__(self, node):
        self.node = node
        self.name = node.description.name
        self.info = DeviceInfo(*struct.unpack("4h", struct.pack("4H", *node.description.ids)))
        self.fd, self._write_fd = os.pipe2(os.O_NONBLOCK)
        self.grabbed = False

    def queue(self, data):
        os.write(self._write_fd, data)

    def read(self):
        if not self.node.plugged_in:
            raise OSError(errno.ENODEV, "No such device")
        yield from super().read()

    def capabilities(self, absinfo):
        return {EV_KEY: list(self.node.description.keys), EV_ABS: list(self.node.description.axes)}

    def absinfo(self, code):
        axis = self.node.description.axes[code]
        value = self.node.values.get((EV_ABS, code), 0)
        return AbsInfo(value, axis.minimum, axis.maximum, axis.fuzz, axis.flat, axis.resolution)

    def active_keys(self):
        return [code for (kind, code), value in self.node.values.items() if kind == EV_KEY and value]

    def input_props(self):
        return [1]

    def grab(self):
        if self.node.grab_error:
            raise self.node.grab_error
        self.grabbed = True

    def close(self):
        self.node.files.remove(self)
        os.close(self.fd)
        os.close(self._write_fd)


class FakeKernel:
    def __init__(self, root):
        self.sysfs, self.dev = root / "sys", root / "dev"
        self.dev.mkdir()
        self.nodes = {}
        self.opened = []
        self.ioctls = []
        self.udev_fd, self.notify_fd = os.pipe2(os.O_NONBLOCK)

    def plug(self, number, description=None, port="usb-1", open_error=None, announce=True):
        description = description or device()
        node = FakeNode(self.dev / f"event{number}", description)
        node.open_error = open_error
        self.nodes[str(node.path)] = node
        node.path.touch()
        attributes = {
            "name": description.name,
            "phys": port,
            "uniq": "",
            "id/vendor": f"{description.ids[1]:04x}",
            "id/product": f"{description.ids[2]:04x}",
            "capabilities/key": _bitmap(description.keys),
            "capabilities/abs": _bitmap(description.axes),
        }
        for name, text in attributes.items():
            path = self.sysfs / node.path.name / "device" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + "\n")
        self.notify(node.path.name if announce else None)
        return node

    def unplug(self, node):
        shutil.rmtree(self.sysfs / node.path.name)
        node.plugged_in = False
        node.send({})  # wakes its readers

    def notify(self, name=None):
        """In libudev's format, of the node with that name or else of its parent."""
        path = "/".join(filter(None, ["/devices/virtual/input/input9", name]))
        os.write(self.notify_fd, f"libudev\0ACTION=add\0DEVPATH={path}\0SUBSYSTEM=input\0".encode())

    def open(self, path, readonly=False):
        self.opened.append((path, readonly))
        node = self.nodes[path]
        if node.open_error:
            raise node.open_error
        node.files.append(file := FakeFile(node))
        return file


def take_until(source, kind, count=1):
    """(pen id, event) pairs, through the `count`th event of that kind."""
    pairs = []
    while sum(isinstance(event, kind) for _, event in pairs) < count:
        if not select.select([source], [], [], 10)[0]:
            pytest.fail(f"no {kind} came after {pairs}")
        pairs += source.take(1)
    return pairs


def wait_until(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def _bitmap(bits):
    word_bits = 8 * struct.calcsize("L")
    mask = sum(1 << bit for bit in bits)
    shifts = range(0, max(mask.bit_length(), 1), word_bits)
    return " ".join(f"{mask >> shift & (1 << word_bits) - 1:x}" for shift in reversed(shifts))
