"""The requests that teach, correct and forget."""

from dataclasses import dataclass
from typing import assert_never

from sketchd import protocol
from sketchd.ink.drawing import NO_SYMBOL, TEXT
from sketchd.page.page import Page
from sketchd.protocol import RefusedError, TeachingRequest
from sketchd.service.lessons import Lessons
from sketchd.service.pages import Pages
from sketchd.service.requests import Reply, limit, stroke_of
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
                _require_one(label=request.label, examples=request.examples)
                return {"examples": self.teacher.forget(request.label, request.examples or ())}
            case _:
                assert_never(request)
        return {}

    def _teach(self, request: protocol.Teach, now_ms: float) -> Reply:
        _require_one(ink=request.ink, strokes=request.strokes)
        if request.ink:
            return {"example": self.teacher.teach(request.label, [*map(stroke_of, request.ink)])}
        page, stroke_ids = self._page(request.page), sorted(set(request.strokes or ()))
        example = self.teacher.teach(request.label, page.ink(stroke_ids))
        if page.can_correct(stroke_ids):
            page.correct(stroke_ids, request.label, now_ms)
        return {"example": example}

    def _correct(self, request: protocol.Correct, now_ms: float) -> Reply:
        _require_one(symbol=request.symbol, strokes=request.strokes)
        page, label = self._page(request.page), request.label
        held = request.strokes if request.symbol is None else page.symbol(request.symbol).strokes
        stroke_ids = sorted(set(held or ()))
        limit(len(stroke_ids), protocol.MAX_REQUEST_STROKES, "strokes in one correction")
        ink = page.ink(stroke_ids)
        if not page.can_correct(stroke_ids):
            raise RefusedError("committed", "that ink is committed, so its reading is final")
        if not (request.teach or label in (NO_SYMBOL, TEXT, *self.pages.model.all_labels)):
            raise RefusedError("unknown_label", f'the model has no label {label!r}: add "teach": true')
        reply = {"example": self.teacher.teach(label, ink)} if request.teach else {}
        return reply | {"symbol": page.correct(stroke_ids, label, now_ms)}

    def _page(self, name: str) -> Page:
        if not (page := self.pages.get(name)):
            raise RefusedError("unknown_stroke", "the page is empty")
        return page


def _require_one(**keys: object) -> None:
    if sum(value is not None for value in keys.values()) != 1:
        raise RefusedError("bad_request", f"give {' or '.join(keys)}, but not both")
