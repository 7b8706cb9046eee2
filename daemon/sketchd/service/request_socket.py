"""The ROUTER socket: takes a request, sends its reply, and knows who has left too much unread.

ZeroMQ bounds a client's queue by its count of replies alone, so the large ones are weighed here.
"""

from typing import NamedTuple

import zmq

from sketchd.protocol import MAX_UNREAD_BYTES
from sketchd.service.publisher import LINGER_MS

MAX_FRAME_BYTES = 64 << 20  # ZeroMQ hangs up on a larger request without reading it, so it gets no reply
REQUEST_BACKLOG = 16  # from one client, after which it is made to wait
REPLY_BACKLOG = 1000  # for one client, after which they are dropped
_LARGE_REPLY_BYTES = MAX_UNREAD_BYTES // REPLY_BACKLOG


class _Unread(NamedTuple):
    client: bytes
    size: int
    tracker: zmq.MessageTracker


class RequestSocket:
    def __init__(self, context: zmq.Context[zmq.Socket[bytes]]) -> None:
        self.socket = context.socket(zmq.ROUTER)
        self.socket.maxmsgsize = MAX_FRAME_BYTES
        self.socket.rcvhwm = REQUEST_BACKLOG
        self.socket.sndhwm = REPLY_BACKLOG
        self.socket.linger = LINGER_MS
        self._envelope: list[bytes] = []  # of the last request; it begins with its client's id
        self._unread: list[_Unread] = []

    def receive(self) -> memoryview:
        # Frame by frame, since pyzmq's multipart helpers take several times as long.
        self._envelope = []
        while (frame := self.socket.recv(copy=False)).more:
            self._envelope.append(frame.bytes)
        return frame.buffer

    def is_client_behind(self) -> bool:
        """Whether the last request's sender has left too much unread to be sent more."""
        self._unread = [reply for reply in self._unread if not reply.tracker.done]
        return (
            sum(reply.size for reply in self._unread if reply.client == self._envelope[0]) > MAX_UNREAD_BYTES
        )

    def reply(self, body: bytes) -> None:
        for part in self._envelope:
            self.socket.send(part, zmq.SNDMORE)
        if len(body) < _LARGE_REPLY_BYTES:
            self.socket.send(body)
        elif tracker := self.socket.send(zmq.Frame(body, track=True, copy=False), copy=False, track=True):
            self._unread.append(_Unread(self._envelope[0], len(body), tracker))
