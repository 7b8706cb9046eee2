"""Requests to replies. Everything is checked before a page is opened or touched."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import msgspec
from msgspec.structs import asdict, replace

from sketchd import protocol
from sketchd.errors import SketchdError
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.page.editor import Step
from sketchd.page.page import LivePage
from sketchd.page.saved import saved_page
from sketchd.page.settings import label_complaint
from sketchd.page.whole import read_isolated
from sketchd.protocol import Counters, PageStroke, RefusedError, Request, Status, Symbol, flatten, limit
from sketchd.service.budget import Budget
from sketchd.service.pages import Pages
from sketchd.service.publisher import Publisher
from sketchd.service.replies import encode_reply
from sketchd.service.request_socket import Incoming
from sketchd.service.requests import Reply, ink_of, parse, stroke_of
from sketchd.service.slices import Slices
from sketchd.service.teaching_control import TeachingControl

_MAX_ERROR_CHARACTERS = 300  # an error may quote the request
_GROWTH_PER_BYTE = 4  # of a request: the point [0,0], takes 6 bytes, and at most 24 on a page
_EXPORT_TO_SNAPSHOT = 1.5  # the memory that an export takes at its peak, against the page as JSON
_GROWING_A_PAGE = protocol.AddStroke, protocol.Load, protocol.Transcribe
_WITH_LARGE_REPLIES = (
    protocol.Export,
    protocol.GetSnapshot,
    protocol.ListExamples,
    protocol.GetStatus,
    protocol.Reload,
)


@dataclass(frozen=True, slots=True)
class Control:
    pages: Pages
    publisher: Publisher
    counters: Counters
    teaching: TeachingControl
    status: Callable[[], Status]
    reload: Callable[[], None]
    budget: Budget
    slices: Slices

    def answer(self, incoming: Incoming, now_ms: float) -> bytes | bytearray:
        self.counters.requests += 1
        try:
            return self._answer(incoming, now_ms)
        except RefusedError as error:
            self.counters.refused += 1
            reply = {"ok": False, "code": error.code, "error": str(error)[:_MAX_ERROR_CHARACTERS]}
            return msgspec.json.encode(reply)

    def _answer(self, incoming: Incoming, now_ms: float) -> bytearray:
        if isinstance(incoming.body, RefusedError):
            raise incoming.body
        request = parse(incoming.body)
        if isinstance(request, _WITH_LARGE_REPLIES) and self.budget.is_behind(incoming.client):
            raise RefusedError(
                "unread_replies", "this client has left too much unread: read it, and ask again"
            )
        if self._may_grow_page(request):
            replaces = isinstance(request, protocol.Load) and not request.append
            self.budget.admit(request.page, _GROWTH_PER_BYTE * incoming.size, replaces=replaces)
        self.slices.between()
        with self.budget.claim(is_for_one_page=not isinstance(request, protocol.ListExamples)) as claim:
            claim(self._working_bytes(request))
            reply = self._carry_out(request, now_ms)
            return encode_reply(reply, claim, self.slices.between)

    def _may_grow_page(self, request: Request) -> bool:
        if isinstance(request, protocol.Configure):
            return bool(request.labels) or not self.pages.get(request.page)
        return isinstance(request, _GROWING_A_PAGE)

    def _working_bytes(self, request: Request) -> int:
        """What it needs for a while, beyond what is kept for every request."""
        match request, self.pages.get(request.page):
            case protocol.Move(strokes=moved), LivePage() as page:  # its history has the old ink
                return min(page.bytes_used, len(moved) * page.bytes_used // max(page.stroke_count, 1))
            case protocol.Export(), LivePage() as page:
                return round(_EXPORT_TO_SNAPSHOT * page.snapshot_bytes)
        return 0

    def _carry_out(self, request: Request, now_ms: float) -> Reply:
        page = self.pages.get(request.page)  # an absent page is an empty one, until it has something to keep
        match request:
            case protocol.AddStroke():
                stroke = stroke_of(request.points)
                stroke_id = self.pages.for_app(request.page).add(stroke, now_ms, request.ref)
                self.counters.strokes += 1
                return {"stroke": stroke_id}
            case protocol.Classify():
                model, snap = self.pages.model_of(request.page), self.pages.settings_of(request.page).snap
                drawing = Drawing(ink_of(request.ink))
                [found] = self.slices.aside(lambda: list(read_isolated(model, [drawing], snap=snap)))
                return {"symbol": next(iter(found), None)}
            case protocol.Configure():
                return self._configure(request)
            case protocol.Load():
                what = "strokes in one load (send the rest with append)"
                limit(len(request.strokes), protocol.MAX_REQUEST_STROKES, what)
                saved = saved_page(request.strokes, request.symbols, self._stroke_of, reread=request.reread)
                request.strokes.clear()  # up to 25 MB of lists, and the message will need as many again
                return {"strokes": self.pages.load(request.page, saved, now_ms, append=request.append)}
            case protocol.Erase():
                self._erase(request, now_ms)
            case protocol.Move():
                if page:
                    page.move(request.strokes, request.matrix, now_ms)
                elif request.strokes:
                    raise RefusedError("unknown_stroke", "the page is empty")
            case protocol.Transcribe():
                if not page:
                    raise RefusedError("unknown_symbol", "the page is empty")
                page.transcribe(request.symbol, request.text, request.confidence, now_ms)
            case protocol.Export():
                symbols, ink = (page.symbols(), page.strokes()) if page else ((), ())
                return self.slices.aside(lambda: _exported(request, symbols, ink))
            case protocol.Undo():
                return (page.undo(now_ms) if page else Step())._asdict() | _history_of(page)
            case protocol.Redo():
                return (page.redo(now_ms) if page else Step())._asdict() | _history_of(page)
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
                if page and request.undoable:
                    page.clear_undoably(now_ms)
                elif page:
                    page.clear()
            case protocol.Close():
                self.pages.close(request.page)
            case protocol.GetSnapshot():
                # The page is ours until the reply is written, so none of its messages can follow this `seq`.
                symbols, ink = (page.symbols(), page.strokes()) if page else ((), ())
                return self._position() | {"strokes": iter(ink), "symbols": iter(symbols)}
            case protocol.GetSettings():
                known_labels = self.pages.model_of(request.page).all_labels
                settings = page.settings if page else None
                return {"settings": settings, "known_labels": known_labels} | _history_of(page)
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

    def _stroke_of(self, points: list[list[float]]) -> Stroke:
        """One of the many in a request, so others are served first if a slice is over."""
        self.slices.between()
        return stroke_of(points)

    def _erase(self, request: protocol.Erase, now_ms: float) -> None:
        if request.strokes is None and request.symbols is None:
            raise RefusedError("bad_request", "give strokes, symbols or both")
        strokes, symbols = request.strokes or [], request.symbols or []
        limit(len(strokes), protocol.MAX_REQUEST_STROKES, "strokes in one erase")
        limit(len(symbols), protocol.MAX_REQUEST_STROKES, "symbols in one erase")
        if page := self.pages.get(request.page):
            page.erase(strokes, now_ms, symbols)
        elif strokes or symbols:
            raise RefusedError("unknown_stroke" if strokes else "unknown_symbol", "the page is empty")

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


def _exported(request: protocol.Export, symbols: Iterable[Symbol], ink: Iterable[PageStroke]) -> Reply:
    from sketchd.render import export  # it takes 2 MB, which most daemons can do without

    return export(request.format, symbols, ink, tidy=request.tidy)._asdict()


def _history_of(page: LivePage | None) -> Reply:
    return {"history": page.history.depth if page else protocol.HistoryDepth()}
