"""The few constants of linux/input-event-codes.h that pens use.

They are fixed by the kernel's ABI. Having them here lets a recording be read without loading evdev.
"""

from typing import Final

# (seconds, type, code, value). A plain tuple, since a pen sends thousands a second.
InputEvent = tuple[float, int, int, int]

EV_SYN: Final = 0x00
EV_KEY: Final = 0x01
EV_ABS: Final = 0x03

SYN_REPORT: Final = 0
SYN_MT_REPORT: Final = 2
SYN_DROPPED: Final = 3

ABS_X: Final = 0x00
ABS_Y: Final = 0x01
ABS_PRESSURE: Final = 0x18
ABS_RESERVED: Final = 0x2E
ABS_MT_SLOT: Final = 0x2F  # the first of the multitouch axes
ABS_MT_TOUCH_MAJOR: Final = 0x30
ABS_MT_POSITION_X: Final = 0x35
ABS_MT_POSITION_Y: Final = 0x36
ABS_MT_TRACKING_ID: Final = 0x39

BTN_0: Final = 0x100
BTN_TOOL_PEN: Final = 0x140
BTN_TOOL_RUBBER: Final = 0x141
BTN_TOOL_BRUSH: Final = 0x142
BTN_TOOL_PENCIL: Final = 0x143
BTN_TOOL_AIRBRUSH: Final = 0x144
BTN_TOOL_FINGER: Final = 0x145
BTN_TOOL_MOUSE: Final = 0x146
BTN_TOOL_LENS: Final = 0x147
BTN_STYLUS3: Final = 0x149
BTN_TOUCH: Final = 0x14A
BTN_STYLUS: Final = 0x14B
BTN_STYLUS2: Final = 0x14C

PEN_TOOLS: Final = frozenset(
    {BTN_TOOL_PEN, BTN_TOOL_RUBBER, BTN_TOOL_BRUSH, BTN_TOOL_PENCIL, BTN_TOOL_AIRBRUSH}
)
OTHER_TOOLS: Final = frozenset({BTN_TOOL_FINGER, BTN_TOOL_MOUSE, BTN_TOOL_LENS})
DIGITIZER_KEYS: Final = range(0x140, 0x150)

KEY_HELD: Final = 2  # a key's value when it is down, but did not go down just now
