"""Kernel events in, pen events out. It touches no device or clock, so a replay is exact.

Everything is decided at SYN_REPORT, where a frame in contact adds one point. It does not matter how
the events are cut into calls. No stroke spans lost events, or is too long for `load` to take back.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from sketchd.ink.drawing import Stroke
from sketchd.pen.codes import EV_ABS, EV_KEY, EV_SYN, SYN_DROPPED, SYN_MT_REPORT, SYN_REPORT, InputEvent
from sketchd.pen.description import Description
from sketchd.pen.events import (
    Button,
    ButtonChanged,
    CancelReason,
    Erased,
    PenDown,
    PenEvent,
    PenMoved,
    PenProblem,
    PenUp,
    ProblemCode,
    StrokeCancelled,
)
from sketchd.pen.settings import PenOptions
from sketchd.pen.state import End, PenState
from sketchd.pen.surface import Surface
from sketchd.protocol import MAX_REQUEST_POINTS

_MESSAGES: dict[ProblemCode, str] = {
    "no_position": "contact but no position: the device sends no ABS_X and ABS_Y",
    "events_dropped": "the kernel dropped events, which breaks any stroke in progress",
    "size_guessed": "the device gives no believable size, so millimetres are a guess: set its size",
    "no_pressure": "the device gives no range of pressure, so contact is taken from BTN_TOUCH",
}


class StrokeAssembler:
    def __init__(
        self,
        description: Description,
        options: PenOptions,
        moves_wanted: Callable[[], bool] = lambda: False,
        *,
        live: bool = False,
    ) -> None:
        self._live = live
        self.surface = Surface(description, options)
        self._options = options
        self._moves_wanted = moves_wanted
        self._state = PenState(description, prefer_pressure=options.contact == "pressure")
        self._t_ms = 0.0
        self._frame_is_partial = False
        self._buttons: frozenset[Button] = frozenset()
        self._contact: End | None = None
        self._missed_landing = False
        self._points = array("d")  # x, y, t, x, y, t, ... in the device's units
        self._told: set[ProblemCode] = set()

    def feed(self, events: Iterable[InputEvent]) -> Iterator[PenEvent]:
        set_axis = self._state.set_axis
        for seconds, kind, code, value in events:
            if kind == EV_ABS:
                set_axis(code, value)
            elif kind == EV_KEY:
                self._state.set_key(code, value)
            elif kind == EV_SYN:
                self._t_ms = seconds * 1000
                if code == SYN_REPORT:
                    yield from self._end_frame(
                        "detached" if value == 1 and self._may_be_unplugged() else None
                    )
                elif code == SYN_DROPPED:
                    yield from self._lose_events()
                elif code == SYN_MT_REPORT:
                    self._state.end_finger()

    def finish(self, reason: CancelReason | None = None) -> Iterator[PenEvent]:
        """No more events will come. A stroke in progress is cancelled for `reason`, or else is whole."""
        yield from self._end_stroke(reason)
        yield from self._change_buttons(frozenset())

    def _may_be_unplugged(self) -> bool:
        """The kernel ends two kinds of frame with a value of 1.

        One releases the keys at an unplug or a suspend, and moves nothing. The other is a pen's own, grown
        too long for its buffer.
        """
        return self._live and self._state.position() == tuple(self._points[-3:-1])

    def _lose_events(self) -> Iterator[PenEvent]:
        yield from self._end_stroke("events_dropped")
        yield PenProblem(self._t_ms, "events_dropped", _MESSAGES["events_dropped"])
        self._contact = None
        self._state.forget()
        self._frame_is_partial = True

    def _end_frame(self, reason: CancelReason | None) -> Iterator[PenEvent]:
        if self._frame_is_partial:
            self._frame_is_partial = False
            return
        state = self._state
        contact = state.end_in_contact()
        # In this order, a button that changes as the pen lands or lifts has changed outside the stroke.
        if contact != self._contact:
            if self._contact and not self._points and not self._missed_landing:
                yield from self._tell_once("no_position")
            yield from self._end_stroke(reason)
            self._contact, self._missed_landing = contact, state.missed_landing
        if state.buttons != self._buttons:
            yield from self._change_buttons(state.buttons)
        if contact and (position := state.position()):
            if len(self._points) == 3 * MAX_REQUEST_POINTS:
                yield from self._end_stroke()
            if not self._points:
                yield from self._tell_of_guesses()
                if contact == "tip":
                    yield PenDown(self._t_ms, *self.surface.point_mm(*position))
            elif contact == "tip" and self._moves_wanted():
                yield PenMoved(self._t_ms, *self.surface.point_mm(*position))
            self._points.extend((*position, self._t_ms))

    def _end_stroke(self, reason: CancelReason | None = None) -> Iterator[PenEvent]:
        if not self._points:
            return
        points, self._points = np.frombuffer(self._points).reshape(-1, 3), array("d")
        stroke = Stroke(self.surface.to_mm(points[:, :2]), points[:, 2].round(3))
        if self._contact == "eraser":  # even part of its path was truly rubbed
            yield Erased(self._t_ms, stroke)
        elif reason or self._missed_landing:
            yield StrokeCancelled(self._t_ms, reason or "events_dropped", stroke)
        else:
            yield PenUp(self._t_ms, stroke)

    def _change_buttons(self, buttons: frozenset[Button]) -> Iterator[ButtonChanged]:
        changed, self._buttons = buttons ^ self._buttons, buttons
        for button in sorted(changed):
            yield ButtonChanged(self._t_ms, button, button in buttons)

    def _tell_of_guesses(self) -> Iterator[PenProblem]:
        if self.surface.size_is_guessed:
            yield from self._tell_once("size_guessed")
        if self._options.contact == "pressure" and not self._state.by_pressure:
            yield from self._tell_once("no_pressure")

    def _tell_once(self, code: ProblemCode) -> Iterator[PenProblem]:
        if code not in self._told:
            self._told.add(code)
            yield PenProblem(self._t_ms, code, _MESSAGES[code])
