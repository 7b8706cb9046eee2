"""Pass each pen's ink, eraser and barrel buttons on to its page or a lesson, and publish `pen.*`."""

import logging
import os
import weakref
from dataclasses import dataclass, field

from sketchd.ink.drawing import Stroke
from sketchd.page.canvas import Canvas
from sketchd.page.page import LivePage
from sketchd.pen import events
from sketchd.pen.events import Button, PenInfo, SourceEvent
from sketchd.pen.source import REPLAY_ID
from sketchd.pen.survey import survey
from sketchd.protocol import (
    PEN_PAGE_PREFIX,
    Counters,
    DeviceStatus,
    PenLanded,
    PenLifted,
    PenTravelled,
    Problem,
)
from sketchd.service.config import Buttons
from sketchd.service.errors import ServiceError
from sketchd.service.lessons import Lessons
from sketchd.service.pages import Pages
from sketchd.service.publisher import Publisher

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Pen:
    info: PenInfo
    page_name: str
    pressed: set[Button] = field(default_factory=set)
    touching: events.PenDown | None = None
    canvas: Canvas | None = None  # where the stroke under way goes; None if no "hold" button lets it count
    lifted_ms: float | None = None  # on the pen's own clock
    drawing_on: weakref.ref[Canvas] | None = None  # where its drawing began; weak, so a closed page is freed


class Pens:
    def __init__(
        self, pages: Pages, publisher: Publisher, counters: Counters, buttons: Buttons, lessons: Lessons
    ) -> None:
        self._lessons = lessons
        self._pages = pages
        self._publisher = publisher
        self._counters = counters
        self._pens: dict[str, _Pen] = {}
        self._problems: dict[str, dict[str, str]] = {}  # by pen, then by code
        self.bind(buttons)

    def bind(self, buttons: Buttons) -> None:
        self._actions = buttons.actions()
        self._hold_buttons = {button for button, action in self._actions.items() if action == "hold"}

    def devices(self) -> list[DeviceStatus]:
        return [
            DeviceStatus(pen.info.id, pen.info.name, pen.info.path, pen.page_name, pen.info.size_mm)
            for pen in self._pens.values()
        ]

    def page_names(self) -> list[str]:
        return [pen.page_name for pen in self._pens.values()]

    def problems(self) -> list[Problem]:
        unopened = [
            name for name in self._problems if name not in {*self._pens, REPLAY_ID} and "/" not in name
        ]
        if unopened:  # nothing tells of its leaving, since it was never attached
            for name in set(unopened) - {node.id for node in survey()}:
                del self._problems[name]
        return [Problem(pen_id, *item) for pen_id, found in self._problems.items() for item in found.items()]

    def handle(self, pen_id: str, event: SourceEvent, now_ms: float) -> bool:
        """Returns whether the devices or their problems have changed."""
        match event:
            case events.PenAttached(pen=info):
                log.info("pen %s is attached: %r at %s", pen_id, info.name, info.path)
                self._pens[pen_id] = _Pen(info, PEN_PAGE_PREFIX + pen_id)
                for name in list(self._problems):  # a named device that was absent is known by its path
                    if name == pen_id or os.path.realpath(name) == info.path:
                        del self._problems[name]
                return True
            case events.PenDetached():
                log.info("pen %s is detached", pen_id)
                del self._pens[pen_id]
                if pen_id != REPLAY_ID:  # what was wrong with a recording is still of interest
                    self._problems.pop(pen_id, None)
                return True
            case events.PenProblem():
                return self._note_problem(pen_id, event, now_ms)
            case events.ReplayEnded(error=None):
                log.info("the replay has ended")
            case events.ReplayEnded(error=error):
                raise ServiceError(error)
            case _:
                self._follow(self._pens[pen_id], event, now_ms)
        return False

    def _follow(self, pen: _Pen, event: SourceEvent, now_ms: float) -> None:
        match event:
            case events.PenMoved() if pen.canvas:
                self._publisher.publish(pen.page_name, PenTravelled(event.x, event.y, event.t_ms))
            case events.PenDown():
                pen.touching = event
                self._start_stroke(pen, now_ms)
            case events.PenUp():
                self._end_stroke(pen, event.stroke, event.t_ms, now_ms)
            case events.StrokeCancelled():
                self._end_stroke(pen, None, event.t_ms, now_ms)
            case events.Erased():
                self._canvas(pen).rub_out(event.path, now_ms)
            case events.ButtonChanged(pressed=True):
                pen.pressed.add(event.button)
                self._press(pen, event.button, now_ms)
            case events.ButtonChanged():
                pen.pressed.discard(event.button)
            case events.DrawingEnded():
                pen.drawing_on = None
                self._canvas(pen).end_file_drawing()

    def _start_stroke(self, pen: _Pen, now_ms: float) -> None:
        down = pen.touching
        if not down or pen.canvas or (self._hold_buttons and not self._hold_buttons & pen.pressed):
            return
        if pen.lifted_ms is not None:
            rest_ms = down.t_ms - pen.lifted_ms
            if rest_ms >= self._canvas(pen).pause_ms:
                pen.drawing_on = None
            for canvas in self._canvases(pen):  # first, since this may end a lesson
                canvas.rested(rest_ms)
        self._lessons.claim(pen.info.id, now_ms, is_in_mm=self._pages.is_in_mm(pen.page_name))
        pen.canvas = self._canvas(pen)
        pen.canvas.pen_down()
        self._check_for_split(pen, pen.canvas)
        self._publisher.publish(pen.page_name, PenLanded(down.x, down.y, down.t_ms))

    def _end_stroke(self, pen: _Pen, stroke: Stroke | None, t_ms: float, now_ms: float) -> None:
        began_on, pen.canvas, pen.touching = pen.canvas, None, None
        if not began_on:
            return
        pen.lifted_ms = t_ms
        is_lesson = began_on is self._lessons
        self._publisher.publish(pen.page_name, PenLifted(t_ms, cancelled=is_lesson or not stroke))
        canvas = began_on if is_lesson else self._page(pen)  # an app may have closed the page meanwhile
        if stroke:
            self._check_for_split(pen, canvas)
            pen.drawing_on = pen.drawing_on or weakref.ref(canvas)
            canvas.draw(stroke, now_ms)
            self._counters.strokes += not is_lesson
        else:
            canvas.cancel_stroke(now_ms)

    def _check_for_split(self, pen: _Pen, canvas: Canvas) -> None:
        """A client splits a drawing if it closes the page, or begins or stops a lesson, between strokes."""
        if pen.drawing_on and pen.drawing_on() is not canvas:
            self._page(pen).mark_fragment()

    def _press(self, pen: _Pen, button: Button, now_ms: float) -> None:
        match self._actions.get(button):
            case "hold":
                self._start_stroke(pen, now_ms)  # a thumb is often a moment later than the tip
            case _ if pen.touching:
                pass  # a grip that tightens while drawing is no command
            case "undo":
                self._canvas(pen).take_back(now_ms)
            case "redo":
                self._canvas(pen).put_back(now_ms)
            case "clear":
                self._canvas(pen).start_again()
            case "flush":
                pen.drawing_on = None
                self._canvas(pen).pause()

    def _note_problem(self, pen_id: str, problem: events.PenProblem, now_ms: float) -> bool:
        if problem.code == "events_dropped":
            self._counters.drops += 1
            pen = self._pens[pen_id]
            pen.lifted_ms = problem.t_ms  # for all we know, it was drawing until now
            for canvas in self._canvases(pen):
                canvas.lose_ink(now_ms)
        known = self._problems.setdefault(pen_id, {})
        is_new = problem.code not in known
        known[problem.code] = problem.message
        if is_new:  # drops can come in floods, so the rest are only counted
            log.warning("pen %s: %s", pen_id, problem.message)
        return is_new

    def _canvas(self, pen: _Pen) -> Canvas:
        return self._lessons if self._lessons.takes(pen.info.id) else self._page(pen)

    def _canvases(self, pen: _Pen) -> list[Canvas]:
        """During a lesson its page is kept informed, since the pen may return to it at any moment."""
        return [self._page(pen), *([self._lessons] if self._lessons.takes(pen.info.id) else [])]

    def _page(self, pen: _Pen) -> LivePage:
        return self._pages.for_pen(pen.page_name, self.page_names)
