"""The reader thread: it keeps the chosen devices open, and turns their events into strokes.

It sleeps until a device, udev or the main loop has something to say. Whatever udev says, the answer
is to look at all nodes again, so a missed or doubled notice does no harm.
"""

import logging
import os
import re
import selectors
import time
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

import pyudev

from sketchd.pen.assembler import StrokeAssembler
from sketchd.pen.device import DeviceError, LiveDevice, find_nodes
from sketchd.pen.events import CancelReason, PenAttached, PenDetached, PenInfo, PenProblem, SourceEvent
from sketchd.pen.settings import PenOptions, PenSettings
from sketchd.pen.survey import InputNode, survey

log = logging.getLogger(__name__)

_SUBJECT = re.compile(rb"\0DEVPATH=[^\0]*/([^/\0]+)\0")  # in a notice, such as input7 or event3


@dataclass(frozen=True, slots=True)
class _Pen:
    id: str
    path: Path
    options: PenOptions
    device: LiveDevice
    assembler: StrokeAssembler


class DeviceWatcher:
    """`run` belongs to the reader thread, and the other public methods to the thread that started it."""

    def __init__(
        self,
        named: Sequence[Path] | None,
        settings: PenSettings,
        emit: Callable[[str, SourceEvent], None],
        moves_wanted: Callable[[], bool],
    ) -> None:
        """With no `named` devices, it reads every pen."""
        self._named = named
        self._settings = settings
        self._emit = emit
        self._moves_wanted = moves_wanted
        self._pens: dict[Path, _Pen] = {}
        self._ids: dict[tuple[str, str], str] = {}  # by the node's own id and its port
        self._failures: list[tuple[str, str]] = []  # each culprit and message that has been told
        self._stopping = False
        self._selector = selectors.DefaultSelector()
        self._wake_fd = os.eventfd(0, os.EFD_NONBLOCK | os.EFD_CLOEXEC)
        self._selector.register(self._wake_fd, selectors.EVENT_READ)
        try:
            self._selector.register(_monitor_udev(), selectors.EVENT_READ)
        except (ImportError, OSError) as error:  # pyudev raises ImportError where there is no libudev
            log.warning(
                "pens plugged in later will be found only on reload, as udev cannot be watched: %s", error
            )

    def run(self) -> None:
        self._rescan()
        while not self._stopping:
            ready = [key for key, _ in self._selector.select()]
            # Pens first: one that was unplugged must give up its path before another can take it.
            for key in ready:
                if key.data:
                    self._read(key.data)
            if notices := [_read_notices(key.fd) for key in ready if not key.data]:
                self._rescan(_subjects(notices))

    def configure(self, settings: PenSettings) -> None:
        self._settings = settings
        os.eventfd_write(self._wake_fd, 1)

    def stop(self) -> None:
        self._stopping = True
        os.eventfd_write(self._wake_fd, 1)

    def close(self) -> None:
        """Call this once `run` has returned."""
        for pen in self._pens.values():
            pen.device.close()
        self._selector.close()
        os.close(self._wake_fd)

    def _rescan(self, announced: Container[str] | None = None) -> None:
        """A new failure is told only if udev has `announced` that node, or if that is None.

        A node is in sysfs before udev's rules have granted it, and its parent's notice comes in between.
        """
        for pen in list(self._pens.values()):
            if pen.options != self._settings.for_pen(pen.id):
                self._detach(pen, "reconfigured")
        nodes = survey()
        failures = []
        wanted = [node for node in nodes if node.is_pen] if self._named is None else []
        for name in self._named or ():
            try:
                wanted += find_nodes(name, nodes)
            except DeviceError as error:
                failures.append((str(name), str(error)))
        for node in wanted:
            try:
                if node.path not in self._pens:
                    self._attach(node)
            except DeviceError as error:
                failure = node.id, str(error)
                if announced is None or node.path.name in announced or failure in self._failures:
                    failures.append(failure)
        for culprit, message in failures:
            if (culprit, message) not in self._failures:
                self._emit(culprit, PenProblem(_now_ms(), "cannot_open", message))
        self._failures = failures

    def _attach(self, node: InputNode) -> None:
        device = LiveDevice(node)
        pen_id = self._assign_id(node)
        options = self._settings.for_pen(pen_id)
        assembler = StrokeAssembler(device.description, options, self._moves_wanted, live=True)
        pen = self._pens[node.path] = _Pen(pen_id, node.path, options, device, assembler)
        self._selector.register(device, selectors.EVENT_READ, pen)
        info = PenInfo(pen_id, node.name, str(node.path), assembler.surface.size_mm)
        self._emit(pen_id, PenAttached(info))
        if options.grab:
            try:
                device.grab()
            except OSError as error:
                message = f"cannot grab {node.path} ({error.strerror}): another program may hold its events"
                self._emit(pen_id, PenProblem(_now_ms(), "cannot_grab", message))
        self._read(pen)

    def _assign_id(self, node: InputNode) -> str:
        """Twins with no serial number are numbered as they come. A port keeps its number."""
        in_use = {pen.id for pen in self._pens.values()}
        as_before = self._ids.get((node.id, node.port), node.id)
        choices = chain([as_before, node.id], (f"{node.id}-{number}" for number in count(2)))
        pen_id = self._ids[node.id, node.port] = next(choice for choice in choices if choice not in in_use)
        return pen_id

    def _read(self, pen: _Pen) -> None:
        try:
            self._emit_all(pen, pen.assembler.feed(pen.device.read()))
        except OSError:  # ENODEV, which comes before udev's notice
            self._detach(pen, "detached")

    def _detach(self, pen: _Pen, reason: CancelReason) -> None:
        self._selector.unregister(pen.device)
        pen.device.close()
        del self._pens[pen.path]
        self._emit_all(pen, [*pen.assembler.finish(reason), PenDetached()])

    def _emit_all(self, pen: _Pen, events: Iterable[SourceEvent]) -> None:
        for event in events:
            self._emit(pen.id, event)


def _monitor_udev() -> pyudev.Monitor:
    """Its notices come after udev's rules have set a node's permissions and links."""
    monitor = pyudev.Monitor.from_netlink(pyudev.Context())
    monitor.filter_by("input")
    monitor.start()
    return monitor


def _read_notices(fd: int) -> bytes:
    """Nothing after an overflow. Reading clears one, which `Monitor.poll` would raise for ever."""
    notices = b""
    try:
        while notice := os.read(fd, 8192):
            notices += notice
    except BlockingIOError:
        pass
    except OSError:
        return b""
    return notices


def _subjects(notices: Iterable[bytes]) -> set[str] | None:
    """The nodes that they name. None after a reload or an overflow, which may concern any."""
    found = [_SUBJECT.findall(each) for each in notices]
    return set(map(os.fsdecode, chain.from_iterable(found))) if all(found) else None


def _now_ms() -> float:
    return time.monotonic() * 1000
