"""The first finger on a panel that has only multitouch axes.

Most drivers also send the oldest finger on ABS_X and ABS_Y. For the rest, this does the same from either of
the kernel's two multitouch protocols: type B, which sends the changes to numbered slots, and the older type
A, which lists every finger in every frame.
"""

from collections import defaultdict
from math import dist

from sketchd.pen import codes

Position = tuple[int, int]
_Axes = dict[int, int]
_MAX_SLOTS = 64  # more than any panel has; each is looked at in every frame


class FirstFinger:
    """A finger draws if it lands on an empty panel, so a resting palm never takes over a stroke."""

    def __init__(self) -> None:
        self.position: Position | None = None  # after the last frame; None unless it is down
        self.has_reported = False  # whether the device has shown itself to be multitouch
        self._slot = 0
        self._slots: defaultdict[int, _Axes] = defaultdict(dict)
        self._listed: list[Position] | None = None  # in this frame; None unless the panel is of type A
        self._fingers: dict[int, Position] = {}  # of the last frame, by id
        self._was_empty = True
        self._first: int | None = None

    def set_axis(self, code: int, value: int) -> None:
        self.has_reported |= code == codes.ABS_MT_POSITION_X
        if code == codes.ABS_MT_SLOT:
            self._slot = value
        elif 0 <= self._slot < _MAX_SLOTS:
            self._slots[self._slot][code] = value

    def end_finger(self) -> None:
        """At SYN_MT_REPORT, which closes one finger's values in type A."""
        axes = self._slots.pop(self._slot, {})
        self._listed = self._listed or []
        # Some drivers list a finger once more as it lifts, with no size or no id.
        has_lifted = axes.get(codes.ABS_MT_TOUCH_MAJOR) == 0 or axes.get(codes.ABS_MT_TRACKING_ID) == -1
        if not has_lifted and (position := _position(axes)):
            self._listed.append(position)

    def end_frame(self) -> None:
        if self._listed is None:
            fingers = self._in_slots()
        else:
            fingers, self._listed = self._identified(self._listed), []
        if self._was_empty:
            self._first = next(iter(fingers), None)
        elif self._first not in fingers:
            self._first = None
        self._fingers, self._was_empty = fingers, not fingers
        self.position = None if self._first is None else fingers[self._first]

    def forget(self) -> None:
        """Events were lost, and perhaps a lift among them."""
        self._slots.clear()
        self._first = self.position = None
        if self._listed is not None:
            self._listed = []
        self._was_empty = self._listed is None  # type B shows each landing, and type A does not

    def _in_slots(self) -> dict[int, Position]:
        return {
            axes[codes.ABS_MT_TRACKING_ID]: position
            for axes in self._slots.values()
            if axes.get(codes.ABS_MT_TRACKING_ID, -1) >= 0 and (position := _position(axes))
        }

    def _identified(self, listed: list[Position]) -> dict[int, Position]:
        """Type A lists fingers in any order. The first goes on as the nearest, unless that is another's."""
        if self._first is None or self.position is None or not listed:
            return dict(enumerate(listed))
        last = self.position
        nearest, *others = sorted(listed, key=lambda position: dist(position, last))
        was = min(self._fingers, key=lambda finger: dist(self._fingers[finger], nearest))
        return dict(enumerate([nearest, *others], start=self._first + (was != self._first)))


def _position(axes: _Axes) -> Position | None:
    x, y = axes.get(codes.ABS_MT_POSITION_X), axes.get(codes.ABS_MT_POSITION_Y)
    return None if x is None or y is None else (x, y)
