"""Requests to the daemon, as methods."""

import warnings
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import msgspec
import zmq
from msgspec import UNSET, UnsetType

from sketchd.client.connection import Closing, CurveKeys, UnreachableError, connect
from sketchd.client.parts import parts_of
from sketchd.errors import TeachingWarning
from sketchd.places import find_places
from sketchd.protocol import (
    DEFAULT_PAGE,
    Example,
    ExportFormat,
    HistoryDepth,
    Mode,
    PageSettings,
    Ref,
    RefusedError,
    Snapshot,
    Status,
    Symbol,
    check_request_size,
)

_SETTINGS = PageSettings.__struct_fields__


class Client(Closing):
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
        self._connect = partial(connect, zmq.REQ, self.endpoint, options, keys)
        self._socket = self._connect()

    def stroke(self, points: Sequence[Sequence[float]], *, ref: Ref | None = None) -> int:
        """Add a stroke of [x, y] or [x, y, t] points, and return its id."""
        return int(self.request("stroke", points=points, ref=ref)["stroke"])

    def classify(self, ink: Sequence[Sequence[Sequence[float]]]) -> Symbol | None:
        """The one symbol that these strokes make, if they make one. No page is changed."""
        reply = self.request("classify", ink=ink)
        return msgspec.convert(reply["symbol"], Symbol) if reply["symbol"] else None

    def configure(
        self,
        *,
        mode: Mode | UnsetType = UNSET,
        settle_ms: float | UnsetType = UNSET,
        labels: Collection[str] | UnsetType | None = UNSET,
        min_confidence: float | UnsetType = UNSET,
        snap: bool | UnsetType = UNSET,
        clear_ms: float | UnsetType | None = UNSET,
        sequences: bool | UnsetType = UNSET,
        model: str | UnsetType | None = UNSET,
        vocabularies: Collection[str] | UnsetType = UNSET,
        scratch_out: bool | UnsetType = UNSET,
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
            sequences=sequences,
            model=model,
            vocabularies=vocabularies,
            scratch_out=scratch_out,
        )
        return msgspec.convert({key: reply[key] for key in reply.keys() & _SETTINGS}, PageSettings)

    def pen_down(self) -> None:
        self.request("pen_down")

    def flush(self) -> None:
        self.request("flush")

    def commit(self) -> None:
        self.request("commit")

    def erase(self, strokes: Collection[int] = (), *, symbols: Collection[int] = ()) -> None:
        """Symbols go with their ink."""
        self.request("erase", strokes=list(strokes), symbols=list(symbols))

    def move(self, strokes: Collection[int], matrix: Sequence[float]) -> None:
        """Transform strokes by SVG's `matrix(a, b, c, d, e, f)`."""
        self.request("move", strokes=list(strokes), matrix=matrix)

    def transcribe(self, symbol: int, text: str, confidence: float | None = None) -> None:
        """Say what handwriting says. A reader gives its confidence; text with none counts as typed."""
        self.request("transcribe", symbol=symbol, text=text, confidence=confidence)

    def undo(self) -> int | None:
        """Take back the last edit, if there is one. If it drew a stroke, return the stroke's id."""
        stroke: int | None = self.request("undo")["stroke"]
        return stroke

    def redo(self) -> int | None:
        """Repeat the last edit that was undone, if there is one. If it drew a stroke, return its id."""
        stroke: int | None = self.request("redo")["stroke"]
        return stroke

    def history(self) -> HistoryDepth:
        return msgspec.convert(self.request("settings")["history"], HistoryDepth)

    def clear(self, *, undoable: bool = False) -> None:
        self.request("clear", undoable=undoable)

    def snapshot(self, page: str | None = None) -> Snapshot:
        return msgspec.convert(self.request("snapshot", page=page or self.page), Snapshot)

    def export(self, format: ExportFormat, *, tidy: bool = True) -> str:
        return str(self.request("export", format=format, tidy=tidy)["document"])

    def load(self, saved: Snapshot, *, reread: bool = False) -> list[int]:
        """Replace the page with a saved one, in as many requests as it takes. Returns the new stroke ids.

        If a later request is refused, the page is put back as it was, but under new ids.
        """
        first, *rest = parts_of(saved)
        earlier = self.snapshot() if rest else None
        stroke_ids = self._load_part(*first, append=False, reread=reread)
        try:
            for part in rest:
                stroke_ids += self._load_part(*part, append=True, reread=reread)
        except RefusedError:
            for place, part in enumerate(parts_of(earlier) if earlier else ()):
                self._load_part(*part, append=place > 0, reread=False)
            raise
        new_ids = dict(zip(sorted(stroke.id for stroke in saved.strokes), stroke_ids, strict=True))
        return [new_ids[stroke.id] for stroke in saved.strokes]

    def teach(
        self,
        label: str,
        *,
        ink: Sequence[Sequence[Sequence[float]]] | None = None,
        strokes: Collection[int] | None = None,
        vocabulary: str | UnsetType = UNSET,
    ) -> int:
        """Store an example, from strokes of points or from the ids of strokes on the page. Returns its id."""
        reply = self.request("teach", label=label, ink=ink, strokes=strokes, vocabulary=vocabulary)
        _warn(reply)
        return int(reply["example"])

    def correct(
        self,
        label: str,
        *,
        symbol: int | None = None,
        strokes: Collection[int] | None = None,
        teach: bool = False,
        vocabulary: str | UnsetType = UNSET,
    ) -> int | None:
        """Say what a symbol or some strokes are. Returns the new symbol's id, unless it is "none"."""
        reply = self.request(
            "correct", label=label, symbol=symbol, strokes=strokes, teach=teach, vocabulary=vocabulary
        )
        _warn(reply)
        symbol_id: int | None = reply["symbol"]
        return symbol_id

    def teach_from_pen(
        self,
        label: str,
        count: int = 3,
        *,
        pause_ms: float | None = None,
        vocabulary: str | UnsetType = UNSET,
    ) -> None:
        """Begin a lesson, or with a `count` of 0 stop it. `status` tells how it goes."""
        self.request("teach_pen", label=label, count=count, pause_ms=pause_ms, vocabulary=vocabulary)

    def examples(self, label: str | None = None, *, vocabulary: str | UnsetType = UNSET) -> list[Example]:
        """All of them, or one label's with their ink."""

        def ask(**keys: object) -> list[Example]:
            reply = self.request("examples", vocabulary=vocabulary, **keys)
            return msgspec.convert(reply["examples"], list[Example])

        try:
            return ask(label=label)
        except RefusedError as error:
            if error.code != "out_of_memory":
                raise
        return [each for listed in ask() if listed.label == label for each in ask(examples=[listed.id])]

    def forget(
        self,
        label: str | None = None,
        *,
        examples: Collection[int] | None = None,
        vocabulary: str | UnsetType = UNSET,
    ) -> list[int]:
        """Returns the ids of those that were forgotten."""
        reply = self.request("forget", label=label, examples=examples, vocabulary=vocabulary)
        forgotten: list[int] = reply["examples"]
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
        body = msgspec.json.encode(request, enc_hook=_as_plain)
        check_request_size(len(body))  # the daemon hangs up on one that is far too large
        try:
            self._socket.send(body)
            reply: dict[str, Any] = msgspec.json.decode(self._receive())
        except zmq.Again:
            raise UnreachableError(f"no daemon answers at {self.endpoint}") from None
        if not reply["ok"]:
            raise RefusedError(reply["code"], reply["error"])
        return reply

    def close(self) -> None:
        self._socket.close()

    def _load_part(self, strokes: list[msgspec.Raw], symbols: list[msgspec.Raw], **keys: bool) -> list[int]:
        stroke_ids: list[int] = self.request("load", strokes=strokes, symbols=symbols, **keys)["strokes"]
        return stroke_ids

    def _receive(self) -> bytes:
        try:
            return self._socket.recv()
        except zmq.Again:
            if self.endpoint.startswith("tcp://"):  # the connection may be dead, and TCP is slow to say so
                self._socket.close()
                self._socket = self._connect()
            raise


def _warn(reply: dict[str, Any]) -> None:
    for warning in reply.get("warnings", ()):
        warnings.warn(warning, TeachingWarning, stacklevel=3)


def _as_plain(value: object) -> object:
    """NumPy's arrays and numbers, which a client need not import to know."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"a request cannot hold a {type(value).__name__}")
    return value.tolist()
