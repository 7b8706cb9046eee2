"""The requests that teach, correct and forget."""

from dataclasses import dataclass
from typing import assert_never

from sketchd import protocol
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.page.page import LivePage
from sketchd.protocol import DEFAULT_VOCABULARY, Lesson, RefusedError, TeachingRequest, limit, require_one
from sketchd.service.lessons import Lessons
from sketchd.service.pages import Pages
from sketchd.service.requests import Reply, ink_of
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
                pens = self.pages.pen_settings
                pause_ms = pens.settle_ms if request.pause_ms is None else request.pause_ms
                lesson = Lesson(request.label, request.count, vocabulary=request.vocabulary)
                self.lessons.begin(lesson, pens.model, pause_ms, now_ms)
            case protocol.ListExamples():
                examples = self.teacher.examples(request.label, request.vocabulary, request.examples or ())
                return {"examples": examples, "damaged": self.teacher.damaged(request.vocabulary)}
            case protocol.Forget():
                require_one(label=request.label, examples=request.examples)
                ids = self.teacher.forget(request.label, request.examples or (), request.vocabulary)
                return {"examples": ids}
            case _:
                assert_never(request)
        return {}

    def _teach(self, request: protocol.Teach, now_ms: float) -> Reply:
        require_one(ink=request.ink, strokes=request.strokes)
        if request.ink:
            return self._store(request, ink_of(request.ink), request.vocabulary, is_in_mm=False)
        page, stroke_ids = self._page(request.page), sorted(set(request.strokes or ()))
        reply = self._store(request, page.ink(stroke_ids), request.vocabulary, is_in_mm=page.is_in_mm)
        if page.can_correct(stroke_ids):
            page.correct(stroke_ids, request.label, now_ms)
        return reply

    def _correct(self, request: protocol.Correct, now_ms: float) -> Reply:
        require_one(symbol=request.symbol, strokes=request.strokes)
        page, reply = self._page(request.page), {}
        stroke_ids = page.strokes_to_correct(request.symbol, request.strokes)
        limit(len(stroke_ids), protocol.MAX_REQUEST_STROKES, "strokes in one correction")
        if request.teach:
            vocabulary = request.vocabulary or next(iter(page.settings.vocabularies), DEFAULT_VOCABULARY)
            reply = self._store(request, page.ink(stroke_ids), vocabulary, is_in_mm=page.is_in_mm)
        return reply | {"symbol": page.correct(stroke_ids, request.label, now_ms)}

    def _store(
        self,
        request: protocol.Teach | protocol.Correct,
        ink: list[Stroke],
        vocabulary: str,
        *,
        is_in_mm: bool,
    ) -> Reply:
        example = Drawing(ink, request.label, is_in_mm=is_in_mm)
        return self.teacher.teach(example, vocabulary, self.pages.settings_of(request.page).model)._asdict()

    def _page(self, name: str) -> LivePage:
        if not (page := self.pages.get(name)):
            raise RefusedError("unknown_stroke", "the page is empty")
        return page
