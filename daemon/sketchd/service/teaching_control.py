"""The requests that teach, correct and forget."""

from dataclasses import dataclass
from typing import assert_never

from sketchd import protocol
from sketchd.page.page import LivePage
from sketchd.page.settings import correction_complaint
from sketchd.protocol import RefusedError, TeachingRequest, require_one
from sketchd.service.lessons import Lessons
from sketchd.service.pages import Pages
from sketchd.service.requests import Reply, ink_of, limit
from sketchd.service.teacher import Teacher


@dataclass(frozen=True, slots=True)
class TeachingControl:
    pages: Pages
    teacher: Teacher
    lessons: Lessons

    def carry_out(self, request: TeachingRequest, now_ms: float) -> Reply:
        match request:
            case protocol.Teach():
                return self._teach(request, now_ms)
            case protocol.Correct():
                return self._correct(request, now_ms)
            case protocol.TeachFromPen(count=0):
                self.lessons.end("stopped")
            case protocol.TeachFromPen():
                pause_ms = self.pages.pen_settle_ms() if request.pause_ms is None else request.pause_ms
                self.lessons.begin(request.label, request.count, pause_ms, now_ms)
            case protocol.ListExamples():
                return {"examples": self.teacher.examples(request.label)}
            case protocol.Forget():
                require_one(label=request.label, examples=request.examples)
                return {"examples": self.teacher.forget(request.label, request.examples or ())}
            case _:
                assert_never(request)
        return {}

    def _teach(self, request: protocol.Teach, now_ms: float) -> Reply:
        require_one(ink=request.ink, strokes=request.strokes)
        if request.ink:
            return {"example": self.teacher.teach(request.label, ink_of(request.ink))}
        page, stroke_ids = self._page(request.page), sorted(set(request.strokes or ()))
        example = self.teacher.teach(request.label, page.ink(stroke_ids))
        if page.can_correct(stroke_ids):
            page.correct(stroke_ids, request.label, now_ms)
        return {"example": example}

    def _correct(self, request: protocol.Correct, now_ms: float) -> Reply:
        page, label = self._page(request.page), request.label
        stroke_ids = page.strokes_to_correct(request.symbol, request.strokes)
        limit(len(stroke_ids), protocol.MAX_REQUEST_STROKES, "strokes in one correction")
        if not request.teach and (complaint := correction_complaint(label, self.pages.model)):
            raise RefusedError("unknown_label", f'{complaint}: add "teach": true')
        reply = {"example": self.teacher.teach(label, page.ink(stroke_ids))} if request.teach else {}
        return reply | {"symbol": page.correct(stroke_ids, label, now_ms)}

    def _page(self, name: str) -> LivePage:
        if not (page := self.pages.get(name)):
            raise RefusedError("unknown_stroke", "the page is empty")
        return page
