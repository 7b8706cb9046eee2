"""Teaching from the pen. During a lesson its drawings go to no page, so that none can set off a command."""

import math
from collections.abc import Callable

from msgspec.structs import replace

from sketchd.ink.drawing import Drawing, Stroke
from sketchd.model.teaching import is_tap
from sketchd.page.canvas import Canvas
from sketchd.protocol import Lesson, LessonState, RefusedError
from sketchd.service.teacher import Teacher

PATIENCE_MS = 60_000  # an abandoned lesson must not store whatever is written next


class Lessons(Canvas):
    """One lesson at a time. It belongs to the first pen that lands in it, and the others draw as usual."""

    def __init__(self, teacher: Teacher, announce: Callable[[], None]) -> None:
        super().__init__()
        self._teacher, self._announce = teacher, announce
        self.latest: Lesson | None = None
        self._pause_ms = 0.0
        self._strokes: list[Stroke] = []
        self._pen_id: str | None = None
        self._is_in_mm = False
        self._model: str | None = None

    @property
    def pause_ms(self) -> float:
        return self._pause_ms

    @property
    def expiry_ms(self) -> float:
        return self._pause_ms + PATIENCE_MS if self.is_running else math.inf

    @property
    def is_running(self) -> bool:
        return self.latest is not None and self.latest.state == "waiting"

    def begin(self, lesson: Lesson, model: str | None, pause_ms: float, now_ms: float) -> None:
        """`model` names the one whose labels the examples are checked against."""
        if self.is_running:
            raise RefusedError("busy", "the pen is already teaching: finish that lesson or stop it")
        self._teacher.check(lesson.label, model)
        self.latest, self._model, self._pause_ms = lesson, model, min(pause_ms, PATIENCE_MS)
        self._pen_id, self._pen_was_last, self._idle_since_ms = None, False, now_ms
        self.start_again()
        self._announce()

    def end(self, state: LessonState, error: str | None = None) -> None:
        if self.latest and self.is_running:
            self.latest, self._pen_id = replace(self.latest, state=state, error=error), None
            self.start_again()
            self._announce()

    def takes(self, pen_id: str) -> bool:
        return self.is_running and self._pen_id in (None, pen_id)

    def claim(self, pen_id: str, now_ms: float, *, is_in_mm: bool) -> None:
        """This pen is landing."""
        if self.takes(pen_id):
            self._pen_id, self._is_in_mm, self._idle_since_ms = pen_id, is_in_mm, now_ms

    def draw(self, stroke: Stroke, now_ms: float) -> None:
        if self._pen_id is not None:  # or the stroke began in a lesson that has since ended
            self._strokes.append(stroke)
        self._pen_up(now_ms)

    def rub_out(self, path: Stroke, now_ms: float) -> None:
        self.take_back(now_ms)

    def take_back(self, now_ms: float) -> None:
        self.start_again()
        self._await_pause(now_ms)

    def start_again(self) -> None:
        """Drop what has been drawn of this example."""
        self._strokes = []
        self._stop_waiting()

    def pause(self) -> None:
        lesson, strokes, ink_was_lost = self.latest, self._strokes, self._ink_was_lost
        self.start_again()
        if not (lesson and strokes) or ink_was_lost:
            return
        if is_tap(drawing := Drawing(strokes, lesson.label, is_in_mm=self._is_in_mm)):
            return
        try:
            example, warnings = self._teacher.teach(drawing, lesson.vocabulary, self._model)
        except RefusedError as error:
            self.end("stopped", str(error))
            return
        all_warnings = tuple(dict.fromkeys((*lesson.warnings, *warnings)))
        self.latest = replace(lesson, examples=(*lesson.examples, example), warnings=all_warnings)
        if len(self.latest.examples) < lesson.count:
            self._announce()
        else:
            self.end("done")

    def expire(self) -> None:
        self.pause()
        self.end("stopped", f"nothing was drawn for {PATIENCE_MS // 1000} seconds")
