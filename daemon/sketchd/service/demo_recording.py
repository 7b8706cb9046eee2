"""A synthetic pen recording for `sketchd demo`: outlines with the wobble of a hand. No person drew it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sketchd.pen import codes
from sketchd.pen.codes import EV_ABS, EV_KEY, EV_SYN, InputEvent
from sketchd.pen.description import Axis, Description
from sketchd.pen.recordings.evemu import format_event, format_header

UNITS_PER_MM = 100
FRAME_S = 0.005
SPEED_MM_PER_S = 250
LIFT_S = 0.15  # between the strokes of a shape
PAUSE_S = 0.8  # between shapes, which is enough to settle them
WOBBLE_MM = 0.3

TABLET = Description(
    name="sketchd synthetic pen",
    keys={codes.BTN_TOOL_PEN, codes.BTN_TOUCH},
    axes={
        codes.ABS_X: Axis(maximum=260 * UNITS_PER_MM, resolution=UNITS_PER_MM),
        codes.ABS_Y: Axis(maximum=100 * UNITS_PER_MM, resolution=UNITS_PER_MM),
    },
)

# Strokes are corners as x + yj, in millimetres.
SHAPES: dict[str, list[Sequence[complex]]] = {
    "rectangle": [[10 + 20j, 50 + 20j, 50 + 45j, 10 + 45j, 10 + 21j]],
    "arrow": [[58 + 33j, 98 + 33j], [90 + 27j, 98 + 33j, 90 + 39j]],
    "ellipse": [[126 + 33j - 19 * np.sin(turn) - 13j * np.cos(turn) for turn in np.linspace(0, 6.4, 40)]],
    "triangle": [[175 + 18j, 157 + 47j, 193 + 47j, 175.5 + 19j]],
    "star": [[228 + 35j - 19j * np.exp(0.8j * np.pi * tip) for tip in range(6)]],
}


def write_recording(path: Path) -> None:
    path.write_text(format_header(TABLET) + "".join(map(format_event, _events())), encoding="utf-8")


def trace(corners: Sequence[complex]) -> NDArray[np.float64]:
    """Where the tip is in each frame, as (frames, 2) millimetres."""
    along_mm = np.concatenate(([0], np.abs(np.diff(corners)).cumsum()))
    frames_mm = np.arange(0, along_mm[-1], SPEED_MM_PER_S * FRAME_S)
    wobble = WOBBLE_MM * (np.sin(frames_mm / 7) + 1j * np.sin(frames_mm / 5 + 1))
    points = np.interp(frames_mm, along_mm, corners) + wobble
    return np.column_stack((points.real, points.imag))


def _events() -> Iterator[InputEvent]:
    seconds = 0.0
    for strokes in SHAPES.values():
        for corners in strokes:
            yield from _set_tip(seconds, down=True)
            for x, y in (trace(corners) * UNITS_PER_MM).round().astype(int).tolist():
                yield seconds, EV_ABS, codes.ABS_X, x
                yield seconds, EV_ABS, codes.ABS_Y, y
                yield seconds, EV_SYN, codes.SYN_REPORT, 0
                seconds += FRAME_S
            yield from _set_tip(seconds, down=False)
            yield seconds, EV_SYN, codes.SYN_REPORT, 0
            seconds += LIFT_S
        seconds += PAUSE_S


def _set_tip(seconds: float, *, down: bool) -> Iterator[InputEvent]:
    for key in (codes.BTN_TOOL_PEN, codes.BTN_TOUCH):
        yield seconds, EV_KEY, key, int(down)
