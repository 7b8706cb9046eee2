"""A small typed client: `Client` makes requests, `Listener` hears some topics and `Subscriber` follows pages.

    with Subscriber() as subscriber, Client() as client:
        client.stroke([[0, 0], [40, 1], [80, 0]])
        for message in subscriber:
            if isinstance(message.event, PageSymbol):
                print(message.topic, message.event.label)

Like the ZeroMQ sockets inside them, none may be shared between threads. Timeouts are in seconds.
"""

import math
import os
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, Self, get_args

import msgspec
import zmq
from msgspec import UNSET, UnsetType

from sketchd import protocol
from sketchd.errors import SketchdError
from sketchd.places import find_places, ipc_path
from sketchd.protocol import (
    DEFAULT_PAGE,
    Event,
    Example,
    Message,
    Mode,
    PageCleared,
    PageLoaded,
    PageSettings,
    PageStroke,
    PageSymbol,
    PageTrimmed,
    Ref,
    RefusedError,
    Snapshot,
    State,
    Status,
    StrokeErased,
    SymbolWithdrawn,
    UnknownEvent,
)

NUMBERED_TOPICS = ("stroke.", "symbol.", "page.")  # with `status`, all that carry `seq`
_EVENT_TYPES: dict[str, type[Event]] = {
    **{kind.topic: kind for kind in get_args(Event) if kind not in (PageSymbol, UnknownEvent)},
    **{f"symbol.{state}": PageSymbol for state in get_args(State)},
}
# Well under half the daemon's backlog, which is where ZeroMQ lets messages through again.
_PROBE_AFTER_MESSAGES = protocol.SUBSCRIBER_BACKLOG // 5


class UnreachableError(SketchdError):
    """No daemon answered. A request that timed out may or may not have been carried out."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} (try `sketchd doctor`)")
        self.cause = cause


class NoPermissionError(UnreachableError):
    """The socket is closed to this user."""


@dataclass(frozen=True, slots=True)
class CurveKeys:
    """For a daemon's remote endpoints, as `zmq.auth.load_certificate` returns them."""

    server_public: bytes
    public: bytes
    secret: bytes = field(repr=False)


class _Closing(ABC):
    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Client(_Closing):
    """Requests about one page. Each method raises `RefusedError` or `UnreachableError` if it fails."""

    def __init__(
        self,
        control: str | None = None,
        *,
        page: str = DEFAULT_PAGE,
        timeout: float = 10,
        keys: CurveKeys | None = None,
    ) -> None:
        self.page = page
        self.endpoint = control or find_places().control
        options = {
            zmq.REQ_RELAXED: 1,  # a timeout does not wedge the socket,
            zmq.REQ_CORRELATE: 1,  # nor is its late reply taken for the next one,
            zmq.IMMEDIATE: 1,  # nor is a request kept for a daemon that starts later
            zmq.SNDTIMEO: int(timeout * 1000),
            zmq.RCVTIMEO: int(timeout * 1000),
        }
        self._socket = _connect(zmq.REQ, self.endpoint, options, keys)

    def stroke(self, points: Sequence[Sequence[float]], *, ref: Ref | None = None) -> int:
        """Add a stroke of [x, y] or [x, y, t] points, and return its id."""
        return int(self.request("stroke", points=points, ref=ref)["stroke"])

    def configure(
        self,
        *,
        mode: Mode | UnsetType = UNSET,
        settle_ms: float | UnsetType = UNSET,
        labels: Collection[str] | UnsetType | None = UNSET,
        min_confidence: float | UnsetType = UNSET,
        snap: bool | UnsetType = UNSET,
        clear_ms: float | UnsetType | None = UNSET,
    ) -> PageSettings:
        """Change the settings that are given, and return them all."""
        reply = self.request(
            "configure",
            mode=mode,
            settle_ms=settle_ms,
            labels=labels,
            min_confidence=min_confidence,
            snap=snap,
            clear_ms=clear_ms,
        )
        return msgspec.convert({key: reply[key] for key in PageSettings.__struct_fields__}, PageSettings)

    def pen_down(self) -> None:
        self.request("pen_down")

    def flush(self) -> None:
        self.request("flush")

    def commit(self) -> None:
        self.request("commit")

    def erase(self, strokes: Collection[int]) -> None:
        self.request("erase", strokes=list(strokes))

    def undo(self) -> int | None:
        """Erase the newest stroke, if there is one, and return its id."""
        stroke: int | None = self.request("undo")["stroke"]
        return stroke

    def clear(self) -> None:
        self.request("clear")

    def snapshot(self, page: str | None = None) -> Snapshot:
        return msgspec.convert(self.request("snapshot", page=page or self.page), Snapshot)

    def load(self, saved: Snapshot) -> list[int]:
        """Replace the page with a saved one, in as many requests as it takes. Returns the new stroke ids."""
        stroke_ids: list[int] = []
        unsent = {stroke.id for stroke in saved.strokes}
        for batch in _batches(saved.strokes):
            ids = {stroke.id for stroke in batch}
            unsent -= ids
            # A symbol goes with its last stroke, or its first part would be committed on its own.
            symbols = [
                symbol
                for symbol in saved.symbols
                if not ids.isdisjoint(symbol.strokes) and unsent.isdisjoint(symbol.strokes)
            ]
            reply = self.request("load", strokes=batch, symbols=symbols, append=bool(stroke_ids))
            stroke_ids += reply["strokes"]
        return stroke_ids

    def teach(
        self,
        label: str,
        *,
        ink: Sequence[Sequence[Sequence[float]]] | None = None,
        strokes: Collection[int] | None = None,
    ) -> int:
        """Store an example, from strokes of points or from the ids of strokes on the page. Returns its id."""
        return int(self.request("teach", label=label, ink=ink, strokes=strokes)["example"])

    def correct(
        self,
        label: str,
        *,
        symbol: int | None = None,
        strokes: Collection[int] | None = None,
        teach: bool = False,
    ) -> int | None:
        """Say what a symbol or some strokes are. Returns the new symbol's id, unless it is "none"."""
        reply = self.request("correct", label=label, symbol=symbol, strokes=strokes, teach=teach)
        symbol_id: int | None = reply["symbol"]
        return symbol_id

    def teach_from_pen(self, label: str, count: int = 3, *, pause_ms: float | None = None) -> None:
        """Begin a lesson, or with a `count` of 0 stop it. `status` tells how it goes."""
        self.request("teach_pen", label=label, count=count, pause_ms=pause_ms)

    def examples(self, label: str | None = None) -> list[Example]:
        """All of them, or one label's with their ink."""
        return msgspec.convert(self.request("examples", label=label)["examples"], list[Example])

    def forget(self, label: str | None = None, *, examples: Collection[int] | None = None) -> list[int]:
        """Returns the ids of those that were forgotten."""
        forgotten: list[int] = self.request("forget", label=label, examples=examples)["examples"]
        return forgotten

    def close_page(self) -> None:
        self.request("close")

    def status(self) -> Status:
        return msgspec.convert(self.request("status"), Status)

    def reload(self) -> Status:
        return msgspec.convert(self.request("reload"), Status)

    def request(self, op: str, **keys: object) -> dict[str, Any]:
        """Any request, and its reply as it came."""
        request = {"op": op, "page": self.page} | {
            k: value for k, value in keys.items() if value is not UNSET
        }
        try:
            self._socket.send(msgspec.json.encode(request))
            reply: dict[str, Any] = msgspec.json.decode(self._socket.recv())
        except zmq.Again:
            raise UnreachableError(f"no daemon answers at {self.endpoint}") from None
        if not reply["ok"]:
            raise RefusedError(reply["code"], reply["error"])
        return reply

    def close(self) -> None:
        self._socket.close()


@dataclass(slots=True)
class PageCopy:
    """A page as its messages tell it."""

    strokes: dict[int, PageStroke] = field(default_factory=dict)
    symbols: dict[int, PageSymbol] = field(default_factory=dict)

    def apply(self, event: Event) -> None:
        match event:
            case PageStroke():
                self.strokes[event.id] = event
            case PageSymbol():
                self.symbols[event.id] = event
            case StrokeErased():
                del self.strokes[event.id]
            case SymbolWithdrawn():
                del self.symbols[event.id]
            case PageLoaded():
                self.strokes.update((stroke.id, stroke) for stroke in event.strokes)
                self.symbols.update((symbol.id, symbol) for symbol in event.symbols)
            case PageTrimmed():
                for stroke_id in event.strokes:
                    del self.strokes[stroke_id]
                for symbol_id in event.symbols:
                    del self.symbols[symbol_id]
            case PageCleared():
                self.strokes.clear()
                self.symbols.clear()


class _Envelope(msgspec.Struct):
    run: str
    page: str | None = None
    seq: int | None = None


class Listener(_Closing):
    """The messages whose topics begin with one of `topics`, and `status`, just as they arrive."""

    def __init__(
        self, topics: Iterable[str], publish: str | None = None, *, keys: CurveKeys | None = None
    ) -> None:
        self.endpoint = publish or find_places().publish
        self._socket = _connect(zmq.SUB, self.endpoint, {}, keys)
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


class Subscriber(_Closing):
    """Every page's messages, with gaps and restarts mended, so that they always add up to `pages`.

    At the start, and after a gap or a restart, each page is fetched and told as `page.cleared` and
    `page.loaded`, with no `seq`. A `symbol.committed` is never made up, so none comes twice.
    """

    def __init__(
        self,
        publish: str | None = None,
        control: str | None = None,
        *,
        live_pen: bool = False,
        timeout: float = 10,
        keys: CurveKeys | None = None,
    ) -> None:
        """Returns once the daemon has answered, so nothing that happens afterwards is missed."""
        self.pages: dict[str, PageCopy] = {}  # those that hold anything
        self._ready: deque[Message] = deque()
        self._run, self._seq = "", 0  # of the last numbered message
        self._fetched: dict[str, Snapshot | None] = {}  # pages yet to be restored; None if they have gone
        self._listed_at = math.inf  # the seq at which we learnt what pages there are; infinite until we do
        self._since_probe = 0
        topics = (*NUMBERED_TOPICS, "pen.") if live_pen else NUMBERED_TOPICS
        with ExitStack() as stack:
            self._listener = stack.enter_context(Listener(topics, publish, keys=keys))
            self._client = stack.enter_context(Client(control, timeout=timeout, keys=keys))
            self._listener.wait_until_live(timeout)
            while not self._run:
                self._read(None)
            if self._listed_at == math.inf:
                raise UnreachableError(f"no daemon answers at {self._client.endpoint}")
            self._sockets = stack.pop_all()

    def receive(self, timeout: float | None = None) -> Message | None:
        """The next message, or None if `timeout` passes first. Mending a gap may take longer."""
        deadline = time.monotonic() + (timeout or 0)
        while not self._ready:
            if self._since_probe >= _PROBE_AFTER_MESSAGES and not self._listener.has_message():
                self._probe()  # if the end of a long backlog was dropped, only a later message shows it
            if not self._read(None if timeout is None else deadline - time.monotonic()):
                return None
        message = self._ready.popleft()
        if message.page is not None:
            page = self.pages.setdefault(message.page, PageCopy())
            page.apply(message.event)
            if not (page.strokes or page.symbols):
                del self.pages[message.page]
        return message

    def __iter__(self) -> Iterator[Message]:
        return iter(self.receive, None)

    def close(self) -> None:
        self._sockets.close()

    def _read(self, timeout: float | None) -> bool:
        if not (message := self._listener.receive(timeout)):
            return False
        self._since_probe += 1
        page, seq = message.page, message.seq
        if seq is not None:
            has_gap = (message.run, seq) != (self._run, self._seq + 1)
            self._run, self._seq = message.run, seq
            if has_gap or (message.topic == Status.topic and self._listed_at == math.inf):
                self._fetch_pages()
            self._restore_pages(seq if page is None else seq - 1)
        if page is None or seq is None or seq > self._covered_until(page):
            self._ready.append(message)
        elif message.topic == "symbol.committed":
            # The snapshot is newer than this, but an app acts on the message alone.
            self._ready.append(message)
            self._fetched.setdefault(page, None)
        self._restore_pages(self._seq)
        return True

    def _fetch_pages(self) -> None:
        self._fetched = dict.fromkeys(self.pages)
        self._listed_at = math.inf
        try:
            status = self._client.request("status")
            snapshots = {page: self._client.snapshot(page) for page in status["pages"]}
        except UnreachableError:
            self._probe()  # the answer tells us when to try again
            return
        # Otherwise we are reading the backlog of a daemon that has gone, and its successor's will follow.
        if {status["run"], *(snapshot.run for snapshot in snapshots.values())} == {self._run}:
            self._fetched.update(snapshots)
            self._listed_at = status["seq"]

    def _covered_until(self, page: str) -> float:
        snapshot = self._fetched.get(page)
        return snapshot.seq if snapshot else self._listed_at

    def _restore_pages(self, seq: int) -> None:
        """Deliver the snapshots that the messages have now caught up with."""
        for page in [page for page in self._fetched if self._covered_until(page) <= seq]:
            self._ready.append(Message(PageCleared(), self._run, page, None))
            if snapshot := self._fetched.pop(page):
                self._ready.append(
                    Message(PageLoaded(snapshot.strokes, snapshot.symbols), self._run, page, None)
                )

    def _probe(self) -> None:
        self._listener.ask_for_status()
        self._since_probe = 0


def _batches(strokes: list[PageStroke]) -> Iterator[list[PageStroke]]:
    """Lists that each fit in a request with room to spare, and at least one."""
    batch: list[PageStroke] = []
    size = 0
    for stroke in strokes:
        stroke_size = len(msgspec.json.encode(stroke))
        if len(batch) == protocol.MAX_REQUEST_STROKES or (
            batch and size + stroke_size > protocol.MAX_REQUEST_BYTES // 2
        ):
            yield batch
            batch, size = [], 0
        batch.append(stroke)
        size += stroke_size
    yield batch


def _connect(kind: int, endpoint: str, options: dict[Any, int], keys: CurveKeys | None) -> zmq.Socket[bytes]:
    _require_permission(endpoint)
    socket: zmq.Socket[bytes] = zmq.Context.instance().socket(kind)
    for option, value in {zmq.LINGER: 0, zmq.IPV6: "[" in endpoint, **options}.items():
        socket.set(option, value)
    if keys:
        socket.curve_serverkey = keys.server_public
        socket.curve_publickey = keys.public
        socket.curve_secretkey = keys.secret
    try:
        socket.connect(endpoint)
    except zmq.ZMQError as error:
        socket.close()
        raise UnreachableError(f"cannot connect to {endpoint!r}: {error.strerror}") from None
    return socket


def _require_permission(endpoint: str) -> None:
    """ZeroMQ would retry for ever, and say nothing."""
    if path := ipc_path(endpoint):
        folder_is_closed = os.access(path.parent, os.F_OK) and not os.access(path.parent, os.X_OK)
        if folder_is_closed or (os.access(path, os.F_OK) and not os.access(path, os.W_OK)):
            raise NoPermissionError(f"no permission to use {endpoint}")
