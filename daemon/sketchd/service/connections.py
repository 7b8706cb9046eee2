"""The connections to one of the daemon's sockets.

ZeroMQ cannot say which peer has stopped reading, nor drop what it has queued for one. But it reports each
connection's descriptor, the kernel knows which of those are full, and a connection's queue ends with it.
"""

import os
import select
import socket
import struct
import time
from contextlib import suppress

import zmq

_EVENT = struct.Struct("=Hi")  # its kind and its descriptor, as in zmq_socket_monitor(3)


class Connections:
    def __init__(self, watched: zmq.Socket[bytes]) -> None:
        """Make it before `watched` is bound, and call `follow` whenever `monitor` is readable."""
        self.monitor = watched.context.socket(zmq.PAIR)
        self.monitor.rcvhwm = 0  # a full queue of events would block ZeroMQ's thread
        endpoint = f"inproc://connections-{id(self)}"
        watched.monitor(endpoint, zmq.EVENT_ACCEPTED | zmq.EVENT_DISCONNECTED)
        self.monitor.connect(endpoint)
        self._open: set[int] = set()
        self._stalled_since: dict[int, float] = {}

    def __len__(self) -> int:
        return len(self._open)

    @property
    def stalled(self) -> int:
        """How many could take no more when `find_stalled` last looked."""
        return len(self._stalled_since)

    def follow(self) -> None:
        while self.monitor.poll(0):
            kind, descriptor = _EVENT.unpack(self.monitor.recv_multipart()[0])
            if kind == zmq.EVENT_ACCEPTED:
                self._open.add(descriptor)
            else:
                self._open.discard(descriptor)
                self._stalled_since.pop(descriptor, None)

    def find_stalled(self) -> None:
        self.follow()
        poll, now = select.poll(), time.monotonic()
        for descriptor in self._open:
            poll.register(descriptor, select.POLLOUT)
        full = self._open.difference(descriptor for descriptor, _ in poll.poll(0))
        self._stalled_since = {descriptor: self._stalled_since.get(descriptor, now) for descriptor in full}

    def hang_up_on_stalled(self, least_stall_s: float) -> int:
        """Returns on how many. Their ZeroMQ connects again by itself."""
        now = time.monotonic()
        chosen = [each for each, since in self._stalled_since.items() if now - since >= least_stall_s]
        for descriptor in chosen:
            del self._stalled_since[descriptor]
            # The descriptor is ZeroMQ's to close, and it may just have done so.
            with suppress(OSError), socket.socket(fileno=os.dup(descriptor)) as connection:
                connection.shutdown(socket.SHUT_RDWR)
        return len(chosen)
