"""What each pen's events mean for its page: drawing, erasing, barrel buttons and the live `pen.*` topics."""

import logging
import math
import os
from dataclasses import dataclass, field

from sketchd.page.page import Page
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
    drawing: bool = False  # this contact counts, as all do unless a button is bound to "hold"
    teaching: bool = False  # it began during a lesson, so it goes to no page
    lifted_ms: float | None = None  # on the pen's own clock
    added_ms: float | None = None  # when its last stroke reached the page, on the daemon's
    starts_afresh: bool = False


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
            case events.PenMoved() if pen.drawing:
                self._publisher.publish(pen.page_name, PenTravelled(event.x, event.y, event.t_ms))
            case events.PenDown():
                pen.touching = event
                self._start_stroke(pen, now_ms)
            case events.PenUp() | events.StrokeCancelled() if pen.teaching:
                self._end_stroke(pen, event.t_ms, cancelled=True)
                if self._lessons.takes(pen.info.id):
                    self._lessons.add(event.stroke if isinstance(event, events.PenUp) else None, now_ms)
            case events.PenUp():
                if self._end_stroke(pen, event.t_ms, cancelled=False):
                    page = self._page(pen)
                    page.make_room(event.stroke)
                    page.add(event.stroke, now_ms)
                    pen.added_ms = now_ms
                    self._counters.strokes += 1
            case events.StrokeCancelled():
                if self._end_stroke(pen, event.t_ms, cancelled=True):
                    self._page(pen).pen_up(now_ms)
                    self._page(pen).lose_ink(now_ms)
            case events.Erased() if self._lessons.takes(pen.info.id):
                self._lessons.start_again(now_ms)
            case events.Erased():
                self._page(pen).rub_out(event.path, now_ms)
            case events.ButtonChanged(pressed=True):
                pen.pressed.add(event.button)
                self._press(pen, event.button, now_ms)
            case events.ButtonChanged():
                pen.pressed.discard(event.button)
            case events.DrawingEnded() if self._lessons.takes(pen.info.id):
                self._lessons.pause(now_ms)
            case events.DrawingEnded():
                self._page(pen).pause()
                pen.starts_afresh = True  # but the last drawing stays, for `snapshot`

    def _start_stroke(self, pen: _Pen, now_ms: float) -> None:
        down = pen.touching
        if not down or pen.drawing or (self._hold_buttons and not self._hold_buttons & pen.pressed):
            return
        # By the pen's clock, since a busy daemon gets both sides of a pause at once.
        rest_ms = -math.inf if pen.lifted_ms is None else down.t_ms - pen.lifted_ms
        if self._lessons.takes(pen.info.id) and rest_ms >= self._lessons.pause_ms:
            self._lessons.pause(now_ms)
        pen.drawing, pen.teaching = True, self._lessons.takes(pen.info.id)
        if pen.teaching:
            self._lessons.pen_down(pen.info.id, self._pages.min_size(pen.page_name), now_ms)
        else:
            self._resume_page(pen, rest_ms)
        self._publisher.publish(pen.page_name, PenLanded(down.x, down.y, down.t_ms))

    def _resume_page(self, pen: _Pen, rest_ms: float) -> None:
        page = self._page(pen)
        clear_ms = page.settings.clear_ms
        if pen.starts_afresh:
            page.clear()
        elif clear_ms and rest_ms >= clear_ms and page.idle_since_ms == pen.added_ms:
            page.expire()
        elif rest_ms >= page.settings.settle_ms:
            page.pause()
        pen.starts_afresh = False
        page.pen_down()

    def _end_stroke(self, pen: _Pen, t_ms: float, *, cancelled: bool) -> bool:
        """Returns whether the stroke counts."""
        counts = pen.drawing
        pen.touching, pen.drawing, pen.teaching = None, False, False
        if counts:
            pen.lifted_ms = t_ms
            self._publisher.publish(pen.page_name, PenLifted(t_ms, cancelled))
        return counts

    def _press(self, pen: _Pen, button: Button, now_ms: float) -> None:
        match self._actions.get(button):
            case "hold":
                self._start_stroke(pen, now_ms)  # a thumb is often a moment later than the tip
            case _ if pen.touching:
                pass  # a grip that tightens while drawing is no command
            case "undo" | "clear" if self._lessons.takes(pen.info.id):
                self._lessons.start_again(now_ms)
            case "flush" if self._lessons.takes(pen.info.id):
                self._lessons.pause(now_ms)
            case "undo":
                self._page(pen).undo(now_ms)
            case "clear":
                self._page(pen).clear()
            case "flush":
                self._page(pen).pause()

    def _note_problem(self, pen_id: str, problem: events.PenProblem, now_ms: float) -> bool:
        if problem.code == "events_dropped":
            self._counters.drops += 1
            pen = self._pens[pen_id]
            pen.lifted_ms = problem.t_ms  # for all we know, it was drawing until now
            self._page(pen).lose_ink(now_ms)
            if self._lessons.takes(pen_id):
                self._lessons.add(None, now_ms)
        known = self._problems.setdefault(pen_id, {})
        is_new = problem.code not in known
        known[problem.code] = problem.message
        if is_new:  # drops can come in floods, so the rest are only counted
            log.warning("pen %s: %s", pen_id, problem.message)
        return is_new

    def _page(self, pen: _Pen) -> Page:
        return self._pages.for_pen(pen.page_name, lambda: [other.page_name for other in self._pens.values()])
