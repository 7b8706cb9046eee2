"""Teaching from the pen. During a lesson its drawings go to no page, so that none can set off a command."""

import math
from collections.abc import Callable

from msgspec.structs import replace

from sketchd.features.boxes import box_of
from sketchd.ink.drawing import Stroke
from sketchd.protocol import Lesson, LessonState, RefusedError
from sketchd.service.teacher import Teacher

PATIENCE_MS = 60_000  # an abandoned lesson must not store whatever is written next


class Lessons:
    def __init__(self, teacher: Teacher, announce: Callable[[], None]) -> None:
        self._teacher, self._announce = teacher, announce
        self.latest: Lesson | None = None
        self.deadline_ms = math.inf
        self.pause_ms = 0.0
        self._strokes: list[Stroke] = []
        self._is_whole = True
        self._pen_id: str | None = None
        self._min_size = 0.0

    @property
    def is_running(self) -> bool:
        return self.latest is not None and self.latest.state == "waiting"

    def takes(self, pen_id: str) -> bool:
        """A lesson belongs to the first pen that lands in it. The others draw as usual."""
        return self.is_running and self._pen_id in (None, pen_id)

    def begin(self, label: str, count: int, pause_ms: float, now_ms: float) -> None:
        if self.is_running:
            raise RefusedError("busy", "the pen is already teaching: finish that lesson or stop it")
        self._teacher.check(label)
        self.latest, self.pause_ms = Lesson(label, count), min(pause_ms, PATIENCE_MS)
        self._pen_id = None
        self.start_again(now_ms)
        self._announce()

    def end(self, state: LessonState, error: str | None = None) -> None:
        if self.latest and self.is_running:
            self.latest = replace(self.latest, state=state, error=error)
            self.start_again(math.inf)
            self._announce()

    def pen_down(self, pen_id: str, min_size: float, now_ms: float) -> None:
        self._pen_id, self._min_size = pen_id, min_size
        self.deadline_ms = now_ms + PATIENCE_MS

    def add(self, stroke: Stroke | None, now_ms: float) -> None:
        """None stands for ink that never arrived, without which the drawing is no example."""
        if stroke:
            self._strokes.append(stroke)
        else:
            self._is_whole = False
        self.deadline_ms = now_ms + self.pause_ms

    def wake(self, now_ms: float) -> None:
        if self.deadline_ms <= now_ms:
            if self._strokes or not self._is_whole:
                self.pause(now_ms)
            else:
                self.end("stopped", f"nothing was drawn for {PATIENCE_MS // 1000} seconds")

    def pause(self, now_ms: float) -> None:
        """The drawing is done."""
        lesson, strokes, is_whole = self.latest, self._strokes, self._is_whole
        if not (lesson and self.is_running):
            return
        self.start_again(now_ms)
        if not (strokes and is_whole):
            return
        left, top, right, bottom = box_of(*strokes)
        if math.hypot(right - left, bottom - top) < self._min_size:
            return
        try:
            example = self._teacher.teach(lesson.label, strokes)
        except RefusedError as error:
            self.end("stopped", str(error))
            return
        self.latest = replace(lesson, examples=(*lesson.examples, example))
        if len(self.latest.examples) < lesson.count:
            self._announce()
        else:
            self.end("done")

    def start_again(self, now_ms: float) -> None:
        """Drop what has been drawn of this example."""
        self._strokes, self._is_whole = [], True
        self.deadline_ms = now_ms + PATIENCE_MS
