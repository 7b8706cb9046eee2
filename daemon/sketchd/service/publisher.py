"""The XPUB socket: numbers the messages, and knows what anyone listens to."""

import os

import msgspec
import zmq

from sketchd.protocol import SUBSCRIBER_BACKLOG, UNNUMBERED_TOPICS, VERSION, Event, flatten
from sketchd.service.backlog import Backlog

LINGER_MS = 500  # for the last messages to leave at shutdown, and the most that a stalled peer delays it
_MAX_SUBSCRIPTION_BYTES = 4096  # also bounds the handshake, which needs a few hundred


class Publisher:
    def __init__(self, context: zmq.Context[zmq.Socket[bytes]]) -> None:
        self.run = os.urandom(16).hex()
        self.seq = 0  # of the last numbered message
        self.socket = context.socket(zmq.XPUB)
        self.socket.set(zmq.XPUB_VERBOSE, 1)  # or a second subscriber to a topic goes unseen
        self.socket.maxmsgsize = _MAX_SUBSCRIPTION_BYTES
        self.socket.linger = LINGER_MS
        self.backlog = Backlog(self.socket, SUBSCRIBER_BACKLOG)
        self._prefixes: set[bytes] = set()
        self._wanted: dict[str, bool] = {}  # by topic
        self._outbox: list[tuple[bytes, bytes]] = []
        self._encoder = msgspec.json.Encoder()

    def publish(self, page: str | None, event: Event) -> None:
        topic = event.topic
        seq = None
        if not topic.startswith(UNNUMBERED_TOPICS):
            seq = self.seq = self.seq + 1
        if self.is_wanted(topic):
            body = self._encoder.encode(flatten(event, v=VERSION, run=self.run, page=page, seq=seq))
            self._outbox.append((topic.encode(), body))

    def flush(self) -> None:
        """Send what has been published. In one burst it wakes ZeroMQ's thread and each subscriber once."""
        for topic, body in self._outbox:
            self.socket.send(topic, zmq.SNDMORE)
            self.backlog.send(body, stream=topic)
        self._outbox.clear()

    def is_wanted(self, topic: str) -> bool:
        if topic not in self._wanted:
            self._wanted[topic] = topic.encode().startswith(tuple(self._prefixes))
        return self._wanted[topic]

    def read_subscriptions(self) -> bool:
        """Take in who came and went, and say whether anyone subscribed."""
        subscribed = False
        while self.socket.poll(0):
            notice = self.socket.recv()
            if notice[:1] == b"\x01":
                self._prefixes.add(notice[1:])
                subscribed = True
            elif notice[:1] == b"\x00":  # sent only when a prefix loses its last subscriber
                self._prefixes.discard(notice[1:])
        self._wanted.clear()
        return subscribed
