"""From a device's units to millimetres on the page, with y down and the origin at the top left."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from sketchd.pen.capabilities import is_multitouch_only
from sketchd.pen.codes import ABS_MT_POSITION_X, ABS_MT_POSITION_Y, ABS_X, ABS_Y
from sketchd.pen.description import Axis, Description
from sketchd.pen.settings import PenOptions

PLAUSIBLE_SIDE_MM = (15, 3000)  # from a watch to a whiteboard
# Real digitizers have a few hundred. OpenTabletDriver's virtual one claims 100,000, whatever the tablet.
MAX_PLAUSIBLE_UNITS_PER_MM = 10_000
GUESSED_LONG_SIDE_MM = 200
GUESSED_UNITS_PER_MM = 100  # most Wacom digitizers, including those of reMarkable 1 and 2
_DECIMALS = 4  # finer than any digitizer, and short in JSON

_Length = TypeVar("_Length", float, NDArray[np.float64])


class Surface:
    def __init__(self, description: Description, options: PenOptions) -> None:
        by_finger = is_multitouch_only(description.axes)
        x, y = map(description.axis, (ABS_MT_POSITION_X, ABS_MT_POSITION_Y) if by_finger else (ABS_X, ABS_Y))
        known = _known_units_per_mm(x, y, options)
        guess = max(x.span, y.span) / GUESSED_LONG_SIDE_MM or GUESSED_UNITS_PER_MM
        units_per_mm = np.array(known or (guess, guess), dtype=np.float64)
        self.size_is_guessed = known is None
        self._origin = x.minimum, y.minimum

        # A row of (x, y) times this matrix is on the page, but for a shift back into view.
        quarter_turn = np.array([[0, 1], [-1, 0]])
        orientation = np.linalg.matrix_power(quarter_turn, options.rotation // 90)
        matrix = orientation * [-1 if options.mirror else 1, 1] / units_per_mm[:, None]
        far_corner = np.array([x.span, y.span]) @ matrix
        self._weights: list[list[float]] = np.vstack((matrix, np.maximum(-far_corner, 0))).T.tolist()
        width, height = np.abs(far_corner).round(1).tolist()
        self.size_mm = (width, height) if x.span and y.span else None

    def to_mm(self, xy_units: NDArray[np.float64]) -> NDArray[np.float64]:
        """(points, 2). Points past the stated bounds are real, so they are not clamped."""
        return np.column_stack(self._on_page(xy_units[:, 0], xy_units[:, 1])).round(_DECIMALS)

    def point_mm(self, x_units: float, y_units: float) -> list[float]:
        """The same for one point, without the cost of an array."""
        return [round(mm * 10**_DECIMALS) / 10**_DECIMALS for mm in self._on_page(x_units, y_units)]

    def _on_page(self, x: _Length, y: _Length) -> list[_Length]:
        x, y = x - self._origin[0], y - self._origin[1]
        return [x * of_x + y * of_y + shift for of_x, of_y, shift in self._weights]


def _known_units_per_mm(x: Axis, y: Axis, options: PenOptions) -> tuple[float, float] | None:
    if options.size_mm and x.span and y.span:
        return x.span / options.size_mm[0], y.span / options.size_mm[1]
    if options.units_per_mm:
        return options.units_per_mm
    return (x.resolution, y.resolution) if _is_plausible(x) and _is_plausible(y) else None


def _is_plausible(axis: Axis) -> bool:
    shortest, longest = PLAUSIBLE_SIDE_MM
    return (
        0 < axis.resolution <= MAX_PLAUSIBLE_UNITS_PER_MM
        and shortest <= axis.span / axis.resolution <= longest
    )
