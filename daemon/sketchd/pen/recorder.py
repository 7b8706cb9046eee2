"""Save a live device's events in evemu's format."""

import os
import select
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sketchd.errors import InkError
from sketchd.pen.device import DeviceError, LiveDevice, find_nodes
from sketchd.pen.recordings import evemu
from sketchd.pen.survey import InputNode, survey

_OWNER_ONLY = 0o600


def choose_node(name: Path | None) -> InputNode:
    """The named device, or else the only pen."""
    match find_nodes(name, survey()) if name else [node for node in survey() if node.is_pen]:
        case []:
            raise DeviceError("no pen is plugged in: see `sketchd devices`")
        case [pen]:
            return pen
        case pens:
            raise DeviceError(f"choose a pen with --device: {', '.join(str(pen.path) for pen in pens)}")


@contextmanager
def private_output(path: Path | None) -> Iterator[TextIO]:
    """A new file, or standard output. Either way, a file that gets ink is its owner's alone."""
    try:
        fd = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, _OWNER_ONLY) if path else sys.stdout.fileno()
        with open(fd, "w", encoding="utf-8", closefd=path is not None) as file:
            if stat.S_ISREG(os.fstat(fd).st_mode):
                os.fchmod(fd, _OWNER_ONLY)
            yield file
    except OSError as error:
        raise InkError(f"{path or 'standard output'}: {error.strerror}") from None


def record(device: LiveDevice, file: TextIO) -> None:
    """Write until the device is unplugged. Each batch is flushed, so being killed loses nothing."""
    file.write(evemu.format_header(device.description))
    start = None
    plugged_in = True
    while plugged_in:
        lines = []
        try:
            for seconds, kind, code, value in device.read():
                start = seconds if start is None else start
                lines.append(evemu.format_event((max(seconds - start, 0), kind, code, value)))
        except OSError:
            plugged_in = False
        file.writelines(lines)
        file.flush()
        if plugged_in:
            select.select([device], [], [])
