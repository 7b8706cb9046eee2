"""Contact judged by pressure, with libinput's thresholds."""

from sketchd.pen.description import Axis

# Shares of the range above the resting pressure. Two thresholds keep a light stroke in one piece.
PRESS = 0.05
RELEASE = 0.01
MAX_RESTING = 0.5  # of the whole range: more than this is a press, not a worn nib


class PressureTip:
    def __init__(self, axis: Axis) -> None:
        self._axis = axis
        self._resting = axis.minimum
        self._down = False

    def come_into_range(self, pressure: int) -> None:
        """A pen is sensed before it touches, so any pressure at this moment is that of a worn nib."""
        worn = pressure <= self._axis.minimum + MAX_RESTING * self._axis.span
        self._resting = pressure if worn else self._axis.minimum
        self._down = False

    def is_down(self, pressure: int) -> bool:
        self._resting = min(self._resting, pressure)
        threshold = (RELEASE if self._down else PRESS) * (self._axis.maximum - self._resting)
        self._down = pressure - self._resting > threshold
        return self._down
