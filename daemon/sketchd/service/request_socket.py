"""The ROUTER socket: reads requests and sends replies, and weighs those of both that are waiting.

ZeroMQ holds two requests for each client, and then makes it wait. It reads from the clients in rotation, and
cannot pass one over. So to reach a stroke during long work, the daemon must read and keep what comes first.
"""

from collections import Counter
from typing import NamedTuple

import zmq

from sketchd.protocol import (
    MAX_FRAME_BYTES,
    MAX_REQUEST_BYTES,
    MAX_WAITING_BYTES,
    RefusedError,
    check_request_size,
)
from sketchd.service.backlog import Backlog
from sketchd.service.publisher import LINGER_MS
from sketchd.service.requests import SMALL_REQUEST_BYTES, Heading, heading_of

REPLY_BACKLOG = 1000  # for one client, after which they are dropped
FEW_CLIENTS = 8  # so many may be made to wait, with two requests each inside ZeroMQ

_HELD_FOR_A_CLIENT = 2  # requests: one in its queue, and the one that ZeroMQ is reading
_REQUEST_OVERHEAD_BYTES = 600  # the objects of an `Incoming`


class Incoming(NamedTuple):
    envelope: list[bytes]  # it begins with the client's id
    heading: Heading
    body: bytes | RefusedError  # one that is refused on arrival keeps only its place among the replies

    @property
    def client(self) -> bytes:
        return self.envelope[0]

    @property
    def size(self) -> int:
        body = len(self.body) if isinstance(self.body, bytes) else 0
        return _REQUEST_OVERHEAD_BYTES + sum(map(len, self.envelope)) + body


class RequestSocket:
    def __init__(self, context: zmq.Context[zmq.Socket[bytes]]) -> None:
        self.socket = context.socket(zmq.ROUTER)
        self.socket.maxmsgsize = MAX_FRAME_BYTES
        self.socket.rcvhwm = _HELD_FOR_A_CLIENT - 1
        self.socket.linger = LINGER_MS
        self.replies = Backlog(self.socket, REPLY_BACKLOG)
        self._unanswered = Counter[bytes]()  # requests, by client
        self._unanswered_bytes = 0

    @property
    def waiting_bytes(self) -> int:
        """Of requests. What ZeroMQ holds cannot be seen, so under load it counts in full."""
        clients = len(self.replies.connections) if self._is_full else 0
        return self._unanswered_bytes + clients * _HELD_FOR_A_CLIENT * MAX_REQUEST_BYTES

    def expect_credentials(self) -> None:
        """Call before binding an endpoint whose clients pass through an authenticator.

        ZeroMQ queues each one's credential like a request, and never gives that place in the queue back.
        """
        self.socket.rcvhwm = _HELD_FOR_A_CLIENT

    def receive(self) -> list[Incoming]:
        """Call when the socket is readable. With few clients it reads one request, or none if it is full.

        Many clients could fill the memory inside ZeroMQ, so theirs are all read, and refused if need be.
        """
        if (clients := len(self.replies.connections)) <= FEW_CLIENTS:
            return [] if self._is_full else [self._read()]
        received: list[Incoming] = []
        while len(received) < clients and self._has_room_for_refusals and self.socket.poll(0):
            received.append(self._read())
        return received

    def reply(self, request: Incoming, body: bytes | bytearray) -> None:
        self._unanswered_bytes -= request.size
        self._unanswered[request.client] -= 1
        if not self._unanswered[request.client]:
            del self._unanswered[request.client]
        for part in request.envelope:
            self.socket.send(part, zmq.SNDMORE)
        self.replies.send(body, client=request.client)

    @property
    def _is_full(self) -> bool:
        return self._unanswered_bytes >= MAX_WAITING_BYTES

    @property
    def _has_room_for_refusals(self) -> bool:
        return self._unanswered_bytes < 2 * MAX_WAITING_BYTES

    def _read(self) -> Incoming:
        # Frame by frame, since pyzmq's multipart helpers take several times as long.
        envelope = []
        while (frame := self.socket.recv(copy=False)).more:
            envelope.append(frame.bytes)
        try:
            check_request_size(len(frame))
            if self._is_full and (self._unanswered[envelope[0]] or len(frame) > SMALL_REQUEST_BYTES):
                raise RefusedError("out_of_memory", "too many requests are waiting: send fewer ahead")
            request = Incoming(envelope, heading_of(body := frame.bytes), body)
        except RefusedError as error:
            request = Incoming(envelope, Heading(), RefusedError(error.code, str(error)))  # with no traceback
        self._unanswered_bytes += request.size
        self._unanswered[request.client] += 1
        return request
