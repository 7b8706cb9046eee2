"""What kind of input device something is, judged by what it can report."""

from collections.abc import Collection
from typing import Literal

from sketchd.pen import codes

Kind = Literal["pen", "touch", "pad", "other"]

WHY_NOT_A_PEN: dict[Kind, str] = {
    "touch": "a touch surface, read only if it is named with --device",
    "pad": "the buttons of a tablet",
    "other": "it reports no position and contact",
}


def is_multitouch_only(axes: Collection[int]) -> bool:
    # A joystick with dozens of axes runs on into the multitouch codes, through the reserved one.
    has_fingers = codes.ABS_MT_POSITION_X in axes and codes.ABS_MT_POSITION_Y in axes
    return has_fingers and codes.ABS_X not in axes and codes.ABS_RESERVED not in axes


def kind_of(keys: Collection[int], axes: Collection[int]) -> Kind:
    if is_multitouch_only(axes):
        return "touch"
    senses_contact = codes.BTN_TOUCH in keys or codes.ABS_PRESSURE in axes
    has_position = codes.ABS_X in axes and codes.ABS_Y in axes
    if has_position and codes.BTN_TOOL_PEN in keys and senses_contact:
        return "pen"
    # Pads claim BTN_STYLUS and a position as well, so that udev files them with their tablet.
    if has_position and codes.BTN_0 in keys and codes.ABS_PRESSURE not in axes:
        return "pad"
    if not (has_position and senses_contact):
        return "other"
    return "pen" if codes.BTN_STYLUS in keys and codes.BTN_TOOL_FINGER not in keys else "touch"
