"""What a pen draws on: a page, or a lesson. The timing of pauses is the same for both, and is kept here.

Time is an argument. Whoever owns the clock calls `wake` once `deadline_ms` has passed.
"""

import math
from abc import ABC, abstractmethod

from sketchd.ink.drawing import Stroke


class Canvas(ABC):
    def __init__(self) -> None:
        self._pen_is_down = False
        self._is_held = False  # by an app, whose own stroke is under way
        self._ink_was_lost = False  # since the last pause
        self._pause_at_ms = math.inf
        self._idle_since_ms = math.inf
        self._pen_was_last = False  # nothing else has been active since the pen was lifted

    @property
    @abstractmethod
    def pause_ms(self) -> float:
        """A rest of this length ends a drawing."""

    @property
    @abstractmethod
    def expiry_ms(self) -> float:
        """After being idle for this long, which may be for ever, it expires."""

    @abstractmethod
    def draw(self, stroke: Stroke, now_ms: float) -> None:
        """The pen was lifted after this stroke."""

    @abstractmethod
    def rub_out(self, path: Stroke, now_ms: float) -> None:
        """The pen's eraser went along this path."""

    @abstractmethod
    def take_back(self, now_ms: float) -> None:
        """The pen's undo button was pressed."""

    def put_back(self, now_ms: float) -> None:  # noqa: B027 (only a page has history)
        """The pen's redo button was pressed."""

    @abstractmethod
    def start_again(self) -> None:
        """The pen's clear button was pressed."""

    @abstractmethod
    def pause(self) -> None:
        """The drawing is done: the pen has rested for `pause_ms`, or its flush button was pressed."""

    @abstractmethod
    def expire(self) -> None: ...

    @property
    def is_mid_stroke(self) -> bool:
        return self._pen_is_down or self._is_held

    @property
    def deadline_ms(self) -> float:
        return min(self._pause_at_ms, self._idle_since_ms + self.expiry_ms)

    def wake(self, now_ms: float) -> None:
        """Do what has fallen due."""
        if self._idle_since_ms + self.expiry_ms <= now_ms:
            self.expire()
        elif self._pause_at_ms <= now_ms:
            self.pause()

    def rested(self, rest_ms: float) -> None:
        """The pen is about to land after this long in the air.

        That is by the pen's own clock, since a busy daemon gets the strokes on both sides of a pause at once.
        """
        if self._pen_was_last and rest_ms >= self.expiry_ms:
            self.expire()
        elif rest_ms >= self.pause_ms:
            self.pause()

    def pen_down(self) -> None:
        """No pause begins until the stroke arrives."""
        self._pen_is_down = True
        self._pause_at_ms = math.inf

    def cancel_stroke(self, now_ms: float) -> None:
        """The stroke that `pen_down` began will never arrive."""
        self._pen_up(now_ms)
        self.lose_ink(now_ms)

    def lose_ink(self, now_ms: float) -> None:
        """Part of the drawing never arrived. What is left may look like another symbol."""
        self._ink_was_lost = True
        self._await_pause(now_ms)

    def end_file_drawing(self) -> None:
        """A replayed ink file has finished one drawing. The next shares no coordinates with it."""
        self.pause()

    def _pen_up(self, now_ms: float) -> None:
        self._pen_is_down = self._is_held = False
        self._await_pause(now_ms)
        self._pen_was_last = True

    def _await_pause(self, now_ms: float) -> None:
        self._pen_was_last, self._idle_since_ms = False, now_ms
        if not self.is_mid_stroke:
            self._pause_at_ms = now_ms + self.pause_ms

    def _stop_waiting(self) -> None:
        self._is_held = self._ink_was_lost = False
        self._pause_at_ms = math.inf
