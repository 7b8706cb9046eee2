"""What a pen is doing now. The kernel sends only changes, so they are added up here.

The state is meaningful at the end of a frame. What was never sent, or not since events were lost,
is unknown rather than zero.
"""

from typing import Literal

from sketchd.pen import codes
from sketchd.pen.description import Description
from sketchd.pen.events import Button
from sketchd.pen.fingers import FirstFinger
from sketchd.pen.pressure import PressureTip

End = Literal["tip", "eraser"]

_BUTTONS: dict[int, Button] = {
    codes.BTN_STYLUS: "stylus",
    codes.BTN_STYLUS2: "stylus2",
    codes.BTN_STYLUS3: "stylus3",
}


class PenState:
    def __init__(self, description: Description, *, prefer_pressure: bool) -> None:
        pressure = description.axis(codes.ABS_PRESSURE)
        self._tip = PressureTip(pressure) if pressure.span else None
        self.by_pressure = prefer_pressure and self._tip is not None
        self._is_pen = description.kind == "pen"
        self._values_at_start = {code: axis.value for code, axis in description.axes.items()}
        self._axes: dict[int, int] = {}
        self._tools: set[int] = set()
        self._tools_are_stale = False
        self._touch: bool | None = (
            None if description.keys and codes.BTN_TOUCH not in description.keys else False
        )
        self._arriving = False
        self._gone = False  # left its range, perhaps without saying that it had lifted
        self._first_slot: int | None = None  # of the finger that ABS_X and ABS_Y follow
        # A recording with no header may yet turn out to have ABS_X.
        self._finger = None if codes.ABS_X in description.axes else FirstFinger()
        self.buttons: frozenset[Button] = frozenset()
        self.missed_landing = False  # a contact seen now may have begun among lost events

    def set_axis(self, code: int, value: int) -> None:
        self._axes[code] = value
        if self._finger:
            if code >= codes.ABS_MT_SLOT:
                self._finger.set_axis(code, value)
            elif code == codes.ABS_X:
                self._finger = None
        if code == codes.ABS_MT_TRACKING_ID:
            self._track_finger(self._axes.get(codes.ABS_MT_SLOT, 0), landed=value >= 0)

    def end_finger(self) -> None:
        if self._finger:
            self._finger.end_finger()

    def set_key(self, code: int, value: int) -> None:
        if code == codes.BTN_TOUCH:
            self._touch = bool(value)
            self._gone &= value != 1
            self.missed_landing &= value == codes.KEY_HELD
        elif button := _BUTTONS.get(code):
            self.buttons = self.buttons | {button} if value else self.buttons - {button}
        elif code in codes.PEN_TOOLS or (self._is_pen and code in codes.OTHER_TOOLS):
            self._set_tool(code, value)

    def forget(self) -> None:
        """Events were lost. The tool is kept until another is announced; the rest must be sent again."""
        self._axes.clear()
        self._values_at_start.clear()
        self._touch = self._first_slot = None
        if self._finger:
            self._finger.forget()
        self._tools_are_stale = True
        self._gone = False
        self.buttons = frozenset()
        self.missed_landing = True

    def position(self) -> tuple[int, int] | None:
        """In the device's units. A starting value fills in for one axis, but two prove nothing."""
        if self._finger and self._finger.position:
            return self._finger.position
        x, y = self._axes.get(codes.ABS_X), self._axes.get(codes.ABS_Y)
        if x is None and y is not None:
            x = self._values_at_start.get(codes.ABS_X)
        elif y is None and x is not None:
            y = self._values_at_start.get(codes.ABS_Y)
        return None if x is None or y is None else (x, y)

    def end_in_contact(self) -> End | None:
        """Call this once for each frame."""
        if self._finger and self._finger.has_reported:
            self._finger.end_frame()
            self.missed_landing = False  # it follows only a finger that it saw land
            return "tip" if self._finger.position else None
        if self._gone or not self._is_down():
            return None
        if codes.BTN_TOOL_RUBBER in self._tools:  # some pens claim to be both ends at once
            return "eraser"
        return None if self._tools and self._tools <= codes.OTHER_TOOLS else "tip"

    def _is_down(self) -> bool:
        if self._touch is not None and not self.by_pressure:
            return self._touch
        pressure = self._axes.get(codes.ABS_PRESSURE)
        arriving, self._arriving = self._arriving, False
        if self._tip is None or pressure is None:
            return False
        if arriving and not self.missed_landing:
            self._tip.come_into_range(pressure)
        down = self._tip.is_down(pressure)
        self.missed_landing &= down
        return down

    def _set_tool(self, code: int, value: int) -> None:
        if value:
            self._tools = {code} if self._tools_are_stale else self._tools | {code}
            self._tools_are_stale = False
            self._arriving = value != codes.KEY_HELD
            self._gone = False
        elif code in self._tools:
            self._tools.remove(code)
            self._gone = not self._tools

    def _track_finger(self, slot: int, *, landed: bool) -> None:
        """ABS_X and ABS_Y follow the oldest finger, and would jump to a resting palm when it lifts."""
        if landed and self._first_slot is None:
            self._first_slot = slot
        elif not landed and slot == self._first_slot:
            self._first_slot = None
            self._gone = not self._tools & codes.PEN_TOOLS
