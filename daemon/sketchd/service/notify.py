"""systemd's notification protocol, as in sd_notify(3) and sd_watchdog_enabled(3). Idle without systemd."""

import logging
import math
import os
import socket

log = logging.getLogger(__name__)


def notify(state: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            try:
                channel.sendto(state.encode(), "\0" + address[1:] if address.startswith("@") else address)
            except OSError as error:
                log.warning("cannot notify systemd: %s", error.strerror)


class Watchdog:
    """Fed by the main loop, so that systemd restarts a daemon that is alive but stuck."""

    def __init__(self) -> None:
        is_ours = os.environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
        timeout_us = int(os.environ.get("WATCHDOG_USEC", 0)) if is_ours else 0
        self._interval_ms = timeout_us / 1000 / 2
        self.deadline_ms = 0.0 if timeout_us else math.inf

    def feed_if_due(self, now_ms: float) -> None:
        if now_ms >= self.deadline_ms:
            notify("WATCHDOG=1")
            self.deadline_ms = now_ms + self._interval_ms
