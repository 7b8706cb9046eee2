"""What a browser tab may ask: a few of the daemon's requests, on the pages that it is shown, and our own."""

import asyncio
from typing import Any, Literal

import msgspec
from msgspec import Struct

from sketchd.errors import SketchdError
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.view.collection import Collection
from sketchd.view.downloads import Format, document
from sketchd.view.errors import ViewError
from sketchd.view.mirror import DRAWING_PAGE, Mirror, is_shown
from sketchd.view.requesting import Requester


class _Ask(Struct, tag_field="ask", forbid_unknown_fields=True): ...


class _OfDaemon(_Ask, tag="daemon"):
    op: Literal[
        "stroke", "pen_down", "flush", "erase", "undo", "clear", "teach", "correct", "examples", "forget"
    ]
    page: str = DRAWING_PAGE
    keys: dict[str, Any] = {}


class _Download(_Ask, tag="download"):
    page: str
    format: Format


class _Tally(_Ask, tag="tally"):
    writer: str


class _Collect(_Tally, tag="collect"):
    label: str
    ink: list[list[list[float]]]


class _TakeBack(_Tally, tag="take_back"): ...


_AnyAsk = _OfDaemon | _Download | _Tally | _Collect | _TakeBack


class Answers:
    def __init__(self, mirror: Mirror, requester: Requester, collection: Collection) -> None:
        self._mirror = mirror
        self._requester = requester
        self._collection = collection

    async def answer(self, text: str) -> bytes:
        """One JSON object, with `ok` as in the daemon's replies."""
        try:
            reply = {"ok": True} | await self._carry_out(msgspec.json.decode(text, type=_AnyAsk))
        except (SketchdError, msgspec.DecodeError) as error:
            reply = {"ok": False, "error": str(error)}
        return msgspec.json.encode(reply)

    async def _carry_out(self, ask: _AnyAsk) -> dict[str, Any]:
        match ask:
            case _OfDaemon():
                if not is_shown(ask.page):
                    raise ViewError(f"the page {ask.page!r} belongs to another app")
                if reserved := ask.keys.keys() & {"op", "page", "self"}:
                    raise ViewError(f"{reserved.pop()!r} does not belong among a request's keys")
                if not self._mirror.is_online:
                    raise ViewError("the daemon is not running")
                return await self._requester.request(ask.op, ask.keys | {"page": ask.page})
            case _Download():
                page = self._mirror.page(ask.page)
                symbols, strokes = list(page.symbols.values()), list(page.strokes.values())
                return {"text": await asyncio.to_thread(document, ask.format, symbols, strokes)}
            case _Collect():
                strokes_drawn = [Stroke.from_points(points) for points in ask.ink]
                self._collection.add(Drawing(strokes_drawn, ask.label.strip(), ask.writer or None))
            case _TakeBack():
                self._collection.take_back()
        return msgspec.structs.asdict(self._collection.tally(ask.writer or None))
