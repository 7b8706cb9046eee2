"""What counts as nearly level, nearly square and nearly regular."""

import cmath
import math

from sketchd.page.geometry.plane import turn, unit

SNAP_TILT = math.radians(10)  # of a whole shape
_SNAP_SLOPE = math.radians(7)  # of a line or a side
SNAP_RATIO = 0.88  # of the shorter axis to the longer
_SNAP_SHIFT = 0.08  # of the radius: the most that a corner moves to make a polygon regular


def nearest_axis(direction: complex) -> complex:
    if abs(direction.real) >= abs(direction.imag):
        return complex(math.copysign(1, direction.real), 0)
    return complex(0, math.copysign(1, direction.imag))


def levelled(direction: complex, most_turn: float = _SNAP_SLOPE) -> complex:
    axis = nearest_axis(direction)
    return axis if turn(direction, axis) <= most_turn else direction


def regular(corners: list[complex], laps: int = 1) -> list[complex] | None:
    """The regular polygon that clockwise corners nearly make, if any. A pentagram goes round in two laps."""
    centre = sum(corners) / len(corners)
    spokes = [cmath.rect(1, math.tau * laps * i / len(corners)) for i in range(len(corners))]
    firsts = [(corner - centre) / spoke for corner, spoke in zip(corners, spokes, strict=True)]
    first = sum(firsts) / len(corners)
    if any(abs(other - first) > _SNAP_SHIFT * abs(first) for other in firsts):
        return None
    sides = [unit(first * (spoke - spokes[i - 1])) for i, spoke in enumerate(spokes)]
    side = min(sides, key=lambda side: turn(side, nearest_axis(side)))
    return [centre + first * levelled(side) / side * spoke for spoke in spokes]
