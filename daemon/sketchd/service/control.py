"""Requests to replies. Everything is checked before a page is opened or touched."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import msgspec
from msgspec.structs import asdict, replace

from sketchd import protocol
from sketchd.errors import SketchdError
from sketchd.ink.drawing import Drawing
from sketchd.page.saving import saved_ink
from sketchd.page.settings import label_complaint
from sketchd.page.whole import read_isolated
from sketchd.protocol import Counters, PageStroke, RefusedError, Request, Status, flatten
from sketchd.service.pages import Pages
from sketchd.service.publisher import Publisher
from sketchd.service.requests import Reply, ink_of, limit, parse, stroke_of
from sketchd.service.teaching_control import TeachingControl

_MAX_ERROR_CHARACTERS = 300  # an error may quote the request
_WITH_LARGE_REPLIES = protocol.GetSnapshot, protocol.ListExamples, protocol.GetStatus, protocol.Reload


@dataclass(frozen=True, slots=True)
class Control:
    pages: Pages
    publisher: Publisher
    counters: Counters
    teaching: TeachingControl
    status: Callable[[], Status]
    reload: Callable[[], None]
    is_client_behind: Callable[[], bool]

    def answer(self, body: memoryview, now_ms: float) -> bytes:
        self.counters.requests += 1
        try:
            reply = {"ok": True} | self._carry_out(parse(body), now_ms)
        except RefusedError as error:
            self.counters.refused += 1
            reply = {"ok": False, "code": error.code, "error": str(error)[:_MAX_ERROR_CHARACTERS]}
        return msgspec.json.encode(reply)

    def _carry_out(self, request: Request, now_ms: float) -> Reply:
        if isinstance(request, _WITH_LARGE_REPLIES) and self.is_client_behind():
            raise RefusedError(
                "unread_replies", "this client has left too much unread: read it, and ask again"
            )
        page = self.pages.get(request.page)  # an absent page is an empty one, until it has something to keep
        match request:
            case protocol.AddStroke():
                stroke = stroke_of(request.points)
                stroke_id = self.pages.for_app(request.page).add(stroke, now_ms, request.ref)
                self.counters.strokes += 1
                return {"stroke": stroke_id}
            case protocol.Classify():
                model, snap = self.pages.model_of(request.page), self.pages.settings_of(request.page).snap
                [found] = read_isolated(model, [Drawing(ink_of(request.ink))], snap=snap)
                return {"symbol": next(iter(found), None)}
            case protocol.Configure():
                return self._configure(request)
            case protocol.Load():
                what = "strokes in one load (send the rest with append)"
                limit(len(request.strokes), protocol.MAX_REQUEST_STROKES, what)
                saved = saved_ink(request.strokes, request.symbols, stroke_of)
                return {"strokes": self.pages.for_app(request.page).load(saved, append=request.append)}
            case protocol.Erase():
                limit(len(request.strokes), protocol.MAX_REQUEST_STROKES, "strokes in one erase")
                if page:
                    page.erase(request.strokes, now_ms)
                elif request.strokes:
                    raise RefusedError("unknown_stroke", "the page is empty")
            case protocol.Undo():
                return {"stroke": page.undo(now_ms) if page else None}
            case protocol.HoldSettling():
                if page:
                    page.hold()
            case protocol.Flush():
                if page:
                    page.flush()
            case protocol.Commit():
                if page:
                    page.commit()
            case protocol.Clear():
                if page:
                    page.clear()
            case protocol.Close():
                self.pages.close(request.page)
            case protocol.GetSnapshot():
                strokes = _as_json_list(page.strokes() if page else ())
                return self._position() | {"strokes": strokes, "symbols": page.symbols() if page else []}
            case protocol.GetSettings():
                known_labels = self.pages.model_of(request.page).all_labels
                return {"settings": page.settings if page else None, "known_labels": known_labels}
            case protocol.Reload():
                try:
                    self.reload()
                except SketchdError as error:
                    raise RefusedError("reload_failed", str(error)) from None
                return flatten(self.status(), **self._position())
            case protocol.GetStatus():
                return flatten(self.status(), **self._position())
            case _:
                return self.teaching.carry_out(request, now_ms)
        return {}

    def _configure(self, request: protocol.Configure) -> Reply:
        changes = {key: value for key, value in asdict(request).items() if value is not msgspec.UNSET}
        del changes["page"]
        settings = replace(self.pages.settings_of(request.page), **changes)
        # A label that was forgotten after it was set does not stand in the way of other changes.
        if changes.keys() & {"labels", "model", "vocabularies"} and (
            complaint := label_complaint(settings, self.pages.catalogue.model_for(settings))
        ):
            raise RefusedError("unknown_label", complaint)
        self.pages.configure(request.page, settings)
        return asdict(settings)

    def _position(self) -> Reply:
        return {"run": self.publisher.run, "seq": self.publisher.seq}


def _as_json_list(strokes: Iterable[PageStroke]) -> msgspec.Raw:
    """A stroke at a time, into one block: as Python lists, a full page would take 150 MB."""
    text = bytearray(b"[")
    for place, stroke in enumerate(strokes):
        if place:
            text += b","
        text += msgspec.json.encode(stroke)
    text += b"]"
    return msgspec.Raw(text)
