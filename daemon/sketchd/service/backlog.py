"""What a socket has been given to send and ZeroMQ still holds, in bytes. ZeroMQ itself counts only messages.

A message is stored once, however many peers wait for it, and its tracker tells when the last has got it.
Tracking costs more than sending does, so one tracked message stands for the small ones before it.
"""

from collections import Counter
from typing import NamedTuple

import zmq

from sketchd.service.connections import Connections

_SAMPLE_BYTES = 64 << 10  # of one stream, for each message that is tracked
_MESSAGE_OVERHEAD_BYTES = 64  # ZeroMQ's header and malloc's
_QUEUE_PLACE_BYTES = 3 * 64  # in each peer's queue: a zmq_msg_t for each frame


class _Sample(NamedTuple):
    client: bytes
    size: int
    tracker: zmq.MessageTracker


class Backlog:
    def __init__(self, socket: zmq.Socket[bytes], most_messages: int) -> None:
        """Past `most_messages`, ZeroMQ drops a peer's messages, and only that peer's."""
        socket.sndhwm = most_messages
        self.connections = Connections(socket)
        self.bytes_used = 0  # as of `weigh`, plus what has been sent since
        self._socket = socket
        self._full_queue_bytes = most_messages * _QUEUE_PLACE_BYTES
        self._samples: list[_Sample] = []
        self._untracked = Counter[bytes]()  # by stream

    def send(self, body: bytes | bytearray, *, stream: bytes = b"", client: bytes = b"") -> None:
        """The last frame of a message. The messages of one `stream` must all go to the same peers."""
        self._untracked[stream] += len(body) + _MESSAGE_OVERHEAD_BYTES
        if self._untracked[stream] < _SAMPLE_BYTES:
            self._socket.send(body)
            return
        self.weigh()
        size = self._untracked.pop(stream)
        if tracker := self._socket.send(zmq.Frame(body, track=True, copy=False), copy=False, track=True):
            self._samples.append(_Sample(client, size, tracker))
            self.bytes_used += size

    def weigh(self) -> int:
        self.connections.find_stalled()
        self._samples = [sample for sample in self._samples if not sample.tracker.done]
        queues = self.connections.stalled * self._full_queue_bytes
        self.bytes_used = queues + sum(sample.size for sample in self._samples)
        return self.bytes_used

    def bytes_for(self, client: bytes) -> int:
        self.weigh()
        return sum(sample.size for sample in self._samples if sample.client == client)
