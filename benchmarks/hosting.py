"""A daemon for a benchmark to measure, and a pen to draw on it."""

import os
import re
import socket
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from common import SKETCHD
from sketchd.ink.drawing import Stroke
from sketchd.pen import codes
from sketchd.places import Places

RAW_EVENT = np.dtype([("s", "<u4"), ("us", "<u4"), ("type", "<u2"), ("code", "<u2"), ("value", "<i4")])


class Host:
    """Private sockets, config and examples, and a stand-in for systemd."""

    def __init__(self, stack: ExitStack) -> None:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        self.places = Places.under(folder, folder, folder)
        self.systemd = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        self.systemd.bind(str(folder / "notify"))
        self.systemd.settimeout(60)
        self.environment = os.environ | {"NOTIFY_SOCKET": str(folder / "notify")}
        self.environment |= {
            f"XDG_{kind}": str(folder) for kind in ("RUNTIME_DIR", "CONFIG_HOME", "DATA_HOME")
        }

    @contextmanager
    def running(self, *arguments: str, **variables: str) -> Iterator[subprocess.Popen]:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen((*SKETCHD, *arguments), env=self.environment | variables, **pipes) as process:
            try:
                yield process
            finally:
                process.terminate()

    @contextmanager
    def daemon(self, *options: str, **variables: str) -> Iterator[subprocess.Popen]:
        with self.running("run", *options, **variables) as process:
            while self.systemd.recv(64) != b"READY=1":
                pass
            yield process


def memory_mb(daemon: subprocess.Popen, key: str) -> float:
    """`key` names a line of /proc/PID/status."""
    [kib] = re.findall(rf"{key}:\s*(\d+)", Path(f"/proc/{daemon.pid}/status").read_text())
    return int(kib) * 1024 / 10**6


def as_raw_events(stroke: Stroke, second: int) -> bytes:
    touch, report = (second, 0, codes.EV_KEY, codes.BTN_TOUCH), (second, 0, codes.EV_SYN, codes.SYN_REPORT, 0)
    events = [(*touch, 1)]
    for x, y in (10 * stroke.xy).astype(int).tolist():
        events += (second, 0, codes.EV_ABS, codes.ABS_X, x), (second, 0, codes.EV_ABS, codes.ABS_Y, y), report
    return np.array([*events, (*touch, 0), report], RAW_EVENT).tobytes()
