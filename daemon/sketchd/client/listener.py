"""Published messages, as typed events."""

from collections.abc import Iterable, Iterator
from typing import get_args

import msgspec
import zmq

from sketchd.client.connection import Closing, CurveKeys, UnreachableError, connect
from sketchd.places import find_places
from sketchd.protocol import (
    Event,
    Message,
    PageSymbol,
    State,
    Status,
    UnknownEvent,
)

NUMBERED_TOPICS = ("stroke.", "symbol.", "page.")  # with `status`, all that carry `seq`
_EVENT_TYPES: dict[str, type[Event]] = {
    **{kind.topic: kind for kind in get_args(Event) if kind not in (PageSymbol, UnknownEvent)},
    **{f"symbol.{state}": PageSymbol for state in get_args(State)},
}


class _Envelope(msgspec.Struct):
    run: str
    page: str | None = None
    seq: int | None = None


class Listener(Closing):
    """The messages whose topics begin with one of `topics`, and `status`, just as they arrive."""

    def __init__(
        self, topics: Iterable[str], publish: str | None = None, *, keys: CurveKeys | None = None
    ) -> None:
        self.endpoint = publish or find_places().publish
        self._socket = connect(zmq.SUB, self.endpoint, {}, keys)
        for topic in topics:
            self._socket.subscribe(topic)
        self.ask_for_status()  # subscriptions arrive in order, so its answer proves them all

    def ask_for_status(self) -> None:
        self._socket.subscribe(Status.topic)

    def wait_until_live(self, timeout: float = 10) -> None:
        """What is published before the daemon has seen the subscription is never received."""
        if not self.has_message(timeout):
            raise UnreachableError(f"no daemon answers at {self.endpoint}")

    def has_message(self, timeout: float | None = 0) -> bool:
        return bool(self._socket.poll(None if timeout is None else max(0, round(timeout * 1000))))

    def receive(self, timeout: float | None = None) -> Message | None:
        """The next message, or None if `timeout` passes first."""
        if timeout is not None and not self.has_message(timeout):
            return None
        topic, body = self._socket.recv().decode(), self._socket.recv()
        envelope = msgspec.json.decode(body, type=_Envelope)
        event = (
            msgspec.json.decode(body, type=_EVENT_TYPES[topic])
            if topic in _EVENT_TYPES
            else UnknownEvent(topic)
        )
        return Message(event, envelope.run, envelope.page, envelope.seq)

    def __iter__(self) -> Iterator[Message]:
        return iter(self.receive, None)

    def close(self) -> None:
        self._socket.close()
